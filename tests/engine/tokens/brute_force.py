"""The token rules, checked deal by deal and space by space."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import prod


def held(tokens, code, type_index=None):
    return sum(counts.get(code, 0) for counts in (tokens if type_index is None else [tokens[type_index]]))


def is_balanced(settings, tokens):
    game = settings.game
    totals = [
        [sum(counts.get(region.code, 0) for region in game.regions_of(group)) for group in game.groups]
        for counts in tokens
    ]
    if settings.profile.balance == "combined":
        totals = [list(map(sum, zip(*totals, strict=True)))]
    return all(max(each) - min(each) <= settings.group_difference for each in totals if each)


def stays_in(settings, tokens, pick):
    regions, pairs = settings.game.by_code, zip(tokens, pick, strict=True)
    return all(set(regions[code].groups) & set(own) for counts, own in pairs for code in counts)


def is_legal(settings, tokens, pick=()):
    """Under a stacked profile, for one pick of groups."""
    return (
        tuple(sum(counts.values()) for counts in tokens) == settings.counts
        and all(held(tokens, region.code) <= region.spaces for region in settings.game.regions)
        and all(counts.get(code, 0) <= 1 for counts in tokens for code in settings.limits)
        and all(weights[code] > 0 for counts, weights in zip(tokens, settings.weights, strict=True) for code in counts)
        and all(r.least <= held(tokens, r.region, settings.type_index_of(r)) <= r.most for r in settings.ranges)
        and (stays_in(settings, tokens, pick) if settings.profile.spread else is_balanced(settings, tokens))
    )


def outcome(tokens):
    return tuple(tuple(sorted(counts.items())) for counts in tokens)


def placements(codes, free, counts):
    """Every way to put the tokens on the free spaces."""
    if not counts:
        yield ()
        return
    for chosen in combinations(free, counts[0]):
        tokens = tuple(sorted(Counter(codes[space] for space in chosen).items()))
        for rest in placements(codes, [space for space in free if space not in chosen], counts[1:]):
            yield tokens, *rest


def all_picks(settings):
    if not (spread := settings.profile.spread):
        return [()]
    sets, types = list(combinations(settings.game.groups, spread.groups)), len(settings.types)
    if spread.is_shared:
        return [(groups,) * types for groups in sets]
    return [pick for pick in product(sets, repeat=types) if len(set().union(*pick)) == types * spread.groups]


def weight(settings, deal):
    return prod(Fraction(by[code]) ** n for each, by in zip(deal, settings.weights, strict=True) for code, n in each)


def chances_by_pick(settings):
    """The chance of each deal within each pick that has any. Without stacking, the one pick is ()."""
    codes = [region.code for region in settings.game.regions for _ in range(region.spaces)]
    ways = Counter(placements(codes, range(len(codes)), settings.counts))
    chances = {}
    for pick in all_picks(settings):
        weights = {
            deal: times * weight(settings, deal)
            for deal, times in ways.items()
            if is_legal(settings, list(map(dict, deal)), pick)
        }
        if total := sum(weights.values()):
            chances[pick] = {deal: Fraction(share) / total for deal, share in weights.items()}
    return chances


def exact_chances(settings):
    by_pick, chances = chances_by_pick(settings), Counter()
    for deals in by_pick.values():
        chances.update({deal: chance / len(by_pick) for deal, chance in deals.items()})
    return dict(chances)
