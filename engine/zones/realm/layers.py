"""Draws a Realm. All but the zones' colours is drawn only for the part in sight, and only if it can be read."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
import shapely

from engine.progress import Progress, no_progress
from engine.zones.drawing.district_layers import EXACT_BORDERS_SIDE, zone_shapes
from engine.zones.drawing.geometry import (
    Boxes,
    Points,
    Shapes,
    as_shapes,
    coordinates,
    direction_along,
    directions,
    lines,
    smoothed,
    turned,
)
from engine.zones.drawing.labels import lettering_size
from engine.zones.drawing.scene import BACKGROUND, DetailLayer, Figure, Fill, Layer, Polygons, Stroke
from engine.zones.drawing.text import Text
from engine.zones.drawing.themes import Theme, district_colours, mixed
from engine.zones.grid.outlines import Ring, zone_outlines
from engine.zones.grid.shape import Plot, Rectangle, plot_number
from engine.zones.grid.zone_ids import ID_RANGE, Mask, land_bounds
from engine.zones.looks import BUILT, HILLS, MOUNTAINS, PLAIN, WATER, WOODS, look_of
from engine.zones.realm.plots import NUMBER_RISE, NUMBER_SIZE, NUMBER_WIDTH, centres_of, corners_of
from engine.zones.realm.routes import Routes
from engine.zones.realm.symbols import pen_line, settlement_symbols, terrain_symbols
from engine.zones.town.spatial_random import SpatialRandom
from engine.zones.town.terrain import COUNTRYSIDE
from engine.zones.zone_map import ZoneMap

# In pixels across a plot: from where it has an outline and a simple symbol, and from where a full symbol.
_SYMBOLS_FROM, _FULL_SYMBOLS_FROM = 11, 21
# From where one plot in four has its number, if that has four digits, and from where all do.
_SOME_NUMBERS_FROM, _ALL_NUMBERS_FROM = 15, 21
_SMALLEST_NUMBER = 7  # pixels
# On land of more plots than this, small symbols would be slow to paint and merge into a texture, so they start later.
_MANY_PLOTS, _MANY_SYMBOLS_FROM = 5000, 24
# From afar, settlements and routes keep the size that they have when a plot is so many pixels across.
_LEAST_ROUTES_SCALE, _LEAST_SETTLEMENTS_SCALE = 21, 30
# From the centre of a plot to that of its settlement.
_UNDER_THE_NUMBER = np.array([0, 0.08])
# In plots: far enough to leave any page.
_LONGEST_OUTFLOW = 40
# How much paler the land is beyond the map's rim.
_BEYOND_THE_RIM = 0.55
# The least difference in brightness, of 255, between the ground and the ink on it.
_LEAST_CONTRAST = 115


def ground_colours(zone_map: ZoneMap, theme: Theme) -> dict[str, str]:
    """By the type's name. In a theme with no colour, a few looks have a grey."""
    if theme.districts:
        greys = {
            WATER: theme.shallows[0],
            WOODS: theme.crowns[0],
            MOUNTAINS: mixed(theme.halo, theme.ink, 0.16),
            HILLS: theme.crowns[-1],
        }
        greys |= dict.fromkeys(BUILT, mixed(theme.halo, theme.ink, 0.26))
        return {each.name: greys.get(look_of(each), theme.halo) for each in zone_map.settings.types}
    return {name: _washed(colour, theme) for name, colour in district_colours(zone_map, theme).items()}


def empty_colour(zone_map: ZoneMap, theme: Theme) -> str:
    return theme.shallows[0] if zone_map.drawing.has_sea else theme.grounds[COUNTRYSIDE]


def paper_colour(zone_map: ZoneMap, theme: Theme) -> str:
    """The colour around the picture."""
    return mixed(empty_colour(zone_map, theme), theme.halo, 0 if zone_map.drawing.has_sea else _BEYOND_THE_RIM)


def _washed(colour: str, theme: Theme) -> str:
    """Pale enough for ink to be read on it."""

    def brightness(shade: str) -> float:
        return float(np.dot(list(bytes.fromhex(shade[1:])), (0.3, 0.59, 0.11)))

    washes = (mixed(colour, theme.halo, share) for share in (0.25, 0.4, 0.55, 0.7))
    return next(
        (each for each in washes if abs(brightness(each) - brightness(theme.ink)) >= _LEAST_CONTRAST), theme.halo
    )


def river_figures(zone_map: ZoneMap, theme: Theme, curve: Points, shares: Points, size: float) -> list[Figure]:
    """`shares` says how far down the river each point is, from 0 to 1. It has the colour of the map's lakes."""
    lakes = (each.name for each in zone_map.settings.types if look_of(each) == WATER and not zone_map.drawing.has_sea)
    water = ground_colours(zone_map, theme).get(next(lakes, ""), theme.shallows[0])
    widths = (0.05 + 0.15 * np.sqrt(shares)) * size
    return [
        Polygons(pen_line(curve, widths + 0.06 * size)[None], theme.water_ink),
        Polygons(pen_line(curve, widths)[None], water),
    ]


def road_figures(theme: Theme, roads: Shapes, size: float) -> list[Figure]:
    return [
        Stroke(roads, theme.halo, 0.15 * size, 0.9),
        Stroke(roads, mixed(theme.ink, theme.marker, 0.55), 0.065 * size, dashes=(2.2, 1.9)),
    ]


def realm_layers(zone_map: ZoneMap, routes: Routes, frame: Rectangle, theme: Theme, progress: Progress) -> list[Layer]:
    realm, types, alike = _Realm(zone_map, routes, theme), zone_map.type_names(), dict[str, list[Shapes]]()
    colours = ground_colours(zone_map, theme)
    shapes = zone_shapes(zone_map, frame, progress)
    for zone, parts in shapes.items():
        alike.setdefault(colours[types[zone]], []).append(parts)
    is_sampled = max(frame.width, frame.height) > EXACT_BORDERS_SIDE
    details: dict[str, Callable[[Rectangle, float], Layer]] = {
        "plots": partial(realm.plots, as_shapes(*shapes.values()), is_sampled),
        "symbols": realm.symbols,
        "routes": realm.routes,
        "settlements": realm.settlements,
        "numbers": realm.numbers,
    }
    return [
        Layer(BACKGROUND, (Fill(as_shapes(shapely.box(*frame)), empty_colour(zone_map, theme)),)),
        Layer("ground", tuple(Fill(as_shapes(*parts), colour) for colour, parts in alike.items())),
        *(DetailLayer(name, within=within) for name, within in details.items()),
    ]


class _Patch:
    """The plots in a part of the picture, on the map or off it, and a few around. Each array has a row for each row."""

    def __init__(self, zone_map: ZoneMap, part: Rectangle) -> None:
        whole = zone_map.shape
        # It starts on even numbers, so that its hexes are staggered as the map's are.
        left, top = ((number - 2) // 2 * 2 for number in whole.plot_at(part[:2]))
        right, bottom = (number + 3 for number in whole.plot_at(part[2:]))
        self.columns, self.rows = np.meshgrid(
            np.arange(left, right, dtype=np.int32), np.arange(top, bottom, dtype=np.int32)
        )
        self.centres = centres_of(whole, self.columns, self.rows)
        nearest = self.rows.clip(0, whole.height - 1), self.columns.clip(0, whole.width - 1)
        self.is_on_map = (nearest[0] == self.rows) & (nearest[1] == self.columns) & whole.inside[nearest]
        # On a rectangle of mainland, the land at the rim goes on to the edge of the picture.
        self.zones = zone_map.grid[nearest]
        if zone_map.drawing.has_sea or whole.is_hexagon:
            self.zones[~self.is_on_map] = 0
        self._shape = replace(whole, width=right - left, height=bottom - top, is_hexagon=False)

    def outline_of(self, plots: Mask, width: float) -> Points:
        """As the corners of a thin box along each side, since Qt fills a box sooner than it strokes a line."""
        ends = self._shape.borders(plots.astype(np.uint16), no_progress)[:, 1:].reshape(-1, 2, 2)
        sides = Boxes.between(ends + self.centres[0, 0] - self._shape.centre((0, 0)), 0.4 * width)
        return sides.grown(0.3 * width).corners


class _Realm:
    """Each public method draws a layer for a part of the picture, in which a plot is `cell` pixels across."""

    def __init__(self, zone_map: ZoneMap, routes: Routes, theme: Theme) -> None:
        self._map, self._routes, self._theme, self._corners = zone_map, routes, theme, corners_of(zone_map.shape)
        types, colours = zone_map.settings.types, ground_colours(zone_map, theme)
        land = zone_map.shape.bounds(land_bounds(zone_map.grid))
        self._symbols_from = _MANY_SYMBOLS_FROM if land.width * land.height > _MANY_PLOTS else _SYMBOLS_FROM
        self._digits = len(plot_number(zone_map.shape, (0, 0)))
        # The look and the colour of empty plots and then of each type, and each zone's index in those.
        self._grounds = [(WATER if zone_map.drawing.has_sea else PLAIN, empty_colour(zone_map, theme))]
        self._grounds += [(look_of(each), colours[each.name]) for each in types]
        indexes = {each.name: index for index, each in enumerate(types, 1)}
        self._ground_of = np.zeros(ID_RANGE, np.uint8)
        self._ground_of[[zone.id for zone in zone_map.zones]] = [indexes[zone.type] for zone in zone_map.zones]
        self._is_water = np.array([look == WATER for look, _ in self._grounds])
        self._ends_at_the_rim = np.array(
            [look in BUILT or (look == WATER and not routes.has_sea) for look, _ in self._grounds]
        )
        self._has_settlement, self._has_route = np.zeros((2, *zone_map.grid.shape), bool)
        for column, row in (routes.hubs[zone] for zone in routes.settlements):
            self._has_settlement[row, column] = True
        for column, row in (plot for route in (routes.river, *routes.roads) for plot in route):
            self._has_route[row, column] = True
        self._roads = as_shapes([shapely.LineString(self._curve(road)) for road in routes.roads])
        self._river = self._river_reaches()

    def _patch(self, part: Rectangle) -> tuple[_Patch, np.ndarray]:
        """With each plot's index in `_grounds`. No settlement and no lake goes on beyond the rim."""
        patch = _Patch(self._map, part)
        grounds = self._ground_of[patch.zones]
        return patch, np.where(self._ends_at_the_rim[grounds] & ~patch.is_on_map, 0, grounds)

    def _among(self, plots: Mask, patch: _Patch) -> Mask:
        """`plots` is a mask of the whole map, and the result one of the patch."""
        found: Mask = patch.is_on_map.copy()
        found[found] = plots[patch.rows[found], patch.columns[found]]
        return found

    def plots(self, zones: Shapes, is_sampled: bool, part: Rectangle, cell: float) -> Layer:
        """The land beyond the rim, the outlines and the shores. Also the exact ground, if the zones' is sampled."""
        if cell < self._symbols_from:
            return Layer("", (Stroke(zones, self._theme.ink, 0.9 / cell, 0.45),))
        (patch, grounds), theme, figures = self._patch(part), self._theme, list[Figure]()
        is_filled = patch.is_on_map & is_sampled | ~patch.is_on_map & (not self._map.drawing.has_sea)
        for index in np.unique(grounds[is_filled]).tolist():
            # A little too large, or the paper would show between them.
            corners = patch.centres[is_filled & (grounds == index)][:, None] + self._corners * 1.02
            figures.append(Polygons(corners, self._grounds[index][1]))
        # Each plot draws half of its outline, and its neighbours the rest.
        half, width = self._corners[: len(self._corners) // 2 + 1], 0.02
        centres, opacity = patch.centres[patch.is_on_map][:, None], 0.3
        if width * cell < 1:  # Qt strokes a hairline quickly, and any wider line slowly.
            figures.append(Stroke(lines(centres + half), theme.ink, width, opacity))
        else:
            figures.append(Polygons(centres + pen_line(half, width), theme.ink, opacity))
        figures.append(Polygons(patch.outline_of(patch.is_on_map, 0.035), theme.ink, 0.7))
        is_water = self._is_water[grounds]
        if is_water.any():
            figures.append(Polygons(patch.outline_of(~is_water, 0.05), theme.water_ink))
        return Layer("", tuple(figures))

    def symbols(self, part: Rectangle, cell: float) -> Layer:
        if cell < self._symbols_from:
            return Layer("")
        (patch, grounds), theme, figures = self._patch(part), self._theme, list[Figure]()
        is_drawn = ~self._among(self._has_settlement, patch)
        is_drawn &= ((patch.centres > np.subtract(part[:2], 0.5)) & (patch.centres < np.add(part[2:], 0.5))).all(axis=2)
        # The open sea is calmer.
        is_calm = (grounds == 0) & self._is_water[0]
        is_drawn[is_calm] &= SpatialRandom(self._map.seed).roll(patch.centres[is_calm], "waves") < 0.3
        is_small = cell < _FULL_SYMBOLS_FROM
        # A simple symbol fills its plot, so it must shrink to go under a number.
        is_shrunk = self._numbered(patch, cell) & is_small
        for plots, size, drop in ((is_drawn & ~is_shrunk, 1, 0.03), (is_drawn & is_shrunk, 0.68, 0.2)):
            for index in np.unique(grounds[plots]).tolist():
                (look, colour), centres = self._grounds[index], patch.centres[plots & (grounds == index)] + (0, drop)
                figures += terrain_symbols(look, centres, colour, theme, self._map.seed, size, is_small=is_small)
        if not self._map.drawing.has_sea:
            beyond = shapely.box(*part).buffer(1, join_style="mitre") - shapely.Polygon(self._rim)
            figures.append(Fill(as_shapes(beyond), theme.halo, _BEYOND_THE_RIM))
        return Layer("", tuple(figures))

    @cached_property
    def _rim(self) -> Ring:
        shape = self._map.shape
        [(_, [outline])] = zone_outlines(shape, shape.inside.astype(np.uint16), no_progress)
        return outline

    def _curve(self, route: list[Plot]) -> Points:
        """Through a point near the middle of each plot, which is the same for every road."""
        return smoothed(self._winding(self._waypoints(route, "road"), 0.13), 2)

    def _winding(self, points: Points, reach: float) -> Points:
        """With a point between each two, moved aside."""
        middles, across = (points[1:] + points[:-1]) / 2, turned(directions(np.diff(points, axis=0)))
        aside = (2 * SpatialRandom(self._map.seed).roll(middles, "winding") - 1) * reach
        found: Points = np.insert(points, np.arange(1, len(points)), middles + across * aside[:, None], axis=0)
        return found

    def _waypoints(self, route: list[Plot], purpose: str) -> Points:
        columns, rows = np.array(route, np.int32).T
        centres = centres_of(self._map.shape, columns, rows)
        shakes = SpatialRandom(self._map.seed).rolls(centres, purpose, 2).T - 0.5
        found: Points = centres + 0.22 * shakes + (0, 0.1)
        return found

    def _river_reaches(self) -> list[tuple[Points, Points]]:
        """The stretches between lakes: each one's points, and how far down the river each is, from 0 to 1."""
        shape, course = self._map.shape, self._routes.river
        if not course:
            return []
        columns, rows = np.array(course, np.int32).T
        centres, is_wet = (
            centres_of(shape, columns, rows),
            self._is_water[self._ground_of[self._map.grid[rows, columns]]],
        )
        points, reaches = self._waypoints(course, "river"), []
        if not is_wet[-1]:  # It leaves the map.
            outwards = directions(centres[-1] - np.array(shape.extent[2:]) / 2)
            if not shape.is_hexagon:
                gaps = np.concatenate([centres[-1], shape.extent[2:] - centres[-1]])
                outwards = np.array([(-1, 0), (0, -1), (1, 0), (0, 1)])[gaps.argmin()]
            steps = np.arange(1, _LONGEST_OUTFLOW)[:, None]
            onwards = centres[-1] + outwards * steps + turned(outwards) * 0.15 * np.sin(2 * steps)
            points, is_wet = np.concatenate([points, onwards]), np.append(is_wet, [False] * len(onwards))
        for start, end in pairwise([0, *(np.flatnonzero(np.diff(is_wet)) + 1).tolist(), len(points)]):
            if not is_wet[start]:
                # It meets the water square on, at the middle of a plot's side.
                source = (
                    centres[start - 1] + np.outer((0.45, 0.7), centres[start] - centres[start - 1]) if start else []
                )
                mouth = []
                if end < len(points):
                    mouth = centres[end] + np.outer((0.7, 0.45), centres[end - 1] - centres[end])
                curve = smoothed(np.array([*source, *self._winding(points[start:end], 0.3), *mouth]), 3)
                reaches.append((curve, np.linspace(start, end, len(curve)).clip(0, len(course)) / len(course)))
        return reaches

    def routes(self, _part: Rectangle, cell: float) -> Layer:
        theme, size, figures = self._theme, max(1, _LEAST_ROUTES_SCALE / cell), list[Figure]()
        for curve, shares in self._river:
            figures += river_figures(self._map, theme, curve, shares, size)
        if self._river and len(self._roads):
            bridges = self._bridges(size)
            figures += [Fill(bridges, theme.stone), Stroke(bridges, theme.ink, 0.03 * size)]
        return Layer("", (*figures, *road_figures(theme, self._roads, size)))

    def _bridges(self, size: float) -> Shapes:
        river, spans = shapely.MultiLineString([curve for curve, _ in self._river]), []
        for road in self._roads[shapely.intersects(river, self._roads)]:
            spot = coordinates(road & river)[:1]
            along = direction_along(road, road.project(shapely.Point(spot[0])), 0.15)
            spans.append(Boxes(spot, along, np.array([(0.4, 0.24)]) * size))
        return Boxes.joined(*spans).shapes

    def settlements(self, part: Rectangle, cell: float) -> Layer:
        routes, figures, area = self._routes, list[Figure](), self._map.shape.extent
        # In a crowd they must stay small, or they would hide the land.
        room = (area.width * area.height / max(1, len(routes.settlements))) ** 0.5 / 2.5
        size = max(1.08, min(_LEAST_SETTLEMENTS_SCALE / cell, room, 2.2 * lettering_size(area)))
        if size * cell < _SYMBOLS_FROM / 2:
            return Layer("")
        for kind in sorted(set(routes.settlements.values())):
            plots = [routes.hubs[zone] for zone, own in routes.settlements.items() if own == kind]
            centres = centres_of(self._map.shape, *np.array(plots, np.int32).T) + _UNDER_THE_NUMBER
            in_sight = ((centres > np.subtract(part[:2], size)) & (centres < np.add(part[2:], size))).all(axis=1)
            figures += settlement_symbols(kind, centres[in_sight], self._theme, self._map.seed, size)
        return Layer("", tuple(figures))

    def _numbered(self, patch: _Patch, cell: float) -> Mask:
        """From afar, a readable number in every plot would hide the land. Then every other row and column has them."""
        room = cell * 4 / self._digits
        step = 1 if room >= _ALL_NUMBERS_FROM else 2
        is_chosen = (patch.columns % step == 0) & (patch.rows % step == 0) & (room >= _SOME_NUMBERS_FROM)
        found: Mask = patch.is_on_map & is_chosen
        return found

    def numbers(self, part: Rectangle, cell: float) -> Layer:
        if cell < max(self._symbols_from, _SOME_NUMBERS_FROM * self._digits / 4):
            return Layer("")
        shape, (patch, grounds), plates = self._map.shape, self._patch(part), list[Figure]()
        # From afar a number grows to stay readable, and moves down to where a hex is wider.
        usual, is_shown = NUMBER_SIZE * 4 / self._digits, self._numbered(patch, cell)
        growth = max(1, _SMALLEST_NUMBER / cell / usual)
        size, middles = usual * growth, patch.centres - (0, NUMBER_RISE - 0.12 * (growth - 1))
        half = np.array([NUMBER_WIDTH * growth / 2, 0.42 * size])
        # Where a road or the river would run through a number, the ground is painted over it.
        is_crossed, box = self._among(self._has_route, patch) & is_shown, half * [(-1, -1), (1, -1), (1, 1), (-1, 1)]
        for index in np.unique(grounds[is_crossed]).tolist():
            corners = middles[is_crossed & (grounds == index)][:, None] + box
            plates.append(Polygons(corners, self._grounds[index][1], 0.75))
        ink = mixed(self._theme.ink, self._theme.halo, 0.15)
        plots = zip(patch.columns[is_shown].tolist(), patch.rows[is_shown].tolist(), strict=True)
        boxes = np.hstack([middles[is_shown] - half, middles[is_shown] + half]).tolist()
        texts = (
            Text((plot_number(shape, plot),), Rectangle(*bounds), size, ink, is_plain=True)
            for plot, bounds in zip(plots, boxes, strict=True)
        )
        return Layer("", tuple(plates), tuple(texts))
