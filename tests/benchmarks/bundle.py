"""The Linux build in dist/. Run `python3 run.py build` first."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter, sleep

import numpy as np

from tests.benchmarks.figure import Figure, memory_of
from tests.benchmarks.launch import FIRST_SCREENS, home_on
from tests.support import ROOT

RUNS = 9
BARE_WINDOW = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
application, window = QApplication([]), QMainWindow()
window.resize(1280, 800)
window.show()
QTimer.singleShot(0, lambda: print(flush=True))
QTimer.singleShot(1500, application.quit)
application.exec()
"""


def launch(tab, *command):
    """The milliseconds until the program says that it has painted, and its memory a second later."""
    environment = os.environ | {"GROUNDPLAN_HOME": home_on(tab, os.environ["GROUNDPLAN_HOME"])}
    start = perf_counter()
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        time = (perf_counter() - start) * 1000
        sleep(1)
        memory = memory_of(process.pid, "VmRSS")
        process.communicate()
    assert process.returncode == 0
    return time, memory


def megabytes(*folders):
    return sum(path.lstat().st_size for folder in folders for path in folder.rglob("*") if not path.is_dir()) / 1e6


def figures():
    bundle, installers = ROOT / "dist" / "groundplan", sorted((ROOT / "dist").glob("*.deb"))
    if not installers:
        print("| Not measured: it needs the .deb of `python3 run.py build` | | | |")
        return
    packages = Path(np.__file__).parent.parent
    libraries = megabytes(*(packages / name for name in ("PySide6", "shiboken6", "numpy", "numpy.libs")))
    yield Figure(
        "Size of the Linux installer (.deb)",
        installers[-1].stat().st_size / 1e6,
        "MB",
        55,
        megabytes(bundle),
        "unpacked",
    )
    yield Figure(
        "Size of the installed Linux program",
        megabytes(bundle),
        "MB",
        170,
        libraries,
        "Qt and numpy as pip installs them",
    )
    for tab, screen in FIRST_SCREENS.items():
        program, bare_window = (bundle / "groundplan", "--check-window"), (sys.executable, "-c", BARE_WINDOW)
        ours, bare = zip(*((launch(tab, *program), launch(tab, *bare_window)) for _ in range(RUNS)), strict=True)
        for place, (name, unit, most) in enumerate(
            (
                (f"From launching the Linux program to {screen}", "ms", None),
                (f"Memory of the Linux program at rest, with {screen}", "MB", 160),
            )
        ):
            measured, baseline = (median(run[place] for run in runs) for runs in (ours, bare))
            yield Figure(name, measured, unit, most, baseline, "a bare Qt window")
