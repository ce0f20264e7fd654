"""One step of the Zone map tab's history."""

from dataclasses import dataclass, field, replace

from app.zones.pictures.art import MapArt
from engine.zones.locks import KeptLand, kept_land
from engine.zones.zone_map import ZoneMap


@dataclass(eq=False)
class Sheet:
    """Made on a worker, with all that showing it needs."""

    art: MapArt
    kept: KeptLand
    name: str = ""
    saved_id: int | None = None
    is_on_disk: bool = False
    # Shared by the steps that grew out of one another by locks and edits.
    lineage: object = field(default_factory=object)

    @classmethod
    def of(cls, zone_map: ZoneMap, name: str = "", saved_id: int | None = None, *, is_on_disk: bool = False) -> "Sheet":
        return cls(MapArt(zone_map), kept_land(zone_map, zone_map.locked), name, saved_id, is_on_disk)

    @property
    def zone_map(self) -> ZoneMap:
        return self.art.zone_map

    @property
    def is_unsaved_work(self) -> bool:
        return self.zone_map.is_handmade and self.saved_id is None and not self.is_on_disk

    def followed_by(self, zone_map: ZoneMap) -> "Sheet":
        return self if zone_map is self.zone_map else replace(Sheet.of(zone_map, self.name), lineage=self.lineage)

    def size_in_bytes(self) -> int:
        """Roughly: the grids, the table of type numbers, and the zones."""
        return self.zone_map.grid.nbytes + self.kept.grid.nbytes + 70_000 + 500 * len(self.zone_map.zones)
