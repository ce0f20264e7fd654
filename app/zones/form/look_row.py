"""What a zone type looks like in a drawn town."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.widgets.controls import combo_box, label, row
from engine.zones.looks import LOOKS, guess_look, look_setting


class LookRow(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        choices = [("", ""), *((look.capitalize(), look) for look in LOOKS)]
        self.box = combo_box("Look", "How this type is drawn in a town, and what its zones are named after", choices)
        self.box.activated.connect(self._choose)
        self._name = ""
        # The look that the name gave, while none is chosen. It outlasts the name.
        self._guessed = ""
        self.caption = label("Look", "soft", buddy=self.box)
        self.setLayout(row(self.caption, self.box, grow=self.box))

    def look(self) -> str:
        return str(self.box.currentData())

    def show_look(self, look: str, name: str) -> None:
        self.box.setCurrentIndex(self.box.findData(look))
        self._guessed = "" if look else guess_look(name)

    def keep_look_under(self, name: str) -> None:
        """For a new name. If that suggests another look, the old one becomes the chosen one."""
        if self._guessed:
            self.box.setCurrentIndex(self.box.findData(look_setting(self._guessed, name)))

    def show_name(self, name: str) -> None:
        self._name = name
        self.box.setItemText(0, f"From its name ({guess_look(name)})")
        self.box.setAccessibleName(f"{name}: Look")

    def _choose(self) -> None:
        self.show_look(self.look(), self._name)
        self.changed.emit()
