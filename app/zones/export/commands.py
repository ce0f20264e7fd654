"""The menu commands that export, print and copy the map on screen."""

from collections.abc import Callable
from functools import partial

from app.exporting import ExportFormat
from app.widgets.tab import DocumentTab
from app.zones.document.map_document import MapDocument
from app.zones.export.clipboard import copy_picture
from app.zones.export.dialog.export_dialog import ExportDialog
from app.zones.export.formats import MAP_FILE
from app.zones.export.request import GAME_MASTER, MapExport, MapOptions
from app.zones.export.tabletops import name_ending
from engine.seeds import shown_seed


class MapExports:
    def __init__(self, tab: DocumentTab[MapDocument]) -> None:
        self._tab = tab

    def open_dialog(self, *, is_print: bool = False) -> None:
        self._with_map(
            lambda export: ExportDialog(self._tab, self._tab.context, export, self._write, is_print=is_print)
        )

    def copy_picture(self) -> None:
        self._with_map(partial(copy_picture, self._tab.context.services))

    def write_map_file(self) -> None:
        self._with_map(partial(self._write, MAP_FILE))

    def _with_map(self, use: Callable[[MapExport], object]) -> None:
        """Calls `use` with the map, once any edits that are still running have finished."""
        document = self._tab.document

        def start() -> None:
            if shown := document.result:
                use(
                    MapExport(
                        shown.zone_map, shown.identity.name, MapOptions(document.has_patterns, is_from_window=True)
                    )
                )

        document.edits.then(start)

    def _write(self, export_format: ExportFormat[MapExport], export: MapExport) -> None:
        self._tab.write_file(export_format, export, *file_name(export_format, export))


def file_name(export_format: ExportFormat[MapExport], export: MapExport) -> tuple[str, str]:
    """The map's name, and an ending that must stay whole. Players get neither the seed nor the library's name."""
    zone_map, options = export.full_map, export.options
    if options.edition == GAME_MASTER:
        return zone_map.title, " (game master)"
    if not export_format.is_picture or (export_format.has_pages and export.are_pages_private and export.is_plots):
        return export.library_name or (f"map {shown_seed(zone_map.seed)}" if export.is_plots else zone_map.title), ""
    audience = " (with secrets)" if options.secrets else " (handout)" if options.edition else ""
    return zone_map.title, audience + name_ending(export)
