"""What a list shows of a saved thing. The window needs this before the database has loaded."""

from datetime import UTC, date, datetime
from typing import NamedTuple

MAX_NAME_LENGTH = 120
MAX_SUMMARY_LENGTH = 200


class MapEntry(NamedTuple):
    """Of a map."""

    id: int
    name: str
    created: str
    width: int
    height: int
    # Of its grid.
    kind: str
    seed: str
    # Rises whenever the content changes.
    revision: int

    @property
    def size(self) -> int:
        """The width, by the name that settings and the command line give it."""
        return self.width


class SetupEntry(NamedTuple):
    id: int
    name: str
    created: str
    summary: str
    # Rises whenever the content changes, of which the notes are a part.
    revision: int


AnyEntry = MapEntry | SetupEntry


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")


def local_time(created: str) -> datetime | None:
    """Of a timestamp. None if it cannot be read."""
    try:
        return datetime.fromisoformat(created).astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def saved_on(entry: AnyEntry) -> date | None:
    return moment.date() if (moment := local_time(entry.created)) else None


def size_in_words(width: int, height: int, kind: str) -> str:
    if kind == "hexagon":
        return f"Hexagon, side {(width + 1) // 2}"
    return f"{width} × {height}" + (" hexes" if kind.startswith("hex") else "")


def usual_name(noun: str, row_id: int) -> str:
    return f"{noun.capitalize()} {row_id}"
