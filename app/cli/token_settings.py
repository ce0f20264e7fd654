"""The flags of `groundplan tokens` that stand for the form, and a refusal's fixes as changes to those flags."""

import re
import shlex
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

from app.cli.idle_flags import note_idle, note_idle_if_given, note_repeats
from app.cli.streams import print_notes
from engine.errors import GroundplanError
from engine.text.names import name_key, tidy
from engine.text.numbers import parse_whole
from engine.text.phrases import counted, did_you_mean, listed, quoted
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Game, spaces_in
from engine.tokens.games.library import load_board
from engine.tokens.games.naming import lookup_key
from engine.tokens.games.rules import Apart, EvenValues, InProportion, NoWholeGroup, Rule, TokenRange
from engine.tokens.games.token_types import (
    MAX_TOKENS,
    MAX_VALUE,
    USA_TYPES,
    TokenType,
    Words,
    find_type_index,
    new_type,
)
from engine.tokens.games.us_states import RegionNames
from engine.tokens.problems import check_settings, rule_fault
from engine.tokens.profiles.library import DEFAULT_PROFILE, load_profile
from engine.tokens.profiles.profile import EACH, Profile
from engine.tokens.settings import DealSettings, TokenSettings

SETTING_FLAGS = (
    *("mansions", "mobile_homes", "token", "players", "value", "difference", "limit", "range"),
    *("apart", "no_whole_group", "proportional", "even_values", "no_usual_rules"),
)

# Before a name in --range, it picks the group where a region has the same name.
_GROUP_MARK = "group "


def parse_token(text: str) -> tuple[str, int]:
    name, _, count = text.rpartition("=")
    if not (name := tidy(name)):
        raise GroundplanError(f"{quoted(text)} needs a name and a number, such as monsters=6.")
    return name, parse_whole(count, f"Number of {name}", 0, MAX_TOKENS)


def parse_value(text: str) -> tuple[str, int]:
    name, _, value = text.rpartition("=")
    if not (name := tidy(name)):
        raise GroundplanError(f"{quoted(text)} needs a token type and a number, such as gold=3.")
    return name, parse_whole(value, f"The value of {name}", 0, MAX_VALUE)


def parse_range(text: str) -> tuple[str, int, int]:
    """The region and the token stay together until the game is known, since a name may have a colon."""
    place, _, numbers = text.rpartition("=")
    if not (place := tidy(place)) or len(ends := numbers.split(",")) != 2:
        raise GroundplanError(f"{quoted(text)} needs a region and two numbers, as REGION=1,5 or REGION:TOKEN=1,3.")
    least, most = (parse_whole(end, f"An end of the range for {place}", 0, MAX_TOKENS) for end in ends)
    return place, least, most


def chosen_game(options: Namespace) -> Game:
    game = usa_game() if options.board is None else load_board(options.board)
    print_notes(game.notes)
    return game


def settings_from_flags(options: Namespace, game: Game) -> DealSettings:
    players = game.players if options.players is None else options.players
    if players:
        _note_idle_counts(options)
    note_repeats("--value", (name for name, _ in options.value or []))
    counts, values = {} if players else _counts(options, game), dict(options.value or [])
    asked = TokenSettings(Profile(""), board=game, tokens=counts, players=players, values=values, usual_rules=False)
    check_settings(asked)
    names = RegionNames(game.regions)
    ranges = [_range(place, least, most, names, game) for place, least, most in options.range or []]
    added = [*ranges, *_added_rules(options, asked)]
    settings = replace(
        asked,
        profile=profile_for(DEFAULT_PROFILE if options.profile is None else options.profile, asked),
        limits=frozenset(_region_code(each, names, game) for each in options.limit or []),
        difference=options.difference,
        rules=[*_usual_rules(options, asked, added), *added],
    )
    check_settings(settings)
    _note_idle_ranges(ranges, game)
    return settings


def _added_rules(options: Namespace, asked: DealSettings) -> Iterator[Rule]:
    yield from (_apart(text, asked) for text in options.apart or [])
    if options.no_whole_group:
        yield NoWholeGroup()
    if options.proportional is not None:
        yield InProportion(options.proportional)
    if options.even_values is not None:
        yield EvenValues(options.even_values)


def _apart(text: str, asked: DealSettings) -> Apart:
    if any(name_key(text) == name_key(each.name) for each in asked.types):  # A name may have a comma.
        return Apart((tidy(text),))
    if not (names := tuple(filter(None, map(tidy, text.split(","))))):
        raise GroundplanError("--apart needs token types with commas between them, or the word each.")
    return Apart(() if name_key(text) == EACH else names)


def _usual_rules(options: Namespace, asked: DealSettings, added: Sequence[Rule]) -> list[Rule]:
    """Those of the game that stay in force."""
    game = asked.game
    if options.no_usual_rules:
        if not game.rules:
            note_idle("--no-usual-rules", f"on {quoted(game.name)}, which has none")
        return []
    rules = _not_replaced(game.rules, added)
    if fault := next(filter(None, (rule_fault(asked, rule) for rule in rules)), ""):
        raise GroundplanError(f"A usual rule of {quoted(game.name)} does not fit. {fault} Or add --no-usual-rules.")
    return rules


def _not_replaced(usual: Sequence[Rule], added: Sequence[Rule]) -> list[Rule]:
    """A slack or a difference takes the place of the usual one. Beside that, a looser one would do nothing."""
    kinds = {type(rule) for rule in added} & {InProportion, EvenValues}
    return [rule for rule in usual if type(rule) not in kinds]


def _note_idle_counts(options: Namespace) -> None:
    for flag in ("--mansions", "--mobile-homes", "--token"):
        note_idle_if_given(options, flag, "with players, who share all the spaces. Add --players 0 to deal tokens")


def profile_for(name_or_file: str, settings: DealSettings) -> Profile:
    """It may weigh the types that were added, as well as the game's own."""
    profile = load_profile(name_or_file, replace(settings.game, types=settings.types))
    print_notes(profile.notes)
    return profile


def _own_flag(token: TokenType) -> str:
    """Only the USA's two types have one."""
    return f"--{token.name.replace('_', '-')}"


def _counts(options: Namespace, game: Game) -> dict[str, int]:
    given = [(_own_flag(each), each.name, getattr(options, each.name)) for each in USA_TYPES]
    given += [("--token", name, count) for name, count in options.token or []]
    types, counts = list(game.types), {}
    flags: dict[int, str] = {}
    for flag, name, count in given:
        if count is None:
            continue
        if (type_index := find_type_index(types, name)) is None:
            if not count and find_type_index(USA_TYPES, name) is not None:
                note_idle(flag, f"at 0 on {quoted(game.name)}, which has no {new_type(name, types).noun.many}")
                continue
            type_index, known = len(types), [each.noun.many for each in game.types]
            types.append(new_type(name, types))
            if hint := did_you_mean(name, known):
                print_notes([f"{quoted(name)} is added as a new token type.{hint}"])
        if type_index in flags:
            earlier = "An earlier --token" if flags[type_index] == flag else flags[type_index]
            note_idle(earlier, f"on {quoted(types[type_index].noun.many)}, as the last --token counts")
        counts[types[type_index].name], flags[type_index] = count, flag
    return counts


def _region_code(spelling: str, names: RegionNames, game: Game) -> str:
    if game.words == Words() and names.is_usa:
        return names.code_of(spelling)
    if (code := names.find(spelling)) in game.by_code:
        return code
    known = [*(region.name for region in game.regions), *game.by_code]
    advice = did_you_mean(spelling, known) or f" Use a name such as {listed(known[: min(3, len(game.regions))], 'or')}."
    raise GroundplanError(f"{quoted(game.name)} has no {game.words.region.one} {quoted(spelling)}.{advice}")


def _range(text: str, least: int, most: int, names: RegionNames, game: Game) -> TokenRange:
    splits = [(text[:colon].strip(), text[colon + 1 :].strip()) for colon, mark in enumerate(text) if mark == ":"]
    # Looking a name up drops its punctuation, so the whole is a place only if that place's name has the colon.
    whole = game.by_code.get(names.find(text) or "")
    place, token = text, None
    if splits and not (whole and ":" in whole.name) and ":" not in (_find_group(text, game) or ""):
        known = (split for split in reversed(splits) if names.find(split[0]) or _find_group(split[0], game))
        place, token = next(known, splits[-1])
    if is_each := name_key(token or "") == EACH and find_type_index(game.types, EACH) is None:
        token = None
    code, group = names.find(place), _find_group(place, game)
    if group and code not in game.by_code:
        return TokenRange(group, least, most, token, is_group=True, is_each=is_each)
    if group:
        words = game.words
        other = f"For the {words.group.one}, write {quoted(_GROUP_MARK + group)}."
        print_notes([f"The range for {quoted(place)} is for the {words.region.one} of that name. {other}"])
    elif code is None and (hint := did_you_mean(place, game.groups)):
        raise GroundplanError(f"{quoted(game.name)} has nothing called {quoted(place)}.{hint}")
    return TokenRange(_region_code(place, names, game), least, most, token, is_each=is_each)


def _find_group(spelling: str, game: Game) -> str | None:
    groups = {lookup_key(mark + name): name for mark in (_GROUP_MARK, "") for name in game.groups}
    return groups.get(lookup_key(spelling))


def _note_idle_ranges(ranges: Sequence[TokenRange], game: Game) -> None:
    for each in ranges:
        name, spaces = (
            each.region if each.is_group else game.by_code[each.region].name,
            spaces_in(game.regions_in(each)),
        )
        if not each.least and each.most >= spaces:
            note_idle("--range", f"from 0 to {each.most} on {name}, which has {counted(spaces, 'space')}")


def refusal_with_flags(
    error: ImpossibleRequestError, asked: DealSettings, options: Namespace, profile_flag: str
) -> str:
    fixes = [f"- {fix.label} ({flags_for(fix.settings, asked, options, profile_flag)})" for fix in error.fixes]
    return "\n".join([error.cause, "Any of these works:", *fixes])


def flags_for(fixed: DealSettings, asked: DealSettings, options: Namespace, profile_flag: str) -> str:
    """Such as `leave out --limit CA`, `--mansions 12` or both."""
    before, after = _rule_flags(asked), _rule_flags(fixed)
    dropped = [flag for flag in before if flag not in after]
    if fixed.difference is None and asked.difference is not None:
        dropped.append(f"--difference {asked.difference}")
    added = [*_count_flags(fixed, asked, options), *(flag for flag in after if flag not in before)]
    if fixed.difference not in (None, asked.difference):
        added.append(f"--difference {fixed.difference}")
    if fixed.profile != asked.profile:
        added.append(f"{profile_flag} {_word(fixed.profile.name)}")
    parts = [f"leave out {' '.join(dropped)}"] if dropped else []
    if added:
        parts.append(f"{'use ' if dropped else ''}{' '.join(added)}")
    return ", and ".join(parts)


def _count_flags(fixed: DealSettings, asked: DealSettings, options: Namespace) -> Iterator[str]:
    if fixed.players != asked.players:
        yield f"--players {fixed.players}"
    by_token_flag = [name for name, _ in options.token or []]
    usual_counts = {each.name: each.count for each in asked.game.types} if asked.players else asked.tokens
    for each, count in () if fixed.players else zip(fixed.types, fixed.counts, strict=True):
        if count != usual_counts.get(each.name):
            # --token overrides --mansions and --mobile-homes.
            if (usual := find_type_index(USA_TYPES, each.name)) is None or any(map(each.noun.matches, by_token_flag)):
                yield f"--token {_word(f'{each.name}={count}')}"
            else:
                yield f"{_own_flag(USA_TYPES[usual])} {count}"


def _rule_flags(settings: DealSettings) -> list[str]:
    """Those that give its limits, ranges and rules."""
    game, rules = settings.game, [*settings.ranges, *settings.rules]
    flags = [f"--limit {_word(game.called(code))}" for code in sorted(settings.limits)]
    with_usual = replace(settings, ranges=(), rules=game.rules)
    usual = [*with_usual.ranges, *with_usual.rules]
    added = [rule for rule in rules if rule not in usual]
    if set(_not_replaced(usual, added)) <= set(rules):
        return [*flags, *(_rule_flag(rule, game) for rule in added)]
    return [*flags, "--no-usual-rules", *(_rule_flag(rule, game) for rule in rules)]


def _rule_flag(rule: Rule, game: Game) -> str:
    match rule:
        case TokenRange():
            place = rule.region if rule.is_group else game.called(rule.region)
            if rule.is_group and RegionNames(game.regions).find(place) in game.by_code:
                place = _GROUP_MARK + place
            token = f":{EACH if rule.is_each else rule.token}" if rule.is_each or rule.token else ""
            return f"--range {_word(f'{place}{token}={rule.least},{rule.most}')}"
        case Apart():
            return f"--apart {_word(','.join(rule.tokens) or EACH)}"
        case NoWholeGroup():
            return "--no-whole-group"
        case InProportion():
            return f"--proportional {rule.slack}"
        case EvenValues():
            return f"--even-values {rule.difference}"


def _word(text: str) -> str:
    """Double quotes where they do, since every shell knows those."""
    if re.fullmatch(r"[\w.,:=+-]+", text):
        return text
    return shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'
