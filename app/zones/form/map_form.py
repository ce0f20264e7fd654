"""The zone map's form."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QFrame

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
from app.widgets.fields import Banner, NumberBox, SeedField, mark_fields
from app.widgets.tab import Context
from app.zones.form.preset_bar import PresetBar
from app.zones.form.type_list import TypeList
from engine.errors import Problem
from engine.zones.settings import LAYOUTS, MAX_SIZE, MapSettings, scaled_to

_PROBLEMS_SHOWN = 2


class MapForm(QFrame):
    changed = Signal()
    generate_asked = Signal()
    save_asked = Signal()

    def __init__(self, context: Context, seed: SeedField, settings: MapSettings) -> None:
        super().__init__()
        self.size_box = NumberBox("Map size", f"Plots along each side of the map: 1 to {MAX_SIZE}", 1, MAX_SIZE)
        self.occupied = NumberBox("Max occupied area %", "The most of the map that zones may cover", 0, 100, 2)
        layouts = ((text, name) for name, text in LAYOUTS.items())
        self.layout_box = combo_box("Layout", "Start the zones close together, or anywhere on the map", layouts)
        self.types = TypeList()
        self.presets = PresetBar(context, self.settings)
        self.scale_offer, self.problems = Banner("info", stacked=True), Banner("error")
        self.live = check_box("Live update", "Redraw the map as you change the form, with the same seed")
        self.generate_button = button("Generate", "Grow a new map (Ctrl+G)", self.generate_asked.emit, "primary")
        self.save_button = button("Save", "Add the map on screen to the saved maps (Ctrl+S)", self.save_asked.emit)
        # The size that the limits were chosen for.
        self._limits_size = settings.size
        self.show_settings(settings)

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
        foot = column(self.problems, self.live, buttons, margin=(12, 0, 12, 12))
        set_role(self, "card").setLayout(column(content, foot, grow=content))

        self.size_box.valueChanged.connect(self._edited)
        self.occupied.valueChanged.connect(self._edited)
        self.layout_box.currentIndexChanged.connect(self._edited)
        self.types.changed.connect(self._edited)
        self.types.grew.connect(lambda: order_tabs(self))

    def settings(self) -> MapSettings:
        percent = round(self.occupied.value(), 2)
        return MapSettings(self.size_box.whole(), percent, self.layout_box.currentData(), self.types.types())

    def show_settings(self, settings: MapSettings) -> None:
        """Does not count as a change by the user."""
        self._limits_size = settings.size
        with QSignalBlocker(self):
            self.size_box.setValue(settings.size)
            self.occupied.setValue(settings.max_occupied)
            self.layout_box.setCurrentIndex(self.layout_box.findData(settings.layout))
            self.types.show_types(settings.types)
            self._edited()

    def show_problems(self, problems: Sequence[Problem]) -> None:
        mark_fields({"size": self.size_box, "max_occupied": self.occupied} | self.types.fields(), problems)
        self.problems.say("\n".join(problem.message for problem in problems[:_PROBLEMS_SHOWN]))

    def _edited(self) -> None:
        size = self.size_box.whole()
        self.presets.follow(self.settings())
        if size == self._limits_size or not 1 <= size <= MAX_SIZE:
            self.scale_offer.say("")
        else:
            self.scale_offer.say(
                f"The limits below suit a map of size {self._limits_size}.", f"Scale them to {size}", self._scale
            )
        self.changed.emit()

    def _scale(self) -> None:
        self.size_box.setFocus()
        self.show_settings(scaled_to(replace(self.settings(), size=self._limits_size), self.size_box.whole()))
        self.changed.emit()
