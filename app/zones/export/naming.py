"""The name that is suggested for an exported file."""

from app.exporting import ExportFormat
from app.zones.export.request import GAME_MASTER, MapExport
from app.zones.export.tabletops import name_ending
from engine.seeds import shown_seed


def file_name(export_format: ExportFormat[MapExport], export: MapExport) -> tuple[str, str]:
    """The map's name, and an ending that must stay whole. Players get neither the seed nor the library's name."""
    zone_map, options = export.full_map, export.options
    if options.edition == GAME_MASTER:
        return zone_map.title, " (game master)"
    if not export_format.is_picture or (export_format.has_pages and export.are_pages_private and export.is_plots):
        return export.library_name or (f"map {shown_seed(zone_map.seed)}" if export.is_plots else zone_map.title), ""
    audience = " (with secrets)" if options.secrets else " (handout)" if options.edition else ""
    return zone_map.title, audience + name_ending(export)
