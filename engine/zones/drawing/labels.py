"""Places names and markers so that none overlaps another."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import product
from math import ceil, sqrt

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.appearance import DISTRICTS, MARKERS, NAMES
from engine.zones.drawing.geometry import Numbers, Points, as_shapes, heading
from engine.zones.drawing.scene import Discs, Figure, Fill, Layer, Stroke
from engine.zones.drawing.text import HALO, LINE_HEIGHT, MARKER, ZONE, Text
from engine.zones.drawing.themes import Theme, district_hatchings
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.grid.zone_ids import central_plots
from engine.zones.looks import BUILT, MARKET, WATER
from engine.zones.zone_map import Zone, ZoneMap

# The width of a line of text of size 1, upright or in italics. Only the app has the font.
Measure = Callable[[str, bool], float]
Lines = tuple[str, ...]

_SHRINKING = (1, 0.85, 0.7, 0.55, 0.4, 0.28, 0.18, 0.1)
# Where a label may go, in its own heights from where it is wanted.
_NUDGES = np.concatenate([np.zeros((1, 2)), *(heading(np.arange(8) / 8 + 0.25) * reach for reach in (0.5, 1, 1.6))])
# Only the two outer rings of those.
_NUDGES_OFF_A_DOT = _NUDGES[9:] * (1.2, 1)
_MOST_IN_A_TOWN = 400
# A town's name has this share of the usual size, about 9 points on a page, unless others crowd it.
_READABLE = 0.8
# A district's label shrinks until this share of its box is in the zone, but not below this share of the usual size.
_WITHIN, _SMALLEST_FITTED = 0.96, 0.5
_FITTING_STEPS = 5

# For LabelFitter.
_SAMPLES = 56  # a side
_REACH = 1.25  # around the hub, in sides of a square of the zone's area
# A label moves by one such side only if this much more of it then lies in the zone.
_COST_OF_MOVING = 0.04


def lettering_size(frame: Rectangle) -> float:
    return max(sqrt(frame.width * frame.height), max(frame.width, frame.height) / 2) / 41


class FreeSpace:
    """The part of a frame that is still free."""

    def __init__(self, frame: Rectangle, taken: Sequence[Rectangle], room_for: int) -> None:
        self._frame, self._boxes, self._count = frame, np.zeros((len(taken) + room_for, 4)), 0
        for box in taken:
            self.take(box)

    def take(self, box: Rectangle) -> None:
        self._boxes[self._count] = box
        self._count += 1

    def first_free(self, middles: Points, width: float, height: float) -> Rectangle | None:
        if width > self._frame.width or height > self._frame.height:
            return None
        half = np.array([width, height]) / 2
        middles = middles.clip(self._frame[:2] + half, self._frame[2:] - half)
        starts, ends, boxes = middles - half, middles + half, self._boxes[: self._count]
        (left, top), (right, bottom) = starts.min(axis=0), ends.max(axis=0)
        near = boxes[(boxes[:, 0] < right) & (boxes[:, 2] > left) & (boxes[:, 1] < bottom) & (boxes[:, 3] > top)]
        is_free = ~((starts[:, None] < near[:, 2:]) & (ends[:, None] > near[:, :2])).all(axis=2).any(axis=1)
        best = int(is_free.argmax())
        return Rectangle(*starts[best].tolist(), *ends[best].tolist()) if is_free[best] else None


class LabelFitter:
    """Finds where a label of a given size lies most within its zone, from a square of samples around its hub."""

    def __init__(self, zone_map: ZoneMap, zone_id: int, plots: int, hub: Point) -> None:
        shape, across = zone_map.shape, sqrt(plots)
        self._hub, self._step = hub, 2 * _REACH * across / _SAMPLES
        offsets = (np.arange(_SAMPLES) - (_SAMPLES - 1) / 2) * self._step
        xs, ys = hub[0] + offsets, hub[1] + offsets
        is_own = (shape.sampled(zone_map.grid, xs, ys) == zone_id) & shape.covers(xs, ys)
        # Each holds the count of the zone's samples above it and to its left.
        self._sums = np.zeros((_SAMPLES + 1, _SAMPLES + 1))
        self._sums[1:, 1:] = is_own.cumsum(axis=0).cumsum(axis=1)

    def best_for(self, width: float, height: float) -> tuple[float, Point]:
        """The share of the box that lies in the zone, and the box's middle."""
        columns, rows = (min(ceil(side / self._step), _SAMPLES) for side in (width, height))
        bands = self._sums[rows:] - self._sums[:-rows]
        shares = (bands[:, columns:] - bands[:, :-columns]) / (columns * rows)
        row, column = divmod(int((shares - _cost_of_moving(*shares.shape)).argmax()), shares.shape[1])
        x, y = column - (shares.shape[1] - 1) / 2, row - (shares.shape[0] - 1) / 2
        return shares.item(row, column), (self._hub[0] + x * self._step, self._hub[1] + y * self._step)


@lru_cache(maxsize=512)
def _cost_of_moving(rows: int, columns: int) -> Numbers:
    ys, xs = (np.arange(count) - (count - 1) / 2 for count in (rows, columns))
    costs: Numbers = _COST_OF_MOVING * 2 * _REACH / _SAMPLES * np.hypot(xs, ys[:, None])
    return costs


class LabelPlacer:
    """Markers come first, then labels that were dragged, then the largest zones. Later ones shrink to fit."""

    def __init__(
        self, zone_map: ZoneMap, frame: Rectangle, taken: Sequence[Rectangle], theme: Theme, measure: Measure
    ) -> None:
        self._map, self._theme, self._measure = zone_map, theme, measure
        self._usual_size, self._is_districts = lettering_size(frame), zone_map.drawing.style == DISTRICTS
        self._space = FreeSpace(frame, taken, len(zone_map.zones) + 2 * len(zone_map.writing.markers))

    def layers(self, names: Mapping[int, str], hubs: Mapping[int, Point], progress: Progress) -> list[Layer]:
        shown = self._map.drawing.extras
        # Hidden markers keep their places, so that hiding them moves no name.
        markers = self._markers()
        layers = [self._names(names, hubs, progress)] if NAMES in shown else []
        return [*layers, markers] if MARKERS in shown else layers

    def _markers(self) -> Layer:
        markers, theme, radius = self._map.writing.markers, self._theme, 0.3 * self._usual_size
        dots = np.reshape([(*marker.spot, radius) for marker in markers], (-1, 3))
        for x, y, _ in dots:
            self._space.take(Rectangle(x - radius, y - radius, x + radius, y + radius))
        texts = []
        for index, marker in enumerate(markers):
            ways, size = [(marker.label,)], self._usual_size
            if place := self._take_place(ways, marker.spot, size, _NUDGES_OFF_A_DOT, is_italic=marker.is_secret):
                texts.append(Text(*place, theme.marker, theme.halo, marker.is_secret, (MARKER, index)))
        # A public marker is a solid dot, and a secret one a broken ring. Colour alone would not do in ink.
        is_secret = np.array([marker.is_secret for marker in markers], bool)
        public, secret = dots[~is_secret], dots[is_secret]
        arcs = secret[:, None, None, :2] + 1.15 * radius * heading((np.arange(6)[:, None] + np.linspace(0, 0.5, 4)) / 6)
        figures: tuple[Figure, ...] = (
            Discs(public * (1, 1, 1.25), theme.halo),
            Discs(public, theme.marker),
            Discs(public * (1, 1, 0.38), theme.halo),
            Discs(secret * (1, 1, 1.5), theme.halo),
            Stroke(as_shapes(shapely.linestrings(arcs.reshape(-1, 4, 2))), theme.marker, 0.28 * radius),
            Discs(secret * (1, 1, 0.3), theme.marker),
        )
        return Layer(MARKERS, tuple(each for each in figures if len(each.shapes)), tuple(texts))

    def _names(self, names: Mapping[int, str], hubs: Mapping[int, Point], progress: Progress) -> Layer:
        zone_map = self._map
        looks, centres = zone_map.zone_looks(), central_plots(zone_map.grid)
        zones = sorted(zone_map.zones, key=lambda zone: (zone.id not in zone_map.writing.label_spots, -zone.plots))
        texts = []
        for done, zone in enumerate(zones if self._is_districts else zones[:_MOST_IN_A_TOWN]):
            progress(done / len(zones))
            hub = hubs.get(zone.id) or zone_map.shape.centre(centres[zone.id])
            if self._is_districts:
                text = self._district_name(zone, names[zone.id], hub)
            else:
                text = self._town_name(zone, names[zone.id], hub, looks[zone.id])
            if text:
                texts.append(text)
        return Layer(NAMES, _plates(zone_map, texts, self._theme) if self._is_districts else (), tuple(texts))

    def _district_name(self, zone: Zone, name: str, hub: Point) -> Text | None:
        size = min(1.5 * self._usual_size, self._size_for(zone))
        least = min(0.8 * size, _SMALLEST_FITTED * self._usual_size)
        lines, size, spot = _fitted(name, size, least, LabelFitter(self._map, zone.id, zone.plots, hub), self._measure)
        place = self._take_place([lines], self._map.writing.label_spots.get(zone.id, spot), size, _NUDGES)
        return Text(*place, self._theme.ink, self._theme.halo, subject=(ZONE, zone.id)) if place else None

    def _town_name(self, zone: Zone, name: str, hub: Point, look: str) -> Text | None:
        across, is_italic = sqrt(zone.plots), look not in BUILT
        least = _READABLE * self._usual_size
        size = min(1.1 * self._usual_size, max(self._size_for(zone), least))
        widest = max(1.5 * across, 5 * size)
        ways = [_two_lines(name)] if self._measure(name, is_italic) * size > widest else [(name,), _two_lines(name)]
        width, _ = _extent(ways[0], is_italic, self._measure)
        size = min(size, max(widest / width, least))
        x, y = hub
        if look == MARKET:  # Its label stands clear of its plaza.
            y = y + 0.2 * across + size
        spot = self._map.writing.label_spots.get(zone.id, (x, y))
        place = self._take_place(ways, spot, size, _NUDGES, is_italic=is_italic)
        colour = self._theme.water_ink if look == WATER else self._theme.ink
        return Text(*place, colour, self._theme.halo, is_italic, (ZONE, zone.id)) if place else None

    def _size_for(self, zone: Zone) -> float:
        across = sqrt(zone.plots)
        return max(across / 6, min(0.8 * self._usual_size, across / 3.5))

    def _take_place(
        self, ways: Sequence[Lines], spot: Point, size: float, nudges: Points, *, is_italic: bool = False
    ) -> tuple[Lines, Rectangle, float] | None:
        """The lines, their free box near the spot, and their size. Each way to break them is tried before shrinking."""
        extents = {lines: _extent(lines, is_italic, self._measure) for lines in ways}
        for share, (lines, (width, height)) in product(_SHRINKING, extents.items()):
            shrunk = size * share
            reach = np.array([width / 3, height]) * max(shrunk, 0.7 * size)
            if box := self._space.first_free(spot + nudges * reach, width * shrunk, height * shrunk):
                self._space.take(box)
                return lines, box, shrunk
        return None


def _plates(zone_map: ZoneMap, texts: list[Text], theme: Theme) -> tuple[Fill, ...]:
    """A halo is not enough on a hatching, so those labels get a plain ground."""
    hatchings, types = district_hatchings(zone_map, theme), zone_map.type_names()
    plates = [
        shapely.box(*text.box).buffer(-HALO * text.size).buffer(HALO * text.size, quad_segs=3)
        for text in texts
        if text.subject and types[text.subject[1]] in hatchings
    ]
    return (Fill(as_shapes(plates), theme.halo),) if plates else ()


def _fitted(text: str, size: float, least: float, room: LabelFitter, measure: Measure) -> tuple[Lines, float, Point]:
    """The largest lettering that lies within the zone, and its middle. Failing that, what spills the least."""
    extents = {lines: _extent(lines, False, measure) for lines in ((text,), _two_lines(text))}
    tried = []
    for step in range(_FITTING_STEPS + 1):
        smaller = size * (least / size) ** (step / _FITTING_STEPS)
        for lines, (width, height) in extents.items():
            share, middle = room.best_for(width * smaller, height * smaller)
            if share >= _WITHIN:
                return lines, smaller, middle
            tried.append((share, (lines, smaller, middle)))
    return max(tried, key=lambda attempt: attempt[0])[1]


def _extent(lines: Lines, is_italic: bool, measure: Measure) -> tuple[float, float]:
    """The width and height at size 1, with the halo."""
    return max(measure(line, is_italic) for line in lines) + 2 * HALO, len(lines) * LINE_HEIGHT + HALO / 2


def _two_lines(text: str) -> Lines:
    spaces = [place for place, char in enumerate(text) if char == " "]
    if not spaces:
        return (text,)
    cut = min(spaces, key=lambda place: abs(2 * place - len(text)))
    return text[:cut], text[cut + 1 :]
