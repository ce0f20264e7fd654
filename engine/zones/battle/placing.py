"""Lays a battle map's frame around a building."""

from math import atan2, degrees

import numpy as np
import shapely

from engine.errors import GroundplanError
from engine.zones.battle.footprint import footprint_of
from engine.zones.battle.frame import MOST_SQUARES, USUAL_SIZE, BattleFrame
from engine.zones.drawing.geometry import lengths, nearest_on
from engine.zones.town.shapes import path_lines, points_of
from engine.zones.town_model import Town

# In squares: the room around the building and its street, and how far off that street may be.
_MARGIN, _FURTHEST_STREET = 5, 30


def check_has_houses(town: Town) -> None:
    if town.is_coarse:
        raise GroundplanError(
            "This town is so large that its blocks are drawn whole, so it has no houses for a battle map. "
            "Make a map with less built land, such as the preset River city."
        )


def frame_for(town: Town, building_id: int) -> BattleFrame:
    """The building lies along the grid, with its inner walls on the lines and its street in sight.

    Of the four turns that would do, it takes the one that keeps north nearest to the top.
    """
    check_has_houses(town)
    building = next((each for each in town.buildings if each.id == building_id), None)
    if not building:
        raise GroundplanError(f"The town has no building {building_id}. Choose one that stands on the map.")
    corner, (east, south) = footprint_of(building)[:2]
    angle = degrees(atan2(south, east))
    upright = BattleFrame(corner, round((angle + 45) % 90 - 45, 3), *USUAL_SIZE)
    points = np.array([upright.to_squares((x, y)) for x, y in points_of(sum(building.parts, ())).tolist()])
    if town.streets:
        streets, door = path_lines([each.line for each in town.streets]), np.array(building.door)
        x, y = nearest_on(streets[shapely.distance(shapely.Point(door), streets).argmin()], door).tolist()
        if lengths(points - (street := upright.to_squares((x, y)))).min() < _FURTHEST_STREET:
            points = np.vstack([points, street])
    low, high = points.min(axis=0), points.max(axis=0)
    sizes = np.clip(np.ceil(high - low) + 2 * _MARGIN, USUAL_SIZE, MOST_SQUARES)
    left, top = np.rint((low + high - sizes) / 2).tolist()
    x, y = upright.to_plots((left, top))
    return BattleFrame((round(x, 5), round(y, 5)), upright.angle, int(sizes[0]), int(sizes[1]))
