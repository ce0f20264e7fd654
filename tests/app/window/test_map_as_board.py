"""A zone map as a game."""

from dataclasses import replace
from itertools import product
from math import dist
from statistics import mode

import pytest
import shapely
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor, QImage, QPainter

from app.tokens.pictures.background import BoardBackground
from app.tokens.pictures.layout import board_layout
from app.window.map_as_board import map_as_board
from engine import GroundplanError, MapSettings, TokenSettings, ZoneType, deal_tokens, generate_map, load_profile
from engine.map_game import game_of
from engine.progress import no_progress
from engine.zones.appearance import DISTRICTS, PLOTS, TOWN, Drawing, Writing
from engine.zones.editing.whole_zones import blank_map
from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS

MAP = generate_map(seed="board")
HARBOUR = next(preset.settings for preset in BUILT_IN_PRESETS if preset.name == "Harbour town")


def drawn(zone_map, style):
    return map_as_board(replace(zone_map, drawing=Drawing(style)), no_progress)


def test_zones_are_regions_and_types_are_groups():
    game = game_of(MAP)
    assert {region.name: region.groups for region in game.regions} == {
        MAP.names[zone.id]: (zone.type,) for zone in MAP.zones
    }
    by_size = [game.by_code[f"Z{zone.id}"].spaces for zone in sorted(MAP.zones, key=lambda zone: zone.plots)]
    assert by_size == sorted(by_size)
    assert by_size[0] < by_size[-1]
    assert dict(game.look.group_colours) == {kind.name: kind.colour for kind in MAP.settings.types}


@pytest.mark.slow
@pytest.mark.parametrize("style", [PLOTS, DISTRICTS, TOWN])
@pytest.mark.parametrize("grid", ["square", "hex"])
def test_each_spot_lies_within_its_own_border(qapp, style, grid):
    game = drawn(generate_map(MapSettings(grid=grid), "board"), style)
    borders = dict(game.look.borders)
    assert set(borders) == set(dict(game.look.spots)) == set(game.by_code)
    for code, spot in game.look.spots:
        assert sum(shapely.Polygon(ring).contains(shapely.Point(spot)) for ring in borders[code]) % 2 == 1


def test_the_picture_has_each_zone_at_its_spot(qapp):
    game = drawn(MAP, PLOTS)
    image, colours = QImage.fromData(game.look.picture.data), dict(game.look.group_colours)
    for code, (across, down) in game.look.spots:
        x, y = round(across * image.width()), round(down * image.height())
        around = {image.pixelColor(x + step, y + step).name() for step in range(-4, 5)}
        assert QColor(colours[game.by_code[code].groups[0]]).name() in around


@pytest.mark.parametrize("zones", [1, 2, 150, 400])
def test_a_new_game_can_be_dealt_as_it_is(zones):
    types = (ZoneType("Land + sea", zones, zones, 4, 4 * zones),)
    game = game_of(generate_map(MapSettings(64, 100, "scattered", types), "1"))
    dealt = deal_tokens(TokenSettings(load_profile(board=game), board=game), "1")
    assert sum(dealt.by_type["treasures"].values()) == game.types[0].count > 0


def test_long_names_that_start_alike_stay_apart():
    names = {zone.id: f"{'Long ' * 10}{zone.id}" for zone in MAP.zones}
    regions = game_of(replace(MAP, writing=Writing(names=names))).regions
    assert len({region.name for region in regions}) == len(regions)
    assert max(len(region.name) for region in regions) <= 40


@pytest.mark.parametrize(
    ("types", "words"),
    [
        ((ZoneType("Land", 2001, 2001, 1, 2001),), "2,001 zones"),
        (tuple(ZoneType(f"Type {number}", 1, 1, 4, 4) for number in range(21)), "21 types"),
    ],
)
def test_a_map_past_a_boards_limits_is_refused(types, words):
    with pytest.raises(GroundplanError, match=words):
        game_of(generate_map(MapSettings(64, 100, "scattered", types), "1"))


def test_a_blank_map_is_refused():
    with pytest.raises(GroundplanError, match="no zones"):
        game_of(blank_map(MapSettings()))


@pytest.mark.slow
@pytest.mark.parametrize("style", [PLOTS, DISTRICTS, TOWN])
@pytest.mark.parametrize(("grid", "seed"), [("square", "281140065"), ("hex", "956206089")])
def test_a_sea_that_runs_off_the_picture_is_one_whole_zone(qapp, style, grid, seed):
    game = drawn(generate_map(replace(HARBOUR, grid=grid), seed), style)
    [sea] = [region.code for region in game.regions if region.groups == ("Sea",)]
    rings = dict(game.look.borders)[sea]
    assert [ring[0] for ring in rings] == [ring[-1] for ring in rings]
    areas = [shapely.Polygon(ring) for ring in rings]
    image = QImage.fromData(game.look.picture.data)

    def colour_at(across, down):
        return image.pixelColor(int(across * image.width()), int(down * image.height())).name()

    def is_sea(spot):
        return sum(area.contains(shapely.Point(spot)) for area in areas) % 2 == 1

    spot = dict(game.look.spots)[sea]
    assert is_sea(spot)
    steps = [step / 30 for step in range(1, 30)]
    colours = {each: colour_at(*each) for each in product(steps, steps)}
    # The spot itself may lie on a line of the grid.
    blue = mode(colour for each, colour in colours.items() if dist(each, spot) < 0.1)
    water = [each for each, colour in colours.items() if colour == blue]
    assert len(water) > 20
    assert [each for each in water if not is_sea(each)] == []


def test_each_strip_stands_on_its_zone_or_points_to_it(qapp):
    layout = board_layout(drawn(generate_map(HARBOUR, "281140065"), TOWN))
    lands = BoardBackground(layout).lands
    for code, place in layout.places.items():
        has_a_space_there = any(lands[code].contains(centre) for centre in place.slots)
        # A name that all but touches its spot has no room for a leader.
        touches_its_spot = place.face.adjusted(-5, -5, 5, 5).contains(place.anchor)
        assert has_a_space_there or touches_its_spot or place.leader, place.region.name


@pytest.mark.slow
@pytest.mark.parametrize("ground", ["black", "white"])
def test_a_border_stands_out_from_any_picture(qapp, ground):
    layout = board_layout(drawn(MAP, TOWN))
    plain = QImage(layout.image)
    plain.fill(QColor(ground))
    painted = QImage(layout.frame.size().toSize() * 3, QImage.Format.Format_RGB32)
    bare = BoardBackground(replace(layout, image=plain))
    with QPainter(painted) as painter:
        painter.scale(3, 3)
        painter.translate(-layout.frame.topLeft())
        bare.paint_groups(painter, places={})
    for code, land in bare.lands.items():
        spot = ((land.pointAtPercent(0.5) - layout.frame.topLeft()) * 3).toPoint()
        around = [painted.pixelColor(spot + QPoint(*step)).lightness() for step in product(range(-4, 5), repeat=2)]
        assert max(around) - min(around) > 150, code
