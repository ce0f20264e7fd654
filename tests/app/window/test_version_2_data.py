"""The data folder that a window of version 2.0.0 left behind. Never change it to make these pass."""

import hashlib
import shutil
import zlib

import pytest

from engine import read_map
from engine.files.parcels import write_parcel
from engine.storage.library import MapLibrary
from engine.storage.rows import stored_row
from engine.storage.tables import MAPS
from engine.zones.appearance import Marker
from tests.app.tokens.helpers import Maker
from tests.engine.storage.helpers import execute
from tests.engine.storage.restoring import restored
from tests.support import FIXTURES

CORPUS = FIXTURES / "version-2" / "corpus"


@pytest.fixture
def user(launch, folders):
    shutil.copytree(CORPUS / "home", folders.data)
    return launch()


def test_the_map_on_screen_its_form_and_the_settings_come_back(user):
    assert user.dialogs() == []
    assert (user.map.title, user.zones.document.saved_id) == ("Left on screen", 2)
    assert user.zones.document.form == read_map(CORPUS / "files" / "fair-hex.groundplan").settings
    assert user.window.preferences.get("theme", "") == "dark"
    assert [path.name for path in user.window.recent_files.paths] == ["town.groundplan"]


def test_a_draft_keeps_all_that_was_written_on_it(user):
    draft = next(each for each in user.drafts() if each.title == "A draft")
    writing = draft.writing
    assert (writing.names, writing.notes) == ({1: "Old Wood"}, {1: "Wolves\nat night"})
    assert (writing.label_spots, writing.markers) == (
        {2: (5.5, 4.25)},
        (Marker("The inn", (10.5, 8.5), wants_house=True),),
    )
    assert draft.drawing == read_map(CORPUS / "files" / "town.groundplan").drawing


def test_a_town_that_was_left_just_as_it_was_saved_is_still_saved_and_gets_no_draft(launch, folders):
    shutil.copytree(CORPUS / "home", folders.data)
    row = MapLibrary(folders.data).read(lambda database: stored_row(database, MAPS, 1), None)
    header, grid = zlib.decompress(row["header"]), zlib.decompress(row["grid"])
    facts = {"name": "town", "saved_as": [1, 1, hashlib.sha256(header).hexdigest()[:32]], "is_expendable": False}
    write_parcel(folders.data / "windows" / "1" / "map.draft", 1, facts, {"header.json": header, "grid": grid})
    user = launch()
    document = user.zones.document
    user.wait(lambda: document.is_saved)
    assert (user.map.drawing.style, document.saved_id) == ("town", 1)
    assert sorted(each.title for each in user.drafts()) == ["A draft", "Left on screen"]


def test_an_old_draft_that_is_opened_is_neither_doubled_nor_lost(user):
    document = user.zones.document
    document.open_draft(next(each.id for each in document.autosave.drafts.entries() if each.title == "A draft"))
    user.wait(lambda: user.map.title == "A draft")
    assert (document.saved_id, document.is_saved) == (1, False)
    assert sorted(each.title for each in user.drafts()) == ["A draft", "Left on screen"]


def test_the_deal_comes_back_with_its_tick_its_range_and_its_saved_set_up(user):
    user.act("tokens_tab")
    document = user.tokens.document
    user.wait(lambda: document.saved_entry and document.settings)
    assert (user.dealt.seed, document.result.ticks) == ("isle", {("BELL", 0)})
    assert (document.saved_entry.name, document.result.save_state.notes) == ("Friday", "Bring piñatas")
    assert document.settings == user.dealt.settings
    assert [each.region for each in document.settings.ranges] == ["BELL"]


def test_a_set_up_on_a_game_from_a_map_opens_with_its_picture_and_borders(user, folders):
    user.act("tokens_tab")
    user.tokens.document.open_saved(1)
    user.wait(lambda: user.dealt.seed == "realms")
    look = user.dealt.settings.game.look
    assert (look.picture.width, len(look.borders)) == (1987, 4)
    assert user.tokens.document.result.game_source == folders.games / "Duncombe.groundplan-game"


def test_the_unsaved_game_is_offered_again(user):
    maker = Maker(user)
    user.press("Go on with it")
    assert [row.name for row in maker.editor.document.draft.rows] == ["Half-typed bay"]


def test_the_library_is_backed_up_as_it_was_and_then_closed_to_version_2(folders):
    shutil.copytree(CORPUS / "home", folders.data)
    library = MapLibrary(folders.data)
    library.save(library.load(1)[0])
    [backup] = (folders.data / "backups").glob("*-before-upgrade.db")
    assert [execute(path, "PRAGMA user_version") for path in (backup, library.file.path)] == [[(2,)], [(3,)]]


def test_the_backup_restores_into_an_empty_library(folders):
    library = MapLibrary(folders.data)
    assert restored(library, next((CORPUS / "home" / "backups").iterdir())) == 2
    assert library.load(1)[0] == read_map(CORPUS / "files" / "town.groundplan")
