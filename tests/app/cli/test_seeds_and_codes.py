import pytest
from pypdf import PdfReader

SHOWN = "“·a··b·”"


@pytest.mark.parametrize("line", ["map --size 8", "tokens", "tokens -o deal.csv"])
def test_a_seed_keeps_its_spaces_and_shows_them(run, objects, line):
    assert SHOWN in run(line, "--seed", " a  b ")[1]
    assert objects(line, "--seed", " a  b ")[0]["seed"] == " a  b "


@pytest.mark.parametrize("command", ["map --markers", "tokens"])
def test_captions_show_a_seeds_spaces(run, tmp_path, command):
    for name in ("out.svg", "out.pdf"):
        run(command, "--seed", " a  b ", "-o", name)
    assert SHOWN in (tmp_path / "out.svg").read_text(encoding="utf-8")
    assert SHOWN in PdfReader(tmp_path / "out.pdf").pages[0].extract_text()


@pytest.mark.parametrize("command", ["map", "tokens"])
def test_all_that_a_command_printed_is_a_code_for_it(run, command):
    printed = run(command, "--seed", " a  b ")[1]
    assert run(command, "--code", printed) == (0, printed, "")


@pytest.mark.parametrize("name", ["deal.json", "deal.txt"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_an_exported_deal_opens_again(objects, tmp_path, name, encoding):
    dealt = objects("tokens --profile coastal_elites --mansions 7 --limit FL --seed", "ñ ", "-o", name)
    text = (tmp_path / name).read_text(encoding="utf-8") + "My notes. " * 3000 * name.endswith(".txt")
    (tmp_path / name).write_text(text, encoding=encoding, newline="\r\n")
    assert objects("tokens --from", name) == dealt


@pytest.mark.parametrize(
    ("export", "name", "words"),
    [
        *(("tokens --odds", f"odds.{ending}", "odds, which holds no deal") for ending in ("json", "txt", "csv")),
        ("tokens", "deal.csv", "no set-up code"),
        ("map --size 8", "map.json", "a zone map, not a token board"),
    ],
)
def test_an_export_with_no_deal_says_what_it_is(run, export, name, words):
    run(export, "-o", name)
    status, _, err = run("tokens --from", name)
    assert status == 2
    assert err.startswith(name)
    assert words in err
