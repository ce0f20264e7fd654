"""Draws buildings from above: pitched roofs, cones and battlements."""

from collections.abc import Sequence

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Boxes,
    Points,
    Shapes,
    areas_of,
    circle_corners,
    directions,
    flags,
    heading,
    lengths,
    shifted,
    turned,
)
from engine.zones.drawing.scene import Fill, Polygons, Stroke
from engine.zones.grid.zone_ids import Mask
from engine.zones.looks import CASTLE, HOUSES, TEMPLE
from engine.zones.town.shapes import points_of
from engine.zones.town.view import AWAY_FROM_SUN, BUILDINGS, OUTLINE, WALLS, Drawn, TownView, by_colour
from engine.zones.town_model import Building

# A dash and a gap, in widths.
MERLONS = (0.6, 2.8)

HIPPED_SHARE, CHIMNEY_SHARE = 0.22, 0.45
# The direction of AWAY_FROM_SUN, in turns.
_SHADY_SIDE = 0.148


def roofs(view: TownView, buildings: Sequence[Building]) -> Drawn:
    """The lowest parts of all buildings, then the next parts over them, and so on."""
    for storey in range(max((len(each.parts) for each in buildings), default=0)):
        buildings = [each for each in buildings if len(each.parts) > storey]
        if boxes := [each for each in buildings if len(each.parts[storey]) == 8]:
            yield from _pitched(view, boxes, storey)
        if cones := [each for each in buildings if len(each.parts[storey]) > 8]:
            yield from _conical(view, cones, storey)


def battlements(view: TownView, shapes: Shapes, height: float, colour: str) -> Drawn:
    """Flat roofs of this colour behind a stone parapet."""
    theme = view.theme
    parapets, floors = (areas_of(shapely.buffer(shapes, -inset, join_style="mitre")) for inset in (0.04, 0.07))
    yield WALLS, Fill(shifted(shapes, height * AWAY_FROM_SUN), theme.shadow, 0.26)
    yield WALLS, Fill(shapes, theme.stone)
    yield WALLS, Fill(floors, colour)
    yield WALLS, Stroke(parapets, theme.outline, 0.034, 0.5, MERLONS)
    yield WALLS, Stroke(floors, theme.outline, 0.6 * OUTLINE, 0.6)
    yield WALLS, Stroke(shapes, theme.outline, 2 * OUTLINE)


def _tiles(view: TownView, buildings: Sequence[Building], corners: Points) -> Drawn:
    palettes, tints = np.array([each.roof for each in buildings]), np.array([each.tint for each in buildings]) / 100
    for name in np.unique(palettes).tolist():
        is_own = palettes == name
        for colour, chosen in by_colour(view.theme.roofs.get(name) or view.theme.roofs[HOUSES], tints):
            yield BUILDINGS, Polygons(corners[chosen & is_own], colour)


def _pitched(view: TownView, buildings: Sequence[Building], storey: int) -> Drawn:
    theme, corners = view.theme, np.array([each.parts[storey] for each in buildings]).reshape(-1, 4, 2)
    is_landmark = flags(each.roof in (TEMPLE, CASTLE) for each in buildings)
    sides = lengths(np.roll(corners, -1, axis=1) - corners)
    length, depth = (sides[:, 0] + sides[:, 2]) / 2, (sides[:, 1] + sides[:, 3]) / 2
    # The ridge runs the longer way, which from here on is that of the first side.
    corners = np.where((depth > length)[:, None, None], np.roll(corners, -1, axis=1), corners)
    length, depth = np.maximum(length, depth), np.minimum(length, depth)
    height = np.where(is_landmark, 0.15, 0.04 + 0.11 * np.minimum(depth, 0.6)) * (0.8 if storey else 1)
    yield BUILDINGS, Polygons(cast_shadows(corners, height[:, None] * AWAY_FROM_SUN), theme.shadow, 0.26)

    # A smaller fill over a dark one is an outline, and far quicker to paint than a stroke.
    inwards = directions(np.roll(corners, -1, axis=1) - corners) + directions(np.roll(corners, 1, axis=1) - corners)
    eaves = corners + 0.8 * OUTLINE * inwards
    yield BUILDINGS, Polygons(corners, theme.outline)
    yield from _tiles(view, buildings, eaves)

    # A hipped roof slopes at its ends too, and a square one comes to a point.
    hip, chimney, chimney_side = view.random.rolls(corners.mean(axis=1), "roof", 3)
    is_hipped = np.where(is_landmark, length < 1.15 * depth, hip < HIPPED_SHARE)
    a, b, c, d = eaves.transpose(1, 0, 2)
    start, end, way = (a + d) / 2, (b + c) / 2, directions(b - a)
    hips = (is_hipped * depth / length / 2)[:, None] * (end - start)
    start, end = start + hips, end - hips
    yield from _shaded_slopes(view, eaves, start, end, is_hipped)
    ridges = Boxes.between(np.stack([start, end], axis=1), 0.6 * OUTLINE)
    yield BUILDINGS, Polygons(ridges.corners, theme.outline, 0.55)

    stacks = start + (0.15 + 1.5 * chimney[:, None]) * (end - start) + 0.4 * (chimney_side[:, None] - 0.5) * (d - a)
    chimneys = Boxes(stacks, way, np.full(stacks.shape, 0.06))
    has_chimney = (chimney < CHIMNEY_SHARE) & ~is_landmark & (depth > 0.24)
    yield BUILDINGS, Polygons(chimneys[has_chimney].corners, theme.outline, 0.8)


def _shaded_slopes(view: TownView, eaves: Points, start: Points, end: Points, is_hipped: Mask) -> Drawn:
    """`start` and `end` are those of the ridge. The more a slope faces away from the sun, the darker it is."""
    a, b, c, d = eaves.transpose(1, 0, 2)
    slopes = np.array([(a, b, end, start), (c, d, start, end), (b, c, end, end), (d, a, start, start)]).swapaxes(1, 2)
    facing = directions(slopes[:, :, :2].mean(axis=2) - eaves.mean(axis=1)) @ AWAY_FROM_SUN
    facing[2:, ~is_hipped] = 0
    yield BUILDINGS, Polygons(slopes[facing > 0.55], view.theme.shadow, 0.3)
    yield BUILDINGS, Polygons(slopes[(facing <= 0.55) & (facing > 0)], view.theme.shadow, 0.19)


def _conical(view: TownView, buildings: Sequence[Building], storey: int) -> Drawn:
    theme, rims = view.theme, [points_of(each.parts[storey]) for each in buildings]
    centres = np.array([rim.mean(axis=0) for rim in rims])
    radii = lengths(np.array([rim[0] for rim in rims]) - centres)
    yield BUILDINGS, Polygons(circle_corners(centres + 0.12 * AWAY_FROM_SUN, radii), theme.shadow, 0.26)
    yield BUILDINGS, Polygons(circle_corners(centres, radii, 28), theme.outline)
    yield from _tiles(view, buildings, circle_corners(centres, radii - OUTLINE, 28))
    for spread in (0.27, 0.14):
        arcs = heading(_SHADY_SIDE + np.linspace(-spread, spread, 12)) * radii[:, None, None]
        wedges = centres[:, None] + np.concatenate([np.zeros((len(centres), 1, 2)), arcs], axis=1)
        yield BUILDINGS, Polygons(wedges, theme.shadow, 0.16)


def cast_shadows(corners: Points, throw: Points) -> Points:
    """The shadow of each box: the box swept along its throw."""
    offsets = corners - corners.mean(axis=1, keepdims=True)
    is_clockwise = (turned(offsets[:, 0]) * offsets[:, 1]).sum(axis=1) < 0
    corners = np.where(is_clockwise[:, None, None], corners[:, ::-1], corners)
    is_dark = (turned(np.roll(corners, -1, axis=1) - corners) @ AWAY_FROM_SUN < 0)[..., None]
    arriving, leaving = corners + np.roll(is_dark, 1, axis=1) * throw[:, None], corners + is_dark * throw[:, None]
    return np.stack([arriving, leaving], axis=2).reshape(-1, 8, 2)
