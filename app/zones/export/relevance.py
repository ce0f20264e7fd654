"""Which options change a file, given the map and the other options. The dialog and the flags' notes follow this."""

from app.exporting import ExportFormat
from app.zones.export.formats import PDF, PNG, TMX
from app.zones.export.request import GAME_MASTER, MapExport
from engine.zones.drawing import MARKERS, STYLES
from engine.zones.square_shape import SquareShape


def idle_options(export_format: ExportFormat[MapExport], export: MapExport) -> dict[str, str]:
    """Those of the format's options that have no effect here, each with the reason."""
    options, style = export.options, STYLES[export.zone_map.drawing.style]
    idle: dict[str, str] = {}

    def rule(holds: object, reason: str, *names: str) -> None:
        if holds:
            idle.update((name, reason) for name in names if name in export_format.options and name not in idle)

    rule(not export.is_plots and export_format is not TMX, f"in the {style} style", "patterns", "ids")
    rule(not export.can_be_clear, "on a Town in the countryside, which covers all of it", "background")
    shows_markers = export.zone_map.writing.markers and MARKERS in export.zone_map.drawing.extras
    rule(export.is_plots or not shows_markers, "on a map that shows no markers", "markers")
    if export_format is PDF:
        rule(options.edition == GAME_MASTER, "on the game master’s pages, which always have them", "markers")
    if export_format is PNG:
        rule(options.tabletop, "on a picture for a tabletop program", "legend", "crop", "pixels", "plot_pixels")
        rule(not options.tabletop, "without --tabletop", "squares", "square_pixels")
        rule(options.plot_pixels, "with --plot-pixels", "pixels")
    if export_format is PDF and export.is_plots:
        rule(True, "on pages in the Plots style, which are white", "background")
        rule(options.plot_mm, "on tiled pages in the Plots style", "legend", "crop")
        rule(options.edition == GAME_MASTER, "on the game master’s pages, whose key needs the IDs", "ids")
    rule(not isinstance(export.zone_map.shape, SquareShape), "on hexes, where a plot is one hex", "squares")
    return idle


def heeded_options(export_format: ExportFormat[MapExport], export: MapExport) -> set[str]:
    return set(export_format.options) - set(idle_options(export_format, export))
