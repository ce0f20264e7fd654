"""Reads weights written as a sentence: "all states at 0.5 except FL, Alabama and MS at 3; TX at 1.5"."""

from engine.errors import GroundplanError
from engine.text.phrases import counted, quoted
from engine.tokens.profiles.builder import ALL_REGIONS, TOTALS, LineError, ProfileBuilder
from engine.tokens.profiles.profile import parse_weight
from engine.tokens.profiles.sentence_scanner import (
    EVERYONE,
    EXCEPT,
    FILLERS,
    LINKS,
    PUNCTUATION,
    Scanner,
    Token,
    TypePhrase,
    tokens_of,
)
from engine.tokens.profiles.type_names import EVERY

_BEFORE_A_NAME = {*EXCEPT, ",", ";", ".", ":", "and", "for", "in"}


def read_sentence(lines: list[tuple[int, str]], type_indexes: tuple[int, ...], builder: ProfileBuilder) -> None:
    tokens = tokens_of(lines, builder)
    scanner = Scanner(tokens, builder)
    try:
        _SentenceReader(scanner, type_indexes, builder).read()
    except LineError:
        raise
    except GroundplanError as error:
        raise LineError(str(error), tokens[min(scanner.position, len(tokens) - 1)].line) from None


class _SentenceReader:
    def __init__(self, scanner: Scanner, type_indexes: tuple[int, ...], builder: ProfileBuilder) -> None:
        self._scanner, self._type_indexes, self._builder = scanner, type_indexes, builder
        self._word, self._example = builder.words.region, builder.example
        self._has_weight = False
        self._waiting: list[str] = []  # subjects whose weight is still to come
        self._leading_weight: float | None = None  # as in "2.0 in WA, OR"
        self._clauses: list[tuple[str, float, int]] = []

    def read(self) -> None:
        while not self._scanner.is_at_end:
            self._scanner.position += self._read_next()
        self._close(self._type_indexes)

    def _read_next(self) -> int:
        """Returns the number of tokens used."""
        scanner = self._scanner
        token, word = scanner.token(0), scanner.ahead(1)
        if token.is_number:
            return self._read_weight(token)
        if for_types := scanner.type_phrase(0) or scanner.foreign_type_phrase():
            return self._read_type_phrase(for_types)
        if word in "-–—" and scanner.token(1).is_number:
            raise GroundplanError("A dash before a weight could be a minus sign. Write “at” instead.")
        if word in EXCEPT | {";", "."}:
            if self._waiting == [ALL_REGIONS]:
                raise GroundplanError(f"“All {self._word.many}” has no weight before its exceptions. {self._example}")
            self._leading_weight = None
        if word in PUNCTUATION or scanner.is_english(token, len(self._waiting)):
            return 1
        if scanner.ahead(3) == "as well as":
            return 3
        if length := scanner.region_ahead():
            return self._add_subject(self._builder.subject(scanner.spelled(length)), length)
        if word == "respectively" and self._waiting:  # Its weights are still to come.
            return 1
        if length := scanner.gathering(len(self._waiting)):
            return length
        if everyone := EVERYONE.match(scanner.ahead(4)):
            return self._add_subject(ALL_REGIONS, len(everyone[0].split()))
        if word in FILLERS or LINKS.fullmatch(word):
            return 1
        if word in ("inverse", "same"):
            other = self._builder.types.noun(0).many
            raise GroundplanError(f"{quoted(token.text)} must stand alone, as in “inverse of {other}”. {self._example}")
        spelling, length = scanner.unknown_words()
        if scanner.is_foreign_word_for_regions(spelling, length):
            return length
        if not spelling[0].isalpha() or (
            spelling.islower() and scanner.token(-1).text.casefold() not in _BEFORE_A_NAME
        ):
            self._builder.regions.code_of(spelling, self._example)  # Raises: no game has such a name.
        return self._add_subject(self._builder.subject(spelling, self._example), length)

    def _read_type_phrase(self, for_types: TypePhrase) -> int:
        """A phrase such as "for mansions" ends what it speaks of, unless it opens a sentence."""
        type_indexes, length = for_types.type_indexes or self._builder.both(), for_types.length
        starts_sentence = self._scanner.token(-1).text in ".;" and self._scanner.token(length).text not in ".;"
        if starts_sentence or not (self._clauses or self._waiting):
            self._close(self._type_indexes)
            self._type_indexes, self._has_weight = type_indexes, False
        elif for_types.is_shared or EVERY in self._type_indexes or set(type_indexes) <= set(self._type_indexes):
            self._close(type_indexes)
        else:
            phrase = quoted(self._scanner.ahead(length))
            raise GroundplanError(f"{phrase} stands under the other token type. Give it its own line.")
        return length

    def _read_weight(self, token: Token) -> int:
        if self._waiting == [TOTALS]:
            self._waiting = []
            return 1
        weight, had_weight, self._has_weight = parse_weight(token.text), self._has_weight, True
        if self._waiting and (length := self._read_respective_weights()):
            return length
        if not self._waiting and (length := self._scanner.lead_in() or self._scanner.promised_lead_in()):
            self._leading_weight = weight
            return length
        if not self._waiting and had_weight:
            raise GroundplanError(
                f"The weight {quoted(token.text)} has no {self._word.many} before it. {self._example}"
            )
        self._clauses += [(subject, weight, token.line) for subject in self._waiting or [ALL_REGIONS]]
        self._waiting = []
        return 1

    def _read_respective_weights(self) -> int:
        """The length of "2 and 3 respectively", if that is what stands here."""
        scanner = self._scanner
        length = 0
        while scanner.token(length).is_number or scanner.token(length).text.casefold() in (",", "and", "&", "("):
            length += 1
        numbers = [offset for offset in range(length) if scanner.token(offset).is_number]
        if scanner.token(length).text.casefold() == "respectively":
            length += 1
        elif "respectively" in scanner.words_since_weight():
            length = numbers[-1] + 1
        else:
            return 0
        if len(numbers) != len(self._waiting):
            regions = self._word.counted(len(self._waiting))
            raise GroundplanError(
                f"“Respectively” pairs {regions} with {counted(len(numbers), 'weight')}. "
                f"Give each {self._word.one} one, with a space after each comma."
            )
        for subject, token in zip(self._waiting, map(scanner.token, numbers), strict=True):
            self._clauses.append((subject, parse_weight(token.text), token.line))
        self._waiting = []
        return length

    def _add_subject(self, subject: str, length: int) -> int:
        if self._leading_weight is None:
            self._waiting.append(subject)
        else:
            self._clauses.append((subject, self._leading_weight, self._scanner.token(0).line))
        return length

    def _close(self, type_indexes: tuple[int, ...]) -> None:
        if self._waiting:
            name = self._builder.regions.names.get(self._waiting[-1], f"“All {self._word.many}”")
            raise GroundplanError(f"{name} has no weight. Add one after it, such as “at 2”.")
        for subject, weight, line in self._clauses:
            try:
                for type_index in type_indexes:
                    if subject != TOTALS:
                        self._builder.set_weight(type_index, subject, weight)
            except GroundplanError as error:
                raise LineError(str(error), line) from None
        self._clauses, self._leading_weight = [], None
