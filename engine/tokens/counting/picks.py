"""The picks of a stacked profile: which groups each token type is kept to."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from math import comb

from engine.seeds import Stream
from engine.tokens.counting.budget import Budget, OverLimitError
from engine.tokens.counting.room import TypeIndexes, areas_of, asked, need, room
from engine.tokens.profiles.profile import Spread
from engine.tokens.settings import DealSettings

# A set of groups has a bit for each, in the game's order. A pick has a set for each type.
GroupBits = int
Pick = tuple[GroupBits, ...]

_TRIAL_PICKS = 300
_ENOUGH_LEGAL = 3
_MOST_LISTED = 200_000
_STEPS_A_LOOK = 4000


class Picks:
    """Proposes picks, so that each legal one is as likely as any other.

    A team is the types that share their groups. At first every team's groups are left to chance. If that seldom
    gives a legal pick, the sets that could suit the most constrained team are listed, then those for the next team,
    and so on. Every entry of the list can be completed in equally many ways, so the proposals stay uniform.
    If that list grows too long, the last resort is to list the pools of groups that could suit all types together,
    and to share out one of them by chance.
    """

    def __init__(self, settings: DealSettings, spread: Spread, budget: Budget) -> None:
        self._settings, self._size, self._budget = settings, spread.groups, budget
        self._bits = {group: 1 << place for place, group in enumerate(settings.game.groups)}
        alone: list[TypeIndexes] = [(index,) for index in settings.type_indexes]
        self._teams = [settings.type_indexes] if spread.is_shared else alone
        self._areas = {team: self._areas_for(team) for team in [*self._teams, settings.type_indexes]}
        self._suits: dict[tuple[TypeIndexes, GroupBits], bool] = {}
        self._pools: list[GroupBits] = []
        self.has_enough_groups = spread.groups_needed(len(settings.types)) <= len(self._bits)
        # Each entry has the groups of the first few teams.
        self._heads: list[tuple[GroupBits, ...]] = [()] if self.has_enough_groups else []

    def bits_of(self, groups: Sequence[str]) -> GroupBits:
        return sum(self._bits[group] for group in groups)

    def names_of(self, groups: GroupBits) -> tuple[str, ...]:
        return tuple(group for group, bit in self._bits.items() if bit & groups)

    def find_any(self, is_legal: Callable[[Pick], bool]) -> bool:
        """Whether any pick is legal. If so, `propose` will come upon one soon enough."""
        while not self._is_listed():
            if self._is_often_legal(is_legal):
                return True
            if self._next_list_length() > _MOST_LISTED:
                return self._find_by_pools(is_legal)
            self._list_next_team()
        return any(is_legal(self._by_type(head)) for head in self._heads)

    def all(self) -> list[Pick]:
        """Every pick that may be legal."""
        while not self._is_listed():
            self._list_next_team()
        return list(map(self._by_type, self._heads))

    def propose(self, stream: Stream) -> Pick | None:
        """None for a pick that is plainly not legal."""
        sets = list(self._heads[stream.below(len(self._heads))])
        free = self._free(~self._pools[stream.below(len(self._pools))] if self._pools else sum(sets))
        for team in self._teams[len(sets) :]:
            sets.append(sum(free.pop(stream.below(len(free))) for _ in range(self._size)))
            if not self._could_suit(team, sets[-1]):
                return None
        return self._by_type(sets)

    def _is_often_legal(self, is_legal: Callable[[Pick], bool]) -> bool:
        trial = Stream("", "trial")
        proposals = (self.propose(trial) for _ in range(_TRIAL_PICKS))
        legal = (pick for pick in proposals if pick and is_legal(pick))
        return len(list(islice(legal, _ENOUGH_LEGAL))) == _ENOUGH_LEGAL

    def _find_by_pools(self, is_legal: Callable[[Pick], bool]) -> bool:
        pools = map(sum, combinations(self._free(0), self._size * len(self._teams)))
        self._heads, self._pools = [()], [pool for pool in pools if self._could_suit(self._settings.type_indexes, pool)]
        if self._pools and not self._is_often_legal(is_legal):
            raise OverLimitError
        return bool(self._pools)

    def _next_list_length(self) -> int:
        return len(self._heads) * comb(len(self._bits) - len(self._heads[0]) * self._size, self._size)

    def _is_listed(self) -> bool:
        return not self._heads or len(self._heads[0]) == len(self._teams)

    def _list_next_team(self) -> None:
        listed = len(self._heads[0])
        if self._next_list_length() > _MOST_LISTED:
            raise OverLimitError
        self._teams[listed:] = sorted(self._teams[listed:], key=self._ease)
        team = self._teams[listed]
        self._heads = [(*head, groups) for head in self._heads for groups in self._sets_for(team, sum(head))]

    def _ease(self, team: TypeIndexes) -> int:
        """How many of a sample of sets could suit the team."""
        trial, suited = Stream("", "trial"), 0
        for _ in range(_TRIAL_PICKS):
            free = self._free(0)
            suited += self._could_suit(team, sum(free.pop(trial.below(len(free))) for _ in range(self._size)))
        return suited

    def _sets_for(self, team: TypeIndexes, taken: GroupBits) -> Iterator[GroupBits]:
        sets = map(sum, combinations(self._free(taken), self._size))
        return (groups for groups in sets if self._could_suit(team, groups))

    def _free(self, taken: GroupBits) -> list[GroupBits]:
        return [bit for bit in self._bits.values() if not bit & taken]

    def _by_type(self, sets: Sequence[GroupBits]) -> Pick:
        by_type = {index: groups for team, groups in zip(self._teams, sets, strict=True) for index in team}
        return tuple(by_type[index] for index in self._settings.type_indexes)

    def _areas_for(self, team: TypeIndexes) -> list[tuple[GroupBits, int, int]]:
        """The groups of each area, with the fewest and the most of the team's tokens that it takes."""
        settings = self._settings
        return [
            (self.bits_of(groups), need(settings, regions, team), room(settings, regions, team))
            for groups, regions in areas_of(settings).items()
        ]

    def _could_suit(self, team: TypeIndexes, groups: GroupBits) -> bool:
        if (team, groups) not in self._suits:
            self._budget.spend(_STEPS_A_LOOK)
            areas = self._areas[team]
            self._suits[team, groups] = all(bits & groups for bits, least, _ in areas if least) and (
                sum(most for bits, _, most in areas if bits & groups) >= asked(self._settings, team)
            )
        return self._suits[team, groups]
