"""The Districts or Town picture on screen. A worker builds and paints it, and the view only copies images.

The lettering is an image of its own, so a new name does not need the town painted again. After an edit of a town,
the part that has changed is painted first, and the whole picture catches up unseen.

What builds it is imported by the first job, so that a start in the Plots style does not wait for it.
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRectF, QTimer, Signal
from PySide6.QtGui import QColor, QPainter

from app.painting.state import restoring
from app.painting.text import is_dark
from app.services.jobs import Jobs
from app.widgets.picture_cache import Rendering
from app.zones.pictures.art import Outlined
from app.zones.pictures.dots import in_dots
from engine.progress import Progress
from engine.zones.appearance import PLOTS, TOWN
from engine.zones.editing.changes import has_same_ground
from engine.zones.grid.shape import Rectangle
from engine.zones.zone_map import ZoneMap

if TYPE_CHECKING:
    from app.zones.canvas.renderings import Picture, Sheet
    from engine.zones.build_scene import MapScene
    from engine.zones.editing.picking import TownIndex

_QUEUE, _BUILDING, _RENDERING = "drawn picture", "building the scene", "rendering the scene"
_DRAWING = "Drawing the map"
# How long the view must stand still before its picture is painted anew.
_RENDER_DELAY_MS = 60
# Placing the labels can take longer than the time between two keys.
_TYPING_PAUSE_MS = 250
# Short of 1, so that the outline of a zone that is smaller than its label can still be seen.
_LABEL_OPACITY = 0.82


class DrawnPicture(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        # The map whose picture is still to come, with its frame, and whether the user has cancelled that.
        self._pending: ZoneMap | None = None
        self._frame: Rectangle | None = None
        self.is_cancelled = False
        self._typing_pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing_pause.timeout.connect(self._catch_up)
        self._picture: Picture | None = None
        # The map whose changes have been painted into the picture's image, though its scene is an older one.
        self._patched_to: ZoneMap | None = None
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
        return self._picture.scene if self._picture else None

    @property
    def index(self) -> TownIndex | None:
        """For a moment after an edit, it is of the town as it was."""
        return self._picture.index if self._picture else None

    @property
    def is_sharp(self) -> bool:
        return not self._pending and bool(self._picture) and not self._blurred_sheet() and not self._lacks_outlines

    @property
    def _visible(self) -> QRectF:
        """The part of the picture that is in view."""
        return self._view & in_dots(self.scene.frame, self._cell) if self.scene else QRectF()

    @property
    def _lacks_outlines(self) -> bool:
        return bool(self.scene and self.scene.town_view and self._outlined and self._outlined != self._outlines_are_of)

    def _blurred_sheet(self) -> Sheet | None:
        sheets = self._picture.sheets if self._picture else ()
        return next((each for each in sheets if not each.cache.is_sharp(self._visible, self._cell)), None)

    def show_map(
        self, zone_map: ZoneMap, frame: Rectangle | None, *, is_edit: bool, waits_for_pause: bool = False
    ) -> None:
        """After an edit the old picture stays until the new one is ready, so only what differs is seen to change."""
        self._jobs.cancel_lane(_RENDERING)
        self._jobs.cancel_lane(_BUILDING)
        self._typing_pause.stop()
        self._pending, self._frame = None if zone_map.drawing.style == PLOTS else zone_map, frame
        if not is_edit or not self._pending:
            self._clear()
        if waits_for_pause:
            self._typing_pause.start()
        else:
            self._catch_up()

    def _catch_up(self) -> None:
        """With the least work that shows the pending map."""
        zone_map, picture = self._pending, self._picture
        if not zone_map or not picture or not picture.scene.town_view or zone_map.drawing.style != TOWN:
            self.draw()
            return
        from app.zones.canvas import renderings

        start = partial(self._jobs.start, "", lane=_BUILDING, queue=_QUEUE)
        painted = self._patched_to or picture.zone_map
        if not has_same_ground(painted, zone_map):
            start(partial(renderings.patched, picture, painted, zone_map), partial(self._show_patched, zone_map))
        elif self._patched_to or self._frame != picture.scene.frame:
            self.draw(title="")
        else:
            start(partial(renderings.relettered, picture, zone_map, self._view, self._cell), self._show_picture)

    def draw(self, title: str = _DRAWING) -> None:
        """Builds the whole picture of the last map that was given, unless it is built already."""
        if not (zone_map := self._pending):
            return

        def work(progress: Progress) -> Picture:
            from app.zones.canvas import renderings

            return renderings.whole_picture(zone_map, lambda: (self._view, self._cell), progress)

        def cancelled() -> None:
            if self._pending is not zone_map or self._jobs.is_busy(_BUILDING):
                return  # A later map has taken its place.
            if self._picture and title:  # The old picture would be wrong, so it catches up without showing progress.
                self.draw(title="")
            else:
                self._clear(is_cancelled=True)

        self._jobs.start(title, work, self._show_picture, on_cancel=cancelled, lane=_BUILDING, queue=_QUEUE)
        if self.is_cancelled:
            self._clear()

    def set_view(self, view: QRectF, cell: float) -> None:
        if (view, cell) != (self._view, self._cell):
            self._view, self._cell = view, cell
            if self._picture and not self.is_sharp:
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
        if not (picture := self._picture):
            return
        painter.fillRect(self._view.toAlignedRect(), QColor(behind if is_dark(behind) else picture.scene.paper))
        for sheet in picture.sheets:
            sheet.cache.draw(painter, self._visible, self._cell)
        if self._outlines and picture.scene.town_view:
            self._outlines.draw(painter, self._cell)

    def paint_labels(self, painter: QPainter) -> None:
        """Paints the lettering again over the outlines, which then show through it only faintly."""
        if self._picture:
            with restoring(painter):
                painter.setOpacity(_LABEL_OPACITY)
                self._picture.lettering.cache.draw(painter, self._visible, self._cell)

    def _clear(self, *, is_cancelled: bool = False) -> None:
        self.is_cancelled = is_cancelled
        self._picture = self._patched_to = self._outlines = None
        self.changed.emit()

    def _render_next(self) -> None:
        """Starts on the first that is missing: what is in view, the outlines, and the overviews."""
        if not (picture := self._picture) or self._pending:
            return
        from app.zones.canvas import renderings

        start = partial(self._jobs.start, "", lane=_RENDERING, queue=_QUEUE)
        if sheet := self._blurred_sheet():
            start(partial(sheet.render_view, self._view, self._cell), partial(self._show_detail, sheet))
        elif self._lacks_outlines and (detail := picture.ground.cache.detail):
            work = partial(renderings.outlines, picture.scene, detail, self._outlined, self._ratio)
            start(work, partial(self._show_outlines, self._outlined))
        elif sheet := next((each for each in picture.sheets if not each.cache.overview), None):
            start(sheet.render_overview, partial(self._show_overview, sheet))

    def _show_picture(self, picture: Picture) -> None:
        if not self._picture or picture.ground is not self._picture.ground:
            self._outlines_are_of = ()
        self._picture, self._pending, self._patched_to = picture, None, None
        self.changed.emit()
        self._render_next()

    def _show_patched(self, zone_map: ZoneMap, detail: Rendering | None) -> None:
        if detail and self._picture:
            self._picture.ground.set_detail(detail)
            self._patched_to = zone_map
            self.changed.emit()
        self.draw("" if detail else _DRAWING)

    def _show_detail(self, sheet: Sheet, detail: Rendering) -> None:
        sheet.set_detail(detail)
        self._outlines_are_of = ()
        self.changed.emit()
        self._render_next()

    def _show_outlines(self, zones: Outlined, outlines: Rendering) -> None:
        if zones == self._outlined:
            self._outlines, self._outlines_are_of = outlines, zones
            self.changed.emit()
        self._render_next()

    def _show_overview(self, sheet: Sheet, overview: Rendering) -> None:
        sheet.cache.overview = overview
        self.changed.emit()
        self._render_next()
