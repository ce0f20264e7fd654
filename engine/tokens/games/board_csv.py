"""A board from a CSV file or a workbook, with notes on what may not be meant."""

import difflib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from math import ceil
from pathlib import Path

from engine.errors import FileError
from engine.files.tables import read_table
from engine.text.phrases import did_you_mean, listed, quoted
from engine.tokens.games import naming
from engine.tokens.games.appearance import GameLook
from engine.tokens.games.checks import size_mistakes
from engine.tokens.games.columns import NEIGHBOURS, Columns, UnclearColumnsError, hints_at, titled_roles
from engine.tokens.games.game import MAX_GROUPS, MAX_SPACES, Game, Region
from engine.tokens.games.neighbours import NeighbourReader
from engine.tokens.games.region_reader import RegionReader
from engine.tokens.games.region_table import find_regions, holds_regions
from engine.tokens.games.token_types import ANY_GAMES_WORDS, Noun, Words
from engine.tokens.games.us_states import count_states, is_usa, state_code, us_states


def built_in_text(file_name: str) -> str:
    return files("resources").joinpath("boards", file_name).read_text(encoding="utf-8")


def usa_board_text() -> str:
    return built_in_text("usa.csv")


@cache
def usa_game() -> Game:
    return parse_board(usa_board_text(), "USA")


def read_board(path: Path, columns: Columns | None = None) -> Game:
    return read_table(path, holds_regions).parsed(lambda text: parse_board(text, path.name, columns))


def column_question(path: Path) -> UnclearColumnsError | None:
    """What must be asked before this board can be read. Any other fault is refused."""
    try:
        read_board(path)
    except UnclearColumnsError as question:
        return question
    return None


def parse_board(text: str, source: str, columns: Columns | None = None) -> Game:
    """The first mistake is refused."""
    table = find_regions(text, source, Words(), columns=columns)
    reader = RegionReader({line - 1: cells for line, cells in table.rows.items()}, Words())
    regions, faults = reader.regions(), [(int(each.place or 0) + 1, each.message) for each in reader.mistakes]
    ungrouped = []
    for region in regions:
        line = reader.rows[region.code] + 1
        if naming.split_groups(table.rows[line].get("groups", "none")):
            continue
        # A table in Groundplan's own columns says "none". A game's own table just leaves the cell empty.
        if {"code", "spaces"} <= set(table.rows[line]):
            faults.append((line, f"{quoted(region.name)} has no storm. Name one, or write “none”."))
        ungrouped.append(quoted(region.name))
    if faults:
        line, message = min(faults, key=lambda fault: fault[0])
        raise FileError(source, message, line)
    has_codes = any(cells.get("code") for cells in table.rows.values())
    notes = [*table.notes, *reader.notes, *_state_notes(regions, has_codes), *_near_twins(regions)]
    words = Words() if is_usa(regions) else _words_of(table.titles)
    if ungrouped:
        verb = "are" if ungrouped[1:] else "is"
        notes.append(f"With an empty cell, {listed(ungrouped)} {verb} in no {words.group.one}.")
    neighbours = NeighbourReader(regions, words.region, reader.left_out)
    for region in regions:
        neighbours.read(region, table.rows[reader.rows[region.code] + 1].get(NEIGHBOURS, ""))
    # Only notes, since a table may name neighbours beyond the board, such as Canada.
    notes += neighbours.slips()
    pairs = neighbours.pairs()
    in_rows = sorted((region.code for region in regions), key=reader.rows.__getitem__) if pairs else []
    look = GameLook(region_colours=reader.own_colours(), top_left=tuple(in_rows[: ceil(len(in_rows) / 5)]))
    game = Game(regions, source, tuple(dict.fromkeys(notes)), words=words, look=look, neighbour_pairs=pairs)
    if mistake := next(size_mistakes(game), None):
        raise FileError(source, mistake.message)
    return game


def _words_of(titles: dict[str, str]) -> Words:
    """A table of territories and continents has those. Groundplan's own titles leave it states and storms."""

    def noun(role: str, plain: Noun) -> Noun | None:
        title = titles.get(role, "").lower()
        if titled_roles([title], Words()) or not hints_at(title, role):
            return None
        if not title.isalpha() or "name" in title or title.startswith("type"):
            return plain
        many = title if title.endswith("s") else f"{title[:-1]}ies" if title.endswith("y") else f"{title}s"
        return Noun.of_plural(many)

    usual = ANY_GAMES_WORDS
    region, group = noun("name", usual.region), noun("groups", usual.group)
    return Words(region or usual.region, group or usual.group) if region or group else Words()


def _state_notes(regions: tuple[Region, ...], has_codes: bool) -> Iterator[str]:
    """None for a list of names with a few states among them, such as a map of the world."""
    alike = [region.code for region in regions if region.code in us_states()]
    if not has_codes and 4 * len(alike) < len(regions):
        return
    yield from _misspelt_states(regions)
    if is_usa(regions):
        yield from filter(None, map(_mismatch, regions))
    elif alike and (count_states(regions) or 2 * len(alike) > len(regions)):  # Not for a stray MI or DE.
        yield (
            f"US states are {count_states(regions)} of the {len(regions)} regions here, "
            "which is not more than half. So the board is drawn as cards, and no state’s outline, "
            f"limit or starter weight goes to {listed(alike, 'or')}."
        )


def _mismatch(region: Region) -> str:
    """A note for a region of the USA whose code and name do not go together."""
    name, named = quoted(region.name), state_code(region.name)
    if named == region.code:
        return ""
    if named:
        return f"{name} has the code {region.code}, so it is not drawn or weighted as {named}."
    if region.code in us_states():
        return f"{name} has the code {region.code}, so it is drawn and weighted as {us_states()[region.code].name}."
    return ""


def _misspelt_states(regions: tuple[Region, ...]) -> Iterator[str]:
    names = [state.name for state in us_states().values()]
    for region in regions[:MAX_SPACES]:
        is_new = region.code not in us_states() and not state_code(region.name)
        if is_new and difflib.get_close_matches(region.name.title(), names, cutoff=0.85):
            yield f"{quoted(region.name)} counts as a new region.{did_you_mean(region.name, names)}"


def _near_twins(regions: tuple[Region, ...]) -> Iterator[str]:
    """A typing slip makes a new group, which then upsets the balance."""
    groups = Game(regions).groups[: MAX_GROUPS + 1]
    for group in groups:
        usual = [other for other in groups if other in naming.USUAL_STORMS]
        if group not in usual and difflib.get_close_matches(group, usual, cutoff=0.8):
            yield f"{quoted(group)} counts as a storm of its own.{did_you_mean(group, usual)}"
