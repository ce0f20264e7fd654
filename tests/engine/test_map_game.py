from dataclasses import replace

from engine.map_game import game_of
from engine.tokens.games.checks import check_game
from engine.zones.appearance import Writing
from tests.support import drawn_map


def test_no_zone_is_named_like_the_code_of_another():
    game = game_of(replace(drawn_map("12", "33"), writing=Writing(names={1: "z 3", 2: "Z2", 3: "Z1"})))
    assert check_game(game) == []
    assert [region.name for region in game.regions] == ["z 3 2", "Z2", "Z1 2"]
