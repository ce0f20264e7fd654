"""Draws trees from above."""

import numpy as np

from engine.zones.drawing.geometry import Numbers, Points, Shapes, heading, polygons, rounds
from engine.zones.drawing.scene import Fill
from engine.zones.town.view import AWAY_FROM_SUN, OUTLINE, TREES, Drawn, TownView, by_colour

# The points of one lobe of a crown, as shares of its arc.
_LOBE = np.array([0, 0.14, 0.38, 0.62, 0.86])
_SMALL_LOBE = np.array([0, 0.22, 0.5, 0.78])


def trees(view: TownView, centres: Points, radii: Numbers) -> Drawn:
    """Trees that stand alone."""
    if not len(centres):
        return
    theme, away = view.theme, radii[:, None] * AWAY_FROM_SUN
    yield TREES, Fill(rounds(centres + 0.45 * away, 0.95 * radii, 10), theme.shadow, 0.2)
    yield TREES, Fill(crowns(view, centres, radii + OUTLINE, lobe=_SMALL_LOBE), theme.crown_rim)
    leaves = crowns(view, centres, radii, lobe=_SMALL_LOBE)
    for colour, chosen in by_colour(theme.crowns[1:] or theme.crowns, view.random.roll(centres, "green")):
        yield TREES, Fill(leaves[chosen], colour)
    yield TREES, Fill(highlights(view, centres - 0.22 * away, 0.58 * radii), theme.sunlight, 0.24)


def highlights(view: TownView, centres: Points, radii: Numbers) -> Shapes:
    """The sunlit tops of crowns."""
    return crowns(view, centres, radii, 5, _SMALL_LOBE)


def crowns(view: TownView, centres: Points, radii: Numbers, lobes: int = 7, lobe: Numbers = _LOBE) -> Shapes:
    """Round outlines with a scalloped edge. Those at one centre have one shape."""
    rolls = view.random.rolls(centres, "crown", lobes + 1).T
    turns = (np.arange(lobes)[:, None] + lobe).ravel() / lobes + rolls[:, :1]
    bulges = (0.14 + 0.16 * rolls[:, 1:, None]) * np.sin(np.pi * lobe) ** 0.7
    reach = (0.8 + bulges.reshape(turns.shape)) * radii[:, None]
    return polygons(centres[:, None] + heading(turns) * reach[..., None])
