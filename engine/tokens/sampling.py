"""Draws many deals of one request, and tallies them.

Each deal has a stream of its own, which follows from its number, and the tallies are whole numbers. So the figures
for a number of deals are the same however many cores drew them. Work is counted in steps and never by a clock.
"""

import os
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Event, Lock

import numpy as np

from engine import native
from engine.progress import Progress, portion
from engine.seeds import Stream
from engine.tokens.counting.budget import SECOND
from engine.tokens.counting.dealer import Drawn
from engine.tokens.deal import AnyDealer, draw
from engine.tokens.histograms import Bins, Integers
from engine.tokens.settings import DealSettings
from engine.tokens.shuffling.shuffler import Shuffler

# What an effort of 1 stops at: enough deals for a margin of 2 points on any chance, or this much work on all cores.
ENOUGH_DEALS, _MOST_STEPS = 2500, 20 * SECOND
_FIRST_DEALS = 8
# The work before the first figures, which would otherwise be too rough to read.
_FIRST_STEPS = SECOND // 4
# What the parts of the work cost, as measured.
_STEPS_A_DEAL, _STEPS_A_REGION, _STEPS_A_CELL = 300_000, 5000, 100
_TIMES_SLOWER_IN_PYTHON = 100
_LOOK_SECONDS = 0.05


class _AbandonedError(Exception):
    """Stops a thread whose deals are no longer wanted."""


class Sample:
    """It grows by whole rounds, so a cancel leaves it as it was after the last one."""

    def __init__(self, settings: DealSettings, dealer: AnyDealer, bins: Bins) -> None:
        """A dealer of the count is not thread-safe, and must be used by nothing else."""
        self._settings, self._dealer, self._bins = settings, dealer, bins
        self.seen: Integers = np.zeros(bins.size, np.int64)
        self.deals = self._steps = 0
        self.is_unsure = False
        # The effort that the last round was expected to reach. Its deals may have been cheaper.
        self._reported_effort = 0.0
        self._slowness = 1 if native.load("engine.tokens.shuffling.swaps") else _TIMES_SLOWER_IN_PYTHON
        regions = len(settings.game.regions)
        self._steps_a_deal: int = _STEPS_A_DEAL + regions * _STEPS_A_REGION + bins.starts.size * _STEPS_A_CELL

    @property
    def effort(self) -> float:
        """How much has been done, where 1 is the usual amount."""
        return max(self.deals / ENOUGH_DEALS, self._steps / _MOST_STEPS)

    def grow(self, effort: float, progress: Progress) -> None:
        """By about a half, on the way to this effort. The progress is of the whole way."""
        while self.effort < effort:
            more, expected = _FIRST_DEALS, 0.0
            if self.deals:
                affordable = int(effort * _MOST_STEPS * self.deals / self._steps) + 1
                left = min(round(effort * ENOUGH_DEALS), affordable) - self.deals
                more = max(1, min(max(more, self.deals // 2), left))
                expected = min(effort, self.effort * (1 + more / self.deals))
            start = min(effort, max(self.effort, self._reported_effort))
            self._reported_effort = max(start, expected)
            self.add(more, portion(progress, start / effort, self._reported_effort / effort))
            if self._steps >= _FIRST_STEPS:
                return

    def add(self, deals: int, progress: Progress) -> None:
        """Only the calling thread reports progress."""
        numbers, seen = iter(range(self.deals, self.deals + deals)), self.seen.copy()
        drawn_so_far: list[tuple[int, bool]] = []
        is_abandoned, lock = Event(), Lock()

        def check(_fraction: float) -> None:
            if is_abandoned.is_set():
                raise _AbandonedError

        def work() -> None:
            for number in numbers:  # The threads share it, so that each takes the next number.
                check(0)
                drawn = draw(self._dealer, self._settings, Stream(str(number), "odds"), check)
                bins = self._bins.of_deal(drawn.tokens)
                with lock:
                    seen[bins] += 1
                    drawn_so_far.append((self._steps_of(drawn), drawn.is_unsure))

        threads = min(deals, os.cpu_count() or 1) if isinstance(self._dealer, Shuffler) else 1
        with ThreadPoolExecutor(threads, "odds") as workers:
            try:
                running = {workers.submit(work) for _ in range(threads)}
                while running:
                    progress(len(drawn_so_far) / deals)
                    ended, running = wait(running, _LOOK_SECONDS, FIRST_EXCEPTION)
                    for thread in ended:
                        thread.result()
            finally:
                is_abandoned.set()
        self.seen, self.deals = seen, self.deals + deals
        self._steps += sum(steps for steps, _ in drawn_so_far)
        self.is_unsure |= any(is_unsure for _, is_unsure in drawn_so_far)

    def _steps_of(self, drawn: Drawn) -> int:
        return self._steps_a_deal + drawn.steps * self._slowness
