"""A Realm's names, and the title, legend and scale bar around it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from math import inf, sqrt

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.appearance import COMPASS, SCALE_BAR, TITLE
from engine.zones.drawing.extras import Extras, LegendEntry, round_length, square_around
from engine.zones.drawing.free_space import FreeSpace
from engine.zones.drawing.geometry import Numbers, Points, as_shapes, coordinates, smoothed
from engine.zones.drawing.key import KeyEntry
from engine.zones.drawing.labels import LabelPlacer, text_extent, two_lines
from engine.zones.drawing.pins import Pin
from engine.zones.drawing.scene import Figure, Fill, Layer, Stroke
from engine.zones.drawing.text import ZONE, Text
from engine.zones.grid.shape import Point, Rectangle, Shape
from engine.zones.grid.square_shape import SquareShape
from engine.zones.looks import BUILT, CAPITAL, PLAIN, TOWNSHIP, WATER, look_of
from engine.zones.realm.layers import empty_colour, ground_colours, river_figures, road_figures
from engine.zones.realm.plots import BETWEEN_NUMBERS, centres_of
from engine.zones.realm.routes import Routes, settlement_kind
from engine.zones.realm.symbols import settlement_symbols, terrain_symbols
from engine.zones.settings import ZoneType
from engine.zones.zone_map import Zone

_MOST_NAMES = 200
# In plots: the largest lettering, and the radius of the largest pin, that fit between two rows of numbers.
_FITTING_SIZE, _FITTING_RADIUS = 0.56, 0.32
_SHRINKING = (1, 0.85, 0.7)
# Where the name of a settlement or a marker may go, the best first: in its half widths across, and in rows down.
_SIDES = np.array([(1, 0), (-1, 0), (0, 1), (0, -1), (0.6, 1), (-0.6, 1), (0.6, -1), (-0.6, -1)])
# Where any other may go, in rows across and down from where it is wanted.
_NUDGES = np.array([(x / 2, y) for y in range(-4, 5) for x in range(-8, 9)])
# Where along a name the ground under it is looked at, in its widths from its middle.
_SAMPLES = np.linspace(-0.45, 0.45, 7)
# What a name costs if it lies wholly off the map, or wholly outside its own zone.
_OFF_THE_MAP_COST, _OUTSIDE_COST = 9, 5
# A swatch is larger than in other styles, to hold a symbol.
_SWATCH_SCALE = 1.45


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
        caption = self._length_in_words(plots * drawing.plot_length, drawing.length_unit, f"{drawing.length_unit}s")
        if plots > 1:
            each = "a square is" if isinstance(self._map.shape, SquareShape) else "a hex is"
            caption += f" ({self._name_set.translated(each)} {drawing.plot_length})"
        return caption, plots, min(max(plots, 2), 5)

    def _legend_entries(self, types: list[ZoneType]) -> list[LegendEntry]:
        zone_map, translated = self._map, self._name_set.translated
        entries = [LegendEntry(each.name, partial(self._type_swatch, each)) for each in types]
        if zone_map.used_plots < zone_map.shape.area:
            name, look = ("Sea", WATER) if zone_map.drawing.has_sea else ("Grassland", PLAIN)
            swatch = partial(self._ground_swatch, look, empty_colour(zone_map, self._theme))
            entries.append(LegendEntry(translated(name), swatch))
        if sum(look in BUILT for look in zone_map.zone_looks().values()) > 1:
            entries.append(LegendEntry(translated("Road"), self._road_swatch))
        if zone_map.drawing.has_river:
            entries.append(LegendEntry(translated("River"), self._river_swatch))
        return entries

    def _type_swatch(self, zone_type: ZoneType, x: float, y: float, half: float) -> list[Figure]:
        look, colour = look_of(zone_type), ground_colours(self._map, self._theme)[zone_type.name]
        if look not in BUILT:
            return self._ground_swatch(look, colour, x, y, half)
        largest = max((zone for zone in self._map.zones if zone.type == zone_type.name), key=lambda zone: zone.plots)
        centre, size = _symbol_in_swatch(x, y, half)
        symbol = settlement_symbols(settlement_kind(largest, look), centre, self._theme, "", size)
        return [*self._tile(colour, x, y, half), *symbol]

    def _ground_swatch(self, look: str, colour: str, x: float, y: float, half: float) -> list[Figure]:
        centre, size = _symbol_in_swatch(x, y, half)
        return [*self._tile(colour, x, y, half), *terrain_symbols(look, centre, colour, self._theme, "", size)]

    def _tile(self, colour: str, x: float, y: float, half: float) -> list[Figure]:
        square = square_around(x, y, _SWATCH_SCALE * half)
        return [Fill(square, colour), Stroke(square, self._theme.ink, half / 11)]

    def _road_swatch(self, x: float, y: float, half: float) -> list[Figure]:
        return road_figures(self._theme, as_shapes(shapely.LineString(_bend(x, y, half))), 4 * half)

    def _river_swatch(self, x: float, y: float, half: float) -> list[Figure]:
        curve = _bend(x, y, half)
        return river_figures(self._map, self._theme, curve, np.full(len(curve), 0.4), 4 * half)


def _symbol_in_swatch(x: float, y: float, half: float) -> tuple[Points, float]:
    """Its centre and its size. It stands higher than in a plot, which has a number above it."""
    return np.array([(x, y - 0.2 * _SWATCH_SCALE * half)]), 2.2 * _SWATCH_SCALE * half


def _bend(x: float, y: float, half: float) -> Points:
    """A stretch of road or river across a swatch."""
    return smoothed(np.array([(-1, 0.5), (-0.4, -0.4), (0.4, 0.4), (1, -0.5)]) * _SWATCH_SCALE * half + (x, y), 3)


def mark_routes(space: FreeSpace, shape: Shape, routes: Routes) -> None:
    """So that names keep off the roads and the river where they can."""
    if ways := [way for way in (routes.river, *routes.roads) if way]:
        centres = [centres_of(shape, *np.array(way, np.int32).T) + np.array([0, BETWEEN_NUMBERS]) for way in ways]
        points = coordinates(
            shapely.segmentize(list(map(shapely.LineString, centres)), max(0.25, space.frame.width / 200))
        )
        space.mark_busy(points, np.full(len(points), 0.12))


class RealmLabelPlacer(LabelPlacer):
    """A settlement's name stands beside its symbol. That of open country lies across it, in italics.

    Names and markers keep to the strips between the rows of numbers.
    """

    def layers(self, hubs: Mapping[int, Point], progress: Progress) -> list[Layer]:
        built = np.reshape([hubs[zone.id] for zone in self._named_zones() if self._looks[zone.id] in BUILT], (-1, 2))
        self._space.take(np.hstack([built - 0.38, built + 0.42]))
        return super().layers(hubs, progress)

    @cached_property
    def _row_pitch(self) -> float:
        return (self._map.shape.centre((0, 2))[1] - self._map.shape.centre((0, 0))[1]) / 2

    def _name_plates(self, names: list[Text]) -> tuple[Fill, ...]:
        """In a theme with no colour, the symbols would run into the letters."""
        if not self._theme.districts:
            return ()
        plates = [shapely.box(*text.box).buffer(-0.4 * text.size).buffer(0.28 * text.size) for text in names]
        return (Fill(as_shapes(plates), self._theme.halo, 0.9),)

    def _named_zones(self) -> list[Zone]:
        return sorted(super()._named_zones(), key=lambda zone: self._looks[zone.id] not in BUILT)[:_MOST_NAMES]

    def _marker_pins(self, entries: list[KeyEntry]) -> list[Pin]:
        """A marker moves to below its plot's number. Several in one plot stay put, or they might hide each other."""
        shape, pins = self._map.shape, super()._marker_pins(entries)
        counts = Counter(shape.plot_at(pin.centre) for pin in pins)

        def seated(pin: Pin) -> Pin:
            plot = shape.plot_at(pin.centre)
            if counts[plot] > 1 or pin.radius > _FITTING_RADIUS or not shape.contains(plot):
                return pin
            x, y = shape.centre(plot)
            return replace(pin, centre=(min(max(pin.centre[0], x - 0.3), x + 0.3), y + BETWEEN_NUMBERS))

        return list(map(seated, pins))

    def _marker_name(self, pin: Pin) -> Text | None:
        lines, size = (pin.entry.name,), 0.9 * min(self._usual_size, max(_FITTING_SIZE, 0.75 * self._usual_size))
        width, height = (side * size for side in text_extent(lines, False, self._measure))
        spots = pin.centre + _SIDES * (width / 2 + 1.01 * pin.radius, max(self._row_pitch, height))
        costs = 0.3 * np.arange(len(spots), dtype=np.float64)
        box, _ = self._space.best(spots[:, 0], spots[:, 1], width, height, costs)
        if not box:
            return super()._marker_name(pin)
        self._space.take(box)
        return self._pin_text(pin.entry, lines, box, size)

    def _district_name(self, zone: Zone, name: str, hub: Point, dragged: Point | None) -> Text | None:
        theme, look, usual = self._theme, self._looks[zone.id], self._usual_size
        is_built = look in BUILT
        is_town = is_built and settlement_kind(zone, look) in (TOWNSHIP, CAPITAL)
        full = min(usual, max(_FITTING_SIZE, 0.75 * usual, sqrt(zone.plots) / 12)) * (0.9 if is_built else 0.85)
        least, found = inf, None
        for share in _SHRINKING:
            size = share * full * (0.85 if is_town else 1)
            for lines in dict.fromkeys([(name,), two_lines(name)]):
                # Two lines hide a row of numbers. A name that the user has dragged changes only if it must.
                awkward = (100 if dragged else 1) * (7 * (1 - share) + 3 * (len(lines) - 1))
                if awkward >= least:
                    continue
                shown = tuple(map(str.upper, lines)) if is_town else lines
                width, height = (side * size for side in text_extent(shown, not is_built, self._measure))
                if dragged:
                    spots, costs = dragged + _NUDGES * height, np.hypot(*_NUDGES.T)
                else:
                    spots, costs = self._spots_around(zone, hub, width, height, 0.43 * max(1, 2.2 * full))
                box, cost = self._space.best(spots[:, 0], spots[:, 1], width, height, costs)
                if box and awkward + cost < least:
                    least, found = awkward + cost, (lines, box, size)
        colour = theme.water_ink if look == WATER else theme.ink
        return found and Text(*found, colour, theme.halo, not is_built, (ZONE, zone.id), is_capitals=is_town)

    def _spots_around(self, zone: Zone, hub: Point, width: float, height: float, gap: float) -> tuple[Points, Numbers]:
        """Middles for a name of this size, and what each costs. A settlement's name keeps `gap` from its hub."""
        shape, is_built, row = self._map.shape, self._looks[zone.id] in BUILT, max(self._row_pitch, height)
        if is_built:
            offsets, costs = _SIDES * (width / 2 + gap, row), 0.05 * np.arange(len(_SIDES))
        else:
            offsets, costs = _NUDGES * row, 0.15 * np.hypot(*_NUDGES.T)
        spots = hub + offsets + (0, BETWEEN_NUMBERS)
        # The ground is sampled on a grid of the distinct xs and ys, from which each spot then takes its own.
        (xs, columns), (ys, rows) = (np.unique(values, return_inverse=True) for values in spots.T)
        along = (xs[:, None] + _SAMPLES * width).ravel()
        penalties = _OFF_THE_MAP_COST * ~shape.covers(along, ys)
        if not is_built:
            penalties = penalties + _OUTSIDE_COST * (shape.sampled(self._map.grid, along, ys) != zone.id)
        return spots, costs + penalties.reshape(len(ys), len(xs), -1).mean(axis=2)[rows, columns]
