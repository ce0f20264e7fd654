"""The limit on what one request may cost.

Cost is a count of steps, never a clock, so every machine refuses the same requests. A step is about a nanosecond
on the machine of the benchmarks.
"""

from math import inf

from engine.progress import Progress, no_progress
from engine.tokens.settings import TokenSettings

SECOND = 10**9
MOST_SECONDS = 30
MOST_STEPS = MOST_SECONDS * SECOND
MOST_BYTES = 10**9


class OverLimitError(Exception):
    """The count would cost too much. Callers turn this into a refusal with fixes."""


class Work:
    """What a count has cost so far. Each charge also gives the caller a chance to cancel."""

    def __init__(self, most_steps: float = inf, progress: Progress = no_progress) -> None:
        self.most_steps = most_steps
        self.progress = progress
        self.fraction = 0.0
        self.steps = 0
        self._bytes = 0

    def spend(self, steps: int, kept_bytes: int = 0) -> None:
        """Call it before the work that it stands for."""
        self.expect(steps, kept_bytes)
        self.steps += steps
        self._bytes += kept_bytes
        self.progress(self.fraction)

    def expect(self, steps: float, kept_bytes: float = 0) -> None:
        """Give up now if so much more would pass the limit."""
        if self.most_steps < inf and (self.steps + steps > self.most_steps or self._bytes + kept_bytes > MOST_BYTES):
            raise OverLimitError

    def finish(self) -> None:
        """For a count that outlives the job that made it."""
        self.most_steps, self.progress = inf, no_progress


def work_for(settings: TokenSettings, progress: Progress) -> Work:
    """The limits of a board keep one or two types in bounds, unless they are stacked."""
    is_limited = len(settings.types) > 2 or settings.profile.spread
    return Work(MOST_STEPS if is_limited else inf, progress)
