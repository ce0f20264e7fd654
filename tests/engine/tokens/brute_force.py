"""The token rules, checked deal by deal and space by space."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import prod


def is_legal(settings, tokens):
    board, profile = settings.board, settings.profile
    totals = [
        [sum(counts.get(region.code, 0) for region in board.regions_of(storm)) for storm in board.storms]
        for counts in tokens
    ]
    if profile.balance == "combined":
        totals = [list(map(sum, zip(*totals, strict=True)))]
    return (
        tuple(sum(counts.values()) for counts in tokens) == settings.counts
        and all(sum(counts.get(region.code, 0) for counts in tokens) <= region.spaces for region in board.regions)
        and all(counts.get(code, 0) <= 1 for counts in tokens for code in settings.limits)
        and all(weights[code] > 0 for counts, weights in zip(tokens, profile.weights, strict=True) for code in counts)
        and all(max(each) - min(each) <= settings.storm_difference for each in totals if each)
    )


def outcome(tokens):
    return tuple(tuple(sorted(counts.items())) for counts in tokens)


def exact_chances(settings):
    spaces = [region.code for region in settings.board.regions for _ in range(region.spaces)]
    weights = Counter()
    for mansions in combinations(range(len(spaces)), settings.mansions):
        for homes in combinations(sorted(set(range(len(spaces))) - set(mansions)), settings.mobile_homes):
            tokens = [Counter(spaces[space] for space in chosen) for chosen in (mansions, homes)]
            if is_legal(settings, tokens):
                pairs = zip(tokens, settings.profile.weights, strict=True)
                weights[outcome(tokens)] += prod(
                    Fraction(by[code]) ** n for counts, by in pairs for code, n in counts.items()
                )
    total = sum(weights.values())
    return {deal: Fraction(weight) / total for deal, weight in weights.items()}
