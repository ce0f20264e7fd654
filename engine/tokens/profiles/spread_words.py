"""A stacked profile's spread in words: "2 storms apart"."""

import re
from collections.abc import Callable

from engine.errors import GroundplanError
from engine.text.names import squash, tidy
from engine.text.numbers import parse_whole
from engine.text.phrases import did_you_mean, quoted
from engine.tokens.games.game import MAX_GROUPS
from engine.tokens.games.token_types import ANY_GAMES_WORDS, Noun, Words
from engine.tokens.profiles.profile import Spread, is_name_of

APART, TOGETHER = "apart", "together"

NUMBER_WORDS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)
_OFF = ("none", "off", "no")
_PARTS = re.compile(r"(?P<number>[-+−]?\d+(?:[.,]\d+)?|\w+)(?P<noun>.*?)\b(?P<mode>[^\W\d]+)\W*")


def parse_spread(text: str, group: Noun, is_foreign: Callable[[str], bool]) -> Spread | None:
    """`is_foreign` may let another game's word for groups pass."""
    text = tidy(re.sub(r"[*_`\"“”]", "", text))
    if squash(text) in _OFF:
        return None
    example = f"Write “2 {group.many} {APART}” or “2 {group.many} {TOGETHER}”."
    if not (parts := _PARTS.fullmatch(text[:200])):
        raise GroundplanError(f"{quoted(text)} is not a spread. {example}")
    number, mode = parts["number"].casefold(), parts["mode"].casefold()
    if mode not in (APART, TOGETHER):
        hint = did_you_mean(mode, (APART, TOGETHER)) or f" {example}"
        raise GroundplanError(f"The spread {quoted(text)} must end in “{APART}” or “{TOGETHER}”.{hint}")
    count = NUMBER_WORDS.index(number) + 1 if number in NUMBER_WORDS else parts["number"]
    groups = parse_whole(count, f"The number of {group.many} in the spread", 1, MAX_GROUPS)
    noun = re.sub(r" types?$", "", parts["noun"].strip(" ,;:-–—("), flags=re.IGNORECASE)
    spellings = (noun, parts["noun"])
    is_known = any(
        is_name_of(each, word) for each in (group, Words().group, ANY_GAMES_WORDS.group) for word in spellings
    )
    if noun and not is_known and not is_foreign(noun):
        hint = did_you_mean(noun, [group.many]) or f" {example}"
        raise GroundplanError(f"A spread counts {group.many}, not {quoted(noun)}.{hint}")
    return Spread(groups, mode == TOGETHER)


def spread_words(spread: Spread, group: Noun) -> str:
    return f"{group.counted(spread.groups)} {TOGETHER if spread.is_shared else APART}"
