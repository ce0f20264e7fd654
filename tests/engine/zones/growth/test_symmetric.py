from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from engine import GroundplanError, MapSettings, ZoneType, generate_map, read_map, write_map
from engine.zones.editing.brushes import paint_plots
from engine.zones.editing.lock_limits import settings_that_hold
from engine.zones.editing.locks import kept_land, with_locks
from engine.zones.editing.retyping import restyle_type, with_type
from engine.zones.editing.whole_zones import delete_zones
from engine.zones.formats.map_code import map_code, read_map_code
from engine.zones.growth.generate import generate_around, growth_order, request_problems
from engine.zones.growth.reroll import reroll_zones
from engine.zones.growth.scores import compactness
from engine.zones.players import next_player, player_types
from engine.zones.problems import find_problems
from engine.zones.symmetry import nearest_symmetric
from tests.engine.zones.geometry import land_of, map_plots, plots_of
from tests.engine.zones.rules import check_rules
from tests.engine.zones.strategies import seeds, steered_settings
from tests.support import StopError, rounds, stop_after


def board(players, percent=100, **shape):
    return MapSettings(max_occupied=percent, layout="symmetric", types=player_types(players, 10**8), **shape)


def changed(settings, index, **fields):
    types = list(settings.types)
    types[index] = replace(types[index], **fields)
    return replace(settings, types=tuple(types))


SIX = board(6, hexagon=7, grid="hex")
BOARDS = [
    *(board(players, hexagon=8, grid=grid) for players in (2, 3, 6) for grid in ("hex", "hex-flat")),
    board(4, size=15),
    board(4, 60, size=24),
    board(2, size=20, height=9),
    board(2, size=15, height=12, grid="hex"),
    board(2, size=12, height=15, grid="hex-flat"),
]


def on_paper(plot, grid):
    row, column = plot
    if grid == "square":
        return complex(column, row)
    pitch = 3**0.5 / 2
    return (
        complex(column + row % 2 / 2, row * pitch) if grid == "hex" else complex(column * pitch, row + column % 2 / 2)
    )


def check_symmetry(zone_map):
    """Each zone, turned clockwise on paper, is the next."""
    settings, count = zone_map.settings, len(zone_map.zones)
    centre = np.mean([on_paper(plot, settings.grid) for plot in map_plots(settings)])
    zones = [
        np.array([on_paper(plot, settings.grid) for plot in plots_of(zone_map.grid == zone.id)]) - centre
        for zone in zone_map.zones
    ]
    for own, following in zip(zones, [*zones[1:], zones[0]], strict=True):
        assert set((own * np.exp(2j * np.pi / count)).round(4)) == set(following.round(4))
    assert len({len(rivals) for rivals in zone_map.neighbours.values()}) == 1


any_settings = st.booleans().flatmap(lambda hexagons: steered_settings(16, layouts=("symmetric",), hexagons=hexagons))


@hypothesis_settings(max_examples=rounds(300))
@given(any_settings, seeds)
def test_the_nearest_to_any_settings_gives_a_symmetric_map_within_every_limit(asked, seed):
    settings = nearest_symmetric(asked)
    assert (settings == asked) == (not find_problems(asked))
    zone_map = generate_map(settings, seed)
    check_rules(zone_map)
    check_symmetry(zone_map)
    order = growth_order(zone_map)
    assert sorted(order) == np.flatnonzero(zone_map.grid).tolist()
    assert zone_map.grid.flat[order[: len(zone_map.zones)]].tolist() == [zone.id for zone in zone_map.zones]


@hypothesis_settings(max_examples=rounds(300))
@given(st.sampled_from(BOARDS), seeds)
def test_players_have_the_same_land_and_the_same_number_of_rivals(settings, seed):
    zone_map = generate_map(settings, seed)
    check_rules(zone_map)
    check_symmetry(zone_map)
    assert settings.area_cap - zone_map.used_plots < len(zone_map.zones)
    assert compactness(zone_map) > 0.55


@pytest.mark.parametrize("settings", BOARDS)
def test_seeds_give_different_compact_shapes(settings):
    maps = [generate_map(settings, str(seed)) for seed in range(10)]
    assert len({zone_map.grid.tobytes() for zone_map in maps}) >= 9
    assert np.mean([compactness(zone_map) for zone_map in maps]) > 0.75


def test_a_seed_keeps_its_board():
    grid = generate_map(board(6, hexagon=4, grid="hex"), "council").grid
    assert ["".join(map(str, row)) for row in grid] == [
        "0023330",
        "0223340",
        "0223444",
        "1120544",
        "0111655",
        "0166550",
        "0066650",
    ]


@pytest.mark.slow
@pytest.mark.parametrize("settings", [board(2, size=2048, height=1), board(6, hexagon=1024, grid="hex")])
def test_the_longest_and_the_largest_are_filled_and_can_be_cancelled(settings):
    assert generate_map(settings, "1").used_plots == settings.shape.area // 2 * 2
    with pytest.raises(StopError):
        generate_map(settings, "1", progress=stop_after(1))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (board(6, size=24), "2 or 4 zones on a square of squares, .* ask for 6. .* is a hexagon with a side of 14."),
        (board(4, hexagon=7, grid="hex"), "2, 3 or 6 zones on a hexagon, .* is Map size 11 on squares."),
        (board(5, hexagon=7, grid="hex"), "ask for 5. .* is 1 more player."),
        (changed(board(1, size=9), 0, min_zones=0), "ask for 0 to 1. .* is Max zones and totals that allow 2 zones."),
        (board(2, size=8, height=5, grid="hex"), "upside down, .* even rows. .* is Map size 8 × 6."),
        (board(2, size=5, height=8, grid="hex-flat"), "even columns. .* is Map size 6 × 8."),
        (board(2, hexagon=1, grid="hex"), "Min zones add up to 2"),
        (MapSettings(layout="symmetric"), "ask for 8 to 22. .* is Min zones that add up to 4."),
        (changed(SIX, 0, pins=((6, 6),)), "centre plot"),
        (changed(changed(SIX, 0, pins=((5, 6),)), 1, pins=((4, 6),)), "Keep one"),
    ],
)
def test_a_refusal_names_the_nearest_that_works(settings, words):
    with pytest.raises(GroundplanError, match=words):
        generate_map(settings)


def test_types_with_several_zones_take_turns():
    teams = (ZoneType("Ours", 3, 3, 99, 999), ZoneType("Theirs", 3, 3, 99, 30))
    zones = generate_map(replace(SIX, types=teams), "1").zones
    assert [(zone.type, zone.plots) for zone in zones] == [("Ours", 10), ("Theirs", 10)] * 3


@pytest.mark.parametrize("seed", "abcd")
def test_places_choose_the_seats_and_move_all_zones_alike(seed):
    placed = changed(changed(changed(SIX, 0, place="south"), 1, place="north"), 4, place="beside:Red")
    zone_map = generate_map(placed, seed)
    check_symmetry(zone_map)
    rows = {name: np.argwhere(land_of(zone_map, name))[:, 0].mean() for name in zone_map.types_by_name()}
    assert (max(rows, key=rows.get), min(rows, key=rows.get)) == ("Red", "Blue")
    ids = {name: zone for zone, name in zone_map.names.items()}
    assert ids["Purple"] in zone_map.neighbours[ids["Red"]]
    small = board(6, 10, hexagon=12, grid="hex")
    for place, is_on_rim in (("edge", True), ("centre", False)):
        assert small.shape.rim_of(generate_map(changed(small, 2, place=place), seed).grid).any() == is_on_rim


def test_a_locked_zone_gives_all_the_others_its_shape():
    first = generate_map(SIX, "1")
    row, column = np.argwhere((first.grid == 3) & (SIX.shape.steps_to_rim() == 0))[0]
    zone_map = generate_around(kept_land(paint_plots(first, [(column, row)], 0), frozenset({3})), SIX, "2")[0]
    check_symmetry(zone_map)
    assert (zone_map.used_plots, zone_map.names, zone_map.locked) == (120, first.names, {3})
    assert np.array_equal(zone_map.grid, first.grid * (zone_map.grid != 0))
    assert len(growth_order(zone_map)) == 100


@pytest.mark.slow
@hypothesis_settings(max_examples=rounds(200))
@given(any_settings, seeds, st.sampled_from(["symmetric", "fair"]), st.integers(1, 6))
def test_locks_give_a_map_or_a_refusal_with_a_mend(asked, seed, layout, locks):
    settings = nearest_symmetric(asked)
    first = generate_map(replace(settings, layout=layout), seed)
    kept = kept_land(first, frozenset(zone.id for zone in first.zones[:locks]))
    assert layout == "fair" or not request_problems(settings, kept)
    zone_map = generate_around(kept, settings_that_hold(settings, kept), "again")[0]
    check_rules(zone_map)
    assert all(np.array_equal(zone_map.grid == zone.id, first.grid == zone.id) for zone in kept.zones)


def test_a_reroll_keeps_the_symmetry_and_the_pin():
    first = generate_map(changed(SIX, 2, pins=((3, 4),)), "1")
    rerolled = reroll_zones(first, {1}, "2")
    check_symmetry(rerolled)
    assert not np.array_equal(rerolled.grid, first.grid)
    assert rerolled.names[rerolled.grid[4, 3]] == "Green"
    assert reroll_zones(locked := with_locks(first, frozenset({2})), {1}, "2") is locked
    broken = delete_zones(first, frozenset({2}))
    assert np.array_equal(reroll_zones(broken, {1}, "2").grid == 4, first.grid == 4)


def test_it_comes_back_from_its_file_and_its_code_also_with_a_further_type(tmp_path):
    zone_map = generate_map(SIX, "1")
    assert generate_map(*read_map_code(map_code(zone_map))) == zone_map
    for each in (zone_map, with_type(zone_map, next_player(SIX.types))):
        write_map(each, tmp_path / "map.groundplan")
        assert read_map(tmp_path / "map.groundplan") == each


def test_a_zone_follows_its_players_new_name():
    assert restyle_type(generate_map(SIX, "1"), "Red", "Ada", "#e5737a").names[1] == "Ada"


def test_each_next_player_has_one_zone_and_a_name_and_colour_of_its_own():
    types = player_types(4, 144)[1:]
    while len(types) < 32:
        types = (*types, next_player(types))
    assert [each.name for each in types[3:9]] == ["Red", "Purple", "Orange", "Pink", "Brown", "Player 9"]
    assert len({each.name for each in types}) == len({each.colour for each in types}) == 32
    assert {(each.min_zones, each.max_zones, each.zone_max_size, each.total_max_size) for each in types} == {
        (1, 1, 144, 144)
    }
