"""A Realm's names, and the title, legend and scale bar around it."""

from collections.abc import Mapping
from dataclasses import replace
from math import sqrt

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.appearance import COMPASS, NAMES, SCALE_BAR, TITLE
from engine.zones.drawing.extras import Extras, round_length
from engine.zones.drawing.free_space import FreeSpace
from engine.zones.drawing.geometry import as_shapes, coordinates
from engine.zones.drawing.labels import LabelPlacer, text_extent, two_lines
from engine.zones.drawing.scene import Figure, Fill, Layer, Stroke
from engine.zones.drawing.text import ZONE, Text
from engine.zones.grid.shape import Point, Rectangle, Shape
from engine.zones.looks import BUILT, TOWNSHIP, WATER, look_of
from engine.zones.realm.layers import ground_colours
from engine.zones.realm.plots import centres_of, plot_word
from engine.zones.realm.routes import Routes, settlement_kind
from engine.zones.realm.symbols import settlement_symbols, terrain_symbols
from engine.zones.settings import ZoneType
from engine.zones.zone_map import Zone

_MOST_NAMES = 200
# A name this large, this far below the centres of a row, lies between two rows of numbers.
_BETWEEN_NUMBERS, _DROP = 0.56, 0.11
_SHRINKING = (1, 0.85, 0.7)
# Where the name of a settlement may go, the best first: in its half widths across, and in rows down.
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (0.6, 1), (-0.6, 1), (0.6, -1), (-0.6, -1)])
_NUDGES = np.array([(x, y) for y in (0, 1, -1, 2, -2) for x in (0, 0.7, -0.7, 1.4, -1.4)])


class RealmExtras(Extras):
    """The title, compass and scale bar share a band above the map, so that they hide no plot."""

    _cost_of_empty_plots = 3  # They have numbers too.

    def frame_around(self) -> Rectangle:
        above = 5 * self._size if self._shown & {TITLE, COMPASS, SCALE_BAR} else 0
        frame = super().frame_around()
        return frame._replace(top=self._area.top - above, bottom=frame.bottom + 0.6 * self._size * bool(self._rows))

    def _widest_title(self, frame: Rectangle) -> float:
        """In the middle of the band, it leaves room for the scale bar."""
        caption, bar, _ = self._scale()
        beside = max(bar, 0.9 * self._size * self._measure(caption, False)) + 2.6 * self._size
        return max(0.2 * frame.width, frame.width - 2 * beside) if SCALE_BAR in self._shown else 0.7 * frame.width

    def _scale(self) -> tuple[str, float, int]:
        drawing, plots = self._map.drawing, round_length(11 * self._size)
        length, unit = plots * drawing.plot_length, drawing.length_unit
        each = f" (a {plot_word(self._map.shape)} is {drawing.plot_length})" if plots > 1 else ""
        return f"{length:,} {unit}{'s' * (length > 1)}{each}", plots, min(max(plots, 2), 5)

    def _legend_entries(self, types: list[ZoneType]) -> list[ZoneType]:
        return types

    def _swatch(self, zone_type: ZoneType, x: float, y: float, half: float) -> list[Figure]:
        theme, look, half = self._theme, look_of(zone_type), 1.45 * half
        square, colour = as_shapes(shapely.box(x - half, y - half, x + half, y + half)), self._colour_of(zone_type)
        centre, size = np.array([(x, y - 0.2 * half)]), 2.2 * half
        if look in BUILT:
            largest = max(
                (zone for zone in self._map.zones if zone.type == zone_type.name), key=lambda zone: zone.plots
            )
            symbol = settlement_symbols(settlement_kind(largest, look), centre, theme, "", size)
        else:
            symbol = terrain_symbols(look, centre, colour, theme, "", size)
        return [Fill(square, colour), Stroke(square, theme.ink, half / 16), *symbol]

    def _colour_of(self, zone_type: ZoneType) -> str:
        return ground_colours(self._map, self._theme)[zone_type.name]


def mark_routes(space: FreeSpace, shape: Shape, routes: Routes) -> None:
    """So that names keep off the roads and the river where they can."""
    if ways := [way for way in (routes.river, *routes.roads) if way]:
        centres = [centres_of(shape, *np.array(way, np.int32).T) + np.array([0, _DROP]) for way in ways]
        points = coordinates(
            shapely.segmentize(list(map(shapely.LineString, centres)), max(0.25, space.frame.width / 200))
        )
        space.mark_busy(points, np.full(len(points), 0.12))


class RealmLabelPlacer(LabelPlacer):
    """A settlement's name stands beside its symbol. That of open country lies across it, in italics."""

    def layers(self, hubs: Mapping[int, Point], progress: Progress) -> list[Layer]:
        built = np.reshape([hubs[zone.id] for zone in self._named_zones() if self._looks[zone.id] in BUILT], (-1, 2))
        self._space.take(np.hstack([built - 0.42, built + 0.42]))
        return [self._with_plates(each) if each.name == NAMES else each for each in super().layers(hubs, progress)]

    def _with_plates(self, names: Layer) -> Layer:
        """With no colour to part them, the symbols would run into the letters."""
        plates = [shapely.box(*text.box).buffer(-0.4 * text.size).buffer(0.28 * text.size) for text in names.texts]
        return replace(
            names, figures=(Fill(as_shapes(plates), self._theme.halo, 0.9),) if self._theme.districts else ()
        )

    def _named_zones(self) -> list[Zone]:
        return sorted(super()._named_zones(), key=lambda zone: self._looks[zone.id] not in BUILT)[:_MOST_NAMES]

    def _district_name(self, zone: Zone, name: str, hub: Point, dragged: Point | None) -> Text | None:
        theme, look, usual, shape = self._theme, self._looks[zone.id], self._usual_size, self._map.shape
        is_built = look in BUILT
        is_town = is_built and settlement_kind(zone, look) == TOWNSHIP
        full = min(usual, max(_BETWEEN_NUMBERS, 0.75 * usual, sqrt(zone.plots) / 12)) * (0.9 if is_built else 0.85)
        pitch = (shape.centre((0, 2))[1] - shape.centre((0, 0))[1]) / 2
        colour = theme.water_ink if look == WATER else theme.ink
        for share in _SHRINKING:
            for lines in dict.fromkeys([(name,), two_lines(name)]):
                shown, size = (
                    tuple(map(str.upper, lines)) if is_town else lines,
                    share * full * (0.85 if is_town else 1),
                )
                width, height = (side * size for side in text_extent(shown, not is_built, self._measure))
                rise = max(pitch, height)
                if dragged:
                    spots = dragged + _NUDGES * height
                elif is_built:
                    spots = hub + _SIDES * (width / 2 + 0.43 * max(1, 2.2 * full), rise) + (0, _DROP)
                else:
                    spots = hub + _NUDGES * rise + (0, _DROP)
                costs = 0.05 * np.arange(len(spots)) + (0 if dragged else self._strays(zone, spots, width, is_built))
                if box := self._space.best(spots[:, 0], spots[:, 1], width, height, costs)[0]:
                    return Text(
                        lines, box, size, colour, theme.halo, not is_built, (ZONE, zone.id), is_capitals=is_town
                    )
        return None

    def _strays(self, zone: Zone, spots: np.ndarray, width: float, is_built: bool) -> np.ndarray:
        """What each spot costs for leaving the map, or for the open country its own zone."""
        shape, xs = self._map.shape, spots[:, :1] + np.array([-0.45, 0, 0.45]) * width
        # Each spot's own samples are on the diagonal of the grid of all xs and ys.
        own = np.arange(len(spots)).repeat(3), np.arange(xs.size)
        is_astray = 3.0 * ~shape.covers(xs.ravel(), spots[:, 1])[own]
        if not is_built:
            is_astray += shape.sampled(self._map.grid, xs.ravel(), spots[:, 1])[own] != zone.id
        costs: np.ndarray = is_astray.reshape(-1, 3).sum(axis=1)
        return costs
