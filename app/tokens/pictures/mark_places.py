"""Where each mark stands: by its own region's label, and clear of every label and mark where there is room."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QPointF, QRectF

from app.tokens.pictures.labels import lettered_part, odds_boxes
from app.tokens.pictures.marks import MARK_HEIGHT, RangeMark, mark_width
from app.tokens.pictures.places import BoardLayout, Place, square

_GAP = 2
# Hiding letters is so many times worse than hiding as much of a space.
_LETTERS_WEIGHT = 20


def mark_boxes(
    layout: BoardLayout, marks: Mapping[str, RangeMark], scale: float, *, is_on_odds: bool
) -> dict[str, QRectF]:
    """By code, for the regions that this board has."""
    places, boxes = layout.places, {}
    letters = [box for place in places.values() for box in _letters(place, layout.slot, is_on_odds)]
    spaces = [] if is_on_odds else [square(slot, layout.slot) for place in places.values() for slot in place.slots]

    def harm(box: QRectF) -> float:
        return _LETTERS_WEIGHT * _covered(box, letters) + _covered(box, spaces)

    # Those on cards go first, since they have no choice.
    for code in sorted(marks.keys() & places.keys(), key=lambda code: (not places[code].card, code)):
        place, box = places[code], QRectF(0, 0, scale * mark_width(marks[code]), scale * MARK_HEIGHT)
        if place.card:
            boxes[code] = _moved(box, _on_card(place, box, layout.bounds), layout.bounds)
        else:
            own = _letters(place, layout.slot, is_on_odds)
            choices = (_moved(box, centre, layout.bounds) for centre in _around(own[0] | own[-1], box))
            boxes[code] = min(choices, key=harm)
        letters.append(boxes[code])
    return boxes


def _letters(place: Place, slot: float, is_on_odds: bool) -> list[QRectF]:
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


def _on_card(place: Place, mark: QRectF, bounds: QRectF) -> QPointF:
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
