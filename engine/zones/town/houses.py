"""Houses: in rows along every street, then behind them, and fewer towards the edge of town."""

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.appearance import COUNTRYSIDE
from engine.zones.looks import BUILT, FIELDS, MARKET, WORKSHOPS
from engine.zones.town.geometry import (
    Boxes,
    Points,
    Shapes,
    as_shapes,
    directions,
    first_come,
    lengths,
    squares,
    touching,
    turned,
)
from engine.zones.town.roads import Roads, on_curves
from engine.zones.town.terrain import Terrain

_VERGE = 0.035
_SETBACK = 0.075
_MOST_IN_A_ROW = 9
_SIZE_OF = {MARKET: 1.22, WORKSHOPS: 1.4}
# Each round's narrowest and widest front, and least and greatest depth. The second fills the gaps of the first.
_ROWS = (((0.42, 0.8), (0.55, 0.95)), ((0.34, 0.48), (0.36, 0.55)))
_FARMS = 0.035  # of the places beside a country road


def build_houses(terrain: Terrain, roads: Roads, plazas: Shapes, obstacles: Shapes, progress: Progress) -> Boxes:
    taken, houses = as_shapes(roads.strips(_VERGE), obstacles), Boxes.joined()
    curves, widths = _frontages(roads, plazas)

    def add(boxes: Boxes) -> Boxes:
        nonlocal taken
        boxes = boxes[_is_wanted(terrain, boxes.centres)]
        fits = np.flatnonzero(~touching(boxes.shapes, taken))
        fits = fits[shapely.contains(terrain.land, boxes[fits].grown(0.05).shapes)]
        fits = fits[first_come(boxes.shapes[fits])]
        taken = np.concatenate([taken, boxes.shapes[fits]])
        return Boxes.joined(houses, boxes[fits])

    for done, (fronts, depths) in enumerate(_ROWS):
        progress(done / (len(_ROWS) + 1))
        houses = add(_rows(terrain, curves, widths, fronts, depths))
    progress(len(_ROWS) / (len(_ROWS) + 1))
    return add(_back_houses(terrain, roads))


def _frontages(roads: Roads, plazas: Shapes) -> tuple[Points, Points]:
    """Curves to build on the right of, the grandest first, and their widths."""
    corners, owners = shapely.get_coordinates(shapely.reverse(shapely.orient_polygons(plazas)), return_index=True)
    starts, ends = corners[:-1][owners[:-1] == owners[1:]], corners[1:][owners[:-1] == owners[1:]]
    sides = starts[:, None] + np.linspace(0, 1, 4)[:, None] * (ends - starts)[:, None]
    order = np.argsort(-roads.classes, kind="stable")
    both_ways = np.stack([roads.curves[order], roads.curves[order, ::-1]], axis=1).reshape(-1, 4, 2)
    return np.concatenate([sides, both_ways]), np.concatenate([np.zeros(len(sides)), np.repeat(roads.widths[order], 2)])


def _rows(
    terrain: Terrain, curves: Points, widths: Points, fronts: tuple[float, float], depths: tuple[float, float]
) -> Boxes:
    keys = (2 * curves[:, 0] + curves[:, 3]) / 3
    rolls = terrain.random.rolls(keys, f"row {fronts}", 3 * _MOST_IN_A_ROW).T.reshape(len(curves), 3, _MOST_IN_A_ROW)
    middles, along = on_curves(curves, np.array([[0.5]]))
    scale = _sizes(terrain, (middles + 0.7 * turned(along))[:, 0])[:, None]
    front, depth = np.interp(rolls[:, 0], (0, 1), fronts) * scale, np.interp(rolls[:, 1], (0, 1), depths) * scale**0.5
    ends = np.cumsum(front + 0.035 + 0.12 * rolls[:, 2] ** 3, axis=1)
    size = np.maximum(lengths(curves[:, 3] - curves[:, 0]), 1e-6)[:, None]
    shares = (0.12 + ends - front / 2) / size
    points, along = on_curves(curves, shares)
    centres = points + turned(along) * (widths[:, None] / 2 + _SETBACK + depth / 2)[..., None]
    return Boxes(centres[shares < 1], along[shares < 1], np.stack([front, depth], axis=-1)[shares < 1])


def _back_houses(terrain: Terrain, roads: Roads) -> Boxes:
    """Each faces the nearest road, if there is one near."""
    points = terrain.random.scatter(terrain.frame, "back houses", 0.72, jitter=0.25)
    points = points[terrain.is_on(points, *BUILT)]
    front, depth, is_yard = terrain.random.rolls(points, "back house", 3)
    facing = terrain.raster.slope(terrain.inland, points)
    own, road = shapely.STRtree(roads.lines).query(squares(points, 1.6))
    gaps = roads.points[road] - points[own, None]
    nearest = lengths(gaps).argmin(axis=1)
    order = np.argsort(-lengths(gaps[np.arange(len(own)), nearest]), kind="stable")  # The nearest is written last.
    facing[own[order]] = turned(roads.along[road, nearest])[order]
    sizes = np.column_stack([0.42 + 0.3 * front, 0.36 + 0.16 * depth]) * _sizes(terrain, points)[:, None]
    return Boxes(points, turned(directions(facing)), sizes)[is_yard > 0.12]


def _sizes(terrain: Terrain, points: Points) -> Points:
    return np.select([terrain.is_on(points, look) for look in _SIZE_OF], list(_SIZE_OF.values()), 1.0)


def _is_wanted(terrain: Terrain, points: Points) -> np.ndarray:
    roll, crowding = terrain.random.roll(points, "thinning"), terrain.raster.at(terrain.crowding, points)
    is_farm = terrain.is_on(points, FIELDS, COUNTRYSIDE) & (roll < _FARMS)
    found: np.ndarray = is_farm | terrain.is_on(points, *BUILT) & (roll < 0.2 + 1.1 * crowding)
    return found
