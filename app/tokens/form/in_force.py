"""The Add a rule button, and the rules in force as sentences that can be changed or lifted."""

import html
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QWidget

from app.tokens.board.range_dialog import RangeDialog
from app.tokens.board.rule_dialog import RuleDialog
from app.tokens.document.deal_commands import DealCommands
from app.tokens.document.deal_document import DealDocument
from app.widgets.controls import (
    STRETCH,
    button,
    column,
    delete_widgets,
    icon_button,
    label,
    order_tabs,
    panel,
    plain_caption,
    row,
    set_role,
)
from engine.tokens.problems import rule_fault
from engine.tokens.restrictions import Restriction, restrictions_of
from engine.tokens.settings import DealSettings


class InForce(QWidget):
    def __init__(self, document: DealDocument) -> None:
        super().__init__()
        self._document, self._commands = document, DealCommands(document)
        self._settings: DealSettings | None = None
        self.restrictions: list[Restriction] = []
        self._faults: list[str] = []
        self.add_button = button("Add a rule…", "Keep tokens apart, share them out fairly, or limit a place", self._add)
        tip = "Put the game’s own rules in force again, and no others"
        self.usual_button = button("Back to the usual rules", tip, self._commands.restore_usual_rules)
        self.clear_button = icon_button(
            "close", "Lift all", "Lift every rule. The game’s file stays as it is.", self._lift_all
        )
        set_role(self.clear_button, "quiet").setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self._list, self._regions = column(spacing=4), QMenu(self)
        self.heading = label("In force", "heading")
        title = row(self.heading, STRETCH, self.clear_button)
        self._box = panel(column(title, self._list, margin=(9, 4, 3, 6), spacing=2), "info")
        self.setLayout(column(self.add_button, self._box, self.usual_button, spacing=8))
        self._box.hide()
        self.usual_button.hide()

    def follow(self, settings: DealSettings) -> None:
        if settings is self._settings:
            return
        self._settings = settings
        self.usual_button.setVisible(bool(settings.game.rules) and self._document.form.rules is not None)
        restrictions = restrictions_of(settings)
        # The last of several may have scrolled out of sight.
        self.heading.setText(f"In force ({len(restrictions)})" if restrictions[1:] else "In force")
        faults = [rule_fault(settings, each.rule) if each.rule else "" for each in restrictions]
        if (restrictions, faults) == (self.restrictions, self._faults):
            return
        self.restrictions, self._faults = restrictions, faults
        delete_widgets(self._list)
        for restriction, fault in zip(restrictions, faults, strict=True):
            self._list.addWidget(self._row(restriction, fault))
        self._box.setVisible(bool(restrictions))
        order_tabs(self.parentWidget() or self)

    def change(self, restriction: Restriction) -> None:
        if not (settings := self._settings):
            return
        ranges, game = restriction.ranges, settings.game
        if restriction.rule or len(ranges) == 1:
            RuleDialog(self, self._commands, settings, replaced=restriction.rule or ranges[0])
            return
        # Pins and vetoes share a sentence, so a menu asks which region is meant.
        self._regions.clear()
        for code in dict.fromkeys(each.region for each in ranges):
            self._regions.addAction(plain_caption(game.by_code[code].name), partial(self._change_region, code))
        if self._regions.actions()[1:]:
            self._regions.popup(QCursor.pos())
        else:
            self._regions.actions()[0].trigger()

    def _change_region(self, code: str) -> None:
        if self._settings:
            RangeDialog(self, self._document, self._settings, code)

    def _row(self, restriction: Restriction, fault: str) -> QWidget:
        words = label(wrap=True)
        words.setTextFormat(Qt.TextFormat.RichText)
        words.setText(f'{html.escape(restriction.sentence)} <a href="change">Change</a>')
        words.setTextInteractionFlags(
            Qt.TextInteractionFlag.LinksAccessibleByMouse | Qt.TextInteractionFlag.LinksAccessibleByKeyboard
        )
        words.setAccessibleName(f"Change: {restriction.label}")
        words.linkActivated.connect(lambda: self.change(restriction))
        name, tip = f"Lift: {plain_caption(restriction.label)}", "Lift this rule. Undo brings it back."
        lift = set_role(icon_button("close", name, tip, partial(self._commands.lift, [restriction])), "quiet")
        texts = column(words, *([label(fault, "alert", wrap=True)] if fault else []), spacing=2)
        line = row(texts, lift, spacing=0, grow=texts)
        line.setAlignment(lift, Qt.AlignmentFlag.AlignTop)
        return panel(line)

    def _add(self) -> None:
        self._document.when_tokens_chosen(partial(RuleDialog, self, self._commands))

    def _lift_all(self) -> None:
        self._commands.lift(self.restrictions)
