"""The one way to run work off the GUI thread. A job ends in a result, an error, or its cancelling."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from engine.errors import GroundplanError
from engine.progress import Progress

T = TypeVar("T")

# A busy Python thread otherwise keeps the GUI thread waiting 5 ms at each call into Qt.
_SWITCH_SECONDS = 0.0002


class CancelledError(Exception):
    """Raised inside a job, where it reports progress."""


@dataclass(eq=False)
class Job:
    title: str
    lane: str | None
    in_order: bool
    on_result: Callable[[Any], object]
    on_error: Callable[[GroundplanError], object] | None
    fraction: float = 0
    is_cancelled: bool = False

    def report(self, fraction: float) -> None:
        if self.is_cancelled:
            raise CancelledError
        self.fraction = fraction


class Jobs(QObject):
    changed = Signal()
    failed = Signal(str, object)
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        sys.setswitchinterval(_SWITCH_SECONDS)
        self.running: list[Job] = []
        self._is_closed = False
        self._workers = ThreadPoolExecutor(4, "job")
        self._queue = ThreadPoolExecutor(1, "ordered-job")
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        title: str,
        work: Callable[[Progress], T],
        on_result: Callable[[T], object] = lambda _: None,
        on_error: Callable[[GroundplanError], object] | None = None,
        *,
        lane: str | None = None,
        in_order: bool = False,
    ) -> None:
        """Run `work` on a worker, and then a callback on the GUI thread.

        A job cancels the earlier jobs of its `lane`, whose results are then never delivered. Jobs that
        are `in_order` run one after another, and are finished even if the window closes. A job with a
        `title` shows its progress.
        """
        if self._is_closed:
            return
        if lane:
            self.cancel_lane(lane)
        job = Job(title, lane, in_order, on_result, on_error)
        self.running.append(job)
        (self._queue if in_order else self._workers).submit(self._run, job, work)
        self.changed.emit()

    def is_busy(self, lane: str) -> bool:
        return any(job.lane == lane and not job.is_cancelled for job in self.running)

    def cancel_lane(self, lane: str) -> None:
        for job in self.running:
            job.is_cancelled |= job.lane == lane

    def shown(self) -> list[Job]:
        return [job for job in self.running if job.title and not job.is_cancelled]

    def cancel(self, job: Job) -> None:
        job.is_cancelled = True
        self.changed.emit()

    def close(self) -> None:
        self._is_closed = True
        for job in self.running:
            job.is_cancelled |= not job.in_order or job.lane is not None
        self._workers.shutdown()
        self._queue.shutdown()

    def _run(self, job: Job, work: Callable[[Progress], object]) -> None:
        try:
            job.report(0)
            self._ended.emit(job, work(job.report), None)
        except Exception as error:
            self._ended.emit(job, None, error)

    def _deliver(self, job: Job, result: object, error: Exception | None) -> None:
        self.running.remove(job)
        if self._is_closed:
            return
        try:
            if isinstance(error, CancelledError) or (job.is_cancelled and job.lane):
                pass
            elif error is None:
                job.on_result(result)
            elif not isinstance(error, GroundplanError):
                raise error
            elif job.on_error:
                job.on_error(error)
            else:
                self.failed.emit(job.title, error)
        finally:
            self.changed.emit()
