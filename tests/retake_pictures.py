"""Retakes the README's pictures from the real window. It needs a display of at least 1280 × 800."""

import tempfile
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.tokens.registration import TOKENS_TAB
from app.window.main_window import MainWindow
from engine import generate_map
from engine.files.folders import Folders
from engine.storage.library import MapLibrary
from engine.zones.formats.presets import BUILT_IN_PRESETS
from tests.support import ROOT

PICTURES = ROOT / "docs" / "pictures"


def take(window, seed, name):
    window.tab.document.type_seed(seed)
    window.tab.document.generate()
    while window.jobs.running:
        QApplication.processEvents()
    QTest.qWait(300)
    window.grab().save(str(PICTURES / name))


def main():
    application = QApplication([])
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        for preset in BUILT_IN_PRESETS[:0:-1]:
            MapLibrary(Path(home)).save(generate_map(preset.settings, "picture"), preset.name)
        window = MainWindow(Folders(*[Path(home)] * 3))
        window.choose_theme("light")
        window.resize(1280, 800)
        window.show()
        take(window, "riverbend", "zone-map.png")
        window.show_tab(TOKENS_TAB).document.choose_profile("Coastal Elites")
        take(window, "game night", "tokens.png")
        window.close()
    application.quit()


if __name__ == "__main__":
    main()
