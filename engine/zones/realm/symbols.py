"""The symbol of each look and each kind of settlement, in pen and wash. The light comes from the left.

A motif, such as one tree, is drawn in hundredths of a plot, standing on the origin, with y down. Its lines are thin
polygons: they can taper like a pen's, and Qt fills far faster than it strokes.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.zones import looks
from engine.zones.drawing.geometry import Points, directions, heading, lengths, smoothed, turned
from engine.zones.drawing.scene import Figure, Polygons
from engine.zones.drawing.themes import Theme, mixed
from engine.zones.town.spatial_random import SpatialRandom

# What each part is painted with.
_INK, _FAINT, _PALE, _SHADE, _WHITE, _LEAF, _DARK_LEAF, _ROOF, _SLATE, _RIPPLE, _CROP = range(11)


class _Part(NamedTuple):
    paint: int
    corners: Points


_Motif = list[_Part]


def pen_line(points: Points, widths: Points | float) -> Points:
    """The corners of a line with a width at each point."""
    normals = turned(directions(np.diff(points, axis=0)))
    mean = (np.concatenate([normals[:1], normals]) + np.concatenate([normals, normals[-1:]])) / 2
    aside = directions(mean) * (widths / 2 / lengths(mean).clip(0.65))[:, None]
    return np.concatenate([points + aside, (points - aside)[::-1]])


def _points(numbers: Sequence[float], rounding: int = 0) -> Points:
    return smoothed(np.reshape(numbers, (-1, 2)).astype(float), rounding)


def _area(paint: int, *numbers: float, rounding: int = 0) -> _Part:
    return _Part(paint, _points(numbers, rounding))


def _line(width: float, *numbers: float, paint: int = _INK, rounding: int = 0) -> _Part:
    """Thin at its ends."""
    points = _points(numbers, rounding)
    widths = np.full(len(points), width, float)
    widths[[0, -1]] *= 0.45 if len(points) > 2 else (1, 0.6)
    return _Part(paint, pen_line(points, widths))


def _solid(paint: int, *numbers: float, width: float = 2.2) -> _Motif:
    points = _points(numbers)
    start = (points[:1] + points[-1:]) / 2  # in the middle of a side, where the join does not show
    return [_Part(paint, points), _Part(_INK, pen_line(np.concatenate([start, points, start]), width))]


def _peak(profile: Sequence[float], ridge: Sequence[float], snow: Sequence[float] = ()) -> _Motif:
    """The ridge runs down from the summit, which is one of the profile's points."""
    points = _points(profile)
    east = points[points[:, 1].argmin() :]
    cap = [_area(_WHITE, *snow)] if snow else []
    shade = _Part(_SHADE, np.concatenate([east, _points(ridge)[::-1]]))
    return [_area(_PALE, *profile), *cap, shade, _line(2, *ridge), _line(3.2, *profile)]


def _hill(half: float, height: float) -> _Motif:
    back = (-half, 0, -0.45 * half, -height, 0.3 * half, -1.05 * height, half, 0)
    shade = (0.1 * half, -height, 0.5 * half, -0.75 * height, half, 0, 0.35 * half, 0, 0.4 * half, -0.5 * height)
    return [_area(_PALE, *back, rounding=2), _area(_SHADE, *shade), _line(3, *back, rounding=2)]


def _broadleaf(lobes: int) -> _Motif:
    turns = np.arange(3 * lobes) / (3 * lobes)
    crown = heading(turns + 0.1) * np.resize([10.2, 12.6, 12.6], len(turns))[:, None] * (1.05, 0.95) + (0, -20)
    rim = _Part(_INK, 1.17 * crown + np.array([0, 3.4]))  # It has half the corners of a line around the crown.
    shade = _Part(_DARK_LEAF, np.concatenate([crown[-lobes // 2 - 1 :], crown[: lobes + 1], [(3, -17)]]))
    return [_line(3.6, 0, 0, 0, -10), rim, _Part(_LEAF, crown), shade]


def _pine() -> _Motif:
    body, outline = _solid(_LEAF, -12, -6, -5, -16, -8, -16, 0, -36, 8, -16, 5, -16, 12, -6)
    return [_line(3.4, 0, 0, 0, -7), body, _area(_DARK_LEAF, 0, -36, 8, -16, 5, -16, 12, -6, 1, -6), outline]


def _house(half: float, height: float, roof: int = _ROOF) -> _Motif:
    eaves, top = half + 2.5, -height - 1.15 * half
    return [
        *_solid(_WHITE, -half, 0, -half, -height, half, -height, half, 0),
        *_solid(roof, -eaves, -height, -0.5 * half, top, 0.5 * half, top, eaves, -height),
        _area(_INK, -2, 0, -2, -6.5, 2, -6.5, 2, 0),
    ]


def _spire(half: float, height: float, roof: int = _SLATE) -> _Motif:
    return [
        *_solid(_WHITE, -half, 0, -half, -height, half, -height, half, 0),
        *_solid(roof, -half - 2, -height, 0, -height - 2.8 * half, half + 2, -height),
        _area(_INK, -1.4, 4 - height, 1.4, 4 - height, 1.4, 10 - height, -1.4, 10 - height),
    ]


def _battlements(half: float, height: float, merlons: int) -> _Motif:
    xs = np.linspace(-half, half, 2 * merlons).repeat(2)[1:-1]
    top = np.column_stack([xs, np.resize([-height, -height, 4.5 - height, 4.5 - height], len(xs))])
    return _solid(_WHITE, -half, 0, *top.ravel(), half, 0)


def _gate() -> _Motif:
    return [_area(_INK, -4.5, 0, -4.5, -7, -2.5, -10.5, 2.5, -10.5, 4.5, -7, 4.5, 0)]


def _crown() -> _Motif:
    tips = (-22, -24), (0, -29), (22, -24)
    body = _area(_INK, -16, 0, *tips[0], -9, -13, *tips[1], 9, -13, *tips[2], 16, 0)
    pearls = (_Part(_INK, heading(np.arange(8) / 8) * 3.6 + tip) for tip in tips)
    return [body, *pearls, _area(_WHITE, -14, -6.5, 14, -6.5, 13.4, -3.5, -13.4, -3.5)]


def _field(lean: float) -> _Motif:
    rows = (_line(1.6, x - lean, -2, x + lean, -16, paint=_FAINT) for x in (-12, -4, 4, 12))
    return [_area(_CROP, -18 - lean, 0, lean - 18, -18, 18 + lean, -18, 18 - lean, 0), *rows]


def _sheaf() -> _Motif:
    ears = (_line(2, 0, y, side * 6, y - 6, paint=_FAINT) for y in (-8, -14) for side in (-1, 1))
    return [_line(2, 0, 0, 0, -25, paint=_FAINT), *ears]


@cache
def _motifs() -> dict[str, _Motif]:
    stalks = (-3, -2, -10, -13), (0, -2, -1, -20), (3, -2, 9, -14)
    return {
        "peak": _peak(
            (-33, 0, -21, -17, -16, -20, -2, -50, 8, -31, 13, -29, 33, 0),
            (-2, -50, 2, -31, -4, -21, 5, -10, 2, 0),
            (-2, -50, -11, -31, -5, -35, 2, -29),
        ),
        "horn": _peak((-31, 0, -15, -29, -9, -25, 4, -47, 17, -20, 21, -18, 31, 0), (4, -47, 1, -30, 9, -18, 5, 0)),
        "boulder": _peak((-17, 0, -13, -15, 2, -22, 13, -15, 18, 0), (2, -22, 5, -10, 2, 0)),
        "hill": _hill(25, 24),
        "down": _hill(29, 18),
        "oak": _broadleaf(6),
        "elm": _broadleaf(5),
        "pine": _pine(),
        "field": _field(4),
        "strip": _field(-4),
        "sheaf": _sheaf(),
        "tuft": [_line(2.2, *(0.65 * each for each in stalk), paint=_FAINT) for stalk in stalks],
        "reeds": [
            _line(2.2, -16, 0, 0, 0, 16, 0, paint=_RIPPLE),
            _line(2, -8, 5, 0, 5, 10, 5, paint=_RIPPLE),
            *(_line(2.2, *stalk) for stalk in stalks),
            _line(4.4, -0.7, -15, -1.2, -23),
        ],
        "wave": [_line(2.2, x - 9, -5, x - 4, 0, x + 4, 0, x + 9, -5, paint=_RIPPLE, rounding=1) for x in (-9, 9)],
        "dune": [
            _area(_SHADE, 2, -14, 12, -6, 26, -1, 2, 1, 6, -6),
            _line(2.4, -26, 0, -12, -3, 2, -14, 12, -6, 26, -1, paint=_FAINT),
        ],
        "sand": [_line(2.4, x, y, x + 2.6, y, paint=_FAINT) for x, y in ((-9, 0), (0, -4), (7, 1))],
        "cottage": _house(10, 11),
        "hall": _house(12, 14, _SLATE),
        "steeple": _spire(6, 27),
        "turret": _spire(6.5, 20, _ROOF),
        "wall": _battlements(28, 17, 6) + _gate(),
        "crown": _crown(),
        "tower": _battlements(8.5, 31, 2),
        "keep": [
            _line(1.8, 0, -36, 0, -54),
            *_solid(_ROOF, 0, -54, 14, -50, 0, -46, width=1.4),
            *_battlements(13, 40, 3),
            _area(_INK, -2, -29, 2, -29, 2, -22, -2, -22),
        ],
    }


# For each symbol, the ways to draw it. Each lists motifs from the back to the front: a name, x, y and a size in
# percent. They keep below y = -20, which leaves room for the plot's number.
_COTTAGES = "cottage -15 13 85, cottage 14 27 90", "cottage 15 11 85, cottage -12 27 90"
_SYMBOLS: dict[str, tuple[str, ...]] = {
    looks.MOUNTAINS: (
        "peak 0 31 104",
        "horn -15 17 72, peak 9 32 90",
        "peak 16 17 70, horn -8 32 95",
        "horn 0 30 104, boulder -22 35 55",
    ),
    looks.HILLS: ("hill -13 9 95, down 10 28 100", "down 11 8 90, hill -10 28 105", "hill 13 12 90, hill -12 27 90"),
    looks.ROCK: ("boulder -12 14 110, boulder 14 27 80", "boulder 13 12 95, boulder -14 25 85, sand 14 28 100"),
    looks.WOODS: (
        "oak -20 16 95, elm 20 15 92, oak 0 37 100",
        "elm 2 14 92, oak -21 29 92, oak 19 33 95",
        "pine -19 18 100, oak 18 17 95, pine -1 38 100",
        "pine 17 19 105, elm -15 30 112",
    ),
    looks.FIELDS: (
        "field -12 8 95, strip 11 30 95",
        "strip 12 8 95, field -10 30 95",
        "field -11 22 105, sheaf 22 24 110",
        "sheaf -18 18 105, sheaf 0 29 105, sheaf 18 18 105",
    ),
    looks.MARSH: ("reeds -16 9 100, reeds 13 27 100", "reeds 15 8 95, reeds -12 26 105"),
    looks.DESERT: ("dune -8 6 100, dune 9 26 90", "dune 5 12 115, sand -8 27 100", "sand 12 -2 100, dune -4 24 110"),
    looks.WATER: ("wave -9 4 100, wave 9 22 100", "wave 0 12 110", "wave 9 3 90, wave -8 21 100"),
    looks.PLAIN: ("tuft -16 10 100, tuft 14 24 100", "tuft 2 18 110", "tuft 16 8 90, tuft -10 26 100"),
    **dict.fromkeys(looks.BUILT, _COTTAGES),
}
# For plots that are too small for a number: one large motif.
_SMALL_SYMBOLS: dict[str, tuple[str, ...]] = {
    looks.MOUNTAINS: ("peak 0 28 125", "horn 0 28 130"),
    looks.HILLS: ("hill 0 16 145", "down 0 14 135"),
    looks.ROCK: ("boulder 0 17 160",),
    looks.WOODS: ("elm 0 31 175", "pine 0 31 180"),
    looks.FIELDS: ("sheaf 0 22 180",),
    looks.MARSH: ("reeds 0 15 165",),
    looks.DESERT: ("dune 0 10 145",),
    looks.WATER: ("wave 0 4 150",),
    looks.PLAIN: ("tuft 0 10 150",),
    **dict.fromkeys(looks.BUILT, ("cottage 0 15 125",)),
}
_SETTLEMENTS: dict[str, tuple[str, ...]] = {
    looks.VILLAGE: (
        "steeple 3 22 92, cottage -20 25 100, cottage 16 34 105",
        "steeple -5 22 92, cottage 20 24 100, cottage -13 35 105",
    ),
    looks.TOWNSHIP: (
        "steeple 4 25 105, cottage -14 15 105, hall 19 18 85, wall 0 35 105, turret -31 35 100, turret 31 35 100",
    ),
    looks.CAPITAL: ("wall 0 36 112, crown 0 16 105, turret -35 36 95, turret 35 36 95",),
    looks.CASTLE: ("keep 0 33 100, wall 0 34 85, tower -25 34 100, tower 25 34 100",),
}


def terrain_symbols(
    look: str, centres: Points, ground: str, theme: Theme, seed: str, size: float = 1, *, is_small: bool = False
) -> list[Figure]:
    """On plots of the colour `ground`. No two are quite alike, and each depends only on the seed and its place."""
    ways = (_SMALL_SYMBOLS if is_small else _SYMBOLS)[look]
    return _drawn(ways, centres, _paints(theme, ground), SpatialRandom(seed), size, shake=1)


def settlement_symbols(kind: str, centres: Points, theme: Theme, seed: str, size: float = 1) -> list[Figure]:
    return _drawn(_SETTLEMENTS[kind], centres, _paints(theme, theme.halo), SpatialRandom(seed), size, shake=0.15)


def _paints(theme: Theme, ground: str) -> dict[int, str]:
    leaf, roofs = theme.crowns[-1], theme.roofs
    return {
        _INK: theme.ink,
        _FAINT: mixed(theme.ink, ground, 0.35),
        _PALE: mixed(ground, theme.halo, 0.5),
        _SHADE: mixed(ground, theme.shadow, 0.27),
        _WHITE: theme.halo,
        _LEAF: leaf,
        _DARK_LEAF: mixed(leaf, theme.crown_rim, 0.38),
        _ROOF: roofs[looks.HOUSES][0],
        _SLATE: roofs[looks.CASTLE][0],
        _RIPPLE: mixed(theme.water_ink, ground, 0.3),
        _CROP: mixed(theme.crops[0], theme.furrow, 0.1),
    }


def _drawn(
    ways: Sequence[str], centres: Points, paints: dict[int, str], random: SpatialRandom, size: float, shake: float
) -> list[Figure]:
    figures: list[Figure] = []
    luck = random.rolls(centres, "symbols", 25)
    choices, shakes = (luck[0] * len(ways)).astype(int), (2 * luck[1:] - 1) * shake
    for choice, way in enumerate(ways):
        if not (is_own := choices == choice).any():
            continue
        own = centres[is_own]
        for index, (name, x, y, percent) in enumerate(map(str.split, way.split(","))):
            right, down, taller, lean = shakes[4 * index : 4 * index + 4, is_own]
            feet = own + np.column_stack([int(x) + 3 * right, int(y) + 2 * down]) * size / 100
            matrices = np.zeros((len(own), 2, 2))
            matrices[:, 0, 0], matrices[:, 1, 0], matrices[:, 1, 1] = 1 + 0.06 * down, 0.07 * lean, 1 + 0.09 * taller
            matrices *= int(percent) * size / 10_000
            figures += (
                Polygons(corners @ matrices + feet[:, None], paints[paint]) for paint, corners in _motifs()[name]
            )
    return figures
