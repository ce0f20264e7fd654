"""Every mistake in a game, for the game file and the game editor alike."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from engine.errors import GroundplanError
from engine.text.names import squash, tidy
from engine.text.numbers import is_whole
from engine.text.phrases import did_you_mean, listed, quoted
from engine.tokens.games.appearance import DRAWINGS, PICTURE, ZONE_MAP, GameLook, Spot
from engine.tokens.games.game import MAX_GROUPS, MAX_NEIGHBOUR_PAIRS, MAX_RULES, MAX_SPACES, Game, Region
from engine.tokens.games.mistakes import GAME, GROUP, LIMIT, LOOK, REGION, RULE, TYPE, WORD, Mistake
from engine.tokens.games.naming import GroupNames, is_code, lookup_key, name_fault, not_a_code, split_groups
from engine.tokens.games.picture import read_picture
from engine.tokens.games.region_reader import already_used
from engine.tokens.games.rule_checks import fault_of_rule
from engine.tokens.games.token_types import (
    ICONS,
    MAX_ALL_TYPES,
    MAX_TEXT_LENGTH,
    MAX_TOKENS,
    MAX_TYPES,
    MAX_VALUE,
    MIN_PLAYERS,
    Noun,
    TokenType,
    Words,
    player_types,
)

MAX_GAME_NAME_LENGTH = 80
MAX_BORDER_POINTS = 100_000

_MOST_RULE_MISTAKES = 10


def check_game(game: Game, rows: Sequence[int] | None = None) -> list[Mistake]:
    """A game with none can be written, read back and dealt. `rows` has each region's row, if not its own place."""
    placed = list(zip(range(len(game.regions)) if rows is None else rows, game.regions, strict=True))
    row_of = {region.code: row for row, region in placed}
    of_regions = list(_region_mistakes(placed, game.words))
    is_countable = not any(mistake.column == "spaces" for mistake in of_regions)
    of_neighbours = list(_neighbour_mistakes(game, row_of))
    return [
        *_name_mistakes(game.name),
        *_word_mistakes(game.words),
        *of_regions,
        *(size_mistakes(game) if is_countable else ()),
        *of_neighbours,
        *_group_mistakes(game),
        *_layer_mistakes(game.types),
        *_type_mistakes(game.types),
        *(_rule_mistakes(game) if is_countable and not of_neighbours else ()),
        *_limit_mistakes(game),
        *_drawing_mistakes(game.look),
        *_mark_mistakes(game, row_of),
    ]


def size_mistakes(game: Game) -> Iterator[Mistake]:
    """Where the board as a whole is past a limit."""
    region, group = game.words.region, game.words.group
    if not game.regions:
        yield Mistake(REGION, None, "spaces", f"The board has no spaces. Add a row for each {region.one}.")
    if game.spaces > MAX_SPACES:
        message = f"The board has {game.spaces:,} spaces; the limit is {MAX_SPACES:,}. Remove some."
        yield Mistake(REGION, None, "spaces", message)
    if len(game.groups) > MAX_GROUPS:
        message = f"The board has {group.counted(len(game.groups))}; the limit is {MAX_GROUPS}. Merge some."
        yield Mistake(REGION, None, "groups", message)
    if (pairs := len(game.neighbour_pairs)) > MAX_NEIGHBOUR_PAIRS:
        message = f"The board has {pairs:,} pairs of neighbours; the limit is {MAX_NEIGHBOUR_PAIRS:,}. Remove some."
        yield Mistake(REGION, None, "neighbours", message)


def _name_mistakes(name: str) -> Iterator[Mistake]:
    if fault := name_fault(name, MAX_GAME_NAME_LENGTH) if tidy(name) else "The game has no name. Give it one.":
        yield Mistake(GAME, None, "name", fault)


def _noun_faults(noun: Noun, what: str) -> Iterator[tuple[str, str]]:
    for column, number, word in (("one", "singular", noun.one), ("many", "plural", noun.many)):
        if fault := name_fault(word) if squash(word) else f"{what} needs a {number} with a letter or digit. Type one.":
            yield column, fault


def _word_mistakes(words: Words) -> Iterator[Mistake]:
    for place, noun in (("region", words.region), ("group", words.group)):
        yield from (Mistake(WORD, place, *fault) for fault in _noun_faults(noun, f"The word for a {place}"))


def _region_mistakes(placed: Sequence[tuple[int, Region]], words: Words) -> Iterator[Mistake]:
    first_use: dict[str, tuple[str, int]] = {}
    placed = sorted(placed, key=lambda pair: pair[0])
    groups = GroupNames(words, (tidy(name) for _, region in placed for name in region.groups))
    for row, region in placed:
        code, name = region.code, region.name
        faults = {
            "code": _code_fault(code),
            "name": name_fault(name) if tidy(name) else f"{quoted(code)} has no name. Give it one.",
            "spaces": _count_fault(region.spaces, f"The number of spaces in {quoted(name)}", 1, MAX_SPACES),
            "groups": _groups_fault(region, groups, words.group),
        }
        for column, key in (("code", squash(code)), ("name", lookup_key(name))):
            earlier, earlier_row = first_use.setdefault(key, (name, row))
            if earlier_row != row and not faults[column]:
                is_its_name = key == lookup_key(earlier)
                clash = "name" if is_its_name else "code"
                same = clash == column or key == squash(code) == lookup_key(name)
                faults[column] = already_used(earlier, earlier_row, column if same else f"{column} as its {clash}")
        yield from (Mistake(REGION, row, column, fault) for column, fault in faults.items() if fault)


def _code_fault(code: str) -> str:
    if not is_code(code) or not squash(code):
        return not_a_code(code)
    usual = tidy(code).upper()
    return "" if code == usual else f"The code {quoted(code)} must be written {quoted(usual)}. Retype it."


def _count_fault(count: int, what: str, least: int, most: int) -> str:
    return "" if is_whole(count, least, most) else f"{what} is {count}. Make it a whole number from {least} to {most}."


def _groups_fault(region: Region, groups: GroupNames, noun: Noun) -> str:
    """Each name must read back as itself from a cell."""
    try:
        for name in region.groups:
            spelled = groups.spelled(tidy(name)) if split_groups(tidy(name)) == [tidy(name)] else None
            if spelled is None:
                return f"{quoted(name)} cannot name one of the {noun.many}. Use a word or two, with no +."
            if spelled != name:
                return f"{quoted(name)} counts as {quoted(spelled)}. Write that."
        if len(groups.of_region(region.groups, region.name)) < len(region.groups):
            return f"{quoted(region.name)} has the same {noun.one} twice. Remove one."
    except GroundplanError as error:
        return str(error)
    return ""


def _colour_fault(colour: str, owner: str) -> str:
    if re.fullmatch("#[0-9a-fA-F]{6}", colour):
        return ""
    return f"The colour of {quoted(owner)} is {quoted(colour)}. Write it as # and six hex digits, such as #2f8f4f."


def _neighbour_mistakes(game: Game, row_of: Mapping[str, int]) -> Iterator[Mistake]:
    for first, second in game.neighbour_pairs:
        if first == second:
            message = f"{quoted(game.called(first))} is its own neighbour. Remove that."
            yield Mistake(REGION, row_of.get(first), "neighbours", message)
        for code, other in ((first, second), (second, first)):
            if other not in row_of:
                message = f"No {game.words.region.one} has the code {quoted(other)}, so it is no neighbour. Remove it."
                yield Mistake(REGION, row_of.get(code), "neighbours", message)


def _group_mistakes(game: Game) -> Iterator[Mistake]:
    for name, colour in game.look.group_colours:
        if name not in game.groups:
            message = f"{quoted(name)} has a colour, but no {game.words.region.one} is in it."
            yield Mistake(GROUP, name, "name", message + (did_you_mean(name, game.groups) or " Remove it."))
        if fault := _colour_fault(colour, name):
            yield Mistake(GROUP, name, "colour", fault)


def _layer_mistakes(types: Sequence[TokenType]) -> Iterator[Mistake]:
    if not 1 <= len(types) <= MAX_ALL_TYPES:
        yield Mistake(TYPE, None, "", f"The game has {len(types)} token types. Give it 1 to {MAX_TYPES} in a layer.")
        return
    if all(each.is_on_top for each in types):
        message = "Every token type is in the second layer, with nothing to lie on. Move one to the first."
        yield Mistake(TYPE, None, "layer", message)
    for layer, is_on_top in (("first", False), ("second", True)):
        if (dealt := sum(1 for each in types if each.count and each.is_on_top == is_on_top)) > MAX_TYPES:
            message = f"The {layer} layer has {dealt} token types; the limit is {MAX_TYPES}. Remove some."
            yield Mistake(TYPE, None, "", message)


def _type_mistakes(types: Sequence[TokenType]) -> Iterator[Mistake]:
    first_use: dict[str, int] = {}
    for type_index, each in enumerate(types):
        name = each.noun.many
        faults = dict(_noun_faults(each.noun, f"Token type {type_index + 1}"))
        for column, word in (("one", each.noun.one), ("many", name)):
            if first_use.setdefault(lookup_key(word), type_index) != type_index:
                faults.setdefault(column, f"Two token types are named {quoted(word)}. Rename one.")
        faults["colour"] = _colour_fault(each.colour, name)
        if each.icon not in ICONS:
            advice = did_you_mean(each.icon, ICONS) or f" Choose {listed(ICONS, 'or', most=len(ICONS))}."
            faults["icon"] = f"There is no icon {quoted(each.icon)}.{advice}"
        faults["count"] = _count_fault(each.count, f"The number of {quoted(name)}", 0, MAX_TOKENS)
        faults["value"] = _count_fault(each.value, f"The value of {quoted(name)}", 0, MAX_VALUE)
        faults["text"] = name_fault(each.text, MAX_TEXT_LENGTH)
        if each.is_bare and each.is_on_top:
            faults["bare"] = f"{quoted(name)} is bare, which only a type of the first layer can be. Change one."
        yield from (Mistake(TYPE, type_index, column, fault) for column, fault in faults.items() if fault)


def _rule_mistakes(game: Game) -> Iterator[Mistake]:
    if game.players and (fault := _count_fault(game.players, "The number of players", MIN_PLAYERS, MAX_TYPES)):
        yield Mistake(GAME, None, "players", fault)
    elif len(game.rules) > MAX_RULES:
        yield Mistake(
            RULE, None, "", f"The game has {len(game.rules):,} rules; the limit is {MAX_RULES:,}. Remove some."
        )
    else:
        types = player_types(game.players, game.spaces) if game.players else game.types
        faults = ((place, fault_of_rule(game, types, each)) for place, each in enumerate(game.rules))
        # Each fault may take a search through all the names.
        found = (Mistake(RULE, place, "", fault) for place, fault in faults if fault)
        yield from islice(found, _MOST_RULE_MISTAKES)


def _limit_mistakes(game: Game) -> Iterator[Mistake]:
    seen = set()
    for code in game.limit_codes or ():
        if code not in game.by_code:
            message = f"No {game.words.region.one} has the code {quoted(code)}, so it cannot have a limit checkbox."
            yield Mistake(LIMIT, code, "", f"{message} Leave it out.")
        elif code in seen:
            yield Mistake(LIMIT, code, "", f"{quoted(code)} has two limit checkboxes. Keep one.")
        seen.add(code)


def _drawing_mistakes(look: GameLook) -> Iterator[Mistake]:
    if look.drawing not in DRAWINGS:
        advice = did_you_mean(look.drawing, DRAWINGS) or f" Choose {listed(DRAWINGS, 'or')}."
        yield Mistake(LOOK, None, "drawing", f"A game cannot be drawn as {quoted(look.drawing)}.{advice}")
    if look.picture is None and look.drawing in (PICTURE, ZONE_MAP):
        yield Mistake(LOOK, None, "picture", "The game is drawn on a picture, but has none. Add one, or use cards.")
    try:
        if look.picture:
            read_picture(look.picture.data)
    except GroundplanError as error:
        yield Mistake(LOOK, None, "picture", str(error))
    if (points := sum(len(ring) for _, rings in look.borders for ring in rings)) > MAX_BORDER_POINTS:
        message = f"The borders have {points:,} points; the limit is {MAX_BORDER_POINTS:,}. Use a simpler map."
        yield Mistake(LOOK, None, "border", message)


def _is_on_picture(spot: Spot) -> bool:
    return 0 <= spot[0] <= 1 and 0 <= spot[1] <= 1


def _mark_mistakes(game: Game, row_of: Mapping[str, int]) -> Iterator[Mistake]:
    """In the colours, spots and borders of single regions."""
    look = game.look
    faults = [(code, "colour", _colour_fault(colour, code)) for code, colour in look.region_colours]
    for code, spot in look.spots:
        fault = f"The spot of {quoted(code)} is off the picture. Make both of its numbers 0 to 1."
        faults.append((code, "spot", "" if _is_on_picture(spot) else fault))
    for code, rings in look.borders:
        is_sound = all(len(ring) >= 3 and all(map(_is_on_picture, ring)) for ring in rings)
        fault = f"The border of {quoted(code)} is broken. Give each ring 3 points or more, with numbers from 0 to 1."
        faults.append((code, "border", "" if is_sound else fault))
    for code, column, fault in faults:
        if code not in row_of:
            message = f"{quoted(code)} has a {column}, but no {game.words.region.one} has that code. Remove it."
            yield Mistake(LOOK, None, column, message)
        elif fault:
            yield Mistake(REGION, row_of[code], column, fault)
