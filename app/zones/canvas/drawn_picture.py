"""The Districts or Town picture on screen. A worker builds and paints it, and the view only copies images.

What builds it is imported by the first job, so that a start in the Plots style does not wait for it.
"""

from __future__ import annotations

from math import ceil, sqrt
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QPointF, QRect, QRectF, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter

from app.painting.state import restoring
from app.services.jobs import Jobs
from app.zones.pictures.dots import in_dots
from engine.progress import Progress, portion
from engine.zones.drawing import PLOTS
from engine.zones.zone_map import ZoneMap

if TYPE_CHECKING:
    from app.zones.pictures.scene_art import SceneArt
    from engine.zones.town.scene import Scene

_QUEUE, _BUILDING, _SHARPENING = "drawn picture", "building the scene", "sharpening the scene"
_OVERVIEW_DOTS = 1_500_000
_SETTLE_MS = 60
# Of the view's size, painted beyond it on each side so that a short pan needs nothing new.
_SPARE = 0.2
# Short of 1, so that the outline of a zone that is smaller than its label can still be seen.
_WRITING_OPACITY = 0.82
_SMALLEST_LEGIBLE = 6  # dots


class Shot(NamedTuple):
    image: QImage
    part: QRectF  # in plots
    cell: float


def _shoot(art: SceneArt, part: QRectF, cell: float, progress: Progress) -> Shot:
    dots = QRectF(part.topLeft() * cell, part.bottomRight() * cell).toAlignedRect()
    part = QRectF(QPointF(dots.topLeft()) / cell, dots.size().toSizeF() / cell)
    image = QImage(max(1, dots.width()), max(1, dots.height()), QImage.Format.Format_RGB32)
    image.fill(QColor(art.scene.paper))
    with QPainter(image) as painter:
        painter.translate(-dots.topLeft())
        art.paint(painter, part, cell, progress)
    return Shot(image, part, cell)


def _wanted_part(art: SceneArt, seen: QRectF) -> QRectF:
    across, down = _SPARE * seen.width(), _SPARE * seen.height()
    return seen.adjusted(-across, -down, across, down) & art.frame


class DrawnPicture(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._art: SceneArt | None = None
        self._overview: Shot | None = None
        self._sharp: Shot | None = None
        # What the view last showed: a part of the paper, and the dots to a plot.
        self._seen, self._cell = QRectF(), 1.0
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._sharpen)

    @property
    def scene(self) -> Scene | None:
        return self._art.scene if self._art else None

    @property
    def is_sharp(self) -> bool:
        if not self._art or not self._sharp:
            return False
        needed = self._seen & self._art.frame
        return needed.isEmpty() or (self._sharp.cell == self._cell and self._sharp.part.contains(needed))

    def show_map(self, zone_map: ZoneMap, *, is_edit: bool) -> None:
        """After an edit the old picture stays until the new one is ready, so only what differs is seen to change."""

        def work(progress: Progress) -> tuple[SceneArt, Shot]:
            from app.zones.pictures.scene_art import SceneArt

            art = SceneArt.of(zone_map, progress=portion(progress, 0, 0.7))
            return art, _shoot(art, _wanted_part(art, self._seen), self._cell, portion(progress, 0.7, 1))

        def show(result: tuple[SceneArt, Shot]) -> None:
            self._art, self._overview = result[0], None
            self._take(result[1])

        def drop() -> None:
            if not self._jobs.is_busy(_BUILDING):  # The user cancelled it, so the plots show.
                self._clear()

        self._jobs.cancel_lane(_SHARPENING)
        self._jobs.cancel_lane(_BUILDING)
        if not is_edit or zone_map.drawing.style == PLOTS:
            self._clear()
        if zone_map.drawing.style != PLOTS:
            self._jobs.start("Drawing the map", work, show, on_cancel=drop, lane=_BUILDING, queue=_QUEUE)

    def look_at(self, seen: QRectF, cell: float) -> None:
        if (seen, cell) != (self._seen, self._cell):
            self._seen, self._cell = seen, cell
            if self._art and not self.is_sharp:
                self._settling.start()

    def paint(self, painter: QPainter, area: QRect) -> None:
        """`area` is the view, in dots from the paper's origin."""
        if not self._art:
            return
        painter.fillRect(area, QColor(self._art.scene.paper))
        for shot in filter(None, (None if self._is_covered else self._overview, self._sharp)):
            target = QRectF(shot.part.topLeft() * self._cell, shot.part.bottomRight() * self._cell)
            if shot.cell == self._cell:
                painter.drawImage(target.topLeft().toPoint(), shot.image)
            else:
                painter.drawImage(target, shot.image)

    def paint_writing(self, painter: QPainter) -> None:
        """Copies the labels over what was drawn on the picture since, which then shows through only faintly."""
        shot = self._sharp if self._is_covered else self._overview or self._sharp
        if not self._art or not shot:
            return
        corner, zoom = QPointF((shot.part.topLeft() * shot.cell).toPoint()), self._cell / shot.cell
        with restoring(painter):
            painter.setOpacity(_WRITING_OPACITY)
            for text in self._art.scene.texts:
                if text.size * self._cell >= _SMALLEST_LEGIBLE and self._seen.intersects(box := in_dots(text.box, 1)):
                    dots = QRectF(box.topLeft() * shot.cell, box.size() * shot.cell).toAlignedRect().toRectF()
                    target = QRectF(dots.topLeft() * zoom, dots.size() * zoom)
                    painter.drawImage(target, shot.image, dots.translated(-corner))

    @property
    def _is_covered(self) -> bool:
        return bool(self._art and self._sharp and self._sharp.part.contains(self._seen & self._art.frame))

    def _clear(self) -> None:
        self._art = self._overview = self._sharp = None
        self.changed.emit()

    def _take(self, shot: Shot) -> None:
        self._sharp = shot
        if self._art and not self._overview and shot.part.contains(self._art.frame):
            self._overview = shot
        self.changed.emit()
        self._sharpen()

    def _take_overview(self, shot: Shot) -> None:
        self._overview = shot
        self.changed.emit()

    def _sharpen(self) -> None:
        if not (art := self._art) or self._jobs.is_busy(_BUILDING):
            return
        if not self.is_sharp:
            part, cell, take = _wanted_part(art, self._seen), self._cell, self._take
        elif not self._overview:
            part, take = art.frame, self._take_overview
            cell = sqrt(_OVERVIEW_DOTS / ceil(part.width() * part.height()))
        else:
            return
        self._jobs.start("", lambda progress: _shoot(art, part, cell, progress), take, lane=_SHARPENING, queue=_QUEUE)
