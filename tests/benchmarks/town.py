import os
import subprocess
import sys
import tempfile
from statistics import median

from PySide6.QtWidgets import QApplication

from engine import MapSettings
from engine.zones.appearance import Drawing
from engine.zones.settings import scaled_to
from tests.benchmarks.bench import Bench, pause
from tests.benchmarks.figure import Figure, memory_of, milliseconds, square


def peak_memory(style):
    """Of a window of its own, which grows a map of 2048 and shows it in this style."""
    command = [sys.executable, "-m", "tests.benchmarks.town", style]
    return float(subprocess.run(command, capture_output=True, text=True, check=True).stdout)


def figures():
    application = QApplication.instance() or QApplication([])
    bench = Bench()
    document, idle = bench.tab.document, pause(1)

    def generating(style, runs):
        bench.finish(lambda: document.set_drawing(Drawing(style)))
        return median(milliseconds(bench.until_painted, document.generate) for _ in range(runs))

    for size, most, runs in ((64, 400, 21), (256, 5000, 3), (2048, None, 1)):
        document.edit_form(scaled_to(MapSettings(), size))
        flat, flat_frames = generating("plots", runs), bench.frames()
        town, plots = f"{square(size)} Town", "the Plots style"
        yield Figure(f"From Generate to a painted {town}", generating("town", runs), "ms", most, flat, plots)
        stall = bench.finish(document.generate)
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
