"""Pan and zoom on every grid. Qt fixes its scaling at the start, so each scaling has a process of its own."""

import json
import pickle
import subprocess
import sys
from dataclasses import replace
from functools import partial
from statistics import quantiles

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from app.zones.pictures.art import MapArt
from engine import MapSettings, generate_map
from engine.zones.settings import GRIDS, scaled_to
from tests.benchmarks.bench import Bench
from tests.benchmarks.figure import Figure, milliseconds
from tests.benchmarks.growth import CASES
from tests.support import python_command

MAPS = {
    "64": MapSettings(),
    "256": scaled_to(MapSettings(), 256),
    "2048": CASES["limits scaled by area"](2048),
    "2048, 10,000 zones": CASES["10,000 zones"](2048),
}


def frame_times(view):
    """From the whole map to the closest zoom and back, panning at each step."""
    view.fit_land()
    for factor in [1.25] * 30 + [0.8] * 30:
        for move in (partial(view.zoom, factor), partial(view.pan, QPointF(9, -7) * (1 if factor > 1 else -1))):
            yield milliseconds(lambda move=move: (move(), view.viewport().repaint()))


def slow_frame(view):
    return quantiles(frame_times(view), n=20)[-1]


def measure(maps):
    application = QApplication([])
    bench, times = Bench(), {}
    for name, zone_map in maps.items():
        bench.view.show_art(MapArt(zone_map))
        times[name] = slow_frame(bench.view)
    bench.view.art = None
    print(json.dumps([slow_frame(bench.view), times]))
    bench.window.close_unasked()
    application.quit()


def figures():
    maps = {
        f"{name}, at {size}": generate_map(replace(settings, grid=grid), "frames")
        for grid, name in GRIDS.items()
        for size, settings in MAPS.items()
    }
    for scale in (1, 2):
        command = python_command("-m", __name__)
        command["env"]["QT_SCALE_FACTOR"] = str(scale)
        done = subprocess.run(**command, input=pickle.dumps(maps), stdout=subprocess.PIPE, check=True)
        blank, times = json.loads(done.stdout)
        for name, time in times.items():
            yield Figure(f"Pan and zoom, {scale:.0%} scaling: {name}", time, "ms", 20, blank, "an empty view")


if __name__ == "__main__":
    measure(pickle.load(sys.stdin.buffer))
