"""Lines and dots that tell districts apart where a theme has too few colours."""

from math import ceil, hypot

import numpy as np
import shapely

from engine.zones.drawing.geometry import Points, Shapes, as_shapes, discs, heading, lines, spots, touching, turned
from engine.zones.drawing.scene import Discs, Figure, Stroke
from engine.zones.drawing.themes import Hatching

# In lettering sizes. A swatch of the legend holds three lines.
_GAP, _DOT_RADIUS = 0.28, 0.05


def hatched(areas: Shapes, hatching: Hatching, colour: str, size: float) -> list[Figure]:
    """`size` is that of the lettering, so that a pattern looks the same on any map and in its legend."""
    areas = shapely.make_valid(areas, method="structure")  # A zone's ring may touch itself.
    left, top, right, bottom = shapely.total_bounds(areas)
    middle, gap = np.array([left + right, top + bottom]) / 2, _GAP * size
    reach = ceil(hypot(right - left, bottom - top) / 2 / gap)
    steps = np.linspace(-reach * gap, reach * gap, 2 * reach + 1)
    figures: list[Figure] = []
    for degrees in hatching.angles:
        along = heading(np.array(-degrees / 360))
        rows = middle + turned(along) * steps[:, None, None]
        if hatching.mark == "dots":
            dots = (rows + along * steps[:, None]).reshape(-1, 2)
            dots = dots[touching(spots(dots), areas)]
            figures.append(Discs(discs(dots, _DOT_RADIUS * size), colour))
        else:
            strokes = lines(rows + _one_line(hatching.mark, along, steps, gap))
            area, stroke = shapely.STRtree(strokes).query(areas, "intersects")
            parts = as_shapes(shapely.intersection(strokes[stroke], areas[area]))
            figures.append(Stroke(parts[shapely.length(parts) > 0], colour, hatching.width * size))
    return [figure for figure in figures if len(figure.shapes)]


def _one_line(mark: str, along: Points, steps: Points, gap: float) -> Points:
    sides = np.resize([-0.3 * gap, 0.3 * gap], len(steps))
    zigzag: Points = along * steps[:, None] + turned(along) * sides[:, None]
    return zigzag if mark == "zigzags" else along * steps[[0, -1], None]
