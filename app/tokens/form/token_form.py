"""The Tokens tab's form."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QMenu, QScrollArea, QSizePolicy, QWidget

from app.tokens.document.deal_commands import DealCommands
from app.tokens.document.deal_document import DealDocument
from app.tokens.document.game_choice import GameChoice
from app.tokens.document.sources import Loaded
from app.tokens.form.counts import Counts
from app.tokens.form.in_force import InForce
from app.widgets.controls import (
    STRETCH,
    button,
    check_box,
    column,
    combo_box,
    content_height,
    delete_widgets,
    described,
    label,
    order_tabs,
    panel,
    plain_caption,
    row,
    rule,
    scrolling,
    set_role,
    show_choices,
)
from app.widgets.dialogs import tell
from app.widgets.fields import Banner, SeedField
from app.widgets.keys import spelled
from app.widgets.theme import letter_height
from engine.text.phrases import counted, cut_short
from engine.tokens.games.game import Game
from engine.tokens.pinning import has_room_to_redeal
from engine.tokens.profiles.profile import Profile
from engine.tokens.settings import DealSettings

_DESCRIPTION_LINES, _FEWER_LINES = 4, 2
_MOST_REASONS = 8
_SPACING = 8
# In lines of text: what the settings above Generate, and the rules below it, keep where both must scroll.
_LINES_ABOVE, _LINES_BELOW = 19, 5


def _uncut_height(area: QScrollArea, most: int) -> int:
    """The greatest height, up to `most`, at which the area's edge slices no control, text or banner."""
    if not (content := area.widget()) or content_height(area) <= most:
        return content_height(area)
    whole = (each for each in content.findChildren(QWidget) if isinstance(each, Banner) or not each.layout())
    spans = [(each.mapTo(content, QPoint()).y(), each.height()) for each in whole if each.isVisibleTo(content)]
    edge = most
    for top, height in sorted(spans, reverse=True):
        if top < edge < top + height:
            edge = top
    return edge or most


class TokenForm(QFrame):
    """What stands above Generate and what stands below Save scroll apart, so that those two stay in sight."""

    def __init__(
        self,
        document: DealDocument,
        seed: SeedField,
        unsaved_work: QWidget,
        save: Callable[[], object],
        edit_profiles: Callable[[], object],
    ) -> None:
        super().__init__()
        self._document, self._commands = document, DealCommands(document)
        self._loaded: Loaded | None = None
        self.profile_box = combo_box("Profile", "Decides where each token is likely to go")
        self.description, self.notes = label(wrap=True), label(role="soft", wrap=True)
        # Of a fixed height, so that nothing below it moves from one profile to the next.
        self._about = scrolling(column(self.description, STRETCH, spacing=0))
        self._fit_description(_DESCRIPTION_LINES)
        self.limits: dict[str, QCheckBox] = {}
        self._limits_layout, self._limits_rule = column(spacing=2), rule()
        self.tokens, self.in_force = Counts(document), InForce(document)
        self.more_counts = label(role="alert")
        self.more_counts.hide()
        self.hint = label(role="soft", wrap=True)
        self.redeal_button = button("Re-deal", "Deal one token type again, and keep the others", lambda: None)
        self.redeal_button.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(partial(self._offer_types, menu))
        self.save_button = button("Save…", f"Keep this set-up, with a name and notes ({spelled('Ctrl+S')})", save)
        self._after_deal = panel(row(self.redeal_button, self.save_button))
        tip = "Deal again, with no token where it stood in the newest saved set-up of this game, or else on screen"
        self.unlike_button = button("Not like the last game", tip, self._commands.avoid_last_game)
        tip = f"Deal a new board ({spelled('Ctrl+G')})"
        self.generate_button = button("Generate", tip, document.generate, "primary")
        self.difference_note, self.problems = Banner("info", stacked=True), Banner("error")
        self.file_problems = Banner("warning", stacked=True)
        self.own_game, self.own_profile = Banner("info", stacked=True), Banner("info", stacked=True)
        self.other_games = Banner("info", stacked=True)
        self.editor_button = button("Edit profiles…", "Make, change, import and export profiles", edit_profiles)

        self.profile_box.currentTextChanged.connect(document.choose_profile)
        self._about_rule = rule()
        self._above_layout = column(
            label("Profile", "heading", buddy=self.profile_box),
            self.profile_box,
            self._about,
            self._about_rule,
            self._limits_layout,
            self._limits_rule,
            self.tokens,
            margin=(12, 12, 12, 0),
            spacing=_SPACING,
        )
        actions = column(
            self.more_counts,
            self.generate_button,
            row(label("Seed", buddy=seed), seed, grow=seed),
            self._after_deal,
            margin=(12, 0, 12, 0),
            spacing=_SPACING,
        )
        self._below_layout = column(
            self.problems,
            unsaved_work,
            self.own_game,
            self.own_profile,
            self.difference_note,
            self.in_force,
            self.unlike_button,
            self.hint,
            self.notes,
            STRETCH,
            self.file_problems,
            self.other_games,
            margin=(12, 0, 12, 0),
            spacing=_SPACING,
        )
        foot = column(rule(), self.editor_button, margin=(12, 0, 12, 12))
        self._above, self._below = scrolling(self._above_layout), scrolling(self._below_layout)
        layout = column(self._above, actions, self._below, foot, spacing=_SPACING, grow=self._below)
        layout.setStretchFactor(self._above, 1000)  # It takes all that `_share_height` allows it.
        set_role(self, "card").setLayout(layout)
        for area in (self._above, self._below):
            area.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
            area.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
            if content := area.widget():
                content.installEventFilter(self)
        self._above.verticalScrollBar().valueChanged.connect(self._count_hidden)
        self._above.verticalScrollBar().rangeChanged.connect(self._count_hidden)
        # Until the game has loaded, which takes a moment.
        usual = DealSettings(Profile(""))
        counts = dict(document.form.counts)
        self.tokens.follow(usual.with_counts(counts.get(each.name, each.count) for each in usual.types))
        self._show_limits(usual)
        document.changed.connect(self._follow)
        self._follow()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._share_height()
        elif event.type() == QEvent.Type.Resize:  # Its text wraps anew, as when a scroll bar comes.
            QTimer.singleShot(0, self, self._share_height)
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_height()

    def _share_height(self) -> None:
        # The scroll area would make room for more only later, and until then its parts are squeezed.
        if (content := self._below.widget()) and content.height() < content_height(self._below):
            content.resize(content.width(), content_height(self._below))
        for layout in filter(None, (self.layout(), self._below_layout)):
            layout.activate()
        # Room is held for the buttons that come with the first deal, so that Generate stays where it is.
        to_come = self._after_deal.sizeHint().height() + _SPACING if self._after_deal.isHidden() else 0
        room, line = self._above.height() + self._below.height() - to_come, letter_height(self.font())
        note = self.more_counts.sizeHint().height() + _SPACING
        room += 0 if self.more_counts.isHidden() else note
        # The settings are shown whole if they can be, since a list of counts that is cut looks complete.
        needed, spare = content_height(self._above), room - _LINES_BELOW * line
        kept = needed if needed <= spare else min(_LINES_ABOVE * line, spare)
        # The lower area needs room only down to the end of the rules in force. The rest of it may scroll.
        most = max(kept, room - self.in_force.geometry().bottom() - 1)
        self.more_counts.setVisible(is_cut := needed > most and bool(self.tokens.boxes))
        if is_cut:
            room, most = room - note, most - note
        height = max(_uncut_height(self._above, most), self._above.minimumHeight())
        self._above.setMaximumHeight(height)
        below = room + to_come - height
        cut = below - _uncut_height(self._below, below) if content_height(self._below) > below else 0
        self._below.setViewportMargins(0, 0, 0, cut)
        self._count_hidden()

    def _count_hidden(self) -> None:
        port = self._above.viewport()
        middles = [box.mapTo(port, box.rect().center()).y() for box in self.tokens.boxes.values()]
        below, above = sum(y > port.height() for y in middles), sum(y < 0 for y in middles)
        self.more_counts.setText(f"▼ {below} more" if below else f"▲ {above} more" if above else "")

    def _fit_description(self, lines: int) -> None:
        self._about.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 4)

    def _reset_difference(self) -> None:
        self._document.edit_form(replace(self._document.form, difference=None), "difference")

    def _toggle_limit(self, code: str) -> None:
        request = self._document.form
        self._document.edit_form(replace(request, limits=request.limits ^ {code}))

    def _follow(self) -> None:
        loaded, settings = self._document.sources.current, self._document.settings
        self._show_next_steps()
        if not loaded or not settings:
            return
        if loaded is not self._loaded:
            self._show_sources(loaded)
        self.tokens.follow(settings)
        self.in_force.follow(settings)
        self._fit_description(_DESCRIPTION_LINES if self.tokens.is_plain else _FEWER_LINES)
        # Other games have more to show, and so are set closer.
        self._about_rule.setVisible(self.tokens.is_plain)
        self._above_layout.setSpacing(_SPACING if self.tokens.is_plain else _SPACING // 2)
        self._show_limits(settings)
        self._show_profiles(loaded, settings.profile)
        self._show_settings(settings)

    def _show_next_steps(self) -> None:
        """Re-deal, Save and the hint appear with the first deal."""
        document, settings = self._document, self._document.settings
        has_dealt = bool(document.result or document.library.entries)
        self._after_deal.setVisible(has_dealt)
        self.unlike_button.setVisible(has_dealt)
        self.save_button.setEnabled(document.result is not None)
        self.hint.setVisible(has_dealt and not (settings and (settings.ranges or settings.rules)))
        if settings:
            self.redeal_button.setEnabled(self._commands.dealt is not None and len(settings.listed_indexes) > 1)
            self.hint.setText(f"Click any {settings.game.words.region.one} to pin it, veto it or give it a range.")

    def _offer_types(self, menu: QMenu) -> None:
        menu.clear()
        settings, dealt = self._document.settings, self._commands.dealt
        if not settings or not dealt:
            return
        for index in settings.listed_indexes:
            if has_room_to_redeal(settings, dealt, index):
                noun = settings.types[index].noun
                text = f"Only {noun.one}" if settings.players else f"Only the {noun.plural}"
                menu.addAction(plain_caption(text), partial(self._commands.redeal, index))
        if menu.isEmpty():
            who = "player’s tokens" if settings.players else "type"
            menu.addAction(f"The board is full, so one {who} cannot move alone").setEnabled(False)
            menu.addAction("Generate a whole new deal", self._document.generate)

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
        if self._loaded and self._loaded.game.name != loaded.game.name:
            for area in (self._above, self._below):
                area.verticalScrollBar().setValue(0)
        self._loaded, library = loaded, loaded.library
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
        # Fully Random's own words are that it takes no care of the groups, but most rules do.
        is_bound = profile.is_fully_random and settings.rules and settings.game.groups
        self.description.setText("Random, within the rules in force." if is_bound else profile.description)
        notes = profile.notes_for(each.noun for each in settings.types)
        self.notes.setText("\n".join((*notes[:3], *settings.game.notes[:3])))
        self.notes.setVisible(bool(self.notes.text()))
        group = settings.game.words.group.one
        wider = f"The {group} difference is {difference}, not this profile’s {profile.acceptable_group_difference}."
        self.difference_note.say("" if difference is None else wider, "Reset", self._reset_difference)
        self.problems.say("\n".join(typo.message for typo in self._document.typos))
