"""The river's course: across the page or down to the sea, past the heart of the town."""

from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Points,
    areas_of,
    directions,
    evenly,
    heading,
    inside,
    lengths,
    point_along,
    smoothed,
    turned,
)
from engine.zones.looks import BUILT
from engine.zones.town.shapes import Waters, path_of, points_of
from engine.zones.town.spatial_random import Dice
from engine.zones.town.terrain import Terrain
from engine.zones.town_model import River

_TRIES = 24
_STEP = 0.45
# The river runs on this far into the sea, so that its mouth is open.
_MOUTH = 5
# A spring lies this many steps short of the far coast, and the river widens over as many again.
_SPRING = 12
_FROM_THE_COAST = 2.5


def river_width(built_area: float) -> float:
    """A brook for a hamlet, and about 40 metres for a city."""
    return float(np.interp(built_area, (30, 250, 700), (0.6, 1.25, 1.9)))


def find_river(waters: Waters, terrain: Terrain, heart: Points, avoided: Any) -> River | None:
    """The best of some random courses. None only where there is hardly any land."""
    land, width, dice = _with_lakes_filled(waters), river_width(terrain.built_area), terrain.random.dice("river")
    shore = (waters.frame - land).simplify(0.2).buffer(_FROM_THE_COAST, quad_segs=2)
    avoided = avoided.buffer(width / 2 + 1, quad_segs=2)
    left, top, right, bottom = waters.frame.bounds
    best: tuple[float, Points, bool] | None = None
    for attempt in range(_TRIES):
        # A narrow island may have no room for a river beside its heart.
        offset = dice.between(1.6 + 1.2 * width, 2.2 + 2 * width) if attempt < _TRIES - 4 else 0
        course = _meander(heart, offset, width, max(right - left, bottom - top), dice)
        course, has_spring = _on_land(course, int(lengths(course - heart).argmin()), land, waters.frame)
        if len(course) < 8:
            continue
        is_in_sight = inside(waters.frame, course)
        reaches_sea = is_in_sight[-1]
        score = 25 * reaches_sea - 12 * has_spring + 0.2 * min(is_in_sight.sum(), 80)
        score -= 20 * (has_spring and bool(terrain.is_on(course[0], *BUILT)))  # It should not rise among houses.
        score += 2 * min(inside(land, course).sum(), 14)  # One that only grazes the coast is no river.
        faults = 10 * inside(avoided, course).sum() + inside(shore, course[:-10]).sum()
        if not best or score - faults > best[0]:
            best = score - faults, course, has_spring
        if shore.is_empty and not faults:  # Inland, one good course is as good as another.
            break
    return best and _widening(best[1], width, has_spring=best[2])


def river_through(waters: Waters, points: Points, width: float) -> River:
    """Along a line that the user drew. An end near the edge of the map runs on off the page."""
    line = shapely.LineString(smoothed(shapely.get_coordinates(shapely.LineString(points).simplify(0.5)), 3))
    course = point_along(line, np.linspace(0, line.length, max(4, round(line.length / _STEP))))
    land = _with_lakes_filled(waters)
    if inside(land, course[-1]) and not inside(land, course[0]):
        course = course[::-1]  # It flows towards the sea, whichever way it was drawn.
    reach = waters.frame.length / 2
    for _ in range(2):
        way = course[-1] - course[-min(len(course), 6)]
        further = course[-1] + way / max(lengths(way), 1e-6) * np.arange(_STEP, reach, _STEP)[:, None]
        course = np.concatenate([course, further])[::-1]
    middle = int(lengths(course - points[len(points) // 2]).argmin())
    kept, has_spring = _on_land(course, middle, land, waters.frame, spring=0)
    return _widening(kept if len(kept) >= 4 else course, width, has_spring=has_spring)


def _with_lakes_filled(waters: Waters) -> Any:
    return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(areas_of(waters.land))))


def _meander(heart: Points, offset: float, width: float, reach: float, dice: Dice) -> Points:
    """A winding line that passes the heart about `offset` away, and goes on for `reach` both ways."""
    way, bend = heading(np.array(dice.roll())), 2.5 + 2.6 * width
    steps = np.arange(-round(reach / bend) - 1, round(reach / bend) + 2)
    # Short bends to each side in turn, which are gentler in town, lie on one long sweep.
    bends = np.array([dice.between(-0.05, 0.5) * (-1) ** (step % 2) for step in steps.tolist()])
    bends *= np.minimum(1, 0.6 + np.abs(steps) / 4)
    sweep = dice.between(-1.6, 1.6) * (1 - np.cos(np.minimum(np.abs(steps) / 2.2, np.pi))) / 2
    aside = offset + bend * (bends + sweep)
    return evenly(smoothed(heart + np.outer(steps * bend, way) + np.outer(aside, turned(way)), 3), _STEP)


def _on_land(course: Points, middle: int, land: Any, frame: Any, spring: int = _SPRING) -> tuple[Points, bool]:
    """The stretch around `middle`, turned to end in the sea if it can, and whether it rises on the page."""
    is_in_sight = inside(frame, course)
    ends = np.flatnonzero(~inside(land, course))
    first, last = ends[ends <= middle].max(initial=0), ends[ends >= middle].min(initial=len(course) - 1)
    if is_in_sight[first] and not is_in_sight[last]:
        return _on_land(course[::-1], len(course) - 1 - middle, land, frame, spring)
    start = first + spring if is_in_sight[first] and spring else max(0, first - _MOUTH)
    if is_in_sight[first]:
        start = min(start, max(first + 3, middle - 4))
    return course[start : last + _MOUTH + 1] if last > first else course[:0], bool(is_in_sight[first] and spring)


def _widening(course: Points, width: float, *, has_spring: bool) -> River:
    along = np.arange(len(course))
    widths = width * (np.linspace(0.85, 1.2, len(course)) + 0.06 * np.sin(along / 4.5))
    if has_spring:
        widths *= np.interp(along, (0, min(2.5 * _SPRING, 0.6 * len(course))), (0.08, 1))
    # Far from the town, fewer points do.
    is_kept = np.ones(len(course), bool) if len(course) < 600 else along % (len(course) // 300) == 0
    return River(path_of(course[is_kept]), path_of(widths[is_kept]))


def bridge_sites(river: River) -> Points:
    """Ways square across the river: rows of two ends, on the banks."""
    course = points_of(river.course)
    across = turned(directions(np.gradient(course, axis=0))) * np.reshape(river.widths, (-1, 1)) / 2
    return np.stack([course - across, course + across], axis=1)[2:-4:3]
