"""A profile: how likely each region is to get each token, and how evenly the groups must be covered."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from engine.errors import GroundplanError
from engine.text.names import squash
from engine.text.numbers import parse_number
from engine.text.phrases import quoted
from engine.tokens.games.game import Game
from engine.tokens.games.token_types import USA_TYPES, Noun, find_type_index
from engine.tokens.games.us_states import is_usa, state_key

EACH = "each"
COMBINED = "combined"

MIN_WEIGHT = 0.000001
MAX_WEIGHT = 1_000_000
DEFAULT_DIFFERENCE = 10
# The largest difference means that the groups are not balanced at all.
NO_BALANCE = MAX_DIFFERENCE = 999
_MOST_SPACES_IN_VERSION_2 = 400
MAX_NAME_LENGTH = 80
MAX_DESCRIPTION_LENGTH = 2000

# In a profile's `weights`, what a type gets that has no weights of its own.
EVERY_TYPE = Noun("all types", "all types")

NOT_THE_USA = "This board is not the USA, so this profile’s weights for US states are not used."
# How a note on weights that no type takes begins.
NO_SUCH_TYPE = "This game has no token type"


@dataclass(frozen=True)
class Weights:
    """One token type's weight for each space of each region."""

    default: float = 1.0
    exceptions: tuple[tuple[str, float], ...] = ()

    @classmethod
    def of(cls, default: float, by_region: Mapping[str, float]) -> "Weights":
        return cls(default, tuple(sorted(item for item in by_region.items() if item[1] != default)))

    def with_weight(self, codes: Iterable[str], weight: float) -> "Weights":
        return Weights.of(self.default, dict(self.exceptions) | dict.fromkeys(codes, weight))

    def renamed(self, codes: Mapping[str, str]) -> "Weights":
        """With some regions' weights moved to other codes, replacing any that those had."""
        kept = {code: weight for code, weight in self.exceptions if code not in codes}
        moved = {codes[code]: weight for code, weight in self.exceptions if code in codes}
        return Weights.of(self.default, kept | moved)

    def __getitem__(self, code: str) -> float:
        return self._by_code.get(code, self.default)

    @cached_property
    def _by_code(self) -> dict[str, float]:
        return dict(self.exceptions)


@dataclass(frozen=True)
class Spread:
    """A stacked profile keeps each token type to this many groups: its own, unless all types share them."""

    groups: int
    is_shared: bool

    def groups_needed(self, types: int) -> int:
        return self.groups * (1 if self.is_shared else types)


@dataclass(frozen=True)
class Profile:
    name: str
    description: str = ""
    acceptable_group_difference: int = DEFAULT_DIFFERENCE
    balance: str = EACH
    # By the plural of a type's name. Change it with `with_weights`, which leaves out what EVERY_TYPE already says.
    weights: Mapping[str, Weights] = field(default_factory=dict, hash=False)
    notes: tuple[str, ...] = field(default=(), compare=False)
    # None for a starter, and for a profile that is not saved yet.
    path: Path | None = field(default=None, compare=False)
    # A starter's codes mean US states, whichever game it is used in.
    names_us_states: bool = field(default=False, compare=False)
    spread: Spread | None = None

    @property
    def rules(self) -> tuple[object, ...]:
        """All that decides a deal."""
        return self.acceptable_group_difference, self.balance, self.weights, self.spread

    @property
    def is_fully_random(self) -> bool:
        return (self.name, self.rules) == (FULLY_RANDOM.name, FULLY_RANDOM.rules)

    def difference_for(self, game: Game, players: int) -> int:
        """Fully Random is meant to balance nothing, but its file gives a difference that a large game would reach.

        That difference still holds for the requests that 2.0.0 could deal, so that their seeds keep their deals.
        """
        is_new = players or game.spaces > _MOST_SPACES_IN_VERSION_2
        return NO_BALANCE if self.is_fully_random and is_new else self.acceptable_group_difference

    def weights_of(self, token: Noun) -> Weights:
        return next((each for name, each in self.weights.items() if is_name_of(token, name)), self.weights_of_all)

    @property
    def weights_of_all(self) -> Weights:
        return self.weights.get(EVERY_TYPE.many, Weights())

    def with_weights(self, token: Noun, weights: Weights) -> "Profile":
        by_name = {name: each for name, each in self.weights.items() if not is_name_of(token, name)}
        if weights != (Weights() if token == EVERY_TYPE else self.weights_of_all):
            by_name[token.many] = weights
        return replace(self, weights=dict(sorted(by_name.items())))

    @property
    def further_weights(self) -> dict[str, Weights]:
        """All but those of the USA's two types, which files and codes hold in places of their own."""
        return {name: each for name, each in self.weights.items() if find_type_index(USA_TYPES, name) is None}

    @property
    def codes(self) -> set[str]:
        """The regions that have a weight of their own."""
        return {code for weights in self.weights.values() for code, _ in weights.exceptions}

    def notes_for(self, tokens: Iterable[Noun]) -> tuple[str, ...]:
        """Weights for types that the game lacks are used after all, once a request adds those types."""
        nouns = (EVERY_TYPE, *tokens)
        are_all_used = all(any(is_name_of(noun, name) for noun in nouns) for name in self.weights)
        return tuple(note for note in self.notes if not (are_all_used and note.startswith(NO_SUCH_TYPE)))

    def fits(self, game: Game) -> bool:
        """A spread needs enough groups, and weights by region must reach some region and token of this game."""
        if self.spread and self.spread.groups_needed(len(game.types)) > len(game.groups):
            return False
        # Weights for further types count even where the game lacks them, since a request can add such a type.
        in_use = [*(self.weights_of(each.noun) for each in game.types), *self.further_weights.values()]
        return not self.codes or any(code in game.by_code for weights in in_use for code, _ in weights.exceptions)

    def renamed(self, codes: Mapping[str, str]) -> "Profile":
        return replace(self, weights={name: each.renamed(codes) for name, each in self.weights.items()})

    def for_game(self, game: Game) -> "Profile":
        """Off the USA, weights that are meant for US states go to no region."""
        if not self.names_us_states or is_usa(game.regions):
            return self
        if not self.codes:  # Any weight that it is given from here on is for this game's own regions.
            return replace(self, names_us_states=False)
        moved = self.renamed({code: state_key(code) for code in game.by_code})
        return replace(moved, notes=(*self.notes, NOT_THE_USA), names_us_states=False)


# As profiles/fully_random.md gives it.
FULLY_RANDOM = Profile("Fully Random", acceptable_group_difference=50)


def is_name_of(noun: Noun, spelling: str) -> bool:
    """Also where the game gives only one of the forms, as `--token hotel=3` does."""
    if noun.matches(spelling):
        return True
    one, many, key = squash(noun.one), squash(noun.many), squash(spelling)
    return bool(key) and (key in _plurals(one) or many in _plurals(key))


def _plurals(word: str) -> tuple[str, ...]:
    if word.endswith(("s", "x", "z", "ch", "sh", "o")):
        return f"{word}s", f"{word}es"
    if word.endswith("y"):
        return f"{word}s", f"{word[:-1]}ies"
    return (f"{word}s",)


def is_weight(value: object) -> bool:
    try:
        parse_weight(value)
    except GroundplanError:
        return False
    return True


def parse_weight(value: object) -> float:
    weight = parse_number(value)
    if weight < 0:
        raise GroundplanError(f"The weight {quoted(value)} is negative. Use 0 for never, or a positive number.")
    if weight and not MIN_WEIGHT <= float(weight) <= MAX_WEIGHT:
        raise GroundplanError(f"The weight {quoted(value)} is out of range. Use 0, or 0.000001 to 1,000,000.")
    return abs(float(weight))
