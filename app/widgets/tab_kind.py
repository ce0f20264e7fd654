"""What a tab registers with the window. A tab's own code loads only when it is first needed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from app.widgets.tab import Context, DocumentTab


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
