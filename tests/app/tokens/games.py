"""Small made-up games of every drawing, and deals on them that need no count."""

import random
from dataclasses import replace
from math import ceil, sqrt

from PySide6.QtCore import QBuffer, QIODevice, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from app.exporting import format_for
from app.tokens.export.formats import DEAL_FORMATS
from app.tokens.export.request import DealExport
from engine import TokenSettings, load_profile
from engine.progress import no_progress
from engine.tokens.deal import Deal
from engine.tokens.games.appearance import CARDS, PICTURE, ZONE_MAP, GameLook, GamePicture
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Game, Region
from engine.tokens.games.rules import Apart, EvenValues, InProportion, NoWholeGroup, TokenRange
from engine.tokens.games.token_types import Noun, TokenType, Words

TYPES = (
    TokenType(Noun("treasure", "treasures"), "#f2c230", "chest", 6),
    TokenType(Noun("monster", "monsters"), "#8e1f4f", "skull", 6),
    TokenType(Noun("NPC", "NPCs"), "#0b6b5d", "pawn", 6),
    TokenType(Noun("éclair", "éclairs"), "#1d3264", "star", 6),
)
WORDS = Words(Noun("isle", "isles"), Noun("sea", "seas"))
_FIRST = ["Old", "High", "Salt", "Ember", "Raven", "Mill", "Fox", "Grey", "Thorn", "Amber"]
_LAST = ["Quay", "Market", "Hollow", "Gate", "Fen", "Crossing", "Tor", "Green", "Harbour", "Row"]
SKY = "#30c0f0"


def usa_51():
    own = {"CA": ("Fire California",), "TX": ("Tornado Texas",)}
    regions = [replace(region, groups=own.get(region.code, region.groups)) for region in usa_game().regions]
    more = (Region("AK", "Alaska", 1, ("Snow",)), Region("HI", "Hawaii", 1, ("Fire",)))
    return Game((*more, *regions), look=GameLook(region_colours=(("FL", "#9b6fd0"),)))


def encoded(image, file_format="PNG"):
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, file_format)
    return GamePicture(bytes(buffer.data().data()), image.width(), image.height())


def plain_picture(width=900, height=600, file_format="PNG"):
    """Sky blue, with a black corner at the top left."""
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(QColor(SKY))
    with QPainter(image) as painter:
        painter.fillRect(QRectF(0, 0, width / 20, height / 20), QColor("black"))
    return encoded(image, file_format)


def game(drawing=CARDS, count=12, *, spaces=4, groups=4, types=4, spots=None, picture=None, name=None):
    """On a picture its spots are scattered. On a zone map its zones are the squares of a grid."""
    chance, side = random.Random(count), ceil(sqrt(count))
    regions = tuple(
        Region(
            f"R{n}",
            name(n) if name else f"{_FIRST[n % 10]} {_LAST[(n + n // 10) % 10]}",
            spaces,
            (f"Sea {n % groups + 1}",),
        )
        for n in range(count)
    )
    corners = {f"R{n}": (n % side / side, n // side / side) for n in range(count)}
    step, borders = 1 / side, {}
    if drawing == ZONE_MAP:
        spots = {code: (x + step / 2, y + step / 2) for code, (x, y) in corners.items()}
        borders = {
            code: (((x, y), (x + step, y), (x + step, y + step), (x, y + step)),) for code, (x, y) in corners.items()
        }
    elif spots is None:
        spots = {code: (chance.random(), chance.random()) for code in corners}
    look = GameLook(drawing)
    if drawing in (PICTURE, ZONE_MAP):
        look = GameLook(
            drawing, (), (), picture or plain_picture(), tuple(sorted(spots.items())), tuple(sorted(borders.items()))
        )
    return Game(regions, "Isles", types=TYPES[:types], words=WORDS, look=look)


def full_game():
    """With neighbours, two layers and every kind of rule."""
    types = (
        TokenType(Noun("3 cube", "3 cubes"), "#f2c230", "chest", 4, value=3, fills=True),
        TokenType(Noun("6", "6"), "#ffffff", "coin", 4, value=5, text="6", is_on_top=True),
        TokenType(Noun("desert", "deserts"), "#8e1f4f", "skull", 1, is_bare=True),
    )
    rules = (
        *(TokenRange("R0", 0, 1, "3 cubes"), Apart(("3 cubes", "6")), Apart()),
        *(TokenRange("Sea 2", 0, 3, is_group=True, is_each=True), NoWholeGroup(), InProportion(1), EvenValues(9)),
    )
    pairs = (("R0", "R1"), ("R1", "R2"), ("R2", "R3"))
    return replace(game(ZONE_MAP, 6), types=types, rules=rules, neighbour_pairs=pairs)


def scattered(game, each=None, **options):
    """So many of each type, on any spaces."""
    settings = TokenSettings(load_profile(), board=game, **options)
    settings = settings.with_counts([each] * len(settings.types)) if each is not None else settings
    spaces = [region.code for region in game.regions for _ in range(region.spaces)]
    random.Random(1).shuffle(spaces)
    tokens = tuple({} for _ in settings.types)
    for counts, count in zip(tokens, settings.counts, strict=True):
        for _ in range(count):
            code = spaces.pop()
            counts[code] = counts.get(code, 0) + 1
    return Deal(settings, "scattered", tokens)


def write(dealt, path):
    format_for(path, DEAL_FORMATS).write(DealExport(dealt), path, no_progress)
    return path
