"""Paints a board in its layout's units, for the screen and for every picture."""

from collections.abc import Callable, Collection, Mapping
from functools import cache, partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from app.painting.state import restoring
from app.tokens.pictures.background import BoardBackground
from app.tokens.pictures.colours import SELECTED, WHITE, mixed, shade
from app.tokens.pictures.labels import write_caption, write_odds, write_short
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.marks import VETO, RangeMark, mark_boxes, paint_cross, paint_mark
from app.tokens.pictures.pieces import (
    Pile,
    Tick,
    paint_empty_space,
    paint_pile,
    piles_of,
    prerendered,
    transparent_image,
)
from app.tokens.pictures.places import LARGEST_SLOT, BoardLayout, RegionLayout, square
from app.tokens.pictures.plots import PlotPainter
from app.tokens.pictures.shapes import fitted
from engine.tokens.deal import Deal

_HIGHLIGHT = QColor(SELECTED)
_VEIL = QColor(255, 255, 255, 150)
# A highlight is as thick on screen at any size of the board.
_HIGHLIGHT_SCALE = 0.75
# Smaller patterns cannot be seen, and hundreds of them are slow.
_LEAST_PATTERN_SCALE = 0.18
_LEAST_LOOSE_TOKEN = 13  # pixels
_LEAST_MARK_SCALE, _LARGEST_MARKS, _LARGEST_PLOT_MARKS = 0.82, 2.2, 3.6


# In a thumbnail, tokens are drawn larger than their spaces, so that they still show.
_LEAST_TOKEN_PIXELS = 5
_MOST_SWELLING = 2.2
# More regions than this take too long to letter, so that is left out where a space has fewer pixels than this.
_MOST_ALWAYS_LETTERED, _LEAST_LETTERED_PIXELS = 150, 16
# Where a space has fewer pixels than this, so many regions are drawn on screen as plain boxes with their tokens.
_LEAST_DETAILED_PIXELS = 7
# With more spaces in sight, tokens on screen are copied from small images.
_MOST_DRAWN_SINGLY = 300


def short_figure(mean: float) -> str:
    return f"{mean:.2f}".removeprefix("0") if mean < 9.95 else f"{mean:.0f}"


class BoardPainter:
    """Qt's paths are not safe to share, so each thread makes a painter of its own."""

    def __init__(self, layout: BoardLayout) -> None:
        self.layout = layout
        self._background = BoardBackground(layout)
        self._plots = PlotPainter(layout) if layout.has_plots else None
        # The places that are not plots.
        self._places = {code: place for code, place in layout.places.items() if not place.corners}
        self._marks_placed_for: object = None
        self._mark_boxes: dict[str, QRectF] = {}

    def region_at(self, point: QPointF) -> str | None:
        return self._background.region_at(point)

    def paint_deal(
        self, painter: QPainter, dealt: Deal | None, ticks: Collection[Tick] = (), *, is_on_screen: bool = False
    ) -> None:
        if self._plots:
            self._plots.paint_deal(painter, dealt, ticks)
        terrain, has_patterns = self._terrain(dealt), painter.deviceTransform().m11() >= _LEAST_PATTERN_SCALE
        slot, places = self.layout.slot, self._in_view(painter) if is_on_screen else self._places
        is_crowded = is_on_screen and len(places) > _MOST_ALWAYS_LETTERED
        is_sketch = is_crowded and slot * painter.deviceTransform().m11() < _LEAST_DETAILED_PIXELS
        self._background.paint_groups(
            painter, has_patterns=has_patterns, terrain=terrain, places=places, is_sketch=is_sketch
        )
        for code, place in () if is_sketch else places.items():
            ground = terrain.get(code) or self._background.colour_under(place)
            write_caption(painter, place, slot, ground)
            if place.state_label:
                write_short(painter, place.state_label, code, slot, self._background.colour_of(code))
            for centre in place.slots[len(piles_of(dealt, code)) :]:
                paint_empty_space(painter, square(centre, slot), ground, is_on_picture=bool(place.strip))
        if dealt:
            side = self._token_side(painter) if is_on_screen else slot
            self._paint_tokens(painter, dealt, ticks, side, places, may_copy=is_on_screen)

    def paint_thumbnail(self, painter: QPainter, dealt: Deal, token_side: float) -> None:
        """For a picture too small to read: only the colours and the tokens."""
        if self._plots:
            self._plots.paint_deal(painter, dealt)
        elif self.layout.image is None:
            self._background.paint_groups(painter, has_patterns=False, terrain=self._terrain(dealt))
        else:
            self._background.paint_picture(painter)
        self._paint_tokens(painter, dealt, (), token_side, self._places)

    def paint_means(self, painter: QPainter, means: Mapping[str, float] | None, token_colour: str) -> None:
        most = max(means.values()) if means else 0
        shares = {code: means[code] / most if means and most else 0 for code in self.layout.places}
        colours = {code: shade(token_colour, share) for code, share in shares.items()}
        self.paint_figures(painter, colours, {code: short_figure(mean) for code, mean in (means or {}).items()})

    def paint_figures(self, painter: QPainter, colours: Mapping[str, str], figures: Mapping[str, str]) -> None:
        """Each region in a shade, with a figure in place of its spaces."""
        if self._plots:
            self._plots.paint_figures(painter, colours, figures)
        is_small = self.layout.slot * painter.transform().m11() < _LEAST_LETTERED_PIXELS
        is_sketch = is_small and len(self._places) > _MOST_ALWAYS_LETTERED
        self._background.paint_shades(painter, colours, is_sketch=is_sketch)
        is_unlettered = is_sketch or (is_small and not figures)  # Codes alone, too small to read, only hide the shades.
        for code, place in () if is_unlettered else self._in_view(painter).items():
            write_odds(painter, place, self.layout.slot, colours[code], figures.get(code, ""))

    def paint_vetoes(self, painter: QPainter, marks: Mapping[str, RangeMark]) -> None:
        """Over a deal: dims each vetoed region, and crosses out its spaces."""
        for code, place in self.layout.places.items():
            if code in marks and marks[code].style == VETO:
                self._cross_out(painter, place)

    def paint_marks(self, painter: QPainter, marks: Mapping[str, RangeMark], *, is_on_odds: bool = False) -> None:
        """They shrink less than the board does, so that they can be read in a small window."""
        largest = _LARGEST_PLOT_MARKS if self._plots else _LARGEST_MARKS
        scale = min(largest, max(1, _LEAST_MARK_SCALE / painter.transform().m11()))
        # Marks are painted at each hover, so their places are cached.
        if (request := (marks, scale, is_on_odds)) != self._marks_placed_for:
            self._marks_placed_for = request
            self._mark_boxes = mark_boxes(self.layout, marks, scale, is_on_odds=is_on_odds)
        for code, box in self._mark_boxes.items():
            with restoring(painter):
                painter.translate(box.center())
                painter.scale(scale, scale)
                paint_mark(painter, QPointF(), marks[code])

    def paint_highlight(self, painter: QPainter, code: str, *, is_strong: bool) -> None:
        """On a white line, so that it also shows on the deep blue of the odds."""
        width, scale = 4 if is_strong else 2.5, _HIGHLIGHT_SCALE / painter.transform().m11()
        for shape, is_land in ((self._background.land_of(code), True), (self._background.card_of(code), False)):
            if shape is not None:
                with restoring(painter):
                    if is_land:
                        self._clip_out_cards(painter)
                    for colour, pen_width in ((QColor(WHITE), width + 5), (_HIGHLIGHT, width)):
                        painter.strokePath(shape, QPen(colour, pen_width * scale, j=Qt.PenJoinStyle.RoundJoin))

    def _in_view(self, painter: QPainter) -> dict[str, RegionLayout]:
        """On the USA that is all of them, since a state's label and spaces may lie far from its box."""
        if self.layout.outlines:
            return self._places
        view = painter.transform().inverted()[0].mapRect(QRectF(painter.window()))
        view.adjust(-LARGEST_SLOT, -LARGEST_SLOT, LARGEST_SLOT, LARGEST_SLOT)
        return {code: place for code, place in self._places.items() if view.intersects(place.box)}

    def _token_side(self, painter: QPainter) -> float:
        """On a zone map that is shown small, tokens swell, or they would be lost among the roofs."""
        slot = self.layout.slot
        if not any(place.strip for place in self.layout.places.values()):
            return slot
        return min(2 * slot, max(slot, _LEAST_LOOSE_TOKEN / painter.transform().m11()))

    def _terrain(self, dealt: Deal | None) -> dict[str, str]:
        """The colour of each region whose spaces all hold one type that fills."""
        types, colours = dealt.settings.types if dealt else (), {}
        for code, place in self._places.items():
            held = [types[pile.first] for pile in piles_of(dealt, code)]
            if held and held[0].fills and held == held[:1] * place.region.spaces:
                colours[code] = held[0].colour
        return colours

    def _paint_tokens(
        self,
        painter: QPainter,
        dealt: Deal,
        ticks: Collection[Tick],
        side: float,
        places: Mapping[str, RegionLayout],
        *,
        may_copy: bool = False,
    ) -> None:
        types = dealt.settings.types
        are_copied = may_copy and sum(len(place.slots) for place in places.values()) > _MOST_DRAWN_SINGLY

        @cache
        def painter_of(pile: Pile, laid: frozenset[int]) -> Callable[[QPainter, QRectF], None]:
            paint = partial(paint_pile, pile=pile, types=types, laid=laid)
            return prerendered(paint, side * painter.deviceTransform().m11()) if are_copied else paint

        for code, place in places.items():
            for centre, pile in zip(place.slots, piles_of(dealt, code), strict=False):
                painter_of(pile, pile.laid(code, ticks))(painter, square(centre, side))

    def _clip_out_cards(self, painter: QPainter) -> None:
        """Clips the cards out, since on a picture they stand over the borders."""
        if self.layout.image is not None:
            between = QPainterPath()
            between.addRect(self.layout.bounds)
            for card in self._background.cards.values():
                between.addPath(card)
            painter.setClipPath(between, Qt.ClipOperation.IntersectClip)

    def _cross_out(self, painter: QPainter, place: RegionLayout) -> None:
        code = place.region.code
        if land := self._background.land_of(code):
            with restoring(painter):
                self._clip_out_cards(painter)
                painter.fillPath(land, _VEIL)
        if card := self._background.card_of(code):
            painter.fillPath(card, _VEIL)
        ground = mixed(self._background.colour_under(place), WHITE, _VEIL.alphaF())
        if not place.corners:
            write_caption(painter, place, self.layout.slot, ground)
        for centre in place.slots:
            paint_cross(painter, square(centre, self.layout.space_size * 0.4), 1.2)


def board_thumbnail(dealt: Deal, side: int) -> QImage:
    """For the list of saved set-ups: a transparent square of RGBA bytes, with the board in its middle."""
    layout = board_layout(dealt.settings.game)
    image = transparent_image(side)
    transform = fitted(layout.bounds, image.rect().toRectF())
    token_side = min(_MOST_SWELLING * layout.slot, max(layout.slot, _LEAST_TOKEN_PIXELS / transform.m11()))
    with QPainter(image) as painter:
        painter.setTransform(transform)
        BoardPainter(layout).paint_thumbnail(painter, dealt, token_side)
    return image.convertToFormat(QImage.Format.Format_RGBA8888)
