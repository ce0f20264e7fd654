"""A rule as JSON, in a game file, the record of a deal and the window's session."""

from typing import Annotated, Any

import msgspec
from msgspec import Struct

from engine.errors import GroundplanError
from engine.files.models import rule, to_json
from engine.text.names import tidy
from engine.text.phrases import listed, quoted
from engine.tokens.games.rules import Apart, EvenValues, InProportion, NoWholeGroup, Rule, TokenRange
from engine.tokens.games.token_types import MAX_ALL_TYPES, MAX_TOKENS

# By a rule's name in a file.
_KEYS = {
    "range": ("region", "group", "token", "each", "least", "most"),
    "apart": ("tokens",),
    "no whole group": (),
    "in proportion": ("slack",),
    "even values": ("difference",),
}

Text = Annotated[str, rule(clean=tidy)]
Amount = Annotated[int, rule(span=(0, MAX_TOKENS))]


class RuleEntry(Struct, kw_only=True, omit_defaults=True):
    rule: Annotated[str, rule(title="The rule", choices=tuple(_KEYS))]
    region: Text | None = None
    group: Text | None = None
    token: Text | None = None
    each: bool | None = None
    least: Amount | None = None
    most: Amount | None = None
    tokens: Annotated[tuple[Text, ...], rule(title="The tokens", most=MAX_ALL_TYPES)] | None = None
    slack: Amount | None = None
    difference: int | None = None


def rule_to_json(given: Rule) -> dict[str, Any]:
    return to_json(entry_of_rule(given))


def rule_from_json(document: object) -> Rule:
    """For what `rule_to_json` gave."""
    return rule_of_entry(msgspec.convert(document, RuleEntry))


def entry_of_rule(given: Rule) -> RuleEntry:
    match given:
        case TokenRange():
            return RuleEntry(
                rule="range",
                region=None if given.is_group else given.region,
                group=given.region if given.is_group else None,
                token=given.token,
                each=given.is_each or None,
                least=given.least,
                most=given.most,
            )
        case Apart():
            return RuleEntry(rule="apart", tokens=given.tokens or None)
        case NoWholeGroup():
            return RuleEntry(rule="no whole group")
        case InProportion():
            return RuleEntry(rule="in proportion", slack=given.slack)
        case EvenValues():
            return RuleEntry(rule="even values", difference=given.difference)


def rule_of_entry(entry: RuleEntry) -> Rule:
    if (keys := _KEYS.get(entry.rule)) is None:
        raise GroundplanError(f"The rule {quoted(entry.rule)} is unknown. Update Groundplan to use it.")
    if stray := [key for key in to_json(entry) if key not in ("rule", *keys)]:
        advice = f"It takes {listed(map(quoted, keys))}." if keys else "Remove that."
        raise GroundplanError(f"The rule {quoted(entry.rule)} has no use for {quoted(stray[0])}. {advice}")
    match entry.rule:
        case "range":
            return _range_of(entry)
        case "apart":
            return Apart(entry.tokens or ())
        case "in proportion":
            return InProportion(entry.slack or 0)
        case "even values":
            return EvenValues(entry.difference or 0)
    return NoWholeGroup()


def _range_of(entry: RuleEntry) -> TokenRange:
    if (entry.region is None) == (entry.group is None):
        raise GroundplanError("A range is for one place. Give it either “region” or “group”.")
    if entry.least is None and entry.most is None:
        raise GroundplanError("This range has no ends. Give it “least”, “most” or both.")
    if entry.each and entry.token is not None:
        raise GroundplanError("A range is for one token type, or for each. Remove “token” or “each”.")
    place, most = entry.region or entry.group or "", MAX_TOKENS if entry.most is None else entry.most
    return TokenRange(place, entry.least or 0, most, entry.token, entry.group is not None, bool(entry.each))
