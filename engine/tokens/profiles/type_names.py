"""The token types that one profile file can speak of, and finding them by name."""

import re
from collections.abc import Sequence

from engine.errors import GroundplanError
from engine.text.names import tidy
from engine.text.phrases import listed, nearest
from engine.tokens.games.naming import type_name_fault
from engine.tokens.games.token_types import USA_TYPES, Noun, TokenType, capitalised
from engine.tokens.profiles.profile import EVERY_TYPE, is_name_of

# In place of a type index, for the weights that are given to all types.
EVERY = -1
MAX_NAMED_TYPES = 40
ALL_TYPES_WORDS = r"(?:all|every|each)(?: of)?(?: the)?(?: two| three| four)?(?: token types?| types?| tokens?)"

_AROUND_A_NAME = re.compile(r"(?:weights? )?(?:for )?(?:the )?(.+?)(?: tokens?)?(?: states?)?(?: weights?)?", re.I)
_QUOTED = re.compile(r"[\"“](.+)[\"”]")


def bare_name(label: str) -> str:
    """The “hotel” of “Hotel weights” or “weights_for_hotel”."""
    found = _AROUND_A_NAME.fullmatch(tidy(label.replace("_", " ")))
    return found[1] if found else label


def in_quotes(label: str) -> str | None:
    """A name in quotes is meant as it stands: it is never a field, and never a typo."""
    found = _QUOTED.fullmatch(label)
    return found[1] if found else None


class TypeNames:
    """The game's types keep their indexes. After them come the USA's, and then any others that the file names."""

    def __init__(self, types: Sequence[TokenType]) -> None:
        self.nouns = [each.noun for each in types]
        self.in_game = tuple(range(len(types)))
        self.usa = tuple(self._place_of(each.noun) for each in USA_TYPES)
        self.is_usa = set(self.usa) == set(self.in_game)
        self.added: list[int] = []

    def _place_of(self, usual: Noun) -> int:
        if not any(usual.matches(noun.many) for noun in self.nouns):
            self.nouns.append(usual)
        return next(index for index, noun in enumerate(self.nouns) if usual.matches(noun.many))

    @property
    def pair(self) -> tuple[int, ...]:
        """What “both” means in this game."""
        return self.usa if set(self.usa) <= set(self.in_game) else self.in_game[:2]

    @property
    def both(self) -> tuple[int, ...]:
        """The pair and the USA's types, so that a USA profile loses nothing by being saved in another game."""
        return tuple(dict.fromkeys((*self.pair, *self.usa)))

    @property
    def unnamed(self) -> tuple[int, ...]:
        """The types that weights go to when no type is named."""
        return self.usa if self.is_usa else (EVERY,)

    def noun(self, type_index: int) -> Noun:
        return EVERY_TYPE if type_index == EVERY else self.nouns[type_index]

    def titles(self, *, plural: bool = False) -> list[str]:
        """The game's types, as they head a line or a column."""
        return [capitalised(self.nouns[index].many if plural else self.nouns[index].one) for index in self.in_game]

    def find(self, label: str) -> int | None:
        """Singular or plural, in any letter case, and with or without a word such as “weights”."""
        for name in (label, bare_name(label)):
            for matches in (Noun.matches, is_name_of):
                for index, noun in enumerate(self.nouns):
                    if matches(noun, name):
                        return index
        return None

    def find_all(self, label: str) -> tuple[int, ...]:
        """One type, a list such as “traps and monsters”, or all types. Empty if any name is unknown."""
        if (type_index := self.find(label)) is not None:
            return (type_index,)
        if re.fullmatch(rf"(?:weights? )?(?:for )?{ALL_TYPES_WORDS}(?: weights?)?", label.replace("_", " "), re.I):
            return (EVERY,)
        found = [self.find(name) for name in re.split(r",? (?:and|&) |, ?", label, flags=re.I)]
        return () if None in found else tuple(dict.fromkeys(index for index in found if index is not None))

    def typo_for(self, label: str) -> str | None:
        """The type of this game, or of the USA, whose name this nearly is."""
        known = [noun for index, noun in enumerate(self.nouns) if index not in self.added]
        return nearest(bare_name(label), [form for noun in known for form in (noun.many, noun.one)])

    def add(self, label: str) -> int:
        """The index of a type, which is added if the game lacks it."""
        name = in_quotes(label) or bare_name(label).lower()
        if (type_index := self.find(name)) is not None:
            return type_index
        if fault := type_name_fault(name):
            raise GroundplanError(fault)
        if len(self.added) == MAX_NAMED_TYPES:
            raise GroundplanError(f"That is over {MAX_NAMED_TYPES} token types of other games. Leave some out.")
        self.added.append(len(self.nouns))
        self.nouns.append(Noun(name, name))
        return self.added[-1]

    def listed(self, type_indexes: Sequence[int]) -> str:
        return listed(self.noun(index).many for index in type_indexes)
