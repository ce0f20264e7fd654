"""The game's token types: a row for each, with its icon, colour, names and number."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QLineEdit, QWidget

from app.tokens.game_editor.colour_menu import ColourMenu, swatch_button
from app.tokens.game_editor.draft import DraftType, GameDraft, TypedNoun
from app.tokens.game_editor.draft_line import DraftLine, NounLines
from app.tokens.game_editor.session import Session
from app.tokens.pictures.pieces import token_image
from app.widgets.controls import STRETCH, column, combo_box, grid, icon_button, label, row
from app.widgets.legend import colour_icon
from engine.tokens.games.colour_words import PIECE_COLOURS
from engine.tokens.games.token_types import ICONS, MAX_TYPES, TokenType, capitalised

# What the fields of a row that is not in use hold.
_UNUSED = DraftType(TypedNoun(""), "#000000", ICONS[0])
_TITLES = ("Tokens", "Colour", "Name for several", "For one", "How many")
_ICON_SIDE = 16


class TokenRow:
    def __init__(self, session: Session, type_index: int) -> None:
        self._session, self._type_index, self._drawn_in = session, type_index, ""
        name = f"Token type {type_index + 1}"
        self.icon = combo_box(f"{name}, icon", "The picture on it", ((capitalised(icon), icon) for icon in ICONS))
        self.icon.setMinimumContentsLength(10)
        self.icon.setIconSize(QSize(_ICON_SIDE, _ICON_SIDE))
        self.icon.activated.connect(lambda place: self._change(icon=ICONS[place]))
        self.colour_button = swatch_button(f"{name}, colour", "Choose its colour", self._choose_colour)
        self.names = NounLines(
            session,
            name,
            lambda draft: self._of(draft).name,
            lambda draft, noun: draft.with_type(type_index, name=noun),
        )
        self.count = DraftLine(
            session,
            f"{name}, how many",
            "How many are dealt, unless you ask for another number. If it is empty, it suits the board’s size.",
            lambda draft: self._of(draft).count,
            lambda draft, text: draft.with_type(type_index, count=text),
        )
        self.count.setFixedWidth(self.count.fontMetrics().horizontalAdvance(_TITLES[-1]))
        self.remove_button = icon_button("close", f"Remove {name.lower()}", "Remove this type", self._remove)
        self.fields: dict[str, QLineEdit] = {"many": self.names.many, "one": self.names.one, "count": self.count}
        self.widgets = (self.icon, self.colour_button, *self.fields.values(), self.remove_button)

    def follow(self) -> None:
        draft = self._session.draft
        token = self._of(draft)
        for widget in self.widgets:
            widget.setVisible(token is not _UNUSED)
        self.remove_button.setEnabled(len(draft.types) > 1)
        self.icon.setCurrentIndex(self.icon.findData(token.icon))
        if token is not _UNUSED and token.colour != self._drawn_in:
            self._drawn_in = token.colour
            self.colour_button.setIcon(colour_icon(token.colour))
            for place, icon in enumerate(ICONS):
                image = token_image(TokenType(token.name.noun, token.colour, icon), self._type_index, 3 * _ICON_SIDE)
                self.icon.setItemIcon(place, QIcon(QPixmap.fromImage(image)))

    def _of(self, draft: GameDraft) -> DraftType:
        return draft.types[self._type_index] if self._type_index < len(draft.types) else _UNUSED

    def _change(self, **changes: str) -> None:
        self._session.change(self._session.draft.with_type(self._type_index, **changes))

    def _remove(self) -> None:
        self._session.change(self._session.draft.without_type(self._type_index))

    def _choose_colour(self) -> None:
        current = self._of(self._session.draft).colour
        menu = ColourMenu(self.colour_button, PIECE_COLOURS, current, lambda colour: self._change(colour=colour))
        menu.open_under(self.colour_button)


class TokenRows(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.rows = [TokenRow(session, index) for index in range(MAX_TYPES)]
        tip = f"A game has up to {MAX_TYPES}, such as one for each player"
        self.add_button = icon_button("add", "Add a token type", tip, self._add, with_text=True)
        titles = [label(title, "column" if place else "heading") for place, title in enumerate(_TITLES)]
        table = grid(titles, *(each.widgets for each in self.rows))
        table.setHorizontalSpacing(6)
        table.setVerticalSpacing(1)
        # Below the rows, which grow upwards, so that it stays under the pointer.
        self.setLayout(column(table, row(self.add_button, STRETCH), spacing=2))
        session.changed.connect(self._follow)
        session.preview_changed.connect(self._show_counts)
        self._follow()

    def _add(self) -> None:
        self._session.change(self._session.draft.with_new_type())
        name = self.rows[len(self._session.draft.types) - 1].names.many
        name.setFocus()
        name.selectAll()

    def _follow(self) -> None:
        self.add_button.setEnabled(len(self._session.draft.types) < MAX_TYPES)
        for token_row in self.rows:
            token_row.follow()

    def _show_counts(self) -> None:
        assert self._session.preview
        for token_row, token in zip(self.rows, self._session.preview.reading.game.types, strict=False):
            token_row.count.setPlaceholderText(str(token.count))
