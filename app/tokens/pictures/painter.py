"""Paints a board in its layout's units, for the screen and for every picture."""

from collections.abc import Collection, Mapping
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from app.painting.legend import LegendEntry, swatch
from app.painting.text import CENTRE, draw_text, fitting_font, ink_on, text_width
from app.tokens.pictures.layout import LARGEST_SLOT, BoardLayout, square
from app.tokens.pictures.pieces import paint_space, token_legend
from engine.tokens.boards.board import Board
from engine.tokens.boards.states import us_states
from engine.tokens.deal import Deal
from engine.tokens.profiles.profile import KINDS

_USUAL_COLOURS = {
    "Earthquake": "#c9a882",
    "Fire": "#f7b08a",
    "Flood": "#8fbdf0",
    "Hail": "#b9dca0",
    "Hurricane": "#8fd6cf",
    "Snow": "#d9d2f2",
    "Tornado": "#f5e08c",
}
_SPARE_COLOURS = (  # noqa: SIM905
    "#f2b3d3 #c2c7cf #b59be0 #d9e86f #f08f8f #74c69d #ffc766 #9fe3f7 #d4a5a5 #a3b18a #e8c9f5 #7fa8c9 #fde3cf "
    "#c7b84f #d98cb3 #cdeedd #e0a458 #a0a0e8 #b8d8d8 #e9e4d4"
).split()
_OFF_BOARD = QColor(140, 148, 160, 60)
_LINE = QColor("#6b7685")
_HIGHLIGHT = QColor("#1769e0")
_DEEPEST_SHADES = ("#0a4bb3", "#b3261e")  # by token kind
_STRIPE = 17

Tick = tuple[str, int]  # a region's code and a token kind


def storm_colours(board: Board) -> dict[str, str]:
    spares = iter(_SPARE_COLOURS)
    return {storm: _USUAL_COLOURS.get(storm) or next(spares) for storm in board.storms}


def board_legend(board: Board) -> list[LegendEntry]:
    return token_legend() + [
        LegendEntry(storm, swatch(QColor(colour))) for storm, colour in storm_colours(board).items()
    ]


def shade(kind: int, share: float) -> QColor:
    """From nearly white for none to a deep colour for the most."""
    full, depth = QColor(_DEEPEST_SHADES[kind]), 0.04 + 0.96 * share**0.7
    red, green, blue = (round(255 + (channel - 255) * depth) for channel in (full.red(), full.green(), full.blue()))
    return QColor(red, green, blue)


class BoardPainter:
    """Qt's paths are not safe to share, so each thread makes a painter of its own."""

    def __init__(self, layout: BoardLayout) -> None:
        self.layout = layout
        self._colours = storm_colours(layout.board)
        self._outlines = {code: _outline(code) for code in layout.outlines}
        self._cards = {code: _rounded(place.card) for code, place in layout.places.items() if place.card}

    def region_at(self, point: QPointF) -> str | None:
        shapes = (*self._cards.items(), *self._outlines.items())
        return next((code for code, shape in shapes if code in self.layout.places and shape.contains(point)), None)

    def paint_deal(self, painter: QPainter, dealt: Deal | None, ticks: Collection[Tick] = ()) -> None:
        self._paint_ground(painter, self._storm_fills)
        slot = self.layout.slot
        for code, place in self.layout.places.items():
            ground = self._storm_fills[code][0][1]
            _write(
                painter,
                place.label,
                place.caption,
                slot,
                ground,
                on_plate=not place.card and not place.region.storms[1:],
            )
            if place.tag:
                _write(painter, place.tag, code, slot, ground, on_plate=True)
            kinds = [kind for kind in KINDS for _ in range(dealt.tokens[kind].get(code, 0) if dealt else 0)]
            for index, centre in enumerate(place.slots):
                kind = kinds[index] if index < len(kinds) else None
                paint_space(painter, square(centre, slot), kind, is_laid=(code, kind) in ticks)

    def paint_means(self, painter: QPainter, means: Mapping[str, float] | None, kind: int) -> None:
        most = max(means.values()) if means else 0
        colours = {code: shade(kind, means[code] / most if means and most else 0) for code in self.layout.places}
        self._paint_ground(
            painter, {code: [(shape, colour) for shape in self._shapes(code)] for code, colour in colours.items()}
        )
        for code, place in self.layout.places.items():
            size = self.layout.slot if place.card else LARGEST_SLOT
            step = QPointF(0, size * 0.3)
            label = place.label if place.card else square(place.heart - step, size)
            _write(painter, label, place.caption, size, colours[code], on_plate=not place.card)
            if means:
                digits = f"{means[code]:.2f}".removeprefix("0") if means[code] < 9.95 else f"{means[code]:.0f}"
                box = square(place.slots[0] if place.card else place.heart + step, size)
                _write(painter, box, digits, size, colours[code], on_plate=not place.card, bold=False)

    def paint_highlight(self, painter: QPainter, code: str, *, is_strong: bool) -> None:
        """On a white line, so that it also shows on the deep blue of the odds."""
        width = 4 if is_strong else 2.5
        for colour, pen_width in ((QColor("#ffffff"), width + 5), (_HIGHLIGHT, width)):
            for shape in self._shapes(code):
                painter.strokePath(shape, QPen(colour, pen_width, j=Qt.PenJoinStyle.RoundJoin))

    def _shapes(self, code: str) -> list[QPainterPath]:
        return [shapes[code] for shapes in (self._outlines, self._cards) if code in shapes]

    @cached_property
    def _storm_fills(self) -> dict[str, list[tuple[QPainterPath, QColor]]]:
        """The first storm's colour, with a stripe for each further storm."""
        fills: dict[str, list[tuple[QPainterPath, QColor]]] = {}
        for code, place in self.layout.places.items():
            colours = [QColor(self._colours[storm]) for storm in place.region.storms] or [QColor("#f1f2f4")]
            fills[code] = [
                (shape.intersected(_stripes(shape.boundingRect(), index, len(colours))) if index else shape, colour)
                for shape in self._shapes(code)
                for index, colour in enumerate(colours)
            ]
        return fills

    def _paint_ground(self, painter: QPainter, fills: Mapping[str, list[tuple[QPainterPath, QColor]]]) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for code in {**self._outlines, **self._cards}:
            for shape, colour in fills.get(code) or [(self._outlines[code], _OFF_BOARD)]:
                painter.fillPath(shape, colour)
        pen = QPen(_LINE, 1, j=Qt.PenJoinStyle.RoundJoin)
        for shape in (*self._outlines.values(), *self._cards.values()):
            painter.strokePath(shape, pen)
        painter.setPen(QPen(_LINE, 1.3))
        painter.setBrush(_LINE)
        for place in self.layout.places.values():
            if place.leader:
                painter.drawLine(place.leader)
                painter.drawEllipse(place.leader.p1(), 1.8, 1.8)


def _write(
    painter: QPainter, box: QRectF, text: str, slot: float, ground: QColor, *, on_plate: bool, bold: bool = True
) -> None:
    """Smaller rather than cut short. The plate carries the state's colour under a label that overhangs its coast."""
    box = box.adjusted(-3, 0, 3, 0) if on_plate or len(text) <= 2 else box
    font = fitting_font(text, slot * 0.54, box.width(), bold=bold)
    if on_plate:
        plate = QRectF(0, 0, text_width(text, font) + 3, slot * 0.56)
        plate.moveCenter(box.center())
        painter.fillPath(_rounded(plate), ground)
    draw_text(painter, box.adjusted(-4, 0, 4, 0), text, font, ink_on(ground), CENTRE)


def _outline(code: str) -> QPainterPath:
    path = QPainterPath()
    for ring in us_states()[code].rings:
        path.addPolygon(QPolygonF([QPointF(x, y) for x, y in ring]))
        path.closeSubpath()
    return path


def _rounded(box: QRectF) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(box, 7, 7)
    return path


def _stripes(box: QRectF, index: int, count: int) -> QPainterPath:
    """Every `count`-th slanted band across the box."""
    path, slant = QPainterPath(), box.height()
    for left in range(round(box.left() - slant) + index * _STRIPE, round(box.right()), count * _STRIPE):
        corners = ((0, box.bottom()), (_STRIPE, box.bottom()), (slant + _STRIPE, box.top()), (slant, box.top()))
        path.addPolygon(QPolygonF([QPointF(left + x, y) for x, y in corners]))
        path.closeSubpath()
    return path


def fitted(bounds: QRectF, box: QRectF) -> QTransform:
    """Makes `bounds` fill `box`, centred."""
    scale = min(box.width() / bounds.width(), box.height() / bounds.height())
    shift = box.center() - bounds.center() * scale
    return QTransform(scale, 0, 0, scale, shift.x(), shift.y())
