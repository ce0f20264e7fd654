"""How a game's regions fall into independent parts once some groups are bound to windows.

Regions with the same groups form an area. Areas that share no bound group multiply. Where groups are
tied together by a shared area, each way to fill that area is a case, which leaves narrower windows for
the rest. Equal sub-questions are built once, across cases and across windows.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from engine.tokens.counting.keys import KeySet
from engine.tokens.counting.nodes import Nodes, Part
from engine.tokens.counting.room import TypeIndexes
from engine.tokens.counting.tallies import IMPOSSIBLE, Node
from engine.tokens.settings import Span

# A measure is the token types whose sum must be balanced. A window has a span for each measure.
Window = tuple[Span, ...]
# A window for each of some groups.
Windows = tuple["GroupWindow", ...]
Groups = tuple[str, ...]
Amounts = tuple[int, ...]  # by measure

# What the parts of the work cost, as measured.
_STEPS_A_CASE, _STEPS_A_WINDOW, _STEPS_A_QUESTION, _STEPS_A_LIST = 1500, 400, 8000, 30_000


class GroupWindow(tuple[Span, ...]):
    """One group's window. A request makes each only once, so that the many look-ups need not read its spans."""

    __slots__ = ()
    __hash__ = object.__hash__
    __eq__ = object.__eq__


# For a group that may hold whatever it has room for.
FREE = GroupWindow()


@dataclass(frozen=True, eq=False)
class Area:
    groups: frozenset[str]
    node: Node
    spaces: int
    room: Amounts


Areas = tuple[Area, ...]


class Fillings(NamedTuple):
    """Ways to fill a shared area, in the order of their keys."""

    places: list[int]  # among all of the area's keys
    keys: list[int]
    taken: list[list[int]]  # by measure


class AreaCache:
    """What the patches and clusters of one request share, each worked out once."""

    def __init__(self, nodes: Nodes, measures: Sequence[TypeIndexes]) -> None:
        self.nodes, self.measures = nodes, measures
        self._group_windows: dict[Window, GroupWindow] = {}
        self._clusters: dict[tuple[Areas, Groups], Cluster] = {}
        self._fillings: dict[tuple[Area, Window], Fillings] = {}
        self._narrowed: dict[tuple[Area, Window, GroupWindow, Amounts], list[GroupWindow]] = {}

    def measured(self, key: int) -> Amounts:
        counts = self.nodes.table.counts(key)
        return counts if len(self.measures) == len(counts) else (sum(counts),)

    def keys_in(self, window: Window) -> KeySet:
        table = self.nodes.table
        return table.between(*window) if len(window) == len(self.nodes.most) else table.totalling(*window)

    def room(self, areas: Areas, group: str) -> Amounts:
        own = [area for area in areas if group in area.groups]
        return tuple(
            min(sum(area.room[measure] for area in own), sum(self.nodes.most[index] for index in indexes))
            for measure, indexes in enumerate(self.measures)
        )

    def group_windows(self, windows: Iterable[Window], room: Amounts) -> list[GroupWindow]:
        """For windows that lie within a group's room."""
        whole, made = tuple((0, most) for most in room), self._group_windows
        return [
            FREE if each == whole else made.get(each) or made.setdefault(each, GroupWindow(each)) for each in windows
        ]

    def cluster(self, areas: Areas, groups: Groups) -> "Cluster":
        if (areas, groups) not in self._clusters:
            self._clusters[areas, groups] = Cluster(self, areas, groups)
        return self._clusters[areas, groups]

    def multiplied(self, pieces: Sequence["Piece"]) -> Node:
        parts = []
        for cluster, windows in pieces:
            if (part := cluster.part(windows))[0] is IMPOSSIBLE:
                return IMPOSSIBLE
            parts.append(part)
        return self.nodes.multiply_all(parts)

    def fillings(self, shared: Area, within: Window) -> Fillings:
        if (shared, within) not in self._fillings:
            support = shared.node.support
            kept = support & self.keys_in(within)
            self.nodes.budget.spend(_STEPS_A_LIST + support.bytes * 8, kept_bytes=kept.size * 100)
            keys, counts = kept.in_order(), self.nodes.table.counts_of(kept)
            taken = counts if len(within) == len(counts) else counts.sum(axis=0, keepdims=True)
            places = support.in_order().searchsorted(keys)
            self._fillings[shared, within] = Fillings(places.tolist(), keys.tolist(), taken.tolist())
        return self._fillings[shared, within]

    def narrowed(self, shared: Area, within: Window, window: GroupWindow, room: Amounts) -> list[GroupWindow]:
        """What each of those fillings leaves of one group's window."""
        question = shared, within, window, room
        if question not in self._narrowed:
            taken = self.fillings(shared, within).taken
            self.nodes.budget.spend(_STEPS_A_LIST + len(taken[0]) * _STEPS_A_WINDOW, kept_bytes=len(taken[0]) * 80)
            columns = []
            for (low, high), most, amounts in zip(window, room, taken, strict=True):
                spans = {used: (max(low - used, 0), min(high - used, most)) for used in set(amounts)}
                columns.append([spans[used] for used in amounts])
            self._narrowed[question] = self.group_windows(zip(*columns, strict=True), room)
        return self._narrowed[question]


class Patch:
    """Some areas, and the groups that may be bound in them."""

    def __init__(self, cache: AreaCache, areas: Areas, groups: Groups) -> None:
        self._cache, self._areas, self._groups = cache, areas, groups
        self.rooms = [cache.room(areas, group) for group in groups]
        self._pieces: dict[tuple[bool, ...], list[tuple[Cluster, list[int]]]] = {}
        self._solved: dict[Windows, Node] = {}

    def pieces(self, windows: Windows) -> list["Piece"]:
        """Independent clusters, each with its windows, that together are this patch."""
        is_bound = tuple(map(bool, windows))
        if is_bound not in self._pieces:
            bound = frozenset(group for group, window in zip(self._groups, windows, strict=True) if window)
            free = (area for area in self._areas if area.groups.isdisjoint(bound))
            clusters: list[tuple[Cluster, list[int]]] = [(self._cache.cluster((area,), ()), []) for area in free]
            for linked in linked_clusters(area.groups & bound for area in self._areas):
                places = [place for place, group in enumerate(self._groups) if group in linked]
                members = tuple(area for area in self._areas if area.groups & linked)
                clusters.append((self._cache.cluster(members, tuple(self._groups[place] for place in places)), places))
            self._pieces[is_bound] = clusters
        return [(cluster, tuple(map(windows.__getitem__, places))) for cluster, places in self._pieces[is_bound]]

    def node(self, windows: Windows) -> Node:
        if (node := self._solved.get(windows)) is None:
            self._cache.nodes.budget.spend(_STEPS_A_QUESTION, kept_bytes=150)
            node = self._solved[windows] = self._cache.multiplied(self.pieces(windows))
        return node


class Cluster:
    """Bound groups that shared areas tie together, or one alone, with all of their areas. Or one area that is free."""

    def __init__(self, cache: AreaCache, areas: Areas, groups: Groups) -> None:
        self._cache, self._areas, self._groups = cache, areas, groups
        self._spaces = sum(area.spaces for area in areas)
        self._parts: dict[Windows, Part] = {}

    def size(self, windows: Windows) -> int:
        widths = [high - low for window in windows for low, high in window]
        return min(self._spaces, sum(widths)) if windows else self._spaces

    def holds(self, windows: Windows, measure: int) -> Span:
        """No fewer and no more tokens than these."""
        room = sum(area.room[measure] for area in self._areas)
        if not windows:
            return 0, room
        lows, highs = zip(*(window[measure] for window in windows), strict=True)
        return max(lows), min(sum(highs), room)

    def part(self, windows: Windows) -> Part:
        if (part := self._parts.get(windows)) is None:
            part = self._parts[windows] = self.node(windows), self.size(windows)
        return part

    def node(self, windows: Windows, totals: Window | None = None) -> Node:
        """Given `totals`, it is right only for the deals with so many tokens in the whole cluster."""
        if not windows:
            node = self._unbound
        elif len(windows) == 1:
            node = self._cache.nodes.restricted(self._unbound, self._cache.keys_in(windows[0]))
        else:
            node = self._by_cases(windows, totals)
        return node if node.support else IMPOSSIBLE

    @cached_property
    def _unbound(self) -> Node:
        return self._cache.nodes.multiply_all([(area.node, area.spaces) for area in self._areas])

    @cached_property
    def _links(self) -> dict[Area, frozenset[str]]:
        links = {area: area.groups.intersection(self._groups) for area in self._areas}
        return {area: groups for area, groups in links.items() if len(groups) > 1}

    @cached_property
    def _cut(self) -> tuple[Area, list[int], Patch]:
        """The shared area to take case by case, the places of its groups, and all else."""
        shared = list(self._links)[best_cut(list(self._links.values()))]
        places = [place for place, group in enumerate(self._groups) if group in shared.groups]
        rest = tuple(area for area in self._areas if area is not shared)
        return shared, places, Patch(self._cache, rest, self._groups)

    def _by_cases(self, windows: Windows, totals: Window | None) -> Node:
        cache, (shared, places, rest) = self._cache, self._cut
        within = self._shared_window(windows, totals)
        fillings = cache.fillings(shared, within)
        if not (count := len(fillings.keys)):
            return IMPOSSIBLE
        cache.nodes.budget.spend(_STEPS_A_QUESTION + count * _STEPS_A_CASE)
        columns = [[window] * count for window in windows]
        for place in places:
            columns[place] = cache.narrowed(shared, within, windows[place], rest.rooms[place])
        rests = list(map(rest.node, zip(*columns, strict=True)))
        kept = [node.support.size for node in rests]
        kept_places, kept_keys = list(compress(fillings.places, kept)), list(compress(fillings.keys, kept))
        return cache.nodes.cases(shared.node, kept_places, kept_keys, list(compress(rests, kept)))

    def _shared_window(self, windows: Windows, totals: Window | None) -> Window:
        """What the shared area must hold for each of its groups to end in its window, and the cluster in its totals."""
        shared, places, rest = self._cut
        spans = []
        for measure, most in enumerate(shared.room):
            fewest = 0
            for place in places:
                low, high = windows[place][measure]
                fewest, most = max(fewest, low - rest.rooms[place][measure]), min(most, high)
            if totals:
                # The groups' totals add up to the cluster's, plus each shared token again for each further group.
                lows, highs = map(sum, zip(*(window[measure] for window in windows), strict=True))
                most = min(most, (highs - totals[measure][0]) // (len(places) - 1))
                if len(self._links) == 1:
                    fewest = max(fewest, (lows - totals[measure][1]) // (len(places) - 1))
            spans.append((fewest, most))
        return tuple(spans)


Piece = tuple[Cluster, Windows]


def linked_clusters(group_sets: Iterable[frozenset[str]]) -> list[frozenset[str]]:
    """Joins the sets that have a group in common, directly or through other sets."""
    clusters: list[frozenset[str]] = []
    for groups in filter(None, group_sets):
        touching = [cluster for cluster in clusters if cluster & groups]
        clusters = [cluster for cluster in clusters if not cluster & groups] + [groups.union(*touching)]
    return clusters


def best_cut(links: Sequence[frozenset[str]]) -> int:
    """A link is a set of groups that share regions. Returns the index of the one that splits them most evenly."""

    def largest_cluster_without(cut: int) -> int:
        return max(map(len, linked_clusters([*links[:cut], *links[cut + 1 :]])), default=0)

    return min(range(len(links)), key=largest_cluster_without)
