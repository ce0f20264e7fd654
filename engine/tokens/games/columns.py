"""Which column of a table of regions holds what. Its title says so, or else its cells do."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from engine.errors import FileError
from engine.text.figures import is_figure
from engine.text.names import squash
from engine.text.phrases import listed, nearest, quoted
from engine.text.tables import Row, caption, is_total
from engine.tokens.games.neighbours import split_neighbours
from engine.tokens.games.token_types import Words
from engine.tokens.games.us_states import state_code

COLUMNS = ("code", "name", "spaces", "groups")
# Any table may have this role, under a title that says so.
NEIGHBOURS = "neighbours"
# The game editor's.
TABLE_COLUMNS = (*COLUMNS, "colour", "limit", NEIGHBOURS)

# Where several titles could have one role, the first is taken.
_TITLES = {
    "code": "code|statecode|regioncode|abbreviation",
    "name": "name|statename|regionname|state|region",
    "spaces": "spaces|space",
    "groups": r"storms?|stormtypes?|groups?\d*",
    "colour": "(own)?colou?r",
    "limit": "limit(checkbox)?",
}
# These only hint at a role, which the cells must bear out.
_HINTS = {
    "code": "id|key|abbr|abbrev",
    "name": "(territory|territories|city|cities|country|countries|province|area|place|location|district|town|land)s?"
    r"|\w*names?|states|regions",
    "spaces": "size|slots|spots|capacity|(numberof|noof|num|total|token)spaces",
    "groups": "(continent|colou?r|terrain|zone|type|faction|biome|suit|category|realm|kingdom)s?",
}


class Columns(NamedTuple):
    # By role, which is a name in TABLE_COLUMNS.
    places: dict[str, int]
    has_header: bool = True


class UnclearColumnsError(FileError):
    """The window asks instead, starting from the `guess`."""

    def __init__(self, source: str, doubt: str, mend: str, rows: list[Row], guess: Columns) -> None:
        self.doubt, self.rows, self.guess = doubt, rows, guess
        super().__init__(source, f"{doubt} {mend}")


def titled_roles(titles: Sequence[str], words: Words) -> set[str]:
    return {role for title in titles for role in COLUMNS if _rank(title, role, words) is not None}


def titles_neighbours(title: str) -> bool:
    return bool(re.fullmatch(r"(neighbou?r(?!hood)|border|adjacen)[a-z]*", squash(title)))


def hints_at(title: str, role: str) -> bool:
    is_slip = role == "spaces" and len(title) >= len("space") and nearest(title, ["spaces"])
    return bool(re.fullmatch(_HINTS[role], squash(title)) or is_slip)


def _rank(title: str, role: str, words: Words) -> int | None:
    """How plainly a title names a role, from 0 for the plainest. The game's own words serve too."""
    patterns = _TITLES[role].split("|")
    own = {"name": words.region, "groups": words.group}.get(role) if words != Words() else None
    ranks = (rank for rank, pattern in enumerate(patterns) if re.fullmatch(pattern, squash(title)))
    return next(ranks, len(patterns) if own and own.matches(title) else None)


def are_figures(cells: Sequence[str]) -> bool:
    """Most of them, so that one slip does not move a whole column."""
    filled = list(filter(None, cells))
    return 2 * sum(map(is_figure, filled)) >= len(filled) > 0


def repeats(cells: Sequence[str]) -> bool:
    """Whether these are a few words over and over, and not names with one given twice by mistake."""
    keys = [squash(cell) for cell in cells if cell]
    return 4 * len(set(keys)) <= 3 * len(keys) and bool(keys)


def are_codes(cells: Sequence[str], *, or_capitals: bool = False) -> bool:
    """A column such as State may hold each row's code, or only the part of the country that it lies in."""
    cells = [cell for cell in cells if cell and not is_total(cell) and not (or_capitals and cell.isupper())]
    is_code = (state_code(cell) or (len(cell) <= 3 and not cell.istitle()) or cell[-1].isdigit() for cell in cells)
    return len(set(cells)) == len(cells) and all(is_code)


def _sums_up(row: Row) -> bool:
    words = [cell for cell in row.cells if cell and not is_figure(cell)]
    return len(words) == 1 and is_total(words[0])


def _are_colours(cells: Sequence[str]) -> bool:
    return all(re.fullmatch("(#[0-9a-fA-F]{6})?", cell) for cell in cells)


class ColumnFinder:
    """`rows` begins with the header, if there is one. `roles` are those that the caller has a use for."""

    def __init__(self, rows: list[Row], has_header: bool, words: Words, roles: Collection[str], source: str) -> None:
        self._rows, self._words, self._source = rows, words, source
        self._titles = rows[0].cells if has_header else []
        body = [row for row in rows if row.cells != self._titles and not _sums_up(row)]
        width = len(self._titles) or max(len(row.cells) for row in rows)
        self._cells = [[row.cell(place) for row in body] for place in range(width)]
        self.columns = Columns({}, has_header)
        self.notes: list[str] = []
        self.doubts: list[tuple[str, str]] = []  # each with its mend
        for role in roles:
            if role != NEIGHBOURS:
                self._take_titled(role)
        self._take_neighbours()
        # A table that titles these three is whole, and its other columns are the user's own.
        if not {"code", "spaces", "groups"} <= set(self.columns.places):
            self._guess()

    def _spare(self) -> list[int]:
        return [place for place in range(len(self._cells)) if place not in self.columns.places.values()]

    def _title(self, place: int) -> str:
        return self._titles[place] if self._titles else ""

    def _take_titled(self, role: str) -> None:
        ranks = {place: _rank(self._title(place), role, self._words) for place in self._spare()}
        ranked = sorted((rank, place) for place, rank in ranks.items() if rank is not None)
        places, cells = [place for _, place in ranked], self._cells
        rivals = [place for rank, place in ranked[1:] if rank == ranked[0][0] or role in ("code", "spaces")]
        if role == "groups":  # Such as "Storm 2".
            rivals += [place for place in self._spare() if squash(self._title(place)).startswith("storm")]
        if rival := next((place for place in rivals if place not in places[:1]), None):
            advice = f"Keep one; join {self._words.group.many} with +."
            cause = f"The column {quoted(self._title(rival))} repeats another. {advice}"
            raise FileError(self._source, cause, self._rows[0].line)
        if role == "name":
            # Beside Territory, a column Region is the groups.
            if any(not repeats(cells[place]) for place in self._texts()):
                places = [place for place in places if ranks[place] == 0 or not repeats(cells[place])]
            if codes := [place for place in places[1:] if are_codes(cells[place])]:
                self.columns.places.setdefault("code", codes[0])
        if role == "colour":
            places = [place for place in places if _are_colours(cells[place])]
        if places:
            self.columns.places[role] = places[0]

    def _take_neighbours(self) -> None:
        """Only if it names regions. A column Borders may also hold a number, or words such as "Coast"."""
        for place in self._spare():
            if titles_neighbours(self._title(place)) and self._names_regions(place):
                self.columns.places[NEIGHBOURS] = place
                return

    def _names_regions(self, place: int) -> bool:
        def keys(names: Iterable[str]) -> set[str]:
            return {state_code(name) or squash(name) for name in names if name}

        labels = [self.columns.places.get(role) for role in ("code", "name")]
        others = (
            cells for at, cells in enumerate(self._cells) if at != place and (at in labels or not are_figures(cells))
        )
        named = keys(name for cell in self._cells[place] for name in (cell, *split_neighbours(cell), *cell.split()))
        return not named or any(named & keys(cells) for cells in others)

    def _texts(self) -> list[int]:
        """The spare columns that are mostly filled with words."""
        return [
            place
            for place in self._spare()
            if 2 * sum(map(bool, cells := self._cells[place])) > len(cells)
            and not are_figures(cells)
            and not _are_colours(cells)
            # Lists, as of neighbours.
            and 2 * sum(bool(re.search("[;|]|,.*,", cell)) for cell in cells) < len(cells)
        ]

    def _hinted(self, places: list[int], role: str) -> list[int]:
        return [place for place in places if hints_at(self._title(place), role)]

    def _guess(self) -> None:
        cells, places = self._cells, self.columns.places
        if "name" not in places:
            texts = [place for place in self._texts() if not titles_neighbours(self._title(place))]
            names = [place for place in texts if not repeats(cells[place])]
            names = [place for place in names if place not in self._hinted(names, "groups")]
            codes = [place for place in names if are_codes(cells[place]) and max(map(len, cells[place])) <= 4]
            if "code" not in places and len(codes) == 1 < len(names):
                places["code"] = names.pop(names.index(codes[0]))
            hinted = self._hinted(names, "name") or self._hinted(texts, "name")
            self._take_one("name", hinted or names)
        if "spaces" not in places:
            figures = [place for place in self._spare() if are_figures(cells[place])]
            # Among titles that we know, a number under another is something else, such as an income.
            is_foreign = not titled_roles(self._titles, self._words) and not self._hinted([*places.values()], "name")
            self._take_one("spaces", self._hinted(figures, "spaces") or (figures if is_foreign else []))
        if "groups" not in places:
            texts = self._texts()
            few = [place for place in texts if repeats(cells[place]) and len(set(filter(None, cells[place]))) > 1]
            self._take_one("groups", few or self._hinted(texts, "groups"))
        if not {"code", "name"} & set(places):
            self.doubts.insert(0, ("No column seems to hold the names.", "Give one the title “Name”."))

    def _take_one(self, role: str, fitting: list[int]) -> None:
        if not fitting:
            return
        groups = "groups" if self._words == Words() else self._words.group.many
        meaning = {"name": "names", "groups": groups}.get(role, role)
        captions = [caption(self._titles, place) for place in fitting]
        self.columns.places[role] = (self._hinted(fitting, role) or fitting)[0]
        if fitting[1:]:
            doubt = f"The {role.removesuffix('s')}s could be in {listed(captions, 'or')}."
            self.doubts.append((doubt, f"Give the right one the title “{role.title()}”."))
        elif self._titles and not (role == "name" and self._hinted(fitting, role)):
            self.notes.append(f"The column {captions[0]} is taken as the {meaning}.")


def columns_in_order(rows: list[Row], cursor: str | None) -> Columns | None:
    """For cells with no header, if they fit the game editor's order: around their numbers, or from the cursor on."""
    cells = [[row.cell(place) for row in rows] for place in range(max(len(row.cells) for row in rows))]
    figures = [*map(are_figures, cells), False, False]
    if before_spaces := next((count for count in (2, 1) if figures[count] and not figures[count - 1]), 0):
        roles = TABLE_COLUMNS[2 - before_spaces : None if cursor else len(COLUMNS)]
    elif cursor:
        are_names = cursor == "code" and (cells[1:] or rows[1:]) and not are_codes(cells[0], or_capitals=True)
        roles = TABLE_COLUMNS[TABLE_COLUMNS.index("name" if are_names else cursor) :]
        if cursor != "spaces" and "spaces" in roles[: len(cells)] and any(cells[roles.index("spaces")]):
            roles = tuple(role for role in roles if role != "spaces")
    else:
        return None
    by_role = dict(zip(roles, cells, strict=False))
    is_misfit = cells[1:] and (repeats(by_role.get("name", [])) or not _are_colours(by_role.get("colour", [])))
    if is_misfit or len(cells) > len(roles):
        return None
    return Columns({role: roles.index(role) for role in by_role}, False)
