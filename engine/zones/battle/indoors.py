"""Draws buildings with their roofs off."""

from collections.abc import Sequence

import numpy as np

from engine.zones.battle.interior_model import SQUARE, Interior
from engine.zones.drawing.geometry import lines
from engine.zones.drawing.scene import Figure, Fill, Stroke
from engine.zones.drawing.themes import Theme, mixed
from engine.zones.town.shapes import ring_polygons


def interior_figures(interiors: Sequence[Interior], theme: Theme) -> list[Figure]:
    """From the floors up, in the town's units."""
    if not interiors:
        return []
    walls = np.array([wall[:2] for each in interiors for wall in each.walls])
    doors = np.array([door[:2] for each in interiors for door in each.doors])
    return [
        Fill(ring_polygons([each.outline for each in interiors]), mixed(theme.timber, theme.halo, 0.5)),
        Stroke(lines(doors), theme.timber, 0.12 * SQUARE),
        Stroke(lines(walls), theme.ink, 0.2 * SQUARE),
    ]
