"""The parts that a new town must be built around: those of locked zones, and houses under markers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import shapely

from engine.zones.drawing.geometry import Points, flags, inside, lengths, lines_of, middles, near, spots
from engine.zones.grid.shape import Point
from engine.zones.grid.zone_ids import Mask
from engine.zones.looks import BUILT, HOUSES
from engine.zones.town.lots import box
from engine.zones.town.shapes import TownShapes, path_of
from engine.zones.town_model import HOUSE, Building, Town
from engine.zones.zone_map import ZoneMap


def locked_part(town: Town, zone_map: ZoneMap, zone_ids: frozenset[int]) -> Town:
    """Each block in which these zones have a building, with its streets, and the river if it passes them."""
    shapes, centres = TownShapes(town), middles(TownShapes(town).buildings)
    stands = _is_on(zone_map, zone_ids, centres * town.scale)
    is_kept = _is_on(zone_map, zone_ids, middles(shapes.blocks) * town.scale)
    is_kept |= near(shapes.blocks, spots(centres[stands]), 0)
    is_kept &= flags(block.look in BUILT for block in town.blocks)
    ground = shapely.union_all(shapely.buffer(shapes.blocks[is_kept], 0.004, join_style="mitre"))
    stands |= inside(ground, centres)
    blocks = tuple(compress(town.blocks, is_kept))
    has_river = shapes.waters.river.dwithin(shapely.union_all([ground, *shapes.buildings[stands]]), 1.5)
    streets = [
        replace(street, line=path_of(piece), id=0, name="")
        for street, line in zip(town.streets, shapes.street_lines, strict=True)
        for piece in (lines_of(line & ground, 0.1) if line.intersects(ground) else ())
    ]
    return replace(
        Town(town.seed, town.scale, town.frame, town.is_island, land=(), last_id=town.last_id),
        river=town.river if has_river else None,
        walls=tuple(wall for wall in town.walls if wall.block in {block.id for block in blocks}),
        blocks=blocks,
        buildings=tuple(compress(town.buildings, stands)),
    ).adding(streets=streets)


def houses_under(zone_map: ZoneMap, marked: Sequence[Point]) -> Town | None:
    """A house under each of these spots that is on built land. Spots that are close together share a wide one."""
    built = frozenset(zone for zone, look in zone_map.zone_looks().items() if look in BUILT)
    points = np.reshape(marked, (-1, 2))
    points, houses = points[_is_on(zone_map, built, points)], list[Points]()
    while len(points):
        is_close = lengths(points - points[0]) < 0.9
        low, high = points[is_close].min(axis=0) - 0.2, points[is_close].max(axis=0) + 0.2
        corners = box(low[0], high[0], (high[1] - low[1]) / 2, (high[1] + low[1]) / 2)
        if not any(shapely.Polygon(corners).dwithin(shapely.Polygon(other), 0.05) for other in houses):
            houses.append(corners)
        points = points[~is_close]
    buildings = [Building(HOUSE, (path_of(each),), path_of(each[:2].mean(axis=0)), HOUSES, 40) for each in houses]
    return Town(zone_map.seed, 1.0, (), False, land=()).adding(buildings=buildings) if buildings else None


def _is_on(zone_map: ZoneMap, zone_ids: frozenset[int], points: Points) -> Mask:
    plots = (zone_map.shape.nearest_plot(zone_map.shape.plot_at((x, y))) for x, y in points.tolist())
    return flags(zone_map.grid[row, column] in zone_ids for column, row in plots)
