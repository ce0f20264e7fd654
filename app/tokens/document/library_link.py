"""Links deals to the library of saved set-ups: which entry a deal is, and saving and loading it."""

from contextlib import suppress

from PySide6.QtCore import QObject

from app.services.library import library_of_setups
from app.services.services import Services
from app.tokens.document.snapshot import DealSnapshot, SaveState
from app.tokens.pictures.painter import board_thumbnail
from engine.errors import GroundplanError
from engine.files.thumbnails import THUMBNAIL_SIDE
from engine.text.names import tidy

_SAVED_AS_NEW = "The saved set-up was changed or deleted meanwhile, so this is saved as a new one."


class LibraryLink:
    def __init__(self, services: Services, parent: QObject) -> None:
        self._games_folder = services.folders.games
        self.library = library_of_setups(services, parent)

    def load(self, setup_id: int) -> DealSnapshot:
        """Runs on a worker."""
        setup, entry = self.library.store.load(setup_id)
        state = SaveState(setup_id, entry.revision, setup.notes, lineage=setup.lineage)
        return DealSnapshot.from_record(setup.record, setup.picture, state, self._games_folder)

    def save(self, shown: DealSnapshot, name: str, notes: str, *, as_new: bool) -> str:
        """Returns a message for the user. Runs on the library's worker, so that a second Save sees the first."""
        from engine.storage.setups import Setup, clean_notes  # The database is slow to import.

        store, settings, state = self.library.store, shown.dealt.settings, shown.save_state
        name, notes, earlier = tidy(name), clean_notes(notes), None if as_new else state.setup_id
        thumbnail = board_thumbnail(shown.dealt, THUMBNAIL_SIDE)
        summary = f"{settings.game.name}  ·  {settings.profile.name}"
        setup = Setup(shown.record(), summary, notes, shown.picture, bytes(thumbnail.constBits()))
        if earlier and (revision := store.update(earlier, self._revision_to_replace(earlier, state), setup)):
            if name:
                store.rename(earlier, name)
            setup_id, message = earlier, "Updated the saved set-up."
        else:
            setup_id, revision = store.save(setup, name), 1
            message = _SAVED_AS_NEW if earlier else "Saved. It is listed under Saved, above the board."
        state.setup_id, state.revision, state.notes, state.name = setup_id, revision, notes, ""
        with suppress(GroundplanError):  # The save itself has succeeded.
            stored, entry = store.load(setup_id)
            if entry.revision == revision:
                state.lineage = stored.lineage
        return message

    def _revision_to_replace(self, setup_id: int, state: SaveState) -> int:
        """Restoring a backup renumbers a revision. One that this deal descends from may still be overwritten."""
        with suppress(GroundplanError):  # If it is deleted or damaged, the update finds that out.
            stored, entry = self.library.store.load(setup_id)
            if stored.lineage[-1] in state.lineage:
                return entry.revision
        return state.revision
