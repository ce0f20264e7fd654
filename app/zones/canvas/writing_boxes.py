"""The boxes around the table of zones: the map's title, and the selected zone's name and note."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QTimer
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSizePolicy, QWidget

from app.widgets.controls import column, described, icon_button, label, row, set_role
from app.zones.document.lettering import Lettering
from app.zones.document.map_document import MapDocument
from app.zones.document.snapshot import Snapshot
from engine.text.notes import MAX_NOTE_LENGTH
from engine.text.phrases import counted
from engine.zones.settings import MAX_NAME_LENGTH

# A pause this long ends one step of typing, and puts it on disk.
_PAUSE_MS = 1500
_NOTE_LINES = 3


class TitleRow(QWidget):
    def __init__(self, document: MapDocument) -> None:
        super().__init__()
        self._document, self._lettering = document, Lettering(document)
        self._shown: Snapshot | None = None
        self.text = described(QLineEdit(maxLength=MAX_NAME_LENGTH), "Map title", "Click to give the map another title")
        tip = "Suggest another title for the map"
        self.reroll_button = icon_button("dice", "Suggest another title", tip, self._reroll)
        self.setLayout(row(set_role(self.text, "title"), self.reroll_button, spacing=2, grow=self.text))
        self.text.editingFinished.connect(self._hand_over)
        document.typing_wanted.connect(self._hand_over)
        document.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        if (shown := self._document.result) and shown is not self._shown:
            is_being_typed = self.text.isModified() and self._shown and self._shown.work is shown.work
            self._shown = shown
            if not is_being_typed:
                self._show_title()

    def _show_title(self) -> None:
        self.text.setText(self._shown.zone_map.title if self._shown else "")
        self.text.setCursorPosition(0)

    def _hand_over(self) -> None:
        if self.text.isModified():
            self._lettering.set_title(self.text.text())
            self.text.setModified(False)
            # A title that is refused or changes nothing brings no new map to show.
            self._document.edits.then(self._show_title)

    def _reroll(self) -> None:
        self._hand_over()
        self._lettering.reroll_title()


class NoteBox(QWidget):
    def __init__(self, document: MapDocument) -> None:
        super().__init__()
        self._document, self._lettering = document, Lettering(document)
        # The work and the zone that the text belongs to, and that zone's note as the map has it.
        self._subject: tuple[object, int] = None, 0
        self._note = ""
        # By subject: what was too long to keep, and waits to be shortened.
        self._too_long: dict[tuple[object, int], str] = {}
        self.caption = label(role="soft")
        self.caption.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tip = "Give the selected zone another name that suits it"
        self.reroll_button = icon_button("dice", "Suggest another name", tip, self._reroll, with_text=True)
        self.text = described(QPlainTextEdit(tabChangesFocus=True), "Note", "Your note on the selected zone")
        self.text.setFixedHeight(_NOTE_LINES * self.fontMetrics().lineSpacing() + 18)
        self.text.setAcceptDrops(False)
        self.excess = label(role="soft", wrap=True)
        top = row(self.caption, self.reroll_button, grow=self.caption)
        self.setLayout(column(top, self.text, self.excess, spacing=2))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._hand_over)
        self.text.textChanged.connect(self._typed)
        self.text.installEventFilter(self)
        document.typing_wanted.connect(self._hand_over)
        document.changed.connect(self._follow)
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self._hand_over()
        return False

    def _follow(self) -> None:
        shown, selection = self._document.result, self._document.selection
        zone_id = min(selection) if len(selection) == 1 else 0
        subject = (shown and shown.work, zone_id)
        note = shown.zone_map.writing.notes.get(zone_id, "") if shown else ""
        if subject != self._subject:
            self._hand_over()
            self._show_note(self._too_long.get(subject, note))
        elif note not in (self._note, self.text.toPlainText().strip()) and not self.text.document().isModified():
            self._show_note(note)
        self._subject, self._note = subject, note
        self.caption.setText(shown.zone_map.names[zone_id] if shown and zone_id else "")
        self.text.setPlaceholderText("Add a note" if zone_id else "Select one zone to add a note")
        self.setEnabled(bool(zone_id))
        self._show_excess()

    def _show_note(self, note: str) -> None:
        with QSignalBlocker(self.text):
            self.text.setPlainText(note)
        self.text.document().setModified(False)

    def _typed(self) -> None:
        self.text.document().setModified(True)
        if self._excess_length() > 0:  # A refusal at each pause would interrupt the shortening.
            self._pause.stop()
        else:
            self._pause.start()
        self._show_excess()

    def _excess_length(self) -> int:
        return len(self.text.toPlainText().strip()) - MAX_NOTE_LENGTH

    def _show_excess(self) -> None:
        excess = self._excess_length()
        self.excess.setText(f"This note is {counted(excess, 'character')} too long to keep.")
        self.excess.setVisible(excess > 0)

    def _hand_over(self) -> None:
        self._pause.stop()
        (work, zone_id), shown = self._subject, self._document.result
        if self.text.document().isModified() and shown and shown.work is work:
            self.text.document().setModified(False)
            self._too_long.pop(self._subject, None)
            if self._excess_length() > 0:
                self._too_long[self._subject] = self.text.toPlainText()
            self._lettering.set_note(zone_id, self.text.toPlainText())

    def _reroll(self) -> None:
        self._lettering.reroll_name(self._subject[1])
