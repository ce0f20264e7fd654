"""The map on screen: editing it, undoing, saving it, and keeping it when another takes its place."""

from collections.abc import Callable, Collection, Hashable
from functools import partial

from PySide6.QtCore import Signal

from app.services.database import LIBRARY_QUEUE
from app.services.document import Document, Step
from app.services.jobs import do_nothing
from app.services.library import library_of_maps
from app.services.services import Services
from app.zones.document.autosave import MapAutosave
from app.zones.document.library_link import Saving, entry_of, is_saved, recognise, save
from app.zones.document.snapshot import MapIdentity, Snapshot
from engine.progress import Progress
from engine.storage.labels import usual_name
from engine.zones.appearance import Drawing
from engine.zones.editing.annotate import lost_writing, with_drawing
from engine.zones.settings import MapSettings
from engine.zones.zone_map import ZoneMap

Change = Callable[[ZoneMap, Progress], ZoneMap]
# It gets the map before and after, which are the same one if nothing changed.
Edited = Callable[[ZoneMap, ZoneMap], object]

_EDITING = "Editing"
_IN_DRAFTS = "Your edited map is in Drafts. Undo also brings it back."


class OpenMap(Document[MapSettings, Snapshot]):
    saved = Signal()
    # An edit would remove zones that were written on. It carries their IDs, and a function that makes the edit anyway.
    writing_would_be_lost = Signal(object, object)

    def __init__(self, services: Services, form: MapSettings) -> None:
        super().__init__(services, "zones", form)
        self.library = library_of_maps(services, self)
        self.autosave = MapAutosave(services, self.library, self)
        # The deletions from the library that came before the last step. Undo takes back any later one first.
        self._older_deletions = 0
        # Until there is a map to hold the choice.
        self._first_drawing = Drawing()
        self.library.changed.connect(self._follow_library)
        self.autosave.changed.connect(self.changed)

    @property
    def drawing(self) -> Drawing:
        """That of the map on screen, which the next map to grow takes over."""
        return self.result.zone_map.drawing if self.result else self._first_drawing

    @property
    def is_saved(self) -> bool:
        return self.result is not None and is_saved(self.result, self.library)

    @property
    def saved_id(self) -> int | None:
        """The listed map that Save would update."""
        entry = self.result and entry_of(self.result.work, self.library)
        return entry.id if entry else None

    @property
    def unkept_work(self) -> str:
        return self.autosave.problem

    @property
    def undo_text(self) -> str:
        return "&Undo delete" if self._has_just_deleted() else ""

    def discard_drafts(self, digests: Collection[str]) -> None:
        for step in self.history.steps:
            if step.result and step.result.digest in digests:
                step.result.skip_draft()
        self.autosave.discard(digests)
        self._announce()

    def edit(self, change: Change, then: Edited = do_nothing, title: str = _EDITING) -> None:
        """Progress and any refusal show under the `title`."""
        self.edits.then(partial(self._start_edit, change, then, title))

    def write(self, field: Hashable, change: Callable[[ZoneMap], ZoneMap]) -> None:
        """Change the writing at once, with no worker, or else straight after the edits that are under way.

        Writing on in the same `field` adds no step: each `change` is made to the map as it was before the first.
        """

        def start(work: MapIdentity) -> None:
            history, shown = self.history, self.result
            if not shown or shown.work is not work:
                return
            goes_on = history.current.field == field and history.can_move(-1) and not history.can_move(1)
            before = (goes_on and history.steps[history.position - 1].result) or shown
            after = before.with_same_land(change(before.zone_map))
            if after.digest == shown.digest:
                return
            if after.digest == before.digest:
                history.drop_last()
                self._arrive(shown)
            else:
                self._record(Step(self.form, after, field), replaces_last=goes_on)

        if self.result:
            self._stop_rolling()  # A map that is still on its way would take this one from under the cursor.
            self.edits.then(partial(start, self.result.work))

    def set_drawing(self, drawing: Drawing) -> None:
        """Unlike other edits, it lets a map that is still growing arrive, which is then drawn this way too."""

        def start() -> None:
            if not (earlier := self.result):
                self._first_drawing = drawing
                self._announce()
            elif drawing != self.drawing:
                # With no title it cannot be cancelled, which would leave the choice shown but not made.
                self.edits.run(
                    "",
                    lambda _: earlier.with_same_land(with_drawing(earlier.zone_map, drawing)),
                    partial(done, earlier),
                )

        def done(earlier: Snapshot, snapshot: Snapshot) -> None:
            if not self.autosave.needs_draft(earlier):  # Another style alone is no reason for a draft.
                snapshot.skip_draft()
            self._record(Step(self.form, snapshot))

        self.edits.then(start)

    def save(self, *, as_new: bool = False) -> None:
        def done(saved: Snapshot, outcome: Saving) -> None:
            self.services.say(outcome.message)
            replaced = outcome.replaced
            # After a restart, or from a draft, the history has yet to get the state that Save replaced.
            if replaced and not any(
                step.result and step.result.digest == replaced.digest for step in self.history.steps
            ):
                self.history.insert_first(Step(self.form, replaced))
            if self.result and self.result.work is not saved.work:
                self._left(saved)
            self._follow_library()
            self.saved.emit()

        def start() -> None:
            if shown := self.result:
                store = self.library.store
                self.library.write("Saving", lambda _: save(shown, store, as_new=as_new), partial(done, shown))

        self.edits.then(start)

    def can_step(self, by: int) -> bool:
        return super().can_step(by) or (by < 0 and self._has_just_deleted())

    def step(self, by: int) -> None:
        if by < 0 and self._has_just_deleted():
            self.library.undelete()
        else:
            super().step(by)

    def _has_just_deleted(self) -> bool:
        return len(self.library.deletions) > self._older_deletions

    def _show(
        self, snapshot: Snapshot, form: MapSettings, *, with_form_step: bool = False, shows_seed: bool = False
    ) -> None:
        self._take_name(snapshot.work)
        if not (earlier := self.result):  # Undo never leads back to an empty window.
            self.history.start_over(Step(form, snapshot))
            self._arrive(None, shows_seed=shows_seed)
            return
        self._record(Step(form, snapshot), replaces_last=with_form_step and self._is_form_step(), shows_seed=shows_seed)
        loses_writing = earlier.zone_map.writing.is_handwork and earlier.zone_map.writing != snapshot.zone_map.writing
        is_work_replaced = (earlier.zone_map.edited or loses_writing) and self.autosave.needs_draft(earlier)
        where = "Undo brings back your edited map." if self.unkept_work else _IN_DRAFTS
        self.services.say(where if is_work_replaced else "")

    def _is_form_step(self) -> bool:
        """Whether the last step changed only the form."""
        return self.history.can_move(-1) and self.history.steps[self.history.position - 1].result is self.result

    def _start_edit(
        self, change: Change, then: Edited = do_nothing, title: str = _EDITING, *, with_form_step: bool = False
    ) -> None:
        if not (earlier := self.result):
            return

        def work(progress: Progress) -> Snapshot:
            zone_map = change(earlier.zone_map, progress)
            return earlier if zone_map == earlier.zone_map else Snapshot.of(zone_map, earlier.work)

        def done(snapshot: Snapshot) -> None:
            if snapshot is not earlier:
                self._stop_rolling()  # The edit is newer than any map still growing, which would not have its locks.
            if zone_ids := lost_writing(earlier.zone_map, snapshot.zone_map):
                self.writing_would_be_lost.emit(zone_ids, partial(self.edits.then, partial(accept, snapshot)))
            else:
                accept(snapshot)

        def accept(snapshot: Snapshot) -> None:
            if self.result is not earlier:  # Another edit came in while the user was being asked.
                self._start_edit(change, then, title)
                return
            if snapshot is not earlier:
                self._record(Step(self.form, snapshot), replaces_last=with_form_step and self._is_form_step())
                self.services.say("")
            then(earlier.zone_map, snapshot.zone_map)

        self.edits.run(title, work, done)

    def _follow_library(self) -> None:
        self._older_deletions = min(self._older_deletions, len(self.library.deletions))
        if self.result:
            self._take_name(self.result.work)
            self._recognise(self.result.work)
        self._announce()

    def _recognise(self, work: MapIdentity) -> None:
        entry = entry_of(work, self.library)
        if entry and work.saved_as and entry.revision != work.saved_as.revision:
            store = self.library.store
            self.services.jobs.start(
                "", lambda _: recognise(work, store), lambda _: self._announce(), queue=LIBRARY_QUEUE
            )

    def _take_name(self, work: MapIdentity) -> None:
        if entry := entry_of(work, self.library):
            # A name that only repeats the ID must not follow the map into another save.
            work.name = "" if entry.name == usual_name("map", entry.id) else entry.name

    def _arrive(self, earlier: Snapshot | None, *, shows_seed: bool = False) -> None:
        self._older_deletions = len(self.library.deletions)
        super()._arrive(earlier, shows_seed=shows_seed)
        if self.result and (not earlier or earlier.work is not self.result.work):
            self._recognise(self.result.work)

    def _selectable(self, keys: frozenset[int]) -> frozenset[int]:
        return keys.intersection(self.result.art.zones if self.result else ())

    def _left(self, earlier: Snapshot) -> None:
        # Where Undo has left it, its edits can still be redone, so it is their last state that counts.
        last = self.history.last_of(earlier.work)
        left = last.result if last and last.result else earlier
        self.autosave.note_left(left, lives_on=self.result is not None and left.is_carried_over_to(self.result))

    def _keep_result(self) -> None:
        if self.result:
            self.autosave.keep(self.result)
