"""The flags of `groundplan tokens` that stand for the form, and a refusal's fixes as changes to those flags."""

import re
import shlex
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

from app.cli.idle_flags import note_idle
from app.cli.streams import print_notes
from engine.errors import GroundplanError
from engine.text.names import tidy
from engine.text.numbers import parse_whole
from engine.text.phrases import counted, did_you_mean, listed, quoted
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Game
from engine.tokens.games.library import load_board
from engine.tokens.games.rules import TokenRange
from engine.tokens.games.token_types import MAX_TOKENS, USA_TYPES, TokenType, Words, find_type_index, new_type
from engine.tokens.games.us_states import RegionNames
from engine.tokens.problems import check_settings
from engine.tokens.profiles.library import DEFAULT_PROFILE, load_profile
from engine.tokens.profiles.profile import Profile
from engine.tokens.settings import DealSettings, TokenSettings

SETTING_FLAGS = ("mansions", "mobile_homes", "token", "difference", "limit", "range")


def parse_token(text: str) -> tuple[str, int]:
    name, _, count = text.rpartition("=")
    if not (name := tidy(name)):
        raise GroundplanError(f"{quoted(text)} needs a name and a number, such as monsters=6.")
    return name, parse_whole(count, f"Number of {name}", 0, MAX_TOKENS)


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
    asked = TokenSettings(Profile(""), board=game, tokens=_counts(options, game))
    check_settings(asked)
    names = RegionNames(game.regions)
    settings = replace(
        asked,
        profile=profile_for(DEFAULT_PROFILE if options.profile is None else options.profile, asked),
        limits=frozenset(_region_code(each, names, game) for each in options.limit or []),
        difference=options.difference,
        ranges=[_range(place, least, most, names, game) for place, least, most in options.range or []],
    )
    check_settings(settings)
    _note_idle_ranges(settings)
    return settings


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
            type_index, known = len(types), [each.noun.many for each in types]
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


def _range(place: str, least: int, most: int, names: RegionNames, game: Game) -> TokenRange:
    splits = [(place[:colon].strip(), place[colon + 1 :].strip()) for colon, mark in enumerate(place) if mark == ":"]
    # Looking a name up drops its punctuation, so the whole is a region only if that region's name has the colon.
    whole = game.by_code.get(names.find(place) or "")
    if not splits or (whole and ":" in whole.name):
        return TokenRange(_region_code(place, names, game), least, most)
    region, token = next((split for split in reversed(splits) if names.find(split[0])), splits[-1])
    return TokenRange(_region_code(region, names, game), least, most, token)


def _note_idle_ranges(settings: DealSettings) -> None:
    for each in settings.ranges:
        region = settings.game.by_code[each.region]
        if not each.least and each.most >= region.spaces:
            note_idle("--range", f"from 0 to {each.most} on {region.name}, which has {counted(region.spaces, 'space')}")


def refusal_with_flags(
    error: ImpossibleRequestError, asked: DealSettings, options: Namespace, profile_flag: str
) -> str:
    fixes = [f"- {fix.label} ({flags_for(fix.settings, asked, options, profile_flag)})" for fix in error.fixes]
    return "\n".join([error.cause, "Any of these works:", *fixes])


def flags_for(fixed: DealSettings, asked: DealSettings, options: Namespace, profile_flag: str) -> str:
    """Such as `leave out --limit CA`, `--mansions 12` or both."""
    dropped = _rule_flags(asked, fixed)
    if fixed.difference is None and asked.difference is not None:
        dropped.append(f"--difference {asked.difference}")
    added = [*_count_flags(fixed, asked, options), *_rule_flags(fixed, asked)]
    if fixed.difference not in (None, asked.difference):
        added.append(f"--difference {fixed.difference}")
    if fixed.profile != asked.profile:
        added.append(f"{profile_flag} {_word(fixed.profile.name)}")
    parts = [f"leave out {' '.join(dropped)}"] if dropped else []
    if added:
        parts.append(f"{'use ' if dropped else ''}{' '.join(added)}")
    return ", and ".join(parts)


def _count_flags(fixed: DealSettings, asked: DealSettings, options: Namespace) -> Iterator[str]:
    by_token_flag = [name for name, _ in options.token or []]
    for each, count, asked_count in zip(fixed.types, fixed.counts, asked.counts, strict=True):
        if count != asked_count:
            # --token overrides --mansions and --mobile-homes.
            if (usual := find_type_index(USA_TYPES, each.name)) is None or any(map(each.noun.matches, by_token_flag)):
                yield f"--token {_word(f'{each.name}={count}')}"
            else:
                yield f"{_own_flag(USA_TYPES[usual])} {count}"


def _rule_flags(settings: DealSettings, other: DealSettings) -> list[str]:
    """The limits and ranges that only the first has."""
    called = settings.game.called
    flags = [f"--limit {_word(called(code))}" for code in sorted(settings.limits - other.limits)]
    for each in settings.ranges:
        if each not in other.ranges:
            place = f"{called(each.region)}:{each.token}" if each.token else called(each.region)
            flags.append(f"--range {_word(f'{place}={each.least},{each.most}')}")
    return flags


def _word(text: str) -> str:
    """Double quotes where they do, since every shell knows those."""
    if re.fullmatch(r"[\w.,:=+-]+", text):
        return text
    return shlex.quote(text) if re.search(r'["$`\\!]', text) else f'"{text}"'
