"""A board's layout: the place of each region's label and spaces."""

from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QImage

from engine.tokens.games.appearance import Ring, Spot
from engine.tokens.games.game import Game, Region
from engine.tokens.games.us_states import us_states

LARGEST_SLOT = 29
PLOT = 80  # a hex or a square, from flat to flat
GROUP_BAND = 10


class GroupBorder(NamedTuple):
    """Around the plots of a group: its edge, and the middle of the coloured band just inside that."""

    edge: list[Ring]
    band: list[Ring]


@dataclass
class RegionLayout:
    region: Region
    label: QRectF
    slots: list[QPointF]
    caption: str
    # The point that the place stands for: the middle of a state, or a spot on the picture.
    anchor: QPointF = field(default_factory=QPointF)
    card: QRectF | None = None
    # The edge of a named card, which shows its groups. A call-out has none, and shows them all over.
    band: QRectF | None = None
    # On a zone map only this strip of the card is painted, and the spaces stand on the picture below it.
    strip: QRectF | None = None
    leader: QLineF | None = None
    # For a card with no line to its state: the state's own label.
    state_label: QRectF | None = None
    # Only a plot has them.
    corners: list[QPointF] = field(default_factory=list)
    # The box around those corners.
    corners_box: QRectF | None = None

    def move_to(self, left: float, top: float) -> None:
        shift = QPointF(left, top)
        self.label.translate(shift)
        self.slots = [slot + shift for slot in self.slots]
        self.card = self.card and self.card.translated(shift)
        self.band = self.band and self.band.translated(shift)
        self.strip = self.strip and self.strip.translated(shift)

    @property
    def box(self) -> QRectF:
        return self.card or self.label

    @property
    def face(self) -> QRectF:
        """The part of its card that is painted."""
        return self.strip or self.box


@dataclass
class BoardLayout:
    game: Game
    slot: float
    places: dict[str, RegionLayout] = field(default_factory=dict)
    # The states to draw, with or without spaces.
    outlines: list[str] = field(default_factory=list)
    # The game's picture, and where it lies.
    image: QImage | None = None
    frame: QRectF = field(default_factory=QRectF)
    bounds: QRectF = field(default_factory=QRectF)
    # By group: where its name stands, on the boards that show it.
    titles: dict[str, QRectF] = field(default_factory=dict)
    # By group: the tinted box around its cards. Regions that are in no group have the key "".
    panels: dict[str, QRectF] = field(default_factory=dict)
    # In a network: the points of the line between each pair of neighbours.
    links: dict[tuple[str, str], list[QPointF]] = field(default_factory=dict)
    # On a board of plots: the rings around them all, and around each group.
    coast: list[Ring] = field(default_factory=list)
    group_borders: dict[str, GroupBorder] = field(default_factory=dict)
    # Why the board is not drawn as its game asks, if it is not.
    note: str = ""

    @property
    def shows_codes(self) -> bool:
        """Only then may a list give a region's code in place of its name."""
        return bool(self.outlines) and all(code in us_states() for code in self.game.by_code)

    @property
    def has_plots(self) -> bool:
        return bool(self.coast)

    @property
    def space_size(self) -> float:
        return PLOT if self.has_plots else self.slot

    def group_at(self, point: QPointF) -> str | None:
        return next((group for group, box in self.titles.items() if box.contains(point)), None)

    def point_of(self, spot: Spot) -> QPointF:
        return self.frame.topLeft() + QPointF(spot[0] * self.frame.width(), spot[1] * self.frame.height())

    def spot_at(self, point: QPointF) -> Spot | None:
        """None beside the picture, and on a board that has none."""
        if not self.frame.contains(point):
            return None
        inside = point - self.frame.topLeft()
        return inside.x() / self.frame.width(), inside.y() / self.frame.height()


def square(centre: QPointF, side: float) -> QRectF:
    return QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)


def slot_pitch(slot: float) -> float:
    return slot + 1
