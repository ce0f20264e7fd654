"""Water: the sea and lakes with their shallows, and the river. It lies over the ground of the other looks."""

from typing import Any

import numpy as np
import shapely

from engine.zones import looks
from engine.zones.drawing.geometry import Shapes, areas_of, as_shapes, directions, inside, lines, turned
from engine.zones.drawing.scene import BACKGROUND, Fill, Stroke
from engine.zones.town.districts.district import District
from engine.zones.town.shapes import points_of
from engine.zones.town.view import GROUND, OUTLINE, WATER, Drawn, TownView
from engine.zones.town_model import River

# How far out from the shore each of the theme's shallows reaches.
_SHALLOWS = (2.3, 1.3, 0.55)
_BEACH = 0.3
_WAVE = np.column_stack([np.linspace(-0.45, 0.45, 13), 0.1 * np.abs(np.sin(np.linspace(0, 2 * np.pi, 13)))])


class Water(District):
    look = looks.WATER

    def draw(self, view: TownView) -> Drawn:
        waters = view.shapes.waters
        # Land that is out of sight may still have its shallows in sight.
        window = view.box.buffer(_SHALLOWS[0] * view.grain, join_style="mitre")
        still = (window - waters.land) if view.town.is_island else waters.still & window
        if not still.is_empty:
            yield from _still_water(view, still, window - still)
        if view.town.river:
            yield from _river(view, view.town.river, still)
        shore = shapely.clip_by_rect((still | waters.river).boundary, *view.box.bounds)
        yield WATER, Stroke(as_shapes(shore), view.theme.outline, 0.05 * view.grain)


def _still_water(view: TownView, still: Any, land: Any) -> Drawn:
    theme, grain, is_island = view.theme, view.grain, view.town.is_island
    yield GROUND, Fill(areas_of(still.buffer(_BEACH, quad_segs=3) & land), theme.beach)
    layer = BACKGROUND if is_island else WATER
    yield layer, Fill(areas_of(view.box if is_island else still), theme.sea)
    coast = view.shapes.waters.land.simplify(0.03)
    shallows = [coast.buffer(reach * grain, quad_segs=4).simplify(0.015) for reach in _SHALLOWS]
    for number, (reach, colour) in enumerate(zip(shallows, theme.shallows, strict=True)):
        yield layer, Fill(areas_of(reach if is_island else reach & still), colour)
        yield layer, Stroke(as_shapes(reach.boundary & still), theme.wave, OUTLINE * grain, 0.45 + 0.2 * number)
    waves = view.scatter("waves", 2.6 * grain**2)
    waves = waves[inside(still, waves) & ~inside(shallows[0], waves) & (view.random.roll(waves, "wave") < 0.5)]
    yield layer, Stroke(lines(waves[:, None] + _WAVE * grain), theme.wave, 0.04 * grain)


def _river(view: TownView, river: River, still: Any) -> Drawn:
    theme, whole = view.theme, view.shapes.waters.river
    yield GROUND, Fill(areas_of(whole.buffer(0.17, quad_segs=2) - still), theme.bank)
    # Its deeper water runs on to the mouth, where it meets the sea's shallows.
    yield WATER, Fill(areas_of(whole - still.buffer(-0.05)), theme.shallows[-1])
    for depth, colour, out in ((0.13, theme.shallows[1], _SHALLOWS[2]), (0.36, theme.shallows[0], _SHALLOWS[1])):
        yield WATER, Fill(areas_of(whole.buffer(-depth, quad_segs=3) - still.buffer(-out - 0.1)), colour)
    yield WATER, Stroke(_ripples(view, river), theme.wave, 1.2 * OUTLINE)


def _ripples(view: TownView, river: River) -> Shapes:
    """Short lines that show the flow."""
    course, widths = points_of(river.course), np.array(river.widths)
    luck, aside = view.random.rolls(course, "ripples", 2)
    starts = np.flatnonzero(((luck < 0.3) & (widths > 0.5))[:-3])
    across = turned(directions(np.gradient(course, axis=0))) * widths[:, None]
    runs = starts[:, None] + np.arange(3)
    return lines(course[runs] + across[runs] * (0.6 * aside[starts, None, None] - 0.3))
