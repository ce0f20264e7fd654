"""Universal VTT: a picture on a square grid, with the walls that block sight."""

import base64
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from math import atan2
from pathlib import Path

import numpy as np

from app.painting.png import write_parts
from app.zones.export.battle_picture import BattlePicture
from app.zones.export.raster import Raster, table_raster
from app.zones.export.request import MapExport
from app.zones.export.tabletops import UNIVERSAL, TableGrid, size_warning, table_grid
from app.zones.export.vtt_walls import Walls, town_walls
from engine.errors import GroundplanError
from engine.progress import Progress, portion
from engine.zones.battle.scene import BattleScene, Light
from engine.zones.grid.shape import Point
from engine.zones.grid.square_shape import SquareShape


@dataclass(frozen=True)
class Vtt:
    grid: TableGrid
    raster: Raster
    # Only a Town and its battle maps have them.
    walls: Walls | None
    # Only a battle map has doors, windows, objects and lights.
    battle: BattleScene | None = None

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
    if export.options.area:
        grid, picture = table_grid(export, UNIVERSAL), BattlePicture(export, progress)
        walls = Walls([np.array(line, float) for line in picture.scene.walls])
        return Vtt(grid, Raster(picture, grid.plot_pixels), walls, picture.scene)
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
    grid, walls, battle = vtt.grid, vtt.walls or Walls([]), vtt.battle
    doors, windows = (battle.doors, battle.windows) if battle else ((), ())
    objects, lights = (battle.objects, battle.lights) if battle else ((), ())
    fields = {
        "format": 0.3,
        "resolution": {
            "map_origin": _point((0, 0)),
            "map_size": _point((grid.columns, grid.rows)),
            "pixels_per_grid": grid.square_pixels,
        },
        "environment": {"baked_lighting": True, "ambient_light": "ffffffff"},
    }
    lists: dict[str, Iterable[object]] = {
        "line_of_sight": ([_point(point) for point in line.tolist()] for line in walls.lines),
        "objects_line_of_sight": ([_point(point) for point in line] for line in objects),
        # A portal is a closed door or a window, and nobody walks through either. An open gate is a gap in the wall.
        "portals": chain(map(partial(_portal, is_door=True), doors), map(partial(_portal, is_door=False), windows)),
        "lights": map(_light, lights),
    }
    yield json.dumps(fields).removesuffix("}").encode()
    for key, entries in lists.items():
        yield f', "{key}": ['.encode()
        for index, entry in enumerate(entries):
            progress(0)
            yield (b", " if index else b"") + json.dumps(entry).encode()
        yield b"]"
    yield b', "image": "'
    yield from _base64(vtt.raster.png(progress))
    yield b'"}\n'


def _point(point: Sequence[float]) -> dict[str, float]:
    return {"x": round(point[0], 4), "y": round(point[1], 4)}


def _portal(ends: tuple[Point, Point], *, is_door: bool) -> dict[str, object]:
    (left, top), (right, bottom) = ends
    return {
        "position": _point(((left + right) / 2, (top + bottom) / 2)),
        "bounds": list(map(_point, ends)),
        "rotation": round(atan2(bottom - top, right - left), 4),  # in radians
        "closed": is_door,
        "freestanding": False,
    }


def _light(light: Light) -> dict[str, object]:
    colour = "ff" + light.colour.removeprefix("#")  # The opacity comes first.
    return {"position": _point(light.spot), "range": light.reach, "intensity": 1, "color": colour, "shadows": True}


def _base64(parts: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for part in parts:
        data = rest + part
        whole = len(data) - len(data) % 3
        yield base64.b64encode(data[:whole])
        rest = data[whole:]
    yield base64.b64encode(rest)
