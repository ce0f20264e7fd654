"""The regions of the game being edited, as the rows of a table, with empty ones below to type in."""

from itertools import zip_longest
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor

from app.painting.text import CENTRE, LEFT
from app.tokens.game_editor.document import GameDocument
from app.tokens.game_editor.draft import DraftRow
from app.tokens.game_editor.neighbours import Neighbours
from app.widgets.controls import plain_tip
from app.widgets.legend import colour_icon
from app.widgets.tables import ROOT, Index, Role
from app.widgets.theme import theme_colour
from engine.text.tables import MAX_ROWS
from engine.tokens.games.columns import COLUMNS, TABLE_COLUMNS
from engine.tokens.games.mistakes import REGION
from engine.tokens.games.naming import MAX_CODE_LENGTH
from engine.tokens.games.token_types import capitalised

CODE, NAME, SPACES, GROUPS, COLOUR, LIMIT, NEIGHBOURS = range(len(TABLE_COLUMNS))
_FEWEST_ROWS = 6


class RegionModel(QAbstractTableModel):
    def __init__(self, document: GameDocument) -> None:
        super().__init__(document)
        self._document = document
        self._count, self._draft = 0, document.draft
        self._neighbours = Neighbours(document.draft)
        self._mistakes: dict[tuple[int, str], str] = {}
        # By row: the code and the colour that it has, whether or not they were typed.
        self._codes: dict[int, str] = {}
        self._colours: dict[int, str] = {}
        document.changed.connect(self._follow)
        document.preview_changed.connect(self._mark)
        self._follow()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(TABLE_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == Role.DisplayRole else None
        if role == Role.DisplayRole:
            groups = capitalised(self._document.draft.words.group.many)
            return ("Code", "Name", "Spaces", groups, "Colour", "Limit", "Neighbours")[section]
        if role == Role.TextAlignmentRole:
            return CENTRE if section == SPACES else LEFT
        return plain_tip(self._advice(section)) if role == Role.ToolTipRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if index.column() == LIMIT:
            return flags | Qt.ItemFlag.ItemIsUserCheckable
        return flags if index.column() == COLOUR else flags | Qt.ItemFlag.ItemIsEditable

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        place, column = index.row(), index.column()
        row, mistake = self._document.draft.row(place), self._mistakes.get((place, TABLE_COLUMNS[column]))
        if role == Role.EditRole:
            return self._typed(place, column)
        if role == Role.DisplayRole:
            return self._typed(place, column) or self._placeholder(place, row, column)
        if role == Role.ForegroundRole and (mistake or not self._typed(place, column)):
            return theme_colour("error" if mistake else "soft")
        if role == Role.BackgroundRole and mistake:
            return theme_colour("error_ground")
        if role == Role.DecorationRole and column == COLOUR and QColor.isValidColorName(colour := self.colour(place)):
            return colour_icon(colour)
        if role == Role.CheckStateRole and column == LIMIT and row.label:
            return Qt.CheckState.Checked if row.has_limit else Qt.CheckState.Unchecked
        if role == Role.TextAlignmentRole:
            return CENTRE if column == SPACES else LEFT
        if role == Role.ToolTipRole:  # A list of neighbours is seldom short enough for its cell.
            return plain_tip(mistake or (column == NEIGHBOURS and self._typed(place, column)) or self._advice(column))
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        draft, place, column = self._document.draft, index.row(), TABLE_COLUMNS[index.column()]
        if role == Role.CheckStateRole:
            self._document.change(draft.with_row(place, has_limit=not draft.row(place).has_limit))
        elif index.column() == NEIGHBOURS:
            # Qt also writes back a cell that was only opened.
            if value != self._typed(place, NEIGHBOURS):
                draft = self._document.with_borders_joined().with_row(place, neighbours=str(value), joined=())
                self._document.change(draft, (place, column))
        else:
            self._document.change(draft.with_row(place, **{column: str(value)}), (place, column))
        return True

    def is_wrong(self, index: Index) -> bool:
        return (index.row(), TABLE_COLUMNS[index.column()]) in self._mistakes

    def colour(self, place: int) -> str:
        own = self._document.draft.row(place).colour
        return self._colours.get(place, "") if own is None else own

    def copied(self, place: int, column: int) -> str:
        row = self._document.draft.row(place)
        spaces = row.spaces or ("1" if row.label else "")
        own = {SPACES: spaces, COLOUR: self.colour(place), LIMIT: "yes" if row.has_limit else ""}
        return own.get(column) or self._typed(place, column)

    def _typed(self, place: int, column: int) -> str:
        if column == NEIGHBOURS:
            return self._neighbours.cell(place)
        return self._document.draft.row(place).cells[column] if column < len(COLUMNS) else ""

    def _placeholder(self, place: int, row: DraftRow, column: int) -> str:
        """In grey: what an empty cell counts as."""
        if row.label:
            placeholders = {
                CODE: self._codes.get(place, ""),
                SPACES: "1",
                COLOUR: "" if self.colour(place) else "Pick…",
            }
            return placeholders.get(column, "")
        return "Type a name" if column == NAME and place == self._document.draft.free_row() else ""

    def _advice(self, column: int) -> str:
        words = self._document.draft.words
        region, groups = words.region.one, words.group.many
        return (
            "A short name for lists and files. If it is empty, the name serves, "
            f"or the first letters of a name of more than {MAX_CODE_LENGTH} characters.",
            f"What the {region} is called",
            f"How many tokens the {region} has room for",
            f"Balanced Random shares tokens evenly among the {groups}. Join up to three with +, or leave it empty.",
            f"Click to show this {region} in a colour of its own",
            f"Gives this {region} a checkbox on the Tokens tab, which limits it to one token of each type",
            f"The names of the {words.region.many} next to it, with ; between them. Naming a pair once is enough.",
        )[column]

    def _follow(self) -> None:
        """Rows come and go only at the end, so that a cell that is being typed in stays open."""
        before, self._draft = self._draft, (draft := self._document.draft)
        self._list_neighbours()
        count = min(MAX_ROWS, max(_FEWEST_ROWS, len(draft.rows) + 2))
        if count > self._count:
            self.beginInsertRows(ROOT, self._count, count - 1)
            self._count = count
            self.endInsertRows()
        elif count < self._count:
            self.beginRemoveRows(ROOT, count, self._count - 1)
            self._count = count
            self.endRemoveRows()
        if draft.words != before.words:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, GROUPS, GROUPS)
        hints = {before.free_row(), draft.free_row()} if before.free_row() != draft.free_row() else set()
        changed = {place for place, (new, old) in enumerate(zip_longest(draft.rows, before.rows)) if new is not old}
        self._repaint(changed | hints)

    def _list_neighbours(self) -> None:
        """A change in one row can show in any other row's cell."""
        self._neighbours = Neighbours(self._document.with_borders_joined())
        if self._count:
            self.dataChanged.emit(self.index(0, NEIGHBOURS), self.index(self._count - 1, NEIGHBOURS))

    def _mark(self) -> None:
        assert self._document.preview
        reading = self._document.preview.reading
        mistakes = reversed([*self._document.mistakes, *reading.unknown_neighbours])
        self._list_neighbours()
        before = self._marks()
        self._mistakes = {
            (each.place, each.column): each.message
            for each in mistakes
            if each.part == REGION and isinstance(each.place, int)
        }
        self._codes = {row: code for code, row in reading.rows.items()}
        self._colours = {reading.rows[code]: colour for code, colour in reading.game.look.region_colours}
        self._repaint({place for place, _ in before ^ self._marks()})

    def _marks(self) -> set[tuple[int, str]]:
        return {*self._mistakes, *self._codes.items(), *self._colours.items()}

    def _repaint(self, places: set[int]) -> None:
        """No more rows than need it, since painting them competes with the worker that draws the board."""
        if shown := [place for place in places if place < self._count]:
            self.dataChanged.emit(self.index(min(shown), 0), self.index(max(shown), NEIGHBOURS))
