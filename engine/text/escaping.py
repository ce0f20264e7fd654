"""Keeps users' text inert in file names, CSV and XML."""

import html
import re

_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def file_stem(text: str, fallback: str) -> str:
    """A name that is one harmless file name on every system."""
    stem = re.sub(r"[^\w ()+=,-]+", "_", text)[:50].strip(" _-") or fallback
    return f"{stem}_" if _RESERVED_ON_WINDOWS.fullmatch(stem) else stem


def csv_text(text: str) -> str:
    """Spreadsheets run a cell that starts like a formula, unless an apostrophe leads it."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def xml_text(text: str) -> str:
    """Safe between tags and inside a double-quoted attribute."""
    escaped = html.escape(_NOT_XML.sub("\ufffd", text))
    return escaped.translate({ord(space): f"&#{ord(space)};" for space in "\n\r\t"})
