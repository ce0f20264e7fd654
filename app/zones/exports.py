"""The formats of a zone map. Those that paint import Qt only when they are used."""

from dataclasses import dataclass
from pathlib import Path

from app.exporting import ExportFormat
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.text.phrases import counted
from engine.zones.formats.map_csv import write_grid_csv, write_zones_csv
from engine.zones.formats.map_json import MAP_SUFFIX, write_map
from engine.zones.zone_map import ZoneMap

MAX_PNG_SIDE = 16_384
MIN_PLOT_MM = 2
MAX_PLOT_MM = 150
_USUAL_PLOT_PIXELS = 24
_USUAL_PNG_SIDE = 4096


@dataclass(frozen=True)
class MapOptions:
    patterns: bool = False
    ids: bool = True
    plot_pixels: int | None = None
    paper: str | None = None
    # None fits the map on one page.
    plot_mm: float | None = None


@dataclass(frozen=True)
class MapExport:
    zone_map: ZoneMap
    name: str = ""
    options: MapOptions = MapOptions()


def png_plot_pixels(size: int, wanted: int | None) -> int:
    """The pixels a plot to use: those wanted if they fit, or a usual number for None."""
    if wanted is None:
        return min(_USUAL_PLOT_PIXELS, _USUAL_PNG_SIDE // size)
    if not 0 < wanted * size <= MAX_PNG_SIDE:
        raise GroundplanError(
            f"At {counted(wanted, 'pixel')} a plot the picture would be {wanted * size:,} pixels a side; it can be "
            f"1 to {MAX_PNG_SIDE:,}. The largest that works for this map is {MAX_PNG_SIDE // size:,} pixels a plot."
        )
    return wanted


def _png(export: MapExport, path: Path, progress: Progress) -> None:
    from app.zones.pictures.png import write_map_png

    write_map_png(export, path, progress)


def _svg(export: MapExport, path: Path, progress: Progress) -> None:
    from app.zones.pictures.svg import write_map_svg

    write_map_svg(export, path, progress)


def _pdf(export: MapExport, path: Path, progress: Progress) -> None:
    from app.painting.pages import write_pdf
    from app.zones.pictures.pages import map_pages

    write_pdf(map_pages(export), path, progress)


def _tmx(export: MapExport, path: Path, progress: Progress) -> None:
    from app.zones.pictures.tmx import write_map_tmx

    write_map_tmx(export, path, progress)


def _map_file(export: MapExport, path: Path, progress: Progress) -> None:
    write_map(export.zone_map, path, name=export.name, progress=progress)


MAP_FORMATS: tuple[ExportFormat[MapExport], ...] = (
    ExportFormat(MAP_SUFFIX, "Map file, to open in Groundplan", _map_file),
    ExportFormat(".png", "PNG picture", _png, is_picture=True),
    ExportFormat(".svg", "SVG drawing", _svg, is_picture=True),
    ExportFormat(".pdf", "PDF, for printing", _pdf, is_picture=True),
    ExportFormat(".tmx", "Tiled map (TMX)", _tmx, is_picture=True),
    ExportFormat(
        ".csv", "CSV of the grid", lambda export, path, progress: write_grid_csv(export.zone_map, path, progress)
    ),
    ExportFormat(".zones.csv", "CSV of the zones", lambda export, path, _: write_zones_csv(export.zone_map, path)),
    ExportFormat(".json", "JSON", _map_file),
)
