"""Prints a map and exports it as the flags say, whether it was grown, read from a file or saved."""

import re
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from app.cli.idle_flags import note_idle_options, note_repeats
from app.cli.output import Exporter, chosen_paper
from app.cli.progress_bar import ProgressBar
from app.cli.streams import print_notes, print_result, write_result
from app.zones.export.formats import game_masters_note, idle_options
from app.zones.export.request import MAX_PLOT_MM, MIN_PLOT_MM, MapExport, MapOptions
from engine.errors import GroundplanError
from engine.seeds import shown_seed
from engine.text.names import tidy
from engine.text.numbers import parse_number, parse_whole
from engine.text.phrases import counted, quoted
from engine.zones.battle.frame import FEWEST_SQUARES, MOST_SQUARES, BattleFrame
from engine.zones.formats.map_code import left_out_of_code, map_code, why_no_code
from engine.zones.formats.map_json import map_json_parts
from engine.zones.grid.zone_ids import land_bounds
from engine.zones.summary import STOP_LABELS, describe_map, passed_limits
from engine.zones.zone_map import ZoneMap

_MILLIMETRES = {"mm": 1.0, "cm": 10.0, "in": 25.4, "inch": 25.4}

_WIDEST_PRINTED_GRID = 80


def parse_length(text: str) -> float:
    found = re.fullmatch(rf"(.+?) *({'|'.join(_MILLIMETRES)})", text.strip().lower())
    if found and MIN_PLOT_MM <= (length := float(parse_number(found[1])) * _MILLIMETRES[found[2]]) <= MAX_PLOT_MM:
        return length
    raise GroundplanError(f"{quoted(text)} is not a length of {MIN_PLOT_MM} to {MAX_PLOT_MM} mm. Write 25mm or 1in.")


def parse_tile_image(text: str) -> tuple[str, Path]:
    name, _, path = text.partition("=")
    if not name.strip() or not path:
        raise GroundplanError(f"{quoted(text)} needs a type and a picture’s file, such as Nature=grass.png.")
    return tidy(name), Path(path).expanduser()


def parse_area(text: str) -> BattleFrame:
    if len(values := text.split(",")) != 4:
        raise GroundplanError(f"{quoted(text)} needs X, Y, columns and rows, such as 12.5,20,30,24.")
    x, y = (float(parse_number(value, "The corner of a battle map")) for value in values[:2])
    columns, rows = (parse_whole(value, "A battle map’s side", FEWEST_SQUARES, MOST_SQUARES) for value in values[2:])
    return BattleFrame((x, y), 0, columns, rows)


def _export_options(options: Namespace) -> MapOptions:
    return MapOptions(
        patterns=bool(options.patterns),
        ids=not options.no_ids,
        plot_pixels=options.plot_pixels,
        paper=chosen_paper(options),
        plot_mm=options.plot_size,
        grid_lines=options.grid_lines,
        legend=options.legend,
        markers=options.markers is not False,
        secrets=options.markers is True,
        background=not options.no_background,
        crop=options.crop,
        pixels=options.pixels,
        edition=options.edition,
        tabletop=options.tabletop,
        squares=options.squares,
        square_pixels=options.square_pixels,
        tile_pixels=options.tile_pixels,
        tile_images=tuple(options.tile_image or ()),
        area=options.area,
        roofs=bool(options.roofs),
    )


def report_map(
    zone_map: ZoneMap, extra: dict[str, Any], options: Namespace, exporter: Exporter[MapExport] | None, bar: ProgressBar
) -> None:
    # Printed first, so that a saved map's ID is told even if its export then fails.
    lines = (f"{line}\n" for line in _text_lines(zone_map, extra, with_details=exporter is None))
    is_kept = "id" in extra or exporter is not None
    bar.make_way()
    write_result(map_json_parts(zone_map, extra) if options.json else lines, must_go_on=is_kept)
    if exporter:
        export = MapExport(zone_map, extra.get("name", ""), _export_options(options))
        if exporter.is_at_first_file:
            note_repeats("--tile-image", [name for name, _ in options.tile_image or []])
            note_idle_options(options, idle_options(exporter.format, export))
        path = exporter.write(export, bar.next_stage())
        if note := game_masters_note(exporter.format, export):
            print_notes([note])
        if not options.json:
            bar.make_way()
            print_result(f"Wrote {path}", must_go_on=True)


def _text_lines(zone_map: ZoneMap, extra: dict[str, Any], *, with_details: bool) -> Iterator[str]:
    if with_details:
        yield from _grid_lines(zone_map)
        yield from _zone_lines(zone_map)
    yield describe_map(zone_map)
    if zone_map.edited:
        yield "; ".join(["Edited by hand", *passed_limits(zone_map)]) + "."
    yield f"Title: {zone_map.title}"
    yield f"Seed: {shown_seed(zone_map.seed)}"
    if not why_no_code(zone_map):
        yield f"Code: {map_code(zone_map)}"
        if warning := left_out_of_code(zone_map):
            yield warning
    if "id" in extra:
        yield f"Saved with the ID {extra['id']}"


def _zone_lines(zone_map: ZoneMap) -> Iterator[str]:
    name_width = max(map(len, zone_map.names.values()), default=0)
    type_width = max(len(zone_type.name) for zone_type in zone_map.settings.types)
    for zone in zone_map.zones:
        name, plots = zone_map.names[zone.id], counted(zone.plots, "plot")
        yield f"{zone.id:>5}  {name:<{name_width}}  {zone.type:<{type_width}}  {plots:>15}  {STOP_LABELS[zone.stopped]}"
        yield from (f"{'':>9}{line}" for line in zone_map.writing.notes.get(zone.id, "").splitlines())


def _grid_lines(zone_map: ZoneMap) -> Iterator[str]:
    """Each ID where its plot lies, so rows or columns of hexes are staggered."""
    land = land_bounds(zone_map.grid)
    if not zone_map.zones or land.right - land.left > _WIDEST_PRINTED_GRID:
        return
    digits, shape = len(str(zone_map.zones[-1].id)), zone_map.shape
    pitch = shape.centre((1, 0))[0] - shape.centre((0, 0))[0]
    left, lines = shape.centre((land.left, 0))[0], dict[float, str]()
    for row in range(land.top, land.bottom):
        for column in range(land.left, land.right):
            if not shape.contains((column, row)):
                continue
            x, y = shape.centre((column, row))
            line, end = lines.get(y, ""), round((x - left) / pitch * (digits + 1)) + digits
            lines[y] = line + f"{zone_map.grid[row, column] or '.':>{max(digits, end - len(line))}}"
    yield from (lines[y] for y in sorted(lines))
    yield ""
