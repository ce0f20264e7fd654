"""Cuts a sentence of weights into words, and tells which phrase stands where. sentences.py gives them meaning."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.errors import GroundplanError
from engine.text.numbers import narrowed
from engine.text.phrases import nearest, quoted
from engine.tokens.profiles.builder import ProfileBuilder, is_sum
from engine.tokens.profiles.type_names import ALL_TYPES_WORDS, EVERY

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
_GATHERING = re.compile(
    r"(?:all|both|each(?: one)?|every ?one)(?: (?:two|three|four|five|six|seven|eight|nine|ten))?"
    r"(?P<of>(?: of)? (?:them|which|these|those|the above)(?: states)?| of)?(?= |$)"
)
PUNCTUATION = set(",;.:=&()[]/-–—@→")
EVERYONE = re.compile(
    r"(all|every(?:thing|where|one|body)?|any(?:thing|where|one)?(?= else| other)|elsewhere|otherwise"
    r"|the rest|others?|remaining|default)( others?| remaining| else)?( states?)?(?= |$)"
)
_POINTING_AHEAD = {"these", "those", "following", "below"}
_BEFORE_ALL_REGIONS = {"all", "every", "any", "other", "remaining"}
_BEFORE_THE_WORD_STATES = _BEFORE_ALL_REGIONS | _POINTING_AHEAD | {"the", "each", "which"}
_LONGEST_NAME = 8  # tokens

_BOTH = re.compile(r"for both(?:(?: token)? types| tokens)?(?= |$)")
_ALL_TYPES = re.compile(rf"for {ALL_TYPES_WORDS}(?= |$)")
_LONGEST_TYPE_PHRASE = 16


class Token(NamedTuple):
    text: str
    line: int
    is_number: bool


def is_sentence_word(word: str) -> bool:
    word = word.casefold()
    is_listed = word in FILLERS or word in ("in", "or", "both", "them", "respectively")
    return is_listed or any(pattern.fullmatch(word) for pattern in (LINKS, EVERYONE, _GATHERING))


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
            words = [token.text for token in tokens[place : place + _LONGEST_NAME]]
            starts = {
                count: " ".join(words[:count]) for count in range(1, len(words) + 1) if words[count - 1].isalnum()
            }
            if words[0].casefold() not in ("state", "states") and not any(map(builder.regions.find, starts.values())):
                length = max((count for count, start in starts.items() if builder.is_region_word(start)), default=0)
        yield tokens[place]._replace(text="states") if length else tokens[place]
        place += length or 1


class TypePhrase(NamedTuple):
    """The token types that a phrase such as "for mansions" names."""

    type_indexes: tuple[int, ...]
    length: int
    # "For both" may stand under any label.
    is_shared: bool


class Scanner:
    """A length is a number of tokens from `position` on, and is 0 where the phrase is not there."""

    def __init__(self, tokens: list[Token], builder: ProfileBuilder) -> None:
        self.position = 0
        self._tokens, self._builder, self._word = tokens, builder, builder.words.region

    @property
    def is_at_end(self) -> bool:
        return self.position >= len(self._tokens)

    def token(self, offset: int) -> Token:
        place = self.position + offset
        return self._tokens[place] if 0 <= place < len(self._tokens) else Token(".", 0, False)

    def ahead(self, count: int) -> str:
        return " ".join(token.text for token in self._tokens[self.position : self.position + count]).casefold()

    def spelled(self, length: int) -> str:
        return " ".join(self.token(offset).text for offset in range(length))

    def words_since_weight(self) -> list[str]:
        """Those before this token, back to the last weight or the start of the sentence."""
        words: list[str] = []
        while not (token := self.token(-1 - len(words))).is_number and token.text not in ".;":
            words.append(token.text.casefold())
        return words

    def region_ahead(self) -> int:
        """The length of the name that starts here, if one does."""
        if re.match(r"washington , (dc|district)\b", self.ahead(3)):
            raise GroundplanError("“Washington, DC” could be one place or two. Write “DC”, or “WA, DC”.")
        for length in range(min(_LONGEST_NAME, len(self._tokens) - self.position), 0, -1):
            words = self.ahead(length)
            is_one_name = ";" not in words and ("," not in words or words.startswith("washington , d . c"))
            # A game's own region may have a code such as AT. In a sentence, the word wins.
            is_word = words in FILLERS or EVERYONE.fullmatch(words)
            if (
                is_one_name
                and not is_word
                and words[0].isalnum()
                and words[-1].isalnum()
                and (self._builder.regions.find(words) or is_sum(words))
            ):
                return length
        return 0

    def unknown_words(self) -> tuple[str, int]:
        """The name that starts here, and its length."""
        words, length = [self.token(0).text], 1
        for offset in (1, 2):
            text = self.token(offset).text
            if text == "." and len(words[-1]) == 1:  # as in "N. Dakota"
                continue
            is_grammar = text.casefold() in {*FILLERS, "all", "both"} or LINKS.fullmatch(text.casefold())
            if not text.isalpha() or is_grammar or len(text) <= 2:
                break
            words, length = [*words, text], offset + 1
        return " ".join(words), length

    def is_foreign_word_for_regions(self, spelling: str, length: int) -> bool:
        """As in "all districts at 2", in a game that has none."""
        following = self.token(length)
        is_in_place = self.token(-1).text.casefold() in _BEFORE_ALL_REGIONS and spelling[0].isalpha()
        is_before_weight = following.is_number or following.text.casefold() in ("at", "get", "are", ":", "=")
        return is_in_place and is_before_weight and self._builder.takes_foreign_word(spelling)

    def is_english(self, token: Token, waiting: int) -> bool:
        """Whether "in" or "or" is the word, and not the code of Indiana or Oregon."""
        following = self.token(1)
        if token.text not in ("in", "or", "In", "Or") or not following.text.isalpha():
            return False
        word = following.text.casefold()
        if word in FILLERS - {"the"} or (LINKS.fullmatch(word) and word not in ("these", "those")):
            return False
        if waiting and word in ("all", "both", "every") and not self._means_everyone(1):
            return False
        if following.text.islower() and len(following.text) == 2:
            place = "a state" if self._builder.regions.is_usa and self._word.one == "state" else "a code"
            raise GroundplanError(
                f"{quoted(token.text)} could be a word or {place}. Put commas between the {self._word.many}."
            )
        return True

    def gathering(self, waiting: int) -> int:
        """The length of words such as "all of them", unless they mean every region.

        `waiting` is how many regions before them have no weight yet.
        """
        if not (found := _GATHERING.match(self.ahead(6))):
            return 0
        length = len(found[0].split())
        if found["of"] and not self.ahead(4).startswith(("all of the rest", "all of the other", "all of the states")):
            return length
        if self._means_everyone(0):
            return 0
        if not waiting and self._is_list_promised():
            return length
        if not waiting:
            return length if found[0] == "both" and self.token(1).text.isalpha() else 0
        is_count = self.token(length).text == str(waiting) and self.token(length + 1).text.casefold() == "at"
        return length + is_count

    def type_phrase(self, offset: int) -> TypePhrase | None:
        if self.token(offset).text.casefold() != "for":
            return None
        types = self._builder.types
        words = [self.token(offset + step).text.casefold() for step in range(_LONGEST_TYPE_PHRASE)]
        if found := _ALL_TYPES.match(" ".join(words)):
            return TypePhrase((EVERY,), len(found[0].split()), True)
        first = 2 if words[1] == "both" else 1
        for length in range(len(words), first, -1):
            names = " ".join(words[first:length])
            if not (words[first].isalnum() and words[length - 1].isalnum()) or re.search(
                r"[.;] |\b(for|weights?|states?)\b", names
            ):
                continue
            if self._builder.regions.find(names) and types.find(names) not in types.usa:
                break
            if type_indexes := types.find_all(names):
                return TypePhrase(type_indexes, length, len(type_indexes) > 1)
        found = _BOTH.match(" ".join(words))
        return TypePhrase((), len(found[0].split()), True) if found else None

    def foreign_type_phrase(self) -> TypePhrase | None:
        """As in "FL at 2 for hotels.", in a game that has none."""
        name, before = self.token(1).text, self.token(-1)
        is_in_place = (before.is_number or before.text in ".;") and self.token(2).text in ".;:,"
        if self.ahead(1) != "for" or not is_in_place:
            return None
        is_word = name.isalpha() and not is_sentence_word(name)
        if not is_word or self._builder.knows(name) or nearest(name, self._builder.regions.names.values()):
            return None
        return TypePhrase((self._builder.types.add(name),), 2, True) if self._builder.takes_foreign_word(name) else None

    def lead_in(self) -> int:
        """The length of "2 in" or "2 each for", where the regions come after their weight."""
        length = 3 if self.token(1).text.casefold() in ("each", "apiece") else 2
        words = [self.token(length - 1 + step).text.casefold() for step in range(6)]
        if words[0] not in ("in", "for", "to") or not words[1][0].isalpha():
            return 0
        for_types = self.type_phrase(length - 1)
        is_pair = words[1] == "both" and (
            self._builder.regions.find(words[2]) or self._builder.regions.find(" ".join(words[2:4]))
        )
        return 0 if (for_types and not is_pair) or words[1:3] in (["each", "."], ["each", ";"]) else length

    def promised_lead_in(self) -> int:
        """The length of "3:" or "3 each:" in "these at 3: FL, RI"."""
        length = 1
        while self.token(length).text.casefold() in ("each", "apiece", ")"):
            length += 1
        has_list = self.token(length).text in ":-–—(" and self.token(length + 1).text.isalpha()
        return length + 1 if has_list and self._is_list_promised() else 0

    def _is_list_promised(self) -> bool:
        """As by "the following", whose regions come after their weight."""
        return not _POINTING_AHEAD.isdisjoint(self.words_since_weight())

    def _means_everyone(self, offset: int) -> bool:
        """Whether the words here are "all states" or "all others", which no list before them can change."""
        words = " ".join(self.token(offset + step).text for step in range(4)).casefold()
        found = EVERYONE.match(words)
        return bool(found and " " in found[0])
