"""The US states, and finding a region by any of its spellings."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from engine.errors import GroundplanError
from engine.text.names import squash
from engine.text.phrases import did_you_mean, quoted
from engine.tokens.boards.board import Region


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


class RegionNames:
    """Every US state and every region of one board, by code or by name."""

    def __init__(self, regions: Iterable[Region] = ()) -> None:
        self.names = {code: state.name for code, state in us_states().items()}
        self._codes = {squash(name): code for code, name in self.names.items()} | {"washingtondc": "DC"}
        self.names |= {region.code: region.name for region in regions}
        self._codes |= {squash(name): code for code, name in self.names.items()}
        self._codes |= {squash(code): code for code in self.names}

    def find(self, spelling: str) -> str | None:
        return self._codes.get(squash(spelling))

    def code_of(self, spelling: str, advice: str = "Use a state’s name or its code.") -> str:
        if code := self.find(spelling):
            return code
        known = list(self.names) if len(spelling) <= 2 else self.names.values()
        hint = did_you_mean(spelling, known) or f" {advice}"
        raise GroundplanError(f"{quoted(spelling)} is not a known state.{hint}")
