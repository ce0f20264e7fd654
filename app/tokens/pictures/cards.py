"""A region as a card: a band of its groups, its name, and its spaces below the name."""

from collections.abc import Sequence
from math import ceil, sqrt
from statistics import median_high

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont

from app.painting.text import pixel_font, text_width, wrapped_lines
from app.tokens.pictures.places import Place, slot_pitch
from engine.tokens.games.game import Region

NAME_LINE = 17
_LONGEST_LINE = 150
_BAND, _SLIM_BAND = 20, 12
_PAD = 4
_GAP = 9
_SCREEN_SHAPE = 1.9
# Width over height of a card's block of spaces, and how much wider than usual a card may be in one column.
_SPACES_SHAPE, _WIDEST_SINGLE = 2, 1.5


def name_font() -> QFont:
    return pixel_font(14, bold=True)


def named_card(region: Region, slot: float, width: float = 0) -> Place:
    """At the origin, and as small as it can be unless it is given a width. A long name takes several lines."""
    pitch, font, left = slot_pitch(slot), name_font(), _BAND + _PAD
    lines = wrapped_lines(region.name or region.code, font, _LONGEST_LINE)
    fewest_across = min(region.spaces, max(4, ceil(sqrt(_SPACES_SHAPE * region.spaces))))
    text = max(text_width(line, font) for line in lines) + 2 * _PAD
    inner = max(text, pitch * max(1, fewest_across), width - left - _PAD)
    rows = max(1, ceil(region.spaces / int(inner / pitch + 1e-6)))
    across = ceil(region.spaces / rows)
    label = QRectF(left + _PAD, _PAD - 1, inner - _PAD, NAME_LINE * len(lines) + 2)
    slots = _in_rows(region.spaces, across, pitch, QPointF(left, label.bottom()))
    card = QRectF(0, 0, left + inner + _PAD, label.bottom() + pitch * rows + _PAD)
    return Place(region, label, slots, "\n".join(lines), card=card, band=QRectF(0, 0, _BAND, card.height()))


def slim_card(region: Region, slot: float) -> Place:
    """At the origin: a strip with the name, and the spaces loose below it, so as to hide little of a picture."""
    pitch, font = slot_pitch(slot), name_font()
    lines = wrapped_lines(region.name or region.code, font, _LONGEST_LINE)
    text = max(text_width(line, font) for line in lines)
    strip = QRectF(0, 0, _SLIM_BAND + text + 2 * _PAD + 1, NAME_LINE * len(lines) + 2)
    most_across = max(int(strip.width() / pitch), ceil(sqrt(_SPACES_SHAPE * region.spaces)), 1)
    rows = max(1, ceil(region.spaces / most_across))
    across = ceil(region.spaces / rows)
    card = QRectF(0, 0, max(strip.width(), across * pitch), strip.height() + rows * pitch + 1)
    strip.moveLeft((card.width() - strip.width()) / 2)
    slots = _in_rows(region.spaces, across, pitch, QPointF((card.width() - across * pitch) / 2, strip.bottom() + 1))
    label = strip.adjusted(_SLIM_BAND + _PAD, 1, -_PAD, -1)
    band = QRectF(strip.left(), 0, _SLIM_BAND, strip.height())
    return Place(region, label, slots, "\n".join(lines), card=card, band=band, strip=strip)


def _in_rows(spaces: int, across: int, pitch: float, corner: QPointF) -> list[QPointF]:
    return [corner + QPointF(index % across + 0.5, index // across + 0.5) * pitch for index in range(spaces)]


def place_cards(regions: Sequence[Region], slot: float, *, below: QRectF) -> list[Place]:
    """In a grid, group by group. With nothing above it, the grid has about the shape of a screen."""
    if not regions:
        return []
    ordered = sorted(regions, key=lambda region: region.groups)
    widths = [named_card(region, slot).box.width() + _GAP for region in ordered]
    # A column suits most cards, and the few that are much wider span several.
    usual = median_high(widths)
    column = max(width for width in widths if width <= _WIDEST_SINGLE * usual)
    spans = [ceil(width / column) for width in widths]
    if below.isValid():
        columns = max(int((below.width() + _GAP) / column), *spans)
        column = max(column, (below.width() + _GAP) / columns)
    cards = [named_card(region, slot, span * column - _GAP) for region, span in zip(ordered, spans, strict=True)]
    if not below.isValid():
        columns = max(
            range(max(spans), max(spans) + ceil(2 * sqrt(sum(spans)))),
            key=lambda count: min(_SCREEN_SHAPE / (count * column), 1 / _height(_rows(cards, spans, count))),
        )
    top = below.bottom() + 1.5 * _GAP
    for row in _rows(cards, spans, columns):
        left, height = below.left(), _height([row]) - _GAP
        for place in row:
            for box in filter(None, (place.card, place.band)):
                box.setHeight(height)
            place.move_to(left, top)
            left = place.box.right() + _GAP
        top += height + _GAP
    return cards


def _rows(cards: Sequence[Place], spans: Sequence[int], columns: int) -> list[list[Place]]:
    rows: list[list[Place]] = []
    used = columns
    for card, span in zip(cards, spans, strict=True):
        if used + span > columns:
            rows.append([])
            used = 0
        rows[-1].append(card)
        used += span
    return rows


def _height(rows: Sequence[Sequence[Place]]) -> float:
    return sum(max(card.box.height() for card in row) + _GAP for row in rows)
