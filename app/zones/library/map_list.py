"""The list of saved maps. Thumbnails are fetched only for the rows that come into view."""

from datetime import datetime
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QFont, QImage, QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from app.painting.text import draw_text
from app.widgets.controls import plain_tip
from app.widgets.tables import ROOT, Index, Role
from app.widgets.theme import theme_colour
from engine.storage.library import MAX_NAME_LENGTH, Entry
from engine.zones.thumbnail import THUMBNAIL_SIDE

_PICTURE = 52
_PAD = 5
_MOST_THUMBNAILS = 500


def saved_on(entry: Entry) -> str:
    try:
        moment = datetime.fromisoformat(entry.created).astimezone()
    except (ValueError, OverflowError, OSError):
        return "Date unknown"
    return f"{moment.day} {moment:%b %Y, %H:%M}"


def facts(entry: Entry) -> str:
    return f"ID {entry.id}  ·  {entry.size} × {entry.size}"


class SavedMapsModel(QAbstractTableModel):
    thumbnails_wanted = Signal(object)
    repaint_wanted = Signal()
    rename_asked = Signal(object, str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []
        self._thumbnails: dict[int, QImage] = {}
        self._wanted: set[int] = set()
        self._asker = QTimer(self, singleShot=True)
        self._asker.timeout.connect(self._ask)

    def show_entries(self, entries: list[Entry]) -> None:
        if [entry.id for entry in entries] == [entry.id for entry in self.entries]:
            self.entries = entries
            self.repaint_wanted.emit()
        else:
            self.beginResetModel()
            self.entries = entries
            self._thumbnails = {key: image for key, image in self._thumbnails.items() if not image.isNull()}
            self.endResetModel()

    def add_thumbnails(self, pixels: dict[int, bytes | None]) -> None:
        for map_id, data in pixels.items():
            if data:
                image = QImage(data, THUMBNAIL_SIDE, THUMBNAIL_SIDE, QImage.Format.Format_RGBA8888)
                self._thumbnails[map_id] = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        self.repaint_wanted.emit()

    def thumbnail(self, map_id: int) -> QImage:
        if map_id not in self._thumbnails:
            if len(self._thumbnails) > _MOST_THUMBNAILS:
                del self._thumbnails[next(iter(self._thumbnails))]
            self._thumbnails[map_id] = QImage()
            self._wanted.add(map_id)
            self._asker.start()
        return self._thumbnails[map_id]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.entries)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        entry = self.entries[index.row()]
        if role in (Role.DisplayRole, Role.EditRole):
            return entry.name
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            text = f"{entry.name}\n{facts(entry)}\n{saved_on(entry)}\nSeed {entry.seed[:60]}"
            return plain_tip(text) if role == Role.ToolTipRole else text
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if (entry := self.entries[index.row()]).name != value:
            self.rename_asked.emit(entry.id, str(value))
        return True

    def _ask(self) -> None:
        self.thumbnails_wanted.emit(self._wanted)
        self._wanted = set()


class SavedMapDelegate(QStyledItemDelegate):
    def __init__(self, model: SavedMapsModel) -> None:
        super().__init__(model)
        self._model = model

    @staticmethod
    def row_height(line_height: int) -> int:
        return max(_PICTURE, 3 * line_height) + 2 * _PAD

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, box = self._model.entries[index.row()], option.rect
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(
            theme_colour("accent") if option.state & QStyle.StateFlag.State_HasFocus else Qt.GlobalColor.transparent
        )
        painter.setBrush(theme_colour("selected" if option.state & QStyle.StateFlag.State_Selected else "card"))
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 6, 6)
        picture = QRect(box.left() + _PAD, box.center().y() - _PICTURE // 2 + 1, _PICTURE, _PICTURE)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme_colour("window"))
        painter.drawRoundedRect(picture, 4, 4)
        painter.drawImage(picture.adjusted(2, 2, -2, -2), self._model.thumbnail(entry.id))
        bold = QFont(option.font)
        bold.setBold(True)
        draw_text(painter, _line(box, 0).toRectF(), entry.name, bold, theme_colour("text"))
        for number, text in enumerate((facts(entry), saved_on(entry)), 1):
            draw_text(painter, _line(box, number).toRectF(), text, option.font, theme_colour("soft"))
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent, maxLength=MAX_NAME_LENGTH)
        editor.setAccessibleName("Map name")
        return editor

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(_line(option.rect, 0).adjusted(-4, -2, 0, 2))


def _line(box: QRect, number: int) -> QRect:
    height, left = (box.height() - 2 * _PAD) // 3, _PICTURE + 3 * _PAD
    return QRect(box.left() + left, box.top() + _PAD + number * height, box.width() - left - _PAD, height)
