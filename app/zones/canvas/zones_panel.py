"""The one list of a map's zones, places, markers, streets and battle maps, with what can be done to those selected."""

from collections.abc import Iterable, Iterator
from functools import partial
from heapq import nlargest
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QMenu, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from app.widgets.actions import Actions
from app.widgets.controls import button, column, described, label, panel, row
from app.widgets.keys import spelled
from app.widgets.tables import Column, Index, SortableTable
from app.widgets.theme import icon
from app.zones.canvas.item_editor import ItemEditor
from app.zones.canvas.map_menu import ZONE_ACTIONS, add_battle_actions, type_menu
from app.zones.canvas.text_edits import MapTextEdit, TitleRow, ZoneNoteEdit
from app.zones.document.items import kind_in_words
from app.zones.document.map_document import MapDocument
from app.zones.document.snapshot import Snapshot
from app.zones.document.text_fields import item_name_field, name_field
from app.zones.document.zone_commands import ZoneCommands
from engine.text.names import search_key
from engine.zones.appearance import PLOTS, TOWN
from engine.zones.battle.saved import BATTLE_MAP, names_of
from engine.zones.drawing.text import MARKER, PLACE, STREET, Subject
from engine.zones.summary import STOP_LABELS
from engine.zones.zone_map import EDITED, ZoneMap

_NEIGHBOURS_SHOWN = 12
_HINT = "Tick a zone to lock it: it stays when you generate again. Double-click a name to change it."
_TOWN_HINT = (
    "Click a building to name it, or right-click it for a battle map. Tick a zone to keep it when you generate again."
)
# What people also call these kinds, for the search.
_OTHER_WORDS = {
    "Inn": "tavern pub bar",
    "Bar": "tavern pub inn",
    "Temple": "church chapel",
    "Church": "temple chapel",
    "Keep": "castle",
    "Smithy": "blacksmith forge",
    "Café": "cafe",
}
_PADDING = 10
_ICON = 14
# Measuring thousands of names is slow, and the widest is among the longest.
_MEASURED = 30


def _listed(ids: tuple[int, ...]) -> str:
    more = f" and {len(ids) - _NEIGHBOURS_SHOWN} more" if len(ids) > _NEIGHBOURS_SHOWN else ""
    return " ".join(map(str, ids[:_NEIGHBOURS_SHOWN])) + more


# A row's key is a zone's ID, or the subject of an item. An item has 0 for its ID and its plots.
_COLUMNS = (
    Column("Lock", lambda zone_id: str(zone_id or ""), sample="Lock"),
    Column("Name", is_editable=True, sample="Name"),
    Column("Type", sample="Nature"),
    Column("Plots", lambda plots: f"{plots:,}" if plots else "", is_number=True, sample="Plots"),
    Column("  Stopped by", "  {}".format, sample="  Stopped by"),
    Column("Neighbours", _listed, sample="Neighbours"),
)
_LOCK, _NAME, _TYPE, _PLOTS, _STOPPED, _NEIGHBOURS = range(6)


def _items(zone_map: ZoneMap) -> Iterator[tuple[Subject, str, str, str, bool]]:
    """Those that the style shows, each with its name, its kind, its note and whether it is secret."""
    style, in_words = zone_map.drawing.style, zone_map.drawing.use_in_words
    for index, name in enumerate(names_of(zone_map)) if style == TOWN else ():
        yield (BATTLE_MAP, index), name, "Battle map", "", False
    for key, place in sorted(zone_map.places.items(), key=lambda pair: pair[1].name) if style == TOWN else ():
        use = in_words(place.use)
        yield (PLACE, key), place.name or f"Unnamed {use}", use.capitalize(), place.note, place.is_secret
    for index, marker in enumerate(zone_map.writing.markers) if style != PLOTS else ():
        yield (MARKER, index), marker.label, in_words(marker.use).capitalize(), marker.note, marker.is_secret
    # A street whose name is hidden stays listed, so that it can be shown again.
    for street in zone_map.town.streets_and_river if zone_map.town and style == TOWN else ():
        if name := zone_map.street_names.get(street.id, street.name):
            yield (STREET, street.id), name, kind_in_words(zone_map, (STREET, street.id)), "", False


class _LockCells(QStyledItemDelegate):
    """Only a zone has a tick."""

    def __init__(self, table: SortableTable) -> None:
        super().__init__(table)
        self._rows = table.rows

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if isinstance(self._rows.rows[index.row()][0], tuple):
            option.features &= ~QStyleOptionViewItem.ViewItemFeature.HasCheckIndicator


class _NameCells(QStyledItemDelegate):
    """Puts a crossed-out eye before a secret name, or else a pencil if it has a note. Opens the box to type it in."""

    closed = Signal()

    def __init__(self, table: SortableTable, document: MapDocument) -> None:
        super().__init__(table)
        self._rows, self._document = table.rows, document
        self.icons: dict[int | Subject, str] = {}
        self.editor: MapTextEdit | None = None
        self.closeEditor.connect(self._end_typing)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = self.editor = MapTextEdit(self._document, parent)
        editor.setAccessibleName("Name")
        key = self._rows.rows[index.row()][0]
        editor.start(item_name_field(key) if isinstance(key, tuple) else name_field(key))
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
        if name := self.icons.get(self._rows.rows[index.row()][0]):
            option.features |= QStyleOptionViewItem.ViewItemFeature.HasDecoration
            option.icon, option.decorationSize = icon(name), QSize(_ICON, _ICON)


class ZonesPanel(QWidget):
    row_chosen = Signal()

    def __init__(self, document: MapDocument, actions: Actions) -> None:
        super().__init__()
        self._document, self._zone_commands = document, ZoneCommands(document)
        self._shown: Snapshot | None = None
        tip = "Tick a zone to lock it. Select a row to see it on the map. A pencil marks a note, and an eye a secret."
        self.table = SortableTable("Zones and places", tip, _COLUMNS, ticks=True)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._name_cells = _NameCells(self.table, document)
        self.table.setItemDelegateForColumn(_NAME, self._name_cells)
        self._lock_cells = _LockCells(self.table)
        self.table.setItemDelegateForColumn(_LOCK, self._lock_cells)
        self.search = described(QLineEdit(clearButtonEnabled=True), "Search this map", "Find a name, a kind or a note")
        self.search.setPlaceholderText("Search names and notes")
        self.none_found = label("Nothing on this map matches.", "soft")
        self.none_found.hide()
        # Every row, and the note of each that has one.
        self._rows: list[tuple[Any, ...]] = []
        self._notes: dict[int | Subject, str] = {}
        self._listed: tuple[object, ...] = ()
        self._widest_name = self._widest_type = 0
        # The columns that show only in a panel that has been dragged wide enough.
        self._extra_widths: dict[int, int] = {}
        self.table.setEditTriggers(SortableTable.EditTrigger.DoubleClicked | SortableTable.EditTrigger.EditKeyPressed)
        self.table.horizontalHeader().setStretchLastSection(False)
        self.table.viewport().installEventFilter(self)
        self.title, self.note, self.editor = TitleRow(document), ZoneNoteEdit(document), ItemEditor(document)
        tip = f"Keep the selected zones when you generate again ({spelled('Ctrl+L')})"
        self.lock_button = button("Lock", tip, self._zone_commands.toggle_lock)
        self.type_button = button("Change type", "Give the selected zones another type", lambda: None)
        self.type_button.setMenu(type_menu(self._zone_commands, self))
        self.more_button = button("More", "Re-roll, merge or delete the selected zones", lambda: None)
        self.more_button.setMenu(more := QMenu(self))
        more.addActions([actions[name] for name in ZONE_ACTIONS])
        self._hide_action = more.addAction("Hide the name", self._zone_commands.toggle_names)
        self.table.addAction(actions["delete"])
        self.hint = label(_HINT, "soft", wrap=True)
        buttons = row(self.lock_button, self.type_button, self.more_button)
        self._zone_editor = panel(column(self.hint, self.note, buttons))
        parts = self.title, self.search, self.none_found, self.table, self._zone_editor, self.editor
        self.setLayout(column(*parts, margin=8, grow=self.table))
        self.search.textChanged.connect(self._filter)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._pop_up_menu)
        self.table.chosen.connect(self._choose_rows)
        self.table.rows.tick_asked.connect(self._tick)
        self._name_cells.closed.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        document.changed.connect(self._refresh)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit_names()
            # The editors under the list differ in height, so selecting a row can shorten the list and hide that row.
            if self.table.selectionModel().isSelected(current := self.table.currentIndex()):
                self.table.doItemsLayout()  # The table has not seen its new size yet.
                self.table.scrollTo(current)
        return False

    def _fit_names(self) -> None:
        """Names and types share what the numbers leave. Where that is too little, names are shortened first."""
        # A Town's many names need the room more than the counts of plots do.
        self.table.setColumnHidden(_PLOTS, self._document.drawing.style == TOWN)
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
            is_another_map = not self._shown or self._shown.identity is not document.result.identity
            self._show_map(document.result)
            if is_another_map:
                self.table.scrollToTop()
        self._select_rows()
        self._zone_editor.setVisible(not document.selected_item)
        self.hint.setText(self._facts_of_selection() or (_TOWN_HINT if document.drawing.style == TOWN else _HINT))
        self._hide_action.setText("Show the name" if self._zone_commands.are_names_hidden else "Hide the name")
        self.lock_button.setText("Unlock" if self._zone_commands.is_selection_locked else "Lock")
        for each in (self.lock_button, self.type_button, self.more_button):
            each.setEnabled(bool(document.selection))

    def _select_rows(self) -> None:
        item = self._document.selected_item
        self.table.select([item] if item else self._document.selection)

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
        if is_new_land:
            self._measure_numbers(shown)
        names, around, items = zone_map.names, shown.neighbours, list(_items(zone_map))
        self._notes = {item: note for item, _, _, note, _ in items if note}
        self._notes.update(zone_map.writing.notes.items())
        written = [(item, name, kind, is_secret) for item, name, kind, _, is_secret in items]
        listed = zone_map.drawing.style, names, set(self._notes), written
        if listed == self._listed and not is_new_land and not self.search.text():
            return  # Only the words of a note have changed, and thousands of rows are too slow for each key.
        self._listed = listed
        zones = [
            (zone.id, zone.id, names[zone.id], zone.type, zone.plots, STOP_LABELS[zone.stopped], around[zone.id])
            for zone in zone_map.zones
        ]
        others = [(item, 0, name, kind, 0, "", ()) for item, name, kind, *_ in items]
        streets = [each for each in others if each[0][0] == STREET]
        self._rows = [*others[: len(others) - len(streets)], *zones, *streets]
        icons = self._name_cells.icons = dict.fromkeys(self._notes, "brush")
        icons.update((item, "secret") for item, *_, is_secret in items if is_secret)
        noted = self._width_of(row[_NAME + 1] for row in self._rows if row[0] in icons) + _ICON + 6
        self._widest_name = max(self._width_of(row[_NAME + 1] for row in self._rows), noted)
        self._widest_type = self._width_of({"Type", *(row[_TYPE + 1] for row in self._rows)})
        self._fit_names()
        self._filter()

    def _filter(self) -> None:
        """Each word of the search must be in the name, the kind or the note."""

        def is_found(row: tuple[Any, ...]) -> bool:
            name, kind = row[_NAME + 1], row[_TYPE + 1]
            text = search_key(f"{name} {kind} {_OTHER_WORDS.get(kind, '')} {self._notes.get(row[0], '')}")
            return all(word in text for word in words)

        words = search_key(self.search.text()).split()
        rows = list(filter(is_found, self._rows)) if words else self._rows
        self.none_found.setVisible(bool(words) and not rows)
        self.table.show_rows(rows, self._shown.art.locked if self._shown else ())
        self._select_rows()

    def _measure_numbers(self, shown: Snapshot) -> None:
        zone_map, around = shown.zone_map, shown.neighbours
        self._extra_widths = {
            _STOPPED: self._width_of({f"  {STOP_LABELS[zone.stopped]}" for zone in zone_map.zones} | {"  Stopped by"}),
            _NEIGHBOURS: self._width_of(["Neighbours", *map(_listed, nlargest(_MEASURED, around.values(), key=len))]),
        }
        largest = max((zone.plots for zone in zone_map.zones), default=0)
        self.table.setColumnWidth(_PLOTS, self._width_of([f"{largest:,}", "Plots"]))
        self.table.setColumnWidth(_LOCK, self._width_of([f"{max([10, *around])}"]) + 26)

    def _choose_rows(self) -> None:
        keys = self.table.selected_keys()
        zone_ids = [key for key in keys if isinstance(key, int)]
        if keys and not zone_ids:
            self._document.select_item(keys[0])
        else:
            self._document.select(zone_ids)
        self.row_chosen.emit()

    def _pop_up_menu(self, pixel: QPoint) -> None:
        """The right button has selected the row already."""
        item = self._document.selected_item
        if item and item[0] != STREET and self._document.drawing.style == TOWN:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            add_battle_actions(menu, self._document, item)
            menu.popup(self.table.viewport().mapToGlobal(pixel))

    def _tick(self, key: int | Subject, is_locked: bool) -> None:
        if isinstance(key, int):
            self._zone_commands.set_locked(frozenset([key]), is_locked)
