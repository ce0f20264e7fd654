"""The marks of the ranges in force (a pin, a veto, or a tag with the numbers), and where each stands."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.painting.state import restoring
from app.painting.text import INK, draw_text, pixel_font, text_width
from app.tokens.pictures.colours import WHITE
from app.tokens.pictures.labels import lettered_part, odds_boxes
from app.tokens.pictures.pieces import paint_token
from app.tokens.pictures.places import BoardLayout, RegionLayout, square
from engine.tokens.games.rules import TokenRange
from engine.tokens.games.token_types import MAX_TOKENS, TokenType
from engine.tokens.restrictions import kept_ranges
from engine.tokens.settings import DealSettings

PIN, VETO, RANGE = "pin", "veto", "range"
_MARK_HEIGHT = 17
_MOST_TAGS = 2

_GAP = 2
# Hiding letters is so many times worse than hiding as much of a space.
_LETTERS_WEIGHT = 20


class Tag(NamedTuple):
    """With no token, it is about all types together."""

    text: str
    token: TokenType | None = None
    type_index: int = 0


class RangeMark(NamedTuple):
    style: str
    tags: tuple[Tag, ...] = ()


def range_marks(settings: DealSettings) -> dict[str, RangeMark]:
    """By code. The ranges that hold a whole type in place, as when another is re-dealt, get no tags."""
    by_region: dict[str, list[TokenRange]] = {}
    exact: dict[int | None, set[str]] = {index: set() for index in (None, *settings.type_indexes)}
    for given in settings.ranges:
        by_region.setdefault(given.region, []).append(given)
        if given.least == given.most:
            exact[settings.type_index_of(given)].add(given.region)
    held = [index for index in settings.type_indexes if kept_ranges(settings, index)]
    marks = {}
    for code, ranges in by_region.items():
        tagged = [given for given in ranges if given.least != given.most or settings.type_index_of(given) not in held]
        barred = {settings.type_index_of(given) for given in ranges if not given.most}
        if None in barred or barred >= set(settings.type_indexes):
            marks[code] = RangeMark(VETO)
        elif all(code in exact[index] for index in settings.type_indexes):
            marks[code] = RangeMark(PIN)
        elif tagged:
            marks[code] = RangeMark(RANGE, tuple(_tag(given, settings) for given in tagged))
    return marks


def _tag(given: TokenRange, settings: DealSettings) -> Tag:
    ending = "" if given.least == given.most else "+" if given.most == MAX_TOKENS else f"–{given.most}"
    text, type_index = f"{given.least}{ending}", settings.type_index_of(given)
    return Tag(text) if type_index is None else Tag(text, settings.types[type_index], type_index)


def _shown_tags(mark: RangeMark) -> Sequence[Tag]:
    return mark.tags if len(mark.tags) <= _MOST_TAGS else (*mark.tags[:_MOST_TAGS], Tag("…"))


def _tag_width(tag: Tag) -> float:
    return text_width(tag.text, pixel_font(12, bold=True)) + (_MARK_HEIGHT - 2 if tag.token else 0) + 4


def mark_width(mark: RangeMark) -> float:
    return max(_MARK_HEIGHT, sum(map(_tag_width, _shown_tags(mark))) + 6)


def paint_mark(painter: QPainter, centre: QPointF, mark: RangeMark) -> None:
    box = QRectF(0, 0, mark_width(mark), _MARK_HEIGHT)
    box.moveCenter(centre)
    with restoring(painter):
        painter.setPen(QPen(QColor(WHITE if mark.style == PIN else INK), 1))
        painter.setBrush(QColor(INK if mark.style == PIN else WHITE))
        painter.drawRoundedRect(box, _MARK_HEIGHT / 2, _MARK_HEIGHT / 2)
        if mark.style == PIN:
            _paint_pin(painter, centre)
        elif mark.style == VETO:
            paint_cross(painter, square(centre, 7), 2)
        left = box.left() + 5
        for tag in _shown_tags(mark):
            room = QRectF(left, box.top(), _tag_width(tag), _MARK_HEIGHT)
            left = room.right()
            if tag.token:
                paint_token(painter, square(QPointF(room.left() + 6.5, centre.y()), 14), tag.token, tag.type_index)
                room.setLeft(room.left() + _MARK_HEIGHT - 2)
            draw_text(painter, room, tag.text, pixel_font(12, bold=True))


def paint_cross(painter: QPainter, box: QRectF, width: float) -> None:
    painter.setPen(QPen(QColor(INK), width, c=Qt.PenCapStyle.RoundCap))
    painter.drawLines([QLineF(box.topLeft(), box.bottomRight()), QLineF(box.topRight(), box.bottomLeft())])


def _paint_pin(painter: QPainter, centre: QPointF) -> None:
    with restoring(painter):
        painter.translate(centre)
        painter.rotate(40)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(WHITE))
        for part in ((-3, -6, 6, 1.8), (-1.9, -5, 3.8, 5.5), (-4, -0.4, 8, 2.2), (-0.65, 1, 1.3, 6)):
            painter.drawRoundedRect(QRectF(*part), 0.7, 0.7)


def mark_boxes(
    layout: BoardLayout, marks: Mapping[str, RangeMark], scale: float, *, is_on_odds: bool
) -> dict[str, QRectF]:
    """By code: each mark stands by its region's label, and clear of other labels and marks where there is room."""
    if not marks:
        return {}
    places, boxes = layout.places, {}
    letters = [box for place in places.values() for box in _letters(place, layout.slot, is_on_odds)]
    spaces = [] if is_on_odds else [square(slot, layout.slot) for place in places.values() for slot in place.slots]

    def harm(box: QRectF) -> float:
        return _LETTERS_WEIGHT * _covered(box, letters) + _covered(box, spaces)

    # Those on cards go first, since they have no choice.
    for code in sorted(marks.keys() & places.keys(), key=lambda code: (not places[code].card, code)):
        place, box = places[code], QRectF(0, 0, scale * mark_width(marks[code]), scale * _MARK_HEIGHT)
        if place.card:
            boxes[code] = _moved(box, _on_card(place, box, layout.bounds), layout.bounds)
        elif place.corners:
            boxes[code] = _moved(box, place.anchor + QPointF(0.25, -0.25) * place.label.width(), layout.bounds)
        else:
            own = _letters(place, layout.slot, is_on_odds)
            choices = (_moved(box, centre, layout.bounds) for centre in _around(own[0] | own[-1], box))
            boxes[code] = min(choices, key=harm)
        letters.append(boxes[code])
    return boxes


def _letters(place: RegionLayout, slot: float, is_on_odds: bool) -> list[QRectF]:
    if place.card:
        return [place.label]
    return [lettered_part(box, slot) for box in (odds_boxes(place) if is_on_odds else [place.label])]


def _covered(box: QRectF, others: Iterable[QRectF]) -> float:
    return sum(part.width() * part.height() for part in map(box.intersected, filter(box.intersects, others)))


def _around(label: QRectF, mark: QRectF) -> list[QPointF]:
    """Centres above the label, below it and beside it, the best first. A wide mark may slide along."""
    across, down = (label.width() + mark.width()) / 2 + _GAP, (label.height() + mark.height()) / 2 + _GAP
    slide = max(0, mark.width() - label.width()) / 2
    steps = [(x, y) for y in (-down, down) for x in (0, -slide, slide)] + [(-across, 0), (across, 0)]
    return [label.center() + QPointF(x, y) for x, y in steps]


def _on_card(place: RegionLayout, mark: QRectF, bounds: QRectF) -> QPointF:
    card, across, down = place.face, mark.width() / 2, mark.height() / 2
    if place.band:
        return card.topRight() + QPointF(down - across, place.label.top() - card.top() - down)
    if place.leader and place.leader.x2() <= card.left():  # In the column of call-outs.
        return QPointF(card.left() + 3 - across, place.label.center().y())
    if card.top() - 1.5 * down > bounds.top():
        return card.topLeft() + QPointF(across, 3 - down)
    return QPointF(card.right() - 3 + across, card.center().y())


def _moved(box: QRectF, centre: QPointF, bounds: QRectF) -> QRectF:
    """To the centre, or as near to it as the board's edges allow."""
    left = min(max(centre.x() - box.width() / 2, bounds.left()), bounds.right() - box.width())
    top = min(max(centre.y() - box.height() / 2, bounds.top()), bounds.bottom() - box.height())
    return box.translated(left, top)
