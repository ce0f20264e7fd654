"""A profile: how likely each state is to get each token, and how evenly storms must be covered."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from engine.errors import GroundplanError
from engine.text.numbers import parse_number
from engine.text.phrases import quoted

MANSION, MOBILE_HOME = KINDS = (0, 1)
KIND_NAMES = ("mansion", "mobile home")

EACH = "each"
COMBINED = "combined"

MIN_WEIGHT = 0.000001
MAX_WEIGHT = 1_000_000
DEFAULT_DIFFERENCE = 10
MAX_DIFFERENCE = 999
MAX_NAME_LENGTH = 80
MAX_DESCRIPTION_LENGTH = 2000


@dataclass(frozen=True)
class Weights:
    """One token type's weight for each space of each state."""

    default: float = 1.0
    exceptions: tuple[tuple[str, float], ...] = ()

    @classmethod
    def of(cls, default: float, by_state: Mapping[str, float]) -> "Weights":
        return cls(default, tuple(sorted(item for item in by_state.items() if item[1] != default)))

    def with_weight(self, codes: Iterable[str], weight: float) -> "Weights":
        return Weights.of(self.default, dict(self.exceptions) | dict.fromkeys(codes, weight))

    def __getitem__(self, code: str) -> float:
        return next((weight for state, weight in self.exceptions if state == code), self.default)


@dataclass(frozen=True)
class Profile:
    name: str
    description: str = ""
    acceptable_storm_difference: int = DEFAULT_DIFFERENCE
    balance: str = EACH
    weights: tuple[Weights, Weights] = (Weights(), Weights())
    notes: tuple[str, ...] = field(default=(), compare=False)
    # None for a starter, and for a profile that is not saved yet.
    path: Path | None = field(default=None, compare=False)


def parse_weight(value: object) -> float:
    weight = parse_number(value)
    if weight < 0:
        raise GroundplanError(f"The weight {quoted(value)} is negative. Use 0 for never, or a positive number.")
    if weight and not MIN_WEIGHT <= float(weight) <= MAX_WEIGHT:
        raise GroundplanError(f"The weight {quoted(value)} is out of range. Use 0, or 0.000001 to 1,000,000.")
    return abs(float(weight))
