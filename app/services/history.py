"""Undo and redo."""

from collections.abc import Callable, Sequence
from itertools import pairwise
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
        """Edits that were undone are dropped. Rolls that were undone move to before the current work."""
        undone_rolls = [
            later
            for earlier, later in pairwise(self.steps[self.position :])
            if self._work_of(later) is not self._work_of(earlier)
        ]
        start = self.position
        while start and self._work_of(self.steps[start - 1]) is self._work_of(self.current):
            start -= 1
        self.steps = [*self.steps[:start], *undone_rolls, *self.steps[start : self.position + 1], step]
        self.position = len(self.steps) - 1
        self._trim()

    def insert_first(self, step: T) -> None:
        """Put a step before all the others of its work."""
        places = (place for place, each in enumerate(self.steps) if self._work_of(each) is self._work_of(step))
        self.steps.insert(place := next(places, 0), step)
        self.position += place <= self.position
        self._trim()

    def drop_last(self) -> None:
        """Makes way for a step that stands for the last one too."""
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
