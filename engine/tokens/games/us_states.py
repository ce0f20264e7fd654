"""The US states, and finding a region by any of its spellings."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Protocol

from engine.errors import GroundplanError
from engine.text.names import squash
from engine.text.phrases import did_you_mean, listed, quoted
from engine.tokens.games.token_types import Noun, Words

# Real tables of the states list the territories too.
_MORE_NAMES = {
    "DC": ("District of Columbia", "Washington DC"),
    "AS": ("American Samoa",),
    "GU": ("Guam",),
    "MP": ("Northern Mariana Islands", "Northern Marianas"),
    "PR": ("Puerto Rico",),
    "UM": ("US Minor Outlying Islands", "United States Minor Outlying Islands"),
    "VI": ("US Virgin Islands", "Virgin Islands", "United States Virgin Islands", "USVI"),
}
# Each border once, under the state whose code comes first. Arizona meets Colorado, and New Mexico meets Utah, only at
# a corner, which does not count.
_BORDERS = (
    "AL FL GA MS TN, AR LA MO MS OK TN TX, AZ CA NM NV UT, CA NV OR, CO KS NE NM OK UT WY, CT MA NY RI, DC MD VA, "
    "DE MD NJ PA, FL GA, GA NC SC TN, IA IL MN MO NE SD WI, ID MT NV OR UT WA WY, IL IN KY MO WI, IN KY MI OH, "
    "KS MO NE OK, KY MO OH TN VA WV, LA MS TX, MA NH NY RI VT, MD PA VA WV, ME NH, MI OH WI, MN ND SD WI, "
    "MO NE OK TN, MS TN, MT ND SD WY, NC SC TN VA, ND SD, NE SD WY, NH VT, NJ NY PA, NM OK TX, NV OR UT, NY PA VT, "
    "OH PA WV, OK TX, OR WA, PA WV, SD WY, TN VA, UT WY, VA WV"
)


class Named(Protocol):
    """A region, as far as its code and name go."""

    @property
    def code(self) -> str: ...
    @property
    def name(self) -> str: ...


@dataclass(frozen=True)
class State:
    name: str
    rings: list[list[tuple[float, float]]]


@cache
def _atlas() -> tuple[dict[str, State], str]:
    atlas = json.loads(files("resources").joinpath("outlines", "us_states.json").read_bytes())
    states = {code: State(entry["name"], entry["rings"]) for code, entry in atlas["states"].items()}
    return states, f"{atlas['source']}\n\n{atlas['licence']}"


def us_states() -> dict[str, State]:
    return _atlas()[0]


def outlines_notice() -> str:
    return _atlas()[1]


@cache
def _state_codes() -> dict[str, str]:
    names = {squash(state.name): code for code, state in us_states().items()}
    return names | {"washingtondc": "DC"} | {squash(code): code for code in us_states()}


def state_code(spelling: str) -> str | None:
    """The state that has this name or code, whatever the board."""
    return _state_codes().get(squash(spelling))


def territory_code(name: str) -> str | None:
    return next((code for code, names in _MORE_NAMES.items() if squash(name) in map(squash, names)), None)


def count_states(regions: Collection[Named]) -> int:
    """Those that match a state in both code and name. A name that is empty or repeats the code matches."""
    states = us_states()
    return sum(state_code(each.name or each.code) == each.code for each in regions if each.code in states)


def is_usa(regions: Collection[Named]) -> bool:
    return 2 * count_states(regions) > len(regions)


def shared_borders(codes: Collection[str]) -> list[tuple[str, str]]:
    """The pairs of these states that are neighbours."""
    lists = map(str.split, _BORDERS.split(","))
    return [(first, other) for first, *others in lists for other in others if first in codes and other in codes]


def state_key(code: str) -> str:
    """What a state is called where its own code means a region of another country."""
    return f"US-{code}"


class RegionNames:
    """Every region of one board, and every US state and territory, by code or by name."""

    def __init__(self, regions: Collection[Named], word: Noun = Words.region) -> None:
        """`word` is the game's own for a region, which refusals use."""
        self._word = word
        self._own = {region.code: region.name for region in regions}
        self.is_usa = is_usa(regions)
        own_names = {squash(name): code for code, name in self._own.items()}
        self.names: dict[str, str] = {}
        self._codes: dict[str, str] = {}
        places = {code: (state.name,) for code, state in us_states().items()} | _MORE_NAMES
        for code, names in places.items():
            key = state_key(code) if code in self._own and not self.is_usa else code
            self.names[key] = names[0]
            self._codes[squash(state_key(code))] = key
            if code not in us_states():
                key = next((own_names[squash(name)] for name in names if squash(name) in own_names), key)
            self._codes |= {squash(spelling): key for spelling in (code, *names)}
        self.names |= self._own
        self._codes |= own_names | {squash(code): code for code in self._own}
        self._codes.pop("", None)

    def find(self, spelling: str) -> str | None:
        return self._codes.get(squash(spelling))

    def code_of(self, spelling: str, advice: str = "") -> str:
        if code := self.find(spelling):
            return code
        advice = advice or f"Use {'a' if self._word == Words.region else 'the'} {self._word.one}’s name or its code."
        hint = did_you_mean(spelling, self.names.values())
        if len(spelling) == 2 and (alike := sorted(code for code in self._own if code[0] == spelling[0].upper())):
            hint = f" The codes with that first letter are: {listed(alike)}."
        raise GroundplanError(f"{quoted(spelling)} is not a known {self._word.one}.{hint or f' {advice}'}")

    def is_lookalike(self, code: str) -> bool:
        """Whether this region only shares its code with a state, as Germany does with Delaware."""
        if self.is_usa or code not in self._own or code not in us_states():
            return False
        return squash(self._own[code]) != squash(us_states()[code].name)

    def plainest(self, code: str) -> str:
        """The spelling that is least likely to mean something else on another board."""
        name = self.names.get(code, code)
        is_shared = self.is_lookalike(code) or (code not in self._own and not self.is_usa)
        return name if is_shared and self.find(name) == code and "|" not in name else code
