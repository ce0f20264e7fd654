"""A sortable table over plain rows, shared by every table in the window."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPixmap
from PySide6.QtWidgets import QHeaderView, QTableView

from app.painting.text import LEFT, RIGHT
from app.widgets.controls import described, plain_tip
from app.widgets.theme import letter_height, theme_colour

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[Any], str] = str
    is_number: bool = False
    is_editable: bool = False
    # Sized for this text, since measuring thousands of rows is slow. Without one, the column takes the spare room.
    sample: str = ""
    # In place of the title, which becomes its tooltip.
    icon: QPixmap | None = field(default=None, compare=False)


class RowsModel(QAbstractTableModel):
    """Each row is a key and then a value for each column. The first column may carry a tick."""

    tick_asked = Signal(object, bool)
    edit_asked = Signal(object, int, str)

    def __init__(self, columns: Sequence[Column], has_ticks: bool) -> None:
        super().__init__()
        self.columns, self.has_ticks = columns, has_ticks
        self.rows: list[tuple[Any, ...]] = []
        self.ticked: Collection[Hashable] = ()
        self.hovered: Hashable = None
        self.order: tuple[int, Qt.SortOrder] | None = None

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical:
            return None
        column = self.columns[section]
        if role == Role.TextAlignmentRole:
            return RIGHT if column.is_number else LEFT
        if column.icon and role == Role.DecorationRole:
            return column.icon
        if column.icon and role == Role.ToolTipRole:
            return plain_tip(column.title)
        return column.title if role == (Role.AccessibleTextRole if column.icon else Role.DisplayRole) else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        values, column = self.rows[index.row()], self.columns[index.column()]
        if role in (Role.DisplayRole, Role.EditRole):
            return column.text(values[index.column() + 1])
        if role == Role.TextAlignmentRole:
            return RIGHT if column.is_number else LEFT
        if role == Role.CheckStateRole and self.has_ticks and not index.column():
            return Qt.CheckState.Checked if values[0] in self.ticked else Qt.CheckState.Unchecked
        if role == Role.BackgroundRole and values[0] == self.hovered:
            return theme_colour("hover")
        if role == Role.ToolTipRole and not column.is_number:
            return plain_tip(column.text(values[index.column() + 1]))
        return None

    def multiData(self, index: Index, span: Any, /) -> None:
        """Each call from Qt waits for Python's lock while a worker is busy, so a cell's roles are given in one."""
        for place in range(len(span)):
            entry = span[place]
            entry.setData(self.data(index, entry.role()))

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if self.has_ticks and not index.column():
            flags |= Qt.ItemFlag.ItemIsUserCheckable
        return flags | Qt.ItemFlag.ItemIsEditable if self.columns[index.column()].is_editable else flags

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        key = self.rows[index.row()][0]
        if role == Role.CheckStateRole:
            self.tick_asked.emit(key, key not in self.ticked)
        else:
            self.edit_asked.emit(key, index.column(), str(value))
        return True

    def replace_rows(self, rows: Sequence[tuple[Any, ...]]) -> None:
        rows = list(rows)
        if self.order:
            place, order = self.order
            rows.sort(key=lambda values: values[place + 1], reverse=order == Qt.SortOrder.DescendingOrder)
        if [values[0] for values in rows] == [values[0] for values in self.rows]:
            self.rows = rows
            return
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()


class SortableTable(QTableView):
    chosen = Signal()
    hovered = Signal(object)

    def __init__(self, name: str, tip: str, columns: Sequence[Column], *, ticks: bool = False) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setTextElideMode(Qt.TextElideMode.ElideRight)
        described(self, name, tip)
        self.rows = RowsModel(columns, ticks)
        self.rows.setParent(self)
        self.setModel(self.rows)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setDefaultSectionSize(letter_height(self.font()) + 7)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setMinimumSectionSize(24)
        self._reset_header()
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.selectionModel().selectionChanged.connect(self.chosen)

    def retitle(self, name: str, tip: str, columns: Sequence[Column]) -> None:
        described(self, name, tip)
        self.set_columns(columns)

    def set_columns(self, columns: Sequence[Column]) -> None:
        """If they differ from its own, it loses its rows and their order."""
        if tuple(columns) != tuple(self.rows.columns):
            self.rows.beginResetModel()
            self.rows.columns, self.rows.rows, self.rows.order = columns, [], None
            self.rows.endResetModel()
            self._reset_header()

    def _reset_header(self) -> None:
        header = self.horizontalHeader()
        with QSignalBlocker(header):
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        for place, column in enumerate(self.rows.columns):
            mode = QHeaderView.ResizeMode.Fixed if column.sample else QHeaderView.ResizeMode.Stretch
            header.setSectionResizeMode(place, mode)
            if column.sample:
                header.resizeSection(place, self.fontMetrics().horizontalAdvance(column.sample) + 12)

    def keys(self) -> list[Any]:
        return [values[0] for values in self.rows.rows]

    def selected_keys(self) -> list[Any]:
        spans = self.selectionModel().selection().toList()
        places = sorted({place for span in spans for place in range(span.top(), span.bottom() + 1)})
        return [self.rows.rows[place][0] for place in places]

    def show_rows(self, rows: Sequence[tuple[Any, ...]], ticked: Collection[Hashable] = ()) -> None:
        selected = self.selected_keys()
        self.rows.ticked = ticked
        self.rows.replace_rows(rows)
        if selected != self.selected_keys():
            self.select(selected)
        self.viewport().update()

    def select(self, keys: Collection[Hashable]) -> None:
        """Selects these rows without emitting `chosen`."""
        wanted, selection = set(keys), QItemSelection()
        if wanted == set(self.selected_keys()):
            return
        places = [place for place, key in enumerate(self.keys()) if key in wanted]
        members = set(places)
        ends = (place for place in places if place + 1 not in members)
        for first, last in zip((place for place in places if place - 1 not in members), ends, strict=True):
            selection.select(self.rows.index(first, 0), self.rows.index(last, len(self.rows.columns) - 1))
        with QSignalBlocker(self):
            model, flags = self.selectionModel(), QItemSelectionModel.SelectionFlag
            model.select(selection, flags.ClearAndSelect)
            if places:
                model.setCurrentIndex(self.rows.index(places[0], 0), flags.NoUpdate)

    def show_hover(self, key: Hashable) -> None:
        if key != self.rows.hovered:
            self.rows.hovered = key
            self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Space ticks the row, whichever of its cells is current."""
        if event.key() == Qt.Key.Key_Space and self.rows.has_ticks and self.currentIndex().isValid():
            self.rows.setData(self.currentIndex(), None, Role.CheckStateRole)
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self.rowAt(event.position().toPoint().y())
        self.hovered.emit(self.rows.rows[place][0] if place >= 0 else None)
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def _sort(self, place: int, order: Qt.SortOrder) -> None:
        self.rows.order = place, order
        self.show_rows(self.rows.rows, self.rows.ticked)
