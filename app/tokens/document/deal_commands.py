"""The commands that steer the next deal: its rules and types, dealing one type again, and avoiding the last game."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from app.tokens.document.deal_document import DealDocument
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.storage.labels import SetupEntry
from engine.text.phrases import quoted
from engine.tokens.deal import Deal
from engine.tokens.formats.deal_record import deal_from_record
from engine.tokens.games.rules import Apart, Rule, TokenRange
from engine.tokens.games.token_types import find_type_index
from engine.tokens.pinning import clear_region, pin_region, redeal_type, set_range, unlike, veto_region
from engine.tokens.restrictions import Restriction, lifted
from engine.tokens.settings import DealSettings

# So many of the newest set-ups are searched for one of this game.
_RECENT_SETUPS = 100
_RULE_ADDED = "Press Generate to deal with this rule."


class TypedType(NamedTuple):
    name: str
    number: int
    value: int
    # Empty for a new type.
    earlier_name: str = ""


class DealCommands:
    def __init__(self, document: DealDocument) -> None:
        self._document = document

    @property
    def dealt(self) -> Deal | None:
        """The deal on screen, if it is of the form's game."""
        shown, settings = self._document.result, self._document.settings
        return shown.dealt if shown and settings and _is_same_game(shown.dealt.settings, settings) else None

    def pin(self, code: str) -> None:
        if (settings := self._document.settings) and self.dealt:
            self._change(pin_region(settings, self.dealt, code))

    def veto(self, code: str) -> None:
        if settings := self._document.settings:
            self._change(veto_region(settings, code))

    def set_ranges(self, code: str, ranges: Iterable[TokenRange]) -> None:
        """Replace all the ranges of this region."""
        if settings := self._document.settings:
            settings = clear_region(settings, code)
            for each in ranges:
                settings = set_range(settings, each)
            self._change(settings)

    def add_rule(self, rule: Rule, replaced: Rule | None = None, values: Mapping[str, int] | None = None) -> None:
        """It takes the place of `replaced`, and of a rule that differs from it only in its numbers."""
        if not (settings := self._document.settings):
            return
        rules = [
            rule if each == replaced or differs_only_in_numbers(each, rule) else each
            for each in (*settings.ranges, *settings.rules, rule)
        ]
        settings = replace(settings, ranges=(), rules=rules)
        self._change(_with_values(settings, values) if values else settings, _RULE_ADDED)

    def lift(self, restrictions: Sequence[Restriction]) -> None:
        if settings := self._document.settings:
            self._document.change_settings(lifted(settings, restrictions))

    def restore_usual_rules(self) -> None:
        self._document.edit_form(replace(self._document.form, rules=None, ranges=()))

    def set_types(self, types: Sequence[TypedType]) -> None:
        """Those of the game's own types that are not among them get no tokens. Rules follow a type that is renamed."""
        document = self._document
        if not (settings := document.settings):
            return
        rules = [_renamed(rule, types) for rule in (*settings.ranges, *settings.rules)]
        tokens = {each.name: 0 for each in settings.game.types} | {each.name: each.number for each in types}
        settings = replace(settings, players=0, tokens=tokens, ranges=(), rules=list(filter(None, rules)))
        document.typos = []
        self._change(_with_values(settings, {each.name: each.value for each in types}), "Press Generate to deal them.")

    def redeal(self, type_index: int) -> None:
        if (settings := self._document.settings) and self.dealt:
            self._document.deal_once(redeal_type(replace(settings, is_always_counted=False), self.dealt, type_index))

    def avoid_last_game(self) -> None:
        """The last game is the newest saved set-up of this game, or else the deal on screen."""
        document, on_screen = self._document, self.dealt
        if not (settings := document.settings):
            return
        entries = list(document.library.entries.values())

        def work(progress: Progress) -> tuple[DealSettings, str]:
            last, name = self._last_saved(entries, settings, progress) or (on_screen, "the board before")
            if not last:
                raise GroundplanError("No set-up of this game is saved, and none is on screen. Deal one first.")
            return unlike(replace(settings, is_always_counted=False), last, progress), name

        def done(outcome: tuple[DealSettings, str]) -> None:
            avoiding, name = outcome
            if document.settings != settings:
                return
            words = f"As far as the rules allow, no token stands where it did in {name}."
            if avoiding.ranges == settings.ranges:
                words = f"Nothing more could be kept from where it stood in {name}."
            document.deal_once(avoiding, words)

        document.services.jobs.start("Avoiding the last game", work, done, lane="last game")

    def _last_saved(
        self, entries: list[SetupEntry], settings: DealSettings, progress: Progress
    ) -> tuple[Deal, str] | None:
        for entry in islice(entries, _RECENT_SETUPS):
            progress(0)
            with suppress(GroundplanError):  # A damaged set-up says so when it is opened.
                dealt = deal_from_record(self._document.library.store.load(entry.id)[0].record["deal"])
                if _is_same_game(dealt.settings, settings):
                    return dealt, quoted(entry.name)
        return None

    def _change(self, settings: DealSettings, message: str = "Press Generate to deal the rest again.") -> None:
        self._document.change_settings(settings)
        if not self._document.shows_odds:
            self._document.services.say(message)


def differs_only_in_numbers(first: Rule, second: Rule) -> bool:
    if isinstance(first, TokenRange) and isinstance(second, TokenRange):
        return replace(first, least=second.least, most=second.most) == second
    return type(first) is type(second) and not isinstance(first, Apart)


def _with_values(settings: DealSettings, values: Mapping[str, int]) -> DealSettings:
    """Only those that are not the game's own are kept, so that a later edit of the game shows."""
    own = replace(settings, values={}).types
    named = {own[index]: value for name, value in values.items() if (index := find_type_index(own, name)) is not None}
    return replace(settings, values={each.name: value for each, value in named.items() if value != each.value})


def _renamed(rule: Rule, types: Sequence[TypedType]) -> Rule | None:
    """None if it is about types that have all been taken out."""
    names = {each.earlier_name: each.name for each in types}
    if isinstance(rule, TokenRange) and rule.token is not None:
        return replace(rule, token=names[rule.token]) if rule.token in names else None
    if isinstance(rule, Apart) and rule.tokens:
        kept = tuple(names[each] for each in rule.tokens if each in names)
        return Apart(kept) if kept else None
    return rule


def _is_same_game(first: DealSettings, second: DealSettings) -> bool:
    """A game stays the same game when its rules are edited, or when it is renamed."""
    return first.game.name == second.game.name or first.game.regions == second.game.regions
