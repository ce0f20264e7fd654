from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import pairwise
from math import dist
from random import Random

import numpy as np
import pytest
import shapely

from engine import MapSettings, ZoneType, generate_map
from engine.progress import no_progress
from engine.zones.appearance import THEMES, Drawing, Place
from engine.zones.battle.fortifications import fortifications_of
from engine.zones.battle.frame import SQUARE, BattleFrame
from engine.zones.battle.interiors import interior_of
from engine.zones.battle.placing import frame_for
from engine.zones.battle.scene import battle_scene
from engine.zones.battle.site import Site
from engine.zones.build_scene import town_view
from engine.zones.drawing.scene import GRID, Discs, Stroke, shape_count
from engine.zones.editing.places import change_place
from engine.zones.editing.town import place_landmark, with_town
from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS
from engine.zones.grid.shape import Rectangle
from engine.zones.town.layers import town_layers
from engine.zones.town.shapes import TownShapes, gatehouses, path_polygons
from engine.zones.town.view import BUILDINGS, WALLS
from engine.zones.town_model import Building
from engine.zones.writing_rules import players_copy
from tests.engine.zones.battle.test_interiors import check
from tests.engine.zones.town.towns import ODD_ONES, drawn
from tests.support import StopError, rounds, stop_after

TOWNS = ["River city", "Harbour town", "Modern city"]


@cache
def town_map(name, seed="riverbend"):
    preset = next(each for each in BUILT_IN_PRESETS if each.name == name)
    drawing = Drawing(**{"style": "town"} | preset.drawing)
    return with_town(replace(generate_map(preset.settings, seed), drawing=drawing))


def frame_around(point, angle=17, size=24):
    frame = BattleFrame(tuple(point), angle, size, size)
    return replace(frame, corner=frame.to_plots((-size / 2, -size / 2)))


def random_frames(town, count):
    """By the houses, gates, towers and bridges."""
    random = Random(1)
    kinds = [[each.door for each in town.buildings]] * 3 + [[each.line[:2] for each in town.gates + town.bridges]]
    for _ in range(count):
        yield frame_around(random.choice(random.choice(kinds) or kinds[0]), random.uniform(0, 360))


def colours_at(scene, points, *layers):
    """For each point, the colours that are painted on it, from the topmost opaque one up."""
    found, tree = [[] for _ in points], shapely.STRtree(shapely.points(points))
    for figure in (each for layer in scene.layers if layer.name in layers or not layers for each in layer.figures):
        if isinstance(figure, Discs):
            hits = tree.query(shapely.points(figure.shapes[:, :2]), "dwithin", figure.shapes[:, 2])
        elif isinstance(figure, Stroke):
            shapes = figure.shapes
            outlines = np.where(shapely.get_dimensions(shapes) == 2, shapely.boundary(shapes), shapes)
            hits = tree.query(outlines, "dwithin", figure.width / 2)
        else:
            hits = tree.query(figure.shapes, "intersects")
        for index in set(hits[1].tolist()):
            found[index] = [*(found[index] if figure.opacity < 1 else ()), figure.colour]
    return found


def segments_of(runs):
    return np.reshape([pair for run in runs for pair in pairwise(run)], (-1, 2, 2))


@pytest.mark.slow
@pytest.mark.parametrize("name", TOWNS)
def test_the_walls_for_a_tabletop_lie_on_the_pictures_walls(name):
    """In Ink, where walls are the only black that is so thick."""
    zone_map, checked = town_map(name), 0
    zone_map = replace(zone_map, drawing=replace(zone_map.drawing, theme="ink"))
    for frame in random_frames(zone_map.town, rounds(30)):
        scene = battle_scene(zone_map, frame, has_grid=False)
        ends = segments_of(scene.walls)
        points = np.concatenate([ends[:, 0] + share * (ends[:, 1] - ends[:, 0]) for share in (0.3, 0.5, 0.7)])
        # A town wall's outline is a thin line.
        beside = (points[:, None] + 0.06 * np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])).reshape(-1, 2)
        is_black = [set(each) == {"#000000"} for each in _opaque(scene, beside)]
        assert not points[~np.reshape(is_black, (-1, 5)).any(axis=1)].tolist(), frame
        checked += len(points)
    assert checked > 100


def _opaque(scene, points):
    solid = [replace(each, figures=[one for one in each.figures if one.opacity == 1]) for each in scene.layers]
    return colours_at(replace(scene, layers=solid), points, BUILDINGS, WALLS)


@pytest.mark.slow
@pytest.mark.parametrize("name", TOWNS)
def test_walls_are_long_enough_written_once_and_stop_at_openings(name):
    zone_map = town_map(name)
    for frame in random_frames(zone_map.town, rounds(30)):
        scene = battle_scene(zone_map, frame)
        everything = segments_of(scene.walls + scene.doors + scene.windows + scene.objects)
        assert ((everything >= 0) & (everything <= 24)).all()
        assert all(dist(*ends) >= 0.3 for ends in everything), frame
        assert all(0 <= side <= 24 for light in scene.lights for side in light.spot)
        walls = shapely.linestrings(segments_of(scene.walls))
        openings = segments_of(scene.doors + scene.windows)
        openings = shapely.linestrings(0.75 * openings + 0.25 * openings[:, ::-1])
        for index, wall in enumerate(walls):
            assert not wall.dwithin(openings, 0.05).any(), (frame, wall)
            # Two houses that meet at a very sharp angle run close together for a little way.
            twice = shapely.length(np.delete(walls, index) & wall.buffer(0.02, cap_style="flat")).max(initial=0)
            assert twice < min(0.9 * wall.length, 2), (frame, wall)


@pytest.mark.slow
@pytest.mark.parametrize("name", TOWNS)
def test_no_light_slips_into_a_shut_house(name):
    zone_map, checked = town_map(name), 0
    houses = TownShapes(zone_map.town).buildings
    for building in Random(2).sample(zone_map.town.buildings, rounds(20)):
        frame = frame_for(zone_map.town, building.id)
        scene = battle_scene(zone_map, frame)
        house = houses[zone_map.town.buildings.index(building)]
        house = shapely.Polygon(map(frame.to_squares, house.exterior.coords))
        barriers = shapely.union_all(shapely.linestrings(segments_of(scene.walls + scene.doors + scene.windows)))
        rooms = shapely.get_parts(shapely.polygonize(shapely.get_parts(barriers)))
        own = rooms[shapely.contains(house.buffer(0.3), rooms)]
        assert shapely.area(own).sum() == pytest.approx(house.area, rel=0.04), building.id
        checked += 1
    assert checked


def test_an_open_gate_is_a_gap_between_walls():
    zone_map = town_map("River city")
    left, right = np.reshape(zone_map.town.gates[0].line, (2, 2))
    frame = frame_around((left + right) / 2)
    scene = battle_scene(zone_map, frame)
    blocked = shapely.MultiLineString(scene.walls + scene.doors + scene.windows)
    side = np.subtract(frame.to_squares(right), (12, 12))
    through = side[::-1] * (-4, 4) / np.hypot(*side)
    assert not blocked.intersects(shapely.LineString([12 - through, 12 + through]))
    assert all(blocked.intersects(shapely.LineString([(12, 12), 12 + reach * side])) for reach in (-1.2, 1.2))


@pytest.mark.slow(always=True)
@pytest.mark.parametrize("seed", ["riverbend", "ford"])
def test_a_tower_has_a_stair_a_door_on_the_town_side_and_walls_that_keep_the_light_out(seed):
    zone_map, rooms, solid = town_map("River city", seed), 0, 0
    town, shapes = zone_map.town, TownShapes(zone_map.town)
    guarded = shapely.union_all(path_polygons([*town.wall_rings, *(each.line for each in town.walls if each.block)]))
    gate_towers = gatehouses(town)[1].centres
    for index, spot in enumerate([*gate_towers, *shapes.towers[::3]]):
        frame = frame_around(spot, 11 * index, 16)
        found = fortifications_of(Site(zone_map, town, frame, has_roofs=False))
        if not (room := next((each for each in found.rooms if dist(np.mean(each.outline, axis=0), spot) < 0.05), None)):
            solid += 1
            continue
        rooms += 1
        [door] = room.doors
        middle, outline = np.mean(door[:2], axis=0), shapely.Polygon(room.outline)
        check(room, Building("tower", (tuple(np.ravel(room.outline)),), tuple(middle), ""))
        assert any("stairs" in each.kind for each in room.furnishings)
        for opening in (door, *room.windows):
            sill = np.mean(opening[:2], axis=0)
            step = shapely.Point(sill + 0.6 * SQUARE * (sill - spot) / dist(sill, spot))
            assert not step.intersects(shapes.masonry).any()
            assert opening is not door or guarded.contains(step)
        scene = battle_scene(zone_map, frame)
        barriers = shapely.union_all(shapely.linestrings(segments_of(scene.walls + scene.doors + scene.windows)))
        shut = shapely.get_parts(shapely.polygonize(shapely.get_parts(barriers | shapely.box(0, 0, 16, 16).exterior)))
        [inner] = shut[shapely.contains_xy(shut, 8, 8)]
        assert inner.area == pytest.approx(outline.area / SQUARE**2, rel=0.03), frame
        # Nor does any slip between the tower and the wall.
        tips = [end for line in scene.walls for end in (line[0], line[-1]) if dist(end, (8, 8)) < 5.5]
        others = shapely.linestrings(segments_of(scene.walls + scene.doors + scene.windows))
        assert all(shapely.dwithin(shapely.Point(tip), others, 0.02).sum() > 1 for tip in tips), frame
    assert rooms > 4 * solid


@pytest.mark.slow
@pytest.mark.parametrize("has_roofs", [False, True])
@pytest.mark.parametrize("name", [*TOWNS, "Hamlet"])
def test_neighbouring_frames_agree_where_they_overlap(name, has_roofs):
    zone_map, random = town_map(name), np.random.default_rng(3)
    anywhere = [frame_around(random.uniform(0, len(zone_map.grid), 2)) for _ in range(rounds(10) // 2)]
    for first in (*random_frames(zone_map.town, rounds(10) // 2 + 1), *anywhere):
        second = BattleFrame(first.to_plots((14, -6)), first.angle + 20, 30, 30)
        points = random.uniform(0, 24, (1500, 2))
        others = np.array([second.to_squares(first.to_plots(each)) for each in points])
        is_shared = ((others > 0) & (others < 30)).all(axis=1)
        own, theirs = (
            colours_at(battle_scene(zone_map, frame, has_roofs=has_roofs, has_grid=False), places[is_shared])
            for frame, places in ((first, points), (second, others))
        )
        differences = [pair for pair in zip(own, theirs, strict=True) if pair[0] != pair[1]]
        assert len(differences) < 0.015 * len(own), (first, Counter(map(str, differences)).most_common(3))


@pytest.mark.slow
def test_the_handouts_trees_have_their_trunks_in_the_same_places():
    zone_map = town_map("Hamlet")
    view = town_view(zone_map, Rectangle(0, 0, 18, 18))
    view.listed = {}
    town_layers(view, no_progress)
    trees = np.concatenate([centres for centres, _ in view.listed["trees"]])
    for tree in trees[:: len(trees) // 3]:
        scene = battle_scene(zone_map, frame_around(tree, size=10))
        assert min(shapely.LineString(each).centroid.distance(shapely.Point(5, 5)) for each in scene.objects) < 0.01


def test_roofs_and_the_grid_change_only_the_picture():
    zone_map = town_map("Hamlet")
    frame = frame_for(zone_map.town, zone_map.town.buildings[0].id)
    bare, roofed = battle_scene(zone_map, frame), battle_scene(zone_map, frame, has_roofs=True, has_grid=False)
    assert bare.walls
    assert bare.doors
    assert replace(bare, layers=()) == replace(roofed, layers=())
    assert [GRID in (layer.name for layer in scene.layers) for scene in (bare, roofed)] == [True, False]
    middle = [frame.to_squares(np.reshape(zone_map.town.buildings[0].parts[-1], (-1, 2)).mean(axis=0) + SQUARE / 7)]
    assert colours_at(bare, middle) != colours_at(roofed, middle)


@pytest.mark.slow
def test_a_secret_place_is_furnished_as_a_house_for_players():
    zone_map = town_map("Hamlet")
    house = next(each for each in zone_map.town.buildings if each.use == "house" and not each.name)
    den = replace(zone_map, writing=replace(zone_map.writing, places={house.id: Place("The Den", "smithy")}))
    frame, points = frame_for(zone_map.town, house.id), np.random.default_rng(4).uniform(0, 10, (2000, 2))
    plain, players = (battle_scene(each, frame) for each in (zone_map, players_copy(den)))
    master = battle_scene(den, frame, has_secrets=True)
    assert replace(players, layers=()) == replace(plain, layers=())
    assert colours_at(players, points) == colours_at(plain, points) != colours_at(master, points)


def furnished_as(zone_map, building, monkeypatch, **options):
    uses = {}

    def noting(town, each, use):
        uses[each.id] = use
        return interior_of(town, each, use)

    monkeypatch.setattr("engine.zones.battle.scene.interior_of", noting)
    battle_scene(zone_map, frame_around(building.door, size=10), **options)
    return uses[building.id]


def check_secret(zone_map, building, seeming_use, monkeypatch):
    """Whatever its true use is, and whether or not the map has already lost its secrets."""
    for use in (building.use, "smithy"):
        secret = change_place(zone_map, building.id, use=use, is_secret=True)
        assert furnished_as(players_copy(secret), building, monkeypatch) == seeming_use
        assert furnished_as(secret, building, monkeypatch) == seeming_use
        assert furnished_as(secret, building, monkeypatch, has_secrets=True) == use


@pytest.mark.slow
def test_a_house_with_a_secret_use_and_no_name_is_a_house_only_for_players(monkeypatch):
    house = next(each for each in town_map("Hamlet").town.buildings if each.use == "house" and not each.name)
    check_secret(town_map("Hamlet"), house, "house", monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "use", "seeming_use"),
    [
        *(("River city", use, "house") for use in ("inn", "shop", "smithy", "hall")),
        *(("River city", use, use) for use in ("temple", "keep", "mill")),
        ("Harbour town", "warehouse", "house"),
        ("Modern city", "hospital", "office"),
    ],
)
def test_a_suggested_place_made_secret_is_what_the_handout_shows(name, use, seeming_use, monkeypatch):
    building = next(each for each in town_map(name).town.buildings if each.use == use and each.name)
    assert furnished_as(town_map(name), building, monkeypatch) == use
    check_secret(town_map(name), building, seeming_use, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("use", "seeming_use"),
    [
        ("inn", "house"),
        ("hall", "house"),
        ("mill", "house"),
        ("temple", "temple"),
        ("keep", "keep"),
        ("tower", "tower"),
    ],
)
def test_so_is_a_landmark_placed_by_hand(use, seeming_use, monkeypatch):
    """Far from the river, a mill has no wheel."""
    shapes = TownShapes(town_map("River city").town)
    spot = shapes.doors[np.abs(shapely.distance(shapes.waters.river, shapes.buildings) - 9).argmin()]
    zone_map = place_landmark(town_map("River city"), use, tuple(spot))
    check_secret(zone_map, zone_map.town.buildings[-1], seeming_use, monkeypatch)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["nothing built", "no zone", "one plot", "every look", "hexes"])
def test_any_part_of_any_town_is_painted_all_over(name):
    zone_map, random = with_town(drawn(ODD_ONES[name], has_river=True, has_wall=True)), np.random.default_rng(5)
    size = len(zone_map.grid)
    for point in [(size / 2, size / 2), (-500, 900), *random.uniform(0, size, (rounds(10), 2))]:
        scene = battle_scene(zone_map, frame_around(point, size=12), has_roofs=bool(random.integers(2)))
        assert all(colours_at(scene, random.uniform(0, 12, (50, 2))))


@pytest.mark.slow
@pytest.mark.parametrize("theme", THEMES)
def test_wild_ground_has_detail_in_each_theme(theme):
    looks = ("rock", "hills", "mountains", "marsh", "desert", "woods")
    settings = MapSettings(30, 100, "scattered", tuple(ZoneType(each, 1, 1, 70, 70, look=each) for each in looks))
    zone_map = with_town(drawn(settings, theme=theme, surround="countryside"))
    for hub in town_view(zone_map, Rectangle(0, 0, 30, 30)).terrain.hubs.values():
        ground = battle_scene(zone_map, frame_around(hub)).layers[0]
        assert sum(map(shape_count, ground.figures)) > 150


def test_it_reports_progress_and_can_be_cancelled():
    zone_map, reports = town_map("Hamlet"), []
    frame = frame_around(zone_map.town.buildings[0].door)
    battle_scene(zone_map, frame, progress=reports.append)
    assert reports == sorted(reports)
    assert len(set(reports)) > 6
    with pytest.raises(StopError):
        battle_scene(zone_map, frame, progress=stop_after(5))
