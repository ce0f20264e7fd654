"""Puts pasted cells into a draft."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from app.tokens.games.draft import EMPTY_ROW, Draft, DraftRow
from engine.errors import GroundplanError
from engine.text.names import squash
from engine.text.phrases import counted
from engine.tokens.boards.pasted_regions import MAX_ROWS, Pasted


def with_paste(draft: Draft, pasted: Pasted, selected: Sequence[int], *, replaces: bool = False) -> tuple[Draft, str]:
    """The draft, and what happened to it. `selected` has the selected rows, from the top.

    A table with a header updates the regions that it names and adds the others. If it `replaces` the whole table,
    with or without a header, the regions that it does not name are dropped.
    """
    if pasted.has_header or (replaces and {"name", "spaces"} <= set(pasted.rows[0])):
        after, report = _merged(draft, pasted, replaces)
    else:
        places = selected if len(pasted.rows) == 1 else range(selected[0], selected[0] + len(pasted.rows))
        rows = pasted.rows * len(places) if len(pasted.rows) == 1 else pasted.rows
        changed = {place: draft.row(place).with_cells(cells) for place, cells in zip(places, rows, strict=True)}
        after, report = draft.with_rows(changed), f"Pasted {counted(len(changed), 'row')}."
    if len(after.rows) > MAX_ROWS:
        raise GroundplanError(f"The table would have {len(after.rows):,} rows; the limit is {MAX_ROWS:,}.")
    return after, " ".join([report, *pasted.notes])


def _merged(draft: Draft, pasted: Pasted, replaces: bool) -> tuple[Draft, str]:
    places = {key: place for place, row in enumerate(draft.rows) for key in _keys(row)}
    updated: dict[int, DraftRow] = {}
    added: list[DraftRow] = []
    for cells in pasted.rows:
        new = EMPTY_ROW.with_cells(cells)
        # A region that the paste has twice gets a second row, which is then marked.
        place = next((places[key] for key in _keys(new) if key in places and places[key] not in updated), None)
        if place is None:
            added.append(new)
        else:
            given = {column: cell for column, cell in cells.items() if cell or column not in ("code", "name")}
            updated[place] = draft.rows[place].with_cells(given)
    others = [place for place in range(len(draft.rows)) if place not in updated]
    dropped = [place for place in others if draft.rows[place].label] if replaces else []
    kept = draft.with_rows(updated).without_rows(set(others)) if replaces else draft.with_rows(updated)
    counts: dict[str, Collection[object]] = {"Added": added, "Updated": updated, "Removed": dropped}
    report = " ".join(f"{verb} {draft.words.region.counted(len(rows))}." for verb, rows in counts.items() if rows)
    return replace(kept, rows=(*kept.rows[: kept.free_row()], *added)), report


def _keys(row: DraftRow) -> list[str]:
    return [key for key in map(squash, (row.code, row.name)) if key]
