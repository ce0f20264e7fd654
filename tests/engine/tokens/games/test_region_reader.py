import csv
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.tokens.games.appearance import GameLook
from engine.tokens.games.board_csv import usa_board_text, usa_game
from engine.tokens.games.checks import check_game
from engine.tokens.games.columns import COLUMNS
from engine.tokens.games.game import Region
from engine.tokens.games.game_json import game_from_json, game_to_json
from engine.tokens.games.library import built_in_games
from engine.tokens.games.region_reader import RegionReader
from engine.tokens.games.token_types import Words
from tests.engine.tokens.games.samples import GAME, WORDS

REGIONS = (Region("BAY", "Bay", 2, ()), Region("THEL", "The Long Lost Woods", 3, ("Norte", "Sur")))


def read_regions(rows, words, groups=()):
    return RegionReader({row: dict(zip(COLUMNS, cells, strict=True)) for row, cells in enumerate(rows)}, words, groups)


def cells_of(region):
    return region.code, region.name, str(region.spaces), " + ".join(region.groups)


def table(text):
    return [line.split("|") for line in text.split("\n")]


def test_rows_as_people_type_them():
    typed = read_regions(table("|The Long Lost Woods|3|Sur+Norte\n|||\nbay|Bay| 2 |none"), WORDS)
    assert (typed.regions(), typed.rows, typed.mistakes) == (REGIONS, {"BAY": 2, "THEL": 0}, [])


@pytest.mark.parametrize("name", ["Bay", "Median", "Total", "Name"])
def test_a_name_is_enough(name):
    assert read_regions([["", name, "", ""]], WORDS).regions() == (Region(name.upper(), name, 1, ()),)


def test_every_mistake_is_in_its_cell_and_sound_rows_are_kept():
    text = f"BAY|Bay|2|\n?!x|{'n' * 41}|two|A,B\nbay|Cove|1|\nX|BAY|1|\nY|Yew|-1|\n||1|"
    typed = read_regions(table(text), WORDS)
    assert typed.regions() == REGIONS[:1]
    assert [(each.place, each.column) for each in typed.mistakes] == [
        *((1, column) for column in ("code", "name", "spaces", "groups")),
        *((2, "code"), (3, "name"), (4, "spaces"), (5, "code")),
    ]
    assert typed.mistakes[3].message == "“A,B” could be one reino or several. Join reinos with +."


def test_the_storm_games_spellings_hold_only_for_storms():
    rows = table("A|A|1|Snow and Ice\nB|B|1|Hurricane Florida")
    assert [region.groups for region in read_regions(rows, WORDS).regions()] == [
        ("Snow and Ice",),
        ("Hurricane Florida",),
    ]
    assert read_regions(rows, Words()).regions() == (Region("B", "B", 1, ("Hurricane",)),)


def test_a_pasted_csv_gives_what_its_file_does():
    typed = read_regions(list(csv.reader(usa_board_text().splitlines()[1:])), Words())
    assert (typed.regions(), typed.own_colours()) == (usa_game().regions, usa_game().look.region_colours)


@pytest.mark.parametrize("game", [GAME, *built_in_games()], ids=lambda game: game.name)
def test_a_game_comes_back_from_its_cells(game):
    assert read_regions([cells_of(region) for region in game.regions], game.words).regions() == game.regions


_cells = st.sampled_from(["", "1", "2", "a", "A", "ca", "Ohio", "name", "spaces", "-", "x+y", "İß", "a b", "sum"])


@pytest.mark.slow
@given(st.lists(st.lists(_cells | st.text(max_size=15), min_size=4, max_size=4), max_size=5))
def test_the_regions_of_any_table_pass_the_check(rows):
    game = replace(GAME, regions=read_regions(rows, WORDS).regions(), limit_codes=None, look=GameLook())
    assert [mistake for mistake in check_game(game) if mistake.place is not None] == []


@pytest.mark.parametrize("name", ["Shops, inns", "None", "Norte/Sur"])
def test_a_group_that_a_game_already_has_keeps_an_awkward_name(name):
    game = replace(GAME, regions=(*GAME.regions, Region("E", "Este", 1, (name,))))
    rows = [cells_of(region) for region in game.regions]
    assert read_regions(rows, WORDS).regions() != game.regions
    assert read_regions(rows, WORDS, game.groups).regions() == game.regions
    assert game_from_json(game_to_json(game)) == game
