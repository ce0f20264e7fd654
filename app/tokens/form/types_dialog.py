"""Names the token types for an evening, with the number and the value of each. The game's file stays as it is."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from app.tokens.document.deal_commands import DealCommands, TypedType
from app.tokens.document.deal_document import DealDocument
from app.widgets.controls import STRETCH, column, described, icon_button, label, order_tabs, row, scrolling
from app.widgets.dialogs import Dialog
from app.widgets.fields import Banner, NumberBox, report_cut_text
from engine.text.names import tidy
from engine.text.phrases import quoted
from engine.tokens.games.naming import MAX_NAME_LENGTH, type_name_fault
from engine.tokens.games.token_types import MAX_TOKENS, MAX_TYPES, MAX_VALUE, Noun, usual_count

_BLANK_ROWS = 3


class TypeRow(QWidget):
    def __init__(self, typed: TypedType, shown_name: str, *, is_the_games: bool) -> None:
        super().__init__()
        self._earlier_name = typed.name
        self.name = QLineEdit(shown_name, maxLength=MAX_NAME_LENGTH, placeholderText="Such as wood, or 3 cubes")
        tip = "The game editor renames the game’s own types" if is_the_games else "What these tokens are called"
        described(self.name, "Name", tip).setDisabled(is_the_games)
        report_cut_text(self.name)
        self.number = NumberBox("How many", "How many of them to deal", 0, MAX_TOKENS)
        self.number.setFixedWidth(self.fontMetrics().horizontalAdvance("How many") + 12)
        self.number.setValue(typed.number)
        self.value = NumberBox("Value", "What one is worth, if a rule is to make values even", 0, MAX_VALUE)
        self.value.setValue(typed.value)
        self.remove_button = icon_button("close", "Take out", "Take this type out", self.hide)
        self.setLayout(row(self.name, self.number, self.value, self.remove_button, grow=self.name))

    def typed(self) -> TypedType:
        name = tidy(self.name.text()) if self.name.isEnabled() else self._earlier_name
        return TypedType(name, self.number.whole(), self.value.whole(), self._earlier_name)


class TypesDialog(Dialog):
    def __init__(self, parent: QWidget, document: DealDocument, then: Callable[[], object]) -> None:
        """Open it only once the game has loaded. `then` is called when the types are in the form."""
        super().__init__(parent, "Token types")
        assert document.sources.current
        settings = replace(document.form, players=0).settings(document.sources.current)
        self._commands, self._settings, self._then = DealCommands(document), settings, then
        self.rows: list[TypeRow] = []
        self._list, self.problem = column(spacing=4), Banner("error")
        self._lines = scrolling(column(self._list, STRETCH, spacing=0))
        for index in () if document.has_no_types else settings.listed_indexes:
            token = settings.types[index]
            typed = TypedType(token.name, settings.counts[index], token.value)
            self._add_row(TypeRow(typed, token.noun.many, is_the_games=index < len(settings.game.types)))
        for _ in range(1 if self.rows else _BLANK_ROWS):
            self._add_blank_row()
        first, titles = self.rows[0], [label(text, "soft") for text in ("Name", "How many", "Value", "")]
        for title, field in zip(titles[1:], (first.number, first.value, first.remove_button), strict=True):
            title.setFixedWidth(max(field.sizeHint().width(), field.minimumWidth()))
        self._list.insertLayout(0, row(*titles, grow=titles[0]))
        about = "These are for this evening: the game’s file stays as it is."
        buttons = self.button_row(self.stay_button("Use these", self._confirm, is_default=True))
        buttons.insertWidget(0, self.stay_button("Add a type", self._add_type))
        self.open_with(label(about, "soft", wrap=True), self._lines, self.problem, buttons, grow=self._lines, width=500)
        self.fit_to(self._lines)
        order_tabs(self)
        next(each.name for each in self.rows if not each.name.text()).setFocus()

    def _add_row(self, line: TypeRow) -> None:
        self.rows.append(line)
        self._list.addWidget(line)

    def _add_blank_row(self) -> None:
        number = usual_count(self._settings.game.spaces, _BLANK_ROWS)
        self._add_row(TypeRow(TypedType("", number, 0), "", is_the_games=False))

    def _add_type(self) -> None:
        self._add_blank_row()
        self.rows[-1].show()
        self.fit_to(self._lines)
        order_tabs(self)
        self.rows[-1].name.setFocus()
        QTimer.singleShot(0, self, partial(self._lines.ensureWidgetVisible, self.rows[-1]))

    def _confirm(self) -> None:
        rows = [each for each in self.rows if not each.isHidden() and each.typed().name]
        if fault := self._fault(rows):
            self.problem.say(fault)
            self.fit_to(self._lines)
        else:
            self.accept()
            self._commands.set_types([each.typed() for each in rows])
            self._then()

    def _fault(self, rows: list[TypeRow]) -> str:
        types = [each.typed() for each in rows]
        if not types:
            return "No type has a name. Type at least one."
        for place, (line, typed) in enumerate(zip(rows, types, strict=True)):
            if fault := type_name_fault(typed.name):
                return fault
            if typo := line.number.problem or line.value.problem:
                return f"For {quoted(typed.name)}: {typo}"
            noun = Noun.of_plural(typed.name)
            if any(noun.matches(each.name) or Noun.of_plural(each.name).matches(typed.name) for each in types[:place]):
                return f"Two types are called {quoted(typed.name)}. Rename one, or take it out."
        on_top = {each.name for each in self._settings.types if each.is_on_top}
        if (dealt := sum(bool(each.number) for each in types if each.name not in on_top)) > MAX_TYPES:
            return f"That makes {dealt} token types. The limit is {MAX_TYPES}, so take some out."
        return ""
