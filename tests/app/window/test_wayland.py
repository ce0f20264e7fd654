import os
import socket
import subprocess
import sys
from tempfile import TemporaryDirectory

import pytest

from app.qt_libraries import forget_stale_wayland
from tests.support import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Wayland is Linux's")


@pytest.mark.parametrize("is_listening", [True, False])
def test_only_a_display_that_answers_is_kept(monkeypatch, is_listening):
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as compositor:
        compositor.bind(f"{folder}/wayland-7")
        if is_listening:
            compositor.listen()
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-7")
        forget_stale_wayland()
    assert ("WAYLAND_DISPLAY" in os.environ) == is_listening


def test_a_stale_display_gets_a_message_and_no_abort(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    environment |= {"WAYLAND_DISPLAY": "gone", "XDG_RUNTIME_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "app"]
    run = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=60, check=False)
    assert run.returncode == 2
    assert "There is no display here" in run.stderr
