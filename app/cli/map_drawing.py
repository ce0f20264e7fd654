"""Gives a map the drawing that the flags and its preset ask for, and its town if the output holds one."""

from argparse import Namespace
from dataclasses import replace

from app.cli.idle_flags import note_idle_if_given
from app.cli.progress_bar import ProgressBar
from app.cli.streams import print_notes
from app.exporting import ExportFormat
from app.zones.export.request import MapExport
from engine.errors import GroundplanError
from engine.zones.appearance import PLOTS, REALM, SCALE_BAR, STYLES, TOWN, Drawing, name_set_key
from engine.zones.editing.annotate import with_drawing
from engine.zones.formats.map_json import MAP_SUFFIX
from engine.zones.formats.presets import Preset
from engine.zones.naming.sets import check_set
from engine.zones.writing_rules import BATTLE_MAP_REACH
from engine.zones.zone_map import ZoneMap

# Each flag, and the field of `Drawing` that it sets.
_FLAGS = {
    "style": "style",
    "theme": "theme",
    "surround": "surround",
    "wall": "has_wall",
    "river": "has_river",
    "feet": "in_feet",
    "plot_length": "plot_length",
    "kilometres": "in_kilometres",
}
# Scripts written for version 2.0.0 count on getting Plots from the presets that still give its maps.
_PRESETS_IN_PLOTS = (
    "Standard",
    "Village battle mat",
    "Dense city",
    "Harbour town",
    "Archipelago",
    "Edge to edge",
    "Four-player board",
)
_MAP_FILES = (MAP_SUFFIX, ".json")
# These hold the town's shapes in any style.
_TOWN_FILES = (".geojson", ".tmx")


def preset_drawing(preset: Preset) -> Drawing:
    drawing = Drawing().with_changes(preset.drawing)
    is_old = not preset.path and preset.name in _PRESETS_IN_PLOTS
    return replace(drawing, style=PLOTS, has_grid=False) if is_old else drawing


def drawn_as_asked(
    zone_map: ZoneMap,
    options: Namespace,
    export_format: ExportFormat[MapExport] | None,
    bar: ProgressBar,
    *,
    usual: Drawing | None = None,
    is_first: bool = True,
) -> ZoneMap:
    """What no flag sets comes from `usual`, or else from the map. Only the first map of a run gets notes on flags."""
    given = {name: value for flag, name in _FLAGS.items() if (value := getattr(options, flag)) is not None}
    usual = usual or zone_map.drawing
    if options.area and export_format and "area" in export_format.options:
        _check_area(zone_map, options)
        given["style"] = TOWN
    drawing = replace(usual.in_era(options.era or usual.era), **given)
    if options.names is not None:
        check_set(key := name_set_key(options.names))
        drawing = drawing.with_name_set(key)
    elif is_first and drawing.names != zone_map.drawing.names:  # A preset has brought its set.
        check_set(drawing.name_set)
    drawn = with_drawing(zone_map, drawing)
    suffix, is_picture = (export_format.suffix, export_format.is_picture) if export_format else ("", False)
    is_stored = getattr(options, "save", False) or options.json or suffix in _MAP_FILES
    shows_town = suffix in _TOWN_FILES or (is_picture and drawn.drawing.style == TOWN)
    if is_first and not is_stored:
        _note_idle_flags(options, drawn.drawing, export_format, shows_town=shows_town)
    if not (is_stored or shows_town) or not (zone_map.town or drawn.drawing.style == TOWN):
        return drawn
    from engine.zones.editing.town import after_edit  # It is slow to import, and Plots does without it.

    drawn = after_edit(zone_map, drawn, bar.next_stage(0.7 if export_format else 1))
    _note_what_the_town_lacks(zone_map, drawn, options)
    return drawn


def _check_area(zone_map: ZoneMap, options: Namespace) -> None:
    if options.style not in (None, TOWN):
        raise GroundplanError(f"--area is a part of the Town, so it cannot have --style {options.style}. Drop that.")
    (x, y), extent, reach = options.area.corner, zone_map.shape.extent, BATTLE_MAP_REACH
    if not (-reach <= x <= extent.width + reach and -reach <= y <= extent.height + reach):
        raise GroundplanError(
            f"--area starts at {x:g},{y:g}, far off the map. "
            f"Give X from {-reach} to {extent.width + reach:g}, and Y from {-reach} to {extent.height + reach:g}."
        )


def _note_idle_flags(
    options: Namespace, drawing: Drawing, export_format: ExportFormat[MapExport] | None, *, shows_town: bool
) -> None:
    in_style = f"in the {STYLES[drawing.style]} style"
    in_format = f"on a {export_format.suffix} file" if export_format else "without -o, --save or --json"
    shows_realm = drawing.style == REALM and bool(
        export_format and export_format.is_picture and export_format.suffix != ".tmx"
    )
    if drawing.style == PLOTS:
        note_idle_if_given(options, "--theme", f"{in_style}. Add --style districts, town or realm")
    elif not (export_format and export_format.is_picture):
        note_idle_if_given(options, "--theme", in_format)
    if not shows_realm:
        for flag in ("--plot-length", "--kilometres"):
            note_idle_if_given(options, flag, in_format if drawing.style == REALM else f"{in_style}. Add --style realm")
    if not shows_town:
        reason = f"{in_style}. Add --style town" if export_format and export_format.is_picture else in_format
        for flag in ("--era", "--wall") if shows_realm else ("--era", "--wall", "--river"):
            note_idle_if_given(options, flag, reason)
    if not export_format or "legend" not in export_format.options:  # The legend and the scale bar share the margin.
        note_idle_if_given(options, "--feet", in_format)
    elif drawing.style in (PLOTS, REALM):
        note_idle_if_given(options, "--feet", in_style)
    elif options.tabletop or options.area or SCALE_BAR not in drawing.extras:
        note_idle_if_given(options, "--feet", "on a picture that has no scale bar")


def _note_what_the_town_lacks(old: ZoneMap, new: ZoneMap, options: Namespace) -> None:
    if not new.town:
        return
    if options.wall and new.town.is_modern:
        note_idle_if_given(options, "--wall", "in the modern era")
    elif options.wall and not any(not wall.block for wall in new.town.walls):
        note_idle_if_given(options, "--wall", "on this map, which has too little built land for one")
    if options.river and not new.town.river:
        note_idle_if_given(options, "--river", "on this map, which has no room for one")
    if old.town and old.town.is_edited and not new.town.is_edited:
        print_notes(["The town was built again, so the output lacks the changes made by hand. The original has them."])
