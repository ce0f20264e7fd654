"""Whole numbers with limits on their sums, and HiGHS to find such numbers or to prove that there are none."""

from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count
from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.progress import Progress
from engine.tokens.shuffling.constraints import Numbers

# When the search gives up is a matter of counting, since a clock would give other answers on other machines.
_MOST_GUESSES, _MOST_NODES = 50, 2000
# HiGHS calls back between its rounds, and a round costs about the square of the number of entries.
_FEWEST_ROUNDS, _MOST_WORK = 3, 10**11
# Beyond this, simplifying a program takes longer than solving it.
_MOST_ENTRIES_TO_PRESOLVE = 20_000
# For all the searches of `greatest` together, each counted as one round.
_MOST_WORK_FOR_GREATEST = 4 * 10**9
_SECONDS_A_REPORT = 0.02


class Box(NamedTuple):
    """The least and the most of each unknown."""

    low: Numbers
    high: Numbers

    def holds(self, values: Numbers) -> bool:
        return bool(np.all((self.low <= values) & (values <= self.high)))

    def with_first_highest(self) -> "Box":
        """The part in which the first open unknown has its most."""
        low, first = self.low.copy(), np.argmax(self.low < self.high)
        low[first] = self.high[first]
        return Box(low, self.high)

    def with_first_lower(self) -> "Box":
        """The other part."""
        high = self.high.copy()
        high[np.argmax(self.low < high)] -= 1
        return Box(self.low, high)


class Answer(NamedTuple):
    values: Numbers | None
    # False if the search gave up. Then there may be a solution though it found none, or a cheaper one.
    is_final: bool = True

    @property
    def is_possible(self) -> bool | None:
        return True if self.values is not None else False if self.is_final else None


class UndecidedError(Exception):
    """No legal deal was found, and there is no proof that none exists."""


class IntegerProgram:
    """Each entry adds an unknown, times a factor, to a row. No unknown may be in a row twice."""

    def __init__(self, *, may_guess: bool, may_search: bool) -> None:
        """What single rows leave open is tried with a few guesses, and then with a search by HiGHS."""
        self._may_guess, self._may_search, none = may_guess, may_search, np.zeros(0, np.int64)
        self.box = Box(none, none)
        self._rows = self._unknowns = self._factors = self._least = self._most = none
        # By unknown. With any, the cheapest solution is sought.
        self.costs: dict[int, int] = {}

    def add_unknowns(self, low: ArrayLike, high: ArrayLike) -> Numbers:
        """One for each number in `high`. Returns their indexes, in that shape."""
        highs, first = np.asarray(high, np.int64), len(self.box.low)
        self.box = Box(_joined(self.box.low, low, highs.shape), _joined(self.box.high, highs, highs.shape))
        return np.arange(first, first + highs.size).reshape(highs.shape)

    def add_rows(self, size: int, least: ArrayLike, most: ArrayLike) -> Numbers:
        first = len(self._least)
        self._least, self._most = _joined(self._least, least, (size,)), _joined(self._most, most, (size,))
        return np.arange(first, first + size)

    def add_entries(self, rows: ArrayLike, unknowns: ArrayLike, factors: ArrayLike = 1) -> None:
        """The three are broadcast against each other."""
        shape = np.broadcast(rows, unknowns, factors).shape
        self._rows = _joined(self._rows, rows, shape)
        self._unknowns = _joined(self._unknowns, unknowns, shape)
        self._factors = _joined(self._factors, factors, shape)

    def solve(self, progress: Progress, box: Box | None = None, effort: float = 1) -> Answer:
        """`effort` is the part of the usual limits that the search may use."""
        progress(0)
        if (box := self._narrowed(box or self.box)) is None:
            return Answer(None)
        if np.array_equal(*box):
            return Answer(box.low)
        answer = Answer(None, is_final=False) if self.costs else self._backtracked(box, progress)
        if self._may_search and not answer.is_final:
            answer = self._search(box, effort, progress)
        # HiGHS works in floating point, so its numbers are checked again as integers.
        if answer.values is not None and not (box.holds(answer.values) and self._is_met_by(answer.values)):
            return Answer(None, is_final=False)
        return answer

    def greatest(self, progress: Progress) -> Numbers | None:
        """The solution with the greatest first unknown, then the greatest second, and so on.

        It follows from answers of yes or no, and not from the solutions that a version of HiGHS happens to find.
        So where an answer that it needs is neither, it raises UndecidedError, though it may know other solutions.
        """
        if (answer := self._backtracked(self.box, progress)).is_final:
            return answer.values
        known, is_final = self.solve(progress)
        if known is None and not is_final:
            raise UndecidedError
        box, stride = self._narrowed(self.box), 1
        searches_left = _MOST_WORK_FOR_GREATEST // len(self._rows) ** 2
        while known is not None and box is not None and not np.array_equal(*box):
            progress(0)
            if (guess := self._raised(box, stride)) is None:
                answer = Answer(None)
            elif guess.holds(known):
                answer = Answer(known)
            elif searches_left:
                answer, searches_left = self.solve(progress, guess), searches_left - 1
            else:
                raise UndecidedError
            if answer.values is not None:
                known, box, stride = answer.values, guess, stride * 2
            elif stride > 1:
                stride //= 2
            elif answer.is_final:
                box = self._narrowed(box.with_first_lower())
            else:
                raise UndecidedError
        return known

    def _backtracked(self, box: Box, progress: Progress) -> Answer:
        """The greatest solution, if a few guesses force all else, as they do for two players apart on a chessboard.

        HiGHS can take a minute over such a program.
        """
        waiting = [box]
        for _ in range(_MOST_GUESSES if self._may_guess else 0):
            progress(0)
            if narrowed := self._narrowed(waiting.pop()):
                if np.array_equal(*narrowed):
                    return Answer(narrowed.low)
                waiting += narrowed.with_first_lower(), narrowed.with_first_highest()
            if not waiting:
                return Answer(None)
        return Answer(None, is_final=False)

    def _raised(self, box: Box, steps: int) -> Box | None:
        """With the first few open unknowns at their most. None if that plainly fails."""
        for _ in range(steps):
            if np.array_equal(*box):
                break
            if (narrowed := self._narrowed(box.with_first_highest())) is None:
                return None
            box = narrowed
        return box

    def _narrowed(self, box: Box) -> Box | None:
        """Without the values that some one row rules out. None if an unknown has none left."""
        rows, unknowns, factors = self._rows, self._unknowns, self._factors
        while np.all(box.low <= box.high):
            low, high = box.low[unknowns], box.high[unknowns]
            can_rise = self._most - self._totals(np.minimum(low * factors, high * factors))
            can_fall = self._totals(np.maximum(low * factors, high * factors)) - self._least
            if np.any(can_rise < 0) or np.any(can_fall < 0):
                break
            tight = np.flatnonzero((high - low) * abs(factors) > np.minimum(can_rise, can_fall)[rows])
            if not len(tight):
                return box
            rise, fall = (room[rows[tight]] // abs(factors[tight]) for room in (can_rise, can_fall))
            box, is_added = Box(box.low.copy(), box.high.copy()), factors[tight] > 0
            np.minimum.at(box.high, unknowns[tight], low[tight] + np.where(is_added, rise, fall))
            np.maximum.at(box.low, unknowns[tight], high[tight] - np.where(is_added, fall, rise))
        return None

    def _totals(self, by_entry: Numbers) -> Numbers:
        totals = np.zeros(len(self._least), np.int64)
        np.add.at(totals, self._rows, by_entry)
        return totals

    def _is_met_by(self, values: Numbers) -> bool:
        return Box(self._least, self._most).holds(self._totals(values[self._unknowns] * self._factors))

    def _search(self, box: Box, effort: float, progress: Progress) -> Answer:
        import highspy  # Most requests never need it.

        highs, size = highspy.Highs(), len(box.low)  # type: ignore[no-untyped-call]
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("threads", 1)
        highs.setOptionValue("mip_rel_gap", 0.0)
        highs.setOptionValue("mip_max_nodes", int(_MOST_NODES * effort))
        highs.setOptionValue("presolve", "on" if len(self._rows) <= _MOST_ENTRIES_TO_PRESOLVE else "off")
        highs.addVars(size, box.low.astype(float), box.high.astype(float))
        highs.changeColsIntegrality(size, np.arange(size, dtype=np.int32), np.ones(size, np.uint8))
        for unknown, cost in self.costs.items():
            highs.changeColCost(unknown, cost)
        order = np.argsort(self._rows, kind="stable")
        starts = np.searchsorted(self._rows[order], np.arange(len(self._least))).astype(np.int32)
        least, most, factors = (each.astype(float) for each in (self._least, self._most, self._factors[order]))
        highs.addRows(len(least), least, most, len(order), starts, self._unknowns[order].astype(np.int32), factors)

        # HiGHS can go for seconds without a callback. It runs in a thread, so that a cancel need not wait for one.
        is_unwanted, thread = Event(), ThreadPoolExecutor(1)
        rounds, most_rounds = count(1), _FEWEST_ROUNDS + effort * _MOST_WORK / len(order) ** 2
        highs.cbMipInterrupt.subscribe(
            lambda event: event.interrupt(is_unwanted.is_set() or next(rounds) > most_rounds)
        )
        running = thread.submit(highs.run)
        try:
            while wait([running], _SECONDS_A_REPORT).not_done:
                progress(0)
        finally:
            is_unwanted.set()
            thread.shutdown(wait=False)
        running.result()
        solution, statuses = highs.getSolution(), highspy.HighsModelStatus
        values = np.rint(solution.col_value).astype(np.int64) if solution.value_valid else None
        return Answer(values, highs.getModelStatus() in (statuses.kOptimal, statuses.kInfeasible))


def _joined(numbers: Numbers, more: ArrayLike, shape: tuple[int, ...]) -> Numbers:
    return np.concatenate([numbers, np.broadcast_to(np.asarray(more, np.int64), shape).ravel()])
