"""Collects what a profile file says, and refuses what contradicts itself. Shared by both file forms."""

import re
from dataclasses import replace
from fractions import Fraction

from engine.errors import GroundplanError
from engine.text.names import is_plain, squash, tidy
from engine.text.numbers import parse_whole, plain_number
from engine.text.phrases import listed, nearest, quoted
from engine.text.tables import is_total
from engine.tokens.boards.board import Board
from engine.tokens.boards.states import RegionNames, state_code, state_key
from engine.tokens.profiles.profile import (
    COMBINED,
    DEFAULT_DIFFERENCE,
    EACH,
    KIND_NAMES,
    MAX_DESCRIPTION_LENGTH,
    MAX_DIFFERENCE,
    MAX_NAME_LENGTH,
    Profile,
    Weights,
    parse_weight,
)

ALL_STATES = "all states"
TOTALS = "the totals"
_ALL_STATES_SPELLINGS = {"default", "all", "allstates", "allothers", "allotherstates", "others", "otherstates"}
_WHOLE_COUNTRY = r"(?:the)?(?:unitedstates(?:ofamerica)?|usa?|national|nationwide)"
# In a list of so many known states, one unknown code is taken for a slip.
_A_LIST = 3


def checked_text(text: str, what: str, most: int) -> str:
    text = tidy(text)
    if len(text) > most or not is_plain(text):
        raise GroundplanError(f"The {what} must be at most {most:,} printable characters. Shorten or retype it.")
    return text


class ProfileBuilder:
    def __init__(self, board: Board, *, takes_strangers: bool = False) -> None:
        """With `takes_strangers`, names that the board lacks are gathered, and not refused."""
        self.regions = RegionNames(board.regions)
        self.name = self.description = ""
        self.notes: list[str] = []
        self.strangers: dict[str, None] = {}
        self._board, self._takes_strangers = board, takes_strangers
        self._spellings: set[str] = set()
        self._difference: int | None = None
        self._balance = EACH
        self.weights: tuple[dict[str, float], dict[str, float]] = ({}, {})

    def set_name(self, name: str) -> None:
        self.name = checked_text(name, "name", MAX_NAME_LENGTH)

    def set_description(self, description: str) -> None:
        self.description = checked_text(description, "description", MAX_DESCRIPTION_LENGTH)

    def set_difference(self, value: object) -> None:
        self._difference = parse_whole(value, "The acceptable storm difference", 0, MAX_DIFFERENCE)

    def set_balance(self, value: object) -> None:
        self._balance = squash(str(value))
        if self._balance not in (EACH, COMBINED):
            raise GroundplanError(f"The balance {quoted(value)} is unknown. Write “each” or “combined”.")

    def knows(self, spelling: str) -> bool:
        return bool(self.regions.find(spelling)) or squash(spelling) in _ALL_STATES_SPELLINGS or is_sum(spelling)

    def subject(self, spelling: str, advice: str = "Use a state’s name or its code.") -> str:
        """The region's code, ALL_STATES, or TOTALS."""
        if code := self.regions.find(spelling):
            self._spellings.add(spelling)
            return code
        if squash(spelling) in _ALL_STATES_SPELLINGS:
            return ALL_STATES
        if is_sum(spelling):
            self.notes.append(f"{quoted(spelling)} sums up the states, and is not used.")
            return TOTALS
        if self._takes_strangers and squash(spelling):
            self.strangers[spelling] = None
            return spelling
        return self.regions.code_of(spelling, advice)

    def is_for_another_board(self) -> bool:
        """Whether the names that this board lacks are more than slips of the keyboard."""
        known = self.regions.names.values()
        is_one_wrong_code = [len(name) for name in self.strangers] == [2] and len(self._spellings) >= _A_LIST
        # Where the states have capitals, words without any are wording that was not understood.
        has_capitals = not all(map(str.islower, self._spellings))
        names = [name for name in self.strangers if not (has_capitals and name.islower())]
        return not is_one_wrong_code and any(not nearest(name, known) for name in names)

    def read_weight(self, kind: int, subject: str, value: object) -> None:
        if subject != TOTALS:
            self.set_weight(kind, subject, parse_weight(value))

    def set_weight(self, kind: int, subject: str, weight: float) -> None:
        earlier = self.weights[kind].setdefault(subject, weight)
        if earlier != weight:
            raise GroundplanError(
                f"{self.regions.names.get(subject, 'The rest of the states')} is given twice for {KIND_NAMES[kind]}s, "
                f"with different weights ({plain_number(earlier)} and {plain_number(weight)}). Keep one."
            )

    def copy_weights(self, kind: int, *, inverse: bool) -> None:
        """Give one token type the other's weights, or their inverse: lowest × highest / weight."""
        source = {ALL_STATES: 1.0} | self.weights[1 - kind]
        if inverse:
            exact = {subject: Fraction(str(weight)) for subject, weight in source.items()}
            lowest, highest = min(exact.values()), max(exact.values())
            if not lowest:
                raise GroundplanError(f"A weight of 0 has no inverse. Write out the {KIND_NAMES[kind]} weights.")
            source = {subject: float(lowest * highest / weight) for subject, weight in exact.items()}
        for subject, weight in source.items():
            self.set_weight(kind, subject, weight)

    def finish(self, fallback_name: str) -> Profile:
        if not self.name:
            self.name = "".join(filter(is_plain, tidy(fallback_name)))[:MAX_NAME_LENGTH].strip() or "Profile"
            self.notes.append("The file gives no name, so the file’s own name is used.")
        if self._difference is None:
            self._difference = DEFAULT_DIFFERENCE
            self.notes.append(f"The file gives no acceptable storm difference, so it is {DEFAULT_DIFFERENCE}.")
        mansions, homes = (Weights.of(weights.pop(ALL_STATES, 1.0), weights) for weights in self.weights)
        profile = Profile(self.name, self.description, self._difference, self._balance, (mansions, homes))
        if self._means_us_states():
            profile = profile.renamed({code: state_key(code) for code in self._lookalikes()})
        self.note_absent({*self.weights[0], *self.weights[1]} | profile.codes)
        return replace(profile, notes=tuple(dict.fromkeys(self.notes)))

    def note_absent(self, codes: set[str]) -> None:
        if absent := sorted(codes - {ALL_STATES, *self._board.by_code}):
            names = absent if self.regions.is_usa else (self.regions.names.get(code, code) for code in absent)
            self.notes.append(f"This board has no spaces in {listed(names)}, so those weights are not used.")

    def note_unweighted(self) -> None:
        """A spreadsheet is taken to list every state, so one that it misses is worth a word."""
        given = [weights for weights in self.weights if weights and ALL_STATES not in weights]
        if missed := [code for code in self._board.by_code if any(code not in weights for weights in given)]:
            self.notes.append(f"The table has no figure for {listed(missed)}, where the weight is 1.")

    def _lookalikes(self) -> set[str]:
        codes = (self.regions.find(spelling) for spelling in self._spellings if state_code(spelling))
        return {code for code in codes if code and self.regions.is_lookalike(code)}

    def _means_us_states(self) -> bool:
        """Among Texas and Ohio, DE is Delaware on any board. Alone, or beside France, it is the board's own DE."""
        on_board = {spelling for spelling in self._spellings if self.regions.find(spelling) in self._board.by_code}
        return on_board != self._spellings and all(map(state_code, on_board))


def is_sum(spelling: str) -> bool:
    """Also "United States" and "US total"."""
    rest = re.sub(_WHOLE_COUNTRY, "", squash(spelling), count=1)
    return is_total(rest) or (not rest and bool(squash(spelling)))
