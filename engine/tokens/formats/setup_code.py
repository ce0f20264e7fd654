"""The set-up code of a dealt board, in any version."""

from collections.abc import Sequence

from engine.text.codes import TOKEN_CODE, CodeReader
from engine.tokens.boards.board import Board
from engine.tokens.deal import Deal
from engine.tokens.formats.version_1 import setup_code as version_1
from engine.tokens.profiles.profile import Profile
from engine.tokens.settings import TokenSettings

READERS = {1: version_1.read}


def setup_code(dealt: Deal) -> str:
    return version_1.write(dealt.settings, dealt.seed)


def read_setup_code(code: str, profiles: Sequence[Profile], board: Board) -> tuple[TokenSettings, str]:
    """The settings and seed of a code, from the profiles and the board that this machine has."""
    reader = CodeReader(TOKEN_CODE, code)
    return reader.for_version(READERS)(reader, profiles, board)
