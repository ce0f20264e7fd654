"""Cuts the land between the roads into blocks, each with the look of its ground."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, islice
from math import dist
from typing import Any

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    areas_of,
    close_pairs,
    coordinates,
    directions,
    inside,
    segments,
    spots,
)
from engine.zones.grid.shape import Point
from engine.zones.looks import BUILT, FIELDS
from engine.zones.town.rasters import summed
from engine.zones.town.rings import Outline, Ring, ring_of
from engine.zones.town.shapes import ring_polygons
from engine.zones.town.terrain import COUNTRYSIDE, GROUNDS, Terrain

# The cuts of a cell this large become the wider streets.
_MAJOR_CUT = 42
# A small cell stays whole if even its best cut is this bad.
_TOO_THIN, _SMALL_CELL = 7.7, 9
# A cell is built on if this share of it is, and is cut again if less than `_PURE` of it is of one sort.
_MOSTLY_BUILT, _PURE = 0.42, 0.75
# The block that shows a zone of a few plots is no larger than this.
_LARGEST_MUST = 5
_CELLS_AT_ONCE = 200


@dataclass
class Cell:
    """A block to be. One that is neither built on nor farmed only lends its sides to the streets."""

    ring: Ring
    look: str
    form: str = ""

    @classmethod
    def of(cls, outline: Outline, look: str) -> "Cell":
        cell = cls(outline.ring, look)
        cell.outline = outline
        return cell

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.ring)

    @cached_property
    def middle(self) -> Points:
        return np.array(self.outline.middle)

    @property
    def area(self) -> float:
        return self.outline.area

    @property
    def breadth(self) -> float:
        """The side of a square cell, and less for a thin or pointed one."""
        return 4 * self.area / self.outline.length


def cell_shapes(cells: Sequence[Cell], *forms: str) -> Shapes:
    """With no forms, of them all."""
    return ring_polygons([cell.ring for cell in cells if cell.form in forms or not forms])


def wards(ground: Any, streets: Shapes) -> list[Ring]:
    """The pieces that the streets cut the ground into. A street that ends in the open cuts straight on."""
    streets = streets[shapely.intersects(streets, ground)]
    everything = shapely.GeometryCollection([ground.boundary, *streets])
    ends, befores = (coordinates(shapely.get_point(streets[:, None], places)) for places in ((0, -1), (1, -2)))
    ways, reaches = directions(ends - befores), np.zeros(len(ends))
    meetings = np.bincount(close_pairs(spots(ends), shapely.STRtree(streets), 0.01)[0], minlength=len(ends))
    for index in np.flatnonzero(inside(ground, ends) & (meetings == 1)):
        ray = shapely.LineString(ends[index] + np.outer((0.02, ground.length), ways[index]))
        reaches[index] = np.nan_to_num(shapely.Point(ends[index]).distance(ray & everything))
    borders = [ground.boundary, *segments(ends, ends + (reaches[:, None] + 0.012) * ways)]
    pieces = areas_of(shapely.polygonize([shapely.union_all([*borders, *streets])]), 0.05)
    pieces = pieces[inside(ground, coordinates(shapely.point_on_surface(pieces)))]
    return [ring_of(each) for piece in pieces for each in _without_holes(piece)]


def _without_holes(piece: Any) -> Iterator[Any]:
    if not piece.interiors:
        yield piece
        return
    left, top, right, bottom = piece.bounds
    x = shapely.Polygon(piece.interiors[0]).representative_point().x
    for half in (shapely.box(left, top, x, bottom), shapely.box(x, top, right, bottom)):
        for each in areas_of(piece & half, 0.05):
            yield from _without_holes(each)


@dataclass(frozen=True)
class Fineness:
    """How closely the blocks follow the plots."""

    # A larger cell is cut without a look at its ground.
    largest_judged: float
    # A cell of mixed ground is cut again down to this area.
    smallest_mixed: float
    # Whether two built looks count as mixed ground. Otherwise only town and country do.
    parts_looks: bool = False


WHOLE_BLOCKS, NEW_TOWN, NEW_HAMLET = Fineness(60, 16), Fineness(28, 6.5), Fineness(28, 4)
PAINTED = Fineness(25, 2, parts_looks=True)


class BlockCutter:
    """`largest(look, point)` is how large a block may be there. Each of `musts` is a point whose look must show."""

    def __init__(
        self,
        terrain: Terrain,
        largest: Callable[[str, Point], float],
        musts: Sequence[tuple[Point, str]],
        fineness: Fineness,
    ) -> None:
        self._terrain, self._largest, self._musts, self._fineness = terrain, largest, musts, fineness
        self._built, self._fields = summed(terrain.built), summed(terrain.grounds == GROUNDS.index(FIELDS))
        self.major_cuts: list[list[Point]] = []

    def cut_up(self, rings: list[Ring], farmland: Any, progress: Progress) -> list[Cell]:
        """Wild land is left in large pieces, but for the `farmland`."""
        shapely.prepare(farmland)
        waiting, cells = list(map(Outline, rings)), []
        whole, done = sum(each.area for each in waiting), 0.0
        while waiting:
            progress(done / whole)
            batch, waiting = waiting[-_CELLS_AT_ONCE:], waiting[:-_CELLS_AT_ONCE]
            for outline, (is_town, is_wild, zone, looks) in zip(batch, self._survey(batch, farmland), strict=True):
                look, is_done = self._judge(outline, zone, looks)
                if not is_done and not is_wild and (halves := self._halves(outline, zone, is_town)):
                    waiting += halves
                else:
                    cells.append(Cell.of(outline, look))
                    done += outline.area
        return cells

    def _survey(self, outlines: list[Outline], farmland: Any) -> Iterator[tuple[bool, bool, int, list[str]]]:
        """For each: whether it may have houses, whether it is wild land, its zone, and the looks at some points."""
        terrain, bounds = self._terrain, np.array([each.bounds for each in outlines])
        is_town = terrain.raster.any_within(self._built, bounds)
        is_wild = ~is_town & ~terrain.raster.any_within(self._fields, bounds)
        middles = np.array([each.middle for each in outlines])
        is_wild &= ~inside(farmland, middles)
        if rings := [each.ring for each in compress(outlines, is_wild)]:
            is_wild[is_wild] = ~shapely.intersects(farmland, ring_polygons(rings))
        # In the country, fewer points do.
        is_close = (is_town | self._fineness.parts_looks).tolist()
        probes = [
            each.probes((0.35, 0.7) if close else (0.55,)) for each, close in zip(outlines, is_close, strict=True)
        ]
        points = np.fromiter(chain.from_iterable(chain.from_iterable(probes)), float).reshape(-1, 2)
        looks = map(GROUNDS.__getitem__, terrain.raster.at(terrain.grounds, points).tolist())
        own_looks = [list(islice(looks, len(own))) for own in probes]
        return zip(is_town.tolist(), is_wild.tolist(), terrain.zone_at(middles).tolist(), own_looks, strict=True)

    def _judge(self, outline: Outline, zone: int, looks: list[str]) -> tuple[str, bool]:
        """The look that prevails in a cell, and whether the cell is small and pure enough to be a block."""
        if outline.area > self._fineness.largest_judged:
            return COUNTRYSIDE, False
        built = [look for look in looks if look in BUILT]
        share = len(built) / len(looks)
        voters = built if share >= _MOSTLY_BUILT else [look for look in looks if look not in BUILT]
        look = max(dict.fromkeys(voters), key=voters.count)
        for point, must in self._musts:
            if must != look and dist(point, outline.middle) < 8 and outline.holds(point):
                return must, outline.area <= _LARGEST_MUST
        purity = looks.count(look) / len(looks) if self._fineness.parts_looks else max(share, 1 - share)
        if built and purity < _PURE and outline.area > self._fineness.smallest_mixed:
            return look, False
        # Blocks differ in size from each other, and from one quarter to the next.
        x, y = outline.middle
        spread = 0.62 + 0.45 * ((x * 12.9898 + y * 78.233) % 1) + 0.6 * (zone * 0.29 % 1)
        return look, outline.area <= self._largest(look, outline.middle) * spread

    def _halves(self, outline: Outline, zone: int, is_town: bool) -> list[Outline]:
        x, y = outline.middle
        dice = self._terrain.random.dice("cut", (x + outline.area, y))
        # Some quarters are laid out with a rule, and others have grown crooked.
        crookedness = (zone * 0.618 % 1) ** 1.5
        is_major = outline.area > _MAJOR_CUT
        cut = outline.best_cut(crookedness, dice, tries=(7 if is_major else 4) if is_town else 2)
        if not cut or (cut.badness > _TOO_THIN and outline.area < _SMALL_CELL):
            return []
        line = outline.bent(cut, crookedness, dice) if is_town or is_major else [cut.start, cut.end]
        if is_major and is_town:
            self.major_cuts.append(line)
        return outline.halves(cut, line)
