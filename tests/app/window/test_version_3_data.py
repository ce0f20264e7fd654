"""The data folder that a window of version 3.0.0 left behind. Never change it to make these pass."""

import shutil

import pytest

from engine import InProportion, read_map
from engine.storage.library import MapLibrary
from engine.zones.appearance import Place
from tests.engine.storage.restoring import restored
from tests.support import FIXTURES

CORPUS = FIXTURES / "version-3" / "corpus"
FILES = [CORPUS / "files" / f"{name}.groundplan" for name in ("town", "modern", "hexagon", "realm")]


@pytest.fixture
def user(launch, folders):
    shutil.copytree(CORPUS / "home", folders.data)
    return launch()


def test_a_town_keeps_its_places_its_edits_and_its_battle_map():
    zone_map = read_map(FILES[0])
    writing, town = zone_map.writing, zone_map.town
    assert list(writing.places.values()) == [
        Place("The Drowned Piñata", "inn", is_secret=False),
        Place("Cellar", "temple", "A cult\nmeets here"),
    ]
    assert zone_map.street_names[town.river.id] == "Río Lento"
    assert (town.is_edited, len(writing.battle_maps), zone_map.drawing.names) == (True, 1, "elvish")
    assert town.walls and town.gates and town.bridges


def test_the_backup_holds_each_kind_of_map_as_its_file_does(folders):
    library = MapLibrary(folders.data)
    restored(library, next((CORPUS / "home" / "backups").iterdir()))
    assert [library.load(number)[0] for number in (1, 2, 3, 4)] == list(map(read_map, FILES))


@pytest.mark.slow
def test_the_map_on_screen_and_the_drafts_come_back(user):
    user.act("zones_tab")
    assert user.dialogs() == []
    assert (user.map.title, user.map.drawing.style, user.zones.document.saved_id) == ("Left on screen", "realm", 4)
    assert next(each for each in user.drafts() if each.title == "A draft").town == read_map(FILES[0]).town


@pytest.mark.slow
def test_the_deal_comes_back_with_its_players_its_rule_and_its_saved_set_up(user):
    document = user.tokens.document
    user.wait(lambda: document.saved_entry and document.settings)
    assert (user.dealt.seed, len(user.dealt.tokens), len(document.result.ticks)) == ("war", 5, 1)
    assert (document.saved_entry.name, document.result.save_state.notes) == ("Friday", "Bring piñatas")
    assert InProportion(1) in document.settings.rules
    assert document.settings == user.dealt.settings
