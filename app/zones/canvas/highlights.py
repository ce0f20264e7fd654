"""What is painted over a drawn map to show the item that is selected or pointed at, or the line being drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from app.painting.state import restoring
from engine.zones.battle.frame import BattleFrame
from engine.zones.battle.saved import BATTLE_MAP, frame_of
from engine.zones.drawing.text import MARKER, PLACE, Subject
from engine.zones.editing.places import building_of, street_of
from engine.zones.grid.shape import Point
from engine.zones.town_model import Path, River
from engine.zones.zone_map import ZoneMap

SELECTED, TO_REMOVE, SAVED_FRAME = "#0b5cff", "#e02d1b", "#7a2bd1"
# A blue line would pass for a stream.
_SELECTED_STREET = "#e0189b"
_FILL_OPACITY = 0.35


@dataclass(frozen=True)
class Highlight:
    path: QPainterPath  # in plots
    colour: str = SELECTED
    is_filled: bool = False
    # In pixels: the line's width, and the radius of a ring around the middle of the path, if it has one.
    width: float = 2
    ring: float = 0
    # The middle and the radius of its pin, in plots. The ring then hugs that, and so covers neither it nor its name.
    pin: tuple[Point, float] | None = None

    @property
    def middle(self) -> Point:
        """Half way along a line, since the middle of its bounds may lie far off it."""
        is_line = not self.is_filled and not self.ring
        point = self.path.pointAtPercent(0.5) if is_line else self.path.controlPointRect().center()
        return point.x(), point.y()


def line_highlight(spots: Sequence[Point], colour: str = SELECTED, width: float = 3) -> Highlight:
    path = QPainterPath()
    path.addPolygon(QPolygonF([QPointF(*spot) for spot in spots]))
    return Highlight(path, colour, width=width)


def ring_highlight(spot: Point, radius: float = 12, colour: str = SELECTED) -> Highlight:
    return Highlight(QPainterPath(QPointF(*spot)), colour, ring=radius)


def frame_highlight(frame: BattleFrame, colour: str = SELECTED, *, is_filled: bool = False) -> Highlight:
    path = line_highlight(frame.corners).path
    path.closeSubpath()
    return Highlight(path, colour, is_filled)


def item_highlight(zone_map: ZoneMap, item: Subject, colour: str = SELECTED, ring: float = 0) -> Highlight | None:
    """None if it is no longer on the map. A `ring` helps to find a small building."""
    (kind, number), scale = item, zone_map.town.scale if zone_map.town else 1
    if kind == MARKER:
        markers = zone_map.writing.markers
        return ring_highlight(markers[number].spot, max(ring, 12), colour) if number < len(markers) else None
    if kind == BATTLE_MAP:
        saved = zone_map.writing.battle_maps
        return frame_highlight(frame_of(saved[number]), colour, is_filled=True) if number < len(saved) else None
    if kind != PLACE:
        street = street_of(zone_map, number)
        line = street and (street.course if isinstance(street, River) else street.line)
        colour = _SELECTED_STREET if colour == SELECTED else colour
        return line_highlight(spots_of(line, scale), colour) if line else None
    if not (building := building_of(zone_map, number)):
        return None
    outline = QPainterPath()
    for part in building.parts:
        roof = line_highlight(spots_of(part, scale)).path
        roof.closeSubpath()
        outline = outline.united(roof)
    return Highlight(outline, colour, is_filled=True, ring=ring)


def spots_of(path: Path, scale: float) -> list[Point]:
    return [(x * scale, y * scale) for x, y in zip(path[::2], path[1::2], strict=True)]


def paint_highlights(
    painter: QPainter, highlights: Iterable[Highlight], frame: QRectF, cell: float, ratio: float
) -> None:
    """Roads run on past the picture's `frame`, which is in plots. A plot is `cell` dots across, and a pixel `ratio`."""
    with restoring(painter):
        painter.setClipRect(QTransform.fromScale(cell, cell).mapRect(frame))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for each in highlights:
            path, fill = QTransform.fromScale(cell, cell).map(each.path), QColor(each.colour)
            if each.is_filled:
                fill.setAlphaF(_FILL_OPACITY)
                painter.fillPath(path, fill)
            box, radius = path.controlPointRect(), each.ring * ratio
            if each.pin:
                radius = each.pin[1] * cell + ratio
                path.addEllipse(QPointF(*each.pin[0]) * cell, radius, radius)
            elif max(box.width(), box.height()) < 1.4 * radius:
                path.addEllipse(QPointF(*each.middle) * cell, radius, radius)
            for colour, width in (("#ffffff", each.width + 2), (each.colour, each.width)):
                painter.strokePath(path, QPen(QColor(colour), width * ratio, j=Qt.PenJoinStyle.BevelJoin))
