"""A Markdown table of weights, with a column for each token type."""

import re

from engine.errors import GroundplanError
from engine.text.names import squash, tidy
from engine.text.phrases import did_you_mean, listed, nearest, quoted
from engine.tokens.games.token_types import capitalised
from engine.tokens.profiles.builder import ProfileBuilder
from engine.tokens.profiles.line_error import LineError
from engine.tokens.profiles.md_fields import Field
from engine.tokens.profiles.profile import is_weight
from engine.tokens.profiles.type_names import in_quotes

# The token types that each column weighs. The column of regions weighs none.
Columns = list[tuple[int, ...]]


def read_header(table: Field, builder: ProfileBuilder) -> Columns:
    rows = [_cells(row) for _, row in table.lines[1:] if squash(row)]
    columns = [
        _column(title, [cells[place] for cells in rows if place < len(cells) and cells[place]], builder)
        for place, title in enumerate(_cells(table.lines[0][1]))
    ]
    type_indexes = [index for column in columns for index in column]
    if columns.count(()) != 1 or not type_indexes or len(set(type_indexes)) < len(type_indexes):
        region, *tokens = _titles(builder)
        raise GroundplanError(f"The table needs the column {region}, and {listed(tokens, 'or')}, once each.")
    return columns


def read_rows(table: Field, columns: Columns, builder: ProfileBuilder) -> None:
    for line, row in table.lines[1:]:
        if not squash(row):
            continue
        try:
            if len(cells := _cells(row)) != len(columns):
                raise GroundplanError(f"The row has {len(cells)} cells, not {len(columns)}. Check its | marks.")
            subject = builder.subject(cells[columns.index(())])
            for type_indexes, cell in zip(columns, cells, strict=True):
                for type_index in type_indexes if cell else ():
                    builder.read_weight(type_index, subject, cell)
        except GroundplanError as error:
            raise LineError(str(error), line) from None


def _cells(row: str) -> list[str]:
    return [tidy(cell).strip("*_`") for cell in row.removeprefix("|").removesuffix("|").split("|")]


def _titles(builder: ProfileBuilder) -> list[str]:
    return [capitalised(builder.words.region.one), *builder.types.titles()]


def _column(title: str, cells: list[str], builder: ProfileBuilder) -> tuple[int, ...]:
    types, key = builder.types, re.sub(r"weights?$", "", squash(title))
    if builder.is_region_word(key) and not in_quotes(title):
        return ()
    if type_indexes := types.find_all(title) or types.find_all(key):
        return type_indexes
    if in_quotes(title):
        return (types.add(title),)
    if squash(title) and not key:
        return types.unnamed
    if cells and squash(title) and not types.typo_for(title) and not nearest(title, _titles(builder)):
        if all(map(is_weight, cells)):
            return (types.add(title),)
        if builder.takes_foreign_word(title):
            return ()
    hint = did_you_mean(title, _titles(builder)) or f" Use {listed(_titles(builder))}."
    raise GroundplanError(f"{quoted(title)} is not a known column.{hint}")
