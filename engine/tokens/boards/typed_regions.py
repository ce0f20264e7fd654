"""Regions from the rows of the game editor's table, with every mistake in its cell."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.text.names import tidy
from engine.text.tables import is_total
from engine.tokens.boards.board import Region
from engine.tokens.boards.columns import COLUMNS
from engine.tokens.boards.mistakes import Mistake
from engine.tokens.boards.region_reader import RegionReader, with_state_names
from engine.tokens.boards.token_types import Words

# A code, a name, spaces and groups.
Cells = Sequence[str]


@dataclass(frozen=True)
class TypedRegions:
    # The rows with no mistake, in a board's order, and the row that each came from, counting from 0.
    regions: tuple[Region, ...]
    rows: tuple[int, ...]
    mistakes: tuple[Mistake, ...]
    notes: tuple[str, ...]
    # For `Look.region_colours`: Florida's.
    colours: tuple[tuple[str, str], ...]


def read_regions(table: Sequence[Cells], words: Words, groups: Iterable[str] = ()) -> TypedRegions:
    """Never raises. A row with no number has one space. What holds for a board as a whole is left to `check_game`.

    `groups` are those that the game had before it was edited. They keep their spelling, and may have a comma.
    """
    rows = [dict(zip(COLUMNS, map(tidy, cells), strict=True)) for cells in table]
    reader = RegionReader((cell for cells in rows for cell in cells.values()), words, groups, is_file=False)
    for row, cells in enumerate(rows):
        if any(cells.values()):
            label = cells["code"] or cells["name"]
            # With both a code and a name, a place called Median is not taken for a row of totals.
            named = {"code": label, "name": cells["name"] or label} if is_total(label) else {}
            reader.read_row(row, cells | named | {"spaces": cells["spaces"] or "1"})
    regions = with_state_names(reader.regions())
    places = tuple(reader.rows[region.code] for region in regions)
    notes = tuple(dict.fromkeys(reader.notes))
    return TypedRegions(regions, places, tuple(reader.mistakes), notes, reader.own_colours())


def region_cells(region: Region) -> list[str]:
    """What `read_regions` reads back as this region."""
    return [region.code, region.name, str(region.spaces), " + ".join(region.storms)]
