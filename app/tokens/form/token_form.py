"""The Tokens tab's form."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFrame, QMenu, QWidget

from app.tokens.document.deal_document import DealDocument
from app.tokens.document.game_choice import GameChoice
from app.tokens.document.sources import Loaded
from app.tokens.form.game_menu import GameButton
from app.tokens.form.in_force import RangesPanel
from app.widgets.controls import (
    STRETCH,
    button,
    check_box,
    column,
    combo_box,
    delete_widgets,
    described,
    label,
    order_tabs,
    plain_caption,
    row,
    rule,
    scrolling,
    set_role,
    show_choices,
)
from app.widgets.dialogs import tell
from app.widgets.fields import Banner, NumberBox, SeedField, typos_in
from app.widgets.keys import spelled
from engine.text.phrases import counted, cut_short
from engine.tokens.games.game import Game
from engine.tokens.games.token_types import MAX_TOKENS, MAX_TYPES, TokenType
from engine.tokens.profiles.profile import Profile
from engine.tokens.settings import DealSettings

_DESCRIPTION_LINES = 4
_MOST_REASONS = 8
_LONGEST_CAPTION = "Number of mobile homes"


class CountRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.box = NumberBox("", "", 0, MAX_TOKENS)
        self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("000") + 38)
        self._caption = label(wrap=True, buddy=self.box)
        # A longer name than the USA game's wraps, and does not widen the form.
        self._caption.setMinimumWidth(self.fontMetrics().horizontalAdvance(_LONGEST_CAPTION) + 2)
        self.setLayout(row(self._caption, self.box, grow=self._caption))

    def show_type(self, token: TokenType) -> None:
        title = f"Number of {token.noun.many}"
        self._caption.setText(plain_caption(title))
        described(self.box, title, f"How many {token.noun.many} to deal")


class TokenForm(QFrame):
    def __init__(
        self,
        document: DealDocument,
        seed: SeedField,
        ranges_panel: RangesPanel,
        unsaved_work: QWidget,
        game_menu: QMenu,
        edit_profiles: Callable[[], object],
    ) -> None:
        super().__init__()
        self._document = document
        self._loaded: Loaded | None = None
        self.profile_box = combo_box("Profile", "Decides where each token is likely to go")
        self.description, self.notes = label(wrap=True), label(role="soft", wrap=True)
        # Of a fixed height, so that nothing below it moves from one profile to the next.
        about = scrolling(column(self.description, STRETCH, spacing=0))
        about.setFixedHeight(_DESCRIPTION_LINES * self.fontMetrics().lineSpacing() + 4)
        self.limits: dict[str, QCheckBox] = {}
        self._limits_layout, self._limits_rule = column(spacing=2), rule()
        self._counts = [CountRow() for _ in range(MAX_TYPES)]
        self._types: tuple[TokenType, ...] = ()
        self.ranges_panel = ranges_panel
        tip = f"Deal a new board ({spelled('Ctrl+G')})"
        self.generate_button = button("Generate", tip, document.generate, "primary")
        self.difference_note, self.problems = Banner("info", stacked=True), Banner("error")
        self.file_problems = Banner("warning", stacked=True)
        self.own_game, self.own_profile = Banner("info", stacked=True), Banner("info", stacked=True)
        self.other_games = Banner("info", stacked=True)
        self.editor_button = button("Edit profiles…", "Make, change, import and export profiles", edit_profiles)
        self.game_button = GameButton(game_menu)

        for type_index, each in enumerate(self._counts):
            each.box.valueChanged.connect(partial(self._count_typed, type_index))
        self.profile_box.currentTextChanged.connect(document.choose_profile)
        content = column(
            label("Profile", "heading", buddy=self.profile_box),
            self.profile_box,
            about,
            rule(),
            self._limits_layout,
            self._limits_rule,
            *self._counts,
            self.generate_button,
            row(label("Seed", buddy=seed), seed, grow=seed),
            self.problems,
            unsaved_work,
            self.own_game,
            self.own_profile,
            self.difference_note,
            ranges_panel.in_force,
            ranges_panel,
            self.notes,
            STRETCH,
            self.file_problems,
            self.other_games,
            margin=(12, 12, 12, 0),
            spacing=8,
        )
        foot = column(rule(), self.editor_button, self.game_button, margin=(12, 0, 12, 12))
        set_role(self, "card").setLayout(column(fields := scrolling(content), foot, grow=fields))
        # Until the game has loaded, which takes a moment.
        usual = DealSettings(Profile(""))
        counts = dict(document.form.counts)
        self._show_counts(usual.with_counts(counts.get(each.name, each.count) for each in usual.types))
        self._show_limits(usual)
        document.changed.connect(self._follow)
        self._follow()

    def _reset_difference(self) -> None:
        self._document.edit_form(replace(self._document.form, difference=None), "difference")

    @property
    def counts(self) -> dict[str, NumberBox]:
        """By type name."""
        return {token.name: each.box for token, each in zip(self._types, self._counts, strict=False)}

    def _count_typed(self, type_index: int) -> None:
        document, box, name = self._document, self._counts[type_index].box, self._types[type_index].name
        typos = typos_in(self.counts)
        if box.problem:  # First, or following the edit would wipe the text.
            document.set_typos(typos)
        if not document.settings or box.whole() != document.settings.counts[type_index]:
            document.edit_form(document.form.with_count(name, box.whole()), ("count", name))
        document.set_typos(typos)

    def _toggle_limit(self, code: str) -> None:
        request = self._document.form
        self._document.edit_form(replace(request, limits=request.limits ^ {code}))

    def _follow(self) -> None:
        loaded, settings = self._document.sources.current, self._document.settings
        if not loaded or not settings:
            return
        if loaded is not self._loaded:
            self._show_sources(loaded)
        self._show_counts(settings)
        self._show_limits(settings)
        self._show_profiles(loaded, settings.profile)
        self._show_settings(settings)

    def _show_types(self, types: tuple[TokenType, ...]) -> None:
        self._types = types
        for type_index, each in enumerate(self._counts):
            each.setHidden(type_index >= len(types))
            if type_index < len(types):
                each.show_type(types[type_index])

    def _show_counts(self, settings: DealSettings) -> None:
        if settings.types != self._types:
            self._show_types(settings.types)
        mistyped = {field for typo in self._document.typos for field in typo.fields}
        for (name, box), count in zip(self.counts.items(), settings.counts, strict=True):
            if name not in mistyped:
                with QSignalBlocker(box):
                    box.setValue(count)

    def _show_limits(self, settings: DealSettings) -> None:
        if tuple(self.limits) != settings.offered_limits:
            delete_widgets(self._limits_layout)
            self.limits = {code: self._limit_box(code) for code in settings.offered_limits}
            order_tabs(self)
        for code, box in self.limits.items():
            region = settings.game.by_code.get(code)
            box.setText(plain_caption(f"Limit {cut_short(settings.game.called(code), 12)} to 1 of each"))
            described(box, box.text(), f"{region.name if region else code} gets at most one token of each type")
            box.setChecked(code in self._document.form.limits)
            box.setEnabled(region is not None)
        self._limits_rule.setVisible(bool(self.limits))

    def _limit_box(self, code: str) -> QCheckBox:
        self._limits_layout.addWidget(box := check_box("", ""))
        box.clicked.connect(lambda: self._toggle_limit(code))
        return box

    def _show_sources(self, loaded: Loaded) -> None:
        self._loaded, library = loaded, loaded.library
        self.game_button.show_game(loaded.game.name)
        self._offer_todays_game(loaded)
        self._explain_other_profiles(library.reasons_not_offered(loaded.game))
        problems = [*filter(None, [loaded.game_problem, loaded.games.problem]), *library.problems]
        show = partial(tell, self, "Files that did not load", "\n\n".join(problems[:_MOST_REASONS]))
        summary = problems[0] if len(problems) == 1 else f"{counted(len(problems), 'file')} did not load."
        self.file_problems.say(summary if problems else "", "Show why" if problems[1:] else "", show)

    def _explain_other_profiles(self, reasons: list[str]) -> None:
        summary = f"{counted(len(reasons), 'profile')} for another board {'are' if reasons[1:] else 'is'} not offered."
        show = partial(tell, self, "Profiles for other boards", "\n\n".join(reasons[:_MOST_REASONS]))
        self.other_games.say(summary if reasons else "", "Show why", show)

    def _offer_todays_game(self, loaded: Loaded) -> None:
        """A saved set-up brings its own copy of a game whose file has changed or gone."""
        today, words = loaded.games.find(loaded.game.name), "This is the set-up’s game."
        if not isinstance(loaded.game_source, Game):
            self.own_game.say("")
        elif today:
            use = partial(GameChoice(self._document).use, today.path or today.name)
            self.own_game.say(f"{words} Yours differs.", "Use my game", use)
        else:
            self.own_game.say(f"{words} To keep it, edit and save it.")

    def _show_profiles(self, loaded: Loaded, chosen: Profile) -> None:
        """A set-up brings its own copy of a profile that is missing or different here."""
        names, own = loaded.offered_profiles(chosen.name), self._document.form.own_profile
        names += [own.name] if own else []
        show_choices(self.profile_box, {name: name for name in names}, chosen.name)
        mine, words = loaded.library.find(chosen.name), "This is the set-up’s profile."
        if not own or own.name != chosen.name or (mine and mine.rules == own.rules):
            self.own_profile.say("")
        elif mine:
            use = partial(self._document.choose_my_profile, mine.name)
            self.own_profile.say(f"{words} Yours differs.", "Use my profile", use)
        else:
            self.own_profile.say(f"{words} To keep it, edit and save it.")

    def _show_settings(self, settings: DealSettings) -> None:
        profile, difference = settings.profile, settings.difference
        self.description.setText(profile.description)
        self.notes.setText("\n".join((*profile.notes[:3], *settings.game.notes[:3])))
        self.notes.setVisible(bool(self.notes.text()))
        group = settings.game.words.group.one
        wider = f"The {group} difference is {difference}, not this profile’s {profile.acceptable_group_difference}."
        self.difference_note.say("" if difference is None else wider, "Reset", self._reset_difference)
        self.problems.say("\n".join(typo.message for typo in self._document.typos))
