import pytest
from pypdf import PdfReader

from app.cli.idle_flags import EXPORT_FLAGS
from app.tokens.export.formats import DEAL_FORMATS, ODDS_FORMATS
from app.zones.export.formats import MAP_FORMATS
from tests.support import FIXTURES

PICTURE_FLAGS = ["--paper A3", "--plot-pixels 5", "--plot-size 9mm", "--patterns", "--no-ids"]


def noted(err):
    return {line.partition(" has no effect ")[0] for line in err.splitlines()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "idle", "words"),
    [
        ("tokens --odds", "--count 3", "with --odds"),
        ("tokens --odds", "--seed=", "with --odds"),
        ("tokens --odds -o o.csv", "--paper a4", "any format"),
        ("tokens --seed 1", "--paper a4", "without -o. It is for .pdf"),
        ("tokens --seed 1 -o t.png", "--paper a4", "on a .png file"),
        ("map --seed 1 -o m.csv", "--plot-size 1in", "on a .csv file. It is for .pdf"),
        *(("map --seed 1", flag, "without -o") for flag in PICTURE_FLAGS),
        ("saved show 1", "--patterns", "without -o"),
    ],
)
def test_an_idle_flag_gets_a_note_and_changes_nothing(run, line, idle, words):
    run("map --size 8 --save")
    status, out, err = run(f"{line} {idle}")
    assert run(line) == (status, out, "")
    assert status == 0
    assert noted(err) == {idle.split()[0].rstrip("=")}
    assert words in err


@pytest.mark.parametrize("suffix", [each.suffix for each in MAP_FORMATS if each.suffix not in (".pdf", ".tmx")])
@pytest.mark.parametrize("flag", PICTURE_FLAGS)
def test_a_flag_is_noted_exactly_when_the_file_is_the_same_without_it(run, tmp_path, suffix, flag):
    run(f"map --size 12 --seed 1 -o plain{suffix}")
    err = run(f"map --size 12 --seed 1 -o flagged{suffix} {flag}")[2]
    assert (" has no effect " in err) == (
        (tmp_path / f"plain{suffix}").read_bytes() == (tmp_path / f"flagged{suffix}").read_bytes()
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "has_marker", "idle"),
    [
        ("", True, set()),
        ("--no-markers", False, set()),
        ("--edition handout", False, set()),
        ("--edition handout --markers", True, set()),
        ("--edition game-master --no-markers", True, {"--no-markers"}),
    ],
)
def test_a_handout_keeps_the_markers_secret_unless_they_are_asked_for(run, tmp_path, flags, has_marker, idle):
    town = FIXTURES / "version-2" / "corpus" / "files" / "town.groundplan"
    assert noted(run(f"map -o m.pdf {flags} --from", town)[2]) == idle
    words = "".join(page.extract_text() for page in PdfReader(tmp_path / "m.pdf").pages)
    assert ("Theinn" in "".join(words.split())) == has_marker


def test_a_pdf_heeds_all_but_the_pixels(run):
    assert noted(run(f"map --size 8 -o m.pdf {' '.join(PICTURE_FLAGS)}")[2]) == {"--plot-pixels"}


def test_every_option_of_a_format_has_its_flag():
    formats = (*MAP_FORMATS, *DEAL_FORMATS, *ODDS_FORMATS)
    assert {option for each in formats for option in each.options} == set(EXPORT_FLAGS)


def test_a_profile_or_board_is_noted_only_if_the_code_overrides_it(run, objects):
    code, board = objects("tokens --profile coastal_elites")[0]["code"], FIXTURES / "version-1" / "board.csv"
    assert noted(run("tokens --profile los_palacios --code", code)[2]) == {"--profile"}
    assert run("tokens --profile coastal_elites --code", code)[2] == ""
    assert "--board" in noted(run("tokens --code", objects("tokens")[0]["code"], "--board", board)[2])
    code = objects("tokens --mansions 1 --mobile-homes 1 --board", board)[0]["code"]
    assert "--board" not in noted(run("tokens --code", code, "--board", board)[2])


@pytest.mark.parametrize(
    ("line", "flags"),
    [
        ("map --size 9 --size 8", {"An earlier --size"}),
        ("map --zone Wood=1,1,5,5 --zone wood=1,2,5,5", {"An earlier --zone"}),
        ("map --size 8 --size 8 --zone Wood=1,1,5,5 --zone Lake=1,1,5,5", set()),
        ("--check-window profiles", {"--check-window"}),
    ],
)
def test_a_flag_that_a_later_word_overrides_is_noted(run, line, flags):
    status, _, err = run(line)
    assert (status, noted(err)) == (0, flags)
