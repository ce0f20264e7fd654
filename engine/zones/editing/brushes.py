"""Touching up a map by hand. Each function returns a new map, or the same one if nothing changes."""

from collections.abc import Collection, Mapping
from itertools import count

import numpy as np

from engine.errors import GroundplanError
from engine.zones.editing.annotate import with_writing_of
from engine.zones.grid.pieces import find_pieces
from engine.zones.grid.shape import Plot
from engine.zones.grid.zone_ids import WALL, Grid, Mask, only_these, plots_of
from engine.zones.settings import MAX_ZONES
from engine.zones.zone_map import ZoneMap, survey


def paint_plots(zone_map: ZoneMap, plots: Collection[Plot], zone_id: int, type_name: str | None = None) -> ZoneMap:
    """Give plots to a zone, or erase them with ID 0. A zone that is new needs a `type_name`.

    The plots of locked zones are passed over.
    """
    columns, rows = np.array(list(filter(zone_map.shape.contains, plots)), np.intp).reshape(-1, 2).T
    painted = np.zeros(zone_map.grid.shape, bool)
    painted[rows, columns] = True
    return _paint(zone_map, painted, zone_id, type_name)


def fill_from(zone_map: ZoneMap, plot: Plot, zone_id: int, type_name: str | None = None) -> ZoneMap:
    """Paint the piece of a zone, or of the empty plots, that is joined to this plot through edges."""
    if not zone_map.shape.contains(plot):
        return zone_map
    pieces = find_pieces(zone_map.shape, np.where(zone_map.shape.inside, zone_map.grid, np.uint16(WALL)))
    return _paint(zone_map, pieces == pieces[plot[1], plot[0]], zone_id, type_name)


def _paint(zone_map: ZoneMap, painted: Mask, zone_id: int, type_name: str | None) -> ZoneMap:
    grid = zone_map.grid.copy()
    grid[painted] = np.where(plots_of(grid[painted], zone_map.locked), grid[painted], zone_id)
    type_names = zone_map.type_names()
    if zone_id and zone_id not in type_names:
        if type_name not in zone_map.types_by_name():
            raise GroundplanError("That zone is no longer on the map. Choose another zone to paint with.")
        type_names[zone_id] = str(type_name)
    return edited_map(zone_map, grid, type_names)


def unused_zone_id(zone_map: ZoneMap) -> int:
    if len(zone_map.zones) >= MAX_ZONES:
        raise GroundplanError(f"A map holds at most {MAX_ZONES:,} zones. Erase one to make room for another.")
    taken = zone_map.type_names()
    return next(zone_id for zone_id in count(1) if zone_id not in taken)


def change_type(zone_map: ZoneMap, zone_ids: Collection[int], type_name: str) -> ZoneMap:
    return edited_map(zone_map, zone_map.grid, zone_map.type_names() | dict.fromkeys(zone_ids, type_name))


def fill_pinholes(zone_map: ZoneMap) -> ZoneMap:
    """Give each empty plot that has land on every side to the unlocked zone that surrounds it most.

    One that has a locked zone on every side stays empty.
    """
    sides = zone_map.shape.edge_neighbours(zone_map.grid)
    rows, columns = np.nonzero((zone_map.grid == 0) & np.all([side != 0 for side in sides], axis=0))
    unlocked = only_these(frozenset(zone_map.type_names()) - zone_map.locked)
    can_be_taken = np.any([unlocked[side[rows, columns]] for side in sides], axis=0)
    rows, columns = rows[can_be_taken], columns[can_be_taken]
    around = zone_map.shape.neighbours(zone_map.grid)
    neighbours = np.stack([unlocked[zones[rows, columns]] for zones in around], axis=1)
    votes = (neighbours[:, :, None] == neighbours[:, None, :]).sum(axis=2) * (neighbours != 0)
    grid = zone_map.grid.copy()
    grid[rows, columns] = neighbours[np.arange(len(rows)), votes.argmax(axis=1)]
    return edited_map(zone_map, grid, zone_map.type_names())


def edited_map(zone_map: ZoneMap, grid: Grid, type_names: Mapping[int, str]) -> ZoneMap:
    edited = survey(
        zone_map.settings,
        zone_map.seed,
        grid,
        type_names,
        locked=zone_map.locked,
        kept=zone_map.kept,
        evened=zone_map.evened,
        edited=True,
    )
    unchanged = edited.type_names() == zone_map.type_names() and np.array_equal(grid, zone_map.grid)
    return zone_map if unchanged else with_writing_of(zone_map, edited)
