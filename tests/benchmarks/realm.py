"""A Realm in turns with the Town of the same plots: from the map to its picture, with the town already built."""

from dataclasses import replace
from statistics import median

from PySide6.QtWidgets import QApplication

from app.zones.export.raster import map_raster
from app.zones.export.request import MapExport, MapOptions
from engine import MapSettings, generate_map
from engine.progress import no_progress
from engine.zones.appearance import COUNTRYSIDE, REALM, TOWN, Drawing
from engine.zones.editing.town import with_town
from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS
from engine.zones.settings import DEFAULT_TYPES
from tests.benchmarks.figure import Figure, milliseconds, square


def scaled_up(size):
    """The default map, with zones as much larger as it is."""
    times = (size / 64) ** 2
    types = tuple(
        replace(
            each, zone_max_size=round(each.zone_max_size * times), total_max_size=round(each.total_max_size * times)
        )
        for each in DEFAULT_TYPES
    )
    return MapSettings(size, types=types, grid="hex")


def painting_time(zone_map, pixels):
    export = MapExport(zone_map, "", MapOptions(pixels=pixels))
    return milliseconds(lambda: map_raster(export, no_progress).image(no_progress))


def figures():
    application = QApplication.instance() or QApplication([])
    preset = next(each.settings for each in BUILT_IN_PRESETS if each.name == "Hex realm")
    cases = {"Hex realm": preset} | {square(size): scaled_up(size) for size in (64, 128, 256, 2048)}
    for name, settings in cases.items():
        drawing, plots = Drawing(REALM, surround=COUNTRYSIDE, has_river=True), generate_map(settings, "riverbend")
        realm, town = replace(plots, drawing=drawing), with_town(replace(plots, drawing=replace(drawing, style=TOWN)))
        for pixels in (800, 2400):
            rounds = 15 if settings is preset else 3
            turns = [(painting_time(realm, pixels), painting_time(town, pixels)) for _ in range(rounds)]
            time, most = map(median, zip(*turns, strict=True))
            yield Figure(f"{name}, {pixels:,} pixels", time, "ms", most, most, "as a Town")
    application.quit()
