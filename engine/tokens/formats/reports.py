"""Dealt boards and odds as text, JSON and CSV."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from engine.seeds import shown_seed
from engine.text.escaping import csv_text
from engine.text.phrases import counted, listed
from engine.tokens.boards.board_csv import usa_board
from engine.tokens.deal import Deal
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.odds import TokenOdds
from engine.tokens.profiles.profile import MANSION, MOBILE_HOME
from engine.tokens.settings import TokenSettings

TABLE_TITLES = {MOBILE_HOME: "Mobile Home tokens", MANSION: "Mansion tokens"}
EMPTY_TITLE = "States left empty"


def describe_settings(settings: TokenSettings) -> str:
    parts = [f"{counted(settings.mansions, 'mansion')} and {counted(settings.mobile_homes, 'mobile home')}"]
    if settings.limits:
        parts.append(f"{listed(sorted(settings.limits))} limited to 1 of each")
    if settings.difference is not None:
        parts.append(f"storm difference {settings.difference}")
    if settings.board != usa_board():
        parts.append(f"board {settings.board.name}")
    return f"{settings.profile.name}: {', '.join(parts)}"


def named_counts(dealt: Deal, kind: int) -> list[tuple[str, str, int]]:
    """Code, name and count, in the order of the names."""
    regions = dealt.settings.board.by_code
    return sorted(
        ((code, regions[code].name, count) for code, count in dealt.tokens[kind].items()), key=lambda row: row[1]
    )


def deal_text(dealt: Deal) -> str:
    """Reads well in any font, as in a chat."""
    lines = [describe_settings(dealt.settings)]
    for kind, title in TABLE_TITLES.items():
        rows = named_counts(dealt, kind)
        lines += ["", f"{title} ({dealt.settings.counts[kind]})", *(f"- {name}: {count}" for _, name, count in rows)]
    lines += ["", f"{EMPTY_TITLE}: {', '.join(dealt.empty) or 'none'}", *dealt.notes, ""]
    return "\n".join([*lines, f"Seed: {shown_seed(dealt.seed)}", f"Set-up code: {setup_code(dealt)}"])


def odds_text(odds: TokenOdds) -> str:
    regions = odds.settings.board.regions
    width = max(map(len, [*(region.name for region in regions), *odds.settings.board.storms, "State"]))
    lines = [
        describe_settings(odds.settings),
        "",
        f"{'State':<{width}}  Mansions  At least 1  Mobile homes  At least 1",
    ]
    for region in sorted(regions, key=lambda region: region.name):
        (mansions, homes), (any_mansion, any_home) = (
            [by[region.code] for by in pair] for pair in (odds.means, odds.chances)
        )
        lines.append(f"{region.name:<{width}}  {mansions:8.3f}  {any_mansion:10.1%}  {homes:12.3f}  {any_home:10.1%}")
    lines += ["", f"{'Storm':<{width}}  Mansions  {'Mobile homes':>24}"]
    lines += [f"{storm:<{width}}  {means[0]:8.3f}  {means[1]:24.3f}" for storm, means in odds.storm_means().items()]
    return "\n".join(lines)


def _settings_json(settings: TokenSettings) -> dict[str, Any]:
    return {
        "profile": settings.profile.name,
        "mansions": settings.mansions,
        "mobile_homes": settings.mobile_homes,
        "limits": sorted(settings.limits),
        "acceptable_storm_difference": settings.storm_difference,
        "balance": settings.profile.balance,
        "board": settings.board.name,
    }


def _storms_json(totals: dict[str, list[Any]]) -> dict[str, Any]:
    return {storm: {"mansions": mansions, "mobile_homes": homes} for storm, (mansions, homes) in totals.items()}


def deal_json(dealt: Deal) -> dict[str, Any]:
    return {
        "seed": dealt.seed,
        "code": setup_code(dealt),
        "settings": _settings_json(dealt.settings),
        "mansions": dealt.mansions,
        "mobile_homes": dealt.mobile_homes,
        "empty": dealt.empty,
        "storms": _storms_json(dealt.storm_totals()),
        "notes": list(dealt.notes),
    }


def odds_json(odds: TokenOdds) -> dict[str, Any]:
    return {
        "settings": _settings_json(odds.settings),
        "mansions": odds.mansions,
        "mobile_homes": odds.mobile_homes,
        "mansion_chance": odds.mansion_chance,
        "mobile_home_chance": odds.mobile_home_chance,
        "storms": _storms_json(odds.storm_means()),
    }


def _region_csv(settings: TokenSettings, titles: list[str], columns: Iterable[dict[str, Any]]) -> str:
    # The mark makes Excel read the file as UTF-8.
    text = io.StringIO("\ufeff")
    text.seek(1)
    writer, columns = csv.writer(text), list(columns)
    writer.writerow(["code", "name", "storms", "spaces", *titles])
    for region in settings.board.regions:
        words = map(csv_text, (region.code, region.name, "+".join(region.storms)))
        writer.writerow([*words, region.spaces, *(column.get(region.code, 0) for column in columns)])
    return text.getvalue()


def deal_csv(dealt: Deal) -> str:
    return _region_csv(dealt.settings, ["mansions", "mobile_homes"], dealt.tokens)


def odds_csv(odds: TokenOdds) -> str:
    titles = ["mansions", "mobile_homes", "mansion_chance", "mobile_home_chance"]
    return _region_csv(odds.settings, titles, (*odds.means, *odds.chances))
