"""The editor's state: the draft with its undo steps, and the game that was last read from it. Widgets watch it."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from app.services.jobs import Jobs
from app.tokens.game_editor.draft import GameDraft
from app.tokens.game_editor.preview import Canvas, DraftPreview, preview
from app.tokens.pictures.colours import colours_of_groups
from engine.tokens.games.game import Game
from engine.tokens.games.mistakes import REGION, Mistake
from engine.tokens.games.naming import lookup_key

_MOST_STEPS = 1000


class Session(QObject):
    changed = Signal()
    # A moment after a change, `shown` has caught up with it.
    was_read = Signal()
    row_changed = Signal()
    renaming_changed = Signal()

    def __init__(self, jobs: Jobs, draft: GameDraft, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self._lane = jobs, f"game preview {id(self)}"
        self._steps, self._position = [draft], 0
        self._typing_in: Hashable = None
        self.original, self._canvas = draft, Canvas()
        self.shown: DraftPreview | None = None
        # The current one, in the table and on the board.
        self.row = 0
        # A group, and the new name that is being typed for it. The draft takes that only once it is finished.
        self.renaming: tuple[str, str] | None = None
        self._read()

    @property
    def draft(self) -> GameDraft:
        return self._steps[self._position]

    @property
    def is_changed(self) -> bool:
        """Colours that only stay as they were shown are no change."""
        if replace(self.draft, group_colours=self.original.group_colours) != self.original:
            return True
        return self._colours_of(self.draft) != self._colours_of(self.original)

    @property
    def mistakes(self) -> list[Mistake]:
        """To mark. A table that is still empty is not marked, though it cannot be saved."""
        if not self.shown:
            return []
        is_blank = not self.shown.draft.free_row()
        return [each for each in self.shown.reading.mistakes if not (is_blank and each.part == REGION)]

    def change(self, draft: GameDraft, typing_in: Hashable = None) -> None:
        """The changes that are typed in one field, one after another, are one undo step."""
        if draft == self.draft:
            return
        if typing_in is None or typing_in != self._typing_in:
            self._position += 1
            draft = self.with_colours_settled(draft)
        self._steps[self._position :] = [draft]
        del self._steps[:-_MOST_STEPS]
        self._position, self._typing_in = len(self._steps) - 1, typing_in
        self._announce()

    def with_colours_settled(self, draft: GameDraft) -> GameDraft:
        """Default colours are shared out in the order of the names, so a new group would shift the others'."""
        shown = colours_of_groups(self.shown.reading.game) if self.shown else {}
        settled = {lookup_key(name): colour for name, colour in shown.items()}
        return replace(draft, group_colours={**settled, **draft.group_colours})

    def note_renaming(self, renaming: tuple[str, str] | None) -> None:
        if renaming != self.renaming:
            self.renaming = renaming
            self.renaming_changed.emit()

    def end_typing(self) -> None:
        self._typing_in = None

    def take_back_typing(self, typing_in: Hashable) -> None:
        if self._typing_in == typing_in:
            self.step(-1)
            del self._steps[self._position + 1 :]

    def can_step(self, by: int) -> bool:
        return 0 <= self._position + by < len(self._steps)

    def step(self, by: int) -> None:
        if self.can_step(by):
            self._position, self._typing_in = self._position + by, None
            self._announce()

    def start_over(self, draft: GameDraft) -> None:
        """With one that has never been saved, whatever the editor was opened on."""
        self._steps, self._position, self._typing_in, self.original = [draft], 0, None, GameDraft()
        self._announce()

    def go_to_row(self, row: int) -> None:
        if row != self.row:
            self.row = row
            self.row_changed.emit()

    def draw_on(self, canvas: Canvas) -> None:
        if canvas != self._canvas:
            self._canvas = canvas
            self._read()

    def close(self) -> None:
        self._jobs.cancel_lane(self._lane)

    def _colours_of(self, draft: GameDraft) -> dict[str, str]:
        game = self.shown.reading.game if self.shown else Game(())
        pairs = ((name, draft.group_colours.get(lookup_key(name))) for name in game.groups)
        chosen = tuple((name, colour) for name, colour in pairs if colour)
        return colours_of_groups(replace(game, look=replace(game.look, group_colours=chosen)))

    def _announce(self) -> None:
        self._read()
        self.changed.emit()

    def _read(self) -> None:
        work = partial(preview, self.draft, self._canvas)
        self._jobs.start("", work, self._show, lane=self._lane, queue="game preview")

    def _show(self, shown: DraftPreview) -> None:
        self.shown = shown
        self.was_read.emit()
