"""The words that a sentence of weights is made of, and cutting its text into them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.text.numbers import narrowed
from engine.tokens.profiles.builder import ProfileBuilder

_NUMBER = r"(?:[-+−]|(?<!\w)–)?(?:\d+(?:[.,]\d+)*|(?:(?<![\w.])|(?<=\bat))[.,]\d+)(?:e[-+]?\d+)?"
_NOT_FINITE = r"[-+]?(?:nan|inf|infinity)\b|∞"
_TOKEN = re.compile(rf"(?P<number>{_NUMBER}|{_NOT_FINITE})|[^\W\d_][^\W_]*|[^\s*_`\"'“”‘’]", re.IGNORECASE)
EXCEPT = {"except", "excepting", "but"}
FILLERS = EXCEPT | {"for", "and", "at", "the", "are", "is", "with", "weight", "of", "to", "each", "which", "state"}
# Unlike the fillers, these give way to a region that has one of them as its name.
LINKS = re.compile(
    r"as well as|(?:get|weigh|equal|stay|remain|receive|share|take)s?|getting|ha(?:ve|s|ving)|set|give|given|be|being"
    r"|should|will|weight(?:s|ed|ing)|value|an?|apiece|alike|also|plus|they|these|those|following|below|where|states"
)
# The words that gather up the list before them, or the one after them: "all", "all three of them", "every one".
GATHERING = re.compile(
    r"(?:all|both|each(?: one)?|every ?one)(?: (?:two|three|four|five|six|seven|eight|nine|ten))?"
    r"(?P<of>(?: of)? (?:them|which|these|those|the above)(?: states)?| of)?(?= |$)"
)
PUNCTUATION = set(",;.:=&()[]/-–—@→")
EVERYONE = re.compile(
    r"(all|every(?:thing|where|one|body)?|any(?:thing|where|one)?(?= else| other)|elsewhere|otherwise"
    r"|the rest|others?|remaining|default)( others?| remaining| else)?( states?)?(?= |$)"
)
POINTING_AHEAD = {"these", "those", "following", "below"}
BEFORE_ALL_REGIONS = {"all", "every", "any", "other", "remaining"}
_BEFORE_THE_WORD_STATES = BEFORE_ALL_REGIONS | POINTING_AHEAD | {"the", "each", "which"}
LONGEST_NAME = 8  # tokens


class Token(NamedTuple):
    text: str
    line: int
    is_number: bool


def is_sentence_word(word: str) -> bool:
    word = word.casefold()
    is_listed = word in FILLERS or word in ("in", "or", "both", "them", "respectively")
    return is_listed or any(pattern.fullmatch(word) for pattern in (LINKS, EVERYONE, GATHERING))


def tokens_of(lines: list[tuple[int, str]], builder: ProfileBuilder) -> list[Token]:
    tokens = [
        Token(found[0], line, bool(found["number"]))
        for line, text in lines
        for found in _TOKEN.finditer(narrowed(text))
    ]
    return list(_in_the_usas_words(tokens, builder))


def _in_the_usas_words(tokens: list[Token], builder: ProfileBuilder) -> Iterator[Token]:
    """Turns "all districts" into "all states", which the grammar is written in. A region's name is left alone."""
    place = 0
    while place < len(tokens):
        length = 0
        if place and tokens[place - 1].text.casefold() in _BEFORE_THE_WORD_STATES and tokens[place].text.isalpha():
            words = [token.text for token in tokens[place : place + LONGEST_NAME]]
            starts = {
                count: " ".join(words[:count]) for count in range(1, len(words) + 1) if words[count - 1].isalnum()
            }
            if words[0].casefold() not in ("state", "states") and not any(map(builder.regions.find, starts.values())):
                length = max((count for count, start in starts.items() if builder.is_region_word(start)), default=0)
        yield tokens[place]._replace(text="states") if length else tokens[place]
        place += length or 1
