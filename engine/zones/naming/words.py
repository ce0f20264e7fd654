"""The word lists, and one name drawn from them."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from engine.seeds import Stream

TITLE = "title"
# Before a building's use, a kind of street, or "river".
PLACE = "place."

_SLOT = re.compile(r"\{(\w+)\}")

# What is true of a place. The names of the facts are the keys of places.toml.
Facts = frozenset[str]


def draw_name(kind: str, stream: Stream, *, is_crowded: bool = False) -> str:
    """`kind` is a look, or TITLE. A crowded map gets a pattern that has names enough for any map."""
    pattern = _plentiful_pattern(kind) if is_crowded else _pick(_patterns()[kind], stream)
    name = _SLOT.sub(lambda slot: _pick(_words()[slot[1]], stream), pattern)
    # "Bell" and "ley" make "Belley".
    return name.replace("lll", "ll").replace("sss", "ss")


def facts_missing(name: str, facts: Facts) -> Facts:
    """Those that the name needs besides."""
    return frozenset(fact for fact, words in _place_words().items() if fact not in facts and words.search(name))


def _pick(choices: list[str], stream: Stream) -> str:
    return choices[stream.below(len(choices))]


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files("resources").joinpath("names", f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _words() -> dict[str, list[str]]:
    return {slot: [word.strip() for word in text.split(",")] for slot, text in _read("words").items()}


@cache
def _patterns() -> dict[str, list[str]]:
    tables = _read("patterns")
    tables |= {f"{PLACE}{kind}": weights for kind, weights in tables.pop("place").items()}
    tables["old town"] = tables["houses"]
    return {
        kind: [pattern for pattern, weight in weights.items() for _ in range(weight)]
        for kind, weights in tables.items()
    }


@cache
def _plentiful_pattern(kind: str) -> str:
    return next(pattern for pattern in _patterns()[kind] if pattern.startswith("{stem}{ending} "))


@cache
def _place_words() -> dict[str, re.Pattern[str]]:
    return {fact: re.compile(words) for fact, words in _read("places").items()}
