"""Decides whether a request has a legal deal, and finds one, by stating it as an integer program."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from engine.progress import Progress
from engine.tokens.games.game import Game, Region, spaces_in
from engine.tokens.games.rules import Apart, InProportion, TokenRange
from engine.tokens.profiles.profile import Spread
from engine.tokens.settings import DealSettings
from engine.tokens.shuffling.constraints import NO_LIMIT, Case, Numbers, Sums, constraints_of
from engine.tokens.shuffling.integer_program import Answer, IntegerProgram

# Regions times types, where tokens are kept apart. Past the second, HiGHS can work for minutes before its first node.
_MOST_QUICK_CELLS, _MOST_CELLS = 1000, 2000
# A count's change is compared with the others' in so many parts of what was asked for.
_PARTS = 1000


def is_possible(settings: DealSettings, progress: Progress, case: Case | None = None, effort: float = 1) -> bool | None:
    """Whether this case has a legal deal, or with none whether any has. None if the search gave up."""
    if is_slow(settings) and is_ruled_out(settings, progress, case):
        return False
    answers = set()
    for each in _cases(settings, case):
        model = _Model(settings, each) if _has_apart(settings) else _joined_model(settings, each)
        answers.add(model.program.solve(progress, effort=effort).is_possible)
        if True in answers:
            return True
    return None if None in answers else False


def is_slow(settings: DealSettings) -> bool:
    """Whether the program has to be large, since tokens are kept apart on a large board."""
    return _cells_apart(settings) > _MOST_QUICK_CELLS


def _cells_apart(settings: DealSettings) -> int:
    return len(settings.game.regions) * len(settings.types) if _has_apart(settings) else 0


def is_ruled_out(settings: DealSettings, progress: Progress, case: Case | None = None) -> bool:
    """A proof that is quick on any board. It misses some requests whose tokens cannot be kept apart."""
    programs = (_joined_model(settings, each).program for each in _cases(settings, case))
    return all(program.solve(progress).is_possible is False for program in programs)


def closest_counts(
    settings: DealSettings, least: Sequence[int], most: Sequence[int], progress: Progress, effort: float = 1
) -> Answer:
    """Within these limits, the counts that change the fewest tokens, and then change the types most evenly.

    Check them: a type that drops to 0 escapes some rules, and for a slow request they only pass `is_ruled_out`.
    """
    is_exact = _has_apart(settings) and not is_slow(settings)
    model = _Model(settings, None, (least, most)) if is_exact else _joined_model(settings, None, (least, most))
    program, asked = model.program, np.array(settings.counts)
    changes = program.add_unknowns(0, np.maximum(asked - least, most - asked))
    for sign in (1, -1):
        rows = program.add_rows(len(asked), sign * asked, NO_LIMIT)
        program.add_entries(rows, changes)
        program.add_entries(rows, model.counts, sign)
    greatest_loss, rows = program.add_unknowns(0, _PARTS), program.add_rows(len(asked), asked * _PARTS, NO_LIMIT)
    program.add_entries(rows, model.counts, _PARTS)
    program.add_entries(rows, greatest_loss, np.maximum(asked, 1))
    program.costs = dict.fromkeys(changes.tolist(), _PARTS + 1) | {int(greatest_loss): 1}
    values, is_final = program.solve(progress, effort=effort)
    return Answer(None if values is None else values[model.counts], is_final)


def first_deal(settings: DealSettings, progress: Progress, case: Case | None = None) -> tuple[Case, Numbers] | None:
    """A legal deal, as counts by region and type, or None if there is none.

    Every version of the solver gives the same deal, or else raises UndecidedError.
    """
    is_joined = not _has_apart(settings)
    for each in _cases(settings, case):
        model = _joined_model(settings, each) if is_joined else _Model(settings, each)
        if (values := model.program.greatest(progress)) is not None:
            counts = values[model.cells]
            return model.case_of(values), _shared_out(settings, counts) if is_joined else counts
    return None


def _cases(settings: DealSettings, case: Case | None = None) -> list[Case | None]:
    """None stands for all cases in one program. Not if some players get no token: rules for each player skip those."""
    if case or not settings.players or settings.counts[0]:
        return [case]
    lucky = combinations(settings.type_indexes, settings.spare_spaces)
    return [Case(tuple(int(index in each) for index in settings.type_indexes)) for each in lucky]


def _has_apart(settings: DealSettings) -> bool:
    return any(isinstance(rule, Apart) for rule in settings.rules)


def _apart_sets(settings: DealSettings) -> Iterator[tuple[int, ...]]:
    for rule in settings.rules:
        if isinstance(rule, Apart):
            yield from [settings.indexes_of(rule.tokens)] if rule.tokens else zip(settings.type_indexes)


def _joined_model(
    settings: DealSettings, case: Case | None, limits: tuple[ArrayLike, ArrayLike] | None = None
) -> "_Model":
    """A far smaller program, in which regions that the rules treat alike are one.

    It is exact unless tokens are kept apart. Of that rule it knows only how many fit on the board and in each group.
    """
    model = _Model(_with_alike_regions_joined(settings), case, limits)
    for group, most in _most_apart_by_group(settings.game).items() if _has_apart(settings) else ():
        cells = model.cells[[group is None or group in region.groups for region in model.game.regions]]
        for types in _apart_sets(settings):
            model.program.add_entries(model.program.add_rows(1, 0, most), cells[:, types])
    return model


@lru_cache(maxsize=1)
def _most_apart_by_group(game: Game) -> dict[str | None, int]:
    """Under None, for the whole board. One refusal asks for this many times."""
    return {None: _most_apart(game, game.regions)} | {
        group: _most_apart(game, game.regions_of(group)) for group in game.groups
    }


def _most_apart(game: Game, regions: Sequence[Region]) -> int:
    """No more than this lie apart: it splits the regions into so many sets, in each of which all are neighbours."""
    left, sets = {region.code for region in regions}, 0
    for region in regions:
        if region.code in left:
            sets += 1
            left.remove(region.code)
            touching = left.intersection(game.neighbours[region.code])
            while touching:
                left.remove(code := max(sorted(touching), key=lambda each: len(touching & {*game.neighbours[each]})))
                touching.intersection_update(game.neighbours[code])
    return sets


def _ranges_by_region(settings: DealSettings) -> dict[str, list[TokenRange]]:
    ranges: dict[str, list[TokenRange]] = {code: [] for code in settings.game.by_code}
    for given in settings.ranges:
        ranges[given.region].append(given)
    return ranges


def _alike_regions(settings: DealSettings) -> list[list[Region]]:
    """Sets of regions that no rule but Apart tells from each other. Those with ranges have equally many spaces."""
    named = {rule.region for rule in settings.rules if isinstance(rule, TokenRange)} | settings.limits
    named |= {code for each in settings.weights for code, weight in each.exceptions if not (weight and each.default)}
    ranges = _ranges_by_region(settings)
    alike: dict[object, list[Region]] = {}
    for region in settings.game.regions:
        own = [(region.spaces, given.token, given.least, given.most) for given in ranges[region.code]]
        alike.setdefault(region.code if region.code in named else (region.groups, *own), []).append(region)
    return list(alike.values())


def _shared_out(settings: DealSettings, joined: Numbers) -> Numbers:
    """Deals each joined region's tokens round its parts like cards. That is so even that it keeps their ranges."""
    places = settings.game.places
    counts = np.zeros((len(places), len(settings.types)), np.int64)
    for regions, held in zip(_alike_regions(settings), joined, strict=True):
        turns = sorted((turn, places[region.code]) for region in regions for turn in range(region.spaces))
        for layer in settings.layers:
            # The bare come last, so the second layer falls on the others.
            types = sorted(layer, key=lambda index: settings.types[index].is_bare)
            for (_, place), index in zip(turns, np.repeat(types, held[types]), strict=False):
                counts[place, index] += 1
    return counts


def _with_alike_regions_joined(settings: DealSettings) -> DealSettings:
    """The request on a board with one region for each set of alike ones, and with no rule to keep tokens apart."""
    alike, ranges = _alike_regions(settings), _ranges_by_region(settings)
    regions = tuple(replace(each[0], spaces=spaces_in(each)) for each in alike)
    return replace(
        settings,
        game=replace(settings.game, regions=regions, neighbour_pairs=()),
        profile=replace(settings.profile, names_us_states=False),
        rules=[rule for rule in settings.rules if not isinstance(rule, Apart)],
        ranges=[
            replace(given, least=given.least * len(each), most=given.most * len(each))
            for each in alike
            for given in ranges[each[0].code]
        ],
    )


class _Model:
    """The unknowns are each type's count, any pick of groups that is open, and each type's count in each region."""

    def __init__(
        self, settings: DealSettings, case: Case | None, limits: tuple[ArrayLike, ArrayLike] | None = None
    ) -> None:
        """`limits` are the least and the most of each type, in place of the counts that were asked for."""
        self._settings, self.game, self._spread = settings, settings.game, case.spread if case else ()
        self.program = program = IntegerProgram(
            may_guess=_has_apart(settings), may_search=_cells_apart(settings) <= _MOST_CELLS
        )
        counts, spare = (case.counts, 0) if case else (settings.counts, settings.spare_spaces)
        least, most = limits or (counts, np.add(counts, min(spare, 1)))
        self.counts = program.add_unknowns(least, most)
        if settings.players:
            program.add_entries(program.add_rows(1, self.game.spaces, self.game.spaces), self.counts)
        spread = settings.profile.spread
        self._picks = self._add_picks(spread) if spread and not self._spread else None
        self._spaces = np.array([region.spaces for region in self.game.regions])
        self.cells = program.add_unknowns(0, np.minimum.outer(self._spaces, most))
        first_layer = np.take(least, settings.layers[0]).sum() + spare
        self._add_tokens(is_full=first_layer == self.game.spaces)
        self._add_rules(np.asarray(most), are_counts_open=not np.array_equal(least, most))
        self._add_triangles()
        if self._picks is not None:
            self._keep_to(self._picks)

    def case_of(self, values: Numbers) -> Case:
        spread, groups = self._spread, self.game.groups
        if self._picks is not None:
            spread = tuple(tuple(groups[index] for index in np.flatnonzero(own)) for own in values[self._picks])
        return Case(tuple(values[self.counts].tolist()), spread)

    def _add_tokens(self, is_full: bool) -> None:
        """Every token is dealt, and has a space or a token to lie on."""
        settings, program = self._settings, self.program
        totals = program.add_rows(len(self.counts), 0, 0)
        program.add_entries(totals, self.cells)
        program.add_entries(totals, self.counts, -1)
        first, *others = settings.layers
        regions = program.add_rows(len(self._spaces), self._spaces * is_full, self._spaces)
        program.add_entries(regions[:, None], self.cells[:, first])
        for second in others:
            regions = program.add_rows(len(self._spaces), 0, 0)[:, None]
            program.add_entries(regions, self.cells[:, second])
            program.add_entries(
                regions, self.cells[:, [each for each in first if not settings.types[each].is_bare]], -1
            )

    def _add_rules(self, most: Numbers, are_counts_open: bool) -> None:
        settings = self._settings
        # Only this rule's limits depend on the counts.
        if shares := [rule for rule in settings.rules if are_counts_open and isinstance(rule, InProportion)]:
            self._add_shares(min(rule.slack for rule in shares))
            settings = replace(settings, rules=[rule for rule in settings.rules if rule not in shares])
        for sums in constraints_of(settings, Case(tuple(most.tolist()), self._spread)):
            self._add(sums)

    def _add_shares(self, slack: int) -> None:
        """A group's tokens of a type are less than the slack plus one from its share. All is times the spaces."""
        program, reach = self.program, (slack + 1) * self.game.spaces - 1
        for group in self.game.groups:
            inside = [group in region.groups for region in self.game.regions]
            rows = program.add_rows(len(self.counts), -reach, reach)
            program.add_entries(rows, self.cells[inside], self.game.spaces)
            program.add_entries(rows, self.counts, -self._spaces[inside].sum())

    def _add_triangles(self) -> None:
        """Three regions that all touch hold one token. The rows for pairs imply it, but only after much searching."""
        if not _has_apart(self._settings):
            return
        game, places = self.game, self.game.places
        triangles = [
            (places[first], places[second], places[third])
            for first, second in game.neighbour_pairs
            for third in game.neighbours[second]
            if third > second and third in game.neighbours[first]
        ]
        cells = self.cells[np.array(triangles, np.int64).reshape(-1, 3)]
        for types in _apart_sets(self._settings):
            self.program.add_entries(self.program.add_rows(len(cells), 0, 1)[:, None, None], cells[:, :, types])

    def _add(self, sums: Sums) -> Numbers:
        program, size, unknowns = self.program, len(sums.least), self.cells.ravel()[sums.cells]
        rows = program.add_rows(size, sums.least, sums.most)
        program.add_entries(rows[sums.sums], unknowns, sums.factors)
        if sums.difference is not None and size:
            # Every sum lies between an unknown floor and that floor plus the difference.
            reach = int(np.bincount(sums.sums, abs(sums.factors) * program.box.high[unknowns], size).max())
            floor = program.add_unknowns(-reach if np.any(sums.factors < 0) else 0, reach)
            above = program.add_rows(size, 0, sums.difference)
            program.add_entries(above[sums.sums], unknowns, sums.factors)
            program.add_entries(above, floor, -1)
        return rows

    def _add_picks(self, spread: Spread) -> Numbers:
        """By type and group, an unknown that is 1 if the type is kept to that group."""
        program, types, groups = self.program, len(self._settings.types), len(self._settings.game.groups)
        picks = program.add_unknowns(0, np.ones((1 if spread.is_shared else types, groups)))
        program.add_entries(program.add_rows(len(picks), spread.groups, spread.groups)[:, None], picks)
        program.add_entries(program.add_rows(groups, 0, 1), picks)
        return np.broadcast_to(picks, (types, groups))

    def _keep_to(self, picks: Numbers) -> None:
        program, game = self.program, self._settings.game
        rows = program.add_rows(self.cells.size, -NO_LIMIT, 0).reshape(self.cells.shape)
        program.add_entries(rows, self.cells)
        for group, picked in zip(game.groups, picks.T, strict=True):
            inside = [group in region.groups for region in game.regions]
            program.add_entries(rows[inside], picked, -program.box.high[self.cells[inside]])
