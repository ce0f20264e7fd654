"""Why a request has no legal deal, in the game's own words."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from engine.text.phrases import counted, listed
from engine.tokens.counting.picks import storms_needed
from engine.tokens.counting.room import Kinds, asked, can_be_filled, each_and_all, need, room
from engine.tokens.games.game import Region
from engine.tokens.games.token_types import Noun
from engine.tokens.profiles.profile import COMBINED, MAX_DIFFERENCE, Spread
from engine.tokens.ranges import ALL_TYPES
from engine.tokens.refusals.checker import Checker
from engine.tokens.restrictions import RangeGroup, merged, ranges_of
from engine.tokens.settings import TokenSettings


def groups_words(settings: TokenSettings, groups: Sequence[RangeGroup]) -> str:
    return listed((f"“{group.label}”" for group in merged(settings, groups)), most=4)


def cause_in_ranges(settings: TokenSettings, in_the_way: Sequence[RangeGroup], checker: Checker) -> str:
    only = replace(settings, ranges=ranges_of(in_the_way))
    is_one = len(merged(settings, in_the_way)) == 1
    named = f"The {'range' if is_one else 'ranges'} {groups_words(settings, in_the_way)} cannot "
    named += "be met." if is_one else "all be met."
    reason = _overfull_region(only) or _lack_of_tokens(only) or _lack_of_room(only)
    if not reason and (spread := settings.profile.spread):
        reason = _stacking_rule(settings, spread)
    elif not reason and checker.has_deal(replace(only, difference=MAX_DIFFERENCE)):
        reason = f"With {settings.counts_in_words}, {_balance_rule(settings)}"
    return f"{named} {reason or f'The spaces that are left do not fit {settings.counts_in_words}.'}"


def cause_in_rules(settings: TokenSettings, checker: Checker) -> str:
    """For a request that fails even without ranges."""
    spread, storms = settings.profile.spread, settings.board.words.group
    if spread and (needed := storms_needed(settings, spread)) > len(settings.board.storms):
        has = f"the board has {len(settings.board.storms) or 'none'}"
        return f"{_stacking_rule(settings, spread)} That takes {storms.counted(needed)}, and {has}."
    if lack := _lack_of_room(settings):
        return lack
    if spread:
        return f"{_stacking_rule(settings, spread)} No choice of {storms.many} has room for {settings.counts_in_words}."
    rule = _balance_rule(settings)
    return f"{_lack_of_balance(settings, checker)}. {rule[0].upper()}{rule[1:]}"


def _stacking_rule(settings: TokenSettings, spread: Spread) -> str:
    storms = settings.board.words.group.counted(spread.storms)
    if spread.is_shared:
        return f"This profile keeps all tokens to {storms}."
    return f"This profile keeps each token type to {storms} of its own."


def _balance_rule(settings: TokenSettings) -> str:
    storm, difference = settings.board.words.group.one, settings.storm_difference
    return f"{storm} totals may differ by at most {difference}." if difference else f"all {storm} totals must be equal."


def _noun(settings: TokenSettings, kinds: Kinds) -> Noun:
    return settings.types[kinds[0]].noun if len(kinds) == 1 else ALL_TYPES


def _what_shrinks(settings: TokenSettings, regions: Sequence[Region], kinds: Kinds) -> str:
    unlimited = replace(settings, limits=frozenset())
    limited = [region.code for region in regions if settings.room(region, kinds) < unlimited.room(region, kinds)]
    barred = [region.code for region in regions if not any(settings.weights[kind][region.code] for kind in kinds)]
    reasons = [f"the limit on {listed(map(settings.board.called, limited))}"] if limited else []
    reasons += [f"a weight of 0 in {listed(map(settings.board.called, barred), most=5)}"] if barred else []
    return f", because of {' and '.join(reasons)}" if reasons else ""


def _overfull_region(settings: TokenSettings) -> str | None:
    unranged = replace(settings, ranges=())
    for region in settings.board.regions:
        if can_be_filled(settings.bounds[region.code]):
            continue
        for kinds in each_and_all(settings):
            if need(settings, [region], kinds) > (most := unranged.room(region, kinds)):
                noun = _noun(settings, kinds)
                amount = f"room for only {noun.counted(most)}" if most else f"no room for {noun.many}"
                return f"{region.name} has {amount}{_what_shrinks(unranged, [region], kinds)}."
        return f"They contradict each other in {region.name}."
    return None


def _lack_of_tokens(settings: TokenSettings) -> str | None:
    for kinds in each_and_all(settings):
        if (needed := need(settings, settings.board.regions, kinds)) > asked(settings, kinds):
            return f"That takes at least {_noun(settings, kinds).counted(needed)}, not {asked(settings, kinds)}."
    return None


def _lack_of_room(settings: TokenSettings) -> str | None:
    regions, wanted = settings.board.regions, sum(settings.counts)
    if wanted > settings.board.spaces:
        return f"The board has {counted(settings.board.spaces, 'space')}, too few for {counted(wanted, 'token')}."
    for kinds in each_and_all(settings):
        wanted, most = asked(settings, kinds), room(settings, regions, kinds)
        if wanted > most:
            has = "That leaves" if settings.ranges else "The board has"
            reason = "" if settings.ranges else _what_shrinks(settings, regions, kinds)
            return f"{has} room for only {_noun(settings, kinds).counted(most)}, not {wanted}{reason}."
    return None


def _lack_of_balance(settings: TokenSettings, checker: Checker) -> str:
    uneven = f"cannot be shared evenly enough among the {settings.board.words.group.many}"
    for kind in settings.kinds if settings.profile.balance != COMBINED else ():
        wanted, noun = settings.counts[kind], settings.types[kind].noun
        possible = checker.possible_alone(settings, kind)
        if not possible or wanted in possible:
            continue
        if wanted > possible[-1]:
            most = f"at most {noun.counted(possible[-1])}" if possible[-1] else f"no {noun.many}"
            return f"{_scarcest(settings, (kind,))}, so {most} can be balanced"
        place = bisect_left(possible, wanted)
        nearest = f"the nearest numbers that can are {possible[place - 1]} and {possible[place]}"
        return f"{noun.counted(wanted)} {uneven}; {nearest}"
    wanted, smaller = sum(settings.counts), checker.possible_counts(settings, only_fullest=True)
    fitting = max(map(sum, smaller or ()), default=0)
    is_near = wanted - fitting <= 2 * len(settings.board.storms)
    if not smaller or (is_near and _has_room_for_more(settings, checker)):
        return f"{settings.counts_in_words} {uneven}"
    return f"{_scarcest(settings, settings.kinds)}, so at most {fitting} of these {wanted} tokens can be balanced"


def _has_room_for_more(settings: TokenSettings, checker: Checker) -> bool:
    """Whether a somewhat larger request works. Then the numbers do not divide, and no storm is too small."""
    larger = settings.with_counts(count + len(settings.board.storms) for count in settings.counts)
    possible = checker.possible_counts(larger)
    return possible is None or any(all(map(int.__ge__, counts, settings.counts)) for counts in possible)


def _scarcest(settings: TokenSettings, kinds: Kinds) -> str:
    board, noun = settings.board, _noun(settings, kinds)
    rooms = {storm: room(settings, board.regions_of(storm), kinds) for storm in board.storms}
    storm = min(rooms, key=rooms.__getitem__)
    regions, most = board.regions_of(storm), noun.counted(rooms[storm])
    if rooms[storm] + settings.storm_difference >= max(rooms.values()):
        return f"The {board.words.group.many} share too many of their spaces"
    if len(regions) > 1:
        return f"{storm} has room for only {most}{_what_shrinks(settings, regions, kinds)}"
    if not rooms[storm]:
        state = f"where the weight for {noun.many} is 0"
    elif rooms[storm] < regions[0].spaces:
        state = f"which is limited to {most}"
    else:
        state = f"which has {counted(regions[0].spaces, 'space')}"
    return f"{storm} exists only in {regions[0].name}, {state}"
