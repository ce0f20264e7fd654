"""File ▸ Open recent."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from app.services.preferences import Preferences
from app.widgets.controls import plain_caption
from engine.text.names import is_plain
from engine.text.phrases import cut_short

_MOST = 10
_KEY = "recent_files"


class RecentFiles(QObject):
    def __init__(self, menu: QMenu, preferences: Preferences, open_path: Callable[[Path], object]) -> None:
        super().__init__(menu)
        self._menu, self._preferences, self._open_path = menu, preferences, open_path
        menu.aboutToShow.connect(self._fill)

    @property
    def paths(self) -> list[Path]:
        stored = self._preferences.get(_KEY, list[object]())
        return [Path(each) for each in stored[:_MOST] if isinstance(each, str) and each and is_plain(each)]

    def add(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.paths])
        self._preferences.set(_KEY, list(map(str, paths))[:_MOST])

    def add_if_own(self, path: Path) -> None:
        """Of the files that are exported, maps and games are opened again. Pictures and tables go elsewhere."""
        if path.suffix.lower().startswith(".groundplan"):
            self.add(path)

    def _fill(self) -> None:
        """Whether a file is still there is found out on opening it, since a network drive can be slow to answer."""
        self._menu.clear()
        for path in self.paths:
            text = f"{cut_short(path.name, 50)}  ({cut_short(path.parent.name or str(path.parent), 30)})"
            self._menu.addAction(plain_caption(text), partial(self._open_path, path)).setStatusTip(str(path))
        if not self.paths:
            self._menu.addAction("Maps and games that you open or export appear here").setEnabled(False)
            return
        self._menu.addSeparator()
        self._menu.addAction("Clear this list", partial(self._preferences.set, _KEY, []))
