"""Boards of plots, terrain, and tokens on top of others."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from app.tokens.pictures import plots
from app.tokens.pictures.colours import WHITE, colours_of_groups, contrast
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.legend import board_legend, deal_legend
from app.tokens.pictures.painter import BoardPainter
from app.tokens.pictures.pieces import Pile, piles_of, token_image
from app.tokens.pictures.places import PLOT
from app.tokens.pictures.shapes import fitted
from engine import TokenSettings, load_profile
from engine.map_game import game_of_plots
from engine.tokens.deal import Deal
from engine.tokens.formats.reports import describe_request
from engine.tokens.games.appearance import CARDS, ZONE_MAP
from engine.tokens.games.token_types import Noun, TokenType, new_type
from engine.tokens.profiles.profile import Profile
from engine.tokens.settings import DealSettings
from tests.app.pixels import pixels_of, rgb, share_unlike
from tests.app.tokens.games import game
from tests.support import drawn_map

pytestmark = pytest.mark.usefixtures("qapp")

SAND = TokenType(Noun("sand", "sands"), "#e0c080", "sun", 1, fills=True, is_bare=True)
WOOD = TokenType(Noun("wood", "woods"), "#206030", "tree", 1, value=2, fills=True)
DISC = TokenType(Noun("six", "sixes"), "#ff00ff", "star", 1, text="6", is_on_top=True)


def dealt_on(board, sand, wood):
    board = replace(board, types=(SAND, WOOD, DISC))
    return Deal(TokenSettings(load_profile(), board=board), "1", (sand, wood, wood))


def painted(dealt):
    """A function that gives the colour at a point of the layout, and the whole picture."""
    layout = board_layout(dealt.settings.game)
    image = QImage(layout.bounds.size().toSize(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.translate(-layout.bounds.topLeft())
        BoardPainter(layout).paint_deal(painter, dealt)
    return lambda point: image.pixelColor((point - layout.bounds.topLeft()).toPoint()).name(), image


def test_the_second_layer_lies_on_what_is_not_bare():
    assert piles_of(dealt_on(game(), {"R0": 1}, {"R0": 2}), "R0") == [Pile(0), Pile(1, 2), Pile(1, 2)]


@pytest.mark.parametrize("side", [2, 14], ids=["drawn singly", "copied"])
def test_terrain_fills_its_plot_and_a_disc_lies_on_it(side):
    dealt = dealt_on(game_of_plots(drawn_map(*["1" * side] * side)), {}, {})
    first, second = (region.code for region in dealt.settings.game.regions[:2])
    dealt = replace(dealt, tokens=({first: 1}, {second: 1}, {second: 1}))
    (colour_at, _), places = painted(dealt), board_layout(dealt.settings.game).places
    edge, disc = QPointF(0.34 * PLOT, 0), QPointF(0.12 * PLOT, -0.07 * PLOT)
    assert [colour_at(places[code].anchor + edge) for code in (first, second)] == [SAND.colour, WOOD.colour]
    assert [colour_at(places[code].anchor + disc) == DISC.colour for code in (first, second)] == [False, True]


@pytest.mark.parametrize("drawing", [CARDS, ZONE_MAP])
def test_terrain_fills_a_region_that_holds_nothing_else(drawing):
    board = game(drawing, 4, spaces=2)
    _, whole = painted(dealt_on(board, {"R0": 2}, {}))
    _, halves = painted(dealt_on(board, {"R0": 1, "R1": 1}, {}))
    assert share_unlike(whole, halves) > 0.03


def test_on_a_card_both_tokens_of_a_space_show():
    pixels = pixels_of(painted(dealt_on(game(CARDS, 1), {}, {"R0": 1}))[1])
    assert min((pixels == rgb(each.colour)).sum() for each in (WOOD, DISC)) > 40


def test_a_text_takes_the_place_of_the_icon():
    six, other_icon, nine = (
        token_image(each, 0, 32) for each in (DISC, replace(DISC, icon="gem"), replace(DISC, text="9"))
    )
    assert six == other_icon
    assert share_unlike(six, nine) > 0.02


def test_plots_are_found_by_a_point_and_groups_are_named_off_the_coast():
    layout = board_layout(board := game_of_plots(drawn_map(*["1122"] * 4)))
    painter = BoardPainter(layout)
    assert all(painter.region_at(place.anchor + QPointF(35, 35)) == code for code, place in layout.places.items())
    assert set(layout.titles) == set(board.groups)
    assert not any(title.intersects(place.box) for title in layout.titles.values() for place in layout.places.values())


def test_a_region_that_is_no_plot_gets_a_card_below_them():
    board = game_of_plots(drawn_map("12", ".."))
    places = board_layout(replace(board, regions=(board.regions[0], replace(board.regions[1], spaces=3)))).places
    assert places["B1"].card.top() > places["A1"].box.bottom()


def test_the_legend_gives_values_and_the_players():
    assert [entry.label for entry in board_legend(game(), (SAND, WOOD))][:2] == ["Sand", "Wood (worth 2)"]
    for_two = DealSettings(Profile(""), replace(game(), players=2))
    assert [entry.label for entry in deal_legend(for_two)][:2] == ["Red", "Blue"]


def test_a_board_of_13_rows_shows_its_codes_in_a_laptops_window(monkeypatch):
    layout, written = board_layout(game_of_plots(drawn_map(*["1" * 13] * 13))), []
    monkeypatch.setattr(plots, "draw_text", lambda _painter, _box, text, *_: written.append(text))
    image = QImage(600, 400, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.setTransform(fitted(layout.bounds, image.rect().toRectF()))
        BoardPainter(layout).paint_deal(painter, None)
    assert sorted(written) == sorted(layout.places)


@pytest.mark.parametrize(("name", "text"), [("3 cubes", "3"), ("12", "12"), ("1st army", ""), ("1000 men", "")])
def test_a_type_whose_name_starts_with_a_number_shows_it(name, text):
    assert new_type(name, ()).text == text


def test_a_title_names_the_first_layer_and_counts_the_second():
    title = describe_request(dealt_on(game(), {}, {}).settings)
    assert title == "1 sand and 1 wood, with 1 token on top, board Isles"


def test_white_parts_two_groups_and_a_dark_line_parts_each_band_from_the_terrain():
    board = game_of_plots(drawn_map("12", "12"))
    colour_at, _ = painted(dealt_on(board, {"A1": 1, "B1": 1}, {}))
    border = board_layout(board).places["A1"].anchor + QPointF(PLOT / 2, 0)
    inwards = [colour_at(border - QPointF(step, 0)) for step in range(14)]
    assert (inwards[0], inwards[-1]) == (WHITE, SAND.colour)
    band = inwards.index(colours_of_groups(board)[board.by_code["A1"].groups[0]])
    assert max(contrast(colour, SAND.colour) for colour in inwards[band:]) > 4
