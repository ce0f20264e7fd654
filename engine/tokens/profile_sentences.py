"""Reads weights written as a sentence: "all states at 0.5 except FL, Alabama and MS at 3; TX at 1.5"."""

import re
from typing import NamedTuple

from engine.errors import GroundplanError
from engine.files.reading import squash
from engine.phrases import quoted
from engine.tokens.profile import KINDS, MANSION, MOBILE_HOME, parse_weight
from engine.tokens.profile_draft import ALL_STATES, ProfileDraft

_NUMBER = r"(?:[-+−]|(?<!\w)–)?(?:\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)(?:e[-+]?\d+)?|[-+]?(?:nan|inf|infinity)\b|∞"
_TOKEN = re.compile(rf"(?P<number>{_NUMBER})|[^\W\d_][^\W_]*|[^\s*_`\"'“”‘’]", re.IGNORECASE)
_FILLERS = {"except", "excepting", "but", "for", "and", "at", "the", "are", "is", "with", "weight", "of", "to"}
_PUNCTUATION = set(",;.:=&()/-–—")
_EVERYONE = re.compile(r"(all|every|the rest|others?|default)( others?| remaining| else)?( states?)?(?= |$)")
_AUDIENCE = re.compile(
    r"for (?:(both(?: mansions and mobile homes|(?: token)? types| tokens)?|mansions and mobile homes)"
    r"|(mansions?)|(mobile (?:- )?homes?))(?= |$)"
)
_COPY = re.compile(r"(?:the)?(?:(inverse|opposite)|same)(?:of|as)?(?:the|for)?(mansions?|mobilehomes?)?(?:weights?)?")
_LONGEST_NAME = 8  # tokens


class Token(NamedTuple):
    text: str
    line: int
    is_number: bool


class LineError(GroundplanError):
    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


def copy_request(text: str, kind: int) -> bool | None:
    """True for "inverse of mansions", False for "same as mansions", and None for any other sentence."""
    found = _COPY.fullmatch(squash(text))
    if found and found[2] and found[2].startswith("mansion") == (kind == MANSION):
        raise GroundplanError("These weights refer to themselves. Name the other token type.")
    return bool(found[1]) if found else None


def read_sentence(lines: list[tuple[int, str]], kinds: tuple[int, ...], draft: ProfileDraft) -> None:
    tokens = [Token(found[0], line, bool(found["number"])) for line, text in lines for found in _TOKEN.finditer(text)]
    reader = _SentenceReader(tokens, kinds, draft)
    try:
        reader.read()
    except LineError:
        raise
    except GroundplanError as error:
        raise LineError(str(error), tokens[min(reader.position, len(tokens) - 1)].line) from None


class _SentenceReader:
    def __init__(self, tokens: list[Token], kinds: tuple[int, ...], draft: ProfileDraft) -> None:
        self.position = 0
        self._tokens, self._kinds, self._draft = tokens, kinds, draft
        self._waiting: list[str] = []  # subjects whose weight is still to come
        self._leading_weight: float | None = None  # as in "2.0 in WA, OR"
        self._clauses: list[tuple[str, float, int]] = []

    def read(self) -> None:
        while self.position < len(self._tokens):
            self.position += self._read_next()
        self._close(self._kinds)

    def _ahead(self, count: int) -> str:
        return " ".join(token.text for token in self._tokens[self.position : self.position + count]).casefold()

    def _read_next(self) -> int:
        """Returns the number of tokens used."""
        token = self._tokens[self.position]
        if token.is_number:
            return self._read_weight(token)
        if audience := _AUDIENCE.match(self._ahead(6)):
            kinds = KINDS if audience[1] else (MANSION,) if audience[2] else (MOBILE_HOME,)
            if not set(kinds) <= set(self._kinds) and not audience[1]:
                raise GroundplanError(f"{quoted(audience[0])} stands under the other token type. Give it its own line.")
            if self._clauses or self._waiting:
                self._close(kinds)
            else:
                self._kinds = kinds
            return len(audience[0].split())
        if token.text in "-–—" and self._next_is_number():
            raise GroundplanError("A dash before a weight could be a minus sign. Write “at” instead.")
        if token.text == ";" and self._waiting and self._leading_weight is None and self._waiting == [ALL_STATES]:
            self._close(self._kinds)
        if token.text in _PUNCTUATION:
            return 1
        if found := self._region_ahead():
            return self._add_subject(*found)
        if everyone := _EVERYONE.match(self._ahead(4)):
            return self._add_subject(ALL_STATES, len(everyone[0].split()))
        if token.text.casefold() in _FILLERS:
            if self._waiting == [ALL_STATES] and token.text.casefold() in ("except", "but"):
                raise GroundplanError(
                    "“All states” has no weight before its exceptions. Write: all states at 1 except …"
                )
            return 1
        return self._add_subject(self._draft.regions.code_of(self._unknown_words()), 1)

    def _next_is_number(self) -> bool:
        return any(token.is_number for token in self._tokens[self.position + 1 : self.position + 2])

    def _read_weight(self, token: Token) -> int:
        weight = parse_weight(token.text)
        if not self._waiting and self._ahead(2).endswith(" in"):
            self._leading_weight = weight
            return 2
        if not self._waiting and self._clauses:
            raise GroundplanError(f"The weight {quoted(token.text)} has no states before it. Write: FL, TX at 3")
        self._clauses += [(subject, weight, token.line) for subject in self._waiting or [ALL_STATES]]
        self._waiting = []
        return 1

    def _add_subject(self, subject: str, length: int) -> int:
        if self._leading_weight is None:
            self._waiting.append(subject)
        else:
            self._clauses.append((subject, self._leading_weight, self._tokens[self.position].line))
        return length

    def _region_ahead(self) -> tuple[str, int] | None:
        if re.match(r"washington , dc\b", self._ahead(3)):
            raise GroundplanError("“Washington, DC” could be one place or two. Write “DC”, or “WA, DC”.")
        for length in range(min(_LONGEST_NAME, len(self._tokens) - self.position), 0, -1):
            words = self._ahead(length)
            is_one_name = ";" not in words and ("," not in words or words.startswith("washington , d . c"))
            # A board's own region may have a code such as AT. In a sentence, the word wins.
            is_word = words in _FILLERS or _EVERYONE.fullmatch(words)
            if is_one_name and not is_word and words[-1].isalnum() and (code := self._draft.regions.find(words)):
                return code, length
        return None

    def _unknown_words(self) -> str:
        words = [self._tokens[self.position].text]
        for token in self._tokens[self.position + 1 : self.position + 3]:
            if not token.text.isalpha() or token.text.casefold() in _FILLERS or len(token.text) <= 2:
                break
            words.append(token.text)
        return " ".join(words)

    def _close(self, kinds: tuple[int, ...]) -> None:
        if self._waiting:
            name = self._draft.regions.names.get(self._waiting[-1], "“All states”")
            raise GroundplanError(f"{name} has no weight. Add one after it, such as “at 2”.")
        for subject, weight, line in self._clauses:
            try:
                for kind in kinds:
                    self._draft.set_weight(kind, subject, weight)
            except GroundplanError as error:
                raise LineError(str(error), line) from None
        self._clauses, self._leading_weight = [], None
