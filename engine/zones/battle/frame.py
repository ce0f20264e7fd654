"""The part of a town that a battle map shows. It is stored with the map, so this imports no geometry library."""

from dataclasses import dataclass
from math import cos, isfinite, radians, sin

from engine.errors import GroundplanError
from engine.zones.grid.shape import Point

METRES_A_SQUARE = 1.5
# The side of a square, in plots of 20 metres.
SQUARE = 0.075
FEWEST_SQUARES, MOST_SQUARES = 10, 100
# Columns and rows that fill eight sheets of A4 or Letter.
USUAL_SIZE = 28, 20


@dataclass(frozen=True)
class BattleFrame:
    # Its top left corner, in plots.
    corner: Point
    # How far it is turned about that corner, in degrees clockwise.
    angle: float
    columns: int
    rows: int

    def check(self) -> None:
        if not all(FEWEST_SQUARES <= side <= MOST_SQUARES for side in (self.columns, self.rows)):
            raise GroundplanError(
                f"A battle map has {FEWEST_SQUARES} to {MOST_SQUARES} squares a side, "
                f"and this one has {self.columns} by {self.rows}. Change its size."
            )
        if not all(map(isfinite, (*self.corner, self.angle))):
            raise GroundplanError("A battle map's corner and angle must be numbers. Place its frame again.")

    @property
    def across(self) -> Point:
        """The direction of its rows on the map, with a length of 1."""
        return cos(radians(self.angle)), sin(radians(self.angle))

    def to_plots(self, point: Point) -> Point:
        """Where a point of the battle map, in squares, lies on the town's map."""
        (x, y), (east, south) = point, self.across
        return self.corner[0] + SQUARE * (x * east - y * south), self.corner[1] + SQUARE * (x * south + y * east)

    def to_squares(self, point: Point) -> Point:
        x, y, (east, south) = point[0] - self.corner[0], point[1] - self.corner[1], self.across
        return (x * east + y * south) / SQUARE, (y * east - x * south) / SQUARE

    @property
    def corners(self) -> list[Point]:
        """In plots, clockwise from the top left."""
        return list(map(self.to_plots, ((0, 0), (self.columns, 0), (self.columns, self.rows), (0, self.rows))))
