"""A small game that uses every part of the model."""

import struct
import zlib
from dataclasses import replace

from engine.tokens.games.appearance import ZONE_MAP, GameLook, GamePicture
from engine.tokens.games.game import Game, Region
from engine.tokens.games.rules import Apart, EvenValues, InProportion, NoWholeGroup, TokenRange
from engine.tokens.games.token_types import Noun, TokenType, Words


def png(width, height):
    """Its header states this size, whatever pixels follow."""

    def chunk(type_index, data):
        return struct.pack(">I", len(data)) + type_index + data + struct.pack(">I", zlib.crc32(type_index + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(15))) + chunk(b"IEND", b"")


WORDS = Words(Noun("isla", "islas"), Noun("reino", "reinos"))
GOLD = TokenType(Noun("oro", "oro"), "#8a6100", "coin", 3)
DRAGONS = TokenType(Noun("dragón", "dragones"), "#b3261e", "skull", 2)
SHIPS = TokenType(Noun("NPC ship", "NPC ships"), "#123456", "flag", 1)
GAME = Game(
    (
        Region("A", "Álamo", 4, ("Norte",)),
        Region("B", "<b>Bahía</b>", 3, ("Norte", "Sur")),
        Region("C", "=Cabo: 2", 5, ("Sur",)),
        Region("DE", "Delta", 2, ()),
    ),
    "Islas ñ",
    types=(GOLD, DRAGONS, SHIPS),
    words=WORDS,
    limit_codes=("C", "A"),
    look=GameLook(
        ZONE_MAP,
        group_colours=(("Norte", "#AABBCC"),),
        region_colours=(("C", "#010203"),),
        picture=GamePicture(png(4, 3), 4, 3),
        spots=(("A", (0.0, 1.0)), ("B", (1 / 3, 1e-7))),
        borders=(("A", (((0.0, 0.0), (0.5, 0.0), (0.25, 0.7)),)),),
    ),
)
RULED = replace(
    GAME,
    name="Ruled",
    types=(
        replace(GOLD, value=2, fills=True),
        replace(DRAGONS, is_bare=True),
        replace(SHIPS, count=3, value=1, text="12", is_on_top=True),
    ),
    neighbour_pairs=(("A", "B"), ("B", "C")),
    rules=(
        TokenRange("A", 0, 2, "oro"),
        TokenRange("Sur", 0, 3, is_group=True, is_each=True),
        Apart(("dragones",)),
        NoWholeGroup(),
        InProportion(2),
        EvenValues(6),
    ),
)
