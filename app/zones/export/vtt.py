"""Universal VTT: a picture on a square grid, with the walls that block sight."""

import base64
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from app.painting.png import write_parts
from app.zones.export.raster import Raster, table_raster
from app.zones.export.request import MapExport
from app.zones.export.tabletops import UNIVERSAL, TableGrid, size_warning, table_grid
from app.zones.export.vtt_walls import Walls, town_walls
from engine.errors import GroundplanError
from engine.progress import Progress, portion
from engine.zones.grid.square_shape import SquareShape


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
        if (squares := self.walls.squares_needed) > self.grid.squares:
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
    return Vtt(grid, raster, town_walls(view.town, grid.squares, grid.margin) if view else None)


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
    return {"x": point[0], "y": point[1]}


def _base64(parts: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for part in parts:
        data = rest + part
        whole = len(data) - len(data) % 3
        yield base64.b64encode(data[:whole])
        rest = data[whole:]
    yield base64.b64encode(rest)
