"""Paints plots too small to show their shape: each grain of the picture takes the zone under its centre."""

from math import ceil, floor

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor, QImage, QPainter, qRgba

from app.painting.state import restoring
from app.zones.pictures.art import MapArt, PlotOptions
from app.zones.pictures.dots import clip_to_hexagon
from app.zones.pictures.patterns import pattern_tile
from engine.zones.grid.zone_ids import Grid, Indices, Mask, PlotBlock, only_these

Pixels = NDArray[np.uint32]  # 0xAARRGGBB

# In plots narrower than this many grains, a full border would hide the plot itself, so it only shades it.
_SMALLEST_WITH_FULL_BORDERS = 3
# What a border adds to red, green and blue on a dark zone, where darkening would not show.
_LIFT_ON_DARK = np.uint32(qRgba(96, 96, 96, 0))
_OPAQUE = np.uint32(qRgba(0, 0, 0, 255))
_BAND_ROWS = 128


def _sample(
    art: MapArt, block: PlotBlock, cell: float, options: PlotOptions, spare: int = 0
) -> tuple[Grid, Indices, Indices]:
    def grains(start: float, end: float) -> Indices:
        """The grains' indices, with one more before them to find borders by, and `spare` more at both ends."""
        return np.arange(floor(start * cell / options.grain) - 1 - spare, ceil(end * cell / options.grain) + spare)

    bounds = art.shape.bounds(block)
    xs, ys = grains(bounds.left, bounds.right), grains(bounds.top, bounds.bottom)
    return art.shape.sampled(art.grid, (xs + 0.5) * options.grain / cell, (ys + 0.5) * options.grain / cell), xs, ys


def paint_outlines(painter: QPainter, art: MapArt, block: PlotBlock, cell: float, options: PlotOptions) -> None:
    """Only the outlines of the selected and locked zones, to lie over another picture."""
    if options.outlined and block.cut_from(art.grid).size:
        around, xs, ys = _sample(art, block, cell, options, spare=1)
        # Off the map there is no zone, so that an outline closes along its edge.
        around = around * art.shape.covers((xs + 0.5) * options.grain / cell, (ys + 0.5) * options.grain / cell)
        pixels = np.zeros((len(ys) - 1, len(xs) - 1), np.uint32)
        _add_outlines(pixels, around, options)
        _draw(painter, pixels, int(xs[1]), int(ys[1]), options, QImage.Format.Format_ARGB32_Premultiplied)


def paint_samples(painter: QPainter, art: MapArt, block: PlotBlock, cell: float, options: PlotOptions) -> None:
    around, xs, ys = _sample(art, block, cell, options)
    ids, xs, ys = around[1:, 1:], xs[1:], ys[1:]
    pixels = _patterns(art, ids, xs, ys, options) if options.patterns else _colours(art, ids, options)
    if options.borders:
        is_faint = cell < _SMALLEST_WITH_FULL_BORDERS * options.grain
        _shade_borders(pixels, art, ids, _borders(around), is_faint=is_faint)
    _add_outlines(pixels, around, options)
    with restoring(painter):
        clip_to_hexagon(painter, art.shape, cell)
        _draw(painter, pixels, int(xs[0]), int(ys[0]), options, QImage.Format.Format_RGB32)


def _add_outlines(pixels: Pixels, around: Grid, options: PlotOptions) -> None:
    for colour, zone_ids in options.outlined:
        pixels[_thickened(_borders(only_these(zone_ids).take(around)))] = QColor(colour).rgb()


def _colours(art: MapArt, ids: Grid, options: PlotOptions) -> Pixels:
    colours = np.array([QColor(colour).rgb() for colour in (options.paper, *art.colours)], np.uint32)
    return colours[art.type_numbers].take(ids)


def _patterns(art: MapArt, ids: Grid, xs: Indices, ys: Indices, options: PlotOptions) -> Pixels:
    period = max(4, options.pattern_period(1) // options.grain)
    side = 2 * period
    tiles = [np.full(side * side, QColor(options.paper).rgb(), np.uint32)]
    tiles += [np.frombuffer(pattern_tile(*entry, period).constBits(), np.uint32) for entry in enumerate(art.colours)]
    # With the tiles laid end to end, a grain's pixel is at its type's tile, plus its row, plus its column.
    places = (art.type_numbers.astype(np.intp) * side * side).take(ids)
    places += (ys % side * side)[:, None]
    places += xs % side
    return np.concatenate(tiles).take(places)


def _borders(around: Grid) -> Mask:
    """The grains whose zone differs from that above them or to their left."""
    differs: Mask = (around[1:, 1:] != around[:-1, 1:]) | (around[1:, 1:] != around[1:, :-1])
    return differs


def _thickened(borders: Mask) -> Mask:
    """With the grains on their other side."""
    borders[:-1] |= borders[1:]
    borders[:, :-1] |= borders[:, 1:]
    return borders


def _shade_borders(pixels: Pixels, art: MapArt, ids: Grid, borders: Mask, *, is_faint: bool) -> None:
    """Darken them to a half, or to five eighths if faint."""
    places, flat = np.flatnonzero(borders), pixels.reshape(-1)
    # A byte for each of alpha, red, green and blue. The picture is opaque, so alpha is set again at the end.
    channels = flat[places].view(np.uint8)
    channels //= 2
    if is_faint:
        channels += channels // 4
    shaded = channels.view(np.uint32)
    if art.is_dark.any():
        shaded += art.is_dark[ids[borders]] * _LIFT_ON_DARK
    flat[places] = shaded | _OPAQUE


def _draw(painter: QPainter, pixels: Pixels, left: int, top: int, options: PlotOptions, kind: QImage.Format) -> None:
    height, width = pixels.shape
    image = QImage(pixels.reshape(-1).data, width, height, kind)
    with restoring(painter):
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(options.grain, options.grain)
        if options.is_paper:
            # Qt holds up other threads while it compresses an image, so paper gets bands. They overlap to hide seams.
            for row in range(0, height, _BAND_ROWS):
                painter.drawImage(left, top + row, image.copy(0, row, width, min(_BAND_ROWS + 1, height - row)))
        else:
            painter.drawImage(left, top, image)
