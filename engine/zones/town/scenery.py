"""Trees, fields, boulders and the small marks of grass and waves."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.zones.appearance import COUNTRYSIDE
from engine.zones.looks import BUILT, FIELDS, PLAIN, ROCK, WOODS
from engine.zones.town.geometry import Numbers, Points, Shapes, as_shapes, directions, squares, turned
from engine.zones.town.terrain import Terrain

_FURROW_GAP = 0.26
_LONGEST_FURROW = 9
# The share of the ground that has a lone tree.
_LONE_TREES = {(WOODS,): 0.07, (PLAIN, COUNTRYSIDE): 0.015, BUILT: 0.3}


@dataclass(frozen=True)
class Scenery:
    trees: Points  # rows of x, y and radius
    boulders: Points  # the same
    fields: Shapes
    furrows: Shapes
    tufts: Points
    waves: Points


def grow_scenery(terrain: Terrain, blocks: Shapes, obstacles: Shapes) -> Scenery:
    random, frame = terrain.random, terrain.frame
    fields = _fields(terrain, blocks)
    taken = shapely.STRtree(as_shapes(obstacles, fields))
    boulders = random.scatter(frame, "boulders", 1.0)
    boulders = boulders[terrain.is_on(boulders, ROCK)]
    radii = (0.2 + 0.85 * random.noise(boulders, "crags", 4) ** 1.5) * (0.6 + 0.5 * random.roll(boulders, "boulder"))
    tufts = random.scatter(frame, "tufts", 1.7, jitter=0.45)
    tufts = tufts[terrain.is_on(tufts, WOODS, PLAIN, COUNTRYSIDE) & (random.roll(tufts, "tuft") < 0.45)]
    waves = random.scatter(frame, "waves", 4.5, jitter=0.4)
    return Scenery(
        _clear(terrain, *_trees(terrain), taken),
        _clear(terrain, boulders, radii, taken),
        fields,
        _furrows(fields),
        _clear(terrain, tufts, np.full(len(tufts), 0.6), taken)[:, :2],
        waves[(terrain.inland_at(waves) < -3.1) & (random.roll(waves, "wave") < 0.5)],
    )


def _trees(terrain: Terrain) -> tuple[Points, Numbers]:
    random = terrain.random
    points = random.scatter(terrain.frame, "trees", 0.68)
    points = points[terrain.inland_at(points) > 0.4]
    roll, size = random.rolls(points, "tree", 2)
    growth = 0.7 * random.noise(points, "woods", 5.5) + 0.3 * random.noise(points, "glades", 2.2)
    is_wanted = terrain.is_on(points, WOODS) & (growth > 0.38) | terrain.is_on(points, COUNTRYSIDE) & (growth > 0.8)
    for looks, share in _LONE_TREES.items():
        is_wanted |= terrain.is_on(points, *looks) & (roll < share)
    radii = (0.33 + 0.21 * size) * np.where(terrain.is_on(points, *BUILT), 0.62, 1)
    return points[is_wanted], radii[is_wanted]


def _clear(terrain: Terrain, points: Points, radii: Numbers, obstacles: shapely.STRtree) -> Points:
    """The discs that stand on land, and at most lean over anything else."""
    reach = 0.68 * radii
    is_clear = terrain.inland_at(points) > reach + 0.1
    is_clear[obstacles.query(squares(points, reach), "intersects")[0]] = False
    return np.column_stack([points, radii])[is_clear]


def _fields(terrain: Terrain, blocks: Shapes) -> Shapes:
    """A block is a field. Open country has a few too."""
    if not terrain.has(FIELDS) and not terrain.has(COUNTRYSIDE):
        return as_shapes()
    middles = shapely.get_coordinates(shapely.centroid(blocks))
    corners, owners = shapely.get_coordinates(blocks, return_index=True)
    is_open = terrain.is_on(corners, COUNTRYSIDE) & (terrain.inland_at(corners) > 0.8)
    is_farmed = (np.bincount(owners, ~is_open, len(blocks)) == 0) & (terrain.random.noise(middles, "farms", 13) > 0.7)
    found = [shapely.buffer(blocks[is_farmed], -0.07, quad_segs=1)]
    for ground in terrain.grounds.get(FIELDS, []):
        shapely.prepare(ground)
        plots = shapely.buffer(blocks[shapely.intersects(ground, blocks)], -0.07, quad_segs=1)
        for place in np.flatnonzero(~shapely.contains(ground, plots) & ~shapely.is_empty(plots)):
            near = shapely.clip_by_rect(ground, *plots[place].bounds)
            plots[place] = shapely.intersection(plots[place], shapely.make_valid(near))
        found.append(plots)
    fields = as_shapes(*found)
    return fields[shapely.area(fields) > 0.5]


def _furrows(fields: Shapes) -> Shapes:
    """Each field is ploughed along a side of the narrowest rectangle around it."""
    if not len(fields):
        return as_shapes()
    frames = shapely.get_coordinates(shapely.oriented_envelope(fields)).reshape(-1, 5, 2)
    along = directions(frames[:, 1] - frames[:, 0])[:, None, None]
    steps = np.arange(-_LONGEST_FURROW / 3, _LONGEST_FURROW / 3, _FURROW_GAP)[:, None, None]
    ends = (
        frames[:, :4].mean(axis=1)[:, None, None]
        + turned(along) * steps
        + along * np.array([[-0.5], [0.5]]) * _LONGEST_FURROW
    )
    rows = shapely.multilinestrings(shapely.linestrings(ends))
    furrows = as_shapes(shapely.intersection(rows, shapely.buffer(fields, -0.12, quad_segs=1)))
    return furrows[shapely.length(furrows) > 0.2]
