"""Reads the text of a name set, as docs/names.md describes it.

A file is headings in square brackets, each over a list of entries. An entry is text with {slots} for word lists.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from engine.errors import FileError
from engine.text.names import is_plain, name_key, tidy
from engine.text.phrases import counted, did_you_mean, listed, quoted
from engine.zones.looks import LOOKS
from engine.zones.settings import MAX_NAME_LENGTH
from engine.zones.town_model import ROAD, STREET, USES

# These headings stand alone.
TITLE, GENDERS, SPELLING, BASED_ON, LETTERING = "title", "genders", "spelling", "based on", "lettering"
# These take a name after them.
ZONE, PLACE, WORDS, ONLY = "zone: ", "place: ", "words: ", "only: "
# Before a title, zone or place heading, for the list that a modern town uses in its stead.
MODERN = "modern "

RIVER = "river"
FACTS = (
    *("north", "south", "east", "west", "central", "outlying"),
    *("large", "small", "spacious", "cramped", "district", "fresh", "by water", "by sea"),
)
# What can be named.
KINDS = (TITLE, *(ZONE + look for look in LOOKS), *(PLACE + each for each in (*USES, ROAD, STREET, RIVER)))
# The headings that have no names under them.
SETTINGS = GENDERS, SPELLING, BASED_ON, LETTERING
# What a picture or its key says besides names. A set may translate these under [lettering].
LETTERED_WORDS = (
    *("N", "plot", "plots", "metre", "metres", "foot", "feet", "mile", "miles", "kilometre", "kilometres"),
    *("a hex is", "a square is", "Grassland", "Sea", "Road", "River"),
    *("Key", "Game master’s key", "Places and markers", "Markers", "Settlements", "The country", "Districts", "Zones"),
)

_HEADINGS = (*KINDS, *(MODERN + kind for kind in KINDS), *(ONLY + fact for fact in FACTS), *SETTINGS)
_MOST_WEIGHT = 99
_WEIGHT = re.compile(r" [x×] ?([0-9]{1,9})$")
_GENDER = re.compile(r" ?\((\w{1,3})\)$")
# A slot, or a word in its form for each gender, such as el/la/los/las.
_PART = re.compile(r"\{([^{}]*)\}|([^\s{}/]*(?:/[^\s{}/]*)+)")
_SEPARATOR = re.compile("[,;\t]")


class Slot(NamedTuple):
    heading: str


class Forms(NamedTuple):
    by_gender: Mapping[str, str]


class Entry(NamedTuple):
    parts: tuple[str | Slot | Forms, ...]
    gender: str
    weight: int
    source: str
    line: int

    def fault(self, cause: str) -> FileError:
        return FileError(self.source, cause, self.line)


class Line(NamedTuple):
    number: int
    text: str


def read_sections(text: str, source: str) -> dict[str, list[Line]]:
    """By heading, the entries under it. A heading that comes twice goes on with its list."""
    sections: dict[str, list[Line]] = {}
    headings: list[str] = []
    first_lines: dict[str, int] = {}
    for number, raw in enumerate(text.split("\n"), 1):
        # A spreadsheet puts quotes around a line with commas, and separators after a short one.
        line = raw.replace('"', "").strip().strip(",;\t ")
        if not (whole := tidy(line)) or whole.startswith("#"):
            continue
        if not is_plain(whole):
            raise FileError(source, "It has a control character. Type the line again.", number)
        if "[" in whole or "]" in whole:
            headings = list(_headings(whole, source, number))
            for heading in headings:
                sections.setdefault(heading, [])
                first_lines.setdefault(heading, number)
        elif not headings:
            cause = f"{quoted(whole)} is under no heading. Put one such as [place: inn] above it, or # before it."
            raise FileError(source, cause, number)
        else:
            entries = map(tidy, _SEPARATOR.split(line.partition(" #")[0]))
            found = [Line(number, entry) for entry in entries if entry]
            for heading in headings:
                sections[heading] += found
    if not sections:
        raise FileError(source, "It has no names. Add a heading such as [place: inn], and names under it.")
    for heading, lines in sections.items():
        if not lines:
            raise FileError(source, f"[{heading}] has nothing under it. Add to it, or remove it.", first_lines[heading])
    return sections


def _headings(line: str, source: str, number: int) -> Iterator[str]:
    """[zone: houses, old town] stands for two."""
    if not (found := re.fullmatch(r"\[([^][]*)\] ?(#.*)?", line)):
        cause = "A heading needs [ before it, ] after it and a line of its own. Only a heading has square brackets."
        raise FileError(source, cause, number)
    group, colon, names = name_key(found[1]).partition(":")
    for name in _SEPARATOR.split(names):
        heading = f"{group.strip()}: {name.strip()}" if colon else group.strip()
        if heading not in _HEADINGS and not (heading.startswith(WORDS) and name.strip()):
            raise FileError(source, f"There is no heading {quoted(f'[{heading}]')}.{_heading_hint(heading)}", number)
        yield heading


def _heading_hint(heading: str) -> str:
    group = heading.partition(":")[0] + ": "
    if names := [each.removeprefix(group) for each in _HEADINGS if each.startswith(group)]:
        choices = f" After “{group.strip()}” write {listed(names, 'or', most=len(names))}."
        return did_you_mean(heading.removeprefix(group), names) or choices
    if whole := [f"[{kind}]" for kind in KINDS if kind.endswith(f": {heading}")]:
        return f" Write {listed(whole, 'or')}."
    return did_you_mean(heading, _HEADINGS) or " Write one such as [zone: woods], [place: inn] or [words: tree]."


def read_entry(line: Line, genders: Sequence[str], source: str) -> Entry:
    """Such as "{tree} Wood x3" or "Encina (f)". Without genders, brackets and slashes are ordinary text."""

    def fault(cause: str) -> FileError:
        return FileError(source, f"{quoted(line.text)} {cause}", line.number)

    text, weight, gender = line.text, 1, ""
    if text.isalpha() and len(text) <= MAX_NAME_LENGTH:  # as most are
        return Entry((text,), gender, weight, source, line.number)
    if found := _WEIGHT.search(text):
        text, weight = text[: found.start()], int(found[1])
        if not 1 <= weight <= _MOST_WEIGHT:
            raise fault(f"is drawn {weight} times as often. Make that 1 to {_MOST_WEIGHT}.")
    if genders and (found := _GENDER.search(text)):
        text, gender = text[: found.start()], found[1].casefold()
        if gender not in genders:
            raise fault(f"has an unknown gender. Write {listed(genders, 'or')}, or add it to [genders].")
    if not text or len(text) > 2 * MAX_NAME_LENGTH or len(_PART.sub("", text)) > MAX_NAME_LENGTH:
        raise fault(f"needs 1 to {MAX_NAME_LENGTH} characters. Put a comma between two names.")
    parts: list[str | Slot | Forms] = []
    pieces = _PART.split(text)
    for plain, slot, forms in zip(pieces[::3], [*pieces[1::3], None], [*pieces[2::3], None], strict=True):
        if "{" in plain or "}" in plain:
            raise fault("has a curly bracket without its partner. Write a word list as {tree}.")
        parts += [plain] if plain else []
        if slot is not None:
            parts.append(Slot(WORDS + name_key(slot)))
        elif forms and not genders:
            parts.append(forms)
        elif forms:
            if len(each := forms.split("/")) != len(genders):
                raise fault(f"has {counted(len(each), 'form')}. Give one for each gender: {'/'.join(genders)}.")
            parts.append(Forms(dict(zip(genders, each, strict=True))))
    return Entry(tuple(parts), gender, weight, source, line.number)


def read_spelling(line: Line, source: str) -> tuple[re.Pattern[str], str]:
    """Such as "de el = del": what to look for, and its replacement for `re.sub`."""
    old, equals, new = (each.strip() for each in line.text.partition("="))
    if not (equals and old.strip("*") and new):
        raise FileError(source, f"{quoted(line.text)} needs two spellings, as in “de el = del”.", line.number)
    return word_pattern([old]), new.replace("\\", "\\\\")


def read_translation(line: Line, source: str) -> tuple[str, str]:
    """Such as "miles = millas": one of LETTERED_WORDS, and what to write for it."""
    english, equals, own = (each.strip() for each in line.text.partition("="))
    if not (equals and 0 < len(own) <= MAX_NAME_LENGTH):
        cause = f"needs an English word and then your own of 1 to {MAX_NAME_LENGTH} characters, as in “miles = millas”."
        raise FileError(source, f"{quoted(line.text)} {cause}", line.number)
    for word in LETTERED_WORDS:
        if name_key(word) == name_key(english.replace("'", "’")):
            return word, own
    mend = did_you_mean(english, LETTERED_WORDS) or f" Write {listed(LETTERED_WORDS, 'or', most=len(LETTERED_WORDS))}."
    raise FileError(source, f"No map has the lettering {quoted(english)}.{mend}", line.number)


def word_pattern(words: Sequence[str]) -> re.Pattern[str]:
    """Finds any of them as whole words. A * before or after one stands for any further letters."""

    def pattern(word: str) -> str:
        text = re.escape(word.strip("*"))
        # Looking back after the text, and not before it, lets the search skip to a first letter.
        return text + rf"(?<!\w{text})" * (not word.startswith("*")) + r"(?!\w)" * (not word.endswith("*"))

    return re.compile("|".join(map(pattern, words)))
