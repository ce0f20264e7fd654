"""Draws legal deals by shuffling, each with a chance proportional to the product of its tokens' weights.

A swap that breaks the rules is made less often the lower the *leniency* is. Any leniency gives the legal deals their
right chances, but a high one seldom leaves a deal legal, and a low one seldom gets past the broken deals between two
legal ones. So a trial, which is the same for every seed, finds the highest at which deals are often legal.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from engine.progress import Progress, held_at
from engine.seeds import Stream
from engine.tokens.counting.budget import Budget
from engine.tokens.counting.dealer import SHUFFLE, Drawn
from engine.tokens.counting.picks import Picks
from engine.tokens.counting.room import TypeIndexes
from engine.tokens.settings import DealSettings
from engine.tokens.shuffling import solver
from engine.tokens.shuffling.constraints import Case, Numbers, constraints_of
from engine.tokens.shuffling.integer_program import UndecidedError
from engine.tokens.shuffling.layer import Arrangement, Layer

_STEPS_A_SPACE, _SHORTEST_LAP, _LONG_LAP = 40, 2000, 20_000
# Where a legal deal exists and the trial meets none, it is run again with laps so many times as long.
_LONGER_LAPS, _LONGEST_LAP = (8, 64), 700_000
_OFTEN_LEGAL = 0.25
# Times the square of the spaces: the last few clashes wander about the board until they meet.
_STEPS_TO_REPAIR, _LONGEST_REPAIR = 50, 50_000_000
_LAPS_A_GLANCE, _LONGEST_GLANCE = 25, 400_000
_MOST_LAPS, _MOST_TRIES = 40, 12
# How many cases the trial and a draw try, and how many picks of a stacked profile are proposed for one.
_TRIAL_CASES, _MOST_CASES, _MOST_PROPOSALS = 4, 200, 5000


class _Pace(NamedTuple):
    """How one layer is shuffled. The leniency falls through these values, and stays at the last."""

    lap: int
    leniencies: tuple[float, ...]


class Shuffler:
    """Once it is made, several threads may draw from it."""

    method = SHUFFLE

    def __init__(self, settings: DealSettings, progress: Progress) -> None:
        self._settings, progress = settings, held_at(progress, 0)
        self._nothing, self._cases = _no_tokens(settings), partial(_cases, settings, _picks_of(settings))
        self._layers = lru_cache(maxsize=32)(partial(_layers_of, settings))
        # By case, the deal to start from where the shuffle finds none. None for a case that has no legal deal.
        self._starts: dict[Case | None, tuple[Case, Numbers] | None] = {}
        lap = _lap(settings.game.spaces)
        self._paces = self._trial(lap, progress, cases=1)
        # None if neither the trial nor the solver can tell. A draw may still find a deal.
        self.is_possible: bool | None = True
        if self._paces:
            return
        self.is_possible = solver.is_possible(settings, progress)
        for times in (1, *_LONGER_LAPS):
            if not self._paces and self.is_possible is not False and times * lap <= _LONGEST_LAP:
                self._paces = self._trial(times * lap, progress)
        self.is_possible = bool(self._paces) or self.is_possible

    def forced(self, progress: Progress) -> list[tuple[str, TypeIndexes]]:
        """Only the count can tell which groups always get a token."""
        return []

    def draw(self, stream: Stream, progress: Progress) -> Drawn:
        progress = held_at(progress, 0.5)
        for case in self._cases(stream, _MOST_CASES):
            own = Stream(str(stream.word()), "shuffle")
            if self._starts.get(case, True) is None:
                continue
            dealt, cost = self._shuffled(case, own, progress) if self._paces else (None, 0)
            if dealt is not None:
                return self._drawn(case, dealt, cost)
            if start := self._start(case, progress):
                drawn = self._from_start(*start, own, progress)
                return drawn._replace(steps=drawn.steps + cost)
        if not (start := self._start(None, progress)):
            raise UndecidedError
        return self._from_start(*start, stream, progress)

    def _trial(self, lap: int, progress: Progress, cases: int = _TRIAL_CASES) -> list[_Pace]:
        """A pace for each layer, or none if it met no legal deal."""
        stream = Stream("", "trial")
        for case in self._cases(stream, cases):
            # One first layer may leave the second no legal deal.
            for _ in range(_TRIAL_CASES if len(self._settings.layers) > 1 else 1):
                dealt, paces = self._nothing, list[_Pace]()
                for layer in self._layers(case):
                    arrangement = layer.arrangement(dealt, stream.word())
                    if not (pace := _find_pace(arrangement, lap, layer.weight_ratio, progress)):
                        break
                    dealt, paces = arrangement.dealt(), [*paces, pace]
                else:
                    return paces
        return []

    def _shuffled(self, case: Case, stream: Stream, progress: Progress) -> tuple[Numbers | None, int]:
        """A legal deal if it finds one, and what the search cost."""
        cost = 0
        for _ in range(_MOST_TRIES):
            dealt = self._nothing
            for layer, pace in zip(self._layers(case), self._paces, strict=True):
                arrangement = layer.arrangement(dealt, stream.word())
                for leniency in pace.leniencies[:-1]:
                    arrangement.run(pace.lap // 8, leniency, progress)
                arrangement.run(pace.lap, pace.leniencies[-1], progress)
                is_legal = _ends_legal(arrangement, pace, progress)
                cost += arrangement.cost
                if not is_legal:
                    break
                dealt = arrangement.dealt()
            else:
                return dealt, cost
        return None, cost

    def _start(self, case: Case | None, progress: Progress) -> tuple[Case, Numbers] | None:
        """The same for every seed."""
        if case not in self._starts:
            self._starts[case] = self._find_start(case, progress)
        return self._starts[case]

    def _find_start(self, case: Case | None, progress: Progress) -> tuple[Case, Numbers] | None:
        settings = self._settings
        # Many of a stacked profile's picks may have no legal deal, and a repair that fails is slow.
        if case and not (case.spread and solver.is_possible(settings, progress, case) is False):
            steps = _STEPS_TO_REPAIR * max(settings.game.spaces**2, _SHORTEST_LAP)
            if (dealt := _repaired(settings, self._layers(case), min(steps, _LONGEST_REPAIR), progress)) is not None:
                return case, dealt
        return solver.first_deal(settings, progress, case)

    def _from_start(self, case: Case, start: Numbers, stream: Stream, progress: Progress) -> Drawn:
        """By legal swaps alone, which may not reach every legal deal. Only the top layer moves."""
        arrangement = self._layers(case)[-1].arrangement(start, stream.word(), keeps_places=True)
        arrangement.run(_lap(arrangement.spaces), 0, progress)
        if not arrangement.is_legal:
            raise AssertionError("The deal to start from breaks a rule.")
        return self._drawn(case, arrangement.dealt(), arrangement.cost)._replace(is_unsure=True)

    def _drawn(self, case: Case, dealt: Numbers, cost: int) -> Drawn:
        by_code = zip(self._settings.game.by_code, dealt.tolist(), strict=True)
        return Drawn({code: tuple(counts) for code, counts in by_code if any(counts)}, case.spread, steps=cost)


def glance(settings: DealSettings, progress: Progress) -> bool:
    """Whether a short search, without the solver, comes upon a legal deal. If not, there may still be one."""
    steps = min(_LAPS_A_GLANCE * _lap(settings.game.spaces), _LONGEST_GLANCE)
    cases = _cases(settings, _picks_of(settings), Stream("", "trial"), most=1)
    return any(_repaired(settings, _layers_of(settings, case), steps, progress) is not None for case in cases)


def _lap(spaces: int) -> int:
    return max(_SHORTEST_LAP, _STEPS_A_SPACE * spaces)


def _no_tokens(settings: DealSettings) -> Numbers:
    return np.zeros((len(settings.game.regions), len(settings.types)), np.int64)


def _picks_of(settings: DealSettings) -> Picks | None:
    spread = settings.profile.spread
    return Picks(settings, spread, Budget()) if spread else None


def _cases(settings: DealSettings, picks: Picks | None, stream: Stream, most: int) -> Iterator[Case]:
    """At random, each that may have a legal deal as likely as any other."""
    if picks and not picks.has_enough_groups:
        return
    for _ in range(most if picks or settings.spare_spaces else 1):
        counts, waiting = list(settings.counts), list(settings.type_indexes)
        for _ in range(settings.spare_spaces):
            counts[waiting.pop(stream.below(len(waiting)))] += 1
        if not picks:
            yield Case(tuple(counts))
        elif pick := next(filter(None, (picks.propose(stream) for _ in range(_MOST_PROPOSALS))), None):
            yield Case(tuple(counts), tuple(map(picks.names_of, pick)))
        else:
            return


def _layers_of(settings: DealSettings, case: Case) -> list[Layer]:
    """A rule that bears on the second layer is left to it."""
    constraints, is_on_top = constraints_of(settings, case), np.isin(settings.type_indexes, settings.layers[1:])
    numbers = [int(is_on_top[each.cells % len(settings.types)].any()) for each in constraints]
    return [
        Layer(settings, case, types, [each for each, own in zip(constraints, numbers, strict=True) if own == number])
        for number, types in enumerate(settings.layers)
    ]


def _repaired(settings: DealSettings, layers: list[Layer], steps: int, progress: Progress) -> Numbers | None:
    """A legal deal, if so many steps a layer reach one by never breaking the rules further."""
    dealt, stream = _no_tokens(settings), Stream("", "repair")
    for layer in layers:
        arrangement = layer.arrangement(dealt, stream.word())
        arrangement.repair(steps, progress)
        if not arrangement.is_legal:
            return None
        dealt = arrangement.dealt()
    return dealt


def _find_pace(arrangement: Arrangement, lap: int, weight_ratio: float, progress: Progress) -> _Pace | None:
    """The highest leniency at which deals are often legal. If there is one, the arrangement is left legal."""
    leniencies = [0.75]
    # Down to where a broken rule outweighs any gain in weight. A token too many costs the leniency to the power 4.
    while (square := leniencies[-1] * leniencies[-1]) * square * weight_ratio * weight_ratio > 1e-7:
        pace, leniency = _Pace(lap, tuple(leniencies)), leniencies[-1]
        # A long lap is cut short where a part of it meets no legal deal.
        is_near = lap < _LONG_LAP or arrangement.run(lap // 3, leniency, progress) > 0
        if (
            is_near
            and arrangement.run(lap, leniency, progress) >= _OFTEN_LEGAL
            and _ends_legal(arrangement, pace, progress)
        ):
            return pace
        leniencies.append(leniencies[-1] * (0.88 if leniencies[-1] > 0.1 else 0.7))
    return None


def _ends_legal(arrangement: Arrangement, pace: _Pace, progress: Progress) -> bool:
    """Runs whole laps. Stopping at the first legal step would favour the deals that are easy to stumble on."""
    for _ in range(_MOST_LAPS):
        arrangement.run(pace.lap, pace.leniencies[-1], progress)
        if arrangement.is_legal:
            return True
    return False
