"""The rules in force, as people speak of them: a pin is one thing, however many ranges it is made of."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.text.phrases import counted, listed
from engine.tokens.games.rules import ALL_TYPES, Apart, EvenValues, InProportion, NoWholeGroup, Rule, TokenRange
from engine.tokens.games.token_types import Noun, capitalised
from engine.tokens.settings import DealSettings

_MOST_NAMED = 5
_LONGEST_DESCRIPTION = 50


class Restriction(NamedTuple):
    """Plain ranges that are shown and lifted together, or else one other rule."""

    label: str
    ranges: tuple[TokenRange, ...]
    is_pin: bool = False
    rule: Rule | None = None

    @property
    def sentence(self) -> str:
        return f"{capitalised(self.label)}."


def pins(settings: DealSettings) -> dict[str, tuple[TokenRange, ...]]:
    """By region code: an exact range for each type, where a region has that."""
    exact: dict[str, dict[str, TokenRange]] = {}
    for each in settings.ranges:
        if each.token is not None and each.least == each.most:
            exact.setdefault(each.region, {})[each.token] = each
    return {code: tuple(by_type.values()) for code, by_type in exact.items() if len(by_type) == len(settings.types)}


def kept_ranges(settings: DealSettings, type_index: int) -> tuple[TokenRange, ...]:
    """The ranges that hold all of a type's tokens in place, less those that are part of a pin."""
    name, pinned = settings.types[type_index].name, pins(settings)
    exact = [each for each in settings.ranges if each.token == name and each.least == each.most > 0]
    if not 0 <= sum(each.least for each in exact) - settings.counts[type_index] <= min(settings.spare_spaces, 1):
        return ()
    return tuple(each for each in exact if each not in pinned.get(each.region, ()))


def single_restrictions(settings: DealSettings) -> list[Restriction]:
    """Each rule, each pin, each type that is kept, and each other range."""
    restrictions = [Restriction(rule_in_words(settings, rule), (), rule=rule) for rule in settings.rules]
    for code, pin in pins(settings).items():
        holds_any, name = any(each.most for each in pin), settings.game.called(code)
        restrictions.append(Restriction(f"{name} pinned" if holds_any else _vetoed(ALL_TYPES, [name]), pin, holds_any))
    for type_index, token in enumerate(settings.types):
        if kept := kept_ranges(settings, type_index):
            restrictions.append(Restriction(f"{token.noun.plural} kept", kept))
    grouped = set(ranges_of(restrictions))
    others = (each for each in settings.ranges if each not in grouped)
    return restrictions + [Restriction(rule_in_words(settings, each), (each,)) for each in others]


def restrictions_of(settings: DealSettings) -> list[Restriction]:
    """Such as "FL and NY pinned", "no tokens in TX", "1 to 3 mansions in OH" and "mobile homes kept"."""
    return merged(settings, single_restrictions(settings))


def describe_ranges(settings: DealSettings) -> str:
    """For a title, and so never long. It is empty if there are no rules."""
    words = ", ".join(restriction.label for restriction in restrictions_of(settings))
    if len(words) <= _LONGEST_DESCRIPTION:
        return words
    if settings.rules:
        return counted(len(restrictions_of(settings)), "rule")
    return f"rules for {settings.game.words.region.counted(len(_regions(settings, settings.ranges)))}"


def merged(settings: DealSettings, singles: Iterable[Restriction]) -> list[Restriction]:
    """With all the pins as one restriction, and the vetoes of each type as one."""
    pinned: list[TokenRange] = []
    vetoes: dict[Noun, list[TokenRange]] = {}
    others = []
    for restriction in singles:
        if restriction.is_pin:
            pinned += restriction.ranges
        elif restriction.rule or any(each.most for each in restriction.ranges):
            others.append(restriction)
        else:
            is_of_one_type = len(restriction.ranges) == 1 and len(settings.types) > 1
            noun = settings.noun_of(restriction.ranges[0]) if is_of_one_type else ALL_TYPES
            vetoes.setdefault(noun, []).extend(restriction.ranges)
    label = f"{listed(_regions(settings, pinned), most=_MOST_NAMED)} pinned"
    restrictions = [Restriction(label, tuple(pinned), is_pin=True)] if pinned else []
    restrictions += [Restriction(_vetoed(noun, _regions(settings, each)), tuple(each)) for noun, each in vetoes.items()]
    return restrictions + others


def ranges_of(restrictions: Iterable[Restriction]) -> list[TokenRange]:
    return [each for restriction in restrictions for each in restriction.ranges]


def with_only(settings: DealSettings, restrictions: Sequence[Restriction]) -> DealSettings:
    return replace(settings, ranges=ranges_of(restrictions), rules=[each.rule for each in restrictions if each.rule])


def lifted(settings: DealSettings, restrictions: Sequence[Restriction]) -> DealSettings:
    rules = [rule for rule in settings.rules if all(rule != each.rule for each in restrictions)]
    return without_ranges(replace(settings, rules=rules), ranges_of(restrictions))


def without_ranges(settings: DealSettings, ranges: Iterable[TokenRange]) -> DealSettings:
    gone = set(ranges)
    return replace(settings, ranges=[each for each in settings.ranges if each not in gone])


def _regions(settings: DealSettings, ranges: Iterable[TokenRange]) -> list[str]:
    return sorted({settings.game.called(each.region) for each in ranges})


def _vetoed(noun: Noun, regions: list[str]) -> str:
    return f"no {noun.plural} in {listed(regions, 'or', _MOST_NAMED)}"


def rule_in_words(settings: DealSettings, rule: Rule) -> str:
    """A sentence without its capital and its full stop."""
    game, group, holder = settings.game, settings.game.words.group, "player" if settings.players else "type"
    match rule:
        case TokenRange():
            place = rule.region if rule.is_group else game.called(rule.region)
            each = (" for each player" if settings.players else " of each type") if rule.is_each else ""
            return f"{rule.amount(settings.noun_of(rule))}{each} in {place}"
        case Apart():
            nouns = [settings.types[index].noun for index in settings.indexes_of(rule.tokens)]
            names = (f"“{each.many if each.many[:1].isdigit() else each.one}”" for each in nouns)
            tokens = f"{listed(names, 'or')} tokens" if nouns else f"tokens of one {holder}"
            regions = "neighbouring" if game.spaces == len(game.regions) else "the same or neighbouring"
            return f"no two {nouns[0].plural if len(nouns) == 1 else tokens} lie in {regions} {game.words.region.many}"
        case NoWholeGroup():
            return f"no {holder} holds a whole {group.one}"
        case InProportion():
            slack = f", give or take {rule.slack}" if rule.slack else ""
            return f"each {holder} is spread over the {group.many} in proportion to their size{slack}"
        case EvenValues():
            if rule.difference:
                return f"the total values of the {group.many} differ by at most {rule.difference}"
            return f"all {group.many} have the same total value"
