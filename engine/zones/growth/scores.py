"""Ways to say that one map is better than another. Each gives a share from 0 to 1, and more is better."""

from collections.abc import Callable
from math import pi, sqrt
from typing import NamedTuple

import numpy as np

from engine.zones.zone_map import ZoneMap


def evenness(zone_map: ZoneMap) -> float:
    """A type's smallest zone as a share of its largest, on average. With one zone a type, it is that of all zones."""
    sizes: dict[str, list[int]] = {}
    for zone in zone_map.zones:
        sizes.setdefault(zone.type, []).append(zone.plots)
    if not sizes:
        return 1
    groups = [plots for plots in sizes.values() if len(plots) > 1] or [[zone.plots for zone in zone_map.zones]]
    return sum(min(plots) / max(plots) for plots in groups) / len(groups)


def compactness(zone_map: ZoneMap) -> float:
    """The border that the zones would have as discs, as a share of the border that they have."""
    grid, sides = zone_map.grid, zone_map.shape.edge_neighbours(zone_map.grid)
    is_land = grid != 0
    edges = sum(int(np.count_nonzero((grid != beyond) & is_land)) for beyond in sides)
    # Measured in edges, a disc of n squares has a border of 8 √(n/π), and one of n hexes 7.4 √n.
    edges_a_root = 8 / sqrt(pi) if len(sides) == 4 else 7.4
    return min(1, sum(edges_a_root * sqrt(zone.plots) for zone in zone_map.zones) / edges) if edges else 0


def fullness(zone_map: ZoneMap) -> float:
    return zone_map.used_plots / zone_map.shape.area


class Merit(NamedTuple):
    title: str
    word: str
    score: Callable[[ZoneMap], float]


MERITS = (
    Merit("Most even", "even", evenness),
    Merit("Most compact", "compact", compactness),
    Merit("Fullest", "full", fullness),
)
