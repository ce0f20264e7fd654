"""The numbers of tokens that work and are nearest to those asked for."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import combinations

from engine.tokens.counting.room import need, room
from engine.tokens.profiles.profile import COMBINED
from engine.tokens.refusals.checker import Checker, Counts
from engine.tokens.settings import DealSettings


def nearest_counts(settings: DealSettings, checker: Checker) -> Counts | None:
    """Fewer tokens if that works, or else more of some. None if nothing is found."""
    counts = _by_listing(settings, checker)
    if counts is not None and checker.works(settings.with_counts(counts)):
        return counts
    return by_trying(settings, checker)


def _by_listing(settings: DealSettings, checker: Checker) -> Counts | None:
    """The best of all that are possible, where they are few enough to list."""

    def nearness(counts: Counts) -> tuple[int, int]:
        pairs = list(zip(counts, settings.counts, strict=True))
        skew = sum(abs(one[0] * other[1] - other[0] * one[1]) for one, other in combinations(pairs, 2))
        return -sum(abs(count - asked) for count, asked in pairs), -skew

    possible, more = checker.possible_counts(settings, only_fullest=True), 0
    while possible == [] and more < settings.game.spaces:
        more = 2 * more + 4
        possible = checker.possible_counts(settings.with_counts(count + more for count in settings.counts))
    return max(possible, key=nearness) if possible else None


def by_trying(settings: DealSettings, checker: Checker) -> Counts | None:
    """Try requests of the same proportions, from small to large, since the large ones cost most to check."""

    def fails(counts: Counts) -> bool:
        return not checker.works(settings.with_counts(counts))

    choices = [_choices(settings, index, checker) for index in settings.type_indexes]
    if not all(choices):
        return None
    fewer = _path(choices, settings.counts, settings.game.spaces)
    rungs = _rungs(len(fewer))
    if (found := next((rung for rung in rungs if not fails(fewer[rung])), None)) is None:
        return next((counts for counts in _more(choices, fewer[-1], settings.game.spaces) if not fails(counts)), None)
    for rung in rungs[rungs.index(found) + 1 :]:
        if fails(fewer[rung]):
            return fewer[bisect_left(fewer, True, found + 1, rung, key=fails) - 1]
        found = rung
    return fewer[found]


def _choices(settings: DealSettings, type_index: int, checker: Checker) -> Sequence[int]:
    """The numbers of one type that are worth trying."""
    game, spread = settings.game, settings.profile.spread
    most = room(settings, game.regions, (type_index,))
    if spread:
        rooms = sorted((room(settings, game.regions_of(group), (type_index,)) for group in game.groups), reverse=True)
        most = min(most, sum(rooms[: spread.groups]))
    elif settings.profile.balance != COMBINED and (possible := checker.possible_alone(settings, type_index)):
        return possible
    return range(need(settings, game.regions, (type_index,)), most + 1)


def _path(choices: list[Sequence[int]], asked: Counts, spaces: int) -> list[Counts]:
    """From each type's least up to the request. Each step raises the type that is furthest behind."""
    steps = [
        (count / asked[index], index, count)
        for index, each in enumerate(choices)
        for count in each[1:]
        if count <= asked[index]
    ]
    least = tuple(each[0] for each in choices)
    return [least, *_walk(least, steps, spaces)]


def _more(choices: list[Sequence[int]], start: Counts, spaces: int) -> list[Counts]:
    """Ever larger requests, with every type raised alike."""
    steps = [
        (count - start[index], index, count)
        for index, each in enumerate(choices)
        for count in each
        if count > start[index]
    ]
    larger = list(_walk(start, steps, spaces))
    return [larger[rung] for rung in _rungs(len(larger))]


def _walk(start: Counts, steps: Sequence[tuple[float, int, int]], spaces: int) -> Iterator[Counts]:
    """Takes the steps in order. Each is a sort key, a type index and that type's new count."""
    counts = list(start)
    for _, type_index, count in sorted(steps):
        counts[type_index] = count
        if sum(counts) <= spaces:
            yield tuple(counts)


def _rungs(length: int) -> list[int]:
    """Places in a list, ever further apart, from the first to the last."""
    rungs = [0]
    while rungs[-1] < length - 1:
        rungs.append(min(rungs[-1] * 3 // 2 + 1, length - 1))
    return rungs[:length]
