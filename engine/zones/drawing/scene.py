"""A picture as plain geometry, in map coordinates. The screen and every export draw the same one.

Colours are `#rrggbb`. Strokes have round ends and joins.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import shapely

from engine.zones.drawing.geometry import Points, Shapes, polygons
from engine.zones.drawing.text import Text
from engine.zones.grid.shape import Rectangle

# The layers that a picture may go without.
BACKGROUND, GRID = "background", "grid"


@dataclass(frozen=True)
class Fill:
    shapes: Shapes  # polygons
    colour: str
    opacity: float = 1

    def scaled(self, by: float) -> "Fill":
        return replace(self, shapes=shapely.transform(self.shapes, lambda points: points * by))


@dataclass(frozen=True)
class Polygons:
    """A fill of many small shapes with equally many corners. Qt can paint it with no shapely geometry made."""

    corners: Points  # a row for each
    colour: str
    opacity: float = 1

    @cached_property
    def shapes(self) -> Shapes:
        return polygons(self.corners)

    def scaled(self, by: float) -> "Polygons":
        return replace(self, corners=self.corners * by)


@dataclass(frozen=True)
class Stroke:
    shapes: Shapes  # lines, or polygons to outline
    colour: str
    width: float
    opacity: float = 1
    # The length of a dash and of a gap, in widths.
    dashes: tuple[float, ...] = ()

    def scaled(self, by: float) -> "Stroke":
        return replace(self, shapes=shapely.transform(self.shapes, lambda points: points * by), width=self.width * by)


@dataclass(frozen=True)
class Discs:
    shapes: Points  # rows of x, y and radius
    colour: str
    opacity: float = 1

    def scaled(self, by: float) -> "Discs":
        return replace(self, shapes=self.shapes * by)


Figure = Fill | Polygons | Stroke | Discs


def shape_count(figure: Figure) -> int:
    return len(figure.corners if isinstance(figure, Polygons) else figure.shapes)


@dataclass(frozen=True)
class Layer:
    name: str
    figures: tuple[Figure, ...] = ()
    texts: tuple[Text, ...] = ()


@dataclass(frozen=True)
class DetailLayer(Layer):
    """It has too much to hold for a whole large map, and so is drawn when it is painted."""

    # What can be read in a part of the picture, when a plot is so many pixels across. Its texts are plain
    # numbers of one length, size and colour.
    within: Callable[[Rectangle, float], Layer] = field(kw_only=True)


@dataclass(frozen=True)
class Scene:
    frame: Rectangle
    paper: str  # the colour of what lies behind and around it
    layers: tuple[Layer, ...]  # from the back to the front
    # The size of its finest things, in plots. It is more than 1 in a huge Town.
    grain: float = 1

    @property
    def texts(self) -> list[Text]:
        return [text for layer in self.layers for text in layer.texts]
