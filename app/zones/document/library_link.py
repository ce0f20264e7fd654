"""Links maps to the library of saved maps: whether one is saved, under what name, and saving and loading it."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from app.services.database import LIBRARY_QUEUE
from app.services.library import library_of_maps
from app.services.services import Services
from app.zones.document.late_town import with_town
from app.zones.document.snapshot import MapIdentity, Snapshot
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.storage.drafts import SavedAs, map_digest
from engine.storage.labels import MapEntry, usual_name
from engine.zones.zone_map import ZoneMap


class SaveResult(NamedTuple):
    message: str
    overwritten: Snapshot | None = None


class LibraryLink(QObject):
    revision_checked = Signal()

    def __init__(self, services: Services, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = services.jobs
        self.library = library_of_maps(services, self)

    def entry_of(self, identity: MapIdentity) -> MapEntry | None:
        return self.library.entries.get(identity.saved_as.id) if identity.saved_as else None

    def is_saved(self, snapshot: Snapshot) -> bool:
        saved_as, entry = snapshot.identity.saved_as, self.entry_of(snapshot.identity)
        if not saved_as or saved_as.digest != snapshot.digest:
            return False
        return entry.revision == saved_as.revision if entry else not self.library.is_loaded

    def refresh(self, identity: MapIdentity) -> None:
        """Catch up with a rename or a restore of this map in the library."""
        if not (entry := self.entry_of(identity)):
            return
        # A default name repeats the ID, so it would be wrong for a copy that is saved under a new one.
        identity.name = "" if entry.name == usual_name("map", entry.id) else entry.name
        if identity.saved_as and entry.revision != identity.saved_as.revision:
            self._jobs.start(
                "",
                lambda _: self._check_revision(identity),
                lambda _: self.revision_checked.emit(),
                queue=LIBRARY_QUEUE,
            )

    def load(self, map_id: int, progress: Progress) -> Snapshot:
        """Runs on a worker."""
        zone_map, entry = self.library.store.load(map_id)
        snapshot = Snapshot.of(with_town(zone_map, progress))
        snapshot.identity.saved_as = SavedAs(map_id, entry.revision, snapshot.digest)
        return snapshot

    def save(self, snapshot: Snapshot, then: Callable[[SaveResult], object], *, as_new: bool) -> None:
        self.library.write("Saving", lambda _: self._write(snapshot, as_new=as_new), then)

    def _write(self, snapshot: Snapshot, *, as_new: bool) -> SaveResult:
        """Runs on the library's worker, and sets `saved_as` there, so that a second Save sees the first."""
        store, identity, title = self.library.store, snapshot.identity, snapshot.zone_map.title
        earlier = None if as_new else identity.saved_as
        stored = self._load_unchanged(identity.saved_as) if identity.saved_as else None
        # A map is listed under its title, and follows it, until the user gives it another name in the list.
        follows_title = not identity.name or (stored is not None and identity.name == stored.title)
        # A town that the map got on being opened is no change, but it has still to be stored.
        lacks_town = stored is not None and snapshot.zone_map.town is not None and stored.town is None
        if earlier and stored and earlier.digest == snapshot.digest and not lacks_town:
            return SaveResult(f"This map is already saved, with the ID {earlier.id}.")
        if earlier and (revision := store.update(earlier.id, earlier.revision, snapshot.zone_map)):
            identity.saved_as = SavedAs(earlier.id, revision, snapshot.digest)
            if stored and follows_title and title != stored.title:
                store.rename(earlier.id, title)
            message = f"Updated saved map {earlier.id}. Undo still reaches the map as it was."
            return SaveResult(message, Snapshot.of(with_town(stored), identity) if stored else None)
        new_id = store.save(snapshot.zone_map, title if follows_title else identity.name)
        identity.saved_as = SavedAs(new_id, 1, snapshot.digest)
        if earlier:
            return SaveResult(
                f"Saved map {earlier.id} was changed or deleted meanwhile, so this has the new ID {new_id}."
            )
        return SaveResult(f"Saved with the ID {new_id}. Double-click it in the list to rename it.")

    def _load_unchanged(self, saved_as: SavedAs) -> ZoneMap | None:
        """None if it has been changed, deleted or damaged, which the list on screen may not know yet."""
        with suppress(GroundplanError):
            zone_map, entry = self.library.store.load(saved_as.id)
            return zone_map if entry.revision == saved_as.revision else None
        return None

    def _check_revision(self, identity: MapIdentity) -> None:
        """Restoring a backup gives a map a new revision number. If its content is the same, it is still saved."""
        with suppress(GroundplanError):
            if saved_as := identity.saved_as:
                zone_map, entry = self.library.store.load(saved_as.id)
                if map_digest(with_town(zone_map)) == saved_as.digest:
                    identity.saved_as = saved_as._replace(revision=entry.revision)
