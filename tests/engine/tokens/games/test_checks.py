from dataclasses import replace

import pytest

from engine.tokens.games.appearance import GameLook, GamePicture
from engine.tokens.games.checks import check_game
from engine.tokens.games.game import Region
from engine.tokens.games.token_types import Noun, Words
from tests.engine.tokens.games.samples import DRAGONS, GAME, GOLD


def with_region(*fields):
    return replace(GAME, regions=(*GAME.regions, Region(*fields)))


def with_type(**changes):
    return replace(GAME, types=(GOLD, replace(DRAGONS, **changes)))


def with_look(**changes):
    return replace(GAME, look=replace(GAME.look, **changes))


def places(mistakes):
    return [(each.part, each.place, each.column) for each in mistakes]


def test_a_sound_game_has_no_mistake():
    assert check_game(GAME) == []


@pytest.mark.parametrize(
    ("game", "place", "words"),
    [
        (replace(GAME, name="x" * 81), ("game", None, "name"), "at most 80"),
        (replace(GAME, words=Words(group=Noun("", "reinos"))), ("word", "group", "one"), "needs a singular"),
        (with_region("D-E", "Este", 1, ()), ("region", 4, "code"), "“Delta”, in row 4, already has this code"),
        (with_region("E", "DELTA", 1, ()), ("region", 4, "name"), "already has this name"),
        (with_region("E" * 13, "Este", 1, ()), ("region", 4, "code"), "1 to 12 letters"),
        (with_region("e", "Este", 1, ()), ("region", 4, "code"), "must be written “E”"),
        (with_region("E", "e" * 41, 1, ()), ("region", 4, "name"), "at most 40"),
        (with_region("E", "", 1, ()), ("region", 4, "name"), "has no name"),
        (with_region("E", "Este", 0, ()), ("region", 4, "spaces"), "from 1 to 2000"),
        (with_region("E", "Este", 2000, ()), ("region", None, "spaces"), "2,014 spaces"),
        (with_region("E", "Este", 1, tuple("PQRS")), ("region", 4, "groups"), "has 4 reinos; the limit is 3"),
        (with_region("E", "Este", 1, ("sur",)), ("region", 4, "groups"), "counts as “Sur”"),
        (with_region("E", "Este", 1, ("Sur", "Sur")), ("region", 4, "groups"), "the same reino twice"),
        (with_region("E", "Este", 1, ("P+Q",)), ("region", 4, "groups"), "cannot name one of the reinos"),
        (with_region("E", "Este", 1, ("-",)), ("region", 4, "groups"), "cannot name one of the reinos"),
        (replace(GAME, types=()), ("type", None, ""), "1 to 12"),
        (with_type(noun=Noun("ORO", "oros")), ("type", 1, "one"), "Two token types are named “ORO”"),
        (with_type(noun=Noun("x", "?")), ("type", 1, "many"), "needs a plural"),
        (with_type(colour="red"), ("type", 1, "colour"), "six hex digits"),
        (with_type(icon="skul"), ("type", 1, "icon"), "Did you mean “skull”"),
        (with_type(count=1000), ("type", 1, "count"), "from 0 to 999"),
        (replace(GAME, limit_codes=("Z",)), ("limit", "Z", ""), "No isla has the code “Z”"),
        (replace(GAME, limit_codes=("A", "A")), ("limit", "A", ""), "two limit checkboxes"),
        (with_look(group_colours=(("Sur", "#12"),)), ("group", "Sur", "colour"), "six hex digits"),
        (with_look(group_colours=(("Surr", "#121212"),)), ("group", "Surr", "name"), "no isla is in it. Did you"),
        (with_look(region_colours=(("B", ""),)), ("region", 1, "colour"), "six hex digits"),
        (with_look(spots=(("C", (1.2, 0.0)),)), ("region", 2, "spot"), "off the picture"),
        (with_look(spots=(("Z", (0.2, 0.0)),)), ("look", None, "spot"), "no isla has that code"),
        (with_look(borders=(("A", (((0.0, 0.0),),)),)), ("region", 0, "border"), "3 points or more"),
        (with_look(picture=None), ("look", None, "picture"), "has none"),
        (with_look(picture=GamePicture(b"BM", 1, 1)), ("look", None, "picture"), "neither PNG nor JPEG"),
        (with_look(drawing="card"), ("look", None, "drawing"), "Did you mean “cards”"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_mistake_is_found_in_its_place(game, place, words):
    mistakes = check_game(game)
    assert places(mistakes) == [place]
    assert words in mistakes[0].message


def test_too_many_groups_are_counted_in_the_games_words():
    regions = tuple(Region(f"R{n}", f"R{n}", 1, (f"G{n}",)) for n in range(21))
    (mistake,) = check_game(replace(GAME, regions=regions, limit_codes=None, look=GameLook()))
    assert "21 reinos; the limit is 20" in mistake.message


def test_every_mistake_is_given_with_its_row():
    game = replace(with_region("E", "Este", 1, ("P+Q",)), name="", types=())
    found = places(check_game(game, rows=[9, 7, 5, 3, 1]))
    assert found == [("game", None, "name"), ("region", 1, "groups"), ("type", None, "")]
