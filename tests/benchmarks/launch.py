"""Launch from a checkout, on either tab, in turns with version 2.0.0: the machine's moods fall on both alike."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp
from time import perf_counter

from tests.benchmarks.figure import Figure
from tests.benchmarks.releases import checkout_of
from tests.support import ROOT

PAIRS = 31
FIRST_SCREENS = {"zones": "a painted map", "tokens": "a painted deal"}
CASE = Path(__file__).with_name("launch_case.py")


def home_on(tab, parent):
    """A new data folder, whose window opens on this tab."""
    session = Path(mkdtemp(dir=parent), "windows", "1")
    session.mkdir(parents=True)
    (session / "window.json").write_text(json.dumps({"tab": tab}))
    return str(session.parents[1])


def launch(root, tab, scratch):
    """The milliseconds of a first start, on the clock and of CPU time."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment |= {"GROUNDPLAN_HOME": home_on(tab, scratch), "PYTHONPYCACHEPREFIX": scratch, "PYTHONPATH": str(root)}
    start = perf_counter()
    with subprocess.Popen([sys.executable, "-P", CASE], env=environment, stdout=subprocess.PIPE, text=True) as process:
        cpu_time = float(process.stdout.readline().split()[0])
        return (perf_counter() - start) * 1000, cpu_time


def figures():
    with checkout_of("2.0.0") as old, TemporaryDirectory() as scratch:
        for tab, screen in FIRST_SCREENS.items():
            _warming_up, *pairs = ((launch(ROOT, tab, scratch), launch(old, tab, scratch)) for _ in range(PAIRS + 1))
            for place, name in enumerate((f"From launching a checkout to {screen}", f"CPU time until {screen}")):
                ours, theirs = (median(run[place] for run in runs) for runs in zip(*pairs, strict=True))
                yield Figure(name, ours, "ms", theirs, theirs, "version 2.0.0")
