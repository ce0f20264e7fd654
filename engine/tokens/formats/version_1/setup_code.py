"""The set-up code of a dealt board. It carries fingerprints of the profile and the board, not the files."""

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
from engine.tokens.formats.version_1.usa import board_0, is_board_0
from engine.tokens.games.game import MAX_SPACES, Game
from engine.tokens.games.token_types import MANSIONS, MAX_TOKENS, MOBILE_HOMES
from engine.tokens.profiles.profile import MAX_DIFFERENCE, Profile
from engine.tokens.settings import DealSettings, TokenSettings


def can_say(settings: DealSettings) -> bool:
    has_added_types = settings.types != settings.game.types
    return _has_usual_types(settings.game) and not (has_added_types or settings.ranges or settings.profile.spread)


def _has_usual_types(game: Game) -> bool:
    return [each.name for each in game.types] == ["mansions", "mobile_homes"]


def _board_print(game: Game) -> int:
    return fingerprint([(region.code, region.spaces, region.groups) for region in game.regions], 21)


def _profile_print(profile: Profile, game: Game) -> int:
    mansions, homes = profile.weights_of(MANSIONS.noun), profile.weights_of(MOBILE_HOMES.noun)
    weights = [[float(of_type[region.code]) for region in game.regions] for of_type in (mansions, homes)]
    return fingerprint([profile.acceptable_group_difference, profile.balance, weights], 21)


def write(settings: DealSettings, seed: str) -> str:
    writer = CodeWriter(TOKEN_CODE, 1)
    writer.text(seed)
    writer.number(0 if is_board_0(settings.game) else _board_print(settings.game) + 1)
    writer.number(name_print(settings.profile.name))
    writer.number(_profile_print(settings.profile, settings.game))
    writer.number(settings.count_of(MANSIONS))
    writer.number(settings.count_of(MOBILE_HOMES))
    writer.number(0 if settings.difference is None else settings.difference + 1)
    writer.number(len(settings.limits))
    for place, region in enumerate(settings.game.regions):
        if region.code in settings.limits:
            writer.number(place)
    return writer.finish()


def read(reader: CodeReader, profiles_for: ProfilesFor, games: Games) -> tuple[DealSettings, str]:
    seed = settle_seed(reader.text())
    game = _matching_game(games, reader.number())
    wanted_name, rules = reader.number(), reader.number()
    profile = matching_profile(
        profiles_for(game), game, wanted_name, lambda each: not each.spread and _profile_print(each, game) == rules
    )
    mansions, homes, difference = (
        reader.number(MAX_TOKENS),
        reader.number(MAX_TOKENS),
        reader.number(MAX_DIFFERENCE + 1),
    )
    places = [reader.number(len(game.regions) - 1) for _ in range(reader.number(MAX_SPACES))]
    limits = frozenset(game.regions[place].code for place in places)
    settings = TokenSettings(
        profile=profile,
        mansions=mansions,
        mobile_homes=homes,
        limits=limits,
        board=game,
        difference=difference - 1 if difference else None,
    )
    return settings, seed


def _matching_game(games: Games, board_print: int) -> Game:
    if not board_print:
        # A game that only redraws the USA stays on the table.
        is_redrawn = _has_usual_types(games.in_use) and is_board_0(games.in_use) and games.in_use != board_0()
        return games.in_use if is_redrawn else board_0()
    for game in chain([games.in_use], games.others):
        if _has_usual_types(game) and _board_print(game) + 1 == board_print:
            return game
    raise MissingGameError(games.in_use)
