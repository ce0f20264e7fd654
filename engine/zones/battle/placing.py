"""Lays a battle map's frame around a building or a spot."""

from math import atan2, degrees, inf

import numpy as np
import shapely

from engine.errors import GroundplanError
from engine.zones.battle.footprint import footprint_of
from engine.zones.battle.frame import FEWEST_SQUARES, MOST_SQUARES, SQUARE, USUAL_SIZE, BattleFrame
from engine.zones.battle.saved import resized, shifted
from engine.zones.grid.shape import Point
from engine.zones.town.shapes import points_of
from engine.zones.town_model import Path, Town

# The ground around the building, in squares.
_LEAST_MARGIN, _MOST_MARGIN = 1, 4
# The squares of a mat on one sheet of A4 or Letter.
_SHEET = 7, 10
# A wall this little past a line of the grid counts as on it.
_HAIR = 0.05
# A building or a gate this near to the middle of a frame is well inside it.
_NEAR = SQUARE * min(USUAL_SIZE) / 2


def check_has_houses(town: Town) -> None:
    if town.is_coarse:
        raise GroundplanError(
            "This town is so large that its blocks are drawn whole, so it has no houses for a battle map. "
            "Make a map with less built land, such as the preset River city."
        )


def frame_for(town: Town, building_id: int) -> BattleFrame:
    """The building lies along the grid, with its inner walls on the lines.

    It has as much margin as fits on the fewest sheets of a mat.
    """
    check_has_houses(town)
    building = next((each for each in town.buildings if each.id == building_id), None)
    if not building:
        raise GroundplanError(f"The town has no building {building_id}. Choose one that stands on the map.")
    upright = _grid_along(*footprint_of(building)[:2])
    points = np.array([upright.to_squares((x, y)) for x, y in points_of(sum(building.parts, ())).tolist()])
    low, high = np.floor(points.min(axis=0) + _HAIR), np.ceil(points.max(axis=0) - _HAIR)
    least = np.maximum(high - low + 2 * _LEAST_MARGIN, FEWEST_SQUARES)
    sheet = min(_SHEET, _SHEET[::-1], key=lambda sheet: np.ceil(least / sheet).prod())
    on_the_sheets = np.ceil(least / sheet) * sheet
    sizes = np.minimum(on_the_sheets, high - low + 2 * _MOST_MARGIN).clip(FEWEST_SQUARES, MOST_SQUARES)
    # An odd square goes to the side with the door.
    start, door = (low + high - sizes) / 2, upright.to_squares((building.door[0], building.door[1]))
    left, top = np.where(door < (low + high) / 2, np.floor(start), np.ceil(start)).tolist()
    x, y = upright.to_plots((left, top))
    return BattleFrame((round(x, 5), round(y, 5)), upright.angle, int(sizes[0]), int(sizes[1]))


def frame_at(town: Town, spot: Point) -> BattleFrame:
    """Around a spot of open ground. It lies along the nearest building or gate, if one is near."""
    to_building, building = _nearest([sum(each.parts, ()) for each in town.buildings], spot)
    to_gate, gate = _nearest([each.line for each in town.gates], spot)
    if min(to_building, to_gate) > _NEAR:
        grid = _grid_along(spot, (1, 0))
    elif to_building < to_gate:
        grid = _grid_along(*footprint_of(town.buildings[building])[:2])
    else:
        x, y, *_, end_x, end_y = town.gates[gate].line
        grid = _grid_along((x, y), (end_x - x, end_y - y))
    return resized(shifted(grid, grid.to_squares(spot)), *USUAL_SIZE)


def _nearest(paths: list[Path], spot: Point) -> tuple[float, int]:
    """How far away the nearest of them is, and its index."""
    point = shapely.Point(spot)
    gaps = ((point.distance(shapely.LineString(points_of(path))), index) for index, path in enumerate(paths))
    return min(gaps, default=(inf, 0))


def _grid_along(corner: Point, way: Point) -> BattleFrame:
    """A frame of no size. Of the four turns that would do, it takes the one that keeps north nearest to the top."""
    angle = degrees(atan2(way[1], way[0]))
    return BattleFrame(corner, round((angle + 45) % 90 - 45, 3), 0, 0)
