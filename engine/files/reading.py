"""The one place where a file's bytes become text."""

import locale
import re
import stat
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from engine.errors import FileError
from engine.text.phrases import quoted

KB = 1024
MB = 1024 * KB

# UTF-16 and UTF-32 are known by their mark. Without one, nearly any older file would pass for them.
_UNICODE = ["utf_8", "utf_16", "utf_32"]
# Just one, since a short table does not show which code page it is in.
_CODE_PAGE = locale.getencoding() if sys.platform == "win32" and locale.getencoding() != "cp65001" else "cp1252"
_NOT_TEXT = "This is not text in an encoding that Groundplan reads. If it is the right file, save it as UTF-8."

T = TypeVar("T")


class NotedText(NamedTuple):
    text: str
    # What a user should know about how the file was read.
    notes: tuple[str, ...] = ()

    def parsed(self, parse: Callable[[str], T]) -> T:
        """Adds the notes to the result's own `notes`, or to a refusal of the text, as they may be its real cause."""
        try:
            result: Any = parse(self.text)
        except FileError as error:
            error.args = (" ".join([str(error), *self.notes]),)
            raise
        return cast(T, replace(result, notes=(*self.notes, *result.notes)))


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text with \\n line ends, in whichever of the common encodings it was saved."""
    return decode(read_bytes(path, max_bytes), path.name)


def read_noted(path: Path, max_bytes: int) -> NotedText:
    """For a file of names that people typed, which the wrong code page would garble."""
    text, encoding = _decoded(read_bytes(path, max_bytes), path.name)
    if encoding in _UNICODE or not (foreign := re.search("[^\0-\x7f]", text)):
        return NotedText(text)
    nearby = text[max(0, foreign.start() - KB) : foreign.start() + 10 * KB]
    cells = [cell.strip() for cell in re.split(r'[\n\t,;|:"]', nearby) if not cell.isascii()]
    # The one with the most foreign letters shows a wrong code page best.
    sample = max(cells, key=lambda cell: sum(char.isalpha() and not char.isascii() for char in cell))
    note = (
        f"The file is not Unicode, and was read with names such as {quoted(sample)}. "
        "If that is wrong, save it as UTF-8 (“CSV UTF-8” in Excel)."
    )
    return NotedText(text, (note,))


def read_bytes(path: Path, max_bytes: int) -> bytes:
    try:
        # Opening a pipe or a device could wait for ever.
        if not stat.S_ISREG(path.stat().st_mode):
            raise FileError(path, "This is not a file. Choose a file, not a folder or a device.")
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise FileError(path, "There is no such file. Check its name and folder.") from None
    except OSError as error:
        raise FileError(path, f"The file cannot be read ({error.strerror}). Check that you may open it.") from None
    if len(data) > max_bytes:
        limit = f"{max_bytes // MB} MB" if max_bytes >= MB else f"{max_bytes // KB} KB"
        raise FileError(path.name, f"The file is over the limit of {limit}. Check that it is the right file.")
    return data


def decode(data: bytes, source: str) -> str:
    return _decoded(data, source)[0]


def _decoded(data: bytes, source: str) -> tuple[str, str]:
    """The text, and the encoding that it was in."""
    import charset_normalizer  # It is slow to load, and the window starts without it.

    if data.startswith(b"PK\x03\x04"):
        raise FileError(source, "This is a workbook, a document or an archive. Save it as plain text, CSV or .xlsx.")
    # With no sample to judge and no heed to words like "coding: cp1252", valid UTF-8 is always read as UTF-8.
    # Judged by its looks, a name full of symbols is not.
    match = charset_normalizer.from_bytes(
        data, cp_isolation=[*_UNICODE, _CODE_PAGE], steps=1, chunk_size=0, preemptive_behaviour=False
    ).best()
    if match is None:
        raise FileError(source, _NOT_TEXT)
    text = str(match).lstrip("\ufeff").rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise FileError(source, _NOT_TEXT)
    return text, match.encoding
