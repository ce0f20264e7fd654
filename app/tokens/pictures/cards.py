"""A region as a card, with a band of its groups, its name and its spaces; and cards in a panel for each group."""

from collections.abc import Sequence
from itertools import count
from math import ceil, prod, sqrt
from statistics import median_high

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont

from app.painting.text import pixel_font, text_width, wrapped_lines
from app.tokens.pictures.places import BoardLayout, RegionLayout, slot_pitch
from engine.tokens.games.game import Region

NAME_LINE = 17
_LONGEST_LINE = 150
_BAND, _SLIM_BAND = 20, 12
_PAD = 4
_GAP = 9
_ONE_SHORT_LINE = 84
_TITLE_HEIGHT = 26
_SCREEN_SHAPE = 1.6
# Width over height of a card's block of spaces, and how much wider than usual a card may be in one column.
_SPACES_SHAPE, _WIDEST_SINGLE = 2, 1.5


def name_font() -> QFont:
    return pixel_font(14, bold=True)


def title_font(height: float) -> QFont:
    return pixel_font(0.62 * height, bold=True)


def title_box(group: str, height: float = _TITLE_HEIGHT) -> QRectF:
    """At the origin: the room for a group's name."""
    return QRectF(0, 0, text_width(group, title_font(height)) + height, height)


def _name_lines(region: Region, width: float) -> list[str]:
    """A word that is longer than the width is kept whole, and makes its card wider."""
    name, font = " ".join((region.name or region.code).split()), name_font()
    longest_word = max((text_width(word, font) for word in name.split()), default=0)
    return wrapped_lines(name, font, max(width, longest_word + 1))


def named_card(region: Region, slot: float, width: float = 0) -> RegionLayout:
    """At the origin, and as small as it can be unless it is given a width. A long name takes several lines."""
    pitch, font, left = slot_pitch(slot), name_font(), _BAND + _PAD
    lines = _name_lines(region, _LONGEST_LINE)
    fewest_across = min(region.spaces, max(4, ceil(sqrt(_SPACES_SHAPE * region.spaces))))
    text = max(text_width(line, font) for line in lines) + 2 * _PAD
    inner = max(text, pitch * max(1, fewest_across), width - left - _PAD)
    rows = max(1, ceil(region.spaces / int(inner / pitch + 1e-6)))
    across = ceil(region.spaces / rows)
    label = QRectF(left + _PAD, _PAD - 1, inner - _PAD, NAME_LINE * len(lines) + 2)
    slots = _in_rows(region.spaces, across, pitch, QPointF(left, label.bottom()))
    card = QRectF(0, 0, left + inner + _PAD, label.bottom() + pitch * rows + _PAD)
    return RegionLayout(region, label, slots, "\n".join(lines), card=card, band=QRectF(0, 0, _BAND, card.height()))


def slim_card(region: Region, slot: float) -> RegionLayout:
    """At the origin: a strip with the name, and the spaces loose below it, so as to hide little of a picture."""
    pitch, font = slot_pitch(slot), name_font()
    lines = _name_lines(region, _LONGEST_LINE)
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
    return RegionLayout(region, label, slots, "\n".join(lines), card=card, band=band, strip=strip)


def compact_card(region: Region, slot: float) -> RegionLayout:
    """At the origin: the name in one or two short lines, and one or two spaces beside it. More spaces go below."""
    if region.spaces > 2:
        return named_card(region, slot)
    pitch, font = slot_pitch(slot), name_font()
    wrappings = (_name_lines(region, width) for width in count(_ONE_SHORT_LINE, 12))
    lines = next(each for each in wrappings if len(each) <= 2)
    height = max(pitch, NAME_LINE * len(lines)) + _PAD + 1
    text = max(text_width(line, font) for line in lines)
    label = QRectF(_SLIM_BAND + _PAD, (height - NAME_LINE * len(lines)) / 2, text + _PAD, NAME_LINE * len(lines))
    slots = _in_rows(region.spaces, 2, pitch, QPointF(label.right(), (height - pitch) / 2))
    card = QRectF(0, 0, label.right() + pitch * region.spaces + _PAD, height)
    return RegionLayout(region, label, slots, "\n".join(lines), card=card, band=QRectF(0, 0, _SLIM_BAND, height))


def _in_rows(spaces: int, across: int, pitch: float, corner: QPointF) -> list[QPointF]:
    return [corner + QPointF(index % across + 0.5, index // across + 0.5) * pitch for index in range(spaces)]


class _Panel:
    """The cards of one group. It is a whole number of columns wide, and a wide card spans several."""

    def __init__(self, group: str, regions: Sequence[Region], slot: float) -> None:
        self.group = group
        widths = [named_card(region, slot).box.width() + _GAP for region in regions]
        # A column suits most cards.
        usual = median_high(widths)
        self._column = max(width for width in widths if width <= _WIDEST_SINGLE * usual)
        self._spans = [ceil(width / self._column) for width in widths]
        self._widest, self._cells = max(self._spans), sum(self._spans)
        self._cards = [
            named_card(region, slot, span * self._column - _GAP)
            for region, span in zip(regions, self._spans, strict=True)
        ]
        self._heights = [card.box.height() for card in self._cards]
        self._title = title_box(group) if group else QRectF(0, 0, 0, -_GAP)
        self._sizes: dict[int, tuple[float, float]] = {}

    def columns_for(self, rows: int, width: float) -> int:
        """Enough to need only so many rows, if they fit the width."""
        return max(self._widest, min(ceil(self._cells / rows), int((width - _GAP) / self._column)))

    def size(self, columns: int) -> tuple[float, float]:
        if columns not in self._sizes:
            cards = sum(max(self._heights[index] for index in row) + _GAP for row in self._rows(columns))
            width = max(columns * self._column, self._title.width() + _GAP) + _GAP
            self._sizes[columns] = width, self._title.height() + 2 * _GAP + cards
        return self._sizes[columns]

    def add_to(self, layout: BoardLayout, columns: int, box: QRectF) -> None:
        layout.panels[self.group] = box
        if self.group:
            layout.titles[self.group] = self._title.translated(box.left() + _GAP, box.top() + _GAP)
        top = box.top() + self._title.height() + 2 * _GAP
        for row in self._rows(columns):
            left, height = box.left() + _GAP, max(self._heights[index] for index in row)
            for place in (self._cards[index] for index in row):
                for part in filter(None, (place.card, place.band)):
                    part.setHeight(height)
                place.move_to(left, top)
                layout.places[place.region.code] = place
                left = place.box.right() + _GAP
            top += height + _GAP

    def _rows(self, columns: int) -> list[list[int]]:
        rows: list[list[int]] = []
        used = columns
        for index, span in enumerate(self._spans):
            if used + span > columns:
                rows.append([])
                used = 0
            rows[-1].append(index)
            used += span
        return rows


def add_cards(layout: BoardLayout, regions: Sequence[Region]) -> None:
    """In a panel for each group, below what the layout has. With nothing above, they take the shape of a screen."""
    by_group: dict[str, list[Region]] = {}
    for region in sorted(regions, key=lambda region: (not region.groups, region.groups)):
        by_group.setdefault(region.groups[0] if region.groups else "", []).append(region)
    if not (panels := [_Panel(group, members, layout.slot) for group, members in by_group.items()]):
        return
    above = QRectF(layout.bounds)
    area = sum(prod(panel.size(panel.columns_for(len(regions), 0))) for panel in panels)
    widths = [above.width()] if above.isValid() else [sqrt(area) * step / 10 for step in range(8, 22)]
    depths = range(1, ceil(2 * sqrt(len(regions))) + 2)

    def room_needed(shelved: list[tuple[int, QRectF]]) -> tuple[float, float]:
        width, height = max(box.right() for _, box in shelved), shelved[-1][1].bottom()
        return height if above.isValid() else max(width / _SCREEN_SHAPE, height), width * height

    best = min((_shelved(panels, rows, width) for width in widths for rows in depths), key=room_needed)
    for panel, (columns, box) in zip(panels, best, strict=True):
        panel.add_to(layout, columns, box.translated(above.left(), above.bottom() + 1.5 * _GAP))


def _shelved(panels: Sequence[_Panel], rows: int, width: float) -> list[tuple[int, QRectF]]:
    """Each panel's columns and its box. They stand side by side in shelves, and those of a shelf are equally tall."""
    shelved: list[tuple[int, QRectF]] = []
    shelf: list[QRectF] = []
    left = top = 0.0
    for panel in panels:
        across, down = panel.size(columns := panel.columns_for(rows, width))
        if shelf and left + across > width:
            left, top, shelf = 0, shelf[0].bottom() + _GAP, []
        shelf.append(QRectF(left, top, across, down))
        tallest = max(down, shelf[0].height())
        for box in shelf:
            box.setHeight(tallest)
        shelved.append((columns, shelf[-1]))
        left += across + _GAP
    return shelved
