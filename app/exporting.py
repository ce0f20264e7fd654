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
    # Endings that it also takes, but never suggests.
    other_suffixes: tuple[str, ...] = ()

    @property
    def suffixes(self) -> tuple[str, ...]:
        return self.suffix, *self.other_suffixes

    def suffix_of(self, path: Path) -> str:
        """The one that the path has, or nothing."""
        return next((each for each in self.suffixes if path.name.lower().endswith(each)), "")

    @property
    def has_pages(self) -> bool:
        return "paper" in self.options


def endings(formats: Sequence[ExportFormat[T]]) -> str:
    suffixes = [suffix for each in formats for suffix in each.suffixes]
    return listed(suffixes, "or", most=len(suffixes))


def format_for(path: Path, formats: Sequence[ExportFormat[T]]) -> ExportFormat[T]:
    """The format with the longest ending that fits, so that `.zones.csv` comes before `.csv`."""
    if fitting := [each for each in formats if each.suffix_of(path)]:
        return max(fitting, key=lambda each: len(each.suffix_of(path)))
    raise GroundplanError(f"{quoted(path.name)} has an ending that this cannot be saved with. Use {endings(formats)}.")
