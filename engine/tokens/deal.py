"""From settings and a seed to a deal."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from operator import mul

from engine.progress import Progress, no_progress
from engine.seeds import Stream, settle_seed
from engine.text.phrases import listed
from engine.tokens import advice
from engine.tokens.counting.budget import FOR_A_DEAL, Budget, OverLimitError, is_countable
from engine.tokens.counting.dealer import COUNT, Dealer, Drawn
from engine.tokens.counting.room import TypeIndexes, adds_up, need
from engine.tokens.counting.stacked import StackedDealer, new_dealer
from engine.tokens.games.token_types import MANSIONS, MOBILE_HOMES, USA_TYPES
from engine.tokens.problems import check_settings
from engine.tokens.settings import DealSettings
from engine.tokens.shuffling.integer_program import UndecidedError
from engine.tokens.shuffling.shuffler import Shuffler

UNSURE = (
    "This deal keeps every rule. But so few deals do that the odds are unsure: some may come up too often, or never."
)

AnyDealer = Dealer | StackedDealer | Shuffler

# Making a dealer is most of the work, so further deals from the same settings reuse the last one.
_last_dealer: dict[DealSettings, AnyDealer] = {}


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
    seed, dealer = settle_seed(seed), dealer_for(settings, progress)
    drawn = draw(dealer, settings, Stream(seed, "tokens"), progress)
    regions = sorted(drawn.tokens.items())
    tokens = tuple(
        {code: counts[index] for code, counts in regions if counts[index]} for index in settings.type_indexes
    )
    notes = (UNSURE,) if drawn.is_unsure else _forced_notes(settings, dealer.forced(progress))
    return Deal(settings, seed, tokens, notes, drawn.spread, dealer.method)


def dealer_for(settings: DealSettings, progress: Progress) -> AnyDealer:
    """The count where it can serve, and otherwise the shuffle. It refuses a request that is proved impossible."""
    check_settings(settings)
    if (dealer := _last_dealer.get(settings)) is None:
        dealer = _new_dealer(settings, progress) if adds_up(settings) else None
        if not dealer or dealer.is_possible is False:
            raise advice.refusal(settings, progress)
        _last_dealer.clear()
        _last_dealer[settings] = dealer
    return dealer


def draw(dealer: AnyDealer, settings: DealSettings, stream: Stream, progress: Progress) -> Drawn:
    try:
        return dealer.draw(stream, progress)
    except UndecidedError:
        raise advice.undecided(settings, progress) from None


def _new_dealer(settings: DealSettings, progress: Progress) -> AnyDealer:
    if is_countable(settings):
        with suppress(OverLimitError):
            return new_dealer(settings, Budget.of_request(settings, FOR_A_DEAL, progress))
    return Shuffler(settings, progress)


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
