"""Reads the neighbours that a person has named, in a table's cell or in a game file."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from engine.text.names import squash
from engine.text.phrases import did_you_mean, quoted
from engine.tokens.games.game import MAX_SPACES, Region
from engine.tokens.games.naming import lookup_key
from engine.tokens.games.token_types import Noun
from engine.tokens.games.us_states import state_code

_MARKS = re.compile("[;,]")
_NO_NEIGHBOUR = ("", "none", "na")
# Each takes a search through all the names.
_MOST_SLIPS_NAMED = 10


def split_neighbours(cell: str) -> list[str]:
    return [name for name in map(str.strip, _MARKS.split(cell)) if name]


@lru_cache(4 * MAX_SPACES)
def _key(name: str) -> tuple[str, ...]:
    """Punctuation does not count, but "1.2" and "1 2" are not the hex 12."""
    return lookup_key(name), *re.findall(r"\d+", name)


class NeighbourReader:
    """`left_out` has the names and codes of regions that are not on the board, but may still be named."""

    def __init__(self, regions: Sequence[Region], word: Noun, left_out: Collection[str] = ()) -> None:
        self._regions, self._word = regions, word
        self._codes = {_key(spelling): each.code for each in regions for spelling in (each.name, each.code)}
        self._states = {each.code for each in regions if state_code(each.name) == each.code}
        # Such as "Washington, D.C.".
        self._with_marks = {_key(each.name) for each in regions if _MARKS.search(each.name)}
        self._most_parts = max((len(split_neighbours(each.name)) for each in regions), default=1)
        self._most_words = max((len(name.split()) for each in regions for name in (each.name, each.code)), default=1)
        self._ignored = {*_NO_NEIGHBOUR, *map(squash, left_out)}
        self._pairs: set[tuple[str, str]] = set()
        self._slips: dict[str, Region] = {}

    def find(self, spelling: str) -> str | None:
        """The code of the region that has this name or code."""
        if code := self._codes.get(_key(spelling)):
            return code
        return state if (state := state_code(spelling)) in self._states else None

    def read(self, region: Region, cell: str) -> list[str]:
        """Returns the names that no region has."""
        unknown = []
        for name in (name for part in self._names_in(cell) for name in self._parted_at_spaces(part)):
            if (code := self.find(name)) is None:
                if squash(name) not in self._ignored:
                    self._slips.setdefault(name, region)
                    unknown.append(name)
            elif code != region.code:
                self._pairs.add((min(code, region.code), max(code, region.code)))
        return unknown

    def _names_in(self, cell: str) -> Iterator[str]:
        parts, start = split_neighbours(cell), 0
        while start < len(parts):
            longer = (size for size in range(self._most_parts, 1, -1) if self._is_one(parts[start : start + size]))
            size = next(longer, 1)
            yield ", ".join(parts[start : start + size])
            start += size

    def _parted_at_spaces(self, text: str) -> list[str]:
        """Names on lines of their own in a cell arrive with only spaces between them. Every word must be in one."""
        words, names = text.split(), []
        while words and not self.find(text):
            sizes = range(min(len(words), self._most_words), 0, -1)
            if size := next((size for size in sizes if self.find(" ".join(words[:size]))), 0):
                names.append(" ".join(words[:size]))
            elif squash(words[0]) not in ("", "and"):
                return [text]
            del words[: size or 1]
        return names or [text]

    def _is_one(self, parts: list[str]) -> bool:
        return _key(", ".join(parts)) in self._with_marks

    def pairs(self) -> tuple[tuple[str, str], ...]:
        """For `Game.neighbour_pairs`."""
        return tuple(sorted(self._pairs))

    def slips(self) -> Iterator[str]:
        """A message for each name that no region has."""
        names = [each.name for each in self._regions]
        for name, region in list(self._slips.items())[:_MOST_SLIPS_NAMED]:
            advice = did_you_mean(name, names) or " Use names or codes, with ; between them."
            cause = f"{quoted(region.name)} has the neighbour {quoted(name)}, but no {self._word.one} is called that."
            yield cause + advice
        if len(self._slips) > _MOST_SLIPS_NAMED:
            yield f"In all, {len(self._slips):,} names of neighbours are unknown."
