"""run.py's offer to install system libraries, its compiling, and the installer recipes."""

import io
import os
import sys

import pytest

import run
from app import qt_libraries
from resources.installers import compiling
from resources.installers.build import make_windows_installer
from resources.installers.bundle import data_files
from tests.support import ROOT

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system libraries")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@on_linux
def test_a_missing_library_is_named_by_its_package(monkeypatch):
    monkeypatch.setitem(qt_libraries._FOR_A_WINDOW, "libabsent.so.0", ("absent0",) * 4)
    assert "absent0" in qt_libraries.install_command(for_window=True)
    assert "absent0" not in qt_libraries.install_command(for_window=False)


@on_linux
@pytest.mark.parametrize(
    ("user_id", "stdin", "installs"),
    [
        (0, io.StringIO(), True),
        (1000, io.StringIO(), False),
        (0, Terminal("n\n"), False),
        (0, Terminal(""), False),
        (0, Terminal("\n"), True),
    ],
)
def test_installing_needs_a_yes_unless_root_has_no_terminal(user_id, stdin, installs, monkeypatch, tmp_path, capfd):
    monkeypatch.setattr(os, "geteuid", lambda: user_id)
    monkeypatch.setattr(sys, "stdin", stdin)
    assert run.offer_install(["touch", str(tmp_path / "done")], "libraries") == installs == (tmp_path / "done").exists()
    assert f"{'sudo ' * bool(user_id)}touch {tmp_path}" in capfd.readouterr().err


def test_the_nsis_script_compiles(tmp_path, tool, qapp):

    tool("makensis")
    (bundle := tmp_path / "bundle").mkdir()
    (bundle / "groundplan-window.exe").write_text("stand-in")
    assert make_windows_installer(bundle, tmp_path / "groundplan-setup.exe").read_bytes().startswith(b"MZ")


def test_a_profile_put_in_the_folder_goes_into_the_bundle(tmp_path):

    (tmp_path / "profiles").mkdir()
    (tmp_path / "profiles" / "new.md").touch()
    assert data_files(tmp_path) == [(str(tmp_path / "profiles" / "new.md"), "profiles")]
    assert not [source for source, _ in data_files(ROOT) if "installers" in source]


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    """A source, and a stand-in for the build that counts its runs and fails while `works` is missing."""
    source, runs, works = tmp_path / "loop.py", tmp_path / "runs", tmp_path / "works"
    for path in (source, runs, works):
        path.write_text("")
    script = f"""
from pathlib import Path
with open({str(runs)!r}, "a") as runs:
    runs.write("x")
Path({str(works)!r}).stat()
Path({str(tmp_path / "loop_built.so")!r}).touch()
"""
    monkeypatch.setattr(compiling, "modules", lambda: {f"loop_{source.read_text()}": source})
    monkeypatch.setattr(compiling, "has_compiler", lambda: True)
    monkeypatch.setattr(run, "PYTHON", sys.executable)
    monkeypatch.setattr(run, "COMPILED", tmp_path / "state")
    monkeypatch.setattr(run, "COMPILE", ["-c", script])
    monkeypatch.setattr(run, "pip_install", lambda _: [sys.executable, "-c", ""])

    def runs_after_two_starts():
        run.prepare_compiled()
        run.prepare_compiled()
        return len(runs.read_text())

    return runs_after_two_starts


def test_a_start_compiles_again_only_when_the_source_or_the_binary_changes(compiler, tmp_path):
    assert compiler() == 1
    (tmp_path / "loop.py").write_text("changed")
    assert compiler() == 2
    (tmp_path / "loop_built.so").unlink()
    assert compiler() == 3


def test_a_failure_to_compile_is_told_once_and_not_tried_again(compiler, tmp_path, capfd):
    (tmp_path / "works").unlink()
    assert compiler() == 1
    said = capfd.readouterr().err
    assert said.count("run.py compile") == 1
    assert "Traceback" not in said


def test_a_start_with_no_compiler_is_quiet_and_compiles_once_there_is_one(compiler, monkeypatch, capfd):
    monkeypatch.setattr(compiling, "has_compiler", lambda: False)
    assert compiler() == 0
    assert capfd.readouterr() == ("", "")
    monkeypatch.setattr(compiling, "has_compiler", lambda: True)
    assert compiler() == 1


@on_linux
def test_a_compiler_that_is_not_there_is_noticed(monkeypatch):
    monkeypatch.setenv("CC", "no-compiler -pthread")
    assert not compiling.has_compiler()
