"""Asks what a spreadsheet's columns hold, where their titles and cells leave that open."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QWidget

from app.widgets.controls import (
    STRETCH,
    Item,
    check_box,
    column,
    combo_box,
    label,
    panel,
    plain_caption,
    row,
    scrolling,
)
from app.widgets.dialogs import Dialog
from engine.text.phrases import cut_short
from engine.text.tables import Row
from engine.tokens.games.columns import COLUMNS, Columns, UnclearColumnsError
from engine.tokens.games.token_types import capitalised
from engine.tokens.profiles.sheet import Sheet, weight_columns
from engine.tokens.profiles.sheet_form import Choice

_WIDTH = 640
_LONGEST_TITLE = 200


def ask_columns(parent: QWidget, question: Sheet | UnclearColumnsError, then: Callable[[Any], object]) -> None:
    """The answer is a `Choice` for a sheet of weights, and `Columns` for a table of regions."""
    if isinstance(question, Sheet):
        WeightColumnsDialog(parent, question, then)
    else:
        RegionColumnsDialog(parent, question, then)


class _ColumnsDialog(Dialog):
    """A line for each column: its title, a few of its cells, and room for the answer."""

    def __init__(self, parent: QWidget, title: str, places: Sequence[int], confirm: Callable[[], object]) -> None:
        super().__init__(parent, title)
        self.use_button = self.choice_button("Use these", confirm, is_default=True)
        self.grid = QGridLayout()
        self.grid.setContentsMargins(0, 0, 4, 0)
        self.grid.setHorizontalSpacing(14)
        self.grid.setVerticalSpacing(0)
        self.grid.setColumnStretch(0, 1)
        self.grid.setRowStretch(3 * len(places), 1)
        self.captions: dict[int, tuple[QLabel, QLabel]] = {}
        for line, place in enumerate(places):
            self.captions[place] = label(role="heading", wrap=True), label(role="soft", wrap=True)
            self.grid.addWidget(self.captions[place][0], 3 * line, 0)
            self.grid.addWidget(self.captions[place][1], 3 * line + 1, 0)
            self.grid.setRowMinimumHeight(3 * line + 2, 10)

    def add_answer(self, place: int, box: QWidget) -> None:
        self.grid.addWidget(box, 3 * list(self.captions).index(place), 1, 2, 1, Qt.AlignmentFlag.AlignVCenter)

    def show_cells(self, titles: Sequence[str], rows: Sequence[Row]) -> None:
        for place, (heading, samples) in self.captions.items():
            title = titles[place] if place < len(titles) else ""
            cells = list(dict.fromkeys(cut_short(each.cell(place), 24) for each in rows if each.cell(place)))
            heading.setText(cut_short(title, _LONGEST_TITLE) or f"Column {place + 1}")
            samples.setText("  ·  ".join([*cells[:3], "…"] if cells[3:] else cells))

    def ask(self, prompt: str, *below: Item) -> None:
        lines = scrolling(self.grid)
        buttons = row(*below, STRETCH, self.use_button, self.stay_button("Cancel", self.reject))
        self.open_with(label(prompt, wrap=True), lines, buttons, grow=lines, width=_WIDTH)
        self.fit_to(lines)


class RegionColumnsDialog(_ColumnsDialog):
    def __init__(self, parent: QWidget, question: UnclearColumnsError, then: Callable[[Columns], object]) -> None:
        rows, guess = question.rows, question.guess
        width = max(len(each.cells) for each in rows)
        places = [place for place in range(width) if any(each.cell(place) for each in rows)]
        super().__init__(parent, "What does each column hold?", places, lambda: then(self._columns()))
        self._rows = rows
        self.header_box = check_box("The first row holds titles", "Untick it if the first row is a region too")
        self.header_box.setChecked(guess.has_header)
        self.header_box.toggled.connect(self._follow)
        roles = {place: role for role, place in guess.places.items()}
        options = [(capitalised(role), role) for role in dict.fromkeys([*COLUMNS, *guess.places])]
        self.boxes: dict[int, QComboBox] = {}
        for place in places:
            box = self.boxes[place] = combo_box(f"Column {place + 1}", "What it holds", [("Not used", ""), *options])
            box.setCurrentIndex(box.findData(roles.get(place, "")))
            box.currentIndexChanged.connect(lambda _, box=box: self._keep_for(box))
            self.add_answer(place, box)
        self._follow()
        self.ask(f"{question.doubt} Only the names are needed.", self.header_box)

    def _columns(self) -> Columns:
        places = {box.currentData(): place for place, box in self.boxes.items() if box.currentData()}
        return Columns(places, self.header_box.isChecked())

    def _keep_for(self, chosen: QComboBox) -> None:
        """No two columns hold the same thing."""
        for box in self.boxes.values():
            if box is not chosen and chosen.currentData() and box.currentData() == chosen.currentData():
                box.setCurrentIndex(0)
        self._follow()

    def _follow(self) -> None:
        places, has_header = self._columns()
        self.show_cells(self._rows[0].cells if has_header else [], self._rows[has_header:])
        self.use_button.setEnabled("name" in places or "code" in places)


class WeightColumnsDialog(_ColumnsDialog):
    def __init__(self, parent: QWidget, sheet: Sheet, then: Callable[[Choice], object]) -> None:
        super().__init__(parent, "Which columns hold the weights?", sheet.figure_columns, lambda: then(self._choice()))
        # By column and token type.
        self.boxes = {
            (place, index): check_box(
                plain_caption(cut_short(capitalised(sheet.types.noun(index).many), 14)),
                f"Weigh {sheet.types.noun(index).plural} by {sheet.caption(place)}",
            )
            for place in sheet.figure_columns
            for index in sheet.types.in_game
        }
        for (place, type_index), box in self.boxes.items():
            box.setChecked(place == _likeliest(sheet, type_index))
            box.clicked.connect(lambda _, key=(place, type_index): self._keep_for(*key))
        for place in sheet.figure_columns:
            boxes = [self.boxes[place, index] for index in sheet.types.in_game]
            pairs = (row(*boxes[at : at + 2], STRETCH, spacing=10) for at in range(0, len(boxes), 2))
            self.add_answer(place, panel(column(*pairs, spacing=2)))
        self.show_cells(sheet.titles, sheet.rows)
        shared = " One column may serve several." if sheet.types.in_game[1:] else ""
        self.ask(f"Tick the tokens that each column of numbers weighs.{shared}")

    def _choice(self) -> Choice:
        return {index: place for (place, index), box in self.boxes.items() if box.isChecked()}

    def _keep_for(self, chosen_place: int, chosen_type: int) -> None:
        """A token type takes its weights from one column."""
        for (place, type_index), box in self.boxes.items():
            if type_index == chosen_type and place != chosen_place:
                box.setChecked(False)
        self.use_button.setEnabled(bool(self._choice()))


def _likeliest(sheet: Sheet, type_index: int) -> int:
    titled, places = sheet.columns_for(type_index), weight_columns(sheet)
    return titled[0] if titled else places[min(type_index, len(places) - 1)]
