"""The part of a town that a battle map shows, and what all its painters need to know.

They work in squares, with north at the top, and the scene is turned into its frame last. Each mark follows from the
seed and its own place and never from the frame, so two frames agree where they overlap.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from engine.zones.battle.frame import SQUARE, BattleFrame
from engine.zones.drawing.geometry import Boxes, Numbers, Points, Shapes, areas_of, as_shapes, inside, turned
from engine.zones.drawing.scene import Discs, Figure, Fill, Polygons
from engine.zones.drawing.themes import Theme, mixed, theme_named
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import Mask
from engine.zones.looks import CASTLE, HILLS, HOUSES, PLAIN, WORKSHOPS
from engine.zones.town.districts.all import districts_of
from engine.zones.town.districts.water import Water
from engine.zones.town.harbour import harbour
from engine.zones.town.layers import garden_paths, mill_wheels
from engine.zones.town.shapes import TownShapes
from engine.zones.town.terrain import COUNTRYSIDE, Terrain
from engine.zones.town.view import LAYERS, OUTLINE, TownView
from engine.zones.town_model import Town
from engine.zones.zone_map import ZoneMap

Figures = Iterator[Figure]

# The width of an outline, in squares.
PEN = 0.04
# What is left of the width of the town's own pen lines.
_THINNING = 0.2
# Large shapes are cut off this far beyond the frame, where the cut cannot show.
_MARGIN = 1.5
# The looks are blurred, so a terrain is true only this far from its edge, in plots.
_TERRAIN_MARGIN = 3
# A modern park's paths follow from its outline as far away as this, in plots.
_PARK_MARGIN = 3
# A modern theme's own timber is grey.
_WOOD = "#a67c4e"


class Site:
    def __init__(self, zone_map: ZoneMap, town: Town, frame: BattleFrame, *, has_roofs: bool) -> None:
        self.town, self.frame, self.has_roofs = town, frame, has_roofs
        self._corner, self._turn = complex(*frame.corner) / SQUARE, complex(*frame.across).conjugate()
        self.town_theme = given = theme_named(zone_map.drawing.theme)
        # Whether the theme is for a black-and-white printer, and whether it is light on dark.
        self.is_line_art, self.is_night = given.timber == given.halo, brightness(given.ink) > brightness(given.halo)
        self.theme = theme = self._close_up(given)
        self.earth = mixed(theme.beach, theme.timber, 0.5) if town.is_modern else theme.paving
        in_plots = shapely.Polygon(frame.corners)
        seen = in_plots.buffer(_PARK_MARGIN) if town.is_modern else in_plots
        terrain = Terrain(zone_map, town, Rectangle(*seen.buffer(_TERRAIN_MARGIN).bounds))
        self.view = view = TownView(TownShapes(town), terrain, Rectangle(*seen.bounds), theme)
        self.random, self.outline = view.random, in_squares(in_plots)
        self.window = self.around(_MARGIN)
        self._listed = view.listed = dict[str, list[tuple[Any, ...]]]()
        # What the looks draw that is not listed, such as their ground, by layer.
        self.enlarged: dict[str, list[Figure]] = {name: [] for name in LAYERS}
        for district in districts_of(town).values():
            for layer, figure in () if isinstance(district, Water) else district.draw(view):
                self.enlarged[layer] += self.enlarge(figure)
        for painter in () if self.water.is_empty else (harbour, mill_wheels):
            list(painter(view))  # for the boats and wheels that it lists

    def _close_up(self, theme: Theme) -> Theme:
        """A town's ground is pale, so that its names stand out. Here it is the picture itself, and so is richer."""
        if self.is_night:
            theme = replace(theme, ink=mixed(theme.halo, theme.shadow, 0.6), halo=mixed(theme.ink, theme.stone, 0.5))
        if not self.town.is_modern:
            earth = mixed(mixed(theme.road, theme.timber, 0.55), theme.shadow, 0.03)
            theme = replace(theme, paving=earth, grounds=theme.grounds | dict.fromkeys((WORKSHOPS, CASTLE), earth))
        elif self.is_line_art:
            theme = replace(
                theme, paving=mixed(theme.paving, theme.shadow, 0.01), road=mixed(theme.road, theme.shadow, 0.1)
            )
        else:
            theme = replace(
                theme,
                road=mixed(theme.road, theme.shadow, 0.5),
                paving=mixed(mixed(theme.paving, theme.stone, 0.7), theme.shadow, 0.05),
                timber=mixed(theme.timber, _WOOD, 0.3 if self.is_night else 0.75),
                crowns=[mixed(each, theme.crown_rim, 0.3) for each in theme.crowns],
                crown_rim=mixed(theme.crown_rim, theme.ink, 0.5),
            )
        green = theme.crowns[len(theme.crowns) // 2]
        grass = {look: mixed(theme.grounds[look], green, 0.45) for look in (COUNTRYSIDE, PLAIN, HOUSES, HILLS)}
        return replace(theme, grounds=theme.grounds | grass, yard=mixed(theme.yard, green, 0.3))

    def listed(self, kind: str) -> list[tuple[Any, ...]]:
        """Where the town's picture has this kind of `@scenery`: the arguments of each call that draws it, in plots."""
        return self._listed.get(kind, [])

    def boxes(self, kind: str, reach: float = 2) -> Boxes:
        """The listed scenery that is given as boxes, in squares and in sight."""
        found = boxes_in_squares(Boxes.joined(*(things[0] for things in self.listed(kind))))
        return found[self.sees(found.centres, reach + found.sizes.max(axis=1) / 2)]

    def around(self, margin: float) -> Any:
        right, bottom = self.frame.columns + margin, self.frame.rows + margin
        corners = (-margin, -margin), (right, -margin), (right, bottom), (-margin, bottom)
        return shapely.polygons(np.divide(list(map(self.frame.to_plots, corners)), SQUARE))

    def in_frame(self, points: Points) -> Points:
        """As the finished scene has them."""
        # As complex numbers, points are quick to turn.
        found: Points = ((np.ascontiguousarray(points, float).view(complex) - self._corner) * self._turn).view(float)
        return found

    def sees(self, points: Points, reach: float | Numbers = 0.6) -> Mask:
        """Whether something that reaches so far from each point could show."""
        places = self.in_frame(points)
        x, y = places[..., 0], places[..., 1]
        found: Mask = np.maximum(np.maximum(-x, x - self.frame.columns), np.maximum(-y, y - self.frame.rows)) < reach
        return found

    def nearby(self, shapes: Shapes, margin: float = 3) -> Shapes:
        """Those of some shapes in plots that come near the frame, whole and in squares."""
        window = shapely.transform(self.around(margin), lambda points: points * SQUARE)
        shapely.prepare(window)
        found: Shapes = in_squares(shapes[shapely.intersects(window, shapes)])
        return found

    def scatter(self, purpose: str, spacing: float, reach: float = 0.6) -> Points:
        points = self.random.scatter(Rectangle(*self.around(reach + spacing).bounds), purpose, spacing, 0.5)
        return points[self.sees(points, reach)]

    def lattice(self, within: Any, way: Points, step: float, apart: float) -> Points:
        """Points in sight, `step` apart in rows that run this way. Every other row is shifted by half a step."""
        corners = shapely.get_coordinates(within & self.window)
        if not len(corners):
            return corners
        along, aside = corners @ way / step, corners @ turned(way) / apart
        columns, rows = np.meshgrid(*(np.arange(np.floor(each.min()) - 1, each.max() + 1) for each in (along, aside)))
        points = np.outer((columns + rows % 2 / 2) * step, way) + np.outer(rows * apart, turned(way))
        found: Points = points[self.sees(points, max(step, apart))]
        return found

    def roughened(self, shape: Any, by: float = 0.2) -> Any:
        """Cut to the window, with an edge that wanders as if it were drawn by hand."""
        return self.wandering(areas_of(shape & self.window), by)

    def wandering(self, shapes: Shapes, by: float = 0.2) -> Shapes:
        """Shapes that share an edge still do."""

        def shaken(points: Points) -> Points:
            broad = [self.random.noise(points, purpose, 1.9) for purpose in ("edge x", "edge y")]
            fine = [self.random.noise(points, purpose, 0.55) for purpose in ("edge y", "edge x")]
            found: Points = points + by * (1.5 * np.transpose(broad) + 0.7 * np.transpose(fine) - 1.1)
            return found

        moved: Shapes = shapely.transform(shapely.segmentize(shapes, 0.24), shaken)
        return moved

    @cached_property
    def buildings(self) -> Shapes:
        return self.nearby(self.view.shapes.buildings, 5)

    @cached_property
    def paths(self) -> Shapes:
        """From each door that stands back to its street."""
        return self.nearby(garden_paths(self.view))

    @cached_property
    def solid(self) -> Any:
        """The ground under buildings, walls and towers."""
        return shapely.union_all(as_shapes(self.buildings, self.nearby(self.view.shapes.masonry, 5)))

    @cached_property
    def water(self) -> Any:
        """It reaches far beyond the frame, since a shore out of sight still has its shallows."""
        reach = shapely.transform(self.around(14), lambda points: points * SQUARE)
        return in_squares(reach - self.view.dry).buffer(0.6, quad_segs=4).buffer(-0.6, quad_segs=4)

    def surface_of(self, *kinds: str) -> Any:
        """Of the streets of these kinds, around the frame."""
        shapes = self.view.shapes
        chosen = shapes.streets_of(*kinds) & self.view.in_sight(shapes.street_lines)
        middles = in_squares(shapes.street_lines[chosen]) & self.around(12)
        return shapely.union_all(shapely.buffer(middles, shapes.street_widths[chosen] / SQUARE / 2, quad_segs=5))

    def buildings_on(self, ground: Any) -> Shapes:
        """In squares, as the ground is. They are all there, whatever the frame."""
        buildings = self.view.shapes.buildings
        found: Shapes = in_squares(
            buildings[shapely.intersects(shapely.transform(ground, lambda points: points * SQUARE), buildings)]
        )
        return found

    def clear_of_buildings(self, ground: Any, margin: float) -> Any:
        return ground - shapely.union_all(self.buildings_on(ground.buffer(margin))).buffer(margin, quad_segs=3)

    def is_open(self, points: Points) -> Mask:
        return ~inside(self.solid, points) & ~inside(self.water, points)

    def enlarge(self, figure: Figure) -> list[Figure]:
        """What is in sight of a figure in plots. Its pen lines stay fine."""
        if isinstance(figure, Polygons):
            corners = figure.corners / SQUARE
            reach = np.ptp(corners, axis=1).sum(axis=1) if len(corners) else 0
            return [replace(figure, corners=corners[self.sees(corners[:, 0], reach)])] if len(corners) else []
        if isinstance(figure, Discs):
            discs = figure.shapes / SQUARE
            return [replace(figure, shapes=discs[self.sees(discs[:, :2], discs[:, 2])])]
        if not len(shapes := self.nearby(figure.shapes)):
            return []
        if isinstance(figure, Fill):
            shapes = shapely.make_valid(shapes)
            if figure.colour == self.theme.yard and not self.town.is_modern:  # Feet wear a yard's sharp corners away.
                shapes = shapely.buffer(shapely.buffer(shapes, -0.9), 0.9, quad_segs=4)
            return [replace(figure, shapes=areas_of(shapes & self.window))]
        is_pen = figure.width < 2.3 * OUTLINE
        width = figure.width / SQUARE * (_THINNING if is_pen else 1)
        if figure.dashes:  # A cut would move them.
            dashes = tuple(length * figure.width / SQUARE / width for length in figure.dashes)
            return [replace(figure, shapes=shapes, width=width, dashes=dashes)]
        runs = as_shapes(np.where(shapely.get_dimensions(shapes) == 2, shapely.boundary(shapes), shapes) & self.window)
        if is_pen:
            return [replace(figure, shapes=runs, width=width)]
        return [Fill(areas_of(shapely.union_all(shapely.buffer(runs, width / 2))), figure.colour, figure.opacity)]

    def darker(self, colour: str, share: float) -> str:
        return mixed(colour, self.theme.shadow, share)

    def lighter(self, colour: str, share: float) -> str:
        return mixed(colour, self.theme.halo, share)

    def shades(self, colour: str, spread: float = 0.07) -> list[str]:
        return [self.darker(colour, spread), colour, self.lighter(colour, 2 * spread)]


def in_squares(shapes: Any) -> Any:
    return shapely.transform(shapes, lambda points: points / SQUARE)


def boxes_in_squares(boxes: Boxes) -> Boxes:
    return Boxes(boxes.centres / SQUARE, boxes.along, boxes.sizes / SQUARE)


def brightness(colour: str) -> int:
    return sum(bytes.fromhex(colour[1:]))
