from dataclasses import replace

import numpy as np
import pytest

from engine import MapSettings, ZoneType, generate_map
from engine.zones.editing.locks import kept_land
from engine.zones.growth.generate import generate_around, growth_order
from engine.zones.settings import DEFAULT_TYPES, GRIDS
from tests.engine.zones.geometry import is_connected, land_of, neighbours, plots_of
from tests.engine.zones.rules import check_rules
from tests.engine.zones.strategies import FREE_LAYOUTS

NATURE, URBAN, COMMERCIAL = DEFAULT_TYPES
SEEDS = [str(seed) for seed in range(12)]
every_grid = pytest.mark.parametrize("grid", GRIDS)
every_layout = pytest.mark.parametrize("layout", FREE_LAYOUTS)


def germs_of(zone_map, name):
    """Rows and columns."""
    grown = [zone for zone in zone_map.zones if not zone.locked]
    germs = zip(grown, growth_order(zone_map).tolist(), strict=False)
    return [divmod(plot, zone_map.shape.width) for zone, plot in germs if zone.type == name]


@pytest.mark.slow
@every_grid
@pytest.mark.parametrize("layout", ["scattered", "fair"])
@pytest.mark.parametrize(
    ("place", "holds"),
    [
        ("north", lambda row, column: row < 10),
        ("south", lambda row, column: row >= 30),
        ("west", lambda row, column: column < 15),
        ("east", lambda row, column: column >= 45),
        ("centre", lambda row, column: np.hypot(row - 20, column - 30) < 10),
        ("edge", lambda row, column: min(row, column, 39 - row, 59 - column) < 4),
    ],
)
def test_germs_start_in_their_part_of_the_whole_map(place, holds, layout, grid):
    settings = MapSettings(60, 80, layout, (NATURE, URBAN, replace(COMMERCIAL, place=place)), 40, grid)
    for seed in SEEDS[:4]:
        assert all(holds(*germ) for germ in germs_of(generate_map(settings, seed), "Commercial"))


def test_the_edge_is_the_whole_rim():
    dots = generate_map(MapSettings(40, 80, "scattered", (ZoneType("Dots", 20, 20, 1, 20, place="edge"),)), "rim")
    assert all(side.any() for side in (dots.grid[:2], dots.grid[-2:], dots.grid[:, :2], dots.grid[:, -2:]))


@pytest.mark.slow
@every_grid
@pytest.mark.parametrize(
    ("place", "holds"),
    [
        ("north", lambda down, right: -25 < down < -6),
        ("east", lambda down, right: 6 < right < 25),
        ("centre", lambda down, right: np.hypot(down, right) < 10),
        ("edge", lambda down, right: 10 < np.hypot(down, right) < 25),
    ],
)
def test_in_the_focus_layout_places_lie_within_the_land(place, holds, grid):
    types = (replace(NATURE, min_zones=8), URBAN, replace(COMMERCIAL, place=place))
    for seed in SEEDS:
        zone_map = generate_map(MapSettings(200, types=types, grid=grid), seed)
        offsets = germs_of(zone_map, "Commercial") - np.argwhere(zone_map.grid).mean(axis=0)
        assert all(holds(*offset) for offset in offsets)


@pytest.mark.slow
@every_grid
@every_layout
def test_beside_starts_on_the_shore_with_room_to_grow(layout, grid):
    types = (ZoneType("Inn", 2, 2, 9, 99, place="beside:town"), ZoneType("Town", 6, 6, 40, 999, place="beside:Sea"))
    settings = MapSettings(48, 80, layout, (*types, ZoneType("Sea", 1, 1, 300, 300), NATURE), grid=grid)
    sizes = []
    for seed in SEEDS:
        zone_map = generate_map(settings, seed)
        for name, host in (("Inn", "Town"), ("Town", "Sea")):
            shore = plots_of(land_of(zone_map, host))
            assert all(shore & {*neighbours(germ, grid, by_edges=True)} for germ in germs_of(zone_map, name))
        sizes += [zone.plots for zone in zone_map.zones if zone.type == "Town"]
    assert sum(size >= 20 for size in sizes) >= 0.9 * len(sizes)


def test_beside_goes_as_near_as_there_is_room():
    types = (ZoneType("Well", 1, 1, 1, 1, pins=[(0, 0)]), ZoneType("Hut", 8, 8, 1, 8, place="beside:Well"))
    assert generate_map(MapSettings(20, 80, "scattered", types), "near").grid[:3, :3].all()


def test_beside_a_type_with_no_zones_is_anywhere():
    types = (ZoneType("Sea", 0, 0, 1, 1), replace(URBAN, place="beside:Sea"))
    check_rules(generate_map(MapSettings(types=types), "dry"))


def test_beside_finds_locked_zones():
    types = (ZoneType("Sea", 1, 1, 200, 200), replace(URBAN, place="beside:Sea"))
    first = generate_map(MapSettings(100, 80, "scattered", types), "first")
    second = generate_around(kept_land(first, frozenset([1])), first.settings, "second")[0]
    assert all(plots_of(first.grid == 1) & {*neighbours(germ, by_edges=True)} for germ in germs_of(second, "Urban"))


@every_layout
def test_a_host_without_limits_leaves_room_and_the_map_still_fills(layout):
    types = (ZoneType("Sea", 1, 1, 10**6, 10**6), ZoneType("Town", 3, 3, 10**6, 10**6, place="beside:Sea"))
    for seed in SEEDS:
        zone_map = generate_map(MapSettings(32, 100, layout, types), seed)
        assert zone_map.grid.all()
        assert zone_map.type_totals()["Town"] > 400


@every_grid
@every_layout
def test_a_types_first_zones_start_on_its_pins(layout, grid):
    settings = MapSettings(50, 80, layout, (NATURE, replace(URBAN, pins=[(49, 3), (7, 20)])), 30, grid)
    assert germs_of(generate_map(settings, "pins"), "Urban")[:2] == [(3, 49), (20, 7)]


@every_grid
def test_the_focus_layout_gathers_around_a_pin(grid):
    settings = MapSettings(300, types=(NATURE, replace(URBAN, pins=[(240, 50)]), COMMERCIAL), grid=grid)
    maps = [generate_map(settings, seed) for seed in SEEDS]
    assert all(abs(np.argwhere(each.grid).mean(axis=0) - (50, 240)).max() < 12 for each in maps)
    assert sum(is_connected(each.grid != 0, grid) for each in maps) >= 11


def test_the_focus_layout_gathers_around_very_many_pins():
    posts = ZoneType("Post", 0, 50, 1, 50, pins=[(10 + 2 * n, 150) for n in range(50)])
    rows = np.nonzero(generate_map(MapSettings(200, types=(posts, URBAN)), "many").grid)[0]
    assert abs(rows - 150).max() < 20
