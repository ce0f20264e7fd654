"""What the furnishings of a modern town look like from above, drawn as in symbols.py."""

from collections.abc import Callable

from engine.zones.battle.symbols import CLOTH, FINE, Pen


def _screen(pen: Pen, x: float, y: float, hand: int) -> None:
    """With its keyboard and a chair towards `hand` times y."""
    pen.box("soot", x, y, 0.44, 0.08, 2)
    pen.box("linen", x, y + 0.22 * hand, 0.36, 0.14, 2)
    pen.cushion(CLOTH, x, y + 0.62 * hand, 0.42, 0.4)
    pen.cushion("iron", x, y + 0.78 * hand, 0.42, 0.12, 1)


def _basin(pen: Pen) -> None:
    pen.cushion("linen", 0, 0, pen.width, pen.depth)
    pen.oval("water", 0, 0.03, 0.34, 0.22, 1)


def _bath(pen: Pen) -> None:
    pen.whole("linen")
    pen.cushion("water", 0, 0, pen.width - 0.16, pen.depth - 0.16, 1)
    pen.dot("ink", -0.4, 0, 0.06, 1)


def _car(pen: Pen) -> None:
    pen.cushion(CLOTH, 0, 0, pen.width, pen.depth)
    pen.cushion("soot", 0, -0.15, pen.width - 0.2, 1.8, 1)
    pen.cushion(CLOTH, 0, -0.25, pen.width - 0.3, 1.05, 2)


def _carton(pen: Pen, x: float = 0, y: float = 0, tier: int = 0) -> None:
    pen.box("sacking", x, y, 0.5, 0.5, tier)
    pen.mark("grain", x, y, 0.07, 0.44, tier)


def _cooker(pen: Pen, x: float = 0) -> None:
    pen.box("linen", x, 0, 0.5, 0.5, 1)
    for across, down in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        pen.dot("soot", x + 0.1 * across, 0.1 * down, 0.15, 1)


def _desks(pen: Pen) -> None:
    for x in pen.spread(1):
        for hand in (-1, 1):
            pen.box("wood", x, 0.27 * hand, pen.width / 2, 0.56, 1)
            _screen(pen, x, 0.14 * hand, hand)


def _kitchen_units(pen: Pen) -> None:
    pen.whole("pale stone")
    _cooker(pen, -0.45)
    pen.cushion("water", 0.25, 0.02, 0.44, 0.32, 1)
    pen.box("linen", pen.width / 2 - 0.25, 0, 0.5, pen.depth, 1)


def _lift(pen: Pen) -> None:
    pen.whole("wall")
    pen.box("pale stone", 0, 0.03, pen.width - 0.2, pen.depth - 0.16, 1)
    for turn in (0.125, 0.375):
        pen.mark("ink", 0, 0, 1.25 * (pen.width - 0.2), FINE, 1, turn)
    for x in (-0.22, 0.22):
        pen.box("stone", x, pen.front - 0.06, 0.46, 0.12, 2)


def _lockers(pen: Pen) -> None:
    for x in (places := pen.spread(0.4)):
        pen.box("stone", x, 0, pen.width / len(places), pen.depth)
        pen.mark("ink", x, pen.front - 0.09, 0.14, 0.025)


def _machine(pen: Pen) -> None:
    pen.whole("iron")
    pen.box(CLOTH, -0.55, 0, 0.75, pen.depth - 0.12, 1)
    pen.box("pale stone", 0.35, 0, 1, 0.18, 1)
    pen.oval("stone", 0.7, 0, 0.42, tier=2)
    pen.dot("red", -0.7, 0.2, 0.12, 1)


def _meeting_table(pen: Pen) -> None:
    for x in pen.spread(0.6, 0.15):
        for hand in (-1, 1):
            pen.cushion(CLOTH, x, 0.58 * hand, 0.42, 0.42)
    pen.box("wood", 0, 0, pen.width, 0.9, 1)
    pen.box("linen", -0.5, 0.2, 0.2, 0.26, 2, 0.03)


def _office_desk(pen: Pen) -> None:
    pen.box("wood", 0, pen.back + 0.28, pen.width, 0.56, 1)
    _screen(pen, 0, pen.back + 0.14, 1)


def _pallet(pen: Pen) -> None:
    for y in (-0.42, -0.14, 0.14, 0.42):
        pen.box("wood", 0, y, pen.width, 0.24)
    for x, y in ((-0.24, -0.24), (0.26, -0.24), (-0.24, 0.26)):
        _carton(pen, x, y, 1)


def _plant(pen: Pen) -> None:
    pen.heap("leaf", 0, 0, pen.width, pen.depth)
    pen.heap("leaf", 0, 0, 0.26, 0.26, 1)


def _pool_table(pen: Pen) -> None:
    pen.whole("dark wood")
    pen.box("leaf", 0, 0, pen.width - 0.18, pen.depth - 0.18, 1)
    for x in (-0.75, 0, 0.75):
        for y in (-0.38, 0.38):
            pen.dot("ink", x, y, 0.11, 1)


def _racking(pen: Pen) -> None:
    pen.whole("iron")
    for number, x in enumerate(pen.spread(0.55, 0.06)):
        if number != 2:
            _carton(pen, x, 0, 1)


def _reception(pen: Pen) -> None:
    y = pen.back + 0.28
    pen.box("wood", 0, y, pen.width, 0.56)
    pen.box("soot", 0.2 * pen.width, y + 0.1, 0.44, 0.08, 1)
    pen.box("linen", 0.2 * pen.width, y - 0.1, 0.36, 0.14, 1)


def _school_desk(pen: Pen) -> None:
    for x in (-0.25, 0.25):
        pen.cushion(CLOTH, x, 0.22, 0.34, 0.34)
    pen.box("wood", 0, -0.18, pen.width, 0.44, 1)


def _seats(pen: Pen) -> None:
    pen.box("iron", 0, pen.back + 0.06, pen.width, 0.12, 1)
    for x in pen.spread(0.45):
        pen.cushion(CLOTH, x, 0.02, 0.44, pen.depth - 0.04)


def _shop_shelves(pen: Pen) -> None:
    pen.whole("pale stone")
    for number, x in enumerate(pen.spread(0.3, 0.06)):
        for hand in (-1, 1):
            pen.box((CLOTH, "gold", "red", "linen", "leaf")[(number + hand) % 5], x, 0.16 * hand, 0.27, 0.24, 1)


def _sofa(pen: Pen) -> None:
    pen.whole(CLOTH)
    for x in (places := pen.spread(0.42, 0.12)):
        pen.cushion(CLOTH, x, 0.08, (pen.width - 0.24) / len(places), pen.depth - 0.16, 1)


def _television(pen: Pen) -> None:
    pen.whole("wood")
    pen.box("soot", 0, 0, pen.width - 0.2, 0.1, 1)


def _toilet(pen: Pen) -> None:
    pen.oval("linen", 0, 0.07, 0.36, 0.46)
    pen.oval("water", 0, 0.1, 0.2, 0.26, 1)
    pen.box("linen", 0, pen.back + 0.09, pen.width, 0.18, 1)


def _ward_bed(pen: Pen) -> None:
    pen.whole("iron")
    pen.box("linen", 0, 0, pen.width - 0.1, pen.depth - 0.12, 1)
    pen.cushion("linen", 0, pen.back + 0.28, 0.46, 0.26, 2)
    pen.box("water", 0, 0.24, pen.width - 0.1, 0.82, 2)


MODERN_SYMBOLS: dict[str, Callable[[Pen], None]] = {
    "armchair": _sofa,
    "basin": _basin,
    "bath": _bath,
    "car": _car,
    "carton": _carton,
    "cooker": _cooker,
    "desks": _desks,
    "kitchen units": _kitchen_units,
    "lift": _lift,
    "lockers": _lockers,
    "machine": _machine,
    "meeting table": _meeting_table,
    "office desk": _office_desk,
    "pallet": _pallet,
    "plant": _plant,
    "pool table": _pool_table,
    "racking": _racking,
    "reception": _reception,
    "school desk": _school_desk,
    "seats": _seats,
    "shop shelves": _shop_shelves,
    "sofa": _sofa,
    "television": _television,
    "toilet": _toilet,
    "ward bed": _ward_bed,
}
