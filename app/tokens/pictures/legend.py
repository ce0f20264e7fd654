"""What a board's legend holds: its tokens, its groups, and the regions that have a colour of their own."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from app.painting.legend import LegendEntry
from app.tokens.pictures.colours import WHITE, rim_of
from app.tokens.pictures.patterns import RegionFill, group_fills, paint_fill
from app.tokens.pictures.pieces import paint_empty_space, paint_token
from app.tokens.pictures.plots import paint_band
from app.tokens.pictures.shapes import rounded_path
from engine.text.phrases import listed
from engine.tokens.games.appearance import PLOTS
from engine.tokens.games.game import Game, Region
from engine.tokens.games.token_types import TokenType
from engine.tokens.settings import DealSettings

_SWATCH_SHAPE = 1.5
_SWATCH_HEIGHT = 22  # in the units of a pattern
_MOST_OWN_COLOURS = 12


def board_legend(game: Game, types: Sequence[TokenType]) -> list[LegendEntry]:
    """A deal may have other `types` than its game, such as players."""
    tokens = [
        LegendEntry(_label(token), partial(paint_token, token=token, type_index=index))
        for index, token in enumerate(types)
    ]
    # An empty plot is only paler.
    empty = [] if game.look.drawing == PLOTS else [LegendEntry("Empty space", paint_empty_space)]
    paint = _paint_border if game.look.drawing == PLOTS else paint_swatch
    groups = [
        LegendEntry(group, partial(paint, fill=fill), _SWATCH_SHAPE, group) for group, fill in group_fills(game).items()
    ]
    return [*tokens, *empty, *groups, *_own_colours(game)]


def deal_legend(settings: DealSettings) -> list[LegendEntry]:
    """Without the game's own types where they get no tokens because the user has named others."""
    unlisted = set(settings.type_indexes).difference(settings.listed_indexes)
    return [each for index, each in enumerate(board_legend(settings.game, settings.types)) if index not in unlisted]


def _label(token: TokenType) -> str:
    name = token.noun.label
    return f"{name} (worth {token.value})" if token.value else name


def _own_colours(game: Game) -> list[LegendEntry]:
    own, by_group = dict(game.look.region_colours), group_fills(game)
    alike: dict[tuple[str, tuple[str, ...]], list[Region]] = {}
    for region in game.regions:
        if region.code in own:
            alike.setdefault((own[region.code], region.groups), []).append(region)
    entries = []
    for (colour, groups), regions in alike.items():
        names = listed((region.name or region.code for region in regions), most=3)
        fill = RegionFill(colour, by_group[groups[0]].pattern if groups else None)
        label = f"{names} ({listed(groups)})" if groups else names
        entries.append(LegendEntry(label, partial(paint_swatch, fill=fill), _SWATCH_SHAPE))
    if len(entries) > _MOST_OWN_COLOURS:  # They would crowd out the board, which names them itself.
        more = sum(map(len, list(alike.values())[_MOST_OWN_COLOURS - 1 :]))
        label = f"{more} more {game.words.region.plural} in their own colours"
        entries[_MOST_OWN_COLOURS - 1 :] = [LegendEntry(label, lambda painter, box: None, 0)]
    return entries


def _paint_border(painter: QPainter, box: QRectF, fill: RegionFill) -> None:
    """As it runs around a group's plots."""
    width = box.height() / 3
    inset = 0.65 * width
    painter.fillPath(rounded_path(box, box.height() / 6), QColor(WHITE))
    paint_band(painter, rounded_path(box.adjusted(inset, inset, -inset, -inset), width / 4), fill.colour, width)


def paint_swatch(painter: QPainter, box: QRectF, fill: RegionFill) -> None:
    shape = rounded_path(box, box.height() / 6)
    paint_fill(painter, shape, fill, box.topLeft(), box.height() / _SWATCH_HEIGHT)
    painter.strokePath(shape, QPen(rim_of(fill.colour, QColor(0, 0, 0, 110)), box.height() / 16))
