"""Where a zone type starts: its place, and its pins."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.widgets.controls import combo_box, described, icon_button, label, row
from engine.text.phrases import counted
from engine.zones.grid.shape import Plot
from engine.zones.settings import ANYWHERE, BESIDE, PLACES

_WORDS = {ANYWHERE: "Anywhere", "centre": "In the centre", "edge": "At the edge"}


class StartRow(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        # One of PLACES, or the row of the type that it starts beside, which keeps the link through a rename.
        self.choice: object = ANYWHERE
        self.pins: tuple[Plot, ...] = ()
        self._names: Mapping[object, str] = {}
        self.box = combo_box("Starts", "Where the zones of this type start")
        self.box.activated.connect(self._choose)
        self.pins_button = icon_button("close", "", "", self._clear_pins, with_text=True)
        self.caption = label("Starts", "soft", buddy=self.box)
        self.setLayout(row(self.caption, self.box, self.pins_button, grow=self.box))

    def place(self) -> str:
        return self.choice if isinstance(self.choice, str) else BESIDE + self._names[self.choice]

    def show_choices(self, name: str, others: Mapping[object, str]) -> None:
        if others != self._names or not self.box.count():
            self._names = others
            self.box.clear()
            self.box.addItems([_WORDS.get(place, f"In the {place}") for place in PLACES])
            self.box.addItems([f"Beside {other}" for other in others.values()])
        choices = [*PLACES, *others]
        self.choice = self.choice if self.choice in choices else ANYWHERE  # The other type may have been removed.
        self.box.setCurrentIndex(choices.index(self.choice))
        self.box.setAccessibleName(f"{name}: Starts")
        self.pins_button.setText(counted(len(self.pins), "pin"))
        described(self.pins_button, f"Remove the pins of {name}", f"Remove the pins of {name}")
        self.pins_button.setHidden(not self.pins)

    def _choose(self, place: int) -> None:
        self.choice = [*PLACES, *self._names][place]
        self.changed.emit()

    def _clear_pins(self) -> None:
        self.box.setFocus()
        self.pins = ()
        self.changed.emit()
