"""`groundplan map`."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any

from app.cli.idle_flags import note_idle_export_flags
from app.cli.library import opened_library
from app.cli.map_report import drawn_as_asked, report_map
from app.cli.map_settings import SETTING_FLAGS, settings_from_flags
from app.cli.output import Exporter, refuse_together
from app.cli.progress_bar import ProgressBar
from app.zones.export.formats import MAP_FORMATS
from app.zones.export.request import LAND, MapExport, png_plot_pixels
from engine.seeds import seed_series
from engine.zones.appearance import PLOTS
from engine.zones.editing.locks import NOTHING_KEPT
from engine.zones.formats.map_code import read_map_code
from engine.zones.formats.map_json import read_named_map
from engine.zones.growth.batch import generate_many
from engine.zones.problems import check_settings
from engine.zones.zone_map import ZoneMap

if TYPE_CHECKING:
    from engine.storage.library import MapLibrary


def _maps(options: Namespace, exporter: Exporter[MapExport] | None, bar: ProgressBar) -> Iterator[tuple[ZoneMap, str]]:
    if options.source:
        refuse_together(options, "--from", (*SETTING_FLAGS, "seed", "count", "code"))
        yield read_named_map(options.source)
        return
    settings, seed = settings_from_flags(options), options.seed
    if options.code is not None:
        refuse_together(options, "--code", (*SETTING_FLAGS, "seed", "count"))
        settings, seed = read_map_code(options.code)
    check_settings(settings)
    is_whole_grid = options.style in (None, PLOTS) and not options.tabletop and options.crop != LAND
    if exporter and "plot_pixels" in exporter.format.options and is_whole_grid:
        png_plot_pixels(settings.shape.longest_side, options.plot_pixels)
    seeds = seed_series(seed, options.count or 1)
    with closing(generate_many(NOTHING_KEPT, settings, seeds, lambda: bar.next_stage(0.5 if exporter else 1))) as maps:
        yield from ((zone_map, "") for zone_map in maps)


def _make_maps(options: Namespace, exporter: Exporter[MapExport] | None, library: "MapLibrary | None") -> None:
    with ProgressBar("Exporting" if options.source else "Growing", options.count or 1) as bar:
        for made, name in _maps(options, exporter, bar):
            zone_map = drawn_as_asked(made, options)
            extra: dict[str, Any] = {"name": name} if name else {}
            if library is not None:
                extra["id"] = library.save(zone_map, name)
            report_map(zone_map, extra, options, exporter, bar)
            bar.finish_result()


def run_map(options: Namespace) -> None:
    exporter = Exporter(options.output, MAP_FORMATS, options.count or 1) if options.output else None
    note_idle_export_flags(options, MAP_FORMATS)
    if not options.save:
        _make_maps(options, exporter, None)
        return
    with opened_library(options.count or 1) as library:
        _make_maps(options, exporter, library)
