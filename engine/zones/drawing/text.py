"""A piece of text in a scene."""

from dataclasses import dataclass
from math import dist
from typing import Protocol

from engine.zones.grid.shape import Point, Rectangle

# A modern town uses the sans font, which has no italics.
FONT, SANS_FONT = "IM FELL English", "Lato"
# A line's height, its baseline below its middle, and the width of its halo's stroke, for text of size 1.
LINE_HEIGHT, BASELINE, HALO = 1.05, 0.26, 0.3
_CAPITALS_BASELINE, _SANS_BASELINE = 0.35, 0.32

# What a text may name: ZONE and its ID, MARKER and its index, PLACE and its building's ID,
# STREET and the ID of a street or the river, or "title" and 0.
ZONE, MARKER, PLACE, STREET = "zone", "marker", "place", "street"
Subject = tuple[str, int]


class Measure(Protocol):
    """The width of a line of text of size 1. Only the app has the fonts."""

    def __call__(self, text: str, is_italic: bool, /, *, is_sans: bool = False) -> float: ...


@dataclass(frozen=True)
class Text:
    lines: tuple[str, ...]  # each centred in the box
    box: Rectangle
    size: float
    colour: str
    halo: str | None = None
    is_italic: bool = False
    subject: Subject | None = None
    # In the system's font, whose 1 cannot be taken for an I.
    is_plain: bool = False
    is_capitals: bool = False
    # Added between letters, in sizes.
    spacing: float = 0
    # If it has one, its single line is centred along this curve, and `box` is only its bounds.
    curve: tuple[Point, ...] = ()
    is_sans: bool = False

    @property
    def shown_lines(self) -> tuple[str, ...]:
        return tuple(map(str.upper, self.lines)) if self.is_capitals else self.lines

    def covers(self, spot: Point) -> bool:
        if self.curve:
            return any(dist(spot, point) < 0.6 * self.size for point in self.curve)
        return self.box.left <= spot[0] <= self.box.right and self.box.top <= spot[1] <= self.box.bottom

    @property
    def middle(self) -> Point:
        if self.curve:
            return self.curve[len(self.curve) // 2]
        return (self.box.left + self.box.right) / 2, (self.box.top + self.box.bottom) / 2

    def baselines(self) -> list[float]:
        drop = _SANS_BASELINE if self.is_sans else BASELINE
        drop = _CAPITALS_BASELINE if self.is_capitals or self.is_plain else drop
        first = self.middle[1] + self.size * (drop - LINE_HEIGHT * (len(self.lines) - 1) / 2)
        return [first + line * LINE_HEIGHT * self.size for line in range(len(self.lines))]
