import os
import subprocess
from contextlib import suppress

import pytest

from tests.support import python_command, run_python

termios = pytest.importorskip("termios")

SCRIPT = """
import sys
from app.cli import progress_bar
from app.main import main
progress_bar.DELAY_SECONDS = {delay}
status = main(sys.argv[1:])
sys.exit(status or 77 * ("tqdm" in sys.modules))
"""
IMPORTED_TQDM = 77
LINES = {
    "map --size 8 --seed 1 --count 3 -o m.csv": "Growing",
    "tokens --seed 1 --count 3": "Dealing",
    "tokens --odds": "Counting",
}


def on_terminal(line, delay, folder, stdout=None, size=(24, 80)):
    """The exit status, and all that was sent to the terminal."""
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, size)
    command = python_command("-c", SCRIPT.format(delay=delay), *line.split())
    with subprocess.Popen(**command, stdout=stdout or terminal, stderr=terminal, cwd=folder) as process:
        os.close(terminal)
        sent = b""
        with suppress(OSError):  # how Linux reports the end
            while chunk := os.read(screen, 65536):
                sent += chunk
    os.close(screen)
    return process.returncode, sent.decode()


def left_on_screen(sent):
    rows = []
    for line in sent.split("\n"):
        row = ""
        for part in line.split("\r"):
            row = part + row[len(part) :]
        rows.append(row.rstrip())
    return "\n".join(rows)


@pytest.mark.slow
@pytest.mark.parametrize("line", LINES)
def test_a_terminal_gets_a_bar_that_leaves_only_the_results_and_a_pipe_gets_none(line, tmp_path):
    piped = run_python("-c", SCRIPT.format(delay=0), *line.split(), cwd=tmp_path)
    assert (piped.returncode, piped.stderr) == (0, "")
    status, sent = on_terminal(line, 0, tmp_path)
    assert status == IMPORTED_TQDM
    assert LINES[line] in sent
    assert "%|" in sent
    assert left_on_screen(sent) == piped.stdout


def test_short_work_has_no_bar_and_does_not_load_one(tmp_path):
    status, sent = on_terminal("map --size 8", 3600, tmp_path)
    assert status == 0
    assert "%|" not in sent


@pytest.mark.slow
@pytest.mark.parametrize("size", [(24, 80), (0, 0)], ids=["usual", "of unknown size"])
def test_redirected_results_hold_no_bar(size, tmp_path, run):
    run("map --size 8 --save")
    with (tmp_path / "out").open("w") as out:
        sent = on_terminal("saved show 1 -o m.csv", 0, tmp_path, out, size)[1]
    assert "Exporting" in sent
    assert left_on_screen(sent) == ""
    assert (tmp_path / "out").read_text(encoding="utf-8") == run("saved show 1 -o m.csv")[1]


@pytest.mark.slow
def test_a_refusal_replaces_the_bar(tmp_path):
    status, sent = on_terminal("map --size 200 --seed 1 --plot-size 150mm -o m.pdf", 0, tmp_path, subprocess.DEVNULL)
    assert status == 2
    assert "%|" in sent
    assert left_on_screen(sent).startswith("This would take")
