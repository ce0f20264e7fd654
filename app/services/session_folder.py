"""A window's own folder, which holds what is open in it.

Each open window locks one, so no two overwrite each other. A new window takes the free one that was used last.
"""

from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QDir, QLockFile

from app.services.preferences import Preferences
from engine.files.folders import FolderError, check_folder

_VALUES = "window.json"


class SessionFolder:
    def __init__(self, sessions_folder: Path, preferences: Preferences) -> None:
        self._temporary: TemporaryDirectory[str] | None = None
        # The window reports an unreadable folder. It then works as usual, but stores nothing for the next start.
        if not _is_readable(sessions_folder):
            self._temporary = TemporaryDirectory()
            sessions_folder = Path(self._temporary.name)
        numbered = (sessions_folder / str(number) for number in count(1))
        for folder in filter(_is_readable, chain(_last_used_first(sessions_folder), numbered)):
            QDir().mkpath(str(folder))
            self.folder, self._lock = folder, _lock_of(folder)
            # In a read-only place nothing can be locked, and nothing can be overwritten either.
            if self._lock.tryLock(0) or self._lock.error() != QLockFile.LockError.LockFailedError:
                break
        # Version 1.0.0 stored the forms in the settings file, under the same keys.
        self.values = Preferences(self.folder / _VALUES, fallback=preferences)

    def collect_from_closed_windows(self, name: str) -> None:
        """Move here the contents of the subfolder `name` of every session folder that no window is using."""
        for left in list(self.folder.parent.glob(f"*/{name}/*")):
            if (session_folder := left.parent.parent) != self.folder and (lock := _lock_of(session_folder)).tryLock(0):
                with suppress(OSError):  # It stays where it is, for the next try.
                    (self.folder / name).mkdir(exist_ok=True)
                    left.rename(self.folder / name / left.name)
                lock.unlock()

    def release(self) -> None:
        self._lock.unlock()
        if self._temporary:
            self._temporary.cleanup()


def _lock_of(session_folder: Path) -> QLockFile:
    lock = QLockFile(str(session_folder / "lock"))
    lock.setStaleLockTime(0)  # However old it is, it holds while its process lives.
    return lock


def _is_readable(folder: Path) -> bool:
    try:
        check_folder(folder)
    except FolderError:
        return False
    return True


def _last_used_first(sessions_folder: Path) -> list[Path]:
    with suppress(OSError):
        files = sorted(sessions_folder.glob(f"*/{_VALUES}"), key=lambda path: -path.stat().st_mtime_ns)
        return [file.parent for file in files]
    return []
