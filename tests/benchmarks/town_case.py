"""Times Towns in the real window, from Generate to the painted picture. It runs here and in version 2.0.0 alike."""

import json
import os
import sys
from dataclasses import replace
from tempfile import TemporaryDirectory
from time import perf_counter

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from engine import MapSettings, generate_map
from engine.zones.settings import scaled_to
from tests.benchmarks.bench import Bench


def town_map(case, seed):
    """`case` is a size, for the default settings, or the name of a preset of this checkout."""
    if case.isdigit():
        settings, drawing = scaled_to(MapSettings(), int(case)), {}
    else:
        from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS

        settings, drawing = next((each.settings, each.drawing) for each in BUILT_IN_PRESETS if each.name == case)
    zone_map = generate_map(settings, str(seed))
    return replace(zone_map, drawing=replace(zone_map.drawing, **{**drawing, "style": "town"}))


def generated(bench, case, seed):
    """The milliseconds until the town is on screen, and the number of its buildings."""
    document, picture, wanted = bench.tab.document, bench.view.picture, town_map(case, seed)
    bench.until_painted(lambda: document.set_drawing(wanted.drawing))
    document.edit_form(wanted.settings)
    # Either version's gallery does this to generate with a seed.
    generate = getattr(document, "choose_candidate", None) or document.keep_candidate
    old, loop, start = picture.scene, QEventLoop(), perf_counter()
    picture.changed.connect(loop.quit)
    generate(str(seed))
    while not picture.scene or picture.scene is old:
        loop.exec()
    bench.view.viewport().repaint()
    time, scene = perf_counter() - start, picture.scene
    bench.until_painted(QApplication.processEvents)
    return 1000 * time, len(scene.plan.houses if hasattr(scene, "plan") else scene.town_view.town.buildings)


if __name__ == "__main__":
    with TemporaryDirectory() as home:
        os.environ["GROUNDPLAN_HOME"] = home
        application, bench = QApplication([]), Bench()
        generated(bench, "16", "warming up")
        for line in sys.stdin:
            print(json.dumps(generated(bench, *json.loads(line))), flush=True)
        bench.tab.document.edit_form(MapSettings())
        bench.window.close()
