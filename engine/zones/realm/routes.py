"""A Realm's settlements, the roads that join them, and its river. Each route is a list of plots."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from heapq import heappop, heappush
from itertools import groupby, pairwise
from math import ceil, inf
from typing import NamedTuple

import numpy as np

from engine.zones.drawing.geometry import Numbers, lengths
from engine.zones.grid.shape import Plot
from engine.zones.grid.zone_ids import ID_RANGE, Mask, central_plots, land_bounds
from engine.zones.looks import (
    BUILT,
    CASTLE,
    DESERT,
    HILLS,
    LOOKS,
    MARKET,
    MARSH,
    MOUNTAINS,
    OLD_TOWN,
    PLAIN,
    ROCK,
    TOWNSHIP,
    VILLAGE,
    WATER,
    WOODS,
    settlement_named,
)
from engine.zones.naming.sites import is_sea
from engine.zones.realm.plots import centres_of
from engine.zones.town.spatial_random import SpatialRandom
from engine.zones.zone_map import Zone, ZoneMap

_SMALLEST_TOWN = 7  # plots

# On land that is more plots across, routes take several plots at a step.
MOST_STEPS_ACROSS = 128
_MARGIN = 4

# What it costs to enter a plot, where that is not 1.
_ROAD_COSTS = {WOODS: 1.8, HILLS: 2.2, DESERT: 2.2, ROCK: 3, MARSH: 4, MOUNTAINS: 7, WATER: inf}
_RIVER_COSTS = {WATER: 0.3, MARSH: 0.4, DESERT: 4, HILLS: 4, ROCK: 8, MOUNTAINS: 14}
_CROSSING_COST, _RIM_COST = 2.5, 6
# A step along a road that is there already, and what a new step costs on top if it runs beside one.
_PAVED_COST, _ALONGSIDE_COST = 0.7, 20
# Where a river may rise, the highest first.
_HIGH_GROUND = MOUNTAINS, HILLS, ROCK


@dataclass(frozen=True)
class Routes:
    # By zone ID: the plot that has its name, and for a built zone its symbol.
    hubs: Mapping[int, Plot]
    settlements: Mapping[int, str]  # the kind of each built zone
    roads: list[list[Plot]]
    river: list[Plot]  # from its spring
    has_sea: bool  # of empty plots or of zones


class _Link(NamedTuple):
    """Two settlements, as nodes, and what the cheapest way between them costs."""

    cost: float
    first: int
    second: int


def settlement_kind(zone: Zone, look: str) -> str:
    if look == CASTLE:
        return CASTLE
    is_town = look in (OLD_TOWN, MARKET) or zone.plots >= _SMALLEST_TOWN
    return settlement_named(zone.type) or (TOWNSHIP if is_town else VILLAGE)


def find_routes(zone_map: ZoneMap) -> Routes:
    hubs, looks, country = central_plots(zone_map.grid), zone_map.zone_looks(), _Country(zone_map)
    kinds = {zone.id: settlement_kind(zone, looks[zone.id]) for zone in zone_map.zones if looks[zone.id] in BUILT}
    river = country.river() if zone_map.drawing.has_river else []
    roads = country.roads([hubs[key] for key in kinds], river)
    return Routes(hubs, kinds, roads, list(map(country.plot_of, river)), country.has_sea)


class _Country:
    """The plots as a graph. Its nodes are numbered in reading order."""

    def __init__(self, zone_map: ZoneMap) -> None:
        whole, looks = zone_map.shape, zone_map.zone_looks()
        # Only the land and a margin, from even numbers so that hexes are staggered as the map's are.
        land = land_bounds(zone_map.grid)
        self._left, self._top = (max(0, side - _MARGIN) // 2 * 2 for side in (land.left, land.top))
        self._step = step = ceil(max(land.right - land.left, land.bottom - land.top, 1) / MOST_STEPS_ACROSS)
        part = np.s_[self._top : land.bottom + _MARGIN * step : step, self._left : land.right + _MARGIN * step : step]
        zones, inside = zone_map.grid[part], whole.inside[part]
        self._width: int = zones.shape[1]
        shape = replace(whole, width=self._width, height=len(zones), is_hexagon=False)
        look_numbers = np.full(ID_RANGE, LOOKS.index(WATER if zone_map.drawing.has_sea else PLAIN))
        look_numbers[list(looks)] = [LOOKS.index(look) for look in looks.values()]
        self._looks, self._inside = look_numbers[zones].ravel(), inside.ravel()
        nodes = (np.arange(1, zones.size + 1).reshape(zones.shape) * inside).astype(np.uint16)
        # A row for each node, with -1 beyond the rim.
        beside = np.stack(shape.edge_neighbours(nodes), axis=-1).reshape(zones.size, -1).astype(int) - 1
        self._neighbours: list[list[int]] = beside.tolist()
        self._is_rim = (beside < 0).any(axis=1) & self._inside
        columns, rows = shape.column_and_row(np.arange(zones.size, dtype=np.int32))
        self._centres = centres_of(shape, columns + self._left // step, rows + self._top // step)
        self._random = SpatialRandom(zone_map.seed)
        waters = [zone for zone, look in looks.items() if look == WATER]
        self.has_sea = zone_map.drawing.has_sea or is_sea(whole.rim_of(zone_map.grid), waters)

    def plot_of(self, node: int) -> Plot:
        row, column = divmod(node, self._width)
        return self._left + column * self._step, self._top + row * self._step

    def _node_of(self, plot: Plot) -> int:
        return (plot[1] - self._top) // self._step * self._width + (plot[0] - self._left) // self._step

    def _is(self, look: str) -> Mask:
        found: Mask = (self._looks == LOOKS.index(look)) & self._inside
        return found

    def _costs(self, by_look: Mapping[str, float]) -> Numbers:
        found: Numbers = np.array([by_look.get(look, 1) for look in LOOKS], float)[self._looks]
        return found

    def _spread(self, starts: Iterable[int], costs: Numbers) -> tuple[list[float], list[int], list[int]]:
        """Dijkstra's search. For each node: the cost from the nearest start, the node before it, and that start."""
        steps = [*costs.tolist(), inf]  # The last is for -1.
        totals, before, origins = [inf] * len(steps), [-1] * len(steps), [-1] * len(steps)
        waiting = [(0.0, node) for node in sorted(starts)]
        for _, node in waiting:
            totals[node], origins[node] = 0, node
        while waiting:
            total, node = heappop(waiting)
            for other in self._neighbours[node] if total == totals[node] else ():
                if (further := total + steps[other]) < totals[other]:
                    totals[other], before[other], origins[other] = further, node, origins[node]
                    heappush(waiting, (further, other))
        return totals[:-1], before, origins[:-1]

    def river(self) -> list[int]:
        """From the high ground that is farthest from the sea. With no sea it runs to the far rim."""
        is_water = self._is(WATER)
        is_inland = self._inside & ~is_water & ~self._is_rim
        if not is_inland.any():
            return []
        is_high = next((own for look in _HIGH_GROUND if (own := self._is(look) & is_inland).any()), is_inland)
        bends = self._random.noise(self._centres, "valleys", 2.5) + 0.5 * self._random.roll(self._centres, "bends")
        costs = self._costs(_RIVER_COSTS) * (0.2 + bends * bends) + _RIM_COST * self._is_rim
        open_sea = np.flatnonzero(is_water & self._is_rim & self.has_sea).tolist()
        to_sea = self._spread(open_sea, np.where(is_water, 1, inf))[0]
        mouths = np.flatnonzero(np.isfinite(to_sea))
        if not len(mouths):
            rim, luck = np.flatnonzero(self._is_rim), self._random.roll(self._centres, "spring")
            far = lengths(self._centres[rim] - self._centres[(luck + is_high).argmax()])
            mouths = rim[[(far / self._costs(_RIVER_COSTS)[rim].clip(1)).argmax()]]
        totals, before, _ = self._spread(mouths.tolist(), costs)
        course = _way_back(int(np.where(is_high & np.isfinite(totals), totals, -1).argmax()), before)
        # It would look odd winding among the peaks, so it rises near their foot.
        while is_high is not is_inland and len(course) > 4 and is_high[course[:3]].all():
            del course[0]
        return course if len(course) > 1 else []

    def roads(self, settlements: list[Plot], river: list[int]) -> list[list[Plot]]:
        """The cheapest roads that join all on one landmass, and further ones that save a long way round.

        No stretch is in two of them.
        """
        nodes = list(map(self._node_of, settlements))
        if len(nodes) < 2:
            return []
        costs = self._costs(_ROAD_COSTS) * (0.5 + self._random.noise(self._centres, "roads", 2.2))
        costs[river] += _CROSSING_COST
        totals, _, origins = self._spread(set(nodes), costs)
        own, network = dict(zip(nodes, settlements, strict=True)), _RoadNetwork(self._neighbours, costs)
        for start, end in _worth_building(self._links(totals, origins)):
            network.join(start, end)
        found = [[own.get(node) or self.plot_of(node) for node in road] for road in network.roads]
        # Where a step is several plots, settlements may share a node.
        return found + [[plot, own[node]] for node, plot in zip(nodes, settlements, strict=True) if plot != own[node]]

    def _links(self, totals: list[float], origins: list[int]) -> list[_Link]:
        """Between each two settlements whose lands meet, the cheapest first. Land belongs to the nearest one."""
        homes, beside, costs = np.array([*origins, -1]), np.array(self._neighbours), np.array(totals)
        nodes, sides = np.nonzero((homes[:-1, None] >= 0) & (homes[:-1, None] < homes[beside]))
        others = beside[nodes, sides]
        columns = costs[nodes] + costs[others] + 1, homes[nodes], homes[others]
        best: dict[tuple[int, int], _Link] = {}
        for cost, first, second in sorted(zip(*(column.tolist() for column in columns), strict=True)):
            best.setdefault((first, second), _Link(cost, first, second))
        return list(best.values())


class _RoadNetwork:
    """Each new road shares the earlier ones where it can, and never runs beside them if there is another way."""

    def __init__(self, neighbours: list[list[int]], costs: Numbers) -> None:
        self.roads: list[list[int]] = []
        self._neighbours = neighbours
        self._costs: list[float] = [*costs.tolist(), inf]  # The last is for -1, beyond the rim.
        # Of the steps along or beside a road. Any other costs what its node does.
        self._step_costs: dict[tuple[int, int], float] = {}
        self._on_a_road: set[int] = set()

    def join(self, start: int, end: int) -> None:
        way = self._cheapest_way(start, end)
        for is_paved, group in groupby(pairwise(way), lambda step: self._step_costs.get(step) == _PAVED_COST):
            if not is_paved:
                steps = list(group)
                self.roads.append([steps[0][0], *(node for _, node in steps)])
                for step in steps:
                    self._pave(*step)

    def _cheapest_way(self, start: int, end: int) -> list[int]:
        """Dijkstra's search, which stops at the end. There must be a way."""
        totals, before, waiting = {start: 0.0}, {start: -1}, [(0.0, start)]
        while (nearest := heappop(waiting))[1] != end:
            total, node = nearest
            for other in self._neighbours[node] if total == totals[node] else ():
                further = total + self._step_costs.get((node, other), self._costs[other])
                if further < totals.get(other, inf):
                    totals[other], before[other] = further, node
                    heappush(waiting, (further, other))
        return _way_back(end, before)

    def _pave(self, start: int, end: int) -> None:
        neighbours = self._neighbours
        self._step_costs[start, end] = self._step_costs[end, start] = _PAVED_COST
        # The steps beside this one lead from a neighbour of its start to one of its end.
        for node in set(neighbours[start]) - {end, -1}:
            for other in set(neighbours[node]).intersection(neighbours[end]) - {start, -1}:
                self._discourage(node, other)
        # Nor should a new road cut a corner of this one.
        self._on_a_road |= {start, end}
        for node in (start, end):
            for other in self._on_a_road.intersection(neighbours[node]):
                self._discourage(node, other)

    def _discourage(self, node: int, other: int) -> None:
        self._step_costs.setdefault((node, other), self._costs[other] + _ALONGSIDE_COST)
        self._step_costs.setdefault((other, node), self._costs[node] + _ALONGSIDE_COST)


def _worth_building(links: list[_Link]) -> list[tuple[int, int]]:
    """Kruskal's tree. Then each link no dearer than the tree's dearest, if the way round takes four links or more."""
    groups: dict[int, list[int]] = {}
    joined: dict[int, set[int]] = {}
    chosen, spare, dearest = [], [], 0.0

    def choose(first: int, second: int) -> None:
        chosen.append((first, second))
        joined.setdefault(first, set()).add(second)
        joined.setdefault(second, set()).add(first)

    for link in links:
        smaller, larger = sorted((groups.setdefault(each, [each]) for each in (link.first, link.second)), key=len)
        if smaller is larger:
            spare.append(link)
            continue
        larger += smaller
        groups.update(dict.fromkeys(smaller, larger))
        choose(link.first, link.second)
        dearest = link.cost
    for cost, first, second in spare:
        if cost <= dearest and not any(joined[near] & {second, *joined[second]} for near in joined[first]):
            choose(first, second)
    return chosen


def _way_back(node: int, before: list[int] | dict[int, int]) -> list[int]:
    way = [node]
    while before[way[-1]] >= 0:
        way.append(before[way[-1]])
    return way
