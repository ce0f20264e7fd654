"""Makes the grown zones of each type equal, to within one plot.

Each type has a level: the equal share that the limits allow. A zone below it draws plots along the shortest chain of
neighbours from empty land, or from a zone above its own level. Where no chain exists, the level falls. What the
limits allow beyond the levels goes out one plot to a zone, and whatever is still too large is trimmed.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import count

from engine.progress import Progress
from engine.zones.grid.zone_ids import Grid
from engine.zones.growth.chains import Chains
from engine.zones.growth.plan import GrowthPlan, count_types, equal_shares
from engine.zones.growth.territories import Territories

# A border that would part a zone now may do no harm once other plots have moved.
_SWEEPS = 4
# After this many, a level falls straight to its smallest zone, so that it soon ends.
_GENTLE_FALLS = 12


def even_out(plan: GrowthPlan, grid: Grid, anchors: Sequence[int], progress: Progress) -> Grid:
    return _Evening(plan, grid, anchors, progress).finished_grid()


class _Evening:
    def __init__(self, plan: GrowthPlan, grid: Grid, anchors: Sequence[int], progress: Progress) -> None:
        self._plan, self._anchors, self._progress = plan, anchors, progress
        self._type_of = {zone.id: zone.type_index for zone in plan.zones}
        self._counts, self._levels = count_types(plan.zones), plan.shares()
        self._done = 0.0
        self._land = self._territories(grid)
        # The size that each zone keeps. Other zones may take its plots beyond that.
        self._keeps: dict[int, int] = {}

    def _territories(self, grid: Grid) -> Territories:
        return Territories(self._plan.settings.shape, grid, self._type_of, self._anchors, self._checkpoint)

    def _checkpoint(self) -> None:
        self._progress(self._done)

    def finished_grid(self) -> Grid:
        self._land.smooth()
        self._settle_levels()
        is_short = self._share_the_rest()
        grid = self._land.trimmed_grid(self._keeps)
        if is_short and any(self._land.sizes[zone] > size for zone, size in self._keeps.items()):
            # Trimming has freed land that was out of reach.
            self._land = self._territories(grid)
            self._share_the_rest()
            grid = self._land.trimmed_grid(self._keeps)
        return grid

    def _settle_levels(self) -> None:
        """Ends with no zone below its level."""
        allowed = self._plan.allowed()
        for falls in count():
            self._keeps = {zone: self._levels[index] for zone, index in self._type_of.items()}
            if not (groups := self._raise_all()):
                return
            for group in groups:
                reachable = self._shared_within(group) if falls < _GENTLE_FALLS else self._smallest_within(group)
                for index, level in reachable.items():
                    if level < self._levels[index]:
                        allowed[index] = min(allowed[index], level * self._counts[index])
            self._levels = equal_shares(self._counts, allowed, self._plan.area_room)

    def _shared_within(self, group: list[int]) -> dict[int, int]:
        counts = Counter(self._type_of[zone] for zone in group)
        allowed = {index: zones * self._levels[index] for index, zones in counts.items()}
        plots = sum(min(self._land.sizes[zone], self._keeps[zone]) for zone in group)
        return equal_shares(counts, allowed, plots)

    def _smallest_within(self, group: list[int]) -> dict[int, int]:
        largest_first = sorted(group, key=lambda zone: -self._land.sizes[zone])
        return {self._type_of[zone]: self._land.sizes[zone] for zone in largest_first}

    def _raise_all(self) -> list[list[int]]:
        """Returns the groups that are cut off from every spare plot, and have a zone below its level."""
        groups: list[list[int]] = []
        for _ in range(_SWEEPS):
            chains = Chains(self._land, self._keeps, self._checkpoint)
            sizes, before = self._land.sizes, self._land.sizes.copy()
            needy = sorted((zone for zone, size in self._keeps.items() if sizes[zone] < size), key=sizes.__getitem__)
            groups, cut_off = [], set[int]()
            for number, zone in enumerate(needy):
                self._done = max(self._done, 0.9 * number / len(needy))
                if zone not in cut_off and (group := chains.raise_zone(zone, self._keeps[zone])):
                    groups.append(group)
                    cut_off.update(group)
            if not groups or sizes == before:
                break
        return groups

    def _share_the_rest(self) -> bool:
        """One plot more for as many zones as the limits allow. Returns whether some of that room went unused."""
        sizes = self._land.sizes
        self._keeps = {zone: self._levels[index] for zone, index in self._type_of.items()}
        area_room = self._plan.area_room - sum(self._keeps.values())
        allowed = self._plan.allowed()
        rooms = {index: most - self._levels[index] * self._counts[index] for index, most in allowed.items()}
        chains = Chains(self._land, self._keeps, self._checkpoint)
        cut_off = set[int]()
        turns = {zone: (size - sizes[zone], chains.distances.get(zone, 0)) for zone, size in self._keeps.items()}
        for zone in sorted(turns, key=turns.__getitem__):
            index = self._type_of[zone]
            if area_room and rooms[index] and zone not in cut_off:
                self._keeps[zone] += 1
                if group := chains.raise_zone(zone, self._keeps[zone]):
                    self._keeps[zone] -= 1
                    cut_off.update(group)
                else:
                    rooms[index] -= 1
                    area_room -= 1
        return bool(cut_off)
