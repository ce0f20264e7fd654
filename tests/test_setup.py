"""run.py's offer to install system libraries, and the installer recipes."""

import io
import os
import re
import sys

import pytest

import run
from app import qt_libraries
from resources.installers.build import make_windows_installer
from resources.installers.bundle import _LIBRARIES, data_files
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


def test_every_dependency_is_credited_and_has_its_licence_in_the_bundle():
    names = {re.match(r"[\w-]+", each)[0] for each in run.requirements("")} - {"PySide6-Essentials"}
    credits = (ROOT / "resources" / "notices" / "00-libraries.txt").read_text(encoding="utf-8").lower()
    assert [name for name in names if name not in credits] == []
    assert names <= set(_LIBRARIES)


def test_a_profile_put_in_the_folder_goes_into_the_bundle(tmp_path):

    (tmp_path / "profiles").mkdir()
    (tmp_path / "profiles" / "new.md").touch()
    assert data_files(tmp_path) == [(str(tmp_path / "profiles" / "new.md"), "profiles")]
    assert not [source for source, _ in data_files(ROOT) if "installers" in source]
