"""The labels of a .md profile, in one game's words."""

import re
from typing import NamedTuple

from engine.tokens.games.token_types import ANY_GAMES_WORDS, Noun, Words, capitalised
from engine.tokens.profiles.builder import ProfileBuilder

NAME, DESCRIPTION, DIFFERENCE, BALANCE = "Name", "Description", "Acceptable storm difference", "Balance"
SPREAD, FILENAME = "Spread", "Config filename"
# Labels of weights: for the types that the label names, for "both", and with no type named.
WEIGHTS, BOTH, UNNAMED = "weights", "Both", "State weight"
# A line that would be weights for a type that the game lacks, if its text reads as weights.
UNKNOWN_TYPE = "unknown type"
HEADING, TABLE, LOOSE = "heading", "table", "loose text"
WEIGHT_LABELS = (WEIGHTS, BOTH, UNNAMED, UNKNOWN_TYPE)


class Label(NamedTuple):
    label: str
    pattern: re.Pattern[str]
    type_indexes: tuple[int, ...] = ()


def _spellings(*nouns: Noun) -> str:
    forms = {form for noun in nouns for form in (noun.one, noun.many)}
    return "|".join("[ _-]?".join(map(re.escape, form.split())) for form in sorted(forms, key=len, reverse=True))


class FieldLabels:
    def __init__(self, builder: ProfileBuilder) -> None:
        self._types = types = builder.types
        self._words = builder.words
        all_regions = f"states|{re.escape(builder.words.region.many)}"
        regions = f"state?s?|{_spellings(builder.words.region)}"
        groups = f"{_spellings(builder.words.group, Words().group)}|(?<=acceptable ){ANY_GAMES_WORDS.group.one}"
        tokens = "m" if types.is_usa else f"m|{_spellings(*types.nouns)}"
        weight_words = rf"(?:[ _]?(?:tokens?|{regions}))?(?:[ _]?weights?)?"
        # With no colon, a label is only believed before something that can be its value.
        after = (
            r"(?P<close>[*_`]*) ?(?:[:=]|$|[,–—-]? (?=(?:is |of )?(?:-?\d+\.?$|combined\.?$|each\.?$)"
            rf"|(?:are |at )?(?:all (?:{all_regions}|at|\d)"
            rf"|(?:the )?(?:inverse of|same as) (?:{tokens}))|.*\bat [\d.]))"
        )
        self.weight_talk = re.compile(rf"\ball (?:(?:{all_regions}) (?:at )?|at )\d|\binverse of (?:{tokens})", re.I)

        def label(name: str, words: str, type_indexes: tuple[int, ...] = ()) -> Label:
            return Label(name, re.compile(rf"(?P<open>[*_`]*)(?:{words}){after}", re.IGNORECASE), type_indexes)

        self.fields = [
            label(FILENAME, r"(?:config[ _]?)?file[ _]?name"),
            label(UNNAMED, rf"(?:(?:{regions})[ _]?)?weights?"),
            label(BOTH, r"both(?: types)?"),
            label(BALANCE, "balance"),
            label(DIFFERENCE, rf"(?:acceptable[ _]?)?(?:(?:{groups})[ _]?)?difference"),
            label(DESCRIPTION, "description"),
            label(NAME, r"(?:profile )?name|title"),
        ]
        # The longest name is tried first, as another may be its beginning.
        unclaimed = [(index, noun) for index, noun in enumerate(types.nouns) if not noun.matches(SPREAD)]
        by_length = sorted(unclaimed, key=lambda entry: -len(entry[1].many))
        self.types = [
            label(WEIGHTS, r"mansions (?:and|&) mobile homes", types.usa),
            *(label(WEIGHTS, rf"(?:for )?(?:{_spellings(noun)}){weight_words}", (index,)) for index, noun in by_length),
        ]

    def shown(self, label: str) -> str:
        """As a message names it."""
        own = {
            DIFFERENCE: f"Acceptable {self._words.group.one} difference",
            UNNAMED: f"{capitalised(self._words.region.one)} weight",
        }
        return own.get(label, label)

    @property
    def known(self) -> list[str]:
        before, after = (NAME, DESCRIPTION, DIFFERENCE, BALANCE, SPREAD), (UNNAMED, FILENAME)
        return [*map(self.shown, before), *self._types.titles(plural=True), *map(self.shown, after)]
