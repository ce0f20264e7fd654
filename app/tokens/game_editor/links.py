"""The lines between neighbours on the editor's board."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QRegion, QTransform

from app.painting.state import restoring
from app.tokens.pictures.colours import SELECTED
from app.tokens.pictures.places import BoardLayout, RegionLayout

_PLAIN, _STRONG, _HALO = QColor(31, 39, 51, 190), QColor(SELECTED), QColor(255, 255, 255, 200)
# Lines are thinner where a space is smaller than this on screen.
_ROOMY_PIXELS = 14


def paint_links(
    painter: QPainter,
    layout: BoardLayout,
    transform: QTransform,
    pairs: Iterable[tuple[str, str]],
    *,
    is_strong: bool = False,
) -> None:
    """The painter counts in pixels, and `transform` takes the layout to them."""
    pairs = [pair for pair in pairs if all(map(layout.places.get, pair))]
    lines = [transform.map(QPolygonF(_route(layout, *pair))) for pair in pairs]
    width = 3 if is_strong else 1.5 * min(1, max(0.4, layout.slot * transform.m11() / _ROOMY_PIXELS))
    with restoring(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not layout.has_plots:  # Lines pass under names, and under a network's cards, to whose middles they run.
            free = QRegion(painter.viewport())
            for place in layout.places.values():
                free -= QRegion(transform.mapRect(place.box if layout.links else place.label).toRect())
            painter.setClipRegion(free)
        for colour, pen_width in ((_HALO, 2 * width), (_STRONG if is_strong else _PLAIN, width)):
            painter.setPen(QPen(colour, pen_width, c=Qt.PenCapStyle.RoundCap))
            for line in lines:
                painter.drawPolyline(line)
        # A dot tells a line that ends at a region from one that passes over it.
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_STRONG if is_strong else _PLAIN)
        for x, y in {(point.x(), point.y()) for line in lines for point in (line.first(), line.last())}:
            painter.drawEllipse(QPointF(x, y), 1.5 + width, 1.5 + width)


def _route(layout: BoardLayout, code: str, other: str) -> list[QPointF]:
    """Along a network's own line, if it has one."""
    first, second = sorted((code, other))
    return layout.links.get((first, second)) or [_end(layout.places[first]), _end(layout.places[second])]


def _end(place: RegionLayout) -> QPointF:
    """A region's first space, which keeps the lines off its name. A call-out's lines go to what it points at."""
    return place.leader.p1() if place.leader else place.state_label.center() if place.state_label else place.slots[0]
