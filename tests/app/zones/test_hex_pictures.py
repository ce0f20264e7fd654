from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from app.zones.pictures.art import BORDER_COLOUR, BORDER_ON_DARK, MapArt, PlotOptions
from app.zones.pictures.dots import in_dots
from app.zones.pictures.painter import paint_coarsely, paint_map, renderer_for
from engine import MapSettings, generate_map
from engine.zones.editing.retyping import restyle_type
from tests.app.pixels import at_centres, at_points, pixels_of, plot_colours, rgb
from tests.engine.zones.geometry import neighbours

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture(params=["hex", "hex-flat"])
def zone_map(request):
    return generate_map(MapSettings(13, 70, height=10, grid=request.param), "hexes")


def blank(shape, cell):
    image = QImage(in_dots(shape.extent, cell).toAlignedRect().size(), QImage.Format.Format_RGB32)
    image.fill(QColor("white"))
    return image


def painted(zone_map, cell, **look):
    image = blank(zone_map.shape, cell)
    with QPainter(image) as painter:
        paint_map(painter, MapArt(zone_map), zone_map.shape.all_plots, cell, PlotOptions(**{"ids": False} | look))
    return pixels_of(image)


def edges(zone_map):
    """The middle of each edge between two plots, and the zones on its two sides."""
    shape, middles, zones = zone_map.shape, [], []
    for plot in np.ndindex(zone_map.grid.shape):
        for other in neighbours(plot, shape.kind):
            if shape.contains(other[::-1]):
                middles.append(np.mean([shape.centre(plot[::-1]), shape.centre(other[::-1])], axis=0))
                zones.append((zone_map.grid[plot], zone_map.grid[other]))
    return np.array(middles), *np.array(zones).T


@pytest.mark.parametrize("paper", ["#ffffff", "#20252d"])
@pytest.mark.parametrize("cell", [9, 16, 33, 20.5, 410])
def test_each_hex_has_its_colour_in_its_middle(zone_map, cell, paper):
    assert (
        at_centres(painted(zone_map, cell, paper=paper), zone_map.shape, cell) == plot_colours(zone_map, paper)
    ).all()


@pytest.mark.parametrize("is_paper", [False, True])
def test_colours_reach_into_the_tips(zone_map, is_paper):
    picture, centres = painted(zone_map, 61, is_paper=is_paper), np.ndindex(zone_map.grid.shape)
    centres = np.array([zone_map.shape.centre(plot[::-1]) for plot in centres])
    for turn in np.radians(np.arange(0, 360, 30)):
        near_edge = centres + 0.43 * np.array([np.cos(turn), np.sin(turn)])
        assert (at_points(picture, near_edge, 61) == plot_colours(zone_map).ravel()).all()


@pytest.mark.parametrize("is_paper", [False, True])
@pytest.mark.parametrize("cell", [64, 65])
def test_borders_and_marks_lie_between_zones_and_nowhere_else(zone_map, cell, is_paper):
    zone_map = restyle_type(zone_map, "Urban", "Urban", "#102030")
    middles, own, other = edges(zone_map)
    dark = [zone.id for zone in zone_map.zones if zone.type == "Urban"]
    found = at_points(
        painted(zone_map, cell, is_paper=is_paper, outlined=(("#ff00ff", frozenset([1])),)), middles, cell
    )
    is_marked = (own == 1) != (other == 1)
    is_border, is_dark = (own != other) & ~is_marked, np.isin(own, dark) | np.isin(other, dark)
    assert ((found == 0xFF00FF) == is_marked).all()
    assert ((found == rgb(BORDER_COLOUR)) == (is_border & ~is_dark)).all()
    assert ((found == rgb(BORDER_ON_DARK)) == (is_border & is_dark)).all()


@pytest.mark.parametrize("paper", ["#ffffff", "#20252d"])
def test_a_faint_line_parts_the_plots_of_a_zone(zone_map, paper):
    middles, own, other = edges(zone_map)
    green = painted(zone_map, 40, paper=paper).astype(int) >> 8 & 0xFF
    for x, y in (middles[own == other] * 40).astype(int):
        assert 8 < np.ptp(green[y - 2 : y + 3, x - 2 : x + 3]) < 50


@pytest.mark.slow
@pytest.mark.parametrize("cell", [10, 17, 40, 90])
def test_every_used_hex_shows_an_id_within_itself(zone_map, cell):
    shape = zone_map.shape
    ys, xs = np.nonzero(painted(zone_map, cell, ids=True) != painted(zone_map, cell))
    inked = {shape.plot_at(((x + 0.5) / cell, (y + 0.5) / cell)) for x, y in zip(xs, ys, strict=True)}
    assert inked == {(column, row) for row, column in np.argwhere(zone_map.grid)}


def test_a_brush_is_outlined_and_a_stroke_filled(zone_map):
    shape, image = zone_map.shape, blank(zone_map.shape, 40)
    patch, under = shape.patch((5, 4), 3), shape.empty_grid()
    under[tuple(np.array(patch).T[::-1])] = 1
    with QPainter(image) as painter:
        renderer_for(shape).fill_plots(painter, patch, 40, QColor("red"))
        painter.setPen(QPen(QColor("blue"), 5))
        renderer_for(shape).outline_patch(painter, patch, 40)
    middles, own, other = edges(replace(zone_map, grid=under))
    assert ((at_centres(pixels_of(image), shape, 40) == 0xFF0000) == under).all()
    assert ((at_points(pixels_of(image), middles, 40) == 0x0000FF) == (own != other)).all()


@pytest.mark.parametrize("grid", ["square", "hex", "hex-flat"])
@pytest.mark.parametrize("cell", [9, 25])
def test_the_coarse_picture_of_a_moving_view_has_each_plot_in_its_place(qapp, grid, cell):
    art, image = (
        MapArt(generate_map(MapSettings(40, grid=grid), "coarse")),
        QImage(1100, 1100, QImage.Format.Format_RGB32),
    )
    with QPainter(image) as painter:
        paint_coarsely(painter, art, QRectF(image.rect()), cell, PlotOptions(ids=False, borders=False, unit=2, grain=2))
    spots = {zone: art.shape.centre(plot) for zone, plot in art.centres.items()}
    found = {zone: image.pixelColor(int(x * cell), int(y * cell)).name() for zone, (x, y) in spots.items()}
    assert found == {zone: art.colour_of(zone) for zone in spots}
