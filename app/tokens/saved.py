"""The list of saved set-ups, and the dialog that saves one."""

from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget
from shiboken6 import isValid

from app.tokens.document.deal_document import DealDocument
from app.tokens.document.snapshot import DealSnapshot, SaveState
from app.tokens.editor_autosave import EditorAutosave, EditorKind, Recovered
from app.widgets.controls import STRETCH, column, described, label, row
from app.widgets.dialogs import Choice, Dialog, tell
from app.widgets.fields import Banner, report_cut_text
from app.widgets.library.entry_list import Caption
from app.widgets.library.saved_panel import SavedPanel
from app.widgets.tab import Context
from engine.errors import GroundplanError
from engine.files.folders import user_folders
from engine.storage.labels import MAX_NAME_LENGTH, SetupEntry


class SetupsPanel(SavedPanel[SetupEntry]):
    def __init__(self, context: Context, document: DealDocument) -> None:
        tip = "Find saved set-ups by name, game, profile or notes"
        super().__init__(document.library, lambda entry: Caption(entry.name, entry.summary), tip)
        self._document = document
        self.list.menu.addAction(context.actions["restore"])
        self.list.open_asked.connect(document.open_saved)
        document.changed.connect(self._mark_current)
        self._mark_current()

    def _mark_current(self) -> None:
        entry = self._document.saved_entry
        self.list.mark_current(entry and entry.id)


class UnsavedSetup(NamedTuple):
    """What the dialog autosaves. It includes the deal, since the window that recovers it may show another."""

    shown: DealSnapshot
    name: str
    notes: str

    def record(self) -> dict[str, object]:
        return self.shown.record() | {"filing": asdict(self.shown.save_state), "name": self.name, "notes": self.notes}


def _read_unsaved(record: dict[str, Any], picture: bytes) -> tuple[str, UnsavedSetup]:
    shown = DealSnapshot.from_record(record, picture, SaveState(**record["filing"]), user_folders().games)
    return record["name"], UnsavedSetup(shown, record["name"], record["notes"])


UNSAVED_SETUP = EditorKind("set-up", _read_unsaved)


class SaveDialog(Dialog):
    """Asks for a set-up's name and notes. It stays open until they are on disk."""

    def __init__(
        self, parent: QWidget, document: DealDocument, shown: DealSnapshot, recovered: Recovered | None = None
    ) -> None:
        entry = document.saved_entry
        super().__init__(parent, "Update this set-up" if entry else "Save this set-up")
        self._document, self._shown = document, shown
        name = document.setup_name or f"{shown.dealt.settings.game.title} night"
        self.name = described(QLineEdit(name, maxLength=MAX_NAME_LENGTH), "Name", "What the list calls this set-up")
        report_cut_text(self.name)
        self.notes = described(QPlainTextEdit(tabChangesFocus=True), "Notes", "They are printed on the set-up sheet")
        self.notes.setPlainText(shown.save_state.notes)
        self.notes.setPlaceholderText("Who played, house rules, who won…")
        self.problem = Banner("error")
        self._buttons = [self.stay_button("Save", partial(self._save, as_new=not entry), is_default=True)]
        self._buttons += [self.stay_button("Save as new", partial(self._save, as_new=True))] if entry else []
        fields = column(label("Name", buddy=self.name), self.name, label("Notes", buddy=self.notes), self.notes)
        buttons = row(STRETCH, *self._buttons, self.stay_button("Cancel", self._discard))
        self.open_with(fields, self.problem, buttons, grow=fields, height=340)
        self.name.setFocus()
        self.name.selectAll()
        self._initial, self._autosave = self._typed(), EditorAutosave(document.services, UNSAVED_SETUP)
        self.name.textChanged.connect(self._write_autosave)
        self.notes.textChanged.connect(self._write_autosave)
        if recovered:
            self._resume(recovered)
        else:
            self._autosave.find_recovered(self._resume_if_same_deal)

    def reject(self) -> None:
        """Esc and the close button ask before dropping what was typed. Only Cancel does not."""
        if self._typed() == self._initial:
            super().reject()
        else:
            choices: list[Choice] = [("Save", self._buttons[0].click), ("Don’t save", self._discard)]
            tell(self, "Save the set-up?", "Its name and notes are not saved.", choices, dismiss="Keep editing")

    def _discard(self) -> None:
        self._autosave.discard()
        super().reject()

    def _typed(self) -> UnsavedSetup:
        return UnsavedSetup(self._shown, self.name.text(), self.notes.toPlainText())

    def _write_autosave(self) -> None:
        if (typed := self._typed()) == self._initial:
            self._autosave.discard()
        else:
            self._autosave.save(typed.record, self._shown.picture)

    def _resume_if_same_deal(self, found: list[Recovered]) -> None:
        recovered = next((each for each in found if each.content.shown.dealt == self._shown.dealt), None)
        if recovered and isValid(self) and self.isVisible() and self._typed() == self._initial:
            self._resume(recovered)

    def _resume(self, recovered: Recovered) -> None:
        self.name.setText(recovered.content.name)
        self.notes.setPlainText(recovered.content.notes)
        self._autosave.adopt(recovered)
        self._write_autosave()

    def _save(self, *, as_new: bool) -> None:
        for each in self._buttons:
            each.setEnabled(False)
        name, notes = self.name.text(), self.notes.toPlainText()
        self._document.save(self._shown, name, notes, as_new=as_new, then=self._saved, on_error=self._refused)

    def _saved(self) -> None:
        self._autosave.discard()
        if isValid(self):
            self.accept()

    def _refused(self, error: GroundplanError) -> None:
        if not isValid(self):
            self._document.services.jobs.failed.emit("Saving", error)
            return
        self.problem.say(str(error))
        self.make_room()
        for each in self._buttons:
            each.setEnabled(True)
