"""Towns: CPU times in turns with version 2.0.0, so that the machine's moods fall on both alike, and then the window."""

import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import mean
from time import process_time

from PySide6.QtWidgets import QApplication

from engine import MapSettings
from engine.storage.library import MapLibrary
from engine.zones.appearance import Drawing
from engine.zones.editing.brushes import paint_plots
from engine.zones.editing.town import after_edit, with_town
from engine.zones.settings import scaled_to
from tests.benchmarks import town_case
from tests.benchmarks.bench import Bench, pause
from tests.benchmarks.figure import Figure, memory_of, square
from tests.benchmarks.releases import checkout_of
from tests.support import ROOT

OLD = "version 2.0.0"


@contextmanager
def painter_in(root):
    """A function that has that checkout paint a case with a seed, and gives what `town_case.painted` does."""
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
            """For each version, the mean time, the longest wait to cancel, and the time for 1,000 buildings."""
            for runs in zip(*((ours(case, seed), theirs(old_case, seed)) for seed in range(seeds)), strict=True):
                times, waits, buildings = zip(*runs, strict=True)
                yield mean(times), max(waits), 1000 * sum(times) / max(1, sum(buildings))

        default = f"{OLD}’s default Town"
        for name, case, seeds in (
            ("the default Town", "64", 12),
            ("River city", "River city", 12),
            ("Dense city", "Dense city", 3),
        ):
            (time, _, each), (old_time, _, old_each) = in_turns(case, "64", seeds)
            yield Figure(
                f"Building and painting {name}",
                time,
                "ms",
                2 * old_time if case == "River city" else None,
                old_time,
                default,
            )
            yield Figure(f"The same for each 1,000 buildings of {name}", each, "ms", old_each, old_each, default)
        for size, seeds in ((256, 3), (2048, 1)):
            (time, wait, _), (old_time, old_wait, _) = in_turns(str(size), str(size), seeds)
            town = f"a {square(size)} Town"
            yield Figure(
                f"Building and painting {town}", time, "ms", 1.5 * old_time if size == 256 else None, old_time, OLD
            )
            yield Figure(
                f"Longest step of that, which cannot be cancelled, for {town}", wait, "ms", None, old_wait, OLD
            )


def cpu_time(work, *arguments):
    """The milliseconds, and the result."""
    start, result = process_time(), work(*arguments)
    return 1000 * (process_time() - start), result


def edited(zone_map):
    """With four plots of its old town painted as market."""
    zones = {zone.type: zone for zone in zone_map.zones}
    rows, columns = (zone_map.grid == zones["Old town"].id).nonzero()
    column, row = int(columns[len(columns) // 2]), int(rows[len(rows) // 2])
    new = paint_plots(zone_map, zone_map.shape.patch((column, row), 2), zones["Market"].id)
    return after_edit(zone_map, replace(new, drawing=zone_map.drawing))


def stored_towns():
    builds, cities = zip(
        *(cpu_time(with_town, town_case.town_map("River city", seed)) for seed in range(8)), strict=True
    )
    build, whole = mean(builds), "building the whole town"
    edit = mean(cpu_time(edited, city)[0] for city in cities)
    yield Figure("Rebuilding River city where 2 × 2 plots were painted", edit, "ms", build / 3, build, whole)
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
        yield Figure(f"Longest freeze while generating a {town}", stall, "ms", 100, idle, "an idle window")
        unselected = bench.frames()
        document.select(frozenset([1]))
        slower = max(unselected, bench.frames())
        yield Figure(f"A frame of panning or zooming a {town}", slower, "ms", 20, flat_frames, plots)
        document.select(frozenset())
    yield Figure(
        f"Peak memory of the window, showing a {town}", peak_memory("town"), "MB", 1000, peak_memory("plots"), plots
    )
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
