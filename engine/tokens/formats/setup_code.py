"""The set-up code of a dealt board, in any version."""

from collections.abc import Iterable, Sequence
from itertools import chain

from engine.text.codes import TOKEN_CODE, CodeReader
from engine.tokens.deal import Deal
from engine.tokens.formats.matching import Games, ProfilesFor
from engine.tokens.formats.version_1 import setup_code as version_1
from engine.tokens.formats.version_2 import setup_code as version_2
from engine.tokens.games.game import Game
from engine.tokens.games.library import built_in_games
from engine.tokens.profiles.profile import Profile
from engine.tokens.settings import DealSettings

READERS = {1: version_1.read, 2: version_2.read}


def setup_code(dealt: Deal) -> str:
    """In the oldest version that can say it, which more people can open."""
    write = version_1.write if version_1.can_say(dealt.settings) else version_2.write
    return write(dealt.settings, dealt.seed)


def read_setup_code(
    code: str, profiles: Sequence[Profile] | ProfilesFor, game: Game, games: Iterable[Game] = ()
) -> tuple[DealSettings, str]:
    """The settings and seed of a code, whose game is `game`, a built-in one, or one of `games`.

    A profile file reads differently for each game. So `profiles` is best a function, which is given the code's game
    with any added token types among its own.
    """
    reader = CodeReader(TOKEN_CODE, code)
    profiles_for = profiles if callable(profiles) else lambda _: profiles
    return reader.for_version(READERS)(reader, profiles_for, Games(game, chain(built_in_games(), games)))
