"""What the first screen does not need must not load before it."""

import os
import subprocess
import sys

import pytest

from tests.benchmarks.launch import CASE, home_on
from tests.support import ROOT

NEEDED_BY_NEITHER = (
    *("highspy", "python_calamine", "shapely", "contourpy", "numpy.ma", "tqdm", "PySide6.QtPrintSupport"),
    *("app.cli.parser", "app.window.help_dialogs", "app.window.manual", "app.window.map_as_board"),
    *("app.tokens.game_editor.editor", "app.zones.canvas.item_editor", "app.zones.canvas.zones_panel"),
    *("app.zones.export", "engine.zones.build_scene", "engine.zones.realm", "engine.zones.town"),
)


@pytest.mark.parametrize(
    ("tab", "view", "others"),
    [
        ("zones", "app.zones.canvas.map_view", ("app.tokens", "engine.tokens", "charset_normalizer")),
        ("tokens", "app.tokens.board.view", ("app.zones", "engine.zones")),
    ],
)
def test_the_first_screen_waits_for_nothing_else(tab, view, others, tmp_path):
    environment = os.environ | {"GROUNDPLAN_HOME": home_on(tab, tmp_path), "PYTHONPATH": str(ROOT)}
    run = subprocess.run([sys.executable, "-P", CASE], env=environment, capture_output=True, timeout=60, check=True)
    loaded = set(run.stdout.decode().split())
    assert view in loaded
    assert not loaded & {*NEEDED_BY_NEITHER, *others}


def test_the_window_shows_before_the_database_loads(folders):
    code = """
import sys
from PySide6.QtWidgets import QApplication
from app.window.application import MainWindow, user_folders

application = QApplication([])
window = MainWindow(user_folders())
window.show()
assert "peewee" not in sys.modules
window.close()
"""
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, timeout=60, check=True)
