"""Closed streams and Ctrl-C, in real processes."""

import io
import json
import os
import signal
import subprocess
import sys

import pytest

from app.cli.streams import prepare_streams, write_result
from tests.support import ROOT, python_command, run_python

# Windows has no `>&-`. Its program without a console starts like this.
WITH_NO_STREAM = "import runpy, sys; sys.{} = None; runpy.run_module('app', run_name='__main__')"


def run_without(stream, how, line, folder):
    """`how` is "closed", as by `>&-`, or "unread", as by `| true`."""
    command = python_command("-m", "app", *line.split())
    command["env"].pop("PYTHONUNBUFFERED", None)
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    if how == "closed" and sys.platform == "win32":
        command["args"][1:3] = ["-c", WITH_NO_STREAM.format(stream)]
    elif how == "closed":
        command["args"] = ["sh", "-c", f'exec "$@" {1 if stream == "stdout" else 2}>&-', "sh", *command["args"]]
    else:
        streams[stream] = writer
    try:
        return subprocess.run(**command, **streams, cwd=folder, encoding="utf-8", timeout=120)
    finally:
        os.close(writer)


@pytest.mark.slow
@pytest.mark.parametrize("how", ["closed", "unread"])
@pytest.mark.parametrize("line", ["--help", "map --json", "tokens --odds", "saved list"])
def test_with_no_standard_output_a_command_ends_quietly(how, line, tmp_path):
    done = run_without("stdout", how, line, tmp_path)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_batch_that_is_only_printed_stops_with_its_reader(tmp_path):
    assert run_without("stdout", "unread", "map --size 256 --count 1000000", tmp_path).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("how", ["closed", "unread"])
def test_with_no_standard_output_every_map_is_still_saved(how, tmp_path, objects):
    done = run_without("stdout", how, "map --size 8 --count 5 --save", tmp_path)
    assert (done.returncode, done.stderr) == (0, "")
    assert len(objects("saved list")) == 5


@pytest.mark.slow
@pytest.mark.parametrize("command", ["map", "tokens"])
def test_with_no_reader_every_file_is_still_written(command, tmp_path):
    run_without("stdout", "unread", f"{command} --count 3 -o out.csv", tmp_path)
    assert len(list(tmp_path.glob("out-?.csv"))) == 3


@pytest.mark.slow
@pytest.mark.parametrize("how", ["closed", "unread"])
def test_with_no_standard_error_the_results_and_the_status_are_the_same(how, tmp_path):
    refused = run_without("stderr", how, "map --size 0", tmp_path)
    assert (refused.returncode, refused.stdout) == (2, "")
    noted = run_without("stderr", how, "map --seed a --patterns --json", tmp_path)
    assert (noted.returncode, json.loads(noted.stdout)["seed"]) == (0, "a")


CTRL_C_AT_IMPORT = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
class Interrupter:
    def find_spec(self, name, *_):
        if name == {module!r}:
            signal.raise_signal(signal.SIGINT)
sys.modules.pop({module!r}, None)
sys.meta_path.insert(0, Interrupter())
{start}
"""
AS_MODULE = "runpy.run_module('app', run_name='__main__')"
AS_ENTRY_POINT = "from app.main import main; sys.exit(main())"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "module", "line"),
    [
        (AS_MODULE, "app.main", "map"),
        (AS_MODULE, "numpy", "map"),
        (AS_ENTRY_POINT, "threading", "map"),
        (AS_ENTRY_POINT, "datetime", "map"),  # which numpy's C code imports
        (AS_ENTRY_POINT, "peewee", "map --save"),
        (AS_ENTRY_POINT, "PySide6.QtCore", "map -o map.png"),
        (AS_ENTRY_POINT, "PySide6.QtCore", "--check-window"),
        (f"runpy.run_path({str(ROOT / 'run.py')!r})", "subprocess", "map"),
    ],
    ids=range(8),
)
def test_ctrl_c_while_loading_shows_no_traceback(start, module, line, tmp_path):
    done = run_python("-c", CTRL_C_AT_IMPORT.format(module=module, start=start), *line.split(), cwd=tmp_path)
    assert (done.returncode, done.stderr) == (128 + signal.SIGINT, "")


@pytest.mark.slow
def test_redirected_results_and_refusals_are_utf_8():
    assert "Łódź" in run_python("-m", "app", "map", "--seed", "Łódź").stdout
    assert "Łódź" in run_python("-m", "app", "tokens", "--profile", "Łódź").stderr


def test_on_windows_redirected_text_is_utf_8(monkeypatch):
    redirected = io.TextIOWrapper(io.BytesIO(), "cp1252")
    with monkeypatch.context() as patch:
        patch.delenv("PYTHONIOENCODING", raising=False)
        patch.setattr(sys, "platform", "win32")
        for name in ("stdout", "stderr"):
            patch.setattr(sys, name, redirected)
        prepare_streams()
        write_result(["Łódź’s"])
    assert redirected.buffer.getvalue() == "Łódź’s".encode()
