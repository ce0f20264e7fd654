import importlib
import os

import pytest

from engine import native


def compiled_module(name):
    """Even while the product is told not to use it."""
    try:
        return importlib.import_module(native.binary_name(name))
    except ImportError:
        give_up = pytest.fail if os.environ.get("GROUNDPLAN_ALL_TESTS") else pytest.skip
        give_up(f"{name} is not compiled. Run: python3 run.py compile")
