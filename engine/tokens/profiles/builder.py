"""Collects what a profile file says, and refuses what contradicts itself. Every file form is read into one."""

import re
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

from engine.errors import GroundplanError
from engine.text.names import is_plain, plain_line, squash, tidy
from engine.text.numbers import parse_whole, plain_number
from engine.text.phrases import listed, nearest, quoted
from engine.text.tables import is_total
from engine.tokens.games.game import Game
from engine.tokens.games.token_types import ANY_GAMES_WORDS, Words
from engine.tokens.games.us_states import RegionNames, state_code, state_key
from engine.tokens.profiles.profile import (
    COMBINED,
    DEFAULT_DIFFERENCE,
    EACH,
    MAX_DESCRIPTION_LENGTH,
    MAX_DIFFERENCE,
    MAX_NAME_LENGTH,
    NO_SUCH_TYPE,
    Profile,
    Spread,
    Weights,
    is_name_of,
    parse_weight,
)
from engine.tokens.profiles.spread_words import parse_spread
from engine.tokens.profiles.type_names import EVERY, TypeNames

ALL_REGIONS = "all states"
TOTALS = "the totals"
_ALL_REGIONS_SPELLINGS = {"default", "all", "allothers", "others"}
_WHOLE_COUNTRY = r"(?:the)?(?:unitedstates(?:ofamerica)?|usa?|national|nationwide)"
# Among this many known regions, one unknown code is taken for a typo.
_A_LIST = 3


class LineError(GroundplanError):
    """A fault on one line of a .md profile, raised where the file's name is not known."""

    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


def checked_text(text: str, what: str, most: int) -> str:
    text = tidy(text)
    if len(text) > most or not is_plain(text):
        raise GroundplanError(f"The {what} must be at most {most:,} printable characters. Shorten or retype it.")
    return text


class ProfileBuilder:
    def __init__(self, game: Game, *, lenient: bool = False) -> None:
        """A `lenient` one collects the names and words that the game lacks, instead of refusing them."""
        self.regions = RegionNames(game.regions, game.words.region)
        self.types, self.words = TypeNames(game.types), game.words
        self.region_words = tuple(dict.fromkeys(each.region for each in (game.words, Words(), ANY_GAMES_WORDS)))
        self.name = self.description = ""
        self.notes: list[str] = []
        self.unknown_regions: dict[str, None] = {}
        self.foreign_words: dict[str, None] = {}
        self._game, self._lenient = game, lenient
        self._spellings: set[str] = set()
        self._difference: int | None = None
        self._balance = EACH
        self.spread: Spread | None = None
        # By type index, and then by region code or ALL_REGIONS.
        self.weights: defaultdict[int, dict[str, float]] = defaultdict(dict)

    def for_a_trial(self) -> "ProfileBuilder":
        """An empty, lenient builder, to find out whether some text reads as weights in any game."""
        return ProfileBuilder(self._game, lenient=True)

    @property
    def example(self) -> str:
        codes = "FL, TX" if self.regions.is_usa else ", ".join(region.name for region in self._game.regions[:2])
        return f"Write weights like this: all {self.words.region.many} at 1 except {codes} at 3"

    def set_name(self, name: str) -> None:
        self.name = checked_text(name, "name", MAX_NAME_LENGTH)

    def set_description(self, description: str) -> None:
        self.description = checked_text(description, "description", MAX_DESCRIPTION_LENGTH)

    def set_difference(self, value: object) -> None:
        self._difference = parse_whole(value, f"The acceptable {self.words.group.one} difference", 0, MAX_DIFFERENCE)

    def set_balance(self, value: object) -> None:
        self._balance = squash(str(value))
        if self._balance not in (EACH, COMBINED):
            raise GroundplanError(f"The balance {quoted(value)} is unknown. Write “each” or “combined”.")

    def set_spread(self, text: str) -> None:
        self.spread = parse_spread(text, self.words.group, self.takes_foreign_word)

    def is_region_word(self, spelling: str) -> bool:
        return any(is_name_of(word, spelling) for word in self.region_words)

    def takes_foreign_word(self, word: str) -> bool:
        """Whether to accept and record this as another game's word for a region, group or token. Typos are not."""
        own = (*self.region_words, self.words.group, Words().group, *self.types.nouns)
        if not self._lenient or nearest(word, [form for noun in own for form in (noun.one, noun.many)]):
            return False
        self.foreign_words[word] = None
        return True

    def both(self) -> tuple[int, ...]:
        if len(self.types.in_game) > 2:
            pair = self.types.listed(self.types.pair)
            self.notes.append(f"“Both” is read as {pair}. Write “for all types” to weigh the others too.")
        return self.types.both

    def knows(self, spelling: str) -> bool:
        return bool(self.regions.find(spelling)) or self._is_everyone(spelling) or is_sum(spelling)

    def _is_everyone(self, spelling: str) -> bool:
        found = re.fullmatch("(?:allother|all|other)(.+)", key := squash(spelling))
        return key in _ALL_REGIONS_SPELLINGS or bool(found and self.is_region_word(found[1]))

    def subject(self, spelling: str, advice: str = "") -> str:
        """What a weight is given to: a region's code, ALL_REGIONS or TOTALS."""
        if code := self.regions.find(spelling):
            self._spellings.add(spelling)
            return code
        if self._is_everyone(spelling):
            return ALL_REGIONS
        if is_sum(spelling):
            self.notes.append(f"{quoted(spelling)} sums up the {self.words.region.many}, and is not used.")
            return TOTALS
        if self._lenient and squash(spelling):
            self.unknown_regions[spelling] = None
            return spelling
        return self.regions.code_of(spelling, advice)

    def is_for_another_game(self) -> bool:
        """Whether the names that this game lacks are more than typos."""
        known = self.regions.names.values()
        is_one_wrong_code = [len(name) for name in self.unknown_regions] == [2] and len(self._spellings) >= _A_LIST
        # If the known regions are written with capitals, a lower-case name is only wording that was not understood.
        has_capitals = not all(map(str.islower, self._spellings))
        names = [name for name in self.unknown_regions if not (has_capitals and name.islower())]
        return not is_one_wrong_code and any(not nearest(name, known) for name in names)

    def read_weight(self, type_index: int, subject: str, value: object) -> None:
        if subject != TOTALS:
            self.set_weight(type_index, subject, parse_weight(value))

    def set_weight(self, type_index: int, subject: str, weight: float) -> None:
        earlier = self.weights[type_index].setdefault(subject, weight)
        if earlier != weight:
            name = self.regions.names.get(subject, f"The rest of the {self.words.region.many}")
            raise GroundplanError(
                f"{name} is given twice for {self.types.noun(type_index).many}, "
                f"with different weights ({plain_number(earlier)} and {plain_number(weight)}). Keep one."
            )

    def _given(self, type_index: int) -> dict[str, float]:
        """A type's own weights override those for all types, and replace them if they cover every region."""
        own = self.weights[type_index]
        return own if ALL_REGIONS in own else {ALL_REGIONS: 1.0} | self.weights[EVERY] | own

    def copy_weights(self, type_index: int, other: int, *, inverse: bool) -> None:
        """Give one token type another's weights, or their inverse: lowest × highest / weight."""
        source = self._given(other)
        if inverse:
            exact = {subject: Fraction(str(weight)) for subject, weight in source.items()}
            lowest, highest = min(exact.values()), max(exact.values())
            if not lowest:
                token = self.types.noun(type_index).one
                raise GroundplanError(f"A weight of 0 has no inverse. Write out the {token} weights.")
            source = {subject: float(lowest * highest / weight) for subject, weight in exact.items()}
        for subject, weight in source.items():
            self.set_weight(type_index, subject, weight)

    def finish(self, fallback_name: str) -> Profile:
        if not self.name:
            self.name = plain_line(fallback_name)[:MAX_NAME_LENGTH].strip() or "Profile"
            self.notes.append("The file gives no name, so the file’s own name is used.")
        if self._difference is None and not self.spread:
            group = self.words.group.one
            self.notes.append(f"The file gives no acceptable {group} difference, so it is {DEFAULT_DIFFERENCE}.")
        difference = DEFAULT_DIFFERENCE if self._difference is None else self._difference
        profile = Profile(self.name, self.description, difference, self._balance, spread=self.spread)
        for index in (EVERY, *range(len(self.types.nouns))):
            by_region = dict(self._given(index))
            profile = profile.with_weights(self.types.noun(index), Weights.of(by_region.pop(ALL_REGIONS), by_region))
        self._note_unused_types(profile)
        if self._means_us_states():
            profile = profile.renamed({code: state_key(code) for code in self._lookalikes()})
        self.note_absent(self.subjects | profile.codes)
        return replace(profile, notes=tuple(dict.fromkeys(self.notes)))

    @property
    def subjects(self) -> set[str]:
        return {subject for weights in self.weights.values() for subject in weights}

    def _note_unused_types(self, profile: Profile) -> None:
        types = self.types
        weights = {index: profile.weights_of(types.noun(index)) for index in (*types.in_game, *types.usa)}
        in_use = {Weights(), profile.weights_of_all, *(weights[index] for index in types.in_game)}
        if unused := [index for index in types.usa if weights[index] not in in_use] + types.added:
            names = listed((quoted(types.noun(index).many) for index in unused), "or")
            self.notes.append(f"{NO_SUCH_TYPE} {names}, so those weights are not used.")

    def note_absent(self, codes: set[str]) -> None:
        if absent := sorted(codes - {ALL_REGIONS, *self._game.by_code}):
            names = absent if self.regions.is_usa else (self.regions.names.get(code, code) for code in absent)
            self.notes.append(f"This board has no spaces in {listed(names)}, so those weights are not used.")

    def note_unweighted(self) -> None:
        """A spreadsheet is taken to list every region, so one that it misses is worth a word."""
        given = [weights for weights in self.weights.values() if weights and ALL_REGIONS not in weights]
        if missed := [code for code in self._game.by_code if any(code not in weights for weights in given)]:
            names = listed(map(self._game.called, missed))
            self.notes.append(f"The table has no figure for {names}, where the weight is 1.")

    def _lookalikes(self) -> set[str]:
        codes = (self.regions.find(spelling) for spelling in self._spellings if state_code(spelling))
        return {code for code in codes if code and self.regions.is_lookalike(code)}

    def _means_us_states(self) -> bool:
        """Among Texas and Ohio, DE is Delaware in any game. Alone, or beside France, it is the game's own DE."""
        for_game = {spelling for spelling in self._spellings if self.regions.find(spelling) in self._game.by_code}
        return for_game != self._spellings and all(map(state_code, for_game))


def is_sum(spelling: str) -> bool:
    """Whether a row is a total, as "Sum", "United States" and "US total" are."""
    rest = re.sub(_WHOLE_COUNTRY, "", squash(spelling), count=1)
    return is_total(rest) or (not rest and bool(squash(spelling)))
