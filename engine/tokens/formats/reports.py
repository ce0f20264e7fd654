"""Dealt boards and odds as text, JSON and CSV, in the game's own words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from operator import mul
from typing import Any

from engine.seeds import shown_seed
from engine.text.phrases import counted, listed
from engine.tokens.counting.dealer import COUNT
from engine.tokens.deal import Deal
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.formats.tables import ReportColumn, region_csv, text_tables
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import MAX_GROUPS
from engine.tokens.games.rule_json import rule_to_json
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
from engine.tokens.restrictions import describe_ranges, restrictions_of, rule_in_words
from engine.tokens.settings import DealSettings

_MOST_TYPES_NAMED = 6


def table_titles(types: Sequence[TokenType]) -> dict[int, str]:
    """By type index, in the order of the tables. The USA game lists its mobile homes first."""
    titles = {type_index: _table_title(each.noun) for type_index, each in enumerate(types)}
    has_usa_types = [each.noun for each in types[:2]] == [each.noun for each in USA_TYPES]
    return {1: titles[1]} | titles if has_usa_types else titles


def listed_titles(settings: DealSettings) -> dict[int, str]:
    """Without the types that the user has replaced."""
    return {index: title for index, title in table_titles(settings.types).items() if index in settings.listed_indexes}


def _table_title(token: Noun) -> str:
    if token == MOBILE_HOMES.noun:
        return "Mobile Home tokens"
    if token.plural != token.many:
        return token.plural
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
    parts = [_counts_in_a_title(settings)]
    if settings.limits:
        parts.append(f"{listed(map(settings.game.called, sorted(settings.limits)))} limited to 1 of each")
    if settings.ranges or settings.rules:
        parts.append(_ranges_in_a_title(settings))
    if settings.difference is not None and not settings.profile.spread:
        parts.append(f"{words.group.one} difference {settings.difference}")
    if settings.game != usa_game():
        parts.append(f"board {settings.game.name}")
    return ", ".join(parts)


def _counts_in_a_title(settings: DealSettings) -> str:
    """A second layer is only counted, as are more types than a title can name."""
    if settings.players:
        return settings.counts_in_words
    dealt = [(settings.types[index], settings.counts[index]) for index in settings.listed_indexes]
    below = [token.noun.counted(count) for token, count in dealt if not token.is_on_top]
    on_top = sum(count for token, count in dealt if token.is_on_top)
    words = listed(below, most=_MOST_TYPES_NAMED)
    if len(below) > _MOST_TYPES_NAMED:
        words = f"{counted(sum(settings.counts) - on_top, 'token')} of {len(below)} types"
    return f"{words}, with {counted(on_top, 'token')} on top" if on_top else words


def _ranges_in_a_title(settings: DealSettings) -> str:
    """Vetoes too many to name, as in a deal unlike the last game, are told by what they do."""
    words = describe_ranges(settings)
    are_named = all(each.label in words for each in restrictions_of(settings))
    if not are_named and settings.one_off and (settings.rules or settings.standing_ranges):
        # What holds for this deal alone is not listed among the rules in force, so it is not counted with them.
        standing = replace(settings, ranges=settings.standing_ranges, one_off=frozenset())
        added = replace(settings, ranges=tuple(settings.one_off), rules=(), one_off=frozenset())
        return f"{_ranges_in_a_title(standing)}, {_ranges_in_a_title(added)}"
    if are_named or settings.rules or any(each.most for each in settings.ranges):
        return words
    regions = settings.game.words.region.counted(len({each.region for each in settings.ranges}))
    return f"{'some tokens' if any(each.token for each in settings.ranges) else 'tokens'} kept out of {regions}"


def range_lines(settings: DealSettings) -> list[str]:
    """Every range, such as "Exactly 1 mansion: AL, GA". Regions with the same one share a line."""
    codes: dict[str, list[str]] = {}
    for each in sorted(settings.ranges, key=lambda each: (each.token or "", each.least, each.most)):
        codes.setdefault(each.amount(settings.noun_of(each)), []).append(settings.game.called(each.region))
    return [f"{capitalised(amount)}: {', '.join(regions)}" for amount, regions in codes.items()]


def rule_lines(settings: DealSettings) -> list[str]:
    """A sentence for each rule that is not a plain range."""
    return [f"{capitalised(rule_in_words(settings, rule))}." for rule in settings.rules]


def _section(title: str, lines: Sequence[str]) -> list[str]:
    return ["", title, *(f"- {line}" for line in lines)] if lines else []


def rules_section(settings: DealSettings) -> list[str]:
    return [*_section("Rules", rule_lines(settings)), *_section("Ranges", range_lines(settings))]


def _values(settings: DealSettings) -> dict[str, int]:
    return {each.name: each.value for each in settings.types if each.value}


def sampling_lines(odds: TokenOdds) -> list[str]:
    """None for exact odds."""
    if odds.method == COUNT:
        return []
    margin = f"A chance is right to within {100 * odds.margin:.1f} points, 19 times in 20."
    return [f"Sampled from {counted(odds.deals, 'deal')} of the shuffle. {margin}", *odds.notes]


def spread_lines(dealt: Deal) -> list[str]:
    """Such as "Storms for mansions: Fire and Hail"."""
    title = capitalised(dealt.settings.game.words.group.many)
    by_type = zip(dealt.settings.types, dealt.spread, strict=False)
    return [f"{title} for {each.noun.plural}: {listed(groups, most=len(groups))}" for each, groups in by_type if groups]


def spread_line(dealt: Deal) -> str:
    """The groups that a stacked deal keeps each type to. Empty for any other deal."""
    if not dealt.spread:
        return ""
    if len(dealt.spread) > 1 and len(set(dealt.spread)) == 1:
        return f"All tokens: {listed(dealt.spread[0], most=MAX_GROUPS)}"
    pairs = zip(dealt.settings.types, dealt.spread, strict=True)
    return "  ·  ".join(
        f"{capitalised(token.noun.plural)}: {listed(groups, most=MAX_GROUPS)}" for token, groups in pairs
    )


def named_counts(dealt: Deal, type_index: int) -> list[tuple[str, str, int]]:
    """Code, name and count, in the order of the names."""
    regions = dealt.settings.game.by_code
    rows = [(code, regions[code].name, count) for code, count in dealt.tokens[type_index].items()]
    return sorted(rows, key=lambda row: row[1])


def deal_text(dealt: Deal) -> str:
    """Reads well in any font, as in a chat."""
    settings = dealt.settings
    lines = [describe_settings(settings), *spread_lines(dealt)]
    for type_index, title in listed_titles(settings).items():
        rows = named_counts(dealt, type_index)
        lines += [
            "",
            f"{title} ({_facts_of_type(dealt, type_index)})",
            *(f"- {name}: {count}" for _, name, count in rows),
        ]
    empty = ", ".join(map(settings.game.called, dealt.empty)) or "none"
    lines += ["", f"{empty_title(settings.game.words)}: {empty}", *dealt.notes]
    if _values(settings):
        lines += _section("Total values", [f"{group}: {value}" for group, value in dealt.group_values().items()])
    lines += [*rules_section(settings), "", f"Method: the {dealt.method}"]
    return "\n".join([*lines, f"Seed: {shown_seed(dealt.seed)}", f"Set-up code: {setup_code(dealt)}"])


def _facts_of_type(dealt: Deal, type_index: int) -> str:
    """Such as "2, on top, worth 5 each". The total is the deal's, since some players may get one more."""
    token, total = dealt.settings.types[type_index], sum(dealt.tokens[type_index].values())
    return f"{total}{', on top' if token.is_on_top else ''}{f', worth {token.value} each' if token.value else ''}"


def odds_text(odds: TokenOdds) -> str:
    settings, by_region, by_group = odds.settings, [], []
    for type_index in settings.listed_indexes:
        title = capitalised(settings.types[type_index].noun.many)
        by_region.append(ReportColumn(title, odds.means[type_index], ".3f"))
        by_region.append(ReportColumn("At least 1", odds.chances[type_index], ".1%"))
        by_group += [ReportColumn(title, odds.group_means_of(type_index), ".3f"), ReportColumn("", {})]
    tables = text_tables(settings.game, by_region, by_group)
    return "\n".join([describe_settings(settings), *sampling_lines(odds), "", *tables, *rules_section(settings)])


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
        "ranges": [
            {"region": each.region, "least": each.least, "most": each.most, "token": each.token}
            for each in settings.ranges
        ],
        "rules": [rule_to_json(each) for each in settings.rules],
        "players": settings.players,
        "values": _values(settings),
        "layers": [[settings.types[index].name for index in layer] for layer in settings.layers],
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
        **({"group_values": dealt.group_values()} if _values(dealt.settings) else {}),
        "notes": list(dealt.notes),
        "method": dealt.method,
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
        "notes": list(odds.notes),
        "method": odds.method,
        **({} if odds.method == COUNT else {"margin": odds.margin, "deals": odds.deals}),
    }


def rule_columns(settings: DealSettings) -> list[ReportColumn]:
    amounts: dict[str, list[str]] = {code: [] for code in settings.game.by_code}
    for each in settings.ranges:
        amounts[each.region].append(each.amount(settings.noun_of(each)))
    ranges = ReportColumn("ranges", {code: "; ".join(each) for code, each in amounts.items()})
    rules = ReportColumn("rules", dict.fromkeys(amounts, " ".join(rule_lines(settings))))
    return [*([ranges] if settings.ranges else []), *([rules] if settings.rules else [])]


def margin_columns(odds: TokenOdds, title: str = "margin") -> list[ReportColumn]:
    return [] if odds.method == COUNT else [ReportColumn(title, dict.fromkeys(odds.settings.game.by_code, odds.margin))]


def _layer_and_value_columns(dealt: Deal) -> Iterator[ReportColumn]:
    """What each region holds in each of two layers, by name, and what it is all worth."""
    settings = dealt.settings
    held = {code: [tokens.get(code, 0) for tokens in dealt.tokens] for code in settings.game.by_code}
    if settings.layers[1:]:
        for title, layer in zip(("first_layer", "second_layer"), settings.layers, strict=True):
            names = {
                code: "+".join(settings.types[index].name for index in layer for _ in range(counts[index]))
                for code, counts in held.items()
            }
            yield ReportColumn(title, names)
    if _values(settings):
        values = [each.value for each in settings.types]
        yield ReportColumn("total_value", {code: sum(map(mul, counts, values)) for code, counts in held.items()})


def deal_csv(dealt: Deal) -> str:
    """In a stacked deal, `spread` has the types whose groups a region is in."""
    settings = dealt.settings
    columns = [ReportColumn(*pair) for pair in dealt.by_type.items()]
    columns += [*_layer_and_value_columns(dealt), *rule_columns(settings)]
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
    columns += [*margin_columns(odds), *rule_columns(settings)]
    if spread := settings.profile.spread:
        columns.append(ReportColumn("spread", dict.fromkeys(game.by_code, spread_words(spread, game.words.group))))
    return region_csv(game, columns)
