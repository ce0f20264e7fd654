"""Pan and zoom on every grid. Qt fixes its scaling at the start, so each scaling has a process of its own."""

import json
import pickle
import subprocess
import sys
from dataclasses import replace

from PySide6.QtWidgets import QApplication

from app.zones.pictures.art import MapArt
from engine import MapSettings, generate_map
from engine.zones.settings import GRIDS, scaled_to
from tests.benchmarks.bench import Bench
from tests.benchmarks.figure import Figure, Loops
from tests.benchmarks.growth import LARGEST_MAPS
from tests.support import python_command

MAPS = {"64 × 64 map": MapSettings(), "256 × 256 map": scaled_to(MapSettings(), 256)} | LARGEST_MAPS


def measure(maps):
    application = QApplication([])
    bench, times = Bench(), {}
    for name, zone_map in maps.items():
        bench.view.show_art(MapArt(zone_map))
        bench.view.fit_land()
        times[name] = bench.frames()
    bench.view.art = None
    print(json.dumps([bench.frames(), times]))
    bench.window.force_close()
    application.quit()


def figures():
    maps = {
        f"{name} on {grid}": generate_map(replace(settings, grid=grid), "frames")
        for grid in GRIDS
        for name, settings in MAPS.items()
    }
    for scale in (1, 2):
        command = python_command("-m", __name__)
        command["env"]["QT_SCALE_FACTOR"] = str(scale)
        done = subprocess.run(**command, input=pickle.dumps(maps), stdout=subprocess.PIPE, check=True)
        blank, times = json.loads(done.stdout)
        for name in MAPS:
            time = max(times[f"{name} on {grid}"] for grid in GRIDS)
            what = f"A frame of panning or zooming a {name}, at {scale:.0%} scaling"
            yield Figure(what, time, "ms", Loops(0.2), blank, "an empty view")


if __name__ == "__main__":
    measure(pickle.load(sys.stdin.buffer))
