"""The town's wall, and the gates, towers and bridges that follow from where the streets run."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from math import ceil, dist
from typing import Any, TypeVar

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    areas_of,
    as_shapes,
    coordinates,
    lengths,
    lines_of,
    near,
    point_along,
    spots,
    turned,
)
from engine.zones.looks import BUILT, CASTLE, MARKET, OLD_TOWN, TEMPLE
from engine.zones.town.shapes import TOWER_RADIUS, TownShapes, Waters, path_lines, path_of, path_polygons, points_of
from engine.zones.town.terrain import Terrain
from engine.zones.town_model import PIER, Bridge, Gate, Path, Town, Wall

T = TypeVar("T", Gate, Bridge)

_TOWERS_APART = 4.2
_SHORTEST_STRETCH = 1.2
_BY_THE_SEA = 2.3
# A smaller ring would leave no room for houses.
_SMALLEST_RING = 18


def wall_rings(terrain: Terrain, waters: Waters, castles: Shapes, enclosed: Any) -> tuple[Path, ...]:
    """Around the old town if there is one, and otherwise around all that is built. `enclosed` must lie within."""
    looks = (OLD_TOWN, MARKET, TEMPLE) if OLD_TOWN in terrain.shares else tuple(sorted(set(BUILT) - {CASTLE}))
    ground = shapely.union_all(as_shapes(shapely.simplify(terrain.ground(*looks), 0.2))).buffer(0.4, quad_segs=2)
    # The wall passes over nooks and fingers of about this size.
    reach = float(np.clip(ground.area**0.5 / 6, 1.2, 3.5))
    pieces = areas_of(_closed(ground, reach).buffer(-0.6 * reach, quad_segs=2).buffer(0.6 * reach, quad_segs=2))
    pieces = pieces if len(pieces) else areas_of(ground.convex_hull.buffer(0.8))
    core = shapely.union_all(pieces[shapely.area(pieces) >= 0.45 * shapely.area(pieces).max(initial=0)])
    if core.is_empty:
        return ()
    core = _filled(_met_with_the_sea(core, waters, reach).simplify(0.34 * reach))
    for castle in castles:
        core = _through_castle(core, castle, reach)
    if len(touched := areas_of(enclosed)[shapely.intersects(areas_of(enclosed), core)]):
        core = _filled(shapely.union_all([core, *shapely.buffer(shapely.convex_hull(touched), 1.1)]).simplify(0.45))
    return tuple(map(path_of, areas_of(core, _SMALLEST_RING)))


def _met_with_the_sea(core: Any, waters: Waters, reach: float) -> Any:
    """Along the sea there is no wall, so where the town comes close to it the ring runs out in the water.

    That would leave only scraps of wall around a town that fills its island, so there the ring keeps inland.
    """
    seaside = shapely.union_all(areas_of(waters.still, 40)).simplify(0.1).buffer(_BY_THE_SEA, quad_segs=2)
    wider = _filled(_closed(core | (seaside & (core & seaside).buffer(2 * _BY_THE_SEA, quad_segs=2)), reach))
    if seaside.is_empty or (wider.boundary - seaside).length > 0.3 * wider.length:
        return wider
    return _filled((core - seaside).buffer(-0.6, quad_segs=2).buffer(0.6, quad_segs=2))


def _closed(shape: Any, reach: float) -> Any:
    return shape.buffer(reach, quad_segs=3).buffer(-reach, quad_segs=3)


def _filled(shape: Any) -> Any:
    return shapely.union_all(shapely.polygons(shapely.get_exterior_ring(areas_of(shape))))


def _through_castle(core: Any, castle: Any, reach: float) -> Any:
    """A castle near the ring becomes part of it, so that no wall runs beside another."""
    if core.is_empty or castle.distance(core.boundary) > (1.6 if core.contains(castle) else 4):
        return core
    ring = min(areas_of(core), key=castle.distance)
    corners = coordinates(shapely.segmentize(ring.exterior, 3))[:-1]
    is_near = shapely.dwithin(castle, spots(corners), max(castle.distance(ring.exterior) + 1.2, 0.7 * reach))
    if not is_near.any() or is_near.sum() > len(corners) - 3:
        return core
    nearest = int(shapely.distance(castle.centroid, spots(corners)).argmin())
    corners[nearest], is_near[nearest] = coordinates(castle.centroid)[0], False
    led = shapely.Polygon(corners[~is_near]).simplify(0.05)
    return shapely.union_all([core - ring, led]) if led.is_valid else core


def with_town_wall(town: Town, castles: Shapes) -> Town:
    """Its stretches follow the rings, and stop at the water and at a castle's own wall. Unchanged ones stay."""
    shapes = TownShapes(town)
    ground = shapes.waters.dry.buffer(-0.12, quad_segs=2) - shapely.union_all(castles)
    rings = shapely.get_exterior_ring(path_polygons(town.wall_rings))
    paths = [path_of(line) for ring in rings for line in lines_of(ring & ground, _SHORTEST_STRETCH)]
    standing = {wall.line for wall in town.walls}
    town = town.without(wall.id for wall in town.walls if not wall.block and wall.line not in paths)
    return town.adding(walls=[Wall(path, ()) for path in paths if path not in standing])


def with_crossings(town: Town) -> Town:
    """A gate wherever a street passes a wall, and a bridge wherever one is over water. Old ones keep their IDs."""
    shapes = TownShapes(town)
    gates, walls = list[Gate](), list[Wall]()
    tree = shapely.STRtree(shapes.street_lines)
    for wall, line in zip(town.walls, shapes.wall_lines, strict=True):
        gaps = list[tuple[float, float]]()
        for index in sorted(tree.query(line, "intersects").tolist(), key=lambda index: -town.streets[index].width):
            for point in coordinates(line & shapes.street_lines[index]):
                along, half = line.project(shapely.Point(point)), town.streets[index].width / 2 + 0.02
                if all(abs(along - other) > half + other_half for other, other_half in gaps):
                    gaps.append((along, half))
        gates += [Gate(path_of(point_along(line, along + np.array([-half, half])))) for along, half in gaps]
        towers = _towers(line, gaps)
        # Where two walls meet, one tower serves both.
        earlier = points_of(sum((each.towers for each in walls), ()))
        towers = towers[~near(spots(towers), spots(earlier), 3 * TOWER_RADIUS)]
        walls.append(replace(wall, towers=path_of(towers)))
    bridges = []
    shapely.prepare(shapes.waters.water)
    for index in np.flatnonzero(shapely.intersects(shapes.waters.water, shapes.street_lines)):
        if (street := town.streets[index]).kind != PIER:
            bridges += [Bridge(span, street.width) for span in _spans(street.line, shapes.waters)]
    emptied = replace(town, walls=tuple(walls), gates=(), bridges=())
    return emptied.adding(gates=_with_old_ids(gates, town.gates), bridges=_with_old_ids(bridges, town.bridges))


@lru_cache(maxsize=64)
def _spans(street: Path, waters: Waters) -> list[Path]:
    """From bank to bank. Each step of a build asks again."""
    return [path_of(coordinates(span)[[0, -1]]) for span in lines_of(path_lines([street])[0] & waters.water, 0.05)]


def _with_old_ids(things: list[T], old: tuple[T, ...]) -> list[T]:
    ids = {each.line: each.id for each in old}
    return [replace(each, id=ids.pop(each.line, 0)) for each in things]


def _towers(line: Any, gaps: list[tuple[float, float]]) -> Points:
    """At the ends and corners, and along any long side. Gates have their own, which are part of the gatehouse."""
    corners = np.concatenate([[0], np.cumsum(lengths(np.diff(coordinates(line), axis=0)))])
    places = [0.0]
    for start, end in pairwise(corners):
        places += np.linspace(start, end, ceil((end - start) / _TOWERS_APART) + 1)[1:].tolist()
    kept = list[float]()
    for place in places[:-1] if line.is_closed else [places[-1], *places[:-1]]:
        is_clear = all(abs(place - along) > half + 0.42 + TOWER_RADIUS for along, half in gaps)
        if is_clear and all(abs(place - other) > 3 * TOWER_RADIUS for other in kept):
            kept.append(place)
    return point_along(line, np.array(kept))


def gate_sites(shapes: TownShapes, reach: float) -> Points:
    """Ways square through the town's wall, clear of its corners: rows of two ends, `reach` from the wall."""
    found = [np.zeros((0, 2, 2))]
    for wall in shapes.town.walls:
        for start, end in pairwise(points_of(wall.line)) if not wall.block else ():
            if (length := dist(start, end)) > 2.1:
                count = round(length / 2.2)
                centres = start + np.outer((np.arange(count) + 0.5) / count, end - start)
                found.append(centres[:, None] + np.outer((-reach, reach), turned(end - start) / length))
    return np.concatenate(found)


def castle_outlines(town: Town) -> Shapes:
    return path_polygons([wall.line for wall in town.walls if wall.block])


def clear_of_gates(town: Town, ways: Points, distance: float) -> Points:
    """Those of the ways across that are not close to a gate or a bridge that stands."""
    standing = path_lines([gate.line for gate in town.gates] + [bridge.line for bridge in town.bridges])
    return ways[~near(spots(ways.mean(axis=1)), standing, distance)]
