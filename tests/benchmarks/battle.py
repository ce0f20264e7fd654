"""Battle maps of River city: the preview, the exports, and the largest one's memory, freezes and Cancel."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from app.zones.export.dialog.previews import build_preview
from app.zones.export.dialog.purposes import BATTLE_PURPOSES
from app.zones.export.formats import PDF, PNG, VTT
from app.zones.export.request import MapExport, MapOptions
from engine.files.folders import user_folders
from engine.progress import no_progress
from engine.zones.battle.placing import frame_for
from engine.zones.battle.saved import resized
from engine.zones.editing.town import with_town
from engine.zones.town_model import INN
from tests.benchmarks.bench import Bench, pause
from tests.benchmarks.figure import Figure, Loops, memory_of, milliseconds, square
from tests.benchmarks.releases import checkout_of
from tests.benchmarks.town_case import town_map

SEEDS = 8
# Run in version 2.0.0. For each line that it reads, it prints the milliseconds of one export.
OLD_EXPORT = """
import sys
from dataclasses import replace
from pathlib import Path
from time import perf_counter
from PySide6.QtWidgets import QApplication
from app.zones.export.formats import PNG
from app.zones.export.request import MapExport, MapOptions
from engine import generate_map

application = QApplication([])
for seed in sys.stdin:
    zone_map = generate_map(seed=seed.strip())
    town = replace(zone_map, drawing=replace(zone_map.drawing, style="town"))
    start = perf_counter()
    PNG.write(MapExport(town, "", MapOptions(pixels=4000)), Path("town.png"), lambda _: None)
    print(1000 * (perf_counter() - start), flush=True)
"""


def around_an_inn(city, side):
    inn = next(each for each in city.town.buildings if each.use == INN)
    return MapExport(city, "", MapOptions(area=resized(frame_for(city.town, inn.id), side, side)))


def against_the_town(folder):
    """It takes turns with version 2.0.0. The first round only warms both up."""
    rounds, pipes = [], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        checkout_of("2.0.0") as root,
        subprocess.Popen([sys.executable, "-c", OLD_EXPORT], cwd=root, **pipes) as old,
    ):
        for seed in range(SEEDS + 1):
            bare = town_map("River city", seed)
            times = [milliseconds(with_town, bare)]  # A second build would find some of its shapes ready.
            export = around_an_inn(with_town(bare), 40)
            times.append(milliseconds(build_preview, BATTLE_PURPOSES[0], export, no_progress))
            times += [
                milliseconds(each.write, export, folder / f"inn{each.suffix}", no_progress) for each in (VTT, PNG, PDF)
            ]
            print(seed, file=old.stdin, flush=True)
            rounds.append([float(old.stdout.readline()), *times])
    old_export, build, preview, *exports = map(mean, zip(*rounds[1:], strict=True))
    yield Figure(f"Previewing a battle map of {square(40)}", preview, "ms", build, build, "building its town")
    for each, time in zip((VTT, PNG, PDF), exports, strict=True):
        baseline = "version 2.0.0’s Town as a PNG of 4,000 pixels"
        yield Figure(f"Exporting it as {each.suffix}", time, "ms", old_export, old_export, baseline)


def the_largest(folder):
    bench, export = Bench(), around_an_inn(with_town(town_map("River city", 0)), 100)
    idle, largest = pause(1), f"a battle map of {square(100)}"
    for each in (VTT, PNG, PDF):
        work = partial(each.write, export, folder / f"largest{each.suffix}")
        start = partial(bench.jobs.start, "Exporting", work)
        stall = bench.finish(start)
        yield Figure(
            f"Longest freeze while exporting {largest} as {each.suffix}", stall, "ms", Loops(1), idle, "an idle window"
        )
        yield Figure("Cancelling that", bench.cancelling(start, 1), "ms", None, idle, "an idle window’s longest freeze")
    bench.window.close()
    peak, small = (
        float(subprocess.check_output([sys.executable, "-m", "tests.benchmarks.battle", side]))
        for side in ("100", "10")
    )
    yield Figure(f"Peak memory of the window, exporting {largest}", peak, "MB", 1000, small, square(10))


def figures():
    application, folder = QApplication.instance() or QApplication([]), user_folders().data
    folder.mkdir(parents=True, exist_ok=True)
    yield from against_the_town(folder)
    yield from the_largest(folder)
    application.quit()


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["GROUNDPLAN_HOME"] = home
        application, bench = QApplication([]), Bench()
        export = around_an_inn(with_town(town_map("River city", 0)), int(sys.argv[1]))
        for each in (VTT, PNG, PDF):  # On this thread the PDF needs no second process, so its memory counts too.
            each.write(export, Path(home, f"map{each.suffix}"), no_progress)
        print(memory_of("self", "VmHWM"))
        bench.window.close()
