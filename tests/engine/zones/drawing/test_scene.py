from dataclasses import replace

import numpy as np
import pytest
import shapely

from engine import GroundplanError, MapSettings, ZoneType
from engine.zones.appearance import EXTRAS, THEMES, Drawing, Marker, Writing
from engine.zones.build_scene import ON_GRID, LAND, WHOLE, Framing, build_scene, land_frame
from engine.zones.drawing.district_layers import zone_shapes
from engine.zones.drawing.labels import lettering_size
from engine.zones.drawing.scene import Discs, Fill, Stroke
from engine.zones.drawing.thumbnail import thumbnail
from engine.zones.editing.annotate import with_drawing
from engine.zones.zone_map import survey
from tests.engine.zones.town.towns import ODD_ONES, drawn, measure, scene_of


def subjects(scene):
    return {text.subject: text for text in scene.texts if text.subject}


@pytest.mark.slow
@pytest.mark.parametrize("style", ["town", "districts"])
@pytest.mark.parametrize("name", ODD_ONES)
def test_no_writing_overlaps_or_leaves_the_picture(name, style):
    zone_map = drawn(ODD_ONES[name], name, style=style)
    middle = zone_map.shape.extent.width / 2, zone_map.shape.extent.height / 2
    markers = (Marker("The Drowned Rat", middle), Marker("The Other Rat", middle), Marker("W" * 60, (0, 0)))
    scene = scene_of(replace(zone_map, writing=Writing("A very long title " * 5, markers=markers)))
    boxes = np.array([shapely.box(*text.box).buffer(-1e-9) for text in scene.texts])
    own, other = shapely.STRtree(boxes).query(boxes, "intersects")
    assert own.tolist() == other.tolist()
    assert shapely.within(boxes, shapely.box(*scene.frame)).all()
    wanted = {("title", 0), *(("zone", zone.id) for zone in zone_map.zones), *(("marker", n) for n in range(3))}
    assert set(subjects(scene)) == wanted


@pytest.mark.parametrize("theme", THEMES)
def test_a_secret_marker_differs_from_a_public_one_in_more_than_colour(theme):
    def look(is_secret):
        writing = Writing(markers=(Marker("Inn", (4, 4), is_secret),))
        zone_map = replace(drawn(ODD_ONES["8 by 8"], style="districts", theme=theme), writing=writing)
        layer = layer_of(scene_of(zone_map), "markers")
        return {type(each) for each in layer.figures}, layer.texts[0].is_italic

    assert look(False) == ({Discs}, False)
    assert look(True) == ({Discs, Stroke}, True)


def test_a_dragged_label_stays_where_it_was_put():
    zone_map = drawn()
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


def built(scene, within):
    """All that is built, with the roads that start in a part of the paper."""
    plan = scene.plan
    starts = plan.roads.curves[:, 0] * plan.terrain.unit
    roads = plan.roads.curves[shapely.contains_xy(shapely.box(*within), *starts.T)]
    parts = plan.houses.corners, plan.wall.gates, plan.wall.towers, plan.harbours.piers.corners, roads
    return [plan.terrain.unit, *(part.tolist() for part in parts)]


@pytest.mark.slow
@pytest.mark.parametrize("surround", ["sea", "countryside"])
@pytest.mark.parametrize("name", ["every look", "hexes", "flat hexes", "8 by 8", "full"])
def test_no_crop_grid_theme_marker_or_extra_changes_the_town(name, surround):
    zone_map = drawn(ODD_ONES[name], surround=surround, has_wall=True)
    screen = scene_of(zone_map)
    bare = replace(zone_map, drawing=replace(zone_map.drawing, theme="ink", extras=frozenset()))
    marked = replace(zone_map, writing=Writing(markers=(Marker("Cave", (0, 0)), Marker("Mill", (8, 0), False))))
    others = (bare, Framing(LAND, has_grid=True)), (marked, Framing(WHOLE)), (bare, Framing(ON_GRID, margin=6))
    assert len(screen.plan.houses) > 10
    for other, framing in others:
        assert built(scene_of(other, framing), screen.frame) == built(screen, screen.frame), framing


def test_in_a_wider_picture_the_land_stays_and_the_highways_run_on_to_its_edge():
    zone_map = drawn(replace(ODD_ONES["one zone"], size=90), surround="countryside")
    screen, whole = scene_of(zone_map), scene_of(zone_map, Framing(WHOLE))
    assert whole.frame.width > 2 * screen.frame.width
    seen = shapely.box(*screen.frame).buffer(-2)

    def trees(scene):
        return [tree for tree in scene.plan.scenery.trees.tolist() if shapely.contains_xy(seen, *tree[:2])]

    def ways_out(scene):
        return len(shapely.get_parts(shapely.union_all(scene.plan.roads.lines) & shapely.box(*scene.frame).exterior))

    assert trees(whole) == trees(screen)
    assert ways_out(whole) == ways_out(screen) > 1


@pytest.mark.parametrize("surround", ["sea", "countryside"])
def test_a_huge_picture_of_a_small_town_has_its_houses_and_is_covered(surround):
    zone_map = drawn(replace(ODD_ONES["one zone"], size=700), surround=surround)
    screen, whole = scene_of(zone_map), scene_of(zone_map, Framing(WHOLE))
    assert built(whole, screen.frame) == built(screen, screen.frame)
    assert whole.plan.terrain.frame.width < 300
    cover = layer_of(whole, "background" if surround == "sea" else "far_country").figures[0]
    assert shapely.contains_xy(cover.shapes, whole.frame.left + 1, whole.frame.top + 1).any()


def test_grid_lines_on_too_many_hexes_are_refused():
    zone_map = drawn(replace(ODD_ONES["one zone"], size=900, grid="hex"), style="districts")
    with pytest.raises(GroundplanError, match="700,000 hexes, and this has 810,000"):
        scene_of(zone_map, Framing(has_grid=True))


def test_a_thumbnail_shows_the_style_and_the_theme():
    drawings = [{"style": "plots"}, {"style": "districts"}, {}, {"theme": "ink"}, {"surround": "countryside"}]
    pictures = [thumbnail(drawn(**drawing)) for drawing in drawings]
    assert len({each.tobytes() for each in pictures}) == len(drawings)
    assert pictures[2][0, 0].tobytes().hex() == "8fb5bdff"


def test_types_of_one_look_share_an_entry_in_a_towns_legend():
    types = tuple(ZoneType(name, 1, 1, 30, 30) for name in ("Forest", "Urban", "Woods"))
    legend = next(layer for layer in scene_of(drawn(MapSettings(32, types=types))).layers if layer.name == "legend")
    assert [text.lines for text in legend.texts] == [("Forest, Woods",), ("Urban",)]


def test_names_come_back_with_the_sea():
    by_the_sea = [drawn(seed=seed) for seed in "abcdef"]
    inland = [with_drawing(each, replace(each.drawing, surround="countryside")) for each in by_the_sea]
    assert [each.names for each in inland] != [each.names for each in by_the_sea]
    assert [with_drawing(each, by_the_sea[0].drawing) for each in inland] == by_the_sea


def layer_of(scene, name):
    return next(layer for layer in scene.layers if layer.name == name)


def test_in_ink_each_of_32_types_has_a_swatch_of_its_own():
    zone_map = drawn(ODD_ONES["32 types"], style="districts", theme="ink")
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
    box = subjects(scene_of(zone_map, Framing(labels={1: "Wide", 2: "Tailors Row"})))["zone", 2].box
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
    assert not scene.plan.terrain.land.intersects(offshore)


@pytest.mark.parametrize("name", ["Frith", "Whispering Hanger"])
def test_a_small_zones_name_in_a_town_is_large_enough_to_read(name):
    copse = drawn(MapSettings(44, types=(ZoneType("Woods", 1, 1, 4, 4),)))
    scene = scene_of(copse, Framing(WHOLE, labels={1: name}))
    assert subjects(scene)["zone", 1].size >= 0.79 * lettering_size(scene.frame)


def test_in_a_towns_legend_houses_markets_and_workshops_differ_in_more_than_colour():
    def shapes_of(look):
        town = drawn(MapSettings(32, types=(ZoneType("Ward", 1, 1, 30, 30, look=look),)))
        return tuple((type(each), len(each.shapes)) for each in layer_of(scene_of(town), "legend").figures)

    assert len({shapes_of(look) for look in ("houses", "market", "workshops")}) == 3
