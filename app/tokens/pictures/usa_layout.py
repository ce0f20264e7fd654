"""Where each state's label and spaces go: inside its outline, or in a call-out."""

from functools import cache, lru_cache
from itertools import product
from math import ceil, sqrt

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from app.tokens.pictures.places import LARGEST_SLOT, BoardLayout, RegionLayout, slot_pitch, square
from engine.tokens.games.game import Game, Region
from engine.tokens.games.us_states import us_states

_SMALLEST_SLOT = 20
_USA_SPACES = 97
_MAP_BOTTOM = 606
_COLUMN_LEFT, _COLUMN_TOP = 935, 122
# Call-outs that stand by their states: left, top, and the most spaces that fit there.
_OWN_CORNERS = {"NY": (684, 66, 6), "VT": (768, 22, 1), "NH": (846, 4, 1), "HI": (212, 568, 1)}
_GAP = 5
_SLOTS_A_ROW = 3
_CODE_WIDTH = 1.09  # of a slot

# Packing spaces inside an outline.
_SAMPLES_A_PITCH = 8
# A space may reach a little over its state's border. This much of its radius must lie inside: the first
# if possible, and the second where the other choice is a card far away.
_INSIDE = (0.72, 0.5)
# The small states lie east of this x and north of this y.
_EAST, _SOUTH = 790, 300

Point = tuple[float, float]


def usa_layout(game: Game) -> BoardLayout:
    """Regions that are no state, and states with more spaces than there is room for, get no place yet."""
    states = us_states()
    # Whole sizes only, so that the states' interiors seldom have to be sampled anew.
    slot = round(min(LARGEST_SLOT, max(_SMALLEST_SLOT, LARGEST_SLOT * sqrt(_USA_SPACES / max(1, game.spaces)))))
    layout = BoardLayout(game, slot)
    layout.outlines = [code for code in states if code in game.by_code or code not in ("AK", "HI")]
    mapped = [region for region in game.regions if region.code in states]
    packed = _pack_states(tuple((region.code, region.spaces) for region in mapped), slot)
    for region in mapped:
        if region.code in packed:
            label, *slots = (QPointF(x, y) for x, y in packed[region.code])
            layout.places[region.code] = RegionLayout(
                region, square(label, slot), slots, region.code, state_centre(region.code, slot)
            )
    _place_call_outs(layout, [region for region in mapped if region.code not in packed])
    for code in layout.outlines:
        layout.bounds |= QRectF(*_extent(code))
    return layout


@cache
def _extent(code: str) -> tuple[float, ...]:
    points = np.concatenate(us_states()[code].rings)
    return (*points.min(axis=0), *np.ptp(points, axis=0))


def _call_out(region: Region, slot: float) -> RegionLayout:
    """At the origin: the code, and then the spaces in rows."""
    pitch, pad = slot_pitch(slot), 3
    label = QRectF(pad + 3, pad, slot * _CODE_WIDTH, pitch)
    slots = [
        QPointF(label.right() + pitch * (index % _SLOTS_A_ROW + 0.5), pad + pitch * (index // _SLOTS_A_ROW + 0.5))
        for index in range(region.spaces)
    ]
    width = label.right() + pitch * min(region.spaces, _SLOTS_A_ROW) + pad
    height = 2 * pad + pitch * max(1, ceil(region.spaces / _SLOTS_A_ROW))
    return RegionLayout(region, label, slots, region.code, card=QRectF(0, 0, width, height))


def _place_call_outs(layout: BoardLayout, regions: list[Region]) -> None:
    """Most go in a column off the east coast, in an order that crosses no lines, for as long as it has room."""
    centres = {region.code: state_centre(region.code, layout.slot) for region in regions}
    column = []
    for region in sorted(regions, key=lambda region: centres[region.code].y()):
        *corner, room = _OWN_CORNERS.get(region.code, (0, 0, -1))
        if region.spaces <= room:
            place = layout.places[region.code] = _call_out(region, layout.slot)
            place.move_to(*corner)
            end = QPointF(place.box.right() - (32 if region.code == "NH" else 10), place.box.bottom())
            if region.code == "HI":
                end = QPointF(place.box.right(), place.box.center().y())
            place.leader = QLineF(centres[region.code], end)
        elif centres[region.code].x() > _EAST:
            column.append(region)
    top = float(_COLUMN_TOP)
    while column:
        # Next is the state that lies highest as seen from this spot, so all later lines pass below its line.
        end = QPointF(_COLUMN_LEFT, top + slot_pitch(layout.slot) / 2 + 3)
        region = min(column, key=lambda region: QLineF(end, centres[region.code]).angle())
        place = _call_out(region, layout.slot)
        if top + place.box.height() > _MAP_BOTTOM:
            break
        place.move_to(_COLUMN_LEFT, top)
        place.leader = QLineF(centres[region.code], end)
        layout.places[region.code], top = place, place.box.bottom() + _GAP
        column.remove(region)


@lru_cache(8)
def _pack_states(spaces: tuple[tuple[str, int], ...], slot: float) -> dict[str, list[Point]]:
    """The label and the spaces of each state that has room for them. The most crowded states choose first."""
    packed, taken = {}, np.empty((0, 2))
    for code, count in sorted(spaces, key=lambda state: len(_interior(state[0], slot)[0]) / (state[1] + 1)):
        centre = state_centre(code, slot)
        is_north_eastern = centre.x() > _EAST and centre.y() < _SOUTH
        packings = (_pack(code, count, slot, taken, share) for share in _INSIDE[: 1 if is_north_eastern else None])
        if (points := next((found for found in packings if found is not None), None)) is not None:
            taken = np.concatenate([taken, points])
            packed[code] = points.tolist()
    return packed


@cache
def _interior(code: str, slot: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sample points inside a state: their lattice indices, their places, and how far each is from the border."""
    step = slot_pitch(slot) / _SAMPLES_A_PITCH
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


def state_centre(code: str, slot: float) -> QPointF:
    _, points, clearance = _interior(code, slot)
    if not len(points):
        return QPointF(*np.mean(us_states()[code].rings[0], axis=0))
    deep = points[clearance >= 0.8 * clearance.max()]
    return QPointF(*deep[_distances(deep, deep.mean(axis=0, keepdims=True)).argmin()])


def _distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From each point to the nearest of the others, along the farther axis: labels and tokens are square."""
    nearest: np.ndarray = np.abs(points[:, None] - others).max(axis=2).min(axis=1, initial=np.inf)
    return nearest


def _pack(code: str, spaces: int, slot: float, taken: np.ndarray, inside: float) -> np.ndarray | None:
    """The places of the label and the spaces, in reading order, on the best of several lattices."""
    indices, points, clearance = _interior(code, slot)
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
    wanted, pitch = spaces + 1, _SAMPLES_A_PITCH
    best: tuple[float, np.ndarray] | None = None
    for slant, (first, second) in product((0, 2, -2, 4), ((across, down), (down, across))):
        lattice = (first + second // pitch * slant) % pitch * pitch + second % pitch
        for number in np.flatnonzero(np.bincount(lattice, minlength=1) >= wanted):
            members = order[lattice == number][:wanted]
            total = cost[members].sum() + bool(slant) * wanted * slot / 8 + (first is down) * wanted
            if best is None or total < best[0]:
                best = total, members
    packed = points[best[1]] if best else _swept(points[usable], wanted, slot_pitch(slot))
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
