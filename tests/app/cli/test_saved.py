import json
import subprocess
import time

import pytest

from app.cli.library import opened_setups
from engine import MapSettings, generate_map, read_map, write_map
from engine.storage import library_file, rows
from engine.storage.library import MapLibrary
from engine.storage.setups import Setup, SetupLibrary
from engine.zones.formats.map_json import read_named_map
from tests.engine.storage.helpers import flipped, ids, offers
from tests.engine.storage.later import make_newer
from tests.support import python_command

TOWN = generate_map(MapSettings(12), "town")


@pytest.fixture
def library(folders):
    library = MapLibrary(folders.data)
    library.save(TOWN, "Town")
    library.file.back_up_if_due()
    return library


def test_a_map_keeps_its_name_in_an_export_when_it_is_also_saved(run, tmp_path):
    write_map(TOWN, tmp_path / "town.groundplan", name="Town")
    run("map --from town.groundplan --save -o copy.groundplan")
    assert read_named_map(tmp_path / "copy.groundplan") == (TOWN, "Town")


@pytest.fixture
def seven_hours_west(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("Windows has one time zone for all programs")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "MST7")
        time.tzset()
        yield
    time.tzset()


def test_a_map_saved_in_the_evening_is_listed_under_that_day(run, monkeypatch, seven_hours_west):
    monkeypatch.setattr(rows, "timestamp", lambda: "2024-03-02T03:00:00.000000+00:00")
    run("map --size 8 --save")
    assert run("saved list")[1].split()[1] == "2024-03-01"


def test_a_flipped_version_blocks_nothing(run, library):
    library.file.path.write_bytes(flipped(library.file.path.read_bytes(), 62 * 8))
    status, out, err = run("saved list")
    assert (status, out.split()[-1]) == (0, "Town")
    assert "rescued 1 map" in err
    assert "No saved map or set-up was lost." in err
    assert "restore" not in err
    assert run("saved list")[2] == ""


def test_restore_brings_back_what_was_lost_and_ends_the_report(run, library):
    library.file.path.write_bytes(b"ruined" * 999)
    assert "`groundplan saved restore`" in run("saved list")[2]
    assert [json.loads(line)["missing"] for line in run("saved backups --json")[1].splitlines()] == [0, 1]
    assert run("saved restore")[1].startswith("Brought back 1 map from maps-")
    assert library.load(1)[0] == TOWN
    assert run("saved list")[2] == ""


def test_a_deleted_map_comes_back_only_from_a_backup_that_is_named(run, library):
    name = run("saved backups")[1].split()[0]
    library.set_deleted([1], True)
    assert json.loads(run("saved restore --json")[1]) == {"backup": None, "maps": 0, "setups": 0}
    assert json.loads(run("saved restore --json", name)[1]) == {"backup": name, "maps": 1, "setups": 0}


def test_set_ups_are_backed_up_and_restored_but_not_listed_with_the_maps(run, library):
    SetupLibrary(library.file.folder).save(night := Setup({"seed": "1"}, notes="Ann won"), "Friday")
    assert [line.split()[-1] for line in run("saved list")[1].splitlines()] == ["Town"]
    library.file.path.write_bytes(b"ruined" * 999)
    (backup,) = (each for each in map(json.loads, run("saved backups --json")[1].splitlines()) if each["setups"])
    assert (backup["maps"], backup["missing"], backup["setups"], backup["missing_setups"]) == (1, 1, 1, 1)
    with opened_setups(backup["backup"]) as backed_up:
        assert backed_up.load(1)[0] == night
    assert run("saved restore")[1].startswith("Brought back 1 map and 1 set-up from")
    with opened_setups(None) as setups:
        assert [entry.name for entry in setups.entries()] == ["Friday"]


def test_what_is_no_backup_is_refused(run, library, tmp_path):
    (path := tmp_path / "letter.txt").write_text("Dear reader")
    assert "no backup named “absent”" in run("saved restore absent")[2]
    assert "is not a Groundplan library" in run("saved restore", path)[2]
    assert path.read_text() == "Dear reader"


def test_the_maps_of_a_backup_are_in_reach_when_the_library_is_newer(run, library, tmp_path):
    make_newer(library)
    before = library.file.path.read_bytes()
    name = run("saved backups")[1].split()[0]
    for line in ("saved list", "saved restore", f"saved restore {name}", "map --save"):
        status, _, err = run(line)
        assert status == 2
        assert "saved list --backup" in err
    assert run("saved list --backup", name)[1].split()[-1] == "Town"
    assert run("saved show 1 --backup", name, "-o", tmp_path / "town.groundplan")[0] == 0
    assert read_map(tmp_path / "town.groundplan") == TOWN
    assert library.file.path.read_bytes() == before


def test_a_command_does_not_put_its_backup_off(run, library, monkeypatch):
    monkeypatch.setattr(library_file, "_BYTES_A_MINUTE", 1000)
    assert run("map --save")[::2] == (0, "")
    assert offers(library)[0] == (2, 0, 0)


@pytest.mark.slow
def test_a_reader_that_leaves_costs_neither_a_save_nor_the_backup(folders):
    command = python_command("-m", "app", "map", "--count", 50, "--save", "--json")
    with subprocess.Popen(**command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == ""
    library = MapLibrary(folders.data)
    assert ids(library) == list(range(1, 51))
    assert offers(library) == [(50, 0, 0)]


@pytest.mark.parametrize("is_committed", [False, True])
def test_ctrl_c_in_a_save_is_counted_exactly(run, folders, monkeypatch, is_committed):
    write, saves = library_file.LibraryFile.write, iter(range(1, 9))

    def interrupted(file, work):
        if next(saves) != 3:
            return write(file, work)

        def cut_short(database):
            work(database)
            raise KeyboardInterrupt

        write(file, work if is_committed else cut_short)
        raise KeyboardInterrupt

    monkeypatch.setattr(library_file.LibraryFile, "write", interrupted)
    status, _, err = run("map --size 8 --count 5 --save")
    assert status == 130
    assert err.startswith(f"Saved {2 + is_committed} of 5 maps")
    assert offers(MapLibrary(folders.data)) == [(2 + is_committed, 0, 0)]


def test_a_tileset_under_another_name_gets_a_note(run, tmp_path):
    (tmp_path / "m-tiles.png").write_text("mine")
    assert "uses m-tiles-2.png" in run("map -o", tmp_path / "m.tmx")[2]


def test_a_hexagon_is_listed_by_its_side(run):
    run("map --hexagon 7 --save")
    run("map --size 8 --save")
    lines = run("saved list")[1].splitlines()
    assert sorted(line[19:34] for line in lines) == ["8×8".rjust(15), "Hexagon, side 7"]
