"""Runs a document's edits one at a time, each on the result of the one before."""

from collections import deque
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from app.services.jobs import Jobs, do_nothing
from engine.errors import GroundplanError
from engine.progress import Progress

T = TypeVar("T")


class EditQueue(QObject):
    emptied = Signal()

    def __init__(self, jobs: Jobs, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self._name = jobs, name
        self._waiting: deque[Callable[[], object]] = deque()
        self._is_running = False

    def then(self, action: Callable[[], object]) -> None:
        """Generate, Save and Undo must see a lock or a stroke that was made just before them."""
        self._waiting.append(action)
        self._go_on()

    def run(
        self,
        title: str,
        work: Callable[[Progress], T],
        on_result: Callable[[T], object],
        on_error: Callable[[GroundplanError], object] | None = None,
    ) -> None:
        """For an action whose turn has come. The later ones wait until its work has ended."""

        def ending(callback: Callable[..., object]) -> Callable[..., None]:
            def end(*outcome: object) -> None:
                try:
                    callback(*outcome)
                finally:
                    self._is_running = False
                    self._go_on()

            return end

        self._is_running = True
        refuse = on_error or (lambda error: self._jobs.failed.emit(title, error))
        self._jobs.start(title, work, ending(on_result), ending(refuse), on_cancel=ending(do_nothing), queue=self._name)

    def _go_on(self) -> None:
        while self._waiting and not self._is_running:
            self._waiting.popleft()()
        if not self._is_running:
            self.emptied.emit()
