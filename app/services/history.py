"""The results of this run, to step back and forward through."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")

MAX_STEPS = 5000
MAX_BYTES = 400_000_000


class History(Generic[T]):
    def __init__(self, size_of: Callable[[T], int] = lambda _: 0) -> None:
        self.steps: list[T] = []
        self.position = -1
        self._size_of = size_of

    @property
    def current(self) -> T | None:
        return self.steps[self.position] if self.steps else None

    def can_move(self, by: int) -> bool:
        return 0 <= self.position + by < len(self.steps)

    def move(self, by: int) -> T:
        self.position += by
        return self.steps[self.position]

    def add(self, step: T) -> None:
        """Nothing that was undone is dropped: it stays behind the step that the new one follows."""
        if self.steps:
            self.steps.append(self.steps.pop(self.position))
        self.steps.append(step)
        while len(self.steps) > MAX_STEPS or sum(map(self._size_of, self.steps)) > MAX_BYTES:
            del self.steps[0]
        self.position = len(self.steps) - 1
