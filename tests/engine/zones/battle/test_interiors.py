from dataclasses import replace
from functools import cache
from itertools import product
from math import dist
from random import Random

import numpy as np
import pytest
import shapely

from engine.zones.battle.footprint import footprint_of
from engine.zones.battle.frame import SQUARE
from engine.zones.battle.furnisher import FLAT, SIZES
from engine.zones.battle.furniture import ROOMS
from engine.zones.battle.indoors import interior_figures
from engine.zones.battle.interiors import interior_of
from engine.zones.battle.modern_furniture import MODERN_ROOMS
from engine.zones.battle.modern_symbols import MODERN_SYMBOLS
from engine.zones.battle.symbols import SYMBOLS
from engine.zones.drawing.themes import theme_named
from engine.zones.editing.town import town_of
from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS
from engine.zones.town.districts.castle import KEEPS
from engine.zones.town.districts.temple import CHAPELS, GREAT_TEMPLES
from engine.zones.town.lots import Design, box, circle, door_on
from engine.zones.town.shapes import outline_of, path_of
from engine.zones.town_model import HOUSE, KEEP, MEDIEVAL, MODERN, TEMPLE, TOWER, USES, Building, Town
from tests.engine.zones.town.towns import drawn

ROUND_TOWER = Design([circle(0, 0, 0.36), circle(0, 0, 0.17)], (-0.36, 0))
WINGED = Design([box(0, 0.55, 0.16, -0.34), box(-0.3, 0.15, 0.52)], (-0.3, 0))
OBLONG = Design([box(-0.3, 0.3, 0.4)], (-0.3, 0))
LANDMARKS = [
    *((TEMPLE, each) for each in (*GREAT_TEMPLES, *CHAPELS)),
    *((KEEP, each) for each in KEEPS),
    (TOWER, ROUND_TOWER),
]


@cache
def town_from(name, seed):
    preset = next(each for each in BUILT_IN_PRESETS if each.name == name)
    return town_of(drawn(preset.settings, seed, **preset.drawing))


def standing(design, use, size=1, angle=0.5, number=1, era=MEDIEVAL):
    """A town of one building."""
    turn = size * np.array([(np.cos(angle), np.sin(angle)), (-np.sin(angle), np.cos(angle))])
    parts = tuple(path_of(part @ turn + 9) for part in design.parts)
    building = Building(use, parts, door_on(parts, design.door @ turn + 9), "houses", id=number)
    return Town("", 1, (0, 0, 20, 20), False, (), buildings=(building,), era=era), building


def line(thing):
    return shapely.LineString([thing.start, thing.end])


def floor_under(thing):
    middle, ahead = complex(*thing.centre), complex(*thing.facing)
    corners = [
        middle + ahead * complex(y * thing.depth, x * thing.width) / 2 for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))
    ]
    return shapely.Polygon([(each.real, each.imag) for each in corners])


def kinds_in(interior):
    return {each.kind for each in interior.furnishings}


def check(interior, building):
    """What holds for every interior."""
    outline, rooms = shapely.Polygon(interior.outline), [shapely.Polygon(room.outline) for room in interior.rooms]
    assert shapely.hausdorff_distance(outline, outline_of(building.parts)) < 0.6 * SQUARE
    assert shapely.is_valid(rooms).all()
    assert shapely.area(rooms).sum() == pytest.approx(outline.area, rel=1e-4)
    street_door = line(interior.doors[0])
    assert outline.exterior.distance(street_door.centroid) < 1e-6
    assert street_door.distance(shapely.Point(building.door)) < SQUARE

    # Walls, doors and windows run all round each room, and none lies on another.
    walls, openings = list(map(line, interior.walls)), list(map(line, interior.doors + interior.windows))
    assert 2 * shapely.length(walls + openings).sum() == pytest.approx(shapely.length(rooms).sum() + outline.length)
    assert all(dist(door.start, door.end) > 0.999 * SQUARE for door in interior.doors)
    masonry = shapely.union_all(
        shapely.buffer(walls, [wall.thickness / 2 for wall in interior.walls], cap_style="flat")
    )
    for door in interior.doors:
        assert not masonry.intersects(line(door).centroid.buffer(0.49 * SQUARE))

    solids = [floor_under(each) for each in interior.furnishings if each.kind not in FLAT]
    solids += [shapely.Point(each.centre).buffer(each.radius) for each in interior.pillars]
    furniture = shapely.union_all(shapely.buffer(solids, -0.02 * SQUARE, join_style="mitre"))
    assert furniture.area == pytest.approx(
        shapely.area(shapely.buffer(solids, -0.02 * SQUARE, join_style="mitre")).sum()
    )
    assert furniture.is_empty or (outline.contains(furniture) and not furniture.intersects(masonry))
    for door in interior.doors:
        assert not furniture.intersects(line(door).buffer(SQUARE, cap_style="flat"))

    # Someone 0.8 squares wide, which is 1.2 m, walks in from the street.
    doorstep = street_door.buffer(2 * SQUARE, cap_style="flat")
    free = ((outline | doorstep) - masonry - furniture).buffer(-0.4 * SQUARE, quad_segs=3)
    reached = min(shapely.get_parts(free), key=street_door.centroid.distance)
    assert reached.intersects(street_door)
    assert shapely.intersects(reached, rooms).all()
    flights = [floor_under(each) for each in interior.furnishings if each.kind == "stairs"]
    assert all(reached.distance(each) < 0.6 * SQUARE for each in flights)


def check_town(town, step=1):
    outlines = shapely.STRtree([outline_of(each.parts) for each in town.buildings])
    for index, building in list(enumerate(town.buildings))[::step]:
        check(interior := interior_of(town, building, building.use), building)
        # No door or window opens on a neighbour.
        sills = shapely.buffer(list(map(line, interior.doors + interior.windows)), 0.5 * SQUARE, cap_style="flat")
        assert set(outlines.query(sills, "intersects")[1]) == {index}


@pytest.mark.slow
@pytest.mark.parametrize(("name", "step"), [("Hamlet", 1), ("River city", 30)])
def test_every_room_in_a_town_can_be_reached_from_the_street(name, step):
    check_town(town_from(name, "a"), step)


@pytest.mark.slow
def test_so_can_every_room_in_more_cities():
    for name in ("River city", "Harbour town", "Modern city"):
        check_town(town_from(name, "b"), 4)


@pytest.mark.slow
@pytest.mark.parametrize(("use", "design"), LANDMARKS)
def test_so_can_every_room_of_a_landmark_of_any_size(use, design):
    random = Random(1)
    for number, size in enumerate((1,) if use == TOWER else (0.35, 0.55, 0.8, 1.25)):
        town, building = standing(design, use, size, random.uniform(0, 7), number)
        check(interior := interior_of(town, building, use), building)
        assert use != TEMPLE or "altar" in kinds_in(interior)
        assert use != TEMPLE or size < 0.5 or "pew" in kinds_in(interior)


@pytest.mark.slow
@pytest.mark.parametrize("use", USES)
def test_a_building_can_be_given_any_use(use):
    for era, design in product((MEDIEVAL, MODERN), (OBLONG, WINGED, ROUND_TOWER)):
        town, building = standing(design, HOUSE, era=era)
        check(interior := interior_of(town, building, use), building)
        assert interior.furnishings


@pytest.mark.parametrize(
    ("use", "design", "kinds"),
    [
        ("house", OBLONG, {"hearth", "chest"}),
        ("inn", OBLONG, {"bar", "kegs", "round table", "hearth"}),
        ("shop", OBLONG, {"counter", "shelves"}),
        ("smithy", OBLONG, {"forge", "anvil"}),
        ("mill", OBLONG, {"millstone", "sacks"}),
        ("warehouse", OBLONG, {"crates"}),
        ("hall", OBLONG, {"long table"}),
        ("workshop", OBLONG, {"workbench"}),
        ("barn", OBLONG, {"stall", "hay"}),
        ("temple", GREAT_TEMPLES[0], {"altar", "pew"}),
        ("keep", KEEPS[0], {"throne", "long table"}),
    ],
)
def test_furnishings_suit_the_use(use, design, kinds):
    for number in range(5):
        interior = interior_of(*standing(design, use, number=number), use)
        assert kinds <= kinds_in(interior)
        assert use != TEMPLE or interior.pillars
        assert "hearth" not in kinds or any(light.is_hearth for light in interior.lights)


@pytest.mark.parametrize(
    ("use", "kinds"),
    [
        ("house", {"sofa", "bath"}),
        ("flats", {"lift", "sofa", "kitchen units"}),
        ("office", {"desks", "lift"}),
        ("inn", {"bar", "pool table"}),
        ("warehouse", {"pallet", "racking"}),
        ("workshop", {"machine"}),
        ("school", {"school desk"}),
        ("hospital", {"ward bed"}),
    ],
)
def test_a_modern_town_has_modern_furnishings(use, kinds):
    found = kinds_in(interior_of(*standing(OBLONG, use, 1.4, era=MODERN), use))
    assert kinds <= found
    assert "hearth" not in found


def test_inner_walls_lie_on_whole_squares_from_the_front_corner():
    for number in range(10):
        town, building = standing(OBLONG, HOUSE, 0.9 + 0.05 * number, number, number)
        origin, way = (complex(*each) for each in footprint_of(building)[:2])
        inner = [wall for wall in interior_of(town, building, HOUSE).walls if not wall.is_outer]
        assert inner
        for wall in inner:
            start, end = ((complex(*each) - origin) / way / SQUARE for each in wall[:2])
            a, b = (
                (start.real, end.real) if abs((end - start).real) < abs((end - start).imag) else (start.imag, end.imag)
            )
            assert (a, b) == pytest.approx((round(a), round(a)), abs=1e-6)


def test_a_secret_place_is_furnished_as_the_house_that_it_seems():
    town, house = standing(OBLONG, HOUSE)
    den = replace(house, use="inn", name="The Thieves' Den")
    assert interior_of(replace(town, buildings=(den,)), den, HOUSE) == interior_of(town, house, HOUSE)


def test_a_neighbour_takes_the_windows_of_a_shared_wall_and_changes_nothing_else():
    town, house = standing(OBLONG, HOUSE, angle=0)
    _, neighbour = standing(Design([box(-0.3, 0.3, 0.2, 0.604)], (-0.3, 0.6)), HOUSE, angle=0, number=2)
    alone, joined = (
        interior_of(replace(town, buildings=each), house, HOUSE) for each in ((house,), (house, neighbour))
    )
    assert set(joined.windows) < set(alone.windows)
    assert sum(line(wall).length for wall in joined.walls if wall.neighbour == 2) == pytest.approx(0.6)
    assert replace(joined, walls=alone.walls, windows=alone.windows) == alone


def test_every_kind_of_furnishing_has_a_symbol():
    assert {*SIZES, *FLAT} <= {*SYMBOLS, *MODERN_SYMBOLS}
    assert {floor for _, floor in (*ROOMS.values(), *MODERN_ROOMS.values())} <= {
        "boards",
        "flags",
        "tiles",
        "earth",
        "plain",
    }


@pytest.mark.parametrize("theme", ["colour", "parchment", "ink", "daylight", "night"])
def test_the_picture_has_walls_where_the_plan_has_them(theme):
    town = town_from("Hamlet", "a")
    interiors = [interior_of(town, each, each.use) for each in town.buildings[:6]]
    figures = [each for each in interior_figures(interiors, theme_named(theme)) if each.opacity == 1]

    def colours_at(things):
        middles, colours = shapely.STRtree([line(each).interpolate(0.4, normalized=True) for each in things]), {}
        for figure in figures:
            colours |= dict.fromkeys(middles.query(figure.shapes, "contains")[1], figure.colour)
        assert len(colours) == len(things)
        return set(colours.values())

    (wall,) = colours_at([wall for each in interiors for wall in each.walls if line(wall).length > 0.3 * SQUARE])
    assert wall not in colours_at([window for each in interiors for window in each.windows])
    assert theme != "ink" or all(each.colour[1:3] == each.colour[3:5] == each.colour[5:] for each in figures)


@pytest.mark.parametrize("use", USES)
def test_no_room_is_bare(use):
    for era, design, size in product((MEDIEVAL, MODERN), (OBLONG, WINGED), (1, 2.2)):
        town, building = standing(design, HOUSE, size, era=era)
        interior = interior_of(town, building, use)
        things = np.array(list(map(floor_under, interior.furnishings)))
        for room in (shapely.Polygon(each.outline) for each in interior.rooms):
            cover = shapely.area(things & room).sum() / room.area
            assert cover > (0.05 if room.area > 30 * SQUARE**2 else 0.001), (era, size, room.area / SQUARE**2)
