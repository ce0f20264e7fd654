"""The part of the form that says what is dealt: a type for each player, or a number of each token type."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from app.painting.legend import LegendEntry
from app.services.jobs import do_nothing
from app.tokens.document.deal_document import DealDocument
from app.tokens.form.types_dialog import TypesDialog
from app.tokens.pictures.pieces import paint_token, token_image
from app.widgets.controls import button, column, combo_box, described, label, order_tabs, panel, plain_caption, row
from app.widgets.dialogs import Dialog
from app.widgets.fields import Banner, NumberBox, typos_in
from app.widgets.legend import Legend
from engine.tokens.games.token_types import MAX_TOKENS, MAX_TYPES, MIN_PLAYERS, USA_TYPES, Noun, TokenType, capitalised
from engine.tokens.games.us_states import is_usa
from engine.tokens.settings import DealSettings

_LONGEST_CAPTION = "Number of mobile homes"
_ICON = 20
_NO_TOKENS = "This board names no tokens. Choose a number of players below, or name your own."
_PLAYER_CHOICES = [(f"{each} players", each) for each in range(MIN_PLAYERS, MAX_TYPES + 1)]
_USUAL_PLAYERS = 4


class WhatToDealDialog(Dialog):
    """For a board that names no tokens. `then` is called once the answer is in the form."""

    def __init__(self, parent: QWidget, document: DealDocument, then: Callable[[], object]) -> None:
        super().__init__(parent, "What should be dealt?")

        def use_players() -> None:
            document.choose_players(self.players.currentData())
            then()

        def use_usa_types() -> None:
            document.choose_usa_types()
            then()

        self.players = combo_box("Players", "How many share the board", _PLAYER_CHOICES)
        self.players.setCurrentIndex(self.players.findData(_USUAL_PLAYERS))
        share = self.choice_button("Share the board among", use_players, is_default=True)
        choices = column(
            row(share, self.players, grow=share),
            self.choice_button("Name my own token types…", partial(TypesDialog, parent, document, then)),
            self.choice_button("Mansions and mobile homes, as in the USA game", use_usa_types),
        )
        self.open_with(label("This board names no tokens.", wrap=True), choices, self.button_row())


class CountRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.box = NumberBox("", "", 0, MAX_TOKENS)
        self.box.setFixedWidth(self.fontMetrics().horizontalAdvance("000") + 38)
        self._icon, self._caption = QLabel(scaledContents=True), label(wrap=True, buddy=self.box)
        self._icon.setFixedSize(_ICON, _ICON)
        self.setLayout(row(self._icon, self._caption, self.box, grow=self._caption))

    def show_type(self, token: TokenType, type_index: int, *, with_icon: bool) -> None:
        title = f"Number of {token.noun.plural}"
        self._caption.setText(plain_caption(capitalised(token.noun.many) if with_icon else title))
        described(self.box, title, f"How many {token.noun.plural} to deal")
        self._icon.setVisible(with_icon)
        if with_icon:
            self._icon.setPixmap(QPixmap.fromImage(token_image(token, type_index, 3 * _ICON)))
        # A longer name than the USA game's wraps, and does not widen the form.
        width = self.fontMetrics().horizontalAdvance(_LONGEST_CAPTION) + 2
        self._caption.setMinimumWidth(width - (_ICON + 6) * with_icon)


class Counts(QWidget):
    def __init__(self, document: DealDocument) -> None:
        super().__init__()
        self._document = document
        # By type name.
        self.boxes: dict[str, NumberBox] = {}
        self._rows: list[CountRow] = []
        # The storm game shows its two numbers and nothing else. Its Game menu leads to players and types.
        self.is_plain = True
        self._shown: object = None
        self.advice = Banner("info")
        choices = [("Token types", 0), *_PLAYER_CHOICES]
        self.players = combo_box("Deal", "Deal numbers of tokens, or share the whole board among players", choices)
        self.players.activated.connect(lambda: document.choose_players(self.players.currentData()))
        self._chooser = panel(row(label("Deal", "heading", buddy=self.players), self.players, grow=self.players))
        self.types_button = button(
            "Name token types…", "Add, rename or take out types, and give them values", self.edit_types
        )
        self._colours, self.shares = Legend(), label(role="soft", wrap=True)
        self.top_heading = label("Second layer, on top", "heading")
        self._list = column(self.top_heading)
        parts = (self.advice, self._chooser, self.types_button, self._colours, self.shares, self._list)
        self.setLayout(layout := column(*parts))
        document.tokens_asked.connect(partial(WhatToDealDialog, self, document))
        # As wide with players as with rows of types, so that the form's text does not wrap anew.
        layout.addStrut(self.fontMetrics().horizontalAdvance(f"{_LONGEST_CAPTION}000") + 46)

    def edit_types(self) -> None:
        if self._document.sources.current:
            TypesDialog(self, self._document, do_nothing)

    def follow(self, settings: DealSettings) -> None:
        players, has_nothing = settings.players, self._document.has_nothing_to_deal
        has_usa_types = not players and [each.noun for each in settings.types] == [each.noun for each in USA_TYPES]
        self.is_plain = has_usa_types and is_usa(settings.game.regions)
        self.advice.say(_NO_TOKENS if has_nothing else "")
        self._chooser.setHidden(self.is_plain)
        self.players.setCurrentIndex(self.players.findData(players))
        self.types_button.setHidden(self.is_plain or bool(players))
        self.types_button.setText("Name your token types…" if has_nothing else "Change the types…")
        self._show_players(settings)
        # A row stays while a 0 is typed in it.
        typed_in = [index for index, each in enumerate(settings.types) if self._has_focus(each.name)]
        indexes = [] if players or has_nothing else sorted({*settings.listed_indexes, *typed_in})
        if (settings.types, indexes) != self._shown:
            self._shown = settings.types, indexes
            self._show_rows(settings, indexes, with_icons=not has_usa_types)
        mistyped = {field for typo in self._document.typos for field in typo.fields}
        for name, box in self.boxes.items():
            if name not in mistyped:
                with QSignalBlocker(box):
                    box.setValue(settings.tokens[name])

    def _has_focus(self, name: str) -> bool:
        return name in self.boxes and self.boxes[name].hasFocus()

    def _show_players(self, settings: DealSettings) -> None:
        for each in (self._colours, self.shares):
            each.setVisible(bool(settings.players))
        if not settings.players:
            return
        self._colours.show_entries(
            [
                LegendEntry(token.noun.one, partial(paint_token, token=token, type_index=index))
                for index, token in enumerate(settings.types)
            ]
        )
        game, spare = settings.game, settings.spare_spaces
        noun = game.words.region if game.spaces == len(game.regions) else Noun("space", "spaces")
        more = f" The seed picks {spare} who {'gets' if spare == 1 else 'get'} one more." if spare else ""
        self.shares.setText(f"Each gets {noun.counted(settings.counts[0])}.{more}")

    def _show_rows(self, settings: DealSettings, indexes: list[int], *, with_icons: bool) -> None:
        while len(self._rows) < len(indexes):
            made = CountRow()
            made.box.valueChanged.connect(partial(self._count_typed, made.box))
            self._rows.append(made)
            self._list.addWidget(made)
        self.boxes, types = {}, settings.types
        for each, index in zip(self._rows, sorted(indexes, key=lambda index: types[index].is_on_top), strict=False):
            each.show_type(types[index], index, with_icon=with_icons)
            self.boxes[types[index].name] = each.box
        for place, each in enumerate(self._rows):
            each.setHidden(place >= len(indexes))
        below = sum(not types[index].is_on_top for index in indexes)
        self._list.removeWidget(self.top_heading)
        self._list.insertWidget(below, self.top_heading)
        self.top_heading.setVisible(below < len(indexes))
        self._list.setSpacing(3 if with_icons else 8)
        if self.isVisible():
            order_tabs(self)

    def _count_typed(self, box: NumberBox) -> None:
        document, name = self._document, next(name for name, each in self.boxes.items() if each is box)
        typos = typos_in(self.boxes)
        if box.problem:  # First, or following the edit would wipe the text.
            document.set_typos(typos)
        if not document.settings or box.whole() != document.settings.tokens.get(name):
            document.edit_form(document.form.with_count(name, box.whole()), ("count", name))
        document.set_typos(typos)
