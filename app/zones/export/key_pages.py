"""The game master's key: each zone by its number with its note, and the markers, in two columns a page."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from app.painting.pages import MM, Pages, paper_dots
from app.painting.text import INK, LEFT, RIGHT, SOFT_INK, draw_text, pixel_font, wrapped_lines
from app.zones.export.places import zone_at
from app.zones.pictures.scene_font import scene_font
from engine.progress import Progress
from engine.zones.zone_map import ZoneMap

_MARGIN = 16 * MM
_TOP = _MARGIN + 15 * MM
_GUTTER = 8 * MM
_INDENT = 11 * MM
_GAP = 2.6 * MM
_LEADING = 1.3
# An entry of more lines than this may go on in the next column.
_MOST_KEPT_TOGETHER = 8


class _Style(NamedTuple):
    size: float
    colour: str = INK
    # In the font of the maps.
    is_lettered: bool = False

    def font(self) -> QFont:
        font = scene_font(False) if self.is_lettered else pixel_font(self.size)
        font.setPixelSize(round(self.size))
        return font


_TITLE, _HEADING, _NAME = (_Style(size * MM, is_lettered=True) for size in (8, 5.6, 4.6))
_NOTE, _DETAIL = _Style(3.2 * MM), _Style(2.8 * MM, SOFT_INK)


class _Line(NamedTuple):
    text: str
    style: _Style
    number: str = ""

    @property
    def height(self) -> float:
        return self.style.size * _LEADING


# Each line with its distance from the top of the page.
Column = list[tuple[float, _Line]]


def key_pages(zone_map: ZoneMap, paper: str, progress: Progress) -> Pages:
    dots = paper_dots(paper)
    width, bottom = (dots.width() - 2 * _MARGIN - _GUTTER) / 2, dots.height() - _MARGIN
    columns: list[Column] = [[]]
    y = _TOP
    for entry in _entries(zone_map, width - _INDENT, progress):
        needed = sum(line.height for line in entry[:_MOST_KEPT_TOGETHER])
        for line in entry:
            if y + max(needed, line.height) > bottom:
                columns.append([])
                y = _TOP
            columns[-1].append((y, line))
            y, needed = y + line.height, 0
        y += _GAP
    pages = [columns[first : first + 2] for first in range(0, len(columns), 2)]
    return Pages(zone_map.title, paper, len(pages), partial(_paint_page, zone_map.title, pages, width))


def _entries(zone_map: ZoneMap, width: float, progress: Progress) -> Iterator[list[_Line]]:
    def headed(text: str, number: str) -> list[_Line]:
        first, *others = _wrapped(text, _NAME, width) or [_Line("", _NAME)]
        return [first._replace(number=number), *others]

    for done, zone in enumerate(zone_map.zones):
        progress(done / len(zone_map.zones))
        note = _wrapped(zone_map.writing.notes.get(zone.id, ""), _NOTE, width)
        yield [*headed(zone_map.names[zone.id], str(zone.id)), *_wrapped(zone.type, _DETAIL, width), *note]
    for index, marker in enumerate(zone_map.writing.markers):
        progress(1)
        zone_id = zone_at(zone_map, marker.spot)
        place = f"In {zone_map.names[zone_id]} ({zone_id})" if zone_id else "Outside every zone"
        place += ", secret" if marker.is_secret else ", public"
        heading = [] if index else [_Line("", _DETAIL), _Line("Markers", _HEADING)]
        yield [*heading, *headed(marker.label, "•"), *_wrapped(place, _DETAIL, width)]


def _wrapped(text: str, style: _Style, width: float) -> list[_Line]:
    return [_Line(line, style) for line in wrapped_lines(text, style.font(), width)] if text else []


def _paint_page(title: str, pages: list[list[Column]], width: float, painter: QPainter, page: int) -> None:
    head = QRectF(_MARGIN, _MARGIN, 2 * width + _GUTTER, 10 * MM)
    draw_text(painter, head.adjusted(0, 0, -45 * MM, 0), title, _TITLE.font())
    place = f", {page + 1} of {len(pages)}" if len(pages) > 1 else ""
    draw_text(painter, head, f"Game master’s key{place}", _DETAIL.font(), SOFT_INK, RIGHT)
    painter.setPen(QPen(QColor(INK), 0.25 * MM))
    painter.drawLine(QLineF(head.bottomLeft(), head.bottomRight()))
    for place_on_page, column in enumerate(pages[page]):
        left = _MARGIN + place_on_page * (width + _GUTTER)
        for y, line in column:
            font, box = line.style.font(), QRectF(left + _INDENT, y, width - _INDENT + _GUTTER, line.height)
            if line.number:
                number = QRectF(left - _GUTTER, y, _GUTTER + _INDENT - 2.5 * MM, line.height)
                draw_text(painter, number, line.number, pixel_font(_NOTE.size, bold=True), INK, RIGHT)
            draw_text(painter, box, line.text, font, line.style.colour, LEFT)
