"""The formats of a zone map. Those that paint import Qt only when they are used."""

from pathlib import Path

from app.exporting import ExportFormat
from app.zones.export.request import MapExport
from engine.progress import Progress
from engine.zones.formats.map_csv import write_grid_csv, write_zones_csv
from engine.zones.formats.map_json import MAP_SUFFIX, write_map


def _png(export: MapExport, path: Path, progress: Progress) -> str | None:
    from app.zones.export.png import write_map_png

    return write_map_png(export, path, progress)


def _svg(export: MapExport, path: Path, progress: Progress) -> None:
    from app.zones.export.svg import write_map_svg

    write_map_svg(export, path, progress)


def _pdf(export: MapExport, path: Path, progress: Progress) -> None:
    from app.zones.export.pdf import write_map_pdf

    write_map_pdf(export, path, progress)


def _vtt(export: MapExport, path: Path, progress: Progress) -> str | None:
    from app.zones.export.vtt import write_map_vtt

    return write_map_vtt(export, path, progress)


def _tmx(export: MapExport, path: Path, progress: Progress) -> str | None:
    from app.zones.export.tmx import write_map_tmx

    return write_map_tmx(export, path, progress)


def _map_file(export: MapExport, path: Path, progress: Progress) -> None:
    write_map(export.full_map, path, name=export.library_name, progress=progress)


_PLOTS = ("patterns", "ids")
_LOOK = (*_PLOTS, "grid_lines", "legend", "markers", "secrets", "background", "crop")
_SQUARES = ("squares", "square_pixels")

MAP_FILE = ExportFormat(MAP_SUFFIX, "Map file", _map_file)
PNG = ExportFormat(".png", "PNG picture", _png, True, (*_LOOK, "pixels", "plot_pixels", "tabletop", *_SQUARES))
SVG = ExportFormat(".svg", "SVG drawing", _svg, True, _LOOK)
PDF = ExportFormat(".pdf", "PDF, for printing", _pdf, True, (*_LOOK, "paper", "plot_mm", "edition"))
VTT = ExportFormat(".dd2vtt", "Universal VTT", _vtt, True, (*_PLOTS, "grid_lines", *_SQUARES))
TMX = ExportFormat(".tmx", "Tiled map (TMX)", _tmx, True, (*_PLOTS, "markers", "secrets", "tile_pixels", "tile_images"))
MAP_FORMATS: tuple[ExportFormat[MapExport], ...] = (
    MAP_FILE,
    PNG,
    SVG,
    PDF,
    VTT,
    TMX,
    ExportFormat(".csv", "Grid CSV", lambda export, path, progress: write_grid_csv(export.full_map, path, progress)),
    ExportFormat(".zones.csv", "Zones CSV", lambda export, path, _: write_zones_csv(export.full_map, path)),
    ExportFormat(".json", "JSON", _map_file),
)
