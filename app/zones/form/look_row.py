"""What a zone type looks like in a drawn town."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.widgets.controls import combo_box, label, row
from engine.zones.looks import LOOKS, guess_look


class LookRow(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        choices = [("", ""), *((look.capitalize(), look) for look in LOOKS)]
        self.box = combo_box("Look", "How this type is drawn in a town, and what its zones are named after", choices)
        self.box.activated.connect(self.changed)
        self.caption = label("Look", "soft", buddy=self.box)
        self.setLayout(row(self.caption, self.box, grow=self.box))

    def look(self) -> str:
        return str(self.box.currentData())

    def show_look(self, look: str) -> None:
        self.box.setCurrentIndex(self.box.findData(look))

    def show_name(self, name: str) -> None:
        self.box.setItemText(0, f"From its name ({guess_look(name)})")
        self.box.setAccessibleName(f"{name}: Look")
