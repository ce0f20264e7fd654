"""The one dialog for exporting and printing a map: what it is for, its options, and a preview."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from app.exporting import PAPERS, ExportFormat
from app.painting.pages import usual_paper
from app.services.preferences import Preferences
from app.widgets.controls import (
    STRETCH,
    button,
    column,
    combo_box,
    described,
    icon_button,
    label,
    order_tabs,
    panel,
    row,
    scrolling,
)
from app.widgets.dialogs import Dialog, tell
from app.widgets.fields import Banner
from app.widgets.preview import Preview
from app.widgets.print_dialog import print_pages
from app.widgets.tab import Context
from app.widgets.theme import TOOL_ICON_SIDE, tool_icon
from app.zones.export import request
from app.zones.export.clipboard import copy_picture
from app.zones.export.dialog.options_form import OptionsForm
from app.zones.export.dialog.previews import ExportPreview, build_preview, page_preview
from app.zones.export.dialog.purposes import PURPOSES, Purpose, offered_purposes
from app.zones.export.formats import MAP_FILE, MAP_FORMATS, PNG
from app.zones.export.request import MapExport, MapOptions, TooLargeError
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.text.phrases import counted
from engine.zones.appearance import TOWN
from engine.zones.battle.saved import frame_of, names_of

# The previews' job lane, so that a new one cancels the last, and their queue, so that one thread at a time paints.
_PREVIEWS = "export preview"
_OPTIONS_WIDTH = 226
_ROW_HEIGHT = 30

Write = Callable[[ExportFormat[MapExport], MapExport], object]


class ExportDialog(Dialog):
    """It is for the whole map, or for the battle map with this index. The Map box opens it again for another."""

    frame_changed = Signal(int, object)  # as it closes: the battle map's index, and its frame at the new size
    other_map_chosen = Signal(object)  # a battle map's index, or None for the whole map

    def __init__(
        self,
        parent: QWidget,
        context: Context,
        export: MapExport,
        write: Write,
        *,
        is_print: bool,
        battle_map: int | None = None,
    ) -> None:
        what = "the map" if battle_map is None else "the battle map"
        super().__init__(parent, f"Print {what}" if is_print else f"Export {what}")
        if battle_map is not None:
            area = frame_of(export.full_map.writing.battle_maps[battle_map])
            export = replace(export, options=replace(export.options, area=area))
        self._battle_map = battle_map
        self._context, self._export, self._write, self._is_print = context, export, write, is_print
        self._saved = SavedChoices(context.services.preferences, export)
        self._purposes = self._saved.offered(is_print=is_print)
        self._shown: ExportPreview | None = None
        self._page = 0

        self.purposes, self.form = self._purpose_list(), OptionsForm(context.files, export)
        self.preview, self.description = Preview("Preview"), label(role="soft", wrap=True)
        self._about, self._problem, self._warning = label(role="soft", wrap=True), Banner("error"), Banner("warning")
        self._previous = icon_button("previous", "Previous page", "Preview the page before", lambda: self._turn(-1))
        self._next = icon_button("next", "Next page", "Preview the next page", lambda: self._turn(1))
        self._copy = self.choice_button("Copy picture", lambda: copy_picture(context.services, self.form.export))
        self._print = self.stay_button("Print…", self._choose_printer, is_default=is_print)
        self._save = self.choice_button(
            "Save PDF…" if is_print else "Export…", self._write_file, is_default=not is_print
        )

        self.form.changed.connect(self._refresh)
        self.purposes.currentRowChanged.connect(self._show_purpose)
        self.finished.connect(lambda: context.services.jobs.cancel_lane(_PREVIEWS))
        self.finished.connect(self._keep_frame)
        self._lay_out()
        self.purposes.setCurrentRow(self._purposes.index(self._saved.purpose(is_print=is_print)))
        self.purposes.setFocus()

    def _purpose_list(self) -> QListWidget:
        made = described(QListWidget(), "What it is for", "")
        made.setIconSize(QSize(TOOL_ICON_SIDE, TOOL_ICON_SIDE))
        made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        made.setStyleSheet("QListView { border: none; outline: none; } QListView::item { padding-left: 6px; }")
        for purpose in self._purposes:
            QListWidgetItem(tool_icon(purpose.icon), purpose.label, made).setSizeHint(QSize(0, _ROW_HEIGHT))
        made.setFixedWidth(max(made.fontMetrics().horizontalAdvance(each.label) for each in PURPOSES) + 52)
        return made

    def _map_row(self) -> QWidget:
        """Hidden unless the Town has battle maps."""
        zone_map = self._export.full_map
        names = names_of(zone_map) if zone_map.drawing.style == TOWN else ()
        choices = [("The whole town", None), *((name, index) for index, name in enumerate(names))]
        self.maps = combo_box("Map", "The whole town, or one of its battle maps", choices)
        self.maps.setCurrentIndex(0 if self._battle_map is None else self._battle_map + 1)
        self.maps.activated.connect(self._choose_map)
        made = panel(column(label("Map", buddy=self.maps), self.maps, spacing=3))
        if not names:
            made.hide()
        return made

    def _choose_map(self) -> None:
        if (chosen := self.maps.currentData()) != self._battle_map:
            self.reject()
            self.other_map_chosen.emit(chosen)

    def _keep_frame(self) -> None:
        if (area := self.form.export.options.area) != self._export.options.area:
            self.frame_changed.emit(self._battle_map, area)

    def _lay_out(self) -> None:
        options = scrolling(
            column(self._map_row(), self._about, self.form, margin=(0, 4, 6, 0), spacing=10, grow=self.form)
        )
        options.setFixedWidth(max(_OPTIONS_WIDTH, self.fontMetrics().horizontalAdvance("0" * 28)))
        self.description.setAlignment(Qt.AlignmentFlag.AlignCenter)
        caption = row(self._previous, self.description, self._next, grow=self.description)
        shown = column(self._problem, self._warning, self.preview, caption, grow=self.preview)
        body = row(panel(column(self.purposes, margin=5), "card"), options, shown, spacing=14, grow=shown)
        is_battle_map = self._battle_map is not None
        data = [] if self._is_print or is_battle_map else self._data_buttons()
        close = self.stay_button("Close" if is_battle_map else "Cancel", self.reject)  # A battle map stays.
        buttons = row(*data, STRETCH, self._copy, self._print, self._save, close)
        self._print.hide()
        self.open_with(body, buttons, grow=body, width=1040, height=660)
        order_tabs(self)

    def _data_buttons(self) -> list[QWidget]:
        tip = f"The map itself and no picture, as a {MAP_FILE.suffix} file"
        map_file = button(f"{MAP_FILE.label}…", tip, partial(self._write_data, MAP_FILE))
        data = button("Data", "The plots, the zones or the town, for a spreadsheet or a program", lambda: None)
        data.setMenu(menu := QMenu(self))
        for each in MAP_FORMATS:
            if not each.is_picture and each is not MAP_FILE:
                menu.addAction(f"{each.label}…", partial(self._write_data, each))
        return [map_file, data, label("These two hold the game master’s secrets.", "soft")]

    def _write_data(self, export_format: ExportFormat[MapExport]) -> None:
        self.accept()
        self._write(export_format, self._export)

    def _show_purpose(self, place: int) -> None:
        purpose = self._purposes[place]
        self._copy.setVisible(purpose.format is PNG)
        self._print.setVisible(purpose.format.has_pages)
        self._saved.save_purpose(purpose, is_print=self._is_print)
        now = self.form.export.options  # A battle map keeps its size and its roofs from one purpose to the next.
        self.form.show_purpose(purpose, replace(self._saved.options(purpose), area=now.area, roofs=now.roofs))

    def _refresh(self) -> None:
        self._saved.save_options(self.form.purpose, self.form.export.options)
        self._about.setText(self.form.purpose.description + _secrets_left_out(self.form.export))
        self._page, self._shown = 0, None
        if self.form.input_error:
            self._context.services.jobs.cancel_lane(_PREVIEWS)
            self._refuse(GroundplanError(self.form.input_error))
            return
        self._problem.say("")
        self._warning.say("")
        self._start(partial(build_preview, self.form.purpose, self.form.export))

    def _turn(self, by: int) -> None:
        if self._shown and (pages := self._shown.pages) and 0 <= self._page + by < pages.count:
            self._page += by
            self._start(partial(page_preview, pages, self._page))

    def _start(self, work: Callable[[Progress], ExportPreview]) -> None:
        self.preview.fade()
        if not self._shown:
            self.description.setText("Drawing the preview…")
        self._enable_buttons()
        self._context.services.jobs.start("", work, self._show, self._refuse, lane=_PREVIEWS, queue=_PREVIEWS)

    def _show(self, result: ExportPreview) -> None:
        self._shown, pages = result, None if result.shows_all_pages else result.pages
        self.preview.show_image(result.image)
        self.description.setText(
            f"Page {self._page + 1} of {pages.count}" if pages and pages.count > 1 else result.description
        )
        self._warning.say(result.warning)
        self._enable_buttons()

    def _refuse(self, error: GroundplanError) -> None:
        self.preview.show_image(QImage())
        self.description.setText("")
        self._warning.say("")
        if isinstance(error, TooLargeError):
            self._problem.say(
                str(error), f"Use {error.most:,}", partial(self.form.use_number, "plot_pixels", error.most)
            )
        else:
            self._problem.say(str(error))
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        """Exporting need not wait for the preview, as it makes the same checks itself."""
        pages = self._shown.pages if self._shown else None
        for each in (self._save, self._copy):
            each.setEnabled(self._problem.isHidden())
        self._print.setEnabled(pages is not None)
        pages = None if self._shown and self._shown.shows_all_pages else pages
        for turner, page in ((self._previous, self._page - 1), (self._next, self._page + 1)):
            turner.setVisible(pages is not None and pages.count > 1)
            turner.setEnabled(pages is not None and 0 <= page < pages.count)

    def _write_file(self) -> None:
        try:
            self._write(self.form.purpose.format, self.form.export)
        except GroundplanError as error:  # The file's name needs the grid, which the preview has not refused yet.
            tell(self.parentWidget() or self, "Exporting did not work", error)

    def _choose_printer(self) -> None:
        if self._shown and self._shown.pages:
            # It waits for any preview that is still painting these pages.
            print_pages(self, self._context, self._shown.pages, self._save.click, queue=_PREVIEWS)


def _secrets_left_out(export: MapExport) -> str:
    """A further sentence, for a handout."""
    if export.options.edition != request.HANDOUT or export.options.secrets or export.is_plots:
        return ""
    zone_map = export.full_map
    places = zone_map.places.values() if zone_map.drawing.style == TOWN else ()
    count = sum(each.is_secret for each in zone_map.writing.markers)
    count += sum(each.is_secret or not each.name for each in places)
    return f" It leaves out {counted(count, 'secret place')}." if count else ""


def _whole_number_check(lowest: int, highest: int) -> Callable[[object], bool]:
    return lambda value: type(value) is int and lowest <= value <= highest


# The options that are saved, each with a check of its stored value. Patterns follow the window, and both tabs share
# the paper size. Secrets are never saved: a file that players have seen cannot be taken back.
_CHECKS: dict[str, Callable[[object], bool]] = {
    **dict.fromkeys(("ids", "grid_lines", "legend", "markers", "background"), lambda value: isinstance(value, bool)),
    "crop": lambda value: value in (request.LAND, request.WHOLE),
    "plot_mm": lambda value: isinstance(value, int | float) and request.MIN_PLOT_MM <= value <= request.MAX_PLOT_MM,
    "pixels": _whole_number_check(request.MIN_PNG_SIDE, request.MAX_PNG_SIDE),
    "plot_pixels": _whole_number_check(1, request.MAX_PNG_SIDE),
    "squares": _whole_number_check(1, request.MAX_SQUARES),
    "square_pixels": _whole_number_check(1, request.MAX_PNG_SIDE),
    "tile_pixels": _whole_number_check(request.MIN_TILE_PIXELS, request.MAX_TILE_PIXELS),
}


class SavedChoices:
    """What the dialog remembers in the preferences: the last purpose, and for each the options that were changed."""

    def __init__(self, preferences: Preferences, export: MapExport) -> None:
        self._preferences, self._export = preferences, export
        # Battle maps have choices of their own.
        self._prefix = "battle map " if export.options.area else ""

    def offered(self, *, is_print: bool) -> list[Purpose]:
        return offered_purposes(is_print=is_print, is_battle_map=bool(self._export.options.area))

    def purpose(self, *, is_print: bool) -> Purpose:
        offered = self.offered(is_print=is_print)
        usual = "record" if is_print and self._export.is_plots else ""
        name = self._preferences.get(self._prefix + ("print purpose" if is_print else "export purpose"), usual)
        return next((each for each in offered if each.name == name), offered[0])

    def save_purpose(self, purpose: Purpose, *, is_print: bool) -> None:
        if not is_print:
            self._preferences.set(f"{self._prefix}export purpose", purpose.name)
        if purpose.format.has_pages:
            self._preferences.set(f"{self._prefix}print purpose", purpose.name)

    def options(self, purpose: Purpose) -> MapOptions:
        stored: dict[str, Any] = self._preferences.get(self._key(purpose), {})
        names = purpose.format.options
        kept = {name: stored[name] for name in names if name in _CHECKS and _CHECKS[name](stored.get(name))}
        paper, images = self._preferences.get("paper", ""), self._tile_images()
        types = self._export.full_map.types_by_name() if "tile_images" in purpose.format.options else {}
        return replace(
            self._export.options,
            edition=purpose.edition,
            tabletop=purpose.tabletop,
            paper=paper if paper in PAPERS else usual_paper(),
            tile_images=tuple((name, Path(images[name])) for name in types if isinstance(images.get(name), str)),
            **kept,
        )

    def save_options(self, purpose: Purpose, options: MapOptions) -> None:
        usual = self._export.options
        changed = {name: value for name in _CHECKS if (value := getattr(options, name)) != getattr(usual, name)}
        self._preferences.set(self._key(purpose), changed)
        if purpose.format.has_pages:
            self._preferences.set("paper", options.paper)
        if "tile_images" in purpose.format.options:
            types = self._export.full_map.types_by_name()
            others = {name: path for name, path in self._tile_images().items() if name not in types}
            self._preferences.set("tile images", others | {name: str(path) for name, path in options.tile_images})

    def _tile_images(self) -> dict[str, Any]:
        return self._preferences.get("tile images", {})

    def _key(self, purpose: Purpose) -> str:
        """Each style has its own options, since what suits numbered squares seldom suits a drawn map."""
        return f"{self._prefix}export {purpose.name}, {self._export.full_map.drawing.style}"
