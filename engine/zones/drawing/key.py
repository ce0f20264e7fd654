"""The numbered key of a map's places and markers."""

from dataclasses import dataclass

from engine.zones.appearance import TOWN
from engine.zones.drawing.text import MARKER, PLACE, Subject
from engine.zones.grid.shape import Point
from engine.zones.town_model import HALL, INN, KEEP, MILL, SHOP, SMITHY, TEMPLE, USES, Building
from engine.zones.zone_map import ZoneMap

_USES_IN_ORDER = list(dict.fromkeys((KEEP, TEMPLE, HALL, INN, SHOP, SMITHY, MILL, *USES)))


@dataclass(frozen=True)
class KeyEntry:
    number: int
    subject: Subject  # PLACE and a building's ID, or MARKER and an index
    name: str
    use: str
    note: str
    is_secret: bool
    spot: Point  # in map coordinates
    is_modern: bool = False

    @property
    def stands_out(self) -> bool:
        """Whether it has the marker's colour. A public marker with a use looks like a place, which it may have been."""
        return self.is_secret or not self.use


def key_entries(zone_map: ZoneMap) -> list[KeyEntry]:
    """From number 1. The public ones come first, so the players' numbers have no gaps and are the game master's too.

    A building with a note but no name has nothing to show to players, and so counts as secret.
    """
    found: list[tuple[Subject, str, str, str, bool, Point]] = []
    if town := zone_map.town:
        placed = [(each, zone_map.places[each.id]) for each in town.buildings if each.id in zone_map.places]
        for building, place in sorted(placed, key=lambda pair: (_USES_IN_ORDER.index(pair[1].use), pair[0].id)):
            name, is_secret = zone_map.label_of(place), place.is_secret or not place.name
            found.append(((PLACE, building.id), name, place.use, place.note, is_secret, _middle(building, town.scale)))
    for index, marker in enumerate(zone_map.writing.markers):
        found.append(((MARKER, index), marker.label, marker.use, marker.note, marker.is_secret, marker.spot))
    # Only a Town shows its places, so in another style the markers come before them.
    is_town = zone_map.drawing.style == TOWN
    entries = sorted(found, key=lambda fields: (fields[4], not is_town and fields[0][0] == PLACE))
    return [KeyEntry(number, *fields, zone_map.drawing.is_modern_town) for number, fields in enumerate(entries, 1)]


def key_numbers(zone_map: ZoneMap) -> dict[Subject, int]:
    return {entry.subject: entry.number for entry in key_entries(zone_map)}


def _middle(building: Building, scale: float) -> Point:
    xs, ys = building.parts[0][::2], building.parts[0][1::2]
    return scale * sum(xs) / len(xs), scale * sum(ys) / len(ys)
