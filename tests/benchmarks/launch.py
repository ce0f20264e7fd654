"""Launch from a checkout, in turns with version 1.0.0, so that the machine's moods fall on both alike."""

import os
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.benchmarks.figure import Figure
from tests.benchmarks.releases import checkout_of
from tests.support import ROOT

PAIRS = 51


def launch(root, bytecode):
    """The milliseconds of a first start, until the window says that it has painted its map."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with TemporaryDirectory() as home:
        environment |= {"GROUNDPLAN_HOME": home, "PYTHONPYCACHEPREFIX": bytecode}
        start, command = perf_counter(), [sys.executable, "-m", "app", "--check-window"]
        with subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE, text=True) as process:
            assert "painted" in process.stdout.readline()
            time = (perf_counter() - start) * 1000
            process.kill()
    return time


def figures():
    with checkout_of("1.0.0") as old, TemporaryDirectory() as bytecode:
        _warming_up, *pairs = ((launch(ROOT, bytecode), launch(old, bytecode)) for _ in range(PAIRS + 1))
    ours, theirs = map(median, zip(*pairs, strict=True))
    yield Figure("From launching a checkout to a painted map", ours, "ms", theirs, theirs, "version 1.0.0")
