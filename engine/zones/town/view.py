"""What every part of a town's picture needs to know. The light comes from the north-west."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, wraps
from itertools import compress
from typing import Any, Concatenate, ParamSpec

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Numbers,
    Points,
    Shapes,
    areas_of,
    as_shapes,
    close_to,
    directions,
    inside,
    lengths,
    segments,
    spots,
    touching,
    turned,
)
from engine.zones.drawing.scene import Figure
from engine.zones.drawing.themes import Theme
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import Mask
from engine.zones.town.shapes import TownShapes
from engine.zones.town.terrain import Terrain
from engine.zones.town_model import Block, Building

# A town's layers, from the back to the front.
GROUND, FIELDS, WATER, STREETS, YARDS, BUILDINGS, WALLS, TREES = LAYERS = (
    "ground",
    "fields",
    "water",
    "roads",
    "yards",
    "buildings",
    "wall",
    "trees",
)
Drawn = Iterator[tuple[str, Figure]]
Things = ParamSpec("Things")
Painter = Callable[Concatenate["TownView", Things], Drawn]

AWAY_FROM_SUN = np.array([0.6, 0.8])
OUTLINE = 0.022


class TownView:
    """The part of a town within `frame`, which is in the town's units."""

    def __init__(self, shapes: TownShapes, terrain: Terrain, frame: Rectangle, theme: Theme) -> None:
        self.town, self.shapes, self.terrain, self.theme = shapes.town, shapes, terrain, theme
        self.random = terrain.random
        # Things just out of sight may throw a shadow in.
        self.box = shapely.box(*frame).buffer(1.5, join_style="mitre")
        # Where there is scenery. Far from the town there is only bare sea or country.
        self.frame = Rectangle(*np.clip(self.box.bounds, terrain.frame[:2] * 2, terrain.frame[2:] * 2).tolist())
        # Scenery is larger and sparser where whole blocks are all that can be seen.
        self.grain = 2.0 if self.town.is_coarse else 1.0
        # A battle map draws `scenery` its own way, so it has the arguments listed here by kind, and nothing drawn.
        self.listed: dict[str, list[tuple[Any, ...]]] | None = None

    def in_sight(self, shapes: Shapes) -> Mask:
        left, top, right, bottom = shapely.bounds(shapes).reshape(-1, 4).T
        frame = self.frame
        found: Mask = (left < frame.right) & (right > frame.left) & (top < frame.bottom) & (bottom > frame.top)
        return found

    def blocks(self, look: str | None, *forms: str) -> Shapes:
        """The outlines of those in sight. With None, of any look; with no forms, of any form."""
        own = (index for index, block in self._blocks_in_sight if look in (None, block.look))
        found: Shapes = self.shapes.blocks[[each for each in own if not forms or self.town.blocks[each].form in forms]]
        return found

    @cached_property
    def _blocks_in_sight(self) -> list[tuple[int, Block]]:
        return list(compress(enumerate(self.town.blocks), self.in_sight(self.shapes.blocks)))

    @cached_property
    def buildings(self) -> list[Building]:
        return [self.town.buildings[index] for index in np.flatnonzero(self.in_sight(self.shapes.buildings)).tolist()]

    @cached_property
    def dry(self) -> Any:
        """Beyond a mainland town's own frame, the country goes on."""
        waters = self.shapes.waters
        return waters.dry if self.town.is_island else self.box - waters.water - waters.river

    def ground(self, look: str) -> Shapes:
        """The smooth outline of the land that has this look."""
        return self.on_land(self.terrain.ground(look))

    def on_land(self, shapes: Shapes) -> Shapes:
        """An island's sea is only the background, so it would not cover what runs out into it."""
        return areas_of(shapely.intersection(shapes, self.shapes.waters.land)) if self.town.is_island else shapes

    def scatter(self, purpose: str, spacing: float, within: Shapes | None = None, jitter: float = 0.35) -> Points:
        """Points in sight, about evenly spread. They are the same whatever the frame."""
        if within is None:
            return self.random.scatter(self.frame, purpose, spacing, jitter)
        points = self.random.scatter_over(shapely.bounds(within), purpose, spacing, jitter)
        return points[touching(spots(points), within)]

    def is_clear(self, points: Points, margin: float, *, of_blocks: bool = False) -> Mask:
        """Whether each is on dry land, and this far from streets, walls and buildings, or from whole blocks."""
        found, (tree, widths) = inside(self.dry, points), self._obstacles
        if of_blocks:
            found[found] = ~close_to(points[found], self._blocks, margin / 2)
        found[found] = ~close_to(points[found], tree, margin, widths)
        return found

    @cached_property
    def _blocks(self) -> shapely.STRtree:
        return shapely.STRtree(self.shapes.blocks)

    @cached_property
    def _obstacles(self) -> tuple[shapely.STRtree, Numbers]:
        """All that scenery keeps clear of, and the widths of the streets among it."""
        shapes = self.shapes
        solids = np.concatenate([shapes.masonry, shapes.buildings, self._shores])
        tree = shapely.STRtree(np.concatenate([shapes.street_lines, solids]))
        return tree, np.concatenate([shapes.street_widths, np.zeros(len(solids))])

    @cached_property
    def _shores(self) -> Shapes:
        points, owners = shapely.get_coordinates(as_shapes(self.shapes.waters.water.boundary), return_index=True)
        is_piece = owners[1:] == owners[:-1]
        return segments(points[:-1][is_piece], points[1:][is_piece])

    def inset(self, blocks: Shapes, by: float, rounding: float = 0) -> Shapes:
        shrunk = shapely.buffer(blocks, -by - rounding, join_style="mitre")
        return areas_of(shapely.buffer(shrunk, rounding, quad_segs=2) if rounding else shrunk, 0.02)


def scenery(kind: str) -> Callable[[Painter[Things]], Painter[Things]]:
    """Marks a function that only draws the things that it is given, so that a view can list them instead."""

    def mark(draw: Painter[Things]) -> Painter[Things]:
        @wraps(draw)
        def draw_or_list(view: TownView, /, *things: Things.args, **options: Things.kwargs) -> Drawn:
            if view.listed is None:
                return draw(view, *things, **options)
            view.listed.setdefault(kind, []).append(things)
            return iter(())

        return draw_or_list

    return mark


def by_colour(colours: Sequence[str], shares: Numbers) -> Iterator[tuple[str, Mask]]:
    places = (shares * len(colours)).astype(int).clip(0, len(colours) - 1)
    return ((colour, places == place) for place, colour in enumerate(colours))


def long_ways(shapes: Shapes) -> Points:
    """The direction of each polygon's longest side."""
    points, owners = shapely.get_coordinates(shapes, return_index=True)
    steps = np.diff(points, axis=0, append=points[-1:])
    sizes = np.where(np.diff(owners, append=-1) == 0, lengths(steps), 0)
    order = np.lexsort((-sizes, owners))
    return directions(steps[order[np.searchsorted(owners, np.arange(len(shapes)))]])


def furrows(shapes: Shapes, ways: Points, spacing: float | Numbers) -> Points:
    """Parallel lines across each polygon, running its own way: rows of two ends."""
    rings, ring_owners = shapely.get_rings(shapes, return_index=True)
    points, numbers = shapely.get_coordinates(rings, return_index=True)
    is_side = numbers[1:] == numbers[:-1]
    starts, ends, owners = points[:-1][is_side], points[1:][is_side], ring_owners[numbers[1:][is_side]]
    across = (turned(ways) / np.reshape(spacing, (-1, 1)))[owners]
    first, last = (starts * across).sum(axis=1), (ends * across).sum(axis=1)
    low, high = np.ceil(np.minimum(first, last)).astype(int), np.ceil(np.maximum(first, last)).astype(int)
    sides = np.repeat(np.arange(len(low)), high - low)
    rows = low[sides] + np.arange(len(sides)) - np.searchsorted(sides, sides)
    hits = starts[sides] + ((rows - first[sides]) / (last - first)[sides])[:, None] * (ends - starts)[sides]
    order = np.lexsort(((hits * ways[owners[sides]]).sum(axis=1), rows, owners[sides]))
    found: Points = hits[order].reshape(-1, 2, 2)
    return found
