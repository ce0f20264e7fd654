"""A picture as plain geometry, in map coordinates. The screen and every export draw the same one.

Colours are `#rrggbb`. Strokes have round ends and joins.
"""

from dataclasses import dataclass, replace

import shapely

from engine.zones.drawing.geometry import Points, Shapes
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


Figure = Fill | Stroke | Discs


@dataclass(frozen=True)
class Layer:
    name: str
    figures: tuple[Figure, ...] = ()
    texts: tuple[Text, ...] = ()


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
