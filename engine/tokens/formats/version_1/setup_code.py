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
from engine.tokens.games.game import MAX_SPACES, Board
from engine.tokens.games.token_types import MAX_TOKENS
from engine.tokens.profiles.profile import MAX_DIFFERENCE, Profile
from engine.tokens.settings import TokenSettings


def can_say(settings: TokenSettings) -> bool:
    has_added_types = settings.types != settings.board.types
    return _has_usual_types(settings.board) and not (has_added_types or settings.ranges or settings.profile.spread)


def _has_usual_types(board: Board) -> bool:
    return [each.name for each in board.types] == ["mansions", "mobile_homes"]


def _board_print(board: Board) -> int:
    return fingerprint([(region.code, region.spaces, region.storms) for region in board.regions], 21)


def _profile_print(profile: Profile, board: Board) -> int:
    mansions, homes = profile.weights[0], profile.weights[1]
    weights = [[float(kind[region.code]) for region in board.regions] for kind in (mansions, homes)]
    return fingerprint([profile.acceptable_storm_difference, profile.balance, weights], 21)


def write(settings: TokenSettings, seed: str) -> str:
    writer = CodeWriter(TOKEN_CODE, 1)
    writer.text(seed)
    writer.number(0 if is_board_0(settings.board) else _board_print(settings.board) + 1)
    writer.number(name_print(settings.profile.name))
    writer.number(_profile_print(settings.profile, settings.board))
    writer.number(settings.mansions)
    writer.number(settings.mobile_homes)
    writer.number(0 if settings.difference is None else settings.difference + 1)
    writer.number(len(settings.limits))
    for place, region in enumerate(settings.board.regions):
        if region.code in settings.limits:
            writer.number(place)
    return writer.finish()


def read(reader: CodeReader, profiles_for: ProfilesFor, games: Games) -> tuple[TokenSettings, str]:
    seed = settle_seed(reader.text())
    board = _matching_board(games, reader.number())
    wanted_name, rules = reader.number(), reader.number()
    profile = matching_profile(
        profiles_for(board), board, wanted_name, lambda each: not each.spread and _profile_print(each, board) == rules
    )
    mansions, homes, difference = (
        reader.number(MAX_TOKENS),
        reader.number(MAX_TOKENS),
        reader.number(MAX_DIFFERENCE + 1),
    )
    places = [reader.number(len(board.regions) - 1) for _ in range(reader.number(MAX_SPACES))]
    limits = frozenset(board.regions[place].code for place in places)
    settings = TokenSettings(
        profile=profile,
        mansions=mansions,
        mobile_homes=homes,
        limits=limits,
        board=board,
        difference=difference - 1 if difference else None,
    )
    return settings, seed


def _matching_board(games: Games, board_print: int) -> Board:
    if not board_print:
        # A game that only redraws the USA stays on the table.
        is_redrawn = _has_usual_types(games.in_use) and is_board_0(games.in_use) and games.in_use != board_0()
        return games.in_use if is_redrawn else board_0()
    for game in chain([games.in_use], games.others):
        if _has_usual_types(game) and _board_print(game) + 1 == board_print:
            return game
    raise MissingGameError(games.in_use)
