"""The table of regions, which moves, copies and pastes as a spreadsheet does."""

from typing import cast

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPen
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QLineEdit,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from app.painting.state import restoring
from app.tokens.game_editor.colour_menu import ColourMenu
from app.tokens.game_editor.document import GameDocument
from app.tokens.game_editor.region_model import CODE, COLOUR, GROUPS, LIMIT, NAME, NEIGHBOURS, SPACES, RegionModel
from app.widgets.controls import described, restyle
from app.widgets.fields import FormLine
from app.widgets.tables import Index, Role
from app.widgets.theme import letter_height, theme_colour
from engine.text.tables import MAX_ROWS, copied_text
from engine.tokens.games.colour_words import GROUND_COLOURS
from engine.tokens.games.columns import TABLE_COLUMNS

_Hint = QAbstractItemDelegate.EndEditHint
_Move = QTableView.CursorAction
_Keys = QKeySequence.StandardKey
_STYLE = "QTableView {{ gridline-color: {line}; }} QTableCornerButton::section {{ background: {card}; border: none; }}"
_SAMPLES = {CODE: "HARBOUR", SPACES: "Spaces", COLOUR: "Colour", LIMIT: "Limit"}
_CODES_MEASURED = 50  # The longest, since a board may have thousands.


class CellLine(FormLine):
    table_pasted = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Several cells would otherwise run together in this one."""
        if event.matches(QKeySequence.StandardKey.Paste) and set(QGuiApplication.clipboard().text()) & set("\t\n\r"):
            self.table_pasted.emit()
        else:
            super().keyPressEvent(event)


class CellDelegate(QStyledItemDelegate):
    """Writes each key press into the draft at once."""

    table_pasted = Signal()

    def __init__(self, model: RegionModel) -> None:
        super().__init__(model)
        self._model = model

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        line = CellLine(parent)
        line.setAccessibleName(str(self._model.headerData(index.column(), Qt.Orientation.Horizontal)))
        line.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        line.textEdited.connect(self._commit)
        line.table_pasted.connect(self.table_pasted)
        return line

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Setting the same text again would move the cursor."""
        line = cast(QLineEdit, editor)
        if line.text() != (text := index.data(Role.EditRole)):
            line.setText(text)
        restyle(line, "wrong", self._model.is_wrong(index))

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        """A list of neighbours is long, so its editor reaches back to the row's name."""
        super().updateEditorGeometry(editor, option, index)
        if index.column() == NEIGHBOURS:
            box = editor.geometry()
            box.setLeft(cast(QTableView, option.widget).columnViewportPosition(SPACES))
            editor.setGeometry(box)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """A frame, since the selection hides a cell's own colours."""
        super().paint(painter, option, index)
        if self._model.is_wrong(index):
            with restoring(painter):
                painter.setPen(QPen(theme_colour("error"), 1))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(option.rect.adjusted(0, 0, -1, -1))

    def _commit(self) -> None:
        self.commitData.emit(self.sender())


class RowNumbers(QHeaderView):
    def sizeHint(self) -> QSize:
        """Qt would ask the model about hundreds of rows, at each change of the layout."""
        return QSize(self.fontMetrics().horizontalAdvance("0" * max(2, len(str(self.count())))) + 14, 0)


class RegionTableView(QTableView):
    paste_asked = Signal()
    moved = Signal()

    def __init__(self, document: GameDocument) -> None:
        super().__init__(wordWrap=False, cornerButtonEnabled=False)
        described(self, "Regions", "One row for each. Cells from a spreadsheet can be pasted here.").setToolTip("")
        self._document = document
        # Where a run of Tabs began. Enter goes on below it.
        self._home_column: int | None = None
        self.rows = RegionModel(document)
        self.setVerticalHeader(RowNumbers(Qt.Orientation.Vertical, sectionsClickable=True, highlightSections=True))
        self.setModel(self.rows)
        self.setItemDelegate(delegate := CellDelegate(self.rows))
        self.setTabKeyNavigation(False)
        self.setStyleSheet(_STYLE.format(line=theme_colour("line").name(), card=theme_colour("card").name()))
        triggers = QTableView.EditTrigger
        # Not a click on the selected cell: Qt drops the keys that come while it waits for a second click.
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.verticalHeader().setMinimumSectionSize(10)
        self.verticalHeader().setDefaultSectionSize(letter_height(self.font()) + 9)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for column, sample in _SAMPLES.items():
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(column, self.fontMetrics().horizontalAdvance(sample) + 12)
        self.setCurrentIndex(self.rows.index(0, NAME))
        delegate.table_pasted.connect(self._paste_over_typing)
        self.clicked.connect(self._clicked)
        document.row_changed.connect(self._follow_row)
        document.preview_changed.connect(self._fit_codes)
        self._fit_codes()

    def selected_rows(self) -> list[int]:
        """The selected rows, or else the current one."""
        spans = self.selectionModel().selection().toList()
        places = {place for span in spans for place in range(span.top(), span.bottom() + 1)}
        return sorted(places) or [max(0, self.currentIndex().row())]

    def selected_columns(self) -> list[int]:
        spans = self.selectionModel().selection().toList()
        columns = {column for span in spans for column in range(span.left(), span.right() + 1)}
        return sorted(columns) or [max(0, self.currentIndex().column())]

    def is_all_selected(self) -> bool:
        return (len(self.selected_rows()), len(self.selected_columns())) == (self.rows.rowCount(), len(TABLE_COLUMNS))

    def go_to(self, row: int, column: int) -> None:
        index = self.rows.index(min(row, self.rows.rowCount() - 1), column)
        self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.scrollTo(index)

    def type_name(self, row: int) -> None:
        self.end_typing()
        self.go_to(row, NAME)
        self.setFocus()
        self.edit(self.currentIndex())

    def add_row(self) -> None:
        self.type_name(min(self._document.draft.free_row(), MAX_ROWS - 1))

    def delete_rows(self) -> None:
        self.end_typing()
        rows = self.selected_rows()
        self._document.change(self._document.draft.without_rows(set(rows)))
        self.go_to(rows[0], NAME)

    def end_typing(self) -> None:
        if line := self.indexWidget(self.currentIndex()):
            self.closeEditor(line, _Hint.NoHint)

    def copy(self) -> None:
        rows = [row for row in self.selected_rows() if row < len(self._document.draft.rows)]
        cells = ([self.rows.copied(row, column) for column in self.selected_columns()] for row in rows)
        QGuiApplication.clipboard().setText(copied_text(cells))

    def clear_cells(self) -> None:
        """Deletes the rows if they are selected whole."""
        if len(self.selected_columns()) == len(TABLE_COLUMNS):
            self.delete_rows()
            return
        draft = self._document.with_borders_joined() if NEIGHBOURS in self.selected_columns() else self._document.draft
        changed = {row: draft.row(row) for row in self.selected_rows()}
        for index in self.selectedIndexes():
            changed[index.row()] = changed[index.row()].with_cells({TABLE_COLUMNS[index.column()]: ""})
        self._document.change(draft.with_rows(changed))

    def cut(self) -> None:
        self.copy()
        self.clear_cells()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        commands = {_Keys.Copy: self.copy, _Keys.Cut: self.cut, _Keys.Paste: self.paste_asked.emit}
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if command := next((command for keys, command in commands.items() if event.matches(keys)), None):
            command()
        elif self.state() == QTableView.State.EditingState:
            if not is_enter:  # The delegate answers that one.
                super().keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.clear_cells()
        elif self.currentIndex().column() == COLOUR and (is_enter or event.key() == Qt.Key.Key_Space):
            self._choose_colour()
        elif is_enter:
            self.edit(self.currentIndex(), QTableView.EditTrigger.EditKeyPressed, event)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.end_typing()
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Cut", self.cut)
        menu.addAction("Copy", self.copy)
        menu.addAction("Paste", self.paste_asked.emit)
        menu.addSeparator()
        menu.addAction("Delete these rows" if self.selected_rows()[1:] else "Delete this row", self.delete_rows)
        menu.popup(event.globalPos())

    def moveCursor(self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Tab passes over the cells that take no typing, and over the code and neighbours, which few people type."""
        current = self.currentIndex()
        if action == _Move.MoveNext and current.column() == NEIGHBOURS and current.row() + 1 < self.rows.rowCount():
            return self.rows.index(current.row() + 1, NEIGHBOURS)
        if action == _Move.MoveNext and current.column() == GROUPS and current.row() + 1 < self.rows.rowCount():
            return self.rows.index(current.row() + 1, CODE if self._home_column == CODE else NAME)
        return super().moveCursor(action, modifiers)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        if editor is not self.indexWidget(current := self.currentIndex()) and isinstance(editor, CellLine):
            super().closeEditor(editor, _Hint.NoHint)
            return
        if hint == _Hint.EditNextItem and self._home_column is None:
            self._home_column = current.column()
        super().closeEditor(editor, hint)
        if hint == _Hint.RevertModelCache:
            self._document.revert_typing((current.row(), TABLE_COLUMNS[current.column()]))
        self._document.end_typing()
        if hint == _Hint.SubmitModelCache:
            self.go_to(current.row() + 1, current.column() if self._home_column is None else self._home_column)
        if hint != _Hint.EditNextItem:
            self._home_column = None

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self._document.end_typing()
        if current.isValid():
            self._document.go_to_row(current.row())
            self.moved.emit()

    def _fit_codes(self) -> None:
        shown = self._document.preview
        codes = sorted(shown.reading.game.by_code if shown else (), key=len)[-_CODES_MEASURED:]
        self.setColumnWidth(CODE, max(map(self.fontMetrics().horizontalAdvance, (_SAMPLES[CODE], *codes))) + 12)

    def _follow_row(self) -> None:
        if self._document.row != self.currentIndex().row():
            self.go_to(self._document.row, NAME)

    def _paste_over_typing(self) -> None:
        self.end_typing()
        self.paste_asked.emit()

    def _clicked(self, index: QModelIndex) -> None:
        if index.column() == COLOUR and not self.selected_rows()[1:]:
            self._choose_colour()
        elif index.column() == NAME and not self.selectedIndexes()[1:] and not index.data(Qt.ItemDataRole.EditRole):
            self.edit(index, QTableView.EditTrigger.EditKeyPressed, None)  # type: ignore[call-overload]

    def _choose_colour(self) -> None:
        rows = [row for row in self.selected_rows() if self._document.draft.row(row).label]

        def recolour(colour: str) -> None:
            draft = self._document.draft
            self._document.change(draft.with_rows({row: draft.row(row).with_cells({"colour": colour}) for row in rows}))

        if rows:
            menu = ColourMenu(self, GROUND_COLOURS, self.rows.colour(rows[0]), recolour, none="No colour of its own")
            menu.popup(self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft()))
