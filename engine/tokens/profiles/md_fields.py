"""Cuts the text of a .md profile into labelled fields, whatever Markdown dresses them in."""

import difflib
import re
from dataclasses import dataclass, field

from engine.text.names import squash, tidy
from engine.text.phrases import listed, nearest, quoted
from engine.tokens.games.token_types import capitalised
from engine.tokens.profiles.builder import LineError, ProfileBuilder
from engine.tokens.profiles.md_labels import (
    BOTH,
    DESCRIPTION,
    DIFFERENCE,
    HEADING,
    LOOSE,
    SPREAD,
    TABLE,
    UNKNOWN_TYPE,
    UNNAMED,
    WEIGHT_LABELS,
    WEIGHTS,
    FieldLabels,
)
from engine.tokens.profiles.sentence_scanner import is_sentence_word
from engine.tokens.profiles.type_names import EVERY, bare_name, in_quotes

_BULLET = re.compile(r"(?:[-*+•>–] )*")
# Only before a label: elsewhere it may be the weight that ends a wrapped sentence.
_LIST_NUMBER = re.compile(r"^\d{1,2}[.)] ")
_DECORATION = re.compile(r"(?:```|~~~)\w*|[-=*_ ]{3,}|<!--.*-->")
_OTHER_LABEL = re.compile(r"[*_`]*([^\W\d][\w -]{0,40}?)[*_`]* ?[:=]")
_ANY_LABEL = re.compile(r"[*_`]*(?P<name>[\"“][^\"“”]{1,80}[\"”]|[^:=]{1,160}?)[*_`]* ?[:=](?:[*_`]+(?= |$))?")
_SENTENCE_WORD = re.compile(r"\b(all|except|but|at|for)\b", re.IGNORECASE)
_NEVER_A_TYPE = re.compile(r"(the )?(exceptions?|others?|otherwise|rest|defaults?|also|notes?|comments?|.* else)")
_ALL_AT = re.compile(r"all (states|regions) at \d", re.IGNORECASE)
_A_SPREAD = re.compile(r"[*_`]*spread[*_`:=,–— ]+(?:- )?(.*\b(?:apart|together)\W*)", re.IGNORECASE)
# What a line with no label may follow.
_FREE_TEXT = (DESCRIPTION, HEADING, TABLE, LOOSE)


@dataclass
class Field:
    label: str
    line: int
    indent: int
    lines: list[tuple[int, str]] = field(default_factory=list)
    type_indexes: tuple[int, ...] = ()
    # For UNKNOWN_TYPE: the label as it was typed.
    spelling: str = ""

    @property
    def text(self) -> str:
        return tidy(" ".join(text for _, text in self.lines))


def split_fields(text: str, labels: FieldLabels, builder: ProfileBuilder) -> list[Field]:
    splitter = _Splitter(labels, builder)
    for number, raw in enumerate(text.split("\n"), 1):
        line = tidy(raw)
        if line and not _DECORATION.fullmatch(line):
            splitter.add(line, number, len(raw) - len(raw.lstrip()))
    return splitter.fields


def unknown_field(spelling: str, line: int, labels: FieldLabels, builder: ProfileBuilder) -> LineError:
    near = nearest(spelling, labels.known) or builder.types.typo_for(spelling)
    hint = (
        f"Did you mean {quoted(capitalised(near))}?"
        if near
        else f"Use {listed(labels.known, 'or', 12)}, or remove the line."
    )
    return LineError(f"{quoted(spelling)} is not a known field. {hint}", line)


class _Splitter:
    def __init__(self, labels: FieldLabels, builder: ProfileBuilder) -> None:
        self.fields: list[Field] = []
        self._labels, self._builder, self._types = labels, builder, builder.types
        self._types_with_weights = set(builder.types.in_game) - set(builder.types.usa)
        self._number = self._indent = 0

    def add(self, line: str, number: int, indent: int) -> None:
        self._number, self._indent = number, indent
        heading = re.match(r"(#+) ?", line)
        bullet = heading or _BULLET.match(line)
        words = line[bullet.end() if bullet else 0 :]
        is_title = heading is not None and not self.fields and ":" not in words
        # A table's row is never a label, though a name in one of its cells may hold a colon or an equals sign.
        is_row = line.startswith("|")
        if not is_title and not is_row and (labelled := self._labelled(_LIST_NUMBER.sub("", words))):
            self.fields.append(labelled)
        elif heading:
            self.fields.append(self._field(HEADING, re.sub(r" #+$", "", words)))
        elif is_row or (line.count("|") >= 2 and self._may_be_row(line)):
            if not self._follows(TABLE):
                self.fields.append(self._field(TABLE))
            self.fields[-1].lines.append((number, line))
        elif labelled := self._otherwise_labelled(words):
            self.fields.append(labelled)
        else:
            if not self.fields or self._follows(HEADING, TABLE):
                self.fields.append(self._field(LOOSE))
            if self._follows(DESCRIPTION) and _A_SPREAD.fullmatch(words):
                self._builder.notes.append(
                    f"Line {number} is read as part of the description. "
                    "To stack the tokens, start it with “Spread:” and no indent."
                )
            self.fields[-1].lines.append((number, line if self._follows(DESCRIPTION) else words))

    def _field(self, label: str, value: str = "", type_indexes: tuple[int, ...] = (), spelling: str = "") -> Field:
        lines = [(self._number, value)] if value or label == HEADING else []
        return Field(label, self._number, self._indent, lines, type_indexes, spelling)

    def _follows(self, *labels: str) -> bool:
        return bool(self.fields) and self.fields[-1].label in labels

    def _may_be_row(self, line: str) -> bool:
        is_header = "mansion" in squash(line) or any(
            self._types.find(cell) in self._types_with_weights for cell in line.split("|")
        )
        return self._follows(TABLE) or is_header

    def _labelled(self, words: str, *, is_inner: bool = False) -> Field | None:
        if own := self._own_types(words):
            return own
        for label, pattern, type_indexes in (*self._labels.fields, *self._labels.types):
            if not (found := pattern.match(words)) or (
                self._types_with_weights & set(type_indexes) and self._starts_with_region(words)
            ):
                continue
            value = words[found.end() :].strip()
            # A wrapped sentence may end on a line of its own that says "mansions".
            is_wrapped = not is_inner and self.fields and self.fields[-1].lines
            if not value and found[0][-1].isalpha() and words[0].islower() and is_wrapped:
                return None
            if (marks := found["open"][::-1]) and not found["close"]:
                value = value.removeprefix(marks).strip() if value.startswith(marks) else value.removesuffix(marks)
            if label in (BOTH, UNNAMED) or len(type_indexes) > 1:
                return self._inner_label(value) or self._field(label, value, type_indexes)
            return self._field(label, value, type_indexes)
        return None

    def _inner_label(self, value: str) -> Field | None:
        """As in "State weight: Mansions: all states at 1"."""
        if value.casefold().startswith(("m", "for m")):
            return self._labelled(value, is_inner=True)
        return self._own_types(value)

    def _own_types(self, words: str) -> Field | None:
        """A label that names one of the game's own types. Unless it is quoted, a field or region of that name wins."""
        if not self._types_with_weights or not (found := _ANY_LABEL.match(words)):
            return None
        name = found["name"]
        is_field = squash(name) == "spread" or any(each.pattern.fullmatch(f"{name}:") for each in self._labels.fields)
        is_region = (
            self._follows(*WEIGHT_LABELS) and self._indent > self.fields[-1].indent and self._builder.regions.find(name)
        )
        type_indexes = self._types.find_all(name)
        if self._types_with_weights.isdisjoint(type_indexes) or ((is_field or is_region) and not in_quotes(name)):
            return None
        return self._field(WEIGHTS, words[found.end() :].strip(), type_indexes)

    def _starts_with_region(self, words: str) -> bool:
        """As "Treasure Island at 2" does, in a game with treasure."""
        parts = re.findall(r"\w+", words)[:8]
        return any(self._builder.regions.find(" ".join(parts[:count])) for count in range(1, len(parts) + 1))

    def _otherwise_labelled(self, words: str) -> Field | None:
        """A line continues the field above it, unless it looks like a field of its own."""
        if (spread := _A_SPREAD.fullmatch(words)) and self.fields and not self._follows(*_FREE_TEXT):
            return self._field(SPREAD, spread[1])
        other, found = _OTHER_LABEL.match(words), _ANY_LABEL.match(_LIST_NUMBER.sub("", words))
        name, value = (found["name"], found.string[found.end() :].strip()) if found else ("", "")
        if not self._is_surely_a_label(name, value) and self._continues(words, other[1] if other else ""):
            return None
        if squash(name) == "spread" and not in_quotes(name):
            return self._field(SPREAD, value)
        if type_indexes := self._types.find_all(name):
            return self._field(WEIGHTS, value, type_indexes)
        if in_quotes(name) or (name and self._may_name_a_type(name)):
            return self._field(UNKNOWN_TYPE, value, spelling=name)
        if not other:
            starts = listed((f"“{title}:”" for title in self._types.titles(plural=True)), "or")
            raise LineError(f"These weights have no label. Start the line with {starts}.", self._number)
        groups = re.fullmatch(r"(?:acceptable )?(.+) difference", other[1], re.IGNORECASE)
        if groups and self._builder.takes_foreign_word(groups[1]):
            return self._field(DIFFERENCE, value)
        raise unknown_field(other[1], self._number, self._labels, self._builder)

    def _is_surely_a_label(self, name: str, value: str) -> bool:
        """Whether it is a label even though it has quotes or words such as "all" and "for", as sentences do."""
        if in_quotes(name):
            return bool(_ALL_AT.match(value)) or (not self._builder.knows(name) and self._speaks_of_weights(value))
        if not self._follows(*WEIGHT_LABELS):
            return False
        first, *rest = name.split() or [""]
        if first.casefold() == "for" and len(rest) == 1 and rest[0].isalpha():
            return not (is_sentence_word(rest[0]) or self._builder.knows(rest[0]))
        return self._types.find_all(name) == (EVERY,)

    def _continues(self, words: str, before_colon: str) -> bool:
        if self._follows(*WEIGHT_LABELS):
            return bool(
                not before_colon or _SENTENCE_WORD.search(before_colon) or self._builder.regions.find(before_colon)
            )
        if self._is_bare_header(words):
            titles = " | ".join([capitalised(self._builder.words.region.one), *self._types.titles()])
            raise LineError(f"A table needs | marks around its cells: | {titles} |", self._number)
        return not self._speaks_of_weights(words) and (not before_colon or self._continues_description(before_colon))

    def _may_name_a_type(self, name: str) -> bool:
        bare = bare_name(name)
        is_typo = nearest(bare, self._labels.known) or nearest(name, self._labels.known) or self._types.typo_for(name)
        is_wording = _NEVER_A_TYPE.fullmatch(bare.casefold()) or re.search(r"\d+ ?[,;]|\bat \d|difference$", bare, re.I)
        return not (is_typo or is_wording or is_sentence_word(bare) or self._builder.knows(bare))

    def _is_bare_header(self, words: str) -> bool:
        key = squash(words)
        if all(title in key for title in ("state", "mansion", "mobilehome")) and len(key) < 40:
            return True
        first, *rest = re.findall(r"\w+", words) or [""]
        names = [self._types.find(" ".join(rest[:count])) for count in range(1, min(len(rest), 4) + 1)]
        return self._builder.is_region_word(first) and not self._types_with_weights.isdisjoint(names) and len(key) < 80

    def _speaks_of_weights(self, words: str) -> bool:
        subjects = re.findall(r"(\w+)[.,]? at [\d.]", words, re.IGNORECASE)
        return bool(self._labels.weight_talk.search(words)) or any(map(self._builder.regions.find, subjects))

    def _continues_description(self, before_colon: str) -> bool:
        if not self._follows(DESCRIPTION):
            return False
        # "Spread" is an everyday word, which a description is free to use.
        known = [label for label in self._labels.known if label != SPREAD]
        is_misspelt_label = difflib.get_close_matches(capitalised(before_colon.lower()), known, cutoff=0.7)
        return (self._indent > self.fields[-1].indent or len(before_colon.split()) > 4) and not is_misspelt_label
