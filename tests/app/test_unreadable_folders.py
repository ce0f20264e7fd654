"""The data folder, or a folder in it, that cannot be read is a plain message."""

import shutil

import pytest

from app.main import main
from engine import generate_map
from engine.storage.library import MapLibrary
from engine.zones.formats.presets import load_presets

# Qt asks the system whether it may read, which the fixture cannot deny to root.
pytestmark = pytest.mark.qt_log_ignore("inotify_add_watch", extend=True)

PLACES = [".", "backups", "drafts", "windows", "presets", "profiles"]
WAYS = {"no rights": 0o000, "no reading": 0o333, "no searching": 0o666, "a file": None, "a dangling link": None}


@pytest.fixture(params=WAYS)
def bar(request, folders, link_to_nothing):
    if WAYS[request.param] is not None:
        request.getfixturevalue("file_rights_apply")
    library = MapLibrary(folders.data)
    library.save(generate_map(seed="kept"))
    library.file.back_up_if_due()
    barred = []

    def spoil(name):
        (folder := folders.data / name).mkdir(exist_ok=True)
        if (mode := WAYS[request.param]) is not None:
            folder.chmod(mode)
            barred.append(folder)
        else:
            shutil.rmtree(folder)
            folder.write_text("mine") if request.param == "a file" else link_to_nothing(folder)
        return f"The folder {folder} cannot be read."

    yield spoil
    for folder in barred:
        folder.chmod(0o755)


@pytest.mark.slow(always=True)
@pytest.mark.parametrize("place", PLACES)
def test_the_window_says_so_once_and_both_tabs_work(bar, place, launch):
    words = bar(place)
    user = launch()
    assert user.dialog_text().count(words) == 1
    user.press("OK")
    assert user.dialogs() == []
    user.erase(1)
    user.zones.document.autosave_and_wait()
    assert words in user.zones.document.autosave_problem or user.drafts() == [user.map]
    user.act("tokens_tab")
    user.generate()
    assert user.dealt
    assert user.dialogs() == []


@pytest.mark.slow
def test_save_and_restore_say_so_too(bar, launch):
    words = bar(".")
    user = launch()
    user.press("OK")
    for action in ("save", "restore"):
        user.act(action)
        assert words in user.dialog_text()
        user.press("OK")


def test_presets_are_not_taken_to_be_none(bar, folders):
    words = bar("presets")
    assert [problem[: len(words)] for problem in load_presets(folders.presets)[1]] == [words]


@pytest.mark.slow
@pytest.mark.parametrize("line", ["saved list", "saved show 1", "saved backups", "saved restore", "map --save"])
def test_a_command_that_needs_the_library_is_refused(bar, line, capsys):
    words = bar(".")
    assert main(line.split()) == 2
    assert capsys.readouterr().err.startswith(words)


@pytest.mark.slow
@pytest.mark.parametrize("line", ["map", "tokens", "profiles"])
def test_a_command_that_can_do_without_it_works(bar, line):
    bar(".")
    assert main([line]) == 0


def test_maps_are_saved_and_listed_without_their_backups(bar, capsys):
    words = bar("backups")
    assert main(["map", "--save"]) == 0
    assert f"no backup was made. {words}" in capsys.readouterr().err
    assert main(["saved", "list"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 2
    assert main(["saved", "backups"]) == 2
    assert capsys.readouterr().err.startswith(words)


def test_a_link_to_nowhere_in_the_place_of_the_library_is_not_an_empty_one(folders, link_to_nothing, capsys):
    folders.data.mkdir()
    link_to_nothing(folders.data / "maps.db")
    assert main(["saved", "list"]) == 2
    assert "a link that leads nowhere" in capsys.readouterr().err
