"""The Game button and its menu: which game to play, and making, sharing and deleting one's own."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from app.exporting import ExportFormat
from app.tokens.document.deal_document import DealDocument
from app.tokens.document.game_choice import GameChoice
from app.tokens.editor_autosave import Recovered
from app.tokens.game_editor.saving import listed_codes
from app.widgets.controls import described, plain_caption, set_role
from app.widgets.dialogs import tell
from app.widgets.tab import DocumentTab
from app.widgets.theme import icon
from engine.files.writing import write_text
from engine.text.names import is_plain
from engine.text.phrases import cut_short, quoted
from engine.tokens.games.board_csv import usa_board_text
from engine.tokens.games.game import Game
from engine.tokens.games.game_file import GAME_SUFFIX, is_game_file, read_game, write_game
from engine.tokens.games.token_types import MAX_TYPES, MIN_PLAYERS
from engine.tokens.games.us_states import is_usa

_ARROW, _ARROW_ROOM = 10, 22
_SPREADSHEETS, _MOST_SPREADSHEETS = "recent_boards", 8

_BOARD_TEMPLATE = ExportFormat[None](".csv", "Board", lambda _, path, progress: write_text(path, usa_board_text()))
_GAME_FILE = ExportFormat[Game](GAME_SUFFIX, "Game", lambda game, path, _: write_game(game, path))
_FILTER = f"Games and boards (*{GAME_SUFFIX} *.csv *.tsv *.txt *.xlsx *.xls *.ods)"


class GameButton(QPushButton):
    """Names the game in play, with a drop-down's arrow to show that there are others."""

    def __init__(self, menu: QMenu) -> None:
        super().__init__(autoDefault=False)
        self.setMenu(menu)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        set_role(self, "chooser")
        self._caption = ""
        self.show_game("USA")

    def show_game(self, name: str) -> None:
        if (caption := f"Game: {name}") == self._caption:  # `updateGeometry` has the whole window painted again.
            return
        self._caption = caption
        described(self, self._caption, "Play another game, or make your own")
        self.updateGeometry()
        self._fit_caption()

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance(self._caption) + 2 * _ARROW_ROOM + 4, super().sizeHint().height()
        )

    def minimumSizeHint(self) -> QSize:
        return QSize(4 * _ARROW_ROOM, self.sizeHint().height())

    def _fit_caption(self) -> None:
        room = self.width() - 2 * _ARROW_ROOM
        self.setText(plain_caption(self.fontMetrics().elidedText(self._caption, Qt.TextElideMode.ElideRight, room)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_caption()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            icon("down").paint(painter, QRect(self.width() - _ARROW - 7, 0, _ARROW, self.height()))


class GameMenu(QMenu):
    def __init__(self, tab: DocumentTab[DealDocument], edit_types: Callable[[], object]) -> None:
        super().__init__(tab)
        self._tab, self._document = tab, tab.document
        self._choice = GameChoice(tab.document)
        self._edit_types = edit_types
        self._players = QMenu("Deal to players", self)
        for players in range(MIN_PLAYERS, MAX_TYPES + 1):
            self._players.addAction(f"{players} players", partial(tab.document.choose_players, players))
        self.aboutToShow.connect(self._fill)
        tab.document.sources.changed.connect(self._remember_spreadsheet)

    @property
    def _spreadsheets(self) -> list[Path]:
        """Boards that are played from where they lie, outside the folder of games. The latest comes first."""
        stored = self._document.services.preferences.get(_SPREADSHEETS, list[object]())
        return [Path(each) for each in stored[:_MOST_SPREADSHEETS] if isinstance(each, str) and each and is_plain(each)]

    def _store_spreadsheets(self, paths: Sequence[Path]) -> None:
        self._document.services.preferences.set(_SPREADSHEETS, list(map(str, paths[:_MOST_SPREADSHEETS])))

    def _remember_spreadsheet(self) -> None:
        loaded = self._document.sources.loaded
        if not loaded or loaded.game_problem or not isinstance(path := loaded.game_source, Path):
            return
        if path.parent != self._document.sources.games_folder:
            self._store_spreadsheets(list(dict.fromkeys([path, *self._spreadsheets])))

    def open_file(self, path: Path) -> None:
        """A game file is copied among the user's games. A table stays where it is, so that edits to it show."""

        def open_as(is_game: bool) -> None:
            if is_game:
                self._choice.add("Opening the game", lambda _: read_game(path))
            else:
                self._choice.open_table(path)

        self._document.services.jobs.start("", lambda _: is_game_file(path), open_as)

    def new_game(self, picture: Path | None = None) -> None:
        self._edit(None, None, picture)

    def resume_game(self, recovered: Recovered) -> None:
        self._edit(None, None, recovered=recovered)

    def edit_game(self) -> None:
        if not (loaded := self._document.sources.current):
            return
        if isinstance(path := loaded.game_source, Path) and path.suffix.lower() == GAME_SUFFIX:
            edit = partial(self._edit, loaded.game, path, None)
            self._document.services.jobs.start("", lambda _: listed_codes(path), edit, lane="opening the editor")
        elif isinstance(path, Path):  # A spreadsheet has no types or rules but those of the form.
            self._edit(self._document.form.game_as_played(loaded), None)
        else:
            self._edit(loaded.game, None)

    def _edit(
        self,
        game: Game | None,
        path: Path | None,
        picture: Path | None = None,
        order: Sequence[str] = (),
        recovered: Recovered | None = None,
    ) -> None:
        from app.tokens.game_editor.editor import GameEditor

        GameEditor(self._tab, self._tab.context, game, path, picture, order, recovered).saved.connect(self._choice.play)

    def _fill(self) -> None:
        self.clear()
        tab, document = self._tab, self._document
        if not (loaded := document.sources.loaded):
            return
        own = None
        for entry in loaded.games.entries:
            source = entry.path or entry.name
            action = self.addAction(plain_caption(entry.name), partial(self._choice.use, source))
            action.setCheckable(True)
            action.setChecked(source == loaded.game_source)
            own = entry.path if source == loaded.game_source else own
        spreadsheets = self._spreadsheets
        for path in sorted(spreadsheets, key=lambda path: path.name):
            has_twin = sum(each.name == path.name for each in spreadsheets) > 1
            name = cut_short(f"{path.name}  ({path.parent.name})" if has_twin else path.name, 60)
            action = self.addAction(plain_caption(name), partial(self._choice.use, path))
            action.setCheckable(True)
            action.setChecked(path == loaded.game_source)
        self.addSeparator()
        self.addMenu(self._players)
        self.addAction("Token types…", self._edit_types)
        self.addSeparator()
        self.addActions([tab.context.actions["new_game"], tab.context.actions["edit_game"]])
        self.addAction("Use a map as a board…", self._explain_map_games)
        choose = partial(tab.context.files.to_open, tab, "Open a game or a board", _FILTER, self.open_file)
        self.addAction("Open a game file or a spreadsheet…", choose)
        self.addAction("Share this game as a file…", lambda: tab.write_file(_GAME_FILE, loaded.game, loaded.game.name))
        if is_usa(loaded.game.regions):
            self.addAction("Save the USA board as CSV…", lambda: tab.write_file(_BOARD_TEMPLATE, None, "my board"))
        if any(path != loaded.game_source for path in spreadsheets):
            kept = [path for path in spreadsheets if path == loaded.game_source]
            self.addAction("Take unused spreadsheets off this list", partial(self._store_spreadsheets, kept))
        if own:
            self.addAction("Delete this game…", partial(self._ask_to_delete, loaded.game.name, own))

    def _explain_map_games(self) -> None:
        words = (
            "On the Zone map tab, generate or open a map. Then choose “Use this map as a board” in the File menu. "
            "Its zones become the places that tokens are dealt to."
        )
        go = self._tab.context.actions["zones_tab"].trigger
        tell(self._tab, "Use a map as a board", words, [("Go to the Zone map", go)])

    def _ask_to_delete(self, name: str, path: Path) -> None:
        words = "Its file cannot be brought back. Saved set-ups have their own copy of it, and still open."
        delete = partial(self._choice.delete, path)
        tell(self._tab, f"Delete {quoted(name)}?", words, [("Delete", delete)], is_final=True)
