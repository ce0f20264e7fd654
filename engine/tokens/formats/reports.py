"""Dealt boards and odds as text, JSON and CSV, in the game's own words."""

from collections.abc import Mapping, Sequence
from typing import Any

from engine.seeds import shown_seed
from engine.text.phrases import listed
from engine.tokens.deal import Deal
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.formats.tables import Column, region_csv, text_tables
from engine.tokens.games.board_csv import usa_board
from engine.tokens.games.game import MAX_STORMS
from engine.tokens.games.token_types import MOBILE_HOMES, USA_TYPES, Noun, TokenType, Words, capitalised, find_kind
from engine.tokens.odds import TokenOdds
from engine.tokens.profiles.profile import Spread
from engine.tokens.profiles.spread_words import spread_words
from engine.tokens.restrictions import describe_ranges, range_groups
from engine.tokens.settings import TokenSettings


def table_titles(types: Sequence[TokenType]) -> dict[int, str]:
    """By kind, in the order of the tables. The storm game lists its mobile homes first."""
    titles = {kind: _table_title(each.noun) for kind, each in enumerate(types)}
    is_storm_game = [each.noun for each in types[:2]] == [each.noun for each in USA_TYPES]
    return {1: titles[1]} | titles if is_storm_game else titles


def _table_title(token: Noun) -> str:
    if token == MOBILE_HOMES.noun:
        return "Mobile Home tokens"
    return capitalised(token.many if token.one.lower().endswith("token") else f"{token.one} tokens")


def empty_title(words: Words) -> str:
    return f"{capitalised(words.region.many)} left empty"


def describe_settings(settings: TokenSettings) -> str:
    """One short line."""
    stacking = ""
    if spread := settings.profile.spread:
        stacking = (
            f", {'all' if spread.is_shared else 'each type'} in {settings.board.words.group.counted(spread.storms)}"
        )
    return f"{settings.profile.name}: {describe_request(settings)}{stacking}"


def describe_request(settings: TokenSettings) -> str:
    """All but the profile."""
    words = settings.board.words
    parts = [settings.counts_in_words]
    if settings.limits:
        parts.append(f"{listed(map(settings.board.called, sorted(settings.limits)))} limited to 1 of each")
    if settings.ranges:
        parts.append(_ranges_in_a_title(settings))
    if settings.difference is not None and not settings.profile.spread:
        parts.append(f"{words.group.one} difference {settings.difference}")
    if settings.board != usa_board():
        parts.append(f"board {settings.board.name}")
    return ", ".join(parts)


def _ranges_in_a_title(settings: TokenSettings) -> str:
    """Vetoes too many to name, as in a deal unlike the last game, are told by what they do."""
    words = describe_ranges(settings)
    are_named = all(group.label in words for group in range_groups(settings))
    if are_named or any(each.most for each in settings.ranges):
        return words
    regions = settings.board.words.region.counted(len({each.region for each in settings.ranges}))
    return f"{'some tokens' if any(each.token for each in settings.ranges) else 'tokens'} kept out of {regions}"


def range_lines(settings: TokenSettings) -> list[str]:
    """Every range, such as "Exactly 1 mansion: AL, GA". Regions with the same one share a line."""
    codes: dict[str, list[str]] = {}
    for each in sorted(settings.ranges, key=lambda each: (each.token or "", each.least, each.most)):
        codes.setdefault(each.amount(settings.noun_of(each)), []).append(settings.board.called(each.region))
    return [f"{capitalised(amount)}: {', '.join(regions)}" for amount, regions in codes.items()]


def ranges_section(settings: TokenSettings) -> list[str]:
    return ["", "Ranges", *(f"- {line}" for line in range_lines(settings))] if settings.ranges else []


def spread_lines(dealt: Deal) -> list[str]:
    """Such as "Storms for mansions: Fire and Hail"."""
    groups = capitalised(dealt.settings.board.words.group.many)
    by_type = zip(dealt.settings.types, dealt.spread, strict=False)
    return [f"{groups} for {each.noun.many}: {listed(storms, most=len(storms))}" for each, storms in by_type if storms]


def spread_line(dealt: Deal) -> str:
    """The storms that a stacked deal keeps each type to. Empty for any other deal."""
    if not dealt.spread:
        return ""
    if len(dealt.spread) > 1 and len(set(dealt.spread)) == 1:
        return f"All tokens: {listed(dealt.spread[0], most=MAX_STORMS)}"
    pairs = zip(dealt.settings.types, dealt.spread, strict=True)
    return "  ·  ".join(f"{capitalised(token.noun.many)}: {listed(storms, most=MAX_STORMS)}" for token, storms in pairs)


def named_counts(dealt: Deal, kind: int) -> list[tuple[str, str, int]]:
    """Code, name and count, in the order of the names."""
    regions = dealt.settings.board.by_code
    return sorted(
        ((code, regions[code].name, count) for code, count in dealt.tokens[kind].items()), key=lambda row: row[1]
    )


def deal_text(dealt: Deal) -> str:
    """Reads well in any font, as in a chat."""
    settings = dealt.settings
    lines = [describe_settings(settings), *spread_lines(dealt)]
    for kind, title in table_titles(settings.types).items():
        rows = named_counts(dealt, kind)
        lines += ["", f"{title} ({settings.counts[kind]})", *(f"- {name}: {count}" for _, name, count in rows)]
    lines += [
        "",
        f"{empty_title(settings.board.words)}: {', '.join(map(settings.board.called, dealt.empty)) or 'none'}",
        *dealt.notes,
    ]
    lines += [*ranges_section(settings), ""]
    return "\n".join([*lines, f"Seed: {shown_seed(dealt.seed)}", f"Set-up code: {setup_code(dealt)}"])


def odds_text(odds: TokenOdds) -> str:
    settings, storm_means = odds.settings, odds.storm_means()
    by_region, by_storm = [], []
    for kind, each in enumerate(settings.types):
        title = capitalised(each.noun.many)
        by_region += [Column(title, odds.means[kind], ".3f"), Column("At least 1", odds.chances[kind], ".1%")]
        by_storm += [Column(title, {storm: means[kind] for storm, means in storm_means.items()}, ".3f"), Column("", {})]
    tables = text_tables(settings.board, by_region, by_storm)
    return "\n".join([describe_settings(settings), "", *tables, *ranges_section(settings)])


def _settings_json(settings: TokenSettings) -> dict[str, Any]:
    spread = settings.profile.spread
    return {
        "profile": settings.profile.name,
        "mansions": settings.mansions,
        "mobile_homes": settings.mobile_homes,
        "limits": sorted(settings.limits),
        "acceptable_storm_difference": settings.storm_difference,
        "balance": settings.profile.balance,
        "board": settings.board.name,
        "tokens": _by_name(settings, settings.counts),
        "ranges": [
            {"region": each.region, "least": each.least, "most": each.most, "token": each.token}
            for each in settings.ranges
        ],
        "spread": spread_json(spread),
    }


def spread_json(spread: Spread | None) -> dict[str, Any] | None:
    return {"storms": spread.storms, "together": spread.is_shared} if spread else None


def _by_name(settings: TokenSettings, by_kind: Sequence[object]) -> dict[str, Any]:
    return {each.name: value for each, value in zip(settings.types, by_kind, strict=True)}


def _storms_json(settings: TokenSettings, totals: Mapping[str, Sequence[float]]) -> dict[str, Any]:
    """A program written for the storm game finds its two keys in any game."""
    kinds = {each.name: find_kind(settings.types, each.name) for each in USA_TYPES}
    return {
        storm: {name: 0 if kind is None else by_kind[kind] for name, kind in kinds.items()}
        | _by_name(settings, by_kind)
        for storm, by_kind in totals.items()
    }


def deal_json(dealt: Deal) -> dict[str, Any]:
    spread = {"spread": _by_name(dealt.settings, list(map(list, dealt.spread)))} if dealt.spread else {}
    return {
        "seed": dealt.seed,
        "code": setup_code(dealt),
        "settings": _settings_json(dealt.settings),
        "mansions": dealt.mansions,
        "mobile_homes": dealt.mobile_homes,
        "tokens": dealt.by_type,
        **spread,
        "empty": dealt.empty,
        "storms": _storms_json(dealt.settings, dealt.storm_totals()),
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
        "storms": _storms_json(odds.settings, odds.storm_means()),
    }


def range_columns(settings: TokenSettings) -> list[Column]:
    amounts: dict[str, list[str]] = {code: [] for code in settings.board.by_code}
    for each in settings.ranges:
        amounts[each.region].append(each.amount(settings.noun_of(each)))
    return [Column("ranges", {code: "; ".join(each) for code, each in amounts.items()})] if settings.ranges else []


def deal_csv(dealt: Deal) -> str:
    """In a stacked deal, `spread` has the types whose storms a region is in."""
    settings = dealt.settings
    columns = [*(Column(*pair) for pair in dealt.by_type.items()), *range_columns(settings)]
    if dealt.spread:
        storms = _by_name(settings, list(map(set, dealt.spread)))
        open_to = {
            region.code: "+".join(name for name in storms if storms[name].intersection(region.storms))
            for region in settings.board.regions
        }
        columns.append(Column("spread", open_to))
    return region_csv(settings.board, columns)


def odds_csv(odds: TokenOdds) -> str:
    settings, board = odds.settings, odds.settings.board
    columns = [Column(*pair) for pair in odds.by_type.items()]
    for each, chances in zip(settings.types, odds.chances, strict=True):
        columns.append(Column(f"{each.noun.one.replace(' ', '_')}_chance", chances))
    columns += range_columns(settings)
    if spread := settings.profile.spread:
        columns.append(Column("spread", dict.fromkeys(board.by_code, spread_words(spread, board.words.group))))
    return region_csv(board, columns)
