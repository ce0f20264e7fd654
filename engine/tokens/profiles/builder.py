"""Collects what a profile file says, and refuses what contradicts itself. Shared by both file forms."""

from fractions import Fraction

from engine.errors import GroundplanError
from engine.text.names import is_plain, squash, tidy
from engine.text.numbers import parse_whole, plain_number
from engine.text.phrases import listed, quoted
from engine.tokens.boards.board import Board
from engine.tokens.boards.states import RegionNames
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
)

ALL_STATES = "all states"
_ALL_STATES_SPELLINGS = {"default", "all", "allstates", "allothers", "allotherstates", "others", "otherstates"}


def checked_text(text: str, what: str, most: int) -> str:
    text = tidy(text)
    if len(text) > most or not is_plain(text):
        raise GroundplanError(f"The {what} must be at most {most:,} printable characters. Shorten or retype it.")
    return text


class ProfileBuilder:
    def __init__(self, board: Board) -> None:
        self.regions = RegionNames(board.regions)
        self.name = self.description = ""
        self.notes: list[str] = []
        self._board = board
        self._difference: int | None = None
        self._balance = EACH
        self._weights: tuple[dict[str, float], dict[str, float]] = ({}, {})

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

    def subject(self, spelling: str) -> str:
        """The region's code, or ALL_STATES."""
        if not self.regions.find(spelling) and squash(spelling) in _ALL_STATES_SPELLINGS:
            return ALL_STATES
        return self.regions.code_of(spelling)

    def set_weight(self, kind: int, subject: str, weight: float) -> None:
        earlier = self._weights[kind].setdefault(subject, weight)
        if earlier != weight:
            raise GroundplanError(
                f"{self.regions.names.get(subject, 'The rest of the states')} is given twice for {KIND_NAMES[kind]}s, "
                f"with different weights ({plain_number(earlier)} and {plain_number(weight)}). Keep one."
            )

    def copy_weights(self, kind: int, *, inverse: bool) -> None:
        """Give one token type the other's weights, or their inverse: lowest × highest / weight."""
        source = {ALL_STATES: 1.0} | self._weights[1 - kind]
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
        mansions, homes = (Weights.of(weights.pop(ALL_STATES, 1.0), weights) for weights in self._weights)
        if absent := sorted({*self._weights[0], *self._weights[1]} - set(self._board.by_code)):
            self.notes.append(f"This board has no spaces in {listed(absent)}, so those weights are not used.")
        return Profile(
            self.name, self.description, self._difference, self._balance, (mansions, homes), tuple(self.notes)
        )
