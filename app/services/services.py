"""What the documents of one window share: its folders, settings, jobs, database and status bar."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from app.services.database import Database
from app.services.jobs import Jobs
from app.services.preferences import Preferences
from app.services.session_folder import SessionFolder
from engine.files.folders import Folders

# The job queue for writes to the session folder and the drafts.
AUTOSAVE_QUEUE = "autosave"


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
        """Show a message in the status bar."""
        self.said.emit(message)

    def save_session_values(self, values: dict[str, object]) -> None:
        self.session_folder.values.update(values)
        self.jobs.start("", lambda _: self.session_folder.values.save(), queue=AUTOSAVE_QUEUE)

    def close(self) -> None:
        self.jobs.close()
        self.session_folder.release()
        self.database.close()
