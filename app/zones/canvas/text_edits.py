"""The boxes for a map's title, names, labels and notes. Each key goes straight to the document."""

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QWidget

from app.widgets.controls import column, described, icon_button, label, row, set_role
from app.widgets.fields import FormLine, leaves_undo_to_the_window, report_cut_text
from app.zones.document.map_document import MapDocument
from app.zones.document.text_fields import TextField, Typing, note_field, title_field
from app.zones.document.zone_commands import ZoneCommands
from engine.text.notes import plain_note
from engine.text.phrases import counted
from engine.zones.settings import MAX_NAME_LENGTH
from engine.zones.writing_rules import MAX_LENGTH_OF_ALL_NOTES

_NOTE_LINES = 3


def ends_typing(event: QFocusEvent) -> bool:
    """Losing the focus ends the typing, unless it only went to a menu or to another window."""
    reasons = Qt.FocusReason
    return event.reason() not in (reasons.PopupFocusReason, reasons.MenuBarFocusReason, reasons.ActiveWindowFocusReason)


class MapTextEdit(FormLine):
    """For a title, a name or a label."""

    changed_elsewhere = Signal()  # as by Undo, which ends the typing

    def __init__(self, document: MapDocument, parent: QWidget | None = None) -> None:
        super().__init__(parent, maxLength=MAX_NAME_LENGTH)
        self._document = document
        self._typing: Typing | None = None
        report_cut_text(self)
        self.textEdited.connect(self._type)
        document.changed.connect(self._refresh)

    def start(self, field: TextField) -> None:
        self._typing = Typing(self._document, field)
        if self.text() != self._typing.text:
            self.setText(self._typing.text)
            self.setCursorPosition(0)

    def stop(self) -> None:
        self._typing = None

    def confirm(self) -> None:
        if typing := self._typing:
            self.stop()
            typing.confirm()

    def revert(self) -> None:
        if typing := self._typing:
            self.stop()
            typing.revert()

    def _type(self, text: str) -> None:
        if self._typing:
            self._typing.type(text)

    def _refresh(self) -> None:
        if self._typing and self._typing.is_stale:
            self.stop()
            self.changed_elsewhere.emit()


class StandingTextEdit(MapTextEdit):
    """A box that stays on show, and follows the map."""

    def __init__(self, document: MapDocument) -> None:
        super().__init__(document)
        self._field: TextField | None = None
        self.returnPressed.connect(self.confirm)
        self.returnPressed.connect(self._start_over)
        self.changed_elsewhere.connect(self._start_over)

    def show_field(self, field: TextField) -> None:
        self._field = field
        self._start_over()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if ends_typing(event):
            self._start_over()

    def _start_over(self) -> None:
        if self._field:
            self.start(self._field)
            self.setCursorPosition(0)


class TitleRow(QWidget):
    def __init__(self, document: MapDocument) -> None:
        super().__init__()
        self.text = described(StandingTextEdit(document), "Map title", "Click to give the map another title")
        self.text.show_field(title_field())
        tip = "Suggest another title for the map"
        self.reroll_button = icon_button("dice", "Suggest another title", tip, ZoneCommands(document).reroll_title)
        self.setLayout(row(set_role(self.text, "title"), self.reroll_button, spacing=2, grow=self.text))


class _NoteText(QPlainTextEdit):
    focus_lost = Signal()

    def event(self, event: QEvent) -> bool:
        """Undo and Redo go through what was just typed here, and then on through the document's steps."""
        if isinstance(event, QKeyEvent):
            own, is_undo = self.document(), event.matches(QKeySequence.StandardKey.Undo)
            if not (own.isUndoAvailable() if is_undo else own.isRedoAvailable()) and leaves_undo_to_the_window(event):
                return False
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if ends_typing(event):
            self.document().clearUndoRedoStacks()
            self.focus_lost.emit()


class NoteEdit(QWidget):
    """For the note on a zone, a building or a marker."""

    def __init__(self, document: MapDocument, tip: str) -> None:
        super().__init__()
        self._document, self._field = document, note_field(0)
        self._typing = Typing(document, self._field)
        self.text = described(_NoteText(tabChangesFocus=True), "Note", tip)
        self.text.setFixedHeight(_NOTE_LINES * self.fontMetrics().lineSpacing() + 18)
        self.text.setAcceptDrops(False)
        self.excess = label(role="alert", wrap=True)
        self._column = column(self.text, self.excess, spacing=2)
        self.setLayout(self._column)
        self.excess.hide()
        self.text.textChanged.connect(self._type)
        self.text.focus_lost.connect(self._start_typing)
        document.changed.connect(self._refresh)

    def show_field(self, field: TextField) -> None:
        self._field = field
        self._start_typing()
        with QSignalBlocker(self.text):
            self.text.setPlainText(self._typing.text)
        self.excess.hide()

    def _refresh(self) -> None:
        if self._typing.is_stale:
            self.show_field(self._field)

    def _start_typing(self) -> None:
        self._typing = Typing(self._document, self._field)

    def _type(self) -> None:
        self._typing.type(text := self.text.toPlainText())
        if shown := self._document.result:
            excess = len(plain_note(text)) - self._field.room(shown.zone_map)
            limit = f"A map holds {MAX_LENGTH_OF_ALL_NOTES:,} characters of notes"
            self.excess.setText(f"{limit}, so this one is kept without its last {counted(excess, 'character')}.")
            self.excess.setVisible(excess > 0)


class ZoneNoteEdit(NoteEdit):
    """For the selected zone, with its name above."""

    def __init__(self, document: MapDocument) -> None:
        super().__init__(document, "Your note on the selected zone")
        self._zone_id = 0
        self.caption = label(role="soft")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tip = "Give the selected zone another name that suits it"
        self.reroll_button = icon_button("dice", "Suggest another name", tip, self._reroll, with_text=True)
        self._column.insertLayout(0, row(self.caption, self.reroll_button, grow=self.caption))
        document.changed.connect(self._follow_selection)
        self._follow_selection()

    def _follow_selection(self) -> None:
        shown, selection = self._document.result, self._document.selection
        zone_id = min(selection) if len(selection) == 1 else 0
        if zone_id != self._zone_id:
            self._zone_id = zone_id
            self.show_field(note_field(zone_id))
        self.caption.setText(shown.zone_map.names[zone_id] if shown and zone_id else "")
        self.text.setPlaceholderText("Add a note" if zone_id else "Select one zone to add a note")
        self.setEnabled(bool(zone_id))

    def _reroll(self) -> None:
        ZoneCommands(self._document).reroll_name(self._zone_id)
