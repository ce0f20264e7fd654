"""The rules for codes and for the names of regions and groups, wherever they are typed."""

import re
from collections.abc import Iterable

from engine.errors import GroundplanError
from engine.text.names import is_plain, squash
from engine.text.phrases import quoted
from engine.tokens.games.game import MAX_GROUPS_A_REGION
from engine.tokens.games.token_types import Words

MAX_CODE_LENGTH = 12
MAX_NAME_LENGTH = 40

USUAL_STORMS = ("Earthquake", "Fire", "Flood", "Hail", "Hurricane", "Snow", "Tornado")
FLORIDA_COLOUR = "#9b6fd0"

_FLORIDA = "hurricaneflorida"
# The USA game has a storm of its own for Florida, but tokens are dealt as if it had not.
_DEALT_AS = {_FLORIDA: "Hurricane", "hurricaneother": "Hurricane"}


def lookup_key(name: str) -> str:
    """Two names with one key are one name."""
    return squash(name) or name


def is_code(code: str) -> bool:
    return bool(re.fullmatch(rf"\w[\w -]{{0,{MAX_CODE_LENGTH - 1}}}", code))


def not_a_code(code: str) -> str:
    return f"{quoted(code)} is not a code. Use 1 to {MAX_CODE_LENGTH} letters or digits."


def name_fault(name: str, most: int = MAX_NAME_LENGTH) -> str:
    if len(name) > most or not is_plain(name):
        return f"{quoted(name)} must be at most {most} printable characters. Retype it."
    return ""


def type_name_fault(name: str) -> str:
    if not squash(name) or name_fault(name):
        return f"{quoted(name)} cannot name a token type. Use a word or two, up to {MAX_NAME_LENGTH} characters."
    return ""


def checked_name(name: str) -> str:
    if fault := name_fault(name):
        raise GroundplanError(fault)
    return name


def split_groups(cell: str) -> list[str]:
    return [name for name in map(str.strip, cell.split("+")) if name.strip("-–—")]


class GroupNames:
    """Gives each group the spelling that it first had. A game about storms also knows the usual ones."""

    def __init__(self, words: Words, known: Iterable[str] = ()) -> None:
        self._noun = words.group
        self._is_about_storms = words.group.matches("storms")
        self._spellings = {lookup_key(group): group for group in USUAL_STORMS if self._is_about_storms}
        self._no_group = {"none", "na", squash(f"no {words.group.one}"), squash(f"no {words.group.many}")} - {"no"}
        self._known: set[str] = set()
        self.notes: list[str] = []
        for name in known:
            self.declare(name)

    def declare(self, name: str) -> None:
        """A group that the game is known to have is one group, even if it is called "Shops, inns" or "None"."""
        if (key := lookup_key(name)) not in self._known:
            self._known.add(key)
            self._spellings[key] = name

    def of_region(self, names: Iterable[str], region: str) -> tuple[str, ...]:
        groups = {group for name in names if (group := self.spelled(name))}
        if len(groups) > MAX_GROUPS_A_REGION:
            raise GroundplanError(
                f"{region} has {self._noun.counted(len(groups))}; the limit is {MAX_GROUPS_A_REGION}. Remove some."
            )
        return tuple(sorted(groups))

    def spelled(self, name: str) -> str | None:
        """None for a word such as "none"."""
        if squash(name) in self._no_group - self._known:
            return None
        dealt_as = _DEALT_AS.get(squash(name)) if self._is_about_storms else None
        if dealt_as:
            self.notes.append(f"{quoted(name)} is dealt as part of {dealt_as}.")
        if lookup_key(name) not in self._spellings and self._could_be_several(name):
            raise GroundplanError(
                f"{quoted(name)} could be one {self._noun.one} or several. Join {self._noun.many} with +."
            )
        return dealt_as or self._spellings.setdefault(lookup_key(name), checked_name(name))

    def own_colour(self, names: Iterable[str]) -> str | None:
        """For a region that is written with these groups, if it shows apart from them."""
        return FLORIDA_COLOUR if self._is_about_storms and _FLORIDA in map(squash, names) else None

    def _could_be_several(self, name: str) -> bool:
        if re.search("[,;]", name):
            return True
        known = sum(squash(word) in self._spellings for word in re.split(r"\W+", name))
        if re.search("[/|&]| and ", name.lower()):
            return known > (0 if self._is_about_storms else 1)
        return self._is_about_storms and known > 1
