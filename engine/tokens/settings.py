"""What a deal is asked to be."""

from dataclasses import dataclass, field

from engine.errors import Problem, SettingsError
from engine.text.numbers import is_whole, store_plain_numbers
from engine.text.phrases import quoted
from engine.tokens.boards.board import Board, Region
from engine.tokens.boards.board_csv import usa_board
from engine.tokens.boards.states import is_usa
from engine.tokens.profiles.profile import KINDS, MAX_DIFFERENCE, Profile

MAX_TOKENS = 999
DEFAULT_TOKENS = 10
USUAL_LIMITS = ("FL", "TX", "CA")


@dataclass(frozen=True)
class TokenSettings:
    profile: Profile
    mansions: int = DEFAULT_TOKENS
    mobile_homes: int = DEFAULT_TOKENS
    limits: frozenset[str] = frozenset()
    board: Board = field(default_factory=usa_board)
    # In place of the profile's acceptable storm difference.
    difference: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "limits", frozenset(self.limits))
        store_plain_numbers(self, "mansions", "mobile_homes", "difference")
        object.__setattr__(self, "profile", self.profile.on_board(self.board))

    @property
    def counts(self) -> tuple[int, int]:
        return self.mansions, self.mobile_homes

    @property
    def storm_difference(self) -> int:
        return self.profile.acceptable_storm_difference if self.difference is None else self.difference

    def offers_limit(self, code: str) -> bool:
        """Off the USA no state's checkbox is offered, though a limit that is in force can still be lifted."""
        return code in self.limits or is_usa(self.board.regions)

    def room(self, region: Region, kinds: tuple[int, ...] = KINDS) -> int:
        """The most tokens of these kinds that a region can hold, before any balance."""
        allowed = sum(self.profile.weights[kind][region.code] > 0 for kind in kinds)
        return min(region.spaces, allowed * (1 if region.code in self.limits else region.spaces))


def find_problems(settings: TokenSettings) -> list[Problem]:
    numbers = (
        ("mansions", "Number of mansions", settings.mansions, MAX_TOKENS),
        ("mobile_homes", "Number of mobile homes", settings.mobile_homes, MAX_TOKENS),
        ("difference", "The storm difference", settings.storm_difference, MAX_DIFFERENCE),
    )
    problems = [
        Problem((name,), f"{label} is {value}. Make it a whole number from 0 to {most}.")
        for name, label, value, most in numbers
        if not is_whole(value, 0, most)
    ]
    problems += [
        Problem(("limits",), f"{quoted(code)} has no spaces on this board, so it cannot be limited. Leave it out.")
        for code in sorted(settings.limits - set(settings.board.by_code))
    ]
    return problems


def check_settings(settings: TokenSettings) -> None:
    if problems := find_problems(settings):
        raise SettingsError(problems)
