"""The Districts or Town picture on screen. A worker builds and paints it, and the view only copies images.

What builds it is imported by the first job, so that a start in the Plots style does not wait for it.
"""

from __future__ import annotations

from functools import partial
from math import ceil, sqrt
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRectF, QTimer, Signal
from PySide6.QtGui import QColor, QPainter

from app.painting.state import restoring
from app.painting.text import is_dark
from app.services.jobs import Jobs
from app.widgets.picture_cache import PictureCache, Rendering
from app.zones.pictures.art import Outlined
from app.zones.pictures.dots import in_dots
from engine.progress import Progress, portion
from engine.zones.appearance import PLOTS
from engine.zones.zone_map import ZoneMap

if TYPE_CHECKING:
    from app.zones.pictures.scene_art import SceneArt
    from engine.zones.build_scene import MapScene

_QUEUE, _BUILDING, _RENDERING = "drawn picture", "building the scene", "rendering the scene"
_OVERVIEW_DOTS = 1_500_000
# How long the view must stand still before its picture is painted anew.
_RENDER_DELAY_MS = 60
# Building a town takes longer than the time between two keys.
_TYPING_PAUSE_MS = 350
# This share of the view's size is painted beyond it on each side, so that a short pan needs nothing new.
_OVERSCAN = 0.2
# Short of 1, so that the outline of a zone that is smaller than its label can still be seen.
_LABEL_OPACITY = 0.82
_SMALLEST_LEGIBLE = 6  # dots


def _render(art: SceneArt, rect: QRectF, cell: float, progress: Progress, *, is_clear: bool = False) -> Rendering:
    rect = QRectF(rect.toAlignedRect())
    plots = QRectF(rect.topLeft() / cell, rect.size() / cell)
    background = "" if is_clear else art.scene.paper
    return Rendering.of(rect, cell, lambda painter: art.paint(painter, plots, cell, progress), background)


def _render_outlines(scene: MapScene, over: Rendering, zones: Outlined, ratio: float, progress: Progress) -> Rendering:
    from app.zones.pictures.scene_art import SceneArt, outlines_scene

    art = SceneArt(outlines_scene(scene, zones, ratio / over.scale))
    return _render(art, over.rect, over.scale, progress, is_clear=True)


def _render_view(art: SceneArt, view: QRectF, cell: float, progress: Progress) -> Rendering:
    across, down = _OVERSCAN * view.width(), _OVERSCAN * view.height()
    return _render(art, view.adjusted(-across, -down, across, down) & in_dots(art.scene.frame, cell), cell, progress)


def _render_overview(art: SceneArt, progress: Progress) -> Rendering:
    frame = art.scene.frame
    cell = sqrt(_OVERVIEW_DOTS / ceil(frame.width * frame.height))
    return _render(art, in_dots(frame, cell), cell, progress)


class DrawnPicture(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        # The map whose picture is still to come, and whether the user has cancelled that.
        self._pending: ZoneMap | None = None
        self.is_cancelled = False
        self._typing_pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing_pause.timeout.connect(self.draw)
        self._art: SceneArt | None = None
        self._cache = PictureCache()
        # The zones that a Town should outline, the last image of outlines, and the zones for which that is up to date.
        self._outlined: Outlined = ()
        self._outlines: Rendering | None = None
        self._outlines_are_of: Outlined = ()
        self._ratio = 1.0
        # The view, in dots from the map's origin, and the dots across a plot.
        self._view, self._cell = QRectF(), 1.0
        self._render_delay = QTimer(self, singleShot=True, interval=_RENDER_DELAY_MS)
        self._render_delay.timeout.connect(self._render_next)

    @property
    def scene(self) -> MapScene | None:
        return self._art.scene if self._art else None

    @property
    def is_sharp(self) -> bool:
        return not self._pending and self._cache.is_sharp(self._visible, self._cell) and not self._lacks_outlines

    @property
    def _visible(self) -> QRectF:
        """The part of the picture that is in view."""
        return self._view & in_dots(self.scene.frame, self._cell) if self.scene else QRectF()

    @property
    def _lacks_outlines(self) -> bool:
        return bool(self.scene and self.scene.town_view and self._outlined and self._outlined != self._outlines_are_of)

    def show_map(self, zone_map: ZoneMap, *, is_edit: bool, waits_for_pause: bool = False) -> None:
        """After an edit the old picture stays until the new one is ready, so only what differs is seen to change."""
        self._jobs.cancel_lane(_RENDERING)
        self._jobs.cancel_lane(_BUILDING)
        self._typing_pause.stop()
        self._pending = None if zone_map.drawing.style == PLOTS else zone_map
        if not is_edit or not self._pending:
            self._clear()
        if waits_for_pause:
            self._typing_pause.start()
        else:
            self.draw()

    def draw(self, title: str = "Drawing the map") -> None:
        """Builds the picture of the last map that was given, unless it is built already."""
        if not (zone_map := self._pending):
            return

        def work(progress: Progress) -> tuple[SceneArt, Rendering]:
            from app.zones.pictures.scene_art import SceneArt

            art = SceneArt.of(zone_map, progress=portion(progress, 0, 0.7))
            return art, _render_view(art, self._view, self._cell, portion(progress, 0.7, 1))

        def show(result: tuple[SceneArt, Rendering]) -> None:
            self._art, self._cache, self._pending = result[0], PictureCache(), None
            self._show_detail(result[1])

        def cancelled() -> None:
            if self._pending is not zone_map or self._jobs.is_busy(_BUILDING):
                return  # A later map has taken its place.
            if self._art and title:  # The old picture would be wrong, so it catches up without showing progress.
                self.draw(title="")
            else:
                self._clear(is_cancelled=True)

        self._jobs.start(title, work, show, on_cancel=cancelled, lane=_BUILDING, queue=_QUEUE)
        if self.is_cancelled:
            self._clear()

    def set_view(self, view: QRectF, cell: float) -> None:
        if (view, cell) != (self._view, self._cell):
            self._view, self._cell = view, cell
            if self._art and not self.is_sharp:
                self._render_delay.start()

    def set_outlined(self, zones: Outlined, ratio: float) -> Outlined:
        """A Town outlines the zones that it shows. The others are returned, to be outlined along their plots."""
        if (zones, ratio) != (self._outlined, self._ratio):
            self._outlined, self._ratio = zones, ratio
            if not zones:
                self._outlines, self._outlines_are_of = None, ()
            elif self._lacks_outlines:
                self._render_delay.start()
        if not self.scene or not (view := self.scene.town_view):
            return zones
        return tuple((colour, rest) for colour, ids in zones if (rest := ids.difference(view.terrain.hubs)))

    def paint(self, painter: QPainter, behind: str) -> None:
        """The picture's background colour fills the view, unless the colour `behind` it is dark."""
        if not self.scene:
            return
        painter.fillRect(self._view.toAlignedRect(), QColor(behind if is_dark(behind) else self.scene.paper))
        self._cache.draw(painter, self._visible, self._cell)
        if self._outlines and self.scene.town_view:
            self._outlines.draw(painter, self._cell)

    def paint_labels(self, painter: QPainter) -> None:
        """Copies the labels over the outlines, which then show through them only faintly."""
        cache = self._cache
        source = cache.detail if cache.covers(self._visible, self._cell) else cache.overview or cache.detail
        if not self.scene or not source:
            return
        zoom = self._cell / source.scale
        with restoring(painter):
            painter.setOpacity(_LABEL_OPACITY)
            for text in self.scene.texts:
                if text.size * self._cell >= _SMALLEST_LEGIBLE and self._view.intersects(in_dots(text.box, self._cell)):
                    box = QRectF(in_dots(text.box, source.scale).toAlignedRect())
                    target = QRectF(box.topLeft() * zoom, box.size() * zoom)
                    painter.drawImage(target, source.image, box.translated(-source.rect.topLeft()))

    def _clear(self, *, is_cancelled: bool = False) -> None:
        self.is_cancelled = is_cancelled
        self._art, self._cache, self._outlines = None, PictureCache(), None
        self.changed.emit()

    def _render_next(self) -> None:
        """Starts on the first that is missing: what is in view, the outlines, and the overview."""
        art, cache = self._art, self._cache
        if not art or self._jobs.is_busy(_BUILDING):
            return
        start = partial(self._jobs.start, "", lane=_RENDERING, queue=_QUEUE)
        if not cache.is_sharp(self._visible, self._cell):
            start(partial(_render_view, art, self._view, self._cell), self._show_detail)
        elif self._lacks_outlines and cache.detail:
            work = partial(_render_outlines, art.scene, cache.detail, self._outlined, self._ratio)
            start(work, partial(self._show_outlines, self._outlined))
        elif not cache.overview:
            start(partial(_render_overview, art), self._show_overview)

    def _show_detail(self, detail: Rendering) -> None:
        self._cache.detail, self._outlines_are_of = detail, ()
        if self.scene and not self._cache.overview and detail.rect.contains(in_dots(self.scene.frame, detail.scale)):
            self._cache.overview = detail
        self.changed.emit()
        self._render_next()

    def _show_outlines(self, zones: Outlined, outlines: Rendering) -> None:
        if zones == self._outlined:
            self._outlines, self._outlines_are_of = outlines, zones
            self.changed.emit()
        self._render_next()

    def _show_overview(self, overview: Rendering) -> None:
        self._cache.overview = overview
        self.changed.emit()
