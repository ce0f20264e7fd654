"""Keeps on disk what the library does not have: the map on screen, and a draft of each unsaved hand-made map."""

import os
from collections.abc import Collection

from PySide6.QtCore import QObject, Signal

from app.services.folder_watcher import FolderWatcher
from app.services.library import LibraryOfMaps
from app.services.services import AUTOSAVE_QUEUE, Services
from app.zones.document.library_link import is_saved
from app.zones.document.snapshot import Snapshot
from engine.errors import GroundplanError
from engine.files.writing import NO_ROOM, WriteError
from engine.progress import Progress
from engine.storage.drafts import Draft, DraftEntry, DraftFolder, read_draft, write_draft


class MapAutosave(QObject):
    changed = Signal()

    def __init__(self, services: Services, library: LibraryOfMaps, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._library = services, library
        self.drafts = DraftFolder(services.folders.drafts)
        self.entries: list[DraftEntry] = []
        # Why a draft that is needed could not be written.
        self.problem = ""
        self._open_map = services.session_folder.folder / "map.draft"
        self._in_session_folder: tuple[object, ...] = ()
        # The last state of each work that has left the screen, and whether it still needs its draft.
        self._left: dict[Snapshot, bool] = {}
        FolderWatcher(services.folders.drafts, self).changed.connect(self._list)
        self._list()

    def last_open_map(self) -> Snapshot | None:
        """On a worker."""
        return Snapshot.of_draft(read_draft(self._open_map)) if os.path.lexists(self._open_map) else None

    def needs_draft(self, snapshot: Snapshot) -> bool:
        is_elsewhere = snapshot.digest in snapshot.work.without_draft or is_saved(snapshot, self._library)
        return snapshot.zone_map.is_handmade and not is_elsewhere

    def note_left(self, snapshot: Snapshot, *, lives_on: bool) -> None:
        """One that `lives_on` in another gets no draft, or rolling around a lock would crowd out the real drafts."""
        self._left = {each: wanted for each, wanted in self._left.items() if each.work is not snapshot.work}
        if snapshot.work.draft_digest or self.needs_draft(snapshot):
            self._left[snapshot] = not lives_on

    def keep(self, shown: Snapshot) -> None:
        left = {each: wanted for each, wanted in self._left.items() if each.work is not shown.work}
        self._left = {}
        wanted = [each for each, is_wanted in (left | {shown: True}).items() if is_wanted and self.needs_draft(each)]
        new = {each.digest: each.as_draft() for each in wanted}
        outdated = {each.work.draft_digest for each in (*left, shown) if each.work.draft_digest} - set(new)
        open_map = shown.as_draft()
        in_session_folder = (shown.digest, open_map.name, open_map.saved_as, open_map.is_expendable)
        is_new_in_session_folder = in_session_folder != self._in_session_folder

        def write(_: Progress) -> list[DraftEntry] | None:
            return self._write(new, open_map if is_new_in_session_folder else None, outdated)

        def done(entries: list[DraftEntry] | None) -> None:
            for each in (*left, shown):
                each.work.draft_digest = each.digest if each in wanted else None
            self._in_session_folder = in_session_folder
            self._show(self.entries if entries is None else entries, problem="")

        def fail(error: GroundplanError) -> None:
            # They are tried again with the next change, and are held here even once Undo no longer reaches them.
            waiting = {each: is_wanted for each, is_wanted in left.items() if is_wanted or each.work.draft_digest}
            self._left = waiting | self._left
            self._show(self.entries, problem=self._cause(error) if new else "")

        self._services.jobs.start("", write, done, fail, queue=AUTOSAVE_QUEUE)

    def discard(self, digests: Collection[str]) -> None:
        def remove(_: Progress) -> list[DraftEntry]:
            self.drafts.remove(digests)
            return self.drafts.entries()

        self._services.jobs.start("Discarding", remove, self._show_listed, queue=AUTOSAVE_QUEUE)

    def _write(
        self, new: dict[str, Draft], open_map: Draft | None, outdated: Collection[str]
    ) -> list[DraftEntry] | None:
        """In an order that leaves everything on disk, wherever a kill lands."""
        for digest, draft in new.items():
            self.drafts.add(digest, draft)
        if open_map:
            write_draft(open_map, self._open_map)
        self.drafts.remove(outdated)
        return self.drafts.entries() if new or outdated else None

    def _cause(self, error: GroundplanError) -> str:
        """The usual words name the file and ask for another folder, but the user chooses neither."""
        if not isinstance(error, WriteError):
            return str(error)
        if error.errno in NO_ROOM:
            return "The disk is full. Free some space."
        return f"Nothing can be written in {self._services.folders.data}. Check that it is not read-only."

    def _list(self) -> None:
        def fail(error: GroundplanError) -> None:
            self._services.say(str(error))

        jobs = self._services.jobs
        jobs.start("", lambda _: self.drafts.entries(), self._show_listed, fail, lane="drafts", queue=AUTOSAVE_QUEUE)

    def _show_listed(self, entries: list[DraftEntry]) -> None:
        self._show(entries, problem=self.problem)

    def _show(self, entries: list[DraftEntry], *, problem: str) -> None:
        if (entries, problem) != (self.entries, self.problem):
            self.entries, self.problem = entries, problem
            self.changed.emit()
