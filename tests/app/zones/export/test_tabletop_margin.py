from dataclasses import replace

import numpy as np
import pytest

from app.zones.export.raster import map_raster
from app.zones.export.request import MapExport, MapOptions
from app.zones.export.tabletops import TABLETOPS, table_grid
from engine import MapSettings, ZoneType, generate_map
from engine.progress import no_progress
from engine.zones.drawing import Drawing
from tests.app.zones.export.samples import GRIDS


def built_to_the_rim(grid):
    settings = MapSettings(44, 100, types=(ZoneType("Houses", 6, 6, 1760, 1760),), height=40, grid=grid)
    town = replace(generate_map(settings, "rim"), drawing=Drawing("town", has_wall=True))
    return MapExport(town, "", MapOptions(tabletop="roll20"))


@pytest.mark.parametrize("grid", GRIDS)
def test_a_town_that_fills_its_map_stands_clear_of_the_pictures_edge(grid):
    scene = map_raster(built_to_the_rim(grid), no_progress).picture.scene
    plan, names = scene.plan, np.reshape([text.box for text in scene.texts], (-1, 2))
    on_map = plan.terrain.raster.at(plan.terrain.zones, plan.houses.centres) != 0
    points = np.concatenate([plan.houses.corners[on_map].reshape(-1, 2), plan.wall.towers, names])
    assert (points.min(axis=0) - scene.frame[:2]).min() > 0.5
    assert (scene.frame[2:] - points.max(axis=0)).min() > 0.5


@pytest.mark.parametrize("grid", GRIDS)
def test_a_towns_plots_lie_on_the_grid_that_is_named(grid):
    export = built_to_the_rim(grid)
    frame, table = map_raster(export, no_progress).picture.frame, table_grid(export, TABLETOPS["roll20"])
    assert (frame.width, frame.height) == pytest.approx(table.shape.extent[2:])
    for plot in ((0, 0), (1, 1), (43, 39)):
        in_picture = np.subtract(export.zone_map.shape.centre(plot), frame[:2])
        assert table.shape.centre(table.shape.plot_at(in_picture)) == pytest.approx(tuple(in_picture))
