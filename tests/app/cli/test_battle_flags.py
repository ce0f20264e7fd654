import json

import pytest
from PySide6.QtGui import QImage

MAP = "map --preset Hamlet --seed ford"


@pytest.mark.slow
@pytest.mark.parametrize("target", [".dd2vtt", ".png", ".png --tabletop roll20", ".pdf", ".svg"])
def test_area_makes_a_battle_map_that_roofs_change(run, tmp_path, target):
    for name, more in (("off", ""), ("on", "--roofs")):
        status, _, notes = run(
            f"{MAP} --area 5,5,40,40 {more} -o {name}{target}",
            *["--square-pixels", 8] * ("png" in target or "vtt" in target),
        )
        assert status == 0
        assert "no effect" not in notes
    suffix = target.split()[0]
    assert (tmp_path / f"on{suffix}").stat().st_size != (tmp_path / f"off{suffix}").stat().st_size


def test_it_needs_no_style_and_says_how_long_a_square_is(run, tmp_path):
    status, _, notes = run("map --size 8 --seed ford --area 2.5,3,12,10 --square-pixels 9 --crop land -o m.dd2vtt")
    assert status == 0
    assert "A square is 1.5 m (5 feet) across." in notes
    assert json.loads((tmp_path / "m.dd2vtt").read_text())["resolution"]["map_size"] == {"x": 12, "y": 10}
    assert "--pixels has no effect on a battle map" in run("map --size 8 --area 2,3,12,10 --pixels 99 -o m.png")[2]
    assert QImage(tmp_path / "m.png").size().toTuple() == (1200, 1000)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--area 1,2,30", "needs X, Y, columns and rows"),
        ("--area 1,2,9,30", "10 to 100"),
        ("--area 1,2,30,101", "10 to 100"),
        ("--area x,2,30,30", "The corner of a battle map"),
        ("--area 19.5,2,30,30", "Give X from -11 to 19"),
        ("--area -2,-12,30,30", "off the map"),
        ("--area 1,2,30,30 --style plots", "cannot have --style plots"),
    ],
)
def test_a_bad_area_is_refused(run, tmp_path, flags, words):
    status, _, error = run(f"map --size 8 {flags} -o m.png")
    assert status != 0
    assert words in error
    assert not (tmp_path / "m.png").exists()


@pytest.mark.parametrize(
    ("flags", "note"),
    [
        ("--roofs -o m.png", "--roofs has no effect without --area"),
        ("--area 1,1,10,10 -o m.csv", "--area has no effect on a .csv"),
    ],
)
def test_idle_flags_are_noted(run, flags, note):
    assert note in run(f"map --size 8 {flags}")[2]


def test_universal_vtt_may_end_in_uvtt(run, tmp_path):
    assert run("map --size 8 --count 2 --area 2,3,10,10 --square-pixels 4 -o m.uvtt")[0] == 0
    assert [json.loads((tmp_path / f"m-{n}.uvtt").read_text())["format"] for n in (1, 2)] == [0.3, 0.3]


@pytest.mark.parametrize("corner", ["-1.2,-.5", "-.5,2", "-11,19"])
def test_an_area_may_lie_outside_the_plots_as_a_frame_in_the_window_may(run, tmp_path, corner):
    assert run(f"map --size 8 --seed ford --area {corner},12,10 --square-pixels 4 -o m.png")[0] == 0
    assert QImage(tmp_path / "m.png").size().toTuple() == (48, 40)
