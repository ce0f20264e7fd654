"""The form for the next map."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QSignalBlocker, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QWidget

from app.widgets.controls import (
    STRETCH,
    button,
    check_box,
    column,
    combo_box,
    label,
    labelled,
    order_tabs,
    panel,
    plain_tip,
    row,
    rule,
    scrolling,
    set_role,
)
from app.widgets.fields import Banner, NumberBox, SeedField, mark_fields, typos_in
from app.widgets.keys import spelled
from app.widgets.tab import Context
from app.zones.document.map_document import MapDocument
from app.zones.document.zone_commands import ZoneCommands
from app.zones.form.preset_bar import PresetBar
from app.zones.form.type_list import TypeList
from engine.text.phrases import counted
from engine.zones.grid.square_shape import SquareShape
from engine.zones.settings import (
    ANYWHERE,
    BOARD_LAYOUTS,
    GRIDS,
    LAYOUTS,
    MAX_HEXAGON_SIDE,
    MAX_SIZE,
    MapSettings,
    as_hexagon,
    as_rectangle,
    describe_size,
    scaled_from,
)
from engine.zones.symmetry import nearest_symmetric

_PROBLEMS_SHOWN = 2
_MORE_TIP = "Show the map’s height and outline, and each zone type’s start and look"
_FIX_BUTTON_TEXTS = {
    "types": "Add it again",
    "grid": "Go back to that grid",
    "hexagon": "Go back to that outline",
    "layout": "Use Fair shares",
}


class MapForm(QFrame):
    def __init__(self, context: Context, document: MapDocument, seed: SeedField) -> None:
        super().__init__()
        self._document = document
        self.size_box = NumberBox("Map size", f"Plots along each side of the map: 1 to {MAX_SIZE}", 1, MAX_SIZE)
        self.height_box = NumberBox("Map height", f"Rows of plots: 1 to {MAX_SIZE}", 1, MAX_SIZE)
        self.side_box = NumberBox(
            "Hexagon side", f"Plots along each of the six sides: 1 to {MAX_HEXAGON_SIDE}", 1, MAX_HEXAGON_SIDE
        )
        self.hexagon_box = check_box("The map is a hexagon", "Give a map of hexes six equal sides, instead of four")
        self.grid_box = combo_box("Grid", "The shape of the plots", ((text, name) for name, text in GRIDS.items()))
        self.more_button = button(
            "More", _MORE_TIP, lambda: document.show_more_settings(not document.shows_more_settings)
        )
        self.more_button.setCheckable(True)
        self.occupied = NumberBox("Max occupied area %", "The most of the map that zones may cover", 0, 100, 2)
        layouts = ((text, name) for name, text in LAYOUTS.items())
        self.layout_box = combo_box(
            "Layout",
            "Start the zones close together, or anywhere, or share the map out equally or symmetrically",
            layouts,
        )
        self.types, self.presets = TypeList(), PresetBar(context.services, document)
        self.scale_offer, self.restyle_offer = Banner("info", stacked=True), Banner("info", stacked=True)
        self.problems = Banner("error", stacked=True)
        self.unlock_button = button("Unlock all", "Let Generate regrow every zone", ZoneCommands(document).unlock_all)
        self.live = check_box("Live update", "Redraw the map as you change the form, with the same seed")
        self.generate_button = button("Generate", f"Grow a new map ({spelled('Ctrl+G')})", document.generate, "primary")
        self.gallery_button = button(
            "Gallery", f"Pick from many maps ({spelled('Ctrl+Shift+G')})", document.open_gallery
        )
        self.save_button = button("Save", f"Save the map on screen, or update it ({spelled('Ctrl+S')})", document.save)
        self.save_new_button = button(
            "Save as new", "Keep the saved map as it is, and save this too", lambda: document.save(as_new=True)
        )
        policy = self.save_new_button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # No button moves under the pointer when it comes and goes.
        self.save_new_button.setSizePolicy(policy)
        # The shape that the limits were chosen for.
        self._limits_shape = document.form.shape
        self._is_square = True
        self._is_syncing = False
        self._fill(document.form)

        indent = self.fontMetrics().horizontalAdvance("Layout") + 4
        for box in (self.size_box, self.height_box, self.side_box, self.occupied):
            box.setMinimumWidth(box.sizeHint().width() + 12)
        self._size_label = label(buddy=self.size_box)
        self._size_row = panel(row(self._size_label, self.size_box, grow=self._size_label))
        self._side_row = panel(labelled("Hexagon side (plots)", self.side_box))
        self._height_row = panel(labelled("Map height (plots)", self.height_box))
        grid = labelled("Grid", self.grid_box, indent)
        grid.addWidget(self.more_button)
        fields = column(
            labelled("Preset", self.presets, indent),
            self._size_row,
            self._height_row,
            self._side_row,
            self.scale_offer,
            labelled("Max occupied area %", self.occupied),
            labelled("Layout", self.layout_box, indent),
            grid,
            self.hexagon_box,
            labelled("Seed", seed, indent),
        )
        self._scroll = content = scrolling(
            column(fields, rule(), self.types, STRETCH, margin=(12, 12, 12, 0), spacing=8)
        )
        buttons = row(self.generate_button, self.gallery_button, self.save_button, grow=self.generate_button)
        foot = column(
            self.restyle_offer,
            self.problems,
            self.unlock_button,
            row(self.live, STRETCH, self.save_new_button),
            buttons,
            margin=(12, 0, 12, 12),
        )
        set_role(self, "card").setLayout(column(content, foot, grow=content))

        content.verticalScrollBar().valueChanged.connect(self.types.follow_scroll)
        self.size_box.valueChanged.connect(lambda: self._edited(self.size_box))
        self.height_box.valueChanged.connect(lambda: self._edited(self.height_box))
        self.side_box.valueChanged.connect(lambda: self._edited(self.side_box))
        self.hexagon_box.clicked.connect(self._choose_outline)
        self.grid_box.currentIndexChanged.connect(self._choose_grid)
        self.occupied.valueChanged.connect(lambda: self._edited(self.occupied))
        self.layout_box.currentIndexChanged.connect(lambda: self._edited(self.layout_box))
        self.types.changed.connect(self._edited)
        self.types.grew.connect(lambda: order_tabs(self))
        self.types.added.connect(lambda: QTimer.singleShot(0, self, self._scroll_to_end))
        self.live.clicked.connect(document.set_live)
        document.blocked_by_locks.connect(self._point_at_problem)
        document.changed.connect(self._refresh)
        self._refresh()

    def _scroll_to_end(self) -> None:
        """The newest type is there, with the button that adds another."""
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # Or the form would still have its old height.
        bar = self._scroll.verticalScrollBar()
        bar.setValue(bar.maximum())

    def settings(self) -> MapSettings:
        percent = round(self.occupied.value(), 2)
        height = None if self._is_square else self.height_box.whole()
        layout, grid = self.layout_box.currentData(), self.grid_box.currentData()
        hexagon = self.side_box.whole() if self._document.form.hexagon else None
        return MapSettings(self.size_box.whole(), percent, layout, self.types.types(), height, grid, hexagon)

    def _choose_outline(self, is_hexagon: bool) -> None:
        self._change_outline((as_hexagon if is_hexagon else as_rectangle)(self._document.form))

    def _change_outline(self, form: MapSettings) -> None:
        self._document.set_typos([])  # A box that is about to be hidden could not be corrected.
        self._document.edit_form(form)

    def _choose_grid(self) -> None:
        form, grid = self._document.form, self.grid_box.currentData()
        if form.hexagon and grid == SquareShape.kind and not self._is_syncing:  # Squares make no hexagon.
            self._change_outline(replace(as_rectangle(form), grid=grid))
        else:
            self._edited(self.grid_box)

    def _edited(self, field: object) -> None:
        if not self._is_syncing:
            self._is_syncing = True  # The form must not refresh between these two calls.
            self._document.edit_form(self.settings(), field)
            self._document.set_typos(typos_in(self._fields()))
            self._is_syncing = False
            self._refresh()

    def _fields(self) -> dict[str, QWidget]:
        return {
            "size": self.size_box,
            "height": self.height_box,
            "hexagon": self.side_box,
            "grid": self.grid_box,
            "max_occupied": self.occupied,
        } | self.types.fields()

    def _refresh(self) -> None:
        document = self._document
        if self._is_syncing:
            return
        if self.settings() != document.form or typos_in(self._fields()) != document.typos:
            self._fill(document.form)
        self.types.note_grown(document.result.zone_map.types_by_name() if document.result else ())
        self.types.are_players = document.form.layout in BOARD_LAYOUTS
        self._show_more_settings()
        self.live.setChecked(document.is_live)
        self.save_new_button.setVisible(document.saved_id is not None and not document.is_saved)
        self._show_offers()
        self._show_problems()

    def _fill(self, settings: MapSettings) -> None:
        self._limits_shape, self._is_syncing, self._is_square = settings.shape, True, False
        self.size_box.setValue(settings.size)
        self.height_box.setValue(settings.shape.height)
        self.side_box.setValue(settings.shape.hexagon_side)
        self.grid_box.setCurrentIndex(self.grid_box.findData(settings.grid))
        self.occupied.setValue(settings.max_occupied)
        self.layout_box.setCurrentIndex(self.layout_box.findData(settings.layout))
        self.types.show_types(settings.types)
        self._is_syncing = False

    def _show_more_settings(self) -> None:
        """Shows or hides the settings behind More. While they are hidden, the button counts those in use."""
        form, is_shown = self._document.form, self._document.shows_more_settings
        in_force = (form.height is not None or form.hexagon is not None) + sum(
            zone_type.place != ANYWHERE or bool(zone_type.pins) for zone_type in form.types
        )
        in_force += sum(bool(zone_type.look) for zone_type in form.types)
        self.more_button.setChecked(is_shown)
        self.more_button.setText(f"More ({in_force})" if in_force and not is_shown else "More")
        count = f". {counted(in_force, 'such setting')} in use." if in_force else ""
        self.more_button.setToolTip(plain_tip(_MORE_TIP + count))
        self._is_square = form.height is None and not is_shown and not self.height_box.problem
        if self._is_square:
            with QSignalBlocker(self.height_box):
                self.height_box.setValue(form.size)
        self._size_label.setText("Map size (plots a side)" if self._is_square else "Map width (plots)")
        is_hexagon = form.hexagon is not None
        self._size_row.setHidden(is_hexagon)
        self._height_row.setHidden(is_hexagon or self._is_square)
        self._side_row.setVisible(is_hexagon)
        self.hexagon_box.setChecked(is_hexagon)
        self.hexagon_box.setVisible(is_shown)
        self.types.show_more(is_shown)

    def _show_offers(self) -> None:
        document, shape, earlier = self._document, self._document.form.shape, self._limits_shape
        can_scale = (shape.width, shape.height) != (earlier.width, earlier.height)
        words = f"The limits below suit a map of size {describe_size(earlier)}."
        self.scale_offer.say(words if can_scale else "", f"Scale them to {describe_size(shape)}", self._scale)
        words = "These names, colours and looks are for the next map."
        is_offered = document.form_has_new_looks and not document.is_live and not document.lock_problems
        self.restyle_offer.say(
            words if is_offered else "", "Use them on this map too", ZoneCommands(document).use_looks_of_form
        )

    def _show_problems(self) -> None:
        problems, of_locks = self._document.form_problems, self._document.lock_problems
        mark_fields(self._fields(), problems or of_locks)
        self.unlock_button.setVisible(bool(of_locks))
        if of_locks and self._document.locks_have_old_names:
            self.problems.say("A locked zone still has its type’s old name.", "Rename it on this map too", self._rename)
        elif of_locks:
            more = f" They pass {counted(len(of_locks) - 1, 'more limit')}, marked in red." if of_locks[1:] else ""
            action = _FIX_BUTTON_TEXTS.get(of_locks[0].fields[0], f"Raise the limit{'s' if more else ''}")
            self.problems.say(of_locks[0].message + more, action, self._raise_limits)
        elif problems and problems[0].fields[0] == "layout":
            self.problems.say(problems[0].message, "Mend the settings", self._make_symmetric)
        else:
            self.problems.say("\n".join(problem.message for problem in problems[:_PROBLEMS_SHOWN]))

    def _point_at_problem(self) -> None:
        self.problems.button.setFocus()
        self._document.services.say("No new map yet: see the note above Generate.")

    def _raise_limits(self) -> None:
        self.generate_button.setFocus()
        self._document.raise_limits()

    def _make_symmetric(self) -> None:
        self.generate_button.setFocus()
        self._document.edit_form(nearest_symmetric(self._document.form))

    def _rename(self) -> None:
        self.generate_button.setFocus()
        ZoneCommands(self._document).use_looks_of_form()

    def _scale(self) -> None:
        form = self._document.form
        (self.side_box if form.hexagon else self.size_box).setFocus()
        self._document.edit_form(scaled_from(self._limits_shape, form))
        self._limits_shape = form.shape
        self._show_offers()
