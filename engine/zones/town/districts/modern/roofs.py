"""Draws a modern town's buildings from above: flat roofs, sheds and towers. Houses keep their pitched ones."""

from collections.abc import Sequence

import numpy as np

from engine.zones.drawing.geometry import Boxes, Points, Shapes, directions, flags, lengths, lines, middles
from engine.zones.drawing.scene import Fill, Polygons, Stroke
from engine.zones.drawing.themes import mixed
from engine.zones.looks import HOUSES, MARKET, WORKSHOPS
from engine.zones.town.roofs import cast_shadows, roofs
from engine.zones.town.view import AWAY_FROM_SUN, BUILDINGS, FIELDS, OUTLINE, Drawn, TownView, by_colour
from engine.zones.town_model import Building

FLATS_ROOF, TOWER_ROOF, CIVIC_ROOF = "flats", "towers", "civic"
# The roofs that are flat, each with the length of its shadow.
FLAT_ROOFS = {FLATS_ROOF: 0.11, TOWER_ROOF: 0.07, CIVIC_ROOF: 0.09, MARKET: 0.06, WORKSHOPS: 0.06}

# The shortest and the longest shadow of a tower above its podium.
_TOWER_SHADOWS = (0.3, 0.7)
_PARAPET = 0.05


def modern_roofs(view: TownView, buildings: Sequence[Building]) -> Drawn:
    yield from roofs(view, [each for each in buildings if each.roof not in FLAT_ROOFS])
    buildings = [each for each in buildings if each.roof in FLAT_ROOFS]
    for storey in range(max((len(each.parts) for each in buildings), default=0)):
        buildings = [each for each in buildings if len(each.parts) > storey]
        if boxes := [each for each in buildings if len(each.parts[storey]) == 8]:
            yield from _flat(view, boxes, storey)
        domes = [each for each in buildings if len(each.parts[storey]) > 8]
        yield from roofs(view, [Building(each.use, (each.parts[storey],), each.door, each.roof) for each in domes])


def _flat(view: TownView, buildings: Sequence[Building], storey: int) -> Drawn:
    theme, corners = view.theme, np.array([each.parts[storey] for each in buildings]).reshape(-1, 4, 2)
    palettes, centres = np.array([each.roof for each in buildings]), corners.mean(axis=1)
    tints, is_tower = np.array([each.tint for each in buildings]) / 100, palettes == TOWER_ROOF
    heights = np.array([FLAT_ROOFS[each.roof] for each in buildings])
    if storey:
        heights[is_tower] = np.interp(view.random.roll(centres[is_tower], "height"), (0, 1), _TOWER_SHADOWS) / storey**2
    yield BUILDINGS, Polygons(cast_shadows(corners, heights[:, None] * AWAY_FROM_SUN), theme.shadow, 0.22)
    # A smaller fill over a dark one is an outline, and far quicker to paint than a stroke.
    yield BUILDINGS, Polygons(corners, theme.outline)
    for name in np.unique(palettes).tolist():
        colours = _colours(view, name)
        if name == TOWER_ROOF and not storey:  # A podium is paler than its tower.
            colours = [mixed(each, theme.stone, 0.72) for each in colours]
        for colour, chosen in by_colour(colours, tints):
            own = corners[chosen & (palettes == name)]
            yield BUILDINGS, Polygons(_inset(own, 0.7 * OUTLINE), mixed(colour, theme.sunlight, 0.22))
            yield BUILDINGS, Polygons(_inset(own, 0.7 * OUTLINE if name == WORKSHOPS else _PARAPET), colour)
    is_top = flags(len(each.parts) == storey + 1 for each in buildings)
    yield from _ribs(view, corners[palettes == WORKSHOPS])
    yield from _plant_rooms(view, corners[is_top & (palettes != WORKSHOPS)])


def _colours(view: TownView, name: str) -> list[str]:
    return view.theme.roofs.get(name) or view.theme.roofs[HOUSES]


def _inset(corners: Points, by: float) -> Points:
    inwards = directions(np.roll(corners, -1, axis=1) - corners) + directions(np.roll(corners, 1, axis=1) - corners)
    found: Points = corners + by * inwards
    return found


def _ribs(view: TownView, corners: Points) -> Drawn:
    """The sheets of a shed's roof, and its ridge."""
    a, b, c, d = corners.transpose(1, 0, 2)
    shares = np.linspace(0, 1, 9)[1:-1, None, None]
    ribs = np.stack([a + shares * (b - a), d + shares * (c - d)], axis=2).reshape(-1, 2, 2)
    ridges = np.stack([a + d, b + c], axis=1) / 2
    yield BUILDINGS, Stroke(lines(np.concatenate([ribs, ridges])), view.theme.outline, 0.5 * OUTLINE, 0.55)


def _plant_rooms(view: TownView, corners: Points) -> Drawn:
    """The box over a lift or a stair, on about every other roof that has room for one."""
    corners = corners[lengths(np.roll(corners, 1, axis=1) - corners).min(axis=1) > 0.36]
    centres, along = corners.mean(axis=1), corners[:, 1] - corners[:, 0]
    place, size = view.random.rolls(centres, "plant room", 2)
    sizes = np.column_stack([0.04 + 0.2 * size, np.full(len(size), 0.1)])
    rooms = Boxes(centres + 0.4 * (place[:, None] - 0.5) * along, directions(along), sizes)
    rooms = rooms[size > 0.45]
    yield BUILDINGS, Polygons(rooms.corners + 0.025 * AWAY_FROM_SUN, view.theme.shadow, 0.25)
    yield BUILDINGS, Polygons(rooms.corners, view.theme.rooftop)


def whole_blocks(view: TownView, blocks: Shapes, roof: str) -> Drawn:
    """On a map too large for single buildings, one roof covers each block."""
    masses = view.inset(blocks, 0.35)
    for colour, chosen in by_colour(_colours(view, roof), view.random.roll(middles(masses), "tint")):
        yield FIELDS, Fill(masses[chosen], colour)
    yield FIELDS, Stroke(masses, view.theme.outline, 0.04)
