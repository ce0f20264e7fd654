"""What the first map does not need must not load before it."""

import subprocess
import sys

from tests.support import ROOT

START = """
import sys
from PySide6.QtWidgets import QApplication
import app.main
from app.window.application import MainWindow, user_folders

application = QApplication([])
window = MainWindow(user_folders())
window.show()
assert "peewee" not in sys.modules
while not window.tab.document.result:
    application.processEvents()
window.repaint()
print(*sys.modules)
window.close()
"""
SLOW_TO_LOAD = (
    "app.cli.parser",
    "app.tokens.tab",
    "app.window.help_dialogs",
    "app.window.manual",
    "app.zones.export",
    "app.zones.canvas.zones_panel",
    "charset_normalizer",
    "engine.tokens",
    "numpy.ma",
    "shapely",
)


def test_the_first_map_waits_for_nothing_else(folders):
    run = subprocess.run(
        [sys.executable, "-c", START], cwd=ROOT, capture_output=True, text=True, timeout=60, check=True
    )
    loaded = set(run.stdout.split())
    assert "app.zones.canvas.map_view" in loaded
    assert loaded.isdisjoint(SLOW_TO_LOAD), loaded.intersection(SLOW_TO_LOAD)
