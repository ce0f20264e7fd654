"""The game editor: the game's parts on the left, its board on the right, and its way in and out of files."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from app.services.jobs import OnError, OnResult
from app.tokens.editor_autosave import EditorAutosave, Recovered
from app.tokens.game_editor.board_side import BoardSide
from app.tokens.game_editor.document import GameDocument
from app.tokens.game_editor.draft import GameDraft
from app.tokens.game_editor.form_side import FormSide
from app.tokens.game_editor.pasting import Paster
from app.tokens.game_editor.picture_import import image_filter, import_picture
from app.tokens.game_editor.reading import Reading, read_draft
from app.tokens.game_editor.saving import UNSAVED_GAME, FileChangedError, OwnFile, UnsavedGame, name_of_copy, save_game
from app.widgets.controls import button, column, icon_button, label, order_tabs, panel, row
from app.widgets.dialogs import Choice, EditorDialog, dropped_files, tell
from app.widgets.fields import Banner
from app.widgets.keys import spelled
from app.widgets.tab import Context
from engine.errors import GroundplanError
from engine.files.tables import TABLE_SUFFIXES
from engine.text.escaping import file_stem
from engine.text.phrases import counted, quoted
from engine.tokens.games.appearance import GamePicture
from engine.tokens.games.game import Game
from engine.tokens.games.game_file import GAME_SUFFIX, write_game
from engine.tokens.games.mistakes import distinct

T = TypeVar("T")

_MOST_MISTAKES_SHOWN = 5
_FORM_WIDTH = 640


class GameEditor(EditorDialog):
    saved = Signal(object)  # the file's Path

    def __init__(
        self,
        parent: QWidget,
        context: Context,
        game: Game | None,
        path: Path | None,
        picture: Path | None = None,
        order: Sequence[str] = (),
        recovered: Recovered | None = None,
    ) -> None:
        """`path` is the user's own game file, to write over. Without one, saving adds a game to their folder."""
        super().__init__(parent, "Edit the game" if game else "New game")
        self._context, self._jobs = context, context.services.jobs
        self._own = OwnFile.as_it_is(path) if path else None
        self._picture_lane = f"game picture {id(self)}"
        if game and not path:
            game = replace(game, name=name_of_copy(game.name))
        draft = GameDraft.of(game, order) if game else GameDraft()
        self.document = GameDocument(self._jobs, draft, self)
        self._autosave = EditorAutosave(context.services, UNSAVED_GAME)
        self.form, self.board = FormSide(self.document), BoardSide(self.document)
        self.paster = Paster(self, self._jobs, self.document, self.form)
        self.loading = Banner("warning")
        self.status = label(role="soft", wrap=True)
        self._lay_out()
        self._connect()
        if recovered:
            self._resume(recovered)
        else:
            self._autosave.find_recovered(self._offer)
        if picture:
            self.use_picture(picture)

    def _lay_out(self) -> None:
        self.undo_button = icon_button("undo", "Undo", f"Undo ({spelled('Ctrl+Z')})", partial(self._step, -1))
        self.redo_button = icon_button("redo", "Redo", f"Redo ({spelled('Ctrl+Shift+Z')})", partial(self._step, 1))
        tip = f"Keep it among your games, and play it ({spelled('Ctrl+S')})"
        self.save_button = button("Save and play", tip, self._save, "primary")
        self.save_button.setShortcut(QKeySequence.StandardKey.Save)
        share = button("Share…", "Write the whole game, picture included, to one file to pass on", self._share)
        cancel = button("Cancel", "Close the editor without saving", self.reject)
        form = panel(column(self.form, margin=10), "card")
        board = panel(column(self.loading, self.board, margin=10, grow=self.board), "card")
        form.setFixedWidth(
            max(form.minimumSizeHint().width(), self.fontMetrics().horizontalAdvance("0") * 80, _FORM_WIDTH)
        )
        body = row(form, board, spacing=8, grow=board)
        foot = row(self.undo_button, self.redo_button, self.status, share, self.save_button, cancel, grow=self.status)
        self._follow()
        self.open_with(body, foot, grow=body, width=1340, height=760)
        order_tabs(self)
        self.form.table.setFocus()

    def _connect(self) -> None:
        QShortcut(QKeySequence.StandardKey.Undo, self, partial(self._step, -1))
        QShortcut(QKeySequence.StandardKey.Redo, self, partial(self._step, 1))
        self.document.changed.connect(self._follow)
        self.document.changed.connect(self._write_autosave)
        self.document.renaming_changed.connect(self._write_autosave)
        self.board.picture_asked.connect(self._ask_for_picture)
        self.board.region_added.connect(self.form.type_name)
        self.board.region_picked.connect(self.form.show_regions)
        self.finished.connect(self._stop_work)

    def reject(self) -> None:
        def discard() -> None:
            self._autosave.discard()
            super(GameEditor, self).reject()

        if not self.isEnabled():  # It is being saved.
            return
        self.form.end_typing()
        if self.document.is_changed:
            words = f"{quoted(self.document.draft.name)} has changes that are not saved."
            tell(self, "Save the game?", words, [("Save", self._save), ("Don’t save", discard)], dismiss="Keep editing")
        else:
            discard()

    def dropEvent(self, event: QDropEvent) -> None:
        for path in dropped_files(event):
            if path.suffix.lower() in TABLE_SUFFIXES:
                self.paster.add_file(path)
            else:
                self.use_picture(path)

    def use_picture(self, path: Path) -> None:
        def show(picture: GamePicture) -> None:
            self.loading.say("")
            self.document.change(self.document.draft.with_picture(picture))

        def refuse(error: GroundplanError) -> None:
            self.loading.say("")
            tell(self, "The picture cannot be used", error)

        self.loading.say(f"Reading {quoted(path.name)}…", "Stop", self._stop_picture)
        self._jobs.start("", partial(import_picture, path), show, refuse, lane=self._picture_lane, queue="game picture")

    def _stop_picture(self) -> None:
        self._jobs.cancel_lane(self._picture_lane)
        self.loading.say("")

    def _ask_for_picture(self) -> None:
        self._context.files.to_open(self, "Choose a picture of the board", image_filter(), self.use_picture)

    def _follow(self) -> None:
        self.undo_button.setEnabled(self.document.history.can_move(-1))
        self.redo_button.setEnabled(self.document.history.can_move(1))
        self.status.setText("")

    def _step(self, by: int) -> None:
        self.form.end_typing()
        self.document.step(by)

    def _stop_work(self) -> None:
        self.form.end_typing()
        self.document.close()
        self._jobs.cancel_lane(self._picture_lane)

    def _write_autosave(self) -> None:
        draft, renaming = self.document.draft, self.document.renaming
        if self.document.is_changed or renaming:
            picture = draft.picture.data if draft.picture else b""
            self._autosave.save(UnsavedGame(draft, self._own, renaming).record, picture)
        else:
            self._autosave.discard()

    def _offer(self, found: list[Recovered]) -> None:
        if found and isValid(self) and self.isVisible():
            self._autosave.offer(self, found[0], self._resume)

    def _resume(self, recovered: Recovered) -> None:
        draft, self._own, renaming = recovered.content
        self._stop_picture()
        self._autosave.adopt(recovered)
        self.document.start_over(draft)
        if renaming:
            with suppress(GroundplanError):  # What was typed so far is no name.
                self.document.change(draft.with_group_renamed(*renaming))

    def _with_valid_game(self, refusal: str, then: Callable[[Game], object]) -> None:
        """Reads the draft anew, since the preview may lag behind the last key press."""

        def judge(reading: Reading) -> None:
            if not (mistakes := distinct(reading.mistakes)):
                then(reading.game_in_row_order)
                return
            lines = [mistake.located("Row") for mistake in mistakes[:_MOST_MISTAKES_SHOWN]]
            lines += [f"There are {counted(len(mistakes), 'mistake')} in all."] if mistakes[len(lines) :] else []
            self.form.go_to(mistakes[0])
            tell(self, refusal, "\n\n".join(lines))

        self.form.end_typing()
        if self._jobs.is_busy(self._picture_lane):
            tell(self, refusal, "Its picture is still being read. Try again in a moment.")
            return
        draft = self.document.draft
        self._run_disabled(lambda: read_draft(draft), judge, partial(tell, self, refusal))

    def _save(self) -> None:
        self._with_valid_game("The game cannot be saved yet", lambda game: self._write(game, self._own))

    def _write(self, game: Game, own: OwnFile | None) -> None:
        def done(path: Path) -> None:
            self._autosave.discard()
            self.accept()
            self.saved.emit(path)

        def refuse(error: GroundplanError) -> None:
            if own and isinstance(error, FileChangedError):
                choices: list[Choice] = [
                    ("Save mine as another game", partial(self._write, game, None)),
                    ("Replace the file with mine", lambda: self._write(game, OwnFile.as_it_is(own.path))),
                ]
                tell(self, "The file has changed", error, choices)
            else:
                words = f"{error}\n\nIt is all still here. “Share…” saves it anywhere else."
                tell(self, "The game was not saved", words)

        self._run_disabled(partial(save_game, game, self._context.services.folders.games, own), done, refuse)

    def _share(self) -> None:
        def write(game: Game, path: Path) -> None:
            def done(_: object) -> None:
                if self._own and self._own.path == path:
                    self._own = OwnFile.as_it_is(path)
                self.status.setText(f"The whole game is in {path}")

            self._run_disabled(partial(write_game, game, path), done, partial(tell, self, "The game was not shared"))

        def ask(game: Game) -> None:
            stem = file_stem(game.name, "game")
            self._context.files.to_save(self, "Share the game", stem, GAME_SUFFIX, partial(write, game))

        self._with_valid_game("The game cannot be shared yet", ask)

    def _run_disabled(self, work: Callable[[], T], then: OnResult[T], refuse: OnError) -> None:
        """Nothing can be typed meanwhile, since it would not be in the file."""
        focused = self.focusWidget()

        def is_open_again() -> bool:
            if not isValid(self):
                return False
            self.setEnabled(True)
            if focused and isValid(focused):
                focused.setFocus()
            return True

        self.setEnabled(False)
        self._jobs.start(
            "",
            lambda _: work(),
            lambda result: is_open_again() and then(result),
            lambda error: is_open_again() and refuse(error),
            on_cancel=is_open_again,
            queue="saving a game",
        )
