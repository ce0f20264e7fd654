"""The tables that reports are made of, as aligned text and as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.text.escaping import csv_text
from engine.tokens.games.game import Board
from engine.tokens.games.token_types import capitalised

_NARROWEST = len("100.000")


class Column(NamedTuple):
    title: str
    # By a region's code, or by a storm's name.
    values: Mapping[str, object]
    # How a value is written as text, as for `format`.
    form: str = ""


def text_tables(board: Board, by_region: Sequence[Column], by_storm: Sequence[Column]) -> list[str]:
    """The regions' table, and the storms' in the same columns below it. A column with no values is a gap."""
    region, group = capitalised(board.words.region.one), capitalised(board.words.group.one)
    regions = {each.code: each.name for each in sorted(board.regions, key=lambda each: each.name)}
    first_width = max(map(len, [*regions.values(), *board.storms, region, group]))
    widths = [max(len(column.title), _NARROWEST) for column in by_region]

    def line(name: str, cells: list[str]) -> str:
        return "  ".join([name.ljust(first_width), *map(str.rjust, cells, widths)]).rstrip()

    def table(title: str, names: Mapping[str, str], columns: Sequence[Column]) -> list[str]:
        rows = (
            line(name, [format(each.values[key], each.form) if each.values else "" for each in columns])
            for key, name in names.items()
        )
        return [line(title, [each.title for each in columns]), *rows]

    storms = ["", *table(group, {storm: storm for storm in board.storms}, by_storm)] if board.storms else []
    return [*table(region, regions, by_region), *storms]


def region_csv(board: Board, columns: Sequence[Column]) -> str:
    # The mark makes Excel read the file as UTF-8.
    text = io.StringIO("\ufeff")
    text.seek(1)
    titles = ["code", "name", board.words.group.many, "spaces"]
    for each in columns:  # A token type may be called "spaces".
        titles.append(f"{each.title} (tokens)" if each.title in titles else each.title)
    rows: list[list[object]] = [[*titles]]
    for region in board.regions:
        values = (each.values.get(region.code, 0) for each in columns)
        rows.append([region.code, region.name, "+".join(region.storms), region.spaces, *values])
    csv.writer(text).writerows([csv_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue()
