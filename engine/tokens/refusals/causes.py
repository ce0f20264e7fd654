"""Why a request has no legal deal, in the game's own words."""

from collections.abc import Sequence
from dataclasses import replace

from engine.text.phrases import counted, listed
from engine.tokens.counting.room import TypeIndexes, asked, can_be_filled, each_and_all, most_asked, need, room
from engine.tokens.games.game import Region, spaces_in
from engine.tokens.games.rules import ALL_TYPES
from engine.tokens.games.token_types import Noun, capitalised
from engine.tokens.profiles.profile import COMBINED, NO_BALANCE, Spread
from engine.tokens.refusals.checker import Checker
from engine.tokens.restrictions import Restriction, merged, with_only
from engine.tokens.settings import DealSettings

# With more types, a sentence does not list their counts.
MOST_LISTED_TYPES = 4


def restrictions_in_words(settings: DealSettings, restrictions: Sequence[Restriction]) -> str:
    return listed((f"“{each.label}”" for each in merged(settings, restrictions)), most=4)


def request_in_words(settings: DealSettings) -> str:
    if settings.players or len(settings.types) <= MOST_LISTED_TYPES:
        return settings.counts_in_words
    return f"these {counted(sum(settings.counts), 'token')}"


def cause_in_rules(settings: DealSettings, in_the_way: Sequence[Restriction], checker: Checker) -> str:
    only, request = with_only(settings, in_the_way), request_in_words(settings)
    sort, is_one = "rule" if only.rules else "range", len(merged(settings, in_the_way)) == 1
    named = f"The {sort if is_one else f'{sort}s'} {restrictions_in_words(settings, in_the_way)} cannot "
    named += "be met." if is_one else "all be met."
    reason = _overfull_region(only) or _lack_of_tokens(only) or _lack_of_room(only)
    if not reason and (spread := settings.profile.spread):
        reason = _stacking_rule(settings, spread)
    elif not reason and checker.has_deal(replace(only, difference=NO_BALANCE)):
        reason = f"With {request}, {_balance_rule(settings)}"
    elif not reason and only.rules:
        reason = (
            f"Every deal {'to' if settings.players else 'of'} {request} breaks {'it' if is_one else 'one of them'}."
        )
    return f"{named} {reason or f'The spaces that are left do not fit {request}.'}"


def cause_in_profile(settings: DealSettings, checker: Checker) -> str:
    """For a request that has no rules and no ranges."""
    spread, groups = settings.profile.spread, settings.game.words.group
    if spread and (needed := spread.groups_needed(len(settings.types))) > len(settings.game.groups):
        has = f"the board has {len(settings.game.groups) or 'none'}"
        return f"{_stacking_rule(settings, spread)} That takes {groups.counted(needed)}, and {has}."
    if lack := _lack_of_room(settings):
        return lack
    if spread:
        request = request_in_words(settings)
        return f"{_stacking_rule(settings, spread)} No choice of {groups.plural} has room for {request}."
    if len(settings.layers) > 1 and checker.has_no_deal(replace(settings, difference=NO_BALANCE)):
        shrunk = _what_shrinks(settings, settings.game.regions, settings.layers[1])
        return f"The second layer does not fit on the first{shrunk}."
    if settings.players:
        return f"{_lack_of_balance_among_players(settings)}. {capitalised(_balance_rule(settings))}"
    if (settings.limits or settings.profile.codes) and checker.has_no_deal(replace(settings, difference=NO_BALANCE)):
        return f"The spaces that the limits and the weights of 0 leave do not fit {request_in_words(settings)}."
    return f"{_lack_of_balance(settings, checker)}. {capitalised(_balance_rule(settings))}"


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
        if can_be_filled(settings, region):
            continue
        for indexes in each_and_all(settings):
            if need(settings, [region], indexes) > (most := unranged.room(region, indexes)):
                noun = _noun(settings, indexes)
                amount = f"room for only {noun.counted(most)}" if most else f"no room for {noun.plural}"
                return f"{region.name} has {amount}{_what_shrinks(unranged, [region], indexes)}."
        return f"They contradict each other in {region.name}."
    return None


def _lack_of_tokens(settings: DealSettings) -> str | None:
    for indexes in each_and_all(settings):
        if (needed := need(settings, settings.game.regions, indexes)) > most_asked(settings, indexes):
            least = _noun(settings, indexes).counted(needed)
            return f"That takes at least {least}, not {most_asked(settings, indexes)}."
    return None


def _lack_of_room(settings: DealSettings) -> str | None:
    regions, wanted = settings.game.regions, asked(settings, settings.layers[0])
    if wanted > settings.game.spaces:
        return f"The board has {counted(settings.game.spaces, 'space')}, too few for {counted(wanted, 'token')}."
    for indexes in each_and_all(settings):
        wanted, most = asked(settings, indexes), room(settings, regions, indexes)
        if wanted > most:
            has = "That leaves" if settings.ranges else "The board has"
            reason = "" if settings.ranges else _what_shrinks(settings, regions, indexes)
            return f"{has} room for only {_noun(settings, indexes).counted(most)}, not {wanted}{reason}."
    return None


def _unevenly(settings: DealSettings, tokens: str) -> str:
    return f"{capitalised(tokens)} cannot be shared evenly enough among the {settings.game.words.group.plural}"


def _lack_of_balance_among_players(settings: DealSettings) -> str:
    game = settings.game
    spaces = {group: spaces_in(game.regions_of(group)) for group in game.groups}
    shares = 1 if settings.profile.balance == COMBINED else settings.players
    if max(spaces.values(), default=0) - min(spaces.values(), default=0) <= settings.group_difference * shares:
        return _unevenly(settings, f"the tokens of {settings.counts_in_words}")
    small, large = min(spaces, key=spaces.__getitem__), max(spaces, key=spaces.__getitem__)
    return f"The players fill every space, but {large} has {spaces[large]:,} and {small} only {spaces[small]:,}"


def _lack_of_balance(settings: DealSettings, checker: Checker) -> str:
    """It names a number only where the solver has proved that none is nearer."""
    is_by_type = settings.profile.balance != COMBINED and len(settings.layers) == 1
    for index in settings.type_indexes if is_by_type else ():
        wanted, noun = settings.counts[index], settings.types[index].noun
        alone = settings.with_counts(wanted if each == index else 0 for each in settings.type_indexes)
        if not checker.has_no_deal(alone):
            continue
        fewer, more = checker.fewer(alone), checker.more(alone)
        if fewer.counts is None or not (fewer.is_final and more.is_final):
            return _unevenly(settings, noun.counted(wanted))
        if more.counts:
            nearest = f"the nearest numbers that can are {fewer.counts[index]} and {more.counts[index]}"
            return f"{_unevenly(settings, noun.counted(wanted))}; {nearest}"
        most = f"at most {noun.counted(fewer.counts[index])}" if fewer.counts[index] else f"no {noun.plural}"
        return f"{_scarcest(settings, (index,))}, so {most} can be balanced"
    fewer = checker.fewer(settings)
    # If a larger request works, the numbers do not divide, and no group is too small.
    if fewer.counts is None or not fewer.is_final or checker.more(settings).counts:
        return _unevenly(settings, request_in_words(settings))
    scarcest, wanted = _scarcest(settings, settings.layers[0]), sum(settings.counts)
    return f"{scarcest}, so at most {sum(fewer.counts)} of these {wanted} tokens can be balanced"


def _scarcest(settings: DealSettings, indexes: TypeIndexes) -> str:
    game, noun = settings.game, _noun(settings, indexes)
    rooms = {group: room(settings, game.regions_of(group), indexes) for group in game.groups}
    group = min(rooms, key=rooms.__getitem__)
    regions, most = game.regions_of(group), noun.counted(rooms[group])
    if rooms[group] + settings.group_difference >= max(rooms.values()):
        return f"The {game.words.group.plural} share too many of their spaces"
    if len(regions) > 1:
        return f"{group} has room for only {most}{_what_shrinks(settings, regions, indexes)}"
    if not rooms[group]:
        reason = f"where the weight for {noun.plural} is 0"
    elif rooms[group] < regions[0].spaces:
        reason = f"which is limited to {most}"
    else:
        reason = f"which has {counted(regions[0].spaces, 'space')}"
    return f"{group} exists only in {regions[0].name}, {reason}"
