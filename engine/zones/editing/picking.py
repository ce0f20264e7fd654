"""Finds what lies under the pointer in a town. Making the index is slow, and asking it is quick. Spots are in plots."""

import numpy as np
import shapely

from engine.zones.drawing.geometry import coordinates, nearest_on
from engine.zones.grid.shape import Point
from engine.zones.town.shapes import TownShapes, river_shape
from engine.zones.town.street_repairs import street_stretch

# From the middle of a gate to the end of its towers, in the town's units.
_GATE_REACH = 0.55


class TownIndex:
    """Each `…_at` gives an ID, or 0 for nothing. `reach` is how far the pointer may miss."""

    def __init__(self, shapes: TownShapes) -> None:
        self._shapes, self._town = shapes, shapes.town
        self._buildings, self._streets = shapely.STRtree(shapes.buildings), shapely.STRtree(shapes.street_lines)
        self._river = river_shape(self._town.river) if self._town.river else shapely.Polygon()
        self._gates = shapely.centroid(shapes.gate_lines)
        self._walls = shapes.wall_lines
        self._widest_street = float(shapes.street_widths.max(initial=0))

    def building_at(self, spot: Point, reach: float = 0) -> int:
        point = self._point(spot)
        near = self._buildings.query(point, "dwithin", reach / self._town.scale)
        gaps = shapely.distance(point, self._shapes.buildings[near])
        return self._town.buildings[near[gaps.argmin()]].id if len(near) else 0

    def street_at(self, spot: Point, reach: float = 0) -> int:
        point, reach = self._point(spot), reach / self._town.scale
        near = self._streets.query(point, "dwithin", reach + self._widest_street / 2)
        gaps = shapely.distance(point, self._shapes.street_lines[near]) - self._shapes.street_widths[near] / 2
        return self._town.streets[near[gaps.argmin()]].id if gaps.min(initial=np.inf) <= reach else 0

    def river_at(self, spot: Point) -> int:
        return self._town.river.id if self._town.river and self._river.intersects(self._point(spot)) else 0

    def gate_at(self, spot: Point, reach: float = 0) -> int:
        gaps = shapely.distance(self._point(spot), self._gates)
        is_near = gaps.min(initial=np.inf) <= max(_GATE_REACH, reach / self._town.scale)
        return self._town.gates[gaps.argmin()].id if is_near else 0

    def stretch_at(self, street_id: int, spot: Point) -> list[Point]:
        """The points of the part of a street that would be removed there."""
        index = next(index for index, each in enumerate(self._town.streets) if each.id == street_id)
        stretch = street_stretch(self._shapes, index, np.divide(spot, self._town.scale))
        return [(x, y) for x, y in (coordinates(stretch) * self._town.scale).tolist()]

    def on_wall_of(self, gate_id: int, spot: Point) -> Point:
        """The point of this gate's wall that is nearest to the spot."""
        walls = self._town.walls
        gate = next(
            (line for each, line in zip(self._town.gates, self._gates, strict=True) if each.id == gate_id), None
        )
        if gate is None:
            return spot
        own = walls[int(shapely.distance(gate, self._walls).argmin())]
        lines = [line for wall, line in zip(walls, self._walls, strict=True) if wall.block == own.block]
        x, y = nearest_on(shapely.MultiLineString(lines), np.divide(spot, self._town.scale)) * self._town.scale
        return float(x), float(y)

    def _point(self, spot: Point) -> shapely.Point:
        return shapely.Point(np.divide(spot, self._town.scale))
