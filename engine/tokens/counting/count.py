"""Builds the count of the deals whose group totals lie in a window, and finds the windows that a request needs."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod

from engine.tokens.counting.areas import (
    FREE,
    Amounts,
    Area,
    AreaCache,
    Cluster,
    GroupWindow,
    Patch,
    Piece,
    Window,
    linked_clusters,
)
from engine.tokens.counting.budget import Budget
from engine.tokens.counting.nodes import Nodes, halves
from engine.tokens.counting.room import areas_of, asked, need
from engine.tokens.counting.tallies import IMPOSSIBLE, Node
from engine.tokens.games.game import Region, spaces_in
from engine.tokens.profiles.profile import COMBINED
from engine.tokens.settings import DealSettings, Span

# What the parts of the work cost, as measured.
_STEPS_A_LOOK = 5000
_STEPS_A_GROUP = 8000


class DealCount:
    """The nodes for one request. Keys cover every smaller request too."""

    def __init__(self, settings: DealSettings, budget: Budget) -> None:
        self.settings, self.budget = settings, budget
        self.nodes = Nodes(settings, self.budget)
        is_combined = settings.profile.balance == COMBINED
        self.measures = (settings.type_indexes,) if is_combined else tuple((index,) for index in settings.type_indexes)
        self.cache = AreaCache(self.nodes, self.measures)
        self._wanted = [asked(settings, indexes) for indexes in self.measures]
        # Empty if the request is larger than the board.
        self._only_target = self.nodes.table.between(*((count, count) for count in settings.counts))
        self.areas = tuple(self._area(*area) for area in areas_of(settings).items())
        self._board = Patch(self.cache, self.areas, settings.game.groups)
        extents = {frozenset(area for area in self.areas if group in area.groups) for group in settings.game.groups}
        # A group that lies wholly inside another adds no room for tokens.
        self._outer_extents = [extent for extent in extents if not any(extent < other for other in extents)]
        self._outer_spaces = [sum(area.spaces for area in extent) for extent in self._outer_extents]
        self._fewest_spaces = min((sum(area.spaces for area in extent) for extent in extents), default=0)
        # A token counts again for each further group of its region.
        self._recounted_spaces = sum((len(area.groups) - 1) * area.spaces for area in self.areas if area.groups)
        self._ungrouped_spaces = sum(area.spaces for area in self.areas if not area.groups)

    def spans(self, measure: int) -> list[Span]:
        """Spans as wide as the group difference that together hold every legal deal, lowest first.

        A deal belongs to the span that starts at its lowest group total, or else to the last.
        """
        settings, game = self.settings, self.settings.game
        wanted, difference = self._wanted[measure], settings.widest_gap
        rooms = [room[measure] for room in self._board.rooms] or [0]
        deepest_overlap = max(len(area.groups) for area in self.areas)
        separate_clusters = len(linked_clusters(area.groups for area in self.areas)) or 1
        highest_lowest = min(*rooms, wanted * deepest_overlap // len(rooms), wanted // separate_clusters)
        last = max(0, min(highest_lowest, max(rooms) - difference))
        needs = (need(settings, game.regions_of(group), self.measures[measure]) for group in game.groups)
        first = max(0, max(needs, default=0) - difference) if settings.ranges else 0
        ungrouped_room = sum(area.room[measure] for area in self.areas if not area.groups)
        outer_rooms = [sum(area.room[measure] for area in extent) for extent in self._outer_extents]
        return [
            (lowest, lowest + difference)
            for lowest in range(first, last + 1)
            if ungrouped_room + sum(min(room, lowest + difference) for room in outer_rooms) >= wanted
        ]

    def windows(self, spans: Sequence[Sequence[Span]] | None = None) -> list[Window]:
        """Each way to take a span for every measure, less those that plainly hold no deal."""
        if spans is None:
            spans = [self.spans(measure) for measure in range(len(self.measures))]
        self.budget.expect(prod(map(len, spans)) * _STEPS_A_LOOK)
        return [window for window in product(*spans) if self._has_spaces_for(window)]

    def deals(self, window: Window | None, *, but: Mapping[str, Window] | None = None) -> Node:
        """The deals with every group in the window, or with no balance at all for None.

        `but` gives some groups a window of their own.
        """
        groups = self.settings.game.groups
        self.budget.spend(_STEPS_A_GROUP * (len(groups) + 1))
        given = ((but or {}).get(group, window) for group in groups)
        windows = tuple(map(self._group_window, given, self._board.rooms))
        if any(low > high for each in windows for low, high in each):
            return IMPOSSIBLE
        pieces = self._board.pieces(windows)
        sides = []
        for half in halves([(piece, piece[0].size(piece[1])) for piece in pieces]):
            if len(half) == 1:
                # Only here, next to the root, can cases be left out with no change to the order of any sum.
                cluster, own = half[0][0]
                side = cluster.node(own, self._left_for(cluster, pieces))
            else:
                side = self.cache.multiplied([piece for piece, _ in half])
            if not side.support:
                return IMPOSSIBLE
            sides.append(side)
        return self.nodes.product(sides[0], sides[1], self._only_target)

    def roots(self, windows: Sequence[Window], end: float) -> dict[Window, Node]:
        """The deals of each window that has any, in the same order. The progress moves on to `end`."""
        roots = {window: self.deals(window) for window in self.budget.through(windows, end)}
        return {window: roots[window] for window in windows if roots[window].support}

    def _left_for(self, cluster: Cluster, pieces: Sequence[Piece]) -> Window:
        """How many of the request's tokens one cluster must hold, given what the others can."""
        spans = []
        for measure, wanted in enumerate(self._wanted):
            others = [other.holds(windows, measure) for other, windows in pieces if other is not cluster]
            spans.append((wanted - sum(most for _, most in others), wanted - sum(fewest for fewest, _ in others)))
        return tuple(spans)

    def _has_spaces_for(self, window: Window) -> bool:
        """A quick look that rules out most windows of a crowded board."""
        lowest, highest = map(sum, zip(*window, strict=True))
        room = self._ungrouped_spaces + sum(min(highest, spaces) for spaces in self._outer_spaces)
        has_enough = lowest * len(self.settings.game.groups) <= sum(self._wanted) + self._recounted_spaces
        return has_enough and lowest <= self._fewest_spaces and sum(self._wanted) <= room

    def _area(self, groups: tuple[str, ...], regions: list[Region]) -> Area:
        parts = [(self.nodes.region(region, self.settings.type_indexes), region.spaces) for region in regions]
        bounds = [self.nodes.bounds[region.code] for region in regions]
        room = tuple(sum(each.room(indexes) for each in bounds) for indexes in self.measures)
        return Area(frozenset(groups), self.nodes.multiply_all(parts), spaces_in(regions), room)

    def _group_window(self, window: Window | None, room: Amounts) -> GroupWindow:
        if window is None:
            return FREE
        clipped = tuple((low, min(high, most)) for (low, high), most in zip(window, room, strict=True))
        return self.cache.group_windows([clipped], room)[0]
