"""What can be wrong with the settings of a deal, before anyone asks whether a legal deal exists."""

from collections.abc import Iterator

from engine.errors import Problem, SettingsError
from engine.text.numbers import is_whole
from engine.text.phrases import counted, did_you_mean, listed, quoted
from engine.tokens.games.naming import type_name_fault
from engine.tokens.games.rules import Apart, EvenValues, InProportion, Rule, TokenRange
from engine.tokens.games.token_types import (
    MAX_TOKENS,
    MAX_TYPES,
    MAX_VALUE,
    find_type_index,
)
from engine.tokens.games.us_states import RegionNames
from engine.tokens.profiles.profile import MAX_DIFFERENCE
from engine.tokens.settings import MIN_PLAYERS, DealSettings


def find_problems(settings: DealSettings) -> list[Problem]:
    if settings.players != 0 and not is_whole(settings.players, MIN_PLAYERS, MAX_TYPES):
        message = f"The number of players is {settings.players}. Make it {MIN_PLAYERS} to {MAX_TYPES}."
        return [Problem(("players",), message)]
    numbers = [
        (each.name, f"Number of {each.noun.plural}", count, MAX_TOKENS)
        for each, count in zip(settings.types, settings.counts, strict=True)
        if not settings.players
    ]
    numbers += [("values", f"The value of {quoted(name)}", value, MAX_VALUE) for name, value in settings.values.items()]
    group = settings.game.words.group
    numbers.append(("difference", f"The {group.one} difference", settings.group_difference, MAX_DIFFERENCE))
    problems = [
        Problem((name,), f"{label} is {value}. Make it a whole number from 0 to {most}.")
        for name, label, value, most in numbers
        if not is_whole(value, 0, most)
    ]
    problems += [
        Problem(("limits",), f"{quoted(code)} has no spaces on this board, so it cannot be limited. Leave it out.")
        for code in sorted(settings.limits - set(settings.game.by_code))
    ]
    if not problems:
        problems += [Problem(("tokens",), message) for message in _type_problems(settings)]
    problems += [
        Problem(("values",), cause) for name in settings.values if (cause := _unknown(settings, "A value", name))
    ]
    for key, rules in (("ranges", settings.ranges), ("rules", settings.rules)):
        problems += [Problem((key,), cause) for each in rules if (cause := rule_fault(settings, each))]
    return problems


def _type_problems(settings: DealSettings) -> Iterator[str]:
    types, counts = settings.types, settings.counts
    for layer in settings.layers:
        if len(names := [types[index].noun.many for index in layer if counts[index]]) > MAX_TYPES:
            yield f"That makes {len(names)} token types: {listed(names)}. The limit is {MAX_TYPES}, so leave some out."
    yield from filter(None, (type_name_fault(each.noun.many) for each in types))
    if len(settings.layers) > 1:
        below = sum(counts[index] for index in settings.layers[0] if not types[index].is_bare)
        if (on_top := sum(counts[index] for index in settings.layers[1])) != below:
            yield (
                f"The second layer has {counted(on_top, 'token')}, and the first has {below} that take one on top. "
                "Make the two numbers equal."
            )


def rule_fault(settings: DealSettings, rule: Rule) -> str:
    """Why these settings cannot have the rule, or nothing. It may be one that they do not have."""
    game, words = settings.game, settings.game.words
    if isinstance(rule, TokenRange):
        return _range_fault(settings, rule)
    if isinstance(rule, Apart):
        if not game.has_neighbours:
            return (
                f"This board does not say which {words.region.many} are neighbours, so tokens cannot be kept apart. "
                "Add them in the game editor, or in a column called Neighbours."
            )
        return next(filter(None, (_unknown(settings, "The rule Apart", name) for name in rule.tokens)), "")
    if not game.groups:
        return f"This board has no {words.group.many}, so no rule can be about them. Add some in the game editor."
    if isinstance(rule, InProportion) and not is_whole(rule.slack, 0, MAX_TOKENS):
        return f"The slack is {rule.slack}. Make it a whole number from 0 to {MAX_TOKENS}."
    if isinstance(rule, EvenValues):
        if not is_whole(rule.difference, 0, MAX_DIFFERENCE):
            return f"Values may differ by {rule.difference}. Make that a whole number from 0 to {MAX_DIFFERENCE}."
        if not any(each.value for each in settings.types):
            return "No token type has a value, so there is nothing to make even. Give the types values first."
    return ""


def _unknown(settings: DealSettings, subject: str, name: str) -> str:
    if name in settings.tokens or find_type_index(settings.types, name) is not None:
        return ""
    names = [each.noun.many for each in settings.types]
    advice = did_you_mean(name, names) or f" Choose {listed(names, 'or')}."
    return f"{subject} names {quoted(name)}, which is not a token type.{advice}"


def _range_fault(settings: DealSettings, given: TokenRange) -> str:
    game = settings.game
    if given.region not in (game.groups if given.is_group else game.by_code):
        if not given.is_group and (code := RegionNames(game.regions).find(given.region)) in game.by_code:
            return f"A range takes a code. Write {code} for {quoted(given.region)}."
        advice = did_you_mean(str(given.region), game.groups) or " Leave it out."
        return f"{quoted(given.region)} has no spaces on this board, so it cannot have a range.{advice}"
    if given.token is not None and (unknown := _unknown(settings, f"The range for {given.region}", given.token)):
        return unknown
    stated = f"The range for {given.region} is {given.least} to {given.most}."
    if not (is_whole(given.least, 0, MAX_TOKENS) and is_whole(given.most, 0, MAX_TOKENS)):
        return f"{stated} Make both ends whole numbers from 0 to {MAX_TOKENS}."
    return f"{stated} Put the smaller number first." if given.least > given.most else ""


def check_settings(settings: DealSettings) -> None:
    if problems := find_problems(settings):
        raise SettingsError(problems)
