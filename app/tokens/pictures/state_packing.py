"""Fits each state's label and spaces inside its outline."""

from functools import cache, lru_cache
from itertools import product

import numpy as np
from PySide6.QtCore import QPointF

from app.tokens.pictures.places import slot_pitch
from engine.tokens.games.us_states import us_states

_SAMPLES_A_PITCH = 8
# A space may reach a little over its state's border. This much of its radius must lie inside: the first
# if possible, and the second where the other choice is a card far away.
_INSIDE = (0.72, 0.5)
# The small states lie east of this x and north of this y.
EAST, _SOUTH = 790, 300

Point = tuple[float, float]


@lru_cache(8)
def pack_states(spaces: tuple[tuple[str, int], ...], slot: float) -> dict[str, list[Point]]:
    """The label and the spaces of each state that has room for them. The most crowded states choose first."""
    packed, taken = {}, np.empty((0, 2))
    for code, count in sorted(spaces, key=lambda state: len(_interior(state[0], slot)[0]) / (state[1] + 1)):
        centre = state_centre(code, slot)
        is_north_eastern = centre.x() > EAST and centre.y() < _SOUTH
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
