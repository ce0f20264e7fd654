"""What the game deals: a share for each player, or token types, each with its icon, colour, names and number."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon, QPixmap, QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QWidget

from app.tokens.game_editor.colour_menu import ColourMenu, swatch_button
from app.tokens.game_editor.document import GameDocument
from app.tokens.game_editor.draft import DraftType, GameDraft, TypedNoun
from app.tokens.game_editor.draft_line import DraftLine, NounLines
from app.tokens.pictures.pieces import token_image
from app.widgets.controls import (
    STRETCH,
    check_box,
    column,
    combo_box,
    described,
    grid,
    icon_button,
    label,
    order_tabs,
    restyle,
    row,
    scrolling,
)
from app.widgets.legend import colour_icon
from engine.tokens.games.colour_words import PIECE_COLOURS
from engine.tokens.games.mistakes import TYPE, Mistake
from engine.tokens.games.token_types import ICONS, MAX_TYPES, MIN_PLAYERS, TokenType, capitalised

# What the fields of a row that is not in use hold.
_UNUSED = DraftType(TypedNoun(""), "#000000", ICONS[0])
_TITLES = ("Icon", "Colour", "Name for several", "For one", "How many")
_MORE_TITLES = ("Value", "Letters", "Fills", "Bare")
_ICON_PIXELS = 72


class TokenRow:
    def __init__(self, document: GameDocument, type_index: int) -> None:
        self._document, self._type_index = document, type_index
        self._name = name = f"Token type {type_index + 1}"
        self._drawn: object = None
        self.icon_button = swatch_button(f"{name}, icon", "Choose the picture on it", self._choose_icon)
        self.colour_button = swatch_button(f"{name}, colour", "Choose its colour", self._choose_colour)
        self.names = NounLines(
            document,
            name,
            lambda draft: self._of(draft).name,
            lambda draft, noun: draft.with_type(type_index, name=noun),
        )
        tip = "How many are dealt, unless you ask for another number. If it is empty, it suits the board’s size."
        self.count = self._line("count", "How many", tip)
        self.value = self._line("value", "Value", "What one is worth, as a whole number. A rule can even out values.")
        self.value.setPlaceholderText("0")
        self.text = self._line("text", "Letters", "A number or a few letters to show in place of the icon")
        self.fills = self._box("fills", "fills its space", "It colours its whole space, as terrain does")
        self.bare = self._box("is_bare", "bare", "No token of the second layer is put on it")
        self.remove_button = icon_button("close", f"Remove {name.lower()}", "Remove this type", self._remove)
        self.fields: dict[str, QLineEdit] = {"many": self.names.many, "one": self.names.one, "count": self.count}
        self.fields |= {"value": self.value, "text": self.text}
        self.widgets = (
            *(self.icon_button, self.colour_button, *self.fields.values()),
            *(self.fills, self.bare, self.remove_button),
        )

    def follow(self, *, shows_more: bool) -> None:
        draft = self._document.draft
        token = self._of(draft)
        hidden: list[QWidget] = [] if shows_more else [self.value, self.text, self.fills, self.bare]
        hidden += [self.bare] if token.is_on_top else []
        for widget in self.widgets:
            widget.setVisible(token is not _UNUSED and widget not in hidden)
        self.remove_button.setEnabled(token.is_on_top or sum(not each.is_on_top for each in draft.types) > 1)
        self.fills.setChecked(token.fills)
        self.bare.setChecked(token.is_bare)
        if (look := (token.colour, token.icon, token.text, token.fills, token.is_on_top)) != self._drawn:
            self._drawn = look
            self.colour_button.setIcon(colour_icon(token.colour))
            self.icon_button.setIcon(self._picture(token.icon, token.text))

    def _line(self, field: str, title: str, tip: str) -> DraftLine:
        line = DraftLine(
            self._document,
            f"{self._name}, {title.lower()}",
            tip,
            lambda draft: getattr(self._of(draft), field),
            lambda draft, text: draft.with_type(self._type_index, **{field: text}),
        )
        line.setFixedWidth(max(map(line.fontMetrics().horizontalAdvance, (title, "000000"))))
        return line

    def _box(self, field: str, title: str, tip: str) -> QCheckBox:
        box = described(QCheckBox(), f"{self._name}, {title}", tip)
        box.clicked.connect(lambda is_on: self._change(**{field: is_on}))
        return box

    def _of(self, draft: GameDraft) -> DraftType:
        return draft.types[self._type_index] if self._type_index < len(draft.types) else _UNUSED

    def _picture(self, icon: str, text: str = "") -> QIcon:
        own = self._of(self._document.draft)
        token = TokenType(own.name.noun, own.colour, icon, text=text, fills=own.fills, is_on_top=own.is_on_top)
        return QIcon(QPixmap.fromImage(token_image(token, self._type_index, _ICON_PIXELS)))

    def _change(self, **changes: object) -> None:
        self._document.change(self._document.draft.with_type(self._type_index, **changes))

    def _remove(self) -> None:
        self._document.change(self._document.draft.without_type(self._type_index))

    def _choose_icon(self) -> None:
        menu = QMenu(self.icon_button)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for icon in ICONS:
            action = menu.addAction(self._picture(icon), capitalised(icon), partial(self._change, icon=icon, text=""))
            action.setIconVisibleInMenu(True)
        menu.popup(self.icon_button.mapToGlobal(self.icon_button.rect().bottomLeft()))

    def _choose_colour(self) -> None:
        current = self._of(self._document.draft).colour
        menu = ColourMenu(self.colour_button, PIECE_COLOURS, current, lambda colour: self._change(colour=colour))
        menu.open_under(self.colour_button)


class TokensPage(QWidget):
    def __init__(self, document: GameDocument) -> None:
        super().__init__()
        self._document = document
        # By type index. They are made when first needed, and hidden while there is no such type.
        self.rows: list[TokenRow] = []
        self._layers: list[bool] = []
        counts = ((f"{each} players", each) for each in range(MIN_PLAYERS, MAX_TYPES + 1))
        tip = "With players, each gets a colour and an even share of the spaces, in place of the token types"
        self.players = combo_box("Players", tip, [("No players: deal the token types below", 0), *counts])
        self.players.activated.connect(self._choose_players)
        tip = f"A game has up to {MAX_TYPES} in each layer"
        self.add_button = icon_button("add", "Add a token type", tip, self._add, with_text=True)
        tip = "One token of the second layer is dealt onto each of the first that is not bare, as discs are on terrain"
        self.add_disc_button = icon_button("add", "Add one on top", tip, self._add_disc, with_text=True)
        self.more = check_box("Values, letters and layers", "Show more columns, and a second layer of tokens")
        self.more.clicked.connect(self._follow)
        self._unused_note = label(
            "The players share the whole board. The types below are for deals without players.", "soft", wrap=True
        )
        self._titles = [label(title, "column") for title in (*_TITLES, *_MORE_TITLES)]
        self._second_title = label("Second layer, dealt on top", "heading")
        self._second_title.setContentsMargins(0, 8, 0, 0)
        # Again, since the first titles scroll out of sight. Nothing on top is bare.
        self._second_titles = [label(title, "column") for title in (*_TITLES, *_MORE_TITLES[:-1])]
        self._table = grid(self._titles)
        self._table.setHorizontalSpacing(6)
        self._table.setVerticalSpacing(1)
        for title in ("Name for several", "For one"):
            self._table.setColumnStretch(_TITLES.index(title), 1)
        self._list = scrolling(column(self._table, STRETCH, margin=(0, 0, 4, 0)))
        for title_label in (self._second_title, *self._second_titles):  # They join the table later, or never.
            title_label.setParent(self)
        # Above the rows, so that the buttons stay under the pointer.
        tools = row(self.add_button, self.add_disc_button, STRETCH, self.more, spacing=2)
        players = row(label("Players", buddy=self.players), self.players, grow=self.players)
        self.setLayout(column(players, self._unused_note, tools, self._list, margin=(4, 8, 0, 0), grow=self._list))
        document.changed.connect(self._follow)
        document.preview_changed.connect(self._mark)

    def showEvent(self, event: QShowEvent) -> None:
        """The rows are kept up only while they are in sight, since making them would slow the editor's opening."""
        self._follow()
        self._mark()

    def go_to(self, mistake: Mistake) -> None:
        if isinstance(mistake.place, int) and mistake.place < len(self.rows):
            self._type_in(self.rows[mistake.place].fields.get(mistake.column))

    def _type_in(self, line: QLineEdit | None) -> None:
        if line:
            line.setFocus()
            line.selectAll()
            # The list has its new height only once it has been laid out again.
            QTimer.singleShot(0, line, lambda: self._list.ensureWidgetVisible(line))

    def _choose_players(self) -> None:
        self._document.change(replace(self._document.draft, players=self.players.currentData()))

    def _add(self) -> None:
        self._start(self._document.draft.with_new_type())

    def _add_disc(self) -> None:
        self._start(self._document.draft.with_new_disc())

    def _start(self, with_new_type: GameDraft) -> None:
        self._document.change(with_new_type)
        self._type_in(self.rows[len(with_new_type.types) - 1].names.many)

    def _follow(self) -> None:
        if not self.isVisible():
            return
        draft = self._document.draft
        if (layers := [each.is_on_top for each in draft.types]) != self._layers:
            self._layers = layers
            self._arrange()
        # What a game uses is never out of sight.
        uses_more = not all(each.is_plain for each in draft.types)
        self.more.setChecked(shows_more := uses_more or self.more.isChecked())
        self.more.setEnabled(not uses_more)
        self.add_button.setEnabled(layers.count(False) < MAX_TYPES)
        self.add_disc_button.setEnabled(layers.count(True) < MAX_TYPES)
        for widget in (self.add_disc_button, *self._titles[len(_TITLES) :]):
            widget.setVisible(shows_more)
        for title in (self._second_title, *self._second_titles):
            title.setVisible(any(layers))
        self.players.setCurrentIndex(self.players.findData(draft.players))
        self._unused_note.setVisible(bool(draft.players))
        for token_row in self.rows:
            token_row.follow(shows_more=shows_more)

    def _arrange(self) -> None:
        """Lists the first layer, and then the second under its title."""
        self.rows += [TokenRow(self._document, index) for index in range(len(self.rows), len(self._layers))]
        while self._table.count() > len(self._titles):
            self._table.takeAt(len(self._titles))
        first = self._layers.count(False)
        self._table.addWidget(self._second_title, first + 1, 0, 1, len(_TITLES))
        for across, title in enumerate(self._second_titles):
            self._table.addWidget(title, first + 2, across)
        for place, index in enumerate(sorted(range(len(self._layers)), key=self._layers.__getitem__)):
            for across, widget in enumerate(self.rows[index].widgets):
                self._table.addWidget(widget, place + 1 + 2 * (place >= first), across)
        order_tabs(self.window())

    def _mark(self) -> None:
        if not (self._document.preview and self.isVisible()):
            return
        wrong = {(each.place, each.column) for each in self._document.mistakes if each.part == TYPE}
        for index, token_row in enumerate(self.rows):
            for field, line in token_row.fields.items():
                restyle(line, "wrong", (index, field) in wrong)
        for token_row, token in zip(self.rows, self._document.preview.reading.game.types, strict=False):
            token_row.count.setPlaceholderText(str(token.count))
