"""What the window knows of each tab, and which tab opens a file."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from app.widgets.tab import Context, DocumentTab
from engine.errors import FileError
from engine.files.reading import MB, read_text
from engine.text.codes import MAP_CODE, TOKEN_CODE
from engine.text.phrases import listed


@dataclass(frozen=True)
class FileKind:
    name: str
    suffixes: tuple[str, ...]
    # A regular expression for the JSON keys that identify it, when its suffix does not.
    json_keys: str = ""


@dataclass(frozen=True)
class TabKind:
    """What the window knows of a tab. `build` imports the tab's code, so that loads only when it is needed."""

    name: str
    title: str
    tip: str
    manual_page: str
    code_kind: str
    file_kinds: tuple[FileKind, ...]
    build: Callable[[Context], DocumentTab[Any]]

    @property
    def action(self) -> str:
        return f"{self.name}_tab"


def _build_zones_tab(context: Context) -> DocumentTab[Any]:
    from app.zones.tab import ZoneMapTab

    return ZoneMapTab(context)


ZONES_TAB = TabKind(
    name="zones",
    title="Zone map",
    tip="Grow a map of zones",
    manual_page="zone-maps.md",
    code_kind=MAP_CODE,
    file_kinds=(
        # A map has a preset's keys too, so it is looked for first. A preset's "grid" is a word, and a map's a list.
        FileKind("map", (".groundplan", ".json"), r'zones|grid(?="\s*:\s*\[)|format(?="\s*:\s*"groundplan-map)'),
        FileKind("preset", (".json",), "max_occupied|zone_max_size"),
    ),
    build=_build_zones_tab,
)


def _build_tokens_tab(context: Context) -> DocumentTab[Any]:
    from app.tokens.tab import TokensTab

    return TokensTab(context)


TOKENS_TAB = TabKind(
    name="tokens",
    title="Tokens",
    tip="Deal tokens fairly across a game’s board",
    manual_page="tokens.md",
    code_kind=TOKEN_CODE,
    file_kinds=(
        # First, since a set-up holds the keys of a game and of a profile too.
        FileKind("set-up", (".groundplan-setup", ".json", ".txt"), "empty|mansion_chance"),
        FileKind("game", (".groundplan-game", ".json"), "regions"),
        FileKind("profile", (".md", ".json"), r"name|\w*weights"),
        FileKind("board", (".csv", ".tsv", ".xlsx", ".xls", ".ods")),
        FileKind("picture of a board", (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp", ".tif", ".tiff")),
    ),
    build=_build_tokens_tab,
)


TABS = (ZONES_TAB, TOKENS_TAB)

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
