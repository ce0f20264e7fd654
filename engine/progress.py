"""How long work reports itself. A caller cancels it by raising from its callback."""

from collections.abc import Callable

Progress = Callable[[float], None]


def no_progress(_fraction: float) -> None:
    """The callback of callers that do not watch."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Report one stage's 0 to 1 as `start` to `end` of the whole."""
    return lambda fraction: progress(start + (end - start) * fraction)


def held_at(progress: Progress, fraction: float) -> Progress:
    """For a stage of unknown length: the bar stays at `fraction`, and the stage can still be cancelled."""
    return lambda _fraction: progress(fraction)


def checkpoint(progress: Progress, fraction: float) -> Callable[[], None]:
    """The same for an inner loop that has no fraction to report."""
    return lambda: progress(fraction)
