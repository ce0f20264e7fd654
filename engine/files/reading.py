"""The one place where a file's bytes become text."""

import codecs
import re
import stat
from pathlib import Path

from engine.errors import FileError

KB = 1024
MB = 1024 * KB

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_UTF8_LETTER = re.compile(rb"[\xc2-\xc5][\x80-\xbf]|\xe2[\x80-\x84][\x80-\xbf]")


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text with \\n line ends, in whichever of the common encodings it was saved."""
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
    return decode(data, path.name)


def decode(data: bytes, source: str) -> str:
    if data.startswith(b"PK\x03\x04"):
        raise FileError(source, "This is a workbook, a document or an archive. Save it as plain text or CSV.")
    encoding = _marked_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding or _UTF8_LETTER.search(data):
            line = data.count(b"\n", 0, error.start) + 1
            raise FileError(source, "A character is damaged. Retype it and save the file as UTF-8.", line) from None
        text = data.decode("cp1252", errors="replace")
    text = text.lstrip("\ufeff").rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise FileError(source, "This is not a text file. Check that it is the right file.")
    return text


def _marked_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # UTF-16 with no mark: Latin letters leave every other byte zero.
    head = data[:200]
    if head[1::2].count(0) > len(head) / 4:
        return "utf-16-le"
    if head[0::2].count(0) > len(head) / 4:
        return "utf-16-be"
    return None
