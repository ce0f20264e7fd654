"""The one way to run work off the GUI thread. Each job ends in exactly one of a result, an error or a cancel."""

import gc
import sys
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from engine.errors import GroundplanError
from engine.progress import Progress

T = TypeVar("T")
# What a job does on its worker, and the callbacks that get its outcome.
Task = Callable[[Progress], T]
OnResult = Callable[[T], object]
OnError = Callable[[GroundplanError], object]

# A busy Python thread otherwise keeps the GUI thread waiting 5 ms at each call into Qt.
_SWITCH_SECONDS = 0.0002
# Jobs make many objects and few cycles, so Python's usual 700 wastes their time.
_OBJECTS_A_COLLECTION = 100_000


class CancelledError(Exception):
    """Raised inside a job, where it reports progress."""


def do_nothing(*_: object) -> None:
    """A default for callbacks."""


@dataclass(eq=False)
class Job:
    title: str
    lane: str | None
    queue: str | None
    on_result: OnResult[Any]
    on_error: OnError
    on_cancel: Callable[[], object]
    fraction: float = 0
    is_cancelled: bool = False
    future: Future[object] = field(init=False)

    @property
    def must_finish(self) -> bool:
        return self.queue is not None and self.lane is None

    def report(self, fraction: float) -> None:
        if self.is_cancelled:
            raise CancelledError
        self.fraction = fraction

    def run(self, work: Task[object]) -> object:
        self.report(0)
        return work(self.report)


class Jobs(QObject):
    changed = Signal()
    failed = Signal(str, object)
    _ended = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.set_threshold(_OBJECTS_A_COLLECTION)
        self.running: list[Job] = []
        self._is_closed = False
        self._workers = ThreadPoolExecutor(4, "job")
        self._queues: dict[str, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(1, "queued-job"))
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        title: str,
        work: Task[T],
        on_result: OnResult[T] = do_nothing,
        on_error: OnError | None = None,
        *,
        on_cancel: Callable[[], object] = do_nothing,
        lane: str | None = None,
        queue: str | None = None,
    ) -> None:
        """Run `work` on a worker, and then one of the callbacks on the GUI thread.

        A job cancels the earlier jobs of its `lane`. The jobs of a `queue` run one after another, and those
        with no lane are finished even if the window closes. A job with a `title` shows its progress.
        """
        if self._is_closed:
            return
        if lane:
            self.cancel_lane(lane)
        job = Job(title, lane, queue, on_result, on_error or (lambda error: self.failed.emit(title, error)), on_cancel)
        self.running.append(job)
        job.future = (self._queues[queue] if queue else self._workers).submit(job.run, work)
        job.future.add_done_callback(lambda _: self._ended.emit(job))
        self.changed.emit()

    def is_busy(self, lane_or_queue: str) -> bool:
        return any(lane_or_queue in (job.lane, job.queue) and not job.is_cancelled for job in self.running)

    def cancel_lane(self, lane: str) -> None:
        for job in self.running:
            job.is_cancelled |= job.lane == lane

    def shown(self) -> list[Job]:
        return [job for job in self.running if job.title and not job.is_cancelled]

    def cancel(self, job: Job) -> None:
        job.is_cancelled = True
        self.changed.emit()

    def finish(self) -> None:
        """Wait, with no event loop, for the jobs that must finish and for those that they start."""
        while job := next((job for job in self.running if job.must_finish), None):
            self._deliver(job)

    def close(self) -> None:
        self.finish()
        self._is_closed = True
        for job in self.running:
            job.is_cancelled = True
        for workers in (self._workers, *self._queues.values()):
            workers.shutdown()
        self.running.clear()

    def _deliver(self, job: Job) -> None:
        if job not in self.running:
            return
        error = job.future.exception()
        self.running.remove(job)
        try:
            # A job with no lane, such as a save, may be done before it sees the cancel. Then its result stands.
            if isinstance(error, CancelledError) or (job.is_cancelled and job.lane):
                job.on_cancel()
            elif error is None:
                job.on_result(job.future.result())
            elif isinstance(error, GroundplanError):
                job.on_error(error)
            else:  # A bug. The job's owner sees a cancel, and the crash reporter gets the exception.
                job.on_cancel()
                raise error
        finally:
            self.changed.emit()
