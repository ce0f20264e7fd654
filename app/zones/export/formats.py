"""The formats of a zone map, and which options change each. Those that paint import Qt only when they are used."""

from pathlib import Path

from app.exporting import ExportFormat
from app.zones.export.request import GAME_MASTER, MapExport
from engine.progress import Progress
from engine.zones.appearance import MARKERS, STYLES, TOWN
from engine.zones.battle.saved import depth_in
from engine.zones.formats.map_csv import write_grid_csv, write_zones_csv
from engine.zones.formats.map_json import MAP_SUFFIX, write_map
from engine.zones.grid.square_shape import SquareShape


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


def _geojson(export: MapExport, path: Path, progress: Progress) -> None:
    from engine.zones.formats.geojson import write_geojson

    write_geojson(export.full_map, path, progress)


def _map_file(export: MapExport, path: Path, progress: Progress) -> None:
    write_map(export.complete_map, path, name=export.library_name, progress=progress)


_BATTLE = ("area", "roofs")
_PLOTS = ("patterns", "ids")
_LOOK = (*_PLOTS, "grid_lines", "legend", "markers", "secrets", "background", "crop", *_BATTLE)
_SQUARES = ("squares", "square_pixels")

MAP_FILE = ExportFormat(MAP_SUFFIX, "Map file", _map_file)
PNG = ExportFormat(".png", "PNG picture", _png, True, (*_LOOK, "pixels", "plot_pixels", "tabletop", *_SQUARES))
SVG = ExportFormat(".svg", "SVG drawing", _svg, True, _LOOK)
PDF = ExportFormat(".pdf", "PDF, for printing", _pdf, True, (*_LOOK, "paper", "plot_mm", "edition"))
VTT = ExportFormat(
    ".dd2vtt",
    "Universal VTT",
    _vtt,
    True,
    (*_PLOTS, "grid_lines", "markers", "secrets", *_SQUARES, *_BATTLE),
    (".uvtt",),
)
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
    ExportFormat(".geojson", "Town as GeoJSON", _geojson),
)


def idle_options(export_format: ExportFormat[MapExport], export: MapExport) -> dict[str, str]:
    """Those of the format's options that have no effect here, each with the reason."""
    options, style = export.options, STYLES[export.full_map.drawing.style]
    idle: dict[str, str] = {}

    def rule(holds: object, reason: str, *names: str) -> None:
        if holds:
            idle.update((name, reason) for name in names if name in export_format.options and name not in idle)

    if options.area and "area" in export_format.options:
        heeded = (*_BATTLE, "grid_lines", "markers", "secrets", "tabletop", "square_pixels", "paper", "plot_mm")
        rule(True, "on a battle map. Use --square-pixels", "pixels", "plot_pixels")
        rule(True, "on a battle map", *(name for name in export_format.options if name not in heeded))
        writing = export.full_map.writing
        has_secrets = any(each.is_secret or not each.name for each in writing.places.values())
        has_secrets |= any(each.is_secret for each in writing.markers)
        rule(not has_secrets, "on a battle map of a town with no secret places or markers", "secrets")
        shown = (each for each in writing.markers if options.secrets or not each.is_secret)
        has_markers = any(depth_in(options.area, each.spot) > 0 for each in shown)
        rule(not has_markers, "on a battle map that shows no markers", "markers")
        return idle
    rule(True, "without --area", "roofs")
    rule(export_format is VTT, "on a whole map as Universal VTT, which has no markers", "markers", "secrets")
    rule(not export.is_plots and export_format is not TMX, f"in the {style} style", "patterns", "ids")
    rule(not export.can_be_clear, f"on a {style} in the countryside, which covers all of it", "background")
    is_private = export_format is PDF and export.are_pages_private
    if is_private:
        rule(options.edition == GAME_MASTER, "on the game master’s pages, which always have them", "markers", "secrets")
        rule(True, "on the page with statistics, which has the secret ones anyway", "secrets")
    has_markers = export_format is TMX or (not export.is_plots and MARKERS in export.full_map.drawing.extras)
    are_secret = [marker.is_secret for marker in export.full_map.writing.markers if has_markers]
    if has_markers and (export_format is TMX or export.full_map.drawing.style == TOWN):
        are_secret += [place.is_secret or not place.name for place in export.full_map.places.values()]
        are_secret += [] if export.full_map.town else [False]  # The town that it gets will have public places.
    has_seed = export_format is TMX or (export_format is SVG and export.is_plots)
    rule(not are_secret, "on a map that shows no markers", "markers")
    rule(all(are_secret) and not (options.secrets or is_private), "on a map whose markers are all secret", "markers")
    rule(not any(are_secret) and not has_seed, "on a map that shows no secret markers", "secrets")
    if export_format is PNG:
        rule(options.tabletop, "on a picture for a tabletop program", "legend", "crop", "pixels", "plot_pixels")
        rule(not options.tabletop, "without --tabletop", "squares", "square_pixels")
        rule(options.plot_pixels, "with --plot-pixels", "pixels")
    if export_format is PDF and export.is_plots:
        rule(True, "on pages in the Plots style, which are white", "background")
        rule(options.plot_mm, "on tiled pages in the Plots style", "legend", "crop")
        rule(options.edition == GAME_MASTER, "on the game master’s pages, whose key needs the IDs", "ids")
    rule(not isinstance(export.full_map.shape, SquareShape), "on hexes, where a plot is one hex", "squares")
    return idle


def game_masters_note(export_format: ExportFormat[MapExport], export: MapExport) -> str:
    """For a file of data that holds secrets or notes, which no option leaves out."""
    writing = export.full_map.writing
    has_zone_notes = any(writing.notes.values())
    has_secret_items = any(each.is_secret or each.note for each in writing.places.values())
    has_secret_items |= any(each.is_secret or each.note for each in writing.markers)
    holds = {".json": has_zone_notes or has_secret_items, ".geojson": has_secret_items, ".zones.csv": has_zone_notes}
    has_secrets = holds.get(export_format.suffix)
    return "This file is for the game master: it holds the map’s secrets or notes." if has_secrets else ""


def effective_options(export_format: ExportFormat[MapExport], export: MapExport) -> set[str]:
    return set(export_format.options) - set(idle_options(export_format, export))
