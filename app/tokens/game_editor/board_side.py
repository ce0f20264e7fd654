"""The editor's right side: how the game is drawn, the board as it stands, and what a click on it does."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from app.tokens.game_editor.document import GameDocument
from app.tokens.game_editor.neighbours import Neighbours, with_pair_toggled
from app.tokens.game_editor.placing_view import PlacingView
from app.widgets.controls import (
    STRETCH,
    button,
    check_box,
    column,
    combo_box,
    icon_button,
    label,
    panel,
    row,
    show_choices,
    stack,
)
from app.widgets.fields import Banner
from app.widgets.legend import Legend
from engine.text.phrases import cut_short, quoted
from engine.text.tables import MAX_ROWS
from engine.tokens.games.appearance import CARDS, OUTLINES, PICTURE, PLOTS, ZONE_MAP, Spot

_MOST_LEGEND_ENTRIES = 45
_PICTURE_TIP = "Draw the game on a photo or scan of its board. Dropping one here works too."


class BoardSide(QWidget):
    picture_asked = Signal()
    region_added = Signal(int)  # its row
    region_picked = Signal()

    def __init__(self, document: GameDocument) -> None:
        super().__init__()
        self._document = document
        self.drawing = combo_box("Drawn as", "How the board is drawn, on screen and on paper")
        self.drawing.setMinimumContentsLength(16)
        self.drawing.activated.connect(self._choose_drawing)
        self.picture_button = icon_button("picture", "Picture", _PICTURE_TIP, self.picture_asked.emit, with_text=True)
        tip = "Take the picture out of the game"
        self.remove_button = icon_button("delete", "Remove the picture", tip, self._remove_picture)
        self.neighbours = check_box("Neighbours", "Show which are neighbours, and click the board to join or part them")
        self.neighbours.toggled.connect(self._show_neighbours)
        # Whether a click joins the current row's region to another. Otherwise it chooses a region.
        self._is_joining = False
        self.hint = Banner("info")
        # Its height must not change, or the picture would move between two clicks.
        self.hint.setFixedHeight(max(self.hint.button.sizeHint().height(), 2 * self.fontMetrics().height()) + 14)
        self.view, self.legend = PlacingView(), Legend()
        self._invitation = label(role="soft", wrap=True)
        self._pages = stack(self._empty_page(), self.view)
        caption = label("Drawn as", buddy=self.drawing)
        bar = row(caption, self.drawing, self.neighbours, STRETCH, self.picture_button, self.remove_button)
        self.setLayout(column(bar, self.hint, self._pages, self.legend, grow=self._pages))
        self.view.hovered.connect(self.view.show_hover)
        self.view.canvas_changed.connect(document.draw_on)
        self.view.picked.connect(self._pick)
        self.view.dragged.connect(self._move)
        document.changed.connect(self._follow)
        document.row_changed.connect(self._follow_row)
        document.preview_changed.connect(self._draw)
        self._follow()

    def _empty_page(self) -> QWidget:
        title = label("Drop a picture of your board here", "title", wrap=True)
        for text in (title, self._invitation):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        choose = button("Choose a picture…", _PICTURE_TIP, self.picture_asked.emit)
        items = (STRETCH, title, self._invitation, row(STRETCH, choose, STRETCH), STRETCH)
        return panel(column(*items, margin=(60, 0, 60, 0), spacing=12))

    def _draw(self) -> None:
        shown = self._document.preview
        assert shown
        layout = shown.layout
        is_drawn = bool(layout.places) or layout.image is not None
        self._pages.setCurrentIndex(is_drawn)
        self.view.show_preview(shown, self._describe)
        self.legend.show_entries(shown.legend[:_MOST_LEGEND_ENTRIES])
        self.legend.setVisible(is_drawn)
        self._follow()

    def _describe(self, code: str) -> str:
        assert self._document.preview
        region = self._document.preview.reading.game.by_code[code]
        return " · ".join([region.name, *region.groups])

    def _follow(self) -> None:
        draft, shown = self._document.draft, self._document.preview
        rows = shown.reading.rows if shown else {}
        self._list_drawings(has_outlines=bool(shown and shown.is_usa))
        self.picture_button.setText("Another picture…" if draft.picture else "Use a picture…")
        self.remove_button.setVisible(draft.picture is not None)
        self._invitation.setText(
            f"Then click where each {draft.words.region.one} is.\n"
            f"Or just fill in the table: without a picture, the {draft.words.region.many} are drawn as cards."
        )
        self.neighbours.setEnabled(len(rows) > 1 or self._document.shows_links)
        self._show_pins()
        if self._document.shows_links:
            self._show_joining()
            return
        self.view.select([code for code, place in rows.items() if place == self._document.row])
        self.view.show_links(())
        self.view.takes_spots = draft.is_on_picture and (draft.drawing == PICTURE or bool(draft.unplaced()))
        self._show_hint()

    def _follow_row(self) -> None:
        self._is_joining = self._document.shows_links
        self._follow()

    def _show_neighbours(self, is_on: bool) -> None:
        self._document.show_links(is_on)
        self._stop_joining()

    def _stop_joining(self) -> None:
        self._is_joining = False
        self._follow()

    def _chosen(self) -> str | None:
        """The code of the region whose neighbours are being clicked."""
        rows = self._document.preview.reading.rows if self._document.preview and self._is_joining else {}
        return next((code for code, place in rows.items() if place == self._document.row), None)

    def _show_joining(self) -> None:
        """From the draft, so that a line shows the moment it is clicked."""
        document, draft, chosen = self._document, self._document.draft, self._chosen()
        self.view.takes_spots = False
        self.view.select([chosen] if chosen else [])
        if not (chosen and document.preview):
            self.view.show_links(())
            self.hint.say(f"Click one of the {draft.words.region.many} to see and change its neighbours.")
            return
        others = set(Neighbours(document.with_borders_joined()).of(document.row))
        self.view.show_links([(chosen, code) for code, row in document.preview.reading.rows.items() if row in others])
        name = quoted(cut_short(draft.row(document.row).label, 24))
        self.hint.say(
            f"Click others to join them to {name}, or to part them. Click it again to go on.",
            "Done",
            self._stop_joining,
        )

    def _join(self, code: str | None) -> None:
        document, chosen = self._document, self._chosen()
        if not (code and document.preview) or code == chosen:
            self._stop_joining()
        elif not chosen:
            document.go_to_row(document.preview.reading.rows[code])
            self._follow_row()
            self.region_picked.emit()
        elif max(document.row, other := document.preview.reading.rows[code]) < len(document.draft.rows):
            document.change(with_pair_toggled(document.with_borders_joined(), document.row, other))

    def _list_drawings(self, *, has_outlines: bool) -> None:
        draft, shown = self._document.draft, self._document.preview
        is_zone_map = draft.picture and draft.on_its_picture().drawing == ZONE_MAP
        is_network = shown and shown.is_network
        choices = {
            CARDS: "A network" if is_network else "Cards",
            PICTURE: "The zone map" if is_zone_map else "Your own picture",
        }
        choices |= {PLOTS: "Plots"} if not draft.picture and any(row.border for row in draft.rows) else {}
        choices |= {OUTLINES: "The USA’s outlines"} if has_outlines else {}
        current = PICTURE if draft.is_on_picture else draft.drawing
        show_choices(self.drawing, choices, current if current in choices else CARDS)

    def _show_pins(self) -> None:
        """A spot shows the moment it is clicked, and stays while its row has a mistake."""
        draft, shown = self._document.draft, self._document.preview
        if not shown or shown.layout.image is None:
            self.view.show_pins(())
            return
        drawn = {spot for code, spot in shown.layout.game.look.spots if code in shown.layout.places}
        spots = (each.spot for each in draft.rows if each.label and each.spot and each.spot not in drawn)
        read = {each.spot for each in shown.draft.rows}
        self.view.show_pins([(spot, spot in read) for spot in spots])

    def _show_hint(self) -> None:
        draft, shown = self._document.draft, self._document.preview
        region, waiting = draft.words.region.one, draft.unplaced(self._document.row) if draft.is_on_picture else []
        name = quoted(cut_short(draft.rows[waiting[0]].label, 40)) if waiting else ""
        if shown and shown.layout.note:
            self.hint.say(shown.layout.note)
        elif not draft.is_on_picture:
            self.hint.say("")
        elif waiting[1:]:
            text = f"Click where {name} is. {len(waiting) - 1:,} more to go."
            self.hint.say(text, "Skip", lambda: self._document.go_to_row(waiting[1]))
        elif waiting:
            self.hint.say(f"Click where {name} is. Left as it is, it gets a card below the picture.")
        elif draft.drawing == ZONE_MAP:
            self.hint.say("Drag a card to move it.")
        elif draft.free_row():
            self.hint.say(f"Click the picture to add another {region}, and type its name. Drag a card to move it.")
        else:
            self.hint.say(f"Click where the first {region} is, and type its name.")

    def _pick(self, code: str | None, spot: Spot | None) -> None:
        document, draft = self._document, self._document.draft
        waiting = draft.unplaced(document.row) if spot else []
        if document.shows_links:
            self._join(code)
        elif spot and waiting:
            document.change(draft.with_row(waiting[0], spot=spot))
            document.go_to_row(waiting[1] if waiting[1:] else waiting[0])
        elif code and document.preview:
            document.go_to_row(document.preview.reading.rows[code])
            self.region_picked.emit()
        elif spot and draft.drawing == PICTURE and (place := draft.free_row()) < MAX_ROWS:
            document.change(draft.with_region_at(spot))
            self.region_added.emit(place)

    def _move(self, code: str, spot: Spot) -> None:
        document = self._document
        if document.preview and document.draft.row(place := document.preview.reading.rows[code]).label:
            document.change(document.draft.with_row(place, spot=spot))

    def _choose_drawing(self) -> None:
        draft, drawing = self._document.draft, self.drawing.currentData()
        if drawing != PICTURE:
            self._document.change(replace(draft, drawing=drawing))
        elif draft.picture:
            self._document.change(draft.on_its_picture())
        else:
            self._follow()
            self.picture_asked.emit()

    def _remove_picture(self) -> None:
        self._document.change(self._document.draft.without_picture())
