"""Undo and redo, for the documents and the game editor."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")

MAX_STEPS = 5000
MAX_BYTES = 400_000_000


class History(Generic[T]):
    """An undo stack of whole states. The oldest go when there are too many, or when `size_of` them is too large.

    Steps for which `group_of` gives the same object form a group, such as one generated map with all its edits.
    Adding a step drops only the undone steps of the current group, so Undo can still reach every other map.
    """

    def __init__(
        self,
        first: T,
        group_of: Callable[[T], object] = lambda _: None,
        size_of: Callable[[Sequence[T]], int] = lambda _: 0,
    ) -> None:
        self.steps = [first]
        self.position = 0
        self._group_of, self._size_of = group_of, size_of

    @property
    def current(self) -> T:
        return self.steps[self.position]

    @property
    def previous(self) -> T | None:
        return self.steps[self.position - 1] if self.position else None

    @property
    def can_merge(self) -> bool:
        """Whether the current step may be replaced: it is the last one, and not the only one."""
        return self.can_move(-1) and not self.can_move(1)

    def can_move(self, by: int) -> bool:
        return 0 <= self.position + by < len(self.steps)

    def move(self, by: int) -> None:
        self.position += by

    def add(self, step: T, *, merge: bool = False) -> None:
        """With `merge` it replaces the current step if it can, so that one Undo takes back both changes."""
        if merge and self.can_merge:
            self.drop_last()
        group = self._group_of(self.current)
        start = self.position
        while start and self._group_of(self.steps[start - 1]) is group:
            start -= 1
        undone_groups = [later for later in self.steps[self.position + 1 :] if self._group_of(later) is not group]
        self.steps = [*self.steps[:start], *undone_groups, *self.steps[start : self.position + 1], step]
        self.position = len(self.steps) - 1
        self._trim()

    def insert(self, step: T) -> None:
        """Add a step after the current one, and keep all that can be redone."""
        self.position += 1
        self.steps.insert(self.position, step)
        self._trim()

    def insert_first(self, step: T) -> None:
        """Put a step before all the others of its group."""
        places = (place for place, each in enumerate(self.steps) if self._group_of(each) is self._group_of(step))
        self.steps.insert(place := next(places, 0), step)
        self.position += place <= self.position
        self._trim()

    def drop_last(self) -> None:
        self.steps.pop()
        self.position = len(self.steps) - 1

    def reset(self, step: T) -> None:
        self.steps, self.position = [step], 0

    def last_of(self, group: object) -> T | None:
        return next((step for step in reversed(self.steps) if self._group_of(step) is group), None)

    def _trim(self) -> None:
        while self.position and (len(self.steps) > MAX_STEPS or self._size_of(self.steps) > MAX_BYTES):
            del self.steps[0]
            self.position -= 1
