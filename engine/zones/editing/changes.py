"""Finds the part of a town's picture that an edit has changed, so that the window can paint that part first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import ID_RANGE, Grid, land_bounds
from engine.zones.looks import LOOKS
from engine.zones.town_model import Path, Town
from engine.zones.zone_map import ZoneMap

# How far a change shows, in the town's units: a thing's shadow, painted ground once it is blurred, a coast's shallows.
_SHADOW, _BLUR, _SHALLOWS = 0.6, 1.5, 3
_ROUNDING = 0.05


def has_same_ground(old: ZoneMap, new: ZoneMap) -> bool:
    """Whether their Town pictures are the same but for what is written on them."""
    return (
        old.town is new.town
        and _is_drawn_alike(old, new)
        and (old.grid is new.grid or np.array_equal(old.grid, new.grid))
        and old.zone_looks() == new.zone_looks()
    )


def _is_drawn_alike(old: ZoneMap, new: ZoneMap) -> bool:
    return (old.drawing.theme, old.drawing.has_grid) == (new.drawing.theme, new.drawing.has_grid)


def changed_part(old: ZoneMap, new: ZoneMap) -> Rectangle | None:
    """In plots, for two steps of one map. None if nothing has changed, or if all may have."""
    before, after = old.town, new.town
    if not before or not after or not _is_drawn_alike(old, new):
        return None
    if (before.seed, before.is_island, before.river) != (after.seed, after.is_island, after.river):
        return None
    boxes = [*_boxes(_changed_things(before, after), _SHADOW), *_boxes(_changed_coast(before, after), _SHALLOWS)]
    if (is_painted := _looks(old) != _looks(new)).any():
        painted = new.shape.bounds(land_bounds(is_painted.view(np.uint8)))
        boxes += _boxes([tuple(side / after.scale for side in painted)], _BLUR)
    if not boxes:
        return None
    corners = np.array(boxes) * after.scale
    return Rectangle(*corners[:, :2].min(axis=0).tolist(), *corners[:, 2:].max(axis=0).tolist())


def _looks(zone_map: ZoneMap) -> Grid:
    table, looks = np.zeros(ID_RANGE, np.uint16), zone_map.zone_looks()
    table[list(looks)] = [1 + list(LOOKS).index(look) for look in looks.values()]
    found: Grid = table[zone_map.grid]
    return found


def _changed_things(before: Town, after: Town) -> Iterator[Path]:
    def changed(things: Callable[[Town], Sequence[Any]], pieces: Callable[[Any], Iterable[Path]]) -> set[Path]:
        """The pieces that only one town has. A long street that has lost its end has changed only there."""
        old, new = set(things(before)), set(things(after))
        gone, added = (set(chain.from_iterable(map(pieces, each))) for each in (old - new, new - old))
        return gone ^ added

    yield from changed(lambda town: town.streets, lambda street: _segments(street.line))
    yield from _moved_towers(before, after)
    yield from changed(lambda town: (*town.gates, *town.bridges), lambda each: [each.line])
    yield from (block.outline for block in set(before.blocks) ^ set(after.blocks))
    yield from (part for building in set(before.buildings) ^ set(after.buildings) for part in building.parts)


def _moved_towers(before: Town, after: Town) -> Iterator[Path]:
    """An edit traces the whole wall again, which can shift it slightly. Where it has truly moved, so have towers."""
    old, new = (
        np.reshape([value for wall in town.walls for value in wall.towers], (-1, 2)) for town in (before, after)
    )
    gaps = np.abs(old[:, None] - new).max(axis=2)
    for towers, axis in ((old, 1), (new, 0)):
        yield from map(tuple, towers[gaps.min(axis=axis, initial=np.inf) > _ROUNDING].tolist())


def _changed_coast(before: Town, after: Town) -> set[Path]:
    if before.land == after.land:
        return set()
    old, new = (
        {point for piece in town.land for ring in piece for point in _segments(ring, 1)} for town in (before, after)
    )
    return old ^ new


def _segments(path: Path, points: int = 2) -> Iterator[Path]:
    """Each run of so many points."""
    return (path[start : start + 2 * points] for start in range(0, len(path) - 2 * points + 1, 2))


def _boxes(paths: Iterable[Path], margin: float) -> list[list[float]]:
    """One box around them all, or none if there are none."""
    points = np.fromiter(chain.from_iterable(paths), float).reshape(-1, 2)
    return [[*points.min(axis=0) - margin, *points.max(axis=0) + margin]] if len(points) else []
