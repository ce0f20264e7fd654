"""A game's token types, and its words for a region and for a group of regions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from engine.text.names import squash, tidy
from engine.tokens.games.colour_words import PIECE_COLOURS, named_colour

MAX_TYPES = 12  # in a layer
MIN_PLAYERS = 2
# In both layers, with those that have a count of 0.
MAX_ALL_TYPES = 48
MAX_TEXT_LENGTH = 3
MAX_VALUE = 999
MAX_TOKENS = 999
DEFAULT_TOKENS = 10
_SPACES_A_TOKEN = 3

ICONS = (
    *("star", "skull", "gem", "flag", "chest", "coin", "tower", "pawn", "sword", "tree", "mansion", "mobile home"),
    *("mountain", "hills", "waves", "grain", "grass", "sun"),
)
# For types that were given no colour and are not named after one.
TOKEN_COLOURS = tuple(PIECE_COLOURS.values())[:MAX_TYPES]
_PLAYER_COLOURS = (
    *("Red", "Blue", "Yellow", "Green", "Purple", "Orange"),
    *("Black", "White", "Pink", "Brown", "Light blue", "Grey"),
)
# Beside a type called Blue, another should not be navy.
_LOOKALIKES = {
    PIECE_COLOURS[word]: PIECE_COLOURS[like]
    for word, like in (("Blue", "Navy"), ("Green", "Teal"), ("Brown", "Bronze"))
}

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
        if many.lower().endswith(_ADD_ES) or many.endswith(("sses", "shes", "ches", "xes")):
            return cls(many[:-2], many)
        if many.endswith("ies") and len(many) > len("pies"):
            return cls(many[:-3] + "y", many)
        if many.endswith(("lves", "arves", "ieves")):
            return cls(many[:-3] + "f", many)
        return cls(many if many.endswith(("ss", "us")) else many.removesuffix("s") or many, many)

    def counted(self, number: int) -> str:
        if self.many[:1].isdigit():
            return f"{number:,} “{self.many}” {'token' if number == 1 else 'tokens'}"
        return f"{number:,} {self.one if number == 1 else self.many}"

    @property
    def plural(self) -> str:
        """For a sentence, in which a name such as "3 cubes" would be read as a number of things."""
        return f"“{self.many}” tokens" if self.many[:1].isdigit() else self.many

    @property
    def label(self) -> str:
        """For one token, as in a legend. A name such as "3 cubes" has no singular."""
        return self.many if self.many[:1].isdigit() else capitalised(self.one)

    def matches(self, spelling: str) -> bool:
        return (squash(spelling) or spelling) in (squash(self.one) or self.one, squash(self.many) or self.many)


@dataclass(frozen=True)
class Words:
    region: Noun = Noun("state", "states")
    group: Noun = Noun("storm", "storms")


# Every game reads these beside its own, so a file that is written in them loads in any game.
ANY_GAMES_WORDS = Words(Noun("region", "regions"), Noun("group", "groups"))


@dataclass(frozen=True)
class TokenType:
    noun: Noun
    colour: str
    icon: str
    # How many are dealt unless another number is asked for.
    count: int = DEFAULT_TOKENS
    value: int = 0
    # A number or some letters to show in place of the icon.
    text: str = ""
    # It colours its whole space, as terrain does.
    fills: bool = False
    # It is of the second layer, which puts one token on each of the first that is not bare.
    is_on_top: bool = False
    is_bare: bool = False

    @property
    def name(self) -> str:
        """What ranges, profiles, JSON and CSV call it."""
        return "mobile_homes" if self.noun == MOBILE_HOMES.noun else self.noun.many


MANSIONS = TokenType(Noun("mansion", "mansions"), TOKEN_COLOURS[0], "mansion")
MOBILE_HOMES = TokenType(Noun("mobile home", "mobile homes"), TOKEN_COLOURS[1], "mobile home")
USA_TYPES = (MANSIONS, MOBILE_HOMES)


def player_types(players: int, spaces: int) -> tuple[TokenType, ...]:
    """A type for each, with the spaces that all get. The seed gives out those that are left over."""
    return tuple(
        TokenType(Noun(name, name), PIECE_COLOURS[name], ICONS[index], spaces // players)
        for index, name in enumerate(_PLAYER_COLOURS[:players])
    )


def usual_count(spaces: int, types: int) -> int:
    """For each of so many types that were given no count. Between them, they fill about a third of the spaces."""
    return min(DEFAULT_TOKENS, max(1, spaces // (_SPACES_A_TOKEN * types)))


def capitalised(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as the user typed it."""
    return words[:1].upper() + words[1:]


def find_type_index(types: Sequence[TokenType], spelling: str) -> int | None:
    """By its singular or its plural, in any letter case."""
    return next((type_index for type_index, each in enumerate(types) if each.noun.matches(spelling)), None)


def new_type(name: str, others: Sequence[TokenType], later_names: Iterable[str] = ()) -> TokenType:
    """With an icon that none of the others has. `later_names` are of types to come, which may claim a colour."""
    if (usual := find_type_index(USA_TYPES, name)) is not None:
        return USA_TYPES[usual]
    claimed = filter(None, (named_colour(each, PIECE_COLOURS) for each in later_names))
    colour = default_colour(name, [*(each.colour for each in others), *claimed])
    icon = next((icon for icon in ICONS if icon not in {each.icon for each in others}), ICONS[0])
    number = re.match(rf"[0-9]{{1,{MAX_TEXT_LENGTH}}}(?= |$)", tidy(name))  # "3 cubes" shows a 3.
    return TokenType(Noun.of_plural(tidy(name)), colour, icon, text=number[0] if number else "")


def default_colour(name: str, taken: Iterable[str]) -> str:
    """The colour that a type is named after, or else one that is unlike those of the other types."""
    others = {each for colour in taken for each in (colour, _LOOKALIKES.get(colour))}
    spare = next((colour for colour in PIECE_COLOURS.values() if colour not in others), TOKEN_COLOURS[0])
    return named_colour(name, PIECE_COLOURS) or spare
