"""A game's token types, and its words for a region and for a group of regions."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.text.names import squash, tidy

MAX_TYPES = 4
MAX_TOKENS = 999
DEFAULT_TOKENS = 10

ICONS = ("star", "skull", "gem", "flag", "chest", "coin", "tower", "pawn", "sword", "tree", "mansion", "mobile home")
# Dark enough for a white icon, and far apart for colour-blind eyes too.
TOKEN_COLOURS = ("#1d3264", "#b3261e", "#8a6100", "#0b6b5d")

# Plurals that games often have, and whose endings mislead.
_ADD_ONLY_S = ("zombies", "pixies", "faeries", "genies", "valkyries", "cookies", "caches")
_ADD_ES = ("heroes", "volcanoes", "tornadoes", "torpedoes", "potatoes", "tomatoes", "dominoes")


@dataclass(frozen=True)
class Noun:
    one: str
    many: str

    @classmethod
    def of_plural(cls, many: str) -> "Noun":
        """A guess, for when only one form was typed. A word such as "treasure" serves as both."""
        if many.lower().endswith(_ADD_ONLY_S):
            return cls(many[:-1], many)
        if many.lower().endswith(_ADD_ES):
            return cls(many[:-2], many)
        if many.endswith("ies") and len(many) > len("pies"):
            return cls(many[:-3] + "y", many)
        if many.endswith(("lves", "arves", "ieves")):
            return cls(many[:-3] + "f", many)
        if many.endswith(("sses", "shes", "ches", "xes")):
            return cls(many[:-2], many)
        return cls(many if many.endswith(("ss", "us")) else many.removesuffix("s") or many, many)

    def counted(self, number: int) -> str:
        return f"{number:,} {self.one if number == 1 else self.many}"

    def matches(self, spelling: str) -> bool:
        return (squash(spelling) or spelling) in (squash(self.one) or self.one, squash(self.many) or self.many)


@dataclass(frozen=True)
class Words:
    region: Noun = Noun("state", "states")
    group: Noun = Noun("storm", "storms")


@dataclass(frozen=True)
class TokenType:
    noun: Noun
    colour: str
    icon: str
    # How many are dealt unless another number is asked for.
    count: int = DEFAULT_TOKENS

    @property
    def name(self) -> str:
        """What ranges, profiles, JSON and CSV call it."""
        return "mobile_homes" if self.noun == MOBILE_HOMES.noun else self.noun.many


MANSIONS = TokenType(Noun("mansion", "mansions"), TOKEN_COLOURS[0], "mansion")
MOBILE_HOMES = TokenType(Noun("mobile home", "mobile homes"), TOKEN_COLOURS[1], "mobile home")
USA_TYPES = (MANSIONS, MOBILE_HOMES)


def capitalised(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as the user typed it."""
    return words[:1].upper() + words[1:]


def find_kind(types: Sequence[TokenType], spelling: str) -> int | None:
    """A kind is a type's place among the types. Singular or plural, in any letter case, finds it."""
    return next((kind for kind, each in enumerate(types) if each.noun.matches(spelling)), None)


def new_type(name: str, others: Sequence[TokenType]) -> TokenType:
    """With a colour and an icon that none of the others has."""
    if (usual := find_kind(USA_TYPES, name)) is not None:
        return USA_TYPES[usual]
    colours, icons = {each.colour for each in others}, {each.icon for each in others}
    colour = next((colour for colour in TOKEN_COLOURS if colour not in colours), TOKEN_COLOURS[0])
    icon = next((icon for icon in ICONS if icon not in icons), ICONS[0])
    return TokenType(Noun.of_plural(tidy(name)), colour, icon)
