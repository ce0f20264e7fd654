"""Paints a scene with Qt, for the screen, pictures and paper."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from app.painting.state import restoring
from app.painting.text import pixel_font, text_width
from app.zones.pictures.dots import in_dots
from app.zones.pictures.scene_font import FONT_PIXELS, measure, scene_font
from app.zones.pictures.scene_paths import figure_paths, simplified
from engine.progress import Progress, no_progress, portion
from engine.zones.drawing.build_scene import build_scene
from engine.zones.drawing.scene import Figure, Scene, Stroke
from engine.zones.drawing.text import HALO, Text
from engine.zones.town.geometry import heading
from engine.zones.zone_map import ZoneMap

_STEPS_A_UNIT = 400
_PATCHES_ACROSS = 30
_SMALLEST_PATCH = 8  # of the town's units
_ROUND = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
_SMALLEST_TEXT = 3.5  # dots
# Small text gets its halo far sooner from copies of itself, stamped all round, than from a stroke.
_LARGEST_STAMPED_HALO = 20
_STAMPS = np.concatenate(
    [heading(np.arange(count) / count) * reach * HALO * FONT_PIXELS for count, reach in ((10, 0.46), (4, 0.22))]
).tolist()


class _Paths:
    def __init__(self, figure: Figure, patch: float, step: float) -> None:
        self.colour = QColor(figure.colour)
        self.colour.setAlphaF(figure.opacity)
        self.pen = None
        if isinstance(figure, Stroke):
            self.pen = QPen(self.colour, figure.width / step, *_ROUND)
            if figure.dashes:
                self.pen.setDashPattern(list(figure.dashes))
        self.paths = list(figure_paths(figure, patch / step, step))
        reach = np.array([-1, -1, 1, 1]) * (self.pen.widthF() if self.pen else 0)
        self.bounds = np.reshape([path.controlPointRect().getCoords() for path in self.paths], (-1, 4)) + reach
        self.bounds *= step
        self._step = step

    def paint(self, painter: QPainter, part: QRectF) -> None:
        left, top, right, bottom = self.bounds.T
        in_sight = (left < part.right()) & (right > part.left()) & (top < part.bottom()) & (bottom > part.top())
        painter.setPen(self.pen or QPen(Qt.PenStyle.NoPen))
        painter.setBrush(Qt.BrushStyle.NoBrush if self.pen else self.colour)
        with restoring(painter):
            painter.scale(self._step, self._step)
            for place in np.flatnonzero(in_sight).tolist():
                painter.drawPath(self.paths[place])


class SceneArt:
    """One thread at a time may paint it: Qt's paths work things out when first drawn."""

    def __init__(self, scene: Scene, progress: Progress = no_progress) -> None:
        self.scene = scene
        self.frame = in_dots(scene.frame, 1)
        unit = scene.plan.terrain.unit if scene.plan else 1
        patch = max(_SMALLEST_PATCH * unit, max(scene.frame.width, scene.frame.height) / _PATCHES_ACROSS)
        self._steps: list[_Paths | Text] = []
        for done, layer in enumerate(scene.layers):
            progress(done / len(scene.layers))
            self._steps += [*(_Paths(figure, patch, unit / _STEPS_A_UNIT) for figure in layer.figures), *layer.texts]

    @classmethod
    def of(cls, zone_map: ZoneMap, progress: Progress = no_progress) -> "SceneArt":
        return cls(build_scene(zone_map, measure, None, portion(progress, 0, 0.85)), portion(progress, 0.85, 1))

    def paint(self, painter: QPainter, part: QRectF, cell: float, progress: Progress = no_progress) -> None:
        """A plot is `cell` dots across, from the origin. `part` is what to cover, in plots."""
        with restoring(painter):
            painter.scale(cell, cell)
            painter.setClipRect(self.frame, Qt.ClipOperation.IntersectClip)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for done, step in enumerate(self._steps):
                progress(done / len(self._steps))
                if isinstance(step, _Paths):
                    step.paint(painter, part)
                elif step.size * cell >= _SMALLEST_TEXT and part.intersects(in_dots(step.box, 1)):
                    paint_text(painter, step)


def paint_text(painter: QPainter, text: Text) -> None:
    scale, font = text.size / FONT_PIXELS, pixel_font(FONT_PIXELS) if text.is_plain else scene_font(text.is_italic)
    for line, baseline in zip(text.lines, text.baselines(), strict=True):
        with restoring(painter):
            painter.translate(text.middle[0] - text_width(line, font) * scale / 2, baseline)
            painter.scale(scale, scale)
            painter.setFont(font)
            if text.halo:
                _paint_halo(painter, line, QColor(text.halo))
            painter.setPen(QColor(text.colour))
            painter.drawText(QPointF(), line)


def _paint_halo(painter: QPainter, line: str, colour: QColor) -> None:
    is_raster = isinstance(painter.device(), QImage)
    if is_raster and painter.transform().m11() * FONT_PIXELS < _LARGEST_STAMPED_HALO:
        painter.setPen(colour)
        for x, y in _STAMPS:
            painter.drawText(QPointF(x, y), line)
    else:
        outline = QPainterPath()
        outline.addText(QPointF(), painter.font(), line)
        painter.strokePath(simplified(outline, 0.025 * FONT_PIXELS), QPen(colour, HALO * FONT_PIXELS, *_ROUND))
