"""The Game button and its menu: which game to play, and making, sharing and deleting one's own."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy

from app.exporting import ExportFormat
from app.tokens.document.deal_document import DealDocument
from app.tokens.document.game_choice import GameChoice
from app.tokens.editor_autosave import Recovered
from app.tokens.game_editor.saving import listed_codes
from app.widgets.controls import described, plain_caption
from app.widgets.dialogs import tell
from app.widgets.tab import DocumentTab
from app.widgets.theme import icon
from engine.files.writing import write_text
from engine.text.phrases import quoted
from engine.tokens.games.board_csv import usa_board_text
from engine.tokens.games.game import Game
from engine.tokens.games.game_file import GAME_SUFFIX, is_game_file, read_game, write_game
from engine.tokens.games.token_types import USA_TYPES

_ARROW, _ARROW_ROOM = 10, 17

_BOARD_TEMPLATE = ExportFormat[None](".csv", "Board", lambda _, path, progress: write_text(path, usa_board_text()))
_GAME_FILE = ExportFormat[Game](GAME_SUFFIX, "Game", lambda game, path, _: write_game(game, path))
_FILTER = f"Games and boards (*{GAME_SUFFIX} *.csv *.tsv *.txt *.xlsx *.xls *.ods)"


class GameButton(QPushButton):
    """Names the game in play, with a drop-down's arrow to show that there are others."""

    def __init__(self, menu: QMenu) -> None:
        super().__init__(autoDefault=False)
        self.setMenu(menu)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.show_game("USA")

    def show_game(self, name: str) -> None:
        self._caption = f"Game: {name}"
        described(self, self._caption, "Play another game, or make your own")
        self._fit_caption()

    def _fit_caption(self) -> None:
        room = self.width() - 2 * _ARROW_ROOM
        self.setText(plain_caption(self.fontMetrics().elidedText(self._caption, Qt.TextElideMode.ElideRight, room)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_caption()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            icon("down").paint(painter, QRect(self.width() - _ARROW_ROOM, 0, _ARROW, self.height()))


class GameMenu(QMenu):
    def __init__(self, tab: DocumentTab[DealDocument]) -> None:
        super().__init__(tab)
        self._tab, self._document = tab, tab.document
        self._choice = GameChoice(tab.document)
        self.aboutToShow.connect(self._fill)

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
        self.addSeparator()
        self.addActions([tab.context.actions["new_game"], tab.context.actions["edit_game"]])
        self.addAction("Make a game from a map…", self._explain_map_games)
        choose = partial(tab.context.files.to_open, tab, "Open a game or a board", _FILTER, self.open_file)
        self.addAction("Open a game file or a spreadsheet…", choose)
        self.addAction("Share this game as a file…", lambda: tab.write_file(_GAME_FILE, loaded.game, loaded.game.name))
        if loaded.game.types[0].noun == USA_TYPES[0].noun:  # A CSV board is played with the USA's tokens.
            self.addAction("Save the USA board as CSV…", lambda: tab.write_file(_BOARD_TEMPLATE, None, "my board"))
        if own:
            self.addAction("Delete this game…", partial(self._ask_to_delete, loaded.game.name, own))

    def _explain_map_games(self) -> None:
        words = (
            "On the Zone map tab, generate or open a map. Then choose “Use this map as a board” in the File menu. "
            "Its zones become the places that tokens are dealt to."
        )
        go = self._tab.context.actions["zones_tab"].trigger
        tell(self._tab, "Make a game from a map", words, [("Go to the Zone map", go)])

    def _ask_to_delete(self, name: str, path: Path) -> None:
        words = "Its file cannot be brought back. Saved set-ups have their own copy of it, and still open."
        delete = partial(self._choice.delete, path)
        tell(self._tab, f"Delete {quoted(name)}?", words, [("Delete", delete)], is_final=True)
