"""Edits of whole zones. Locked zones are passed over, and a map that does not change is returned as it is."""

from dataclasses import replace

import numpy as np

from engine.seeds import new_seed
from engine.zones.editing.annotate import with_writing_joined
from engine.zones.editing.brushes import edited_map
from engine.zones.grid.pieces import Labels, find_pieces
from engine.zones.grid.zone_ids import ID_RANGE, Grid, Mask, only_these, plot_counts
from engine.zones.problems import check_settings
from engine.zones.settings import MapSettings
from engine.zones.zone_map import ZoneMap, survey


def blank_map(settings: MapSettings) -> ZoneMap:
    """To sketch on. It asks for no zones, since a sketch starts with none."""
    check_settings(settings)
    types = tuple(replace(zone_type, min_zones=0) for zone_type in settings.types)
    return survey(replace(settings, types=types), new_seed(), settings.shape.empty_grid(), {}, edited=True)


def delete_zones(zone_map: ZoneMap, zone_ids: frozenset[int]) -> ZoneMap:
    return _renumbered(zone_map, zone_ids - zone_map.locked, 0)


def merge_zones(zone_map: ZoneMap, zone_ids: frozenset[int]) -> ZoneMap:
    """Into the largest of them, which keeps its ID and its type, and takes in what was written on the others."""
    largest_first = sorted(zone_map.zones, key=lambda zone: -zone.plots)
    merged = [zone.id for zone in largest_first if zone.id in zone_ids and not zone.locked]
    if len(merged) < 2:
        return zone_map
    return _renumbered(with_writing_joined(zone_map, merged), frozenset(merged), merged[0])


def _renumbered(zone_map: ZoneMap, zone_ids: frozenset[int], new_id: int) -> ZoneMap:
    table = np.arange(ID_RANGE, dtype=np.uint16)
    table[list(zone_ids)] = new_id
    return edited_map(zone_map, table[zone_map.grid], zone_map.type_names())


def tidy_corners(zone_map: ZoneMap) -> ZoneMap:
    """Take from each zone the plots that hang on to its main part by corners alone.

    Such a piece joins the zone with which it shares the most edges, if the limits leave room for it there.
    Otherwise, or if it mostly borders empty plots, it is erased.
    """
    shape, grid = zone_map.shape, zone_map.grid
    pieces, unlocked = find_pieces(shape, grid), only_these(frozenset(zone_map.type_names()) - zone_map.locked)[grid]
    hangs = ~_largest_pieces(pieces, find_pieces(shape, grid, by_edges=False)) & (unlocked != 0)
    takers = np.where(hangs, 0, unlocked).astype(np.uint16)
    votes = []
    for taker, zone in zip(shape.edge_neighbours(takers), shape.edge_neighbours(grid), strict=True):
        counts = hangs & ((taker != 0) | (zone == 0))
        votes.append(pieces[counts].astype(np.int64) * ID_RANGE + taker[counts])
    pairs, edges = np.unique(np.concatenate(votes), return_counts=True)
    # By piece, and then by edges, so that each piece's last pair is the one that wins.
    piece, zone_id = np.divmod(pairs[np.lexsort((edges, pairs // ID_RANGE))], ID_RANGE)
    wins = np.diff(piece, append=-1) != 0
    new_zones = np.zeros(pieces.max() + 1, np.uint16)
    sizes, room = np.bincount(pieces.ravel()), _Room(zone_map, np.where(hangs, 0, grid))
    for number, new_zone in zip(piece[wins].tolist(), zone_id[wins].tolist(), strict=True):
        if new_zone and room.take(new_zone, int(sizes[number])):
            new_zones[number] = new_zone
    tidied: Grid = np.where(hangs, new_zones[pieces], grid)
    return edited_map(zone_map, tidied, zone_map.type_names())


class _Room:
    """What the limits still allow each zone and each type."""

    def __init__(self, zone_map: ZoneMap, grid: Grid) -> None:
        counts, types = plot_counts(grid), zone_map.types_by_name()
        self._types = zone_map.type_names()
        self._of_zone = {zone.id: types[zone.type].zone_max_size - int(counts[zone.id]) for zone in zone_map.zones}
        self._of_type = {name: zone_type.total_max_size for name, zone_type in types.items()}
        for zone in zone_map.zones:
            self._of_type[zone.type] -= int(counts[zone.id])

    def take(self, zone_id: int, plots: int) -> bool:
        if plots > min(self._of_zone[zone_id], self._of_type[self._types[zone_id]]):
            return False
        self._of_zone[zone_id] -= plots
        self._of_type[self._types[zone_id]] -= plots
        return True


def _largest_pieces(pieces: Labels, wholes: Labels) -> Mask:
    """The plots of the largest piece in each whole."""
    sizes = np.bincount(pieces.ravel())
    whole_of = np.zeros(len(sizes), np.int32)
    whole_of[pieces] = wholes
    order = np.lexsort((sizes, whole_of))
    is_largest = np.zeros(len(sizes), bool)
    is_largest[order[np.diff(whole_of[order], append=-1) != 0]] = True
    plots: Mask = is_largest[pieces]
    return plots
