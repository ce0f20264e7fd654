"""A stored town as shapely geometry, each piece worked out when it is first asked for."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, compress, pairwise
from threading import get_ident
from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Boxes,
    Numbers,
    Points,
    Shapes,
    areas_of,
    as_shapes,
    coordinates,
    directions,
    flags,
    lines_of,
    rounds,
    turned,
)
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.grid.zone_ids import Indices, Mask
from engine.zones.town_model import Gate, Path, River, Town, Wall

WALL_WIDTH, TOWER_RADIUS = 0.27, 0.34
# From the water's edge, and from the middle of a wall, to the middle of the lane that runs beside it.
SHORE, WALL_CLEARANCE = 0.36, 0.52

_last_outlines: dict[tuple[Path, ...], Any] = {}


def path_of(points: Any) -> Path:
    """Of points, a line, or a polygon's outline."""
    if isinstance(points, shapely.Polygon):
        points = coordinates(points.exterior)[:-1]
    elif isinstance(points, shapely.Geometry):
        points = coordinates(points)
    return tuple((np.asarray(points, float).round(3) + 0.0).ravel().tolist())  # Adding 0 turns -0.0 into 0.0.


def paths_of(runs: Sequence[Sequence[Point]]) -> list[Path]:
    """`path_of` for many at once."""
    numbers = path_of(np.fromiter(chain.from_iterable(chain.from_iterable(runs)), float))
    return [numbers[start:end] for start, end in pairwise(accumulate((2 * len(run) for run in runs), initial=0))]


def points_of(path: Path) -> Points:
    return np.array(path, float).reshape(-1, 2)


def _all_points(numbers: Iterable[float], counts: list[int]) -> tuple[Points, Indices]:
    """With the index at which each run of them starts, and at which the last ends."""
    return np.fromiter(numbers, float, 2 * sum(counts)).reshape(-1, 2), np.cumsum([0, *counts])


def _polygons(points: Points, starts: Indices) -> Shapes:
    if not len(points):
        return as_shapes()
    return shapely.from_ragged_array(shapely.GeometryType.POLYGON, points, (starts, np.arange(len(starts))))


def path_lines(paths: Sequence[Path]) -> Shapes:
    points, starts = _all_points(chain.from_iterable(paths), [len(path) // 2 for path in paths])
    owners = np.repeat(np.arange(len(paths)), np.diff(starts))
    return np.asarray(shapely.linestrings(points, indices=owners), object) if paths else as_shapes()


def path_polygons(paths: Sequence[Path]) -> Shapes:
    return _polygons(*_all_points(chain.from_iterable(paths), [len(path) // 2 for path in paths]))


def ring_polygons(rings: Sequence[Sequence[Point]]) -> Shapes:
    return _polygons(*_all_points(chain.from_iterable(chain.from_iterable(rings)), list(map(len, rings))))


def land_paths(land: Any) -> tuple[tuple[Path, ...], ...]:
    return tuple(
        tuple(path_of(coordinates(ring)[:-1]) for ring in (piece.exterior, *piece.interiors))
        for piece in areas_of(land, 0.05)
    )


def river_shape(river: River) -> Any:
    course = points_of(river.course)
    aside = turned(directions(np.gradient(course, axis=0))) * np.array(river.widths)[:, None] / 2
    outline = shapely.Polygon(np.concatenate([course + aside, (course - aside)[::-1]]))
    return shapely.make_valid(outline, method="structure", keep_collapsed=False)


class Waters:
    """Where a town is wet and where it is dry. Most edits change neither, so they share one of these."""

    def __init__(self, frame: Path, land: tuple[tuple[Path, ...], ...], river: River | None) -> None:
        pieces = [shapely.Polygon(points_of(coast), list(map(points_of, lakes))) for coast, *lakes in land]
        self.land = shapely.make_valid(shapely.MultiPolygon(pieces), method="structure", keep_collapsed=False)
        self.frame = shapely.box(*Rectangle(*frame))
        self.river = river_shape(river) if river else shapely.Polygon()
        self.dry = self.land - self.river
        # Seas and lakes.
        self.still = self.frame - self.land
        self.water = self.frame - self.dry

    @cached_property
    def inland(self) -> Any:
        """The dry land, less a strip along every shore."""
        return self.dry.buffer(-SHORE, quad_segs=2).simplify(0.1)


@lru_cache(maxsize=8)
def _waters(frame: Path, land: tuple[tuple[Path, ...], ...], river: River | None, _thread: int) -> Waters:
    """One for each thread, since shapely's prepared geometry cannot be used by two at once."""
    return Waters(frame, land, river)


# Each step of a build makes a new town, and most leave its streets, blocks, buildings and walls as they were.
@lru_cache(maxsize=2)
def _street_lines(paths: tuple[Path, ...]) -> Shapes:
    return path_lines(paths)


@lru_cache(maxsize=2)
def _block_outlines(paths: tuple[Path, ...]) -> Shapes:
    found = path_polygons(paths)
    # Rounding can pinch an outline so that it touches itself.
    for index in np.flatnonzero(~shapely.is_valid(found)):
        found[index] = max(as_shapes(found[index].buffer(0.002)), key=shapely.area)
    return found


def _building_outlines(buildings: list[tuple[Path, ...]]) -> Shapes:
    """Those that the last town had too are not made again."""
    global _last_outlines
    found = np.fromiter(map(_last_outlines.get, buildings), object, len(buildings))
    if (is_new := shapely.is_missing(found)).any():
        found[is_new] = _new_outlines(list(compress(buildings, is_new)))
        _last_outlines = dict(zip(buildings, found, strict=True))
    return found


def _new_outlines(buildings: list[tuple[Path, ...]]) -> Shapes:
    found = path_polygons([parts[0] for parts in buildings])
    # Most that have several parts are cottages with a wing.
    pairs = [index for index, parts in enumerate(buildings) if len(parts) == 2]
    found[pairs] = shapely.union(found[pairs], path_polygons([buildings[index][1] for index in pairs]))
    is_apart = shapely.get_type_id(found) != shapely.GeometryType.POLYGON
    for index in np.flatnonzero(flags(len(parts) > 2 for parts in buildings) | is_apart):
        found[index] = outline_of(buildings[index])
    return found


@lru_cache(maxsize=2)
def _wall_stretches(walls: tuple[Wall, ...], gates: tuple[Gate, ...]) -> Shapes:
    gaps = shapely.union_all(shapely.buffer(path_lines([gate.line for gate in gates]), 0.15, cap_style="flat"))
    return as_shapes(*(lines_of(line - gaps, 0.02) for line in path_lines([wall.line for wall in walls])))


@lru_cache(maxsize=2)
def _masonry(walls: tuple[Wall, ...], gates: tuple[Gate, ...]) -> Shapes:
    stretches = shapely.buffer(_wall_stretches(walls, gates), WALL_WIDTH / 2, cap_style="flat", join_style="mitre")
    return as_shapes(stretches, rounds(_towers(walls), TOWER_RADIUS, 12), _gatehouses(gates)[1].shapes)


def _towers(walls: tuple[Wall, ...]) -> Points:
    return points_of(tuple(chain.from_iterable(wall.towers for wall in walls)))


@lru_cache(maxsize=2)
def _open_ground(waters: Waters, walls: tuple[Path, ...]) -> Any:
    bands = shapely.buffer(path_lines(walls), WALL_CLEARANCE, cap_style="square", join_style="mitre", mitre_limit=1.5)
    return waters.inland - shapely.union_all(bands) if walls else waters.inland


class TownShapes:
    """Each array is in the order of the town's own."""

    def __init__(self, town: Town) -> None:
        self.town = town
        self.waters = _waters(town.frame, town.land, town.river, get_ident())

    @cached_property
    def street_lines(self) -> Shapes:
        return _street_lines(tuple([street.line for street in self.town.streets])).copy()

    @cached_property
    def street_widths(self) -> Numbers:
        return np.array([street.width for street in self.town.streets], float)

    def streets_of(self, *kinds: str) -> Mask:
        return flags(street.kind in kinds for street in self.town.streets)

    def street_surfaces(self, margin: float = 0, chosen: Any = slice(None)) -> Shapes:
        reach = self.street_widths[chosen] / 2 + margin
        return np.asarray(shapely.buffer(self.street_lines[chosen], reach, quad_segs=2), object)

    @cached_property
    def blocks(self) -> Shapes:
        return _block_outlines(tuple([block.outline for block in self.town.blocks])).copy()

    @cached_property
    def buildings(self) -> Shapes:
        return _building_outlines([building.parts for building in self.town.buildings])

    @cached_property
    def doors(self) -> Points:
        return np.reshape(np.array([building.door for building in self.town.buildings], float), (-1, 2))

    @cached_property
    def wall_lines(self) -> Shapes:
        return path_lines([wall.line for wall in self.town.walls])

    @cached_property
    def gate_lines(self) -> Shapes:
        return path_lines([gate.line for gate in self.town.gates])

    @cached_property
    def wall_stretches(self) -> Shapes:
        """The walls' middle lines, with a gap at each gate."""
        return _wall_stretches(self.town.walls, self.town.gates).copy()

    @cached_property
    def towers(self) -> Points:
        return _towers(self.town.walls)

    @cached_property
    def masonry(self) -> Shapes:
        """The ground that walls and towers cover."""
        return _masonry(self.town.walls, self.town.gates).copy()

    @cached_property
    def open_ground(self) -> Any:
        """Where blocks may lie and streets may run: clear of the water and of the town's wall."""
        return _open_ground(self.waters, tuple(wall.line for wall in self.town.walls if not wall.block))


def gatehouses(town: Town) -> tuple[Boxes, Boxes]:
    """The arch over each gate, and the square towers on both sides of it."""
    return _gatehouses(town.gates)


def _gatehouses(gates: tuple[Gate, ...]) -> tuple[Boxes, Boxes]:
    ends = np.reshape(np.array([gate.line for gate in gates], float), (-1, 2, 2))
    arches = Boxes.between(ends, 0.34)
    way = arches.along
    centres = np.concatenate([ends[:, 0] - 0.2 * way, ends[:, 1] + 0.2 * way])
    return arches, Boxes(centres, np.tile(way, (2, 1)), np.tile((0.4, 0.62), (len(centres), 1)))


@lru_cache(maxsize=2048)
def outline_of(parts: tuple[Path, ...]) -> Any:
    whole = shapely.union_all(path_polygons(parts))
    return whole if isinstance(whole, shapely.Polygon) else max(areas_of(whole), key=shapely.area)
