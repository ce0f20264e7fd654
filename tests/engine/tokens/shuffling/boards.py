"""Boards with neighbours, and the rules checked one by one."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import ceil, floor

from engine import Apart, EvenValues, InProportion, NoWholeGroup
from engine.tokens.games.game import Game, Region
from engine.tokens.games.token_types import Noun, TokenType
from tests.engine.tokens.brute_force import all_picks, held, is_balanced, placements, stays_in, weight


def types_of(*counts, **columns):
    """They are called a, b, c and so on. Each further argument has a value for every type."""
    return tuple(
        TokenType(Noun(name, name), "#000000", "star", count, **{key: values[index] for key, values in columns.items()})
        for index, (name, count) in enumerate(zip("abcdefghijklmnopqrstuvwx", counts, strict=False))
    )


def board(groups, pairs, types, spaces=None):
    """`groups` has a letter for each region, whose codes are R0, R1 and so on. `pairs` are of their numbers."""
    regions = (Region(f"R{n}", f"R{n}", spaces[n] if spaces else 1, (group,)) for n, group in enumerate(groups))
    neighbours = sorted(tuple(sorted(f"R{n}" for n in pair)) for pair in pairs)
    return Game(tuple(regions), "Small", types=types, neighbour_pairs=tuple(neighbours))


def ring(length):
    return [(n, (n + 1) % length) for n in range(length)]


def hexes(cells, types, group_of=lambda _cell: "All"):
    """Of axial coordinates. The code of a region is "R" and its place in `cells`."""
    place = {cell: n for n, cell in enumerate(cells)}
    steps = ((1, 0), (0, 1), (-1, 1))
    pairs = [(n, place[q + a, r + b]) for (q, r), n in place.items() for a, b in steps if (q + a, r + b) in place]
    return board(list(map(group_of, cells)), pairs, types)


HEXAGON = [(q, r) for q in range(-2, 3) for r in range(-2, 3) if abs(q + r) <= 2]


def keeps(settings, tokens, rule):
    game, indexes = settings.game, range(len(tokens))

    def total(regions, types):
        return sum(held(tokens, region.code, index) for region in regions for index in types)

    groups = [(regions := game.regions_of(group), sum(each.spaces for each in regions)) for group in game.groups]
    if isinstance(rule, Apart):
        sets = [settings.indexes_of(rule.tokens)] if rule.tokens else [[index] for index in indexes]
        places = [[game.by_code[code] for code in pair] for pair in game.neighbour_pairs] + [[r] for r in game.regions]
        return all(total(place, types) <= 1 for place in places for types in sets)
    if isinstance(rule, NoWholeGroup):
        return all(total(regions, [index]) < spaces for regions, spaces in groups if spaces > 1 for index in indexes)
    if isinstance(rule, InProportion):
        return all(
            floor(share) - rule.slack <= total(regions, [index]) <= ceil(share) + rule.slack
            for regions, spaces in groups
            for index in indexes
            for share in [Fraction(sum(tokens[index].values()) * spaces, game.spaces)]
        )
    if isinstance(rule, EvenValues):
        values = [sum(total(regions, [n]) * settings.types[n].value for n in indexes) for regions, _ in groups]
        return max(values) - min(values) <= rule.difference
    regions = game.regions_of(rule.region) if rule.is_group else [game.by_code[rule.region]]
    together = settings.indexes_of([rule.token]) if rule.token else settings.layers[0]
    sets = [[index] for index in indexes] if rule.is_each else [together]
    return all(rule.least <= total(regions, types) <= rule.most for types in sets)


def keeps_all(settings, tokens, pick=()):
    return (
        all(keeps(settings, tokens, rule) for rule in (*settings.ranges, *settings.rules))
        and all(counts.get(code, 0) <= 1 for counts in tokens for code in settings.limits)
        and all(weights[code] > 0 for counts, weights in zip(tokens, settings.weights, strict=True) for code in counts)
        and (stays_in(settings, tokens, pick) if settings.profile.spread else is_balanced(settings, tokens))
    )


def exact_chances(settings):
    """Of each whole deal. Each case that has a legal deal is as likely as any other."""
    cases = [
        _chances_within(settings, [count + (n in lucky) for n, count in enumerate(settings.counts)], pick)
        for lucky in combinations(settings.type_indexes, settings.spare_spaces)
        for pick in all_picks(settings)
    ]
    cases, chances = list(filter(None, cases)), Counter()
    for case in cases:
        chances.update({deal: chance / len(cases) for deal, chance in case.items()})
    return dict(chances)


def _chances_within(settings, counts, pick):
    """The second layer's types must come last. A first layer that leaves it no legal deal is not dealt."""
    first = len(settings.layers[0])
    codes = [region.code for region in settings.game.regions for _ in range(region.spaces)]
    weights = {}
    for below, times in Counter(placements(codes, range(len(codes)), counts[:first])).items():
        bases = [each for each, token in zip(below, settings.types, strict=False) if not token.is_bare]
        tops = [code for each in bases for code, count in each for _ in range(count)]
        ways = Counter(placements(tops, range(len(tops)), counts[first:]))
        legal = {
            below + top: more * weight(settings, ((),) * first + top)
            for top, more in ways.items()
            if keeps_all(settings, list(map(dict, below + top)), pick)
        }
        own = times * weight(settings, below + ((),) * (len(counts) - first))
        weights |= {deal: own * Fraction(share) / sum(legal.values()) for deal, share in legal.items()}
    return {deal: share / sum(weights.values()) for deal, share in weights.items()}
