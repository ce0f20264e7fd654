"""A spreadsheet's figures as weights: which columns are meant, and on what scale."""

from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path

from engine.errors import FileError, GroundplanError
from engine.files.reading import NotedText
from engine.files.tables import read_table
from engine.text.figures import decimal_mark, is_blank, is_figure, parse_figure
from engine.text.names import squash
from engine.text.phrases import listed, quoted
from engine.text.tables import Row, is_total
from engine.tokens.games.columns import titled_roles
from engine.tokens.games.game import Game
from engine.tokens.games.naming import USUAL_STORMS
from engine.tokens.games.token_types import Words
from engine.tokens.profiles.builder import TOTALS, ProfileBuilder
from engine.tokens.profiles.profile import MAX_WEIGHT, MIN_WEIGHT, parse_weight
from engine.tokens.profiles.sheet import Sheet, read_sheet, weight_columns

# The column that each token type takes its weights from. A type that is left out takes none.
Choice = Mapping[int, int]

_CENSUS_REGIONS = ("northeast", "midwest", "south", "west")
_LARGEST_FIGURE = Decimal("1e30")


class WhichColumnsError(FileError):
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        columns = listed(map(sheet.caption, sheet.figure_columns), "or")
        count = len(sheet.types.in_game)
        advice = f"columns {_type_titles(sheet)}, or one of them “Weight” for {'both' if count == 2 else 'all'}"
        advice = advice if count > 1 else f"column {_type_titles(sheet)}"
        super().__init__(sheet.source, f"The weights could be in {columns}. Title the right {advice}.")


def _type_titles(sheet: Sheet, joiner: str = "and") -> str:
    return listed(map(quoted, sheet.types.titles()), joiner)


def holds_weights(text: str, source: str, builder: ProfileBuilder) -> bool:
    """Whether a table is meant as weights, and not as a board, even a faulty one."""
    try:
        sheet = read_sheet(text, source, builder)
    except FileError:
        return False
    roles = titled_roles(sheet.titles, Words()) & {"spaces", "groups"}
    if len(roles) == 2:
        return False
    if sheet.names_a_type:
        return True
    has_groups = any(cell.title() in USUAL_STORMS for row in sheet.rows for cell in row.cells)
    # Most of them, not just any: a board of the world has an Alaska too.
    are_known = 2 * sum(builder.knows(sheet.region(row)) for row in sheet.rows) >= len(sheet.rows) > 0
    return not roles and not has_groups and are_known


def read_weights_table(path: Path, game: Game) -> NotedText:
    return read_table(path, lambda text: holds_weights(text, path.name, ProfileBuilder(game)))


def choose_columns(sheet: Sheet) -> Choice:
    """By their titles, or the only column of figures for all token types."""
    titled = {index: sheet.columns_for(index) for index in sheet.types.in_game}
    if any(titled.values()):
        if any(len(places) > 1 for places in titled.values()):
            raise WhichColumnsError(sheet)
        return {index: places[0] for index, places in titled.items() if places}
    if {"spaces", "groups"} <= titled_roles(sheet.titles, Words()):
        raise FileError(
            sheet.source, f"This is a board, and has no column {_type_titles(sheet, 'or')}. Load it as a board."
        )
    places = weight_columns(sheet)
    if not places:
        raise FileError(sheet.source, f"No column holds mostly numbers. Title the weights {_type_titles(sheet)}.")
    if len(places) > 1:
        raise WhichColumnsError(sheet)
    return dict.fromkeys(sheet.types.in_game, places[0])


def read_weights(sheet: Sheet, builder: ProfileBuilder, choice: Choice | None = None) -> None:
    subjects = _subjects(sheet, builder)
    choice = choice or choose_columns(sheet)
    for place in dict.fromkeys(choice.values()):
        type_indexes = [index for index in choice if choice[index] == place]
        is_guess = not sheet.types.is_usa and not sheet.types.find_all(sheet.title(place)) and len(type_indexes) == 1
        if is_guess or tuple(type_indexes) != sheet.type_indexes(place):
            builder.notes.append(f"The weights for {sheet.types.listed(type_indexes)} are from {sheet.caption(place)}.")
        cells = {row.line: row.cell(place) for row in sheet.rows if row.line in subjects}
        mark = decimal_mark(row.cell(place) for row in sheet.rows)
        for line, weight in column_weights(cells, mark, sheet.source, sheet.caption(place), builder.notes).items():
            try:
                for type_index in type_indexes:
                    builder.set_weight(type_index, subjects[line], weight)
            except GroundplanError as error:
                raise FileError(sheet.source, str(error), line) from None
    used = {sheet.region_column, *choice.values()}
    if unused := [sheet.caption(place) for place, title in enumerate(sheet.titles) if title and place not in used]:
        builder.notes.append(f"Columns that are not used: {listed(unused)}.")


def column_weights(
    cells: Mapping[int, str], mark: str | None, source: str, caption: str, notes: list[str]
) -> dict[int, float]:
    """The weight on each line that has a figure. Figures past the largest weight are all scaled down alike."""
    figures, weights = {}, {}
    line = None
    try:
        for line, cell in cells.items():
            if not is_blank(cell):
                figures[line] = parse_figure(cell, mark)
        if (divisor := _divisor([figure for figure in figures.values() if 0 < figure < _LARGEST_FIGURE])) > 1:
            notes.append(f"The figures in {caption} are divided by {divisor:,}, which keeps their proportions.")
        for line, figure in figures.items():
            weights[line] = parse_weight(figure / divisor if 0 < figure < _LARGEST_FIGURE else figure)
    except GroundplanError as error:
        raise FileError(source, str(error), line) from None
    return weights


def _divisor(figures: list[Decimal]) -> int:
    """Thousands, millions or billions, so that the weights lie near the 1 of a region that has none."""
    if not figures or max(figures) <= MAX_WEIGHT:
        return 1
    divisor: int = 1000 ** (max(figures).adjusted() // 3)
    while float(min(figures) / divisor) < MIN_WEIGHT and max(figures) * 10 / divisor <= MAX_WEIGHT:
        divisor //= 10
    return divisor


def _subjects(sheet: Sheet, builder: ProfileBuilder) -> dict[int, str]:
    """What each line gives a weight to."""
    subjects = {}
    for row in sheet.rows:
        try:
            if subject := _subject(sheet, row, builder):
                subjects[row.line] = subject
        except GroundplanError as error:
            raise FileError(sheet.source, str(error), row.line) from None
    if not subjects:
        word = builder.words.region
        cause = f"No {word.one} has a weight. The table needs a column of {word.many} and one of numbers."
        raise FileError(sheet.source, cause)
    return subjects


def _subject(sheet: Sheet, row: Row, builder: ProfileBuilder) -> str | None:
    region, word = sheet.region(row), builder.words.region.one
    if not builder.knows(region):
        is_remark = not any(is_figure(row.cell(place)) for place in sheet.figure_columns)
        is_sum = not region and (row is sheet.rows[-1] or any(map(is_total, row.cells)))
        if is_remark or is_sum or (builder.regions.is_usa and squash(region) in _CENSUS_REGIONS):
            builder.notes.append(
                f"Line {row.line} gives no {word} a weight, and is not used: {quoted(' '.join(row.cells).strip())}"
            )
            return None
        if not region:
            raise GroundplanError(f"This row has figures but no {word}. Name one, or remove the row.")
    subject = builder.subject(region)
    return None if subject == TOTALS else subject
