"""Brings cells from the clipboard or from a dropped spreadsheet into the game editor's table."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog

from app.services.jobs import Jobs
from app.tokens.column_dialog import ask_columns
from app.tokens.game_editor.document import GameDocument
from app.tokens.game_editor.draft import EMPTY_ROW, DraftRow, GameDraft
from app.tokens.game_editor.form_side import FormSide
from app.tokens.game_editor.neighbours import with_names_joined
from app.widgets.dialogs import tell
from engine.errors import GroundplanError
from engine.files.tables import read_table
from engine.text.names import squash
from engine.text.phrases import counted
from engine.text.tables import MAX_ROWS
from engine.tokens.games.columns import TABLE_COLUMNS, Columns, UnclearColumnsError
from engine.tokens.games.region_table import RegionTable, find_regions, holds_regions, read_pasted
from engine.tokens.games.token_types import Words

TableReader = Callable[[Columns | None], RegionTable]


class Paster(QObject):
    def __init__(self, editor: QDialog, jobs: Jobs, document: GameDocument, form: FormSide) -> None:
        super().__init__(editor)
        self._editor, self._jobs, self._document, self._form = editor, jobs, document, form
        self.lane = f"game paste {id(self)}"
        form.table.paste_asked.connect(self._paste)
        editor.finished.connect(self._stop)

    def add_file(self, path: Path) -> None:
        draft = self._document.draft
        self._insert(partial(_read_file, path, draft.words), [draft.free_row()], False)

    def _paste(self) -> None:
        table, text = self._form.table, QGuiApplication.clipboard().text()
        table.end_typing()
        read = partial(read_pasted, text, self._document.draft.words, TABLE_COLUMNS[table.selected_columns()[0]])
        self._insert(read, table.selected_rows(), table.is_all_selected())

    def _insert(self, read: TableReader, rows: list[int], replaces: bool, columns: Columns | None = None) -> None:
        def refuse(error: GroundplanError) -> None:
            if isinstance(error, UnclearColumnsError):
                ask_columns(self._editor, error, partial(self._insert, read, rows, replaces))
            else:
                tell(self._editor, "Nothing was added to the table", error)

        def show(result: tuple[GameDraft, str]) -> None:
            if self._document.draft is not before:  # What was typed meanwhile must stay.
                self._insert(read, rows, replaces, columns)
                return
            draft, report = result
            is_change = draft != before
            self._document.change(draft)
            self._form.show_regions()
            self._form.report.say(report, "Undo" if is_change else "", self._undo)

        before = self._document.draft
        self._jobs.start(
            "", lambda _: with_paste(before, read(columns), rows, replaces=replaces), show, refuse, lane=self.lane
        )

    def _undo(self) -> None:
        self._form.end_typing()
        self._document.step(-1)

    def _stop(self) -> None:
        self._jobs.cancel_lane(self.lane)


def _read_file(path: Path, words: Words, columns: Columns | None) -> RegionTable:
    return read_table(path, holds_regions).parsed(lambda text: find_regions(text, path.name, words, "name", columns))


def with_paste(
    draft: GameDraft, pasted: RegionTable, selected: Sequence[int], *, replaces: bool = False
) -> tuple[GameDraft, str]:
    """The draft, and what happened to it. `selected` has the selected rows, from the top.

    A table with a header updates the regions that it names and adds the others. If it `replaces` the whole table,
    with or without a header, the regions that it does not name are dropped.
    """
    rows = list(pasted.rows.values())
    if not rows:
        raise GroundplanError(f"There are no {draft.words.region.many} in it. Copy the rows below the titles too.")
    if pasted.has_header or (replaces and "name" in rows[0] and len(rows[0]) > 1):
        after, report = _merged(draft, rows, replaces)
    else:
        places = selected if len(rows) == 1 else range(selected[0], selected[0] + len(rows))
        rows = rows * len(places) if len(rows) == 1 else rows
        changed = {place: draft.row(place).with_cells(cells) for place, cells in zip(places, rows, strict=True)}
        after, report = draft.with_rows(changed), f"Pasted {counted(len(changed), 'row')}."
    if len(after.rows) > MAX_ROWS:
        raise GroundplanError(f"The table would have {len(after.rows):,} rows; the limit is {MAX_ROWS:,}.")
    return with_names_joined(after), " ".join([report, *pasted.notes])


def _merged(draft: GameDraft, rows: list[dict[str, str]], replaces: bool) -> tuple[GameDraft, str]:
    places = {key: place for place, row in enumerate(draft.rows) for key in _keys(row)}
    updated: dict[int, DraftRow] = {}
    added: list[DraftRow] = []
    for cells in rows:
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
    report = " ".join(f"{verb} {draft.words.region.counted(len(each))}." for verb, each in counts.items() if each)
    return replace(kept, rows=(*kept.rows[: kept.free_row()], *added)), report


def _keys(row: DraftRow) -> list[str]:
    return [key for key in map(squash, (row.code, row.name)) if key]
