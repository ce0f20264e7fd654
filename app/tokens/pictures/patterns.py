"""A quiet pattern for each group, for those who cannot tell the colours apart and for grey printers."""

from math import ceil, cos, floor, pi, sin
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from app.painting.state import restoring
from app.tokens.pictures.colours import NO_GROUP, WHITE, assign_to_groups, clearest_ink, colours_of_groups, mixed
from engine.tokens.games.appearance import PLOTS
from engine.tokens.games.game import Game

# Points joined by a line, in a tile of this side.
Stroke = tuple[tuple[float, float], ...]
_TILE = 20


class Pattern(NamedTuple):
    strokes: tuple[Stroke, ...]
    width: float = 1.2


class RegionFill(NamedTuple):
    colour: str
    pattern: Pattern | None = None


def _copied(strokes: tuple[Stroke, ...], *places: tuple[float, float]) -> tuple[Stroke, ...]:
    return tuple(tuple((x + left, y + top) for x, y in stroke) for left, top in places for stroke in strokes)


def _scattered(*strokes: Stroke, width: float = 1.2) -> Pattern:
    """A small figure, in staggered rows."""
    return Pattern(_copied(strokes, (5, 5), (15, 15)), width)


def _rows(*strokes: Stroke) -> Pattern:
    return Pattern(_copied(strokes, (0, 5), (0, 15)))


def _turned(pattern: Pattern) -> Pattern:
    return pattern._replace(strokes=tuple(tuple((y, x) for x, y in stroke) for stroke in pattern.strokes))


def _ring(radius: float, sides: int) -> Stroke:
    angles = (2 * pi * side / sides for side in range(sides + 1))
    return tuple((radius * sin(angle), -radius * cos(angle)) for angle in angles)


_DOTS = _scattered(((0, 0), (0.05, 0)), width=3.4)
_FLAKES = _scattered(*(((x, y), (-x, -y)) for x, y in _ring(3.7, 6)[:3]), width=1)
_RINGS = _scattered(_ring(3.2, 12), width=1.1)
_PEAKS = _scattered(((-3.4, 2.4), (0, -2.6), (3.4, 2.4)))
_TRIANGLES = _scattered(_ring(3.9, 3))
_WAVES = _rows(tuple((x * 2, 2 * sin(pi * x / 5)) for x in range(11)))
_LEVEL = _rows(((0, 0), (20, 0)))
_RISING = Pattern((((0, 5), (5, 0)), ((0, 15), (15, 0)), ((5, 20), (20, 5)), ((15, 20), (20, 15))), 1)
_FALLING = Pattern(tuple(tuple((_TILE - x, y) for x, y in stroke) for stroke in _RISING.strokes), 1)
_NET = Pattern(_RISING.strokes + _FALLING.strokes, 0.9)
_DASHES = _scattered(((-3.2, 0), (3.2, 0)), width=1.7)

# The most unlike come first.
_PATTERNS = (
    _DOTS,
    _RISING,
    _WAVES,
    _PEAKS,
    _RINGS,
    Pattern(_LEVEL.strokes + _turned(_LEVEL).strokes, 0.9),
    _FALLING,
    _FLAKES,
    _turned(_LEVEL),
    _DASHES,
    _NET,
    _TRIANGLES,
    _LEVEL,
    _turned(_rows(((0, 2.5), (5, -2.5), (10, 2.5), (15, -2.5), (20, 2.5)))),
    _scattered(((-3, -3), (3, 3)), ((-3, 3), (3, -3))),
    Pattern(_copied((_ring(10, 16)[4:13],), (10, 0), (0, 10), (20, 10)), 1),
    _turned(_DASHES),
    Pattern((((5, 5), (15, 5), (15, 15), (5, 15), (5, 5)),)),
    _scattered(((-4, 0), (4, 0)), ((0, -4), (0, 4))),
    Pattern((((10, 10), (10.05, 10)),), 8),
)
_USUAL_PATTERNS = {
    "Earthquake": _NET,
    "Fire": _PEAKS,
    "Fire California": _TRIANGLES,
    "Flood": _WAVES,
    "Hail": _DOTS,
    "Hurricane": _RINGS,
    "Snow": _FLAKES,
    "Tornado": _FALLING,
    "Tornado Texas": _LEVEL,
}


def group_fills(game: Game) -> dict[str, RegionFill]:
    if game.look.drawing == PLOTS:  # Its groups have borders, and terrain would cover a pattern.
        return {group: RegionFill(colour) for group, colour in colours_of_groups(game).items()}
    patterns = assign_to_groups(game.groups, {}, _USUAL_PATTERNS, _PATTERNS)
    return {group: RegionFill(colour, patterns[group]) for group, colour in colours_of_groups(game).items()}


def region_fills(game: Game) -> dict[str, list[RegionFill]]:
    """One for each of a region's groups. A region with a colour of its own keeps their patterns."""
    by_group, own = group_fills(game), dict(game.look.region_colours)
    return {
        region.code: [
            RegionFill(own.get(region.code, fill.colour), fill.pattern)
            for fill in [by_group[group] for group in region.groups] or [RegionFill(NO_GROUP)]
        ]
        for region in game.regions
    }


def paint_fill(
    painter: QPainter, shape: QPainterPath, fill: RegionFill, origin: QPointF | None = None, scale: float = 1
) -> None:
    """As lines, not as a texture, so that PDF and SVG stay sharp. A tile has its corner at the origin."""
    painter.fillPath(shape, QColor(fill.colour))
    if not fill.pattern:
        return
    is_dark = clearest_ink(fill.colour) == WHITE
    ink = mixed(fill.colour, WHITE, 0.34) if is_dark else mixed(fill.colour, "#1a1626", 0.28)
    with restoring(painter):
        painter.setClipPath(shape, Qt.ClipOperation.IntersectClip)
        painter.translate(origin := origin or QPointF())
        painter.scale(scale, scale)
        box = shape.boundingRect().translated(-origin)
        pen = QPen(QColor(ink), fill.pattern.width, c=Qt.PenCapStyle.RoundCap)
        painter.strokePath(_tiled(fill.pattern, QRectF(box.topLeft() / scale, box.bottomRight() / scale)), pen)


def _tiled(pattern: Pattern, box: QRectF) -> QPainterPath:
    tile, row, whole = QPainterPath(), QPainterPath(), QPainterPath()
    for stroke in pattern.strokes:
        tile.addPolygon(QPolygonF([QPointF(x, y) for x, y in stroke]))
    for across in range(floor(box.left() / _TILE), ceil(box.right() / _TILE)):
        row.addPath(tile.translated(across * _TILE, 0))
    for down in range(floor(box.top() / _TILE), ceil(box.bottom() / _TILE)):
        whole.addPath(row.translated(0, down * _TILE))
    return whole
