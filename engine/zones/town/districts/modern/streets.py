"""Draws a modern town's streets, with their pavements and markings, and its car parks."""

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Boxes,
    Shapes,
    as_shapes,
    inside,
    lines_of,
    touching,
    turned,
)
from engine.zones.drawing.scene import Fill, Polygons, Stroke
from engine.zones.drawing.themes import mixed
from engine.zones.town.view import OUTLINE, STREETS, YARDS, Drawn, TownView, by_colour, long_ways, scenery
from engine.zones.town_model import PIER, ROAD

_CAR = (0.21, 0.095)
# A dash and a gap, in widths.
_CENTRE_LINE = (7, 8)


def kerbs(view: TownView) -> Drawn:
    shapes = view.shapes
    shown = view.in_sight(shapes.street_lines) & ~shapes.streets_of(PIER)
    theme, is_avenue, rim = view.theme, shapes.streets_of(ROAD), 1.2 * OUTLINE * view.grain
    yield STREETS, Fill(shapes.street_surfaces(rim, shown & ~is_avenue), theme.kerb)
    # It is darker, since in black and white an avenue is as grey as the roofs.
    yield STREETS, Fill(shapes.street_surfaces(1.3 * rim, shown & is_avenue), mixed(theme.avenue, theme.shadow, 0.55))


def carriageways(view: TownView) -> Drawn:
    """Avenues have a colour of their own, and a line down the middle that stops at each junction."""
    theme, shapes = view.theme, view.shapes
    shown, is_avenue = view.in_sight(shapes.street_lines) & ~shapes.streets_of(PIER), shapes.streets_of(ROAD)
    yield STREETS, Fill(shapes.street_surfaces(0, shown & ~is_avenue), theme.road)
    yield STREETS, Fill(shapes.street_surfaces(0, shown & is_avenue), theme.avenue)
    if not view.town.is_coarse:
        middles, tree = [], shapely.STRtree(shapes.street_lines)
        for index in np.flatnonzero(shown & is_avenue):
            line = shapes.street_lines[index]
            others = np.setdiff1d(tree.query(line, "dwithin", 0.05), index)
            middles.append(lines_of(line - shapely.union_all(shapes.street_surfaces(0.08, others)), 0.4))
        yield STREETS, Stroke(as_shapes(*middles), theme.kerb, OUTLINE, 0.9, _CENTRE_LINE)


def bays(view: TownView, yards: Shapes, size: tuple[float, float], share: float) -> Boxes:
    """Things of this size side by side in rows, clear of buildings and streets, in this share of the places."""
    found = []
    for yard, way in zip(yards, long_ways(yards), strict=True):
        axes = np.array([way, turned(way)])
        corners = shapely.get_coordinates(yard) @ axes.T
        (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
        rows = np.arange(0, (bottom - top) / 2, size[0] + 0.16)
        rows = (top + bottom) / 2 + np.concatenate([-rows[:0:-1], rows])
        centres = np.stack(np.meshgrid(np.arange(left, right, size[1] + 0.035), rows), axis=-1).reshape(-1, 2) @ axes
        centres = centres[inside(yard, centres)]
        found.append(Boxes(centres, np.tile(axes[1], (len(centres), 1)), np.tile(size, (len(centres), 1))))
    things = Boxes.joined(*found)
    things = things[view.random.roll(things.centres, "parked") < share]
    things = things[view.is_clear(things.centres, size[0] / 2)]
    return things[~touching(things.grown(0.03).shapes, view.shapes.buildings)]


def car_parks(view: TownView, yards: Shapes) -> Drawn:
    yield from _cars(view, bays(view, yards, _CAR, 0.6))


@scenery("cars")
def _cars(view: TownView, cars: Boxes) -> Drawn:
    theme = view.theme
    yield YARDS, Polygons(cars.grown(0.4 * OUTLINE).corners, theme.outline)
    for colour, chosen in by_colour(theme.roofs["stalls"], view.random.roll(cars.centres, "paint")):
        yield YARDS, Polygons(cars.corners[chosen], colour)
    for back, front in ((-0.7, -0.45), (0.2, 0.5)):
        windows = cars.places((back, -0.8), (front, -0.8), (front, 0.8), (back, 0.8))
        yield YARDS, Polygons(windows, theme.shadow, 0.5)
