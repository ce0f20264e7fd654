import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from engine.tokens.games.token_types import USA_TYPES
from engine.tokens.profiles.profile import Weights
from engine.zones.settings import MapSettings
from engine.zones.zone_map import survey

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
AWKWARD_NAMES = ["<b>x</b>", "=1+1", "a/../b", "]]>", "R&D \"x\" 'y'"]
FIRST_STARTERS = ["Fully Random", "Balanced Random", "Coastal Elites", "Los Palacios", "Northward Migration"]
STARTERS = [*FIRST_STARTERS, "Stacked Apart"]


def rounds(full):
    """How many times a random test goes round: a tenth as often, unless --slow was given."""
    return full if os.environ.get("GROUNDPLAN_FULL_SWEEPS") else max(1, full // 10)


class StopError(Exception):
    pass


def stop_after(calls):
    """A progress callback that cancels."""
    left = iter(range(calls))

    def progress(_):
        if next(left, None) is None:
            raise StopError

    return progress


def python_command(*arguments):
    return {
        "args": [sys.executable, *map(str, arguments)],
        "env": os.environ | {"PYTHONPATH": str(ROOT)},
    }


def run_python(*arguments, **options):
    return subprocess.run(**python_command(*arguments) | options, capture_output=True, encoding="utf-8", timeout=300)


def drawn_map(*rows, types=None):
    """A map from rows such as "11.2". Zones are Nature unless `types` says otherwise."""
    grid = np.array([[0 if plot == "." else int(plot) for plot in row] for row in rows], np.uint16)
    names = dict.fromkeys(np.unique(grid[grid != 0]).tolist(), "Nature") | (types or {})
    return survey(MapSettings(len(rows), 100), "drawn", grid, names, edited=True)


def usa_weights(profile):
    """Those of mansions and of mobile homes."""
    return tuple(profile.weights_of(each.noun) for each in USA_TYPES)


def by_usa_type(pair):
    """A profile's `weights`, from those of mansions and of mobile homes."""
    return {each.noun.many: weights for each, weights in zip(USA_TYPES, pair, strict=True) if weights != Weights()}
