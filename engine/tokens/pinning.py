"""Changes to the ranges of a request. Each returns new settings."""

from collections.abc import Iterable
from dataclasses import replace

from engine.progress import Progress, no_progress
from engine.tokens.deal import Deal
from engine.tokens.games.rules import TokenRange
from engine.tokens.games.token_types import find_type_index
from engine.tokens.problems import check_settings
from engine.tokens.refusals.checker import Checker
from engine.tokens.refusals.halving import most_that_work
from engine.tokens.restrictions import kept_ranges, without_ranges
from engine.tokens.settings import DealSettings

# What `unlike` may spend on finding out which vetoes leave a legal deal: about so many easy questions.
_ALLOWANCE = 2000


def clear_region(settings: DealSettings, code: str) -> DealSettings:
    return without_ranges(settings, (each for each in settings.ranges if each.region == code))


def clear_range(settings: DealSettings, code: str, token: str | None = None) -> DealSettings:
    """Of one type in one region, or for None its range for all types together."""
    type_index = None if token is None else find_type_index(settings.types, token)
    name = token if type_index is None else settings.types[type_index].name
    return without_ranges(settings, (each for each in settings.ranges if (each.region, each.token) == (code, name)))


def set_range(settings: DealSettings, given: TokenRange) -> DealSettings:
    """In place of any for the same region and type."""
    return _with(clear_range(settings, given.region, given.token), [given])


def veto_region(settings: DealSettings, code: str) -> DealSettings:
    return _with(clear_region(settings, code), [TokenRange(code, 0, 0)])


def pin_region(settings: DealSettings, dealt: Deal, code: str) -> DealSettings:
    """At what it holds in the deal, in place of its other ranges."""
    counts = [held.get(code, 0) for held in _held(settings, dealt)]
    pin = [TokenRange(code, count, count, each.name) for each, count in zip(settings.types, counts, strict=True)]
    return _with(clear_region(settings, code), pin)


def redeal_type(settings: DealSettings, dealt: Deal, type_index: int) -> DealSettings:
    """Keep every other type where the deal has it. If this one was being kept, only pins still hold it.

    The second layer is dealt again with any type that it lies on, which could not move otherwise.
    """
    ranges = set(settings.ranges).difference(*(kept_ranges(settings, each) for each in settings.type_indexes))
    counts, by_type, own = list(settings.counts), _held(settings, dealt), settings.types[type_index]
    # The seed could give a player who is kept one token more, on a space that this one leaves.
    vacated = dict.fromkeys(by_type[type_index] if settings.spare_spaces else (), 0)
    for other, (token, held) in enumerate(zip(settings.types, by_type, strict=True)):
        is_freed = other == type_index or (token.is_on_top and not (own.is_on_top or own.is_bare))
        if not is_freed and find_type_index(dealt.settings.types, token.name) is not None:
            counts[other] = sum(held.values())
            ranges |= {TokenRange(code, count, count, token.name) for code, count in (vacated | held).items()}
    return replace(settings.with_counts(counts), ranges=tuple(ranges), one_off=_added(settings, ranges))


def has_room_to_redeal(settings: DealSettings, dealt: Deal, type_index: int) -> bool:
    """False where the other types, which `redeal_type` keeps, leave this one only the spaces that it has."""
    if (settings.tokens, settings.game.spaces) != (dealt.settings.tokens, dealt.settings.game.spaces):
        return True
    held = [(token, sum(each.values())) for token, each in zip(settings.types, _held(settings, dealt), strict=True)]
    on_top = sum(count for token, count in held if token.is_on_top)
    below = [(token, count) for token, count in held if not token.is_on_top]
    if (own := settings.types[type_index]).is_on_top:
        return on_top < sum(count for token, count in below if not token.is_bare)
    return sum(count for _, count in below) < settings.game.spaces or (on_top > 0 and not own.is_bare)


def keeping_ranges(settings: DealSettings) -> frozenset[TokenRange]:
    """The ranges that hold a whole type in place. They count as one-off where a file does not say which are."""
    return frozenset(each for index in settings.type_indexes for each in kept_ranges(settings, index))


def unlike(settings: DealSettings, earlier: Deal, progress: Progress = no_progress) -> DealSettings:
    """Veto each type where the earlier deal had it, as far as that leaves a legal deal.

    No further veto could be added to the result. Settings that have no legal deal come back as they are.
    """
    check_settings(settings)
    vetoes = [
        TokenRange(code, 0, 0, each.name)
        for each, held in zip(settings.types, _held(settings, earlier), strict=True)
        for code in held
    ]
    # The veto of a small region stands in the way of fewest others.
    vetoes.sort(key=lambda veto: (settings.game.by_code[veto.region].spaces, veto.region))
    reached = 0.0
    checker = Checker(lambda _: progress(reached), _ALLOWANCE)

    def works(some: list[TokenRange]) -> bool:
        nonlocal reached
        if has_deal := checker.has_deal(_with(settings, some)):
            reached = vetoes.index(some[-1]) / len(vetoes)
        return has_deal

    possible = most_that_work(vetoes, works) if checker.has_deal(settings) else []
    return replace(_with(settings, possible), one_off=_added(settings, possible))


def _added(settings: DealSettings, ranges: Iterable[TokenRange]) -> frozenset[TokenRange]:
    return settings.one_off.union(ranges).difference(settings.standing_ranges)


def _with(settings: DealSettings, more: Iterable[TokenRange]) -> DealSettings:
    return replace(settings, ranges=[*settings.ranges, *more])


def _held(settings: DealSettings, dealt: Deal) -> list[dict[str, int]]:
    """A deal's tokens for each type of the settings, which may be of another game."""
    type_indexes = [find_type_index(dealt.settings.types, each.name) for each in settings.types]
    held = [{} if index is None else dealt.tokens[index] for index in type_indexes]
    return [{code: count for code, count in each.items() if code in settings.game.by_code} for each in held]
