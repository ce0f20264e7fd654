"""Asks for a set-up's name and notes. It stays open until they are on disk."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget
from shiboken6 import isValid

from app.tokens.document.deal_document import DealDocument
from app.tokens.document.saving import save_setup
from app.tokens.document.shown_deal import ShownDeal
from app.widgets.controls import STRETCH, column, described, label, row
from app.widgets.dialogs import Dialog
from app.widgets.fields import Banner
from engine.errors import GroundplanError
from engine.storage.labels import MAX_NAME_LENGTH


class SaveDialog(Dialog):
    def __init__(self, parent: QWidget, document: DealDocument, shown: ShownDeal) -> None:
        entry = document.saved_entry
        super().__init__(parent, "Update this set-up" if entry else "Save this set-up")
        self._document, self._shown = document, shown
        name = document.setup_name or f"{shown.dealt.settings.board.name} night"
        self.name = described(QLineEdit(name, maxLength=MAX_NAME_LENGTH), "Name", "What the list calls this set-up")
        self.notes = described(QPlainTextEdit(tabChangesFocus=True), "Notes", "They are printed on the set-up sheet")
        self.notes.setPlainText(shown.filing.notes)
        self.notes.setPlaceholderText("Who played, house rules, who won…")
        self.problem = Banner("error")
        self._buttons = [self.stay_button("Save", partial(self._save, as_new=not entry), is_default=True)]
        self._buttons += [self.stay_button("Save as new", partial(self._save, as_new=True))] if entry else []
        fields = column(label("Name", buddy=self.name), self.name, label("Notes", buddy=self.notes), self.notes)
        buttons = row(STRETCH, *self._buttons, self.stay_button("Cancel", self.reject))
        self.open_with(fields, self.problem, buttons, grow=fields, height=340)
        self.name.setFocus()
        self.name.selectAll()

    def _save(self, *, as_new: bool) -> None:
        for each in self._buttons:
            each.setEnabled(False)
        name, notes = self.name.text(), self.notes.toPlainText()
        save_setup(self._document, self._shown, name, notes, as_new=as_new, then=self._saved, on_error=self._refused)

    def _saved(self) -> None:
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
