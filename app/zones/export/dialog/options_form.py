"""The options of the export dialog. It shows only those that change the file."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QImageReader
from PySide6.QtWidgets import QComboBox, QWidget

from app.exporting import PAPERS
from app.widgets.controls import (
    STRETCH,
    button,
    check_box,
    column,
    combo_box,
    icon_button,
    label,
    labelled,
    panel,
    plain_caption,
    row,
)
from app.widgets.dialogs import FileChooser
from app.widgets.fields import NumberBox
from app.zones.export import request
from app.zones.export.dialog.purposes import PURPOSES, Purpose
from app.zones.export.formats import PDF, VTT, effective_options
from app.zones.export.request import MapExport, MapOptions
from app.zones.export.tabletops import UNIVERSAL, table_grid, tabletop_of
from engine.errors import GroundplanError
from engine.zones.battle.frame import FEWEST_SQUARES, MOST_SQUARES
from engine.zones.battle.saved import resized
from engine.zones.grid.square_shape import SquareShape

# The choice that brings up a box for a number.
_OTHER = "other"
_SIZES = (
    ("Small, for a chat", 1200),
    ("Usual", None),
    ("Large, to print", request.LARGE_PIXELS),
    ("Huge, for a poster", 8000),
    ("Pixels a plot", _OTHER),
)
_SCALES = (
    ("Fit on one page", None),
    ("Tile: 1 inch plots", request.INCH_MM),
    ("Tile: 25 mm plots", 25.0),
    ("Tile: another size", _OTHER),
)
_CROPS = (("Just the land", request.LAND), ("The whole map", request.WHOLE))
_CHECK_BOXES = {
    "roofs": ("Roofs", "Show the buildings from above, as an overlay. Without it, you see their rooms."),
    "grid_lines": ("Grid lines", "Draw the lines between the plots, or between a tabletop’s squares"),
    "legend": ("Legend", "Say what each zone type looks like"),
    "background": ("Background", "Without it, the sea or the paper is transparent"),
    "ids": ("Zone IDs", "Print each zone’s number on it"),
    "patterns": ("Patterns", "Helps colour-blind players, and grey printers"),
    "secrets": (
        "Secrets",
        "Not for players: add the secret places and markers, and any notes and seed that the file can hold",
    ),
    "markers": ("Markers", "Untick it to leave off every marker and place. The map itself keeps them."),
}
_ORDER = (
    "columns",
    "rows",
    "pixels",
    "plot_pixels",
    "paper",
    "scale",
    "plot_mm",
    "advice",
    "squares",
    "square_pixels",
    "tile_pixels",
    "crop",
)
_LABEL_WIDTH = 48
_FIRST_PLOT_PIXELS, _FIRST_PLOT_MM = 24, 10.0

_NAME_WIDTH, _BUTTON_WIDTH = 86, 104


class OptionsForm(QWidget):
    changed = Signal()

    def __init__(self, files: FileChooser, export: MapExport) -> None:
        super().__init__()
        self.purpose, self.export = PURPOSES[0], export
        # Each new size is cut from this, so that trying sizes does not make the frame wander.
        self._frame_before = export.options.area
        self._numbers = _number_boxes("square" if isinstance(export.play_shape, SquareShape) else "hex")
        self._check_boxes = {name: check_box(*words) for name, words in _CHECK_BOXES.items()}
        self._choices = {
            "pixels": combo_box("Size", "How large the picture is", _SIZES),
            "paper": combo_box("Paper", "The size of paper to print on", ((name, name) for name in PAPERS)),
            "scale": combo_box("Scale", "One page, or many pages at a real plot size to cut and join", _SCALES),
            "crop": combo_box("Show", "Leave out the empty part of the map, or keep it", _CROPS),
        }
        self._image_rows = TileImageRows(files, list(export.full_map.types_by_name()))
        rows: dict[str, QWidget] = {
            **{name: panel(labelled(box.accessibleName(), box, _LABEL_WIDTH)) for name, box in self._choices.items()},
            **{name: panel(labelled(box.accessibleName(), box)) for name, box in self._numbers.items()},
            "advice": label("Print at 100% or “actual size”, then cut at the corner marks.", "soft", wrap=True),
        }
        self._rows = {name: rows[name] for name in _ORDER}
        for name, tick in self._check_boxes.items():
            self._rows[name] = tick
            if name == "secrets":
                words = label("This copy is for the game master.", wrap=True)
                self._rows["secrets_warning"] = panel(row(words, margin=(8, 4, 8, 4)), "warning")
        self._rows["tile_images"] = self._image_rows
        self.setLayout(column(*self._rows.values(), STRETCH, spacing=7))
        for name, tick in self._check_boxes.items():
            tick.clicked.connect(partial(self._ticked, name))
        for name, choice in self._choices.items():
            choice.activated.connect(partial(self._chosen, name))
        for name, number in self._numbers.items():
            number.valueChanged.connect(partial(self._typed, name))
        self._image_rows.changed.connect(lambda: self._change(tile_images=self._image_rows.images))

    @property
    def input_error(self) -> str:
        return next((box.problem for box in self._numbers.values() if box.problem and box.isVisibleTo(self)), "")

    def show_purpose(self, purpose: Purpose, options: MapOptions) -> None:
        self.purpose, self.export = purpose, replace(self.export, options=options)
        _select(self._choices["pixels"], _OTHER if options.plot_pixels else options.pixels)
        _select(self._choices["scale"], options.plot_mm, _OTHER)
        if area := options.area:
            self._show_numbers({"columns": area.columns, "rows": area.rows})
            self._frame_before = area
        self._show_numbers(
            {
                "plot_pixels": options.plot_pixels or _FIRST_PLOT_PIXELS,
                "plot_mm": options.plot_mm or _FIRST_PLOT_MM,
                "tile_pixels": options.tile_pixels or request.USUAL_TILE_PIXELS,
                "squares": options.squares or 1,
                "square_pixels": options.square_pixels or 1,
            }
        )
        self._change()

    def use_number(self, name: str, value: int) -> None:
        self._numbers[name].setValue(value)

    def _ticked(self, name: str, _is_ticked: bool = False) -> None:
        changes = {name: self._check_boxes[name].isChecked()}
        # Whoever asks for the secret markers wants to see markers.
        self._change(**changes, **{"markers": True} if changes.get("secrets") else {})

    def _chosen(self, name: str, _place: int) -> None:
        value = self._choices[name].currentData()
        if name == "scale":
            self._change(plot_mm=self._numbers["plot_mm"].value() if value == _OTHER else value)
        elif name == "pixels" and value == _OTHER:
            self._change(pixels=None, plot_pixels=self._numbers["plot_pixels"].whole())
        elif name == "pixels":
            self._change(pixels=value, plot_pixels=None)
        else:
            self._change(**{name: value})

    def _typed(self, name: str) -> None:
        box = self._numbers[name]
        if name in ("columns", "rows") and self._frame_before:
            columns, rows = self._numbers["columns"].whole(), self._numbers["rows"].whole()
            self._change(area=resized(self._frame_before, columns, rows))
        else:
            self._change(**{name: box.value() if name == "plot_mm" else box.whole()})

    def _change(self, **changes: Any) -> None:
        self.export = export = replace(self.export, options=replace(self.export.options, **changes))
        options = export.options
        ticked = {"grid_lines": export.has_grid_lines, "legend": export.has_legend(is_page=self.purpose.format is PDF)}
        for name, tick in self._check_boxes.items():
            tick.setChecked(ticked[name] if name in ticked else getattr(options, name))
        _select(self._choices["crop"], export.crop)
        _select(self._choices["paper"], options.paper)
        self._image_rows.show_images(options.tile_images)
        self._show_usual_grid()
        shown = self._shown_rows()
        for name, widget in self._rows.items():
            widget.setVisible(name in shown)
        self.changed.emit()

    def _shown_rows(self) -> set[str]:
        if self.purpose.format is VTT and not isinstance(self.export.play_shape, SquareShape):
            return set()  # The export is refused, whatever the options.
        shown = effective_options(self.purpose.format, self.export)
        if "secrets" in shown and self.export.options.secrets:
            shown.add("secrets_warning")
        if self.export.options.area:
            return (shown - {"plot_mm"}) | {"columns", "rows"} | ({"advice"} if "paper" in shown else set())
        if "plot_pixels" in shown:
            shown.add("pixels")
        if "plot_mm" in shown:
            shown |= {"scale", "advice"} if self.export.options.plot_mm else {"scale"}
        boxes = {"plot_pixels": "pixels", "plot_mm": "scale"}
        return shown - {box for box, choice in boxes.items() if self._choices[choice].currentData() != _OTHER}

    def _show_usual_grid(self) -> None:
        """Fills in the squares a plot and the pixels a square, unless the user has set them."""
        if tabletop := UNIVERSAL if self.purpose.format is VTT else tabletop_of(self.export):
            with suppress(GroundplanError):  # The preview says what is wrong.
                grid, options = table_grid(self.export, tabletop), self.export.options
                unset = (name for name in ("squares", "square_pixels") if getattr(options, name) is None)
                self._show_numbers({name: getattr(grid, name) for name in unset})

    def _show_numbers(self, values: Mapping[str, float]) -> None:
        for name, value in values.items():
            with QSignalBlocker(self._numbers[name]):
                self._numbers[name].setValue(value)


def _number_boxes(cell: str) -> dict[str, NumberBox]:
    across = "How far it is across {}, from side to side".format
    return {
        "columns": NumberBox("Squares across", "The battle map’s width", FEWEST_SQUARES, MOST_SQUARES),
        "rows": NumberBox("Squares down", "The battle map’s height", FEWEST_SQUARES, MOST_SQUARES),
        "plot_pixels": NumberBox("Pixels a plot", across("one plot in the picture"), 1, request.MAX_PNG_SIDE),
        "plot_mm": NumberBox(
            "Plot size in mm", across("one plot on paper"), request.MIN_PLOT_MM, request.MAX_PLOT_MM, 1
        ),
        "squares": NumberBox(
            "Squares a plot", "More squares make a house larger beside a token", 1, request.MAX_SQUARES
        ),
        "square_pixels": NumberBox(f"Pixels a {cell}", across(f"one {cell} of the grid"), 1, request.MAX_PNG_SIDE),
        "tile_pixels": NumberBox("Pixels a tile", across("one tile"), request.MIN_TILE_PIXELS, request.MAX_TILE_PIXELS),
    }


def _select(box: QComboBox, value: object, otherwise: object = None) -> None:
    values = [box.itemData(place) for place in range(box.count())]
    wanted = value if value in values else otherwise
    box.setCurrentIndex(values.index(wanted) if wanted in values else 0)


class TileImageRows(QWidget):
    """A row for each zone type, in which the user can choose a picture for its tile in Tiled."""

    changed = Signal()

    def __init__(self, files: FileChooser, names: Sequence[str]) -> None:
        super().__init__()
        self._files, self._names = files, names
        self._images: dict[str, Path] = {}
        self._choosers, self._removers, rows = {}, {}, []
        for name in names:
            chooser = button("", f"Choose a picture for the tiles of {name}", partial(self._choose, name))
            chooser.setAccessibleName(f"Picture for {name}")
            chooser.setFixedWidth(_BUTTON_WIDTH)
            remover = icon_button("close", f"No picture for {name}", "Use its colour", partial(self._remove, name))
            self._choosers[name], self._removers[name] = chooser, remover
            caption = label(self._shortened(name, _NAME_WIDTH))
            rows.append(row(caption, remover, chooser, grow=caption, spacing=2))
        self.setLayout(column(label("Your own pictures", "heading"), *rows))

    @property
    def images(self) -> tuple[tuple[str, Path], ...]:
        return tuple(self._images.items())

    def show_images(self, images: Sequence[tuple[str, Path]]) -> None:
        self._images = dict(images)
        for name in self._names:
            path = self._images.get(name)
            self._choosers[name].setText(
                plain_caption(self._shortened(path.name, _BUTTON_WIDTH - 24)) if path else "Choose…"
            )
            self._removers[name].setVisible(path is not None)

    def _shortened(self, text: str, width: int) -> str:
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, width)

    def _choose(self, name: str) -> None:
        endings = " ".join(f"*.{bytes(each.data()).decode()}" for each in QImageReader.supportedImageFormats())
        self._files.to_open(self, f"Picture for {name}", f"Pictures ({endings})", partial(self._use, name))

    def _use(self, name: str, path: Path) -> None:
        self._images[name] = path
        self.changed.emit()

    def _remove(self, name: str) -> None:
        del self._images[name]
        self.changed.emit()
