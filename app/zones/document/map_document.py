"""The Zone map tab's document: the form and the map on screen, and the commands that change them."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec

from PySide6.QtCore import QTimer, Signal

from app.services.document import SAME_SEED_MESSAGE, Document, Step
from app.services.jobs import do_nothing
from app.services.services import Services
from app.zones.document import late_town
from app.zones.document.autosave import MapAutosave
from app.zones.document.gallery import Gallery
from app.zones.document.items import is_still_there, shows_item
from app.zones.document.library_link import LibraryLink, SaveResult
from app.zones.document.snapshot import MapIdentity, Snapshot
from engine.errors import GroundplanError, Problem, SettingsError
from engine.progress import Progress, portion
from engine.text.phrases import listed, quoted
from engine.zones.appearance import PLOTS, REALM, TOWN, Drawing
from engine.zones.drawing.text import Subject
from engine.zones.editing.annotate import lost_writing, with_drawing
from engine.zones.editing.lock_limits import lock_problems, settings_that_hold
from engine.zones.editing.locks import NOTHING_KEPT, KeptLand
from engine.zones.editing.retyping import grow_alike, renamed_types, restyled, restylings
from engine.zones.editing.whole_zones import blank_map
from engine.zones.formats.map_code import read_map_code
from engine.zones.formats.map_json import read_named_map
from engine.zones.formats.settings_json import settings_from_json, settings_to_json
from engine.zones.growth.generate import generate_around, generate_map
from engine.zones.problems import find_problems
from engine.zones.settings import BOARD_LAYOUTS, SYMMETRIC, MapSettings
from engine.zones.summary import passed_limits
from engine.zones.zone_map import ZoneMap

P = ParamSpec("P")
MapStep = Step[MapSettings, Snapshot]
MakeMap = Callable[[Progress], ZoneMap]
Change = Callable[[ZoneMap, Progress], ZoneMap]
# Called with the map before and after an edit. They are the same object if nothing changed.
AfterEdit = Callable[[ZoneMap, ZoneMap], object]
OnError = Callable[[GroundplanError], object] | None

_EDITING = "Editing"
_BUILDING_THE_TOWN = "Building the town"
_RENAMING = "Renaming the map"
# Of the progress bar, where a town is built as well.
_GROWTH_SHARE = 0.3
_LIVE_DELAY_MS = 150
# Growing more plots than this at start-up would leave the window empty for seconds.
_QUICK_PLOTS = 150_000


class MapDocument(Document[MapSettings, Snapshot]):
    saved = Signal()
    gallery_ready = Signal()
    battle_map_asked = Signal(int, bool)  # the index of one to show, and whether for printing
    blocked_by_locks = Signal()  # Generate was asked for, but the locked zones do not fit the form
    # An edit would remove zones with names or notes. Carries their IDs, and a function that makes the edit anyway.
    writing_would_be_lost = Signal(object, object)
    # A town that was edited by hand would be built afresh. Carries a function that does it anyway.
    town_edits_would_be_lost = Signal(object)
    remarked = Signal(str)  # what an edit did that the user may not have meant

    def __init__(self, services: Services) -> None:
        values = services.session_folder.values
        try:
            form = settings_from_json(values.get("zones.form", dict[str, object]()))
        except GroundplanError:
            form = MapSettings()
        super().__init__(services, "zones", form)
        self._checked: tuple[MapSettings | None, list[Problem]] = None, []
        self.is_live = values.get("zones.live", False)
        self.has_patterns = values.get("zones.patterns", False)
        self.shows_more_settings = values.get("zones.steering", False)
        self._link = LibraryLink(services, self)
        self.library = self._link.library
        self.autosave = MapAutosave(services, self._link.is_saved, self)
        self.gallery = Gallery(services.jobs, self)
        self._live_timer = QTimer(self, singleShot=True, interval=_LIVE_DELAY_MS)
        # How many of the library's deletions are older than the current undo step.
        self._older_deletions = 0
        # The style that was chosen while there was no map yet.
        self._first_drawing = Drawing()
        # The building, marker, street or river that is selected. While there is one, no zone is.
        self.selected_item: Subject | None = None

        self.seed.edited.connect(self._notify)
        self.seed.typed.connect(self._schedule_live_update)
        self._live_timer.timeout.connect(self._update_live)
        self.library.changed.connect(self._library_changed)
        self._link.revision_checked.connect(self._notify)
        self.autosave.changed.connect(self.changed)
        self.autosave_timer.due.connect(self._write_autosave)
        self.edits.run("", self.autosave.read_last_map, self._resume, self._fail_to_resume)

    # The form, the selection and the view's options

    @property
    def form_problems(self) -> list[Problem]:
        if self._checked[0] is not self.form:  # Every watcher asks, at every change.
            self._checked = self.form, find_problems(self.form)
        return self.typos or self._checked[1]

    @property
    def lock_problems(self) -> list[Problem]:
        """Why a form that is otherwise valid cannot hold the locked zones."""
        if not self._locked_land.zones or self.form_problems:
            return []
        return list(lock_problems(self.form, self._locked_land))

    @property
    def form_has_new_looks(self) -> bool:
        """Whether the form has other names, colours or looks for the types of the map on screen."""
        return bool(self.result and not self.form_problems and restylings(self.result.zone_map.settings, self.form))

    @property
    def locks_have_old_names(self) -> bool:
        """Whether the form has renamed the type of a locked zone."""
        if not self.result or self.form_problems:
            return False
        renamed = renamed_types(self.result.zone_map.settings, self.form)
        return any(zone_type.name in renamed for zone_type in self._locked_land.types)

    @property
    def _locked_land(self) -> KeptLand:
        return self.result.locked_land if self.result else NOTHING_KEPT

    def edit_form(self, form: MapSettings, field: Hashable = None) -> None:
        earlier = self.form
        self._record_form(form, field)
        self._schedule_live_update()
        if self.result and not self.is_live and _geometry(form) != _geometry(earlier):
            is_new = _geometry(form) != _geometry(self.result.zone_map.settings)
            is_ready = is_new and not self.form_problems and not self.lock_problems
            self.services.say("Press Generate to grow a map with these settings." if is_ready else "")

    def use_preset(self, settings: MapSettings, drawing: Mapping[str, Any] | None = None) -> None:
        """`drawing` has the fields of the Drawing that the preset sets."""
        self.set_typos([])
        self._record_form(settings)
        self.edits.then(lambda: self._grow(self.seed.for_next_result, with_form_step=True, preset_drawing=drawing))

    def restore_defaults(self) -> None:
        self.seed.is_kept = self.is_live = False
        self.use_preset(MapSettings())

    def raise_limits(self) -> None:
        try:
            self.edit_form(settings_that_hold(self.form, self._locked_land))
        except GroundplanError as error:
            self.refused.emit(error)

    def select(self, zone_ids: Iterable[int]) -> None:
        self._set_selection(self._on_map(zone_ids), None)

    def select_item(self, item: Subject) -> None:
        self._set_selection(frozenset(), item if self.result and shows_item(self.result.zone_map, item) else None)

    def _set_selection(self, zone_ids: frozenset[int], item: Subject | None) -> None:
        if (zone_ids, item) != (self.selection, self.selected_item):
            self.selection, self.selected_item = zone_ids, item
            self.changed.emit()

    def set_live(self, is_live: bool) -> None:
        self.is_live = is_live
        self._notify()
        self._schedule_live_update()

    def set_patterns(self, has_patterns: bool) -> None:
        self.has_patterns = has_patterns
        self._notify()

    def show_more_settings(self, shows_more_settings: bool) -> None:
        self.shows_more_settings = shows_more_settings
        self._notify()

    def _on_map(self, zone_ids: Iterable[int]) -> frozenset[int]:
        return frozenset(zone_ids).intersection(self.result.art.zones if self.result else ())

    # Growing a new map

    def generate(self) -> None:
        self.edits.then(lambda: self._grow(self.seed.for_next_result))

    def open_gallery(self) -> None:
        def start() -> None:
            if self._check_form():
                self.gallery.request = self.form, self._locked_land
                self.gallery_ready.emit()

        self.edits.then(start)

    def choose_candidate(self, seed: str) -> None:
        self.seed.text = seed
        self.edits.then(lambda: self._grow(seed))

    def start_blank(self) -> None:
        def show(snapshot: Snapshot) -> None:
            snapshot.skip_draft()
            self._show(snapshot, self.form)

        form = self.form
        if problems := self.form_problems:
            self.refused.emit(SettingsError(problems))
        else:
            self.edits.then(lambda: self._make_map("", lambda _: blank_map(form), show))

    def _check_form(self) -> bool:
        """Whether a map can be grown. If not, a signal tells the user why."""
        if problems := self.form_problems:
            self.refused.emit(SettingsError(problems))
        elif problems := self.lock_problems:
            self.blocked_by_locks.emit()
        return not problems

    def _grow(
        self, seed: str | None, *, with_form_step: bool = False, preset_drawing: Mapping[str, Any] | None = None
    ) -> None:
        if not self._check_form():
            return
        settings, locked = self.form, self._locked_land

        def grow(progress: Progress) -> ZoneMap:
            return generate_around(locked, settings, seed, progress)[0]

        def show(snapshot: Snapshot) -> None:
            earlier = self.result
            self._show(snapshot, self.form, with_form_step=with_form_step)
            if earlier and earlier.digest == snapshot.digest:
                self.services.say(SAME_SEED_MESSAGE)
            elif locked.zones and settings.layout == SYMMETRIC:
                self.services.say("On a Symmetric map, a locked zone gives all the others its shape.")

        # A Town or a Realm would draw a board’s players as houses and woods, so the first board starts as Plots.
        was_board = self.result is not None and self.result.zone_map.settings.layout in BOARD_LAYOUTS
        is_first_board = settings.layout in BOARD_LAYOUTS and not was_board
        as_plots = {"style": PLOTS} if is_first_board and self.drawing.style in (TOWN, REALM) else {}
        self._make_map("Growing the map", grow, show, {**as_plots, **(preset_drawing or {})})

    def _make_map(
        self, title: str, make: MakeMap, show: Callable[[Snapshot], object], changes: Mapping[str, Any] | None = None
    ) -> None:
        """The new map gets the drawing of the one on screen, with any `changes` to its fields.

        If the user chooses another drawing while it grows, it gets that.
        """
        chosen, earlier = self.drawing, self.result
        drawing = chosen.with_changes(changes or {})

        def done(snapshot: Snapshot) -> None:
            if chosen == self.drawing:
                show(snapshot)
                return
            left = {
                key: value
                for key, value in (changes or {}).items()
                if getattr(chosen, key) == getattr(self.drawing, key)
            }
            self._make_map(title, lambda _: replace(snapshot.zone_map, town=None), show, left)

        def run(progress: Progress) -> Snapshot:
            share = _GROWTH_SHARE if drawing.style == TOWN else 1
            zone_map = with_drawing(make(portion(progress, 0, share)), drawing)
            old = earlier.zone_map if earlier else None
            return Snapshot.of(late_town.after_generating(old, zone_map, portion(progress, share, 1)))

        self.edits.load(title, run, done)

    def _schedule_live_update(self) -> None:
        if self.is_live:
            self._live_timer.start()

    def _update_live(self) -> None:
        def update() -> None:
            form, shown, seed = self.form, self.result, self.seed.text
            if not self.is_live or self.form_problems:
                return
            if shown and shown.seed == seed and grow_alike(shown.zone_map.settings, form):
                self.edits.cancel_load()
                self._start_edit(lambda old, _: restyled(old, form), with_form_step=True)
            elif not self.lock_problems:
                self._grow(seed, with_form_step=True)

        self.edits.then(update)

    # Opening a map

    def open_code(self, code: str) -> None:
        settings, seed = read_map_code(code)

        def grow(progress: Progress) -> ZoneMap:
            return generate_map(settings, seed, progress=progress)

        self.edits.then(lambda: self._make_map("Growing the map", grow, self._show_opened))

    def open_file(self, path: Path) -> None:
        def read(progress: Progress) -> Snapshot:
            zone_map, name = read_named_map(path)
            snapshot = Snapshot.of_stored(zone_map, MapIdentity(name or path.stem), progress)
            snapshot.skip_draft()
            return snapshot

        self._open("Opening the map", read, lambda _: False)

    def open_saved(self, map_id: int) -> None:
        read = partial(self._link.load, map_id)
        self._open("Loading the map", read, lambda _: self.is_saved and self.saved_id == map_id)

    def open_draft(self, digest: str) -> None:
        def read(progress: Progress) -> Snapshot:
            return Snapshot.of_draft(self.autosave.drafts.load(digest), progress)

        self._open("Opening the draft", read, lambda shown: shown.identity.draft_digest == digest)

    def _open(self, title: str, read: Callable[[Progress], Snapshot], is_open: Callable[[Snapshot], bool]) -> None:
        """A map that is on screen already is not read again, but its settings and seed return to the form."""

        def start() -> None:
            if (shown := self.result) and is_open(shown):
                self.edits.cancel_load()
                self.seed.text, self.typos = shown.seed, []
                self._record_form(shown.zone_map.settings)
                self._notify()
            else:
                self.edits.load(title, read, self._show_opened)

        self.edits.then(start)

    def _show_opened(self, snapshot: Snapshot) -> None:
        self._live_timer.stop()
        self.typos = []
        earlier = self.result
        self._show(snapshot, snapshot.zone_map.settings, replaces_seed=True)
        if earlier:  # It gets its draft even if the opened map has the same locked zones.
            self.autosave.note_replaced(earlier, wants_draft=True)

    # Editing the map on screen

    @property
    def drawing(self) -> Drawing:
        """The style of the map on screen, which the next map gets too."""
        return self.result.zone_map.drawing if self.result else self._first_drawing

    def apply(
        self, title: str, function: Callable[Concatenate[ZoneMap, P], ZoneMap], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Replace the map with `function(map, *args)`, on a worker and as one undo step.

        For example `apply("Moving the label", move_label, zone_id, spot)`. An error is shown under the `title`.
        """
        self.edit(lambda old, _: function(old, *args, **kwargs), title=title)

    def edit(
        self, change: Change, then: AfterEdit = do_nothing, title: str = _EDITING, on_error: OnError = None
    ) -> None:
        """Like `apply`, for an edit that reports progress, has something to do afterwards or shows its own error."""
        self.edits.then(partial(self._start_edit, change, then, title, on_error))

    def edit_text(self, field: Hashable, change: Callable[[ZoneMap], ZoneMap]) -> None:
        """Change a name or a note on the GUI thread, which is quick enough for each key press.

        Changes in one `field` merge into one undo step. Each gets the map as it was before the first of them.
        """

        def start(identity: MapIdentity) -> None:
            history, shown = self.history, self.result
            if not shown or shown.identity is not identity:
                return
            merge = history.current.field == field and history.can_merge
            before = (merge and history.previous and history.previous.result) or shown
            after = before.with_same_land(change(before.zone_map))
            if after.digest == shown.digest:
                return
            if after.digest == before.digest:
                history.drop_last()
                self._step_changed(shown)
            else:
                self._record(Step(self.form, after, field), merge=merge)

        if self.result:
            self.edits.cancel_load()  # Or a map that is still growing would replace the one being typed on.
            self.edits.then(partial(start, self.result.identity))

    def set_drawing(self, drawing: Drawing, *, is_confirmed: bool = False) -> None:
        """Unlike other edits, this does not cancel a map that is still growing."""

        def start() -> None:
            if not (earlier := self.result):
                self._first_drawing = drawing
                self._notify()
            elif drawing != self.drawing:
                builds_town = late_town.needs_new_town(earlier.zone_map, drawing)
                if builds_town and self._has_town_edits and not is_confirmed:
                    self.town_edits_would_be_lost.emit(partial(self.set_drawing, drawing, is_confirmed=True))
                else:
                    renaming = "" if drawing.names_like(self.drawing) else _RENAMING
                    title = _BUILDING_THE_TOWN if builds_town else renaming
                    self.edits.run(title, partial(work, earlier), partial(done, earlier))

        def work(earlier: Snapshot, progress: Progress) -> Snapshot:
            old = earlier.zone_map
            return earlier.with_same_land(late_town.after_edit(old, with_drawing(old, drawing), progress))

        def done(earlier: Snapshot, snapshot: Snapshot) -> None:
            if not self.autosave.needs_draft(earlier):  # Another style alone is no reason for a draft.
                snapshot.skip_draft()
            is_renamed = not drawing.names_like(earlier.zone_map.drawing)
            if is_renamed or (earlier.zone_map.town and earlier.zone_map.town is not snapshot.zone_map.town):
                self._record(Step(self.form, snapshot))
                self.remarked.emit(_side_effects(earlier.zone_map, snapshot.zone_map))
            else:  # It is only shown differently, which must not cost the user what Redo would bring back.
                earlier.identity.originals[snapshot.digest] = earlier.identity.original_of(earlier.digest)
                self.history.insert(Step(self.form, snapshot))
                self._step_changed(earlier)

        self.edits.then(start)

    def suggest_names_afresh(self) -> None:
        """For a name set whose file the user has edited."""
        self.edit(late_town.with_fresh_names, title=_RENAMING)

    def rebuild_town(self) -> None:
        go_on = partial(self.edit, late_town.rebuilt, title=_BUILDING_THE_TOWN)
        self.edits.then(lambda: self.town_edits_would_be_lost.emit(go_on) if self._has_town_edits else go_on())

    @property
    def _has_town_edits(self) -> bool:
        town = self.result and self.result.zone_map.town
        return bool(town and town.is_edited)

    def _start_edit(
        self,
        change: Change,
        then: AfterEdit = do_nothing,
        title: str = _EDITING,
        on_error: OnError = None,
        *,
        with_form_step: bool = False,
    ) -> None:
        if not (earlier := self.result):
            return

        def run(progress: Progress) -> Snapshot:
            zone_map = late_town.after_edit(earlier.zone_map, change(earlier.zone_map, progress), progress)
            return earlier if zone_map == earlier.zone_map else earlier.after_edit(zone_map)

        def done(snapshot: Snapshot) -> None:
            if snapshot is not earlier:
                self.edits.cancel_load()  # A map that is still growing would lack a lock that this edit has set.
            if zone_ids := lost_writing(earlier.zone_map, snapshot.zone_map):
                self.writing_would_be_lost.emit(zone_ids, partial(self.edits.then, partial(accept, snapshot)))
            else:
                accept(snapshot)

        def accept(snapshot: Snapshot) -> None:
            if self.result is not earlier:  # Another edit came in while the user was being asked.
                self._start_edit(change, then, title, on_error)
                return
            if snapshot is not earlier:
                self._record(Step(self.form, snapshot), merge=with_form_step and self._is_form_step())
                self.remarked.emit(_side_effects(earlier.zone_map, snapshot.zone_map))
            then(earlier.zone_map, snapshot.zone_map)

        self.edits.run(title, run, done, on_error)

    # The library

    @property
    def is_saved(self) -> bool:
        return self.result is not None and self._link.is_saved(self.result)

    @property
    def saved_id(self) -> int | None:
        """The ID of the saved map that Save would update."""
        entry = self.result and self._link.entry_of(self.result.identity)
        return entry.id if entry else None

    def save(self, *, as_new: bool = False) -> None:
        def start() -> None:
            if shown := self.result:
                self._link.save(shown, partial(done, shown), as_new=as_new)

        def done(saved: Snapshot, outcome: SaveResult) -> None:
            self.services.say(outcome.message)
            # Undo must reach what Save overwrote, which the history lacks after a restart or from a draft.
            digests = {step.result.digest for step in self.history.steps if step.result}
            if outcome.overwritten and outcome.overwritten.digest not in digests:
                self.history.insert_first(Step(self.form, outcome.overwritten))
            if self.result and self.result.identity is not saved.identity:
                self._map_replaced(saved)
            self._library_changed()
            self.saved.emit()

        self.edits.then(start)

    def _library_changed(self) -> None:
        self._older_deletions = min(self._older_deletions, len(self.library.deletions))
        if self.result:
            self._link.refresh(self.result.identity)
        self._notify()

    # Undo

    @property
    def undoes_deletion(self) -> bool:
        """Whether the user's last action was to delete a saved map, which Undo then takes back first."""
        return len(self.library.deletions) > self._older_deletions

    def can_step(self, by: int) -> bool:
        return self.history.can_move(by) or (by < 0 and self.undoes_deletion)

    def step(self, by: int) -> None:
        def move() -> None:
            if self.history.can_move(by):
                self.edits.cancel_load()
                earlier, self.typos = self.result, []
                self.history.move(by)
                self.services.say("")
                self._step_changed(earlier, replaces_seed=True)

        self._live_timer.stop()
        if by < 0 and self.undoes_deletion:
            self.library.undelete()
        else:
            self.edits.then(move)

    def _show(
        self, snapshot: Snapshot, form: MapSettings, *, with_form_step: bool = False, replaces_seed: bool = False
    ) -> None:
        """Put a new map on screen. `with_form_step` merges it with the change of the form that led to it."""
        if not (earlier := self.result):  # Undo never leads back to an empty window.
            self.history.reset(Step(form, snapshot))
            self._step_changed(None, replaces_seed=replaces_seed)
            return
        self._record(Step(form, snapshot), merge=with_form_step and self._is_form_step(), replaces_seed=replaces_seed)
        loses_writing = earlier.zone_map.writing.is_handwork and earlier.zone_map.writing != snapshot.zone_map.writing
        is_edited = earlier.zone_map.edited or (earlier.zone_map.town and earlier.zone_map.town.is_edited)
        if not ((is_edited or loses_writing) and self.autosave.needs_draft(earlier)):
            self.services.say("")
        elif self.autosave.problem:
            self.services.say("Undo brings back your edited map.")
        else:
            self.services.say("Your edited map is in Drafts. Undo also brings it back.")

    def _is_form_step(self) -> bool:
        """Whether the current step changed only the form."""
        return self.history.previous is not None and self.history.previous.result is self.result

    def _record_form(self, form: MapSettings, field: Hashable = None) -> None:
        if form != self.form:
            self._record(
                Step(form, self.result, field), merge=field is not None and field == self.history.current.field
            )

    def _record(self, step: MapStep, *, merge: bool = False, replaces_seed: bool = False) -> None:
        earlier = self.result
        self.history.add(step, merge=merge)
        self._step_changed(earlier, replaces_seed=replaces_seed)

    def _step_changed(self, earlier: Snapshot | None, *, replaces_seed: bool = False) -> None:
        """Runs after every change of the current step. `earlier` is what was on screen before it."""
        self._older_deletions = len(self.library.deletions)
        shown = self.result
        if earlier and shown and earlier.identity is shown.identity:
            self.selection = self._on_map(self.selection)
            if self.selected_item and not is_still_there(self.selected_item, earlier.zone_map, shown.zone_map):
                self.selected_item = None
        else:
            self.selection, self.selected_item = frozenset(), None
            if shown:
                self.seed.show(shown.seed, replaces_kept=replaces_seed)
                self._link.refresh(shown.identity)
            if earlier:
                self._map_replaced(earlier)
        self._notify()

    def _notify(self) -> None:
        self.autosave_timer.schedule()
        self.changed.emit()

    # Autosave and drafts

    @property
    def autosave_problem(self) -> str:
        return self.autosave.problem

    def discard_drafts(self, digests: Collection[str]) -> None:
        for step in self.history.steps:
            if step.result and step.result.digest in digests:
                step.result.skip_draft()
        self.autosave.discard(digests)
        self._notify()

    def _map_replaced(self, earlier: Snapshot) -> None:
        # Edits that were undone can still be redone, so the draft is of the map's last step.
        last_step = self.history.last_of(earlier.identity)
        last = last_step.result if last_step and last_step.result else earlier
        # Without this, each Generate around a locked zone would add a draft, and bury the ones that matter.
        is_carried_over = self.result is not None and last.is_carried_over_to(self.result)
        self.autosave.note_replaced(last, wants_draft=not is_carried_over)

    def _write_autosave(self) -> None:
        if self.result:
            self.autosave.save(self.result)
        forms = (step.form for step in reversed(self.history.steps[: self.history.position + 1]))
        last_valid_form = next((form for form in forms if not find_problems(form)), MapSettings())
        self.services.save_session_values(
            {
                "zones.seed": self.seed.for_next_result or "",
                "zones.form": settings_to_json(last_valid_form),
                "zones.live": self.is_live,
                "zones.patterns": self.has_patterns,
                "zones.steering": self.shows_more_settings,
            }
        )

    def _resume(self, snapshot: Snapshot | None) -> None:
        def show_sample(sample: Snapshot) -> None:
            self._show(sample, self.form)
            self.services.say("This is a sample at the default size. Generate grows the large map of the form.")

        if snapshot:
            self._show(snapshot, self.form)
        elif min(self.form.area_cap, sum(zone_type.total_max_size for zone_type in self.form.types)) <= _QUICK_PLOTS:
            self._grow(self.seed.for_next_result)
        else:
            self._make_map("", lambda _: generate_map(), show_sample)
        self.library.open_after(self.name)

    def _fail_to_resume(self, error: GroundplanError) -> None:
        self.services.jobs.failed.emit("Bringing back the last map", error)
        self._resume(None)


def _side_effects(old: ZoneMap, new: ZoneMap) -> str:
    """The places that an edit moved or made markers of, and the limits that it passed if they held before."""
    remarks = []
    if new.town is not old.town and (moved := _moved_places(old, new)):
        remarks.append(f"{listed(map(quoted, moved), most=3)} had to move.")
    if new.town is not old.town and (markers := new.writing.markers[len(old.writing.markers) :]):
        names = listed((quoted(marker.label) for marker in markers), most=3)
        one, many = "its ground, and stays as a marker", "their ground, and stay as markers"
        remarks.append(f"{names} lost {one if len(markers) == 1 else many}.")
    if new.edited and new.zones is not old.zones and (passed := passed_limits(new)) and not passed_limits(old):
        remarks.append(f"Edits may pass the limits, and now {passed[0]}.")
    return " ".join(remarks)


def _moved_places(old: ZoneMap, new: ZoneMap) -> list[str]:
    before, after = old.places, new.places
    gone = {place for key, place in before.items() if key not in after}
    return [new.label_of(place) for key, place in after.items() if key not in before and place in gone]


def _geometry(settings: MapSettings) -> tuple[object, ...]:
    """The settings that users expect to change the map at once, though they need Generate."""
    return settings.shape, settings.layout
