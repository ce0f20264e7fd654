"""Finds the regions and the columns of figures in a spreadsheet, pasted or saved."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from engine.errors import FileError
from engine.text.figures import is_blank, is_figure
from engine.text.names import squash
from engine.text.phrases import nearest, quoted
from engine.text.tables import DELIMITERS, MAX_COLUMNS, MAX_ROWS, TOO_LARGE, Row, caption, read_rows
from engine.tokens.games.token_types import Noun
from engine.tokens.profiles.builder import ProfileBuilder
from engine.tokens.profiles.profile import is_name_of
from engine.tokens.profiles.type_names import EVERY, TypeNames

_REGION_TITLE = re.compile(r"(?:us)?(?:state|region|country|territory|province|area)?(?:s|name|code|abbreviation)?")
_LABEL_TITLE = re.compile(r"(?:state)?(?:rank|no|nr|id|row|index|year|fips(?:code)?|geoid)")
_FOOTNOTE = re.compile(r" ?\[\w{1,6}\]")
_SHORT_NAME = 5

Knows = Callable[[str], bool]


@dataclass(frozen=True)
class Sheet:
    source: str
    # Empty without a header.
    titles: list[str]
    rows: list[Row]
    region_column: int
    figure_columns: list[int]
    types: TypeNames

    def title(self, place: int) -> str:
        return self.titles[place] if place < len(self.titles) else ""

    def type_indexes(self, place: int) -> tuple[int, ...]:
        """The token types that a column weighs. Beside other weights, one titled “All tokens” is only their sum."""
        others = (title for title in self.titles if self.types.find_all(title) != (EVERY,))
        is_for_all = self.types.find_all(self.title(place)) == (EVERY,)
        if is_for_all and any(types_titled(title, self.types) for title in others):
            return ()
        return types_titled(self.title(place), self.types)

    def columns_for(self, type_index: int) -> list[int]:
        """Those whose titles name this token type."""
        return [place for place in self.figure_columns if type_index in self.type_indexes(place)]

    @property
    def names_a_type(self) -> bool:
        return any(map(self.type_indexes, range(len(self.titles))))

    def region(self, row: Row) -> str:
        return _FOOTNOTE.sub("", row.cell(self.region_column))

    def caption(self, place: int) -> str:
        return caption(self.titles, place)


def types_titled(title: str, types: TypeNames) -> tuple[int, ...]:
    """The game's token types that a column with this title is for."""
    named = types.find_all(title)
    if named and set(named) <= set(types.in_game):
        return tuple(sorted(named))
    if named == (EVERY,) or squash(title) in ("weight", "weights", "stateweight", "stateweights"):
        return types.in_game
    if squash(title) == "both":
        return tuple(sorted(types.pair))
    return tuple(index for index in types.in_game if _mentions(title, types.noun(index), is_usual=index in types.usa))


def _mentions(title: str, token: Noun, *, is_usual: bool) -> bool:
    """A short name of the user's must be a word of its own, or “ore” would be found in “Score”."""
    key, word = squash(title), squash(token.one)
    if is_usual:
        return (word in key or nearest(key, [word]) == word) and key not in ("home", "homes")
    words, length = re.findall(r"[^\W_]+", title), len(token.one.split())
    is_among = any(is_name_of(token, " ".join(words[start : start + length])) for start in range(len(words)))
    return is_among or (len(word) > _SHORT_NAME and bool(nearest(key, [word, squash(token.many)])))


def read_sheet(text: str, source: str, builder: ProfileBuilder) -> Sheet:
    knows, types = builder.knows, builder.types

    def is_region_title(cell: str) -> bool:
        word = re.sub("(name|code)$", "", squash(cell))
        return (len(squash(cell)) > 2 and bool(_REGION_TITLE.fullmatch(squash(cell)))) or builder.is_region_word(word)

    rows = _split(text, source, knows)
    width = max((len(row.cells) for row in rows), default=0)
    if len(rows) > MAX_ROWS or width > MAX_COLUMNS:
        raise FileError(source, TOO_LARGE)
    with_figures = [row for row in rows if _is_entry(row)]
    if not with_figures:
        regions = builder.words.region.many
        cause = f"No weights were found. The table needs a column of {regions} and a column of numbers."
        raise FileError(source, cause)
    region_column = _region_column(rows, with_figures, width, knows, is_region_title)
    known = [row for row in with_figures if knows(_FOOTNOTE.sub("", row.cell(region_column)))] or with_figures
    figures = [place for place in range(width) if place != region_column and _holds_figures(known, place)]
    above = [row for row in rows if row.line <= known[0].line]
    header = next((row for row in reversed(above) if _is_header(row, region_column, figures, is_region_title)), None)
    titles = header.cells if header else []
    first_line = header.line + 1 if header else with_figures[0].line
    body = [row for row in rows if row.line >= first_line and row.cells != titles and any(map(squash, row.cells))]
    named = {place for place, title in enumerate(titles) if place != region_column and _is_weight_title(title, types)}
    sheet = Sheet(source, titles, body, region_column, sorted({*figures, *named}), types)
    _refuse_ragged_rows(sheet)
    return sheet


def weight_columns(sheet: Sheet) -> list[int]:
    """The columns of figures that could hold weights."""
    return [place for place in sheet.figure_columns if not _is_label_column(sheet, place)] or sheet.figure_columns


def _is_label_column(sheet: Sheet, place: int) -> bool:
    """Ranks, IDs and row numbers are figures, but nobody's weights."""
    title = sheet.title(place)
    if title or place > sheet.region_column:
        return title == "#" or bool(_LABEL_TITLE.fullmatch(squash(title)))
    cells = [row.cell(place) for row in sheet.rows if row.cell(place)]
    return any(cells == [str(first + step) for step in range(len(cells))] for first in (0, 1))


def _is_weight_title(title: str, types: TypeNames) -> bool:
    return types.find(re.sub("weights?$", "", squash(title))) in types.in_game


def _is_entry(row: Row) -> bool:
    return any(map(is_figure, row.cells)) and not all(is_figure(cell) or not cell for cell in row.cells)


def _split(text: str, source: str, knows: Knows) -> list[Row]:
    """By the delimiter that leaves the most regions beside a number."""

    def score(rows: list[Row]) -> tuple[int, int]:
        entries = [row for row in rows[:100] if _is_entry(row)]
        return sum(any(map(knows, row.cells)) for row in entries), len(entries)

    tables: list[list[Row]] = []
    for delimiter in DELIMITERS:
        with suppress(FileError):
            tables.append(list(read_rows(text, delimiter, source)))
    best = max(tables, key=score, default=[])
    if not score(best)[1]:  # The cause may be a quotation mark that is not closed.
        for delimiter in DELIMITERS:
            list(read_rows(text, delimiter, source))
    return best


def _region_column(rows: list[Row], entries: list[Row], width: int, knows: Knows, is_region_title: Knows) -> int:
    def score(place: int) -> tuple[int, bool, int]:
        cells = {_FOOTNOTE.sub("", row.cell(place)) for row in entries} - {""}
        is_titled = any(is_region_title(row.cell(place)) for row in rows if row.line <= entries[0].line)
        known = sum(map(knows, cells))
        # A column with a title such as State that holds regions wins over any other, such as a list of neighbours.
        bonus = len(entries) if known and is_titled else 0
        return known + bonus, is_titled, sum(not is_figure(cell) for cell in cells)

    return max(range(width), key=score)


def _holds_figures(rows: list[Row], place: int) -> bool:
    cells = [row.cell(place) for row in rows if not is_blank(row.cell(place))]
    return bool(cells) and 2 * sum(map(is_figure, cells)) >= len(cells)


def _is_header(row: Row, region_column: int, figures: list[int], is_region_title: Knows) -> bool:
    """A header has words above the figures, or years above them and a title such as State beside those."""
    cells = [cell for cell in map(row.cell, figures) if not is_blank(cell)]
    return bool(cells) and (not any(map(is_figure, cells)) or is_region_title(row.cell(region_column)))


def _refuse_ragged_rows(sheet: Sheet) -> None:
    """A number with a comma that is not in quotes falls into two cells."""
    if not sheet.titles:
        return
    for row in sheet.rows:
        if _is_entry(row) and (stray := [cell for cell in row.cells[len(sheet.titles) :] if cell]):
            cause = f"{quoted(stray[0])} stands under no column. Put a number or a name with a comma in quotes."
            raise FileError(sheet.source, cause, row.line)
