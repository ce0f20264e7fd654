"""A fault on one line of a .md profile, raised where the file's name is not known."""

from engine.errors import GroundplanError


class LineError(GroundplanError):
    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line
