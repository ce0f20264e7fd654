"""Paints a board of plots. It may have 2,000, so only those in sight are painted, and each kind of token only once."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPainterPath, QPen, QPolygonF

from app.painting.state import restoring
from app.painting.text import CENTRE, INK, draw_text, pixel_font
from app.tokens.pictures.colours import WHITE, clearest_ink, colours_of_groups, mixed
from app.tokens.pictures.patterns import region_fills
from app.tokens.pictures.pieces import Pile, Tick, paint_on_plot, piles_of, prerendered
from app.tokens.pictures.places import GROUP_BAND, PLOT, BoardLayout, RegionLayout, square
from app.tokens.pictures.shapes import rings_path
from engine.tokens.deal import Deal

_SEAM = QColor(31, 39, 51, 80)
# Light, so that the coast also shows on a dark window.
_SHORE = QColor("#e8e2d0")
# The white gap between two groups, and the dark line that parts a group's band from the terrain.
_GAP, _BAND_EDGE = 7, 1.8
_EMPTY_PALENESS = 0.55
# Names grow with the board, so that they can be read while all of it is in sight.
_SMALLEST_NAME, _LARGEST_NAME, _NAMES_DOWN_A_BOARD = 9, 19, 48
# From a plot's centre: down to the foot of its name, clear of a group's band, and to the ends of its tokens.
_NAME_FOOT, _TOKENS_TOP, _TOKENS_FOOT = 0.27 * PLOT, -0.46 * PLOT, 0.33 * PLOT
_CAPITAL = 0.72  # of a font's size
_FIGURE_SIZE = 24
_LEAST_LETTERS = 6.5  # pixels
_TINY_PLOT = 28  # pixels; a token then takes all of it
# With more plots in sight, tokens on a screen or in a PNG are copied from small images.
_MOST_DRAWN_SINGLY = 150


class PlotPainter:
    def __init__(self, layout: BoardLayout) -> None:
        self._layout = layout
        self._names = {code: place.caption for code, place in layout.places.items()}
        height = max(layout.bounds.height(), layout.bounds.width() / 1.5)
        self._name_size = min(_LARGEST_NAME, max(_SMALLEST_NAME, height / _NAMES_DOWN_A_BOARD))

    def paint_deal(self, painter: QPainter, dealt: Deal | None, ticks: Collection[Tick] = ()) -> None:
        places, fills = self._in_sight(painter), region_fills(self._layout.game)
        types = dealt.settings.types if dealt else ()
        colours, on_plots = {}, dict[tuple[Pile, frozenset[int]], list[RegionLayout]]()
        for place in places:
            code = place.region.code
            colours[code] = mixed(fills[code][0].colour, WHITE, _EMPTY_PALENESS)
            for pile in piles_of(dealt, code):
                if types[pile.first].fills:
                    colours[code] = types[pile.first].colour
                on_plots.setdefault((pile, pile.laid(code, ticks)), []).append(place)
        self._paint_plots(painter, places, colours)
        are_copied = len(places) > _MOST_DRAWN_SINGLY and painter.paintEngine().type() == QPaintEngine.Type.Raster
        is_named = self._name_size * _scale(painter) >= _LEAST_LETTERS
        is_tiny = PLOT * _scale(painter) < _TINY_PLOT and not is_named
        room = _room_above_name(self._name_size) if is_named else square(QPointF(), PLOT)
        for (pile, laid), alike in on_plots.items():
            paint = partial(paint_on_plot, pile=pile, types=types, laid=laid, is_tiny=is_tiny)
            paint_one = prerendered(paint, PLOT * _scale(painter)) if are_copied else paint
            for place in alike:
                paint_one(painter, room.translated(place.anchor))
        _write(painter, places, self._names, colours, self._name_size, _name_drop(self._name_size))

    def paint_figures(self, painter: QPainter, colours: Mapping[str, str], figures: Mapping[str, str]) -> None:
        self._paint_plots(painter, places := self._in_sight(painter), colours)
        _write(painter, places, figures, colours, _FIGURE_SIZE, QPointF())
        _write(painter, places, self._names, colours, _SMALLEST_NAME, _name_drop(_SMALLEST_NAME))

    def _in_sight(self, painter: QPainter) -> list[RegionLayout]:
        sight = painter.worldTransform().inverted()[0].mapRect(QRectF(painter.viewport()))
        sight = (painter.clipBoundingRect() if painter.hasClipping() else sight).adjusted(-PLOT, -PLOT, PLOT, PLOT)
        return [place for place in self._layout.places.values() if place.corners and sight.contains(place.anchor)]

    def _paint_plots(self, painter: QPainter, places: Sequence[RegionLayout], colours: Mapping[str, str]) -> None:
        layout, round_join = self._layout, Qt.PenJoinStyle.RoundJoin
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        coast, pixel = rings_path(layout.coast), 1 / _scale(painter)
        painter.strokePath(coast, QPen(_SHORE, 12, j=round_join))
        # Qt draws a line of at most a pixel far faster than a wider one.
        painter.setPen(QPen(_SEAM, min(1.0, 0.99 * pixel) if len(places) > _MOST_DRAWN_SINGLY else 1.0))
        for place in places:
            painter.setBrush(QColor(colours[place.region.code]))
            painter.drawPolygon(QPolygonF(place.corners))
        group_colours = colours_of_groups(layout.game)
        for group, border in layout.group_borders.items():
            paint_band(painter, rings_path(border.band), group_colours[group], GROUP_BAND)
        edges = [
            rings_path(rings) for rings in (layout.coast, *(border.edge for border in layout.group_borders.values()))
        ]
        strokes: list[tuple[str, float]] = [(WHITE, _GAP)]
        if _TINY_PLOT * pixel > PLOT:  # The bands are too thin to see, so the gap has a dark line of its own.
            line = min(PLOT / 5, 1.4 * pixel)
            strokes = [(WHITE, 2.6 * line), (INK, line)]
        for colour, width in strokes:
            for edge in edges:
                painter.strokePath(edge, QPen(QColor(colour), width, j=round_join))
        painter.strokePath(coast, QPen(QColor(INK), _BAND_EDGE, j=round_join))


def paint_band(painter: QPainter, middle: QPainterPath, colour: str, width: float) -> None:
    """A group's border. It has dark edges, so that it shows on terrain of its own colour."""
    for ink, share in ((INK, 1), (colour, 1 - 2 * _BAND_EDGE / GROUP_BAND)):
        painter.strokePath(middle, QPen(QColor(ink), share * width, j=Qt.PenJoinStyle.MiterJoin))


def _name_drop(size: float) -> QPointF:
    return QPointF(0, _NAME_FOOT - _CAPITAL * size / 2)


def _room_above_name(size: float) -> QRectF:
    """The box for a plot's tokens, about its centre."""
    share = (_NAME_FOOT - _CAPITAL * size - _TOKENS_TOP) / (_TOKENS_FOOT - _TOKENS_TOP)
    return square(QPointF(0, _TOKENS_TOP * (1 - share)), share * PLOT)


def _scale(painter: QPainter) -> float:
    """The device's pixels for a unit of the layout."""
    return painter.deviceTransform().m11()


def _write(
    painter: QPainter,
    places: Sequence[RegionLayout],
    texts: Mapping[str, str],
    grounds: Mapping[str, str],
    size: float,
    drop: QPointF,
) -> None:
    """Nothing, if it would be too small to read."""
    if size * _scale(painter) < _LEAST_LETTERS:
        return
    font = pixel_font(size)
    with restoring(painter):
        for place in places:
            box, code = square(place.anchor + drop, 0.8 * PLOT), place.region.code
            draw_text(painter, box, texts.get(code, ""), font, clearest_ink(grounds[code]), CENTRE)
