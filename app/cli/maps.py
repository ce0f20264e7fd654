"""`groundplan map`, and its flags that stand for the form."""

import re
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from app.cli.idle_flags import note_idle_export_flags, note_repeats
from app.cli.library import opened_library
from app.cli.map_drawing import drawn_as_asked, preset_drawing
from app.cli.map_report import report_map
from app.cli.output import Exporter, refuse_together
from app.cli.progress_bar import ProgressBar
from app.zones.export.formats import MAP_FORMATS
from app.zones.export.request import LAND, MapExport, check_plot_pixels
from engine.errors import GroundplanError
from engine.files.folders import user_folders
from engine.seeds import seed_series
from engine.text.names import name_key, tidy
from engine.text.numbers import parse_whole
from engine.text.phrases import did_you_mean, listed, quoted
from engine.zones.appearance import PLOTS
from engine.zones.editing.locks import NOTHING_KEPT
from engine.zones.formats.map_code import read_map_code
from engine.zones.formats.map_json import read_named_map
from engine.zones.formats.presets import BUILT_IN_PRESETS, Preset, load_presets
from engine.zones.grid.hex_shape import HexShape
from engine.zones.grid.shape import Plot
from engine.zones.grid.square_shape import SquareShape
from engine.zones.growth.batch import generate_many
from engine.zones.looks import look_of, suited_colour
from engine.zones.players import next_player
from engine.zones.problems import check_settings
from engine.zones.settings import (
    BOARD_LAYOUTS,
    MAX_HEXAGON_SIDE,
    MAX_SIZE,
    TYPE_LIMITS,
    MapSettings,
    ZoneType,
    spelled_place,
)
from engine.zones.zone_map import ZoneMap

if TYPE_CHECKING:
    from engine.storage.library import MapLibrary

_SETTING_FLAGS = ("preset", "size", "hexagon", "grid", "max_occupied", "layout", "zone", "place", "pin")


def run_map(options: Namespace) -> None:
    exporter = Exporter(options.output, MAP_FORMATS, options.count or 1) if options.output else None
    note_idle_export_flags(options, MAP_FORMATS)
    if not options.save:
        _make_maps(options, exporter, None)
        return
    with opened_library(options.count or 1) as library:
        _make_maps(options, exporter, library)


def _maps(options: Namespace, exporter: Exporter[MapExport] | None, bar: ProgressBar) -> Iterator[tuple[ZoneMap, str]]:
    """Each with its name, and drawn as the flags say."""
    export_format = exporter.format if exporter else None
    if options.source:
        refuse_together(options, "--from", (*_SETTING_FLAGS, "seed", "count", "code"))
        zone_map, name = read_named_map(options.source)
        yield drawn_as_asked(zone_map, options, export_format, bar), name
        return
    preset = Preset("", MapSettings()) if options.preset is None else _preset(options.preset)
    settings, seed, drawing = _settings_from_flags(preset.settings, options), options.seed, preset_drawing(preset)
    if options.code is not None:
        refuse_together(options, "--code", (*_SETTING_FLAGS, "seed", "count"))
        settings, seed = read_map_code(options.code)
    check_settings(settings)
    is_plots = (options.style or drawing.style) == PLOTS and not options.area
    is_whole_grid = is_plots and not options.tabletop and options.crop != LAND
    if exporter and "plot_pixels" in exporter.format.options and is_whole_grid:
        check_plot_pixels(settings.shape.longest_side, options.plot_pixels)
    seeds = seed_series(seed, options.count or 1)
    share = 0.2 if not is_plots else 0.5 if exporter else 1  # of the bar, for growing
    with closing(generate_many(NOTHING_KEPT, settings, seeds, lambda: bar.next_stage(share))) as maps:
        for number, zone_map in enumerate(maps):
            yield drawn_as_asked(zone_map, options, export_format, bar, usual=drawing, is_first=not number), ""


def _make_maps(options: Namespace, exporter: Exporter[MapExport] | None, library: "MapLibrary | None") -> None:
    with ProgressBar("Exporting" if options.source else "Growing", options.count or 1) as bar:
        for zone_map, name in _maps(options, exporter, bar):
            extra: dict[str, Any] = {"name": name} if name else {}
            if library is not None:
                extra["id"] = library.save(zone_map, name)
            report_map(zone_map, extra, options, exporter, bar)
            bar.finish_result()


def parse_size(text: str) -> tuple[int, int]:
    """One number, or a width and a height."""
    width, *height = re.split(r"\s*[x×*]\s*", text, maxsplit=1, flags=re.IGNORECASE)
    if not height:
        return (side := parse_whole(width, "Map size", 1, MAX_SIZE)), side
    return parse_whole(width, "Map width", 1, MAX_SIZE), parse_whole(height[0], "Map height", 1, MAX_SIZE)


def parse_hexagon(text: str) -> int:
    return parse_whole(text, "The hexagon’s side", 1, MAX_HEXAGON_SIDE)


def parse_zone(text: str) -> ZoneType:
    name, _, numbers = text.rpartition("=")
    if not name.strip() or len(values := numbers.split(",")) != len(TYPE_LIMITS):
        message = f"{quoted(text)} needs a name and four numbers, such as Nature=2,8,500,800."
        if (parts := numbers.count(",") + 1) > len(TYPE_LIMITS):
            message += f" It has {parts}, as every comma starts a new number. Write 1200, not 1,200."
        raise GroundplanError(message)
    limits: dict[str, Any] = {
        field: parse_whole(value, f"{name}: {label}", lowest, highest)
        for value, (field, (label, lowest, highest)) in zip(values, TYPE_LIMITS.items(), strict=True)
    }
    return ZoneType(tidy(name), **limits)


def parse_place(text: str) -> tuple[str, str]:
    # A type's name may have an equals sign, also the one after "beside:".
    found = re.fullmatch(r"(.+?)=(\s*beside\s*:.*|[^=]*)", text, re.IGNORECASE)
    if not found:
        raise GroundplanError(f"{quoted(text)} needs a type and a place, such as Nature=north.")
    return tidy(found[1]), spelled_place(found[2])


def parse_pin(text: str) -> tuple[str, Plot]:
    name, _, numbers = text.rpartition("=")
    if not name.strip() or len(values := numbers.split(",")) != 2:
        raise GroundplanError(f"{quoted(text)} needs a type, a column and a row, such as Urban=12,30.")
    column, row = (parse_whole(value, f"{name}: a pin’s column or row", 1, MAX_SIZE) for value in values)
    return tidy(name), (column - 1, row - 1)


def _settings_from_flags(settings: MapSettings, options: Namespace) -> MapSettings:
    if options.size:
        settings = replace(settings, size=options.size[0], height=options.size[1], hexagon=None)
    if options.hexagon:
        refuse_together(options, "--hexagon", ("size",))
        grid = HexShape.kind if settings.grid == SquareShape.kind else settings.grid
        settings = replace(settings, hexagon=options.hexagon, grid=grid)
    given = {
        name: value for name in ("grid", "max_occupied", "layout") if (value := getattr(options, name)) is not None
    }
    settings = replace(settings, **given)
    return replace(settings, types=_types(settings, options))


def _preset(name: str) -> Preset:
    own, problems = load_presets(user_folders().presets)
    presets = [*own, *BUILT_IN_PRESETS]
    for preset in presets:
        if name_key(preset.name) == name_key(name):
            return preset
    names = [preset.name for preset in presets]
    advice = did_you_mean(name, names) or f" Choose {listed(names, 'or', most=20)}."
    raise GroundplanError("\n".join([f"There is no preset named {quoted(name)}.{advice}", *problems]))


def _types(settings: MapSettings, options: Namespace) -> tuple[ZoneType, ...]:
    types = {name_key(zone_type.name): zone_type for zone_type in settings.types}
    note_repeats("--zone", [zone_type.name for zone_type in options.zone or []])
    note_repeats("--place", [name for name, _ in options.place or []])
    for zone_type in options.zone or []:
        others = tuple(types.values())
        is_player = settings.layout in BOARD_LAYOUTS
        colour = next_player(others).colour if is_player else suited_colour(look_of(zone_type), others)
        known = types.get(name_key(zone_type.name), replace(zone_type, colour=colour))
        types[name_key(zone_type.name)] = replace(known, **{limit: getattr(zone_type, limit) for limit in TYPE_LIMITS})

    def named(name: str) -> ZoneType:
        if name_key(name) not in types:
            advice = did_you_mean(name, (zone_type.name for zone_type in types.values())) or " Add it with --zone."
            raise GroundplanError(f"There is no zone type named {quoted(name)}.{advice}")
        return types[name_key(name)]

    for name, place in options.place or []:
        types[name_key(name)] = replace(named(name), place=place)
    for name, pin in options.pin or []:
        types[name_key(name)] = replace(named(name), pins=(*named(name).pins, pin))
    return tuple(types.values())
