"""The changes that make a refused request work. Each is checked before it is offered."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import islice
from math import ceil

from engine.text.phrases import counted, listed
from engine.tokens.games.game import spaces_in
from engine.tokens.games.rules import MAX_VALUE_DIFFERENCE, Apart, EvenValues, InProportion, Rule, TokenRange
from engine.tokens.games.token_types import MAX_TOKENS, MAX_TYPES, MIN_PLAYERS
from engine.tokens.problems import find_problems
from engine.tokens.profiles.library import DEFAULT_PROFILE, load_profile
from engine.tokens.profiles.profile import MAX_DIFFERENCE, NO_BALANCE
from engine.tokens.refusals.causes import MOST_LISTED_TYPES, restrictions_in_words
from engine.tokens.refusals.checker import Checker, Counts
from engine.tokens.refusals.halving import first_that_works, most_that_work
from engine.tokens.restrictions import Restriction, lifted, rule_in_words, single_restrictions, with_only
from engine.tokens.settings import DealSettings

_MOST_OF_A_SORT = 3
_PLAYERS_MORE = (-1, 1, -2, 2, -3, 3)
# Where the closest counts cannot be confirmed, these parts of them are tried.
_SMALLER_PARTS = (0.8, 0.5, 0.25)


@dataclass(frozen=True)
class Fix:
    label: str
    settings: DealSettings

    def then(self, other: "Fix") -> "Fix":
        return Fix(f"{self.label}, and {other.label[0].lower()}{other.label[1:]}", other.settings)


def fixes_for(settings: DealSettings, in_the_way: Sequence[Restriction], checker: Checker) -> tuple[Fix, ...]:
    """Those that keep the counts and the players come first."""
    fixes = [
        *_looser_rules(settings, in_the_way, checker.renewed()),
        *_lifted_limits(settings, checker.renewed()),
        *_larger_difference(settings, checker.renewed()),
        *_unstacked(settings, checker.renewed()),
    ] or [*_several_changes(settings, checker.renewed())]
    fixes += _other_numbers(settings, checker.renewed())
    return tuple(fixes or islice(_last_resorts(settings, checker), 1))


def _looser_rules(settings: DealSettings, in_the_way: Sequence[Restriction], checker: Checker) -> Iterator[Fix]:
    singles = ((each, _lifted(settings, [each])) for each in in_the_way[: 2 * _MOST_OF_A_SORT])
    lifts = list(islice(((each, fix) for each, fix in singles if checker.has_deal(fix.settings)), _MOST_OF_A_SORT))
    loosened = (fix for each, lift in lifts for fix in _loosened(each, lift.settings, checker))
    yield from islice(loosened, 1)
    yield from (fix for _, fix in lifts)
    if in_the_way and not lifts and checker.has_deal(with_only(settings, [])):
        yield from _fewest_lifted(settings, settings, checker)


def _lifted(settings: DealSettings, restrictions: Sequence[Restriction]) -> Fix:
    return Fix(f"Lift {restrictions_in_words(settings, restrictions)}", lifted(settings, restrictions))


def _fewest_lifted(settings: DealSettings, trial: DealSettings, checker: Checker) -> Iterator[Fix]:
    """The rules that `trial` cannot have, if there are any. It must work with none."""
    restrictions = single_restrictions(settings)
    staying = set(most_that_work(restrictions, lambda some: checker.has_deal(with_only(trial, some))))
    if going := [each for each in restrictions if each not in staying]:
        yield _lifted(settings, going)


def _loosened(restriction: Restriction, without: DealSettings, checker: Checker) -> Iterator[Fix]:
    """By as little as works."""
    rule = restriction.rule or restriction.ranges[0]
    if isinstance(rule, Apart):
        yield from _fewer_apart(rule, without, checker)
    elif len(restriction.ranges) <= 1 and not restriction.is_pin:
        for looser in _looser_versions(rule, without):
            if found := first_that_works(looser, lambda each: checker.has_deal(_with(without, [each]))):
                yield Fix(_allowing(without, found), _with(without, [found]))


def _with(settings: DealSettings, rules: Iterable[Rule]) -> DealSettings:
    return replace(settings, rules=[*settings.rules, *rules])


def _looser_versions(rule: Rule, settings: DealSettings) -> Iterator[Sequence[Rule]]:
    """Lists that each run from tight to loose."""
    match rule:
        case InProportion():
            yield [InProportion(slack) for slack in range(rule.slack + 1, min(max(settings.counts), MAX_TOKENS) + 1)]
        case EvenValues():
            yield [EvenValues(difference) for difference in range(rule.difference + 1, MAX_VALUE_DIFFERENCE + 1)]
        case TokenRange():
            spaces = min(spaces_in(settings.game.regions_in(rule)), MAX_TOKENS)
            lower = [replace(rule, least=least) for least in reversed(range(min(rule.least, spaces + 1)))]
            higher = [replace(rule, most=most) for most in range(rule.most + 1, spaces + 1)]
            yield from ([each for each in wider if each.least or each.most < spaces] for wider in (lower, higher))


def _allowing(settings: DealSettings, rule: Rule) -> str:
    if isinstance(rule, InProportion):
        return f"Allow each share of a {settings.game.words.group.one} to be off by {rule.slack}"
    if isinstance(rule, EvenValues):
        return f"Allow the total values to differ by {rule.difference}"
    return f"Allow {rule_in_words(settings, rule)}"


def _fewer_apart(rule: Apart, without: DealSettings, checker: Checker) -> Iterator[Fix]:
    def keeping(some: Sequence[str]) -> DealSettings:
        return _with(without, [Apart(tuple(some))] if rule.tokens else [Apart((name,)) for name in some])

    counts = without.tokens
    names = sorted(rule.tokens or (name for name in counts if counts[name] > 1), key=counts.__getitem__)
    if without.players or len(names) < 2:
        return
    # Mostly it is enough to free the type with the most tokens.
    if not checker.has_deal(keeping(kept := names[:-1])):
        kept = most_that_work(names, lambda some: checker.has_deal(keeping(some)))
    if sum(counts[name] for name in kept) > 1:
        freed = (without.types[index].noun.plural for index in without.indexes_of(n for n in names if n not in kept))
        yield Fix(f"Keep all apart but {listed(freed, most=MOST_LISTED_TYPES)}", keeping(kept))


def _lifted_limits(settings: DealSettings, checker: Checker) -> Iterator[Fix]:
    def works(limits: Iterable[str]) -> bool:
        return checker.has_deal(replace(settings, limits=frozenset(limits)))

    if not settings.limits or not works(()):
        return
    going = sorted(settings.limits.difference(most_that_work(sorted(settings.limits), works)))
    singles = ([code] for code in sorted(settings.limits) if works(settings.limits - {code}))
    for codes in list(islice(singles, _MOST_OF_A_SORT)) or [going]:
        yield _unlimited(settings, codes)


def _unlimited(settings: DealSettings, codes: Sequence[str]) -> Fix:
    names = listed(map(settings.game.called, codes))
    return Fix(f"Lift the limit on {names}", replace(settings, limits=settings.limits.difference(codes)))


def _larger_difference(settings: DealSettings, checker: Checker) -> Iterator[Fix]:
    if settings.profile.spread:
        return
    differences = range(settings.group_difference + 1, MAX_DIFFERENCE + 1)
    if difference := first_that_works(differences, lambda each: checker.has_deal(replace(settings, difference=each))):
        label = f"Allow a storm difference of {difference}"
        if (group := settings.game.words.group.one) != "storm":
            label = f"Allow {group} totals to differ by {difference}"
        yield Fix(label, replace(settings, difference=difference))


def _unstacked(settings: DealSettings, checker: Checker) -> Iterator[Fix]:
    if settings.profile.spread and checker.has_deal((fix := _plain_profile(settings)).settings):
        yield fix


def _plain_profile(settings: DealSettings) -> Fix:
    plain = replace(settings, profile=load_profile(DEFAULT_PROFILE), difference=None)
    return Fix(f"Use the profile {plain.profile.name}", plain)


def _several_changes(settings: DealSettings, checker: Checker) -> Iterator[Fix]:
    """For when no one change is enough: the fewest rules lifted, then the fewest limits, then the least difference."""
    loosest = replace(settings, limits=frozenset(), difference=NO_BALANCE)
    if not checker.has_deal(with_only(loosest, [])):
        return
    steps = list(_fewest_lifted(settings, loosest, checker))
    settings = steps[-1].settings if steps else settings

    def works(limits: list[str]) -> bool:
        return checker.has_deal(replace(settings, limits=frozenset(limits), difference=NO_BALANCE))

    if going := sorted(settings.limits.difference(most_that_work(sorted(settings.limits), works))):
        steps.append(_unlimited(settings, going))
        settings = steps[-1].settings
    if not checker.renewed().has_deal(settings):
        steps += _larger_difference(settings, checker)
    if steps and checker.has_deal(steps[-1].settings):
        yield reduce(Fix.then, steps)


def _other_numbers(settings: DealSettings, checker: Checker) -> Iterator[Fix]:
    """The nearest number of players, or else of tokens, that works."""
    if settings.players:
        numbers = (settings.players + change for change in _PLAYERS_MORE)
        changed = (replace(settings, players=each, tokens={}) for each in numbers if MIN_PLAYERS <= each <= MAX_TYPES)
        fixes = (Fix(f"Deal to {each.counts_in_words}", each) for each in changed)
    else:
        fixes = (_dealing(settings, each) for each in _near_counts(settings, checker) if each != settings.counts)
    return islice((fix for fix in fixes if not find_problems(fix.settings) and checker.has_deal(fix.settings)), 1)


def _near_counts(settings: DealSettings, checker: Checker) -> Iterator[Counts]:
    """Fewer tokens if that may work, or else more of some."""
    if (closest := checker.fewer(settings).counts or checker.fewer_or_more(settings).counts) is None:
        return
    # Of two types with equal counts, the solver may cut either. First try with the earlier type cut the most.
    by_asked = {
        asked: sorted(n for n, own in zip(closest, settings.counts, strict=True) if own == asked)
        for asked in settings.counts
    }
    yield tuple(by_asked[asked].pop(0) for asked in settings.counts)
    yield closest
    for part in _SMALLER_PARTS:
        pairs = zip(closest, settings.counts, strict=True)
        # The types that had to give way are the crowded ones. If none had to, any may be.
        smaller = (
            ceil(count * part) if count < asked or closest == settings.counts else count for count, asked in pairs
        )
        if counts := checker.fewer(settings.with_counts(smaller)).counts:
            yield counts


def _dealing(settings: DealSettings, counts: Counts) -> Fix:
    fixed, dealt = settings.with_counts(counts), zip(settings.types, counts, settings.counts, strict=True)
    changed = [token.noun.counted(count) for token, count, asked in dealt if count != asked]
    if len(counts) <= MOST_LISTED_TYPES:
        return Fix(f"Deal {fixed.counts_in_words}", fixed)
    if len(changed) < MOST_LISTED_TYPES:
        return Fix(f"Deal {listed(changed)}, with the rest unchanged", fixed)
    each = min(counts) if min(counts) == max(counts) else f"{min(counts)} to {max(counts)}"
    return Fix(f"Deal {counted(sum(counts), 'token')}, {each} of each type", fixed)


def _last_resorts(settings: DealSettings, checker: Checker) -> Iterator[Fix]:
    """Without rules and with the plain profile, some number of tokens or players always works."""

    def cleared(start: DealSettings) -> Fix:
        return Fix(f"Clear all {'rules' if start.rules else 'ranges'}", with_only(start, []))

    plain, has_rules = _plain_profile(settings), bool(settings.ranges or settings.rules)
    for start in [cleared(settings), plain, plain.then(cleared(plain.settings))] if has_rules else [plain]:
        if checker.renewed().has_deal(start.settings):
            yield start
        yield from map(start.then, _several_changes(start.settings, checker))
        yield from map(start.then, _other_numbers(start.settings, checker.renewed()))
