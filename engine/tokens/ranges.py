"""The least and the most tokens in one region."""

from dataclasses import dataclass

from engine.text.numbers import store_plain_numbers
from engine.tokens.games.token_types import Noun

ALL_TYPES = Noun("token", "tokens")


@dataclass(frozen=True)
class TokenRange:
    """`region` is a code. `token` names one type, and None stands for all types together."""

    region: str
    least: int
    most: int
    token: str | None = None

    def __post_init__(self) -> None:
        store_plain_numbers(self, "least", "most")

    def amount(self, noun: Noun) -> str:
        """Such as "no tokens", "exactly 1 mansion" or "1 to 3 mansions"."""
        if not self.most:
            return f"no {noun.many}"
        if self.least == self.most:
            return f"exactly {noun.counted(self.most)}"
        return f"{self.least} to {self.most} {noun.many}" if self.least else f"at most {noun.counted(self.most)}"
