"""Makes the nodes of one request, each once, and charges for them."""

from collections.abc import Sequence

from engine.progress import Progress, checkpoint
from engine.tokens.boards.board import Region
from engine.tokens.counting.keys import KeySet, KeyTable
from engine.tokens.counting.room import Kinds, tightened_bounds
from engine.tokens.counting.tallies import NO_TOKENS, Cases, Join, Node, Product, Terms, joins_under
from engine.tokens.counting.work import Work
from engine.tokens.settings import TokenSettings

# A node and its size, which decides where it goes in a product of many.
Part = tuple[Node, int]

_STEPS_A_NODE = 20_000
_MOST_TABLES_KEPT = 200


class Nodes:
    def __init__(self, settings: TokenSettings, work: Work) -> None:
        self.settings, self.work = settings, work
        self.most = [min(count, settings.board.spaces) for count in settings.counts]
        work.expect(0, KeyTable.bytes_for(self.most) * _MOST_TABLES_KEPT)
        self.table = KeyTable(*self.most)
        self.target = self.table.key(*settings.counts)
        self.bounds = tightened_bounds(settings)
        self.regions: dict[Node, Region] = {}
        self._products: dict[tuple[Node, Node], Node] = {}
        self._spaces: dict[tuple[int, tuple[float, ...]], Node] = {}

    def region(self, region: Region, kinds: Kinds) -> Node:
        """The ways to fill a region with tokens of these kinds."""
        bounds = self.bounds[region.code]
        weights = tuple(
            each[region.code] if kind in kinds and bounds.by_kind[kind][1] else 0.0
            for kind, each in enumerate(self.settings.weights)
        )
        allowed = self.table.between(*bounds.by_kind, in_all=bounds.in_all)
        node = self.restricted(self._spaces_node(region.spaces, weights), allowed)
        self.regions[node] = region
        return node

    def product(self, left: Node, right: Node, allowed: KeySet) -> Node:
        self.work.spend(_STEPS_A_NODE + left.support.steps_to_add(right.support), allowed.bytes)
        return Product(left, right, allowed)

    def restricted(self, node: Node, allowed: KeySet) -> Node:
        """The node's terms whose keys are allowed."""
        return self.product(node, NO_TOKENS, allowed)

    def cases(self, part: Node, rests: Sequence[Node]) -> Node:
        self.work.spend(len(rests) * (_STEPS_A_NODE + self.table.all.bytes), self.table.all.bytes)
        return Cases(part, rests, self.table.all)

    def multiply(self, left: Node, right: Node) -> Node:
        if (left, right) not in self._products:
            self._products[left, right] = self.product(left, right, self.table.all)
        return self._products[left, right]

    def multiply_all(self, parts: Sequence[Part]) -> Node:
        if len(parts) <= 1:
            return parts[0][0] if parts else NO_TOKENS
        return self.multiply(*map(self.multiply_all, halves(parts)))

    def multiply_within(self, parts: Sequence[Part], allowed: KeySet) -> Node:
        left, right = map(self.multiply_all, halves(parts))
        return self.product(left, right, allowed)

    def weigh(self, roots: Sequence[Node], progress: Progress) -> list[Join]:
        """Work out the tallies of the roots and of all below them."""
        joins = joins_under(roots)
        for done, join in enumerate(joins):
            if not hasattr(join, "tally"):
                join.count(checkpoint(progress, done / len(joins)))
        return joins

    def _spaces_node(self, spaces: int, weights: tuple[float, ...]) -> Node:
        if (spaces, weights) not in self._spaces:
            if spaces == 1:
                kinds = self.settings.kinds
                terms = {self.table.key(*(int(each == kind) for each in kinds)): weights[kind] for kind in kinds}
                node: Node = Terms(
                    {0: 1.0} | {key: weight for key, weight in terms.items() if weight and key in self.table.all}
                )
            else:
                half = spaces // 2
                node = self.multiply(self._spaces_node(half, weights), self._spaces_node(spaces - half, weights))
            self._spaces[spaces, weights] = node
        return self._spaces[spaces, weights]


def halves(parts: Sequence[Part]) -> tuple[list[Part], list[Part]]:
    """Two halves of about equal size, which keeps the products below them small."""
    first: list[Part] = []
    second: list[Part] = []
    lead = 0
    for part in sorted(parts, key=lambda part: -part[1]):
        if (lead, len(first)) <= (0, len(second)):
            first.append(part)
            lead += part[1]
        else:
            second.append(part)
            lead -= part[1]
    return first, second
