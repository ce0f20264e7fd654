"""Builds the count of the deals whose storm totals lie in a window.

Regions with the same storms form an area. Areas that share no bound storm multiply. Where storms are
tied together by a shared area, each way to fill that area is a case, which leaves narrower bounds for
the rest. Equal sub-questions are built once, across cases and across windows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod

from engine.tokens.boards.board import Region, best_cut, linked_groups
from engine.tokens.counting.keys import KeySet, Span
from engine.tokens.counting.nodes import Nodes
from engine.tokens.counting.room import areas_of
from engine.tokens.counting.tallies import IMPOSSIBLE, Node
from engine.tokens.counting.work import Work
from engine.tokens.profiles.profile import COMBINED
from engine.tokens.settings import TokenSettings

# A measure is the token kinds whose sum must be balanced. A window has a span for each measure.
Window = tuple[Span, ...]
Bounds = tuple[tuple[str, Window], ...]  # by storm


@dataclass(frozen=True, eq=False)
class Area:
    storms: frozenset[str]
    node: Node
    spaces: int
    room: tuple[int, ...]  # by measure


Areas = tuple[Area, ...]


class DealCount:
    """The nodes for one request. Keys cover every smaller request too."""

    def __init__(self, settings: TokenSettings, work: Work | None = None) -> None:
        self.settings = settings
        self.nodes = Nodes(settings, work or Work())
        self._is_combined = settings.profile.balance == COMBINED
        self.measures = (settings.kinds,) if self._is_combined else tuple((kind,) for kind in settings.kinds)
        self.table = self.nodes.table
        # Empty if the request is larger than the board.
        self._only_target = self.table.between(*((count, count) for count in settings.counts))
        self._solved: dict[tuple[Areas, Bounds], Node] = {}
        self._linked: dict[tuple[Areas, Bounds], Node] = {}
        self._rooms: dict[tuple[Areas, str], list[int]] = {}
        self.areas = tuple(self._area(*area) for area in areas_of(settings).items())
        extents = {frozenset(area for area in self.areas if storm in area.storms) for storm in settings.board.storms}
        # A storm that lies wholly inside another adds no room for tokens.
        self._outer_extents = [extent for extent in extents if not any(extent < other for other in extents)]
        self._fewest_spaces = min((sum(area.spaces for area in extent) for extent in extents), default=0)

    def measured(self, key: int) -> tuple[int, ...]:
        """A key's tokens, by measure."""
        counts = self.table.counts(key)
        return (sum(counts),) if self._is_combined else counts

    def spans(self, measure: int, *, any_count: bool = False) -> list[Span]:
        """Spans as wide as the storm difference that together hold every legal deal, lowest first.

        A deal belongs to the span that starts at its lowest storm total, or else to the last.
        """
        wanted = sum(self.settings.counts[kind] for kind in self.measures[measure])
        difference = self.settings.storm_difference
        rooms = [self._room(self.areas, storm)[measure] for storm in self.settings.board.storms] or [0]
        deepest_overlap = max(len(area.storms) for area in self.areas)
        separate_groups = len(linked_groups(area.storms for area in self.areas)) or 1
        highest_lowest = min(*rooms, wanted * deepest_overlap // len(rooms), wanted // separate_groups)
        last = max(0, min(highest_lowest, max(rooms) - difference))
        calm_room = sum(area.room[measure] for area in self.areas if not area.storms)
        outer_rooms = [sum(area.room[measure] for area in extent) for extent in self._outer_extents]
        return [
            (lowest, lowest + difference)
            for lowest in range(last + 1)
            if any_count or calm_room + sum(min(room, lowest + difference) for room in outer_rooms) >= wanted
        ]

    def windows(self, *, any_count: bool = False) -> list[Window]:
        spans = [self.spans(measure, any_count=any_count) for measure in range(len(self.measures))]
        self.nodes.work.expect(prod(map(len, spans)) * 20_000)
        return list(product(*spans))

    def deals(self, window: Window | None, *, any_count: bool = False, but: Bounds = ()) -> Node:
        """The deals with every storm in the window, or with no balance at all for None.

        `any_count` takes in every smaller request too. `but` gives some storms a window of their own.
        """
        self.nodes.work.spend(2000)
        if window and not self._has_spaces_for(window, 0 if any_count else sum(self.settings.counts)):
            return IMPOSSIBLE
        bounds = (dict.fromkeys(self.settings.board.storms, window) if window else {}) | dict(but)
        parts = self._parts(self.areas, tuple(bounds.items()))
        return self.nodes.multiply_within(parts, self.table.all if any_count else self._only_target)

    def is_possible(self) -> bool:
        return bool(self.deals(None).support) and any(self.deals(window).support for window in self.windows())

    def possible_counts(self) -> list[tuple[int, ...]]:
        """Every request up to this one that can be met."""
        keys: set[int] = set()
        for window in self.windows(any_count=True):
            keys.update(self.deals(window, any_count=True).key_list)
        return [self.table.counts(key) for key in sorted(keys)]

    def _has_spaces_for(self, window: Window, tokens: int) -> bool:
        """A quick look that rules out most windows of a crowded board."""
        lowest, highest = map(sum, zip(*window, strict=True))
        room = sum(min(highest, sum(area.spaces for area in extent)) for extent in self._outer_extents)
        room += sum(area.spaces for area in self.areas if not area.storms)
        return lowest <= self._fewest_spaces and tokens <= room

    def _keys_in(self, window: Window) -> KeySet:
        return self.table.totalling(*window) if self._is_combined else self.table.between(*window)

    def _area(self, storms: tuple[str, ...], regions: list[Region]) -> Area:
        parts = [(self.nodes.region(region, self.settings.kinds), region.spaces) for region in regions]
        bounds = [self.nodes.bounds[region.code] for region in regions]
        room = tuple(
            sum(min(each.in_all[1], sum(each.by_kind[kind][1] for kind in kinds)) for each in bounds)
            for kinds in self.measures
        )
        return Area(frozenset(storms), self.nodes.multiply_all(parts), sum(spaces for _, spaces in parts), room)

    def _room(self, areas: Areas, storm: str) -> list[int]:
        if (areas, storm) not in self._rooms:
            self._rooms[areas, storm] = [
                min(
                    sum(area.room[measure] for area in areas if storm in area.storms),
                    sum(self.nodes.most[kind] for kind in kinds),
                )
                for measure, kinds in enumerate(self.measures)
            ]
        return self._rooms[areas, storm]

    def _parts(self, areas: Areas, bounds: Bounds) -> list[tuple[Node, int]]:
        """Independent nodes, each with its number of spaces, whose product is these areas within these bounds."""
        binding: dict[str, Window] = {}
        for storm, window in bounds:
            rooms = self._room(areas, storm)
            clipped = tuple((max(low, 0), min(high, room)) for (low, high), room in zip(window, rooms, strict=True))
            if any(low > high for low, high in clipped):
                return [(IMPOSSIBLE, 0)]
            if any(span != (0, room) for span, room in zip(clipped, rooms, strict=True)):
                binding[storm] = clipped
        parts = [(area.node, area.spaces) for area in areas if area.storms.isdisjoint(binding)]
        for storms in linked_groups(area.storms.intersection(binding) for area in areas):
            members = tuple(area for area in areas if area.storms & storms)
            node = self._linked_node(members, tuple(item for item in binding.items() if item[0] in storms))
            if not node.support:
                return [(IMPOSSIBLE, 0)]
            parts.append((node, min(sum(area.spaces for area in members), _most_tokens(storms, binding))))
        return parts

    def _linked_node(self, areas: Areas, bounds: Bounds) -> Node:
        if (areas, bounds) not in self._linked:
            if len(bounds) == 1:
                unbound = self.nodes.multiply_all([(area.node, area.spaces) for area in areas])
                node: Node = self.nodes.restricted(unbound, self._keys_in(bounds[0][1]))
            else:
                links = {area: area.storms.intersection(dict(bounds)) for area in areas}
                links = {area: storms for area, storms in links.items() if len(storms) > 1}
                shared = list(links)[best_cut(list(links.values()))]
                node = self.nodes.cases(shared.node, list(self._rests(shared, areas, bounds)))
            self._linked[areas, bounds] = node if node.support else IMPOSSIBLE
        return self._linked[areas, bounds]

    def _rests(self, shared: Area, areas: Areas, bounds: Bounds) -> Iterator[Node]:
        rest = tuple(area for area in areas if area is not shared)
        for key in shared.node.key_list:
            taken = self.measured(key)
            left_over = tuple(
                (storm, tuple((low - used, high - used) for (low, high), used in zip(window, taken, strict=True)))
                if storm in shared.storms
                else (storm, window)
                for storm, window in bounds
            )
            if (rest, left_over) not in self._solved:
                self._solved[rest, left_over] = self.nodes.multiply_all(self._parts(rest, left_over))
            yield self._solved[rest, left_over]


def _most_tokens(storms: frozenset[str], binding: dict[str, Window]) -> int:
    return sum(high - low for storm in storms for low, high in binding[storm])
