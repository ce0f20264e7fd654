"""Retakes the README's pictures from the real window. It needs a display of at least 1280 × 800."""

import tempfile
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.tokens.registration import TOKENS_TAB
from app.window.main_window import MainWindow
from app.zones.pictures.scene_art import SceneArt
from engine import generate_map
from engine.files.folders import Folders
from engine.storage.library import MapLibrary
from engine.zones.drawing import Drawing
from engine.zones.formats.presets import BUILT_IN_PRESETS
from tests.support import ROOT

PICTURES = ROOT / "docs" / "pictures"


def take(window, seed, name):
    window.tab.document.type_seed(seed)
    window.tab.document.generate()
    while window.jobs.running:
        QApplication.processEvents()
    QTest.qWait(1500)
    window.grab().save(str(PICTURES / name))


def take_themes():
    zone_map = generate_map(seed="lantern")
    drawings = (
        Drawing("town", "colour", "countryside", has_wall=True),
        Drawing("town", "parchment"),
        Drawing("town", "ink", has_wall=True),
    )
    arts = [SceneArt.of(replace(zone_map, drawing=drawing)) for drawing in drawings]
    frame, cell = arts[0].frame, 7
    image = QImage(round(3 * frame.width() * cell), round(frame.height() * cell), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.translate(-frame.topLeft() * cell)
        for art in arts:
            art.paint(painter, frame, cell)
            painter.translate(frame.width() * cell, 0)
    image.save(str(PICTURES / "themes.png"))


def main():
    application = QApplication([])
    PICTURES.mkdir(exist_ok=True)
    take_themes()
    with tempfile.TemporaryDirectory() as home:
        for preset in BUILT_IN_PRESETS[:0:-1]:
            MapLibrary(Path(home)).save(
                replace(
                    generate_map(preset.settings, "picture"),
                    drawing=Drawing("districts" if preset.settings.layout == "fair" else "town"),
                ),
                preset.name,
            )
        window = MainWindow(Folders(*[Path(home)] * 3))
        window.choose_theme("light")
        window.resize(1280, 800)
        window.show()
        window.tab.document.set_drawing(Drawing("town"))
        take(window, "riverbend", "zone-map.png")
        window.show_tab(TOKENS_TAB).document.choose_profile("Coastal Elites")
        take(window, "game night", "tokens.png")
        window.close()
    application.quit()


if __name__ == "__main__":
    main()
