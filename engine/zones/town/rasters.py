"""Values sampled evenly over a frame, and the smooth outlines that they give."""

from dataclasses import dataclass
from math import ceil

import contourpy
import numpy as np
import shapely
from numpy.typing import NDArray

from engine.zones.drawing.geometry import Numbers, Points, Shapes, as_shapes
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.grid.zone_ids import Indices, Mask

SAMPLES = 3  # to a unit

Field = NDArray[np.float32]


def blurred(values: Field | Mask, reach: float) -> Field:
    """`reach` is the standard deviation, in units."""
    side = ceil(2.3 * reach * SAMPLES)
    weights = np.exp(-0.5 * (np.arange(-side, side + 1) / (reach * SAMPLES)) ** 2)
    weights, field = (weights / weights.sum()).tolist(), values.astype(np.float32)
    if not (window := _window(values, side)):  # Further than this from the values, all stays 0.
        return field
    part = field[window]
    for _ in range(2):
        length = len(part)
        padded = part[np.arange(-side, length + side).clip(0, length - 1)]
        total = weights[side] * part
        for start in range(side):
            total += weights[start] * (padded[start : start + length] + padded[2 * side - start :][:length])
        part = np.ascontiguousarray(total.T)
    field[window] = part
    return field


def _window(values: Field | Mask, margin: int) -> tuple[slice, ...]:
    """The rows and columns around all values that are not 0, or nothing if there are none."""
    found = np.flatnonzero(values.any(axis=1)), np.flatnonzero(values.any(axis=0))
    return tuple(slice(max(0, used[0] - margin), used[-1] + margin + 1) for used in found if len(used))


def summed(mask: Mask) -> Indices:
    """For each row and column, how many samples are set above and to the left of it."""
    return np.pad(mask.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0)))


def depth_in(mask: Mask, limit: float) -> Field:
    """How far each sample lies inside the mask, in units, up to about `limit`."""
    steps, inside = np.zeros(mask.shape, np.uint8), mask
    for step in range(ceil(limit * SAMPLES)):
        if not inside.any():
            break
        steps += inside.view(np.uint8)
        column = inside.copy()
        column[1:] &= inside[:-1]
        column[:-1] &= inside[1:]
        # Crosses and squares in turn shrink it about as a disc would.
        sides, inside = column if step % 2 else inside, column.copy()
        inside[:, 1:] &= sides[:, :-1]
        inside[:, :-1] &= sides[:, 1:]
    return (steps / SAMPLES).astype(np.float32)


@dataclass(frozen=True)
class SampledField:
    frame: Rectangle  # in whole units

    @property
    def xs(self) -> Numbers:
        return self.frame.left + (np.arange(round(self.frame.width * SAMPLES), dtype=float) + 0.5) / SAMPLES

    @property
    def ys(self) -> Numbers:
        return self.frame.top + (np.arange(round(self.frame.height * SAMPLES), dtype=float) + 0.5) / SAMPLES

    def at(self, values: np.ndarray, points: Points) -> np.ndarray:
        columns = ((points[..., 0] - self.frame.left) * SAMPLES).astype(int)
        rows = ((points[..., 1] - self.frame.top) * SAMPLES).astype(int)
        found: np.ndarray = values.take(np.ravel_multi_index((rows, columns), values.shape, mode="clip"))
        return found

    def place_of(self, point: Point) -> tuple[int, int]:
        """The row and column of one point. It is far quicker than `at`."""
        left, top, right, bottom = self.frame
        x, y = point
        if not (left <= x < right and top <= y < bottom):
            x, y = min(max(x, left), right - 0.01), min(max(y, top), bottom - 0.01)
        return int((y - top) * SAMPLES), int((x - left) * SAMPLES)

    def any_within(self, sums: Indices, bounds: Numbers) -> Mask:
        """Whether a mask is set anywhere in each box: a row of left, top, right and bottom. It takes `summed(mask)`."""
        cells = np.floor((bounds.reshape(-1, 2, 2) - self.frame[:2]) * SAMPLES).astype(int)
        cells = cells.clip(0, np.subtract(sums.shape[::-1], 2))
        (left, top), (right, bottom) = cells[:, 0].T, cells[:, 1].T + 1
        found: Mask = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] > 0
        return found

    def above(self, field: Field, level: float, smallest_hole: float = 0) -> Shapes:
        """Polygons with rounded corners."""
        if not (window := _window(field > level, 2)):
            return as_shapes()
        tracer = contourpy.contour_generator(z=field[window], fill_type=contourpy.FillType.OuterOffset)
        found, corner = [], np.array([window[1].start, window[0].start]) + 0.5
        for points, offsets in zip(*tracer.filled(level, np.inf), strict=True):
            shell, *holes = (
                _rounded((ring + corner) / SAMPLES + self.frame[:2]) for ring in np.split(points, offsets[1:-1])
            )
            found.append(shapely.Polygon(shell, [hole for hole in holes if shapely.Polygon(hole).area > smallest_hole]))
        return as_shapes(found)


def _rounded(ring: Points) -> Points:
    """Each side is cut back by a quarter at both ends. The ring ends where it starts."""
    starts, ends = ring[:-1], ring[1:]
    return np.stack([0.75 * starts + 0.25 * ends, 0.25 * starts + 0.75 * ends], axis=1).reshape(-1, 2)
