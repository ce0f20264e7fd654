"""Towns in the real window. It takes turns with version 2.0.0's, so that the machine's moods fall on both alike."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import mean
from time import perf_counter, process_time

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from engine import MapSettings
from engine.storage.library import MapLibrary
from engine.zones.appearance import Drawing
from engine.zones.editing.brushes import paint_plots
from engine.zones.editing.town import with_town
from engine.zones.settings import scaled_to
from tests.benchmarks import town_case
from tests.benchmarks.bench import Bench, pause
from tests.benchmarks.figure import Figure, Loops, memory_of, square
from tests.benchmarks.releases import checkout_of
from tests.support import ROOT

OLD = "version 2.0.0"


@contextmanager
def painter_in(root):
    """A function that has that checkout paint a case with a seed, and gives what `town_case.generated` does."""
    command, environment = [sys.executable, "-P", town_case.__file__], os.environ | {"PYTHONPATH": str(root)}
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:

        def paint(*case):
            print(json.dumps(case), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield paint


def against_version_2():
    with checkout_of("2.0.0") as old, painter_in(ROOT) as ours, painter_in(old) as theirs:

        def in_turns(case, old_case, seeds):
            """For each version, the mean time, and the time for 1,000 buildings."""
            for runs in zip(*((ours(case, seed), theirs(old_case, seed)) for seed in range(seeds)), strict=True):
                times, buildings = zip(*runs, strict=True)
                yield mean(times), 1000 * sum(times) / max(1, sum(buildings))

        default = f"{OLD}’s default Town"
        for name, case, seeds in (
            ("the default Town", "64", 24),
            ("River city", "River city", 24),
            ("Dense city", "Dense city", 3),
        ):
            (time, each), (old_time, old_each) = in_turns(case, "64", seeds)
            most = 2 * old_time if case == "River city" else None
            yield Figure(f"From Generate to {name}, painted", time, "ms", most, old_time, default)
            yield Figure(f"The same for each 1,000 buildings of {name}", each, "ms", old_each, old_each, default)
        for size, seeds in ((256, 3), (2048, 1)):
            (time, _), (old_time, _) = in_turns(str(size), str(size), seeds)
            most = 1.5 * old_time if size == 256 else None
            yield Figure(f"From Generate to a {square(size)} Town, painted", time, "ms", most, old_time, OLD)


def cpu_time(work, *arguments):
    """The milliseconds, and the result."""
    start, result = process_time(), work(*arguments)
    return 1000 * (process_time() - start), result


def with_more_market(zone_map, _progress):
    """With four plots of its old town painted as market."""
    zones = {zone.type: zone for zone in zone_map.zones}
    rows, columns = (zone_map.grid == zones["Old town"].id).nonzero()
    column, row = int(columns[len(columns) // 2]), int(rows[len(rows) // 2])
    return paint_plots(zone_map, zone_map.shape.patch((column, row), 2), zones["Market"].id)


def edit_shown(bench):
    """The milliseconds until the changed part of the town is on screen."""
    loop, start = QEventLoop(), perf_counter()
    bench.view.picture.changed.connect(loop.quit)
    bench.tab.document.edit(with_more_market)
    loop.exec()
    bench.view.viewport().repaint()
    time = perf_counter() - start
    bench.until_painted(QApplication.processEvents)
    return 1000 * time


def editing(bench):
    times = [(town_case.generated(bench, "River city", seed)[0], edit_shown(bench)) for seed in range(12)]
    whole, edit = map(mean, zip(*times, strict=True))
    name = "From painting 2 × 2 plots of River city to the change on screen"
    return Figure(name, edit, "ms", whole / 3, whole, "from Generate to the whole town, painted")


def stored_towns():
    builds, cities = zip(
        *(cpu_time(with_town, town_case.town_map("River city", seed)) for seed in range(8)), strict=True
    )
    build, whole = mean(builds), "building the whole town"
    with tempfile.TemporaryDirectory() as folder:
        library = MapLibrary(Path(folder))

        def growth(maps):
            before = library.file.path.stat().st_size
            ids = [library.save(each) for each in maps]
            return (library.file.path.stat().st_size - before) / 1000 / len(ids), ids

        library.save(cities[0])
        bare, _ = growth([replace(city, town=None, drawing=Drawing()) for city in cities])
        size, ids = growth(cities)
        opening = mean(cpu_time(library.load, each)[0] for each in ids)
    yield Figure("Reading a saved River city", opening, "ms", None, build, whole)
    yield Figure("What a saved River city adds to the database", size, "KB", 100, bare, "its plots alone")


def peak_memory(style):
    """Of a window of its own, which grows a map of 2048 and shows it in this style."""
    command = [sys.executable, "-m", "tests.benchmarks.town", style]
    return float(subprocess.run(command, capture_output=True, text=True, check=True).stdout)


def figures():
    yield from against_version_2()
    yield from stored_towns()
    yield from in_the_window()


def in_the_window():
    application = QApplication.instance() or QApplication([])
    bench = Bench()
    document, idle = bench.tab.document, pause(1)
    for size in (64, 256, 2048):
        bench.finish(lambda: document.set_drawing(Drawing("plots")))
        document.edit_form(scaled_to(MapSettings(), size))
        bench.finish(document.generate)
        flat_frames, town, plots = bench.frames(), f"{square(size)} Town", "the Plots style"
        stall = max(bench.finish(lambda: document.set_drawing(Drawing("town"))), bench.finish(document.generate))
        yield Figure(f"Longest freeze while generating a {town}", stall, "ms", Loops(1), idle, "an idle window")
        unselected = bench.frames()
        document.select(frozenset([1]))
        slower = max(unselected, bench.frames())
        yield Figure(f"A frame of panning or zooming a {town}", slower, "ms", Loops(0.2), flat_frames, plots)
        document.select(frozenset())
    yield Figure(
        f"Peak memory of the window, showing a {town}", peak_memory("town"), "MB", 1000, peak_memory("plots"), plots
    )
    yield editing(bench)
    document.edit_form(MapSettings())
    bench.window.close()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["GROUNDPLAN_HOME"] = home
        application, bench = QApplication([]), Bench()
        bench.finish(lambda: bench.tab.document.set_drawing(Drawing(sys.argv[1])))
        bench.tab.document.edit_form(scaled_to(MapSettings(), 2048))
        bench.finish(bench.tab.document.generate)
        print(memory_of("self", "VmHWM"))
        bench.window.close()
