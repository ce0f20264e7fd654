from dataclasses import replace
from functools import cache
from math import dist

import numpy as np
import pytest
import shapely

from engine import MapSettings, ZoneType
from engine.zones.appearance import Marker, Place, Writing
from engine.zones.build_scene import BUILT_UP, LETTERING, WHOLE, Framing, lettering_layers
from engine.zones.drawing.key import key_entries, key_numbers
from engine.zones.drawing.labels import lettering_size
from engine.zones.drawing.pins import icon_at
from engine.zones.drawing.street_names import BODY
from engine.zones.editing.brushes import paint_plots
from engine.zones.editing.town import with_town
from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS
from engine.zones.town.shapes import TownShapes, path_lines
from engine.zones.town.walls import castle_outlines
from engine.zones.town_model import USES
from engine.zones.writing_rules import players_copy
from tests.engine.zones.town.towns import ODD_ONES, WALLED_TOWN, drawn, measure, scene_of


@cache
def city(seed="1", name="River city"):
    preset = next(each for each in BUILT_IN_PRESETS if each.name == name)
    zone_map = with_town(drawn(preset.settings, seed, **preset.drawing))
    return zone_map, scene_of(zone_map)


def texts_of(zone_map, scene):
    layers = lettering_layers(zone_map, scene.town_view, measure)
    return {text.subject: text for layer in layers for text in layer.texts if text.subject}


def written(zone_map, **writing):
    return replace(zone_map, writing=replace(zone_map.writing, **writing))


def ground_of(text):
    if text.curve:
        return shapely.LineString(text.curve).buffer(0.9 * BODY * text.size)
    return shapely.box(*text.box).buffer(-1e-6)


def lettered(scene):
    return np.array(
        [*map(ground_of, scene.texts), *(shapely.Point(pin.centre).buffer(0.999 * pin.radius) for pin in scene.pins)]
    )


@pytest.mark.slow
@pytest.mark.parametrize("style", ["town", "districts"])
@pytest.mark.parametrize("name", ODD_ONES)
def test_no_writing_overlaps_or_leaves_the_picture(name, style):
    zone_map = drawn(ODD_ONES[name], name, style=style)
    middle = zone_map.shape.extent.width / 2, zone_map.shape.extent.height / 2
    markers = (Marker("The Drowned Rat", middle), Marker("The Other Rat", middle), Marker("W" * 60, (0, 0)))
    scene = scene_of(replace(zone_map, writing=Writing("A very long title " * 5, markers=markers)))
    shapes = np.array([ground_of(text) for text in scene.texts])
    own, other = shapely.STRtree(shapes).query(shapes, "intersects")
    assert own.tolist() == other.tolist()
    assert shapely.within(shapes, shapely.box(*scene.frame)).all()
    wanted = {("title", 0), *(("zone", zone.id) for zone in zone_map.zones), *(("marker", n) for n in range(3))}
    assert {text.subject for text in scene.texts} >= wanted


@pytest.mark.slow
@pytest.mark.parametrize("seed", "123456")
def test_nothing_covers_a_place_a_bridge_or_a_gate_and_the_title_covers_no_road(seed):
    zone_map, scene = city(seed)
    town, shapes, covers = zone_map.town, TownShapes(zone_map.town), lettered(scene)
    places = shapes.buildings[[each.id in zone_map.places for each in town.buildings]]
    protected = np.concatenate([places, shapes.gate_lines, path_lines([each.line for each in town.bridges])])
    assert shapely.STRtree(covers).query(protected, "intersects").size == 0
    assert shapely.STRtree(covers).query(covers, "intersects").shape[1] == len(covers)
    assert {pin.entry.subject for pin in scene.pins} == {("place", key) for key in zone_map.places}
    plate = next(layer for layer in scene.layers if layer.name == "title").figures[1].shapes[0]
    assert not plate.intersects([*shapes.street_surfaces(), shapes.waters.river, *shapes.buildings]).any()


@pytest.mark.slow
def test_street_and_river_names_follow_their_lines_and_are_never_upside_down():
    zone_map, scene = city()
    town, texts = zone_map.town, {text.subject[1]: text for text in scene.texts if text.curve}
    lines = {each.id: each.line for each in town.streets} | {town.river.id: town.river.course}
    assert town.river.id in texts
    assert len(texts) >= 4
    for key, text in texts.items():
        assert text.lines == (zone_map.street_names[key],)
        assert shapely.distance(shapely.points(text.curve), path_lines([lines[key]])[0]).max() < 0.2
        assert text.curve[-1][0] - text.curve[0][0] > -0.11 * shapely.LineString(text.curve).length
        assert text.covers(text.middle)


def test_the_lettering_alone_is_that_of_the_scene_and_follows_the_writing():
    zone_map, scene = city()
    alone = lettering_layers(zone_map, scene.town_view, measure)
    own = [layer for layer in scene.layers if layer.name in LETTERING]
    assert [(each.name, each.texts) for each in alone] == [(each.name, each.texts) for each in own]
    river = zone_map.town.river.id
    changed = texts_of(written(zone_map, hidden_names=frozenset({2}), street_names={river: "Styx"}), scene)
    assert ("zone", 2) in texts_of(zone_map, scene).keys() - changed.keys()
    assert changed["street", river].lines == ("Styx",)


def moved(before, after):
    return {key for key, text in before.items() if dist(text.middle, after[key].middle) > 0.01}


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_no_label_moves_when_some_houses_go(first):
    zone_map, scene = city()
    houses = [each.id for each in zone_map.town.buildings if each.use == "house" and not each.name]
    fewer = replace(zone_map, town=zone_map.town.without(houses[first : first + 21]))
    assert moved(texts_of(zone_map, scene), texts_of(fewer, scene)) == set()


def test_no_label_moves_when_a_zone_gains_a_plot_far_away():
    zone_map, scene = city()
    before = texts_of(zone_map, scene)
    row, column = np.argwhere(zone_map.grid)[0].tolist()
    for zone in zone_map.zones:
        assert moved(before, texts_of(paint_plots(zone_map, [(column, row)], zone.id), scene)) == set()


def test_the_names_seldom_change_size_as_a_marker_widens_the_picture():
    zone_map, scene = city()
    sizes = set()
    for beyond in range(8):
        texts = texts_of(written(zone_map, markers=(Marker("Camp", (scene.frame.right - 3 + beyond, 5)),)), scene)
        sizes.add(max(text.size for (kind, _), text in texts.items() if kind == "zone"))
    assert len(sizes) <= 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ["River city", "Hamlet", "Harbour town"])
def test_a_zones_name_can_be_read_in_a_picture_of_600_pixels(name):
    zone_map, scene = city(name=name)
    sizes = [text.size for text in scene.texts if text.subject and text.subject[0] == "zone"]
    pixels = np.multiply(sizes, 600 / max(scene.frame.width, scene.frame.height))
    assert len(pixels) == len(zone_map.zones)
    assert np.median(pixels) >= 10
    assert pixels.min() >= 9


@pytest.mark.parametrize("seed", "123")
def test_a_hamlets_names_stand_beside_its_houses(seed):
    zone_map, scene = city(seed, "Hamlet")
    names = [ground_of(text) for text in scene.texts if text.subject and text.subject[0] == "zone"]
    houses = shapely.centroid(TownShapes(zone_map.town).buildings)
    assert shapely.intersects(houses, shapely.union_all(names)).mean() < 0.1


def test_every_place_that_the_user_has_named_shows_its_name():
    zone_map, scene = city()
    places = {key: replace(place, name=f"Mine {key}") for key, place in zone_map.places.items()}
    texts = texts_of(written(zone_map, places=places), scene)
    assert [" ".join(texts["place", key].lines) for key in places] == [place.name for place in places.values()]


def test_secret_numbers_come_last_so_that_players_get_the_same_ones_with_no_gap():
    zone_map = city()[0]
    keep, house = (
        key_entries(zone_map)[0].subject[1],
        next(each.id for each in zone_map.town.buildings if not each.name),
    )
    places = {keep: Place("Lair", "keep"), house: Place("", note="A spy.", is_secret=False)}
    zone_map = written(zone_map, places=places, markers=(Marker("Vault", (1, 1)), Marker("Well", (2, 2), False)))
    public = [(each.number, each.name) for each in key_entries(players_copy(zone_map))]
    assert [number for number, _ in public] == list(range(1, len(zone_map.places)))
    assert [(each.number, each.name) for each in key_entries(zone_map)[:-3]] == public
    assert list(key_numbers(zone_map))[-3:] == [("place", keep), ("place", house), ("marker", 0)]


def test_each_use_has_an_icon_of_its_own_that_fits_its_pin():
    icons = [shapely.MultiPolygon(list(icon_at(use, (0, 0), 1))) for use in ("", *USES)]
    assert all(shapely.Point(0, 0).buffer(0.85).contains(icons))
    assert min((one ^ other).area for index, one in enumerate(icons) for other in icons[:index]) > 0.12


def test_in_ink_a_secret_pin_is_pale_and_a_public_one_dark():
    def disc_colour(is_secret):
        zone_map = written(
            drawn(ODD_ONES["8 by 8"], style="districts", theme="ink"), markers=(Marker("Inn", (4, 4), is_secret),)
        )
        return next(layer for layer in scene_of(zone_map).layers if layer.name == "markers").figures[1].colour

    assert (disc_colour(True), disc_colour(False)) == ("#ffffff", "#000000")


@pytest.mark.parametrize(("in_feet", "unit", "metres"), [(False, "metres", 1), (True, "feet", 0.3048)])
def test_the_scale_bar_is_as_long_as_it_says(in_feet, unit, metres):
    zone_map, scene = city()
    zone_map = replace(zone_map, drawing=replace(zone_map.drawing, in_feet=in_feet))
    bar = next(each for each in lettering_layers(zone_map, scene.town_view, measure) if each.name == "scale_bar")
    (left, _, right, _), (number, word) = shapely.total_bounds(bar.figures[-1].shapes), bar.texts[0].lines[0].split()
    assert (word, int(number.replace(",", "")) * metres) == (unit, pytest.approx((right - left) * 20))


@pytest.mark.parametrize("name", ["Frith", "Whispering Hanger"])
def test_a_small_zones_name_in_a_town_is_large_enough_to_read(name):
    copse = written(drawn(MapSettings(44, types=(ZoneType("Woods", 1, 1, 4, 4),))), names={1: name})
    scene = scene_of(copse, Framing(WHOLE))
    assert next(text for text in scene.texts if text.subject == ("zone", 1)).size >= 0.5 * lettering_size(scene.frame)


def test_a_public_marker_is_lettered_like_a_place_and_a_secret_name_has_a_plate():
    zone_map, scene = city()
    key, place = next(iter(zone_map.places.items()))
    markers = (Marker("Well", (2, 2), False, use="inn"), Marker("Vault", (2, 9)))
    zone_map = written(zone_map, places={key: replace(place, name="Mine")}, markers=markers)
    texts = texts_of(zone_map, scene)
    well, vault, mine = texts["marker", 0], texts["marker", 1], texts["place", key]
    assert (well.colour, well.size) == (mine.colour, mine.size)
    assert vault.colour != well.colour
    layer = next(each for each in lettering_layers(zone_map, scene.town_view, measure) if each.name == "markers")
    [plate] = layer.figures[0].shapes
    assert plate.contains(shapely.Point(vault.middle))


def test_the_pin_of_a_large_building_stands_close_by_and_so_does_the_name_of_a_castle():
    zone_map, scene = city("865816687")
    landmarks = [pin for pin in scene.pins if pin.entry.use in ("temple", "keep")]
    assert max(dist(pin.centre, pin.tip) / pin.radius for pin in landmarks) < 2.5
    [castle], [zone] = castle_outlines(zone_map.town), [each for each in zone_map.zones if each.type == "Castle"]
    name = texts_of(zone_map, scene)["zone", zone.id]
    assert ground_of(name).distance(castle) < 0.5
    assert abs(name.middle[0] - castle.centroid.x) < 1


@pytest.mark.slow
def test_a_dense_city_has_all_its_wall_in_the_picture_and_small_names_for_its_quarters():
    zone_map, scene = city("278846825", "Dense city")
    assert shapely.box(*scene.frame).buffer(-1).contains(TownShapes(zone_map.town).wall_lines).all()
    assert max(text.size for text in scene.texts if text.is_capitals) < 0.55 * lettering_size(scene.frame)


@pytest.mark.slow
def test_a_close_up_shows_every_building_but_the_farms_and_names_no_zone_that_is_out_of_sight():
    zone_map = with_town(drawn(WALLED_TOWN, "865816687", surround="countryside", has_wall=True, has_river=True))
    whole, scene = scene_of(zone_map), scene_of(zone_map, Framing(BUILT_UP))
    assert scene.frame.width < 0.85 * whole.frame.width
    shapes = TownShapes(zone_map.town)
    farms = [shape for shape, block in zip(shapes.blocks, shapes.town.blocks, strict=True) if block.form == "farm"]
    assert shapely.union_all([shapely.box(*scene.frame), *farms]).contains(shapes.buildings).all()
    named = {zone_map.names[text.subject[1]] for text in scene.texts if text.subject and text.subject[0] == "zone"}
    assert ("Market Cross" in named, "Wheat Meadow" in named) == (True, False)


def test_the_village_battle_mat_has_a_grid_and_lies_among_fields():
    zone_map, scene = city(name="Village battle mat")
    assert "grid" in [layer.name for layer in scene.layers]
    assert "woods" not in zone_map.zone_looks().values()
