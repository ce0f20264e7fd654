"""What the menus do to get the map on screen out of the window."""

from app.exporting import ExportFormat
from app.widgets.tab import DocumentTab
from app.zones.document.map_document import MapDocument
from app.zones.export.clipboard import copy_picture
from app.zones.export.dialog.export_dialog import ExportDialog
from app.zones.export.formats import MAP_FILE
from app.zones.export.naming import file_name
from app.zones.export.request import MapExport, MapOptions


class MapExports:
    def __init__(self, tab: DocumentTab[MapDocument]) -> None:
        self._tab = tab

    def open_dialog(self, *, is_print: bool = False) -> None:
        if export := self._shown():
            ExportDialog(self._tab, self._tab.context, export, self._write, is_print=is_print)

    def copy_picture(self) -> None:
        if export := self._shown():
            copy_picture(self._tab.context.services, export)

    def write_map_file(self) -> None:
        if export := self._shown():
            self._write(MAP_FILE, export)

    def _shown(self) -> MapExport | None:
        document = self._tab.document
        shown, options = document.result, MapOptions(document.has_patterns, is_roomy=True)
        return MapExport(shown.zone_map, shown.work.name, options) if shown else None

    def _write(self, export_format: ExportFormat[MapExport], export: MapExport) -> None:
        self._tab.write_file(export_format, export, *file_name(export_format, export))
