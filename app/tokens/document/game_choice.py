"""Puts another game in the form: a built-in one, a file, or one that has just been made."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from app.services.jobs import do_nothing
from app.tokens.document.deal_document import DealDocument
from app.tokens.document.sources import Loaded
from engine.files.writing import delete_file
from engine.progress import Progress
from engine.text.phrases import counted
from engine.tokens.boards.board import Board
from engine.tokens.boards.games import USA
from engine.tokens.boards.shelf import GameSource, add_game
from engine.tokens.boards.token_types import MANSIONS, find_kind
from engine.tokens.profiles.importing import is_weights_file
from engine.tokens.profiles.library import DEFAULT_PROFILE

_RANGES_LEFT = "Your pins, vetoes and ranges were for the last game. Undo steps back to them."


class GameChoice:
    def __init__(self, document: DealDocument) -> None:
        self._document, self._sources = document, document.sources

    def use(self, game: GameSource) -> None:
        self._load("Loading the game", lambda _: game.absolute() if isinstance(game, Path) else game)

    def add(self, title: str, make: Callable[[Progress], Board]) -> None:
        """Put a game among the user's own, and deal it."""
        self._load(title, lambda progress: add_game(make(progress), self._sources.games_folder), deals=True)

    def play(self, path: Path) -> None:
        self._load("Loading the game", lambda _: path, deals=True)

    def delete(self, path: Path) -> None:
        def delete(_: Progress) -> GameSource:
            delete_file(path)
            return USA

        self._load("Deleting the game", delete)

    def open_table(self, path: Path) -> None:
        """A CSV file holds a board, or the weights of a profile."""

        def open_as(is_weights: bool) -> None:
            (self._document.import_profile if is_weights else self.use)(path)

        self._sources.change("Opening", partial(is_weights_file, path), open_as)

    def _load(self, title: str, find: Callable[[Progress], GameSource], *, deals: bool = False) -> None:
        document = self._document

        def report(old: Board, had_ranges: bool) -> None:
            if (loaded := self._sources.current) and not _carries_over(document.form.profile, old, loaded):
                document.edit_form(replace(document.form, profile=DEFAULT_PROFILE, difference=None), "game")
            has_lost_ranges = had_ranges and not document.form.ranges
            note = _RANGES_LEFT if has_lost_ranges else ""
            if settings := document.settings:
                board = settings.board
                facts = f"{counted(board.spaces, 'space')} and {board.words.group.counted(len(board.storms))}"
                document.services.say(f"Loaded {board.name}: {facts}. {note}".strip())
            if deals:
                document.deal_once(None, note)
            else:
                document.deal_on_new_board(note)

        def adopt(game: GameSource, board: Board) -> None:
            old = self._sources.loaded.board if self._sources.loaded else board
            then = partial(report, old, bool(document.form.ranges))
            is_same = game == document.form.game
            document.typos = []
            if old.types != board.types:
                document.rival = ""
            document.edit_form(document.form.moved(old, board, game), "game")
            if is_same:  # Its file may be newer than what is loaded.
                self._sources.change("", do_nothing, lambda _: then())
            else:
                self._sources.when_current(then)

        self._sources.fetch_game(title, find, adopt)


def _carries_over(name: str, old: Board, loaded: Loaded) -> bool:
    """The user's own profiles are offered in every game, but one for mansions stays behind with them."""
    if not (profile := loaded.library.find(name)):
        return False
    is_own_for_any_game = profile.path is not None and find_kind(old.types, MANSIONS.name) is None
    return is_own_for_any_game or loaded.suits(profile)
