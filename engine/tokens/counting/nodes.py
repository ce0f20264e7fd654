"""Makes the nodes of one request, each once, and charges their cost to its budget."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from engine.progress import Progress, no_progress, portion
from engine.tokens.counting.budget import STEPS_A_REPORT, Budget
from engine.tokens.counting.keys import KeySet, KeyTable
from engine.tokens.counting.room import TypeIndexes, tightened_bounds
from engine.tokens.counting.tallies import Cases, Join, Node, Product, Terms, unweighed_joins
from engine.tokens.games.game import Region
from engine.tokens.settings import DealSettings

# A node and its size, which decides where it goes in a product of many.
Part = tuple[Node, int]
T = TypeVar("T")

# A product is summed so many pairs at a time. That decides its rounding, so changing these could change a seed's deal.
_PAIRS_A_STEP, _PAIRS_A_STEP_OF_MANY_TYPES = 250_000, 4_000_000

# What the parts of the work cost, as measured.
_STEPS_A_NODE, _STEPS_TO_WEIGH_A_NODE = 12_000, 10_000
_STEPS_A_PAIR, _STEPS_A_RUN, _STEPS_A_KEY, _STEPS_A_ROW = 2, 5, 15, 50
_BYTES_A_NODE, _BYTES_A_KEY = 700, 40
# Past these sizes a product is worth a closer estimate, and a chance to cancel.
_MANY_BYTES, _MANY_PAIRS, _MANY_STEPS = 1000, 200_000, 20_000_000
# A table must leave room for this many sets of its size.
_MOST_TABLES_KEPT = 200


class Nodes:
    def __init__(self, settings: DealSettings, budget: Budget) -> None:
        self.settings, self.budget = settings, budget
        self.most = [min(count, settings.game.spaces) for count in settings.counts]
        budget.expect(0, kept_bytes=KeyTable.bytes_for(self.most) * _MOST_TABLES_KEPT)
        self.table = KeyTable(*self.most)
        self.target = self.table.key(*settings.counts)
        self.bounds = tightened_bounds(settings)
        self.regions: dict[Node, Region] = {}
        self._no_tokens = Terms({0: 1.0})
        self._pairs_a_step = _PAIRS_A_STEP if len(settings.types) <= 2 else _PAIRS_A_STEP_OF_MANY_TYPES
        self._products: dict[tuple[Node, Node], Node] = {}
        self._spaces: dict[tuple[int, tuple[float, ...]], Node] = {}

    def region(self, region: Region, indexes: TypeIndexes) -> Node:
        """The ways to fill a region with tokens of these types."""
        bounds = self.bounds[region.code]
        weights = tuple(
            each[region.code] if index in indexes and bounds.by_type[index][1] else 0.0
            for index, each in enumerate(self.settings.weights)
        )
        allowed = self.table.between(*bounds.by_type, in_all=bounds.in_all)
        node = self.restricted(self._spaces_node(region.spaces, weights), allowed)
        self.regions[node] = region
        return node

    def product(self, left: Node, right: Node, allowed: KeySet) -> Node:
        lefts, rights = left.support, right.support
        steps, width = allowed.bytes // 4, lefts.bytes + rights.bytes
        if width > _MANY_BYTES:
            steps += lefts.shifts_to_add(rights, allowed) * width // 3
            self.budget.expect(steps)
        if steps > _MANY_STEPS:
            # Finding the keys can take many seconds. This much of the arithmetic is known without them.
            self.budget.expect(steps, lefts.pairs_with(rights, allowed) * _STEPS_A_PAIR * self.budget.passes)
        keys = lefts.plus(rights, allowed, self.budget.report if steps > _MANY_STEPS else None)
        node = Product(left, right, keys, self._pairs_a_step)
        return self._charged(node, steps, _steps_to_multiply(lefts, rights, keys))

    def restricted(self, node: Node, allowed: KeySet) -> Node:
        """The node's terms whose keys are allowed."""
        return self.product(node, self._no_tokens, allowed)

    def cases(self, part: Node, places: list[int], keys: list[int], rests: list[Node]) -> Node:
        node = Cases(part, places, keys, rests, self.table.all)
        terms = sum([rest.support.size for rest in rests])
        arithmetic = terms * _STEPS_A_RUN + len(rests) * (_STEPS_A_ROW + node.support.size // 2)
        return self._charged(node, len(rests) * node.support.bytes, arithmetic)

    def _charged(self, join: Join, building: int, arithmetic: int) -> Join:
        keys = join.support
        listing = keys.bytes + _STEPS_A_KEY * keys.size
        join.steps = _STEPS_TO_WEIGH_A_NODE + arithmetic + listing if keys.size else 0
        kept_bytes = _BYTES_A_NODE + keys.bytes + _BYTES_A_KEY * keys.size
        self.budget.spend(_STEPS_A_NODE + building + listing, join.steps, kept_bytes)
        return join

    def multiply(self, left: Node, right: Node) -> Node:
        if (left, right) not in self._products:
            self._products[left, right] = self.product(left, right, self.table.all)
        return self._products[left, right]

    def multiply_all(self, parts: Sequence[Part]) -> Node:
        if len(parts) <= 1:
            return parts[0][0] if parts else self._no_tokens
        if len(parts) == 2:
            (one, size), (other, other_size) = parts
            return self.multiply(one, other) if size >= other_size else self.multiply(other, one)
        return self.multiply(*map(self.multiply_all, halves(parts)))

    def multiply_within(self, parts: Sequence[Part], allowed: KeySet) -> Node:
        left, right = map(self.multiply_all, halves(parts))
        return self.product(left, right, allowed)

    def weigh(self, roots: Sequence[Node], progress: Progress) -> list[Join]:
        """Work out the tallies of the roots and of all below them. Returns the joins that had none, children first."""
        joins = unweighed_joins(roots)
        self.budget.pay(sum(join.steps for join in joins))
        for join, report in paced(joins, progress):
            join.weigh(report)
        return joins

    def _spaces_node(self, spaces: int, weights: tuple[float, ...]) -> Node:
        if (spaces, weights) not in self._spaces:
            if spaces == 1:
                indexes = self.settings.type_indexes
                terms = {self.table.key(*(int(each == index) for each in indexes)): weights[index] for index in indexes}
                node: Node = Terms(
                    {0: 1.0} | {key: weight for key, weight in terms.items() if weight and key in self.table.all}
                )
            else:
                half = spaces // 2
                node = self.multiply(self._spaces_node(half, weights), self._spaces_node(spaces - half, weights))
            self._spaces[spaces, weights] = node
        return self._spaces[spaces, weights]


def paced(joins: Sequence[Join], progress: Progress) -> Iterator[tuple[Join, Progress]]:
    """Each join with its own portion of the progress, by what it costs."""
    done = reported = 0
    total = sum(join.steps for join in joins)
    for join in joins:
        start, done = done, done + join.steps
        if done - reported < STEPS_A_REPORT:
            yield join, no_progress
        else:
            progress(start / total)
            reported = done
            yield join, portion(progress, start / total, done / total)


def _steps_to_multiply(lefts: KeySet, rights: KeySet, sums: KeySet) -> int:
    pairs = lefts.size * min(rights.size, sums.size)
    if pairs < _MANY_PAIRS or sums.size == 1:
        return pairs * _STEPS_A_PAIR + lefts.size * _STEPS_A_ROW
    runs = len(rights.runs()) + len(sums.runs()) * min(rights.bytes, sums.bytes) // sums.bytes
    return lefts.pairs_with(rights, sums) * _STEPS_A_PAIR + lefts.size * (runs * _STEPS_A_RUN + _STEPS_A_ROW)


def halves(parts: Sequence[tuple[T, int]]) -> tuple[list[tuple[T, int]], list[tuple[T, int]]]:
    """Two halves of about equal size, which keeps the products below them small."""
    first: list[tuple[T, int]] = []
    second: list[tuple[T, int]] = []
    lead = 0
    for part in sorted(parts, key=lambda part: -part[1]):
        if (lead, len(first)) <= (0, len(second)):
            first.append(part)
            lead += part[1]
        else:
            second.append(part)
            lead -= part[1]
    return first, second
