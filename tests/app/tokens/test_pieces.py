from dataclasses import replace
from itertools import combinations, product

import pytest

from app.tokens.pictures.colours import clearest_ink, contrast, label_plate, shade
from app.tokens.pictures.pieces import TOKEN_SHAPES, token_image
from engine.tokens.games.naming import FLORIDA_COLOUR
from engine.tokens.games.token_types import ICONS, MANSIONS, MAX_TYPES
from tests.app.pixels import channels_of, pixels_of, rgb, share_unlike

pytestmark = pytest.mark.usefixtures("qapp")

COLOURS = ["#" + "".join(parts) for parts in product(("00", "40", "80", "c0", "ff"), repeat=3)]


@pytest.mark.parametrize("type_index", range(MAX_TYPES))
def test_every_icon_is_unlike_every_other_at_16_pixels(type_index):
    images = {icon: token_image(replace(MANSIONS, icon=icon), type_index, 16) for icon in ICONS}
    assert [pair for pair in combinations(ICONS, 2) if share_unlike(*map(images.get, pair)) < 0.06] == []


def test_each_type_has_a_plate_of_its_own_shape_at_16_pixels():
    plates = [channels_of(token_image(MANSIONS, index, 16))[..., 3] for index in range(len(TOKEN_SHAPES))]
    assert len(plates) >= MAX_TYPES
    assert min((abs(first - second) > 64).sum() for first, second in combinations(plates, 2)) >= 16


def test_the_ink_and_the_odds_show_on_any_colour():
    assert min(contrast(clearest_ink(colour), colour) for colour in COLOURS) > 4
    assert min(contrast(shade(colour, 0), shade(colour, 1)) for colour in COLOURS) > 4


def test_a_label_stands_out_on_any_colour_and_floridas_is_white():
    assert min(contrast(clearest_ink(plate), plate) for plate in map(label_plate, COLOURS)) >= 5.5
    assert clearest_ink(label_plate(FLORIDA_COLOUR)) == "#ffffff"


@pytest.mark.parametrize(("colour", "ink"), [("#ffffff", "#141a23"), ("#f2c230", "#141a23"), ("#000000", "#ffffff")])
def test_a_token_has_its_own_colour_and_an_icon_in_the_other_ink(colour, ink):
    pixels = pixels_of(token_image(replace(MANSIONS, colour=colour, icon="star"), 0, 100))
    assert (pixels[50, 50], pixels[20, 20]) == (rgb(ink), rgb(colour))
