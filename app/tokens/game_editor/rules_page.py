"""The game's usual rules as sentences."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from app.tokens.board.rule_dialog import RuleDialog
from app.tokens.document.deal_commands import differs_only_in_numbers
from app.tokens.game_editor.document import GameDocument
from app.tokens.game_editor.preview import DraftPreview
from app.widgets.controls import STRETCH, button, column, described, icon_button, label, row
from app.widgets.dialogs import tell
from app.widgets.theme import theme_colour
from engine.tokens.games.mistakes import RULE
from engine.tokens.games.rules import Rule, TokenRange

_ADVICE = "Every deal of this game starts with these. On the Tokens tab, you can add and lift rules for one evening."


class RulesPage(QWidget):
    def __init__(self, document: GameDocument) -> None:
        super().__init__()
        self._document = document
        # What a click asked for while the preview lagged behind the draft.
        self._waiting: Callable[[DraftPreview], object] | None = None
        self._listed: object = None
        self.sentences = described(QListWidget(), "The usual rules", "")
        self.sentences.setWordWrap(True)
        self.sentences.setSpacing(3)
        self.sentences.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sentences.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.sentences.doubleClicked.connect(lambda: self._when_read(self._change))
        tip = "Such as tokens that are kept apart, or a range for one place"
        self.add_button = icon_button("add", "Add a rule", tip, lambda: self._when_read(self._add), with_text=True)
        self.change_button = button("Change…", "Change the selected rule", lambda: self._when_read(self._change))
        self.remove_button = button("Remove", "Remove the selected rule", self._remove)
        buttons = row(self.add_button, STRETCH, self.change_button, self.remove_button)
        parts = (label(_ADVICE, "soft", wrap=True), buttons, self.sentences)
        self.setLayout(column(*parts, margin=(4, 8, 0, 0), spacing=8, grow=self.sentences))
        document.preview_changed.connect(self._list_rules)

    def add_rule(self, rule: Rule, replaced: Rule | None, values: Mapping[str, int]) -> None:
        """RuleDialog calls it with the finished rule. `values` are by type name."""
        shown, draft = self._document.preview, self._document.draft
        assert shown
        for old, typed in zip(shown.reading.game.rules, shown.reading.rules, strict=True):
            if old != rule and (old == replaced or differs_only_in_numbers(old, rule)):
                draft = draft.without_rule(typed)
        for index, token in enumerate(shown.reading.game.types):
            if not draft.players and (value := values.get(token.name, token.value)) != token.value:
                draft = draft.with_type(index, value=str(value))
        self._document.change(draft.with_rule(rule, shown.reading.rows))

    def _when_read(self, then: Callable[[DraftPreview], object]) -> None:
        """The dialog must list the regions and types as they are now."""
        shown, self._waiting = self._document.preview, None
        if shown and shown.draft is self._document.draft:
            then(shown)
        else:
            self._waiting = then

    def _add(self, shown: DraftPreview) -> None:
        if shown.reading.game.regions:
            RuleDialog(self, self, shown.settings)

    def _change(self, shown: DraftPreview) -> None:
        if (place := self.sentences.currentRow()) >= 0:
            game = shown.reading.game
            rule, words = game.rules[place], shown.draft.words
            if isinstance(rule, TokenRange) and rule.is_group and rule.region not in game.groups:
                cause = f"No {words.region.one} is in its {words.group.one} any more. Remove the rule."
                tell(self, "This rule cannot be changed", cause)
            else:
                RuleDialog(self, self, shown.settings, replaced=rule)

    def _remove(self) -> None:
        if self._document.preview and (place := self.sentences.currentRow()) >= 0:
            self._document.change(self._document.draft.without_rule(self._document.preview.reading.rules[place]))

    def _faults(self) -> dict[object, str]:
        return {each.place: each.message for each in self._document.mistakes if each.part == RULE}

    def _list_rules(self) -> None:
        shown, faults = self._document.preview, self._faults()
        assert shown
        if (shown.sentences, faults) != self._listed:
            self._listed, current = (shown.sentences, faults), self.sentences.currentRow()
            self.sentences.clear()
            for place, sentence in enumerate(shown.sentences):
                item = QListWidgetItem(f"{place + 1}. {sentence}", self.sentences)
                if place in faults:
                    item.setForeground(theme_colour("error"))
            self.sentences.setCurrentRow(min(max(0, current), len(shown.sentences) - 1))
        self.add_button.setEnabled(bool(shown.reading.game.regions))
        for each in (self.change_button, self.remove_button):
            each.setEnabled(bool(shown.sentences))
        if self._waiting:
            self._when_read(self._waiting)
