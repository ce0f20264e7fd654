"""The outlines of selected and locked zones in a Town, whose districts do not lie exactly on their plots."""

import numpy as np

from app.zones.pictures.art import Marked
from engine.zones.drawing.scene import Figure, Layer, Scene, Stroke
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import only_these
from engine.zones.town.geometry import Shapes
from engine.zones.town.rasters import blurred
from engine.zones.town.terrain import Terrain

# As for the coast, so that an outline follows it.
_SOFTNESS, _LEVEL = 0.45, 0.42
_SMALLEST_HOLE = 2  # square units
_LINE, _CASING = 2, 5  # pixels


def marks_scene(terrain: Terrain, frame: Rectangle, marked: Marked, pixel: float) -> Scene:
    """It has no background, to lie over the town. `pixel` is the size of one on screen, in plots."""
    figures: list[Figure] = []
    for colour, zone_ids in marked:
        ground = _ground(terrain, frame, zone_ids)
        for ink, width in (("#ffffff", _CASING), (colour, _LINE)):
            figures.append(Stroke(ground, ink, width * pixel / terrain.unit).scaled(terrain.unit))
    return Scene(frame, "", (Layer("marks", tuple(figures)),))


def _ground(terrain: Terrain, frame: Rectangle, zone_ids: frozenset[int]) -> Shapes:
    """A sea flows on beyond the frame, but its outline closes just inside."""
    xs, ys, rim = terrain.raster.xs * terrain.unit, terrain.raster.ys * terrain.unit, terrain.unit / 2
    is_framed = np.outer(
        (ys > frame.top + rim) & (ys < frame.bottom - rim), (xs > frame.left + rim) & (xs < frame.right - rim)
    )
    is_own = only_these(zone_ids).take(terrain.zones).astype(bool) & is_framed
    share = blurred(is_own, _SOFTNESS)
    share[is_own & (share < _LEVEL / 2)] = 1  # Smoothing would wipe out a speck.
    return terrain.raster.above(share, _LEVEL, _SMALLEST_HOLE)
