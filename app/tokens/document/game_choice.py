"""Puts another game in the form: a built-in one, a file, or one that has just been made."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from app.services.jobs import Task, do_nothing
from app.tokens.document.deal_document import DealDocument
from app.tokens.document.sources import SOURCES_QUEUE
from engine.files.writing import delete_file
from engine.progress import Progress
from engine.text.names import plain_line
from engine.text.phrases import counted
from engine.tokens.games.board_csv import column_question, read_board
from engine.tokens.games.columns import Columns, UnclearColumnsError
from engine.tokens.games.game import Game
from engine.tokens.games.library import USA
from engine.tokens.games.shelf import GameSource, add_game, load_game
from engine.tokens.profiles.importing import is_weights_file


class GameChoice:
    def __init__(self, document: DealDocument) -> None:
        self._document, self._sources = document, document.sources

    def use(self, game_source: GameSource, then: Callable[[], object] = do_nothing) -> None:
        source = game_source.absolute() if isinstance(game_source, Path) else game_source
        self._load("Loading the game", lambda _: source, then=then)

    def add(self, title: str, make: Callable[[Progress], Game], *, deals: bool = True) -> None:
        """Add a game to the user's own, and deal it. Its import notes are not stored, so they are shown now."""
        notes: list[str] = []

        def copy(progress: Progress) -> GameSource:
            game = make(progress)
            notes.extend(game.notes[:2])
            return add_game(game, self._sources.games_folder)

        self._load(title, copy, deals=deals, notes=notes)

    def play(self, path: Path) -> None:
        self._load("Loading the game", lambda _: path, deals=True)

    def delete(self, path: Path) -> None:
        def delete(_: Progress) -> GameSource:
            delete_file(path)
            return USA

        self._load("Deleting the game", delete, then=partial(self._document.other_games.forget, path))

    def open_table(self, path: Path) -> None:
        """Open a spreadsheet as a board or as a profile, whichever it holds."""

        def inspect(game: Game) -> bool | UnclearColumnsError:
            return is_weights_file(path, game) or column_question(path) or False

        def add(columns: Columns) -> None:
            """The choice of columns cannot be stored in the spreadsheet, so the game gets a file of its own."""
            self.add(
                "Opening the game",
                lambda _: replace(read_board(path, columns), name=plain_line(path.stem)),
                deals=False,
            )

        def open_as(found: bool | UnclearColumnsError) -> None:
            if isinstance(found, UnclearColumnsError):
                self._document.columns_asked.emit(found, add)
            elif found:
                self._document.import_profile(path)
            else:
                self.use(path)

        def start() -> None:
            game = self._document.game_to_weigh
            self._sources.change("Opening", lambda _: inspect(game), open_as)

        self._sources.when_current(start)

    def _forget_what_was_edited(self, before: Game, after: Game) -> None:
        """What has just been saved in the game must not be hidden by the form's earlier counts, rules or players."""
        form = self._document.form
        if before.types != after.types:
            self._document.typos = []
            form = replace(form, counts=(), added=(), values=())
        if before.rules != after.rules:
            form = replace(form, rules=None)
        if before.players != after.players:
            form = replace(form, players=None)
        self._document.edit_form(form)

    def _load(
        self,
        title: str,
        find: Task[GameSource],
        *,
        deals: bool = False,
        notes: Sequence[str] = (),
        then: Callable[[], object] = do_nothing,
    ) -> None:
        """Switch to a game, if it loads. Unless it has a stored deal, deal it if `deals` or one was on screen.

        A board that names no tokens waits for the user to choose some.
        """
        document = self._document

        def report(had_deal: bool) -> None:
            if not (settings := document.settings):
                return
            game, shown = settings.game, document.result
            facts = counted(game.spaces, "space")
            facts += f" and {game.words.group.counted(len(game.groups))}" if game.groups else ""
            message = " ".join([f"Loaded {game.name}: {facts}.", *notes])
            document.services.say(message)
            if shown:
                needs_deal = deals and not shown.is_of_game(game)
            else:
                needs_deal = deals or (had_deal and not document.has_nothing_to_deal)
            if needs_deal:
                document.deal_once(None, message)
            else:
                document.deal_on_new_board(message)
            then()

        def adopt(game_source: GameSource, game: Game) -> None:
            finish = partial(report, document.result is not None and not document.shows_odds)
            if game_source != document.form.game_source:
                document.switch_game(game_source, game, partial(self._sources.when_current, finish))
                return
            if loaded := self._sources.loaded:
                self._forget_what_was_edited(loaded.game, game)
            self._sources.change("", do_nothing, lambda _: finish())  # Its file may be newer than what is loaded.

        def work(progress: Progress) -> tuple[GameSource, Game]:
            game_source = find(progress)
            return game_source, load_game(game_source)

        jobs = document.services.jobs
        jobs.start(title, work, lambda found: document.edits.then(partial(adopt, *found)), queue=SOURCES_QUEUE)
