"""The table of the map's zones, with what can be done to those selected."""

from collections.abc import Iterable, Mapping
from functools import partial
from heapq import nlargest

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QMenu, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from app.widgets.actions import Actions
from app.widgets.controls import button, column, label, row
from app.widgets.keys import spelled
from app.widgets.tables import Column, Index, SortableTable
from app.widgets.theme import icon
from app.zones.canvas.text_edits import MapTextEdit, NoteBox, TitleRow
from app.zones.canvas.zone_menus import ZONE_ACTIONS, type_menu
from app.zones.document.map_document import MapDocument
from app.zones.document.snapshot import Snapshot
from app.zones.document.text_fields import name_field
from app.zones.document.zone_commands import ZoneCommands
from engine.zones.summary import STOP_LABELS
from engine.zones.zone_map import EDITED

_NEIGHBOURS_SHOWN = 12
_HINT = "Tick a zone to lock it: it stays when you generate again. Double-click a name to change it."
_PADDING = 10
_PENCIL = 13
# Measuring thousands of names is slow, and the widest is among the longest.
_MEASURED = 30


def _listed(ids: tuple[int, ...]) -> str:
    more = f" and {len(ids) - _NEIGHBOURS_SHOWN} more" if len(ids) > _NEIGHBOURS_SHOWN else ""
    return " ".join(map(str, ids[:_NEIGHBOURS_SHOWN])) + more


_COLUMNS = (
    Column("Lock", sample="Lock"),
    Column("Name", is_editable=True, sample="Name"),
    Column("Type", sample="Nature"),
    Column("Plots", "{:,}".format, is_number=True, sample="Plots"),
    Column("  Stopped by", "  {}".format, sample="  Stopped by"),
    Column("Neighbours", _listed, sample="Neighbours"),
)
_LOCK, _NAME, _TYPE, _PLOTS, _STOPPED, _NEIGHBOURS = range(6)


class _NameCells(QStyledItemDelegate):
    """Puts a pencil before the name of each zone that has a note, and opens the box in which a name is typed."""

    closed = Signal()

    def __init__(self, table: SortableTable, document: MapDocument) -> None:
        super().__init__(table)
        self._rows, self._document = table.rows, document
        self.notes: Mapping[int, str] = {}
        self.editor: MapTextEdit | None = None
        self.closeEditor.connect(self._end_typing)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = self.editor = MapTextEdit(self._document, parent)
        editor.setAccessibleName("Zone name")
        editor.start(name_field(self._rows.rows[index.row()][0]))
        editor.changed_elsewhere.connect(partial(self.closeEditor.emit, editor, self.EndEditHint.NoHint))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Nothing to do: the editor reads the name from the document."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        """Nothing to do: the editor has sent each key to the document."""

    def destroyEditor(self, editor: QWidget, index: Index) -> None:
        if self.editor and editor is self.editor:
            self.editor.stop()
            self.editor = None
            self.closed.emit()
        super().destroyEditor(editor, index)

    def _end_typing(self, editor: MapTextEdit, hint: QStyledItemDelegate.EndEditHint) -> None:
        if hint == self.EndEditHint.SubmitModelCache:
            editor.confirm()
        elif hint == self.EndEditHint.RevertModelCache:
            editor.revert()

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if self.notes.get(self._rows.rows[index.row()][0]):
            option.features |= QStyleOptionViewItem.ViewItemFeature.HasDecoration
            option.icon, option.decorationSize = icon("brush"), QSize(_PENCIL, _PENCIL)


class ZonesPanel(QWidget):
    zone_chosen = Signal(int)

    def __init__(self, document: MapDocument, actions: Actions) -> None:
        super().__init__()
        self._document, self._zone_commands = document, ZoneCommands(document)
        self._shown: Snapshot | None = None
        tip = "Tick a zone to lock it. Select zones to see them on the map. A pencil marks a zone that has a note."
        self.table = SortableTable("Zones", tip, _COLUMNS, ticks=True)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._name_cells = _NameCells(self.table, document)
        self.table.setItemDelegateForColumn(_NAME, self._name_cells)
        self._widest_name = self._widest_type = 0
        # The columns that show only in a panel that has been dragged wide enough.
        self._extra_widths: dict[int, int] = {}
        self.table.setEditTriggers(SortableTable.EditTrigger.DoubleClicked | SortableTable.EditTrigger.EditKeyPressed)
        self.table.horizontalHeader().setStretchLastSection(False)
        self.table.viewport().installEventFilter(self)
        self.title, self.note = TitleRow(document), NoteBox(document)
        tip = f"Keep the selected zones when you generate again ({spelled('Ctrl+L')})"
        self.lock_button = button("Lock", tip, self._zone_commands.toggle_lock)
        self.type_button = button("Change type", "Give the selected zones another type", lambda: None)
        self.type_button.setMenu(type_menu(self._zone_commands, self))
        self.more_button = button("More", "Re-roll, merge or delete the selected zones", lambda: None)
        self.more_button.setMenu(more := QMenu(self))
        more.addActions([actions[name] for name in ZONE_ACTIONS])
        self.table.addAction(actions["delete"])
        self.hint = label(_HINT, "soft", wrap=True)
        buttons = row(self.lock_button, self.type_button, self.more_button)
        self.setLayout(column(self.title, self.table, self.hint, self.note, buttons, margin=8, grow=self.table))
        self.table.chosen.connect(self._choose_rows)
        self.table.rows.tick_asked.connect(self._tick)
        self._name_cells.closed.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        document.changed.connect(self._refresh)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_names()
        return False

    def _fit_names(self) -> None:
        """Names and types share what the numbers leave. Where that is too little, names are shortened first."""
        room = self.table.viewport().width() - self.table.columnWidth(_LOCK) - self.table.columnWidth(_PLOTS)
        for place, width in self._extra_widths.items():
            fits = room - width >= self._widest_name + self._widest_type
            self.table.setColumnHidden(place, not fits)
            self.table.setColumnWidth(place, width)
            room -= width if fits else 0
        for_types = min(self._widest_type, max(room // 2, room - self._widest_name))
        self.table.setColumnWidth(_TYPE, for_types)
        self.table.setColumnWidth(_NAME, room - for_types)

    def _width_of(self, texts: Iterable[str]) -> int:
        widths = map(self.fontMetrics().horizontalAdvance, nlargest(_MEASURED, texts, key=len))
        return max(widths, default=0) + _PADDING

    def _refresh(self) -> None:
        document = self._document
        if document.result and document.result is not self._shown:
            self._show_map(document.result)
        self.table.select(document.selection)
        self.hint.setText(self._facts_of_selection() or _HINT)
        self.lock_button.setText("Unlock" if self._zone_commands.is_selection_locked else "Lock")
        for each in (self.lock_button, self.type_button, self.more_button):
            each.setEnabled(bool(document.selection))

    def _facts_of_selection(self) -> str:
        shown, selection = self._document.result, self._document.selection
        if not shown or len(selection) != 1:
            return ""
        zone = shown.art.zones[min(selection)]
        neighbours = _listed(shown.neighbours[zone.id]) or "none"
        stop = "It has room to grow" if zone.stopped == EDITED else f"Stopped by: {STOP_LABELS[zone.stopped]}"
        return f"{stop}\nNeighbours: {neighbours}"

    def _show_map(self, shown: Snapshot) -> None:
        earlier, zone_map = self._shown, shown.zone_map
        is_new_land = not earlier or earlier.land_digest != shown.land_digest
        if self._name_cells.editor and not is_new_land:
            return  # Sorted by name, the row would move away from under the cursor.
        self._shown = shown
        names, notes = zone_map.names, zone_map.writing.notes
        is_same = earlier and (names, notes.keys()) == (earlier.zone_map.names, earlier.zone_map.writing.notes.keys())
        if is_new_land:
            self._measure_numbers(shown)
        elif is_same:
            return
        self._name_cells.notes = notes
        noted = self._width_of(names[zone_id] for zone_id in notes) + _PENCIL + 6
        self._widest_name = max(self._width_of(names.values()), noted)
        self._fit_names()
        around = shown.neighbours
        rows = [
            (zone.id, zone.id, names[zone.id], zone.type, zone.plots, STOP_LABELS[zone.stopped], around[zone.id])
            for zone in zone_map.zones
        ]
        self.table.show_rows(rows, shown.art.locked)

    def _measure_numbers(self, shown: Snapshot) -> None:
        zone_map, around = shown.zone_map, shown.neighbours
        self._extra_widths = {
            _STOPPED: self._width_of({f"  {STOP_LABELS[zone.stopped]}" for zone in zone_map.zones} | {"  Stopped by"}),
            _NEIGHBOURS: self._width_of(["Neighbours", *map(_listed, nlargest(_MEASURED, around.values(), key=len))]),
        }
        largest = max((zone.plots for zone in zone_map.zones), default=0)
        self.table.setColumnWidth(_PLOTS, self._width_of([f"{largest:,}", "Plots"]))
        self.table.setColumnWidth(_LOCK, self._width_of([f"{max([10, *around])}"]) + 26)
        self._widest_type = self._width_of({"Type", *(zone.type for zone in zone_map.zones)})

    def _choose_rows(self) -> None:
        self._document.select(ids := self.table.selected_keys())
        if len(ids) == 1:
            self.zone_chosen.emit(ids[0])

    def _tick(self, zone_id: int, is_locked: bool) -> None:
        self._zone_commands.set_locked(frozenset([zone_id]), is_locked)
