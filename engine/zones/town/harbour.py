"""Draws a town's waterfront: piers, boats and quays."""

from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Boxes,
    Shapes,
    areas_of,
    coordinates,
    heading,
    lines,
    lines_of,
    near,
    polygons,
    shifted,
    turned,
)
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.town.shapes import SHORE
from engine.zones.town.view import AWAY_FROM_SUN, OUTLINE, WATER, Drawn, TownView, furrows, scenery
from engine.zones.town_model import PIER, QUAY

# As shares of a boat's half length and half width.
HULL = ((-1, -0.55), (-0.6, -0.9), (0, -1), (0.55, -0.75), (1, 0), (0.55, 0.75), (0, 1), (-0.6, 0.9), (-1, 0.55))
_DECK = tuple((0.82 * x, 0.62 * y) for x, y in HULL)
_CABIN = ((-0.4, -0.5), (0.15, -0.5), (0.4, -0.25), (0.4, 0.25), (0.15, 0.5), (-0.4, 0.5))
SAIL = ((0.05, -1.5), (0.26, -0.6), (0.3, 0), (0.26, 0.6), (0.05, 1.5), (0.1, 0))
SHORTEST_SHIP = 0.8


def harbour(view: TownView) -> Drawn:
    """All of it, in sight or not, since a ship may lie far from its pier."""
    theme, shapes, is_pier = view.theme, view.shapes, view.shapes.streets_of(PIER)
    if is_pier.any():
        piers = shapes.street_lines[is_pier]
        decks = Boxes.between(coordinates(piers).reshape(-1, 2, 2), shapes.street_widths[is_pier])
        yield WATER, Fill(polygons(decks.corners + 0.07 * AWAY_FROM_SUN), theme.shadow, 0.2)
        yield WATER, Fill(decks.shapes, theme.timber)
        yield WATER, Stroke(lines(furrows(decks.shapes, turned(decks.along), 0.09)), theme.outline, 0.45 * OUTLINE, 0.5)
        yield WATER, Stroke(decks.shapes, theme.outline, OUTLINE)
        hulls = _berths(view, decks)
        yield from _boats(
            view, hulls[shapely.contains(shapes.waters.still, hulls.shapes) & ~near(hulls.shapes, piers, 0.09)]
        )
    if len(quays := lines_of(shapes.street_lines[shapes.streets_of(QUAY)])):
        yield from _quays(view, quays)


def _berths(view: TownView, piers: Boxes) -> Boxes:
    """Boats on both sides of the piers, and a few ships at anchor beyond them."""
    heads, way, found = piers.places((1, 0))[:, 0], piers.along, []
    for side in (-1, 1):
        luck, length, slack = view.random.rolls(heads + side, "boats", 3)
        length = np.minimum(0.5 + 0.7 * length, piers.sizes[:, 0] - SHORE - 0.35)
        back, aside = length / 2 - 0.15 * slack, side * (0.13 + 0.17 * length)
        centres = heads - way * back[:, None] + turned(way) * aside[:, None]
        found.append(Boxes(centres, way, np.column_stack([length, 0.32 * length]))[luck < 0.65])
    luck, turn = view.random.rolls(heads, "at anchor", 2)
    anchored = Boxes(heads + way * (1.4 + 3 * luck)[:, None], heading(turn), np.tile((1.15, 0.36), (len(way), 1)))
    return Boxes.joined(*found, anchored[luck < 0.4])


@scenery("boats")
def _boats(view: TownView, hulls: Boxes) -> Drawn:
    theme, outlines = view.theme, polygons(hulls.places(*HULL))
    ships = hulls[hulls.sizes[:, 0] > SHORTEST_SHIP]
    tops = polygons(hulls.places(*_CABIN) if view.town.is_modern else ships.places(*SAIL))
    yield WATER, Fill(shifted(outlines, 0.05 * AWAY_FROM_SUN), theme.shadow, 0.2)
    yield WATER, Fill(outlines, theme.timber)
    yield WATER, Fill(polygons(hulls.places(*_DECK)), theme.road, 0.6)
    yield WATER, Stroke(outlines, theme.outline, OUTLINE)
    yield WATER, Fill(tops, theme.sea if view.town.is_modern else theme.halo)
    yield WATER, Stroke(tops, theme.outline, 0.7 * OUTLINE)


def quay_aprons(quays: Shapes) -> Any:
    return shapely.union_all(shapely.buffer(quays, SHORE + 0.11, cap_style="flat", join_style="mitre", mitre_limit=2))


def _quays(view: TownView, quays: Shapes) -> Drawn:
    """The stonework reaches out over the natural shore, which gives it a straight edge."""
    waters = view.shapes.waters
    aprons = quay_aprons(quays)
    yield WATER, Fill(areas_of(aprons - waters.inland), view.theme.quay)
    yield WATER, Stroke(lines_of(aprons.boundary & waters.water.buffer(0.04, quad_segs=1)), view.theme.outline, 0.05)
