from dataclasses import replace
from itertools import combinations

import pytest
import shapely

from engine import GroundplanError, MapSettings, TokenSettings, ZoneType, deal_tokens, generate_map, load_profile
from engine.map_game import game_of, game_of_plots
from engine.tokens.games.checks import check_game
from engine.tokens.games.shelf import add_game
from engine.zones.appearance import Writing
from tests.support import drawn_map


def test_no_zone_is_named_like_the_code_of_another():
    game = game_of(replace(drawn_map("12", "33"), writing=Writing(names={1: "z 3", 2: "Z2", 3: "Z1"})))
    assert check_game(game) == []
    assert [region.name for region in game.regions] == ["z 3 2", "Z2", "Z1 2"]


def for_players(grid="hex", size=8):
    types = tuple(ZoneType(name, 1, 1, 999, 999) for name in ("Red", "Blue", "Green", "Yellow"))
    return generate_map(MapSettings(size, 100, "fair", types, grid=grid), "1")


def first_deal(game):
    return deal_tokens(TokenSettings(load_profile(board=game), board=game), "1")


def test_zones_that_share_an_edge_are_neighbours():
    game = game_of(drawn_map("12", "34"))
    assert game.neighbour_pairs == (("Z1", "Z2"), ("Z1", "Z3"), ("Z2", "Z4"), ("Z3", "Z4"))


def test_each_plot_of_a_zone_is_a_space_in_that_zones_group():
    zone_map = drawn_map("11.", "2.2", "...")
    game = game_of_plots(zone_map)
    one, two = (zone_map.names[1],), (zone_map.names[2],)
    assert {region.code: region.groups for region in game.regions} == {"A1": one, "B1": one, "A2": two, "C2": two}
    assert game.neighbour_pairs == (("A1", "A2"), ("A1", "B1"))


@pytest.mark.parametrize("grid", ["square", "hex", "hex-flat"])
def test_plots_are_neighbours_just_where_their_borders_share_an_edge(grid):
    game = game_of_plots(for_players(grid, 4))
    assert check_game(game) == []
    shapes = {code: shapely.Polygon(ring).buffer(1e-4) for code, (ring,) in game.look.borders}
    touching = [(one, other) for one, other in combinations(shapes, 2) if (shapes[one] & shapes[other]).area > 1e-5]
    assert tuple(touching) == game.neighbour_pairs


@pytest.mark.parametrize("make", [game_of, game_of_plots])
@pytest.mark.parametrize("size", [7, 8])
def test_players_areas_keep_their_names_and_are_dealt_the_same(make, size):
    zone_map = for_players(size=size)
    game = make(replace(zone_map, writing=Writing(names={1: "Ann"})))
    assert set(game.groups) == {"Ann", *(zone.type for zone in zone_map.zones[1:])}
    assert len(set(dict(game.look.group_colours).values())) == 4
    assert game.rules
    [totals] = set(map(tuple, first_deal(game).group_totals().values()))
    assert all(totals)


@pytest.mark.parametrize("make", [game_of, game_of_plots])
def test_using_a_map_twice_adds_one_game(make, tmp_path):
    assert add_game(make(for_players()), tmp_path) == add_game(make(for_players()), tmp_path)
    assert len(list(tmp_path.iterdir())) == 1


def test_past_20_zones_the_types_are_the_groups_of_the_plots():
    game = game_of_plots(generate_map(MapSettings(20, 100, "scattered", (ZoneType("Land", 21, 21, 4, 84),)), "1"))
    assert game.groups == ("Land",)
    assert "more than 20 zones" in game.notes[0]


def test_a_board_of_uneven_zones_can_be_dealt_as_it_is():
    game = game_of_plots(drawn_map(*["1" * 9] * 8, "2........"))
    assert [sum(counts.values()) for counts in first_deal(game).tokens] == [1, 1]


def test_more_plots_than_a_board_has_spaces_are_refused():
    with pytest.raises(GroundplanError, match="2,025 plots"):
        game_of_plots(drawn_map(*["1" * 45] * 45))
