"""Woods: one canopy with a leafy edge, and a few trees that stand out of it."""

import contourpy
import numpy as np
import shapely

from engine.zones.drawing.geometry import Points, Shapes, as_shapes, shifted
from engine.zones.drawing.scene import Fill
from engine.zones.grid.zone_ids import Mask
from engine.zones.looks import WOODS
from engine.zones.town.districts.district import District
from engine.zones.town.trees import crowns, highlights, trees
from engine.zones.town.view import AWAY_FROM_SUN, GROUND, OUTLINE, TREES, Drawn, TownView, by_colour

_SPACING, _RADIUS = 0.56, 0.47


class Woods(District):
    look = WOODS

    def draw(self, view: TownView) -> Drawn:
        terrain, theme, random, grain = view.terrain, view.theme, view.random, view.grain
        if self.look not in terrain.shares:
            return
        # A tree may stand at each point of a lattice. The canopy is filled in between them, and crowns make its edge.
        spacing, frame = _SPACING * grain, view.frame
        xs = np.arange(np.floor(frame.left / spacing), frame.right / spacing + 1) * spacing
        ys = np.arange(np.floor(frame.top / spacing), frame.bottom / spacing + 1) * spacing
        lattice = np.stack(np.meshgrid(xs, ys), axis=-1)
        shares = terrain.raster.at(terrain.shares[self.look], lattice)
        stands, points = shares > 0.25, lattice[shares > 0.25]
        glades = (0.27 - random.noise(points, "glades", 4.5 * grain)).clip(0) * 5
        is_thick = shares[stands] - glades > 0.3 + 0.4 * random.noise(points, "wood edge", 1.7 * grain)
        is_clear = view.is_clear(points, 0.42 * grain, of_blocks=True)
        outliers = points[~is_thick & is_clear & (random.roll(points, "outlier") < 0.1)]
        stands[stands] = is_thick & is_clear
        yield from trees(view, outliers, (0.2 + 0.14 * random.roll(outliers, "size")) * grain)

        is_deep = _surrounded(stands)
        edge = _shaken(view, lattice[stands & ~is_deep], 0.13 * grain)
        radii = _RADIUS * grain * (0.9 + 0.35 * random.roll(edge, "size"))
        body = _filled(xs, ys, stands)
        fringe = crowns(view, edge, radii)
        yield GROUND, Fill(shifted(fringe, 0.2 * grain * AWAY_FROM_SUN), theme.wood_shadow)
        yield TREES, Fill(crowns(view, edge, radii + 1.5 * OUTLINE * grain), theme.crown_rim)
        yield TREES, Fill(np.concatenate([body, fringe]), theme.crowns[0])

        is_tall = stands & (
            random.roll(lattice.reshape(-1, 2), "tall").reshape(stands.shape) < np.where(is_deep, 0.36, 0.22)
        )
        tall = _shaken(view, lattice[is_tall], 0.13 * grain)
        size, storey = random.rolls(tall, "tall tree", 2)
        radii = grain * np.where(is_deep[is_tall], 0.42 + 0.3 * size, 0.3 + 0.1 * size)
        greens = 0.7 * random.noise(tall, "greens", 5 * grain) + 0.3 * size
        for chosen in (storey < 0.5, storey >= 0.5):
            centres, own = tall[chosen], radii[chosen]
            shapes = crowns(view, centres, own)
            yield TREES, Fill(shifted(shapes, 0.085 * grain * AWAY_FROM_SUN), theme.crown_rim, 0.5)
            for colour, is_own in by_colour(
                theme.crowns[:-1] or theme.crowns, np.interp(greens[chosen], (0.2, 0.8), (0, 1))
            ):
                yield TREES, Fill(shapes[is_own], colour)
        lit = size > 0.45
        tops = highlights(view, tall[lit] - 0.25 * radii[lit, None] * AWAY_FROM_SUN, 0.52 * radii[lit])
        yield TREES, Fill(tops, theme.sunlight, 0.13)


def _shaken(view: TownView, points: Points, reach: float) -> Points:
    found: Points = points + (2 * view.random.rolls(points, "shake", 2).T - 1) * reach
    return found


def _surrounded(mask: Mask) -> Mask:
    around = np.pad(mask, 1, "edge")
    found: Mask = mask & around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    return found


def _filled(xs: Points, ys: Points, mask: Mask) -> Shapes:
    tracer = contourpy.contour_generator(xs, ys, mask.astype(float), fill_type=contourpy.FillType.OuterOffset)
    rings = (np.split(points, offsets[1:-1]) for points, offsets in zip(*tracer.filled(0.7, 2), strict=True))
    return as_shapes([shapely.Polygon(shell, holes) for shell, *holes in rings])
