"""`python3 run.py bench [GROUP]...`: each figure beside its target and its baseline."""

import importlib
import os
import platform
import sys
import tempfile

from app.qt_libraries import has_display
from tests.benchmarks.figure import fixed_loop

GROUPS = (
    "tokens",
    "rules",
    "growth",
    "fair",
    "window",
    "frames",
    "town",
    "realm",
    "exports",
    "battle",
    "launch",
    "bundle",
)


def main():
    if not set(sys.argv[1:]) <= set(GROUPS):
        sys.exit(f"Choose among: {', '.join(GROUPS)}")
    if not has_display():
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"The fixed loop takes {fixed_loop():.0f} ms.")
    for group in sys.argv[1:] or GROUPS:
        print(f"\n| {group.capitalize()} | Measured | Baseline | Target: measured |\n|---|---|---|---|")
        with tempfile.TemporaryDirectory() as home:
            os.environ["GROUNDPLAN_HOME"] = home
            for figure in importlib.import_module(f"tests.benchmarks.{group}").figures():
                print(figure, flush=True)


if __name__ == "__main__":
    main()
