"""Tells which tab a file that a user has opened or dropped is for."""

import re
from collections.abc import Sequence
from pathlib import Path

from app.widgets.tab_kind import FileKind, TabKind
from engine.errors import FileError
from engine.files.reading import MB, read_text
from engine.text.phrases import listed

# No kind of file may be larger.
_MAX_FILE_BYTES = 64 * MB


def open_filter(tabs: Sequence[TabKind]) -> str:
    suffixes = dict.fromkeys(suffix for tab in tabs for kind in tab.file_kinds for suffix in kind.suffixes)
    return f"Files for Groundplan ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in suffixes)})"


def kind_of(path: Path, tabs: Sequence[TabKind]) -> tuple[TabKind, FileKind]:
    """Which tab opens this file, and as what."""
    known = [(tab, kind) for tab in tabs for kind in tab.file_kinds]
    by_ending = [(tab, kind) for tab, kind in known if path.suffix.lower() in kind.suffixes]
    if len(by_ending) == 1:
        return by_ending[0]
    text = read_text(path, _MAX_FILE_BYTES)
    for tab, kind in by_ending or known:
        if kind.json_keys and re.search(rf'"({kind.json_keys})"\s*:', text, re.IGNORECASE):
            return tab, kind
    names = listed((f"a {kind.name}" for _, kind in known), "or")
    raise FileError(path.name, f"This is not {names}. Check that it is the right file, with its usual ending.")
