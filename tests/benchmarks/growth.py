"""generate_map against version 1.0.0, which is unpacked from the repository. Times are the process's CPU time."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from engine import MapSettings, ZoneType, native
from engine.zones.settings import scaled_to
from tests.benchmarks.figure import Figure
from tests.benchmarks.version_1 import version_1
from tests.support import ROOT

# The large maps of the window's figures, by their size.
CASES = {
    "limits scaled by area": lambda size: scaled_to(MapSettings(), size),
    "10,000 zones": lambda size: MapSettings(
        size, types=(ZoneType("Land", *[round(10_000 * (size / 2048) ** 2)] * 2, 10**8, 10**8),)
    ),
}

# For each case: over how many seeds it is averaged, and how many times faster than version 1.0.0 it should be.
TARGETS = {
    "The defaults": (200, 4),
    "256": (20, 12),
    "1024": (2, 12),
    "2048": (1, 10),
    "2048 with 10,000 zones": (1, 15),
    "512, one huge zone among 9,999 tiny ones": (1, 15),
}
# The Python loop would take a minute over the others.
PYTHON_CASES = ("The defaults", "256", "1024")


class Result(NamedTuple):
    milliseconds: float
    memory: float
    digest: str


def measure(root, case, grid="square", *, pure_python=False):
    environment = os.environ | {"PYTHONPATH": str(root), native.PURE_PYTHON: str(int(pure_python))}
    command = [sys.executable, Path(__file__).with_name("growth_case.py"), case, str(TARGETS[case][0]), grid]
    return Result(*json.loads(subprocess.check_output(command, env=environment)))


def against_version_1(name, new, old, factor):
    assert new.digest == old.digest, f"{name}: the maps differ from those of version 1.0.0"
    baseline = f"version 1.0.0: {old.milliseconds / new.milliseconds:.1f} times as long"
    return Figure(name, new.milliseconds, "ms", old.milliseconds / factor, old.milliseconds, baseline)


def figures():
    if not native.is_compiled():
        sys.exit(f"These figures need the compiled loop. Unset {native.PURE_PYTHON}, or run: python3 run.py compile")
    with version_1() as folder:
        for case, (_, factor) in TARGETS.items():
            old, new = measure(folder, case), measure(ROOT, case)
            yield against_version_1(case, new, old, factor)
            if case.startswith("2048"):
                yield Figure(f"{case}, peak memory", new.memory, "MB", old.memory, old.memory, "version 1.0.0")
            hexes = max(measure(ROOT, case, grid).milliseconds for grid in ("hex", "hex-flat"))
            yield Figure(f"{case}, the slower hexes", hexes, "ms", 2 * new.milliseconds, new.milliseconds, "squares")
            if case in PYTHON_CASES:
                yield against_version_1(f"{case}, Python loop", measure(ROOT, case, pure_python=True), old, 1)
