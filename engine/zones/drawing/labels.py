"""Places names and pins so that none overlaps another, or covers a place, a bridge or a gate."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import ceil, inf, log2, sqrt

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.appearance import MARKERS, NAMES
from engine.zones.drawing.free_space import FreeSpace, round_step
from engine.zones.drawing.geometry import Numbers, Points, as_shapes, coordinates, directions, heading, lengths
from engine.zones.drawing.key import KeyEntry, key_entries
from engine.zones.drawing.pins import Pin, pin_layer
from engine.zones.drawing.scene import Fill, Layer
from engine.zones.drawing.street_names import StreetNamer
from engine.zones.drawing.text import HALO, LINE_HEIGHT, MARKER, PLACE, ZONE, Measure, Text
from engine.zones.drawing.themes import Theme, district_hatchings, mixed
from engine.zones.drawing.town_features import TownFeatures
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.grid.zone_ids import central_plots
from engine.zones.looks import BUILT, CASTLE, MARKET, TEMPLE, WATER
from engine.zones.zone_map import Zone, ZoneMap

# Layers that have no switch of their own: street names are shown with the names, and places with the markers.
STREET_NAMES, PLACES = "street_names", "places"

Lines = tuple[str, ...]

_SHRINKING = (1, 0.9, 0.8, 0.7, 0.55, 0.4, 0.28, 0.18, 0.1)
# Where a label may go, in its own heights from where it is wanted.
_NUDGES = np.concatenate([np.zeros((1, 2)), *(heading(np.arange(8) / 8 + 0.25) * reach for reach in (0.5, 1, 1.6))])
# Where a town's name may go, across and down, in steps of a grid.
_STEPS = np.arange(-8, 9, dtype=np.float64)
# The sides of a pin where its name may go, and of a building where its pin may, the best first.
_SIDES = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (0.9, -0.8), (0.9, 0.8), (-0.9, -0.8), (-0.9, 0.8)])
_AROUND = heading(0.75 + np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6]) / 12)
# How many radii from its building's wall a pin may stand. Each gap, and each way of _AROUND, costs more than the last.
_PIN_GAPS = np.array([1.3, 1.9, 2.7, 3.7])[:, None, None]
_PIN_COSTS = (0.03 * np.arange(len(_AROUND)) + 0.5 * _PIN_GAPS[:, 0]).ravel()
_MOST_IN_A_TOWN = 400
_COST_OF_A_LINE = 0.35
_LANDMARKS = CASTLE, TEMPLE, MARKET

# As shares of the usual size, which is about 13 points on a page.
_PLACE_SIZE, _TYPED_SIZE, _PIN_RADIUS = 0.4, 0.46, 0.33
# These come to about 10 and 13 pixels in a picture of 600.
_QUARTER_SIZE, _COUNTRY_SIZE = 0.74, 0.9
# Sans letters look larger than the others of their size.
_IN_SANS = 0.76
# With more quarters than this, their names are smaller, or they would hide the town.
_MANY_QUARTERS, _IN_A_CROWD = 24, 0.68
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
    """What the user has put somewhere comes first, then pins, and then the names of streets, zones and places.

    `town` is None in any style but Town. With `is_numbered`, pins have key numbers in place of icons and names.
    """

    def __init__(
        self,
        zone_map: ZoneMap,
        town: TownFeatures | None,
        space: FreeSpace,
        theme: Theme,
        measure: Measure,
        usual_size: float,
        *,
        is_numbered: bool = False,
    ) -> None:
        self._map, self._town, self._space, self._theme, self._measure = zone_map, town, space, theme, measure
        if town:
            # In steps of 9%, or a plot that widens the picture would change the size of every label, and move some.
            usual_size = 2 ** (ceil(8 * log2(usual_size)) / 8)
        self._zone_size = usual_size
        if town:  # A hamlet has few places, and room for larger pins and names.
            usual_size = max(usual_size, min(1.35 * usual_size, 1.25))
        self._usual_size, self._is_numbered = usual_size, is_numbered
        self._radius = _PIN_RADIUS * usual_size * (1 if town and not is_numbered else 1.25)
        self._looks = zone_map.zone_looks()
        quarters = sum(look in BUILT for look in self._looks.values())
        self._quarter_size = _QUARTER_SIZE * (_IN_A_CROWD if quarters > _MANY_QUARTERS else 1)

    def layers(self, hubs: Mapping[int, Point], progress: Progress) -> list[Layer]:
        zone_map, space, town, shown = self._map, self._space, self._town, self._map.drawing.extras
        # Hidden pins keep their room, so that hiding them moves no name.
        entries = key_entries(zone_map)
        markers = self._marker_pins([entry for entry in entries if entry.subject[0] == MARKER])
        space.take(np.array([pin.box for pin in markers]))
        zones = self._named_zones() if NAMES in shown else []
        dragged = zone_map.writing.label_spots
        centres = central_plots(zone_map.grid) if any(zone.id not in hubs for zone in zones) else {}
        hubs = {zone.id: hubs.get(zone.id) or zone_map.shape.centre(centres[zone.id]) for zone in zones}
        if town:
            # A handout shows only the built part of the map.
            in_sight = shapely.box(*space.frame)
            zones = [zone for zone in zones if shapely.intersects_xy(in_sight, *hubs[zone.id])]
            hubs |= {key: town.castle_near(hub) for key, hub in hubs.items() if self._looks[key] == CASTLE}
        names = [self._zone_name(zone, hubs[zone.id]) for zone in zones if zone.id in dragged]
        places, streets = list[Pin](), list[Text]()
        if town:
            protected = slice(len(space.boxes), len(space.boxes) + len(town.protected))
            space.take(shapely.bounds(town.protected))
            points, weights = town.busy_points(0.25 * self._usual_size)
            space.mark_busy(points, 0.07 * weights)
            places = self._place_pins([entry for entry in entries if entry.subject[0] == PLACE], town)
        marker_labels = [self._marker_name(pin) for pin in markers if not self._is_numbered]
        # A name that the user typed is always shown. A note must not count, or it would move labels for the players.
        to_name = places if town and NAMES in shown and not self._is_numbered else []
        typed = [pin for pin in to_name if town and pin.entry.name != town.suggested_names[pin.entry.subject[1]]]
        place_names = [self._sure_name(pin, _TYPED_SIZE) for pin in typed]
        waiting = [zone for zone in zones if zone.id not in dragged]
        if town and NAMES in shown:
            # These name one spot, while a street's name can move along.
            names += (self._zone_name(zone, hubs[zone.id]) for zone in waiting if self._looks[zone.id] in _LANDMARKS)
            waiting = [zone for zone in waiting if self._looks[zone.id] not in _LANDMARKS]
            # Numbered pins have no names beside them, which leaves more room for those of the streets.
            size = self._usual_size * (1.4 if self._is_numbered else 1)
            streets += StreetNamer(zone_map, town, self._theme, self._measure, size).texts(space, protected)
        for done, zone in enumerate(waiting):
            progress(done / len(waiting))
            names.append(self._zone_name(zone, hubs[zone.id]))
        layers, texts = list[Layer](), [text for text in names if text]
        if NAMES in shown:
            layers += [Layer(STREET_NAMES, (), tuple(streets))] if town else []
            layers.append(Layer(NAMES, self._name_plates(texts), tuple(texts)))
        if MARKERS in shown:
            if town:
                # A landmark that has its zone's name is lettered only once.
                lettered = {" ".join(text.lines) for text in texts}
                unnamed = (pin for pin in to_name if pin not in typed and pin.entry.name not in lettered)
                place_names += map(self._name_if_room, unnamed)
                layers.append(self._pin_layer(PLACES, places, place_names))
            layers.append(self._pin_layer(MARKERS, markers, marker_labels))
        return layers

    def _marker_pins(self, entries: list[KeyEntry]) -> list[Pin]:
        return [Pin(entry, entry.spot, self._radius) for entry in entries]

    def _marker_name(self, pin: Pin) -> Text | None:
        return self._sure_name(pin, _TYPED_SIZE if self._town else 0.9)

    def _name_plates(self, names: list[Text]) -> tuple[Fill, ...]:
        """Plain ground under those of the zones' names that lie on hatching."""
        if self._town:
            return ()
        hatchings, types = district_hatchings(self._map, self._theme), self._map.type_names()
        return _plates([text for text in names if text.subject and types[text.subject[1]] in hatchings], self._theme)

    def _pin_layer(self, name: str, pins: list[Pin], labels: list[Text | None]) -> Layer:
        texts, secrets = [text for text in labels if text], {pin.entry.subject for pin in pins if pin.entry.is_secret}
        layer = pin_layer(name, pins, texts, self._theme, is_numbered=self._is_numbered)
        # A halo is not enough for red letters among red roofs.
        plates = _plates([text for text in texts if text.subject in secrets], self._theme)
        return replace(layer, figures=(*plates, *layer.figures))

    def _named_zones(self) -> list[Zone]:
        zones = (zone for zone in self._map.zones if zone.id not in self._map.writing.hidden_names)
        largest_first = sorted(zones, key=lambda zone: -zone.plots)
        if not self._town:
            return largest_first
        # Quarters have the least room. Sizes play no part, or painting one zone would reshuffle the names of others.
        return sorted(largest_first[:_MOST_IN_A_TOWN], key=lambda zone: (self._looks[zone.id] not in BUILT, zone.id))

    def _place_pins(self, entries: list[KeyEntry], town: TownFeatures) -> list[Pin]:
        """Each beside its building. In a crowd it stands further off, on a longer tail."""
        if not entries:
            return []
        footprints, radius = [town.footprints[entry.subject[1]] for entry in entries], self._radius
        homes, bounds = np.array([entry.spot for entry in entries]), shapely.bounds(footprints)
        reaches = np.maximum(homes - bounds[:, :2], bounds[:, 2:] - homes) + 1.02 * radius
        # A building may stand askew in its box, so each spot beyond the box is drawn in to the walls.
        beyond = homes[:, None] + _AROUND / np.abs(_AROUND / reaches[:, None]).max(axis=2, keepdims=True)
        links = shapely.shortest_line(np.repeat(footprints, len(_AROUND)), shapely.points(beyond.reshape(-1, 2)))
        walls = coordinates(links)[::2].reshape(beyond.shape)
        outwards = directions((beyond - walls).reshape(-1, 2)).reshape(beyond.shape)
        centres = []
        for home, own_box, starts, ways in zip(homes, bounds, walls, outwards, strict=True):
            middles = (starts + ways * _PIN_GAPS * radius).reshape(-1, 2)
            costs = 0.5 * lengths(middles - home) / radius + _PIN_COSTS
            with self._space.freeing(own_box):
                box, _ = self._space.best(middles[:, 0], middles[:, 1], 2 * radius, 2 * radius, costs)
            x, y = (box.left + radius, box.top + radius) if box else middles[0].tolist()
            self._space.take(Rectangle(x - radius, y - radius, x + radius, y + radius))
            centres.append((x, y))
        eaves = coordinates(shapely.shortest_line(footprints, shapely.points(centres)))[::2]
        tips = eaves + directions(homes - eaves) * np.minimum(0.4 * radius, 0.7 * lengths(homes - eaves))[:, None]
        return [
            Pin(entry, centre, radius, (x, y))
            for entry, centre, (x, y) in zip(entries, centres, tips.tolist(), strict=True)
        ]

    def _name_if_room(self, pin: Pin) -> Text | None:
        size = _PLACE_SIZE * self._usual_size
        return self._beside(pin, [size], _SIDES[:4], gap=0.25 * size)

    def _sure_name(self, pin: Pin, share_of_usual: float) -> Text | None:
        """It shrinks until it fits."""
        size = share_of_usual * self._usual_size
        return self._beside(pin, [share * size for share in _SHRINKING], np.concatenate([_SIDES, 1.3 * _SIDES]))

    def _beside(self, pin: Pin, sizes: Sequence[float], sides: Points, gap: float = 0) -> Text | None:
        entry = pin.entry
        ways = [(entry.name,)] if len(entry.name) < 9 else [(entry.name,), two_lines(entry.name)]
        (x, y), costs = pin.centre, 0.12 * np.arange(len(sides), dtype=np.float64)
        for size, lines in product(sizes, ways[::-1] if len(entry.name) > 15 else ways):
            width, height = (side * size for side in text_extent(lines, False, self._measure))
            clear = 1.001 * (pin.radius + gap)
            xs, ys = x + sides[:, 0] * (width / 2 + clear), y + sides[:, 1] * (height / 2 + clear)
            if box := self._space.best(xs, ys, width, height, costs, gap)[0]:
                # The gap is for everything but its own pin.
                across = gap * ((box.right < x) - (box.left > x))
                down = gap * ((box.bottom < y) - (box.top > y))
                box = Rectangle(box.left + across, box.top + down, box.right + across, box.bottom + down)
                self._space.take(box)
                return self._pin_text(entry, lines, box, size)
        return None

    def _pin_text(self, entry: KeyEntry, lines: Lines, box: Rectangle, size: float) -> Text:
        colour = self._theme.marker if entry.stands_out else self._theme.ink
        return Text(lines, box, size, colour, self._theme.halo, subject=entry.subject)

    def _zone_name(self, zone: Zone, hub: Point) -> Text | None:
        name, dragged = self._map.names[zone.id], self._map.writing.label_spots.get(zone.id)
        text = (self._town_name if self._town else self._district_name)(zone, name, hub, dragged)
        if text:
            self._space.take(text.box)
        return text

    def _district_name(self, zone: Zone, name: str, hub: Point, dragged: Point | None) -> Text | None:
        across = sqrt(zone.plots)
        size = min(1.5 * self._usual_size, max(across / 6, min(0.8 * self._usual_size, across / 3.5)))
        least = min(0.8 * size, _SMALLEST_FITTED * self._usual_size)
        room = LabelFitter(self._map, zone.id, zone.plots, hub)
        lines, size, spot = _fitted(name, size, least, room, self._measure)
        width, height = text_extent(lines, False, self._measure)
        for shrunk in np.multiply(_SHRINKING, size).tolist():
            reach = np.array([width / 3, height]) * max(shrunk, 0.7 * size)
            xs, ys = ((dragged or spot) + _NUDGES * reach).T
            if box := self._space.best(xs, ys, width * shrunk, height * shrunk)[0]:
                return Text(lines, box, shrunk, self._theme.ink, self._theme.halo, subject=(ZONE, zone.id))
        return None

    def _town_name(self, zone: Zone, name: str, hub: Point, dragged: Point | None) -> Text | None:
        """A quarter's is in spaced capitals, and that of woods, fields or water in italics."""
        theme, look = self._theme, self._looks[zone.id]
        is_built = look in BUILT
        full_size = self._zone_size * (self._quarter_size if is_built else _COUNTRY_SIZE)
        colour = theme.water_ink if look == WATER else mixed(theme.ink, theme.crown_rim, 0 if is_built else 0.35)
        if self._map.drawing.is_modern_town:
            full_size *= _IN_SANS
        spacing, subject, least, found = 0.05 if is_built else 0.03, (ZONE, zone.id), inf, None
        for share in _SHRINKING:
            # It shrinks only if it would stand far off or hide much, and strays further as it does.
            size, shrinking = share * full_size, 18 * (1 - share)
            if shrinking + _COST_OF_A_LINE >= least:
                break
            xs, ys, costs = self._spots_for(zone, hub, dragged, self._zone_size * (0.4 if share > 0.75 else 0.8))
            for lines in dict.fromkeys([(name,), two_lines(name)]):
                width, height = text_extent(
                    tuple(map(str.upper, lines)) if is_built else lines, not is_built, self._measure
                )
                width += spacing * max(map(len, lines))
                # One line is calmer, unless it is very long.
                awkward = shrinking + _COST_OF_A_LINE * len(lines) + 2 * max(0, width / 8 - 1)
                if awkward >= least:
                    continue
                box, cost = self._space.best(xs, ys, width * size, height * size, costs, 0 if dragged else 0.3 * size)
                if box and awkward + cost < least:
                    least, found = awkward + cost, (lines, box, size)
            if found and dragged:
                break
        return found and Text(*found, colour, theme.halo, not is_built, subject, is_capitals=is_built, spacing=spacing)

    def _spots_for(
        self, zone: Zone, hub: Point, dragged: Point | None, step: float
    ) -> tuple[Numbers, Numbers, Numbers]:
        """A grid of middles for its name, as a row of xs and a column of ys, and what each costs."""
        (x, y), step = dragged or hub, round_step(step)
        if dragged:
            return x + _STEPS * step, y + _STEPS[:, None] * step, 100 * np.hypot(_STEPS, _STEPS[:, None])
        # The grid is fixed to the map, so that a name stays put when its hub moves a little.
        xs, ys = (round(x / step) + _STEPS) * step, (round(y / step) + _STEPS) * step
        if self._looks[zone.id] == CASTLE:  # Its name belongs to its walls, wherever the rest of its plots lie.
            return xs, ys[:, None], 1.5 / self._zone_size * np.hypot(1.5 * (xs - x), ys[:, None] - y)
        is_outside = self._map.shape.sampled(self._map.grid, xs, ys) != zone.id
        return xs, ys[:, None], 0.4 / self._zone_size * np.hypot(xs - x, ys[:, None] - y) + is_outside


def _plates(texts: list[Text], theme: Theme) -> tuple[Fill, ...]:
    """A plain ground for each, where a halo is not enough."""
    plates = [shapely.box(*text.box).buffer(-HALO * text.size).buffer(HALO * text.size, quad_segs=3) for text in texts]
    return (Fill(as_shapes(plates), theme.halo),) if plates else ()


def _fitted(text: str, size: float, least: float, room: LabelFitter, measure: Measure) -> tuple[Lines, float, Point]:
    """The largest lettering that lies within the zone, and its middle. Failing that, what spills the least."""
    extents = {lines: text_extent(lines, False, measure) for lines in ((text,), two_lines(text))}
    tried = []
    for step in range(_FITTING_STEPS + 1):
        smaller = size * (least / size) ** (step / _FITTING_STEPS)
        for lines, (width, height) in extents.items():
            share, middle = room.best_for(width * smaller, height * smaller)
            if share >= _WITHIN:
                return lines, smaller, middle
            tried.append((share, (lines, smaller, middle)))
    return max(tried, key=lambda attempt: attempt[0])[1]


def text_extent(lines: Lines, is_italic: bool, measure: Measure) -> tuple[float, float]:
    """The width and height at size 1, with the halo."""
    return max(measure(line, is_italic) for line in lines) + 2 * HALO, len(lines) * LINE_HEIGHT + HALO / 2


def two_lines(text: str) -> Lines:
    spaces = [place for place, char in enumerate(text) if char == " "]
    if not spaces:
        return (text,)
    cut = min(spaces, key=lambda place: abs(2 * place - len(text)))
    return text[:cut], text[cut + 1 :]
