"""The Zone map tab's document: growing, opening, editing and saving the map on screen."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal

from app.services.document import Document, Step
from app.services.jobs import do_nothing
from app.services.library import library_of_maps
from app.services.services import Services
from app.zones.document.gallery import Gallery
from app.zones.document.keeper import Keeper
from app.zones.document.saving import Saving, entry_of, is_saved, save
from app.zones.document.snapshot import Snapshot, Work
from engine.errors import GroundplanError, Problem, SettingsError
from engine.progress import Progress
from engine.storage.drafts import SavedAs
from engine.storage.labels import usual_name
from engine.text.names import name_key
from engine.zones.drawing import Drawing
from engine.zones.formats.map_code import read_map_code
from engine.zones.formats.map_json import read_named_map
from engine.zones.formats.settings_json import settings_from_json, settings_to_json
from engine.zones.growth.generate import generate_around, generate_map
from engine.zones.lettering import with_drawing
from engine.zones.locks import NOTHING_KEPT, KeptLand, lock_problems, settings_that_hold
from engine.zones.problems import find_problems
from engine.zones.retyping import restyled, restylings
from engine.zones.settings import MapSettings
from engine.zones.whole_zones import blank_map
from engine.zones.zone_map import ZoneMap

_LIVE_DELAY_MS = 150
# A form that asks for more would keep a new window empty for seconds.
_QUICK_PLOTS = 150_000

Change = Callable[[ZoneMap, Progress], ZoneMap]


class MapDocument(Document[MapSettings, Snapshot]):
    saved = Signal()
    gallery_ready = Signal()
    typing_wanted = Signal()  # Text that is still in a box must be handed over now
    held_back = Signal()  # Generate was asked for, but the locked zones do not fit the form

    def __init__(self, services: Services) -> None:
        try:
            form = settings_from_json(services.desk.values.get("zones.form", dict[str, object]()))
        except GroundplanError:
            form = MapSettings()
        super().__init__(services, "zones", form)
        self.is_live: bool = self._recall("live", False)
        self.has_patterns: bool = self._recall("patterns", False)
        self.shows_steering: bool = self._recall("steering", False)
        self.library = library_of_maps(services, self)
        self.keeper = Keeper(services, self.library, self)
        self.gallery = Gallery(services.jobs, self)
        # The deletions from the library that came before the last step. Undo takes back any later one first.
        self._older_deletions = 0
        # Until there is a map to hold the choice.
        self._first_drawing = Drawing()
        self._live_timer = QTimer(self, singleShot=True, interval=_LIVE_DELAY_MS)
        self._live_timer.timeout.connect(self._update_live)
        self.library.changed.connect(self._follow_library)
        self.keeper.changed.connect(self.changed)
        self.edits.run("", lambda _: self.keeper.last_open_map(), self._resume, self._fail_to_resume)

    @property
    def form_problems(self) -> list[Problem]:
        return self.typos or find_problems(self.form)

    @property
    def lock_problems(self) -> list[Problem]:
        """Why a form that is otherwise sound cannot hold the locked zones."""
        if not self.result or not self.result.kept.zones or self.form_problems:
            return []
        return list(lock_problems(self.form, self.result.kept))

    @property
    def can_restyle(self) -> bool:
        """Whether the form has other names, colours or looks for the types of the map on screen."""
        return bool(self.result and not self.form_problems and restylings(self.result.zone_map.settings, self.form))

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
        return self.keeper.problem

    @property
    def undo_text(self) -> str:
        return "&Undo delete" if self._has_just_deleted() else ""

    def edit_form(self, form: MapSettings, field: Hashable = None) -> None:
        super().edit_form(form, field)
        self._follow_live()

    def type_seed(self, seed: str) -> None:
        super().type_seed(seed)
        self._follow_live()

    def set_live(self, is_live: bool) -> None:
        self.is_live = is_live
        self._announce()
        self._follow_live()

    def set_patterns(self, has_patterns: bool) -> None:
        self.has_patterns = has_patterns
        self._announce()

    def show_steering(self, shows_steering: bool) -> None:
        self.shows_steering = shows_steering
        self._announce()

    def use_preset(self, settings: MapSettings) -> None:
        self.set_typos([])
        super().edit_form(settings)
        self.edits.then(lambda: self._grow(self.wanted_seed, with_form_step=True))

    def restore_defaults(self) -> None:
        self.keeps_seed = self.is_live = False
        self.use_preset(MapSettings())

    def raise_limits(self) -> None:
        try:
            self.edit_form(settings_that_hold(self.form, self._kept))
        except GroundplanError as error:
            self.refused.emit(error)

    def generate(self) -> None:
        self.typing_wanted.emit()
        self.edits.then(lambda: self._grow(self.wanted_seed))

    def open_gallery(self) -> None:
        def start() -> None:
            if self._can_grow():
                self.gallery.request = self.form, self._kept
                self.gallery_ready.emit()

        self.edits.then(start)

    def keep_candidate(self, seed: str) -> None:
        self.seed = seed
        self.edits.then(lambda: self._grow(seed))

    def start_blank(self) -> None:
        def show(snapshot: Snapshot) -> None:
            snapshot.work.expendable.add(snapshot.digest)
            self._show(snapshot, self.form)

        form = self.form
        if problems := self.form_problems:
            self.refused.emit(SettingsError(problems))
        else:
            self.edits.then(lambda: self._roll_new("", lambda _: blank_map(form), show))

    def open_code(self, code: str) -> None:
        settings, seed = read_map_code(code)

        def grow(progress: Progress) -> ZoneMap:
            return generate_map(settings, seed, progress=progress)

        self.typing_wanted.emit()
        self.edits.then(lambda: self._roll_new("Growing the map", grow, self._show_opened))

    def open_file(self, path: Path) -> None:
        def read(_: Progress) -> Snapshot:
            zone_map, name = read_named_map(path)
            snapshot = Snapshot.of(zone_map, Work(name or path.stem))
            snapshot.work.expendable.add(snapshot.digest)
            return snapshot

        self._load("Opening the map", read)

    def open_saved(self, map_id: int) -> None:
        def read(_: Progress) -> Snapshot:
            zone_map, entry = self.library.store.load(map_id)
            snapshot = Snapshot.of(zone_map)
            snapshot.work.saved_as = SavedAs(map_id, entry.revision, snapshot.digest)
            return snapshot

        self._load("Loading the map", read, lambda _: self.is_saved and self.saved_id == map_id)

    def open_draft(self, digest: str) -> None:
        def read(_: Progress) -> Snapshot:
            return Snapshot.of_draft(self.keeper.drafts.load(digest))

        self._load("Opening the draft", read, lambda shown: shown.work.drafted == digest)

    def discard_drafts(self, digests: Collection[str]) -> None:
        for step in self.history.steps:
            if step.result and step.result.digest in digests:
                step.result.work.expendable.add(step.result.digest)
        self.keeper.discard(digests)
        self._announce()

    def edit(self, change: Change, then: Callable[[ZoneMap, ZoneMap], object] = do_nothing) -> None:
        """`then` gets the map before and after, which are the same one if nothing changed."""
        self.edits.then(partial(self._start_edit, change, then))

    def set_drawing(self, drawing: Drawing) -> None:
        """Unlike other edits, it lets a map that is still growing arrive, which is then drawn this way too."""

        def start() -> None:
            if not (earlier := self.result):
                self._first_drawing = drawing
                self._announce()
            elif drawing != self.drawing:
                self.edits.run(
                    "Editing",
                    lambda _: Snapshot.of(with_drawing(earlier.zone_map, drawing), earlier.work),
                    partial(done, earlier),
                )

        def done(earlier: Snapshot, snapshot: Snapshot) -> None:
            if not self.keeper.needs_draft(earlier):  # Another style alone is no reason for a draft.
                snapshot.work.expendable.add(snapshot.digest)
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

        self.typing_wanted.emit()
        self.edits.then(start)

    def can_step(self, by: int) -> bool:
        return super().can_step(by) or (by < 0 and self._has_just_deleted())

    def flush(self) -> None:
        self.typing_wanted.emit()
        super().flush()

    def step(self, by: int) -> None:
        self.typing_wanted.emit()
        self._live_timer.stop()
        if by < 0 and self._has_just_deleted():
            self.library.undelete()
        else:
            super().step(by)

    def _has_just_deleted(self) -> bool:
        return len(self.library.deletions) > self._older_deletions

    def _resume(self, snapshot: Snapshot | None) -> None:
        if snapshot:
            self._show(snapshot, self.form)
        elif min(self.form.area_cap, sum(kind.total_max_size for kind in self.form.types)) <= _QUICK_PLOTS:
            self._grow(self.wanted_seed)
        else:
            self._roll_new("", lambda _: generate_map(), self._show_sample)
        self.library.open_after(self.name)

    def _fail_to_resume(self, error: GroundplanError) -> None:
        self.services.jobs.failed.emit("Bringing back the last map", error)
        self._resume(None)

    def _show_sample(self, snapshot: Snapshot) -> None:
        self._show(snapshot, self.form)
        self.services.say("This is a sample at the default size. Generate grows the large map of the form.")

    @property
    def _kept(self) -> KeptLand:
        return self.result.kept if self.result else NOTHING_KEPT

    def _can_grow(self) -> bool:
        """If not, the user is told why."""
        if problems := self.form_problems:
            self.refused.emit(SettingsError(problems))
        elif problems := self.lock_problems:
            self.held_back.emit()
        return not problems

    def _grow(self, seed: str | None, *, with_form_step: bool = False) -> None:
        """`with_form_step` makes one step of the change to the form and the map that it leads to."""
        if not self._can_grow():
            return
        settings, kept = self.form, self._kept

        def grow(progress: Progress) -> ZoneMap:
            return generate_around(kept, settings, seed, progress)[0]

        def show(snapshot: Snapshot) -> None:
            earlier = self.result
            self._show(snapshot, self.form, with_form_step=with_form_step)
            if earlier and earlier.digest == snapshot.digest:
                self._say_repeated()

        self._roll_new("Growing the map", grow, show)

    def _roll_new(self, title: str, make: Callable[[Progress], ZoneMap], show: Callable[[Snapshot], object]) -> None:
        """For a map that has no drawing of its own."""
        drawing = self.drawing

        def arrive(snapshot: Snapshot) -> None:
            if drawing == self.drawing:
                show(snapshot)
            else:
                self._roll_new(title, lambda _: snapshot.zone_map, show)

        self._roll(title, lambda progress: Snapshot.of(with_drawing(make(progress), drawing)), arrive)

    def _show_opened(self, snapshot: Snapshot) -> None:
        self._live_timer.stop()
        self.typos = []
        earlier = self.result
        self._show(snapshot, snapshot.zone_map.settings, shows_seed=True)
        if earlier:  # Looking at another map gives up nothing, even if that one has the same locks.
            self.keeper.note_left(earlier, lives_on=False)

    def _load(
        self, title: str, work: Callable[[Progress], Snapshot], is_shown: Callable[[Snapshot], bool] = lambda _: False
    ) -> None:
        def start() -> None:
            if (shown := self.result) and is_shown(shown):
                self._stop_rolling()
                self.seed, self.typos = shown.seed, []
                Document.edit_form(self, shown.zone_map.settings)
                self._announce()
            else:
                self._roll(title, work, self._show_opened)

        self.typing_wanted.emit()
        self.edits.then(start)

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
        is_work_replaced = (earlier.zone_map.edited or loses_writing) and self.keeper.needs_draft(earlier)
        self.services.say("Your edited map is in Drafts. Undo also brings it back." if is_work_replaced else "")

    def _is_form_step(self) -> bool:
        return self.history.can_move(-1) and self.history.steps[self.history.position - 1].result is self.result

    def _start_edit(
        self,
        change: Change,
        then: Callable[[ZoneMap, ZoneMap], object] = do_nothing,
        *,
        with_form_step: bool = False,
    ) -> None:
        if not (earlier := self.result):
            return

        def work(progress: Progress) -> Snapshot:
            zone_map = change(earlier.zone_map, progress)
            return earlier if zone_map == earlier.zone_map else Snapshot.of(zone_map, earlier.work)

        def done(snapshot: Snapshot) -> None:
            if snapshot is not earlier:
                self._stop_rolling()  # The edit is newer than any map still growing, which would not have its locks.
                self._record(Step(self.form, snapshot), replaces_last=with_form_step and self._is_form_step())
                self.services.say("")
            then(earlier.zone_map, snapshot.zone_map)

        self.edits.run("Editing", work, done)

    def _follow_live(self) -> None:
        if self.is_live:
            self._live_timer.start()

    def _update_live(self) -> None:
        def update() -> None:
            form, shown = self.form, self.result
            if not self.is_live or self.form_problems:
                return
            if shown and shown.seed == self.seed and _without_looks(shown.zone_map.settings) == _without_looks(form):
                self._stop_rolling()
                self._start_edit(lambda old, _: restyled(old, form), with_form_step=True)
            elif not self.lock_problems:
                self._grow(self.seed, with_form_step=True)

        self.edits.then(update)

    def _follow_library(self) -> None:
        self._older_deletions = min(self._older_deletions, len(self.library.deletions))
        if self.result:
            self._take_name(self.result.work)
        self._announce()

    def _take_name(self, work: Work) -> None:
        if entry := entry_of(work, self.library):
            # A name that only repeats the ID must not follow the map into another save.
            work.name = "" if entry.name == usual_name("map", entry.id) else entry.name

    def _arrive(self, earlier: Snapshot | None, *, shows_seed: bool = False) -> None:
        self._older_deletions = len(self.library.deletions)
        super()._arrive(earlier, shows_seed=shows_seed)

    def _selectable(self, keys: frozenset[int]) -> frozenset[int]:
        return keys.intersection(self.result.art.zones if self.result else ())

    def _left(self, earlier: Snapshot) -> None:
        # Where Undo has left it, its edits can still be redone, so it is their last state that counts.
        last = self.history.last_of(earlier.work)
        left = last.result if last and last.result else earlier
        self.keeper.note_left(left, lives_on=self.result is not None and left.lives_on_in(self.result))

    def _values_to_keep(self) -> dict[str, object]:
        forms = (step.form for step in reversed(self.history.steps[: self.history.position + 1]))
        form = next((form for form in forms if not find_problems(form)), MapSettings())
        own = {
            "form": settings_to_json(form),
            "live": self.is_live,
            "patterns": self.has_patterns,
            "steering": self.shows_steering,
        }
        return super()._values_to_keep() | own

    def _keep_result(self) -> None:
        if self.result:
            self.keeper.keep(self.result, lambda snapshot: self.history.last_of(snapshot.work) is not None)


def _without_looks(settings: MapSettings) -> MapSettings:
    numbers = {name_key(kind.name): str(number) for number, kind in enumerate(settings.types)}
    types = (
        replace(kind, name="", colour="", look="", place=numbers.get(name_key(kind.beside or ""), kind.place))
        for kind in settings.types
    )
    return replace(settings, types=tuple(types))
