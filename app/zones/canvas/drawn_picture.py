"""The Districts or Town picture on screen. A worker builds and paints it, and the view only copies images.

What builds it is imported by the first job, so that a start in the Plots style does not wait for it.
"""

from __future__ import annotations

from functools import partial
from math import ceil, sqrt
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QPointF, QRect, QRectF, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter

from app.painting.state import restoring
from app.painting.text import is_dark
from app.services.jobs import Jobs
from app.zones.pictures.art import Marked
from app.zones.pictures.dots import in_dots
from engine.progress import Progress, portion
from engine.zones.appearance import PLOTS
from engine.zones.zone_map import ZoneMap

if TYPE_CHECKING:
    from app.zones.pictures.scene_art import SceneArt
    from engine.zones.drawing.scene import Scene
    from engine.zones.town.terrain import Terrain

_QUEUE, _BUILDING, _SHARPENING = "drawn picture", "building the scene", "sharpening the scene"
_OVERVIEW_DOTS = 1_500_000
_SETTLE_MS = 60
# Building a town takes longer than the time between two keys.
_TYPING_PAUSE_MS = 350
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


def _shoot_marks(terrain: Terrain, scene: Scene, over: Shot, marked: Marked, ratio: float, progress: Progress) -> Shot:
    from app.zones.pictures.scene_art import SceneArt, marks_scene

    art = SceneArt(marks_scene(terrain, scene.frame, marked, ratio / over.cell))
    image = QImage(over.image.size(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.translate(-over.part.topLeft() * over.cell)
        art.paint(painter, over.part, over.cell, progress)
    return over._replace(image=image)


def _wanted_part(art: SceneArt, seen: QRectF) -> QRectF:
    across, down = _SPARE * seen.width(), _SPARE * seen.height()
    return seen.adjusted(-across, -down, across, down) & art.frame


class DrawnPicture(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        # The map whose picture is still to come, and whether the user has cancelled that.
        self._wanted: ZoneMap | None = None
        self.is_given_up = False
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self.draw)
        self._art: SceneArt | None = None
        self._overview: Shot | None = None
        self._sharp: Shot | None = None
        # A Town's outlines, to lie over the sharp shot, and the zones that they show unless that shot is newer.
        self._marks: Shot | None = None
        self._marks_show: Marked = ()
        self._marked: Marked = ()
        self._ratio = 1.0
        # What the view last showed: a part of the paper, and the dots to a plot.
        self._seen, self._cell = QRectF(), 1.0
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._sharpen)

    @property
    def scene(self) -> Scene | None:
        return self._art.scene if self._art else None

    @property
    def is_sharp(self) -> bool:
        return not self._wanted and self._is_picture_sharp and not self._lacks_marks

    @property
    def _lacks_marks(self) -> bool:
        return bool(self.scene and self.scene.plan and self._marked and self._marked != self._marks_show)

    @property
    def _is_picture_sharp(self) -> bool:
        if not self._art or not self._sharp:
            return False
        needed = self._seen & self._art.frame
        return needed.isEmpty() or (self._sharp.cell == self._cell and self._sharp.part.contains(needed))

    def show_map(self, zone_map: ZoneMap, *, is_edit: bool, waits_for_pause: bool = False) -> None:
        """After an edit the old picture stays until the new one is ready, so only what differs is seen to change."""
        self._jobs.cancel_lane(_SHARPENING)
        self._jobs.cancel_lane(_BUILDING)
        self._pause.stop()
        self._wanted = None if zone_map.drawing.style == PLOTS else zone_map
        if not is_edit or not self._wanted:
            self._clear()
        if waits_for_pause:
            self._pause.start()
        else:
            self.draw()

    def draw(self, title: str = "Drawing the map") -> None:
        """Builds the picture of the last map that was given, unless it is there."""
        if not (zone_map := self._wanted):
            return

        def work(progress: Progress) -> tuple[SceneArt, Shot]:
            from app.zones.pictures.scene_art import SceneArt

            art = SceneArt.of(zone_map, progress=portion(progress, 0, 0.7))
            return art, _shoot(art, _wanted_part(art, self._seen), self._cell, portion(progress, 0.7, 1))

        def show(result: tuple[SceneArt, Shot]) -> None:
            self._art, self._overview, self._wanted = result[0], None, None
            self._take(result[1])

        def cancelled() -> None:
            if self._wanted is not zone_map or self._jobs.is_busy(_BUILDING):
                return  # A later map has taken its place.
            if self._art and title:  # The old picture would be wrong, so it catches up without showing progress.
                self.draw(title="")
            else:
                self._clear(is_given_up=True)

        self._jobs.start(title, work, show, on_cancel=cancelled, lane=_BUILDING, queue=_QUEUE)
        if self.is_given_up:
            self._clear()

    def look_at(self, seen: QRectF, cell: float) -> None:
        if (seen, cell) != (self._seen, self._cell):
            self._seen, self._cell = seen, cell
            if self._art and not self.is_sharp:
                self._settling.start()

    def mark(self, marked: Marked, ratio: float) -> Marked:
        """A Town outlines the zones that it shows. The others are returned, to be outlined along their plots."""
        if (marked, ratio) != (self._marked, self._ratio):
            self._marked, self._ratio = marked, ratio
            if not marked:
                self._marks, self._marks_show = None, ()
            elif self._lacks_marks:
                self._settling.start()
        if not self.scene or not (plan := self.scene.plan):
            return marked
        return tuple((colour, rest) for colour, ids in marked if (rest := ids.difference(plan.terrain.hubs)))

    def paint(self, painter: QPainter, area: QRect, behind: str) -> None:
        """`area` is the view, in dots from the paper's origin. The paper fills it, unless what is `behind` is dark."""
        if not self._art:
            return
        painter.fillRect(area, QColor(behind if is_dark(behind) else self._art.scene.paper))
        marks = self._marks if self._art.scene.plan else None
        for shot in filter(None, (None if self._is_covered else self._overview, self._sharp, marks)):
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

    def _clear(self, *, is_given_up: bool = False) -> None:
        self.is_given_up = is_given_up
        self._art = self._overview = self._sharp = self._marks = None
        self.changed.emit()

    def _take(self, shot: Shot) -> None:
        self._sharp, self._marks_show = shot, ()
        if self._art and not self._overview and shot.part.contains(self._art.frame):
            self._overview = shot
        self.changed.emit()
        self._sharpen()

    def _take_overview(self, shot: Shot) -> None:
        self._overview = shot
        self.changed.emit()

    def _take_marks(self, marked: Marked, shot: Shot) -> None:
        if marked == self._marked:
            self._marks, self._marks_show = shot, marked
            self.changed.emit()
        self._sharpen()

    def _sharpen(self) -> None:
        if not (art := self._art) or self._jobs.is_busy(_BUILDING):
            return
        if not self._is_picture_sharp:
            part, cell, take = _wanted_part(art, self._seen), self._cell, self._take
        elif self._lacks_marks and art.scene.plan and self._sharp:
            work = partial(_shoot_marks, art.scene.plan.terrain, art.scene, self._sharp, self._marked, self._ratio)
            self._jobs.start("", work, partial(self._take_marks, self._marked), lane=_SHARPENING, queue=_QUEUE)
            return
        elif not self._overview:
            part, take = art.frame, self._take_overview
            cell = sqrt(_OVERVIEW_DOTS / ceil(part.width() * part.height()))
        else:
            return
        self._jobs.start("", lambda progress: _shoot(art, part, cell, progress), take, lane=_SHARPENING, queue=_QUEUE)
