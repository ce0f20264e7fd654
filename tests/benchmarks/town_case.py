"""Times some Towns from the grown map to the painted image. It runs in this checkout and in version 2.0.0 alike."""

import gc
import json
import sys
from dataclasses import replace
from itertools import pairwise
from time import perf_counter, process_time

from PySide6.QtGui import QGuiApplication, QImage, QPainter

from app.zones.pictures.scene_art import SceneArt
from engine import MapSettings, generate_map
from engine.zones.settings import scaled_to

PIXELS = 800


def town_map(case, seed):
    """`case` is a size, for the default settings, or the name of a preset of this checkout."""
    if case.isdigit():
        settings, drawing = scaled_to(MapSettings(), int(case)), {}
    else:
        from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS

        settings, drawing = next((each.settings, each.drawing) for each in BUILT_IN_PRESETS if each.name == case)
    zone_map = generate_map(settings, str(seed))
    return replace(zone_map, drawing=replace(zone_map.drawing, **{**drawing, "style": "town"}))


def painted(zone_map):
    """The CPU milliseconds, the longest wait between two chances to cancel, and the number of buildings."""
    start, ticks = process_time(), [perf_counter()]
    art = SceneArt.of(zone_map, lambda _share: ticks.append(perf_counter()))
    image, frame = QImage(PIXELS, PIXELS, QImage.Format.Format_RGB32), art.frame
    cell = PIXELS / max(frame.width(), frame.height())
    with QPainter(image) as painter:
        painter.translate(-frame.topLeft() * cell)
        art.paint(painter, frame, cell, lambda _share: ticks.append(perf_counter()))
    time = process_time() - start
    buildings = art.scene.plan.houses if hasattr(art.scene, "plan") else art.scene.town_view.town.buildings
    return 1000 * time, 1000 * max(b - a for a, b in pairwise(ticks)), len(buildings)


if __name__ == "__main__":
    application = QGuiApplication([])
    painted(town_map("16", "warming up"))
    gc.freeze()  # as the window does
    for line in sys.stdin:
        print(json.dumps(painted(town_map(*json.loads(line)))), flush=True)
