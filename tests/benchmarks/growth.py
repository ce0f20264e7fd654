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
from tests.benchmarks.releases import checkout_of
from tests.support import ROOT

LARGEST_MAPS = {
    "2048 × 2048 map": scaled_to(MapSettings(), 2048),
    "2048 × 2048 map of 10,000 zones": MapSettings(2048, types=(ZoneType("Land", 10_000, 10_000, 10**8, 10**8),)),
}

# For each case: over how many seeds it is averaged, and how many times faster than version 1.0.0 it should be.
TARGETS = {
    "64 × 64 map": (200, 4),
    "256 × 256 map": (20, 12),
    "1024 × 1024 map": (2, 12),
    "2048 × 2048 map": (1, 10),
    "2048 × 2048 map of 10,000 zones": (1, 15),
    "512 × 512 map of one huge zone and 9,999 tiny ones": (1, 15),
}
# The Python loop would take a minute over the others.
PYTHON_CASES = ("64 × 64 map", "256 × 256 map", "1024 × 1024 map")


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
    return Figure(name, new.milliseconds, "ms", old.milliseconds / factor, old.milliseconds, "version 1.0.0")


def figures():
    if not native.is_compiled():
        sys.exit(f"These figures need the compiled loop. Unset {native.PURE_PYTHON}, or run: python3 run.py compile")
    with checkout_of("1.0.0") as folder:
        for case, (_, factor) in TARGETS.items():
            old, new = measure(folder, case), measure(ROOT, case)
            yield against_version_1(f"Growing a {case}", new, old, factor)
            if case.startswith("2048"):
                yield Figure(
                    f"Peak memory, growing a {case}", new.memory, "MB", old.memory, old.memory, "version 1.0.0"
                )
            hexes = max(measure(ROOT, case, grid).milliseconds for grid in ("hex", "hex-flat"))
            yield Figure(
                f"Growing a {case} on hexes", hexes, "ms", 2 * new.milliseconds, new.milliseconds, "on squares"
            )
            if case in PYTHON_CASES:
                name = f"Growing a {case} without the compiled loop"
                yield against_version_1(name, measure(ROOT, case, pure_python=True), old, 1)
