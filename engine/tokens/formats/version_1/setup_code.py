"""The set-up code of a dealt board. It carries fingerprints of the profile and the board, not the files."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace

from engine.errors import GroundplanError
from engine.seeds import settle_seed
from engine.text.codes import TOKEN_CODE, CodeReader, CodeWriter
from engine.text.phrases import quoted
from engine.tokens.boards.board import MAX_SPACES, Board
from engine.tokens.boards.token_types import MAX_TOKENS
from engine.tokens.formats.version_1.usa import board_0, is_board_0
from engine.tokens.profiles.profile import MAX_DIFFERENCE, Profile
from engine.tokens.settings import TokenSettings


def _fingerprint(facts: object, bits: int) -> int:
    return int.from_bytes(hashlib.sha256(json.dumps(facts).encode()).digest()[:8], "big") >> 64 - bits


def _board_print(board: Board) -> int:
    return _fingerprint([(region.code, region.spaces, region.storms) for region in board.regions], 21)


def _name_print(profile: Profile) -> int:
    return _fingerprint(profile.name.casefold(), 14)


def _profile_print(profile: Profile, board: Board) -> int:
    mansions, homes = profile.weights[0], profile.weights[1]
    weights = [[float(kind[region.code]) for region in board.regions] for kind in (mansions, homes)]
    return _fingerprint([profile.acceptable_storm_difference, profile.balance, weights], 21)


def write(settings: TokenSettings, seed: str) -> str:
    writer = CodeWriter(TOKEN_CODE, 1)
    writer.text(seed)
    writer.number(0 if is_board_0(settings.board) else _board_print(settings.board) + 1)
    writer.number(_name_print(settings.profile))
    writer.number(_profile_print(settings.profile, settings.board))
    writer.number(settings.mansions)
    writer.number(settings.mobile_homes)
    writer.number(0 if settings.difference is None else settings.difference + 1)
    writer.number(len(settings.limits))
    for place, region in enumerate(settings.board.regions):
        if region.code in settings.limits:
            writer.number(place)
    return writer.finish()


def read(reader: CodeReader, profiles: Sequence[Profile], board: Board) -> tuple[TokenSettings, str]:
    seed = settle_seed(reader.text())
    if not (board_print := reader.number()):
        board = board_0()
    elif board_print != _board_print(board) + 1:
        raise GroundplanError(
            f"This code was made on a different board from {quoted(board.name)}. "
            "Ask for that board’s CSV file, load it, and enter the code again."
        )
    profile = _matching_profile(profiles, board, reader.number(), reader.number())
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


def _matching_profile(profiles: Sequence[Profile], board: Board, name_print: int, profile_print: int) -> Profile:
    namesakes = [profile for profile in profiles if _name_print(profile) == name_print]
    # Groundplan 1.0.0 gave a state's weight to any region with its code, and its codes still give those deals.
    by_code_alone = {f"US-{region.code}": region.code for region in board.regions}
    for candidate in (*namesakes, *profiles):
        profile = candidate.on_board(board)
        for reading in (profile, replace(profile.renamed(by_code_alone), notes=())):
            if _profile_print(reading, board) == profile_print:
                return reading
    cause = (
        f"Your profile {quoted(namesakes[0].name)} differs from the one that this code was made with."
        if namesakes
        else "This code was made with a profile that you do not have."
    )
    raise GroundplanError(f"{cause} Ask for that profile’s file, import it, and enter the code again.")
