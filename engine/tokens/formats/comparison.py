"""The odds of one request under two profiles, side by side with their difference."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.tokens.counting.chances import ByRegion
from engine.tokens.formats.reports import (
    describe_request,
    margin_columns,
    odds_json,
    rule_columns,
    rules_section,
    sampling_lines,
)
from engine.tokens.formats.tables import ReportColumn, region_csv, text_tables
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
        return tuple(map(difference_of, self.first.means, self.second.means))


def difference_of(first: Mapping[str, float], second: Mapping[str, float]) -> dict[str, float]:
    # Past these digits two equal means differ only by rounding. Adding 0.0 turns -0.0 into 0.0.
    return {key: round(second[key] - first[key], 12) + 0.0 for key in first}


def _text_columns(title: str, first: Mapping[str, float], second: Mapping[str, float]) -> list[ReportColumn]:
    return [
        ReportColumn(f"{title} A", first, ".3f"),
        ReportColumn(f"{title} B", second, ".3f"),
        ReportColumn("Difference", difference_of(first, second), "+z.3f"),
    ]


def _profile_line(letter: str, odds: TokenOdds) -> str:
    profile, group = odds.settings.profile, odds.settings.game.words.group
    return f"{letter}: {profile.name}" + (f", {spread_words(profile.spread, group)}" if profile.spread else "")


def comparison_text(compared: OddsComparison) -> str:
    both, settings = (compared.first, compared.second), compared.first.settings
    by_region, by_group = [], []
    for type_index in settings.listed_indexes:
        title = capitalised(settings.types[type_index].noun.many)
        by_region += _text_columns(title, *(odds.means[type_index] for odds in both))
        by_group += _text_columns(title, *(odds.group_means_of(type_index) for odds in both))
    heading = [*map(_profile_line, "AB", both), f"{describe_request(settings)}. The difference is B less A."]
    heading += [f"{letter}: {line}" for letter, odds in zip("AB", both, strict=True) for line in sampling_lines(odds)]
    return "\n".join([*heading, "", *text_tables(settings.game, by_region, by_group), *rules_section(settings)])


def comparison_json(compared: OddsComparison) -> dict[str, Any]:
    """The first profile's odds as they are alone, and two keys more."""
    difference = compared.first.settings.by_name(compared.differences)
    return odds_json(compared.first) | {"compared": odds_json(compared.second), "difference": difference}


def comparison_csv(compared: OddsComparison) -> str:
    settings, columns = compared.first.settings, []
    for type_index, each in enumerate(settings.types):
        for odds in (compared.first, compared.second):
            columns.append(ReportColumn(f"{each.name} ({odds.settings.profile.name})", odds.means[type_index]))
        columns.append(ReportColumn(f"{each.name}_difference", compared.differences[type_index]))
    for odds in (compared.first, compared.second):
        columns += margin_columns(odds, f"margin ({odds.settings.profile.name})")
    return region_csv(settings.game, [*columns, *rule_columns(settings)])
