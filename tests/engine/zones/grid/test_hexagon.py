"""The plots outside a hexagon do not exist."""

import json
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import settings as hypothesis_settings

from engine import GroundplanError, MapSettings, ZoneType, generate_map, read_map, write_map
from engine.progress import no_progress
from engine.zones.editing.brushes import fill_from, paint_plots
from engine.zones.editing.lock_limits import settings_that_hold
from engine.zones.editing.locks import kept_land
from engine.zones.editing.whole_zones import blank_map
from engine.zones.formats.map_code import map_code, read_map_code
from engine.zones.formats.map_csv import write_grid_csv
from engine.zones.formats.presets import load_presets, save_preset
from engine.zones.growth.generate import generate_around, request_problems
from engine.zones.growth.reroll import reroll_zones
from engine.zones.summary import describe_map
from tests.engine.zones.geometry import map_plots, neighbours, plots_of
from tests.engine.zones.rules import check_rules
from tests.engine.zones.strategies import seeds, steered_settings
from tests.support import rounds

both_grids = pytest.mark.parametrize("grid", ["hex", "hex-flat"])
LAND = ZoneType("Land", 3, 3, 999, 999)


def hexagon(side, grid="hex", types=(LAND,)):
    return MapSettings(max_occupied=100, layout="scattered", types=types, grid=grid, hexagon=side)


@both_grids
@pytest.mark.parametrize(("side", "area"), [(1, 1), (2, 7), (3, 19), (4, 37), (7, 127)])
def test_every_account_of_the_outline_agrees(grid, side, area):
    shape, plots = hexagon(side, grid).shape, map_plots(hexagon(side, grid))
    assert shape.area == len(plots) == area
    assert plots_of(shape.inside) == plots
    rim = {plot for plot in plots if not plots.issuperset(neighbours(plot, grid))}
    assert plots_of(shape.steps_to_rim() == 0) == rim
    outline = shapely.Polygon(shape.outline)
    assert outline.area == pytest.approx(area * 3**0.5 / 2)
    for row, column in np.ndindex(2 * side + 3, 2 * side + 3):
        plot, is_on = (column - 2, row - 2), (row - 2, column - 2) in plots
        x, y = shape.centre(plot)
        assert shape.contains(plot) == outline.contains(shapely.Point(x, y)) == is_on
        assert shape.covers(np.array([x]), np.array([y])).item() == is_on
        assert shape.nearest_plot(plot)[::-1] in plots
        assert (shape.nearest_plot(plot) == plot) == is_on
    lines = list(shape.grid_lines())
    assert len(lines) == len(set(map(frozenset, lines))) == (6 * area + len(shape.outline)) // 2
    assert outline.buffer(1e-6).covers(shapely.MultiLineString(lines))


@hypothesis_settings(max_examples=rounds(200))
@given(steered_settings(14, hexagons=True), seeds)
def test_every_layout_keeps_its_rules_within_a_hexagon(settings, seed):
    zone_map = generate_map(settings, seed)
    check_rules(zone_map)
    first = frozenset(zone.id for zone in zone_map.zones[:2])
    assert plots_of(reroll_zones(zone_map, first, seed).grid) <= map_plots(settings)
    if not request_problems(settings, kept := kept_land(zone_map, first)):
        check_rules(generate_around(kept, settings, f"{seed}!")[0])


@both_grids
def test_the_edge_is_the_hexagons_own_rim(grid):
    settings = hexagon(9, grid, (ZoneType("Tower", 12, 12, 1, 12, place="edge"),))
    for seed in "abc":
        assert settings.shape.rim_of(generate_map(settings, seed).grid).astype(bool).sum() == 12


def test_only_its_plots_are_counted():
    assert describe_map(generate_map(hexagon(3), "1")).startswith("100% full: 19 of 19 plots")
    assert replace(hexagon(3), max_occupied=50).area_cap == 9


@both_grids
def test_no_brush_or_pin_reaches_outside(grid):
    blank = blank_map(hexagon(3, grid))
    assert paint_plots(blank, [(0, 0)], 1, "Land") is fill_from(blank, (0, 0), 1, "Land") is blank
    assert fill_from(blank, (2, 2), 1, "Land").used_plots == 19
    parted = paint_plots(blank, [(1, 0), (1, 1), (0, 1)], 1, "Land")
    assert plots_of(fill_from(parted, (2, 2), 2, "Land").grid) <= map_plots(blank.settings)
    with pytest.raises(GroundplanError, match="column 1, row 1 is off the map"):
        generate_map(hexagon(3, grid, (replace(LAND, pins=((0, 0),)),)))


@pytest.mark.parametrize(
    ("side", "grid", "words"), [(0, "hex", "from 1 to 1024"), (2.5, "hex", "whole"), (3, "square", "made of hexes")]
)
def test_a_hexagon_that_cannot_be_is_refused(side, grid, words):
    with pytest.raises(GroundplanError, match=words):
        generate_map(hexagon(side, grid))


@pytest.mark.parametrize("change", [{"hexagon": 3}, {"hexagon": 6}, {"hexagon": None, "size": 4, "grid": "square"}])
def test_locked_zones_outside_the_outline_are_refused_with_a_mend(change):
    zone_map = generate_map(hexagon(4), "1")
    kept, settings = kept_land(zone_map, frozenset({1, 2, 3})), replace(zone_map.settings, **change)
    assert request_problems(settings, kept)
    assert generate_around(kept, settings_that_hold(settings, kept), "2")[0].used_plots == 37


@both_grids
def test_files_codes_and_presets_keep_it(grid, tmp_path):
    zone_map = generate_map(hexagon(4, grid), "1")
    write_map(zone_map, tmp_path / "map.groundplan")
    assert read_map(tmp_path / "map.groundplan") == zone_map
    assert read_map_code(map_code(zone_map)) == (zone_map.settings, "1")
    save_preset(tmp_path / "presets", "Mine", zone_map.settings)
    assert load_presets(tmp_path / "presets")[0][0].settings == zone_map.settings
    write_grid_csv(zone_map, tmp_path / "grid.csv", no_progress)
    fields = np.array([line.split(",") for line in (tmp_path / "grid.csv").read_text().splitlines()])
    assert plots_of(fields != "") == map_plots(zone_map.settings)


def test_a_file_with_a_zone_outside_is_refused(tmp_path):
    write_map(generate_map(hexagon(3), "1"), path := tmp_path / "map.groundplan")
    document = json.loads(path.read_text())
    document["grid"][0][0] = 1
    path.write_text(json.dumps(document))
    with pytest.raises(GroundplanError, match="column 1, outside the hexagon"):
        read_map(path)
