"""Woods: one canopy with a leafy edge, and a few trees that stand out of it."""

import contourpy
import numpy as np
import shapely

from engine.zones.drawing.geometry import Points, Shapes, as_shapes, circle_corners, close_to
from engine.zones.drawing.scene import Fill, Polygons
from engine.zones.grid.zone_ids import Mask
from engine.zones.looks import WOODS
from engine.zones.town.districts.district import District
from engine.zones.town.trees import crowns, highlights, trees
from engine.zones.town.view import AWAY_FROM_SUN, GROUND, OUTLINE, TREES, Drawn, TownView, by_colour, scenery

_SPACING, _RADIUS = 0.56, 0.47
# The furthest that a crown reaches from its point of the lattice. It may hang over a street, but not over a roof.
_REACH = 0.9


class Woods(District):
    look = WOODS

    def draw(self, view: TownView) -> Drawn:
        if self.look not in view.terrain.shares:
            return
        # A tree may stand at each point of a lattice.
        random, grain, frame = view.random, view.grain, view.frame
        spacing = _SPACING * grain
        xs = np.arange(np.floor(frame.left / spacing), frame.right / spacing + 1) * spacing
        ys = np.arange(np.floor(frame.top / spacing), frame.bottom / spacing + 1) * spacing
        lattice = np.stack(np.meshgrid(xs, ys), axis=-1)
        shares = view.terrain.raster.at(view.terrain.shares[self.look], lattice)
        stands = shares > 0.25
        points = lattice[stands]
        glades = 5 * (0.27 - random.noise(points, "glades", 4.5 * grain)).clip(0)
        is_thick = shares[stands] - glades > 0.3 + 0.4 * random.noise(points, "wood edge", 1.7 * grain)
        is_clear = is_thick | (random.roll(points, "outlier") < 0.1)
        is_clear[is_clear] = view.is_clear(points[is_clear], 0.42 * grain, of_blocks=True)
        outliers = points[~is_thick & is_clear]
        stands[stands] = is_thick & is_clear
        solids = shapely.STRtree(np.concatenate([view.shapes.buildings, view.shapes.masonry]))
        stands[stands] = ~close_to(lattice[stands], solids, _REACH * grain)
        yield from trees(view, outliers, (0.2 + 0.14 * random.roll(outliers, "size")) * grain)
        yield from _wood(view, lattice, stands)


@scenery("woods")
def _wood(view: TownView, lattice: Points, stands: Mask) -> Drawn:
    """`stands` says which points of the lattice have a tree."""
    is_deep = _surrounded(stands)
    yield from _canopy(view, _filled(lattice[0, :, 0], lattice[:, 0, 1], stands), lattice[stands & ~is_deep])
    yield from _tall_trees(view, lattice[stands], is_deep[stands])


def _canopy(view: TownView, body: Shapes, edge: Points) -> Drawn:
    """It is filled in between the trees, and only those on its edge have crowns."""
    theme, grain, edge = view.theme, view.grain, shaken(view, edge)
    radii = _RADIUS * grain * (0.9 + 0.35 * view.random.roll(edge, "size"))
    rims, fringe = crowns(view, edge, np.array([radii + 1.5 * OUTLINE * grain, radii]))
    yield GROUND, Polygons(circle_corners(edge + 0.2 * grain * AWAY_FROM_SUN, 0.95 * radii, 10), theme.wood_shadow)
    yield TREES, Polygons(rims, theme.crown_rim)
    yield TREES, Fill(body, theme.crowns[0])
    yield TREES, Polygons(fringe, theme.crowns[0])


def _tall_trees(view: TownView, points: Points, is_deep: Mask) -> Drawn:
    """Some trees stand out of the canopy, in two storeys. They are more and larger away from its edge."""
    theme, random, grain = view.theme, view.random, view.grain
    is_tall = random.roll(points, "tall") < np.where(is_deep, 0.34, 0.22)
    centres = shaken(view, points[is_tall])
    size, storey = random.rolls(centres, "tall tree", 2)
    radii = grain * np.where(is_deep[is_tall], 0.42 + 0.3 * size, 0.3 + 0.1 * size)
    greens = np.interp(0.7 * random.noise(centres, "greens", 5 * grain) + 0.3 * size, (0.2, 0.8), (0, 1))
    for chosen in (storey < 0.5, storey >= 0.5):
        corners = crowns(view, centres[chosen], radii[chosen])
        yield TREES, Polygons(corners + 0.085 * grain * AWAY_FROM_SUN, theme.crown_rim, 0.5)
        for colour, is_own in by_colour(theme.crowns[:-1] or theme.crowns, greens[chosen]):
            yield TREES, Polygons(corners[is_own], colour)
    lit = size > 0.45
    tops = highlights(view, centres[lit] - 0.25 * radii[lit, None] * AWAY_FROM_SUN, 0.52 * radii[lit])
    yield TREES, Polygons(tops, theme.sunlight, 0.13)


def shaken(view: TownView, points: Points) -> Points:
    found: Points = points + (2 * view.random.rolls(points, "shake", 2).T - 1) * 0.13 * view.grain
    return found


def _surrounded(mask: Mask) -> Mask:
    around = np.pad(mask, 1, "edge")
    found: Mask = mask & around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    return found


def _filled(xs: Points, ys: Points, mask: Mask) -> Shapes:
    tracer = contourpy.contour_generator(xs, ys, mask.astype(float), fill_type=contourpy.FillType.OuterOffset)
    rings = (np.split(points, offsets[1:-1]) for points, offsets in zip(*tracer.filled(0.7, 2), strict=True))
    return as_shapes([shapely.Polygon(shell, holes) for shell, *holes in rings])
