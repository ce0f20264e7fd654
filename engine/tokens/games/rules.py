"""The rules that a game or an evening adds to a deal. Token types go by name."""

from dataclasses import dataclass

from engine.text.numbers import store_plain_numbers
from engine.tokens.games.token_types import Noun

MAX_VALUE_DIFFERENCE = 999
ALL_TYPES = Noun("token", "tokens")


@dataclass(frozen=True)
class TokenRange:
    """The least and the most tokens in a region, which goes by its code, or in a group.

    `token` names one type. None stands for all types together, or with `is_each` for every type on its own.
    """

    region: str
    least: int
    most: int
    token: str | None = None
    is_group: bool = False
    is_each: bool = False

    def __post_init__(self) -> None:
        store_plain_numbers(self, "least", "most")

    def amount(self, noun: Noun) -> str:
        """Such as "no tokens", "exactly 1 mansion" or "1 to 3 mansions"."""
        if not self.most:
            return f"no {noun.plural}"
        if self.least == self.most:
            return f"exactly {noun.counted(self.most)}"
        return f"{self.least} to {noun.counted(self.most)}" if self.least else f"at most {noun.counted(self.most)}"


@dataclass(frozen=True)
class Apart:
    """Of these types, no two tokens lie in one region or in neighbouring ones. With none, each type on its own."""

    tokens: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "tokens", (self.tokens,) if isinstance(self.tokens, str) else tuple(self.tokens))


@dataclass(frozen=True)
class NoWholeGroup:
    """No type holds every space of a group of two spaces or more."""


@dataclass(frozen=True)
class InProportion:
    """In each group, a type has its count times the group's part of all spaces, rounded down or up.

    It may miss that by `slack`.
    """

    slack: int = 0


@dataclass(frozen=True)
class EvenValues:
    """The groups' total values differ by at most this much."""

    difference: int = 0


Rule = TokenRange | Apart | NoWholeGroup | InProportion | EvenValues


def is_plain_range(rule: Rule) -> bool:
    """Of one region, for one type or all together. Pins and vetoes are made of these, and the count can keep them."""
    return isinstance(rule, TokenRange) and not rule.is_group and not rule.is_each
