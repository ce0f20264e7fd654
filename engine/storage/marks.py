"""The highest numbers ever given, kept outside the database so that they outlive any damage there.

Each is the name of an empty file: a rename is atomic, and there is no content to spoil.
"""

from pathlib import Path

from engine.files.writing import move_file


class Mark:
    def __init__(self, folder: Path, name: str) -> None:
        self._folder = folder
        self._prefix = f"highest-{name}-"

    def highest(self) -> int:
        return max(self._files(), default=0)

    def raise_to(self, number: int) -> None:
        files, new = self._files(), self._folder / f"{self._prefix}{number}"
        if not files and number:
            new.touch()
        elif number > max(files, default=0):
            move_file(files[max(files)], new)

    def next_above(self, number: int) -> int:
        """A number above this one that was never given before."""
        fresh = max(number, self.highest()) + 1
        self.raise_to(fresh)
        return fresh

    def _files(self) -> dict[int, Path]:
        numbers = {path.name.removeprefix(self._prefix): path for path in self._folder.glob(f"{self._prefix}*")}
        return {int(number): path for number, path in numbers.items() if number.isdecimal()}
