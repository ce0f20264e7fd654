"""A map at one undo step, and what stays the same through all the steps of that map."""

import copy
from dataclasses import dataclass, field, replace

import numpy as np

from app.zones.pictures.art import MapArt
from app.zones.pictures.scene_font import measure
from engine.storage.drafts import Draft, SavedAs, land_digest, map_digest
from engine.zones.appearance import PLOTS
from engine.zones.editing.locks import KeptLand, kept_land, kept_writing
from engine.zones.grid.shape import Rectangle
from engine.zones.zone_map import ZoneMap

# Estimates of a snapshot's memory besides its grids: the tables by zone ID, and for each zone its objects and name.
_TABLE_BYTES = 150_000
_ZONE_BYTES = 1500
_NAME_BYTES = 200


def _frame(zone_map: ZoneMap) -> Rectangle | None:
    if zone_map.drawing.style == PLOTS:
        return None
    from engine.zones.build_scene import land_frame  # It is slow to import, and Plots does without it.

    return land_frame(zone_map, measure)


@dataclass(eq=False)
class MapIdentity:
    """Shared by all the snapshots of one grown or opened map, so Undo does not take back a save or a rename."""

    name: str = ""
    saved_as: SavedAs | None = None
    # The digest of the snapshot that has a draft on disk, and those of the snapshots that should get none.
    draft_digest: str | None = None
    without_draft: set[str] = field(default_factory=set)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A map with everything that the widgets need to show it. That is slow to work out, so call `of` on a worker."""

    art: MapArt
    kept: KeptLand  # the locked zones, which the next map grows around
    neighbours: dict[int, tuple[int, ...]]
    land_digest: str
    digest: str
    identity: MapIdentity
    frame: Rectangle | None  # the bounds of its picture, or None in the Plots style
    # Its grids and tables are those of an earlier snapshot, and so take no more memory.
    shares_land: bool = False

    @classmethod
    def of(cls, zone_map: ZoneMap, identity: MapIdentity | None = None) -> "Snapshot":
        art, kept, land = MapArt(zone_map), kept_land(zone_map, zone_map.locked), land_digest(zone_map)
        return cls(
            art,
            kept,
            zone_map.neighbours,
            land,
            map_digest(zone_map, land),
            identity or MapIdentity(),
            _frame(zone_map),
        )

    def with_same_land(self, zone_map: ZoneMap) -> "Snapshot":
        """For a map that differs from this one only in its writing or drawing. Quick enough for the GUI thread."""
        art = copy.copy(self.art)
        art.zone_map = zone_map
        kept = replace(self.kept, writing=kept_writing(zone_map, art.locked)) if art.locked else self.kept
        digest = map_digest(zone_map, self.land_digest)
        return replace(self, art=art, kept=kept, digest=digest, frame=_frame(zone_map), shares_land=True)

    @classmethod
    def of_draft(cls, draft: Draft) -> "Snapshot":
        snapshot = cls.of(draft.zone_map, MapIdentity(draft.name, draft.saved_as))
        snapshot.identity.draft_digest = draft.filed_as
        if draft.is_expendable:
            snapshot.skip_draft()
        return snapshot

    def as_draft(self) -> Draft:
        return Draft(
            self.zone_map, self.identity.name, self.identity.saved_as, self.digest in self.identity.without_draft
        )

    def skip_draft(self) -> None:
        """For a map that is in a file already, is still blank, or was discarded."""
        self.identity.without_draft.add(self.digest)

    def is_carried_over_to(self, other: "Snapshot") -> bool:
        """Whether all that the user did here is to lock zones and write text, and the other map has the same."""
        own, theirs = self.kept, other.kept
        return (
            not self.zone_map.edited
            and self.zone_map.writing == other.zone_map.writing
            and self.zone_map.kept <= self.zone_map.locked
            and [(zone.id, zone.type) for zone in own.zones] == [(zone.id, zone.type) for zone in theirs.zones]
            and np.array_equal(own.grid, theirs.grid)
        )

    @property
    def zone_map(self) -> ZoneMap:
        return self.art.zone_map

    @property
    def seed(self) -> str:
        return self.zone_map.seed

    @property
    def size_in_bytes(self) -> int:
        zone_map = self.zone_map
        if self.shares_land:
            return _NAME_BYTES * len(zone_map.zones) + sum(map(len, zone_map.writing.notes.values()))
        return zone_map.grid.nbytes + self.kept.grid.nbytes + _TABLE_BYTES + _ZONE_BYTES * len(zone_map.zones)
