"""The fields of one profile in the editor."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFormLayout, QLineEdit, QMenu, QPlainTextEdit, QWidget

from app.widgets.controls import button, column, combo_box, described, label, plain_caption, row
from app.widgets.fields import Banner, NumberBox
from app.widgets.tables import Column, Table
from engine.errors import GroundplanError
from engine.text.names import tidy
from engine.text.numbers import plain_number
from engine.text.phrases import counted, listed
from engine.tokens.boards.board import Board
from engine.tokens.profiles.pasting import Cursor
from engine.tokens.profiles.profile import (
    COMBINED,
    EACH,
    KINDS,
    MANSION,
    MAX_DIFFERENCE,
    MAX_NAME_LENGTH,
    MOBILE_HOME,
    Profile,
    Weights,
    parse_weight,
)

_COLUMNS = (
    Column("State"),
    Column("Storm", sample="Hurricane + Tornado"),
    Column("Mansion", plain_number, is_number=True, is_editable=True, sample="000.000000"),
    Column("Mobile home", plain_number, is_number=True, is_editable=True, sample="Mobile home"),
)
_FIRST_WEIGHT_COLUMN = 2
_TARGETS = (("Mansion weight", (MANSION,)), ("Mobile home weight", (MOBILE_HOME,)), ("Both weights", KINDS))


class _WeightsTable(Table):
    paste_asked = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste_asked.emit()
        else:
            super().keyPressEvent(event)


class ProfileFields(QWidget):
    changed = Signal()
    paste_asked = Signal()
    select_asked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._profile, self._board = Profile(""), Board(())
        self.name = described(QLineEdit(maxLength=MAX_NAME_LENGTH), "Name", "The name that players pick")
        self.description = described(
            QPlainTextEdit(tabChangesFocus=True), "Description", "What players read before they deal"
        )
        self.description.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 16)
        tip = "How far apart the storms’ token totals may be. Low is strict."
        self.difference = NumberBox("Acceptable storm difference", tip, 0, MAX_DIFFERENCE)
        balances = (("for each token", EACH), ("for both together", COMBINED))
        self.balance = combo_box("Balance", "Balance each token type on its own, or their sum", balances)
        self.table = _WeightsTable("Weights", "Double-click a weight, type over it, or paste", _COLUMNS)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.table.paste_asked.connect(self.paste_asked)
        tip = (
            "Paste cells from a spreadsheet: states with their weights, or numbers from the current cell down (Ctrl+V)"
        )
        self.paste_button = button("Paste weights", tip, self.paste_asked.emit)
        self.table.rows.edit_asked.connect(self._edit_cell)
        self.choose_button = button("Select", "Select all states, or those of one storm", lambda: None)
        self._groups = QMenu(self)
        self.choose_button.setMenu(self._groups)
        self.target = combo_box("Token to set", "Which weights of the selected states to set", _TARGETS)
        self.weight = described(QLineEdit("2"), "Weight to set", "0 for never, or 0.000001 to 1,000,000")
        self.weight.setFixedWidth(64)
        self.weight.returnPressed.connect(self._set_selected)
        self.set_button = button("Set", "Give the selected states this weight", self._set_selected)
        self._count, self.problem = label(role="soft", wrap=True), Banner("error")

        fields = QFormLayout(verticalSpacing=6)
        fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        fields.addRow(label("Name", buddy=self.name), self.name)
        fields.addRow(label("Description", buddy=self.description), self.description)
        fields.addRow(
            label("Storm difference", buddy=self.difference), row(self.difference, self.balance, grow=self.balance)
        )
        setter = row(self.target, label("to"), self.weight, self.set_button, grow=self.target)
        self.setLayout(
            column(
                fields,
                self.table,
                row(self.choose_button, self._count, self.paste_button, grow=self._count),
                setter,
                self.problem,
                grow=self.table,
            )
        )
        for signal in (
            self.name.textChanged,
            self.description.textChanged,
            self.difference.valueChanged,
            self.balance.currentIndexChanged,
        ):
            signal.connect(self.changed)
        self.difference.valueChanged.connect(lambda: self.problem.say(self.difference.problem))

    def profile(self) -> Profile:
        return replace(
            self._profile,
            name=tidy(self.name.text()),
            description=tidy(self.description.toPlainText()),
            acceptable_storm_difference=self.difference.whole(),
            balance=self.balance.currentData(),
        )

    def show_profile(self, profile: Profile, board: Board) -> None:
        self._profile, self._board = profile, board
        with QSignalBlocker(self):
            self.name.setText(profile.name)
            self.description.setPlainText(profile.description)
            self.difference.setValue(profile.acceptable_storm_difference)
            self.balance.setCurrentIndex(self.balance.findData(profile.balance))
        self._groups.clear()
        groups = [("All states", board.regions), *((storm, board.regions_of(storm)) for storm in board.storms)]
        for text, regions in groups:
            self._groups.addAction(
                plain_caption(text), partial(self.select_asked.emit, [region.code for region in regions])
            )
        self._show_weights()

    def cursor_in_table(self) -> Cursor:
        cell = self.table.currentIndex()
        if not cell.isValid() or not self.table.selected_keys():
            return Cursor()
        kind = cell.column() - _FIRST_WEIGHT_COLUMN
        return Cursor(self.table.keys()[cell.row() :], kind if kind in KINDS else None)

    def show_weights_of(self, profile: Profile) -> None:
        self._profile = replace(self._profile, weights=profile.weights)
        self._show_weights()

    def show_selection(self) -> None:
        count = len(self.table.selected_keys())
        self._count.setText(f"{counted(count, 'state')} selected" if count else "or click the map, or Ctrl+click rows")
        self.set_button.setEnabled(bool(count))
        self.problem.say("")

    def _show_weights(self) -> None:
        regions = sorted(self._board.regions, key=lambda region: region.name)
        mansions, homes = self._profile.weights
        self.table.show_rows(
            [(each.code, each.name, " + ".join(each.storms), mansions[each.code], homes[each.code]) for each in regions]
        )
        self.show_selection()
        self.changed.emit()

    def _edit_cell(self, code: str, place: int, text: str) -> None:
        self._set_weights([code], (place - _FIRST_WEIGHT_COLUMN,), text)

    def _set_selected(self) -> None:
        self._set_weights(self.table.selected_keys(), _TARGETS[self.target.currentIndex()][1], self.weight.text())

    def _set_weights(self, codes: Collection[str], kinds: Collection[int], text: str) -> None:
        try:
            weight = parse_weight(text)
        except GroundplanError as error:
            self.problem.say(f"{listed(codes, most=4)} did not change. {error}")
            return
        is_everyone = set(codes) == set(self._board.by_code)
        mansions, homes = (
            weights if kind not in kinds else Weights(weight) if is_everyone else weights.with_weight(codes, weight)
            for kind, weights in enumerate(self._profile.weights)
        )
        self._profile = replace(self._profile, weights=(mansions, homes))
        self._show_weights()
