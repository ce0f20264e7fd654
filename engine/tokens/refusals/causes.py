"""Why a request has no legal deal, in the game's own words."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from engine.text.phrases import counted, listed
from engine.tokens.counting.picks import groups_needed
from engine.tokens.counting.room import TypeIndexes, asked, can_be_filled, each_and_all, need, room
from engine.tokens.games.game import Region
from engine.tokens.games.rules import ALL_TYPES
from engine.tokens.games.token_types import Noun
from engine.tokens.profiles.profile import COMBINED, MAX_DIFFERENCE, Spread
from engine.tokens.refusals.checker import Checker
from engine.tokens.restrictions import Restriction, merged, ranges_of
from engine.tokens.settings import DealSettings


def restrictions_in_words(settings: DealSettings, restrictions: Sequence[Restriction]) -> str:
    return listed((f"“{each.label}”" for each in merged(settings, restrictions)), most=4)


def cause_in_ranges(settings: DealSettings, in_the_way: Sequence[Restriction], checker: Checker) -> str:
    only = replace(settings, ranges=ranges_of(in_the_way))
    is_one = len(merged(settings, in_the_way)) == 1
    named = f"The {'range' if is_one else 'ranges'} {restrictions_in_words(settings, in_the_way)} cannot "
    named += "be met." if is_one else "all be met."
    reason = _overfull_region(only) or _lack_of_tokens(only) or _lack_of_room(only)
    if not reason and (spread := settings.profile.spread):
        reason = _stacking_rule(settings, spread)
    elif not reason and checker.has_deal(replace(only, difference=MAX_DIFFERENCE)):
        reason = f"With {settings.counts_in_words}, {_balance_rule(settings)}"
    return f"{named} {reason or f'The spaces that are left do not fit {settings.counts_in_words}.'}"


def cause_in_rules(settings: DealSettings, checker: Checker) -> str:
    """For a request that fails even without ranges."""
    spread, groups = settings.profile.spread, settings.game.words.group
    if spread and (needed := groups_needed(settings, spread)) > len(settings.game.groups):
        has = f"the board has {len(settings.game.groups) or 'none'}"
        return f"{_stacking_rule(settings, spread)} That takes {groups.counted(needed)}, and {has}."
    if lack := _lack_of_room(settings):
        return lack
    if spread:
        return f"{_stacking_rule(settings, spread)} No choice of {groups.many} has room for {settings.counts_in_words}."
    rule = _balance_rule(settings)
    return f"{_lack_of_balance(settings, checker)}. {rule[0].upper()}{rule[1:]}"


def _stacking_rule(settings: DealSettings, spread: Spread) -> str:
    groups = settings.game.words.group.counted(spread.groups)
    if spread.is_shared:
        return f"This profile keeps all tokens to {groups}."
    return f"This profile keeps each token type to {groups} of its own."


def _balance_rule(settings: DealSettings) -> str:
    group, difference = settings.game.words.group.one, settings.group_difference
    return f"{group} totals may differ by at most {difference}." if difference else f"all {group} totals must be equal."


def _noun(settings: DealSettings, indexes: TypeIndexes) -> Noun:
    return settings.types[indexes[0]].noun if len(indexes) == 1 else ALL_TYPES


def _what_shrinks(settings: DealSettings, regions: Sequence[Region], indexes: TypeIndexes) -> str:
    unlimited = replace(settings, limits=frozenset())
    limited = [each.code for each in regions if settings.room(each, indexes) < unlimited.room(each, indexes)]
    barred = [each.code for each in regions if not any(settings.weights[index][each.code] for index in indexes)]
    reasons = [f"the limit on {listed(map(settings.game.called, limited))}"] if limited else []
    reasons += [f"a weight of 0 in {listed(map(settings.game.called, barred), most=5)}"] if barred else []
    return f", because of {' and '.join(reasons)}" if reasons else ""


def _overfull_region(settings: DealSettings) -> str | None:
    unranged = replace(settings, ranges=())
    for region in settings.game.regions:
        if can_be_filled(settings.bounds[region.code]):
            continue
        for indexes in each_and_all(settings):
            if need(settings, [region], indexes) > (most := unranged.room(region, indexes)):
                noun = _noun(settings, indexes)
                amount = f"room for only {noun.counted(most)}" if most else f"no room for {noun.many}"
                return f"{region.name} has {amount}{_what_shrinks(unranged, [region], indexes)}."
        return f"They contradict each other in {region.name}."
    return None


def _lack_of_tokens(settings: DealSettings) -> str | None:
    for indexes in each_and_all(settings):
        if (needed := need(settings, settings.game.regions, indexes)) > asked(settings, indexes):
            least = _noun(settings, indexes).counted(needed)
            return f"That takes at least {least}, not {asked(settings, indexes)}."
    return None


def _lack_of_room(settings: DealSettings) -> str | None:
    regions, wanted = settings.game.regions, sum(settings.counts)
    if wanted > settings.game.spaces:
        return f"The board has {counted(settings.game.spaces, 'space')}, too few for {counted(wanted, 'token')}."
    for indexes in each_and_all(settings):
        wanted, most = asked(settings, indexes), room(settings, regions, indexes)
        if wanted > most:
            has = "That leaves" if settings.ranges else "The board has"
            reason = "" if settings.ranges else _what_shrinks(settings, regions, indexes)
            return f"{has} room for only {_noun(settings, indexes).counted(most)}, not {wanted}{reason}."
    return None


def _lack_of_balance(settings: DealSettings, checker: Checker) -> str:
    uneven = f"cannot be shared evenly enough among the {settings.game.words.group.many}"
    for type_index in settings.type_indexes if settings.profile.balance != COMBINED else ():
        wanted, noun = settings.counts[type_index], settings.types[type_index].noun
        possible = checker.possible_alone(settings, type_index)
        if not possible or wanted in possible:
            continue
        if wanted > possible[-1]:
            most = f"at most {noun.counted(possible[-1])}" if possible[-1] else f"no {noun.many}"
            return f"{_scarcest(settings, (type_index,))}, so {most} can be balanced"
        place = bisect_left(possible, wanted)
        nearest = f"the nearest numbers that can are {possible[place - 1]} and {possible[place]}"
        return f"{noun.counted(wanted)} {uneven}; {nearest}"
    wanted, smaller = sum(settings.counts), checker.possible_counts(settings, only_fullest=True)
    fitting = max(map(sum, smaller or ()), default=0)
    is_near = wanted - fitting <= 2 * len(settings.game.groups)
    if not smaller or (is_near and _has_room_for_more(settings, checker)):
        return f"{settings.counts_in_words} {uneven}"
    scarcest = _scarcest(settings, settings.type_indexes)
    return f"{scarcest}, so at most {fitting} of these {wanted} tokens can be balanced"


def _has_room_for_more(settings: DealSettings, checker: Checker) -> bool:
    """Whether a somewhat larger request works. Then the numbers do not divide, and no group is too small."""
    larger = settings.with_counts(count + len(settings.game.groups) for count in settings.counts)
    possible = checker.possible_counts(larger)
    return possible is None or any(all(map(int.__ge__, counts, settings.counts)) for counts in possible)


def _scarcest(settings: DealSettings, indexes: TypeIndexes) -> str:
    game, noun = settings.game, _noun(settings, indexes)
    rooms = {group: room(settings, game.regions_of(group), indexes) for group in game.groups}
    group = min(rooms, key=rooms.__getitem__)
    regions, most = game.regions_of(group), noun.counted(rooms[group])
    if rooms[group] + settings.group_difference >= max(rooms.values()):
        return f"The {game.words.group.many} share too many of their spaces"
    if len(regions) > 1:
        return f"{group} has room for only {most}{_what_shrinks(settings, regions, indexes)}"
    if not rooms[group]:
        reason = f"where the weight for {noun.many} is 0"
    elif rooms[group] < regions[0].spaces:
        reason = f"which is limited to {most}"
    else:
        reason = f"which has {counted(regions[0].spaces, 'space')}"
    return f"{group} exists only in {regions[0].name}, {reason}"
