"""What one window gives its documents."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from app.services.database import Database
from app.services.jobs import Jobs
from app.services.preferences import Preferences
from app.services.session_folder import SessionFolder
from engine.files.folders import Folders

# The queue of the jobs that put what is open on disk.
AUTOSAVE_QUEUE = "keeping"


class Services(QObject):
    said = Signal(str)
    # An editor's unsaved work has been saved or discarded.
    unsaved_work_settled = Signal()

    def __init__(self, folders: Folders, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.folders = folders
        self.preferences = Preferences(folders.config / "settings.json")
        self.session_folder = SessionFolder(folders.windows, self.preferences)
        self.jobs = Jobs(self)
        self.database = Database(folders.data, self.jobs, self)
        self.database.said.connect(self.said)
        self.jobs.start("", lambda _: folders.check(), on_error=partial(self.jobs.failed.emit, "Reading your data"))

    def say(self, message: str) -> None:
        """A line for the status bar."""
        self.said.emit(message)

    def autosave_now(self) -> None:
        self.jobs.start("", lambda _: self.session_folder.values.save(), queue=AUTOSAVE_QUEUE)

    def close(self) -> None:
        self.jobs.close()
        self.session_folder.release()
        self.database.close()
