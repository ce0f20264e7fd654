"""Dealt boards and odds as text, JSON and CSV, in the game's own words."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from engine.seeds import shown_seed
from engine.text.phrases import listed
from engine.tokens.deal import Deal
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.formats.tables import ReportColumn, region_csv, text_tables
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import MAX_GROUPS
from engine.tokens.games.token_types import (
    MANSIONS,
    MOBILE_HOMES,
    USA_TYPES,
    Noun,
    TokenType,
    Words,
    capitalised,
    find_type_index,
)
from engine.tokens.odds import TokenOdds
from engine.tokens.profiles.profile import Spread
from engine.tokens.profiles.spread_words import spread_words
from engine.tokens.restrictions import describe_ranges, restrictions_of
from engine.tokens.settings import DealSettings


def table_titles(types: Sequence[TokenType]) -> dict[int, str]:
    """By type index, in the order of the tables. The USA game lists its mobile homes first."""
    titles = {type_index: _table_title(each.noun) for type_index, each in enumerate(types)}
    has_usa_types = [each.noun for each in types[:2]] == [each.noun for each in USA_TYPES]
    return {1: titles[1]} | titles if has_usa_types else titles


def _table_title(token: Noun) -> str:
    if token == MOBILE_HOMES.noun:
        return "Mobile Home tokens"
    return capitalised(token.many if token.one.lower().endswith("token") else f"{token.one} tokens")


def empty_title(words: Words) -> str:
    return f"{capitalised(words.region.many)} left empty"


def describe_settings(settings: DealSettings) -> str:
    """One short line."""
    stacking = ""
    if spread := settings.profile.spread:
        groups = settings.game.words.group.counted(spread.groups)
        stacking = f", {'all' if spread.is_shared else 'each type'} in {groups}"
    return f"{settings.profile.name}: {describe_request(settings)}{stacking}"


def describe_request(settings: DealSettings) -> str:
    """All but the profile."""
    words = settings.game.words
    parts = [settings.counts_in_words]
    if settings.limits:
        parts.append(f"{listed(map(settings.game.called, sorted(settings.limits)))} limited to 1 of each")
    if settings.ranges:
        parts.append(_ranges_in_a_title(settings))
    if settings.difference is not None and not settings.profile.spread:
        parts.append(f"{words.group.one} difference {settings.difference}")
    if settings.game != usa_game():
        parts.append(f"board {settings.game.name}")
    return ", ".join(parts)


def _ranges_in_a_title(settings: DealSettings) -> str:
    """Vetoes too many to name, as in a deal unlike the last game, are told by what they do."""
    words = describe_ranges(settings)
    are_named = all(group.label in words for group in restrictions_of(settings))
    if are_named or any(each.most for each in settings.ranges):
        return words
    regions = settings.game.words.region.counted(len({each.region for each in settings.ranges}))
    return f"{'some tokens' if any(each.token for each in settings.ranges) else 'tokens'} kept out of {regions}"


def range_lines(settings: DealSettings) -> list[str]:
    """Every range, such as "Exactly 1 mansion: AL, GA". Regions with the same one share a line."""
    codes: dict[str, list[str]] = {}
    for each in sorted(settings.ranges, key=lambda each: (each.token or "", each.least, each.most)):
        codes.setdefault(each.amount(settings.noun_of(each)), []).append(settings.game.called(each.region))
    return [f"{capitalised(amount)}: {', '.join(regions)}" for amount, regions in codes.items()]


def ranges_section(settings: DealSettings) -> list[str]:
    return ["", "Ranges", *(f"- {line}" for line in range_lines(settings))] if settings.ranges else []


def spread_lines(dealt: Deal) -> list[str]:
    """Such as "Storms for mansions: Fire and Hail"."""
    title = capitalised(dealt.settings.game.words.group.many)
    by_type = zip(dealt.settings.types, dealt.spread, strict=False)
    return [f"{title} for {each.noun.many}: {listed(groups, most=len(groups))}" for each, groups in by_type if groups]


def spread_line(dealt: Deal) -> str:
    """The groups that a stacked deal keeps each type to. Empty for any other deal."""
    if not dealt.spread:
        return ""
    if len(dealt.spread) > 1 and len(set(dealt.spread)) == 1:
        return f"All tokens: {listed(dealt.spread[0], most=MAX_GROUPS)}"
    pairs = zip(dealt.settings.types, dealt.spread, strict=True)
    return "  ·  ".join(f"{capitalised(token.noun.many)}: {listed(groups, most=MAX_GROUPS)}" for token, groups in pairs)


def named_counts(dealt: Deal, type_index: int) -> list[tuple[str, str, int]]:
    """Code, name and count, in the order of the names."""
    regions = dealt.settings.game.by_code
    rows = [(code, regions[code].name, count) for code, count in dealt.tokens[type_index].items()]
    return sorted(rows, key=lambda row: row[1])


def deal_text(dealt: Deal) -> str:
    """Reads well in any font, as in a chat."""
    settings = dealt.settings
    lines = [describe_settings(settings), *spread_lines(dealt)]
    for type_index, title in table_titles(settings.types).items():
        rows = named_counts(dealt, type_index)
        lines += ["", f"{title} ({settings.counts[type_index]})", *(f"- {name}: {count}" for _, name, count in rows)]
    empty = ", ".join(map(settings.game.called, dealt.empty)) or "none"
    lines += ["", f"{empty_title(settings.game.words)}: {empty}", *dealt.notes, *ranges_section(settings), ""]
    return "\n".join([*lines, f"Seed: {shown_seed(dealt.seed)}", f"Set-up code: {setup_code(dealt)}"])


def odds_text(odds: TokenOdds) -> str:
    settings, by_region, by_group = odds.settings, [], []
    for type_index, each in enumerate(settings.types):
        title = capitalised(each.noun.many)
        by_region.append(ReportColumn(title, odds.means[type_index], ".3f"))
        by_region.append(ReportColumn("At least 1", odds.chances[type_index], ".1%"))
        by_group += [ReportColumn(title, odds.group_means_of(type_index), ".3f"), ReportColumn("", {})]
    tables = text_tables(settings.game, by_region, by_group)
    return "\n".join([describe_settings(settings), "", *tables, *ranges_section(settings)])


def _settings_json(settings: DealSettings) -> dict[str, Any]:
    return {
        "profile": settings.profile.name,
        "mansions": settings.count_of(MANSIONS),
        "mobile_homes": settings.count_of(MOBILE_HOMES),
        "limits": sorted(settings.limits),
        "acceptable_storm_difference": settings.group_difference,
        "balance": settings.profile.balance,
        "board": settings.game.name,
        "tokens": dict(settings.tokens),
        "ranges": [asdict(each) for each in settings.ranges],
        "spread": spread_json(settings.profile.spread),
    }


def spread_json(spread: Spread | None) -> dict[str, Any] | None:
    return {"storms": spread.groups, "together": spread.is_shared} if spread else None


def _groups_json(settings: DealSettings, totals: Mapping[str, Sequence[float]]) -> dict[str, Any]:
    """A program written for the USA game finds “mansions” and “mobile_homes” in any game."""
    of_usa = {each.name: find_type_index(settings.types, each.name) for each in USA_TYPES}
    return {
        group: {name: 0 if index is None else sums[index] for name, index in of_usa.items()} | settings.by_name(sums)
        for group, sums in totals.items()
    }


def deal_json(dealt: Deal) -> dict[str, Any]:
    spread = {"spread": dealt.settings.by_name(map(list, dealt.spread))} if dealt.spread else {}
    return {
        "seed": dealt.seed,
        "code": setup_code(dealt),
        "settings": _settings_json(dealt.settings),
        "mansions": dealt.mansions,
        "mobile_homes": dealt.mobile_homes,
        "tokens": dealt.by_type,
        **spread,
        "empty": dealt.empty,
        "storms": _groups_json(dealt.settings, dealt.group_totals()),
        "notes": list(dealt.notes),
    }


def odds_json(odds: TokenOdds) -> dict[str, Any]:
    return {
        "settings": _settings_json(odds.settings),
        "mansions": odds.mansions,
        "mobile_homes": odds.mobile_homes,
        "mansion_chance": odds.mansion_chance,
        "mobile_home_chance": odds.mobile_home_chance,
        "tokens": odds.by_type,
        "chances": odds.chance_by_type,
        "storms": _groups_json(odds.settings, odds.group_means()),
    }


def range_columns(settings: DealSettings) -> list[ReportColumn]:
    amounts: dict[str, list[str]] = {code: [] for code in settings.game.by_code}
    for each in settings.ranges:
        amounts[each.region].append(each.amount(settings.noun_of(each)))
    column = ReportColumn("ranges", {code: "; ".join(each) for code, each in amounts.items()})
    return [column] if settings.ranges else []


def deal_csv(dealt: Deal) -> str:
    """In a stacked deal, `spread` has the types whose groups a region is in."""
    settings = dealt.settings
    columns = [*(ReportColumn(*pair) for pair in dealt.by_type.items()), *range_columns(settings)]
    if dealt.spread:
        groups = settings.by_name(map(set, dealt.spread))
        open_to = {
            region.code: "+".join(name for name in groups if groups[name].intersection(region.groups))
            for region in settings.game.regions
        }
        columns.append(ReportColumn("spread", open_to))
    return region_csv(settings.game, columns)


def odds_csv(odds: TokenOdds) -> str:
    settings, game = odds.settings, odds.settings.game
    columns = [ReportColumn(*pair) for pair in odds.by_type.items()]
    for each, chances in zip(settings.types, odds.chances, strict=True):
        columns.append(ReportColumn(f"{each.noun.one.replace(' ', '_')}_chance", chances))
    columns += range_columns(settings)
    if spread := settings.profile.spread:
        columns.append(ReportColumn("spread", dict.fromkeys(game.by_code, spread_words(spread, game.words.group))))
    return region_csv(game, columns)
