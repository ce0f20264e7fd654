"""Groups have the game's colours, and can be told apart without them."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from app.tokens.pictures.colours import colours_of_groups
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.legend import board_legend
from app.tokens.pictures.painter import BoardPainter
from app.tokens.pictures.patterns import group_fills, region_fills
from app.tokens.pictures.places import square
from engine.tokens.games.appearance import GameLook
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import MAX_GROUPS, Game, Region
from tests.app.pixels import channels_of
from tests.app.tokens.games import game, usa_51

pytestmark = pytest.mark.usefixtures("qapp")

TWENTY = game(count=MAX_GROUPS, groups=MAX_GROUPS)
BOARDS = {
    "usa": usa_game(),
    "with Alaska and Hawaii": usa_51(),
    "twenty": TWENTY,
    "twenty in one colour": replace(
        TWENTY, look=GameLook(group_colours=tuple((each, "#e0b080") for each in TWENTY.groups))
    ),
}
# On linear light. The second is Viénot, Brettel and Mollon's.
EYES = {
    "greyscale": np.array([[0.2126, 0.7152, 0.0722]] * 3),
    "deuteranopia": np.array([[0.29275, 0.70725, 0], [0.29275, 0.70725, 0], [-0.02234, 0.02234, 1]]),
}


def painted(width, height, paint):
    image = QImage(round(width), round(height), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(painter)
    return channels_of(image)[..., :3]


def seen(pixels, eye):
    return 255 * ((pixels / 255) ** 2.2 @ eye.T).clip(0, 1) ** (1 / 2.2)


def marked(pixels):
    """Where a picture clearly differs from its own ground, whatever colour that is."""
    return abs(pixels - np.median(pixels, axis=(0, 1))).max(axis=2) > 14


def assert_all_unlike(patterns):
    assert [group for group, marks in patterns.items() if not 0.03 < marks.mean() < 0.5] == []
    overlaps = {
        (first, second): (patterns[first] & patterns[second]).sum() / (patterns[first] | patterns[second]).sum()
        for first, second in combinations(patterns, 2)
    }
    assert [pair for pair, overlap in overlaps.items() if overlap > 0.7] == []


@pytest.mark.parametrize("eye", EYES.values(), ids=EYES)
@pytest.mark.parametrize("game", BOARDS.values(), ids=BOARDS)
def test_the_legend_tells_every_storm_apart_by_its_pattern_alone(game, eye):
    def swatch(entry):
        return painted(33, 22, lambda painter: entry.paint_swatch(painter, QRectF(0, 0, 33, 22)))[2:-2, 2:-2]

    entries = [entry for entry in board_legend(game, game.types) if entry.label in game.groups]
    assert len(entries) == len(game.groups)
    assert_all_unlike({entry.label: marked(seen(swatch(entry), eye)) for entry in entries})


@pytest.mark.parametrize("eye", EYES.values(), ids=EYES)
def test_the_map_tells_storms_apart_by_pattern_and_keeps_it_out_of_the_spaces(eye):
    layout = board_layout(usa_game())
    pixels = seen(painted(1050, 620, lambda painter: BoardPainter(layout).paint_deal(painter, None)), eye)
    # A whole tile of open land in each.
    tiles = {"Fire": (320, 80), "Hail": (280, 400), "Tornado": (420, 280), "Snow": (500, 100), "Flood": (820, 160)}
    assert_all_unlike({group: marked(pixels[y : y + 20, x : x + 20]) for group, (x, y) in tiles.items()})
    for slot in (slot for place in layout.places.values() for slot in place.slots):
        box = square(slot, 9).toRect()
        assert not marked(pixels[box.top() : box.bottom(), box.left() : box.right()]).any()


@pytest.mark.parametrize(
    ("group", "hues"),
    [("Snow", (190, 215)), ("Flood", (205, 230)), ("Hail", (42, 60)), ("Hurricane", (250, 280)), ("Fire", (0, 12))],
)
def test_both_boards_have_the_printed_hues(group, hues):
    for each in (usa_game(), usa_51()):
        assert hues[0] <= QColor(colours_of_groups(each)[group]).hue() <= hues[1]


def test_flood_california_and_texas_are_the_darker_of_their_pairs():
    colours = {group: QColor(colour) for group, colour in colours_of_groups(usa_51()).items()}
    for dark, light in (("Flood", "Snow"), ("Fire California", "Fire"), ("Tornado Texas", "Tornado")):
        assert colours[dark].lightness() < colours[light].lightness() - 40
    assert colours["Tornado"].saturation() < 25


def test_a_games_own_colours_win_and_no_default_repeats_them():
    first_spare = colours_of_groups(TWENTY)["Sea 1"]
    colours = colours_of_groups(replace(TWENTY, look=GameLook(group_colours=(("Sea 9", first_spare),))))
    assert colours["Sea 9"] == first_spare
    assert len(set(colours.values())) == MAX_GROUPS
    assert (
        colours_of_groups(replace(usa_game(), look=GameLook(group_colours=(("Fire", "#123456"),))))["Fire"] == "#123456"
    )


def test_a_region_in_its_own_colour_keeps_its_storms_pattern_and_is_in_the_legend():
    game = usa_51()
    assert region_fills(game)["FL"] == [("#9b6fd0", group_fills(game)["Hurricane"].pattern)]
    assert board_legend(game, game.types)[-1].label == "Florida (Hurricane)"


def test_a_hundred_own_colours_do_not_flood_the_legend():
    board = game(count=100)
    own = tuple((region.code, f"#0000{number:02x}") for number, region in enumerate(board.regions))
    entries = board_legend(replace(board, look=GameLook(region_colours=own)), board.types)
    assert len(entries) == len(board_legend(board, board.types)) + 12
    assert entries[-1].label == "89 more isles in their own colours"


def test_a_game_being_typed_may_have_too_many_storms():
    game = Game(tuple(Region(f"R{n}", "", 1, (f"S{n}",)) for n in range(45)))
    assert list(group_fills(game)) == list(game.groups)
