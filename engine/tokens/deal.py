"""From settings and a seed to a deal."""

from dataclasses import dataclass

from engine.progress import Progress, no_progress
from engine.seeds import Stream, settle_seed
from engine.text.phrases import listed
from engine.tokens.advice import refusal
from engine.tokens.boards.token_types import MANSIONS, MOBILE_HOMES
from engine.tokens.counting.dealer import Dealer
from engine.tokens.settings import TokenSettings, check_settings

# Counting is nearly all of the work, so further deals from the same settings reuse the last count.
_last_dealer: dict[TokenSettings, Dealer] = {}


@dataclass(frozen=True)
class Deal:
    settings: TokenSettings
    seed: str
    # For each type in turn, the count by region code, without zeros.
    tokens: tuple[dict[str, int], ...]
    notes: tuple[str, ...] = ()
    # In a stacked deal, the storms of each type in turn.
    spread: tuple[tuple[str, ...], ...] = ()

    @property
    def by_type(self) -> dict[str, dict[str, int]]:
        return {each.name: counts for each, counts in zip(self.settings.types, self.tokens, strict=True)}

    @property
    def mansions(self) -> dict[str, int]:
        return self.settings.share_of(MANSIONS, self.tokens)

    @property
    def mobile_homes(self) -> dict[str, int]:
        return self.settings.share_of(MOBILE_HOMES, self.tokens)

    @property
    def empty(self) -> list[str]:
        return [code for code in self.settings.board.by_code if not any(code in counts for counts in self.tokens)]

    def storm_totals(self) -> dict[str, list[int]]:
        board = self.settings.board
        return {
            storm: [sum(counts.get(region.code, 0) for region in board.regions_of(storm)) for counts in self.tokens]
            for storm in board.storms
        }


def deal_tokens(settings: TokenSettings, seed: str | None = None, *, progress: Progress = no_progress) -> Deal:
    """Draw one legal deal. With no seed it gets a new one, which the result carries."""
    check_settings(settings)
    seed = settle_seed(seed)
    if (dealer := _last_dealer.get(settings)) is None:
        dealer = Dealer(settings, progress)
        _last_dealer.clear()
        _last_dealer[settings] = dealer
    if not dealer.is_possible:
        raise refusal(settings, progress)
    drawn = sorted(dealer.draw(Stream(seed, "tokens")).items())
    tokens = tuple({code: counts[kind] for code, counts in drawn if counts[kind]} for kind in settings.kinds)
    return Deal(settings, seed, tokens, _forced_notes(settings, dealer))


def _forced_notes(settings: TokenSettings, dealer: Dealer) -> tuple[str, ...]:
    forced: dict[str, list[str]] = {}
    for storm, kinds in dealer.forced:
        forced.setdefault(storm, []).append(f"a {settings.types[kinds[0]].noun.one}" if len(kinds) == 1 else "a token")
    return tuple(
        f"{settings.board.regions_of(storm)[0].name} always gets {listed(tokens)} with these settings: "
        f"it is the only {storm} state."
        for storm, tokens in forced.items()
    )
