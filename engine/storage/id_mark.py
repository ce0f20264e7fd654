"""The highest ID ever given, kept outside the database so that it outlives any damage there.

It is the name of an empty file: a rename is atomic, and there is no content to spoil.
"""

from pathlib import Path

_PREFIX = "highest-id-"


def _marks(folder: Path) -> dict[int, Path]:
    numbers = {path.name.removeprefix(_PREFIX): path for path in folder.glob(f"{_PREFIX}*")}
    return {int(number): path for number, path in numbers.items() if number.isdecimal()}


def highest_id(folder: Path) -> int:
    return max(_marks(folder), default=0)


def mark_id(folder: Path, map_id: int) -> None:
    marks, new = _marks(folder), folder / f"{_PREFIX}{map_id}"
    if not marks:
        new.touch()
    elif map_id > max(marks):
        marks[max(marks)].replace(new)
