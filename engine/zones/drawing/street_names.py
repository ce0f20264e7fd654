"""Writes the names of streets and of the river along them."""

from collections.abc import Iterator
from statistics import median

import numpy as np

from engine.zones.drawing.free_space import FreeSpace, overlapping
from engine.zones.drawing.geometry import Numbers, Points, Shapes, as_shapes, evenly, lengths, middles, near, spots
from engine.zones.drawing.text import STREET, Measure, Text
from engine.zones.drawing.themes import Theme
from engine.zones.drawing.town_features import TownFeatures
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import Mask
from engine.zones.town_model import ROAD, River, Street
from engine.zones.zone_map import ZoneMap

# In the text's sizes: the distance between the points of its curve, and how far its small letters reach from it.
_STEP, BODY = 0.4, 0.3
_SMOOTHING = 7  # points
# In radians, over the whole name and from one point to the next. More would be hard to read.
_MOST_BEND, _SHARPEST_BEND = 1.3, 0.16
# A name that would have to be smaller than this share of the usual size could not be read on a page.
_SMALLEST = 0.2


class StreetNamer:
    def __init__(self, zone_map: ZoneMap, town: TownFeatures, theme: Theme, measure: Measure, usual: float) -> None:
        self._map, self._town, self._theme, self._measure, self._usual = zone_map, town, theme, measure, usual
        # Names are drawn towards these. They stay put when houses come and go.
        middle = np.reshape(town.town.frame, (2, 2)).mean(axis=0, keepdims=True) * town.town.scale
        self._hearts = middles(town.plazas) if len(town.plazas) else middle

    def texts(self, space: FreeSpace, loose_boxes: slice) -> Iterator[Text]:
        """The widest first. `loose_boxes` of the space stand for what is protected, whose true shapes are used here."""
        town, names = self._town.town, self._map.street_names
        named = [each for each in town.streets_and_river if each.id in names]
        protected = as_shapes(self._town.protected, self._town.plazas)
        for way in sorted(named, key=lambda each: -each.width if isinstance(each, Street) else -np.inf):
            taken = np.delete(space.boxes, loose_boxes, axis=0)
            if text := self._text(way, names[way.id], space.frame, taken, protected):
                curve = np.array(text.curve)
                space.take(np.hstack([curve - 0.5 * text.size, curve + 0.5 * text.size]))
                yield text

    def _text(self, way: Street | River, name: str, frame: Rectangle, taken: Numbers, protected: Shapes) -> Text | None:
        theme, scale = self._theme, self._town.town.scale
        if isinstance(way, River):
            size = min(max(0.62 * median(way.widths) * scale, 0.45 * self._usual), 0.72 * self._usual)
            path, spacing, colour, halo = way.course, 0.14, theme.water_ink, theme.shallows[0]
        else:
            size = min(0.4 * self._usual, 1.5 * way.width * scale)
            path, spacing, colour, halo = way.line, 0.04, theme.ink, theme.road
            if self._town.town.is_modern:  # As on a street map, it lies within the street.
                size, halo = min(size, 1.05 * way.width * scale), theme.avenue if way.kind == ROAD else halo
        line = np.array(path).reshape(-1, 2) * scale
        for smaller in (size, 0.84 * size) if size >= _SMALLEST * self._usual else ():
            count = int((self._measure(name, True) + spacing * len(name)) / _STEP) + 3
            points = _smooth_points(line, _STEP * smaller)
            if len(points) < count:
                continue
            reach, (xs, ys) = 0.7 * smaller, points.T
            is_blocked = overlapping(xs - reach, ys - reach, 2 * reach, 2 * reach, taken)
            is_blocked |= near(spots(points), protected, BODY * smaller)
            is_blocked |= np.minimum(points - frame[:2], frame[2:] - points).min(axis=1) < 1.5 * smaller
            if (curve := self._best_stretch(points, is_blocked, count)) is not None:
                box = Rectangle(
                    *(curve.min(axis=0) - smaller / 2).tolist(), *(curve.max(axis=0) + smaller / 2).tolist()
                )
                along = tuple((x, y) for x, y in curve.tolist())
                return Text((name,), box, smaller, colour, halo, True, (STREET, way.id), spacing=spacing, curve=along)
        return None

    def _best_stretch(self, points: Points, is_blocked: Mask, count: int) -> Points | None:
        """`count` free points in a row, as straight and as near the town's heart as can be, from left to right."""
        steps = points[1:] - points[:-1]
        angles = np.arctan2(steps[:, 1], steps[:, 0])
        turns = np.abs((angles[1:] - angles[:-1] + np.pi) % (2 * np.pi) - np.pi)
        bends, kinks = _running_sums(turns, count - 2), _running_sums(turns >= _SHARPEST_BEND, count - 2)
        is_free = (_running_sums(is_blocked, count) == 0) & (kinks == 0) & (bends < _MOST_BEND)
        if not is_free.any():
            return None
        distances = lengths(points[count // 2 :][: len(is_free), None] - self._hearts).min(axis=1) / self._usual
        first = int(np.where(is_free, bends + 0.1 * distances, np.inf).argmin())
        curve = points[first : first + count]
        across, down = curve[-1] - curve[0]
        # An upright name reads from the bottom up.
        return curve if across > 0.1 * down else curve[::-1]


def _smooth_points(line: Points, step: float) -> Points:
    points = evenly(line, step)
    if len(points) < _SMOOTHING:
        return points[:0]
    return np.column_stack([_running_sums(values, _SMOOTHING) for values in points.T]) / _SMOOTHING


def _running_sums(values: Numbers | Mask, count: int) -> Numbers:
    """Of each `count` values in a row."""
    return np.convolve(values, np.ones(count), "valid")
