"""Weights pasted from a spreadsheet into a profile that is being edited."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.errors import GroundplanError
from engine.text.figures import decimal_mark, is_blank, is_figure
from engine.text.names import tidy
from engine.text.phrases import counted, listed
from engine.text.tables import Row, pasted_text
from engine.tokens.games.game import Game
from engine.tokens.games.token_types import Noun
from engine.tokens.profiles.builder import ALL_REGIONS, ProfileBuilder
from engine.tokens.profiles.profile import Profile, Weights
from engine.tokens.profiles.sheet import read_sheet, types_titled
from engine.tokens.profiles.sheet_form import Choice, choose_columns, column_weights, read_weights
from engine.tokens.profiles.spread_words import NUMBER_WORDS

_SOURCE = "The pasted cells"


class Cursor(NamedTuple):
    """The current cell: the regions from its row down, and its token type if it holds a weight."""

    codes: Sequence[str] = ()
    type_index: int | None = None


class Pasted(NamedTuple):
    # For each token type, the weights by region.
    given: dict[Noun, dict[str, float]]
    report: str

    def into(self, profile: Profile) -> Profile:
        """Regions that were not pasted keep their weights, unless a row speaks for all the others."""
        for token, given in self.given.items():
            old = profile.weights_of(token)
            by_region = given if ALL_REGIONS in given else dict(old.exceptions) | given
            profile = profile.with_weights(token, Weights.of(given.get(ALL_REGIONS, old.default), by_region))
        return profile


def read_pasted(text: str, game: Game, cursor: Cursor, choice: Choice | None = None) -> Pasted:
    text = pasted_text(text)
    builder = ProfileBuilder(game)
    lines = text.rstrip().split("\n")
    rows = [Row(line, [tidy(cell) for cell in cells.split("\t")]) for line, cells in enumerate(lines, 1)]
    has_header = not _is_bare(rows[0]) and not any(is_figure(cell) or builder.knows(cell) for cell in rows[0].cells)
    if (body := rows[has_header:]) and all(map(_is_bare, body)):
        _read_bare(rows[0].cells if has_header else [], body, cursor, builder)
    else:
        sheet = read_sheet(text, _SOURCE, builder)
        if not choice and cursor.type_index is not None and not sheet.names_a_type:
            choice = {cursor.type_index: choose_columns(sheet)[cursor.type_index]}
        read_weights(sheet, builder, choice)
    given = {each.noun: builder.weights[index] for index, each in enumerate(game.types) if builder.weights[index]}
    codes = builder.subjects
    if not codes:
        raise GroundplanError("The pasted cells hold no numbers. Copy the weights too.")
    builder.note_absent(codes)
    tokens = listed(token.one for token in given)
    count = len(game.regions if ALL_REGIONS in codes else codes & set(game.by_code))
    report = f"Pasted {tokens} weights for {game.words.region.counted(count)}."
    return Pasted(given, " ".join([report, *dict.fromkeys(builder.notes)]))


def _is_bare(row: Row) -> bool:
    return all(is_figure(cell) or is_blank(cell) for cell in row.cells)


def _read_bare(titles: list[str], rows: list[Row], cursor: Cursor, builder: ProfileBuilder) -> None:
    """Numbers with no regions go down from the current cell. An empty cell skips its region."""
    width = max(len(row.cells) for row in rows)
    in_game, regions = builder.types.in_game, builder.words.region.many
    type_indexes = [types_titled(title, builder.types) for title in titles]
    if width > len(in_game):
        most = {1: "one", 2: "one or two"}.get(len(in_game), f"up to {NUMBER_WORDS[len(in_game) - 1]}")
        raise GroundplanError(f"That is {width} columns of numbers. Copy {most}, or copy the {regions} with them.")
    if len(type_indexes) != width or not all(type_indexes):
        first_type = 0 if width == len(in_game) else cursor.type_index
        type_indexes = [] if first_type is None else [(index,) for index in in_game[first_type : first_type + width]]
    if not type_indexes or not cursor.codes:
        raise GroundplanError(
            f"These numbers name no {regions}. Click the weight where the first belongs, and paste again."
        )
    if len(type_indexes) < width:
        raise GroundplanError(
            f"That is {width} columns, and the table has {len(type_indexes)} from the current cell on. "
            "Start further left."
        )
    if len(rows) > len(cursor.codes):
        raise GroundplanError(
            f"That is {counted(len(rows), 'row')}, and the table has {len(cursor.codes):,} from the current cell down. "
            f"Start higher, or copy the {regions} with their numbers."
        )
    codes = {row.line: code for row, code in zip(rows, cursor.codes, strict=False)}
    for place, column_types in enumerate(type_indexes):
        cells = {row.line: row.cell(place) for row in rows}
        weights = column_weights(cells, decimal_mark(cells.values()), _SOURCE, f"column {place + 1}", builder.notes)
        for line, weight in weights.items():
            for type_index in column_types:
                builder.set_weight(type_index, codes[line], weight)
    if len(rows) > 1:
        first, last = (builder.regions.names[codes[row.line]] for row in (rows[0], rows[-1]))
        builder.notes.append(f"They run in the table’s order, from {first} to {last}.")
