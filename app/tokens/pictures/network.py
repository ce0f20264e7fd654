"""A board with neighbours but no picture, as cards joined by lines.

The cards first go where distances on the page best match steps on the board (stress majorization). Then each in turn
moves to the best place nearby, so that no cards overlap and few lines cross. Nothing is random.
"""

from functools import lru_cache
from itertools import pairwise
from math import pi, sqrt

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF

from app.tokens.pictures.cards import compact_card, title_box
from app.tokens.pictures.places import LARGEST_SLOT, BoardLayout
from engine.tokens.games.game import Game

Floats = NDArray[np.float64]
Pairs = NDArray[np.intp]

# More could not be read, and would take many seconds to arrange.
MOST_REGIONS = 400

_SHAPE = 1.5  # width over height, as the room for a board is on a laptop
_GAP = 14
_COVERED = 0.52  # by the cards and their gaps
_BETWEEN_GROUPS = 2.4  # the length of such a line, where others have 1
_STARTS, _FINALISTS, _STRESS_STEPS = 8, 2, 80
_MOVES, _FEWEST_ROUNDS, _MOST_ROUNDS = 650, 4, 16
_TRIES = 36
_GOLDEN_ANGLE = pi * (3 - sqrt(5))
_BOWS = (0, *(side * depth for depth in range(8, 100, 8) for side in (1, -1)))
# What a place costs. A line of the usual length costs about 1.
_OVERLAP, _LINE_UNDER_CARD, _CROSSING = 80, 20, 10


def can_be_network(game: Game) -> bool:
    return game.has_neighbours and len(game.regions) <= MOST_REGIONS


def linked_pairs(game: Game) -> list[tuple[str, str]]:
    """The codes of each pair of neighbours, once. They are the keys of a layout's `links`."""
    return [(code, other) for code, others in game.neighbours.items() for other in others if code < other]


def network_layout(game: Game) -> BoardLayout:
    layout = BoardLayout(game, LARGEST_SLOT)
    cards = [compact_card(region, layout.slot) for region in game.regions]
    index = {region.code: place for place, region in enumerate(game.regions)}
    pairs = linked_pairs(game)
    sizes = tuple((card.box.width(), card.box.height()) for card in cards)
    links = tuple((index[first], index[second]) for first, second in pairs)
    groups = tuple(game.groups.index(region.groups[0]) if region.groups else -1 for region in game.regions)
    centres = _arranged(sizes, links, groups)
    if first_rows := [index[code] for code in game.look.top_left if code in index]:
        centres = centres * np.where(centres[first_rows].mean(axis=0) > centres.mean(axis=0), -1, 1)
    for card, (x, y) in zip(cards, centres.tolist(), strict=True):
        card.move_to(x - card.box.width() / 2, y - card.box.height() / 2)
        card.anchor = QPointF(x, y)
        layout.places[card.region.code] = card

    for pair, link in zip(pairs, links, strict=True):
        layout.links[pair] = [QPointF(x, y) for x, y in _route(link, centres, np.array(sizes)).tolist()]
    _place_titles(layout)
    return layout


@lru_cache(4)
def _arranged(
    sizes: tuple[tuple[float, float], ...], pairs: tuple[tuple[int, int], ...], groups: tuple[int, ...]
) -> Floats:
    """The centre of each card. It is cached apart from the layout, so that a change of colours or types is quick."""
    boxes, links, group_of = np.array(sizes), np.array(pairs, np.intp), np.array(groups)
    area = (boxes + _GAP).prod(axis=1).sum() / _COVERED
    frame = np.array([sqrt(area * _SHAPE), sqrt(area / _SHAPE)])
    steps = _steps_between(links, group_of)
    starts = (_relaxed(steps, start) for start in range(_STARTS if len(boxes) <= 100 else 1))
    spread = [_spread(points) * frame for points in starts]

    def crossings(points: Floats) -> int:
        return int(_crossings(points[links[:, 0]], points[links[:, 1]], points[links]).sum())

    best = sorted(spread, key=crossings)[:_FINALISTS]
    for points in best:
        _untangle(points, boxes, links, group_of, usual=sqrt(area / len(boxes)))
    centres = min(best, key=crossings)
    # Where cards still overlap, the whole network is stretched until they do not.
    needed = (boxes[:, None] + boxes + _GAP / 2) / 2 / np.maximum(np.abs(centres[:, None] - centres), 1e-3)
    stretched: Floats = centres * max(1.0, float(np.triu(needed.min(axis=2), 1).max()))
    return stretched


def _steps_between(links: Pairs, group_of: Pairs) -> Floats:
    """Along the shortest way. Regions with no way between them count as near if they share a group."""
    is_alike = group_of[:, None] == group_of
    steps, (first, second) = np.full(is_alike.shape, np.inf), links.T
    steps[first, second] = steps[second, first] = np.where(is_alike[first, second], 1, _BETWEEN_GROUPS)
    np.fill_diagonal(steps, 0)
    for through in range(len(steps)):
        np.minimum(steps, steps[:, through, None] + steps[through], out=steps)
    is_joined = np.isfinite(steps)
    return np.where(is_joined, steps, np.where(is_alike, 2, steps[is_joined].max() + 1))


def _relaxed(steps: Floats, start: int) -> NDArray[np.complex128]:
    """Points as complex numbers. Each start takes its first axes from other far-apart regions."""
    count = len(steps)
    corners = [start * count // _STARTS]
    for _ in range(3):
        corners.append(int(steps[corners].min(axis=0).argmax()))
    west, east, north, south = steps[corners]
    points: NDArray[np.complex128] = (
        west - east + 1j * (north - south) + 0.2 * np.exp(1j * _GOLDEN_ANGLE * np.arange(count))
    )
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    for _ in range(_STRESS_STEPS):
        apart = points[:, None] - points
        wanted = points + steps * apart / np.maximum(np.abs(apart), 1e-9)
        points = 0.2 * points + 0.8 * (weights * wanted).sum(axis=1) / weights.sum(axis=1)
    return points


def _spread(points: NDArray[np.complex128]) -> Floats:
    """In a square of 1, with the longest way across, and crowds thinned out."""
    points = points - points.mean()
    points = points * np.exp(-0.5j * np.angle((points**2).sum()))
    flat = np.column_stack([points.real, points.imag])
    ranks = flat.argsort(axis=0, kind="stable").argsort(axis=0) / (len(flat) - 1)
    spread: Floats = 0.4 * (flat - flat.min(axis=0)) / np.maximum(np.ptp(flat, axis=0), 1e-9) + 0.6 * ranks
    return spread


def _untangle(centres: Floats, boxes: Floats, links: Pairs, group_of: Pairs, usual: float) -> None:
    """Moves the centres, by shorter steps in each round. `usual` is the distance from one card to the next."""
    low, high = centres.min(axis=0) - [0, usual / 4], centres.max(axis=0) + np.array([0, usual / 4])
    rounds, tries = min(_MOST_ROUNDS, max(_FEWEST_ROUNDS, _MOVES // len(centres))), np.arange(_TRIES)
    for done in range(rounds):
        reach, angles = usual * (2.4 - 2 * done / rounds), _GOLDEN_ANGLE * tries + done
        shifts = (reach * tries / _TRIES)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
        for card in range(len(centres)):
            spots = (centres[card] + shifts).clip(low, high)
            costs = _crowding(card, spots, centres, boxes, usual) * (0.1 + done / rounds)
            costs += _tangling(card, spots, centres, boxes, links, usual)
            costs += 0.3 * (((spots - centres[group_of == group_of[card]].mean(axis=0)) / usual) ** 2).sum(axis=1)
            centres[card] = spots[costs.argmin()]


def _crowding(card: int, spots: Floats, centres: Floats, boxes: Floats, usual: float) -> Floats:
    others = np.arange(len(centres)) != card
    gaps = np.abs(spots[:, None] - centres[others]) - (boxes[others] + boxes[card]) / 2
    gap = np.maximum(gaps[..., 0], gaps[..., 1])
    costs: Floats = np.where(gap < _GAP, _OVERLAP + _GAP - gap, (0.4 * usual / np.maximum(gap, _GAP)) ** 2 / 2).sum(
        axis=1
    )
    return costs


def _tangling(card: int, spots: Floats, centres: Floats, boxes: Floats, links: Pairs, usual: float) -> Floats:
    """For each spot: how long the card's lines would be, what they would cross, and which would pass under it."""
    is_own = (links == card).any(axis=1)
    neighbours = links[is_own].sum(axis=1) - card
    ends, lines = centres[neighbours], centres[links[~is_own]]
    # Only what is near can be in the way.
    corners = np.concatenate([spots, ends])
    low, high = corners.min(axis=0) - boxes.max(axis=0), corners.max(axis=0) + boxes.max(axis=0)
    lines = lines[((lines.max(axis=1) > low) & (lines.min(axis=1) < high)).all(axis=1)]
    near = np.flatnonzero(((centres > low) & (centres < high)).all(axis=1) & (np.arange(len(centres)) != card))
    under_others = _passes_under(spots[:, None, None], ends[:, None], centres[near], boxes[near])
    under_others &= neighbours[:, None] != near
    under_it = _passes_under(lines[:, 0], lines[:, 1], spots[:, None], boxes[card])
    costs: Floats = (
        0.6 * (((spots[:, None] - ends) / usual) ** 2).sum(axis=(1, 2))
        + _CROSSING * _crossings(spots[:, None], ends, lines).sum(axis=1)
        + _LINE_UNDER_CARD * (under_others.sum(axis=(1, 2)) + under_it.sum(axis=1))
    )
    return costs


def _turn(start: Floats, end: Floats, point: Floats) -> Floats:
    """Its sign says on which side of the line the point lies."""
    along, to = end - start, point - start
    return along[..., 0] * to[..., 1] - along[..., 1] * to[..., 0]


def _crossings(starts: Floats, ends: Floats, lines: Floats) -> Pairs:
    """How many of the lines cross the way from each start to its end. To share an end is not to cross."""
    starts, ends, first, second = starts[..., None, :], ends[..., None, :], lines[:, 0], lines[:, 1]
    is_between = _turn(starts, ends, first) * _turn(starts, ends, second) < 0
    found: Pairs = (is_between & (_turn(first, second, starts) * _turn(first, second, ends) < 0)).sum(axis=-1)
    return found


def _passes_under(starts: Floats, ends: Floats, centres: Floats, boxes: Floats) -> NDArray[np.bool_]:
    """Whether each line meets each box, or nearly. The arrays are broadcast."""
    half, reach = boxes / 2 + 4, np.abs(ends - starts)
    is_near = np.abs((starts + ends) / 2 - centres) < half + reach / 2
    is_in_line = np.abs(_turn(starts, ends, centres)) < half[..., 0] * reach[..., 1] + half[..., 1] * reach[..., 0]
    meets: NDArray[np.bool_] = is_near[..., 0] & is_near[..., 1] & is_in_line
    return meets


def _route(link: tuple[int, int], centres: Floats, boxes: Floats) -> Floats:
    """The points of a line. It bows around a card that is in its way, which would else look like a neighbour."""
    ends = centres[list(link)]
    others, sizes = np.delete(centres, link, axis=0), np.delete(boxes, link, axis=0) - 4
    if not _passes_under(ends[0], ends[1], others, sizes).any():
        return ends
    along, shares = ends[1] - ends[0], np.linspace(0, 1, 17)[:, None]
    bow = 4 * shares * (1 - shares) * [-along[1], along[0]] / np.hypot(*along)
    curves = ends[0] + shares * along + np.multiply.outer(_BOWS, bow)
    is_near = (np.abs(others - ends.mean(axis=0)) < np.abs(along) / 2 + max(_BOWS) + sizes).all(axis=1)
    meetings = _passes_under(curves[:, :-1, None], curves[:, 1:, None], others[is_near], sizes[is_near])
    best: Floats = curves[meetings.sum(axis=(1, 2)).argmin()]
    return best


def _place_titles(layout: BoardLayout) -> None:
    """Each stands in free room beside its group's cards, and on as few lines as may be."""
    lines = np.array(
        [(start.toTuple(), end.toTuple()) for line in layout.links.values() for start, end in pairwise(line)]
    )
    across, down = np.mgrid[-9:10, -8:9].reshape(2, -1)
    for group in layout.game.groups:
        taken = [*(place.box for place in layout.places.values()), *layout.titles.values()]
        centres = np.array([box.center().toTuple() for box in taken])
        boxes = np.array([(box.width(), box.height()) for box in taken])
        own = np.array(
            [group in place.region.groups for place in layout.places.values()] + [False] * len(layout.titles)
        )
        title = title_box(group)
        size, middle = np.array([title.width(), title.height()]), centres[own].mean(axis=0)
        spots = (
            middle
            + np.column_stack([across, down]) * (np.ptp(centres[own], axis=0) + 2 * size + boxes.max(axis=0)) / 16
        )
        gaps = (np.abs(spots[:, None] - centres) - (boxes + size) / 2).max(axis=2)
        to_own, is_free = gaps[:, own].min(axis=1), gaps.min(axis=1) > 4
        costs = 2 * to_own + np.hypot(*(spots - middle).T) / 5
        costs += 80 * _passes_under(lines[:, 0], lines[:, 1], spots[:, None], size).sum(axis=1)
        costs += 80 * (gaps[:, ~own].min(axis=1, initial=np.inf) < to_own + _GAP)
        if is_free.any():
            x, y = spots[np.where(is_free, costs, np.inf).argmin()].tolist()
            layout.titles[group] = QRectF(x - title.width() / 2, y - title.height() / 2, title.width(), title.height())
