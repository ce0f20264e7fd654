"""A map at one undo step, and what stays the same through all the steps of that map."""

import copy
from dataclasses import dataclass, field, replace

import numpy as np

from app.zones.document.late_town import with_town
from app.zones.pictures.art import MapArt
from app.zones.pictures.scene_font import measure
from engine.progress import Progress, no_progress
from engine.storage.drafts import Draft, SavedAs, land_digest, map_digest
from engine.zones.appearance import PLOTS
from engine.zones.editing.locks import KeptLand, kept_land, kept_writing
from engine.zones.grid.shape import Rectangle
from engine.zones.writing_rules import length_of_notes
from engine.zones.zone_map import ZoneMap

# Estimates of a snapshot's memory besides its grids: the tables by zone ID, and for each zone its objects and name.
_TABLE_BYTES = 150_000
_ZONE_BYTES = 1500
_NAME_BYTES = 200
# And for each building, street and block of its town, and each entry of what is written on that.
_TOWN_THING_BYTES = 800
_WRITTEN_BYTES = 100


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
    # For the digest of each snapshot that only shows an earlier one differently, the digest of the first of them.
    originals: dict[str, str] = field(default_factory=dict)

    def original_of(self, digest: str) -> str:
        return self.originals.get(digest, digest)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A map with everything that the widgets need to show it. That is slow to work out, so call `of` on a worker."""

    art: MapArt
    locked_land: KeptLand  # what the next map grows around
    neighbours: dict[int, tuple[int, ...]]
    land_digest: str
    digest: str
    identity: MapIdentity
    frame: Rectangle | None  # the bounds of its picture, or None in the Plots style
    # Its grids and tables are those of an earlier snapshot, and so take no more memory.
    shares_land: bool = False
    shares_town: bool = False

    @classmethod
    def of(cls, zone_map: ZoneMap, identity: MapIdentity | None = None) -> "Snapshot":
        art, locked, land = MapArt(zone_map), kept_land(zone_map, zone_map.locked), land_digest(zone_map)
        return cls(
            art,
            locked,
            zone_map.neighbours,
            land,
            map_digest(zone_map, land),
            identity or MapIdentity(),
            _frame(zone_map),
        )

    @classmethod
    def of_stored(cls, zone_map: ZoneMap, identity: MapIdentity, progress: Progress = no_progress) -> "Snapshot":
        """A Town that was stored without its town gets one here. That is no change by the user, so it stays saved."""
        snapshot = cls.of(shown := with_town(zone_map, progress), identity)
        if shown is not zone_map and identity.saved_as and identity.saved_as.digest == map_digest(zone_map):
            identity.saved_as = identity.saved_as._replace(digest=snapshot.digest)
        return snapshot

    @classmethod
    def of_draft(cls, draft: Draft, progress: Progress = no_progress) -> "Snapshot":
        snapshot = cls.of_stored(draft.zone_map, MapIdentity(draft.name, draft.saved_as, draft.filed_as), progress)
        if draft.is_expendable:
            snapshot.skip_draft()
        if draft.is_only_restyled and draft.saved_as:
            snapshot.identity.originals[snapshot.digest] = draft.saved_as.digest
        return snapshot

    def after_edit(self, zone_map: ZoneMap) -> "Snapshot":
        old = self.zone_map
        if zone_map.grid is old.grid and zone_map.zones is old.zones and zone_map.settings is old.settings:
            return self.with_same_land(zone_map)
        return replace(Snapshot.of(zone_map, self.identity), shares_town=zone_map.town is old.town)

    def with_same_land(self, zone_map: ZoneMap) -> "Snapshot":
        """For a map with this one's zones and plots. With its town too, it is quick enough for the GUI thread."""
        art, locked = copy.copy(self.art), self.locked_land
        art.zone_map = zone_map
        return replace(
            self,
            art=art,
            locked_land=replace(locked, writing=kept_writing(zone_map, art.locked)) if art.locked else locked,
            digest=map_digest(zone_map, self.land_digest),
            frame=_frame(zone_map),
            shares_land=True,
            shares_town=zone_map.town is self.zone_map.town,
        )

    def as_draft(self) -> Draft:
        identity, is_expendable = self.identity, self.digest in self.identity.without_draft
        return Draft(self.zone_map, identity.name, identity.saved_as, is_expendable, self.is_only_restyled)

    @property
    def is_only_restyled(self) -> bool:
        """Whether nothing has changed since the save but how the map is shown."""
        saved_as, original_of = self.identity.saved_as, self.identity.original_of
        if not saved_as or saved_as.digest == self.digest:
            return False
        return original_of(self.digest) == original_of(saved_as.digest)

    def skip_draft(self) -> None:
        """For a map that is in a file already, is still blank, or was discarded."""
        self.identity.without_draft.add(self.digest)

    def is_carried_over_to(self, other: "Snapshot") -> bool:
        """Whether all that the user did here is to lock zones and write text, and the other map has the same."""
        own, theirs = self.locked_land, other.locked_land
        return (
            not self.zone_map.edited
            and not (self.zone_map.town and self.zone_map.town.is_edited)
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
        zone_map, town, writing = self.zone_map, self.zone_map.town, self.zone_map.writing
        size = _WRITTEN_BYTES * (len(writing.places) + len(writing.street_names) + len(writing.markers))
        if town and not self.shares_town:
            size += _TOWN_THING_BYTES * (len(town.buildings) + len(town.streets) + len(town.blocks))
        if self.shares_land:
            return size + _NAME_BYTES * len(zone_map.zones) + length_of_notes(writing)
        grids = zone_map.grid.nbytes + self.locked_land.grid.nbytes
        return size + grids + _TABLE_BYTES + _ZONE_BYTES * len(zone_map.zones)
