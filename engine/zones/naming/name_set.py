"""A set of names, such as Spanish, and one name drawn from it."""

import re
from collections.abc import Collection, Mapping, Sequence
from math import prod

from engine.seeds import Stream
from engine.text.names import name_key
from engine.text.phrases import did_you_mean, quoted
from engine.zones.naming.set_file import (
    GENDERS,
    LETTERING,
    MODERN,
    ONLY,
    SETTINGS,
    SPELLING,
    WORDS,
    Entry,
    Forms,
    Line,
    Slot,
    read_entry,
    read_spelling,
    read_translation,
    word_pattern,
)
from engine.zones.settings import MAX_NAME_LENGTH, MAX_ZONES

# What is true of a zone: some of `set_file.FACTS`.
Facts = frozenset[str]

# After so many draws that are all taken, a list counts as used up.
_PATIENCE = 40
_DEEPEST_LIST = 8
_MOST_PARTS = 200


class NameSet:
    """One file's lists as they are in one era, over those of the set that it is based on."""

    def __init__(
        self, sections: Mapping[str, Sequence[Line]], source: str, *, is_modern: bool, base: "NameSet | None" = None
    ) -> None:
        self.base = base
        self.genders: list[str] = [name_key(line.text) for line in sections.get(GENDERS, ())]
        self._lists: dict[str, list[Entry]] = {}
        self._needs: dict[str, re.Pattern[str]] = {}
        self._spellings = [read_spelling(line, source) for line in sections.get(SPELLING, ())]
        self._translations: dict[str, str] = dict(
            read_translation(line, source) for line in sections.get(LETTERING, ())
        )
        if base:
            self.genders = self.genders or base.genders
            self._lists, self._needs = dict(base._lists), dict(base._needs)
            self._spellings += base._spellings
            self._translations = base._translations | self._translations
        # The modern lists come last, to replace the others.
        for heading in sorted(sections, key=lambda heading: heading.startswith(MODERN)):
            if heading.startswith(ONLY):
                self._needs[heading.removeprefix(ONLY)] = word_pattern([line.text for line in sections[heading]])
            elif heading not in SETTINGS and (is_modern or not heading.startswith(MODERN)):
                entries = (read_entry(line, self.genders, source) for line in sections[heading])
                self._lists[heading.removeprefix(MODERN)] = [each for each in entries for _ in range(each.weight)]
        # By heading: how many names its list makes, and how many parts the longest has.
        self._sizes: dict[str, tuple[int, int]] = {}
        # By heading: the entry that makes the most names.
        self._richest: dict[str, Entry] = {}
        for heading in self._lists:
            self._measure(heading, ())

    def translated(self, english: str) -> str:
        """`english` is one of `set_file.LETTERED_WORDS`."""
        return self._translations.get(english, english)

    def draw(self, kind: str, stream: Stream) -> str:
        """`kind` is one of `set_file.KINDS`."""
        entries = self._lists[kind]
        return self._name(entries[stream.below(len(entries))], stream)

    def draw_plentiful(self, kind: str, stream: Stream) -> str:
        """From a pattern that has names enough for any map."""
        entry = self._richest[kind]
        if self.base and self._variety_of(entry) < MAX_ZONES:
            return self.base.draw_plentiful(kind, stream)
        return self._name(entry, stream)

    def draw_free(self, kind: str, stream: Stream, taken: Collection[str]) -> str:
        """One whose `name_key` is not taken. It is empty if none turns up."""
        for _ in range(_PATIENCE):
            if name_key(name := self.draw(kind, stream)) not in taken:
                return name
        return self.base.draw_free(kind, stream, taken) if self.base else ""

    def facts_missing(self, name: str, facts: Facts) -> Facts:
        """Those that the name needs, and that are not among `facts`."""
        return frozenset(fact for fact, words in self._needs.items() if fact not in facts and words.search(name))

    def _name(self, entry: Entry, stream: Stream) -> str:
        # Forms that met no gender take the first.
        parts = self._filled(entry, stream)[0]
        name = "".join(part if isinstance(part, str) else next(iter(part.by_gender.values())) for part in parts)
        for old, new in self._spellings:
            name = old.sub(new, name)
        return " ".join((name[:1].upper() + name[1:])[:MAX_NAME_LENGTH].split())

    def _filled(self, entry: Entry, stream: Stream) -> tuple[list[str | Forms], str]:
        """With a word in each slot, and its gender: its own, or else that of the first word that has one.

        Forms agree with that gender. Without one they wait for the entry around this one.
        """
        parts: list[str | Forms] = []
        gender = entry.gender
        for part in entry.parts:
            if isinstance(part, Slot):
                words = self._lists[part.heading]
                inner, inner_gender = self._filled(words[stream.below(len(words))], stream)
                parts += inner
                gender = gender or inner_gender
            else:
                parts.append(part)
        if gender:
            parts = [part if isinstance(part, str) else part.by_gender.get(gender, part) for part in parts]
        return parts, gender

    def _measure(self, heading: str, within: tuple[str, ...]) -> None:
        """Works out a list's size. It refuses a slot that could not be filled, so that drawing never fails."""
        if heading in self._sizes:
            return
        entries = list({id(entry): entry for entry in self._lists[heading]}.values())
        most_parts = 0
        for entry in entries:
            slots = [part.heading for part in entry.parts if isinstance(part, Slot)]
            for slot in slots:
                name = slot.removeprefix(WORDS)
                if slot not in self._lists:
                    known = (each.removeprefix(WORDS) for each in self._lists if each.startswith(WORDS))
                    mend = did_you_mean(name, known) or f" Add [{slot}], with words under it."
                    raise entry.fault(f"There is no word list {quoted(name)}.{mend}")
                if slot in (*within, heading):
                    raise entry.fault(f"The word list {quoted(name)} leads back to itself. Take it out of this line.")
                if len(within) >= _DEEPEST_LIST:
                    raise entry.fault(f"Word lists lie more than {_DEEPEST_LIST} deep here. Write some of them out.")
                self._measure(slot, (*within, heading))
            most_parts = max(most_parts, len(entry.parts) + sum(self._sizes[slot][1] for slot in slots))
            if most_parts > _MOST_PARTS:
                raise entry.fault("With its word lists, this makes names that are far too long. Use fewer lists.")
        self._sizes[heading] = sum(map(self._variety_of, entries)), most_parts
        self._richest[heading] = max(entries, key=self._variety_of)

    def _variety_of(self, entry: Entry) -> int:
        return prod(self._sizes[part.heading][0] for part in entry.parts if isinstance(part, Slot))
