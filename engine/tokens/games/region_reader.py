"""Turns rows of cells into regions, with every mistake in its cell: a board's file and the game editor's table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

from engine.errors import GroundplanError
from engine.text.names import squash, tidy
from engine.text.numbers import parse_whole
from engine.text.phrases import quoted
from engine.tokens.games.columns import COLUMNS
from engine.tokens.games.game import MAX_SPACES, Region
from engine.tokens.games.mistakes import REGION, Mistake
from engine.tokens.games.naming import (
    FLORIDA_COLOUR,
    GroupNames,
    checked_name,
    is_code,
    lookup_key,
    not_a_code,
    split_groups,
)
from engine.tokens.games.token_types import Words
from engine.tokens.games.us_states import is_usa, state_code, territory_code, us_states

_MADE_UP_LENGTH = 4


class RegionReader:
    """Never raises. What holds for a board as a whole is left to `check_game`.

    `rows` has each row's cells by role, under the row's number counting from 0. `groups` are those that the game had
    before it was edited: they keep their spelling, and may have a comma.
    """

    def __init__(self, rows: Mapping[int, Mapping[str, str]], words: Words, groups: Iterable[str] = ()) -> None:
        rows = {row: {role: tidy(cells.get(role, "")) for role in COLUMNS} for row, cells in rows.items()}
        # So that no code is made up which a later row has.
        self._taken = {squash(cell) for cells in rows.values() for cell in cells.values()}
        self._groups = GroupNames(words, groups)
        self._first_use: dict[str, tuple[str, int]] = {}  # a name and its row, by the key of its code and its own
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))  # for made-up codes, by their letters
        self._found: list[Region] = []
        self._colours: dict[str, str] = {}
        self.rows: dict[str, int] = {}  # by code
        self.left_out: list[str] = []  # the codes and names of those with 0 spaces
        self.notes = self._groups.notes
        self.mistakes: list[Mistake] = []
        for row, cells in rows.items():
            if any(cells.values()):
                self._read_row(row, cells)

    def regions(self) -> tuple[Region, ...]:
        """Those with spaces and with no mistake, by code, so that the order of the rows changes no deal."""
        regions = sorted(self._found, key=lambda region: region.code)
        return tuple(map(_with_state_name, regions) if is_usa(regions) else regions)

    def own_colours(self) -> tuple[tuple[str, str], ...]:
        """For `GameLook.region_colours`. Florida shows apart from the other Hurricane states."""
        in_hurricane = any(region.code == "FL" and "Hurricane" in region.groups for region in self._found)
        florida = {"FL": FLORIDA_COLOUR} if in_hurricane and is_usa(self._found) else {}
        return tuple(sorted((self._colours | florida).items()))

    def _read_row(self, row: int, cells: Mapping[str, str]) -> None:
        earlier_mistakes, written = len(self.mistakes), split_groups(cells["groups"])
        code, name, spaces = "", cells["name"] or cells["code"], None
        groups: tuple[str, ...] = ()
        with self._cell(row, "code"):
            code, name = self._code_and_name(cells["code"], cells["name"])
        with self._cell(row, "name"):
            checked_name(name)
        with self._cell(row, "spaces"):
            spaces = parse_whole(cells["spaces"] or 1, f"The number of spaces in {name}", 0, MAX_SPACES)
        with self._cell(row, "groups"):
            groups = self._groups.of_region(written, name) if spaces != 0 else ()
        if code:
            self._claim(row, name, {"code": squash(code), "name": lookup_key(name)}, has_code=bool(cells["code"]))
        if spaces == 0:
            self.left_out += code, name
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

    def _claim(self, row: int, name: str, keys: Mapping[str, str], *, has_code: bool) -> None:
        for column, key in keys.items():
            earlier, earlier_row = self._first_use.setdefault(key, (name, row))
            if earlier_row != row:
                column = column if has_code else "name"
                self.mistakes.append(Mistake(REGION, row, column, already_used(earlier, earlier_row, column)))
                return

    def _code_and_name(self, given_code: str, name: str) -> tuple[str, str]:
        label = given_code or name
        if not squash(label):
            raise GroundplanError("This row needs a code or a name with a letter or digit. Add one, or remove the row.")
        code = state_code(label) or label.upper()
        if not is_code(code):
            if given_code and name:
                raise GroundplanError(not_a_code(code))
            return self._made_up_code(label), label
        if code in us_states() and squash(name or label) == squash(us_states()[code].name):
            return code, us_states()[code].name
        return code, name or (code if code in us_states() or label.islower() else label)

    def _made_up_code(self, name: str) -> str:
        """For a name that cannot serve as its own code: a territory's usual one, or else its first letters."""
        code = territory_code(name)
        if not code or squash(code) in self._taken:
            letters = squash(name).upper()[:_MADE_UP_LENGTH]
            codes = (f"{letters}{number if number > 1 else ''}" for number in self._numbers[letters])
            code = next(code for code in codes if squash(code) not in self._taken and not state_code(code))
        self._taken.add(squash(code))
        return code


def already_used(by_name: str, row: int, column: str) -> str:
    return f"{quoted(by_name)}, in row {row + 1}, already has this {column}. Change one, or keep one row."


def _with_state_name(region: Region) -> Region:
    """A state that was given by its code alone gets its name."""
    is_bare = region.code in us_states() and squash(region.name) == squash(region.code)
    return replace(region, name=us_states()[region.code].name) if is_bare else region
