from dataclasses import replace

import numpy as np
import pytest
import shapely

from engine import GroundplanError, MapSettings, ZoneType
from engine.zones.appearance import EXTRAS, THEMES, Drawing, Marker, Writing
from engine.zones.build_scene import LAND, ON_GRID, WHOLE, Framing, build_scene, land_frame
from engine.zones.drawing.district_layers import zone_shapes
from engine.zones.drawing.scene import Discs, Fill
from engine.zones.drawing.themes import theme_named
from engine.zones.drawing.thumbnail import thumbnail
from engine.zones.editing.annotate import with_drawing
from engine.zones.looks import BUILT
from engine.zones.zone_map import survey
from tests.engine.zones.town.towns import ODD_ONES, drawn, measure, scene_of


def subjects(scene):
    return {text.subject: text for text in scene.texts if text.subject}


@pytest.mark.parametrize("style", ["town", "districts"])
def test_a_dragged_label_stays_where_it_was_put(style):
    zone_map = drawn(style=style)
    spot = subjects(scene_of(zone_map))["zone", 1].middle
    moved = scene_of(replace(zone_map, writing=Writing(label_spots={12: spot})))
    assert subjects(moved)["zone", 12].middle == pytest.approx(spot)


@pytest.mark.parametrize("extra", EXTRAS)
def test_each_extra_can_be_turned_off(extra):
    zone_map = drawn(style="districts", extras=frozenset(EXTRAS) - {extra})
    scene = scene_of(zone_map)
    assert {layer.name for layer in scene.layers} & set(EXTRAS) == set(EXTRAS) - {extra}
    assert scene.frame == land_frame(zone_map, measure)


def test_hidden_names_are_not_laid_out():
    measured = []
    build_scene(drawn(style="districts", extras=frozenset()), lambda text, _: measured.append(text) or 1)
    assert measured == []


@pytest.mark.parametrize("name", ["defaults", "hexes", "flat hexes", "full"])
def test_districts_cover_exactly_their_plots(name):
    zone_map = drawn(ODD_ONES[name], style="districts")
    shapes = zone_shapes(zone_map, zone_map.shape.extent, lambda _: None)
    centres = np.array([zone_map.shape.centre((column, row)) for row, column in np.ndindex(zone_map.grid.shape)])
    found = sum(zone * shapely.contains_xy(parts[:, None], *centres.T).sum(axis=0) for zone, parts in shapes.items())
    assert found.tolist() == zone_map.grid.ravel().tolist()


def test_the_same_map_gives_the_same_scene_and_a_theme_changes_no_shape():
    def everything(theme):
        figures = [each for layer in scene_of(drawn(ODD_ONES["8 by 8"], theme=theme)).layers for each in layer.figures]
        points = (
            each.shapes[:, :2] if isinstance(each, Discs) else shapely.get_coordinates(each.shapes) for each in figures
        )
        return np.unique(np.concatenate(list(points)), axis=0).tolist(), {each.colour for each in figures}

    found = {theme: everything(theme) for theme in THEMES}
    assert found["colour"] == everything("colour")
    assert found["ink"][0] == found["parchment"][0] == found["colour"][0]
    assert [colour for colour in found["ink"][1] if not colour[1:3] == colour[3:5] == colour[5:]] == []


@pytest.mark.slow
@pytest.mark.parametrize("surround", ["sea", "countryside"])
@pytest.mark.parametrize("name", ["every look", "hexes", "8 by 8"])
def test_no_crop_grid_theme_marker_or_extra_changes_the_town(name, surround):
    zone_map = drawn(ODD_ONES[name], surround=surround, has_wall=True)
    town = scene_of(zone_map).town_view.town
    bare = replace(zone_map, drawing=replace(zone_map.drawing, theme="ink", extras=frozenset()))
    marked = replace(zone_map, writing=Writing(markers=(Marker("Cave", (0, 0)), Marker("Mill", (8, 0), False))))
    others = (bare, Framing(LAND, has_grid=True)), (marked, Framing(WHOLE)), (bare, Framing(ON_GRID, margin=6))
    assert town.buildings
    for other, framing in others:
        assert scene_of(other, framing).town_view.town == town, framing


@pytest.mark.parametrize("surround", ["sea", "countryside"])
def test_a_huge_picture_of_a_small_town_is_covered(surround):
    whole = scene_of(drawn(replace(ODD_ONES["one zone"], size=300), surround=surround), Framing(WHOLE))
    cover = layer_of(whole, "background" if surround == "sea" else "ground").figures[0]
    assert shapely.contains_xy(cover.shapes, whole.frame.left + 1, whole.frame.top + 1).any()


def test_grid_lines_on_too_many_hexes_are_refused():
    zone_map = drawn(replace(ODD_ONES["one zone"], size=900, grid="hex"), style="districts")
    with pytest.raises(GroundplanError, match="700,000 hexes, and this has 810,000"):
        scene_of(zone_map, Framing(has_grid=True))


def test_a_thumbnail_shows_the_style_and_the_theme():
    drawings = [{"style": "plots"}, {"style": "districts"}, {}, {"theme": "ink"}, {"surround": "countryside"}]
    pictures = [thumbnail(drawn(**drawing)) for drawing in drawings]
    assert len({each.tobytes() for each in pictures}) == len(drawings)
    assert pictures[2][0, 0].tobytes().hex() == theme_named("colour").sea[1:] + "ff"


def test_types_of_one_look_share_an_entry_in_a_towns_legend():
    types = tuple(ZoneType(name, 1, 1, 30, 30) for name in ("Forest", "Urban", "Woods"))
    legend = layer_of(scene_of(drawn(MapSettings(32, types=types), extras={"legend"})), "legend")
    assert [text.lines for text in legend.texts] == [("Forest, Woods",), ("Urban",)]


def test_names_come_back_with_the_sea():
    by_the_sea = [drawn(seed=seed) for seed in "abcdef"]
    inland = [with_drawing(each, replace(each.drawing, surround="countryside")) for each in by_the_sea]
    assert [each.names for each in inland] != [each.names for each in by_the_sea]
    assert [with_drawing(each, by_the_sea[0].drawing) for each in inland] == by_the_sea


def layer_of(scene, name):
    return next(layer for layer in scene.layers if layer.name == name)


def test_in_ink_each_of_32_types_has_a_swatch_of_its_own():
    zone_map = drawn(ODD_ONES["32 types"], style="districts", theme="ink", extras={"legend"})
    swatches = []
    for figure in layer_of(scene_of(zone_map), "legend").figures[4:]:  # The first four are its plate.
        if isinstance(figure, Fill):
            swatches.append([figure.colour])
            corner = shapely.total_bounds(figure.shapes)[:2]
        elif isinstance(figure, Discs):
            swatches[-1].append("dots")
        else:
            swatches[-1].append((figure.width, str((shapely.get_coordinates(figure.shapes) - corner).round(2) + 0)))
    assert len({tuple(swatch) for swatch in swatches}) == len(swatches) == 32


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_in_ink_the_types_past_the_greys_are_hatched_within_their_zones(grid):
    zone_map = drawn(replace(ODD_ONES["32 types"], grid=grid), style="districts", theme="ink")
    marks = [each for each in layer_of(scene_of(zone_map), "districts").figures if not isinstance(each, Fill)]
    points = [
        each.shapes[:, :2]
        if isinstance(each, Discs)
        else shapely.get_coordinates(shapely.line_interpolate_point(each.shapes, 0.5, normalized=True))
        for each in marks
    ]
    shapes, types = zone_shapes(zone_map, zone_map.shape.extent, lambda _: None), zone_map.type_names()
    xs, ys = np.concatenate(points).T
    inner = {zone: shapely.buffer(parts, -1e-6)[:, None] for zone, parts in shapes.items()}
    hatched = {types[zone] for zone, parts in inner.items() if shapely.contains_xy(parts, xs, ys).any()}
    assert hatched == {zone_type.name for zone_type in zone_map.settings.types[3:]}


def test_a_districts_label_keeps_within_a_thin_zone():
    settings = MapSettings(48, 100, types=(ZoneType("Houses", 0, 9, 9999, 9999),))
    grid = settings.shape.empty_grid() + 1
    grid[:, 20:25] = 2
    zone_map = replace(survey(settings, "thin", grid, {1: "Houses", 2: "Houses"}), drawing=Drawing("districts"))
    box = subjects(scene_of(replace(zone_map, writing=Writing(names={1: "Wide", 2: "Tailors Row"}))))["zone", 2].box
    assert box.left > 19.7
    assert box.right < 25.3
    assert box.width > 3.5


@pytest.mark.parametrize("grid", ["square", "hex", "hex-flat"])
def test_a_sea_along_the_rim_flows_on_beyond_it(grid):
    settings = MapSettings(32, 100, types=(ZoneType("Houses", 0, 1, 999, 999), ZoneType("Water", 0, 1, 999, 999)))
    settings = replace(settings, grid=grid)
    plots = settings.shape.empty_grid() + 1
    plots[16:] = 2
    harbour = replace(survey(settings, "quay", plots, {1: "Houses", 2: "Water"}), drawing=Drawing("town"))
    scene = scene_of(harbour)
    offshore = shapely.box(scene.frame.left, 22, scene.frame.right, scene.frame.bottom)
    assert not scene.town_view.shapes.waters.land.intersects(offshore)


def test_in_a_towns_legend_the_built_looks_differ_in_more_than_colour():
    def shapes_of(look):
        town = drawn(MapSettings(8, types=(ZoneType("Ward", 1, 1, 9, 9, look=look),)), extras={"legend"})
        figures = layer_of(scene_of(town), "legend").figures
        return tuple(
            (type(each), len(shapely.get_coordinates(each.shapes)) if isinstance(each, Fill) else 0) for each in figures
        )

    assert len({shapes_of(look) for look in BUILT}) == len(BUILT)
