import json
from dataclasses import replace

import pytest

from engine import GroundplanError, MapSettings, generate_map, read_map, write_map
from engine.storage.drafts import map_digest
from engine.storage.library import MapLibrary
from engine.zones.battle import saved
from engine.zones.battle.frame import SQUARE, BattleFrame
from engine.zones.battle.placing import frame_for
from engine.zones.editing.annotate import add_marker
from engine.zones.editing.places import change_place
from engine.zones.editing.town import rebuilt, remove_building, with_town
from engine.zones.formats.map_code import left_out_of_code
from engine.zones.settings import scaled_to
from engine.zones.writing_rules import MAX_BATTLE_MAPS, players_copy
from tests.engine.zones.town.towns import ODD_ONES, drawn

FRAME = BattleFrame((3.25, 4.5), -12.5, 30, 24)


@pytest.fixture
def bare():
    return generate_map(scaled_to(MapSettings(), 16), "ford")


@pytest.fixture
def framed(bare):
    return saved.change_battle_map(saved.add_battle_map(bare, FRAME), 0, name="Ambush")


def test_a_battle_map_comes_back_from_the_file_and_the_library(framed, tmp_path):
    write_map(framed, tmp_path / "m.groundplan")
    library = MapLibrary(tmp_path)
    for read in (read_map(tmp_path / "m.groundplan"), library.load(library.save(framed))[0]):
        assert read == framed
        assert [(each.name, saved.frame_of(each)) for each in read.writing.battle_maps] == [("Ambush", FRAME)]


def test_it_is_work_to_keep_and_players_never_get_it(bare, framed):
    moved = saved.change_battle_map(framed, 0, corner=(1, 1))
    assert framed.is_handmade
    assert len({map_digest(each) for each in (bare, framed, moved)}) == 3
    assert left_out_of_code(framed) == "The code leaves out your battle maps. A map file has them all."
    assert players_copy(framed) == saved.remove_battle_map(framed, 0) == bare


@pytest.mark.parametrize(
    ("change", "words"),
    [({"columns": 9}, "10 to 100 squares"), ({"rows": 101}, "10 to 100 squares"), ({"name": "x" * 999}, "name")],
)
def test_a_bad_one_in_a_file_is_refused(framed, tmp_path, change, words):
    write_map(framed, path := tmp_path / "m.groundplan")
    file = json.loads(path.read_text())
    file["battle_maps"][0] |= change
    path.write_text(json.dumps(file))
    with pytest.raises(GroundplanError, match=words):
        read_map(path)


def test_there_is_a_limit(framed):
    full = replace(framed, writing=replace(framed.writing, battle_maps=framed.writing.battle_maps * MAX_BATTLE_MAPS))
    with pytest.raises(GroundplanError, match="at most 200 battle maps"):
        saved.add_battle_map(full, FRAME)


@pytest.mark.parametrize(
    ("end", "corner", "size"),
    [((13, 11.5), (10, 10), (40, 20)), ((7, 8.5), (7, 8.5), (40, 20)), ((40, 9.99), (10, 9.25), (100, 10))],
)
def test_a_drag_in_any_direction_gives_whole_squares_within_the_limits(end, corner, size):
    frame = saved.frame_between((10, 10), end)
    assert frame.corner == pytest.approx(corner)
    assert (frame.columns, frame.rows) == size


def test_a_resized_frame_keeps_its_grid_and_is_found_again(framed):
    larger = saved.resized(FRAME, 41, 10)
    assert FRAME.to_squares(larger.corner) == pytest.approx((-5, 7))
    assert saved.index_of(framed, larger) == 0
    assert saved.index_of(framed, saved.shifted(FRAME, (2, 0))) is None
    assert saved.depth_in(FRAME, FRAME.to_plots((-2, 5))) == pytest.approx(-2 * SQUARE)


def test_its_name_follows_the_place_in_it_until_one_is_typed(tmp_path):
    village = with_town(drawn(ODD_ONES["one zone"]))
    inn = next(each.id for each in village.town.buildings if each.name)
    frame = frame_for(village.town, inn)
    framed = saved.add_battle_map(village, frame)
    renamed = change_place(framed, inn, name="The Rat", is_secret=True)
    typed = saved.change_battle_map(renamed, 0, name="Ambush")
    write_map(renamed, tmp_path / "m.groundplan")
    for zone_map, name in (
        (framed, village.places[inn].name),
        (renamed, "The Rat"),
        (read_map(tmp_path / "m.groundplan"), "The Rat"),
        (typed, "Ambush"),
        (saved.change_battle_map(typed, 0, name=" "), "The Rat"),
    ):
        assert saved.names_of(zone_map) == [saved.name_for(zone_map, frame)] == [name]
    assert saved.name_for(players_copy(typed), frame) not in ("The Rat", "Ambush", village.places[inn].name)
    for changed in (remove_building(framed, inn), rebuilt(framed, "again")):
        assert saved.names_of(changed)[0] in {"Battle map 1", *(each.name for each in changed.places.values())}


def test_a_marker_names_it_too(bare):
    framed = saved.add_battle_map(bare, FRAME)
    assert saved.names_of(framed) == ["Battle map 1"]
    assert saved.names_of(add_marker(framed, "Old oak", FRAME.to_plots((3, 3)))) == ["Old oak"]
    assert saved.names_of(add_marker(framed, "Old oak", FRAME.to_plots((15, -1)))) == ["Battle map 1"]
