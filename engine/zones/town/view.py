"""What every part of a town's picture needs to know, and the things that several parts draw: trees and roofs.

The light comes from the north-west.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Numbers,
    Points,
    Shapes,
    areas_of,
    as_shapes,
    directions,
    flags,
    heading,
    inside,
    lengths,
    polygons,
    rounds,
    segments,
    shifted,
    spots,
    turned,
)
from engine.zones.drawing.scene import Figure, Fill, Stroke
from engine.zones.drawing.themes import Theme
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import Mask
from engine.zones.town.shapes import TownShapes, points_of
from engine.zones.town.terrain import Terrain
from engine.zones.town_model import Building

# A town's layers, from the back to the front.
GROUND, FIELDS, WATER, STREETS, YARDS, BUILDINGS, WALLS, TREES = LAYERS = (
    "ground",
    "fields",
    "water",
    "roads",
    "yards",
    "buildings",
    "wall",
    "trees",
)
Drawn = Iterator[tuple[str, Figure]]

AWAY_FROM_SUN = np.array([0.6, 0.8])
OUTLINE = 0.022


class TownView:
    """The part of a town within `frame`, which is in the town's units."""

    def __init__(self, shapes: TownShapes, terrain: Terrain, frame: Rectangle, theme: Theme) -> None:
        self.town, self.shapes, self.terrain, self.theme = shapes.town, shapes, terrain, theme
        self.random = terrain.random
        # Things just out of sight may throw a shadow in.
        self.frame = Rectangle(frame.left - 1.5, frame.top - 1.5, frame.right + 1.5, frame.bottom + 1.5)
        self.box = shapely.box(*self.frame)
        # Scenery is larger and sparser where whole blocks are all that can be seen.
        self.grain = 2.0 if self.town.is_coarse else 1.0

    def in_sight(self, shapes: Shapes) -> Mask:
        left, top, right, bottom = shapely.bounds(shapes).reshape(-1, 4).T
        frame = self.frame
        found: Mask = (left < frame.right) & (right > frame.left) & (top < frame.bottom) & (bottom > frame.top)
        return found

    def blocks(self, look: str | None, *forms: str) -> Shapes:
        """The outlines of those in sight. With None, of any look; with no forms, of any form."""
        is_own = [look in (None, block.look) and (not forms or block.form in forms) for block in self.town.blocks]
        found: Shapes = self.shapes.blocks[flags(is_own) & self.in_sight(self.shapes.blocks)]
        return found

    @cached_property
    def buildings(self) -> list[Building]:
        return [self.town.buildings[index] for index in np.flatnonzero(self.in_sight(self.shapes.buildings))]

    @cached_property
    def dry(self) -> Any:
        """Beyond a mainland town's own frame, the country goes on."""
        waters = self.shapes.waters
        return waters.dry if self.town.is_island else self.box - waters.water - waters.river

    def scatter(self, purpose: str, spacing: float, within: Shapes | None = None, jitter: float = 0.35) -> Points:
        """Points in sight, about evenly spread. They are the same whatever the frame."""
        frame = self.frame
        if within is not None:
            if not len(within):
                return np.zeros((0, 2))
            left, top, right, bottom = shapely.total_bounds(within)
            frame = Rectangle(
                max(left, frame.left), max(top, frame.top), min(right, frame.right), min(bottom, frame.bottom)
            )
        points = self.random.scatter(frame, purpose, spacing, jitter)
        if within is not None:
            points = points[inside(shapely.GeometryCollection(list(within)).envelope, points)]
            points = points[np.unique(shapely.STRtree(spots(points)).query(within, "contains")[1])]
        return points

    def is_clear(self, points: Points, margin: float, *, of_blocks: bool = False) -> Mask:
        """Whether each is on dry land, and this far from streets, walls and buildings, or from whole blocks."""
        shapes, found = self.shapes, inside(self.dry, points)
        tree = shapely.STRtree(spots(points))
        obstacles: list[tuple[Shapes, float | Numbers]] = [
            (shapes.street_lines, shapes.street_widths / 2 + margin),
            (shapes.masonry, margin),
            (shapes.buildings, margin),
            (self._shores, margin),
        ]
        if of_blocks:
            obstacles.append((shapes.blocks, margin / 2))
        for things, reach in obstacles:
            found[tree.query(things, "dwithin", reach)[1]] = False
        return found

    @cached_property
    def _shores(self) -> Shapes:
        points, owners = shapely.get_coordinates(as_shapes(self.shapes.waters.water.boundary), return_index=True)
        is_piece = owners[1:] == owners[:-1]
        return segments(points[:-1][is_piece], points[1:][is_piece])

    def inset(self, blocks: Shapes, by: float, rounding: float = 0) -> Shapes:
        shrunk = shapely.buffer(blocks, -by - rounding, join_style="mitre")
        return areas_of(shapely.buffer(shrunk, rounding, quad_segs=2) if rounding else shrunk, 0.02)

    def trees(self, centres: Points, radii: float | Numbers) -> Drawn:
        """Trees that stand alone."""
        theme, radii = self.theme, np.broadcast_to(radii, len(centres))
        yield TREES, Fill(rounds(centres + 0.45 * radii[:, None] * AWAY_FROM_SUN, 0.95 * radii, 10), theme.shadow, 0.2)
        yield TREES, Fill(self.crowns(centres, radii + OUTLINE), theme.crown_rim)
        crowns = self.crowns(centres, radii)
        for colour, chosen in by_colour(theme.crowns[1:] or theme.crowns, self.random.roll(centres, "green")):
            yield TREES, Fill(crowns[chosen], colour)
        lit = self.crowns(centres - 0.22 * radii[:, None] * AWAY_FROM_SUN, 0.58 * radii, lobes=5)
        yield TREES, Fill(lit, theme.sunlight, 0.24)

    def crowns(self, centres: Points, radii: Numbers, lobes: int = 7, seeds: Points | None = None) -> Shapes:
        """Round outlines with a scalloped edge."""
        rolls = self.random.rolls(centres if seeds is None else seeds, "crown", lobes + 1).T
        arc = np.array([0, 0.14, 0.38, 0.62, 0.86])
        turns = (np.arange(lobes)[:, None] + arc).ravel() / lobes + rolls[:, :1]
        bulges = (0.14 + 0.16 * rolls[:, 1:, None]) * np.sin(np.pi * arc) ** 0.7
        reach = (0.8 + bulges.reshape(len(centres), lobes * len(arc))) * radii[:, None]
        return polygons(centres[:, None] + heading(turns) * reach[..., None])

    def roofs(self, buildings: Sequence[Building]) -> Drawn:
        """The lowest parts of all buildings, then the next parts over them, and so on."""
        for storey in range(max((len(each.parts) for each in buildings), default=0)):
            own = [each for each in buildings if len(each.parts) > storey]
            yield from self._pitched([each for each in own if len(each.parts[storey]) == 8], storey)
            yield from self._conical([each for each in own if len(each.parts[storey]) > 8], storey)

    def _coloured(self, buildings: Sequence[Building], shapes: Shapes) -> Drawn:
        palettes, tints = np.array([each.roof for each in buildings]), np.array([each.tint for each in buildings]) / 100
        for name in np.unique(palettes).tolist():
            for colour, chosen in by_colour(self.theme.roofs.get(name) or self.theme.roofs["houses"], tints):
                yield BUILDINGS, Fill(shapes[chosen & (palettes == name)], colour)

    def _pitched(self, buildings: Sequence[Building], storey: int) -> Drawn:
        if not buildings:
            return
        theme, corners = self.theme, np.array([each.parts[storey] for each in buildings]).reshape(-1, 4, 2)
        is_landmark = np.array([each.roof in ("temple", "castle") for each in buildings])
        sides = lengths(np.roll(corners, -1, axis=1) - corners)
        length, depth = (sides[:, 0] + sides[:, 2]) / 2, (sides[:, 1] + sides[:, 3]) / 2
        corners = np.where((depth > length)[:, None, None], np.roll(corners, -1, axis=1), corners)
        length, depth = np.maximum(length, depth), np.minimum(length, depth)
        height = np.where(is_landmark, 0.15, 0.04 + 0.11 * np.minimum(depth, 0.6)) * (0.8 if storey else 1)
        yield BUILDINGS, Fill(_cast(corners, height[:, None] * AWAY_FROM_SUN), theme.shadow, 0.26)
        yield BUILDINGS, Fill(polygons(corners), theme.ink)
        ways = directions(np.roll(corners, -1, axis=1) - corners) + directions(np.roll(corners, 1, axis=1) - corners)
        eaves = corners + ways * OUTLINE * 0.8
        yield from self._coloured(buildings, polygons(eaves))
        # The ridge runs the longer way. A hipped roof slopes at its ends too, and a square one comes to a point.
        hip, flue, flue_side = self.random.rolls(corners.mean(axis=1), "roof", 3)
        is_hipped = np.where(is_landmark, length < 1.15 * depth, hip < 0.22)
        a, b, c, d = eaves.transpose(1, 0, 2)
        start, end = (a + d) / 2, (b + c) / 2
        inset = (np.where(is_hipped, np.minimum(0.5, depth / length / 2), 0)[:, None]) * (end - start)
        start, end = start + inset, end - inset
        slopes = [
            np.stack(each, axis=1)
            for each in ((a, b, end, start), (c, d, start, end), (b, c, end, end), (d, a, start, start))
        ]
        faces = np.concatenate([slopes[0], slopes[1], slopes[2][is_hipped], slopes[3][is_hipped]])
        centres = np.concatenate([each.mean(axis=1) for each in (eaves, eaves, eaves[is_hipped], eaves[is_hipped])])
        facing = directions(faces[:, :2].mean(axis=1) - centres) @ AWAY_FROM_SUN
        yield BUILDINGS, Fill(polygons(faces[facing > 0.55]), theme.shadow, 0.3)
        yield BUILDINGS, Fill(polygons(faces[(facing <= 0.55) & (facing > 0)]), theme.shadow, 0.19)
        across = turned(directions(b - a)) * OUTLINE * 0.3
        ridges = np.stack([start - across, end - across, end + across, start + across], axis=1)
        yield BUILDINGS, Fill(polygons(ridges), theme.ink, 0.55)
        has_flue = (flue < 0.45) & ~is_landmark & (depth > 0.24)
        along = directions(b - a)[has_flue] * 0.03
        flues = (start + (0.15 + 1.5 * flue[:, None]) * (end - start) + (flue_side[:, None] - 0.5) * 0.4 * (d - a))[
            has_flue
        ]
        square = np.stack(
            [-along - turned(along), along - turned(along), along + turned(along), turned(along) - along], axis=1
        )
        yield BUILDINGS, Fill(polygons(flues[:, None] + square), theme.ink, 0.8)

    def _conical(self, buildings: Sequence[Building], storey: int) -> Drawn:
        if not buildings:
            return
        theme, rims = self.theme, [points_of(each.parts[storey]) for each in buildings]
        centres = np.array([rim.mean(axis=0) for rim in rims])
        radii = lengths(np.array([rim[0] for rim in rims]) - centres)
        yield BUILDINGS, Fill(rounds(centres + 0.12 * AWAY_FROM_SUN, radii), theme.shadow, 0.26)
        yield BUILDINGS, Fill(rounds(centres, radii, 28), theme.ink)
        yield from self._coloured(buildings, rounds(centres, radii - OUTLINE, 28))
        for spread, opacity in ((0.27, 0.16), (0.14, 0.16)):
            arcs = heading(0.148 + np.linspace(-spread, spread, 12)) * radii[:, None, None]
            wedges = centres[:, None] + np.concatenate([np.zeros((len(centres), 1, 2)), arcs], axis=1)
            yield BUILDINGS, Fill(polygons(wedges), theme.shadow, opacity)

    def battlements(self, shapes: Shapes, height: float = 0.14) -> Drawn:
        """Flat stone roofs behind a parapet."""
        theme = self.theme
        yield WALLS, Fill(shifted(shapes, height * AWAY_FROM_SUN), theme.shadow, 0.26)
        yield WALLS, Fill(shapes, theme.stone)
        floors = areas_of(shapely.buffer(shapes, -0.07, join_style="mitre"))
        yield WALLS, Fill(floors, theme.shadow, 0.17)
        yield (
            WALLS,
            Stroke(areas_of(shapely.buffer(shapes, -0.04, join_style="mitre")), theme.ink, 0.034, 0.5, (0.6, 2.8)),
        )
        yield WALLS, Stroke(floors, theme.ink, 0.6 * OUTLINE, 0.6)
        yield WALLS, Stroke(shapes, theme.ink, 2 * OUTLINE)

    def furrows(self, shapes: Shapes, ways: Points, spacing: float | Numbers) -> Points:
        """Parallel lines across each polygon, running its own way: rows of two ends."""
        rings, ring_owners = shapely.get_rings(shapes, return_index=True)
        points, numbers = shapely.get_coordinates(rings, return_index=True)
        is_side = numbers[1:] == numbers[:-1]
        starts, ends, owners = points[:-1][is_side], points[1:][is_side], ring_owners[numbers[1:][is_side]]
        across = (turned(ways) / np.reshape(spacing, (-1, 1)))[owners]
        first, last = (starts * across).sum(axis=1), (ends * across).sum(axis=1)
        low, high = np.ceil(np.minimum(first, last)).astype(int), np.ceil(np.maximum(first, last)).astype(int)
        sides = np.repeat(np.arange(len(low)), high - low)
        rows = low[sides] + np.arange(len(sides)) - np.searchsorted(sides, sides)
        hits = starts[sides] + ((rows - first[sides]) / (last - first)[sides])[:, None] * (ends - starts)[sides]
        order = np.lexsort(((hits * ways[owners[sides]]).sum(axis=1), rows, owners[sides]))
        found: Points = hits[order].reshape(-1, 2, 2)
        return found


def by_colour(colours: Sequence[str], shares: Numbers) -> Iterator[tuple[str, Mask]]:
    places = (shares * len(colours)).astype(int).clip(0, len(colours) - 1)
    return ((colour, places == place) for place, colour in enumerate(colours))


def long_ways(shapes: Shapes) -> Points:
    """The direction of each polygon's longest side."""
    points, owners = shapely.get_coordinates(shapes, return_index=True)
    steps = np.diff(points, axis=0, append=points[-1:])
    sizes = np.where(np.diff(owners, append=-1) == 0, lengths(steps), 0)
    order = np.lexsort((-sizes, owners))
    return directions(steps[order[np.searchsorted(owners, np.arange(len(shapes)))]])


def _cast(corners: Points, throw: Points) -> Shapes:
    """The shadow of each box: the box swept along its throw."""
    offsets = corners - corners.mean(axis=1, keepdims=True)
    is_clockwise = (turned(offsets[:, 0]) * offsets[:, 1]).sum(axis=1) < 0
    corners = np.where(is_clockwise[:, None, None], corners[:, ::-1], corners)
    is_dark = (turned(np.roll(corners, -1, axis=1) - corners) @ AWAY_FROM_SUN < 0)[..., None]
    both = np.stack(
        [corners + np.roll(is_dark, 1, axis=1) * throw[:, None], corners + is_dark * throw[:, None]], axis=2
    )
    return polygons(both.reshape(-1, 8, 2))
