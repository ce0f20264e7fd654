"""The title, legend, compass and scale bar around a picture."""

from collections.abc import Callable
from functools import cached_property, partial
from math import floor, log10
from typing import NamedTuple

import numpy as np
import shapely

from engine.zones.appearance import COMPASS, DISTRICTS, LEGEND, METRES_A_PLOT, SCALE_BAR, TITLE, TOWN
from engine.zones.drawing.free_space import overlapping
from engine.zones.drawing.geometry import Numbers, Shapes, as_shapes, heading, polygons, shifted
from engine.zones.drawing.hatching import hatched
from engine.zones.drawing.labels import lettering_size
from engine.zones.drawing.pins import icon_at
from engine.zones.drawing.scene import Discs, Figure, Fill, Layer, Stroke
from engine.zones.drawing.text import Measure, Text
from engine.zones.drawing.themes import Theme, district_colours, district_hatchings, mixed
from engine.zones.drawing.town_features import TownFeatures
from engine.zones.grid.shape import Rectangle
from engine.zones.looks import (
    BUILT,
    CASTLE,
    DESERT,
    FIELDS,
    HILLS,
    MARKET,
    MARSH,
    MOUNTAINS,
    OLD_TOWN,
    ROCK,
    TEMPLE,
    WATER,
    WOODS,
    WORKSHOPS,
    look_of,
)
from engine.zones.naming.name_set import NameSet
from engine.zones.settings import ZoneType
from engine.zones.town_model import HALL, KEEP, OFFICE, WORKSHOP
from engine.zones.zone_map import ZoneMap

# In lettering sizes.
_MARGIN, _TITLE_HEIGHT, _LEGEND_ROW = 0.8, 3.3, 1.3
_FEET_A_METRE = 1 / 0.3048
# A town is full of fine detail, so what stands around it is smaller.
_IN_A_TOWN = 0.8

# The roofs that stand for a look in a modern town's legend, where they are not the look's own.
_MODERN_SWATCHES = {MARKET: "towers", CASTLE: "civic"}
# Some are alike in black and white, so they have an icon too.
_MODERN_ICONS = {MARKET: OFFICE, CASTLE: HALL, TEMPLE: TEMPLE, WORKSHOPS: WORKSHOP}

# Where a box may go, as shares of the room across and down: along the top and bottom, and some way along the sides.
_ACROSS, _DOWN = np.arange(21) / 20, np.array([0, 20, 2, 3, 5, 15, 17, 18]) / 20
_ROWS, _COLUMNS = np.nonzero(np.isin(_DOWN, (0, 1))[:, None] | np.isin(_ACROSS, (0, 1)))
_ALONG_THE_FRAME = np.column_stack([_ACROSS[_COLUMNS], _DOWN[_ROWS]])
_SHARES = np.linspace(0.05, 0.95, 6)
# More than covering any amount of bare land costs.
_COVERING_A_WAY = 30


class LegendEntry(NamedTuple):
    name: str
    # Draws its sample, given the x and y of a square's middle and half of its side.
    swatch: Callable[[float, float, float], list[Figure]]


def _shared_name(names: list[str]) -> str:
    return ", ".join(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} more"])


def square_around(x: float, y: float, half: float) -> Shapes:
    return as_shapes(shapely.box(x - half, y - half, x + half, y + half))


def round_length(most: float) -> int:
    """The largest of 1, 2, 5, 10, 20 and so on that is no more than `most`, or else 1."""
    power: int = 10 ** floor(log10(most := max(1, most)))
    return max(step * power for step in (1, 2, 5) if step * power <= most)


class Extras:
    """Laid out for `area`, the part of the map that the picture shows."""

    # What it costs to cover them with the title, the compass or the scale bar.
    _cost_of_empty_plots = 0.0

    def __init__(self, zone_map: ZoneMap, area: Rectangle, theme: Theme, measure: Measure) -> None:
        self._map, self._area, self._theme, self._measure = zone_map, area, theme, measure
        self._size = lettering_size(area) * (_IN_A_TOWN if zone_map.drawing.style == TOWN else 1)
        self._shown = zone_map.drawing.extras
        self._is_modern = zone_map.drawing.is_modern_town
        self._rows = self._legend_rows() if LEGEND in self._shown else []
        self._town: TownFeatures | None = None
        self.taken: list[Rectangle] = []

    @cached_property
    def _name_set(self) -> NameSet:
        return self._map.name_set

    def frame_around(self) -> Rectangle:
        """With a band for the title above, and one for the legend below."""
        above = _TITLE_HEIGHT if TITLE in self._shown else 0
        below = len(self._rows) * _LEGEND_ROW + _MARGIN if self._rows else 0
        area = self._area
        return area._replace(top=area.top - above * self._size, bottom=area.bottom + below * self._size)

    def layers(self, frame: Rectangle, town: TownFeatures | None) -> list[Layer]:
        self._town = town
        makers: dict[str, Callable[[Rectangle], Layer]] = {
            LEGEND: self._legend,
            TITLE: self._title,
            COMPASS: self._north_arrow if self._is_modern else self._compass,
            SCALE_BAR: self._scale_bar,
        }
        return [make(frame) for name, make in makers.items() if name in self._shown and (name != LEGEND or self._rows)]

    def _plate(self, box: Rectangle) -> list[Figure]:
        size, theme = self._size, self._theme
        self.taken.append(box)
        if self._is_modern:
            card = as_shapes(shapely.box(*box).buffer(-0.35 * size).buffer(0.35 * size))
            shadow = Fill(shifted(card, np.array([0.04, 0.1]) * size), theme.shadow, 0.16)
            return [shadow, Fill(card, theme.halo), Stroke(card, mixed(theme.ink, theme.halo, 0.6), 0.03 * size)]
        # A bite out of each corner.
        plate = shapely.box(*box) - shapely.extract_unique_points(shapely.box(*box)).buffer(0.3 * size)
        return [
            Fill(as_shapes(shapely.transform(plate, lambda points: points + 0.12 * size)), theme.shadow, 0.2),
            Fill(as_shapes(plate), theme.halo),
            Stroke(as_shapes(plate), theme.ink, 0.06 * size),
            Stroke(as_shapes(plate.buffer(-0.16 * size)), theme.ink, 0.025 * size),
        ]

    def _title(self, frame: Rectangle) -> Layer:
        """At the top, in the middle if it can be. Where it would cover a road anywhere, it shrinks."""
        title, width = self._map.title, max(self._measure(self._map.title, False), 0.1)
        tried = []
        for share in (1, 0.8, 0.62):
            size = share * self._size
            letters = min((1.65 if self._is_modern else 1.9) * size, self._widest_title(frame) / width)
            cost, plate = self._emptiest(frame, width * letters + 2.6 * size, 2.9 * size, "n nw ne s sw se")
            tried.append((cost, plate, letters, 1.3 * size))
            if cost < _COVERING_A_WAY:
                break
        _, plate, letters, padding = min(tried, key=lambda each: each[0])
        box = plate._replace(left=plate.left + padding, right=plate.right - padding)
        return Layer(
            TITLE, (*self._plate(plate),), (Text((title,), box, letters, self._theme.ink, subject=(TITLE, 0)),)
        )

    def _widest_title(self, frame: Rectangle) -> float:
        return 0.7 * frame.width

    def _legend_rows(self) -> list[list[tuple[LegendEntry, float]]]:
        """Each entry with its width, in lettering sizes."""
        rows: list[list[tuple[LegendEntry, float]]] = []
        totals, room = self._map.type_totals(), self._area.width / self._size - 4 * _MARGIN
        for entry in self._legend_entries([each for each in self._map.settings.types if totals[each.name]]):
            width = min(room, 2.1 + 0.8 * self._measure(entry.name, False))
            if not rows or sum(taken for _, taken in rows[-1]) + width > room:
                rows.append([])
            rows[-1].append((entry, width))
        return rows

    def _legend_entries(self, types: list[ZoneType]) -> list[LegendEntry]:
        """For the types on the map. In a Town, those of one look are drawn alike, and so share an entry."""
        if self._map.drawing.style == DISTRICTS:
            return [LegendEntry(each.name, partial(self._district_swatch, each.name)) for each in types]
        names: dict[str, list[str]] = {}
        for zone_type in types:
            names.setdefault(look_of(zone_type), []).append(zone_type.name)
        return [LegendEntry(_shared_name(alike), partial(self._town_swatch, look)) for look, alike in names.items()]

    def _legend(self, frame: Rectangle) -> Layer:
        size, theme, middle = self._size, self._theme, (frame.left + frame.right) / 2
        half = (max(sum(width for _, width in row) for row in self._rows) + 0.8) * size / 2
        bottom = frame.bottom - _MARGIN * size
        top = bottom - (len(self._rows) * _LEGEND_ROW + 0.6) * size
        figures, texts = self._plate(Rectangle(middle - half, top, middle + half, bottom)), []
        for number, row in enumerate(self._rows):
            x, y = middle - sum(width for _, width in row) * size / 2, top + (0.3 + (number + 0.5) * _LEGEND_ROW) * size
            for entry, width in row:
                figures += entry.swatch(x + 0.85 * size, y, 0.4 * size)
                box = Rectangle(x + 1.6 * size, y - size / 2, x + (width - 0.5) * size, y + size / 2)
                letters = min(0.8 * size, box.width / max(self._measure(entry.name, False), 0.1))
                texts.append(Text((entry.name,), box, letters, theme.ink))
                x += width * size
        return Layer(LEGEND, tuple(figures), tuple(texts))

    def _district_swatch(self, type_name: str, x: float, y: float, half: float) -> list[Figure]:
        theme, square = self._theme, square_around(x, y, half)
        hatching = district_hatchings(self._map, theme).get(type_name)
        marks = hatched(square, hatching, theme.ink, self._size) if hatching else []
        return [
            Fill(square, district_colours(self._map, theme)[type_name]),
            *marks,
            Stroke(square, theme.ink, half / 9),
        ]

    def _town_swatch(self, look: str, x: float, y: float, half: float) -> list[Figure]:
        theme, square = self._theme, square_around(x, y, half)
        lower, outline = as_shapes(shapely.box(x - half, y, x + half, y + half)), Stroke(square, theme.ink, half / 9)
        if self._is_modern and look in (WOODS, *BUILT):
            colours = theme.roofs.get(_MODERN_SWATCHES.get(look, look)) or theme.roofs["houses"]
            icon = icon_at(_MODERN_ICONS[look], (x, y), 1.2 * half) if look in _MODERN_ICONS else as_shapes()
            marks_on_it = [Fill(icon, theme.ink, 0.7)] if len(icon) else []
            return [Fill(square, theme.wood_shadow if look == WOODS else colours[0]), *marks_on_it, outline]
        if look == WOODS:
            disc = np.array([(x, y, half)])
            return [Discs(disc * (1, 1, 1.12), theme.crown_rim), Discs(disc, theme.crowns[len(theme.crowns) // 2])]
        if look in BUILT:
            roofs = theme.roofs.get(look) or theme.roofs["houses"]
            return [
                Fill(square, roofs[len(roofs) // 2]),
                Fill(lower, theme.shadow, 0.24),
                *self._roof_marks(look, x, y, half),
                outline,
            ]
        colour = {WATER: theme.sea, FIELDS: theme.crops[0], ROCK: theme.stone}.get(look) or theme.grounds[look]
        marks = {
            FIELDS: [[(-0.7, row), (0.7, row)] for row in (-0.5, 0, 0.5)],
            WATER: [[(0.35 * step, row + 0.25 * (step % 2)) for step in range(-2, 3)] for row in (-0.45, 0.2)],
            ROCK: [[(-0.6, 0.5), (-0.3, -0.5), (0.4, -0.4), (0.6, 0.5), (-0.6, 0.5)]],
            HILLS: [[(-0.7, 0.4), (-0.4, -0.15), (0, -0.35), (0.4, -0.15), (0.7, 0.4)]],
            MOUNTAINS: [[(-0.75, 0.55), (-0.25, -0.6), (0.15, 0.15), (0.4, -0.2), (0.75, 0.55)]],
            MARSH: [[(-0.7, 0.45), (0.7, 0.45)], *([(0.2 * side, 0.45), (0.5 * side, -0.4)] for side in (-1, 0, 1))],
            DESERT: [[(-0.7, row), (-0.1, row - 0.3), (0.7, row)] for row in (-0.15, 0.5)],
        }.get(look, [[(-0.4, -0.2), (-0.15, 0.3), (0, -0.4), (0.15, 0.3), (0.4, -0.2)]])
        strokes = as_shapes(shapely.linestrings(np.array(marks) * half + (x, y)))
        return [Fill(square, colour), Stroke(strokes, theme.ink, half / 10, 0.6), outline]

    def _roof_marks(self, look: str, x: float, y: float, half: float) -> list[Figure]:
        """Grey and blue roofs are alike at this size, so each look gets a mark of its own."""
        theme = self._theme
        if look in (CASTLE, TEMPLE):
            return [Fill(icon_at(KEEP if look == CASTLE else look, (x, y), 1.25 * half), theme.halo)]
        if look == OLD_TOWN:
            walls = [[(x + across, y - half), (x + across, y + half)] for across in (-half / 3, half / 3)]
            return [Stroke(as_shapes(shapely.linestrings(walls)), theme.ink, half / 12)]
        if look == MARKET:
            edges = np.linspace(x - half, x + half, 6)
            stripes = as_shapes(shapely.box(edges[:-1], [y - half / 4], edges[1:], [y + half]))
            awning = Fill(stripes[::2], theme.roofs["stalls"][0]), Fill(stripes[1::2], theme.halo)
            return [*awning, Stroke(stripes, theme.ink, half / 24)]
        if look == WORKSHOPS:
            chimney = np.array([(x + 0.3 * half, y - 0.3 * half, 0.48 * half)])
            return [Discs(chimney, theme.stone), Discs(chimney * (1, 1, 0.6), theme.ink)]
        return []

    def _emptiest(self, frame: Rectangle, width: float, height: float, liked: str) -> tuple[float, Rectangle]:
        """The box along the frame that hides the least, and its cost. `liked` has compass points, the best first."""
        gap = _MARGIN * self._size
        start, room = np.add(frame[:2], gap), np.array([frame.width - width, frame.height - height]) - 2 * gap
        boxes = np.tile(start + _ALONG_THE_FRAME * room, 2) + np.array([0, 0, width, height])
        points = np.array([(0.5 + 0.5 * (("e" in each) - ("w" in each)), "s" in each) for each in liked.split()])
        # A corner or the middle looks meant, and anywhere else does not.
        astray = np.abs(_ALONG_THE_FRAME[:, None] - points).sum(axis=2)
        costs = (2 * astray + 0.5 * (astray > 0) + 0.15 * np.arange(len(points))).min(axis=1)
        costs += self._land_under(start[0] + _ACROSS * room[0], start[1] + _DOWN * room[1], width, height)
        # The best so far usually hides nothing else, and then no other needs a closer look.
        if self._things_under(boxes[costs.argmin(), None]).any():
            costs += self._things_under(boxes)
        return float(costs.min()), Rectangle(*boxes[costs.argmin()].tolist())

    def _land_under(self, lefts: Numbers, tops: Numbers, width: float, height: float) -> Numbers:
        """What it costs to cover the plots under each box along the frame."""
        shape, looks = self._map.shape, self._map.zone_looks()
        weights = np.full(max(looks, default=0) + 1, self._cost_of_empty_plots)
        weights[list(looks)] = [20 if look in BUILT else 1 if look == WATER else 3 for look in looks.values()]
        xs, ys = (lefts[:, None] + _SHARES * width).ravel(), (tops[:, None] + _SHARES * height).ravel()
        under = weights[shape.sampled(self._map.grid, xs, ys)] * shape.covers(xs, ys)
        costs: Numbers = under.reshape(len(tops), len(_SHARES), len(lefts), -1).mean(axis=(1, 3))[_ROWS, _COLUMNS]
        return costs

    def _things_under(self, boxes: Numbers) -> Numbers:
        """What it costs to cover the markers, other extras, streets and places under each box."""
        costs, gap = np.zeros(len(boxes)), 0.3 * self._size
        lefts, tops, (width, height) = boxes[:, 0], boxes[:, 1], boxes[0, 2:] - boxes[0, :2]
        markers = np.reshape([(*marker.spot, *marker.spot) for marker in self._map.writing.markers], (-1, 4))
        for others, reach, cost in (
            (markers, 2 * gap, 2 * _COVERING_A_WAY),
            (np.reshape(self.taken, (-1, 4)), gap, 1e6),
        ):
            costs[overlapping(lefts - reach, tops - reach, width + 2 * reach, height + 2 * reach, others)] += cost
        if self._town:
            tree, (lines, reaches, matters) = shapely.STRtree(as_shapes(shapely.box(*boxes.T))), self._town.ways
            ways, covering = tree.query(lines, "dwithin", reaches + gap)
            np.add.at(costs, covering, _COVERING_A_WAY * (1 + matters[ways]))
            costs[tree.query(self._town.protected, "dwithin", gap)[1]] += 4 * _COVERING_A_WAY
        return costs

    def _take_emptiest(self, frame: Rectangle, width: float, height: float, liked: str) -> Rectangle:
        self.taken.append(self._emptiest(frame, width, height, liked)[1])
        return self.taken[-1]

    def _compass(self, frame: Rectangle) -> Layer:
        size, theme = 0.8 * self._size, self._theme
        box = self._take_emptiest(frame, 4 * size, 5 * size, "ne nw se sw")
        centre = np.array([box.left + 2 * size, box.bottom - 2 * size])
        ring = as_shapes(shapely.Point(centre).buffer(1.3 * size))
        figures: list[Figure] = [Fill(ring, theme.halo, 0.55), Stroke(ring, theme.ink, 0.045 * size)]
        for turn, reach in ((1 / 8, 1.2), (0, 2)):
            turns = np.arange(4) / 4 + turn
            for side, colour in ((-1 / 8, theme.halo), (1 / 8, theme.ink)):
                corners = [np.zeros((4, 2)), heading(turns) * reach, heading(turns + side) * reach * 0.24]
                points = polygons(centre + np.stack(corners, axis=1) * size)
                figures += [Fill(points, colour), Stroke(points, theme.ink, 0.04 * size)]
        north = Text(
            (self._name_set.translated("N"),), box._replace(bottom=box.top + size), size, theme.ink, theme.halo
        )
        return Layer(COMPASS, tuple(figures), (north,))

    def _north_arrow(self, frame: Rectangle) -> Layer:
        size, theme = 0.8 * self._size, self._theme
        box = self._take_emptiest(frame, 3.2 * size, 3.2 * size, "ne nw se sw")
        x, y = box.left + 1.6 * size, box.top + 1.6 * size
        disc = as_shapes(shapely.Point(x, y).buffer(1.55 * size))
        arrow = polygons(np.array([[(0, -1.25), (0.5, 0.1), (0, -0.2), (-0.5, 0.1)]]) * size + (x, y))
        rim = Stroke(disc, mixed(theme.ink, theme.halo, 0.6), 0.04 * size)
        below = box._replace(top=y + 0.2 * size, bottom=y + 1.2 * size)
        north = Text((self._name_set.translated("N"),), below, size, theme.ink, is_capitals=True)
        return Layer(COMPASS, (Fill(disc, theme.halo), rim, Fill(arrow, theme.marker)), (north,))

    def _scale(self) -> tuple[str, float, int]:
        """The scale bar's caption, its length in plots, and its number of parts."""
        is_districts = self._map.drawing.style == DISTRICTS
        per_plot, units = (1.0, ("plot", "plots")) if is_districts else (METRES_A_PLOT, ("metre", "metres"))
        if self._map.drawing.in_feet and not is_districts:
            per_plot, units = METRES_A_PLOT * _FEET_A_METRE, ("foot", "feet")
        length = round_length(8 * self._size * per_plot)
        return self._length_in_words(length, *units), length / per_plot, 5 if str(length)[0] == "5" else 4

    def _length_in_words(self, length: int, one: str, many: str) -> str:
        # In Spanish and German, the comma of 1,000 would be read as a decimal point.
        digits = f"{length:,}".replace(",", " " if length >= 10_000 else "")
        return f"{digits} {self._name_set.translated(one if length == 1 else many)}"

    def _scale_bar(self, frame: Rectangle) -> Layer:
        size, theme, (caption, bar, count) = self._size, self._theme, self._scale()
        box = self._take_emptiest(
            frame, max(bar, 0.9 * size * self._measure(caption, False)), 1.5 * size, "sw se nw ne"
        )
        marks = (box.left + box.right - bar) / 2 + np.linspace(0, bar, count + 1)
        parts = as_shapes(shapely.box(marks[:-1], [box.bottom - 0.3 * size], marks[1:], [box.bottom]))
        figures = (Fill(parts[::2], theme.ink), Fill(parts[1::2], theme.halo), Stroke(parts, theme.ink, 0.045 * size))
        text = Text((caption,), box._replace(bottom=box.top + size), 0.9 * size, theme.ink, theme.halo)
        return Layer(SCALE_BAR, figures, (text,))
