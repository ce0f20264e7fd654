"""Undo and redo."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")

MAX_STEPS = 5000
MAX_BYTES = 400_000_000


class History(Generic[T]):
    """A line of steps. A roll is a step that starts a new piece of work, and the edits after it belong to it."""

    def __init__(self, first: T, work_of: Callable[[T], object], size_of: Callable[[Sequence[T]], int]) -> None:
        self.steps = [first]
        self.position = 0
        self._work_of, self._size_of = work_of, size_of

    @property
    def current(self) -> T:
        return self.steps[self.position]

    def can_move(self, by: int) -> bool:
        return 0 <= self.position + by < len(self.steps)

    def move(self, by: int) -> None:
        self.position += by

    def add(self, step: T) -> None:
        """This work's edits that were undone are dropped. Other work that was undone moves to before it, whole."""
        work = self._work_of(self.current)
        undone_work = [later for later in self.steps[self.position + 1 :] if self._work_of(later) is not work]
        start = self.position
        while start and self._work_of(self.steps[start - 1]) is work:
            start -= 1
        self.steps = [*self.steps[:start], *undone_work, *self.steps[start : self.position + 1], step]
        self.position = len(self.steps) - 1
        self._trim()

    def insert_first(self, step: T) -> None:
        """Put a step before all the others of its work."""
        places = (place for place, each in enumerate(self.steps) if self._work_of(each) is self._work_of(step))
        self.steps.insert(place := next(places, 0), step)
        self.position += place <= self.position
        self._trim()

    def drop_last(self) -> None:
        """For a step that another stands for too, or that has come to change nothing."""
        self.steps.pop()
        self.position = len(self.steps) - 1

    def start_over(self, step: T) -> None:
        self.steps, self.position = [step], 0

    def last_of(self, work: object) -> T | None:
        return next((step for step in reversed(self.steps) if self._work_of(step) is work), None)

    def _trim(self) -> None:
        while self.position and (len(self.steps) > MAX_STEPS or self._size_of(self.steps) > MAX_BYTES):
            del self.steps[0]
            self.position -= 1
