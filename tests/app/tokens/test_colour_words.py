from dataclasses import replace

import pytest
from PySide6.QtGui import QColor

from app.tokens.pictures.colours import colours_of_groups
from engine import TokenSettings, load_board
from engine.tokens.games.appearance import GameLook
from engine.tokens.games.colour_words import GROUND_COLOURS, PIECE_COLOURS, named_colour
from engine.tokens.games.game import Game, Region
from engine.tokens.games.game_json import game_from_json
from engine.tokens.profiles.profile import Profile
from tests.support import FIXTURES


def looks(colour):
    hue, lightness = QColor(colour).hslHue(), QColor(colour).lightness()
    return "black" if lightness < 80 else {0: "red", 1: "yellow", 2: "green", 4: "blue"}.get(round(hue / 60))


def test_groups_and_types_have_the_colours_that_they_are_called():
    groups = colours_of_groups(load_board(FIXTURES / "tables" / "board-colour-groups.csv"))
    assert list(map(looks, groups.values())) == list(groups) == ["black", "blue", "red", "yellow"]
    types = load_board(FIXTURES / "tables" / "two-lands.groundplan-game").types
    assert [looks(each.colour) for each in types] == ["red", "blue", "green"]
    assert looks(TokenSettings(Profile(""), tokens={"Yellow cubes": 1}).types[-1].colour) == "yellow"


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("REDS", "Red"),
        ("dark-blue team", "Dark blue"),
        ("Navy", "Dark blue"),
        ("Gray", "Grey"),
        ("Greenland", None),
        ("Red and blue", None),
    ],
)
def test_which_names_hold_a_colour(name, word):
    assert named_colour(name, GROUND_COLOURS) == GROUND_COLOURS.get(word)


def test_a_given_colour_wins_and_other_groups_stay_apart():
    game = Game(tuple(Region(name, name, 1, (name,)) for name in ("Coast", "Green", "Green Hills", "Red")))
    colours = colours_of_groups(replace(game, look=GameLook(group_colours=(("Red", "#123456"),))))
    assert (colours["Red"], colours["Green"]) == ("#123456", GROUND_COLOURS["Green"])
    assert len(set(colours.values())) == 4


def test_a_type_leaves_a_colour_to_the_one_that_is_named_after_it():
    types = [{"many": "wolves"}, {"many": "blue"}, {"many": "red"}, {"many": "green", "colour": "#123456"}]
    game = game_from_json({"name": "A", "types": types, "regions": [{"code": "A", "spaces": 1}]})
    assert [each.colour for each in game.types] == [*map(PIECE_COLOURS.get, ("Bronze", "Blue", "Red")), "#123456"]
