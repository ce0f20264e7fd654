"""The fields of one profile in the editor."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import NamedTuple, cast

from PySide6.QtCore import QSignalBlocker, QSize, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QFormLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from app.widgets.controls import button, column, combo_box, described, label, plain_caption, row
from app.widgets.fields import Banner, NumberBox, report_cut_text
from app.widgets.keys import ADDING_KEY, spelled
from app.widgets.tables import Column, Index, SortableTable
from app.widgets.theme import letter_height
from engine.errors import GroundplanError
from engine.text.names import tidy
from engine.text.numbers import plain_number
from engine.text.phrases import cut_short, listed
from engine.tokens.games.game import MAX_GROUPS, Game
from engine.tokens.games.token_types import capitalised
from engine.tokens.profiles.pasting import Cursor
from engine.tokens.profiles.profile import (
    COMBINED,
    EACH,
    MAX_DIFFERENCE,
    MAX_NAME_LENGTH,
    Profile,
    Spread,
    Weights,
    parse_weight,
)
from engine.tokens.profiles.spread_words import APART, TOGETHER

_USUAL_SPREAD = 2
_LONGEST_WORD = 16

FIRST_WEIGHT_COLUMN = 2
_LONGEST_TITLE = 14
_LONGEST_NAME = 22
_LONGEST_GROUPS = 19
# With more types, the table scrolls sideways and leaves the odds their room.
_TYPES_IN_SIGHT = 4


class Cell(NamedTuple):
    code: str
    column: int
    text: str


class _WeightDelegate(QStyledItemDelegate):
    # At each key, and when the typing ends.
    typed = Signal()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        line = super().createEditor(parent, option, index)
        cast(QLineEdit, line).textEdited.connect(self.typed)
        return line

    def destroyEditor(self, editor: QWidget, index: Index) -> None:
        super().destroyEditor(editor, index)
        self.typed.emit()


class WeightsTable(SortableTable):
    """A row for each region, and a weight column for each of the game's token types."""

    paste_asked = Signal()

    def __init__(self) -> None:
        super().__init__("Weights", "Double-click a weight, type over it, or paste", ())
        self.verticalHeader().setDefaultSectionSize(letter_height(self.font()) + 3)
        # Where the screen is too narrow, the table scrolls sideways and the names stay readable.
        self.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("0") * 9)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste_asked.emit()
        else:
            super().keyPressEvent(event)

    def show_weights(self, profile: Profile, game: Game) -> None:
        self.set_columns(self._columns(game))
        self.updateGeometry()
        by_type = [profile.weights_of(each.noun) for each in game.types]
        rows = [
            (region.code, region.name, " + ".join(region.groups), *(weights[region.code] for weights in by_type))
            for region in sorted(game.regions, key=lambda region: region.name)
        ]
        self.show_rows(rows)

    def sizeHint(self) -> QSize:
        """With room for the regions' names and a scroll bar."""
        fixed = sum(self.columnWidth(place) for place in range(1, len(self.rows.columns))[: 1 + _TYPES_IN_SIGHT])
        names = self.fontMetrics().horizontalAdvance("District of Columbia")
        return QSize(fixed + names + 36, super().sizeHint().height())

    def _columns(self, game: Game) -> list[Column]:
        def widest(*texts: str) -> str:
            return max(texts, key=self.fontMetrics().horizontalAdvance)

        region, group, *tokens = (
            cut_short(noun.label, _LONGEST_TITLE)
            for noun in (game.words.region, game.words.group, *(each.noun for each in game.types))
        )
        groups = {cut_short(" + ".join(each.groups), _LONGEST_GROUPS) for each in game.regions}
        # Beside so many columns, the names would get no spare room.
        names = [cut_short(each.name, _LONGEST_NAME) for each in game.regions if len(tokens) > _TYPES_IN_SIGHT]
        return [
            Column(region, sample=widest(region, *names) + "0" if names else ""),
            Column(group, sample=widest(group, *groups) + "0"),
            *(
                Column(title, plain_number, is_number=True, is_editable=True, sample=widest(title + "0", "00.000000"))
                for title in tokens
            ),
        ]


class ProfileFields(QWidget):
    changed = Signal()
    cell_typed = Signal()
    select_asked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._profile, self._game = Profile(""), Game(())
        self.name = described(QLineEdit(maxLength=MAX_NAME_LENGTH), "Name", "The name that players pick")
        report_cut_text(self.name)
        tip = "What players read before they deal"
        self.description = described(QPlainTextEdit(tabChangesFocus=True), "Description", tip)
        self.description.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 16)
        # Whatever has the game's words in it is named in `_show_words`.
        self.difference = NumberBox("", "", 0, MAX_DIFFERENCE)
        balances = (("for each token", EACH), ("", COMBINED))
        self.balance = combo_box("Balance", "Balance each token type on its own, or their sum", balances)
        self.spread = combo_box("Spread", "", (("Off", None), ("Apart", APART), ("Together", TOGETHER)))
        self.spread_groups = NumberBox("", "", 1, MAX_GROUPS)
        self._difference_label, self._spread_unit = label(buddy=self.difference), label()
        self.accepted_note = Banner("info")
        self.table = WeightsTable()
        self.paste_button = button("Paste weights", "", self.table.paste_asked.emit)
        self.table.rows.edit_asked.connect(self._edit_cell)
        self.table.setItemDelegate(delegate := _WeightDelegate(self.table))
        delegate.typed.connect(self.cell_typed)
        self.choose_button = button("Select", "", lambda: None)
        self._groups = QMenu(self)
        self.choose_button.setMenu(self._groups)
        self.target = combo_box("Token to set", "")
        self.weight = described(QLineEdit("2"), "Weight to set", "0 for never, or 0.000001 to 1,000,000")
        self.weight.setFixedWidth(64)
        self.weight.returnPressed.connect(self._set_selected)
        self.set_button = button("Set", "", self._set_selected)
        self._count, self.problem = label(role="soft", wrap=True), Banner("error")

        fields = QFormLayout(verticalSpacing=4)
        fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        fields.addRow(label("Name", buddy=self.name), self.name)
        fields.addRow(label("Description", buddy=self.description), self.description)
        fields.addRow(self._difference_label, row(self.difference, self.balance, grow=self.balance))
        spread = row(self.spread, self.spread_groups, self._spread_unit, grow=self._spread_unit)
        fields.addRow(label("Spread", buddy=self.spread), spread)
        setter = row(self.target, label("to"), self.weight, self.set_button, grow=self.target)
        chooser = row(self.choose_button, self._count, self.paste_button, grow=self._count)
        parts = (fields, self.accepted_note, self.table, chooser, setter, self.problem)
        self.setLayout(column(*parts, spacing=4, grow=self.table))
        for signal in (self.name.textChanged, self.description.textChanged, self.balance.currentIndexChanged):
            signal.connect(self.changed)
        for signal in (self.difference.valueChanged, self.spread.currentIndexChanged, self.spread_groups.valueChanged):
            signal.connect(self._rules_edited)

    @property
    def typo(self) -> str:
        """What is wrong with the number that is in force."""
        return (self.spread_groups if self.spread.currentData() else self.difference).problem

    @property
    def open_cell(self) -> Cell | None:
        """The weight that is being typed. The profile takes it only once it is finished."""
        index = self.table.currentIndex()
        if isinstance(line := self.table.indexWidget(index), QLineEdit) and line.isModified():
            return Cell(self.table.keys()[index.row()], index.column(), line.text())
        return None

    def type_in(self, cell: Cell) -> None:
        if cell.code in self.table.keys() and cell.column < self.table.rows.columnCount():  # noqa: SIM118 - no dict
            index = self.table.rows.index(self.table.keys().index(cell.code), cell.column)
            self.table.setCurrentIndex(index)
            self.table.edit(index)
            if isinstance(line := self.table.indexWidget(index), QLineEdit):
                line.selectAll()
                line.insert(cell.text)

    def end_typing(self) -> None:
        if line := self.table.indexWidget(self.table.currentIndex()):
            self.table.commitData(line)
            self.table.closeEditor(line, QStyledItemDelegate.EndEditHint.NoHint)

    def profile(self) -> Profile:
        mode = self.spread.currentData()
        return replace(
            self._profile,
            name=tidy(self.name.text()),
            description=tidy(self.description.toPlainText()),
            acceptable_group_difference=self.difference.whole(),
            balance=self.balance.currentData(),
            spread=Spread(self.spread_groups.whole(), mode == TOGETHER) if mode else None,
        )

    def show_profile(self, profile: Profile, game: Game) -> None:
        self._profile, spread = profile, profile.spread
        with QSignalBlocker(self):
            self.name.setText(profile.name)
            self.description.setPlainText(profile.description)
            self.difference.setValue(profile.acceptable_group_difference)
            self.balance.setCurrentIndex(self.balance.findData(profile.balance))
            self.spread.setCurrentIndex(self.spread.findData(TOGETHER if spread.is_shared else APART) if spread else 0)
            self.spread_groups.setValue(spread.groups if spread else _USUAL_SPREAD)
        self._show_game(game)

    def show_accepted(self, difference: int | None) -> None:
        """A difference that the deals use in place of the one in the box."""
        if difference is None:
            self.accepted_note.say("")
        else:
            words = f"Your deals and this map use the difference of {difference} that you accepted."
            self.accepted_note.say(
                words, f"Put {difference} in the profile", partial(self.difference.setValue, difference)
            )

    def follow_game(self, game: Game) -> None:
        """The game's file may change while a profile is being edited."""
        if game != self._game:
            self._show_game(game)

    def cursor_in_table(self) -> Cursor:
        cell = self.table.currentIndex()
        if not cell.isValid() or not self.table.selected_keys():
            return Cursor()
        type_index = cell.column() - FIRST_WEIGHT_COLUMN
        return Cursor(self.table.keys()[cell.row() :], type_index if type_index >= 0 else None)

    def show_weights_of(self, profile: Profile) -> None:
        self._profile = replace(self._profile, weights=profile.weights)
        self._show_weights()

    def show_selection(self) -> None:
        count = len(self.table.selected_keys())
        advice = f"or click the map, or {ADDING_KEY}+click rows"
        self._count.setText(f"{self._game.words.region.counted(count)} selected" if count else advice)
        self.set_button.setEnabled(bool(count))
        self.problem.say("")

    def _show_game(self, game: Game) -> None:
        if game != self._game:
            self._game = game
            self._show_words()
            self._list_targets()
            self._list_groups()
        self._show_spread()
        self._show_weights()

    def _show_words(self) -> None:
        regions, group = self._game.words.region.many, self._game.words.group
        self._difference_label.setText(plain_caption(f"{cut_short(capitalised(group.one), _LONGEST_WORD)} difference"))
        tip = f"How far apart the token totals of the {group.many} may be. Low is strict."
        described(self.difference, f"Acceptable {group.one} difference", tip)
        self.balance.setItemText(1, f"for {'both' if len(self._game.types) == 2 else 'all'} together")
        stacking = f"Stack the tokens in {group.many} that are picked at random, with no balance."
        modes = f"Apart gives each token its own {group.many}, and Together has them share."
        described(self.spread, "Spread", f"{stacking} {modes}")
        described(self.spread_groups, f"Number of {group.many}", f"How many {group.many} the tokens are stacked in")
        tip = f"Paste cells from a spreadsheet: {regions} with their weights, or numbers from the current cell down"
        described(self.paste_button, "Paste weights", f"{tip} ({spelled('Ctrl+V')})")
        described(self.choose_button, "Select", f"Select all {regions}, or those of one {group.one}")
        described(self.target, "Token to set", f"Which weights of the selected {regions} to set")
        described(self.set_button, "Set", f"Give the selected {regions} this weight")

    def _list_targets(self) -> None:
        types = self._game.types
        self.target.clear()
        self.target.addItems([f"{each.noun.label} weight" for each in types])
        if len(types) > 1:
            self.target.addItem("Both weights" if len(types) == 2 else "All weights")

    def _list_groups(self) -> None:
        game = self._game
        self._groups.clear()
        groups = [(group, game.regions_of(group)) for group in game.groups]
        for text, regions in [(f"All {game.words.region.many}", list(game.regions)), *groups]:
            codes = [region.code for region in regions]
            self._groups.addAction(plain_caption(text), partial(self.select_asked.emit, codes))

    def _rules_edited(self) -> None:
        self._show_spread()
        self.problem.say(self.typo)
        self.changed.emit()

    def _show_spread(self) -> None:
        """A stacked deal has no balance."""
        mode, group = self.spread.currentData(), self._game.words.group
        for widget in (self._difference_label, self.difference, self.balance):
            widget.setEnabled(not mode)
        self.spread_groups.setEnabled(bool(mode))
        self._spread_unit.setEnabled(bool(mode))
        word = cut_short(group.one if self.spread_groups.whole() == 1 else group.many, _LONGEST_WORD)
        self._spread_unit.setText(word + {APART: " for each token", TOGETHER: " for all tokens"}.get(mode, ""))

    def _show_weights(self) -> None:
        self.table.show_weights(self._profile, self._game)
        self.show_selection()
        self.changed.emit()

    def _edit_cell(self, code: str, place: int, text: str) -> None:
        self._set_weights([code], (place - FIRST_WEIGHT_COLUMN,), text)

    def _set_selected(self) -> None:
        every, target = range(len(self._game.types)), self.target.currentIndex()
        self._set_weights(self.table.selected_keys(), (target,) if target in every else every, self.weight.text())

    def _set_weights(self, codes: Collection[str], type_indexes: Collection[int], text: str) -> None:
        try:
            weight = parse_weight(text)
        except GroundplanError as error:
            self.problem.say(f"{listed(codes, most=4)} did not change. {error}")
            return
        is_everyone = set(codes) == set(self._game.by_code)
        for token in (self._game.types[index].noun for index in type_indexes):
            weights = Weights(weight) if is_everyone else self._profile.weights_of(token).with_weight(codes, weight)
            self._profile = self._profile.with_weights(token, weights)
        self._show_weights()
