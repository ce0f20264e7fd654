"""What a zone type looks like on a drawn map."""

import re
import tomllib
import unicodedata
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files

from engine.zones.settings import MapSettings, ZoneType, spare_colour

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
_WEAK_WORDS = (
    *("district", "quarter", "ward", "town", "city", "territory"),
    *("barrio", "centro", "ciudad", "distrito", "pueblo"),
    *("*bezirk", "*stadt", "*viertel"),
)
_WEAK_GERMAN_PART = re.compile("(bezirk|gebiet|gegend|land|landschaft|platz|stadt|viertel|zentrum|zone)e?$")

# The kinds of settlement besides a castle, and the words for them in a type's name.
VILLAGE, TOWNSHIP, CAPITAL = "village", "town", "capital"
_SETTLEMENT_WORDS = {
    CAPITAL: re.compile(r"\b(capital|hauptstadt)e?s?\b"),
    VILLAGE: re.compile(r"\b(village|hamlet|aldea|pueblo|dorf(er)?|weiler)s?\b"),
    TOWNSHIP: re.compile(r"\b(town|city|citie|ciudad|villa|stadt)e?s?\b"),
}

# For a type that is added with no colour. The later ones are for further types of the same look.
_COLOURS = {
    HOUSES: ("#f4dd58", "#e8c34a", "#e8a75a", "#f5b9b0"),
    OLD_TOWN: ("#e8c34a", "#d9a441", "#c98a4b"),
    CASTLE: ("#a78bda", "#d4c2f0", "#7b4fa3"),
    TEMPLE: ("#4fc3b0", "#a3e4d7", "#1f8a7d"),
    MARKET: ("#f39638", "#e5737a", "#ff5e3a"),
    WORKSHOPS: ("#9aa0a6", "#5c6670", "#7d5a3c"),
    WOODS: ("#5cb868", "#3f9150", "#6f8f2f"),
    FIELDS: ("#b5d16b", "#e3dc7a", "#c9c45a"),
    WATER: ("#5aa9e6", "#a9d6f5", "#3f6fb5"),
    ROCK: ("#b98b5e", "#d0d4d8", "#8c8478"),
    HILLS: ("#c9b072", "#a8a562", "#b39b6b"),
    MOUNTAINS: ("#9aa0a6", "#8c8478", "#d0d4d8"),
    MARSH: ("#7fb8a0", "#6b9a7e", "#93a86f"),
    DESERT: ("#f3d9a0", "#e6c07b", "#e3c9a3"),
}


def suited_colour(look: str, others: tuple[ZoneType, ...]) -> str:
    """One that none of the other types has."""
    used = {zone_type.colour.lower() for zone_type in others}
    return next((colour for colour in _COLOURS.get(look, ()) if colour not in used), spare_colour(others))


def look_of(zone_type: ZoneType) -> str:
    return zone_type.look or guess_look(zone_type.name)


def look_setting(look: str, type_name: str) -> str:
    """What a type of this name must store to have this look: nothing, if its name already says so."""
    return "" if guess_look(type_name) == look else look


def settlement_named(type_name: str) -> str:
    """VILLAGE, TOWNSHIP or CAPITAL if the name says so, or else nothing."""
    return next((kind for kind, words in _SETTLEMENT_WORDS.items() if words.search(_plain(type_name))), "")


def with_english_guesses(settings: MapSettings) -> MapSettings:
    """For settings that were stored before version 3, when only English names told a look. They keep theirs."""

    def kept(zone_type: ZoneType) -> ZoneType:
        look = zone_type.look or look_setting(_english_look(zone_type.name) or PLAIN, zone_type.name)
        return replace(zone_type, look=look)

    return replace(settings, types=tuple(map(kept, settings.types)))


@lru_cache(maxsize=256)
def guess_look(type_name: str) -> str:
    # The English borough is rarer than the German castle.
    english = re.sub(r"(?i)\bburg\b", "", type_name)
    return _english_look(english) or _spanish_look(type_name) or _german_look(type_name) or PLAIN


def _english_look(type_name: str) -> str:
    """By the last word that tells, since a "Forest lake" is a lake."""
    words = re.findall("[a-z]+", re.sub("(old|inner) (town|city|quarter)", "oldtown", type_name.casefold()))
    return _first_look("english", words[::-1])


def _spanish_look(type_name: str) -> str:
    """By the first word that tells, since a "Lago del bosque" is a lake."""
    text = re.sub(r"(barrio|casco|centro|ciudad)\W+(antigu|historic|viej)[oa]", "cascoantiguo", _plain(type_name))
    return _first_look("spanish", re.findall("[a-z]+", text))


def _german_look(type_name: str) -> str:
    """By the last word that tells, or the last part of a compound. Before a weak part such as -gebiet, by the rest."""
    looks, words = _looks_by_word("german"), list[str]()
    for word in reversed(re.findall("[a-z]+", _plain(type_name))):
        word = re.sub("(?<=[aou])e", "", word)  # Wälder may be typed Waelder.
        parts = (word, _WEAK_GERMAN_PART.sub("", word))
        stems = [part.removesuffix(ending) for part in parts for ending in ("", "e", "n", "en", "er", "s")]
        words += [stem for stem in stems if stem in looks]
        words += [head for head in looks if head[0] == "*" and any(stem.endswith(head[1:]) for stem in stems)]
    return _first_look("german", words)


def _first_look(language: str, words: list[str]) -> str:
    looks = _looks_by_word(language)
    for word in sorted(words, key=lambda word: word.removesuffix("s") in _WEAK_WORDS):
        for spelling in (word, word.removesuffix("s"), word.removesuffix("es")):
            if look := looks.get(spelling):
                return look
    return ""


def _plain(text: str) -> str:
    """In lower case, and without accents."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


@cache
def _looks_by_word(language: str) -> dict[str, str]:
    lists = tomllib.loads(files("resources").joinpath("names", "looks.toml").read_text(encoding="utf-8"))[language]
    return {word: look for look, words in lists.items() for word in _plain(words).split()}
