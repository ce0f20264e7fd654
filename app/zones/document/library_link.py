"""Whether a snapshot is in the library, and putting it there."""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from app.services.library import LibraryOfMaps
from app.zones.document.snapshot import MapIdentity, Snapshot
from engine.errors import GroundplanError
from engine.storage.drafts import SavedAs, map_digest
from engine.storage.labels import MapEntry
from engine.zones.zone_map import ZoneMap

if TYPE_CHECKING:
    from engine.storage.library import MapLibrary


class Saving(NamedTuple):
    message: str
    replaced: Snapshot | None = None


def entry_of(work: MapIdentity, library: LibraryOfMaps) -> MapEntry | None:
    return library.entries.get(work.saved_as.id) if work.saved_as else None


def is_saved(snapshot: Snapshot, library: LibraryOfMaps) -> bool:
    saved_as, entry = snapshot.work.saved_as, entry_of(snapshot.work, library)
    if not saved_as or saved_as.digest != snapshot.digest:
        return False
    return entry.revision == saved_as.revision if entry else not library.is_loaded


def recognise(work: MapIdentity, store: "MapLibrary") -> None:
    """On the library's worker. A restore gives a new revision even to a map that is just what this work saved."""
    with suppress(GroundplanError):
        if saved_as := work.saved_as:
            zone_map, entry = store.load(saved_as.id)
            if map_digest(zone_map) == saved_as.digest:
                work.saved_as = saved_as._replace(revision=entry.revision)


def save(snapshot: Snapshot, store: "MapLibrary", *, as_new: bool) -> Saving:
    """On the library's worker, so that a second Save finds what the first one did."""
    work, earlier = snapshot.work, None if as_new else snapshot.work.saved_as
    stored = _stored(work.saved_as, store) if work.saved_as else None
    # A map is listed under its title, and follows it, until the user gives it another name in the list.
    follows_title = not work.name or (stored is not None and work.name == stored.title)
    title = snapshot.zone_map.title
    if earlier and stored and earlier.digest == snapshot.digest:
        return Saving(f"This map is already saved, with the ID {earlier.id}.")
    if earlier and (revision := store.update(earlier.id, earlier.revision, snapshot.zone_map)):
        work.saved_as = SavedAs(earlier.id, revision, snapshot.digest)
        if stored and follows_title and title != stored.title:
            store.rename(earlier.id, title)
        message = f"Updated saved map {earlier.id}. Undo still reaches the map as it was."
        return Saving(message, Snapshot.of(stored, work) if stored else None)
    name = title if follows_title else work.name
    work.saved_as = SavedAs(new_id := store.save(snapshot.zone_map, name), 1, snapshot.digest)
    if earlier:
        return Saving(f"Saved map {earlier.id} was changed or deleted meanwhile, so this has the new ID {new_id}.")
    return Saving(f"Saved with the ID {new_id}. Double-click it in the list to rename it.")


def _stored(saved_as: SavedAs, store: "MapLibrary") -> ZoneMap | None:
    """Asks the file and not the list, which knows of neither damage nor another window's last moment."""
    with suppress(GroundplanError):
        zone_map, entry = store.load(saved_as.id)
        return zone_map if entry.revision == saved_as.revision else None
    return None
