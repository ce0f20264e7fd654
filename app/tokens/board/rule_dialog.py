"""Adds a rule or changes one. It shows the rule's sentence as it is filled in, or why the board cannot have it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil
from typing import Protocol, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFormLayout, QGridLayout, QRadioButton, QWidget

from app.widgets.controls import (
    STRETCH,
    Item,
    check_box,
    column,
    combo_box,
    described,
    label,
    order_tabs,
    panel,
    plain_caption,
    row,
    rule,
    scrolling,
)
from app.widgets.dialogs import Dialog
from app.widgets.fields import Banner, NumberBox
from engine.errors import GroundplanError
from engine.text.phrases import cut_short
from engine.tokens.games.rules import Apart, EvenValues, InProportion, NoWholeGroup, Rule, TokenRange
from engine.tokens.games.token_types import MAX_TOKENS, MAX_VALUE, TokenType, capitalised
from engine.tokens.problems import rule_fault
from engine.tokens.profiles.profile import MAX_DIFFERENCE
from engine.tokens.restrictions import rule_in_words
from engine.tokens.settings import DealSettings

R = TypeVar("R")
_LONGEST_NAME = 16
_ACROSS = 3


class RuleReceiver(Protocol):
    """Takes the dialog's rule: for one evening, or as one of a game's usual rules."""

    def add_rule(self, rule: Rule, replaced: Rule | None, values: Mapping[str, int]) -> None: ...


class RulePage(QWidget):
    """The fields of one kind of rule."""

    changed = Signal()

    def __init__(self, settings: DealSettings) -> None:
        super().__init__()
        self.settings, self.words = settings, settings.game.words
        self.holder = "player" if settings.players else "type"
        self.types = [settings.types[index] for index in settings.listed_indexes]

    def rule(self) -> Rule:
        """Raises a GroundplanError that says what is still missing."""
        raise NotImplementedError

    def values(self) -> dict[str, int]:
        """By type name, if the page sets them."""
        return {}

    def number_box(self, name: str, tip: str, value: int, most: int) -> NumberBox:
        box = NumberBox(name, tip, 0, most)
        box.setValue(value)
        box.valueChanged.connect(self.changed)
        return box

    def lay_out(self, *items: Item) -> None:
        self.setLayout(column(*items, spacing=8))


class RangePage(RulePage):
    def __init__(self, settings: DealSettings, given: TokenRange | None, group: str) -> None:
        super().__init__(settings)
        game = settings.game
        regions = sorted(game.regions, key=lambda region: region.name)
        # A group's name or a region's code, and whether it is a group.
        self._places = [*((each, True) for each in game.groups), *((each.code, False) for each in regions)]
        self.place = combo_box("Where", f"The {self.words.group.one} or {self.words.region.one} to limit")
        self.place.addItems([f"{each} (the whole {self.words.group.one})" for each in game.groups])
        self.place.addItems([each.name for each in regions])
        # A type's name, and whether every type counts on its own.
        self._tokens = [(None, False), (None, True), *((each.name, False) for each in self.types)]
        self.tokens = combo_box("Which tokens", "The tokens that are counted")
        self.tokens.addItems(["All tokens together", f"Each {self.holder} separately", *map(_title, self.types)])
        if given:
            self.place.setCurrentIndex(self._places.index((given.region, given.is_group)))
            wanted = (given.token, given.is_each)
            if wanted not in self._tokens:  # A type that is not in play.
                self._tokens.append(wanted)
                self.tokens.addItem(capitalised(settings.noun_of(given).many))
            self.tokens.setCurrentIndex(self._tokens.index(wanted))
        elif group:
            self.place.setCurrentIndex(game.groups.index(group))
        self._spaces = self._count_spaces()
        self.least = self.number_box("At least", "The fewest tokens there", given.least if given else 0, MAX_TOKENS)
        self.most = self.number_box(
            "At most", "The most tokens there", given.most if given else self._spaces, MAX_TOKENS
        )
        self.place.currentIndexChanged.connect(self._place_chosen)
        self.tokens.currentIndexChanged.connect(self.changed)
        fields = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        fields.addRow(label("Where", buddy=self.place), self.place)
        fields.addRow(label("Which tokens", buddy=self.tokens), self.tokens)
        ends = row(self.least, label("and at most", buddy=self.most), self.most, STRETCH)
        fields.addRow(label("At least", buddy=self.least), ends)
        self.lay_out(fields)

    def rule(self) -> Rule:
        place, is_group = self._places[self.place.currentIndex()]
        token, is_each = self._tokens[self.tokens.currentIndex()]
        return TokenRange(place, _read(self.least), _read(self.most), token, is_group, is_each)

    def _count_spaces(self) -> int:
        game, (place, is_group) = self.settings.game, self._places[self.place.currentIndex()]
        regions = game.regions_of(place) if is_group else [game.by_code[place]]
        return min(MAX_TOKENS, sum(each.spaces for each in regions))

    def _place_chosen(self) -> None:
        """The most follows the place's spaces, until another number is typed."""
        earlier, self._spaces = self._spaces, self._count_spaces()
        if self.most.whole() == earlier:
            self.most.setValue(self._spaces)
        self.changed.emit()


class ApartPage(RulePage):
    def __init__(self, settings: DealSettings, given: Apart | None) -> None:
        super().__init__(settings)
        self.each = _radio(
            f"Every {self.holder}, each on its own", f"Only tokens of the same {self.holder} are kept apart"
        )
        self.some = _radio("Only those ticked here", "No two of these tokens touch, of the same type or not")
        self.boxes = {
            token.name: check_box(
                plain_caption(cut_short(_title(token), _LONGEST_NAME)), f"Keep {token.noun.plural} apart"
            )
            for token in self.types
        }
        for name, box in self.boxes.items():
            box.setChecked(given is not None and name in given.tokens)
            box.clicked.connect(self._ticked)
        is_each = not given.tokens if given else bool(settings.players) or len(self.types) == 1
        (self.each if is_each else self.some).setChecked(True)
        self.each.toggled.connect(self.changed)
        self.lay_out(self.each, self.some, _in_columns(list(self.boxes.values()), indent=24))

    def rule(self) -> Rule:
        if self.each.isChecked() or not self.settings.game.has_neighbours:
            return Apart()
        if names := tuple(name for name, box in self.boxes.items() if box.isChecked()):
            return Apart(names)
        raise GroundplanError("Tick the tokens that must not lie side by side.")

    def _ticked(self) -> None:
        self.some.setChecked(True)
        self.changed.emit()


class NoWholeGroupPage(RulePage):
    def __init__(self, settings: DealSettings) -> None:
        super().__init__(settings)
        self.lay_out(label(f"This holds for all {self.words.group.many} of two spaces or more.", wrap=True))

    def rule(self) -> Rule:
        return NoWholeGroup()


class InProportionPage(RulePage):
    def __init__(self, settings: DealSettings, given: InProportion | None) -> None:
        super().__init__(settings)
        tip = "By how many tokens a share may be missed"
        self.slack = self.number_box("Give or take", tip, given.slack if given else 0, MAX_TOKENS)
        about = f"Where a third of the board is, each {self.holder} has a third of its tokens, rounded down or up."
        self.lay_out(label(about, wrap=True), row(label("Give or take", buddy=self.slack), self.slack, STRETCH))

    def rule(self) -> Rule:
        return InProportion(_read(self.slack))


class EvenValuesPage(RulePage):
    def __init__(self, settings: DealSettings, given: EvenValues | None) -> None:
        super().__init__(settings)
        name, tip = "Totals may differ by", "0 gives them all the same total value"
        self.difference = self.number_box(name, tip, given.difference if given else 0, MAX_DIFFERENCE)
        self.boxes: dict[str, NumberBox] = {}
        fields: list[QWidget] = []
        for token in self.types:
            plural = token.noun.plural
            box = self.number_box(f"The value of {plural}", "What one is worth", token.value, MAX_VALUE)
            self.boxes[token.name] = box
            fields.append(
                panel(row(box, label(plain_caption(cut_short(_title(token), _LONGEST_NAME)), buddy=box), STRETCH))
            )
        difference = row(label(name, buddy=self.difference), self.difference, STRETCH)
        self.lay_out(label("What is one token of each type worth?"), _in_columns(fields), difference)

    def rule(self) -> Rule:
        return EvenValues(_read(self.difference))

    def values(self) -> dict[str, int]:
        return {name: _read(box) for name, box in self.boxes.items()}


class RuleDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        receiver: RuleReceiver,
        settings: DealSettings,
        *,
        replaced: Rule | None = None,
        group: str = "",
    ) -> None:
        super().__init__(parent, "Change this rule" if replaced else "Add a rule")
        self._receiver, self._settings, self._replaced, self._group = receiver, settings, replaced, group
        self._pages: dict[type[Rule], RulePage] = {}
        self._fields = column()
        self.kinds: dict[type[Rule], QRadioButton] = {}
        choices = QGridLayout()
        choices.setHorizontalSpacing(14)
        choices.setVerticalSpacing(2)
        choices.setColumnStretch(1, 1)
        buttons = QButtonGroup(self)
        for place, (kind, (title, about)) in enumerate(_kinds(settings).items()):
            choice = self.kinds[kind] = _radio(title, about)
            buttons.addButton(choice)
            choices.addWidget(choice, place, 0)
            choices.addWidget(label(about, "soft", wrap=True), place, 1)
        self.kinds[type(replaced) if replaced else TokenRange].setChecked(True)
        buttons.buttonToggled.connect(lambda _, is_on: self._show_page() if is_on else None)
        self.sentence, self.problem = Banner("info"), Banner("warning")
        self.add_button = self.stay_button("Change" if replaced else "Add", self._confirm, is_default=True)
        fields = scrolling(column(self._fields, STRETCH, spacing=0))
        self._show_page()
        foot = (self.sentence, self.problem, self.button_row(self.add_button))
        lines = ceil(len(settings.listed_indexes) / _ACROSS)
        self.open_with(choices, rule(), fields, *foot, grow=fields, width=620, height=390 + 34 * lines)
        self.kinds[self._kind].setFocus()

    @property
    def _kind(self) -> type[Rule]:
        return next(kind for kind, choice in self.kinds.items() if choice.isChecked())

    @property
    def page(self) -> RulePage:
        return self._pages[self._kind]

    def _make_page(self, kind: type[Rule]) -> RulePage:
        """A rule of which there can be only one starts from the one in force."""
        settings, given = self._settings, self._replaced
        if kind is TokenRange:
            return RangePage(settings, given if isinstance(given, TokenRange) else None, self._group)
        if kind is Apart:
            return ApartPage(settings, given if isinstance(given, Apart) else None)
        if kind is InProportion:
            return InProportionPage(settings, _in_force(settings, InProportion))
        if kind is EvenValues:
            return EvenValuesPage(settings, _in_force(settings, EvenValues))
        return NoWholeGroupPage(settings)

    def _show_page(self) -> None:
        if self._kind not in self._pages:
            page = self._pages[self._kind] = self._make_page(self._kind)
            page.changed.connect(self._check)
            self._fields.addWidget(page)
        for page in self._pages.values():
            page.setHidden(page is not self.page)
        if self.layout():
            order_tabs(self)
        self._check()

    def _check(self) -> None:
        try:
            made, values = self.page.rule(), self.page.values()
            settings = replace(self._settings, values=values) if values else self._settings
            fault = rule_fault(settings, made)
        except GroundplanError as error:
            fault = str(error)
        self.sentence.say("" if fault else f"{capitalised(rule_in_words(settings, made))}.")
        self.problem.say(fault)
        self.add_button.setEnabled(not fault)

    def _confirm(self) -> None:
        self.accept()
        self._receiver.add_rule(self.page.rule(), self._replaced, self.page.values())


def _kinds(settings: DealSettings) -> dict[type[Rule], tuple[str, str]]:
    """The title of each kind of rule, and what it does, in the game's words."""
    region, group = settings.game.words.region, settings.game.words.group
    holder = "player" if settings.players else "token type"
    return {
        TokenRange: ("Range", f"The least and the most tokens in one {region.one} or {group.one}."),
        Apart: ("Apart", f"Some tokens never lie in neighbouring {region.many}."),
        NoWholeGroup: (
            f"No whole {cut_short(group.one, _LONGEST_NAME)}",
            f"No {holder} holds all of one {group.one}.",
        ),
        InProportion: ("In proportion", f"Each {holder} gets a fair share of every {group.one}."),
        EvenValues: ("Even values", f"The tokens in every {group.one} are worth the same in all."),
    }


def _in_force(settings: DealSettings, kind: type[R]) -> R | None:
    return next((each for each in settings.rules if isinstance(each, kind)), None)


def _title(token: TokenType) -> str:
    return capitalised(token.noun.many)


def _radio(text: str, tip: str) -> QRadioButton:
    return described(QRadioButton(plain_caption(text)), text, tip)


def _read(box: NumberBox) -> int:
    if box.problem:
        raise GroundplanError(box.problem)
    return box.whole()


def _in_columns(widgets: Sequence[QWidget], indent: int = 0) -> QGridLayout:
    made = QGridLayout()
    made.setVerticalSpacing(4)
    made.setContentsMargins(indent, 0, 0, 0)
    for place, widget in enumerate(widgets):
        made.addWidget(widget, *divmod(place, _ACROSS))
    for across in range(_ACROSS):
        made.setColumnStretch(across, 1)
    return made
