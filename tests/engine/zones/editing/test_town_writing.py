"""Writing on a town, finding things in it, and what each edit of the plots leaves of it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from engine import GroundplanError, generate_map
from engine.zones.appearance import Drawing, Place
from engine.zones.editing import annotate, brushes, places, whole_zones
from engine.zones.editing.changes import changed_part, has_same_ground
from engine.zones.editing.locks import with_locks
from engine.zones.editing.picking import TownIndex
from engine.zones.editing.retyping import restyle_type, with_type
from engine.zones.editing.town import after_edit, remove_building, with_town
from engine.zones.formats.presets import BUILT_IN_PRESETS
from engine.zones.growth.reroll import reroll_zones
from engine.zones.settings import ZoneType
from engine.zones.town.shapes import TownShapes
from engine.zones.town_model import USES, Wall


@cache
def hamlet():
    preset = next(each for each in BUILT_IN_PRESETS if each.name == "Hamlet")
    return with_town(replace(generate_map(preset.settings, "ford"), drawing=Drawing(**preset.drawing)))


def house():
    return next(each for each in hamlet().town.buildings if not each.name)


def middle(building):
    return tuple(np.reshape(building.parts[-1], (-1, 2)).mean(axis=0))


def zones_of(type_name):
    return frozenset(zone.id for zone in hamlet().zones if zone.type == type_name)


def test_a_place_that_the_user_makes_is_secret_and_a_suggested_one_stays_public():
    suggested = next(iter(hamlet().places))
    written = places.change_place(places.change_place(hamlet(), house().id, name="Cellar"), suggested, name="The Rat")
    assert written.places[house().id] == Place("Cellar", house().use, "", is_secret=True)
    assert (written.places[suggested].name, written.places[suggested].is_secret) == ("The Rat", False)
    assert written.town is hamlet().town


def test_a_place_that_is_emptied_again_leaves_no_handwork():
    named = places.change_place(hamlet(), house().id, name="Cellar")
    assert named.is_handmade
    assert not places.change_place(named, house().id, name="").is_handmade


def test_a_building_that_has_gone_is_refused():
    with pytest.raises(GroundplanError, match="no longer on the map"):
        places.change_place(remove_building(hamlet(), house().id), house().id, name="Cellar")


@pytest.mark.parametrize("use", USES)
def test_every_use_gets_a_name_that_is_not_taken(use):
    first = places.reroll_place_name(places.change_place(hamlet(), house().id, use=use), house().id, "a")
    second = places.reroll_place_name(first, house().id, "a")
    assert "" != first.places[house().id].name != second.places[house().id].name
    assert use == "mill" or " Mill" not in first.places[house().id].name


def test_a_rivers_name_is_typed_rerolled_hidden_and_brought_back():
    river = hamlet().town.river
    assert places.rename_street(hamlet(), river.id, " The  Styx ").street_names[river.id] == "The Styx"
    assert places.reroll_street_name(hamlet(), river.id, "a").street_names[river.id] != river.name
    assert river.id not in (hidden := places.rename_street(hamlet(), river.id, "")).street_names
    assert places.rename_street(hidden, river.id, None) == hamlet()


def test_a_zones_name_is_hidden_and_kept():
    hidden = annotate.hide_names(hamlet(), frozenset([1, 999]), True)
    assert (hidden.writing.hidden_names, hidden.names) == ({1}, hamlet().names)
    assert annotate.hide_names(hidden, frozenset([1]), False) == hamlet()


EDITS = {
    "erase": lambda old: brushes.paint_plots(
        old, [np.argwhere(old.grid == min(zones_of("Woods")))[0][::-1].tolist()], 0
    ),
    "delete": lambda old: whole_zones.delete_zones(old, zones_of("Woods")),
    "merge": lambda old: whole_zones.merge_zones(old, zones_of("Fields")),
    "tidy": whole_zones.tidy_corners,
    "pinholes": brushes.fill_pinholes,
    "reroll": lambda old: reroll_zones(old, [min(zones_of("Woods"))], "again"),
    "lock": lambda old: with_locks(old, zones_of("Houses")),
    "rename a type": lambda old: restyle_type(old, "Houses", "Homes", "#123456"),
    "add a type": lambda old: with_type(old, ZoneType("Lake", 0, 1, 5, 5, "#5aa9e6")),
}


@pytest.mark.parametrize("edit", EDITS)
def test_the_town_and_its_places_outlast_an_edit_of_other_ground(edit):
    nearest = min(hamlet().town.buildings, key=lambda each: np.hypot(*np.subtract(middle(each), 9)))
    old = places.change_place(hamlet(), nearest.id, name="Cellar", note="A cult")
    new = after_edit(old, EDITS[edit](old))
    assert places.building_of(new, nearest.id) == nearest
    assert new.places[nearest.id] == old.places[nearest.id]


def test_the_town_follows_a_zone_that_gets_another_type():
    new = after_edit(hamlet(), brushes.change_type(hamlet(), zones_of("Houses"), "Woods"))
    assert len(new.town.buildings) < len(hamlet().town.buildings) / 2


def test_the_changed_part_is_around_what_changed():
    part = changed_part(hamlet(), remove_building(hamlet(), house().id))
    x, y = middle(house())
    assert part.left < x < part.right < part.left + 5
    assert part.top < y < part.bottom < part.top + 5


def test_a_wall_counts_as_changed_only_where_its_towers_have_moved():
    def walled(*towers):
        return replace(hamlet(), town=replace(hamlet().town, walls=(Wall(towers, towers),)))

    assert changed_part(walled(1, 1, 15, 15), walled(1.001, 1, 15, 16)) == pytest.approx((14.4, 14.4, 15.6, 16.6))


def test_writing_and_locks_leave_the_ground_as_it_is():
    assert has_same_ground(hamlet(), with_locks(places.change_place(hamlet(), house().id, name="Inn"), frozenset([1])))
    assert not has_same_ground(hamlet(), remove_building(hamlet(), house().id))


def test_the_index_finds_each_building_and_the_river():
    town = hamlet().town
    index = TownIndex(TownShapes(town))
    assert [index.building_at(middle(each)) for each in town.buildings] == [each.id for each in town.buildings]
    assert index.river_at(town.river.course[20:22]) == town.river.id
    assert [find((-500, -500)) for find in (index.building_at, index.street_at, index.gate_at, index.river_at)] == [
        0
    ] * 4
