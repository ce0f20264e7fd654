"""The editor's right side: how the game is drawn, the board as it stands, and what a click on it does."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from app.tokens.game_editor.placing_view import PlacingView
from app.tokens.game_editor.session import Session
from app.tokens.pictures.legend import board_legend
from app.widgets.controls import STRETCH, button, column, combo_box, icon_button, label, panel, row, show_choices, stack
from app.widgets.fields import Banner
from app.widgets.legend import Legend
from engine.text.phrases import cut_short, quoted
from engine.text.tables import MAX_ROWS
from engine.tokens.games.appearance import CARDS, OUTLINES, PICTURE, ZONE_MAP, Spot
from engine.tokens.games.us_states import is_usa

_MOST_LEGEND_ENTRIES = 28
_PICTURE_TIP = "Draw the game on a photo or scan of its board. Dropping one here works too."


class BoardSide(QWidget):
    picture_asked = Signal()
    region_added = Signal(int)  # its row
    region_picked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.drawing = combo_box("Drawn as", "How the board is drawn, on screen and on paper")
        self.drawing.setMinimumContentsLength(16)
        self.drawing.activated.connect(self._choose_drawing)
        self.picture_button = icon_button("picture", "Picture", _PICTURE_TIP, self.picture_asked.emit, with_text=True)
        tip = "Take the picture out of the game"
        self.remove_button = icon_button("delete", "Remove the picture", tip, self._remove_picture)
        self.hint = Banner("info")
        # Its height must not change, or the picture would move between two clicks.
        self.hint.setFixedHeight(max(self.hint.button.sizeHint().height(), 2 * self.fontMetrics().height()) + 14)
        self.view, self.legend = PlacingView(), Legend()
        self._invitation = label(role="soft", wrap=True)
        self._pages = stack(self._empty_page(), self.view)
        caption = label("Drawn as", buddy=self.drawing)
        bar = row(caption, self.drawing, STRETCH, self.picture_button, self.remove_button)
        self.setLayout(column(bar, self.hint, self._pages, self.legend, grow=self._pages))
        self.view.hovered.connect(self.view.show_hover)
        self.view.resized.connect(session.draw_on)
        self.view.picked.connect(self._pick)
        self.view.dragged.connect(self._move)
        session.changed.connect(self._follow)
        session.row_changed.connect(self._follow)
        session.preview_changed.connect(self._draw)
        self._follow()

    def _empty_page(self) -> QWidget:
        title = label("Drop a picture of your board here", "title", wrap=True)
        for text in (title, self._invitation):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choose = button("Choose a picture…", _PICTURE_TIP, self.picture_asked.emit)
        items = (STRETCH, title, self._invitation, row(STRETCH, choose, STRETCH), STRETCH)
        return panel(column(*items, margin=(60, 0, 60, 0), spacing=12))

    def _draw(self) -> None:
        shown = self._session.preview
        assert shown
        layout, game = shown.layout, shown.reading.game
        is_drawn = bool(layout.places) or layout.image is not None
        self._pages.setCurrentIndex(is_drawn)
        self.view.show_board(layout, lambda _, painter: shown.paint(painter), self._describe)
        self.legend.show_entries(board_legend(game)[:_MOST_LEGEND_ENTRIES])
        self.legend.setVisible(is_drawn)
        self._follow()

    def _describe(self, code: str) -> str:
        assert self._session.preview
        region = self._session.preview.reading.game.by_code[code]
        return " · ".join([region.name, *region.groups])

    def _follow(self) -> None:
        draft, shown = self._session.draft, self._session.preview
        rows = shown.reading.rows if shown else {}
        self._list_drawings(has_outlines=bool(shown and is_usa(shown.reading.game.regions)))
        self.picture_button.setText("Another picture…" if draft.picture else "Use a picture…")
        self.remove_button.setVisible(draft.picture is not None)
        self._invitation.setText(
            f"Then click where each {draft.words.region.one} is.\n"
            f"Or just fill in the table: without a picture, the {draft.words.region.many} are drawn as cards."
        )
        self.view.select([code for code, place in rows.items() if place == self._session.row])
        self.view.takes_spots = draft.is_on_picture and (draft.drawing == PICTURE or bool(draft.unplaced()))
        self._show_pins()
        self._show_hint()

    def _list_drawings(self, *, has_outlines: bool) -> None:
        draft = self._session.draft
        is_zone_map = draft.on_its_picture().drawing == ZONE_MAP
        choices = {CARDS: "Cards", PICTURE: "The zone map" if is_zone_map else "Your own picture"}
        choices |= {OUTLINES: "The USA’s outlines"} if has_outlines else {}
        current = PICTURE if draft.is_on_picture else draft.drawing
        show_choices(self.drawing, choices, current if current in choices else CARDS)

    def _show_pins(self) -> None:
        """A spot shows the moment it is clicked, and stays while its row has a mistake."""
        draft, shown = self._session.draft, self._session.preview
        if not shown or shown.layout.image is None:
            self.view.show_pins(())
            return
        drawn = {spot for code, spot in shown.layout.game.look.spots if code in shown.layout.places}
        spots = (each.spot for each in draft.rows if each.label and each.spot and each.spot not in drawn)
        read = {each.spot for each in shown.draft.rows}
        self.view.show_pins([(spot, spot in read) for spot in spots])

    def _show_hint(self) -> None:
        draft, shown = self._session.draft, self._session.preview
        region, waiting = draft.words.region.one, draft.unplaced(self._session.row)
        name = quoted(cut_short(draft.rows[waiting[0]].label, 40)) if waiting else ""
        if shown and shown.layout.note:
            self.hint.say(shown.layout.note)
        elif not draft.is_on_picture:
            self.hint.say("")
        elif waiting[1:]:
            text = f"Click where {name} is. {len(waiting) - 1:,} more to go."
            self.hint.say(text, "Skip", lambda: self._session.go_to_row(waiting[1]))
        elif waiting:
            self.hint.say(f"Click where {name} is. Left as it is, it gets a card below the picture.")
        elif draft.drawing == ZONE_MAP:
            self.hint.say("Drag a card to move it.")
        elif draft.free_row():
            self.hint.say(f"Click the picture to add another {region}, and type its name. Drag a card to move it.")
        else:
            self.hint.say(f"Click where the first {region} is, and type its name.")

    def _pick(self, code: str | None, spot: Spot | None) -> None:
        session, draft = self._session, self._session.draft
        waiting = draft.unplaced(session.row)
        if spot and waiting:
            session.change(draft.with_row(waiting[0], spot=spot))
            session.go_to_row(waiting[1] if waiting[1:] else waiting[0])
        elif code and session.preview:
            session.go_to_row(session.preview.reading.rows[code])
            self.region_picked.emit()
        elif spot and draft.drawing == PICTURE and (place := draft.free_row()) < MAX_ROWS:
            session.change(draft.with_region_at(spot))
            self.region_added.emit(place)

    def _move(self, code: str, spot: Spot) -> None:
        session = self._session
        if session.preview and session.draft.row(place := session.preview.reading.rows[code]).label:
            session.change(session.draft.with_row(place, spot=spot))

    def _choose_drawing(self) -> None:
        draft, drawing = self._session.draft, self.drawing.currentData()
        if drawing != PICTURE:
            self._session.change(replace(draft, drawing=drawing))
        elif draft.picture:
            self._session.change(draft.on_its_picture())
        else:
            self._follow()
            self.picture_asked.emit()

    def _remove_picture(self) -> None:
        self._session.change(self._session.draft.without_picture())
