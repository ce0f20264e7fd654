"""What every style gives to PNG, PDF and the previews: something to paint a part at a time."""

from abc import ABC, abstractmethod

from PySide6.QtGui import QPainter

from engine.progress import Progress, no_progress
from engine.zones.grid.shape import Rectangle, Shape


class MapPicture(ABC):
    shape: Shape
    # On the map's paper: all of the picture, and the part of it that is not blank.
    frame: Rectangle
    inked: Rectangle
    # Whether it leaves some of its frame transparent.
    is_clear: bool

    @abstractmethod
    def paint(self, painter: QPainter, part: Rectangle, cell: float, progress: Progress = no_progress) -> None:
        """A plot is `cell` dots across, from the origin of the map's paper."""
