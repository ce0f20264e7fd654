"""Every rule of a request as limits on sums of counts, which is how both the shuffle and the solver see it.

A *cell* is the count of one type in one region. Its number is the region's index times the number of types, plus the
type's index. How many tokens there are, and that each needs a space or a token to lie on, is not stated here.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.tokens.games.rules import Apart, EvenValues, InProportion, NoWholeGroup, Rule, TokenRange
from engine.tokens.profiles.profile import COMBINED
from engine.tokens.settings import DealSettings

Numbers = NDArray[np.int64]

NO_LIMIT = 10**9


class Case(NamedTuple):
    """What the seed settles before any token is laid."""

    # With players, some have one more than the settings say.
    counts: tuple[int, ...]
    # With a stacked profile, the groups of each type in turn.
    spread: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class Sums:
    """Each entry adds a cell, times a factor, to one of the sums. Each sum has a least and a most."""

    sums: Numbers
    cells: Numbers
    factors: Numbers
    least: Numbers
    most: Numbers
    # If it is given, the sums may also differ from each other by at most this much.
    difference: int | None = None


class _Places(NamedTuple):
    """Sets of regions. Each entry puts a region in one of them."""

    sets: Numbers
    regions: Numbers
    size: int

    @classmethod
    def of(cls, sets: Sequence[Sequence[int]]) -> "_Places":
        numbers = np.repeat(np.arange(len(sets)), [len(each) for each in sets])
        return cls(numbers, np.array([region for each in sets for region in each], np.int64), len(sets))


def constraints_of(settings: DealSettings, case: Case) -> list[Sums]:
    """For settings that have been checked."""
    builder = _Builder(settings, case)
    return [
        *builder.of_regions(),
        *builder.of_profile(),
        *(sums for rule in settings.rules for sums in builder.of_rule(rule)),
    ]


class _Builder:
    def __init__(self, settings: DealSettings, case: Case) -> None:
        self._settings, self._case, game = settings, case, settings.game
        self._spaces = np.array([region.spaces for region in game.regions])
        members = [[game.places[region.code] for region in game.regions_of(group)] for group in game.groups]
        self._groups = _Places.of(members)
        self._group_spaces = np.array([self._spaces[each].sum() for each in members], np.int64)
        self._dealt = [index for index, count in enumerate(case.counts) if count]

    def _sums(
        self,
        places: _Places,
        types: Sequence[int],
        least: ArrayLike = 0,
        most: ArrayLike = NO_LIMIT,
        difference: int | None = None,
    ) -> Sums:
        """A sum for each place, of these types together."""
        cells = np.add.outer(places.regions * len(self._case.counts), np.array(types, np.int64)).ravel()
        least, most = (np.broadcast_to(limit, places.size).astype(np.int64) for limit in (least, most))
        return Sums(places.sets.repeat(len(types)), cells, np.ones_like(cells), least, most, difference)

    def of_regions(self) -> Iterator[Sums]:
        """The limits, the weights of 0, and the plain ranges."""
        settings = self._settings
        spans = np.array([(*each.by_type, each.in_all) for each in settings.bounds.values()])
        columns = [*([index] for index in settings.type_indexes), settings.layers[0]]
        for types, (least, most) in zip(columns, spans.transpose(1, 2, 0), strict=True):
            if len(bound := np.flatnonzero((least > 0) | (most < self._spaces))):
                yield self._sums(_Places(np.arange(len(bound)), bound, len(bound)), types, least[bound], most[bound])

    def of_profile(self) -> Iterator[Sums]:
        settings, counts = self._settings, self._case.counts
        if settings.profile.spread:
            for index, own in enumerate(map(set, self._case.spread)):
                closed = [place for place, each in enumerate(settings.game.regions) if own.isdisjoint(each.groups)]
                yield self._sums(_Places.of([closed]), [index], most=0)
            return
        is_combined = settings.profile.balance == COMBINED
        for types in settings.layers if is_combined else [(index,) for index in self._dealt]:
            if sum(counts[index] for index in types) > settings.widest_gap and self._groups.size > 1:
                yield self._sums(self._groups, types, difference=settings.widest_gap)

    def of_rule(self, rule: Rule) -> Iterator[Sums]:
        settings, groups = self._settings, self._groups
        match rule:
            case TokenRange():
                game = settings.game
                place = _Places.of([[game.places[region.code] for region in game.regions_in(rule)]])
                named = settings.type_index_of(rule)
                together = settings.layers[0] if named is None else [named]
                for types in [[index] for index in self._dealt] if rule.is_each else [together]:
                    yield self._sums(place, types, rule.least, rule.most)
            case Apart():
                places = self._neighbourhoods()
                for types in [settings.indexes_of(rule.tokens)] if rule.tokens else [[each] for each in self._dealt]:
                    if sum(self._case.counts[index] for index in types) > 1:
                        yield self._sums(places, types, most=1)
            case NoWholeGroup():
                for index in self._dealt:
                    yield self._sums(groups, [index], most=np.maximum(self._group_spaces - 1, 1))
            case InProportion():
                for index in self._dealt:
                    parts, whole = self._case.counts[index] * self._group_spaces, settings.game.spaces
                    yield self._sums(groups, [index], parts // whole - rule.slack, -(-parts // whole) + rule.slack)
            case EvenValues():
                valued = [index for index in self._dealt if settings.types[index].value]
                sums = self._sums(groups, valued)
                values = np.array([each.value for each in settings.types])[sums.cells % len(settings.types)]
                yield Sums(sums.sums, sums.cells, values, -sums.most, sums.most, rule.difference)

    def _neighbourhoods(self) -> _Places:
        """Each pair of neighbours, and each region that has none."""
        game, sets = self._settings.game, list[tuple[int, ...]]()
        for code, neighbours in game.neighbours.items():
            own = game.places[code]
            sets += [(own, game.places[other]) for other in neighbours if code < other] if neighbours else [(own,)]
        return _Places.of(sets)
