"""The menu commands that export, print and copy the map on screen."""

from collections.abc import Callable
from functools import partial

from app.exporting import ExportFormat
from app.widgets.tab import DocumentTab
from app.zones.document.battle_commands import BattleCommands
from app.zones.document.map_document import MapDocument
from app.zones.export.clipboard import copy_picture
from app.zones.export.dialog.export_dialog import ExportDialog
from app.zones.export.formats import MAP_FILE
from app.zones.export.request import GAME_MASTER, MapExport, MapOptions
from app.zones.export.tabletops import name_ending
from engine.seeds import shown_seed
from engine.zones.battle.saved import BATTLE_MAP


class MapExports:
    def __init__(self, tab: DocumentTab[MapDocument]) -> None:
        self._tab, self._battle_commands = tab, BattleCommands(tab.document)

    def open_dialog(self, *, is_print: bool = False, battle_map: int | None = None) -> None:
        """For the battle map with this index, or else for the whole map."""
        tab, document = self._tab, self._tab.document

        def show(export: MapExport) -> None:
            if battle_map is not None and battle_map >= len(export.full_map.writing.battle_maps):
                return  # An edit that was still running has removed it.
            dialog = ExportDialog(tab, tab.context, export, self._write, is_print=is_print, battle_map=battle_map)
            dialog.frame_changed.connect(self._battle_commands.place)
            dialog.other_map_chosen.connect(show_other)

        def show_other(chosen: int | None) -> None:
            if chosen is None:
                document.select([])
            else:
                document.select_item((BATTLE_MAP, chosen))
            self.open_dialog(is_print=is_print, battle_map=chosen)

        self._with_map(show)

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
    if options.area:
        return export.title, " (roofs)" * options.roofs + " (with secrets)" * options.secrets + name_ending(export)
    if options.edition == GAME_MASTER:
        return zone_map.title, " (game master)"
    if not export_format.is_picture or (export_format.has_pages and export.are_pages_private and export.is_plots):
        return export.library_name or (f"map {shown_seed(zone_map.seed)}" if export.is_plots else zone_map.title), ""
    audience = " (with secrets)" if options.secrets else " (handout)" if options.edition else ""
    return zone_map.title, audience + name_ending(export)
