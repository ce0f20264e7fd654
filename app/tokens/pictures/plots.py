"""Paints a board of plots. It may have 2,000, so only those in sight are painted, and like tokens only once."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPolygonF

from app.painting.state import restoring
from app.painting.text import CENTRE, INK, draw_text, pixel_font
from app.tokens.pictures.colours import WHITE, clearest_ink, colours_of_groups, mixed
from app.tokens.pictures.patterns import region_fills
from app.tokens.pictures.pieces import Pile, copier, paint_on_plot, piles_of
from app.tokens.pictures.places import GROUP_BAND, PLOT, BoardLayout, Place, square
from app.tokens.pictures.shapes import ringed
from engine.tokens.deal import Deal

_SEAM = QColor(31, 39, 51, 80)
# Light, so that the coast also shows on a dark window.
_SHORE = QColor("#e8e2d0")
_EMPTY_PALENESS = 0.55
_NAME_SIZE, _NAME_DROP = 8, QPointF(0, 0.37 * PLOT)
_FIGURE_SIZE = 24
_LEAST_LETTERS = 6.5  # pixels
_TINY_PLOT = 28  # pixels; a token then takes all of it
# With more plots in sight, tokens on a screen or in a PNG are copied from small images.
_MOST_DRAWN_SINGLY = 150


class PlotPainter:
    def __init__(self, layout: BoardLayout) -> None:
        self._layout = layout
        self._names = {code: place.caption for code, place in layout.places.items()}

    def paint_deal(self, painter: QPainter, dealt: Deal | None, ticks: Collection[tuple[str, int]] = ()) -> None:
        places, fills = self._in_sight(painter), region_fills(self._layout.game)
        types = dealt.settings.types if dealt else ()
        colours, on_plots = {}, dict[tuple[Pile, frozenset[int]], list[Place]]()
        for place in places:
            code = place.region.code
            colours[code] = mixed(fills[code][0].colour, WHITE, _EMPTY_PALENESS)
            for pile in piles_of(dealt, code):
                if types[pile.first].fills:
                    colours[code] = types[pile.first].colour
                laid = frozenset(index for index in pile if index is not None and (code, index) in ticks)
                on_plots.setdefault((pile, laid), []).append(place)
        self._paint_plots(painter, places, colours)
        are_copied = len(places) > _MOST_DRAWN_SINGLY and painter.paintEngine().type() == QPaintEngine.Type.Raster
        for (pile, laid), alike in on_plots.items():
            paint = partial(
                paint_on_plot, pile=pile, types=types, laid=laid, is_tiny=PLOT * _scale(painter) < _TINY_PLOT
            )
            paint_one = copier(paint, PLOT * _scale(painter)) if are_copied else paint
            for place in alike:
                paint_one(painter, place.label)
        _write(painter, places, self._names, colours, _NAME_SIZE, _NAME_DROP)

    def paint_figures(self, painter: QPainter, colours: Mapping[str, str], figures: Mapping[str, str]) -> None:
        self._paint_plots(painter, places := self._in_sight(painter), colours)
        _write(painter, places, figures, colours, _FIGURE_SIZE, QPointF())
        _write(painter, places, self._names, colours, _NAME_SIZE, _NAME_DROP)

    def _in_sight(self, painter: QPainter) -> list[Place]:
        sight = painter.worldTransform().inverted()[0].mapRect(QRectF(painter.viewport()))
        sight = (painter.clipBoundingRect() if painter.hasClipping() else sight).adjusted(-PLOT, -PLOT, PLOT, PLOT)
        return [place for place in self._layout.places.values() if place.corners and sight.contains(place.anchor)]

    def _paint_plots(self, painter: QPainter, places: Sequence[Place], colours: Mapping[str, str]) -> None:
        layout, round_join = self._layout, Qt.PenJoinStyle.RoundJoin
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        coast, pixel = ringed(layout.coast), 1 / _scale(painter)
        painter.strokePath(coast, QPen(_SHORE, 12, j=round_join))
        # Qt draws a line of at most a pixel far faster than a wider one.
        painter.setPen(QPen(_SEAM, min(1.0, 0.99 * pixel) if len(places) > _MOST_DRAWN_SINGLY else 1.0))
        for place in places:
            painter.setBrush(QColor(colours[place.region.code]))
            painter.drawPolygon(QPolygonF(place.corners))
        group_colours = colours_of_groups(layout.game)
        for group, border in layout.group_borders.items():
            painter.strokePath(
                ringed(border.band), QPen(QColor(group_colours[group]), GROUP_BAND, j=Qt.PenJoinStyle.MiterJoin)
            )
        edges = [ringed(rings) for rings in (layout.coast, *(border.edge for border in layout.group_borders.values()))]
        # Where the bands are too thin to see, white parts the groups.
        line = min(PLOT / 5, max(2.5, 1.4 * pixel))
        pens = [QPen(QColor(WHITE), 2.6 * line, j=round_join)] if _TINY_PLOT * pixel > PLOT else []
        for pen in (*pens, QPen(QColor(INK), line, j=round_join)):
            for edge in edges:
                painter.strokePath(edge, pen)


def _scale(painter: QPainter) -> float:
    """The device's pixels for a unit of the layout."""
    return painter.deviceTransform().m11()


def _write(
    painter: QPainter,
    places: Sequence[Place],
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
