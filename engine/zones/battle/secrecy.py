"""What a battle map makes of a secret place, for the game master and for players."""

import shapely

from engine.zones.battle.frame import BattleFrame
from engine.zones.battle.saved import depth_in
from engine.zones.editing.town import town_of
from engine.zones.town.districts.modern.roofs import CIVIC_ROOF, FLATS_ROOF, TOWER_ROOF
from engine.zones.town.layers import is_fort
from engine.zones.town.shapes import TownShapes, outline_of
from engine.zones.town.waterside import MILL_REACH
from engine.zones.town_model import FLATS, HOUSE, MILL, OFFICE, TEMPLE, Building
from engine.zones.zone_map import ZoneMap

# What a modern building with such a roof passes for. It is too tall or too grand for a house.
_USES_BY_ROOF = {FLATS_ROOF: FLATS, TOWER_ROOF: OFFICE, CIVIC_ROOF: OFFICE}


def true_use(zone_map: ZoneMap, building: Building) -> str:
    return zone_map.writing.places.get(building.id, building).use


def public_use(zone_map: ZoneMap, shapes: TownShapes, building: Building) -> str:
    """What the players' handout says that it is. Where that has no name for it, its rooms must tell no more."""
    if (place := zone_map.places.get(building.id)) and place.name and not place.is_secret:
        return place.use
    # A building that the town did not name was built like its neighbours, whatever is written on it.
    if not building.name:
        return building.use
    # A temple, battlements and a mill's wheel are plain to see, so a house inside would hint at a secret.
    has_wheel = building.use == MILL and shapes.waters.river.dwithin(outline_of(building.parts), MILL_REACH)
    if building.use == TEMPLE or is_fort(building) or has_wheel:
        return building.use
    return _USES_BY_ROOF.get(building.roof, HOUSE)


def hidden_secrets(zone_map: ZoneMap, frame: BattleFrame) -> tuple[list[str], list[str]]:
    """The names of the places in the frame whose true rooms players do not get, and of its secret markers."""
    shapes, written = TownShapes(town_of(zone_map)), zone_map.writing.places
    outline = shapely.Polygon(frame.corners)
    places = [
        written[each.id].name or f"Unnamed {zone_map.drawing.use_in_words(written[each.id].use)}"
        for each in shapes.town.buildings
        if each.id in written
        and outline.intersects(outline_of(each.parts))
        and public_use(zone_map, shapes, each) != true_use(zone_map, each)
    ]
    return places, [
        each.label for each in zone_map.writing.markers if each.is_secret and depth_in(frame, each.spot) > 0
    ]
