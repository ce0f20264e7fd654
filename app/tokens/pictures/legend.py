"""What a board's legend holds: its tokens, its storms, and the regions that have a colour of their own."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from app.painting.legend import LegendEntry
from app.tokens.pictures.patterns import Fill, paint_fill, region_fills, storm_fills
from app.tokens.pictures.pieces import paint_empty_space, paint_token
from engine.text.phrases import listed
from engine.tokens.games.game import Board, Region
from engine.tokens.games.token_types import TokenType, capitalised

_SWATCH_SHAPE = 1.5
_SWATCH_HEIGHT = 22  # in the units of a pattern
_MOST_OWN_COLOURS = 12


def board_legend(board: Board, types: Sequence[TokenType] | None = None) -> list[LegendEntry]:
    """A deal may have more `types` than its game."""
    tokens = [
        LegendEntry(capitalised(token.noun.one), partial(paint_token, token=token, kind=kind))
        for kind, token in enumerate(board.types if types is None else types)
    ]
    storms = [_entry(storm, fill) for storm, fill in storm_fills(board).items()]
    return [*tokens, LegendEntry("Empty space", paint_empty_space), *storms, *_own_colours(board)]


def _own_colours(board: Board) -> list[LegendEntry]:
    own, fills = dict(board.look.region_colours), region_fills(board)
    alike: dict[tuple[str, tuple[str, ...]], list[Region]] = {}
    for region in board.regions:
        if region.code in own:
            alike.setdefault((own[region.code], region.storms), []).append(region)
    entries = []
    for (_, storms), regions in alike.items():
        names = listed((region.name or region.code for region in regions), most=3)
        entries.append(_entry(f"{names} ({listed(storms)})" if storms else names, fills[regions[0].code][0]))
    if len(entries) > _MOST_OWN_COLOURS:  # They would crowd out the board, which names them itself.
        more = sum(map(len, list(alike.values())[_MOST_OWN_COLOURS - 1 :]))
        label = f"{more} more {board.words.region.many} in their own colours"
        entries[_MOST_OWN_COLOURS - 1 :] = [LegendEntry(label, lambda painter, box: None, 0)]
    return entries


def _entry(label: str, fill: Fill) -> LegendEntry:
    return LegendEntry(label, partial(paint_swatch, fill=fill), _SWATCH_SHAPE)


def paint_swatch(painter: QPainter, box: QRectF, fill: Fill) -> None:
    shape = QPainterPath()
    shape.addRoundedRect(box, box.height() / 6, box.height() / 6)
    paint_fill(painter, shape, fill, box.topLeft(), box.height() / _SWATCH_HEIGHT)
    painter.strokePath(shape, QPen(QColor(0, 0, 0, 110), box.height() / 16))
