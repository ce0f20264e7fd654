"""Tells when another window or a command has written to a folder."""

from pathlib import Path

from PySide6.QtCore import QDir, QFileSystemWatcher, QObject, QTimer, Signal

_CATCH_UP_MS = 300


class FolderWatcher(QObject):
    changed = Signal()

    def __init__(self, folder: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._folder = folder
        self._timer = QTimer(self, singleShot=True, interval=_CATCH_UP_MS)
        self._timer.timeout.connect(self._report)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(self._wait)
        self._watch()

    def _watch(self) -> None:
        """The folder, or the nearest one above it while it does not exist."""
        places = (self._folder, *self._folder.parents)
        nearest = str(next((path for path in places if QDir(path).isReadable()), self._folder))
        if nearest not in self._watcher.directories():
            self._watcher.addPath(nearest)

    def _wait(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _report(self) -> None:
        self._watch()
        self.changed.emit()
