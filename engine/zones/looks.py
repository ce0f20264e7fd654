"""What a zone type looks like on a drawn map."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from engine.zones.settings import ZoneType

HOUSES, OLD_TOWN, CASTLE, TEMPLE, MARKET, WORKSHOPS = BUILT = (
    "houses",
    "old town",
    "castle",
    "temple",
    "market",
    "workshops",
)
WOODS, FIELDS, WATER, ROCK, PLAIN = "woods", "fields", "water", "rock", "plain"
HILLS, MOUNTAINS, MARSH, DESERT = "hills", "mountains", "marsh", "desert"
LOOKS = (*BUILT, WOODS, FIELDS, WATER, ROCK, PLAIN, HILLS, MOUNTAINS, MARSH, DESERT)

# These say little beside another word: a "Market district" is a market.
_WEAK_WORDS = ("district", "quarter", "ward", "town", "city", "territory")


def look_of(zone_type: ZoneType) -> str:
    return zone_type.look or guess_look(zone_type.name)


def look_setting(look: str, type_name: str) -> str:
    """What a type of this name must store to have this look: nothing, if its name already says so."""
    return "" if guess_look(type_name) == look else look


@lru_cache(maxsize=256)
def guess_look(type_name: str) -> str:
    """By the last word that tells, since a "Forest lake" is a lake."""
    words = re.findall("[a-z]+", re.sub("(old|inner) (town|city|quarter)", "oldtown", type_name.casefold()))[::-1]
    for word in sorted(words, key=lambda word: word.removesuffix("s") in _WEAK_WORDS):
        for spelling in (word, word.removesuffix("s"), word.removesuffix("es")):
            if look := _looks_by_word().get(spelling):
                return look
    return PLAIN


@cache
def _looks_by_word() -> dict[str, str]:
    lists = tomllib.loads(files("resources").joinpath("names", "looks.toml").read_text(encoding="utf-8"))
    return {word: look for look, words in lists.items() for word in words.split()}
