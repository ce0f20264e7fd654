"""Why a game cannot have a rule, whether its file holds the rule or a user adds it for one evening."""

from collections.abc import Sequence

from engine.text.numbers import is_whole
from engine.text.phrases import did_you_mean, listed, quoted
from engine.tokens.games.game import Game
from engine.tokens.games.rules import MAX_VALUE_DIFFERENCE, Apart, EvenValues, InProportion, Rule, TokenRange
from engine.tokens.games.token_types import MAX_TOKENS, TokenType, find_type_index
from engine.tokens.games.us_states import RegionNames


def fault_of_rule(game: Game, types: Sequence[TokenType], rule: Rule) -> str:
    """Empty if there is none. `types` are those that are dealt, which may be players."""
    words = game.words
    if isinstance(rule, TokenRange):
        return _range_fault(game, types, rule)
    if isinstance(rule, Apart):
        if not game.has_neighbours:
            return (
                f"This board does not say which {words.region.many} are neighbours, so tokens cannot be kept apart. "
                "Add them in the game editor, or in a column called Neighbours."
            )
        return next(filter(None, (unknown_type(types, "The rule Apart", name) for name in rule.tokens)), "")
    if not game.groups:
        return f"This board has no {words.group.many}, so no rule can be about them. Add some in the game editor."
    if isinstance(rule, InProportion) and not is_whole(rule.slack, 0, MAX_TOKENS):
        return f"The slack is {rule.slack}. Make it a whole number from 0 to {MAX_TOKENS}."
    if isinstance(rule, EvenValues):
        if not is_whole(rule.difference, 0, MAX_VALUE_DIFFERENCE):
            advice = f"Make that a whole number from 0 to {MAX_VALUE_DIFFERENCE}."
            return f"Values may differ by {rule.difference}. {advice}"
        if not any(each.value for each in types):
            return "No token type has a value, so there is nothing to make even. Give the types values first."
    return ""


def unknown_type(types: Sequence[TokenType], subject: str, name: str) -> str:
    if any(each.name == name for each in types) or find_type_index(types, name) is not None:
        return ""
    names = [each.noun.many for each in types]
    advice = did_you_mean(name, names) or f" Choose {listed(names, 'or')}."
    return f"{subject} names {quoted(name)}, which is not a token type.{advice}"


def _range_fault(game: Game, types: Sequence[TokenType], given: TokenRange) -> str:
    if given.region not in (game.groups if given.is_group else game.by_code):
        if not given.is_group and (code := RegionNames(game.regions).find(given.region)) in game.by_code:
            return f"A range takes a code. Write {code} for {quoted(given.region)}."
        places = [*game.groups, *(() if given.is_group else (each.name for each in game.regions))]
        advice = did_you_mean(str(given.region), places) or " Leave it out."
        return f"{quoted(given.region)} has no spaces on this board, so it cannot have a range.{advice}"
    if given.token is not None and (unknown := unknown_type(types, f"The range for {given.region}", given.token)):
        return unknown
    stated = f"The range for {given.region} is {given.least} to {given.most}."
    if not (is_whole(given.least, 0, MAX_TOKENS) and is_whole(given.most, 0, MAX_TOKENS)):
        return f"{stated} Make both ends whole numbers from 0 to {MAX_TOKENS}."
    return f"{stated} Put the smaller number first." if given.least > given.most else ""
