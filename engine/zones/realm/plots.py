"""Where a Realm's plots lie, and where in a plot its number stands."""

import numpy as np

from engine.zones.drawing.geometry import Points
from engine.zones.grid.flat_hex_shape import FlatHexShape
from engine.zones.grid.hex_shape import CORNERS, HALF_SIDE
from engine.zones.grid.shape import Shape, Steps
from engine.zones.grid.square_shape import SquareShape

# In plots. A number of four digits is as large as fits in the top of a hex, and its middle is so far above the centre.
NUMBER_SIZE, NUMBER_WIDTH, NUMBER_RISE = 0.28, 0.62, 0.275
# So far below a plot's centre is halfway between its number and those of the next row.
BETWEEN_NUMBERS = 0.16


def centres_of(shape: Shape, columns: Steps, rows: Steps) -> Points:
    """On the map or off it."""
    origin, two = np.array(shape.centre((0, 0))), np.array([2], np.int32)
    unit = (shape.centre((2, 2)) - origin) / np.concatenate(shape.lattice(two, two))
    found: Points = origin + np.stack(shape.lattice(columns, rows), axis=-1) * unit
    return found


def corners_of(shape: Shape) -> Points:
    """Of any plot, from its centre."""
    if isinstance(shape, SquareShape):
        return np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
    pointy: Points = np.array(CORNERS) * (0.5, HALF_SIDE)
    return pointy[:, ::-1] if isinstance(shape, FlatHexShape) else pointy
