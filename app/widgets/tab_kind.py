"""What a tab registers with the window. A tab's own code loads only when it is first needed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from app.widgets.tab import Context, DocumentTab


@dataclass(frozen=True)
class FileKind:
    name: str
    suffixes: tuple[str, ...]
    # A pattern for the keys that give it away, where its ending does not.
    json_keys: str = ""


@dataclass(frozen=True)
class TabKind:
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
