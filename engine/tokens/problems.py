"""What can be wrong with the settings of a deal, before anyone asks whether a legal deal exists."""

from collections.abc import Iterator

from engine.errors import Problem, SettingsError
from engine.text.numbers import is_whole
from engine.text.phrases import counted, listed, quoted
from engine.tokens.games.naming import type_name_fault
from engine.tokens.games.rule_checks import fault_of_rule, unknown_type
from engine.tokens.games.rules import Rule
from engine.tokens.games.token_types import MAX_TOKENS, MAX_TYPES, MAX_VALUE, MIN_PLAYERS
from engine.tokens.profiles.profile import MAX_DIFFERENCE
from engine.tokens.settings import DealSettings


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
        Problem(("values",), cause)
        for name in settings.values
        if (cause := unknown_type(settings.types, "A value", name))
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
    return fault_of_rule(settings.game, settings.types, rule)


def check_settings(settings: DealSettings) -> None:
    if problems := find_problems(settings):
        raise SettingsError(problems)
