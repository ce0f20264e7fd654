import json
import sys
from decimal import Decimal

import pytest

from engine.files.reading import MB
from engine.text.escaping import csv_text, file_stem
from engine.text.numbers import parse_number
from tests.support import FIXTURES, run_python

# A refusal must fit in this much memory and processor time. The kernel ends the process if it does not.
CAPPED = """
import resource, sys
import app.cli.parser
from app.main import main
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 400 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
sys.exit(main(sys.argv[1:]))
"""
MAP = json.loads((FIXTURES / "version-1" / "edited.groundplan").read_text(encoding="utf-8"))
OVERSIZED = {
    "big.md": ("tokens --profile", lambda: "x" * MB, "limit of 128 KB"),
    "long.md": ("tokens --profile", lambda: "Name: x\n" * 5000, "limit of 2,000 lines"),
    "deep.json": ("tokens --profile", lambda: "[" * 10_000, "16 levels"),
    "big.csv": ("tokens --board", lambda: "x" * MB, "limit of 512 KB"),
    "big.groundplan-game": ("tokens --board", lambda: " " * 21 * MB, "limit of 20 MB"),
    "lists.groundplan-game": ("tokens --board", lambda: "[" + "[]," * 6 * MB, "texts and lists"),
    "big.groundplan": ("map --from", lambda: " " * 65 * MB, "limit of 64 MB"),
    "lists.groundplan": ("map --from", lambda: "[" + "[]," * 20 * MB, "texts and lists"),
    "values.groundplan": ("map --from", lambda: "[" + "1.5," * 15 * MB, "6,000,000 values"),
    "accent.groundplan": ("map --from", lambda: "[" + "1.5," * 15 * MB + "é", "6,000,000 values"),
    "claim.groundplan": (
        "map --from",
        lambda: json.dumps(MAP | {"settings": MAP["settings"] | {"size": 10**6}}),
        "1 to 2,048",
    ),
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
@pytest.mark.parametrize("name", OVERSIZED)
def test_input_past_a_limit_is_refused_under_a_cap(name, tmp_path):
    command, content, words = OVERSIZED[name]
    (path := tmp_path / name).write_text(content(), encoding="cp1252")
    done = run_python("-c", CAPPED, *command.split(), path)
    path.unlink()
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


@pytest.mark.parametrize(
    ("text", "value"),
    [("0,125", "0.125"), ("1,000,000", "1e6"), ("1.000,5", "1000.5"), ("1 000", "1000"), ("“2”", "2")],
)
def test_numbers_with_one_reading(text, value):
    assert parse_number(text) == Decimal(value)


def test_names_are_harmless_in_files_and_cells():
    assert [file_stem(name, "map") for name in ("a/../b", "<b>x</b>", "CON", "..", "-rf")] == [
        "a_b",
        "b_x_b",
        "CON_",
        "map",
        "rf",
    ]
    assert [csv_text(name) for name in ("=1+1", " @x", "Urban")] == ["'=1+1", "' @x", "Urban"]
