"""The ranges in force, as people speak of them: a pin is one thing, however many ranges it is made of."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.text.phrases import listed
from engine.tokens.games.token_types import Noun
from engine.tokens.ranges import ALL_TYPES, TokenRange
from engine.tokens.settings import TokenSettings

_MOST_NAMED = 5
_LONGEST_DESCRIPTION = 50


class RangeGroup(NamedTuple):
    """Ranges that are shown and cleared together."""

    label: str
    ranges: tuple[TokenRange, ...]
    is_pin: bool = False


def pins(settings: TokenSettings) -> dict[str, tuple[TokenRange, ...]]:
    """By region code: an exact range for each type, where a region has that."""
    exact: dict[str, dict[str, TokenRange]] = {}
    for each in settings.ranges:
        if each.token is not None and each.least == each.most:
            exact.setdefault(each.region, {})[each.token] = each
    return {code: tuple(by_type.values()) for code, by_type in exact.items() if len(by_type) == len(settings.types)}


def kept_ranges(settings: TokenSettings, kind: int) -> tuple[TokenRange, ...]:
    """The ranges that hold all of a type's tokens in place, less those that are part of a pin."""
    name, pinned = settings.types[kind].name, pins(settings)
    exact = [each for each in settings.ranges if each.token == name and each.least == each.most > 0]
    if sum(each.least for each in exact) != settings.counts[kind]:
        return ()
    return tuple(each for each in exact if each not in pinned.get(each.region, ()))


def single_groups(settings: TokenSettings) -> list[RangeGroup]:
    """Each pin, each type that is kept, and each other range."""
    groups = []
    for code, pin in pins(settings).items():
        holds_any, name = any(each.most for each in pin), settings.board.called(code)
        groups.append(RangeGroup(f"{name} pinned" if holds_any else _vetoed(ALL_TYPES, [name]), pin, holds_any))
    for kind, token in enumerate(settings.types):
        if kept := kept_ranges(settings, kind):
            groups.append(RangeGroup(f"{token.noun.many} kept", kept))
    grouped = set(ranges_of(groups))
    return groups + [RangeGroup(_label(settings, each), (each,)) for each in settings.ranges if each not in grouped]


def range_groups(settings: TokenSettings) -> list[RangeGroup]:
    """Such as "FL and NY pinned", "no tokens in TX", "1 to 3 mansions in OH" and "mobile homes kept"."""
    return merged(settings, single_groups(settings))


def describe_ranges(settings: TokenSettings) -> str:
    """For a title, and so never long. It is empty if there are no ranges."""
    words = ", ".join(group.label for group in range_groups(settings))
    if len(words) <= _LONGEST_DESCRIPTION:
        return words
    return f"rules for {settings.board.words.region.counted(len(_regions(settings, settings.ranges)))}"


def merged(settings: TokenSettings, singles: Iterable[RangeGroup]) -> list[RangeGroup]:
    """With the pins as one group, and the vetoes of each type as one."""
    pinned: list[TokenRange] = []
    vetoes: dict[Noun, list[TokenRange]] = {}
    others = []
    for group in singles:
        if group.is_pin:
            pinned += group.ranges
        elif any(each.most for each in group.ranges):
            others.append(group)
        else:
            is_of_one_type = len(group.ranges) == 1 and len(settings.types) > 1
            noun = settings.noun_of(group.ranges[0]) if is_of_one_type else ALL_TYPES
            vetoes.setdefault(noun, []).extend(group.ranges)
    label = f"{listed(_regions(settings, pinned), most=_MOST_NAMED)} pinned"
    groups = [RangeGroup(label, tuple(pinned), is_pin=True)] if pinned else []
    return (
        groups
        + [RangeGroup(_vetoed(noun, _regions(settings, each)), tuple(each)) for noun, each in vetoes.items()]
        + others
    )


def ranges_of(groups: Iterable[RangeGroup]) -> list[TokenRange]:
    return [each for group in groups for each in group.ranges]


def _regions(settings: TokenSettings, ranges: Iterable[TokenRange]) -> list[str]:
    return sorted({settings.board.called(each.region) for each in ranges})


def _vetoed(noun: Noun, regions: list[str]) -> str:
    return f"no {noun.many} in {listed(regions, 'or', _MOST_NAMED)}"


def _label(settings: TokenSettings, given: TokenRange) -> str:
    noun, region = settings.noun_of(given), settings.board.called(given.region)
    return f"{given.amount(noun)} in {region}"
