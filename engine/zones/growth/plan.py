"""Which zones are to be grown, and the room that the limits leave them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from engine.zones.settings import ANYWHERE, MapSettings


class NewZone(NamedTuple):
    id: int
    type_index: int
    # The number of the plot on which it must start.
    pin: int | None = None


@dataclass(frozen=True)
class GrowthPlan:
    """A room is the number of plots that a limit allows, with the germs. Lists go by the index of the type."""

    settings: MapSettings
    zones: list[NewZone]
    zone_room: list[int]
    type_room: list[int]
    area_room: int
    # The IDs of the zones that are on the map already.
    standing: list[list[int]]

    @property
    def is_steered(self) -> bool:
        return any(zone_type.pins or zone_type.place != ANYWHERE for zone_type in self.settings.types)

    def allowed(self) -> dict[int, int]:
        """For each type with new zones, the plots that its own limits allow them."""
        counts = count_types(self.zones)
        return {index: min(self.type_room[index], count * self.zone_room[index]) for index, count in counts.items()}

    def shares(self) -> dict[int, int]:
        return equal_shares(count_types(self.zones), self.allowed(), self.area_room)


def count_types(zones: Iterable[NewZone]) -> Counter[int]:
    return Counter(zone.type_index for zone in zones)


def equal_shares(counts: Mapping[int, int], allowed: Mapping[int, int], plots: int) -> dict[int, int]:
    """The size of a zone of each type, if all zones share the plots equally as far as their type is allowed."""

    def is_too_large(size: int) -> bool:
        return sum(min(allowed[index], count * size) for index, count in counts.items()) > plots

    largest = bisect_left(range(plots + 1), True, key=is_too_large) - 1
    return {index: min(largest, allowed[index] // count) for index, count in counts.items()}
