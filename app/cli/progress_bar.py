"""The progress of a command's long work, on standard error if that is a terminal."""

import sys
import threading
import time
from typing import Any, Self

from engine.progress import Progress, portion

DELAY_SECONDS = 0.5


class ProgressBar:
    """One bar over `count` results. It appears only once the work has lasted a while, and leaves nothing behind."""

    def __init__(self, label: str, count: int = 1) -> None:
        self._label, self._count, self._done = label, count, 0
        self._due = time.monotonic() + DELAY_SECONDS if sys.stderr.isatty() else None
        self._stage_end = 0.0
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def next_stage(self, until: float = 1) -> Progress:
        """The callback for the work on the current result, from where the last stage ended."""
        start, self._stage_end = self._stage_end, until
        return portion(self._show, start, until)

    def finish_result(self) -> None:
        self._done, self._stage_end = self._done + 1, 0
        self._show(0)

    def make_way(self) -> None:
        """Call before printing a result. The bar comes back below it."""
        if self._bar is not None and sys.stdout.isatty():
            self._bar.clear()

    def _show(self, fraction: float) -> None:
        if self._due is None or time.monotonic() < self._due:
            return
        whole = min(1.0, (self._done + fraction) / self._count)
        if self._bar is None:
            self._bar = _new_bar(self._label, whole)
        self._bar.n = whole
        self._bar.update(0)  # redraws, if the last time was long enough ago


def _new_bar(label: str, fraction: float) -> Any:
    from tqdm import tqdm  # type: ignore[import-untyped]

    # No thread may redraw the bar in the middle of a result, and tqdm's own lock would start a process on macOS.
    tqdm.monitor_interval = 0
    tqdm.set_lock(threading.RLock())
    return tqdm(
        desc=label,
        total=1,
        initial=fraction,
        bar_format="{desc} {percentage:3.0f}%|{bar}| {elapsed}",
        file=sys.stderr,
        leave=False,
        miniters=0,
        # A fixed size, since tqdm draws nothing on a terminal that does not tell its own.
        ncols=50,
        nrows=24,
    )
