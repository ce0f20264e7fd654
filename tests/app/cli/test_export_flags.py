import re
from dataclasses import replace

import pytest

from engine import MapSettings, generate_map, write_map
from engine.zones.appearance import Drawing


def content(path):
    """Without the date and the ID of a PDF."""
    return re.sub(rb"(?s)<\?xpacket begin.*xpacket end|\(D:.*?\)|/ID \[.*?\]", b"", path.read_bytes())


@pytest.mark.slow
@pytest.mark.parametrize("style", ["plots", "districts"])
@pytest.mark.parametrize(
    "target", [".png", ".svg", ".pdf", ".pdf --plot-size 9mm", ".png --tabletop foundry", ".dd2vtt --square-pixels 30"]
)
@pytest.mark.parametrize(
    "choices",
    [
        ("--legend", "--no-legend"),
        ("--grid-lines", "--no-grid-lines"),
        ("--crop land", "--crop whole"),
        ("--no-background", ""),
        ("--no-ids", ""),
        ("--squares 2", ""),
    ],
    ids=lambda choices: choices[0],
)
def test_a_flag_is_noted_exactly_when_it_changes_nothing(run, tmp_path, style, target, choices):
    line = f"map --style {style} --size 12 --max-occupied 20 --seed 1" + " --pixels 400" * (target == ".png")
    notes = [run(f"{line} -o {name}{target} {flag}")[2] for name, flag in zip("ab", choices, strict=True)]
    suffix = target.split()[0]
    is_same = content(tmp_path / f"a{suffix}") == content(tmp_path / f"b{suffix}")
    for flag, note in zip(choices, notes, strict=True):
        assert not flag or (f"{flag.split()[0]} has no effect" in note) == is_same


@pytest.mark.parametrize(
    ("flags", "note"),
    [
        ("-o m.png --count 2 --squares 2", "--squares has no effect without --tabletop."),
        ("-o m.png --grid hex --tabletop roll20 --squares 2", "--squares has no effect on hexes"),
        ("-o m.png --pixels 99 --plot-pixels 3", "--pixels has no effect with --plot-pixels."),
        ("-o m.pdf --edition game-master --no-ids", "--no-ids has no effect on the game master’s pages"),
        ("-o m.png --edition handout", "--edition has no effect on a .png file. It is for .pdf."),
        ("-o m.svg --tile-image Urban=a.png", "--tile-image has no effect on a .svg file. It is for .tmx."),
    ],
)
def test_an_idle_flag_is_noted_once(run, flags, note):
    status, _, err = run(f"map --size 8 {flags}")
    assert (status, err.count(note)) == (0, 1)


def test_a_town_in_the_countryside_has_no_background_to_lose(run):
    write_map(replace(generate_map(MapSettings(8)), drawing=Drawing("town", surround="countryside")), "m.groundplan")
    err = run("map --from m.groundplan -o m.svg --no-background")[2]
    assert "--no-background has no effect on a Town in the countryside" in err


def test_tiles_take_their_size_and_their_pictures(run, tmp_path):
    run("map --size 8 -o art.png")
    status, _, err = run("map --size 8 -o m.tmx --tile-pixels 16 --tile-image urban=art.png --tile-image Urban=art.png")
    assert status == 0
    assert "An earlier --tile-image has no effect" in err
    assert re.search(r'tilewidth="16".*name="Zones" visible="0"', (tmp_path / "m.tmx").read_text(), re.DOTALL)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--grid hex -o m.dd2vtt", "only square grids"),
        ("-o m.tmx --tile-image grass.png", "Nature=grass.png"),
        ("-o m.tmx --tile-pixels 2", "8 to 512"),
        ("-o m.png --tabletop foundry --square-pixels 9000", "at most 2,048 pixels a square"),
    ],
)
def test_a_refusal_names_the_mend(run, flags, words):
    status, _, err = run(f"map --size 8 {flags}")
    assert status == 2
    assert words in err
