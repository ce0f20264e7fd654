"""The title, legend, compass and scale bar around a picture."""

from collections.abc import Callable
from dataclasses import replace
from math import floor, log10

import numpy as np
import shapely

from engine.text.phrases import counted
from engine.zones.appearance import COMPASS, DISTRICTS, LEGEND, METRES_A_PLOT, SCALE_BAR, TITLE
from engine.zones.drawing.geometry import as_shapes, heading, polygons
from engine.zones.drawing.hatching import hatched
from engine.zones.drawing.labels import Measure, lettering_size
from engine.zones.drawing.scene import Discs, Figure, Fill, Layer, Stroke
from engine.zones.drawing.text import Text
from engine.zones.drawing.themes import Theme, district_colours, district_hatchings
from engine.zones.grid.shape import Rectangle
from engine.zones.looks import BUILT, FIELDS, MARKET, ROCK, WATER, WOODS, WORKSHOPS, look_of
from engine.zones.settings import ZoneType
from engine.zones.zone_map import ZoneMap

# In lettering sizes.
_MARGIN, _TITLE_HEIGHT, _LEGEND_ROW = 0.8, 3.3, 1.3


def _shared_name(names: list[str]) -> str:
    return ", ".join(names if len(names) <= 3 else [*names[:2], f"{len(names) - 2} more"])


def _with_bands(body: Rectangle, *, has_title: bool, legend_rows: int) -> Rectangle:
    above = _TITLE_HEIGHT if has_title else 0
    below = legend_rows * _LEGEND_ROW + _MARGIN if legend_rows else 0
    size = lettering_size(body)
    return body._replace(top=body.top - above * size, bottom=body.bottom + below * size)


class Extras:
    """Laid out for `body`, the part of the picture that the map takes."""

    def __init__(self, zone_map: ZoneMap, body: Rectangle, theme: Theme, measure: Measure) -> None:
        self._map, self._body, self._theme, self._measure = zone_map, body, theme, measure
        self._size, self._shown = lettering_size(body), zone_map.drawing.extras
        self._rows = self._legend_rows() if LEGEND in self._shown else []
        self.taken: list[Rectangle] = []

    def frame_around(self) -> Rectangle:
        """With a band for the title above, and one for the legend below."""
        return _with_bands(self._body, has_title=TITLE in self._shown, legend_rows=len(self._rows))

    def layers(self, frame: Rectangle) -> list[Layer]:
        makers: dict[str, Callable[[Rectangle], Layer]] = {
            TITLE: self._title,
            LEGEND: self._legend,
            COMPASS: self._compass,
            SCALE_BAR: self._scale_bar,
        }
        return [make(frame) for name, make in makers.items() if name in self._shown and (name != LEGEND or self._rows)]

    def _plate(self, box: Rectangle) -> list[Figure]:
        size, theme = self._size, self._theme
        self.taken.append(box)
        # A bite out of each corner.
        plate = shapely.box(*box) - shapely.extract_unique_points(shapely.box(*box)).buffer(0.3 * size)
        return [
            Fill(as_shapes(shapely.transform(plate, lambda points: points + 0.12 * size)), theme.shadow, 0.2),
            Fill(as_shapes(plate), theme.halo),
            Stroke(as_shapes(plate), theme.ink, 0.06 * size),
            Stroke(as_shapes(plate.buffer(-0.16 * size)), theme.ink, 0.025 * size),
        ]

    def _title(self, frame: Rectangle) -> Layer:
        title, size, middle = self._map.title, self._size, (frame.left + frame.right) / 2
        width = max(self._measure(title, False), 0.1)
        letters = min(1.9 * size, 0.7 * frame.width / width)
        top, half = frame.top + _MARGIN * size, width * letters / 2
        plate = Rectangle(middle - half - 1.3 * size, top, middle + half + 1.3 * size, top + 2.9 * size)
        box = plate._replace(left=middle - half, right=middle + half)
        return Layer(
            TITLE, (*self._plate(plate),), (Text((title,), box, letters, self._theme.ink, subject=(TITLE, 0)),)
        )

    def _legend_rows(self) -> list[list[tuple[ZoneType, float]]]:
        """The types on the map, each with its width in lettering sizes."""
        rows: list[list[tuple[ZoneType, float]]] = []
        totals, room = self._map.type_totals(), self._body.width / self._size - 4 * _MARGIN
        for zone_type in self._legend_entries(
            [zone_type for zone_type in self._map.settings.types if totals[zone_type.name]]
        ):
            width = min(room, 2.1 + 0.8 * self._measure(zone_type.name, False))
            if not rows or sum(taken for _, taken in rows[-1]) + width > room:
                rows.append([])
            rows[-1].append((zone_type, width))
        return rows

    def _legend_entries(self, types: list[ZoneType]) -> list[ZoneType]:
        """In a Town, types of one look are drawn alike, and so share an entry."""
        if self._map.drawing.style == DISTRICTS:
            return types
        names: dict[str, list[str]] = {}
        for zone_type in types:
            names.setdefault(look_of(zone_type), []).append(zone_type.name)
        return [replace(types[0], name=_shared_name(alike), look=look) for look, alike in names.items()]

    def _legend(self, frame: Rectangle) -> Layer:
        size, theme, middle = self._size, self._theme, (frame.left + frame.right) / 2
        half = (max(sum(width for _, width in row) for row in self._rows) + 0.8) * size / 2
        bottom = frame.bottom - _MARGIN * size
        top = bottom - (len(self._rows) * _LEGEND_ROW + 0.6) * size
        figures, texts = self._plate(Rectangle(middle - half, top, middle + half, bottom)), []
        for number, row in enumerate(self._rows):
            x, y = middle - sum(width for _, width in row) * size / 2, top + (0.3 + (number + 0.5) * _LEGEND_ROW) * size
            for zone_type, width in row:
                figures += self._swatch(zone_type, x + 0.85 * size, y, 0.4 * size)
                box = Rectangle(x + 1.6 * size, y - size / 2, x + (width - 0.5) * size, y + size / 2)
                letters = min(0.8 * size, box.width / max(self._measure(zone_type.name, False), 0.1))
                texts.append(Text((zone_type.name,), box, letters, theme.ink))
                x += width * size
        return Layer(LEGEND, tuple(figures), tuple(texts))

    def _swatch(self, zone_type: ZoneType, x: float, y: float, half: float) -> list[Figure]:
        theme, look = self._theme, look_of(zone_type)
        square = as_shapes(shapely.box(x - half, y - half, x + half, y + half))
        lower, outline = as_shapes(shapely.box(x - half, y, x + half, y + half)), Stroke(square, theme.ink, half / 9)
        if self._map.drawing.style == DISTRICTS:
            hatching = district_hatchings(self._map, theme).get(zone_type.name)
            marks_on_it = hatched(square, hatching, theme.ink, self._size) if hatching else []
            return [Fill(square, district_colours(self._map, theme)[zone_type.name]), *marks_on_it, outline]
        if look == WOODS:
            disc = np.array([(x, y, half)])
            return [Discs(disc * (1, 1, 1.12), theme.crown_rim), Discs(disc, theme.crowns[len(theme.crowns) // 2])]
        if look in BUILT:
            return [
                Fill(square, theme.roofs[look][len(theme.roofs[look]) // 2]),
                Fill(lower, theme.shadow, 0.24),
                *self._roof_marks(look, x, y, half),
                outline,
            ]
        colour = {WATER: theme.sea, FIELDS: theme.crops[0], ROCK: theme.stone}.get(look) or theme.grounds[look]
        marks = {
            FIELDS: [[(-0.7, row), (0.7, row)] for row in (-0.5, 0, 0.5)],
            WATER: [[(0.35 * step, row + 0.25 * (step % 2)) for step in range(-2, 3)] for row in (-0.45, 0.2)],
            ROCK: [[(-0.6, 0.5), (-0.3, -0.5), (0.4, -0.4), (0.6, 0.5), (-0.6, 0.5)]],
        }.get(look, [[(-0.4, -0.2), (-0.15, 0.3), (0, -0.4), (0.15, 0.3), (0.4, -0.2)]])
        strokes = as_shapes(shapely.linestrings(np.array(marks) * half + (x, y)))
        return [Fill(square, colour), Stroke(strokes, theme.ink, half / 10, 0.6), outline]

    def _roof_marks(self, look: str, x: float, y: float, half: float) -> list[Figure]:
        """Grey and blue roofs are alike at this size, so a market gets its awnings and a workshop its chimney."""
        theme = self._theme
        if look == MARKET:
            edges = np.linspace(x - half, x + half, 6)
            stripes = as_shapes(shapely.box(edges[:-1], [y - half / 4], edges[1:], [y + half]))
            awning = Fill(stripes[::2], theme.roofs["stalls"][0]), Fill(stripes[1::2], theme.halo)
            return [*awning, Stroke(stripes, theme.ink, half / 24)]
        if look == WORKSHOPS:
            chimney = np.array([(x + 0.3 * half, y - 0.3 * half, 0.48 * half)])
            return [Discs(chimney, theme.stone), Discs(chimney * (1, 1, 0.6), theme.ink)]
        return []

    def _emptiest(self, frame: Rectangle, width: float, height: float, corners: str) -> Rectangle:
        """The corner that hides the least of the map, and nothing that is placed. `corners` is in order of liking."""
        gap, shape = _MARGIN * self._size, self._map.shape

        def hidden(box: Rectangle) -> float:
            is_taken = any(shapely.box(*box).intersects(shapely.box(*other)) for other in self.taken)
            return np.inf if is_taken else int(np.count_nonzero(shape.plots_under(box).cut_from(self._map.grid)))

        boxes = []
        for inset in (0, _TITLE_HEIGHT * self._size, (len(self._rows) * _LEGEND_ROW + 1) * self._size):
            for corner in corners.split():
                x = frame.left + gap if "w" in corner else frame.right - gap - width
                y = frame.top + gap + inset if "n" in corner else frame.bottom - gap - height - inset
                boxes.append(Rectangle(x, y, x + width, y + height))
        self.taken.append(min(boxes, key=hidden))
        return self.taken[-1]

    def _compass(self, frame: Rectangle) -> Layer:
        size, theme = 0.8 * self._size, self._theme
        box = self._emptiest(frame, 4 * size, 5 * size, "ne nw se sw")
        centre = np.array([box.left + 2 * size, box.bottom - 2 * size])
        ring = as_shapes(shapely.Point(centre).buffer(1.3 * size))
        figures: list[Figure] = [Fill(ring, theme.halo, 0.55), Stroke(ring, theme.ink, 0.045 * size)]
        for turn, reach in ((1 / 8, 1.2), (0, 2)):
            turns = np.arange(4) / 4 + turn
            for side, colour in ((-1 / 8, theme.halo), (1 / 8, theme.ink)):
                corners = [np.zeros((4, 2)), heading(turns) * reach, heading(turns + side) * reach * 0.24]
                points = polygons(centre + np.stack(corners, axis=1) * size)
                figures += [Fill(points, colour), Stroke(points, theme.ink, 0.04 * size)]
        north = Text(("N",), box._replace(bottom=box.top + size), size, theme.ink, theme.halo)
        return Layer(COMPASS, tuple(figures), (north,))

    def _scale_bar(self, frame: Rectangle) -> Layer:
        size, theme = self._size, self._theme
        is_districts = self._map.drawing.style == DISTRICTS
        per_plot, word = (1, "plot") if is_districts else (METRES_A_PLOT, "metre")
        most = max(1, 8 * size * per_plot)
        length = max(step * 10 ** floor(log10(most)) for step in (1, 2, 5) if step * 10 ** floor(log10(most)) <= most)
        caption, bar = counted(length, word), length / per_plot
        box = self._emptiest(frame, max(bar, 0.9 * size * self._measure(caption, False)), 1.5 * size, "sw se nw ne")
        marks = (box.left + box.right - bar) / 2 + np.linspace(0, bar, 6 if str(length)[0] == "5" else 5)
        parts = as_shapes(shapely.box(marks[:-1], box.bottom - 0.3 * size, marks[1:], box.bottom))
        figures = (Fill(parts[::2], theme.ink), Fill(parts[1::2], theme.halo), Stroke(parts, theme.ink, 0.045 * size))
        words = Text((caption,), box._replace(bottom=box.top + size), 0.9 * size, theme.ink, theme.halo)
        return Layer(SCALE_BAR, figures, (words,))
