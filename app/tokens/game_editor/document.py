"""The game editor's document, which its widgets watch: the draft, its undo history, and a preview of the game."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from app.services.history import History
from app.services.jobs import Jobs
from app.tokens.game_editor.draft import GameDraft
from app.tokens.game_editor.neighbours import with_names_joined, with_pairs
from app.tokens.game_editor.preview import Canvas, DraftPreview, preview
from app.tokens.pictures.colours import colours_of_groups
from engine.tokens.games.game import Game
from engine.tokens.games.mistakes import REGION, Mistake
from engine.tokens.games.naming import lookup_key


class GameDocument(QObject):
    changed = Signal()
    # The preview is made on a worker, so this comes a moment after `changed`.
    preview_changed = Signal()
    row_changed = Signal()
    renaming_changed = Signal()

    def __init__(self, jobs: Jobs, draft: GameDraft, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self._lane = jobs, f"game preview {id(self)}"
        self.history = History(draft)
        self._typing_in: Hashable = None
        self.original, self._canvas = draft, Canvas()
        self.preview: DraftPreview | None = None
        # The selected region, in the table and on the board.
        self.row = 0
        # A group, and the new name that is being typed for it. The draft takes that only once it is finished.
        self.renaming: tuple[str, str] | None = None
        # Whether the board has lines between neighbours, and a click on it joins or parts them.
        self.shows_links = False
        self._update_preview()

    @property
    def draft(self) -> GameDraft:
        return self.history.current

    @property
    def is_changed(self) -> bool:
        """Whether there is anything to save. Default colours that `with_colours_settled` stored do not count."""
        if replace(self.draft, group_colours=self.original.group_colours) != self.original:
            return True
        return self._colours_of(self.draft) != self._colours_of(self.original)

    @property
    def mistakes(self) -> list[Mistake]:
        """The mistakes to highlight. An empty table is not highlighted, though it cannot be saved."""
        if not self.preview:
            return []
        is_blank = not self.preview.draft.free_row()
        return [each for each in self.preview.reading.mistakes if not (is_blank and each.part == REGION)]

    def change(self, draft: GameDraft, typing_in: Hashable = None) -> None:
        """The changes that are typed in one field, one after another, are one undo step."""
        if draft == self.draft:
            return
        merge = typing_in is not None and typing_in == self._typing_in
        self.history.add(draft if merge else self.with_colours_settled(draft), merge=merge)
        self._typing_in = typing_in
        self._notify()

    def with_colours_settled(self, draft: GameDraft) -> GameDraft:
        """Write down each group's colour. Defaults go by the order of the names, so a new group would shift them."""
        shown = colours_of_groups(self.preview.reading.game) if self.preview else {}
        settled = {lookup_key(name): colour for name, colour in shown.items()}
        return replace(draft, group_colours={**settled, **draft.group_colours})

    def with_borders_joined(self) -> GameDraft:
        """The draft with the neighbours that a board of US states has if it names none, so that they can be edited."""
        draft, shown = self.draft, self.preview
        if not shown or shown.reading.game.neighbour_pairs or not shown.reading.game.has_neighbours:
            return draft
        if any(row.joined or row.neighbours for row in draft.rows):
            return draft
        rows = shown.reading.rows
        # The preview may lag behind the draft.
        kept = {code for code, place in rows.items() if draft.row(place).label == shown.draft.row(place).label}
        pairs = ((code, other) for code in kept for other in shown.reading.game.neighbours[code] if other in kept)
        return with_pairs(draft, [(rows[code], rows[other]) for code, other in pairs])

    def note_renaming(self, renaming: tuple[str, str] | None) -> None:
        if renaming != self.renaming:
            self.renaming = renaming
            self.renaming_changed.emit()

    def end_typing(self) -> None:
        """Neighbours are joined only now, since a name on its way could pass through another region's."""
        was_typing, self._typing_in = self._typing_in is not None, None
        if was_typing and (joined := with_names_joined(self.draft)) != self.draft:
            self.history.add(joined, merge=True)
            self._notify()

    def revert_typing(self, typing_in: Hashable) -> None:
        if self._typing_in == typing_in:
            self.history.drop_last()
            self._typing_in = None
            self._notify()

    def step(self, by: int) -> None:
        if self.history.can_move(by):
            self.history.move(by)
            self._typing_in = None
            self._notify()

    def start_over(self, draft: GameDraft) -> None:
        """Replace everything with a recovered draft, which counts as unsaved."""
        self.history.reset(with_names_joined(draft))
        self._typing_in, self.original = None, GameDraft()
        self._notify()

    def go_to_row(self, row: int) -> None:
        if row != self.row:
            self.row = row
            self.row_changed.emit()

    def draw_on(self, canvas: Canvas) -> None:
        if canvas != self._canvas:
            self._canvas = canvas
            self._update_preview()

    def show_links(self, shows_links: bool) -> None:
        self.shows_links = shows_links
        self._update_preview()

    def close(self) -> None:
        self._jobs.cancel_lane(self._lane)

    def _colours_of(self, draft: GameDraft) -> dict[str, str]:
        game = self.preview.reading.game if self.preview else Game(())
        pairs = ((name, draft.group_colours.get(lookup_key(name))) for name in game.groups)
        chosen = tuple((name, colour) for name, colour in pairs if colour)
        return colours_of_groups(replace(game, look=replace(game.look, group_colours=chosen)))

    def _notify(self) -> None:
        self._update_preview()
        self.changed.emit()

    def _update_preview(self) -> None:
        work = partial(preview, self.draft, self._canvas, self.shows_links, self.preview)
        self._jobs.start("", work, self._set_preview, lane=self._lane, queue="game preview")

    def _set_preview(self, shown: DraftPreview) -> None:
        self.preview = shown
        self.preview_changed.emit()
