"""Small random requests with every sort of rule, and all their legal deals, found from the rules' own words."""

from dataclasses import replace
from itertools import combinations
from math import ceil, floor

from engine.tokens.games.rules import Apart, EvenValues, InProportion, NoWholeGroup, TokenRange
from engine.tokens.games.token_types import Noun, TokenType
from engine.tokens.problems import find_problems
from engine.tokens.profiles.profile import Profile, Weights
from engine.tokens.settings import DealSettings
from tests.engine.tokens.brute_force import all_picks, placements, stays_in
from tests.engine.tokens.small_games import game_of, stacked

DISCS = tuple(TokenType(Noun(name, name), "#000000", "star", is_on_top=True) for name in ("six", "eight"))


def ruled_request(random):
    while find_problems(settings := _any_request(random)):
        pass
    return settings


def _any_request(random):
    regions = [
        (random.choice([1, 1, 2]), random.choice(["A", "B", "C", "AB", ""])) for _ in range(random.randint(2, 5))
    ]
    game = game_of(random.randint(1, 3), *regions)
    codes, players = list(game.by_code), random.choice([0, 0, 2, 3])
    types = [replace(each, count=random.randint(0, 2), value=random.randint(0, 3)) for each in game.types]
    if random.random() < 0.3:
        types[0] = replace(types[0], is_bare=random.random() < 0.5)
        below = sum(each.count for each in types if not each.is_bare)
        types += [replace(DISCS[0], count=below // 2), replace(DISCS[1], count=below - below // 2)]
    pairs = tuple(pair for pair in combinations(codes, 2) if random.random() < 0.4)
    game = replace(game, types=tuple(types), neighbour_pairs=pairs, players=players)
    balance = random.choice(["each", "combined"])
    profile = Profile("Small", acceptable_group_difference=random.choice([0, 1, 9, 9]), balance=balance)
    if random.random() < 0.2:
        profile = stacked(1, together=random.random() < 0.5)
    elif random.random() < 0.2:
        profile = profile.with_weights(types[0].noun, Weights.of(1, {random.choice(codes): 0}))
    names, least = list(DealSettings(profile, game).tokens), random.randint(0, 1)
    rules = [
        Apart(),
        Apart(tuple(random.sample(names, random.randint(1, len(names))))),
        NoWholeGroup(),
        InProportion(),
        EvenValues(random.randint(0, 2)),
        TokenRange(random.choice(codes), least, 1, random.choice([None, *names])),
        TokenRange(random.choice(codes), least, 1, is_each=True),
        TokenRange("A", least, random.randint(1, 2), random.choice([None, "each", *names]), is_group=True),
    ]
    limits = frozenset(random.sample(codes, random.randint(0, 1)))
    return DealSettings(profile, game, limits=limits, rules=random.sample(rules, random.randint(0, 3)))


def legal_deals(settings):
    """Each is, for every type in turn, the count by region code."""
    codes = [region.code for region in settings.game.regions for _ in range(region.spaces)]
    first, second = ([n for n, each in enumerate(settings.types) if each.is_on_top == top] for top in (False, True))
    for lucky in combinations(settings.type_indexes, settings.spare_spaces):
        counts = [count + (index in lucky) for index, count in enumerate(settings.counts)]
        for below in set(placements(codes, range(len(codes)), [counts[index] for index in first])):
            covered = (each for index, each in zip(first, below, strict=True) if not settings.types[index].is_bare)
            tops = [code for each in covered for code, count in each for _ in range(count)]
            for above in set(placements(tops, range(len(tops)), [counts[index] for index in second])):
                by_index = dict(zip(first + second, below + above, strict=True))
                tokens = [dict(by_index[index]) for index in settings.type_indexes]
                if keeps_the_rules(settings, tokens):
                    yield tokens


def keeps_the_rules(settings, tokens):
    game, by_type = settings.game, list(zip(tokens, settings.weights, strict=True))
    if any(
        not weights[code] or (code in settings.limits and n > 1)
        for each, weights in by_type
        for code, n in each.items()
    ):
        return False
    if settings.profile.spread:
        if not any(stays_in(settings, tokens, pick) for pick in all_picks(settings)):
            return False
    else:
        is_combined = settings.profile.balance == "combined"
        for types in settings.layers if is_combined else [[index] for index in settings.type_indexes]:
            totals = [_held(tokens, game.regions_of(group), types) for group in game.groups] or [0]
            if max(totals) - min(totals) > settings.group_difference:
                return False
    return all(_keeps(settings, tokens, rule) for rule in (*settings.ranges, *settings.rules))


def _held(tokens, regions, types):
    return sum(tokens[index].get(region.code, 0) for index in types for region in regions)


def _keeps(settings, tokens, rule):
    game = settings.game
    dealt = [[index] for index, each in enumerate(tokens) if each]
    groups = [(each, sum(region.spaces for region in each)) for each in map(game.regions_of, game.groups)]
    match rule:
        case TokenRange():
            regions = game.regions_of(rule.region) if rule.is_group else [game.by_code[rule.region]]
            sets = dealt if rule.is_each else [settings.indexes_of([rule.token]) if rule.token else settings.layers[0]]
            return all(rule.least <= _held(tokens, regions, types) <= rule.most for types in sets)
        case Apart():
            return not any(
                one == other or other in game.neighbours[one]
                for types in ([settings.indexes_of(rule.tokens)] if rule.tokens else dealt)
                for one, other in combinations([c for t in types for c, n in tokens[t].items() for _ in range(n)], 2)
            )
        case NoWholeGroup():
            return not any(_held(tokens, each, types) == spaces > 1 for each, spaces in groups for types in dealt)
        case InProportion():
            shares = (
                (_held(tokens, each, types), _held(tokens, game.regions, types) * spaces / game.spaces)
                for each, spaces in groups
                for types in dealt
            )
            return all(floor(share) - rule.slack <= held <= ceil(share) + rule.slack for held, share in shares)
        case EvenValues():
            values = [
                sum(t.value * _held(tokens, each, [n]) for n, t in enumerate(settings.types)) for each, _ in groups
            ]
            return max(values) - min(values) <= rule.difference
