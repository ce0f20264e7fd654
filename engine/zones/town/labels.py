"""Places names and markers so that none overlaps another."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import inf, sqrt

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.drawing import DISTRICTS, MARKERS, NAMES
from engine.zones.grids import central_plots
from engine.zones.looks import BUILT, MARKET, WATER, look_of
from engine.zones.shape import Point, Rectangle
from engine.zones.town.geometry import Points, as_shapes, heading
from engine.zones.town.scene import Discs, Fill, Layer
from engine.zones.town.space import Space
from engine.zones.town.text import HALO, LINE_HEIGHT, MARKER, ZONE, Text
from engine.zones.town.themes import Theme, district_hatchings
from engine.zones.town.zone_room import ZoneRoom
from engine.zones.zone_map import ZoneMap

# The width of a line of text of size 1, upright or in italics. Only the app has the font.
Measure = Callable[[str, bool], float]
Lines = tuple[str, ...]

_SHRINKING = (1, 0.85, 0.7, 0.55, 0.4, 0.28, 0.18, 0.1)
# Where a label may go, in its own heights from where it is wanted.
_NUDGES = np.concatenate([np.zeros((1, 2)), *(heading(np.arange(8) / 8 + 0.25) * reach for reach in (0.5, 1, 1.6))])
_MOST_IN_A_TOWN = 400
# A district's label shrinks until this share of its box is in the zone, but not below this share of the usual size.
_WITHIN, _SMALLEST_FITTED = 0.96, 0.5
_FITTING_STEPS = 5


def lettering_size(frame: Rectangle) -> float:
    return max(sqrt(frame.width * frame.height), max(frame.width, frame.height) / 2) / 41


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
        lines: Lines, spot: Point, size: float, nudges: Points, subject: tuple[str, int], look: str, room: float = inf
    ) -> Iterator[Text]:
        is_italic = not is_board and look not in BUILT
        width, height = _extent(lines, is_italic, measure)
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
        for text in place((marker.label,), marker.spot, usual, _NUDGES[9:] * (1.2, 1), (MARKER, index), MARKET)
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
        name, room = names[zone.id], inf
        if is_board:
            least = min(0.8 * size, _SMALLEST_FITTED * usual)
            lines, size, (x, y) = _fitted(name, size, least, ZoneRoom(zone_map, zone.id, zone.plots, (x, y)), measure)
        else:
            room = max(1.5 * across, 5 * size)
            lines = _two_lines(name) if measure(name, look not in BUILT) * size > room else (name,)
            if look == MARKET and hubs:  # Its label stands clear of its plaza.
                y = y + 0.2 * across + size
        texts += place(lines, writing.label_spots.get(zone.id, (x, y)), size, _NUDGES, (ZONE, zone.id), look, room)
    named = Layer(NAMES, _plates(zone_map, texts, theme) if is_board else (), tuple(texts))
    return [layer for layer in (named, markers) if layer.name in zone_map.drawing.extras]


def _plates(zone_map: ZoneMap, texts: list[Text], theme: Theme) -> tuple[Fill, ...]:
    """A halo is not enough on a hatching, so those labels get a plain ground."""
    hatchings, types = district_hatchings(zone_map, theme), zone_map.type_names()
    plates = [
        shapely.box(*text.box).buffer(-HALO * text.size).buffer(HALO * text.size, quad_segs=3)
        for text in texts
        if text.subject and types[text.subject[1]] in hatchings
    ]
    return (Fill(as_shapes(plates), theme.halo),) if plates else ()


def _fitted(text: str, size: float, least: float, room: ZoneRoom, measure: Measure) -> tuple[Lines, float, Point]:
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
