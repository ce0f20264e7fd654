"""The part of the form that appears with the first deal, and the list of what is in force."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from app.tokens.document.deal_commands import DealCommands
from app.tokens.document.deal_document import DealDocument
from app.widgets.controls import (
    STRETCH,
    button,
    column,
    delete_widgets,
    icon_button,
    label,
    panel,
    plain_caption,
    row,
    rule,
)
from app.widgets.keys import spelled
from engine.tokens.games.token_types import capitalised
from engine.tokens.restrictions import Restriction, ranges_of, restrictions_of
from engine.tokens.settings import DealSettings


class RestrictionList(QWidget):
    def __init__(self, commands: DealCommands) -> None:
        super().__init__()
        self._commands = commands
        self.restrictions: list[Restriction] = []
        self._list = column(spacing=4)
        self.clear_button = button("Clear all", "Drop every pin, veto and range", self._clear_all)
        title = row(label("In force", "heading"), STRETCH, self.clear_button)
        self.setLayout(column(panel(column(title, self._list, margin=(9, 6, 6, 6), spacing=2), "info")))
        self.hide()

    def follow(self, settings: DealSettings) -> None:
        if (restrictions := restrictions_of(settings)) == self.restrictions:
            return
        self.restrictions = restrictions
        delete_widgets(self._list)
        for restriction in restrictions:
            self._list.addWidget(self._row(restriction))
        self.setVisible(bool(restrictions))

    def _row(self, restriction: Restriction) -> QWidget:
        words = label(capitalised(restriction.label), wrap=True)
        name = f"Clear: {plain_caption(restriction.label)}"
        clear = icon_button("close", name, "Clear this", partial(self._commands.clear, restriction.ranges))
        return panel(row(words, clear, spacing=2, grow=words))

    def _clear_all(self) -> None:
        self._commands.clear(ranges_of(self.restrictions))


class RangesPanel(QWidget):
    def __init__(self, document: DealDocument, commands: DealCommands, save: Callable[[], object]) -> None:
        super().__init__()
        self._document, self._commands = document, commands
        # It stands apart, since ranges can be in force before any deal.
        self.in_force = RestrictionList(commands)
        self.hint = label(role="soft", wrap=True)
        self.redeal_button = button("Re-deal", "Deal one token type again, and keep the others", lambda: None)
        self.redeal_button.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(partial(self._offer_types, menu))
        self.save_button = button("Save…", f"Keep this set-up, with a name and notes ({spelled('Ctrl+S')})", save)
        tip = "Deal again, with no token where it stood in the newest saved set-up of this game, or else on screen"
        self.unlike_button = button("Not like the last game", tip, commands.avoid_last_game)
        self.setLayout(column(rule(), self.hint, row(self.redeal_button, self.save_button), self.unlike_button))
        document.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        document, settings = self._document, self._document.settings
        self.setVisible(bool(document.result or document.library.entries))
        self.save_button.setEnabled(document.result is not None)
        if settings:
            self.in_force.follow(settings)
            self.hint.setHidden(bool(settings.ranges))
            self.redeal_button.setEnabled(self._commands.dealt is not None and len(settings.types) > 1)
            self.hint.setText(f"Click any {settings.game.words.region.one} to pin it, veto it or give it a range.")

    def _offer_types(self, menu: QMenu) -> None:
        menu.clear()
        for type_index, token in enumerate(self._document.settings.types if self._document.settings else ()):
            menu.addAction(plain_caption(f"Only the {token.noun.many}"), partial(self._commands.redeal, type_index))
