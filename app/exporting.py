"""The description of an export format, shared by the window's menus and the commands' -o."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from engine.errors import GroundplanError
from engine.progress import Progress
from engine.text.phrases import listed, quoted

T = TypeVar("T")

# Width and height in millimetres.
PAPERS = {"A4": (210.0, 297.0), "Letter": (215.9, 279.4), "A3": (297.0, 420.0), "Tabloid": (279.4, 431.8)}


@dataclass(frozen=True)
class ExportFormat(Generic[T]):
    suffix: str
    label: str
    # It may return a note for the user.
    write: Callable[[T, Path, Progress], str | None]
    is_picture: bool = False
    # The names of the options that change the file. Dialogs and flags follow them.
    options: tuple[str, ...] = ()

    @property
    def has_pages(self) -> bool:
        return "paper" in self.options


def endings(formats: Sequence[ExportFormat[T]]) -> str:
    return listed((each.suffix for each in formats), "or", most=len(formats))


def format_for(path: Path, formats: Sequence[ExportFormat[T]]) -> ExportFormat[T]:
    """The format with the longest ending that fits, so that `.zones.csv` comes before `.csv`."""
    if fitting := [each for each in formats if path.name.lower().endswith(each.suffix)]:
        return max(fitting, key=lambda each: len(each.suffix))
    raise GroundplanError(f"{quoted(path.name)} has an ending that this cannot be saved with. Use {endings(formats)}.")
