"""What is wrong with a game, and where."""

from collections.abc import Iterable
from dataclasses import dataclass

GAME, REGION, GROUP, TYPE, WORD, LIMIT, LOOK = "game", "region", "group", "type", "word", "limit", "look"
RULE = "rule"


@dataclass(frozen=True)
class Mistake:
    """The message stands alone. The rest says what to mark:

    part    place                 column
    GAME    None                  name or players
    REGION  a row; None for all   code, name, spaces, groups, neighbours, colour, spot or border
    GROUP   its name              name or colour
    TYPE    an index or None      one, many, colour, icon, count, value, text, layer or bare
    WORD    "region" or "group"   one or many
    RULE    an index or None
    LIMIT   a code
    LOOK    None                  drawing, picture, colour, spot or border
    """

    part: str
    place: int | str | None
    column: str
    message: str

    def located(self, row_word: str) -> str:
        """The message, after a start such as "Row 4:" if it is about one row or one rule."""
        if self.part == REGION and isinstance(self.place, int):
            return f"{row_word} {self.place + 1}: {self.message}"
        if self.part == RULE and isinstance(self.place, int):
            return f"Rule {self.place + 1}: {self.message}"
        return self.message


def distinct(mistakes: Iterable[Mistake]) -> list[Mistake]:
    """With a mistake that several rows share listed once."""
    firsts: dict[str, Mistake] = {}
    for mistake in mistakes:
        firsts.setdefault(mistake.message, mistake)
    return list(firsts.values())
