"""The tables that reports are made of, as aligned text and as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from engine.text.escaping import csv_text
from engine.tokens.games.game import Game
from engine.tokens.games.token_types import capitalised

_NARROWEST = len("100.000")


class ReportColumn(NamedTuple):
    title: str
    # By a region's code, or by a group's name.
    values: Mapping[str, object]
    # How a value is written as text, as for `format`.
    form: str = ""


def text_tables(game: Game, by_region: Sequence[ReportColumn], by_group: Sequence[ReportColumn]) -> list[str]:
    """The regions' table, and the groups' in the same columns below it. A column with no values is a gap."""
    region, group = capitalised(game.words.region.one), capitalised(game.words.group.one)
    regions = {each.code: each.name for each in sorted(game.regions, key=lambda each: each.name)}
    first_width = max(map(len, [*regions.values(), *game.groups, region, group]))
    widths = [max(len(column.title), _NARROWEST) for column in by_region]

    def line(name: str, cells: list[str]) -> str:
        return "  ".join([name.ljust(first_width), *map(str.rjust, cells, widths)]).rstrip()

    def table(title: str, names: Mapping[str, str], columns: Sequence[ReportColumn]) -> list[str]:
        rows = (
            line(name, [format(each.values[key], each.form) if each.values else "" for each in columns])
            for key, name in names.items()
        )
        return [line(title, [each.title for each in columns]), *rows]

    groups = ["", *table(group, {group: group for group in game.groups}, by_group)] if game.groups else []
    return [*table(region, regions, by_region), *groups]


def region_csv(game: Game, columns: Sequence[ReportColumn]) -> str:
    # The mark makes Excel read the file as UTF-8.
    text = io.StringIO("\ufeff")
    text.seek(1)
    titles = ["code", "name", game.words.group.many, "spaces"]
    for each in columns:  # A token type may be called "spaces".
        titles.append(f"{each.title} (tokens)" if each.title in titles else each.title)
    rows: list[list[object]] = [[*titles]]
    for region in game.regions:
        values = (each.values.get(region.code, 0) for each in columns)
        rows.append([region.code, region.name, "+".join(region.groups), region.spaces, *values])
    csv.writer(text).writerows([csv_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue()
