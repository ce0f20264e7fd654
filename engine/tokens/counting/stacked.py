"""The count and the draw of a stacked profile, which keeps each type to a few groups and balances none."""

from engine.progress import Progress
from engine.seeds import Stream
from engine.tokens.counting.budget import Budget
from engine.tokens.counting.dealer import COUNT, Dealer, Drawn, descend, tokens_by_region
from engine.tokens.counting.nodes import Nodes, Part
from engine.tokens.counting.picks import Pick, Picks
from engine.tokens.counting.room import TypeIndexes, areas_of
from engine.tokens.counting.tallies import IMPOSSIBLE, Node
from engine.tokens.profiles.profile import Spread
from engine.tokens.settings import DealSettings

# Areas, by their place, each with the types that may stand there.
Opened = tuple[tuple[int, TypeIndexes], ...]

_STEPS_A_PICK = 40_000


class StackedCount:
    """The nodes for every pick of one request. Picks share the nodes of the areas that they treat alike."""

    def __init__(self, settings: DealSettings, spread: Spread, budget: Budget) -> None:
        self.settings = settings
        self.nodes = Nodes(settings, budget)
        self.picks = Picks(settings, spread, budget)
        self._areas = [(self.picks.bits_of(groups), regions) for groups, regions in areas_of(settings).items()]
        self._parts: dict[tuple[int, TypeIndexes], Part] = {}
        self._clusters: dict[tuple[TypeIndexes, Opened], Node] = {}

    def is_possible(self) -> bool:
        return self.picks.find_any(lambda pick: bool(self.factors(pick)))

    def factors(self, pick: Pick) -> list[Node]:
        """The deals of a pick, as a node with one key for each cluster of types that compete for spaces.

        Empty if the pick has no legal deal.
        """
        self.nodes.budget.spend(_STEPS_A_PICK)
        clusters: dict[int, TypeIndexes] = {index: (index,) for index in self.settings.type_indexes}
        opened = []
        for place, (groups, _) in enumerate(self._areas):
            indexes = tuple(index for index, own in enumerate(pick) if own & groups)
            if not self._part(place, indexes)[0].support:
                return []
            if indexes:
                opened.append((place, indexes))
            if len(indexes) > 1:
                joined = tuple(sorted({other for index in indexes for other in clusters[index]}))
                clusters.update(dict.fromkeys(joined, joined))
        factors = [
            self._cluster(cluster, tuple(area for area in opened if area[1][0] in cluster))
            for cluster in dict.fromkeys(clusters.values())
        ]
        return factors if all(factor.support for factor in factors) else []

    def _part(self, place: int, indexes: TypeIndexes) -> Part:
        if (place, indexes) not in self._parts:
            parts = [(self.nodes.region(region, indexes), region.spaces) for region in self._areas[place][1]]
            self._parts[place, indexes] = self.nodes.multiply_all(parts), sum(spaces for _, spaces in parts)
        return self._parts[place, indexes]

    def _cluster(self, indexes: TypeIndexes, opened: Opened) -> Node:
        if (indexes, opened) not in self._clusters:
            counts = (count if index in indexes else 0 for index, count in enumerate(self.settings.counts))
            target = self.nodes.table.between(*((count, count) for count in counts))
            node = self.nodes.multiply_within([self._part(*area) for area in opened], target)
            self._clusters[indexes, opened] = node if node.support else IMPOSSIBLE
        return self._clusters[indexes, opened]


class StackedDealer:
    method = COUNT

    def __init__(self, settings: DealSettings, spread: Spread, budget: Budget) -> None:
        self._count = StackedCount(settings, spread, budget)
        self.is_possible = self._count.is_possible()
        budget.finish()

    def forced(self, progress: Progress) -> list[tuple[str, TypeIndexes]]:
        """With no balance, no group has to get a token."""
        return []

    def draw(self, stream: Stream, progress: Progress) -> Drawn:
        count = self._count
        while not ((pick := count.picks.propose(stream)) and (factors := count.factors(pick))):
            progress(0)
        count.nodes.weigh(factors, progress)
        regions = descend([(factor, factor.support.lowest) for factor in factors], count.nodes.regions, stream)
        return Drawn(tokens_by_region(count.nodes, regions), tuple(map(count.picks.names_of, pick)))


def new_dealer(settings: DealSettings, budget: Budget) -> Dealer | StackedDealer:
    spread = settings.profile.spread
    return StackedDealer(settings, spread, budget) if spread else Dealer(settings, budget)
