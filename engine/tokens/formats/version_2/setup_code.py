"""The set-up code of a deal in any game. Looks, words and default counts are in no fingerprint."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from engine.seeds import settle_seed
from engine.text.codes import TOKEN_CODE, CodeReader, CodeWriter
from engine.tokens.formats.matching import (
    Games,
    MissingGameError,
    ProfilesFor,
    fingerprint,
    matching_profile,
    name_print,
)
from engine.tokens.formats.version_2.places import read_places, write_places
from engine.tokens.games.game import Game
from engine.tokens.games.token_types import MAX_TOKENS, MAX_TYPES
from engine.tokens.pinning import keeping_ranges
from engine.tokens.profiles.profile import MAX_DIFFERENCE, Profile
from engine.tokens.ranges import TokenRange
from engine.tokens.settings import DealSettings, check_settings


def _game_print(game: Game) -> int:
    regions = [(region.code, region.spaces, region.groups) for region in game.regions]
    return fingerprint([regions, [each.name.casefold() for each in game.types]], 28)


def _profile_print(profile: Profile, settings: DealSettings) -> int:
    by_type_index = [profile.weights_of(each.noun) for each in settings.types]
    weights = [[float(each[region.code]) for region in settings.game.regions] for each in by_type_index]
    spread = profile.spread and [profile.spread.groups, profile.spread.is_shared]
    return fingerprint([profile.acceptable_group_difference, profile.balance, weights, spread], 21)


def write(settings: DealSettings, seed: str) -> str:
    game, writer = settings.game, CodeWriter(TOKEN_CODE, 2)
    writer.text(seed)
    writer.number(_game_print(game))
    writer.number(name_print(game.name))
    added = settings.types[len(game.types) :]
    writer.number(len(added))
    for each in added:
        writer.text(each.noun.many)
    for count in settings.counts:
        writer.number(count)
    writer.number(name_print(settings.profile.name))
    writer.number(_profile_print(settings.profile, settings))
    writer.number(0 if settings.difference is None else settings.difference + 1)
    place_of = {region.code: place for place, region in enumerate(game.regions)}
    write_places(writer, {place_of[code] for code in settings.limits}, len(place_of))
    _write_ranges(writer, settings, place_of)
    return writer.finish()


def _write_ranges(writer: CodeWriter, settings: DealSettings, place_of: dict[str, int]) -> None:
    """Each range once, with all the regions that have it. Pins on a whole board are then a few short sets.

    One with no regions marks where the one-off ranges begin. It changes no deal, so every reader of version 2 takes it.
    """

    def grouped(ranges: Iterable[TokenRange]) -> list[tuple[tuple[int, int, int], set[int]]]:
        places = defaultdict(set)
        for each in ranges:
            type_index = settings.type_index_of(each)
            places[0 if type_index is None else type_index + 1, each.least, each.most].add(place_of[each.region])
        return sorted(places.items())

    groups = grouped(settings.standing_ranges)
    if settings.one_off or keeping_ranges(settings):
        groups += [((0, 0, 0), set()), *grouped(settings.one_off)]
    writer.number(len(groups))
    for numbers, places in groups:
        for number in numbers:
            writer.number(number)
        write_places(writer, places, len(place_of))


def read(reader: CodeReader, profiles_for: ProfilesFor, games: Games) -> tuple[DealSettings, str]:
    seed = settle_seed(reader.text())
    game = _matching_game(games, reader.number(), reader.number())
    names = [*(each.name for each in game.types), *(reader.text() for _ in range(reader.number(MAX_TYPES)))]
    counts = {name: reader.number(MAX_TOKENS) for name in names}
    asked = DealSettings(Profile(""), game=game, tokens=counts)
    check_settings(asked)
    wanted_name, rules = reader.number(), reader.number()
    profiles = profiles_for(replace(game, types=asked.types))
    profile = matching_profile(profiles, game, wanted_name, lambda each: _profile_print(each, asked) == rules)
    difference = reader.number(MAX_DIFFERENCE + 1)
    settings = replace(
        asked,
        profile=profile,
        difference=difference - 1 if difference else None,
        limits=frozenset(_read_codes(reader, game)),
    )
    return _with_ranges(reader, settings), seed


def _read_codes(reader: CodeReader, game: Game) -> list[str]:
    return [game.regions[place].code for place in read_places(reader, len(game.regions))]


def _with_ranges(reader: CodeReader, settings: DealSettings) -> DealSettings:
    tokens, groups = [None, *(each.name for each in settings.types)], []
    for _ in range(reader.number()):
        token = tokens[reader.number(len(tokens) - 1)]
        least, most = reader.number(MAX_TOKENS), reader.number(MAX_TOKENS)
        groups.append([TokenRange(code, least, most, token) for code in _read_codes(reader, settings.game)])
    settings = replace(settings, ranges=list(chain(*groups)))
    one_off = frozenset(chain(*groups[groups.index([]) :])) if [] in groups else keeping_ranges(settings)
    return replace(settings, one_off=one_off)


def _matching_game(games: Games, game_print: int, wanted_name: int) -> Game:
    """Several games may deal alike and look different. The one of the same name is then meant."""
    alike = None
    for game in chain([games.in_use], games.others):
        if _game_print(game) == game_print:
            if name_print(game.name) == wanted_name:
                return game
            alike = alike or game
    if alike is None:
        raise MissingGameError(games.in_use)
    return alike
