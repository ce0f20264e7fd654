"""A board on a picture: decodes it, and puts each region's card as near to its spot as the other cards allow."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import count
from math import ceil, sqrt
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter, QPainterPath, QTransform

from app.painting.upright import read_upright
from app.tokens.pictures.cards import named_card, slim_card
from app.tokens.pictures.places import BoardLayout, RegionLayout
from app.tokens.pictures.shapes import rings_path
from engine.tokens.games.appearance import ZONE_MAP, GamePicture
from engine.tokens.games.game import Game

_SLOT = 26
_LEAST_AREA = 800 * 540
# Cards keep their size, and the picture grows until they cover no more of it than this.
_MOST_COVERED = 0.33
# Less, since a zone's name should stand inside the zone, and the sea around the land has no names.
_MOST_OF_A_ZONE_MAP = 0.22
_CELL = 5
_MARGIN_STEP = 12  # cells

# About 260 dots an inch across a sheet, and small enough that an SVG which holds it still opens anywhere.
MOST_PIXELS = 2_400_000


@lru_cache(3)
def decoded(picture: GamePicture) -> QImage | None:
    """Upright, as a camera meant it, and on white where it is clear. None if it cannot be read."""
    # Not from a QBuffer: Qt calls into Python for that while it holds a lock that the GUI thread may be waiting for.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (path := Path(folder, "picture")).write_bytes(picture.data)
        return _read(QImageReader(str(path)), picture)


def _read(reader: QImageReader, picture: GamePicture) -> QImage | None:
    if reader.format().data() not in (b"png", b"jpeg") or (size := reader.size()).isEmpty():
        return None
    if (scale := sqrt(MOST_PIXELS / (size.width() * size.height()))) < 1:
        reader.setScaledSize(QSize(max(1, int(size.width() * scale)), max(1, int(size.height() * scale))))
    image = read_upright(reader, picture.data)
    return None if image.isNull() else on_white(image)


def on_white(image: QImage) -> QImage:
    flat = QImage(image.size(), QImage.Format.Format_RGB32)
    flat.fill(Qt.GlobalColor.white)
    with QPainter(flat) as painter:
        painter.drawImage(flat.rect(), image)
    return flat


def picture_layout(game: Game, image: QImage) -> BoardLayout:
    """Regions with no spot get no place yet."""
    is_zone_map = game.look.drawing == ZONE_MAP
    make_card, most_covered = (slim_card, _MOST_OF_A_ZONE_MAP) if is_zone_map else (named_card, _MOST_COVERED)
    cards = [make_card(region, _SLOT) for region in game.regions]
    area = max(_LEAST_AREA, sum(card.box.width() * card.box.height() for card in cards) / most_covered)
    width, height = image.width(), image.height()
    scale = min(sqrt(area / (width * height)), 1.8 * sqrt(area) / max(width, height))
    frame = QRectF(0, 0, width * scale, height * scale)
    layout = BoardLayout(game, _SLOT, image=image, frame=frame, bounds=QRectF(frame))
    spots = dict(game.look.spots)
    layout.places = {card.region.code: card for card in cards if card.region.code in spots}
    for code, place in layout.places.items():
        place.anchor = layout.point_of(spots[code])
    # Cards go beside the picture only if it has no room for them.
    tries = (_corners(list(layout.places.values()), frame, margin) for margin in count(0, _MARGIN_STEP))
    borders = dict(game.look.borders) if is_zone_map else {}
    onto_picture = QTransform.fromScale(frame.width(), frame.height())
    for code, corner in next(corners for corners in tries if corners is not None).items():
        _move_card(
            layout.places[code], corner, onto_picture.map(rings_path(borders[code])) if code in borders else None
        )
    return layout


def _move_card(place: RegionLayout, corner: QPointF, zone: QPainterPath | None) -> None:
    """Moves a card, and gives it a leader line if it is off its spot or its spaces lie outside its zone."""
    place.move_to(corner.x(), corner.y())
    is_astray = zone is not None and not any(zone.contains(centre) for centre in place.slots)
    box, spot = place.face if is_astray else place.box, place.anchor
    if not box.adjusted(-_CELL, -_CELL, _CELL, _CELL).contains(spot):
        inner = place.face.adjusted(8, 8, -8, -8)
        end = QPointF(min(max(spot.x(), inner.left()), inner.right()), min(max(spot.y(), inner.top()), inner.bottom()))
        place.leader = QLineF(spot, end)


def _corners(places: Sequence[RegionLayout], frame: QRectF, margin: int) -> Mapping[str, QPointF] | None:
    """No card covers another, or another's spot. The largest choose first. None if one finds no room."""
    shape = int(frame.height() / _CELL) + 2 * margin + 1, int(frame.width() / _CELL) + 2 * margin + 1
    taken = np.zeros(shape, np.int32)

    def cell_of(place: RegionLayout) -> tuple[int, int]:
        return int(place.anchor.y() / _CELL) + margin, int(place.anchor.x() / _CELL) + margin

    def around_spot(place: RegionLayout) -> tuple[slice, slice]:
        row, column = cell_of(place)
        return np.s_[max(0, row - 1) : row + 2, max(0, column - 1) : column + 2]

    for place in places:
        taken[around_spot(place)] += 1
    corners = {}
    for place in sorted(places, key=lambda place: -place.box.width() * place.box.height()):
        rows, columns = ceil(place.box.height() / _CELL) + 1, ceil(place.box.width() / _CELL) + 1
        row, column = cell_of(place)
        taken[around_spot(place)] -= 1
        if not (found := _nearest_room(taken, rows, columns, row - rows // 2, column - columns // 2)):
            return None
        top, left = found
        taken[around_spot(place)] += 1
        taken[top : top + rows, left : left + columns] += 1
        middle = QPointF(left - margin + columns / 2, top - margin + rows / 2) * _CELL
        corners[place.region.code] = middle - place.box.center()
    return corners


def _nearest_room(taken: np.ndarray, rows: int, columns: int, top: int, left: int) -> tuple[int, int] | None:
    """The corner of the free block of this size that is nearest to (top, left). The search widens step by step."""
    for reach in (0, 16, 48, 112, sum(taken.shape) + rows + columns):
        first_row, first_column = max(0, top - reach), max(0, left - reach)
        part = taken[first_row : top + rows + reach, first_column : left + columns + reach]
        sums = np.zeros((part.shape[0] + 1, part.shape[1] + 1), np.int32)
        sums[1:, 1:] = part.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)
        blocks = sums[rows:, columns:] - sums[:-rows, columns:] - sums[rows:, :-columns] + sums[:-rows, :-columns]
        downs, acrosses = np.nonzero(blocks == 0)
        if len(downs):
            best = ((downs + first_row - top) ** 2 + (acrosses + first_column - left) ** 2).argmin()
            return int(downs[best]) + first_row, int(acrosses[best]) + first_column
    return None
