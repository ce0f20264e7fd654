"""The errors whose text is written for users. Any other exception is a bug."""

from collections.abc import Iterable
from dataclasses import dataclass


class GroundplanError(Exception):
    """A refusal. Its text names the cause and the mend."""


@dataclass(frozen=True)
class Problem:
    """What is wrong with some settings, and the fields to mark for it."""

    fields: tuple[str, ...]
    message: str


class SettingsError(GroundplanError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n".join(problem.message for problem in self.problems))


class FileError(GroundplanError):
    """A file that cannot be used, with the line at fault where there is one."""

    def __init__(self, source: object, cause: str, line: int | None = None) -> None:
        self.cause = cause
        self.line = line
        super().__init__(f"{source}, line {line}: {cause}" if line else f"{source}: {cause}")
