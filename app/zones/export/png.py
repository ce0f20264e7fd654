"""A map as a PNG, for looking at or for a virtual tabletop."""

from dataclasses import replace
from math import floor
from pathlib import Path

from app.painting.png import write_parts
from app.zones.export.raster import Raster, map_raster, table_raster
from app.zones.export.request import MapExport
from app.zones.export.tabletops import (
    ANY_PROGRAM,
    TABLETOPS,
    TableGrid,
    Tabletop,
    grid_advice,
    name_ending,
    size_warning,
    table_grid,
)
from engine.progress import Progress, held_at, portion

_MEGABYTE = 1_000_000
_TO_SPARE = 0.95


def write_map_png(export: MapExport, path: Path, progress: Progress) -> str | None:
    raster, painting = map_raster(export, portion(progress, 0, 0.15)), portion(progress, 0.15, 1)
    if not export.options.tabletop:
        write_parts(path, raster.png(painting))
        if not export.options.area:
            return None
        grid = table_grid(export, ANY_PROGRAM)
        return f"It has {grid}. {grid.scale}"
    tabletop = TABLETOPS[export.options.tabletop]
    grid, notes = table_grid(export, tabletop), []
    if tabletop.most_megabytes and not export.options.square_pixels:
        parts, fitted = _fitted(export, raster, grid, tabletop.most_megabytes * _MEGABYTE, painting)
        write_parts(path, parts)
        if fitted != grid:
            notes.append(f"The picture was made smaller, to stay under {_limit(tabletop)}.")
        grid = fitted
    else:
        write_parts(path, raster.png(painting))
    if tabletop.most_megabytes and (size := path.stat().st_size / _MEGABYTE) > tabletop.most_megabytes:
        notes.append(f"At {size:.1f} MB it is over {_limit(tabletop)}. With fewer pixels it would be smaller.")
    if not path.stem.endswith(ending := name_ending(export)):
        notes.append(f"Name it {path.stem}{ending}{path.suffix}, and {tabletop.label} can read that from the name.")
    advice = f"In {tabletop.label}, lay it on a grid of {grid}.", grid_advice(grid, tabletop)
    return " ".join(filter(None, [*advice, size_warning(grid, tabletop), *notes]))


def _limit(tabletop: Tabletop) -> str:
    return f"the {tabletop.most_megabytes} MB that {tabletop.label} takes from free accounts"


def _fitted(
    export: MapExport, raster: Raster, grid: TableGrid, most_bytes: int, progress: Progress
) -> tuple[list[bytes], TableGrid]:
    """The PNG within `most_bytes`, and its grid. It first gets fewer squares a plot, and then fewer pixels a square."""
    while True:
        parts = list(replace(raster, cell=grid.plot_pixels).png(progress))
        if (size := sum(map(len, parts))) <= most_bytes or grid.square_pixels == 1:
            return parts, grid
        # Flat colour compresses to almost nothing, so the file's size follows the side and not the area.
        share = most_bytes / size * _TO_SPARE
        if grid.squares > 1 and not export.options.squares:
            grid = replace(grid, squares=max(1, floor(grid.squares * share)))
            raster = table_raster(export, grid, held_at(progress, 0))  # for its grid lines
        else:
            grid = replace(grid, square_pixels=max(1, floor(grid.square_pixels * share)))
