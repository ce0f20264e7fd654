"""Which options change a file, given the map and the other options. The dialog and the flags' notes follow this."""

from app.exporting import ExportFormat
from app.zones.export.formats import PDF, PNG, SVG, TMX
from app.zones.export.request import GAME_MASTER, MapExport
from engine.zones.appearance import MARKERS, STYLES
from engine.zones.grid.square_shape import SquareShape


def idle_options(export_format: ExportFormat[MapExport], export: MapExport) -> dict[str, str]:
    """Those of the format's options that have no effect here, each with the reason."""
    options, style = export.options, STYLES[export.zone_map.drawing.style]
    idle: dict[str, str] = {}

    def rule(holds: object, reason: str, *names: str) -> None:
        if holds:
            idle.update((name, reason) for name in names if name in export_format.options and name not in idle)

    rule(not export.is_plots and export_format is not TMX, f"in the {style} style", "patterns", "ids")
    rule(not export.can_be_clear, "on a Town in the countryside, which covers all of it", "background")
    is_private = export_format is PDF and export.are_pages_private
    if is_private:
        rule(options.edition == GAME_MASTER, "on the game master’s pages, which always have them", "markers", "secrets")
        rule(True, "on the page with statistics, which has the secret ones anyway", "secrets")
    has_markers = export_format is TMX or (not export.is_plots and MARKERS in export.zone_map.drawing.extras)
    are_secret = [marker.is_secret for marker in export.full_map.writing.markers if has_markers]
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
    rule(not isinstance(export.zone_map.shape, SquareShape), "on hexes, where a plot is one hex", "squares")
    return idle


def heeded_options(export_format: ExportFormat[MapExport], export: MapExport) -> set[str]:
    return set(export_format.options) - set(idle_options(export_format, export))
