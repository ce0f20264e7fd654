"""Paints a board in its layout's units, for the screen and for every picture."""

from collections.abc import Collection, Iterator, Mapping

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from app.painting.state import restoring
from app.painting.text import CENTRE, LEFT, draw_text, fitting_font, pixel_font, text_width
from app.tokens.pictures.cards import NAME_LINE, name_font
from app.tokens.pictures.colours import WHITE, clearest_ink, mixed, shade
from app.tokens.pictures.ground import Ground
from app.tokens.pictures.marks import MARK_HEIGHT, VETO, Mark, mark_width, paint_cross, paint_mark
from app.tokens.pictures.pieces import paint_empty_space, paint_token
from app.tokens.pictures.places import LARGEST_SLOT, BoardLayout, Place, square
from app.tokens.pictures.shapes import rounded
from engine.tokens.deal import Deal

_HIGHLIGHT = QColor("#1769e0")
_VEIL = QColor(255, 255, 255, 150)
# On a larger board, highlights thicken so as to stay in sight.
_USUAL_WIDTH = 1040
# From a state's heart to its code, and the other way to its mean.
_ODDS_STEP = QPointF(0, LARGEST_SLOT * 0.3)
_LEAST_MARK_SCALE, _LARGEST_MARKS = 0.82, 2.2

Tick = tuple[str, int]  # a region's code and a token kind


def short_figure(mean: float) -> str:
    return f"{mean:.2f}".removeprefix("0") if mean < 9.95 else f"{mean:.0f}"


class BoardPainter:
    """Qt's paths are not safe to share, so each thread makes a painter of its own."""

    def __init__(self, layout: BoardLayout) -> None:
        self.layout = layout
        self._ground = Ground(layout)

    def region_at(self, point: QPointF) -> str | None:
        return self._ground.region_at(point)

    def paint_deal(self, painter: QPainter, dealt: Deal | None, ticks: Collection[Tick] = ()) -> None:
        self._ground.paint_storms(painter)
        slot = self.layout.slot
        for code, place in self.layout.places.items():
            ground = self._ground.colour_under(place)
            _write_caption(painter, place, slot, ground)
            if place.tag:
                _write(painter, place.tag, code, slot, self._ground.colour_of(code))
            for centre, kind in _spaces(place, dealt):
                if dealt and kind is not None:
                    token = dealt.settings.types[kind]
                    paint_token(painter, square(centre, slot), token, kind, is_laid=(code, kind) in ticks)
                else:
                    paint_empty_space(painter, square(centre, slot), ground)

    def paint_sketch(self, painter: QPainter, dealt: Deal, token_side: float) -> None:
        """For a picture too small to read: only the colours and the tokens."""
        if self.layout.image is None:
            self._ground.paint_storms(painter, has_patterns=False)
        else:
            self._ground.paint_picture(painter)
        for place in self.layout.places.values():
            for centre, kind in _spaces(place, dealt):
                if kind is not None:
                    paint_token(painter, square(centre, token_side), dealt.settings.types[kind], kind)

    def paint_means(self, painter: QPainter, means: Mapping[str, float] | None, token_colour: str) -> None:
        most = max(means.values()) if means else 0
        colours = {
            code: shade(token_colour, means[code] / most if means and most else 0) for code in self.layout.places
        }
        self.paint_figures(painter, colours, {code: short_figure(mean) for code, mean in (means or {}).items()})

    def paint_figures(self, painter: QPainter, colours: Mapping[str, str], figures: Mapping[str, str]) -> None:
        """Each region in a shade, with a figure in place of its spaces."""
        self._ground.paint_shades(painter, colours)
        for code, place in self.layout.places.items():
            colour = colours[code]
            if place.card:
                _write_caption(painter, place, self.layout.slot, colour, is_centred=True)
            else:
                _write(painter, square(place.heart - _ODDS_STEP, LARGEST_SLOT), code, LARGEST_SLOT, colour)
            if not (digits := figures.get(code)):
                continue
            if place.band:
                box = QRectF(place.box)
                box.setTop(place.label.bottom() - 4)
                draw_text(painter, box, digits, pixel_font(18), clearest_ink(colour), CENTRE)
            elif not place.card:
                _write(
                    painter, square(place.heart + _ODDS_STEP, LARGEST_SLOT), digits, LARGEST_SLOT, colour, bold=False
                )
            elif place.slots:
                _write(painter, square(place.slots[0], self.layout.slot), digits, self.layout.slot, colour, bold=False)

    def paint_vetoes(self, painter: QPainter, marks: Mapping[str, Mark]) -> None:
        """Over a deal: dims each vetoed region, and crosses out its spaces."""
        for place, mark in self._marked(marks):
            if mark.style == VETO:
                self._cross_out(painter, place)

    def paint_marks(self, painter: QPainter, marks: Mapping[str, Mark], *, is_on_odds: bool = False) -> None:
        """They shrink less than the board does, so that they can be read in a small window."""
        scale, bounds = min(_LARGEST_MARKS, max(1, _LEAST_MARK_SCALE / painter.transform().m11())), self.layout.bounds
        for place, mark in self._marked(marks):
            across, down = scale * mark_width(mark) / 2, scale * MARK_HEIGHT / 2
            centre = self._mark_centre(place, across, down, is_on_odds=is_on_odds)
            with restoring(painter):
                x = min(max(centre.x(), bounds.left() + across), bounds.right() - across)
                painter.translate(x, max(centre.y(), bounds.top() + down))
                painter.scale(scale, scale)
                paint_mark(painter, QPointF(), mark)

    def paint_highlight(self, painter: QPainter, code: str, *, is_strong: bool) -> None:
        """On a white line, so that it also shows on the deep blue of the odds."""
        width, scale = 4 if is_strong else 2.5, max(1, self.layout.bounds.width() / _USUAL_WIDTH)
        for shapes in (self._ground.lands, self._ground.cards):
            if code in shapes:
                with restoring(painter):
                    if shapes is not self._ground.cards:
                        self._spare_the_cards(painter)
                    for colour, pen_width in ((QColor(WHITE), width + 5), (_HIGHLIGHT, width)):
                        painter.strokePath(shapes[code], QPen(colour, pen_width * scale, j=Qt.PenJoinStyle.RoundJoin))

    def _mark_centre(self, place: Place, across: float, down: float, *, is_on_odds: bool) -> QPointF:
        """For a mark that reaches so far from its centre. It must not seem to belong to a neighbour."""
        box = place.box
        if place.band:
            return box.topRight() + QPointF(down - across, 4 - down)
        if not place.card:
            label = place.heart - _ODDS_STEP if is_on_odds else box.center()
            return label - QPointF(0, self.layout.slot * 0.27 + down)
        if place.leader and place.leader.x2() <= box.left():  # In the column of call-outs.
            return QPointF(box.left() + 3 - across, place.label.center().y())
        if box.top() - 1.5 * down > self.layout.bounds.top():
            return box.topLeft() + QPointF(across, 5 - down)
        return QPointF(box.right() - 3 + across, box.center().y())

    def _marked(self, marks: Mapping[str, Mark]) -> list[tuple[Place, Mark]]:
        """The form's ranges may be for another board than the deal on screen."""
        return [(self.layout.places[code], mark) for code, mark in marks.items() if code in self.layout.places]

    def _spare_the_cards(self, painter: QPainter) -> None:
        """On a picture, cards stand over the borders."""
        if self.layout.image is not None:
            between = QPainterPath()
            between.addRect(self.layout.bounds)
            for card in self._ground.cards.values():
                between.addPath(card)
            painter.setClipPath(between, Qt.ClipOperation.IntersectClip)

    def _cross_out(self, painter: QPainter, place: Place) -> None:
        code = place.region.code
        if land := self._ground.lands.get(code):
            with restoring(painter):
                self._spare_the_cards(painter)
                painter.fillPath(land, _VEIL)
        if card := self._ground.cards.get(code):
            painter.fillPath(card, _VEIL)
        ground = mixed(self._ground.colour_under(place), WHITE, _VEIL.alphaF())
        _write_caption(painter, place, self.layout.slot, ground)
        for centre in place.slots:
            paint_cross(painter, square(centre, self.layout.slot * 0.4), 1.2)


def _spaces(place: Place, dealt: Deal | None) -> Iterator[tuple[QPointF, int | None]]:
    """Each space, with the kind of its token."""
    tokens = enumerate(dealt.tokens if dealt else ())
    kinds = iter([kind for kind, counts in tokens for _ in range(counts.get(place.region.code, 0))])
    return ((centre, next(kinds, None)) for centre in place.slots)


def _write_caption(painter: QPainter, place: Place, slot: float, ground: str, *, is_centred: bool = False) -> None:
    if not place.band:
        _write(painter, place.label, place.caption, slot, ground)
        return
    label, across = place.label, place.box if is_centred else place.label
    for number, line in enumerate(place.caption.split("\n")):
        box = QRectF(across.left(), label.top() + number * NAME_LINE, across.width(), NAME_LINE)
        draw_text(painter, box, line, name_font(), clearest_ink(ground), CENTRE if is_centred else LEFT)


def _write(painter: QPainter, box: QRectF, text: str, slot: float, ground: str, *, bold: bool = True) -> None:
    """A few letters on a plate of the state's colour, which keeps the pattern off and may overhang the coast."""
    font = fitting_font(text, slot * 0.54, box.width() + 6, bold=bold)
    plate = QRectF(0, 0, text_width(text, font) + 5, slot * 0.6)
    plate.moveCenter(box.center())
    painter.fillPath(rounded(plate), QColor(ground))
    draw_text(painter, box.adjusted(-7, 0, 7, 0), text, font, clearest_ink(ground), CENTRE)
