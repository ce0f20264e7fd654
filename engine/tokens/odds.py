"""The exact odds of a request, read from the same count that the draw uses."""

from dataclasses import dataclass

from engine.progress import Progress, no_progress
from engine.tokens.advice import count_or_refuse
from engine.tokens.counting.chances import ByRegion, OddsCount
from engine.tokens.games.token_types import MANSIONS, MOBILE_HOMES
from engine.tokens.problems import check_settings
from engine.tokens.settings import DealSettings


@dataclass(frozen=True)
class TokenOdds:
    settings: DealSettings
    # For each type in turn: the mean count, and the chance of at least one.
    means: tuple[ByRegion, ...]
    chances: tuple[ByRegion, ...]
    method: str = "count"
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
        return {group: means[type_index] for group, means in self.group_means().items()}


def token_odds(settings: DealSettings, *, progress: Progress = no_progress) -> TokenOdds:
    """Each region's mean number of each token, and its chance of at least one."""
    check_settings(settings)
    count = count_or_refuse(settings, OddsCount, progress, for_odds=True)
    return TokenOdds(settings, *count.means_and_chances(progress))
