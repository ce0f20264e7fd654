"""Whether a snapshot is in the library, and putting it there."""

from contextlib import suppress

from app.services.library import Library
from app.zones.document.snapshot import Snapshot, Work
from engine.errors import GroundplanError
from engine.storage.drafts import SavedAs
from engine.storage.library import Entry, MapLibrary


def entry_of(work: Work, library: Library) -> Entry | None:
    return library.entries.get(work.saved_as.id) if work.saved_as else None


def is_saved(snapshot: Snapshot, library: Library) -> bool:
    saved_as, entry = snapshot.work.saved_as, entry_of(snapshot.work, library)
    if not saved_as or saved_as.digest != snapshot.digest:
        return False
    return entry.revision == saved_as.revision if entry else not library.is_loaded


def save(snapshot: Snapshot, store: MapLibrary, *, as_new: bool) -> str:
    """On the library's worker, so that a second Save finds what the first one did. Returns what to tell the user."""
    work, earlier = snapshot.work, None if as_new else snapshot.work.saved_as
    if earlier and _is_there(snapshot, earlier, store):
        return f"This map is already saved, with the ID {earlier.id}."
    if earlier and (revision := store.update(earlier.id, earlier.revision, snapshot.zone_map)):
        work.saved_as = SavedAs(earlier.id, revision, snapshot.digest)
        return f"Updated saved map {earlier.id}. File ▸ Save as new would keep both."
    work.saved_as = SavedAs(store.save(snapshot.zone_map, work.name), 1, snapshot.digest)
    if earlier:
        return f"Saved map {earlier.id} was changed or deleted meanwhile, so this has the new ID {work.saved_as.id}."
    return f"Saved with the ID {work.saved_as.id}. Double-click it in the list to name it."


def _is_there(snapshot: Snapshot, saved_as: SavedAs, store: MapLibrary) -> bool:
    """Asks the file and not the list, which knows of neither damage nor another window's last moment."""
    with suppress(GroundplanError):
        return saved_as.digest == snapshot.digest and store.load(saved_as.id)[1].revision == saved_as.revision
    return False
