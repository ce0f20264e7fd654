"""The count and the draw of a stacked profile, which keeps each type to a few storms and balances none."""

from engine.progress import Progress
from engine.seeds import Stream
from engine.tokens.counting.budget import Work
from engine.tokens.counting.dealer import Dealer, Drawn, descend, tokens_by_region
from engine.tokens.counting.nodes import Nodes, Part
from engine.tokens.counting.picks import Pick, Picks
from engine.tokens.counting.room import Kinds, areas_of
from engine.tokens.counting.tallies import IMPOSSIBLE, Node
from engine.tokens.profiles.profile import Spread
from engine.tokens.settings import TokenSettings

# Areas, by their place, each with the kinds that may stand there.
Opened = tuple[tuple[int, Kinds], ...]

_STEPS_A_PICK = 40_000


class StackedCount:
    """The nodes for every pick of one request. Picks share the nodes of the areas that they treat alike."""

    def __init__(self, settings: TokenSettings, spread: Spread, work: Work) -> None:
        self.settings = settings
        self.nodes = Nodes(settings, work)
        self.picks = Picks(settings, spread, work)
        self._areas = [(self.picks.bits_of(storms), regions) for storms, regions in areas_of(settings).items()]
        self._parts: dict[tuple[int, Kinds], Part] = {}
        self._clusters: dict[tuple[Kinds, Opened], Node] = {}

    def is_possible(self) -> bool:
        return self.picks.find_any(lambda pick: bool(self.factors(pick)))

    def factors(self, pick: Pick) -> list[Node]:
        """The deals of a pick, as a node with one key for each cluster of types that compete for spaces.

        Empty if the pick has no legal deal.
        """
        self.nodes.work.spend(_STEPS_A_PICK)
        clusters: dict[int, Kinds] = {kind: (kind,) for kind in self.settings.kinds}
        opened = []
        for place, (storms, _) in enumerate(self._areas):
            kinds = tuple(kind for kind, own in enumerate(pick) if own & storms)
            if not self._part(place, kinds)[0].support:
                return []
            if kinds:
                opened.append((place, kinds))
            if len(kinds) > 1:
                joined = tuple(sorted({other for kind in kinds for other in clusters[kind]}))
                clusters.update(dict.fromkeys(joined, joined))
        factors = [
            self._cluster(cluster, tuple(area for area in opened if area[1][0] in cluster))
            for cluster in dict.fromkeys(clusters.values())
        ]
        return factors if all(factor.support for factor in factors) else []

    def _part(self, place: int, kinds: Kinds) -> Part:
        if (place, kinds) not in self._parts:
            parts = [(self.nodes.region(region, kinds), region.spaces) for region in self._areas[place][1]]
            self._parts[place, kinds] = self.nodes.multiply_all(parts), sum(spaces for _, spaces in parts)
        return self._parts[place, kinds]

    def _cluster(self, kinds: Kinds, opened: Opened) -> Node:
        if (kinds, opened) not in self._clusters:
            counts = (count if kind in kinds else 0 for kind, count in enumerate(self.settings.counts))
            target = self.nodes.table.between(*((count, count) for count in counts))
            node = self.nodes.multiply_within([self._part(*area) for area in opened], target)
            self._clusters[kinds, opened] = node if node.support else IMPOSSIBLE
        return self._clusters[kinds, opened]


class StackedDealer:
    def __init__(self, settings: TokenSettings, spread: Spread, work: Work) -> None:
        self._count = StackedCount(settings, spread, work)
        self.is_possible = self._count.is_possible()
        work.finish()

    def forced(self, progress: Progress) -> list[tuple[str, Kinds]]:
        """With no balance, no storm has to get a token."""
        return []

    def draw(self, stream: Stream, progress: Progress) -> Drawn:
        count = self._count
        while not ((pick := count.picks.propose(stream)) and (factors := count.factors(pick))):
            progress(0)
        count.nodes.weigh(factors, progress)
        regions = descend([(factor, factor.support.lowest) for factor in factors], count.nodes.regions, stream)
        return Drawn(tokens_by_region(count.nodes, regions), tuple(map(count.picks.names_of, pick)))


def new_dealer(settings: TokenSettings, work: Work) -> Dealer | StackedDealer:
    spread = settings.profile.spread
    return StackedDealer(settings, spread, work) if spread else Dealer(settings, work)
