from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QApplication

from app.zones.export.formats import MAP_FORMATS, PNG
from app.zones.export.raster import map_raster
from app.zones.export.request import GAME_MASTER, MapExport, MapOptions
from engine import generate_map
from engine.files.folders import user_folders
from engine.progress import no_progress
from engine.zones.appearance import TOWN, Drawing
from tests.benchmarks.bench import Bench, pause
from tests.benchmarks.figure import Figure, Loops, milliseconds


def figures():
    application = QApplication.instance() or QApplication([])
    bench, folder = Bench(), user_folders().data
    town = replace(generate_map(seed="riverbend"), drawing=Drawing(TOWN, has_wall=True))
    large = MapExport(town, "", MapOptions(pixels=4000))

    def in_one_piece():
        map_raster(large, no_progress).image(no_progress).save(str(folder / "whole.png"))

    map_raster(large, no_progress)  # Loads the fonts.
    time = milliseconds(PNG.write, large, folder / "town.png", no_progress)
    yield Figure(
        "Exporting a Town as a PNG of 4,000 pixels",
        time,
        "ms",
        Loops(30),
        milliseconds(in_one_piece),
        "painted in one piece and saved by Qt",
    )

    idle, export = pause(1), MapExport(town, "", MapOptions(edition=GAME_MASTER))
    for each in (each for each in MAP_FORMATS if each.is_picture):
        work = partial(each.write, export, folder / f"town{each.suffix}")
        stall = bench.finish(partial(bench.jobs.start, "Exporting", work))
        yield Figure(
            f"Longest freeze while exporting a Town as {each.suffix}", stall, "ms", Loops(1), idle, "an idle window"
        )
    bench.window.close()
    application.quit()
