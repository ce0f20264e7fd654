"""The changes that make a refused request work. Each is checked before it is offered."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from engine.text.phrases import listed
from engine.tokens.profiles.library import DEFAULT_PROFILE, load_profile
from engine.tokens.profiles.profile import COMBINED
from engine.tokens.refusals.causes import restrictions_in_words
from engine.tokens.refusals.checker import Checker, Counts
from engine.tokens.refusals.halving import most_that_work
from engine.tokens.refusals.nearest_counts import nearest_counts
from engine.tokens.restrictions import Restriction, ranges_of, single_restrictions, without_ranges
from engine.tokens.settings import DealSettings

_MOST_OF_A_SORT = 3


@dataclass(frozen=True)
class Fix:
    label: str
    settings: DealSettings

    def then(self, other: "Fix") -> "Fix":
        return Fix(f"{self.label}, and {other.label[0].lower()}{other.label[1:]}", other.settings)


def other_counts(settings: DealSettings, counts: Counts | None) -> Iterator[Fix]:
    if counts is not None and counts != settings.counts:
        fixed = settings.with_counts(counts)
        yield Fix(f"Deal {fixed.counts_in_words}", fixed)


def looser_ranges(settings: DealSettings, in_the_way: Sequence[Restriction], checker: Checker) -> Iterator[Fix]:
    if not in_the_way:
        return
    singles = [(each, _lifted(settings, [each])) for each in in_the_way[:_MOST_OF_A_SORT]]
    lifts = [(restriction, fix) for restriction, fix in singles if checker.works(fix.settings)]
    if lifts:
        yield from _widened(settings, lifts[0][0], checker)
        yield from (fix for _, fix in lifts)
    elif checker.works((fix := _fewest_lifted(settings, checker)).settings):
        yield fix


def _lifted(settings: DealSettings, restrictions: Sequence[Restriction]) -> Fix:
    lifted = without_ranges(settings, ranges_of(restrictions))
    return Fix(f"Lift {restrictions_in_words(settings, restrictions)}", lifted)


def _fewest_lifted(settings: DealSettings, checker: Checker) -> Fix:
    restrictions = single_restrictions(settings)
    staying = most_that_work(restrictions, lambda some: checker.has_deal(replace(settings, ranges=ranges_of(some))))
    return _lifted(settings, [restriction for restriction in restrictions if restriction not in staying])


def _widened(settings: DealSettings, restriction: Restriction, checker: Checker) -> Iterator[Fix]:
    """By as little as works, at whichever end is in the way."""
    given, *others = restriction.ranges
    if others or restriction.is_pin:
        return
    rest, spaces = _lifted(settings, [restriction]).settings.ranges, settings.game.by_code[given.region].spaces
    lower = [replace(given, least=least) for least in reversed(range(min(given.least, spaces + 1)))]
    higher = [replace(given, most=most) for most in range(given.most + 1, spaces + 1)]
    for wider in (lower, higher):
        place = bisect_left(wider, True, key=lambda each: checker.works(replace(settings, ranges=[*rest, each])))
        if place < len(wider) and (wider[place].least or wider[place].most < spaces):
            label = f"Allow {wider[place].amount(settings.noun_of(given))} in {settings.game.called(given.region)}"
            yield Fix(label, replace(settings, ranges=[*rest, wider[place]]))
            return


def lifted_limits(settings: DealSettings, checker: Checker) -> Iterator[Fix]:
    def works(limits: Iterable[str]) -> bool:
        return checker.works(replace(settings, limits=frozenset(limits)))

    if not settings.limits or not works(()):
        return
    lifts = [[code] for code in sorted(settings.limits) if works(settings.limits - {code})]
    lifts = lifts or [sorted(settings.limits.difference(most_that_work(sorted(settings.limits), works)))]
    for codes in lifts[:_MOST_OF_A_SORT]:
        names = listed(map(settings.game.called, codes))
        yield Fix(f"Lift the limit on {names}", replace(settings, limits=settings.limits.difference(codes)))


def larger_difference(settings: DealSettings, checker: Checker) -> Iterator[Fix]:
    def works(difference: int) -> bool:
        return checker.works(replace(settings, difference=difference))

    most = sum(settings.counts) if settings.profile.balance == COMBINED else max(settings.counts)
    differences = range(settings.group_difference + 1, min(most, settings.game.spaces) + 1)
    if settings.profile.spread or not differences:
        return
    # With many types the next difference and the largest cost least to check, and those between may cost too much.
    if (is_next := works(differences[0])) or works(differences[-1]):
        difference = differences[0 if is_next else bisect_left(differences, True, 1, len(differences) - 1, key=works)]
        label = f"Allow a storm difference of {difference}"
        if (group := settings.game.words.group.one) != "storm":
            label = f"Allow {group} totals to differ by {difference}"
        yield Fix(label, replace(settings, difference=difference))


def unstacked(settings: DealSettings, checker: Checker) -> Iterator[Fix]:
    if settings.profile.spread and checker.works((fix := _plain_profile(settings)).settings):
        yield fix


def _plain_profile(settings: DealSettings) -> Fix:
    plain = replace(settings, profile=load_profile(DEFAULT_PROFILE), difference=None)
    return Fix(f"Use the profile {plain.profile.name}", plain)


def _unranged(settings: DealSettings) -> Fix:
    return Fix("Clear all ranges", replace(settings, ranges=()))


def several_changes(settings: DealSettings, checker: Checker) -> Fix:
    """For when no one change is enough. With no stacking, no ranges and no tokens, every request works."""
    starts = [_unranged(settings)] if settings.ranges else []
    if settings.profile.spread:
        starts.append(plain := _plain_profile(settings))
        starts += [plain.then(_unranged(plain.settings))] if settings.ranges else []
    for start in starts:
        if checker.works(start.settings):
            return start
        for fix in other_counts(start.settings, nearest_counts(start.settings, checker)):
            return start.then(fix)
    last = starts[-1].settings if starts else settings
    nothing = Fix("Deal no tokens", last.with_counts(0 for _ in last.type_indexes))
    return starts[-1].then(nothing) if starts else nothing
