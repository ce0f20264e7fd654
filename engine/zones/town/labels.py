"""Places names and markers so that none overlaps another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import sqrt

import numpy as np

from engine.progress import Progress
from engine.zones.drawing import DISTRICTS, MARKERS, NAMES
from engine.zones.grids import central_plots
from engine.zones.looks import BUILT, MARKET, WATER, look_of
from engine.zones.shape import Point, Rectangle
from engine.zones.town.geometry import Points, heading
from engine.zones.town.scene import Discs, Layer
from engine.zones.town.text import HALO, LINE_HEIGHT, MARKER, ZONE, Text
from engine.zones.town.themes import Theme
from engine.zones.zone_map import ZoneMap

# The width of a line of text of size 1, upright or in italics. Only the app has the font.
Measure = Callable[[str, bool], float]

_SHRINKING = (1, 0.85, 0.7, 0.55, 0.4, 0.28, 0.18, 0.1)
# Where a label may go, in its own heights from where it is wanted.
_NUDGES = np.concatenate([np.zeros((1, 2)), *(heading(np.arange(8) / 8 + 0.25) * reach for reach in (0.5, 1, 1.6))])
_MOST_IN_A_TOWN = 400


def lettering_size(frame: Rectangle) -> float:
    return max(sqrt(frame.width * frame.height), max(frame.width, frame.height) / 2) / 41


class Space:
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


def label_layers(
    zone_map: ZoneMap,
    names: Mapping[int, str],
    hubs: Mapping[int, Point],
    frame: Rectangle,
    taken: Sequence[Rectangle],
    theme: Theme,
    measure: Measure,
    progress: Progress,
) -> list[Layer]:
    """Markers come first, then labels that were dragged, then the largest zones. Later ones shrink to fit."""
    writing, usual, is_board = zone_map.writing, lettering_size(frame), zone_map.drawing.style == DISTRICTS
    space = Space(frame, taken, len(zone_map.zones) + 2 * len(writing.markers))

    def place(
        text: str, spot: Point, size: float, nudges: Points, subject: tuple[str, int], look: str, room: float = np.inf
    ) -> Iterator[Text]:
        is_italic = not is_board and look not in BUILT
        lines = _two_lines(text) if measure(text, is_italic) * size > room else (text,)
        width, height = max(measure(line, is_italic) for line in lines) + 2 * HALO, len(lines) * LINE_HEIGHT + HALO / 2
        for shrunk in (min(size, max(room / width, 0.7 * size)) * share for share in _SHRINKING):
            reach = np.array([width / 3, height]) * max(shrunk, 0.7 * size)
            if box := space.first_free(spot + nudges * reach, width * shrunk, height * shrunk):
                space.take(box)
                colour = theme.water_ink if look == WATER and not is_board else theme.ink
                yield Text(
                    lines,
                    box,
                    shrunk,
                    theme.marker if subject[0] == MARKER else colour,
                    theme.halo,
                    is_italic,
                    subject,
                )
                return

    radius = 0.3 * usual
    dots = np.reshape([(*marker.spot, radius) for marker in writing.markers], (-1, 3))
    for x, y, _ in dots:
        space.take(Rectangle(x - radius, y - radius, x + radius, y + radius))
    marker_texts = [
        text
        for index, marker in enumerate(writing.markers)
        for text in place(marker.label, marker.spot, usual, _NUDGES[9:] * (1.2, 1), (MARKER, index), MARKET)
    ]
    rings = ((1.25, theme.halo), (1, theme.marker), (0.38, theme.halo))
    markers = Layer(MARKERS, tuple(Discs(dots * (1, 1, share), colour) for share, colour in rings), (*marker_texts,))

    looks, centres = {kind.name: look_of(kind) for kind in zone_map.settings.types}, central_plots(zone_map.grid)
    zones = sorted(zone_map.zones, key=lambda zone: (zone.id not in writing.label_spots, -zone.plots))
    texts: list[Text] = []
    for done, zone in enumerate(zones if is_board else zones[:_MOST_IN_A_TOWN]):
        progress(done / len(zones))
        across, look = sqrt(zone.plots), looks[zone.type]
        size = min(
            usual * (1.5 if is_board else 1.1),
            max(across / 6, min(0.8 * usual, across / 3.5), 0 if is_board else 0.62 * usual),
        )
        x, y = hubs.get(zone.id) or zone_map.shape.centre(centres[zone.id])
        # A market's label stands clear of its plaza.
        spot = writing.label_spots.get(
            zone.id, (x, y + 0.2 * across + size if look == MARKET and hubs and not is_board else y)
        )
        texts += place(
            names[zone.id],
            spot,
            size,
            _NUDGES,
            (ZONE, zone.id),
            look,
            0.95 * across if is_board else max(1.5 * across, 5 * size),
        )
    return [layer for layer in (Layer(NAMES, texts=tuple(texts)), markers) if layer.name in zone_map.drawing.extras]


def _two_lines(text: str) -> tuple[str, ...]:
    spaces = [place for place, char in enumerate(text) if char == " "]
    if not spaces:
        return (text,)
    cut = min(spaces, key=lambda place: abs(2 * place - len(text)))
    return text[:cut], text[cut + 1 :]
