"""The Zone map tab: joins the form, the picture, the zones and the saved maps."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabWidget

from app.exporting import ExportFormat
from app.services.history import History
from app.widgets.actions import Command
from app.widgets.controls import column, panel
from app.widgets.dialogs import tell
from app.widgets.tab import Context, GeneratorTab
from app.zones.canvas.map_canvas import MapCanvas
from app.zones.canvas.plot_view import ZOOM_STEP
from app.zones.canvas.zones_panel import ZonesPanel
from app.zones.export.dialogs import ask_page_options, ask_picture_options
from app.zones.export.formats import MAP_FILE, MAP_FORMATS
from app.zones.export.request import MapExport, MapOptions
from app.zones.form.map_form import MapForm
from app.zones.library.panel import LibraryPanel
from app.zones.saving import Saver
from app.zones.sheet import Sheet
from app.zones.workbench import Workbench
from engine.errors import GroundplanError, Problem, SettingsError
from engine.progress import Progress
from engine.storage.library import usual_name
from engine.zones.formats.map_code import map_code, read_map_code, why_no_code
from engine.zones.formats.map_json import read_named_map
from engine.zones.formats.settings_json import settings_from_json, settings_to_json
from engine.zones.grids import Indices
from engine.zones.growth.generate import generate_around, generate_map, growth_order, request_problems
from engine.zones.locks import NOTHING_KEPT
from engine.zones.settings import MapSettings, find_problems

LANE = "zones"
_REPLAY_LANE = "replay"
_LIVE_DELAY_MS = 150
# A form that asks for more would keep the window empty for seconds at each start.
_QUICK_PLOTS = 150_000


class ZoneMapTab(GeneratorTab[Sheet]):
    def __init__(self, context: Context) -> None:
        super().__init__(context, LANE, History(Sheet.size_in_bytes))
        try:
            settings = settings_from_json(context.preferences.get("zones.form", dict[str, object]()))
        except GroundplanError:
            settings = MapSettings()
        self.form = MapForm(context, self.seed, settings)
        self.canvas, self.zones, self.library = MapCanvas(context.actions), ZonesPanel(), LibraryPanel(context)
        self.workbench = Workbench(context, self.history, self.canvas, self.zones)
        self.saver = Saver(context, self.library)
        self._shown_lineage: object = None
        self.side = QTabWidget()
        self.side.tabBar().setAccessibleName("Side panel")
        self.side.setTabToolTip(self.side.addTab(self.library, "Saved maps"), "The maps that you have saved")
        self.side.setTabToolTip(self.side.addTab(self.zones, "Zones"), "The zones of the map on screen")
        side_width = self.fontMetrics().horizontalAdvance("00Commercial0,000  Zone max size") + 98
        self.lay_out(self.form, self.canvas, panel(column(self.side, margin=(0, 3, 0, 0)), "card"), side_width)
        self.form.live.setChecked(context.preferences.get("zones.live", False))
        self.canvas.show_patterns(context.preferences.get("zones.patterns", False))
        self._live_timer = QTimer(self, singleShot=True, interval=_LIVE_DELAY_MS)
        self._connect()
        self._show_first_map(settings)

    def _show_first_map(self, settings: MapSettings) -> None:
        if min(settings.area_cap, sum(kind.total_max_size for kind in settings.types)) <= _QUICK_PLOTS:
            self.generate()
            return

        def show(sheet: Sheet) -> None:
            self.add_step(sheet)
            self.context.say("This is a sample at the default size. Generate grows the large map of the form.")

        self.context.jobs.start("", lambda _: Sheet.of(generate_map()), show, lane=LANE)

    def _connect(self) -> None:
        self.form.changed.connect(self._form_changed)
        self.form.live.toggled.connect(self._form_changed)
        self.seed.edited.connect(self._form_changed)
        self._live_timer.timeout.connect(self._update_live)
        self.form.generate_asked.connect(self.generate)
        self.form.save_asked.connect(self.save)
        self.form.presets.chosen.connect(self._use_preset)
        self.form.types.restyled.connect(self.workbench.restyle)
        self.workbench.edited.connect(self._add_edit)
        self.workbench.selection_changed.connect(self.changed)
        self.workbench.zone_clicked.connect(lambda: self.side.setCurrentWidget(self.zones))
        self.canvas.pointed_at.connect(self.context.say)
        self.canvas.replay.close_asked.connect(self._toggle_replay)
        self.saver.saved.connect(lambda: self.side.setCurrentWidget(self.library))
        self.library.open_asked.connect(self.open_saved)
        self.library.entries_changed.connect(self._follow_library)

    def commands(self) -> dict[str, Command]:
        sheet, view = self.history.current, self.canvas.view
        own = {
            "save": Command(self.save, sheet is not None),
            "export_all": Command(self.library.export_all, bool(self.library.entries)),
            "zoom_in": Command(lambda: view.zoom(ZOOM_STEP)),
            "zoom_out": Command(lambda: view.zoom(1 / ZOOM_STEP)),
            "fit": Command(view.fit),
            "patterns": Command(self._toggle_patterns, is_checked=view.patterns),
            "replay": Command(self._toggle_replay, sheet is not None, not self.canvas.replay.isHidden()),
        }
        if self.library.has_just_deleted:
            own["back"] = Command(self.library.undo.button.click, text="&Undo delete")
        return super().commands() | self.workbench.commands() | own

    def remember(self) -> None:
        super().remember()
        settings, sheet = self.form.settings(), self.history.current
        if sheet and find_problems(settings):
            settings = sheet.zone_map.settings
        self.context.preferences.set("zones.form", settings_to_json(settings))
        self.context.preferences.set("zones.live", self.form.live.isChecked())
        self.context.preferences.set("zones.patterns", self.canvas.view.patterns)

    def restore_defaults(self) -> None:
        self.seed.restore("")
        self.form.live.setChecked(False)
        self._use_preset(MapSettings())

    def display(self, step: Sheet, *, fill_form: bool) -> None:
        earlier, zone_map = self.canvas.art, step.zone_map
        # An edit, or its undoing, leaves the view and the selection where they are.
        is_same_map = bool(
            earlier and (earlier.zone_map.seed, len(earlier.grid)) == (zone_map.seed, len(zone_map.grid))
        )
        is_edit = is_same_map and self._shown_lineage is step.lineage
        self._shown_lineage, self.library.has_just_deleted = step.lineage, False
        self.context.jobs.cancel_lane(_REPLAY_LANE)
        self.canvas.show_art(step.art, refit=not is_edit)
        self.zones.show_map(zone_map)
        self.workbench.select(self.workbench.selected if is_edit else frozenset())
        self.saver.note_shown(step)
        if fill_form and not (is_edit and earlier and earlier.zone_map.settings == zone_map.settings):
            self._live_timer.stop()
            self.form.show_settings(zone_map.settings)
        if not is_edit or zone_map.settings == self.form.settings():
            self.form.types.link_to_map()
        self.seed.follow(zone_map.seed, even_if_kept=fill_form)
        self._check_form()
        self._follow_library()

    def step(self, by: int) -> None:
        self.workbench.after_edits(partial(super().step, by))

    def generate(self) -> None:
        self.workbench.after_edits(lambda: self._grow(self.seed.wanted()))

    def open_code(self, code: str) -> None:
        settings, seed = read_map_code(code)
        self._load("Growing the map", lambda progress: Sheet.of(generate_map(settings, seed, progress=progress)))

    def open_file(self, path: Path) -> None:
        def read(_: Progress) -> Sheet:
            zone_map, name = read_named_map(path)
            return Sheet.of(zone_map, name or path.stem, is_on_disk=True)

        self._load("Opening the map", read)

    def open_saved(self, map_id: int) -> None:
        def read(_: Progress) -> Sheet:
            zone_map, entry = self.library.store.load(map_id)
            return Sheet.of(zone_map, entry.name, map_id)

        if (sheet := self.history.current) and sheet.saved_id == map_id:
            self.context.jobs.cancel_lane(LANE)
            self.form.show_settings(sheet.zone_map.settings)
            self.display(sheet, fill_form=True)
        else:
            self._load("Loading the map", read)

    def save(self) -> None:
        self.workbench.after_edits(lambda: self.saver.save([self.history.current] if self.history.current else []))

    def copy_code(self) -> None:
        if not (sheet := self.history.current):
            return
        if reason := why_no_code(sheet.zone_map):
            tell(self, "This map has no code", reason, [("Export a map file…", lambda: self.export(MAP_FILE))])
        else:
            self.share_code(map_code(sheet.zone_map))

    def export_formats(self) -> Sequence[ExportFormat[MapExport]]:
        return MAP_FORMATS

    def export(self, export_format: ExportFormat[MapExport], *, is_print: bool = False) -> None:
        if not (sheet := self.history.current):
            return
        export = MapExport(sheet.zone_map, sheet.name, MapOptions(self.canvas.view.patterns))
        write = partial(self.write_file, export_format, name=sheet.name or f"map {sheet.zone_map.seed}")
        if export_format.has_pages:
            ask_page_options(self, self.context, export, write, is_export=not is_print)
        elif export_format.options:
            ask_picture_options(self, export, export_format.label, "plot_pixels" in export_format.options, write)
        else:
            write(export)

    def _check_form(self) -> list[Problem]:
        problems = request_problems(
            self.form.settings(), self.history.current.kept if self.history.current else NOTHING_KEPT
        )
        self.form.show_problems(problems)
        return problems

    def _form_changed(self) -> None:
        if not self._check_form() and self.form.live.isChecked():
            self._live_timer.start()

    def _update_live(self) -> None:
        def update() -> None:
            sheet, seed = self.history.current, self.seed.current()
            if sheet and (sheet.zone_map.settings, sheet.zone_map.seed) == (self.form.settings(), seed):
                self.context.jobs.cancel_lane(LANE)
            elif not self._check_form():
                self._grow(seed)

        # A name is half typed until its field is left, and then renames the type on the map as it is.
        if not self.form.types.is_renaming():
            self.workbench.after_edits(update)

    def _use_preset(self, settings: MapSettings) -> None:
        self.form.show_settings(settings)
        if not self._check_form():
            self.generate()

    def _grow(self, seed: str | None) -> None:
        if problems := self._check_form():
            tell(self, "These settings cannot work", SettingsError(problems))
            return
        settings, sheet = self.form.settings(), self.history.current

        def grow(progress: Progress) -> Sheet:
            if sheet and sheet.kept.zones:
                return sheet.followed_by(generate_around(sheet.kept, settings, seed, progress)[0])
            return Sheet.of(generate_map(settings, seed, progress=progress))

        self.context.jobs.start("Growing the map", grow, self._add_result, lane=LANE)

    def _load(self, title: str, work: Callable[[Progress], Sheet]) -> None:
        show = partial(self._add_result, fill_form=True)
        self.workbench.after_edits(lambda: self.context.jobs.start(title, work, show, lane=LANE))

    def _add_result(self, sheet: Sheet, *, fill_form: bool = False) -> None:
        def add() -> None:
            earlier = self.history.current
            self.add_step(sheet, fill_form=fill_form)
            if earlier and earlier.zone_map.edited and earlier.is_unsaved_work:
                self.context.say("This replaced your edited map. Undo brings it back.")
            elif earlier and not fill_form and earlier.zone_map == sheet.zone_map:
                self.say_repeated()

        self.workbench.after_edits(add)

    def _add_edit(self, sheet: Sheet) -> None:
        # The edit is newer than any map still growing, which would not have its locks.
        self.context.jobs.cancel_lane(LANE)
        self.add_step(sheet)

    def _follow_library(self) -> None:
        if sheet := self.history.current:
            entry = self.library.entries.get(sheet.saved_id or 0)
            if entry:  # A name that only repeats the ID must not follow the map into another save.
                sheet.name = "" if entry.name == usual_name(entry.id) else entry.name
            self.canvas.show_origin(f"Saved with the ID {entry.id}" if entry else "Not saved")
            self.library.mark_current(sheet.saved_id)
        self.changed.emit()

    def _toggle_patterns(self) -> None:
        self.canvas.show_patterns(not self.canvas.view.patterns)
        self.changed.emit()

    def _toggle_replay(self) -> None:
        if not (art := self.canvas.art):
            return

        def play(order: Indices) -> None:
            self.canvas.replay.start(art, order)
            self.changed.emit()

        if not self.canvas.replay.isHidden():
            self.canvas.show_art(art, refit=False)
        elif art.zone_map.edited:
            tell(self, "This map has no replay", "It was edited by hand. Undo the edits to watch it grow.")
        else:
            self.context.jobs.start(
                "Preparing the replay", partial(growth_order, art.zone_map), play, lane=_REPLAY_LANE
            )
        self.changed.emit()
