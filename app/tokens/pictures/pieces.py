"""The pictures of a space: empty, or with a token. Each token type has a shape of its own."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from math import ceil, cos, hypot, pi, sin
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from app.painting.state import restoring
from app.painting.text import INK, pixel_font
from app.tokens.pictures.colours import WHITE, clearest_ink, contrast, mixed
from app.tokens.pictures.icons import paint_icon
from app.tokens.pictures.places import square
from app.tokens.pictures.shapes import rings_path, rounded_path
from engine.tokens.deal import Deal
from engine.tokens.games.token_types import TokenType

_TICK_COLOUR = "#1b7a3d"
_PALE = 2.2  # contrast with white
_LAID_OPACITY = 0.35
_WIDEST_TEXT = 88  # from corner to corner

# A piece that the players have laid: its region's code and its type index.
Tick = tuple[str, int]


class Pile(NamedTuple):
    """The type indexes of what lies on one space."""

    first: int
    second: int | None = None

    def laid(self, code: str, ticks: Collection[Tick]) -> frozenset[int]:
        """Those that the players have ticked off in this region."""
        return frozenset(index for index in self if index is not None and (code, index) in ticks)


def piles_of(dealt: Deal | None, code: str) -> list[Pile]:
    """A region's tokens, space by space. Those of the second layer lie on the ones that are not bare."""
    if dealt is None:
        return []
    types = dealt.settings.types
    held = [index for index, counts in enumerate(dealt.tokens) if code in counts for _ in range(counts[code])]
    on_top = (index for index in held if types[index].is_on_top)
    return [
        Pile(index, None if types[index].is_bare else next(on_top, None))
        for index in held
        if not types[index].is_on_top
    ]


class TokenShape(NamedTuple):
    """The shape behind a token's icon, about the origin in a box of 100."""

    # A function, since threads cannot share a path.
    outline: Callable[[], QPainterPath]
    icon_scale: float
    # How far above the middle the icon stands.
    icon_lift: float = 0


def _disc() -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(), 47.5, 47.5)
    return path


def _shield() -> QPainterPath:
    path = QPainterPath(QPointF(-46, -47))
    path.lineTo(46, -47)
    path.cubicTo(49, 14, 38, 32, 0, 48)
    path.cubicTo(-38, 32, -49, 14, -46, -47)
    return path


def _symmetric(*right_side: tuple[float, float]) -> Callable[[], QPainterPath]:
    """A polygon, from the corners of its right half."""
    return partial(rings_path, [[*right_side, *((-x, y) for x, y in reversed(right_side) if x)]])


_SUN = [(radius * sin(pi * step / 8), -radius * cos(pi * step / 8)) for step, radius in enumerate((49, 35) * 4 + (49,))]
_TILE, _DISC = TokenShape(partial(rounded_path, QRectF(-47, -47, 94, 94), 7), 1), TokenShape(_disc, 0.93)
# By type index. With more types than shapes, the shapes repeat.
TOKEN_SHAPES = (
    TokenShape(partial(rounded_path, QRectF(-47, -47, 94, 94), 20), 1),
    _DISC,
    TokenShape(_shield, 0.86, 6),
    TokenShape(_symmetric((0, -48), (44, -25), (44, 25), (0, 48)), 0.86),  # hexagon
    TokenShape(_symmetric((0, -49), (49, 0), (0, 49)), 0.68),  # diamond
    TokenShape(_symmetric((0, -48), (47, -10), (47, 47)), 0.8, -10),  # house
    TokenShape(_symmetric((27, -47), (27, -27), (47, -27), (47, 27), (27, 27), (27, 47)), 0.76),  # cross
    TokenShape(_symmetric((47, -47), (20, 47)), 0.74, 7),  # cup
    TokenShape(_symmetric(*_SUN), 0.76),
    TokenShape(_symmetric((38, -47), (38, 48), (0, 28)), 0.76, 10),  # banner
    TokenShape(_symmetric((18, -47), (48, 46)), 0.74, -10),  # peak
    TokenShape(_symmetric((47, -47), (33, 0), (47, 47)), 0.68),  # hourglass
)


def _shape_of(token: TokenType, type_index: int) -> TokenShape:
    """Terrain is a tile, and a number on top is a disc. Their icons and texts tell those apart."""
    if token.fills:
        return _TILE
    return _DISC if token.is_on_top and token.text else TOKEN_SHAPES[type_index % len(TOKEN_SHAPES)]


def paint_token(painter: QPainter, box: QRectF, token: TokenType, type_index: int, *, is_laid: bool = False) -> None:
    colour, shape = token.colour, _shape_of(token, type_index)
    rim = mixed(colour, "#000000", 0.6) if contrast(colour, WHITE) < _PALE else WHITE
    with _in_box(painter, box):
        with restoring(painter):
            painter.setOpacity(painter.opacity() * (_LAID_OPACITY if is_laid else 1))
            painter.setPen(QPen(QColor(rim), 5, j=Qt.PenJoinStyle.RoundJoin))
            painter.setBrush(QColor(colour))
            painter.drawPath(shape.outline())
            painter.translate(0, -shape.icon_lift)
            painter.scale(shape.icon_scale, shape.icon_scale)
            _paint_face(painter, token, clearest_ink(colour))
        if is_laid:
            _paint_tick(painter)


def paint_pile(painter: QPainter, box: QRectF, pile: Pile, types: Sequence[TokenType], laid: Collection[int]) -> None:
    """Two tokens share the space corner to corner, so that both show."""
    boxes = [box] if pile.second is None else [_part(box, -0.16, -0.16, 0.72), _part(box, 0.19, 0.19, 0.68)]
    for index, part in zip(pile, boxes, strict=False):
        if index is not None:
            paint_token(painter, part, types[index], index, is_laid=index in laid)


def paint_on_plot(
    painter: QPainter, box: QRectF, pile: Pile, types: Sequence[TokenType], laid: Collection[int], *, is_tiny: bool
) -> None:
    """`box` is as wide as the plot. Terrain has coloured the plot already, and adds only its icon."""
    if not (terrain := types[pile.first]).fills:
        paint_pile(painter, box if is_tiny else _part(box, 0, -0.05, 0.66), pile, types, laid)
        return
    with _in_box(painter, _part(box, 0, -0.03, 0.6) if pile.second is None else _part(box, 0, -0.28, 0.35)):
        with restoring(painter):
            _paint_face(painter, terrain, mixed(clearest_ink(terrain.colour), terrain.colour, 0.25))
        if pile.first in laid:
            _paint_tick(painter)
    if pile.second is not None:
        paint_token(painter, _part(box, 0, 0.08, 0.44), types[pile.second], pile.second, is_laid=pile.second in laid)


def _part(box: QRectF, across: float, down: float, side: float) -> QRectF:
    """A square off the box's middle. The numbers are shares of the box."""
    return square(box.center() + QPointF(across, down) * box.width(), side * box.width())


@contextmanager
def _in_box(painter: QPainter, box: QRectF) -> Iterator[None]:
    """Makes the box 100 wide, about the origin."""
    with restoring(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(box.center())
        painter.scale(box.width() / 100, box.height() / 100)
        yield


def _paint_face(painter: QPainter, token: TokenType, ink: str) -> None:
    """Its icon, or its text in the same room. Leaves the painter changed."""
    if not token.text:
        paint_icon(painter, token.icon, QColor(ink), QColor(token.colour))
        return
    letters = QPainterPath()
    letters.addText(0, 0, pixel_font(76, bold=True), token.text)
    extent = letters.boundingRect()
    scale = min(1.0, _WIDEST_TEXT / max(1.0, hypot(extent.width(), extent.height())))
    painter.scale(scale, scale)
    painter.fillPath(letters.translated(-extent.center()), QColor(ink))


def transparent_image(side: int) -> QImage:
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    return image


def token_image(token: TokenType, type_index: int, side: int) -> QImage:
    """On a transparent background, for a label, a button or a cell."""
    image = transparent_image(side)
    with QPainter(image) as painter:
        paint_token(painter, image.rect().toRectF(), token, type_index)
    return image


def prerendered(paint: Callable[[QPainter, QRectF], None], pixels: float) -> Callable[[QPainter, QRectF], None]:
    """Paints once, into an image, and gives a function that draws the image."""
    image = transparent_image(ceil(1.5 * pixels))
    with QPainter(image) as painter:
        paint(painter, image.rect().toRectF())
    return lambda target, box: target.drawImage(box, image)


def paint_empty_space(painter: QPainter, box: QRectF, ground: str = WHITE, *, is_on_picture: bool = False) -> None:
    """Solid, so that no pattern runs through it."""
    rim, width = (INK, 0.06) if is_on_picture else (mixed(ground, INK, 0.45), 0.04)
    painter.setPen(QPen(QColor(rim), box.width() * width))
    painter.setBrush(QColor(mixed(ground, WHITE, 0.68)))
    painter.drawEllipse(box.center(), box.width() * 0.31, box.height() * 0.31)


def _paint_tick(painter: QPainter) -> None:
    tick = QPolygonF([QPointF(-26, 2), QPointF(-8, 22), QPointF(28, -22)])
    for colour, width in ((WHITE, 28), (_TICK_COLOUR, 15)):
        painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(tick)
