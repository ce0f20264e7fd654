"""Where each region's label and spaces go: inside its outline, in a call-out, or on a card below the map."""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from math import ceil, sqrt

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from engine.tokens.boards.board import Board, Region
from engine.tokens.boards.states import is_usa, us_states

LARGEST_SLOT = 29
_SMALLEST_SLOT = 20
_USA_SPACES = 97
_SAMPLES_A_PITCH = 8
# A space may reach a little over its state's border. This much of its radius must lie inside: the first
# if possible, and the second where the other choice is a card far away.
_INSIDE = (0.72, 0.5)
_MAP_BOTTOM = 606
_EAST, _SOUTH = 790, 300
_COLUMN_LEFT, _COLUMN_TOP = 935, 122
# Their lines would cross other states on the way to the column: left, top, and the most spaces that fit there.
_NORTH_OF_COLUMN = {"NY": (684, 66, 6), "VT": (768, 22, 1), "NH": (846, 4, 1)}
_GAP = 5
_CARD_SLOTS_A_ROW = 10
_MOST_NAMED_CARDS = 60
_LETTER_WIDTH = 0.37  # of a slot


@dataclass
class Place:
    region: Region
    label: QRectF
    slots: list[QPointF]
    caption: str
    heart: QPointF = field(default_factory=QPointF)
    card: QRectF | None = None
    leader: QLineF | None = None
    # For a card with no line to its state: the state's own label.
    tag: QRectF | None = None

    def move_to(self, left: float, top: float) -> None:
        shift = QPointF(left, top)
        self.label.translate(shift)
        self.slots = [slot + shift for slot in self.slots]
        self.card = self.card and self.card.translated(shift)


@dataclass
class BoardLayout:
    board: Board
    slot: float
    places: dict[str, Place] = field(default_factory=dict)
    # The states to draw, with or without spaces.
    outlines: list[str] = field(default_factory=list)
    bounds: QRectF = field(default_factory=QRectF)


@lru_cache(4)
def board_layout(board: Board) -> BoardLayout:
    states = us_states() if is_usa(board.regions) else {}
    slot = float(np.clip(LARGEST_SLOT * sqrt(_USA_SPACES / board.spaces), _SMALLEST_SLOT, LARGEST_SLOT))
    layout = BoardLayout(board, slot)
    mapped = [region for region in board.regions if region.code in states]
    if mapped:
        layout.outlines = [code for code in states if code in board.by_code or code not in ("AK", "HI")]
    taken = np.empty((0, 2))
    left_over = [region for region in board.regions if region.code not in states]
    eastern: list[Region] = []
    for region in sorted(mapped, key=lambda region: len(_interior(region.code, slot)[0]) / (region.spaces + 1)):
        heart = _heart(region.code, slot)
        is_north_eastern = heart.x() > _EAST and heart.y() < _SOUTH
        shares = _INSIDE[: 1 if is_north_eastern else None]
        packings = (_pack(region, slot, taken, share) for share in shares)
        if (points := next((found for found in packings if found is not None), None)) is not None:
            taken = np.concatenate([taken, points])
            label, *slots = (QPointF(x, y) for x, y in points.tolist())
            layout.places[region.code] = Place(region, square(label, slot), slots, region.code, heart)
        else:
            (eastern if heart.x() > _EAST else left_over).append(region)
    left_over += _place_call_outs(layout, eastern)
    _place_cards(layout, left_over)
    layout.bounds = _bounds(layout)
    return layout


def square(centre: QPointF, side: float) -> QRectF:
    return QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)


def _pitch(slot: float) -> float:
    return slot + 1


@cache
def _interior(code: str, slot: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sample points inside a state: their lattice indices, their places, and how far each is from the border."""
    step = _pitch(slot) / _SAMPLES_A_PITCH
    found = []
    for ring in map(np.array, us_states()[code].rings):
        low, high = np.floor(ring.min(axis=0) / step), np.ceil(ring.max(axis=0) / step)
        indices = np.mgrid[low[0] : high[0] + 1, low[1] : high[1] + 1].reshape(2, -1).T.astype(np.intp)
        (ax, ay), (dx, dy) = ring.T, (np.roll(ring, -1, axis=0) - ring).T
        x, y = (indices * step).T[:, :, None]
        crossings = ((ay > y) != (ay + dy > y)) & (x < ax + dx * (y - ay) / np.where(dy, dy, 1))
        inside = crossings.sum(axis=1) % 2 == 1
        x, y = x[inside] - ax, y[inside] - ay
        along = ((x * dx + y * dy) / np.maximum(dx * dx + dy * dy, 1e-9)).clip(0, 1)
        found.append((indices[inside], np.sqrt(((x - along * dx) ** 2 + (y - along * dy) ** 2).min(axis=1))))
    indices, clearance = (np.concatenate(parts) for parts in zip(*found, strict=True))
    return indices, indices * step, clearance


def _heart(code: str, slot: float) -> QPointF:
    _, points, clearance = _interior(code, slot)
    if not len(points):
        return QPointF(*np.mean(us_states()[code].rings[0], axis=0))
    deep = points[clearance >= 0.8 * clearance.max()]
    return QPointF(*deep[_distances(deep, deep.mean(axis=0, keepdims=True)).argmin()])


def _distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From each point to the nearest of the others, along the farther axis: labels and mansions are square."""
    nearest: np.ndarray = np.abs(points[:, None] - others).max(axis=2).min(axis=1, initial=np.inf)
    return nearest


def _pack(region: Region, slot: float, taken: np.ndarray, inside: float) -> np.ndarray | None:
    """The places of the label and the spaces, in reading order, on the best of several lattices."""
    indices, points, clearance = _interior(region.code, slot)
    usable = clearance >= slot / 2 * inside
    if not usable.any():
        return None
    centre = np.average(points, axis=0, weights=clearance**2)
    near = taken[_distances(taken, centre[None]) < np.ptp(points, axis=0).max() + slot]
    usable &= _distances(points, near) >= slot
    # Near the middle is good, and so is clear of the border.
    cost = np.hypot(*(points - centre).T) + 4 * np.maximum(0, slot * 0.56 - clearance)
    order = np.flatnonzero(usable)[np.argsort(cost[usable], kind="stable")]
    across, down = indices[order].T
    wanted, pitch = region.spaces + 1, _SAMPLES_A_PITCH
    best: tuple[float, np.ndarray] | None = None
    for slant, (first, second) in product((0, 2, -2, 4), ((across, down), (down, across))):
        lattice = (first + second // pitch * slant) % pitch * pitch + second % pitch
        for number in np.flatnonzero(np.bincount(lattice, minlength=1) >= wanted):
            members = order[lattice == number][:wanted]
            total = cost[members].sum() + bool(slant) * wanted * slot / 8 + (first is down) * wanted
            if best is None or total < best[0]:
                best = total, members
    packed = points[best[1]] if best else _swept(points[usable], wanted, _pitch(slot))
    return None if packed is None else packed[np.lexsort(packed.T)]


def _swept(points: np.ndarray, wanted: int, pitch: float) -> np.ndarray | None:
    """For a bent state that no lattice fits: take the first free point from one side, again and again."""
    for direction in ((0, 1), (1, 1), (1, 0), (0, -1), (-1, 1)):
        free = points[np.argsort((points * direction).sum(axis=1), kind="stable")]
        chosen: list[np.ndarray] = []
        while len(free) and len(chosen) < wanted:
            chosen.append(free[0])
            free = free[_distances(free, free[:1]) >= pitch - 1]
        if len(chosen) == wanted:
            return np.array(chosen)
    return None


def _card(region: Region, caption: str, slot: float, slots_a_row: int) -> Place:
    """At the origin: the caption, and then the spaces in rows."""
    pitch, pad = _pitch(slot), 3
    label = QRectF(pad + 3, pad, slot * (0.35 + _LETTER_WIDTH * max(2, len(caption))), pitch)
    slots = [
        QPointF(label.right() + pitch * (index % slots_a_row + 0.5), pad + pitch * (index // slots_a_row + 0.5))
        for index in range(region.spaces)
    ]
    width = label.right() + pitch * min(region.spaces, slots_a_row) + pad
    return Place(
        region, label, slots, caption, card=QRectF(0, 0, width, 2 * pad + pitch * ceil(region.spaces / slots_a_row))
    )


def _place_call_outs(layout: BoardLayout, regions: list[Region]) -> list[Region]:
    """A column off the east coast, in an order that crosses no lines. Returns the regions that it has no room for."""
    column = []
    for region in sorted(regions, key=lambda region: _heart(region.code, layout.slot).y()):
        *corner, room = _NORTH_OF_COLUMN.get(region.code, (0, 0, 0))
        if region.spaces <= room:
            place = layout.places[region.code] = _card(region, region.code, layout.slot, 3)
            place.move_to(*corner)
            assert place.card is not None
            end = QPointF(place.card.right() - (32 if region.code == "NH" else 10), place.card.bottom())
            place.leader = QLineF(_heart(region.code, layout.slot), end)
        else:
            column.append(region)
    top = float(_COLUMN_TOP)
    while column:
        # Next is the state that lies highest as seen from this spot, so all later lines pass below its line.
        end = QPointF(_COLUMN_LEFT, top + _pitch(layout.slot) / 2 + 3)
        region = min(column, key=lambda region: QLineF(end, _heart(region.code, layout.slot)).angle())
        place = _card(region, region.code, layout.slot, 3)
        assert place.card is not None
        if top + place.card.height() > _MAP_BOTTOM:
            break
        place.move_to(_COLUMN_LEFT, top)
        place.leader = QLineF(_heart(region.code, layout.slot), end)
        layout.places[region.code], top = place, place.card.bottom() + _GAP
        column.remove(region)
    return column


def _place_cards(layout: BoardLayout, regions: list[Region]) -> None:
    """In rows under the map. With no map, in a block about the shape of a screen."""
    cards = [
        _card(region, region.name if len(regions) <= _MOST_NAMED_CARDS else region.code, layout.slot, _CARD_SLOTS_A_ROW)
        for region in sorted(regions, key=lambda region: region.name)
    ]
    area = sum((place.card.width() + _GAP) * (place.card.height() + _GAP) for place in cards if place.card)
    width, top = (_COLUMN_LEFT + 100.0, _MAP_BOTTOM + 2.0 * _GAP) if layout.outlines else (sqrt(2.2 * area), 0.0)
    left = row_height = 0.0
    for place in cards:
        assert place.card is not None
        if left and left + place.card.width() > width:
            left, top, row_height = 0.0, top + row_height + _GAP, 0.0
        place.move_to(left, top)
        left, row_height = place.card.right() + _GAP, max(row_height, place.card.height())
        if (code := place.region.code) in layout.outlines:
            place.tag = square(_heart(code, layout.slot), layout.slot)
        layout.places[code] = place


def _bounds(layout: BoardLayout) -> QRectF:
    bounds = QRectF()
    for code in layout.outlines:
        points = np.concatenate(us_states()[code].rings)
        bounds |= QRectF(QPointF(*points.min(axis=0)), QPointF(*points.max(axis=0)))
    for place in layout.places.values():
        bounds |= place.card or place.label
    return bounds.adjusted(-_GAP, -_GAP, _GAP, _GAP)
