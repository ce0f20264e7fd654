"""The name that is suggested for an exported file."""

from app.exporting import ExportFormat
from app.zones.export.request import GAME_MASTER, MapExport
from app.zones.export.tabletops import name_ending
from engine.seeds import shown_seed


def file_name(export_format: ExportFormat[MapExport], export: MapExport) -> tuple[str, str]:
    """The map's name, and an ending that must stay whole. Players get neither the seed nor the library's name."""
    zone_map, options = export.zone_map, export.options
    if options.edition:
        return zone_map.title, " (game master)" if options.edition == GAME_MASTER else " (handout)"
    if export_format.is_picture and not export.is_plots:
        return zone_map.title, name_ending(export)
    usual = f"map {shown_seed(zone_map.seed)}" if export.is_plots else zone_map.title
    return export.name or usual, name_ending(export)
