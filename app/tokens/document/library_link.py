"""Puts the deal on screen in the library."""

from collections.abc import Callable
from contextlib import suppress

from app.tokens.document.deal_document import DealDocument
from app.tokens.document.shown_deal import SaveState, ShownDeal
from app.tokens.pictures.thumbnail import board_thumbnail
from engine.errors import GroundplanError
from engine.files.thumbnails import THUMBNAIL_SIDE
from engine.progress import Progress
from engine.storage.setups import Setup, SetupLibrary, clean_notes
from engine.text.names import tidy

_SAVED_BESIDE = "The saved set-up was changed or deleted meanwhile, so this is saved as a new one."


def save_setup(
    document: DealDocument,
    shown: ShownDeal,
    name: str,
    notes: str,
    *,
    as_new: bool,
    then: Callable[[], object],
    on_error: Callable[[GroundplanError], object],
) -> None:
    def work(_: Progress) -> str:
        return _write(document.library.store, shown, tidy(name), clean_notes(notes), as_new=as_new)

    def done(message: str) -> None:
        document.services.say(message)
        document.note_saved()
        then()

    document.library.write("Saving", work, done, on_error)


def _write(store: SetupLibrary, shown: ShownDeal, name: str, notes: str, *, as_new: bool) -> str:
    """On the library's worker, so that a second Save finds what the first one did."""
    settings, save_state, earlier = (
        shown.dealt.settings,
        shown.save_state,
        None if as_new else shown.save_state.setup_id,
    )
    thumbnail = board_thumbnail(shown.dealt, THUMBNAIL_SIDE)
    summary = f"{settings.game.name}  ·  {settings.profile.name}"
    setup = Setup(shown.record(), summary, notes, shown.picture, bytes(thumbnail.constBits()))
    if earlier and (revision := store.update(earlier, _stored_revision(store, earlier, save_state), setup)):
        if name:
            store.rename(earlier, name)
        saved_as, message = earlier, "Updated the saved set-up."
    else:
        saved_as, revision = store.save(setup, name), 1
        message = _SAVED_BESIDE if earlier else "Saved. It is listed under Saved, above the board."
    save_state.setup_id, save_state.revision, save_state.notes, save_state.name = saved_as, revision, notes, ""
    with suppress(GroundplanError):  # The save itself has succeeded.
        stored, entry = store.load(saved_as)
        if entry.revision == revision:
            save_state.lineage = stored.lineage
    return message


def _stored_revision(store: SetupLibrary, setup_id: int, save_state: SaveState) -> int:
    """A restore gives a new number even to a revision that this deal comes from, and so may replace."""
    with suppress(GroundplanError):  # It is deleted or damaged, which the update deals with.
        stored, entry = store.load(setup_id)
        if stored.lineage[-1] in save_state.lineage:
            return entry.revision
    return save_state.revision
