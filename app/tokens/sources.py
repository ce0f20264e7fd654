"""The board and the profiles in use, kept in step with their files."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QDir, QFileInfo, QFileSystemWatcher, QObject, QTimer, Signal

from app.tokens.pictures.layout import BoardLayout, board_layout
from app.widgets.tab import Context
from engine.errors import GroundplanError
from engine.files.writing import make_folder
from engine.progress import Progress
from engine.tokens.boards.board import Board
from engine.tokens.boards.board_csv import load_board, usa_board
from engine.tokens.profiles.library import ProfileLibrary, load_library

T = TypeVar("T")

# An editor saves in several steps, so wait for the last.
_SETTLE_MS = 200


class Loaded(NamedTuple):
    board: Board
    layout: BoardLayout
    library: ProfileLibrary
    board_problem: str


class Sources(QObject):
    changed = Signal()

    def __init__(self, context: Context, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = context.jobs
        self.folder = context.folders.profiles
        stored = context.preferences.get("tokens.board", "")
        self.board_path = Path(stored) if stored and "\0" not in stored else None
        self.loaded: Loaded | None = None
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self.reload)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(lambda: self._settle.start())
        self._watcher.fileChanged.connect(lambda: self._settle.start())

    def reload(self, then: Callable[[], object] = lambda: None) -> None:
        self.change("", lambda board: None, lambda _: then())

    def use_board(self, path: Path | None, then: Callable[[], object] = lambda: None) -> None:
        """A board that does not load is refused, and the one in use stays."""

        def adopt(_: object) -> None:
            self.board_path = path and path.absolute()
            self.reload(then)

        self._jobs.start("Loading the board", lambda _: path and load_board(path), adopt, queue="files")

    def change(self, title: str, work: Callable[[Board], T], then: Callable[[T], object] = lambda _: None) -> None:
        """Do something to the profile files, and read them all again."""
        path, fallback = self.board_path, self.loaded.board if self.loaded else None

        def run(_: Progress) -> tuple[T, Loaded]:
            try:
                board, problem = load_board(path) if path else usa_board(), ""
            except GroundplanError as error:
                board = fallback or usa_board()
                problem = f"{error} The board {board.name} is in use, as it last loaded."
            result = work(board)
            with suppress(GroundplanError):  # Only a folder that exists can be watched.
                make_folder(self.folder)
            return result, Loaded(board, board_layout(board), load_library(self.folder, board), problem)

        def done(outcome: tuple[T, Loaded]) -> None:
            self.loaded = outcome[1]
            self._watch()
            self.changed.emit()
            then(outcome[0])

        self._jobs.start(title, run, done, queue="files")

    def _watch(self) -> None:
        """A file that is replaced drops out of the watch, so this runs after every load."""
        paths = [str(self.folder), *(entry.filePath() for entry in QDir(self.folder).entryInfoList(QDir.Filter.Files))]
        paths += [str(self.board_path)] if self.board_path else []
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if fresh := [path for path in paths if path not in watched and QFileInfo(path).isReadable()]:
            self._watcher.addPaths(fresh)
