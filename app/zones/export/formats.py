"""The formats of a zone map. Those that paint import Qt only when they are used."""

from pathlib import Path

from app.exporting import ExportFormat
from app.zones.export.request import MapExport
from engine.progress import Progress
from engine.zones.formats.map_csv import write_grid_csv, write_zones_csv
from engine.zones.formats.map_json import MAP_SUFFIX, write_map


def _png(export: MapExport, path: Path, progress: Progress) -> None:
    from app.zones.export.png import write_map_png

    write_map_png(export, path, progress)


def _svg(export: MapExport, path: Path, progress: Progress) -> None:
    from app.zones.export.svg import write_map_svg

    write_map_svg(export, path, progress)


def _pdf(export: MapExport, path: Path, progress: Progress) -> None:
    from app.painting.pages import write_pdf
    from app.zones.export.pages import map_pages

    write_pdf(map_pages(export), path, progress)


def _tmx(export: MapExport, path: Path, progress: Progress) -> str | None:
    from app.zones.export.tmx import write_map_tmx

    return write_map_tmx(export, path, progress)


def _map_file(export: MapExport, path: Path, progress: Progress) -> None:
    write_map(export.zone_map, path, name=export.name, progress=progress)


_LOOK = ("patterns", "ids")

MAP_FILE = ExportFormat(MAP_SUFFIX, "Map file, to open in Groundplan", _map_file)
MAP_FORMATS: tuple[ExportFormat[MapExport], ...] = (
    MAP_FILE,
    ExportFormat(".png", "PNG picture", _png, is_picture=True, options=(*_LOOK, "plot_pixels")),
    ExportFormat(".svg", "SVG drawing", _svg, is_picture=True, options=_LOOK),
    ExportFormat(".pdf", "PDF, for printing", _pdf, is_picture=True, options=(*_LOOK, "paper", "plot_mm")),
    ExportFormat(".tmx", "Tiled map (TMX)", _tmx, is_picture=True, options=_LOOK),
    ExportFormat(
        ".csv", "CSV of the grid", lambda export, path, progress: write_grid_csv(export.zone_map, path, progress)
    ),
    ExportFormat(".zones.csv", "CSV of the zones", lambda export, path, _: write_zones_csv(export.zone_map, path)),
    ExportFormat(".json", "JSON", _map_file),
)
