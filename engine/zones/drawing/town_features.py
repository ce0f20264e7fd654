"""What the lettering needs to know of a town: what it must not cover, and the lines that it follows."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import chain
from math import dist
from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import Numbers, Points, Shapes, as_shapes, coordinates, middles
from engine.zones.grid.shape import Point
from engine.zones.town_model import KEEP, MILL, ROAD, STREET, TEMPLE, TRACK, Path, Town

# From the middle of a gate to the far corners of its towers, beyond half its gap.
_GATEHOUSE = 0.42
# With up to this many buildings, there is room for the labels beside them.
_MOST_IN_A_VILLAGE = 150
# A castle stands at most this far from the middle of its zone.
_CASTLE_REACH = 6


class TownFeatures:
    """In map coordinates. It reads only the few buildings that matter, which is far quicker than TownShapes."""

    def __init__(self, town: Town, places: Collection[int], plazas: Sequence[Path]) -> None:
        self.town = town
        self.plazas = shapely.convex_hull(self.lines(plazas))
        self._buildings = [each for each in town.buildings if each.id in places or each.use in (KEEP, TEMPLE, MILL)]
        self.suggested_names = {each.id: each.name for each in self._buildings}

    @cached_property
    def footprints(self) -> dict[int, Any]:
        """Of the places and the landmarks, by ID."""
        hulls = shapely.convex_hull(self.lines([tuple(chain.from_iterable(each.parts)) for each in self._buildings]))
        return {each.id: hull for each, hull in zip(self._buildings, hulls, strict=True)}

    @cached_property
    def protected(self) -> Shapes:
        """No label may cover these: places, landmarks, bridges and gates."""
        town, scale = self.town, self.town.scale
        widths = np.array([each.width / 2 + 0.07 for each in town.bridges]) * scale
        bridges = shapely.buffer(self.lines([each.line for each in town.bridges]), widths, cap_style="flat")
        gates = shapely.buffer(self.lines([each.line for each in town.gates]), _GATEHOUSE * scale, quad_segs=2)
        return as_shapes(list(self.footprints.values()), bridges, gates)

    @cached_property
    def ways(self) -> tuple[Shapes, Numbers, Numbers]:
        """The streets, the walls and the river: their middle lines, half their widths, and how much each matters."""
        town = self.town
        weights = {ROAD: 1, STREET: 0.7, TRACK: 0.1}
        found = [(each.line, each.width / 2, weights.get(each.kind, 0.05)) for each in town.streets]
        found += [(each.line, 0.35, 4) for each in town.walls]
        found += [(town.river.course, max(town.river.widths) / 2, 3)] if town.river else []
        reaches, weighed = np.reshape([each[1:] for each in found], (-1, 2)).T
        return self.lines([each[0] for each in found]), reaches * town.scale, weighed

    def castle_near(self, spot: Point) -> Point:
        """The middle of the nearest castle, or the spot itself if none is near."""
        castles = middles(self.lines([wall.line for wall in self.town.walls if wall.block])).tolist()
        x, y = min(castles, key=lambda middle: dist(middle, spot), default=spot)
        return (x, y) if dist((x, y), spot) < _CASTLE_REACH * self.town.scale else spot

    def busy_points(self, step: float) -> tuple[Points, Numbers]:
        """Points about `step` apart on what a label had better not cover, each with its weight."""
        lines, reaches, weights = self.ways
        matter = weights > 0.5
        lines = shapely.simplify(lines[matter], step / 4, preserve_topology=False)
        reaches, weights = reaches[matter], weights[matter]
        is_wide = reaches > 0.5 * self.town.scale
        banks = shapely.boundary(shapely.buffer(lines[is_wide], 0.7 * reaches[is_wide], quad_segs=1))
        dense = shapely.segmentize(np.concatenate([lines, banks]), step)
        weights = np.concatenate([weights, weights[is_wide]])
        points, owners = shapely.get_coordinates(dense, return_index=True)
        # A plaza's stalls stand around its middle.
        rims, plazas = shapely.get_coordinates(shapely.segmentize(self.plazas, 2 * step), return_index=True)
        hearts = middles(self.plazas)[plazas]
        stalls = np.concatenate([hearts + share * (rims - hearts) for share in (0.15, 0.4)])
        houses = self.town.buildings if len(self.town.buildings) <= _MOST_IN_A_VILLAGE else ()
        corners = coordinates(self.lines([each.parts[0] for each in houses]))
        weights = np.concatenate([weights[owners], np.ones(len(stalls)), np.full(len(corners), 5)])
        return np.concatenate([points, stalls, corners]), weights

    def lines(self, paths: Sequence[Path]) -> Shapes:
        if not paths:
            return as_shapes()
        points = np.fromiter(chain.from_iterable(paths), float).reshape(-1, 2) * self.town.scale
        owners = np.repeat(np.arange(len(paths)), [len(path) // 2 for path in paths])
        return np.asarray(shapely.linestrings(points, indices=owners), object)
