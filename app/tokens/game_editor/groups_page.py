"""The groups that the regions name, each with its colour and a name to change."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from app.tokens.game_editor.colour_menu import ColourMenu, swatch_button
from app.tokens.game_editor.document import GameDocument
from app.tokens.pictures.colours import colours_of_groups
from app.widgets.controls import STRETCH, column, described, label, row, scrolling
from app.widgets.fields import FormLine
from app.widgets.legend import colour_icon
from engine.errors import GroundplanError
from engine.text.phrases import counted, quoted
from engine.tokens.games.colour_words import GROUND_COLOURS
from engine.tokens.games.game import MAX_GROUPS, Game
from engine.tokens.games.token_types import capitalised

# More than the limit, so that groups past it can be merged here.
_MOST_LINES = 2 * MAX_GROUPS


class GroupLine(QWidget):
    def __init__(self, document: GameDocument, refuse: Callable[[str], object]) -> None:
        super().__init__()
        self._document, self._refuse = document, refuse
        self.group, self._colour = "", ""
        self.colour_button = swatch_button("", "", self._choose_colour)
        self.name: QLineEdit = FormLine()
        self._size = label(role="soft")
        self._size.setMinimumWidth(self.fontMetrics().horizontalAdvance("00 territories, 000 spaces"))
        self.setLayout(row(self.colour_button, self.name, self._size, spacing=8, grow=self.name))
        # Not at each key: on its way, a name could pass through another group's and merge with it.
        self.name.editingFinished.connect(self.rename)
        self.name.textEdited.connect(lambda text: document.note_renaming((self.group, text)))

    def show_group(self, game: Game, group: str, colour: str) -> None:
        if group != self.group or not self.name.isModified():
            self.name.setText(group)
        self.group, self._colour, regions = group, colour, game.regions_of(group)
        described(self.name, f"{group} name", "Type to rename it everywhere. Another one’s name merges the two.")
        described(self.colour_button, f"{group} colour", f"Choose the colour of {group}").setIcon(colour_icon(colour))
        spaces = counted(sum(region.spaces for region in regions), "space")
        self._size.setText(f"{self._document.draft.words.region.counted(len(regions))}, {spaces}")

    def rename(self) -> None:
        is_edited, typed = self.name.isModified(), self.name.text()
        self.name.setModified(False)
        if is_edited and typed != self.group:
            try:
                draft = self._document.with_colours_settled(self._document.draft)
                self._document.change(draft.with_group_renamed(self.group, typed))
            except GroundplanError as error:
                self.name.setText(self.group)
                self._refuse(str(error))
        if is_edited:
            self._document.note_renaming(None)

    def _choose_colour(self) -> None:
        def recolour(colour: str) -> None:
            self._document.change(self._document.draft.with_group_colour(group, colour))

        group = self.group
        ColourMenu(self, GROUND_COLOURS, self._colour, recolour).open_under(self.colour_button)


class GroupsPage(QWidget):
    def __init__(self, document: GameDocument, refuse: Callable[[str], object]) -> None:
        super().__init__()
        self._document, self._refuse = document, refuse
        self.lines: list[GroupLine] = []
        self._advice, self._list = label(role="soft", wrap=True), column(spacing=2)
        groups = scrolling(column(self._list, STRETCH, margin=(0, 0, 4, 0)))
        self.setLayout(column(self._advice, groups, margin=(4, 8, 0, 0), spacing=8, grow=groups))
        document.preview_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        """The lines are kept up only while they are in sight, since making them would slow the editor's opening."""
        self._follow()

    def end_typing(self) -> None:
        for line in self.lines:
            line.rename()

    def _follow(self) -> None:
        if not (self._document.preview and self.isVisible()):
            return
        game, words = self._document.preview.reading.game, self._document.draft.words
        # In the table's order, so that a line stays where it is when it is renamed.
        regions = self._document.preview.reading.game_in_row_order.regions
        groups = list(dict.fromkeys(group for region in regions for group in region.groups))[:_MOST_LINES]
        colours = colours_of_groups(game)
        while len(self.lines) < len(groups):
            self.lines.append(line := GroupLine(self._document, self._refuse))
            self._list.addWidget(line)
        for place, line in enumerate(self.lines):
            line.setVisible(place < len(groups))
            if place < len(groups):
                line.show_group(game, groups[place], colours[groups[place]])
        self._advice.setText(
            f"Balanced Random shares tokens evenly among the {words.group.many}. To make one, type its name in "
            f"the column {quoted(capitalised(words.group.many))} of the table."
            + ("" if groups else " A game also works without any.")
        )
