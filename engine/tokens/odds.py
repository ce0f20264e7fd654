"""The exact odds of a request, read from the same count that the draw uses."""

from dataclasses import dataclass

from engine.progress import Progress, no_progress
from engine.tokens.advice import overload, refusal
from engine.tokens.counting.budget import FOR_ODDS, Budget, OverLimitError
from engine.tokens.counting.chances import ByRegion, OddsCount
from engine.tokens.counting.room import adds_up
from engine.tokens.games.token_types import MANSIONS, MOBILE_HOMES
from engine.tokens.settings import DealSettings, check_settings


@dataclass(frozen=True)
class TokenOdds:
    settings: DealSettings
    # For each type in turn: the mean count, and the chance of at least one.
    means: tuple[ByRegion, ...]
    chances: tuple[ByRegion, ...]

    @property
    def by_type(self) -> dict[str, ByRegion]:
        return {each.name: means for each, means in zip(self.settings.types, self.means, strict=True)}

    @property
    def chance_by_type(self) -> dict[str, ByRegion]:
        return {each.name: chances for each, chances in zip(self.settings.types, self.chances, strict=True)}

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
        game = self.settings.game
        return {
            group: [sum(means[region.code] for region in game.regions_of(group)) for means in self.means]
            for group in game.groups
        }


def token_odds(settings: DealSettings, *, progress: Progress = no_progress) -> TokenOdds:
    """Each region's mean number of each token, and its chance of at least one."""
    check_settings(settings)
    if not adds_up(settings):
        raise refusal(settings, progress)
    try:
        count = OddsCount(settings, Budget.on(settings, FOR_ODDS, progress))
    except OverLimitError:
        raise overload(settings, progress, for_odds=True) from None
    if not count.is_possible:
        raise refusal(settings, progress)
    return TokenOdds(settings, *count.means_and_chances(progress))
