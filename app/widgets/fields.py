"""Form controls with behaviour of their own: numbers, the seed, and messages beside a field."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QLocale, QSize
from PySide6.QtGui import QKeyEvent, QKeySequence, QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QFrame, QLineEdit, QWidget

from app.services.document import Document
from app.widgets.controls import button, check_box, column, described, label, plain_caption, restyle, row, set_role
from app.widgets.wheel import guard_from_wheel
from engine.errors import Problem
from engine.seeds import MAX_SEED_LENGTH
from engine.text.numbers import plain_number

_LARGEST_TYPED = 999_999_999


def leaves_undo_to_the_window(event: QEvent) -> bool:
    """A field would take Undo and Redo for its own text, though the document has those steps and all the others."""
    if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
        return False
    event.ignore()
    return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)


class FormLine(QLineEdit):
    """A line of text in a document's form."""

    def event(self, event: QEvent) -> bool:
        return not leaves_undo_to_the_window(event) and super().event(event)


class NumberBox(QDoubleSpinBox):
    """Steps stay in range, but typing does not: Qt would drop the last digit of 5000 without a word."""

    def __init__(self, name: str, tip: str, lowest: float, highest: float, decimals: int = 0) -> None:
        super().__init__(decimals=decimals, maximum=_LARGEST_TYPED)
        self.setAccelerated(True)
        self.lowest, self.highest = lowest, highest
        self.setLocale(QLocale.c())
        guard_from_wheel(self)
        described(self, name, tip)

    def whole(self) -> int:
        return round(self.value())

    def textFromValue(self, value: float) -> str:
        return plain_number(round(value, self.decimals()))

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        pointed = text.replace(",", "." if self.decimals() else "")
        return super().validate(pointed, min(position, len(pointed)))

    def stepBy(self, steps: int) -> None:
        self.setValue(min(self.highest, max(self.lowest, self.value() + steps)))
        self.selectAll()

    def event(self, event: QEvent) -> bool:
        return not leaves_undo_to_the_window(event) and super().event(event)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0000000") + 12, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class SeedField(QWidget):
    """Shows the seed of the result on screen. Typing one keeps it."""

    def __init__(self, document: Document[Any, Any]) -> None:
        super().__init__()
        self._document = document
        tip = "The same seed and settings always give the same result. Any text works."
        self.text = described(QLineEdit(maxLength=MAX_SEED_LENGTH, placeholderText="New each time"), "Seed", tip)
        self.keep = check_box("Keep", "Use this seed again at Generate, instead of a new one")
        self.keep.setAccessibleName("Keep the seed")
        self.setLayout(row(self.text, self.keep, grow=self.text, spacing=8))
        self.text.textEdited.connect(document.type_seed)
        self.keep.clicked.connect(document.keep_seed)
        document.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.keep.setChecked(self._document.keeps_seed)
        if self._document.seed != self.text.text():
            self.text.setText(self._document.seed)
            self.text.setCursorPosition(0)


class Banner(QFrame):
    """A message that hides while it is empty, with a button if there is something to do about it."""

    def __init__(self, role: str, *, stacked: bool = False) -> None:
        super().__init__()
        self.message = label(wrap=True)
        self._on_click: Callable[[], object] = self.hide
        self.button = button("", "", lambda: self._on_click())
        items = (self.message, row(self.button, None)) if stacked else (self.message, self.button)
        self.setLayout((column if stacked else row)(*items, margin=(9, 6, 7, 6), grow=self.message))
        set_role(self, role).hide()

    def say(self, text: str, action: str = "", on_click: Callable[[], object] = lambda: None) -> None:
        self.message.setText(text)
        self.button.setText(plain_caption(action))
        described(self.button, action, text).setVisible(bool(action))
        self._on_click = on_click
        self.setVisible(bool(text))


def mark_fields(fields: Mapping[str, QWidget], problems: Sequence[Problem]) -> None:
    wrong = {name for problem in problems for name in problem.fields}
    for name, widget in fields.items():
        restyle(widget, "wrong", name in wrong)
