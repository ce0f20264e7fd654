"""Decides whether a request has a legal deal, and finds one, by stating it as an integer program."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from engine.progress import Progress
from engine.tokens.games.game import Region
from engine.tokens.games.rules import Apart, InProportion, TokenRange
from engine.tokens.profiles.profile import Spread
from engine.tokens.settings import DealSettings
from engine.tokens.shuffling.constraints import NO_LIMIT, Case, Numbers, Sums, constraints_of, constraints_of_rule
from engine.tokens.shuffling.integer_program import MOST_NODES, IntegerProgram


def is_possible(
    settings: DealSettings, progress: Progress, case: Case | None = None, most_nodes: int = MOST_NODES
) -> bool | None:
    """Whether this case has a legal deal, or with none whether any has. None if the search gave up."""
    settings = _with_alike_regions_joined(settings)
    answers = set()
    for each in _cases(settings, case):
        answers.add(_Model(settings, each).program.solve(progress, most_nodes=most_nodes).is_possible)
        if True in answers:
            return True
    return None if None in answers else False


def first_deal(settings: DealSettings, progress: Progress, case: Case | None = None) -> tuple[Case, Numbers] | None:
    """A legal deal, as counts by region and type. It is the same with every version of the solver."""
    for each in _cases(settings, case):
        model = _Model(settings, each)
        if (values := model.program.greatest(progress)) is not None:
            return model.case_of(values), values[model.cells]
    return None


def _cases(settings: DealSettings, case: Case | None) -> list[Case | None]:
    """One program covers every case, unless some players get no token: a rule for each player passes those by."""
    if case or not settings.players or settings.counts[0]:
        return [case]
    lucky = combinations(settings.type_indexes, settings.spare_spaces)
    return [Case(tuple(int(index in each) for index in settings.type_indexes)) for each in lucky]


def _with_alike_regions_joined(settings: DealSettings) -> DealSettings:
    """Regions that no rule tells apart are as good as one large region, which makes a far smaller program."""
    if any(isinstance(rule, Apart) for rule in settings.rules):
        return settings
    named = {rule.region for rule in (*settings.ranges, *settings.rules) if isinstance(rule, TokenRange)}
    named |= settings.limits | {code for each in settings.weights for code, weight in each.exceptions if not weight}
    if not all(each.default for each in settings.weights):
        named |= settings.profile.codes
    alike: dict[object, list[Region]] = {}
    for region in settings.game.regions:
        alike.setdefault(region.code if region.code in named else region.groups, []).append(region)
    regions = tuple(replace(each[0], spaces=sum(region.spaces for region in each)) for each in alike.values())
    game = replace(settings.game, regions=regions, neighbour_pairs=())
    return replace(settings, game=game, profile=replace(settings.profile, names_us_states=False))


class _Model:
    """The unknowns are what the case leaves open, and then the count of each type in each region."""

    def __init__(self, settings: DealSettings, case: Case | None) -> None:
        self._settings, self._case = settings, case or Case(settings.counts)
        self.program = program = IntegerProgram()
        types, spread = len(settings.types), settings.profile.spread
        self._spare = 0 if case else settings.spare_spaces
        # 1 for a player who gets one more.
        self._extras = program.add_unknowns(0, np.full(types, min(self._spare, 1)))
        self._picks = self._add_picks(spread) if spread and not self._case.spread else None
        self._spaces = np.array([region.spaces for region in settings.game.regions])
        self.cells = program.add_unknowns(0, np.minimum.outer(self._spaces, np.add(self._case.counts, 1)))
        self._add_tokens()
        self._add_rules()
        if self._picks is not None:
            self._keep_to(self._picks)

    def case_of(self, values: Numbers) -> Case:
        spread, groups = self._case.spread, self._settings.game.groups
        if self._picks is not None:
            spread = tuple(tuple(groups[index] for index in np.flatnonzero(own)) for own in values[self._picks])
        return Case(tuple(values[self.cells].sum(axis=0).tolist()), spread)

    def _add_tokens(self) -> None:
        """Every token is dealt, and has a space or a token to lie on."""
        settings, program, counts = self._settings, self.program, self._case.counts
        totals = program.add_rows(len(counts), counts, counts)
        program.add_entries(totals, self.cells)
        program.add_entries(totals, self._extras, -1)
        program.add_entries(program.add_rows(1, self._spare, self._spare), self._extras)
        first, *others = settings.layers
        is_full = sum(counts[index] for index in first) + self._spare == settings.game.spaces
        regions = program.add_rows(len(self._spaces), self._spaces * is_full, self._spaces)
        program.add_entries(regions[:, None], self.cells[:, first])
        for second in others:
            regions = program.add_rows(len(self._spaces), 0, 0)[:, None]
            program.add_entries(regions, self.cells[:, second])
            program.add_entries(
                regions, self.cells[:, [each for each in first if not settings.types[each].is_bare]], -1
            )

    def _add_rules(self) -> None:
        settings, fewer = self._settings, self._case
        more = fewer._replace(counts=tuple(count + bool(self._spare) for count in fewer.counts))
        # Only this rule's limits depend on who gets one more.
        shares = [rule for rule in settings.rules if self._spare and isinstance(rule, InProportion)]
        others = (
            replace(settings, rules=[rule for rule in settings.rules if rule not in shares]) if shares else settings
        )
        for sums in constraints_of(others, more):
            self._add(sums)
        for rule in settings.rules:
            if isinstance(rule, Apart):
                self._add_triangles(rule)
        for rule in shares:
            limits = (constraints_of_rule(settings, case, rule) for case in (fewer, more))
            for extra, without, with_it in zip(self._extras, *limits, strict=True):
                rows = self._add(replace(without, most=np.full_like(without.most, NO_LIMIT)))
                self.program.add_entries(rows, extra, without.least - with_it.least)
                rows = self._add(replace(without, least=np.zeros_like(without.least)))
                self.program.add_entries(rows, extra, without.most - with_it.most)

    def _add_triangles(self, rule: Apart) -> None:
        """Three regions that all touch hold one token. The rows for pairs imply it, but only after much searching."""
        settings, game = self._settings, self._settings.game
        places = {code: place for place, code in enumerate(game.by_code)}
        triangles = [
            (places[first], places[second], places[third])
            for first, second in game.neighbour_pairs
            for third in game.neighbours[second]
            if third > second and third in game.neighbours[first]
        ]
        cells = self.cells[np.array(triangles, np.int64).reshape(-1, 3)]
        for types in [settings.indexes_of(rule.tokens)] if rule.tokens else [(each,) for each in settings.type_indexes]:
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
