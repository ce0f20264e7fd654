"""The round pins of places and markers, and the icon of each use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import dist
from typing import Any

import numpy as np
import shapely
from shapely import box
from shapely.affinity import rotate, scale

from engine.zones import town_model as uses
from engine.zones.drawing.geometry import Shapes, areas_of, as_shapes, directions, heading, polygons, rounds, turned
from engine.zones.drawing.key import KeyEntry
from engine.zones.drawing.scene import Figure, Fill, Layer, Stroke
from engine.zones.drawing.text import Text
from engine.zones.drawing.themes import Theme
from engine.zones.grid.shape import Point, Rectangle

# Icons are drawn within 10 of the origin, with y down. One of those units is this share of a pin's radius.
_ICON_UNIT = 0.074
_RIM = 0.15


@dataclass(frozen=True)
class Pin:
    entry: KeyEntry
    centre: Point
    radius: float
    # A place's pin stands beside its building, and points at it.
    tip: Point | None = None

    @property
    def box(self) -> Rectangle:
        (x, y), radius = self.centre, self.radius
        return Rectangle(x - radius, y - radius, x + radius, y + radius)

    def covers(self, spot: Point) -> bool:
        return dist(spot, self.centre) <= self.radius

    def icon(self, centre: Point, radius: float) -> Shapes:
        return icon_at(self.entry.use, centre, radius, is_modern=self.entry.is_modern)


@dataclass(frozen=True)
class PinLayer(Layer):
    pins: tuple[Pin, ...] = ()


def pin_layer(name: str, pins: Sequence[Pin], labels: Sequence[Text], theme: Theme, *, is_numbered: bool) -> PinLayer:
    """A public pin is dark and solid. A secret one is pale with a broken ring, which tells even in ink."""
    groups: dict[tuple[bool, str], list[Pin]] = {}
    for pin in pins:
        colour = theme.marker if pin.entry.stands_out else theme.pins.get(pin.entry.use, theme.ink)
        groups.setdefault((pin.entry.is_secret, colour), []).append(pin)
    figures, numbers = list[Figure](), list[Text]()
    for (is_secret, colour), own in sorted(groups.items(), key=lambda group: group[0]):
        radius, centres = own[0].radius, np.array([pin.centre for pin in own])
        discs, tails = rounds(centres, (1 - _RIM) * radius, 28), _tails(own)
        figures += [Stroke(as_shapes(discs, tails), theme.halo, 2 * _RIM * radius), Fill(tails, colour)]
        figures.append(Fill(discs, theme.halo if is_secret else colour))
        if is_secret:
            arcs = heading((np.arange(8)[:, None] + np.linspace(0, 0.45, 3)) / 8) * (0.97 - _RIM) * radius
            ring = shapely.linestrings((centres[:, None, None] + arcs).reshape(-1, 3, 2))
            figures.append(Stroke(as_shapes(ring), colour, 0.14 * radius))
        ink = colour if is_secret else theme.halo
        if is_numbered:
            numbers += (_number(pin, ink) for pin in own)
        else:
            size = radius * (0.8 if is_secret else 0.92)
            figures.append(Fill(as_shapes(*(pin.icon(pin.centre, size) for pin in own)), ink))
    return PinLayer(name, tuple(each for each in figures if len(each.shapes)), (*numbers, *labels), tuple(pins))


def icon_at(use: str, centre: Point, radius: float, *, is_modern: bool = False) -> Shapes:
    """The polygons of a use's icon, for a disc of this radius."""
    return np.asarray(
        shapely.transform(_icon(use, is_modern), lambda points: points * _ICON_UNIT * radius + centre), object
    )


def _number(pin: Pin, colour: str) -> Text:
    digits = str(pin.entry.number)
    size = pin.radius * min(1.15, 1.85 / len(digits))
    return Text((digits,), pin.box, size, colour, is_plain=True)


def _tails(pins: Sequence[Pin]) -> Shapes:
    ends = np.reshape([(pin.centre, pin.tip) for pin in pins if pin.tip], (-1, 2, 2))
    way = directions(ends[:, 1] - ends[:, 0]) * pins[0].radius
    root, aside = ends[:, 0] + 0.6 * way, 0.46 * turned(way)
    return polygons(np.stack([root - aside, ends[:, 1], root + aside], axis=1))


@cache
def _icon(use: str, is_modern: bool) -> Shapes:
    return areas_of((_MODERN_ICONS if is_modern else _ICONS).get(use, lambda: _disc(0, 0, 4.5))())


def _shape(*numbers: float) -> Any:
    return shapely.Polygon(np.reshape(numbers, (-1, 2)))


def _line(width: float, *numbers: float) -> Any:
    return shapely.LineString(np.reshape(numbers, (-1, 2))).buffer(width / 2, quad_segs=2)


def _disc(x: float, y: float, radius: float) -> Any:
    return shapely.Point(x, y).buffer(radius, quad_segs=5)


def _mirrored(half: Any) -> Any:
    return half | scale(half, -1, 1, origin=(0, 0))


def _doorway(top: float, half: float = 1.8) -> Any:
    return _line(2 * half, 0, top + half, 0, 12)


def _tankard() -> Any:
    foam = _disc(-4.2, -5.6, 2.3) | _disc(-1.2, -6.6, 2.5) | _disc(1.6, -5.6, 2.3)
    handle = _line(1.8, 3, -1, 6.2, -1, 7.2, 0, 7.2, 3.4, 6, 4.8, 3, 5)
    staves = _line(1, -2.9, 0, -2.9, 5.4) | _line(1, 0.3, 0, 0.3, 5.4)
    return (foam - box(-9, -3.9, 9, 9)) | (box(-6, -2.8, 3.4, 8) - staves) | handle


def _scales() -> Any:
    pan = (_disc(5.6, 1.4, 3.6) & box(0, 1.4, 10, 9)) | _line(0.9, 2.6, 1.4, 5.6, -5, 8.6, 1.4)
    return _mirrored(pan | _line(1.6, 0, -5.2, 5.6, -5.2) | _line(1.7, 0, -8, 0, 7) | box(0, 6.4, 4, 8.2))


def _wheel() -> Any:
    spokes = shapely.union_all([rotate(box(-0.85, -9.4, 0.85, 9.4), angle) for angle in (0, 45, 90, 135)])
    return spokes | (_disc(0, 0, 7.2) - _disc(0, 0, 5.3)) | _disc(0, 0, 2.2)


def _barrel() -> Any:
    body = _mirrored(_shape(0, -8, 4.6, -8, 6.2, -4, 6.7, 0, 6.2, 4, 4.6, 8, 0, 8))
    return body - box(-9, -4.7, 9, -3.4) - box(-9, 3.4, 9, 4.7) - _disc(0, 0, 1.3)


def _anvil() -> Any:
    horn, face = _shape(-9.8, -4.4, -2.6, -4.4, -2.6, -0.4, -6.6, -1.4), box(-4, -5.4, 8.4, -2.2)
    return (
        horn | face | _shape(-4, -2.2, 8.4, -2.2, 4.6, -0.6, 3.4, 2, 6.6, 4.4, 6.6, 6.2, -4.8, 6.2, -4.8, 4.4, -1.6, 2)
    )


def _barn() -> Any:
    walls = _shape(0, -8.4, 5.4, -5.6, 7.6, -1, 7.6, 6.6, 0, 6.6) - box(0, -1.4, 4, 7)
    return _mirrored(walls | _line(1.3, -3.6, -1, 3.6, 6))


def _tower() -> Any:
    half = _shape(0, -8.4, 5.2, -8.4, 5.2, -3.6, 3.6, -2.2, 4.6, 8.2, 0, 8.2) - box(1.2, -9, 2.9, -6)
    return _mirrored(half) - _doorway(3, 1.5)


def _chapel() -> Any:
    half = _shape(0, -10.4, 3, -3.4, 3, -0.8, 7.4, 2.6, 7.4, 7, 0, 7)
    return _mirrored(half) - _doorway(2.4, 1.6) - _disc(0, -1.8, 1.2)


def _castle() -> Any:
    half = (box(0, -1.6, 4, 6.4) | box(2.6, -6.6, 7.8, 6.4)) - box(4.4, -7, 6, -4.4)
    return _mirrored(half) - _doorway(0.8, 2)


def _windowed(half: float, top: float, columns: Sequence[float], rows: Sequence[float]) -> Any:
    return box(-half, top, half, 8) - shapely.union_all(
        [box(x - 1, y - 1, x + 1, y + 1) for x in columns for y in rows]
    )


def _cup() -> Any:
    bowl = (_disc(-1, -1, 5.8) & box(-9, -1, 9, 9)) | box(-6.8, -5, 4.8, -1)
    return bowl | (_disc(5.4, -1.6, 3.2) - _disc(5.4, -1.6, 1.6)) | _line(1.6, -7, 6.6, 5.4, 6.6)


def _bed() -> Any:
    frame = box(-8.4, -5.6, -6.6, 6) | box(-8.4, 1.4, 8.4, 3.6) | box(6.6, 1.4, 8.4, 6)
    return frame | _disc(-3.6, -1.6, 2) | _shape(-0.8, -3.4, 6.4, -3.4, 8.4, -1.4, 8.4, 0.6, -0.8, 0.6)


def _mortarboard() -> Any:
    board = _shape(0, -7, 9.6, -2.4, 0, 2.2, -9.6, -2.4)
    return board | _mirrored(_shape(0, 3.6, 5.2, 1.1, 5.2, 4.6, 0, 7)) | _line(1.1, 8, -2, 8, 3.6)


def _train() -> Any:
    front = box(-4, -6.4, 4, 2.6).buffer(2, quad_segs=3) - box(-4.2, -5.8, 4.2, -1.6)
    return _mirrored((front - _disc(3, 1.8, 1.2)) | _line(1.5, 2.6, 5, 5, 8))


_ICONS: dict[str, Callable[[], Any]] = {
    uses.HOUSE: lambda: _mirrored(_shape(0, -8.5, 8.5, 0, 6, 0, 6, 7, 0, 7)) - _doorway(1.2),
    uses.INN: _tankard,
    uses.SHOP: _scales,
    uses.SMITHY: _anvil,
    uses.MILL: _wheel,
    uses.WAREHOUSE: _barrel,
    uses.HALL: lambda: _mirrored(
        _shape(0, -8.6, 8.4, -3.4, 0, -3.4) | box(1, -2.4, 3, 4) | box(4.8, -2.4, 6.8, 4) | box(0, 4.8, 7.8, 6.8)
    ),
    uses.WORKSHOP: lambda: rotate(box(-1.2, -4, 1.2, 9.6) | box(-5.6, -7.6, 5.6, -2.6), 40, origin=(0, 0)),
    uses.BARN: _barn,
    uses.TOWER: _tower,
    uses.TEMPLE: _chapel,
    uses.KEEP: _castle,
    uses.FLATS: lambda: _windowed(7, -6, (-4, 0, 4), (-3, 0.6)) - box(-1.4, 3.6, 1.4, 9),
    uses.OFFICE: lambda: _windowed(4.8, -8.6, (-1.9, 1.9), (-5.8, -2.4, 1, 4.4)),
    uses.CAFE: _cup,
    uses.HOTEL: _bed,
    uses.SCHOOL: _mortarboard,
    uses.STATION: _train,
    uses.HOSPITAL: lambda: box(-2.6, -7.6, 2.6, 7.6) | box(-7.6, -2.6, 7.6, 2.6),
}
_MODERN_ICONS: dict[str, Callable[[], Any]] = _ICONS | {
    # A cocktail glass, a carrier bag and a parcel.
    uses.INN: lambda: _mirrored(_shape(0, -6.8, 7.2, -6.8, 0.9, 0.8, 0.9, 6, 4.2, 6, 4.2, 7.6, 0, 7.6)),
    uses.SHOP: lambda: (
        _mirrored(_shape(0, -3.2, 5.4, -3.2, 6.4, 7, 0, 7)) | (_disc(0, -4.2, 3.7) - _disc(0, -4.2, 2.2))
    ),
    uses.WAREHOUSE: lambda: box(-6.5, -6.2, 6.5, 6.4) - box(-7, -3, 7, -1.8) - box(-2.4, 0.4, 2.4, 2),
}
