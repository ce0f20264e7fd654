"""From settings and a seed to a deal."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import mul

from engine.progress import Progress, no_progress
from engine.seeds import Stream, settle_seed
from engine.text.phrases import listed
from engine.tokens.advice import count_or_refuse
from engine.tokens.counting.dealer import Dealer
from engine.tokens.counting.room import TypeIndexes, need
from engine.tokens.counting.stacked import StackedDealer, new_dealer
from engine.tokens.games.token_types import MANSIONS, MOBILE_HOMES, USA_TYPES
from engine.tokens.problems import check_settings
from engine.tokens.settings import DealSettings

COUNT, SHUFFLE = "count", "shuffle"

# Counting is nearly all of the work, so further deals from the same settings reuse the last count.
_last_dealer: dict[DealSettings, Dealer | StackedDealer] = {}


@dataclass(frozen=True)
class Deal:
    settings: DealSettings
    seed: str
    # For each type in turn, the count by region code, without zeros.
    tokens: tuple[dict[str, int], ...]
    notes: tuple[str, ...] = ()
    # In a stacked deal, the groups of each type in turn.
    spread: tuple[tuple[str, ...], ...] = ()
    method: str = COUNT

    @property
    def by_type(self) -> dict[str, dict[str, int]]:
        return self.settings.by_name(self.tokens)

    @property
    def mansions(self) -> dict[str, int]:
        return self.settings.share_of(MANSIONS, self.tokens)

    @property
    def mobile_homes(self) -> dict[str, int]:
        return self.settings.share_of(MOBILE_HOMES, self.tokens)

    @property
    def empty(self) -> list[str]:
        return [code for code in self.settings.game.by_code if not any(code in counts for counts in self.tokens)]

    def group_totals(self) -> dict[str, list[int]]:
        return self.settings.game.group_sums(self.tokens)

    def group_values(self) -> dict[str, int]:
        values = [each.value for each in self.settings.types]
        return {group: sum(map(mul, totals, values)) for group, totals in self.group_totals().items()}


def deal_tokens(settings: DealSettings, seed: str | None = None, *, progress: Progress = no_progress) -> Deal:
    """Draw one legal deal. With no seed it gets a new one, which the result carries."""
    check_settings(settings)
    seed = settle_seed(seed)
    if (dealer := _last_dealer.get(settings)) is None:
        dealer = count_or_refuse(settings, new_dealer, progress)
        _last_dealer.clear()
        _last_dealer[settings] = dealer
    drawn = dealer.draw(Stream(seed, "tokens"), progress)
    regions = sorted(drawn.tokens.items())
    tokens = tuple(
        {code: counts[index] for code, counts in regions if counts[index]} for index in settings.type_indexes
    )
    return Deal(settings, seed, tokens, _forced_notes(settings, dealer.forced(progress)), drawn.spread)


def _forced_notes(settings: DealSettings, forced: Iterable[tuple[str, TypeIndexes]]) -> tuple[str, ...]:
    game = settings.game
    tokens: dict[str, list[str]] = {}
    for group, type_indexes in forced:
        # What the user's own range forces is no surprise.
        if not need(settings, game.regions_of(group), type_indexes):
            tokens.setdefault(group, []).append(_at_least_one(settings, type_indexes))
    return tuple(
        f"{game.regions_of(group)[0].name} always gets {listed(words)} with these settings: "
        f"it is the only {group} {game.words.region.one}."
        for group, words in tokens.items()
    )


def _at_least_one(settings: DealSettings, type_indexes: TypeIndexes) -> str:
    if len(type_indexes) > 1:
        return "a token"
    noun = settings.types[type_indexes[0]].noun
    # Only our own words are known to take "a".
    return f"a {noun.one}" if any(noun == each.noun for each in USA_TYPES) else f"at least {noun.counted(1)}"
