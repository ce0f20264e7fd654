import pytest
from pypdf import PdfReader

SHOWN = "“·a··b·”"


@pytest.mark.parametrize("line", ["map --size 8", "tokens", "tokens -o deal.csv"])
def test_a_seed_keeps_its_spaces_and_shows_them(run, objects, line):
    assert SHOWN in run(line, "--seed", " a  b ")[1]
    assert objects(line, "--seed", " a  b ")[0]["seed"] == " a  b "


@pytest.mark.parametrize("command", ["map", "tokens"])
def test_captions_show_a_seeds_spaces(run, tmp_path, command):
    for name in ("out.svg", "out.pdf"):
        run(command, "--seed", " a  b ", "-o", name)
    assert SHOWN in (tmp_path / "out.svg").read_text(encoding="utf-8")
    assert SHOWN in PdfReader(tmp_path / "out.pdf").pages[0].extract_text()


@pytest.mark.parametrize("command", ["map", "tokens"])
def test_all_that_a_command_printed_is_a_code_for_it(run, command):
    printed = run(command, "--seed", " a  b ")[1]
    assert run(command, "--code", printed) == (0, printed, "")
