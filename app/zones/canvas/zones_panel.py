"""The table of the map's zones, with what can be done to those selected."""

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from app.widgets.actions import Actions
from app.widgets.controls import button, column, label, row
from app.widgets.keys import spelled
from app.widgets.tables import Column, Table
from app.zones.canvas.writing_boxes import NoteBox, TitleRow
from app.zones.canvas.zone_menus import ZONE_ACTIONS, type_menu
from app.zones.document.handwork import Handwork
from app.zones.document.lettering import Lettering
from app.zones.document.map_document import MapDocument
from engine.zones.summary import STOP_LABELS
from engine.zones.zone_map import MAP_AREA, ZoneMap

_NEIGHBOURS_SHOWN = 12


def _listed(ids: tuple[int, ...]) -> str:
    more = f" and {len(ids) - _NEIGHBOURS_SHOWN} more" if len(ids) > _NEIGHBOURS_SHOWN else ""
    return " ".join(map(str, ids[:_NEIGHBOURS_SHOWN])) + more


_COLUMNS = (
    Column("Zone", sample="Zone"),
    Column("Name", is_editable=True, sample="Weavers’ Row"),
    Column("Type", sample="Commercial"),
    Column("Plots", "{:,}".format, is_number=True, sample="0,000"),
    Column("  Stopped by", "  {}".format, sample="  Zone max size"),
    Column("Neighbours", _listed),
)
_NAME, _PLOTS, _NEIGHBOURS = 1, 3, 5


class ZonesPanel(QWidget):
    zone_chosen = Signal(int)

    def __init__(self, document: MapDocument, actions: Actions) -> None:
        super().__init__()
        self._document, self._handwork = document, Handwork(document)
        self._shown: ZoneMap | None = None
        tip = "Tick a zone to lock it. Select zones to see them on the map. Double-click a name to change it."
        self.table = Table("Zones", tip, _COLUMNS, ticks=True)
        self.table.setHorizontalScrollMode(Table.ScrollMode.ScrollPerPixel)
        self.table.setEditTriggers(Table.EditTrigger.DoubleClicked | Table.EditTrigger.EditKeyPressed)
        self.table.horizontalHeader().setStretchLastSection(False)
        self.table.setCornerWidget(QWidget())
        self.table.viewport().installEventFilter(self)
        self.title, self.note = TitleRow(document), NoteBox(document)
        tip = f"Keep the selected zones when you generate again ({spelled('Ctrl+L')})"
        self.lock_button = button("Lock", tip, self._handwork.toggle_lock)
        self.type_button = button("Change type", "Give the selected zones another type", lambda: None)
        self.type_button.setMenu(type_menu(self._handwork, self))
        self.more_button = button("More", "Re-roll, merge or delete the selected zones", lambda: None)
        self.more_button.setMenu(more := QMenu(self))
        more.addActions([actions[name] for name in ZONE_ACTIONS])
        self.table.addAction(actions["delete"])
        words = "Tick a zone to lock it: it stays when you generate again. Double-click a name to change it."
        hint = label(words, "soft", wrap=True)
        buttons = row(self.lock_button, self.type_button, self.more_button)
        self.setLayout(column(self.title, self.table, hint, self.note, buttons, margin=8, grow=self.table))
        self.table.chosen.connect(self._choose_rows)
        self.table.rows.tick_asked.connect(self._tick)
        self.table.rows.edit_asked.connect(self._rename)
        document.typing_wanted.connect(self._end_typing)
        document.changed.connect(self._follow)
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_names()
        return False

    def _fit_names(self) -> None:
        """The columns up to Plots fill the width, and the others are reached by scrolling sideways."""
        others = sum(self.table.columnWidth(place) for place in range(_PLOTS + 1) if place != _NAME)
        least = self.fontMetrics().horizontalAdvance(_COLUMNS[_NAME].sample)
        self.table.setColumnWidth(_NAME, max(least, self.table.viewport().width() - others))

    def _follow(self) -> None:
        document = self._document
        if document.result and document.result.zone_map is not self._shown:
            self._show_map(document.result.zone_map)
        self.table.select(document.selection)
        self.lock_button.setText("Unlock" if self._handwork.is_selection_locked else "Lock")
        for each in (self.lock_button, self.type_button, self.more_button):
            each.setEnabled(bool(document.selection))

    def _show_map(self, zone_map: ZoneMap) -> None:
        self._shown = zone_map
        labels = STOP_LABELS | {MAP_AREA: "Max area"}
        names, neighbours = zone_map.names, zone_map.neighbours
        rows = [
            (zone.id, zone.id, names[zone.id], zone.type, zone.plots, labels[zone.stopped], neighbours[zone.id])
            for zone in zone_map.zones
        ]
        largest = max((zone.plots for zone in zone_map.zones), default=0)
        self.table.setColumnWidth(_PLOTS, self.fontMetrics().horizontalAdvance(f"{max(largest, 1000):,}") + 10)
        self.table.setColumnWidth(0, self.fontMetrics().horizontalAdvance(f"{max(10, len(rows))}") + 36)
        longest = max(map(_listed, neighbours.values()), key=len, default="")
        width = max(map(self.fontMetrics().horizontalAdvance, (f"{longest}000", "Neighbours00")))
        self.table.setColumnWidth(_NEIGHBOURS, width)
        self._fit_names()
        self.table.show_rows(rows, zone_map.locked)

    def _choose_rows(self) -> None:
        self._document.select(ids := self.table.selected_keys())
        if len(ids) == 1:
            self.zone_chosen.emit(ids[0])

    def _rename(self, zone_id: int, _column: int, name: str) -> None:
        Lettering(self._document).rename(zone_id, name)

    def _end_typing(self) -> None:
        if editor := self.table.indexWidget(self.table.currentIndex()):
            self.table.commitData(editor)

    def _tick(self, zone_id: int, is_locked: bool) -> None:
        self._handwork.set_locked(frozenset([zone_id]), is_locked)
