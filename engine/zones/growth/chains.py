"""Passes plots along chains of neighbours, from where they are spare to a zone that needs them."""

from collections import deque
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import pairwise

from engine.zones.growth.territories import EMPTY, Territories

# Searching for ways round broken chains ends after about this many visits to each zone.
_VISITS_A_ZONE = 60
# Crowded pins can ask for the whole map to be moved many times over. Past this, the larger zones are trimmed instead.
_MOST_WORK = 6_000_000


class Chains:
    def __init__(self, land: Territories, keeps: dict[int, int], checkpoint: Callable[[], None]) -> None:
        """`keeps` has the size that each zone must keep. Its plots beyond that are spare, and so is empty land."""
        self._land, self._keeps, self._checkpoint = land, keeps, checkpoint
        # Takers and givers between which no plot could pass.
        self._blocked: set[tuple[int, int]] = set()
        # How many links from a spare plot each zone was at the last count. It steers the search.
        self.distances = self._count_distances()
        self._visits = self._visits_at_count = 0

    def raise_zone(self, zone: int, size: int) -> list[int]:
        """Bring the zone up to this size. If that fails, returns all the zones that it could draw from."""
        sizes = self._land.sizes
        while sizes[zone] < size:
            if self._land.work > _MOST_WORK:
                return [zone]
            chain, reached = self._chain_from(zone)
            if not chain:
                return reached
            # A zone on the way lends only a part of itself at a time, and so keeps its shape.
            amounts = [size - sizes[zone], *(max(1, sizes[each] // 4) for each in chain[1:-1])]
            if (source := chain[-1]) != EMPTY:
                amounts.append(sizes[source] - self._keeps[source])
            self._pass_along(chain, min(amounts))
        return []

    def _chain_from(self, zone: int) -> tuple[list[int], list[int]]:
        """Neighbours from the zone to a spare plot; or else none, and all the zones that were reached."""
        self._checkpoint()
        passes_to = self._search(zone)
        chain = [next(reversed(passes_to))]
        if chain == [zone] or not self._has_spare(chain[0]):
            return [], list(passes_to)
        while chain[-1] != zone:
            chain.append(passes_to[chain[-1]])
        return chain[::-1], []

    def _has_spare(self, zone: int) -> bool:
        return zone == EMPTY or self._land.sizes[zone] > self._keeps[zone]

    def _count_distances(self) -> dict[int, int]:
        borders = self._land.borders
        queue = [zone for zone in self._keeps if self._has_spare(zone) or EMPTY in borders[zone]]
        distances = dict.fromkeys([EMPTY, *queue], 0)
        for giver in queue:
            for taker in borders[giver]:
                if taker not in distances and (taker, giver) not in self._blocked:
                    distances[taker] = distances[giver] + 1
                    queue.append(taker)
        return distances

    def _search(self, zone: int) -> dict[int, int]:
        """Through the neighbours, up to the first with a spare plot. For each, the one that it passes to."""
        if self._visits - self._visits_at_count > len(self._keeps):
            self.distances, self._visits_at_count = self._count_distances(), self._visits
        passes_to, queue = {zone: zone}, [(0, 0, zone)]
        while queue:
            _, links, taker = heappop(queue)
            self._visits += 1
            for giver in self._land.borders[taker]:
                if giver not in passes_to and (taker, giver) not in self._blocked:
                    passes_to[giver] = taker
                    if self._has_spare(giver):
                        return passes_to
                    # The way still to go counts double, or all chains of equal length would be tried.
                    heappush(queue, (links + 2 * self.distances.get(giver, len(self._keeps)), links + 1, giver))
        return passes_to

    def _pass_along(self, chain: list[int], amount: int) -> None:
        """Each takes from the next, so only the ends change in size. Either plots move, or a border is blocked."""
        moves: list[tuple[list[int], int, int]] = []
        links = deque(pairwise(chain))
        while links:
            taker, giver = links.popleft()
            moved = self._land.hand_over(giver, taker, amount)
            if len(moved) == amount or (moved and not moves):
                amount = len(moved)
                moves.append((moved, taker, giver))
                continue
            if not moved:
                self._blocked.add((taker, giver))
            # Among tiny zones most chains break. It is much quicker to go on from the break than to start again.
            may_go_on = moves and amount == 1 and self._visits < _VISITS_A_ZONE * len(self._keeps)
            if may_go_on and (links := deque(pairwise(self._chain_from(taker)[0]))):
                continue
            for move in reversed([*moves, (moved, taker, giver)]):
                self._land.assign(*move)
            if moves and amount > 1:
                self._pass_along(chain, max(1, len(moved)))
            else:
                self._blocked.add((chain[0], chain[1]))
            return
