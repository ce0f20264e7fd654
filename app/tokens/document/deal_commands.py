"""The commands that steer the next deal: pin, veto, set a range, deal one type again, and avoid the last game."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from app.tokens.document.deal_document import DealDocument
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.storage.labels import SetupEntry
from engine.text.phrases import quoted
from engine.tokens.deal import Deal
from engine.tokens.formats.deal_record import deal_from_record
from engine.tokens.games.rules import TokenRange
from engine.tokens.pinning import clear_region, pin_region, redeal_type, set_range, unlike, veto_region
from engine.tokens.restrictions import without_ranges
from engine.tokens.settings import DealSettings

# So many of the newest set-ups are searched for one of this game.
_RECENT_SETUPS = 100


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

    def clear(self, ranges: Iterable[TokenRange]) -> None:
        if settings := self._document.settings:
            self._document.change_settings(without_ranges(settings, ranges))

    def redeal(self, type_index: int) -> None:
        if (settings := self._document.settings) and self.dealt:
            self._document.deal_once(redeal_type(settings, self.dealt, type_index))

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
            return unlike(settings, last, progress), name

        def done(outcome: tuple[DealSettings, str]) -> None:
            avoiding, name = outcome
            if document.settings != settings:
                return
            words = f"As far as the rules allow, no token stands where it did in {name}."
            if avoiding == settings:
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

    def _change(self, settings: DealSettings) -> None:
        self._document.change_settings(settings)
        if not self._document.shows_odds:
            self._document.services.say("Press Generate to deal the rest again.")


def _is_same_game(first: DealSettings, second: DealSettings) -> bool:
    """A game stays the same game when its rules are edited, or when it is renamed."""
    return first.game.name == second.game.name or first.game.regions == second.game.regions
