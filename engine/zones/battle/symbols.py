"""What each furnishing looks like from above.

A symbol is drawn in squares about its middle, with its back towards -y. Colours are names in indoors.py's palette.
"""

from collections.abc import Callable
from itertools import cycle
from math import cos, pi, sin
from typing import NamedTuple

# The width of an outline, and of a finer line.
LINE, FINE = 0.028, 0.018
# Stands for one of the theme's cloths, which each building chooses for itself.
CLOTH = "cloth"


class Coat(NamedTuple):
    """Shapes that can be painted at once. Higher levels are painted later."""

    level: int
    colour: str
    corner_count: int


class Pen:
    """Collects shapes. One that lies on another needs a higher `tier`, but a mark may lie on its own tier."""

    def __init__(self, width: float, depth: float) -> None:
        self.width, self.depth, self.back, self.front = width, depth, -depth / 2, depth / 2
        self.shapes: dict[Coat, list[list[complex]]] = {}

    def _add(self, level: int, colour: str, corners: list[complex]) -> None:
        self.shapes.setdefault(Coat(level, colour, len(corners)), []).append(corners)

    def _outlined(self, colour: str, tier: int, outer: list[complex], inner: list[complex]) -> None:
        """A smaller fill over a dark one is far quicker to paint than a stroke."""
        self._add(3 * tier, "ink", outer)
        self._add(3 * tier + 1, colour, inner)

    def box(self, colour: str, x: float, y: float, width: float, depth: float, tier: int = 0, turn: float = 0) -> None:
        inner = _box(x, y, width - 2 * LINE, depth - 2 * LINE, turn)
        self._outlined(colour, tier, _box(x, y, width, depth, turn), inner)

    def whole(self, colour: str) -> None:
        self.box(colour, 0, 0, self.width, self.depth)

    def oval(self, colour: str, x: float, y: float, width: float, depth: float = 0, tier: int = 0) -> None:
        depth = depth or width
        self._outlined(colour, tier, _oval(x, y, width, depth), _oval(x, y, width - 2 * LINE, depth - 2 * LINE))

    def cushion(self, colour: str, x: float, y: float, width: float, depth: float, tier: int = 0) -> None:
        """A box with round corners."""
        inner = _oval(x, y, width - 2 * LINE, depth - 2 * LINE, _CUSHION)
        self._outlined(colour, tier, _oval(x, y, width, depth, _CUSHION), inner)

    def heap(self, colour: str, x: float, y: float, width: float, depth: float, tier: int = 0) -> None:
        """With a ragged edge."""
        inner = _oval(x, y, width - 2.5 * LINE, depth - 2.5 * LINE, _RAGGED)
        self._outlined(colour, tier, _oval(x, y, width, depth, _RAGGED), inner)

    def mark(self, colour: str, x: float, y: float, width: float, depth: float, tier: int = 0, turn: float = 0) -> None:
        self._add(3 * tier + 2, colour, _box(x, y, width, depth, turn))

    def dot(self, colour: str, x: float, y: float, width: float, tier: int = 0) -> None:
        self._add(3 * tier + 2, colour, _oval(x, y, width, width))

    def spread(self, pitch: float, margin: float = 0) -> list[float]:
        """The middles of as many equal places as fit across it."""
        room = self.width - 2 * margin
        count = max(1, int(room / pitch))
        return [room * ((number + 0.5) / count - 0.5) for number in range(count)]


def _way(turn: float) -> complex:
    return complex(cos(2 * pi * turn), sin(2 * pi * turn))


_CIRCLE = [_way(step / 24) for step in range(24)]
_CUSHION = [each / (each.real**4 + each.imag**4) ** 0.25 for each in _CIRCLE]
_RAGGED = [each * (1, 0.8, 0.95, 0.84, 1, 0.86, 0.92, 0.78)[step % 8] for step, each in enumerate(_CIRCLE)]


def _box(x: float, y: float, width: float, depth: float, turn: float) -> list[complex]:
    middle, way = complex(x, y), _way(turn) / 2
    corners = complex(-width, -depth), complex(width, -depth), complex(width, depth), complex(-width, depth)
    return [middle + way * corner for corner in corners]


def _oval(x: float, y: float, width: float, depth: float, rim: list[complex] = _CIRCLE) -> list[complex]:
    rim = rim[::2] if max(width, depth) < 0.3 else rim
    return [complex(x + each.real * width / 2, y + each.imag * depth / 2) for each in rim]


def _planks(pen: Pen, y: float, width: float, depth: float, tier: int = 0) -> None:
    pen.box("wood", 0, y, width, depth, tier)
    for share in (-1 / 6, 1 / 6):
        pen.mark("grain", 0, y + share * depth, width - 2 * LINE, FINE, tier)


def _seat(pen: Pen, x: float, y: float, hand: int) -> None:
    """A chair whose back is towards `hand` times y."""
    pen.box("dark wood", x, y, 0.38, 0.36)
    pen.box("wood", x, y + 0.16 * hand, 0.42, 0.11, 1)


def _fire(pen: Pen, x: float, y: float, size: float, tier: int) -> None:
    pen.heap("fire", x, y, size, size, tier)
    pen.dot("flame", x, y, 0.42 * size, tier)


def _altar(pen: Pen) -> None:
    pen.whole("stone")
    pen.box("linen", 0, 0, pen.width - 0.24, pen.depth - 0.2, 1)
    pen.box("red", 0, 0, 0.5, pen.depth, 2)
    pen.oval("gold", 0, 0, 0.28, tier=3)
    for x in (-0.55, 0.55):
        pen.oval("flame", x, 0, 0.16, tier=2)


def _anvil(pen: Pen) -> None:
    pen.oval("dark wood", 0, 0, 0.68)
    pen.oval("iron", 0.17, 0, 0.5, 0.2, 1)
    pen.box("iron", -0.08, 0, 0.52, 0.28, 2)
    pen.mark("stone", -0.08, -0.05, 0.38, 0.04, 2)


def _barrel(pen: Pen, x: float = 0, y: float = 0, tier: int = 0) -> None:
    pen.oval("dark wood", x, y, 0.58, tier=tier)
    pen.oval("wood", x, y, 0.44, tier=tier + 1)
    for offset in (-0.07, 0.07):
        pen.mark("grain", x + offset, y, FINE, 0.36, tier + 1)


def _bar(pen: Pen) -> None:
    _planks(pen, pen.back + 0.25, pen.width, 0.5)
    for number, x in enumerate(pen.spread(0.75)):
        pen.oval("dark wood", x, pen.front - 0.19, 0.36)
        if number % 3 != 1:
            pen.oval("linen", x + 0.1, pen.back + 0.3, 0.15, tier=1)


def _bed(pen: Pen) -> None:
    pen.whole("dark wood")
    pen.box("linen", 0, 0.02, pen.width - 0.08, pen.depth - 0.16, 1)
    for x in pen.spread(0.45, 0.08):
        pen.cushion("linen", x, pen.back + 0.3, 0.46, 0.26, 2)
    pen.box(CLOTH, 0, 0.22, pen.width - 0.04, pen.depth - 0.56, 2)
    pen.box("linen", 0, pen.back + 0.55, pen.width - 0.04, 0.16, 3)


def _bench(pen: Pen) -> None:
    pen.whole("wood")
    pen.mark("grain", 0, 0, pen.width - 2 * LINE, FINE)


def _bookcase(pen: Pen) -> None:
    pen.whole("dark wood")
    for number, x in enumerate(pen.spread(0.13, 0.06)):
        colour = ("red", "linen", CLOTH, "gold", CLOTH)[number % 5]
        pen.box(colour, x, 0, 0.14, (0.26, 0.2, 0.24)[number % 3], 1)


def _brazier(pen: Pen) -> None:
    pen.oval("iron", 0, 0, pen.width)
    _fire(pen, 0, 0, 0.44, 1)


def _candles(pen: Pen) -> None:
    pen.oval("gold", 0, 0, 0.32)
    for way in map(_way, (0.25, 0.583, 0.917)):
        pen.oval("flame", 0.12 * way.real, 0.12 * way.imag, 0.17, tier=1)


def _cart(pen: Pen) -> None:
    for hand in (-1, 1):
        pen.box("dark wood", 0.62 * hand, -0.4, 0.15, 0.95)
        pen.box("wood", 0.36 * hand, 0.75, 0.11, 1.1)
    pen.box("dark wood", 0, -0.45, 1.1, 1.7, 1)
    for x in (-0.28, 0, 0.28):
        pen.box("wood", x, -0.45, 0.31, 1.48, 2)
    pen.heap("straw", 0, -0.65, 0.85, 0.95, 3)


def _chair(pen: Pen) -> None:
    _seat(pen, 0, 0, -1)


def _chest(pen: Pen) -> None:
    _planks(pen, 0, pen.width, pen.depth)
    for x in (-0.22, 0.22):
        pen.box("iron", x, 0, 0.09, pen.depth, 1)
    pen.box("gold", 0, pen.front - 0.06, 0.14, 0.12, 1)


def _counter(pen: Pen) -> None:
    y = pen.back + 0.28
    _planks(pen, y, pen.width, 0.56)
    pen.box(CLOTH, -0.3 * pen.width, y, 0.45, 0.34, 1, 0.02)
    pen.mark("ink", 0.25 * pen.width, y, 0.3, 0.03, 2)
    for offset in (-0.16, 0.16):
        pen.oval("gold", 0.25 * pen.width + offset, y, 0.2, tier=1)


def _crate(pen: Pen, x: float = 0, y: float = 0, tier: int = 0, turn: float = 0) -> None:
    pen.box("wood", x, y, 0.66, 0.66, tier, turn)
    pen.box("dark wood", x, y, 0.5, 0.5, tier + 1, turn)
    pen.box("wood", x, y, 0.62, 0.13, tier + 2, turn + 0.125)


def _crates(pen: Pen) -> None:
    _crate(pen, -0.42, -0.42)
    _crate(pen, 0.32, -0.44, turn=0.01)
    _crate(pen, -0.4, 0.34, turn=-0.015)
    _barrel(pen, 0.42, 0.4)
    _crate(pen, -0.15, -0.2, 3, 0.05)


def _cupboard(pen: Pen) -> None:
    pen.whole("dark wood")
    for x in (-0.22, 0.22):
        pen.box("wood", x, 0, 0.42, pen.depth - 0.13, 1)


def _dais(pen: Pen) -> None:
    pen.whole("stone")
    pen.box("pale stone", 0, 0, pen.width - 0.5, pen.depth - 0.5, 1)


def _desk(pen: Pen) -> None:
    _seat(pen, 0, pen.front - 0.23, 1)
    pen.box("wood", 0, pen.back + 0.29, pen.width, 0.58, 1)
    pen.box("linen", -0.1, pen.back + 0.31, 0.36, 0.28, 2, 0.03)
    pen.dot("ink", 0.32, pen.back + 0.2, 0.1, 2)


def _firewood(pen: Pen) -> None:
    for number, y in enumerate((-0.14, 0, 0.14)):
        pen.cushion(("dark wood", "wood")[number % 2], 0.04 * (number % 2) - 0.02, y, 0.74, 0.17, number % 2)


def _font(pen: Pen) -> None:
    pen.oval("stone", 0, 0, pen.width)
    pen.oval("water", 0, 0, pen.width - 0.24, tier=1)


def _forge(pen: Pen) -> None:
    pen.box("stone", -0.25, 0, 1.4, pen.depth)
    pen.box("soot", -0.25, 0.02, 1, pen.depth - 0.4, 1)
    _fire(pen, -0.25, 0.03, 0.66, 2)
    pen.box("iron", 0.42, 0, 0.3, 0.1, 1)
    pen.oval("dark wood", 0.71, 0, 0.48, 0.6, 2)
    pen.mark("ink", 0.71, 0, 0.42, FINE, 2)


def _hay(pen: Pen) -> None:
    pen.heap("straw", 0, 0, pen.width, pen.depth)
    for step in range(11):
        way = _way(step * 0.382) * (0.12 + 0.03 * step)
        pen.mark("grain", way.real, way.imag, 0.22, FINE, turn=step * 0.382 + 0.06)


def _hearth(pen: Pen) -> None:
    pen.whole("pale stone")
    pen.box("soot", 0, -0.08, pen.width - 0.4, pen.depth - 0.16, 1)
    for hand in (-1, 1):
        pen.box("stone", hand * (pen.width / 2 - 0.14), -0.05, 0.28, pen.depth - 0.1, 2)
        pen.box("dark wood", 0, -0.06, 0.66, 0.12, 2, 0.05 * hand)
    _fire(pen, 0, -0.08, 0.42, 3)


def _kegs(pen: Pen) -> None:
    pen.box("dark wood", 0, -0.04, pen.width, 0.3)
    for x in pen.spread(0.5, 0.05):
        pen.cushion("wood", x, 0, 0.43, pen.depth, 1)
        for y in (-0.12, 0.12):
            pen.mark("ink", x, y, 0.39, 0.025, 1)


def _kitchen_table(pen: Pen) -> None:
    _planks(pen, 0, pen.width, pen.depth)
    pen.cushion("sacking", -0.42, 0, 0.42, 0.3, 1)
    pen.oval("gold", -0.42, 0, 0.3, 0.17, 2)
    pen.oval("linen", 0.02, 0.06, 0.22, tier=1)
    pen.oval("iron", 0.44, -0.02, 0.36, tier=1)
    pen.dot("soot", 0.44, -0.02, 0.22, 1)


def _lamp(pen: Pen) -> None:
    pen.oval("iron", 0, 0, pen.width)
    pen.dot("flame", 0, 0, 0.14)


def _long_table(pen: Pen) -> None:
    for hand in (-1, 1):
        pen.box("dark wood", 0, 0.6 * hand, pen.width - 0.25, 0.28)
    _planks(pen, 0, pen.width, 0.8)
    for number, x in enumerate(pen.spread(0.65, 0.1)):
        pen.oval("linen", x, 0.2 if number % 2 else -0.2, 0.22, tier=1)


def _loom(pen: Pen) -> None:
    pen.box("dark wood", 0, pen.front - 0.14, 0.7, 0.26)
    pen.box("linen", 0, -0.16, pen.width - 0.2, 0.8)
    for x in pen.spread(0.09, 0.16):
        pen.mark("grain", x, -0.3, FINE, 0.45)
    pen.box(CLOTH, 0, 0.06, pen.width - 0.2, 0.34, 1)
    for hand in (-1, 1):
        pen.box("dark wood", hand * (pen.width / 2 - 0.07), -0.16, 0.14, 0.88, 2)
        pen.box("wood", 0, -0.16 + 0.36 * hand, pen.width, 0.11, 3)


def _millstone(pen: Pen) -> None:
    pen.whole("dark wood")
    pen.oval("wood", 0, 0, 1.76, tier=1)
    pen.oval("stone", 0, 0, 1.5, tier=2)
    for step in range(12):
        way = 0.45 * _way(step / 12)
        pen.mark("ink", way.real, way.imag, 0.48, FINE, 2, step / 12 + 0.06)
    pen.oval("iron", 0, 0, 0.36, tier=3)


def _pew(pen: Pen) -> None:
    pen.whole("wood")
    pen.box("dark wood", 0, pen.back + 0.07, pen.width, 0.14, 1)


def _rack(pen: Pen) -> None:
    pen.box("dark wood", 0, -0.06, pen.width, 0.2)
    for x in (-0.55, -0.38, -0.21, -0.04):
        pen.box("pale stone", x, 0, 0.095, pen.depth, 1)
        pen.mark("ink", x, -0.1, 0.15, 0.035, 1)
    pen.oval("red", 0.38, 0, 0.4, tier=1)
    pen.oval("pale stone", 0.38, 0, 0.15, tier=2)


def _round_table(pen: Pen) -> None:
    for way in map(_way, (0.11, 0.39, 0.62, 0.86)):
        pen.oval("dark wood", 0.68 * way.real, 0.68 * way.imag, 0.37)
    pen.oval("wood", 0, 0, 0.98, tier=1)
    for y in (-0.15, 0.15):
        pen.mark("grain", 0, y, 0.86, FINE, 1)
    pen.oval("linen", 0.15, 0.14, 0.24, tier=2)
    pen.oval("linen", -0.2, -0.16, 0.14, tier=2)


def _carpet(pen: Pen) -> None:
    _rug(pen, "red")


def _rug(pen: Pen, colour: str = CLOTH) -> None:
    pen.whole(colour)
    pen.mark("linen", 0, 0, pen.width - 0.2, pen.depth - 0.2)
    pen.mark(colour, 0, 0, pen.width - 0.27, pen.depth - 0.27, 1)
    count, size = max(1, int(pen.depth / 1.2)), 0.3 * min(pen.width, pen.depth, 1.5)
    for y in (pen.depth * ((number + 0.5) / count - 0.5) for number in range(count)):
        pen.mark("linen", 0, y, size, size, 2, 0.125)
        pen.mark(colour, 0, y, size - 0.08, size - 0.08, 3, 0.125)


def _sacks(pen: Pen) -> None:
    """One lies tied, and one stands open."""
    pen.heap("sacking", -0.18, 0.24, 0.3, 0.2)
    pen.oval("sacking", -0.2, -0.07, 0.45, 0.55, 1)
    for hand in (-1, 1):
        pen.mark("grain", -0.19 + 0.05 * hand, 0.08, 0.16, FINE, 1, 0.25 + 0.07 * hand)
    pen.cushion("sacking", 0.2, -0.04, 0.45, 0.48, 2)
    pen.heap("straw", 0.2, -0.04, 0.34, 0.36, 3)


def _shelves(pen: Pen) -> None:
    pen.whole("dark wood")
    for number, x in enumerate(pen.spread(0.28, 0.05)):
        if number % 3 == 1:
            pen.box(CLOTH, x, 0, 0.22, 0.22, 1)
        else:
            pen.oval(("linen", "sacking")[number % 2], x, 0, 0.22, tier=1)


def _side_table(pen: Pen) -> None:
    for x in (-0.28, 0.28):
        pen.oval("dark wood", x, pen.front - 0.19, 0.36)
    _planks(pen, pen.back + 0.31, pen.width, 0.62)
    pen.oval("linen", 0.2, pen.back + 0.34, 0.22, tier=1)


def _small_table(pen: Pen) -> None:
    for x in (-0.52, 0.52):
        pen.oval("dark wood", x, 0, 0.36)
    pen.oval("wood", 0, 0, 0.7, tier=1)
    pen.oval("linen", 0.08, -0.08, 0.16, tier=2)


def _spiral_stairs(pen: Pen) -> None:
    pen.oval("pale stone", 0, 0, pen.width)
    for step in range(13):
        way = pen.width / 4 * _way(turn := 0.3 + step / 14)
        pen.mark("ink", way.real, way.imag, pen.width / 2 - LINE, FINE + 0.003 * step, turn=turn)
    pen.oval("stone", 0, 0, 0.36, tier=1)


def _stairs(pen: Pen) -> None:
    """They darken as they rise towards the back."""
    count = round(pen.depth / 0.26)
    for step in range(count):
        y = pen.front - LINE / 2 - (pen.depth - LINE) * (step + 0.5) / count
        pen.box(f"step {4 * step // count}", 0, y, pen.width, (pen.depth - LINE) / count + LINE)
    for hand in (-1, 1):
        pen.box("dark wood", hand * (pen.width / 2 - 0.05), 0, 0.1, pen.depth, 1)


def _stall(pen: Pen) -> None:
    pen.heap("straw", 0, 0.1, 1.2, 1.5)
    pen.box("dark wood", 0, pen.back + 0.18, 1.1, 0.36, 1)
    pen.box("straw", 0, pen.back + 0.18, 0.94, 0.22, 2)
    for hand in (-1, 1):
        pen.box("dark wood", hand * (pen.width / 2 - 0.05), 0, 0.1, pen.depth, 1)


def _table(pen: Pen) -> None:
    for x, hand in ((-0.3, -1), (0.3, -1), (-0.28, 1), (0.31, 1)):
        _seat(pen, x, 0.52 * hand, hand)
    _planks(pen, 0, pen.width, 0.78, 1)
    pen.oval("linen", -0.28, 0.14, 0.22, tier=2)
    pen.oval("linen", 0.3, -0.14, 0.22, tier=2)


def _throne(pen: Pen) -> None:
    pen.whole("gold")
    pen.cushion("red", 0, 0.08, 0.52, 0.54, 1)
    pen.box("dark wood", 0, pen.back + 0.09, pen.width, 0.18, 2)


def _tomb(pen: Pen) -> None:
    pen.whole("stone")
    pen.box("pale stone", 0, 0, pen.width - 0.18, pen.depth - 0.18, 1)
    pen.cushion("stone", 0, 0.14, 0.38, 1, 2)
    pen.oval("stone", 0, -0.48, 0.27, tier=3)
    pen.mark("ink", 0, 0.2, 0.03, 0.66, 2)
    pen.mark("ink", 0, 0, 0.18, 0.03, 2)


def _trough(pen: Pen) -> None:
    pen.whole("dark wood")
    pen.box("water", 0, 0, pen.width - 0.16, pen.depth - 0.16, 1)


def _wares(pen: Pen) -> None:
    pen.whole("wood")
    for x, colour in zip(pen.spread(0.44, 0.06), cycle((CLOTH, "linen", "red"))):
        pen.cushion(colour, x, -0.16, 0.38, 0.3, 1)
        pen.oval("gold", x, 0.18, 0.24, tier=1)


def _workbench(pen: Pen) -> None:
    _planks(pen, 0, pen.width, pen.depth)
    pen.box("dark wood", -0.45, 0.03, 0.4, 0.09, 1, 0.08)
    pen.box("iron", -0.3, 0.11, 0.12, 0.22, 2, 0.08)
    pen.box("pale stone", 0.1, -0.05, 0.36, 0.11, 1, -0.1)
    pen.oval("sacking", 0.56, 0, 0.3, tier=1)


SYMBOLS: dict[str, Callable[[Pen], None]] = {
    "altar": _altar,
    "anvil": _anvil,
    "bar": _bar,
    "barrel": _barrel,
    "bed": _bed,
    "bench": _bench,
    "bookcase": _bookcase,
    "brazier": _brazier,
    "candles": _candles,
    "carpet": _carpet,
    "cart": _cart,
    "chair": _chair,
    "chest": _chest,
    "counter": _counter,
    "crate": _crate,
    "crates": _crates,
    "cupboard": _cupboard,
    "dais": _dais,
    "desk": _desk,
    "double bed": _bed,
    "firewood": _firewood,
    "font": _font,
    "forge": _forge,
    "hay": _hay,
    "hearth": _hearth,
    "kegs": _kegs,
    "kitchen table": _kitchen_table,
    "lamp": _lamp,
    "long table": _long_table,
    "loom": _loom,
    "millstone": _millstone,
    "pew": _pew,
    "rack": _rack,
    "round table": _round_table,
    "rug": _rug,
    "sacks": _sacks,
    "shelves": _shelves,
    "side table": _side_table,
    "small table": _small_table,
    "spiral stairs": _spiral_stairs,
    "stairs": _stairs,
    "stall": _stall,
    "table": _table,
    "throne": _throne,
    "tomb": _tomb,
    "trough": _trough,
    "wares": _wares,
    "workbench": _workbench,
}
