"""The names, codes and figures on a board. Each stands on a plate, which keeps patterns off and gives contrast."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from app.painting.text import CENTRE, INK, draw_text, fitting_font, pixel_font, text_width
from app.tokens.pictures.cards import NAME_LINE, name_font, title_font
from app.tokens.pictures.colours import clearest_ink, label_plate, mixed, rim_of
from app.tokens.pictures.places import LARGEST_SLOT, RegionLayout, square
from app.tokens.pictures.shapes import rounded_path

# From a state's centre up to its code, and down to its mean.
_ODDS_STEP = QPointF(0, LARGEST_SLOT * 0.3)
_PLATE_HEIGHT = 0.6  # of a slot
# In slots: the size of a figure of the odds, and how wide it may be inside a state.
_FIGURE_SIZE, _FIGURE_WIDTH = 0.62, 1.9


def odds_boxes(place: RegionLayout) -> tuple[QRectF, QRectF]:
    """The boxes of a state's code and of its figure, inside its outline."""
    return square(place.anchor - _ODDS_STEP, LARGEST_SLOT), square(place.anchor + _ODDS_STEP, LARGEST_SLOT)


def lettered_part(box: QRectF, slot: float) -> QRectF:
    spare = (box.height() - slot * _PLATE_HEIGHT) / 2
    return box.adjusted(0, spare, 0, -spare)


def write_short(painter: QPainter, box: QRectF, text: str, slot: float, ground: str) -> None:
    """A few letters, which may overhang the coast."""
    font = fitting_font(text, slot * 0.54, box.width() + 6, bold=True)
    _write(painter, box.center(), slot * _PLATE_HEIGHT, text, font, ground)


def write_caption(
    painter: QPainter, place: RegionLayout, slot: float, ground: str, *, is_centred: bool = False
) -> None:
    if not place.band:
        write_short(painter, place.label, place.caption, slot, ground)
        return
    label, font = place.label, name_font()
    for number, line in enumerate(place.caption.split("\n")):
        x = place.box.center().x() if is_centred else label.left() + text_width(line, font) / 2
        _write(painter, QPointF(x, label.top() + (number + 0.5) * NAME_LINE), NAME_LINE - 2, line, font, ground)


def write_odds(painter: QPainter, place: RegionLayout, slot: float, ground: str, figure: str) -> None:
    """The caption, and the figure in place of the spaces."""
    if not place.card:
        code_box, figure_box = odds_boxes(place)
        write_short(painter, code_box, place.region.code, LARGEST_SLOT, ground)
        _write_figure(painter, figure_box.center(), _FIGURE_WIDTH * LARGEST_SLOT, figure, LARGEST_SLOT, ground)
        return
    is_beside_name = bool(place.slots) and place.slots[0].y() < place.label.bottom()
    if figure and is_beside_name and not place.band and len(place.slots) == 1:
        # One space is too narrow for a figure, so it goes under the code.
        step = QPointF(0, slot * _PLATE_HEIGHT / 2 - 0.5)
        write_short(painter, place.card.translated(-step), place.caption, slot, ground)
        _write_figure(painter, place.card.center() + step, place.card.width() - 8, figure, slot, ground)
        return
    write_caption(painter, place, slot, ground, is_centred=not is_beside_name)
    if place.band and not is_beside_name:
        below = QRectF(place.card)
        below.setTop(place.label.bottom())
        if place.strip:
            below.setHeight(slot - 2)
        _write(painter, below.center() - QPointF(0, 1), 20, figure, pixel_font(18), ground)
    elif place.slots:
        # Over two spaces where there are two, or a figure such as 1.09 would shrink.
        row = [centre for centre in place.slots[:2] if centre.y() == place.slots[0].y()]
        box = square(row[0], slot - 5) | square(row[-1], slot - 5)
        _write_figure(painter, box.center(), box.width() + 6, figure, slot, ground)


def _write_figure(painter: QPainter, centre: QPointF, width: float, figure: str, slot: float, ground: str) -> None:
    _write(painter, centre, slot * _PLATE_HEIGHT, figure, fitting_font(figure, slot * _FIGURE_SIZE, width), ground)


def write_title(painter: QPainter, box: QRectF, group: str, colour: str) -> None:
    plate = label_plate(colour)
    shape = rounded_path(box, box.height() / 2)
    painter.fillPath(shape, QColor(plate))
    painter.strokePath(shape, QPen(rim_of(plate, QColor(mixed(plate, INK, 0.45))), box.height() / 26))
    draw_text(painter, box, group, title_font(box.height()), clearest_ink(plate), CENTRE)


def _write(painter: QPainter, centre: QPointF, height: float, text: str, font: QFont, ground: str) -> None:
    if not text:
        return
    box, plate = QRectF(0, 0, text_width(text, font) + 5, height), label_plate(ground)
    box.moveCenter(centre)
    painter.fillPath(rounded_path(box), QColor(plate))
    draw_text(painter, box, text, font, clearest_ink(plate), CENTRE)
