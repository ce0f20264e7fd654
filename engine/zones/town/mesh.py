"""Where roads may run: the sides of irregular blocks. They follow from the seed, and bend only to the coast."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.zones.grid.zone_ids import Indices
from engine.zones.town.geometry import Points, Shapes, as_shapes, directions, lengths
from engine.zones.town.terrain import Terrain

_BLOCK = 3.1
_SHORTEST_SIDE = 0.95
# Corners this far out in the water come ashore, to this far inland.
_FARTHEST_ASHORE, _QUAYSIDE = -1.0, 0.75


@dataclass(frozen=True)
class Mesh:
    nodes: Points
    edges: Indices  # rows of two nodes


def blocks(terrain: Terrain) -> Shapes:
    random = terrain.random
    sites = random.scatter(terrain.frame, "blocks", _BLOCK, jitter=0.3)
    # A slow swirl, so that no two quarters of a town lie the same way.
    sites += 7 * (np.column_stack([random.noise(sites, purpose, 17) for purpose in ("swirl x", "swirl y")]) - 0.5)
    cells = as_shapes(shapely.voronoi_polygons(shapely.multipoints(sites)))
    left, top, right, bottom = terrain.frame
    return cells[shapely.within(cells, shapely.box(left - 4, top - 4, right + 4, bottom + 4))]


def mesh_of(terrain: Terrain, cells: Shapes) -> Mesh:
    corners, owners = shapely.get_coordinates(cells, return_index=True)
    places, numbers = np.unique(corners.round(4) @ (1, 1j), return_inverse=True)
    nodes = np.column_stack([places.real, places.imag])
    edges = _distinct(np.column_stack([numbers[:-1], numbers[1:]])[owners[:-1] == owners[1:]])
    is_near = terrain.inland_at(nodes) > _FARTHEST_ASHORE
    for _ in range(4):
        lacking = (_QUAYSIDE - terrain.inland_at(nodes)).clip(0, 0.55) * is_near
        nodes += directions(terrain.raster.slope(terrain.inland, nodes)) * lacking[:, None]
    return _with_crossroads(nodes, edges)


def _with_crossroads(nodes: Points, edges: Indices) -> Mesh:
    """The two ends of a very short side become one node."""
    sizes, becomes, taken = lengths(nodes[edges[:, 0]] - nodes[edges[:, 1]]), np.arange(len(nodes)), set[int]()
    order = np.argsort(sizes, kind="stable")
    for first, second in edges[order[sizes[order] < _SHORTEST_SIDE]].tolist():
        if not taken & {first, second}:
            taken |= {first, second}
            nodes[first], becomes[second] = (nodes[first] + nodes[second]) / 2, first
    used, numbers = np.unique(_distinct(becomes[edges]), return_inverse=True)
    return Mesh(nodes[used], numbers.reshape(-1, 2))


def _distinct(edges: Indices) -> Indices:
    ends = np.sort(edges[edges[:, 0] != edges[:, 1]], axis=1)
    return np.column_stack(np.divmod(np.unique(ends[:, 0] << 32 | ends[:, 1]), 2**32))
