"""The form for the next map."""

from dataclasses import replace

from PySide6.QtWidgets import QFrame, QWidget

from app.widgets.controls import (
    STRETCH,
    button,
    check_box,
    column,
    combo_box,
    labelled,
    order_tabs,
    row,
    rule,
    scrolling,
    set_role,
)
from app.widgets.fields import Banner, NumberBox, SeedField, mark_fields, typos_in
from app.widgets.tab import Context
from app.zones.document.handwork import Handwork
from app.zones.document.map_document import MapDocument
from app.zones.form.preset_bar import PresetBar
from app.zones.form.type_list import TypeList
from engine.text.phrases import counted
from engine.zones.settings import LAYOUTS, MAX_SIZE, MapSettings, scaled_to

_PROBLEMS_SHOWN = 2


class MapForm(QFrame):
    def __init__(self, context: Context, document: MapDocument, seed: SeedField) -> None:
        super().__init__()
        self._document = document
        self.size_box = NumberBox("Map size", f"Plots along each side of the map: 1 to {MAX_SIZE}", 1, MAX_SIZE)
        self.occupied = NumberBox("Max occupied area %", "The most of the map that zones may cover", 0, 100, 2)
        layouts = ((text, name) for name, text in LAYOUTS.items())
        self.layout_box = combo_box("Layout", "Start the zones close together, or anywhere on the map", layouts)
        self.types, self.presets = TypeList(), PresetBar(context.services, document)
        self.scale_offer, self.restyle_offer = Banner("info", stacked=True), Banner("info", stacked=True)
        self.problems = Banner("error", stacked=True)
        self.live = check_box("Live update", "Redraw the map as you change the form, with the same seed")
        self.generate_button = button("Generate", "Grow a new map (Ctrl+G)", document.generate, "primary")
        self.save_button = button("Save", "Save the map on screen, or update it (Ctrl+S)", document.save)
        self.save_new_button = button(
            "Save as new", "Keep the saved map as it is, and save this too", lambda: document.save(as_new=True)
        )
        policy = self.save_new_button.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # No button moves under the pointer when it comes and goes.
        self.save_new_button.setSizePolicy(policy)
        # The size that the limits were chosen for.
        self._limits_size = document.form.size
        self._is_syncing = False
        self._fill(document.form)

        indent = self.fontMetrics().horizontalAdvance("Layout") + 4
        for box in (self.size_box, self.occupied):
            box.setMinimumWidth(box.sizeHint().width() + 12)
        fields = column(
            labelled("Preset", self.presets, indent),
            labelled("Map size (plots a side)", self.size_box),
            self.scale_offer,
            labelled("Max occupied area %", self.occupied),
            labelled("Layout", self.layout_box, indent),
            labelled("Seed", seed, indent),
        )
        content = scrolling(column(fields, rule(), self.types, STRETCH, margin=(12, 12, 12, 0), spacing=8))
        buttons = row(self.generate_button, self.save_button, grow=self.generate_button)
        foot = column(
            self.restyle_offer,
            self.problems,
            row(self.live, STRETCH, self.save_new_button),
            buttons,
            margin=(12, 0, 12, 12),
        )
        set_role(self, "card").setLayout(column(content, foot, grow=content))

        self.size_box.valueChanged.connect(lambda: self._edited(self.size_box))
        self.occupied.valueChanged.connect(lambda: self._edited(self.occupied))
        self.layout_box.currentIndexChanged.connect(lambda: self._edited(self.layout_box))
        self.types.changed.connect(self._edited)
        self.types.grew.connect(lambda: order_tabs(self))
        self.live.clicked.connect(document.set_live)
        document.held_back.connect(self._point_at_problem)
        document.changed.connect(self._follow)
        self._follow()

    def settings(self) -> MapSettings:
        percent = round(self.occupied.value(), 2)
        return MapSettings(self.size_box.whole(), percent, self.layout_box.currentData(), self.types.types())

    def _edited(self, field: object) -> None:
        if not self._is_syncing:
            self._is_syncing = True  # The document is told of both before the form follows it.
            self._document.edit_form(self.settings(), field)
            self._document.set_typos(typos_in(self._fields()))
            self._is_syncing = False
            self._follow()

    def _fields(self) -> dict[str, QWidget]:
        return {"size": self.size_box, "max_occupied": self.occupied} | self.types.fields()

    def _follow(self) -> None:
        document = self._document
        if self._is_syncing:
            return
        if self.settings() != document.form or typos_in(self._fields()) != document.typos:
            self._fill(document.form)
        self.live.setChecked(document.is_live)
        self.save_new_button.setVisible(document.saved_id is not None and not document.is_saved)
        self._show_offers()
        self._show_problems()

    def _fill(self, settings: MapSettings) -> None:
        self._limits_size, self._is_syncing = settings.size, True
        self.size_box.setValue(settings.size)
        self.occupied.setValue(settings.max_occupied)
        self.layout_box.setCurrentIndex(self.layout_box.findData(settings.layout))
        self.types.show_types(settings.types)
        self._is_syncing = False

    def _show_offers(self) -> None:
        document, size = self._document, self._document.form.size
        can_scale = size != self._limits_size and 1 <= size <= MAX_SIZE and 1 <= self._limits_size <= MAX_SIZE
        words = f"The limits below suit a map of size {self._limits_size}."
        self.scale_offer.say(words if can_scale else "", f"Scale them to {size}", self._scale)
        words = "These names and colours are for the next map."
        can_restyle = document.can_restyle and not document.is_live
        self.restyle_offer.say(words if can_restyle else "", "Use them on this map too", Handwork(document).restyle)

    def _show_problems(self) -> None:
        problems, of_locks = self._document.form_problems, self._document.lock_problems
        mark_fields(self._fields(), problems or of_locks)
        if of_locks:
            more = f" They pass {counted(len(of_locks) - 1, 'more limit')} too." if of_locks[1:] else ""
            action = "Add it again" if of_locks[0].fields == ("types",) else f"Raise the limit{'s' if more else ''}"
            self.problems.say(of_locks[0].message + more, action, self._raise_limits)
        else:
            self.problems.say("\n".join(problem.message for problem in problems[:_PROBLEMS_SHOWN]))

    def _point_at_problem(self) -> None:
        self.problems.button.setFocus()
        self._document.services.say("No new map yet: see the note above Generate.")

    def _raise_limits(self) -> None:
        self.generate_button.setFocus()
        self._document.raise_limits()

    def _scale(self) -> None:
        self.size_box.setFocus()
        form = self._document.form
        scaled = scaled_to(replace(form, size=self._limits_size), form.size)
        self._limits_size = form.size
        self._document.edit_form(scaled)
        self._show_offers()
