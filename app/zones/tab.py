"""The Zone map tab: lays out the widgets that watch its document, and gives the menus their commands."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from app.widgets.actions import Command
from app.widgets.controls import column, panel, tab_pages
from app.widgets.dialogs import tell
from app.widgets.lazy_page import LazyPage
from app.widgets.library.backups import BackupDialogs
from app.widgets.tab import Context, DocumentTab
from app.widgets.zoom import ZOOM_STEP
from app.zones.canvas.map_canvas import MapCanvas
from app.zones.canvas.tools import PIN
from app.zones.document.item_commands import ItemCommands
from app.zones.document.map_document import MapDocument
from app.zones.document.zone_commands import ZoneCommands
from app.zones.form.map_form import MapForm
from app.zones.saved import DraftsPanel, LibraryPanel
from engine.text.phrases import listed, quoted
from engine.zones.appearance import TOWN
from engine.zones.battle.saved import BATTLE_MAP
from engine.zones.drawing.text import MARKER, STREET
from engine.zones.formats.map_code import left_out_of_code, map_code, why_no_code

if TYPE_CHECKING:
    from app.zones.canvas.zones_panel import ZonesPanel
    from app.zones.export.commands import MapExports


class ZoneMapTab(DocumentTab[MapDocument]):
    more_keys = (
        ("Go from Generate to the map", "Tab, three times"),
        ("Move the cursor on the map", "Arrows; with Shift, ten plots"),
        ("Click at the cursor", "Space"),
        ("Draw a street or the river", "Space at each bend, then Enter"),
        ("Move a gate", "Space on it, arrows, Space"),
        ("Move the selected battle map", "Arrows; with Shift, ten squares"),
        ("Rename a saved map or a zone", "F2"),
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context, document := MapDocument(context.services))
        self.form, self.canvas = MapForm(context, document, self.seed), MapCanvas(context, document)
        self._backups = BackupDialogs.of(self, context)
        self.library = LibraryPanel(context, document)
        self.zones_page, self.drafts_page = LazyPage(self._zones_panel), LazyPage(partial(DraftsPanel, document))
        self.side = tab_pages("Side panel")
        for page, title, tip in (
            (self.library, "Saved maps", "The maps that you have saved"),
            (self.zones_page, "Zones", "The zones, places and markers of the map on screen"),
            (self.drafts_page, "Drafts", "Maps that you worked on by hand and have not saved"),
        ):
            self.side.setTabToolTip(self.side.addTab(page, title), tip)
        side_width = self.fontMetrics().horizontalAdvance("00St Clement’s FairCommercial0,000") + 102
        self.lay_out(
            self.form, self.canvas, panel(column(self.side, margin=(0, 3, 0, 0)), "card"), "Saved maps and zones"
        )
        self.panes.want_side_width(side_width)
        document.blocked_by_locks.connect(self.panes.show_form)
        document.refused.connect(partial(tell, self, "These settings cannot work"))
        document.writing_would_be_lost.connect(self._ask_to_drop_writing)
        document.saved.connect(lambda: self.side.setCurrentWidget(self.library))
        document.autosave.changed.connect(self._offer_drafts)
        document.town_edits_would_be_lost.connect(self._ask_to_drop_town_edits)
        document.changed.connect(self._name_zones_page)
        self.canvas.selected_on_map.connect(self._show_selection)
        document.battle_map_asked.connect(self._show_battle_map)
        document.gallery_ready.connect(self._show_gallery)
        self.canvas.changed.connect(self.changed)
        self.form.types.pin_asked.connect(self.canvas.tools.take_start_pin)
        self.form.types.grew.connect(self._set_tab_order)
        self._set_tab_order()
        self._offer_drafts()

    def focus_generate(self) -> None:
        self.form.generate_button.setFocus()

    def openers(self) -> Mapping[str, Callable[[Path], object]]:
        return {"map": self.document.open_file, "preset": self.form.presets.open_file}

    def commands(self) -> dict[str, Command]:
        document, view, zone_commands = self.document, self.canvas.view, ZoneCommands(self.document)
        shown = document.result
        common = {name: command for name, command in super().commands().items() if name != "export"}
        if document.undoes_deletion:
            common["back"] = common["back"]._replace(text="&Undo delete")
        return common | {
            "export_map": Command(self.open_export_dialog, shown is not None),
            "copy_picture": Command(lambda: self._exports.copy_picture(), shown is not None),
            "save": Command(document.save, shown is not None),
            "save_as_new": Command(partial(document.save, as_new=True), shown is not None),
            "export_all": Command(self.library.export_all, bool(document.library.entries)),
            "restore": Command(self._backups.show),
            "lock": Command(zone_commands.toggle_lock, bool(document.selection)),
            "unlock_all": Command(zone_commands.unlock_all, bool(shown and shown.art.locked)),
            "reroll": Command(zone_commands.reroll, bool(document.selection)),
            "merge": Command(zone_commands.merge, len(document.selection) > 1),
            "delete": self._delete_command(),
            "tidy": Command(zone_commands.tidy_corners, shown is not None),
            "start_pin": Command(partial(self.canvas.tools.toggle, PIN), shown is not None),
            "blank": Command(self._start_blank),
            "gallery": Command(document.open_gallery),
            "pinholes": Command(zone_commands.fill_pinholes, shown is not None),
            "zoom_in": Command(lambda: view.zoom(ZOOM_STEP)),
            "zoom_out": Command(lambda: view.zoom(1 / ZOOM_STEP)),
            "fit": Command(view.fit),
            "patterns": Command(partial(document.set_patterns, not document.has_patterns), True, document.has_patterns),
            "replay": Command(self.canvas.toggle_replay, shown is not None, self.canvas.is_replaying),
        }

    def _delete_command(self) -> Command:
        item = self.document.selected_item
        if not item or item[0] == STREET:
            return Command(ZoneCommands(self.document).delete, bool(self.document.selection))
        text = "R&emove the " + {MARKER: "marker", BATTLE_MAP: "battle map"}.get(item[0], "building")
        return Command(partial(ItemCommands(self.document).remove, item), text=text)

    def copy_code(self) -> None:
        if not (shown := self.document.result):
            return
        if reason := why_no_code(shown.zone_map):
            tell(self, "This map has no code", reason, [("Export a map file…", lambda: self._exports.write_map_file())])
        else:
            self.share_code(map_code(shown.zone_map), left_out_of_code(shown.zone_map))

    def open_export_dialog(self) -> None:
        self._exports.open_dialog()

    def print_result(self) -> None:
        self._exports.open_dialog(is_print=True)

    @cached_property
    def _exports(self) -> "MapExports":
        """The export code is slow to import, so it loads at the first export."""
        from app.zones.export.commands import MapExports

        return MapExports(self)

    def _set_tab_order(self) -> None:
        """The Tab key reaches the map straight after the form, and its tools after that."""
        self.setTabOrder(self.form.save_button, self.canvas.view)

    def _zones_panel(self) -> "ZonesPanel":
        from app.zones.canvas.zones_panel import ZonesPanel

        zones = ZonesPanel(self.document, self.context.actions)
        zones.row_chosen.connect(self.canvas.reveal_selection)
        return zones

    def _ask_to_drop_writing(self, zone_ids: list[int], go_on: Callable[[], object]) -> None:
        if not (shown := self.document.result):
            return
        names = listed((quoted(shown.zone_map.names[zone_id]) for zone_id in zone_ids), most=4)
        zones, them = ("this zone", "it") if len(zone_ids) == 1 else ("these zones", "them")
        words = (
            f"Nothing of {names} would be left, and what you wrote on {them} would go too. "
            f"To keep the writing, merge {them} with another zone instead."
        )
        tell(self, f"Remove {zones} and your writing?", words, [("Remove", go_on)])

    def _ask_to_drop_town_edits(self, go_on: Callable[[], object]) -> None:
        words = (
            "The buildings, streets, gates and river that you changed by hand would go. "
            "The places that you wrote on stay, and Undo brings all of it back."
        )
        tell(self, "Build the town afresh?", words, [("Rebuild", go_on)])

    def _name_zones_page(self) -> None:
        title = "Places" if self.document.drawing.style == TOWN else "Zones"
        if self.side.tabText(index := self.side.indexOf(self.zones_page)) != title:
            self.side.setTabText(index, title)

    def _show_selection(self) -> None:
        self.side.setCurrentWidget(self.zones_page)
        if self.document.selected_item:  # Its editor is there, so a folded panel opens.
            self.panes.show_side()

    def _show_battle_map(self, index: int, is_print: bool) -> None:
        self._show_selection()
        self._exports.open_dialog(is_print=is_print, battle_map=index)

    def _show_gallery(self) -> None:
        from app.zones.form.gallery_dialog import GalleryDialog

        GalleryDialog(self, self.document)

    def _start_blank(self) -> None:
        self.document.start_blank()
        self.canvas.tools.paint_new_zone(self.document.form.types[0].name)

    def _offer_drafts(self) -> None:
        self.side.setTabVisible(self.side.indexOf(self.drafts_page), bool(self.document.autosave.entries))
