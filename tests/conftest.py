import ctypes
import gc
import os
import shutil
import sys
from contextlib import contextmanager, suppress

import pytest
from hypothesis import HealthCheck, settings
from PySide6.QtGui import QFont

from engine.files.folders import user_folders

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["QT_STYLE_OVERRIDE"] = "fusion"  # as the program's own start chooses
# Many tests start the program, which would then compile its source at each start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
if sys.platform == "win32":
    os.environ.setdefault("QT_QPA_FONTDIR", r"C:\Windows\Fonts")
    # Offscreen, Qt would take whichever family sorts first, which changes once the map's own font is loaded.
    QFont.insertSubstitutions("Sans Serif", ["Segoe UI", "Liberation Sans"])


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the long tests, and the sweeps in full")
    parser.addoption("--font", help="the family that the window takes for the system's font")


def pytest_configure(config):
    os.environ["GROUNDPLAN_FULL_SWEEPS"] = "1" if config.getoption("slow") else ""
    seeded = {"derandomize": True, "deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
    settings.register_profile("seeded", max_examples=100 if config.getoption("slow") else 25, **seeded)
    settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    """Without --slow, a slow test is left out but for its first case, or with `each="x"` the first for each x.

    With `always=True`, even the first is left out.
    """
    if config.getoption("slow"):
        return
    kept, left_out, begun = [], [], set()
    for item in items:
        if not (slow := item.get_closest_marker("slow")):
            kept.append(item)
        elif not hasattr(item, "callspec") or slow.kwargs.get("always"):
            left_out.append(item)
        else:
            series = item.function, repr(item.callspec.params.get(slow.kwargs.get("each")))
            (left_out if series in begun else kept).append(item)
            begun.add(series)
    config.hook.pytest_deselected(items=left_out)
    items[:] = kept


def pytest_collection_finish():
    gc.freeze()  # Or each collection of garbage would go through thousands of tests.


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.setenv("GROUNDPLAN_HOME", str(tmp_path / "mis cosas ñ #1"))
    return user_folders()


@pytest.fixture
def tool():
    def find(name):
        if not (path := shutil.which(name)):
            (pytest.fail if os.environ.get("GROUNDPLAN_ALL_TESTS") else pytest.skip)(f"{name} is not installed")
        return path

    return find


@pytest.fixture
def link_to_nothing():
    def make(path):
        with suppress(OSError):  # Windows lets few users make links. Wine reports success, and makes none.
            path.symlink_to(path.with_name("gone"))
        if not path.is_symlink():
            pytest.skip("symbolic links cannot be made here")

    return make


@pytest.fixture
def file_rights_apply():
    """Root ignores read-only folders, so it gives up that power in this thread and in those that it starts."""
    if sys.platform == "win32":
        pytest.skip("Windows folders have no read-only mode")
    if os.geteuid():
        yield
        return
    libc, header, sets = ctypes.CDLL(None), (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
    assert libc.capget(header, sets) == 0
    effective, sets[0] = sets[0], 0
    assert libc.capset(header, sets) == 0
    yield
    sets[0] = effective
    assert libc.capset(header, sets) == 0


@pytest.fixture
def disk_with_room_for():
    """The kernel refuses to let any file grow past a size, as a full disk does."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def limited(size):
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited
