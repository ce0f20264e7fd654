"""Turns rows of cell text into regions. A board's CSV file and the game editor's table both go through it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

from engine.errors import GroundplanError
from engine.text.names import squash
from engine.text.numbers import parse_whole
from engine.text.phrases import quoted
from engine.text.tables import is_total
from engine.tokens.boards.board import MAX_SPACES, Region
from engine.tokens.boards.mistakes import REGION, Mistake
from engine.tokens.boards.naming import (
    FLORIDA_COLOUR,
    GroupNames,
    checked_name,
    is_code,
    lookup_key,
    not_a_code,
    split_groups,
)
from engine.tokens.boards.states import is_usa, state_code, territory_code, us_states
from engine.tokens.boards.token_types import Words

_MADE_UP_LENGTH = 4


class RegionReader:
    """`cells` holds every cell that will be read, so that no code is made up which a later row has."""

    def __init__(self, cells: Iterable[str], words: Words, groups: Iterable[str] = (), *, is_file: bool) -> None:
        self._words, self._is_file = words, is_file
        self._taken = set(map(squash, cells))
        self._groups = GroupNames(words, groups)
        self._first_use: dict[str, tuple[str, int]] = {}  # a name and its row, by the key of its code and its own
        self._found: list[Region] = []
        self._colours: dict[str, str] = {}
        self.rows: dict[str, int] = {}  # by code
        self.notes = self._groups.notes
        self.mistakes: list[Mistake] = []

    def regions(self) -> tuple[Region, ...]:
        """Those with spaces and with no mistake, by code, so that the order of the rows changes no deal."""
        return tuple(sorted(self._found, key=lambda region: region.code))

    def own_colours(self) -> tuple[tuple[str, str], ...]:
        in_hurricane = any(region.code == "FL" and "Hurricane" in region.storms for region in self._found)
        florida = {"FL": FLORIDA_COLOUR} if in_hurricane and is_usa(self._found) else {}
        return tuple(sorted((self._colours | florida).items()))

    def read_row(self, row: int, cells: Mapping[str, str]) -> None:
        """`cells` has code, name, spaces and groups. `row` is a file's line, or else counts from 0."""
        label, written = cells["code"] or cells["name"], split_groups(cells["groups"])
        if self._sums_up(label, cells):
            self.notes.append(f"The row {quoted(label)} sums up the others, and is not used.")
            return
        earlier_mistakes = len(self.mistakes)
        code, name, spaces = "", cells["name"] or label, None
        groups: tuple[str, ...] = ()
        with self._cell(row, "code"):
            code, name = self._code_and_name(cells["code"], cells["name"])
        with self._cell(row, "name"):
            checked_name(name)
        with self._cell(row, "spaces"):
            spaces = self._spaces(cells["spaces"], name)
        with self._cell(row, "groups"):
            if spaces and not written and self._is_file:
                raise GroundplanError(f"{quoted(name)} has no {self._words.group.one}. Name one, or write “none”.")
            groups = self._groups.of_region(written, name) if spaces != 0 else ()
        if code:
            self._claim(row, name, {"code": squash(code), "name": lookup_key(name)}, has_code=bool(cells["code"]))
        if spaces == 0 and not self._is_file:
            self.notes.append(f"{quoted(name)} has 0 spaces, so it is left out.")
        if spaces and len(self.mistakes) == earlier_mistakes:
            self._found.append(Region(code, name, spaces, groups))
            self.rows[code] = row
            if colour := self._groups.own_colour(written):
                self._colours[code] = colour

    @contextmanager
    def _cell(self, row: int, column: str) -> Iterator[None]:
        try:
            yield
        except GroundplanError as error:
            self.mistakes.append(Mistake(REGION, row, column, str(error)))

    def _sums_up(self, label: str, cells: Mapping[str, str]) -> bool:
        # In a table, where groups may be left empty, a code such as SUM beside a name is a region.
        is_named = not self._is_file and cells["code"] and cells["name"]
        return is_total(label) and not is_named and not any(map(str.isalpha, cells["groups"]))

    def _claim(self, row: int, name: str, keys: Mapping[str, str], *, has_code: bool) -> None:
        for column, key in keys.items():
            earlier, earlier_row = self._first_use.setdefault(key, (name, row))
            if earlier_row != row:
                message = f"{quoted(earlier)} is already on line {earlier_row}. Keep one row for it."
                column = column if has_code else "name"
                if not self._is_file:
                    message = already_used(earlier, earlier_row, column)
                self.mistakes.append(Mistake(REGION, row, column, message))
                return

    def _spaces(self, cell: str, name: str) -> int:
        if not cell:
            raise GroundplanError(f"{quoted(name)} has no number of spaces. Add one, or remove the row.")
        return parse_whole(cell, f"The number of spaces in {name}", 0, MAX_SPACES)

    def _code_and_name(self, given_code: str, name: str) -> tuple[str, str]:
        label = given_code or name
        if not squash(label) and self._is_file:
            raise GroundplanError("This row is not a state. Give it a code, or remove the row.")
        if not squash(label):
            raise GroundplanError("This row needs a code or a name with a letter or digit. Add one, or remove the row.")
        code = state_code(label) or label.upper()
        if not is_code(code):
            if given_code and name:
                raise GroundplanError(not_a_code(code))
            return self._made_up_code(label), label
        name = name or label
        if squash(name) == squash(code) and (code in us_states() or name.islower()):
            return code, code
        if code in us_states() and squash(name) == squash(us_states()[code].name):
            return code, us_states()[code].name
        return code, name

    def _made_up_code(self, name: str) -> str:
        """For a name that cannot serve as its own code: a territory's usual one, or else its first letters."""
        if (usual := territory_code(name)) and squash(usual) not in self._taken:
            self._taken.add(squash(usual))
            return usual
        letters = squash(name).upper()[:_MADE_UP_LENGTH]
        codes = (f"{letters}{number if number > 1 else ''}" for number in count(1))
        code = next(code for code in codes if squash(code) not in self._taken and not state_code(code))
        self._taken.add(squash(code))
        if self._is_file:
            self.notes.append(f"{quoted(name)} gets the code {code}. Add a column “code” to choose another.")
        return code


def already_used(by_name: str, row: int, column: str) -> str:
    return f"{quoted(by_name)}, in row {row + 1}, already has this {column}. Change one, or keep one row."


def with_state_names(regions: tuple[Region, ...]) -> tuple[Region, ...]:
    """On the USA, a state that was given by its code alone gets its name."""
    if not is_usa(regions):
        return regions
    return tuple(
        replace(region, name=us_states()[region.code].name)
        if region.name == region.code and region.code in us_states()
        else region
        for region in regions
    )
