"""The battle maps that are saved with a map: adding, changing, finding and naming them."""

from dataclasses import replace
from math import atan2, degrees, dist
from typing import Any

from engine.errors import GroundplanError
from engine.zones.appearance import BattleMap
from engine.zones.battle.frame import FEWEST_SQUARES, MOST_SQUARES, SQUARE, BattleFrame
from engine.zones.editing.annotate import rewritten
from engine.zones.grid.shape import Point
from engine.zones.writing_rules import clean_battle_map
from engine.zones.zone_map import ZoneMap

# The kind of a `Subject` whose number is a battle map's index.
BATTLE_MAP = "battle map"
_TURN_STEP = 5  # degrees


def frame_of(saved: BattleMap) -> BattleFrame:
    return BattleFrame(saved.corner, saved.angle, saved.columns, saved.rows)


def middle_of(frame: BattleFrame) -> Point:
    return frame.to_plots((frame.columns / 2, frame.rows / 2))


def in_squares(frame: BattleFrame | BattleMap) -> str:
    return f"{frame.columns} × {frame.rows} squares"


def frame_between(start: Point, end: Point, angle: float = 0) -> BattleFrame:
    """With one corner at `start`, and the opposite one as near to `end` as whole squares and the limits allow."""
    axes = BattleFrame(start, angle, 0, 0)
    x, y = axes.to_squares(end)
    columns, rows = (min(max(round(abs(side)), FEWEST_SQUARES), MOST_SQUARES) for side in (x, y))
    return BattleFrame(axes.to_plots((-columns if x < 0 else 0, -rows if y < 0 else 0)), angle, columns, rows)


def shifted(frame: BattleFrame, by: Point) -> BattleFrame:
    """By the nearest whole squares, so that a building stays on the grid."""
    return replace(frame, corner=frame.to_plots((round(by[0]), round(by[1]))))


def resized(frame: BattleFrame, columns: int, rows: int) -> BattleFrame:
    """About its middle."""
    by = frame.columns // 2 - columns // 2, frame.rows // 2 - rows // 2
    return replace(shifted(frame, by), columns=columns, rows=rows)


def turned_towards(frame: BattleFrame, spot: Point) -> BattleFrame:
    """About its middle, so that its top faces the spot. It turns in steps, so that north is easy to find again."""
    x, y = middle = middle_of(frame)
    angle = _TURN_STEP * round(degrees(atan2(spot[0] - x, y - spot[1])) / _TURN_STEP)
    corner = BattleFrame(middle, angle, 0, 0).to_plots((-frame.columns / 2, -frame.rows / 2))
    return replace(frame, corner=corner, angle=angle)


def depth_in(frame: BattleFrame, spot: Point) -> float:
    """How far inside its nearest side the spot lies, in plots. Outside the frame it is negative."""
    x, y = frame.to_squares(spot)
    return SQUARE * min(x, y, frame.columns - x, frame.rows - y)


def names_of(zone_map: ZoneMap) -> list[str]:
    """Of its battle maps. One that the user has not named follows the place in it."""
    saved = zone_map.writing.battle_maps
    spots = _named_spots(zone_map) if saved else []
    return [
        each.name or _nearest_middle(spots, frame_of(each)) or f"Battle map {number}"
        for number, each in enumerate(saved, 1)
    ]


def name_for(zone_map: ZoneMap, frame: BattleFrame) -> str:
    """By the same rule, for a frame that may not be saved. A players' copy has only public names to give."""
    index = index_of(zone_map, frame)
    typed = "" if index is None else zone_map.writing.battle_maps[index].name
    return typed or _nearest_middle(_named_spots(zone_map), frame) or "Battle map"


def _named_spots(zone_map: ZoneMap) -> list[tuple[Point, str]]:
    found = [(marker.spot, marker.label) for marker in zone_map.writing.markers]
    if not (town := zone_map.town):
        return found
    places = zone_map.places
    for building in town.buildings:
        if (place := places.get(building.id)) and place.name:
            roof = building.parts[-1]
            x, y = (2 * town.scale * sum(roof[axis::2]) / len(roof) for axis in (0, 1))
            found.append(((x, y), place.name))
    return found


def _nearest_middle(spots: list[tuple[Point, str]], frame: BattleFrame) -> str:
    middle = middle_of(frame)
    reach = dist(middle, frame.corner)
    near = sorted((gap, name, spot) for spot, name in spots if (gap := dist(spot, middle)) < reach)
    return next((name for _, name, spot in near if depth_in(frame, spot) > 0), "")


def index_of(zone_map: ZoneMap, frame: BattleFrame) -> int | None:
    """Of a battle map of the same spot, whatever size it has been given since."""
    for index, saved in enumerate(zone_map.writing.battle_maps):
        if saved.angle == frame.angle and dist(middle_of(frame_of(saved)), middle_of(frame)) < SQUARE:
            return index
    return None


def add_battle_map(zone_map: ZoneMap, frame: BattleFrame) -> ZoneMap:
    """It is the last of the map's battle maps."""
    frame.check()
    added = clean_battle_map(zone_map.shape, BattleMap("", **vars(frame)))
    return rewritten(zone_map, battle_maps=(*zone_map.writing.battle_maps, added))


def change_battle_map(zone_map: ZoneMap, /, index: int, **changes: Any) -> ZoneMap:
    """`changes` are fields of the BattleMap."""
    saved = _battle_maps_with(zone_map, index)
    changed = replace(saved[index], **changes)
    frame_of(changed).check()
    saved[index] = clean_battle_map(zone_map.shape, changed)
    return rewritten(zone_map, battle_maps=tuple(saved))


def remove_battle_map(zone_map: ZoneMap, index: int) -> ZoneMap:
    saved = _battle_maps_with(zone_map, index)
    del saved[index]
    return rewritten(zone_map, battle_maps=tuple(saved))


def _battle_maps_with(zone_map: ZoneMap, index: int) -> list[BattleMap]:
    if not 0 <= index < len(zone_map.writing.battle_maps):
        raise GroundplanError("That battle map is no longer on the map. Choose another.")
    return list(zone_map.writing.battle_maps)
