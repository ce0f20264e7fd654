"""Writes the map on screen to the session folder, and a draft of each map that was edited and not saved."""

import os
from collections.abc import Callable, Collection

from PySide6.QtCore import QObject, Signal

from app.services.folder_watcher import FolderWatcher
from app.services.services import AUTOSAVE_QUEUE, Services
from app.zones.document.snapshot import Snapshot
from engine.errors import GroundplanError
from engine.files.writing import NO_ROOM, WriteError
from engine.progress import Progress
from engine.storage.drafts import DraftEntry, DraftFolder, read_draft, write_draft


class MapAutosave(QObject):
    changed = Signal()

    def __init__(self, services: Services, is_saved: Callable[[Snapshot], bool], parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._is_saved = services, is_saved
        self.drafts = DraftFolder(services.folders.drafts)
        self.entries: list[DraftEntry] = []
        # Why a draft that is needed could not be written.
        self.problem = ""
        self._session_file = services.session_folder.folder / "map.draft"
        # What that file holds, so that it is not written again unchanged.
        self._written: tuple[object, ...] = ()
        # The maps that have left the screen since the last save, and whether each should have a draft.
        self._replaced: dict[Snapshot, bool] = {}
        FolderWatcher(services.folders.drafts, self).changed.connect(self._list_drafts)
        self._list_drafts()

    def read_last_map(self, progress: Progress) -> Snapshot | None:
        """The map that was on screen when the window closed. Runs on a worker."""
        is_there = os.path.lexists(self._session_file)
        return Snapshot.of_draft(read_draft(self._session_file), progress) if is_there else None

    def needs_draft(self, snapshot: Snapshot) -> bool:
        is_exempt = snapshot.digest in snapshot.identity.without_draft or self._is_saved(snapshot)
        return snapshot.zone_map.is_handmade and not is_exempt

    def note_replaced(self, snapshot: Snapshot, *, wants_draft: bool) -> None:
        """This map has left the screen. The next `save` writes its draft, or removes the one that it has."""
        self._replaced = self._replaced_except(snapshot)
        if snapshot.identity.draft_digest or self.needs_draft(snapshot):
            self._replaced[snapshot] = wants_draft

    def save(self, shown: Snapshot) -> None:
        replaced, self._replaced = self._replaced_except(shown), {}
        maps = replaced | {shown: True}
        wanted = [each for each, wants_draft in maps.items() if wants_draft and self.needs_draft(each)]
        new_drafts = {each.digest: each.as_draft() for each in wanted}
        outdated = {each.identity.draft_digest for each in maps if each.identity.draft_digest} - set(new_drafts)
        on_screen = shown.as_draft()
        contents = (
            shown.digest,
            on_screen.name,
            on_screen.saved_as,
            on_screen.is_expendable,
            on_screen.is_only_restyled,
        )
        has_changed = contents != self._written

        def write(_: Progress) -> list[DraftEntry] | None:
            # Old drafts are removed last, so that a crash in between loses nothing.
            for digest, draft in new_drafts.items():
                self.drafts.add(digest, draft)
            if has_changed:
                write_draft(on_screen, self._session_file)
            self.drafts.remove(outdated)
            return self.drafts.entries() if new_drafts or outdated else None

        def done(entries: list[DraftEntry] | None) -> None:
            for each in maps:
                each.identity.draft_digest = each.digest if each in wanted else None
            self._written = contents
            self._update(self.entries if entries is None else entries, problem="")

        def fail(error: GroundplanError) -> None:
            # The next save tries these again, even if the undo history has dropped them by then.
            retry = {each: wants for each, wants in replaced.items() if wants or each.identity.draft_digest}
            self._replaced = retry | self._replaced
            self._update(self.entries, problem=self._explain(error) if new_drafts else "")

        self._services.jobs.start("", write, done, fail, queue=AUTOSAVE_QUEUE)

    def discard(self, digests: Collection[str]) -> None:
        def remove(_: Progress) -> list[DraftEntry]:
            self.drafts.remove(digests)
            return self.drafts.entries()

        self._services.jobs.start("Discarding", remove, self._set_entries, queue=AUTOSAVE_QUEUE)

    def _replaced_except(self, snapshot: Snapshot) -> dict[Snapshot, bool]:
        return {each: wants for each, wants in self._replaced.items() if each.identity is not snapshot.identity}

    def _explain(self, error: GroundplanError) -> str:
        """A write error's own message suggests another folder, but the user cannot choose where drafts go."""
        if not isinstance(error, WriteError):
            return str(error)
        if error.errno in NO_ROOM:
            return "The disk is full. Free some space."
        return f"Nothing can be written in {self._services.folders.data}. Check that it is not read-only."

    def _list_drafts(self) -> None:
        def fail(error: GroundplanError) -> None:
            self._services.say(str(error))

        jobs = self._services.jobs
        jobs.start("", lambda _: self.drafts.entries(), self._set_entries, fail, lane="drafts", queue=AUTOSAVE_QUEUE)

    def _set_entries(self, entries: list[DraftEntry]) -> None:
        self._update(entries, problem=self.problem)

    def _update(self, entries: list[DraftEntry], *, problem: str) -> None:
        if (entries, problem) != (self.entries, self.problem):
            self.entries, self.problem = entries, problem
            self.changed.emit()
