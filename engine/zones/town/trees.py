"""Draws trees from above."""

import numpy as np

from engine.zones.drawing.geometry import Numbers, Points, circle_corners
from engine.zones.drawing.scene import Polygons
from engine.zones.town.view import AWAY_FROM_SUN, OUTLINE, TREES, Drawn, TownView, by_colour, scenery

# The points of one lobe of a crown, as shares of its arc.
_LOBE = np.array([0, 0.14, 0.38, 0.62, 0.86])
_SMALL_LOBE = np.array([0, 0.22, 0.5, 0.78])


@scenery("trees")
def trees(view: TownView, centres: Points, radii: Numbers) -> Drawn:
    """Trees that stand alone."""
    if not len(centres):
        return
    theme, away = view.theme, radii[:, None] * AWAY_FROM_SUN
    rims, leaves = crowns(view, centres, np.array([radii + OUTLINE, radii]), lobe=_SMALL_LOBE)
    yield TREES, Polygons(circle_corners(centres + 0.45 * away, 0.95 * radii, 10), theme.shadow, 0.2)
    yield TREES, Polygons(rims, theme.crown_rim)
    for colour, chosen in by_colour(theme.crowns[1:] or theme.crowns, view.random.roll(centres, "green")):
        yield TREES, Polygons(leaves[chosen], colour)
    yield TREES, Polygons(highlights(view, centres - 0.22 * away, 0.58 * radii), theme.sunlight, 0.24)


def highlights(view: TownView, centres: Points, radii: Numbers) -> Points:
    """The sunlit tops of crowns."""
    return crowns(view, centres, radii, 5, _SMALL_LOBE)


def crowns(view: TownView, centres: Points, radii: Numbers, lobes: int = 7, lobe: Numbers = _LOBE) -> Points:
    """The corners of round outlines with a scalloped edge. Several rows of `radii` give each crown in several sizes."""
    rolls = view.random.rolls(centres, "crown", lobes + 1).T
    turns = (np.arange(lobes)[:, None] + lobe).ravel() / lobes
    bulges = (0.14 + 0.16 * rolls[:, 1:, None]) * np.sin(np.pi * lobe) ** 0.7
    # As complex numbers, points are quick to turn.
    outlines = (0.8 + bulges.reshape(-1, len(turns))) * np.exp(2j * np.pi * turns) * np.exp(2j * np.pi * rolls[:, :1])
    corners = outlines * radii[..., None] + (centres[:, :1] + 1j * centres[:, 1:])
    found: Points = np.ascontiguousarray(corners)[..., None].view(float)
    return found
