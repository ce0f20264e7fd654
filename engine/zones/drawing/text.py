"""A piece of text in a scene."""

from dataclasses import dataclass

from engine.zones.grid.shape import Point, Rectangle

FONT = "IM FELL English"
# A line's height, its baseline below its middle, and the width of its halo's stroke, for text of size 1.
LINE_HEIGHT, BASELINE, HALO = 1.05, 0.26, 0.3

# What a text may name, besides the title.
ZONE, MARKER = "zone", "marker"


@dataclass(frozen=True)
class Text:
    lines: tuple[str, ...]  # each centred in the box
    box: Rectangle
    size: float
    colour: str
    halo: str | None = None
    is_italic: bool = False
    # What it names: ZONE and an ID, MARKER and an index, or "title" and 0.
    subject: tuple[str, int] | None = None
    # In the system's font, whose 1 cannot be taken for an I.
    is_plain: bool = False

    @property
    def middle(self) -> Point:
        return (self.box.left + self.box.right) / 2, (self.box.top + self.box.bottom) / 2

    def baselines(self) -> list[float]:
        first = self.middle[1] + self.size * (BASELINE - LINE_HEIGHT * (len(self.lines) - 1) / 2)
        return [first + line * LINE_HEIGHT * self.size for line in range(len(self.lines))]
