"""Asks how a map's picture or pages should look."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QWidget

from app.painting.pages import Pages
from app.widgets.controls import STRETCH, check_box, combo_box, label, panel, row
from app.widgets.dialogs import Dialog
from app.widgets.fields import Banner, NumberBox
from app.widgets.print_dialog import PrintDialog
from app.widgets.tab import Context
from app.zones.export.pages import map_pages
from app.zones.export.request import (
    MAX_PLOT_MM,
    MAX_PNG_SIDE,
    MIN_PLOT_MM,
    MapExport,
    most_plot_pixels,
    png_plot_pixels,
    png_size,
)
from engine.errors import GroundplanError

_OTHER_SIZE = 0.0
_SCALES = (
    ("Fit on one page", None),
    ("Tile: 1 inch plots", 25.4),
    ("Tile: 25 mm plots", 25.0),
    ("Tile: another plot size", _OTHER_SIZE),
)

Then = Callable[[MapExport], object]


def _look_boxes(export: MapExport) -> tuple[QCheckBox, QCheckBox]:
    patterns = check_box("Patterns", "Helps colour-blind players, and grey printers")
    ids = check_box("Zone IDs", "Print each zone’s number on it")
    patterns.setChecked(export.options.patterns)
    ids.setChecked(export.options.ids)
    return patterns, ids


def ask_picture_options(parent: QWidget, export: MapExport, title: str, has_pixels: bool, then: Then) -> None:
    dialog, size = Dialog(parent, title), export.zone_map.shape.longest_side
    patterns, ids = _look_boxes(export)
    pixels = NumberBox(
        "Pixels a plot", "How far it is across one plot in the picture, from side to side", 1, MAX_PNG_SIDE
    )
    largest = most_plot_pixels(size)
    outcome, problem = label(role="soft"), Banner("error")

    def finish() -> None:
        options = replace(
            export.options, patterns=patterns.isChecked(), ids=ids.isChecked(), plot_pixels=pixels.whole()
        )
        then(replace(export, options=options))

    go = dialog.choice_button("Export…", finish, is_default=True)

    def check() -> None:
        try:
            if pixels.problem:
                raise GroundplanError(pixels.problem)
            width, height = png_size(export.zone_map.shape, png_plot_pixels(size, pixels.whole()))
        except GroundplanError as error:
            problem.say(str(error), f"Use {largest:,}", lambda: pixels.setValue(largest))
        else:
            problem.say("")
            outcome.setText(f"{width:,} × {height:,} pixels")
        outcome.setVisible(problem.isHidden())
        go.setEnabled(problem.isHidden())
        dialog.make_room()

    pixels.valueChanged.connect(check)
    pixels.setValue(png_plot_pixels(size, None))
    check()
    sizing = panel(row(label("Pixels a plot", buddy=pixels), pixels, outcome, STRETCH, spacing=10))
    dialog.open_with(
        sizing, problem, patterns, ids, STRETCH, row(STRETCH, go, dialog.stay_button("Cancel", dialog.reject))
    )
    sizing.setVisible(has_pixels)
    if has_pixels:
        pixels.setFocus()
        pixels.selectAll()


def ask_page_options(parent: QWidget, context: Context, export: MapExport, save_pdf: Then, *, is_export: bool) -> None:
    patterns, ids = _look_boxes(export)
    scale = combo_box("Scale", "One page, or many pages at a real plot size to cut and join", _SCALES)
    length = NumberBox(
        "Plot size in mm", "How far it is across one plot on paper, from side to side", MIN_PLOT_MM, MAX_PLOT_MM, 1
    )
    length.setValue(10)
    other_size = panel(row(label("Plot size in mm", buddy=length), STRETCH, length))
    advice = label("Print at 100% or “actual size”, then cut at the corner marks.", "soft", wrap=True)

    def chosen(paper: str) -> MapExport:
        plot_mm = scale.currentData()
        other_size.setVisible(plot_mm == _OTHER_SIZE)
        advice.setVisible(plot_mm is not None)
        plot_mm = length.value() if plot_mm == _OTHER_SIZE else plot_mm
        options = replace(
            export.options, patterns=patterns.isChecked(), ids=ids.isChecked(), paper=paper, plot_mm=plot_mm
        )
        return replace(export, options=options)

    def plan(paper: str) -> Callable[[], Pages]:
        request, typo = chosen(paper), length.problem if scale.currentData() == _OTHER_SIZE else ""

        def lay_out() -> Pages:
            if typo:
                raise GroundplanError(typo)
            return map_pages(request)

        return lay_out

    dialog = PrintDialog(parent, context, plan, lambda paper: save_pdf(chosen(paper)))
    for signal in (scale.currentIndexChanged, length.valueChanged, patterns.toggled, ids.toggled):
        signal.connect(dialog.refresh)
    dialog.open_for(
        row(label("Scale", buddy=scale), scale, grow=scale), other_size, patterns, ids, advice, is_export=is_export
    )
