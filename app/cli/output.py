"""What the commands share: flags that exclude each other and -o."""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Generic, TypeVar

from app.cli.interrupts import ending_at_once_on_ctrl_c
from app.cli.streams import print_notes
from app.exporting import PAPERS, ExportFormat, format_for
from engine.errors import GroundplanError
from engine.progress import Progress

T = TypeVar("T")


def refuse_together(options: Namespace, flag: str, others: Iterable[str]) -> None:
    for name in others:
        if getattr(options, name) is not None:
            raise GroundplanError(f"{flag} cannot be used with --{name.replace('_', '-')}. Leave one of them out.")


def chosen_paper(options: Namespace) -> str | None:
    return next((name for name in PAPERS if name.lower() == options.paper), None)


class Exporter(Generic[T]):
    """Made before any work, so that a wrong ending or folder is refused at once."""

    def __init__(self, path: Path, formats: Sequence[ExportFormat[T]], count: int = 1) -> None:
        self.format = format_for(path, formats)
        self._path, self._count, self._written = path, count, 0
        if not path.parent.is_dir():
            raise GroundplanError(f"The folder {path.parent} does not exist. Create it, or choose another.")
        if self.format.is_picture:
            with ending_at_once_on_ctrl_c():
                from app.painting.headless import start_painting

                start_painting()

    @property
    def is_at_first_file(self) -> bool:
        return not self._written

    def write(self, subject: T, progress: Progress) -> Path:
        self._written += 1
        path, ending = self._path, len(self.format.suffix_of(self._path))
        if self._count > 1:
            number = str(self._written).zfill(len(str(self._count)))
            path = path.with_name(f"{path.name[:-ending]}-{number}{path.name[-ending:]}")
        if note := self.format.write(subject, path, progress):
            print_notes([note])
        return path
