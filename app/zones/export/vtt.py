"""Universal VTT: a picture on a square grid, with the walls that block sight."""

import base64
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, dist
from pathlib import Path

import numpy as np
import shapely

from app.painting.png import write_parts
from app.zones.export.raster import Raster, table_raster
from app.zones.export.request import MapExport
from app.zones.export.tabletops import UNIVERSAL, TableGrid, size_warning, table_grid
from engine.errors import GroundplanError
from engine.progress import Progress, portion
from engine.zones.drawing.geometry import Points, heading, lengths
from engine.zones.grid.square_shape import SquareShape
from engine.zones.town.shapes import TOWER_RADIUS, TownShapes

# Foundry's importer drops a corner that is nearer than 0.3 squares to the one before. This leaves room for rounding.
SHORTEST_SEGMENT = 0.302

_MOST_TOWER_SIDES = 12
_NARROWEST_GATE = 1  # A token is a square wide.
_SMALLEST_TOWER = SHORTEST_SEGMENT / 2**0.5  # the radius of one with four sides


@dataclass(frozen=True)
class Walls:
    # In squares of the grid. A closed line ends with its first point.
    lines: list[Points]

    @property
    def shortest(self) -> float:
        return min((float(lengths(np.diff(line, axis=0)).min()) for line in self.lines), default=np.inf)


@dataclass(frozen=True)
class Vtt:
    grid: TableGrid
    raster: Raster
    # Only a Town has them.
    walls: Walls | None

    @property
    def warning(self) -> str:
        return " ".join(filter(None, [self._wall_warning(), size_warning(self.grid, UNIVERSAL)]))

    def _wall_warning(self) -> str:
        if self.walls is None:
            return "The file has no walls, as only the Town style has buildings."
        if (shortest := self.walls.shortest) < SHORTEST_SEGMENT:
            squares = ceil(self.grid.squares * SHORTEST_SEGMENT / shortest)
            return f"Foundry’s importer may drop the shortest walls. With {squares} squares a plot it keeps them all."
        return ""


def map_vtt(export: MapExport, progress: Progress) -> Vtt:
    if not isinstance(export.zone_map.shape, SquareShape):
        raise GroundplanError(
            "Universal VTT has only square grids, and this map has hexes. "
            "Export a PNG picture for Roll20, Foundry or Owlbear Rodeo instead."
        )
    grid = table_grid(export, UNIVERSAL)
    # Labels would cover walls that still block sight.
    bare = replace(export.zone_map, drawing=replace(export.zone_map.drawing, extras=frozenset()))
    raster = table_raster(
        replace(export, full_map=bare, options=replace(export.options, background=True)), grid, progress
    )
    view = raster.picture.town_view
    return Vtt(grid, raster, town_walls(view.shapes, grid.squares, grid.margin) if view else None)


def write_map_vtt(export: MapExport, path: Path, progress: Progress) -> str:
    vtt = map_vtt(export, portion(progress, 0, 0.1))
    write_parts(path, _json_parts(vtt, portion(progress, 0.1, 1)))
    return f"It has {vtt.grid}. {vtt.grid.scale} {vtt.warning}".strip()


def _json_parts(vtt: Vtt, progress: Progress) -> Iterator[bytes]:
    """The file a piece at a time, since one call for so much JSON would hold up the window."""
    grid, walls = vtt.grid, vtt.walls or Walls([])
    fields = {
        "format": 0.3,
        "resolution": {
            "map_origin": _point((0, 0)),
            "map_size": _point((grid.columns, grid.rows)),
            "pixels_per_grid": grid.square_pixels,
        },
        "objects_line_of_sight": [],
        # A portal is a closed door or a window, and nobody walks through either. An open gate is a gap in the wall.
        "portals": [],
        "lights": [],
        "environment": {"baked_lighting": True, "ambient_light": "ffffffff"},
    }
    yield json.dumps(fields).removesuffix("}").encode() + b', "line_of_sight": ['
    for index, line in enumerate(walls.lines):
        progress(0)
        yield (b", " if index else b"") + json.dumps([_point(point) for point in line.tolist()]).encode()
    yield b'], "image": "'
    yield from _base64(vtt.raster.png(progress))
    yield b'"}\n'


def _point(point: Sequence[float]) -> dict[str, float]:
    return {"x": round(point[0], 3), "y": round(point[1], 3)}


def _base64(parts: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for part in parts:
        data = rest + part
        whole = len(data) - len(data) % 3
        yield base64.b64encode(data[:whole])
        rest = data[whole:]
    yield base64.b64encode(rest)


def town_walls(shapes: TownShapes, squares: int, margin: int) -> Walls:
    """The buildings, the wall and its towers, from the corner of a picture that has `margin` plots around the map."""
    scale, shift = shapes.town.scale * squares, margin * squares
    outlines = (*shapely.get_exterior_ring(shapes.buildings), *shapes.wall_stretches)
    lines = [_thinned(shapely.get_coordinates(each) * scale) for each in outlines]
    return Walls(
        [line + shift for line in (*lines, *(each * scale + _ring(TOWER_RADIUS * scale) for each in shapes.towers))]
    )


def _thinned(points: Points) -> Points:
    """Drops points that lie too close together, as Foundry's importer would, but keeps both ends."""
    kept = [points[0]]
    for point in points[1:-1]:
        if min(dist(point, kept[-1]), dist(point, points[-1])) >= SHORTEST_SEGMENT:
            kept.append(point)
    return np.array([*kept, points[-1]])


def _ring(radius: float) -> Points:
    """A closed polygon, with as many sides as it can have without any being too short for the importer."""
    fitting = (
        sides for sides in range(_MOST_TOWER_SIDES, 4, -1) if 2 * radius * np.sin(np.pi / sides) >= SHORTEST_SEGMENT
    )
    sides = next(fitting, 4)
    return heading(np.arange(sides + 1) % sides / sides) * radius
