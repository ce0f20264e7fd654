"""Paints a scene's text with Qt, level or along a curve. It stays text in a PDF."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QGlyphRun,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QRawFont,
    QTextLayout,
    QTransform,
)

from app.painting.state import restoring
from app.painting.text import pixel_font, text_width
from app.zones.pictures.paths import LINE_TO, MOVE_TO, path_through, points_of
from app.zones.pictures.scene_font import FONT_PIXELS, scene_font
from engine.zones.drawing.geometry import as_shapes, direction_along, heading, point_along
from engine.zones.drawing.text import BASELINE, HALO, Text

_ROUND = Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
# Small text gets its halo far sooner from copies of itself, stamped all round, than from a stroke.
_LARGEST_STAMPED_HALO = 20
_STAMPS = np.concatenate(
    [heading(np.arange(count) / count) * reach * HALO * FONT_PIXELS for count, reach in ((10, 0.46), (4, 0.22))]
).tolist()

_rough_outlines: dict[tuple[str, str, int, int], QPainterPath] = {}


def paint_text(painter: QPainter, text: Text) -> None:
    scale = text.size / FONT_PIXELS
    font = pixel_font(FONT_PIXELS, bold=True) if text.is_plain else scene_font(text.is_italic, is_sans=text.is_sans)
    if text.is_capitals:  # Their thin strokes would be lost among the roofs.
        font.setBold(True)
    if text.spacing:
        font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, text.spacing * FONT_PIXELS)
    if text.curve:
        _paint_curved(painter, text, font)
        return
    for line, baseline in zip(text.shown_lines, text.baselines(), strict=True):
        layout = _laid_out(line, font)
        with restoring(painter):
            width = text_width(line, font) - font.letterSpacing() * bool(text.spacing)
            painter.translate(text.middle[0] - width * scale / 2, baseline)
            painter.scale(scale, scale)
            if text.halo:
                _paint_halo(painter, layout, QColor(text.halo))
            painter.setPen(QColor(text.colour))
            layout.draw(painter, QPointF())


def paint_numbers(painter: QPainter, texts: Sequence[Text]) -> None:
    """Plain numbers of one length, size and colour. Thousands go far quicker as one run of glyphs."""
    if not texts:
        return
    first, font = texts[0], QRawFont.fromFont(pixel_font(FONT_PIXELS, bold=True))
    glyphs, scale, count = font.glyphIndexesForString("0123456789"), first.size / FONT_PIXELS, len(first.lines[0])
    advance = font.advancesForGlyphIndexes(glyphs)[0].x()
    narrow_scale = min(scale, first.box.width / (count * advance))  # Some systems' digits are too wide for the box.
    middles = (np.array([text.middle for text in texts]) - first.middle) / (narrow_scale, scale)
    xs, ys = middles[:, :1] + (np.arange(count) - count / 2) * advance, middles[:, 1].repeat(count)
    run = QGlyphRun()
    run.setRawFont(font)
    run.setGlyphIndexes([glyphs[int(digit)] for text in texts for digit in text.lines[0]])
    run.setPositions(list(map(QPointF, xs.ravel().tolist(), ys.tolist())))
    with restoring(painter):
        painter.translate(first.middle[0], first.baselines()[0])
        painter.scale(narrow_scale, scale)
        painter.setPen(QColor(first.colour))
        painter.drawGlyphRun(QPointF(), run)


def _laid_out(words: str, font: QFont) -> QTextLayout:
    """One line, whose baseline is at 0. QPainter.drawText would multiply the letter spacing by a printer's DPI."""
    layout = QTextLayout(words, font)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    line.setPosition(QPointF(0, -line.ascent()))
    return layout


def _paint_curved(painter: QPainter, text: Text, font: QFont) -> None:
    scale = text.size / FONT_PIXELS
    glyphs = list(_glyphs_along(shapely.LineString(np.subtract(text.curve, text.middle) / scale), text, font))
    with restoring(painter):
        painter.translate(*text.middle)
        painter.scale(scale, scale)
        if text.halo:
            outline = QPainterPath()
            for glyph, place in glyphs:
                outline.addPath(place.map(_rough_outline(glyph.rawFont(), glyph.glyphIndexes()[0])))
            _stroke_halo(painter, outline, QColor(text.halo))
        painter.setPen(QColor(text.colour))
        for glyph, place in glyphs:
            with restoring(painter):
                painter.setTransform(place, True)
                painter.drawGlyphRun(QPointF(), glyph)


def _glyphs_along(curve: shapely.LineString, text: Text, font: QFont) -> Iterator[tuple[QGlyphRun, QTransform]]:
    """The line is shaped whole and then bent, so that kerning, accents and joined scripts stay right."""
    layout = _laid_out(text.shown_lines[0], font)
    start = (curve.length - layout.lineAt(0).naturalTextWidth() + text.spacing * FONT_PIXELS) / 2
    for run in layout.glyphRuns():
        indexes, positions = run.glyphIndexes(), run.positions()
        halves = np.array([advance.x() / 2 for advance in run.rawFont().advancesForGlyphIndexes(indexes)])
        distances = start + halves + [position.x() for position in positions]
        points, ways = point_along(curve, distances), direction_along(curve, distances, 0.6 * FONT_PIXELS)
        for index, position, half, (x, y), (cos, sin) in zip(indexes, positions, halves, points, ways, strict=True):
            glyph = QGlyphRun()
            glyph.setRawFont(run.rawFont())
            glyph.setGlyphIndexes([index])
            glyph.setPositions([QPointF()])
            drop = position.y() + BASELINE * FONT_PIXELS
            yield glyph, QTransform(cos, sin, -sin, cos, x, y).translate(-half, drop)


def _paint_halo(painter: QPainter, layout: QTextLayout, colour: QColor) -> None:
    is_raster = isinstance(painter.device(), QImage)
    if is_raster and painter.transform().m11() * FONT_PIXELS < _LARGEST_STAMPED_HALO:
        painter.setPen(colour)
        for x, y in _STAMPS:
            layout.draw(painter, QPointF(x, y))
    else:
        outline = QPainterPath()
        for run in layout.glyphRuns():
            for index, position in zip(run.glyphIndexes(), run.positions(), strict=True):
                outline.addPath(_rough_outline(run.rawFont(), index).translated(position))
        _stroke_halo(painter, outline, colour)


def _stroke_halo(painter: QPainter, outline: QPainterPath, colour: QColor) -> None:
    painter.strokePath(outline, QPen(colour, HALO * FONT_PIXELS, *_ROUND))


def _rough_outline(font: QRawFont, glyph: int) -> QPainterPath:
    """A letter's outline has dozens of curves, far more than its halo needs."""
    key = font.familyName(), font.styleName(), font.weight(), glyph
    if key not in _rough_outlines:
        points, kinds = points_of(font.pathForGlyph(glyph))
        # Each point twice, since a line needs two.
        numbers = (np.cumsum(kinds == MOVE_TO) - 1).repeat(2)
        rings = shapely.linestrings(points.repeat(2, axis=0), indices=numbers) if len(points) else as_shapes()
        simple = shapely.simplify(rings, 0.04 * FONT_PIXELS, preserve_topology=False)
        points, owners = shapely.get_coordinates(simple, return_index=True)
        _rough_outlines[key] = path_through(points, np.where(np.diff(owners, prepend=-1) == 0, LINE_TO, MOVE_TO))
    return _rough_outlines[key]
