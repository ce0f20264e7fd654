"""The Zone map tab's document: it brings new maps to the screen, by growing the form or by opening one."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QTimer, Signal

from app.services.document import Document
from app.services.services import Services
from app.zones.document.gallery import Gallery
from app.zones.document.open_map import OpenMap
from app.zones.document.snapshot import MapIdentity, Snapshot
from engine.errors import GroundplanError, Problem, SettingsError
from engine.progress import Progress
from engine.storage.drafts import SavedAs
from engine.text.names import name_key
from engine.zones.appearance import PLOTS, TOWN
from engine.zones.editing.annotate import with_drawing
from engine.zones.editing.lock_limits import lock_problems, settings_that_hold
from engine.zones.editing.locks import NOTHING_KEPT, KeptLand
from engine.zones.editing.retyping import renamed_types, restyled, restylings
from engine.zones.editing.whole_zones import blank_map
from engine.zones.formats.map_code import read_map_code
from engine.zones.formats.map_json import read_named_map
from engine.zones.formats.settings_json import settings_from_json, settings_to_json
from engine.zones.growth.generate import generate_around, generate_map
from engine.zones.problems import find_problems
from engine.zones.settings import FAIR, MapSettings
from engine.zones.zone_map import ZoneMap

_LIVE_DELAY_MS = 150
# A form that asks for more would keep a new window empty for seconds.
_QUICK_PLOTS = 150_000


class MapDocument(OpenMap):
    gallery_ready = Signal()
    held_back = Signal()  # Generate was asked for, but the locked zones do not fit the form

    def __init__(self, services: Services) -> None:
        try:
            form = settings_from_json(services.session_folder.values.get("zones.form", dict[str, object]()))
        except GroundplanError:
            form = MapSettings()
        super().__init__(services, form)
        self.is_live: bool = self._recall("live", False)
        self.has_patterns: bool = self._recall("patterns", False)
        self.shows_steering: bool = self._recall("steering", False)
        self.gallery = Gallery(services.jobs, self)
        self._live_timer = QTimer(self, singleShot=True, interval=_LIVE_DELAY_MS)
        self._live_timer.timeout.connect(self._update_live)
        self.edits.run("", lambda _: self.autosave.last_open_map(), self._resume, self._fail_to_resume)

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
    def locks_have_old_names(self) -> bool:
        """Whether the form has renamed the type of a locked zone."""
        if not self.result or self.form_problems:
            return False
        renamed = renamed_types(self.result.zone_map.settings, self.form)
        return any(zone_type.name in renamed for zone_type in self.result.kept.types)

    def edit_form(self, form: MapSettings, field: Hashable = None) -> None:
        earlier = self.form
        super().edit_form(form, field)
        self._follow_live()
        if self.result and not self.is_live and _ground(form) != _ground(earlier):
            is_new = _ground(form) != _ground(self.result.zone_map.settings)
            is_ready = is_new and not self.form_problems and not self.lock_problems
            self.services.say("Press Generate to grow a map with these settings." if is_ready else "")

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
            snapshot.skip_draft()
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

        self.edits.then(lambda: self._roll_new("Growing the map", grow, self._show_opened))

    def open_file(self, path: Path) -> None:
        def read(_: Progress) -> Snapshot:
            zone_map, name = read_named_map(path)
            snapshot = Snapshot.of(zone_map, MapIdentity(name or path.stem))
            snapshot.skip_draft()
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
            return Snapshot.of_draft(self.autosave.drafts.load(digest))

        self._load("Opening the draft", read, lambda shown: shown.work.draft_digest == digest)

    def step(self, by: int) -> None:
        self._live_timer.stop()
        super().step(by)

    def _resume(self, snapshot: Snapshot | None) -> None:
        if snapshot:
            self._show(snapshot, self.form)
        elif min(self.form.area_cap, sum(zone_type.total_max_size for zone_type in self.form.types)) <= _QUICK_PLOTS:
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

        was_board = self.result is not None and self.result.zone_map.settings.layout == FAIR
        self._roll_new("Growing the map", grow, show, is_board=settings.layout == FAIR and not was_board)

    def _roll_new(
        self,
        title: str,
        make: Callable[[Progress], ZoneMap],
        show: Callable[[Snapshot], object],
        *,
        is_board: bool = False,
    ) -> None:
        """The new map is drawn like the one on screen, even if that choice changes while it grows.

        A first fair board is no Town, though, which would turn its players into houses and woods.
        """
        drawing = self.drawing
        own = replace(drawing, style=PLOTS) if is_board and drawing.style == TOWN else drawing

        def arrive(snapshot: Snapshot) -> None:
            if drawing == self.drawing:
                show(snapshot)
            else:
                self._roll_new(title, lambda _: snapshot.zone_map, show)

        self._roll(title, lambda progress: Snapshot.of(with_drawing(make(progress), own)), arrive)

    def _show_opened(self, snapshot: Snapshot) -> None:
        self._live_timer.stop()
        self.typos = []
        earlier = self.result
        self._show(snapshot, snapshot.zone_map.settings, shows_seed=True)
        if earlier:  # Looking at another map gives up nothing, even if that one has the same locks.
            self.autosave.note_left(earlier, lives_on=False)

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

        self.edits.then(start)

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


def _ground(settings: MapSettings) -> tuple[object, ...]:
    """The settings whose change one expects to see at once."""
    return settings.size, settings.shape.height, settings.grid, settings.layout


def _without_looks(settings: MapSettings) -> MapSettings:
    """What decides how a map grows. A type that starts beside another points to it by its number."""
    numbers = {name_key(zone_type.name): str(number) for number, zone_type in enumerate(settings.types)}
    types = (
        replace(
            zone_type, name="", colour="", look="", place=numbers.get(name_key(zone_type.beside or ""), zone_type.place)
        )
        for zone_type in settings.types
    )
    return replace(settings, types=tuple(types))
