"""Finds the compiled modules. Plain Python gives the same results, only more slowly.

A binary's name holds a hash of its source, so one that was built from other source is never found.
The build reads this file before any library is installed, so it imports none.
"""

import hashlib
import importlib
import os
import sys
from pathlib import Path
from types import ModuleType

# In Cython's pure-Python mode. Those named `compiled_` have a twin, and the others run as they are without a binary.
SOURCES = (
    "engine.zones.growth.compiled_loop",
    "engine.zones.growth.compiled_spread",
    "engine.zones.town.rings",
    "engine.zones.town.frontage",
    "engine.tokens.counting.compiled_sums",
    "engine.tokens.shuffling.swaps",
)
PURE_PYTHON = "GROUNDPLAN_PURE_PYTHON"

_ROOT = Path(__file__).parent.parent


def source_file(name: str) -> Path:
    return _ROOT.joinpath(*name.split(".")).with_suffix(".py")


def binary_name(name: str) -> str:
    """Of the module that is built from the source as it is now."""
    source = source_file(name).read_text(encoding="utf-8")
    return f"{name}_{hashlib.sha256(source.encode()).hexdigest()[:12]}"


def load(name: str) -> ModuleType | None:
    """The compiled module, unless it is missing, cannot run on this machine, or is switched off."""
    if os.environ.get(PURE_PYTHON, "") not in ("", "0"):
        return None
    try:
        return importlib.import_module(binary_name(name))
    except ImportError:
        return None


def swap_in(name: str) -> None:
    """From now on, importing this module gives its binary, if there is one."""
    if module := load(name):
        sys.modules[name] = module


def is_compiled() -> bool:
    return all(map(load, SOURCES))
