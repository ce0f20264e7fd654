"""Typing in a cell of the regions' table. Each key goes into the draft at once."""

from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPen
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from app.painting.state import restoring
from app.tokens.game_editor.region_model import RegionModel
from app.widgets.controls import restyle
from app.widgets.fields import FormLine
from app.widgets.models import Index, Role
from app.widgets.theme import theme_colour


class CellLine(FormLine):
    table_pasted = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Several cells would otherwise run together in this one."""
        if event.matches(QKeySequence.StandardKey.Paste) and set(QGuiApplication.clipboard().text()) & set("\t\n\r"):
            self.table_pasted.emit()
        else:
            super().keyPressEvent(event)


class CellDelegate(QStyledItemDelegate):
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
