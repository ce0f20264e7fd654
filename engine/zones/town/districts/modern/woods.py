"""A park: lawns, groves, and paths that wind between them and out to the streets."""

from typing import Any

import contourpy
import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Numbers,
    Points,
    Shapes,
    areas_of,
    as_shapes,
    coordinates,
    inside,
    lines_of,
    spots,
)
from engine.zones.drawing.line_index import LineIndex
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.looks import BUILT, WOODS
from engine.zones.town.districts.district import District
from engine.zones.town.trees import trees
from engine.zones.town.view import FIELDS, GROUND, OUTLINE, Drawn, TownView

_PATH = 0.11
# From a park's edge to the path that runs round it.
_VERGE = 0.9
# A grove stands where its noise is above this.
_GROVE = 0.53
_OUT_OF_SIGHT = 3


class Woods(District):
    look = WOODS

    def draw(self, view: TownView) -> Drawn:
        if self.look not in view.terrain.shares:
            return
        theme, grain, park = view.theme, view.grain, _park(view)
        yield GROUND, Fill(areas_of(park), theme.yard)
        xs, ys, points = _lattice(view)
        tracer = contourpy.contour_generator(xs, ys, _leafiness(view, points).reshape(len(ys), -1))
        rings = (np.split(each, starts[1:-1]) for each, starts in zip(*tracer.filled(_GROVE, 2), strict=True))
        groves = shapely.make_valid(as_shapes([shapely.Polygon(shell, holes) for shell, *holes in rings]))
        yield GROUND, Fill(areas_of(shapely.intersection(groves, park)), theme.wood_shadow)
        paths = _paths(view, park, xs, ys, points)
        yield FIELDS, Stroke(paths, theme.hedge, (_PATH + 2 * OUTLINE) * grain)
        yield FIELDS, Stroke(paths, theme.beach, _PATH * grain)
        trunks = view.scatter("park trees", 0.56 * grain**2)
        trunks = trunks[inside(park, trunks)]
        share = np.where(_leafiness(view, trunks) > _GROVE + 0.015, 0.8, 0.07)
        trunks = trunks[view.random.roll(trunks, "park tree") < share]
        trunks = trunks[view.is_clear(trunks, 0.3) & ~LineIndex(paths).is_near(trunks, 0.3 * grain)]
        yield from trees(view, trunks, (0.2 + 0.14 * view.random.roll(trunks, "size")) * grain)


def _park(view: TownView) -> Any:
    """The woods, and whatever lies between them and the nearest streets."""
    woods, either = (shapely.union_all(shapely.make_valid(view.terrain.ground(WOODS, *more))) for more in ((), BUILT))
    # What is just out of sight shapes the paths that are in it.
    shapes, window = view.shapes, view.box.buffer(_OUT_OF_SIGHT, join_style="mitre")
    blocks = shapely.buffer(shapes.blocks[shapely.intersects(window, shapes.blocks)], 0.01, join_style="mitre")
    dry = shapes.waters.dry if view.town.is_island else window - shapes.waters.water - shapes.waters.river
    return (woods.buffer(1.5, quad_segs=3) & either & dry) - shapely.union_all(blocks)


def _lattice(view: TownView) -> tuple[Numbers, Numbers, Points]:
    """Where noise is sampled. Its points are the same whatever the frame."""
    step, (left, top, right, bottom) = 0.35 * view.grain**2, view.terrain.frame
    xs, ys = (np.arange(np.floor(low / step), high / step + 2) * step for low, high in ((left, right), (top, bottom)))
    return xs, ys, np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def _noise(view: TownView, points: Points, purpose: str, wavelength: float) -> Numbers:
    """Two layers at a slant to each other, since one alone shows its square lattice."""
    first, second = points @ [[0.94, 0.34], [-0.34, 0.94]], points @ [[0.5, 0.87], [-0.87, 0.5]]
    size = wavelength * view.grain**2
    return (view.random.noise(first, purpose, size) + view.random.noise(second, purpose, 0.8 * size)) / 2


def _leafiness(view: TownView, points: Points) -> Numbers:
    return _noise(view, points, "groves", 3.6)


def _paths(view: TownView, park: Any, xs: Numbers, ys: Numbers, points: Points) -> Shapes:
    """A walk round the park, contours of noise across it, and ways in from some street corners."""
    verge = _VERGE * view.grain
    inner = shapely.union_all(areas_of(park.buffer(-2 * verge, quad_segs=3).buffer(verge, quad_segs=6)))
    if inner.is_empty:
        return as_shapes()
    contours = []
    for purpose in ("paths", "cross paths"):
        tracer = contourpy.contour_generator(xs, ys, _noise(view, points, purpose, 8.5).reshape(len(ys), -1))
        contours += [shapely.LineString(np.asarray(each)) for each in tracer.lines(0.5)]
    corners = spots(np.unique(coordinates(shapely.boundary(view.shapes.street_lines)), axis=0))
    corners = corners[shapely.dwithin(inner, corners, 1.8 * verge) & ~shapely.intersects(inner, corners)]
    ways_in = shapely.shortest_line(corners, inner)
    ways_in = ways_in[shapely.covers(park.buffer(0.05, quad_segs=1), ways_in)]
    # A contour keeps clear of the walk, and then meets it square on.
    across = lines_of(shapely.MultiLineString(contours) & inner.buffer(-0.6 * verge, quad_segs=3), 1.2)
    links = shapely.shortest_line(as_shapes(shapely.boundary(across)), inner.boundary)
    return as_shapes(inner.boundary, across, links[shapely.length(links) < 0.7 * verge], ways_in)
