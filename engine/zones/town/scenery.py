"""Trees, fields, boulders, the small marks of grass and waves, and the piers and boats of the harbours."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.zones.appearance import COUNTRYSIDE
from engine.zones.looks import BUILT, FIELDS, PLAIN, ROCK, WOODS
from engine.zones.town.geometry import (
    Boxes,
    Numbers,
    Points,
    Shapes,
    as_shapes,
    directions,
    first_come,
    squares,
    touching,
    turned,
)
from engine.zones.town.roads import Roads
from engine.zones.town.terrain import Terrain

_FURROW_GAP = 0.26
_LONGEST_FURROW = 9
# The share of the ground that has a lone tree.
_LONE_TREES = {(WOODS,): 0.07, (PLAIN, COUNTRYSIDE): 0.015, BUILT: 0.3}

PIER_WIDTH = 0.24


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


@dataclass(frozen=True)
class Harbours:
    piers: Boxes
    boats: Boxes


def lay_harbours(terrain: Terrain, roads: Roads, obstacles: Shapes) -> Harbours:
    """A pier starts on a road, and needs open water ahead."""
    starts = roads.points[:, ::3].reshape(-1, 2)
    starts = starts[terrain.is_on(starts, *BUILT) & (terrain.inland_at(starts) < 1.6)]
    starts = starts[np.argsort(terrain.random.roll(starts, "pier order"), kind="stable")]
    out = -directions(terrain.raster.slope(terrain.inland, starts))
    reach, has_head, side, has_boat = terrain.random.rolls(starts, "pier", 4)
    length = terrain.inland_at(starts) + 1.1 + 0.9 * reach
    tips = starts + out * length[:, None]
    piers = Boxes((starts + tips) / 2, out, np.column_stack([length, np.full(len(length), PIER_WIDTH)]))
    berths = Boxes(tips, out, np.tile((1.5, 1.35), (len(tips), 1)))
    is_open = ~shapely.intersects(terrain.land, berths.shapes) & (terrain.inland_at(tips + out) < -1.2)
    is_open &= ~touching(berths.shapes, roads.lines) & ~touching(piers.grown(0.1).shapes, obstacles)
    chosen = np.flatnonzero(is_open & (terrain.random.noise(starts, "waterfront", 9) > 0.15))
    chosen = chosen[first_come(piers[chosen].grown(0.62).shapes)]
    heads = Boxes(tips, turned(out), np.tile((0.85, PIER_WIDTH), (len(tips), 1)))[chosen[has_head[chosen] < 0.3]]
    moorings = tips - out * 0.3 + turned(out) * np.where(side < 0.5, -0.34, 0.34)[:, None]
    boats = Boxes(moorings, out, np.outer(0.85 + 0.4 * reach, (0.8, 0.3)))
    return Harbours(
        Boxes.joined(piers[chosen], heads), boats[chosen[(has_head[chosen] >= 0.3) & (has_boat[chosen] < 0.85)]]
    )
