"""A list of saved things or of drafts. Thumbnails are fetched only for the rows that come into view."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QImage, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from app.painting.text import draw_text
from app.widgets.controls import described, plain_tip
from app.widgets.fields import report_cut_text
from app.widgets.tables import ROOT, Index, Role
from app.widgets.theme import theme_colour
from engine.files.thumbnails import THUMBNAIL_SIDE
from engine.storage.labels import MAX_NAME_LENGTH, local_time
from engine.text.names import plain_line

_PICTURE = 52
_PAD = 5
_TEXT_LEFT = _PICTURE + 3 * _PAD
_MOST_THUMBNAILS = 500
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_HINTS = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


class Listed(Protocol):
    @property
    def id(self) -> object: ...

    @property
    def name(self) -> str: ...

    @property
    def created(self) -> str: ...


class Caption(NamedTuple):
    """What a list says of an entry, besides its date."""

    title: str
    facts: str
    # Only in the tooltip.
    more: str = ""


def _date(entry: Listed) -> str:
    if not (moment := local_time(entry.created)):
        return "Date unknown"
    return f"{moment.day} {moment:%b %Y, %H:%M}"


class EntriesModel(QAbstractTableModel):
    thumbnails_wanted = Signal(object)  # a set of entries
    thumbnails_added = Signal()
    repaint_wanted = Signal()
    rename_asked = Signal(object, str)

    def __init__(self, parent: QWidget, caption_of: Callable[[Any], Caption]) -> None:
        super().__init__(parent)
        self.caption_of = caption_of
        self.entries: Sequence[Listed] = []
        self._ids: list[object] = []
        # Keyed by the whole entry and not its ID, so that an updated entry gets a new thumbnail.
        self._thumbnails: dict[Listed, QImage] = {}
        self._wanted: set[Listed] = set()
        self._asker = QTimer(self, singleShot=True)
        self._asker.timeout.connect(self._ask)

    def show_entries(self, entries: Sequence[Listed]) -> None:
        if (ids := [entry.id for entry in entries]) == self._ids:
            self.entries = entries
            self.repaint_wanted.emit()
        else:
            self.beginResetModel()
            self.entries, self._ids = entries, ids
            self._thumbnails = {key: image for key, image in self._thumbnails.items() if not image.isNull()}
            self.endResetModel()

    def place_of(self, entry_id: object) -> int | None:
        return self._ids.index(entry_id) if entry_id in self._ids else None

    def add_thumbnails(self, pixels: Mapping[Any, bytes | None]) -> None:
        for entry, data in pixels.items():
            if data:
                image = QImage(data, THUMBNAIL_SIDE, THUMBNAIL_SIDE, QImage.Format.Format_RGBA8888)
                self._thumbnails[entry] = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
        self.thumbnails_added.emit()

    def thumbnail(self, entry: Listed) -> QImage:
        if entry not in self._thumbnails:
            if len(self._thumbnails) > _MOST_THUMBNAILS:
                del self._thumbnails[next(iter(self._thumbnails))]
            self._thumbnails[entry] = QImage()
            self._wanted.add(entry)
            self._asker.start()
        return self._thumbnails[entry]

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.entries)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 1

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        entry = self.entries[index.row()]
        if role in (Role.DisplayRole, Role.EditRole):
            return self.caption_of(entry).title
        if role in (Role.ToolTipRole, Role.AccessibleTextRole):
            caption = self.caption_of(entry)
            text = "\n".join(filter(None, [entry.name, caption.facts, _date(entry), caption.more]))
            return plain_tip(text) if role == Role.ToolTipRole else text
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if (entry := self.entries[index.row()]).name != value:
            self.rename_asked.emit(entry.id, str(value))
        return True

    def _ask(self) -> None:
        self.thumbnails_wanted.emit(self._wanted)
        self._wanted = set()


class EntryList(QTableView):
    """A table of one column: Qt's list view asks for every row at each change, which is slow in Python."""

    open_asked = Signal(object)  # an entry's ID
    name_typed = Signal(object, str)  # at each key of a renaming

    def __init__(self, name: str, noun: str, caption_of: Callable[[Any], Caption]) -> None:
        super().__init__(showGrid=False)
        described(self, name, f"Click a {noun} to show it")
        self.noun = noun
        self.rows, self.menu = EntriesModel(self, caption_of), QMenu(self)
        self._current_id: object = None
        self.setTabKeyNavigation(False)
        self.setModel(self.rows)
        self._delegate = _EntryDelegate(self)
        self.setItemDelegate(self._delegate)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(max(_PICTURE, 3 * self.fontMetrics().height()) + 2 * _PAD)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setStyleSheet("QTableView { selection-background-color: transparent; }")
        self.rows.repaint_wanted.connect(self.viewport().update)
        self.rows.thumbnails_added.connect(self._repaint_pictures)
        self.selectionModel().selectionChanged.connect(self._enable_actions)
        self.clicked.connect(self._open)
        self.add_command("Show", ["Return", "Enter", "Space"], lambda: self._open(self.currentIndex()))

    def add_command(self, text: str, keys: Sequence[str], run: Callable[[], object]) -> None:
        """Add an action on the selected entries to the context menu."""
        action = self.menu.addAction(text, run)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.addAction(action)
        self._enable_actions()

    @property
    def renamed_id(self) -> object:
        """The ID of the entry whose name is being typed, if any."""
        return self._delegate.renamed and self._delegate.renamed.id

    def selected(self) -> list[Any]:
        return [self.rows.entries[index.row()] for index in self.selectionModel().selectedIndexes()]

    def show_entries(self, entries: Sequence[Listed]) -> None:
        self.rows.show_entries(entries)
        if not self.selectionModel().hasSelection():
            self._select_current()
        self._enable_actions()

    def mark_current(self, entry_id: object) -> None:
        if entry_id != self._current_id:
            self._current_id = entry_id
            self._select_current()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu.popup(event.globalPos())

    def paintEvent(self, event: QPaintEvent) -> None:
        self._delegate.prepare(event.rect())
        super().paintEvent(event)

    def _repaint_pictures(self) -> None:
        self.viewport().update(0, 0, _PAD + _PICTURE, self.viewport().height())

    def _select_current(self) -> None:
        place = self.rows.place_of(self._current_id)
        if place is None:
            self.clearSelection()
        elif not self.selectionModel().isRowSelected(place):
            select = QItemSelectionModel.SelectionFlag.ClearAndSelect
            self.selectionModel().setCurrentIndex(self.rows.index(place, 0), select)

    def _enable_actions(self) -> None:
        for action in self.actions():
            action.setEnabled(self.selectionModel().hasSelection())

    def _open(self, index: QModelIndex) -> None:
        if index.isValid() and len(self.selected()) <= 1:
            self.open_asked.emit(self.rows.entries[index.row()].id)


class _EntryDelegate(QStyledItemDelegate):
    def __init__(self, view: EntryList) -> None:
        super().__init__(view)
        self._view, self._model = view, view.rows
        self._colours: dict[str, QColor] = {}
        self._shows_text = True
        # The entry that is being renamed, as it was before.
        self.renamed: Listed | None = None
        self.closeEditor.connect(self._revert_on_escape)

    def prepare(self, exposed: QRect) -> None:
        """Called before each paint. Text is slow to draw, so it is skipped when only thumbnails are exposed."""
        self._colours = {key: theme_colour(key) for key in ("accent", "selected", "card", "window", "text", "soft")}
        self._shows_text = exposed.right() >= _PAD + _PICTURE

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry, box = self._model.entries[index.row()], option.rect
        painter.save()
        painter.setRenderHints(_HINTS)
        # Asked of the view: the option's flags would load QStyle, which slows the start.
        has_focus = self._view.hasFocus() and self._view.currentIndex() == index
        painter.setPen(self._colours["accent"] if has_focus else Qt.GlobalColor.transparent)
        painter.setBrush(self._colours["selected" if self._view.selectionModel().isSelected(index) else "card"])
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 1.5, -0.5, -1.5), 6, 6)
        picture = QRect(box.left() + _PAD, box.center().y() - _PICTURE // 2 + 1, _PICTURE, _PICTURE)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._colours["window"])
        painter.drawRoundedRect(picture, 4, 4)
        painter.drawImage(picture.adjusted(2, 2, -2, -2), self._model.thumbnail(entry))
        if self._shows_text:
            self._write(painter, option, entry)
        painter.restore()

    def _write(self, painter: QPainter, option: QStyleOptionViewItem, entry: Listed) -> None:
        caption, box = self._model.caption_of(entry), option.rect
        bold = QFont(option.font)
        bold.setBold(True)
        draw_text(painter, _line(box, 0).toRectF(), caption.title, bold, self._colours["text"])
        for number, text in enumerate((caption.facts, _date(entry)), 1):
            draw_text(painter, _line(box, number).toRectF(), text, option.font, self._colours["soft"])

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent, maxLength=MAX_NAME_LENGTH)
        report_cut_text(editor)
        editor.setAccessibleName(f"{self._view.noun.capitalize()} name")
        entry = self.renamed = self._model.entries[index.row()]
        editor.textEdited.connect(lambda text: self._view.name_typed.emit(entry.id, plain_line(text) or entry.name))
        return editor

    def destroyEditor(self, editor: QWidget, index: Index) -> None:
        self.renamed = None
        super().destroyEditor(editor, index)

    def _revert_on_escape(self, editor: QLineEdit, hint: QStyledItemDelegate.EndEditHint) -> None:
        if hint == self.EndEditHint.RevertModelCache and self.renamed and editor.isModified():
            self._model.rename_asked.emit(self.renamed.id, self.renamed.name)

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(_line(option.rect, 0).adjusted(-4, -2, 0, 2))


def _line(box: QRect, number: int) -> QRect:
    height = (box.height() - 2 * _PAD) // 3
    return QRect(box.left() + _TEXT_LEFT, box.top() + _PAD + number * height, box.width() - _TEXT_LEFT - _PAD, height)
