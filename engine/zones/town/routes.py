"""The cheapest ways across the mesh."""

from collections.abc import Callable
from heapq import heappop, heappush
from math import dist, inf

from engine.zones.town.geometry import Numbers
from engine.zones.town.mesh import Mesh

# What a road that is already there costs for its length. It makes ways share roads.
_REUSE = 0.6


class Router:
    def __init__(self, mesh: Mesh, costs: Numbers) -> None:
        self._nodes, self._edges, self._costs = mesh.nodes.tolist(), mesh.edges.tolist(), costs.tolist()
        self._leaving: list[list[tuple[int, int]]] = [[] for _ in self._nodes]
        for edge, (first, second) in enumerate(self._edges):
            self._leaving[first].append((edge, second))
            self._leaving[second].append((edge, first))

    def pave(self, edges: list[int]) -> None:
        for edge in edges:
            self._costs[edge] = _REUSE * dist(*(self._nodes[node] for node in self._edges[edge]))

    def between(self, start: int, end: int) -> list[int]:
        goal = self._nodes[end]
        return self._search(start, end.__eq__, lambda node: dist(self._nodes[node], goal), inf)

    def to_nearest(self, start: int, is_goal: Callable[[int], bool], most: float) -> list[int]:
        """No edges if every way costs more than `most`."""
        return self._search(start, is_goal, lambda _: 0, most)

    def _search(
        self, start: int, is_goal: Callable[[int], bool], still_to_go: Callable[[int], float], most: float
    ) -> list[int]:
        queue, spent, came_by = [(0.0, start)], {start: 0.0}, dict[int, tuple[int, int]]()
        while queue:
            node = heappop(queue)[1]
            if is_goal(node):
                way = []
                while node != start:
                    edge, node = came_by[node]
                    way.append(edge)
                return way
            for edge, other in self._leaving[node]:
                if (cost := spent[node] + self._costs[edge]) < spent.get(other, most):
                    spent[other], came_by[other] = cost, (edge, node)
                    heappush(queue, (cost + still_to_go(other), other))
        return []


class Groups:
    """Which nodes are joined to each other."""

    def __init__(self) -> None:
        self._leaders: dict[int, int] = {}

    def of(self, node: int) -> int:
        while (leader := self._leaders.get(node, node)) != node:
            self._leaders[node] = self._leaders.get(leader, leader)
            node = leader
        return node

    def join(self, first: int, second: int) -> None:
        self._leaders[self.of(first)] = self.of(second)
