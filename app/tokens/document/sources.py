"""The game and the profiles in use, kept in step with their files."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QDir, QFileInfo, QFileSystemWatcher, QObject, QTimer, Signal

from app.services.jobs import do_nothing
from app.services.services import Services
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.places import BoardLayout
from engine.errors import GroundplanError
from engine.files.writing import make_folder
from engine.progress import Progress
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Game
from engine.tokens.games.library import GameList, list_games
from engine.tokens.games.shelf import GameSource, load_game
from engine.tokens.profiles.importing import Imported, import_profile
from engine.tokens.profiles.library import ProfileLibrary, load_library
from engine.tokens.profiles.sheet import Sheet
from engine.tokens.profiles.sheet_form import Choice, WhichColumnsError

T = TypeVar("T")
AskColumns = Callable[[Sheet, Callable[[Choice], object]], object]

# A text editor saves a file in several steps, so wait for the last.
_SETTLE_MS = 200
# The job queue for reading and writing games and profiles.
SOURCES_QUEUE = "profiles"


class Loaded(NamedTuple):
    game_source: GameSource
    game: Game
    layout: BoardLayout
    library: ProfileLibrary
    game_problem: str
    games: GameList

    def offered_profiles(self, chosen: str = "") -> list[str]:
        return [each.name for each in self.library.profiles if each.name == chosen or each.fits(self.game)]


class Sources(QObject):
    changed = Signal()
    game_edited = Signal()

    def __init__(self, services: Services, game_source: GameSource, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = services.jobs
        self.folder, self.games_folder = services.folders.profiles, services.folders.games
        self.loaded: Loaded | None = None
        self._game_source = game_source
        # What is to be done once the game has loaded.
        self._waiting: list[Callable[[], object]] = []
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self.reload)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.directoryChanged.connect(lambda: self._settle.start())
        self._watcher.fileChanged.connect(lambda: self._settle.start())
        self.reload()

    @property
    def current(self) -> Loaded | None:
        """None while the board that is asked for is still loading."""
        return self.loaded if self.loaded and self.loaded.game_source == self._game_source else None

    def when_current(self, action: Callable[[], object]) -> None:
        if self.current:
            action()
        else:
            self._waiting.append(action)

    def follow_game(self, game_source: GameSource) -> None:
        if game_source != self._game_source:
            self._game_source = game_source
            self.reload()

    def import_profile(
        self, path: Path, game: Game, then: Callable[[Imported], object], ask: AskColumns, choice: Choice | None = None
    ) -> None:
        """A spreadsheet's columns are matched to the types of `game`. Where that is unclear, `ask` finds out."""

        def work(_: Game) -> Imported | Sheet:
            try:
                return import_profile(path, self.folder, game, choice)
            except WhichColumnsError as question:
                return question.sheet

        def done(result: Imported | Sheet) -> None:
            if isinstance(result, Sheet):
                ask(result, partial(self.import_profile, path, game, then, ask))
            else:
                then(result)

        self.change("Importing the profile", work, done)

    def change(self, title: str, work: Callable[[Game], T], then: Callable[[T], object] = do_nothing) -> None:
        """Run `work` on a worker, and then read the game and all the profiles again."""
        game_source, fallback = self._game_source, self.loaded.game if self.loaded else None

        def run(_: Progress) -> tuple[T, Loaded]:
            try:
                game, problem = load_game(game_source), ""
            except GroundplanError as error:
                game = fallback or usa_game()
                problem = f"{error} The game {game.name} is in use, as it last loaded."
            result = work(game)
            with suppress(GroundplanError):  # Only a folder that exists can be watched.
                make_folder(self.folder)
            library, games = load_library(self.folder, game), list_games(self.games_folder)
            return result, Loaded(game_source, game, board_layout(game), library, problem, games)

        def done(outcome: tuple[T, Loaded]) -> None:
            earlier, (result, self.loaded) = self.loaded, outcome
            self._watch()
            self.changed.emit()
            if earlier and earlier.game_source == game_source and earlier.game != self.loaded.game:
                self.game_edited.emit()
            then(result)
            while self._waiting and self.current:
                self._waiting.pop(0)()

        self._jobs.start(title, run, done, queue=SOURCES_QUEUE)

    def reload(self) -> None:
        self.change("", do_nothing)

    def _watch(self) -> None:
        """A file that is replaced drops out of the watch, so this runs after every load."""
        paths = [str(self.folder), *(entry.filePath() for entry in QDir(self.folder).entryInfoList(QDir.Filter.Files))]
        paths += [str(path) for path in (self._game_source, self.games_folder) if isinstance(path, Path)]
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if fresh := [path for path in paths if path not in watched and QFileInfo(path).isReadable()]:
            self._watcher.addPaths(fresh)
