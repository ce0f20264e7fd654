"""Puts the deal on screen in the library."""

from collections.abc import Callable

from app.tokens.document.deal_document import DealDocument
from app.tokens.document.shown_deal import ShownDeal
from app.tokens.pictures.thumbnail import board_thumbnail
from engine.errors import GroundplanError
from engine.files.thumbnails import THUMBNAIL_SIDE
from engine.progress import Progress
from engine.storage.setups import Setup, SetupLibrary, clean_notes
from engine.text.names import tidy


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
    settings, filing, earlier = shown.dealt.settings, shown.filing, None if as_new else shown.filing.setup_id
    thumbnail = board_thumbnail(shown.dealt, THUMBNAIL_SIDE)
    summary = f"{settings.board.name}  ·  {settings.profile.name}"
    setup = Setup(shown.facts(), summary, notes, shown.picture, bytes(thumbnail.constBits()))
    if earlier and (revision := store.update(earlier, filing.revision, setup)):
        filing.revision, filing.notes = revision, notes
        if name:
            store.rename(earlier, name)
        return "Updated the saved set-up."
    filing.setup_id, filing.revision, filing.notes = store.save(setup, name), 1, notes
    if earlier:
        return "The saved set-up was changed or deleted meanwhile, so this is saved as a new one."
    return "Saved. It is listed under Saved, above the board."
