"""Form controls with behaviour of their own: numbers, the seed, and messages beside a field."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QFrame, QLineEdit, QToolTip, QWidget

from app.services.document import Document
from app.widgets.controls import (
    button,
    check_box,
    column,
    described,
    guard_from_wheel,
    label,
    plain_caption,
    restyle,
    row,
    set_role,
)
from engine.errors import GroundplanError, Problem
from engine.seeds import MAX_SEED_LENGTH, shown_seed
from engine.text.numbers import parse_number, parse_whole, plain_number
from engine.text.phrases import counted, quoted


def leaves_undo_to_the_window(event: QEvent) -> bool:
    """Whether a field should pass this key on. Undo and Redo belong to the document, which has the typing too."""
    if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
        return False
    event.ignore()
    return event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)


def report_cut_text(line: QLineEdit) -> None:
    """Qt drops what is typed or pasted beyond a line's length without a word."""

    def report() -> None:
        words = f"There is room for {line.maxLength():,} characters here, so the rest was left out."
        QToolTip.showText(line.mapToGlobal(line.rect().bottomLeft()), words, line)

    line.inputRejected.connect(report)


class FormLine(QLineEdit):
    """A line of text in a document's form."""

    def event(self, event: QEvent) -> bool:
        return not leaves_undo_to_the_window(event) and super().event(event)


class NumberBox(QAbstractSpinBox):
    """Keeps what is typed as it is, and says when that is no number in range. Qt's own boxes drop or change digits."""

    valueChanged = Signal()

    def __init__(self, name: str, tip: str, lowest: int, highest: int, decimals: int = 0) -> None:
        super().__init__()
        self.lowest, self.highest, self._decimals = lowest, highest, decimals
        self._value: float = lowest
        # The value to fall back on while the text is invalid. A number that was only typed on the way is not it.
        self._before_typing: float = lowest
        self.problem = ""
        self.setAccelerated(True)
        self.lineEdit().setText(plain_number(lowest))
        self.lineEdit().textEdited.connect(self._read)
        self.lineEdit().selectionChanged.connect(self._selected)
        self.editingFinished.connect(self._end_typing)
        guard_from_wheel(described(self, name, tip))

    def value(self) -> float:
        return self._value

    def whole(self) -> int:
        return round(self._value)

    def setValue(self, value: float) -> None:
        if value != self._value or self.problem:
            self.lineEdit().setText(plain_number(value))
            self._before_typing = value
            self._set_state(value, "")

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return QAbstractSpinBox.StepEnabledFlag.StepUpEnabled | QAbstractSpinBox.StepEnabledFlag.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        self.setValue(min(self.highest, max(self.lowest, round(self._value + steps, self._decimals))))
        self.selectAll()

    def event(self, event: QEvent) -> bool:
        return not leaves_undo_to_the_window(event) and super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if not self.problem:  # Shows how it was read.
            self.lineEdit().setText(plain_number(self._value))
        super().focusOutEvent(event)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("0000000") + 12, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _selected(self) -> None:
        if self.text() and self.lineEdit().selectedText() == self.text():  # It is about to be typed over.
            self._end_typing()

    def _end_typing(self) -> None:
        self._before_typing = self._value

    def _read(self, text: str) -> None:
        try:
            self._set_state(self._parse(text), "")
        except GroundplanError as error:
            self._set_state(self._before_typing, str(error))

    def _parse(self, text: str) -> float:
        name = self.accessibleName()
        if not text.strip():
            raise GroundplanError(f"{name} is empty. Type a number from {self.lowest:,} to {self.highest:,}.")
        if not self._decimals:
            return parse_whole(text, name, self.lowest, self.highest)
        number = parse_number(text.strip().removesuffix("%"), name)
        if not self.lowest <= number <= self.highest or number != round(number, self._decimals):
            decimals = counted(self._decimals, "decimal")
            raise GroundplanError(
                f"{name} is {quoted(text)}. Make it {self.lowest:,} to {self.highest:,}, with at most {decimals}."
            )
        return float(number)

    def _set_state(self, value: float, problem: str) -> None:
        self._value, self.problem = value, problem
        restyle(self, "wrong", bool(problem))
        self.valueChanged.emit()


def typos_in(fields: Mapping[str, QWidget]) -> list[Problem]:
    boxes = {name: box for name, box in fields.items() if isinstance(box, NumberBox)}
    return [Problem((name,), box.problem) for name, box in boxes.items() if box.problem]


class SeedField(QWidget):
    """Shows the seed of the result on screen. Typing one keeps it, without any spaces around it."""

    def __init__(self, document: Document[Any, Any]) -> None:
        super().__init__()
        self._document = document
        tip = "The same seed and settings always give the same result. Any text works."
        self.text = described(QLineEdit(maxLength=MAX_SEED_LENGTH, placeholderText="New each time"), "Seed", tip)
        report_cut_text(self.text)
        self.keep = check_box("Keep", "Use this seed again at Generate, instead of a new one")
        self.keep.setAccessibleName("Keep the seed")
        self.setLayout(row(self.text, self.keep, grow=self.text, spacing=8))
        self.text.textEdited.connect(lambda text: document.seed.type_in(text.strip()))
        self.keep.clicked.connect(document.seed.set_kept)
        document.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.keep.setChecked(self._document.seed.is_kept)
        if (seed := self._document.seed.text) != (self.text.text().strip() or None):
            self.text.setText("" if seed is None else shown_seed(seed))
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
