"""Reads weights written as a sentence: "all states at 0.5 except FL, Alabama and MS at 3; TX at 1.5"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engine.errors import GroundplanError
from engine.text.numbers import narrowed
from engine.text.phrases import counted, nearest, quoted
from engine.tokens.profiles.builder import ALL_STATES, TOTALS, ProfileBuilder, is_sum
from engine.tokens.profiles.profile import parse_weight
from engine.tokens.profiles.type_names import ALL_TYPES_WORDS, EVERY

_NUMBER = r"(?:[-+−]|(?<!\w)–)?(?:\d+(?:[.,]\d+)*|(?:(?<![\w.])|(?<=\bat))[.,]\d+)(?:e[-+]?\d+)?"
_NOT_FINITE = r"[-+]?(?:nan|inf|infinity)\b|∞"
_TOKEN = re.compile(rf"(?P<number>{_NUMBER}|{_NOT_FINITE})|[^\W\d_][^\W_]*|[^\s*_`\"'“”‘’]", re.IGNORECASE)
_EXCEPT = {"except", "excepting", "but"}
_FILLERS = _EXCEPT | {"for", "and", "at", "the", "are", "is", "with", "weight", "of", "to", "each", "which", "state"}
# Unlike the fillers, these give way to a region that has one of them as its name.
_LINKS = re.compile(
    r"as well as|(?:get|weigh|equal|stay|remain|receive|share|take)s?|getting|ha(?:ve|s|ving)|set|give|given|be|being"
    r"|should|will|weight(?:s|ed|ing)|value|an?|apiece|alike|also|plus|they|these|those|following|below|where|states"
)
# The words that gather up the list before them, or the one after them: "all", "all three of them", "every one".
_GATHERING = re.compile(
    r"(?:all|both|each(?: one)?|every ?one)(?: (?:two|three|four|five|six|seven|eight|nine|ten))?"
    r"(?P<of>(?: of)? (?:them|which|these|those|the above)(?: states)?| of)?(?= |$)"
)
_PUNCTUATION = set(",;.:=&()[]/-–—@→")
_EVERYONE = re.compile(
    r"(all|every(?:thing|where|one|body)?|any(?:thing|where|one)?(?= else| other)|elsewhere|otherwise"
    r"|the rest|others?|remaining|default)( others?| remaining| else)?( states?)?(?= |$)"
)
_POINTING_AHEAD = {"these", "those", "following", "below"}
_BOTH = re.compile(r"for both(?:(?: token)? types| tokens)?(?= |$)")
_ALL_TYPES = re.compile(rf"for {ALL_TYPES_WORDS}(?= |$)")
_BEFORE_ALL_STATES = {"all", "every", "any", "other", "remaining"}
_BEFORE_THE_WORD_STATES = _BEFORE_ALL_STATES | _POINTING_AHEAD | {"the", "each", "which"}
_BEFORE_A_NAME = {*_EXCEPT, ",", ";", ".", ":", "and", "for", "in"}
_LONGEST_NAME = 8  # tokens
_LONGEST_AUDIENCE = 16


class Token(NamedTuple):
    text: str
    line: int
    is_number: bool


class _Audience(NamedTuple):
    """The token types that a phrase such as "for mansions" names."""

    kinds: tuple[int, ...]
    length: int
    # "For both" may stand under any label.
    is_shared: bool


class LineError(GroundplanError):
    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


def is_sentence_word(word: str) -> bool:
    word = word.casefold()
    is_listed = word in _FILLERS or word in ("in", "or", "both", "them", "respectively")
    return is_listed or any(pattern.fullmatch(word) for pattern in (_LINKS, _EVERYONE, _GATHERING))


def read_sentence(lines: list[tuple[int, str]], kinds: tuple[int, ...], builder: ProfileBuilder) -> None:
    tokens = [
        Token(found[0], line, bool(found["number"]))
        for line, text in lines
        for found in _TOKEN.finditer(narrowed(text))
    ]
    tokens = list(_in_the_usas_words(tokens, builder))
    reader = _SentenceReader(tokens, kinds, builder)
    try:
        reader.read()
    except LineError:
        raise
    except GroundplanError as error:
        raise LineError(str(error), tokens[min(reader.position, len(tokens) - 1)].line) from None


def _in_the_usas_words(tokens: list[Token], builder: ProfileBuilder) -> Iterator[Token]:
    """With "all states" for "all districts". A region whose name starts with that word keeps it."""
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


class _SentenceReader:
    def __init__(self, tokens: list[Token], kinds: tuple[int, ...], builder: ProfileBuilder) -> None:
        self.position = 0
        self._tokens, self._kinds, self._builder = tokens, kinds, builder
        self._word, self._example = builder.words.region, builder.example
        self._has_weight = False
        self._waiting: list[str] = []  # subjects whose weight is still to come
        self._leading_weight: float | None = None  # as in "2.0 in WA, OR"
        self._clauses: list[tuple[str, float, int]] = []

    def read(self) -> None:
        while self.position < len(self._tokens):
            self.position += self._read_next()
        self._close(self._kinds)

    def _ahead(self, count: int) -> str:
        return " ".join(token.text for token in self._tokens[self.position : self.position + count]).casefold()

    def _token(self, offset: int) -> Token:
        place = self.position + offset
        return self._tokens[place] if 0 <= place < len(self._tokens) else Token(".", 0, False)

    def _read_next(self) -> int:
        """Returns the number of tokens used."""
        token, word = self._token(0), self._ahead(1)
        if token.is_number:
            return self._read_weight(token)
        if audience := self._audience(0) or self._foreign_audience():
            return self._read_audience(audience)
        if word in "-–—" and self._token(1).is_number:
            raise GroundplanError("A dash before a weight could be a minus sign. Write “at” instead.")
        if word in _EXCEPT | {";", "."}:
            if self._waiting == [ALL_STATES]:
                raise GroundplanError(f"“All {self._word.many}” has no weight before its exceptions. {self._example}")
            self._leading_weight = None
        if word in _PUNCTUATION or self._is_english(token):
            return 1
        if self._ahead(3) == "as well as":
            return 3
        if length := self._region_ahead():
            return self._add_subject(self._builder.subject(self._spelled(length)), length)
        if word == "respectively" and self._waiting:  # Its weights are still to come.
            return 1
        if length := self._gathering():
            return length
        if everyone := _EVERYONE.match(self._ahead(4)):
            return self._add_subject(ALL_STATES, len(everyone[0].split()))
        if word in _FILLERS or _LINKS.fullmatch(word):
            return 1
        if word in ("inverse", "same"):
            other = self._builder.types.noun(0).many
            raise GroundplanError(f"{quoted(token.text)} must stand alone, as in “inverse of {other}”. {self._example}")
        spelling, length = self._unknown_words()
        if self._is_foreign_word_for_states(spelling, length):
            return length
        if not spelling[0].isalpha() or (spelling.islower() and self._token(-1).text.casefold() not in _BEFORE_A_NAME):
            self._builder.regions.code_of(spelling, self._example)  # This is no name on any board.
        return self._add_subject(self._builder.subject(spelling, self._example), length)

    def _is_foreign_word_for_states(self, spelling: str, length: int) -> bool:
        """As in "all districts at 2", in a game that has none."""
        following = self._token(length)
        is_in_place = self._token(-1).text.casefold() in _BEFORE_ALL_STATES and spelling[0].isalpha()
        is_before_weight = following.is_number or following.text.casefold() in ("at", "get", "are", ":", "=")
        return is_in_place and is_before_weight and self._builder.takes_foreign_word(spelling)

    def _gathering(self) -> int:
        """The length of words such as "all of them", unless they mean every state."""
        if not (found := _GATHERING.match(self._ahead(6))):
            return 0
        length = len(found[0].split())
        if found["of"] and not self._ahead(4).startswith(("all of the rest", "all of the other", "all of the states")):
            return length
        if self._means_everyone(0):
            return 0
        if not self._waiting and self._is_list_promised():
            return length
        if not self._waiting:
            return length if found[0] == "both" and self._token(1).text.isalpha() else 0
        is_count = (
            self._token(length).text == str(len(self._waiting)) and self._token(length + 1).text.casefold() == "at"
        )
        return length + is_count

    def _words_since_weight(self) -> list[str]:
        """Those before this token, back to the last weight or the start of the sentence."""
        words: list[str] = []
        while not (token := self._token(-1 - len(words))).is_number and token.text not in ".;":
            words.append(token.text.casefold())
        return words

    def _is_list_promised(self) -> bool:
        """As by "the following", whose states come after their weight."""
        return not _POINTING_AHEAD.isdisjoint(self._words_since_weight())

    def _means_everyone(self, offset: int) -> bool:
        """Whether the words here are "all states" or "all others", which no list before them can change."""
        words = " ".join(self._token(offset + step).text for step in range(4)).casefold()
        found = _EVERYONE.match(words)
        return bool(found and " " in found[0])

    def _is_english(self, token: Token) -> bool:
        """Whether "in" or "or" is the word, and not the code of Indiana or Oregon."""
        following = self._token(1)
        if token.text not in ("in", "or", "In", "Or") or not following.text.isalpha():
            return False
        word = following.text.casefold()
        if word in _FILLERS - {"the"} or (_LINKS.fullmatch(word) and word not in ("these", "those")):
            return False
        if self._waiting and word in ("all", "both", "every") and not self._means_everyone(1):
            return False
        if following.text.islower() and len(following.text) == 2:
            place = "a state" if self._builder.regions.is_usa and self._word.one == "state" else "a code"
            raise GroundplanError(
                f"{quoted(token.text)} could be a word or {place}. Put commas between the {self._word.many}."
            )
        return True

    def _audience(self, offset: int) -> _Audience | None:
        if self._token(offset).text.casefold() != "for":
            return None
        types = self._builder.types
        words = [self._token(offset + step).text.casefold() for step in range(_LONGEST_AUDIENCE)]
        if found := _ALL_TYPES.match(" ".join(words)):
            return _Audience((EVERY,), len(found[0].split()), True)
        first = 2 if words[1] == "both" else 1
        for length in range(len(words), first, -1):
            names = " ".join(words[first:length])
            if not (words[first].isalnum() and words[length - 1].isalnum()) or re.search(
                r"[.;] |\b(for|weights?|states?)\b", names
            ):
                continue
            if self._builder.regions.find(names) and types.find(names) not in types.usa:
                break
            if kinds := types.find_all(names):
                return _Audience(kinds, length, len(kinds) > 1)
        found = _BOTH.match(" ".join(words))
        return _Audience((), len(found[0].split()), True) if found else None

    def _foreign_audience(self) -> _Audience | None:
        """As in "FL at 2 for hotels.", in a game that has none."""
        name, before = self._token(1).text, self._token(-1)
        is_in_place = (before.is_number or before.text in ".;") and self._token(2).text in ".;:,"
        if self._ahead(1) != "for" or not is_in_place:
            return None
        is_word = name.isalpha() and not is_sentence_word(name)
        if not is_word or self._builder.knows(name) or nearest(name, self._builder.regions.names.values()):
            return None
        return _Audience((self._builder.types.add(name),), 2, True) if self._builder.takes_foreign_word(name) else None

    def _read_audience(self, audience: _Audience) -> int:
        """A phrase such as "for mansions" ends what it speaks of, unless it opens a sentence."""
        kinds, length = audience.kinds or self._builder.both(), audience.length
        starts_sentence = self._token(-1).text in ".;" and self._token(length).text not in ".;"
        if starts_sentence or not (self._clauses or self._waiting):
            self._close(self._kinds)
            self._kinds, self._has_weight = kinds, False
        elif audience.is_shared or EVERY in self._kinds or set(kinds) <= set(self._kinds):
            self._close(kinds)
        else:
            phrase = quoted(self._ahead(length))
            raise GroundplanError(f"{phrase} stands under the other token type. Give it its own line.")
        return length

    def _read_weight(self, token: Token) -> int:
        if self._waiting == [TOTALS]:
            self._waiting = []
            return 1
        weight, had_weight, self._has_weight = parse_weight(token.text), self._has_weight, True
        if self._waiting and (length := self._read_respective_weights()):
            return length
        if not self._waiting and (length := self._lead_in() or self._promised_lead_in()):
            self._leading_weight = weight
            return length
        if not self._waiting and had_weight:
            raise GroundplanError(
                f"The weight {quoted(token.text)} has no {self._word.many} before it. {self._example}"
            )
        self._clauses += [(subject, weight, token.line) for subject in self._waiting or [ALL_STATES]]
        self._waiting = []
        return 1

    def _read_respective_weights(self) -> int:
        """The length of "2 and 3 respectively", if that is what stands here."""
        length = 0
        while self._token(length).is_number or self._token(length).text.casefold() in (",", "and", "&", "("):
            length += 1
        numbers = [offset for offset in range(length) if self._token(offset).is_number]
        if self._token(length).text.casefold() == "respectively":
            length += 1
        elif "respectively" in self._words_since_weight():
            length = numbers[-1] + 1
        else:
            return 0
        if len(numbers) != len(self._waiting):
            states = self._word.counted(len(self._waiting))
            raise GroundplanError(
                f"“Respectively” pairs {states} with {counted(len(numbers), 'weight')}. "
                f"Give each {self._word.one} one, with a space after each comma."
            )
        for subject, token in zip(self._waiting, map(self._token, numbers), strict=True):
            self._clauses.append((subject, parse_weight(token.text), token.line))
        self._waiting = []
        return length

    def _promised_lead_in(self) -> int:
        """The length of "3:" or "3 each:" in "these at 3: FL, RI"."""
        length = 1
        while self._token(length).text.casefold() in ("each", "apiece", ")"):
            length += 1
        has_list = self._token(length).text in ":-–—(" and self._token(length + 1).text.isalpha()
        return length + 1 if has_list and self._is_list_promised() else 0

    def _lead_in(self) -> int:
        """The length of "2 in" or "2 each for", where the states come after their weight."""
        length = 3 if self._token(1).text.casefold() in ("each", "apiece") else 2
        words = [self._token(length - 1 + step).text.casefold() for step in range(6)]
        if words[0] not in ("in", "for", "to") or not words[1][0].isalpha():
            return 0
        audience = self._audience(length - 1)
        is_pair = words[1] == "both" and (
            self._builder.regions.find(words[2]) or self._builder.regions.find(" ".join(words[2:4]))
        )
        return 0 if (audience and not is_pair) or words[1:3] in (["each", "."], ["each", ";"]) else length

    def _add_subject(self, subject: str, length: int) -> int:
        if self._leading_weight is None:
            self._waiting.append(subject)
        else:
            self._clauses.append((subject, self._leading_weight, self._tokens[self.position].line))
        return length

    def _spelled(self, length: int) -> str:
        return " ".join(self._token(offset).text for offset in range(length))

    def _region_ahead(self) -> int:
        """The length of the name that starts here, if one does."""
        if re.match(r"washington , (dc|district)\b", self._ahead(3)):
            raise GroundplanError("“Washington, DC” could be one place or two. Write “DC”, or “WA, DC”.")
        for length in range(min(_LONGEST_NAME, len(self._tokens) - self.position), 0, -1):
            words = self._ahead(length)
            is_one_name = ";" not in words and ("," not in words or words.startswith("washington , d . c"))
            # A board's own region may have a code such as AT. In a sentence, the word wins.
            is_word = words in _FILLERS or _EVERYONE.fullmatch(words)
            if (
                is_one_name
                and not is_word
                and words[0].isalnum()
                and words[-1].isalnum()
                and (self._builder.regions.find(words) or is_sum(words))
            ):
                return length
        return 0

    def _unknown_words(self) -> tuple[str, int]:
        """The name that starts here, and its length."""
        words, length = [self._token(0).text], 1
        for offset in (1, 2):
            text = self._token(offset).text
            if text == "." and len(words[-1]) == 1:  # as in "N. Dakota"
                continue
            is_grammar = text.casefold() in {*_FILLERS, "all", "both"} or _LINKS.fullmatch(text.casefold())
            if not text.isalpha() or is_grammar or len(text) <= 2:
                break
            words, length = [*words, text], offset + 1
        return " ".join(words), length

    def _close(self, kinds: tuple[int, ...]) -> None:
        if self._waiting:
            name = self._builder.regions.names.get(self._waiting[-1], f"“All {self._word.many}”")
            raise GroundplanError(f"{name} has no weight. Add one after it, such as “at 2”.")
        for subject, weight, line in self._clauses:
            try:
                for kind in kinds:
                    if subject != TOTALS:
                        self._builder.set_weight(kind, subject, weight)
            except GroundplanError as error:
                raise LineError(str(error), line) from None
        self._clauses, self._leading_weight = [], None
