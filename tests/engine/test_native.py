import shutil

import pytest

from engine import __version__, native
from tests.compiled import compiled_module
from tests.support import ROOT, run_python

LOOP_IN_USE = "from engine.zones.growth import rays; print(rays._run_loop.__module__)"


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of the engine, with its binaries."""
    for name in native.SOURCES:
        compiled_module(name)
    monkeypatch.delenv(native.PURE_PYTHON, raising=False)
    shutil.copytree(ROOT / "engine", tmp_path / "engine")
    return tmp_path


def is_compiled_in(folder):
    done = run_python("-c", LOOP_IN_USE, cwd=folder)
    assert done.stderr == ""
    return "compiled_loop" in done.stdout


@pytest.mark.parametrize(("value", "is_compiled"), [("1", False), ("0", True), ("", True)])
def test_the_environment_can_force_the_python_loop(checkout, monkeypatch, value, is_compiled):
    monkeypatch.setenv(native.PURE_PYTHON, value)
    assert is_compiled_in(checkout) == is_compiled
    assert native.is_compiled() == is_compiled


def test_a_binary_from_other_source_is_not_used(checkout):
    source = checkout / "engine/zones/growth/compiled_loop.py"
    source.write_text(source.read_text(encoding="utf-8") + "# changed\n", encoding="utf-8")
    assert not is_compiled_in(checkout)


def test_line_endings_do_not_make_a_binary_stale(checkout):
    source = checkout / "engine/zones/growth/compiled_loop.py"
    source.write_text(source.read_text(encoding="utf-8"), encoding="utf-8", newline="\r\n")
    assert is_compiled_in(checkout)


def test_a_binary_that_cannot_load_is_not_used(checkout):
    for binary in checkout.glob("engine/zones/growth/compiled_loop_*"):
        binary.write_text("from another machine")
    assert not is_compiled_in(checkout)


@pytest.mark.parametrize(("value", "loop"), [("1", "Python"), ("0", "compiled")])
def test_the_version_names_the_loop(checkout, monkeypatch, value, loop):
    monkeypatch.setenv(native.PURE_PYTHON, value)
    assert run_python("-m", "app", "--version").stdout == f"groundplan {__version__} ({loop} growth loop)\n"


@pytest.mark.slow
def test_a_town_is_the_same_with_and_without_the_compiler(checkout, monkeypatch):
    script = (
        "from engine import MapSettings, generate_map; from engine.zones.town import build, rows;"
        "print(rows.Frontage.__module__, build.build_town(generate_map(MapSettings(), 'a')).digest)"
    )
    compiled, digest = run_python("-c", script, cwd=checkout).stdout.split()
    monkeypatch.setenv(native.PURE_PYTHON, "1")
    assert run_python("-c", script, cwd=checkout).stdout.split() == ["engine.zones.town.frontage", digest]
    assert compiled == native.binary_name("engine.zones.town.frontage")
