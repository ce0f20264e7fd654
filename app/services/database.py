"""The database file that the saved maps and set-ups share. It is watched, backed up and restored here."""

import logging
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from app.services.folder_watcher import FolderWatcher
from app.services.jobs import Jobs
from engine.errors import GroundplanError
from engine.progress import Progress

if TYPE_CHECKING:
    from engine.storage.library_file import LibraryFile

# The job queue for reading and writing the database.
LIBRARY_QUEUE = "library"


class Database(QObject):
    changed = Signal()
    restored = Signal()
    rescued = Signal(str)
    said = Signal(str)

    def __init__(self, folder: Path, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._folder, self._jobs = folder, jobs
        self.is_open = False
        self._last_report: str | None = None

    @cached_property
    def file(self) -> "LibraryFile":
        from engine.storage.library_file import LibraryFile

        return LibraryFile(self._folder)

    def open(self) -> None:
        if not self.is_open:
            self.is_open = True
            # Every write touches the folder, through SQLite's journal.
            FolderWatcher(self._folder, self).changed.connect(self.changed)
            self.back_up()

    def report_rescue(self, rescue_report: str | None) -> None:
        """After a damaged database was rescued, both libraries find the report. The user is told once."""
        if rescue_report and rescue_report != self._last_report:
            self.rescued.emit(rescue_report)
        self._last_report = rescue_report

    def restore(self, backup: Path, then: Callable[[Counter[str]], object]) -> None:
        def work(progress: Progress) -> Counter[str]:
            from engine.storage.restore import restore_backup

            return restore_backup(self.file, backup, progress)

        def done(added: Counter[str]) -> None:
            self.restored.emit()
            self.back_up()
            then(added)

        self.open()
        self._jobs.start("Restoring", work, done, queue=LIBRARY_QUEUE)

    def back_up(self) -> None:
        def skip(error: GroundplanError) -> None:
            self.said.emit(f"No backup was made. {error}")

        self._jobs.start("", lambda progress: self.file.back_up_if_due(progress), on_error=skip)

    def close(self) -> None:
        """Makes a backup if one is due. That may be slow, so call it once the window is hidden."""
        if not self.is_open:
            return
        self.is_open = False
        try:
            self.file.back_up_if_due(is_closing=True)
        except GroundplanError as error:  # No window is left to tell. The next one tries again, and says why.
            logging.getLogger(__name__).warning("No backup was made at close: %s", error)
