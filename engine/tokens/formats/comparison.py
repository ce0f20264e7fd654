"""The odds of one request under two profiles, side by side with their difference."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.tokens.counting.chances import ByRegion
from engine.tokens.formats.reports import describe_request, odds_json, range_columns, ranges_section
from engine.tokens.formats.tables import Column, region_csv, text_tables
from engine.tokens.games.token_types import capitalised
from engine.tokens.odds import TokenOdds
from engine.tokens.profiles.spread_words import spread_words


@dataclass(frozen=True)
class OddsComparison:
    """Both are for the same game and token types."""

    first: TokenOdds
    second: TokenOdds

    @property
    def differences(self) -> tuple[ByRegion, ...]:
        """For each type in turn, the second mean less the first."""
        return tuple(map(_difference, self.first.means, self.second.means))


def _difference(first: Mapping[str, float], second: Mapping[str, float]) -> dict[str, float]:
    # Past these digits two equal means differ only by rounding. Adding 0.0 turns -0.0 into 0.0.
    return {key: round(second[key] - first[key], 12) + 0.0 for key in first}


def _text_columns(title: str, first: Mapping[str, float], second: Mapping[str, float]) -> list[Column]:
    return [
        Column(f"{title} A", first, ".3f"),
        Column(f"{title} B", second, ".3f"),
        Column("Difference", _difference(first, second), "+z.3f"),
    ]


def _profile_line(letter: str, odds: TokenOdds) -> str:
    profile, group = odds.settings.profile, odds.settings.board.words.group
    return f"{letter}: {profile.name}" + (f", {spread_words(profile.spread, group)}" if profile.spread else "")


def comparison_text(compared: OddsComparison) -> str:
    both, settings = (compared.first, compared.second), compared.first.settings
    by_region, by_storm = [], []
    for kind, each in enumerate(settings.types):
        title = capitalised(each.noun.many)
        by_region += _text_columns(title, *(odds.means[kind] for odds in both))
        storms = ({storm: means[kind] for storm, means in odds.storm_means().items()} for odds in both)
        by_storm += _text_columns(title, *storms)
    heading = [*map(_profile_line, "AB", both), f"{describe_request(settings)}. The difference is B less A.", ""]
    return "\n".join([*heading, *text_tables(settings.board, by_region, by_storm), *ranges_section(settings)])


def comparison_json(compared: OddsComparison) -> dict[str, Any]:
    """The first profile's odds as they are alone, and two keys more."""
    names = compared.first.by_type
    difference = dict(zip(names, compared.differences, strict=True))
    return odds_json(compared.first) | {"compared": odds_json(compared.second), "difference": difference}


def comparison_csv(compared: OddsComparison) -> str:
    settings, columns = compared.first.settings, []
    for kind, each in enumerate(settings.types):
        for odds in (compared.first, compared.second):
            columns.append(Column(f"{each.name} ({odds.settings.profile.name})", odds.means[kind]))
        columns.append(Column(f"{each.name}_difference", compared.differences[kind]))
    return region_csv(settings.board, [*columns, *range_columns(settings)])
