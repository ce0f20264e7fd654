"""A battle map's town and castle walls, with their walks, towers and gates."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from engine.zones.battle.frame import SQUARE
from engine.zones.battle.interior_model import Interior
from engine.zones.battle.interiors import interior_of
from engine.zones.battle.marks import SHADOW, flagged, inked, mottled, planked, shadows, sides_of, strung
from engine.zones.battle.rooms import WALL_TOWER
from engine.zones.battle.site import PEN, Figures, Site, boxes_in_squares, in_squares
from engine.zones.drawing.geometry import (
    Boxes,
    Points,
    Shapes,
    areas_of,
    as_shapes,
    coordinates,
    directions,
    flags,
    inside,
    lines,
    middles,
    near,
    rounds,
    spots,
    turned,
)
from engine.zones.drawing.scene import Fill, Polygons, Stroke
from engine.zones.looks import CASTLE
from engine.zones.town.shapes import TOWER_RADIUS, WALL_WIDTH, gatehouses, path_of, path_polygons
from engine.zones.town.view import AWAY_FROM_SUN, long_ways
from engine.zones.town_model import Building, Path

_PARAPET = 0.55
# How far a shadow may fall into the frame.
_REACH = 6
# From a tower's door to the middle of the ground that must be free before it.
_DOORSTEP = 1.2


@dataclass(frozen=True)
class Fortifications:
    """Those near the frame. Shapes are in squares."""

    walls: Shapes
    towers: Shapes
    # A tower in sight has a room, unless another stands in it or it has no ground for a door. Then it is solid.
    rooms: list[Interior]
    solid_towers: Shapes


def fortifications_of(site: Site) -> Fortifications:
    stretches = site.nearby(site.view.shapes.wall_stretches, _REACH)
    walls = areas_of(shapely.buffer(stretches, WALL_WIDTH / SQUARE / 2, cap_style="flat", join_style="mitre"))
    towers = as_shapes(rounds(site.view.shapes.towers, TOWER_RADIUS, 24), gatehouses(site.town)[1].shapes)
    shown = np.flatnonzero(shapely.dwithin(shapely.Polygon(site.frame.corners), towers, SQUARE))
    rooms = [_tower_room(site, towers, index) for index in shown.tolist()]
    solid = towers[shown[flags(not each for each in rooms)]]
    return Fortifications(walls, site.nearby(towers, _REACH), list(filter(None, rooms)), in_squares(solid))


def _tower_room(site: Site, towers: Shapes, index: int) -> Interior | None:
    """The towers are in plots. Nothing here depends on the frame, so every battle map has the same room."""
    shapes, tower = site.view.shapes, towers[index]
    # Of two that overlap the later gets the room, and those beside the gates come last.
    if shapely.intersects(tower, np.concatenate([towers[index + 1 :], shapes.buildings])).any():
        return None
    others = np.concatenate([shapes.masonry[: len(shapes.wall_stretches)], np.delete(towers, index)])
    around = tower.buffer(3 * SQUARE, quad_segs=2) - tower.buffer(-SQUARE)
    walls = areas_of(others[shapely.intersects(around, others)] & around)
    if not (door := _tower_door(site, tower, np.concatenate([walls, shapes.buildings]))):
        return None
    # IDs below 0 are no building's. It follows from the place, so that moving a gate changes no other tower.
    number = -1 - int(1e9 * site.random.roll(middles(as_shapes(tower)), "tower")[0])
    building = Building(WALL_TOWER, (path_of(tower),), door, CASTLE, id=number)
    return interior_of(site.town, building, WALL_TOWER, list(map(path_of, walls)))


def _tower_door(site: Site, tower: Any, obstacles: Shapes) -> Path:
    """As far inside the wall as it can be, with dry and open ground before it. Empty if there is none."""
    town, shapes, corners = site.town, site.view.shapes, coordinates(tower)
    # A round tower's door is at a corner, where its outline touches the true circle.
    doors = corners[:-1] if len(corners) > 5 else (corners[:-1] + corners[1:]) / 2
    steps = doors + _DOORSTEP * SQUARE * directions(doors - middles(as_shapes(tower)))
    wall = town.walls[shapely.distance(tower.centroid, shapes.wall_lines).argmin()]
    rings = path_polygons([wall.line] if wall.block else town.wall_rings)
    guarded = shapely.union_all(areas_of(shapely.make_valid(rings)))
    is_open = inside(guarded, steps) & inside(shapes.waters.dry, steps)
    is_open &= ~near(
        spots(steps), obstacles[shapely.intersects(tower.buffer(1).envelope, obstacles)], 0.8 * _DOORSTEP * SQUARE
    )
    if not is_open.any():
        return ()
    return path_of(doors[is_open][shapely.distance(guarded.boundary, spots(steps[is_open])).round(3).argmax()])


def _arches(site: Site) -> Boxes:
    arches = boxes_in_squares(gatehouses(site.town)[0])
    return arches[site.sees(arches.centres, 2 * _REACH)]


def fortification_figures(site: Site, fortifications: Fortifications) -> Figures:
    """With the roofs off, the towers' rooms are left for `interior_figures`."""
    walls, towers, arches = fortifications.walls, fortifications.towers, _arches(site)
    if not len(walls) + len(towers):
        return
    if not site.has_roofs:
        yield from _passages(site, arches)
    tall = as_shapes(walls, towers, arches.shapes if site.has_roofs else [])
    yield from shadows(site, as_shapes(shapely.union_all(tall)), 2)
    stretches = site.nearby(site.view.shapes.wall_stretches, _REACH)
    walks = Boxes.between(sides_of(stretches), WALL_WIDTH / SQUARE)
    walks = Boxes.joined(walks, arches) if site.has_roofs else walks
    yield Fill(areas_of(walls & site.window), site.darker(site.theme.stone, 0.15))
    for walk, way in zip(walks.shapes, walks.along, strict=True):
        yield from flagged(site, walk, turned(way), site.darker(site.theme.stone, 0.15))
    yield from _parapets(site, as_shapes(walls, arches.shapes if site.has_roofs else []))
    yield from shadows(site, towers, 0.7)
    for tower in towers if site.has_roofs else fortifications.solid_towers:
        yield from flat_roof(site, tower)


def flat_roof(site: Site, outline: Any) -> Figures:
    """Flagstones and a trapdoor, behind battlements."""
    shapes = as_shapes(outline)
    way = long_ways(shapes) if len(outline.exterior.coords) < 8 else np.array([(1.0, 0)])
    yield from flagged(site, outline, way[0], site.darker(site.theme.stone, 0.1))
    yield from planked(site, Boxes(middles(shapes), way, np.full((1, 2), 1.1)), plank=0.27)
    yield Stroke(rounds(middles(shapes) + 0.3 * way, 0.09, 10), site.theme.ink, PEN)
    yield from _parapets(site, shapes)


def _parapets(site: Site, shapes: Shapes) -> Figures:
    theme, floors = site.theme, shapely.buffer(shapes, -_PARAPET, join_style="mitre")
    lit = shapely.transform(floors, lambda points: points + 0.4 * AWAY_FROM_SUN)
    yield Fill(areas_of((floors - lit) & site.window), theme.shadow, SHADOW)
    yield from inked(site, areas_of((shapes - floors) & site.window), site.darker(theme.stone, 0.3))
    bays = strung(sides_of(areas_of(shapely.buffer(shapes, -_PARAPET / 2, join_style="mitre"))), 1.3, _PARAPET)
    merlons = Boxes(bays.centres, bays.along, bays.sizes * (0.62, 1))[site.sees(bays.centres, 2)]
    yield Polygons(merlons.corners + 0.13 * AWAY_FROM_SUN, theme.shadow, SHADOW)
    yield Polygons(merlons.grown(PEN / 2).corners, theme.ink)
    yield from mottled(site, merlons.grown(-PEN / 2).corners, site.shades(theme.stone))
    yield Stroke(areas_of(shapes & site.window), theme.ink, 2 * PEN)


def _passages(site: Site, arches: Boxes) -> Figures:
    """The way through each gate, with its leaves standing open and the sockets of its portcullis."""
    theme = site.theme
    for floor, way in zip(arches.shapes, arches.along, strict=True):
        yield from flagged(site, floor, way, site.darker(theme.stone, 0.12), 0.8)
    yield Stroke(lines(np.concatenate([arches.places((-1, side), (1, side)) for side in (-1, 1)])), theme.ink, PEN)
    yield Fill(rounds(strung(arches.places((-1, -0.6), (1, -0.6)), 0.4, 1).centres, 0.06, 6), theme.ink)
    hinge, length = 1 - 0.75 / arches.sizes[:, 0], np.minimum(arches.sizes[:, 0] / arches.sizes[:, 1], 1.3)
    leaves = np.concatenate([arches.places((side * hinge, -0.3), (side * hinge, length - 0.3)) for side in (-1, 1)])
    yield from planked(site, Boxes.between(leaves, 0.24), 0.2)


def gate_lamps(site: Site) -> Points:
    """One on each side of each gate's passage."""
    return _arches(site).places((-0.8, -1), (0.8, 1)).reshape(-1, 2)
