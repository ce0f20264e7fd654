"""The odds of a request: exact where the count can serve, and otherwise the mean of many deals."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Lock

import numpy as np

from engine.progress import Progress, held_at, no_progress
from engine.tokens.counting.budget import FOR_A_DEAL, FOR_ODDS, Budget, OverLimitError, is_countable
from engine.tokens.counting.chances import ByRegion, OddsCount
from engine.tokens.counting.dealer import COUNT, SHUFFLE
from engine.tokens.counting.room import adds_up
from engine.tokens.counting.stacked import new_dealer
from engine.tokens.deal import dealer_for
from engine.tokens.games.token_types import MANSIONS, MOBILE_HOMES
from engine.tokens.histograms import Bins, Floats, Histograms, margin_of
from engine.tokens.problems import check_settings
from engine.tokens.sampling import Sample
from engine.tokens.settings import DealSettings
from engine.tokens.shuffling.shuffler import Shuffler

UNSURE = "So few deals keep every rule that these odds are unsure: they may be off by more than their margin."


@dataclass(frozen=True)
class TokenOdds:
    settings: DealSettings
    # For each type in turn: the mean count, and the chance of at least one.
    means: tuple[ByRegion, ...]
    chances: tuple[ByRegion, ...]
    histograms: Histograms = field(compare=False, repr=False)
    method: str = COUNT
    # The largest half-width of a 95% interval on any of `chances`, and how many deals were sampled. Both 0 if exact.
    margin: float = 0.0
    deals: int = 0
    notes: tuple[str, ...] = ()

    @property
    def by_type(self) -> dict[str, ByRegion]:
        return self.settings.by_name(self.means)

    @property
    def chance_by_type(self) -> dict[str, ByRegion]:
        return self.settings.by_name(self.chances)

    @property
    def mansions(self) -> ByRegion:
        return self.settings.share_of(MANSIONS, self.means)

    @property
    def mobile_homes(self) -> ByRegion:
        return self.settings.share_of(MOBILE_HOMES, self.means)

    @property
    def mansion_chance(self) -> ByRegion:
        return self.settings.share_of(MANSIONS, self.chances)

    @property
    def mobile_home_chance(self) -> ByRegion:
        return self.settings.share_of(MOBILE_HOMES, self.chances)

    def group_means(self) -> dict[str, list[float]]:
        return self.settings.game.group_sums(self.means)

    def group_means_of(self, type_index: int) -> dict[str, float]:
        return {group: mean for group, (mean,) in self.settings.game.group_sums([self.means[type_index]]).items()}


def token_odds(settings: DealSettings, *, progress: Progress = no_progress) -> TokenOdds:
    """Each region's mean number of each token, and its chance of at least one."""
    finder = OddsFinder(settings, progress)
    while finder.odds.method == SHUFFLE and finder.effort < 1:
        finder.sharpen(1, progress)
    return finder.odds


class OddsFinder:
    """Making one gives the exact odds or the first rough ones, or refuses a request that has no legal deal.

    Sharpening samples more deals. Exact odds need that only for the histograms that the count did not give.
    """

    def __init__(self, settings: DealSettings, progress: Progress) -> None:
        check_settings(settings)
        self._settings, self._bins = settings, Bins(settings)
        self._sample: Sample | None = None
        # A cancelled job may still be sharpening when the next one begins.
        self._lock = Lock()
        # How much was sampled for `odds`. At 1 the margin is under 2 points, unless deals are very slow.
        self.effort = 0.0
        if count := _count(settings, progress):
            exact, places = count.histograms(self._bins, progress)
            self.odds = self._read(exact, Histograms(self._bins, exact, places, np.zeros(0)))
        else:
            dealer = dealer_for(settings, waiting := held_at(progress, 0))
            # The count may serve for one deal and not for the odds. The shuffle then draws faster, on every core.
            shuffler = dealer if isinstance(dealer, Shuffler) else Shuffler(settings, waiting)
            self._sample = Sample(settings, shuffler, self._bins)
            self._sample.grow(1, progress)
            self.odds, self.effort = self._sampled(self._sample), self._sample.effort

    def sharpen(self, effort: float, progress: Progress) -> TokenOdds:
        """Take one step towards this effort."""
        with self._lock:
            if not self._sample:
                dealer = new_dealer(self._settings, Budget(FOR_A_DEAL, held_at(progress, 0)))
                self._sample = Sample(self._settings, dealer, self._bins)
            sample = self._sample
            sample.grow(effort, progress)
            if self.odds.method == SHUFFLE:
                self.odds = self._sampled(sample)
            else:
                histograms = replace(self.odds.histograms, sampled=sample.seen / sample.deals, deals=sample.deals)
                self.odds = replace(self.odds, histograms=histograms)
            self.effort = sample.effort
            return self.odds

    def _sampled(self, sample: Sample) -> TokenOdds:
        shares, deals = sample.seen / sample.deals, sample.deals
        odds = self._read(shares, Histograms(self._bins, np.zeros(0), frozenset(), shares, deals))
        margin = max(margin_of(chance, deals) for chance in set().union(*map(dict.values, odds.chances)))
        return replace(odds, method=SHUFFLE, margin=margin, deals=deals, notes=(UNSURE,) if sample.is_unsure else ())

    def _read(self, chances: Floats, histograms: Histograms) -> TokenOdds:
        """The means, and the chances of at least one, from the chance of each bin."""
        bins, codes = self._bins, self._settings.game.by_code

        def by_type(sums: Floats) -> tuple[ByRegion, ...]:
            return tuple(dict(zip(codes, each.tolist(), strict=True)) for each in sums[: len(codes), :-1].T)

        means, of_any = bins.sums(chances * bins.counts()), bins.sums(chances * (bins.counts() > 0))
        return TokenOdds(self._settings, by_type(means), by_type(of_any.clip(0, 1)), histograms)


def _count(settings: DealSettings, progress: Progress) -> OddsCount | None:
    """None if it cannot serve, or finds no legal deal."""
    if is_countable(settings) and adds_up(settings):
        with suppress(OverLimitError):
            count = OddsCount(settings, Budget.of_request(settings, FOR_ODDS, progress))
            return count if count.is_possible else None
    return None
