"""A map as pages, for a PDF or a printer: on one page or tiled over many, and then any pages of its key."""

import threading
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.painting.legend import legend_height, paint_legend
from app.painting.pages import MM, Pages, joined, paper_dots, pdf_bytes, usual_paper
from app.painting.state import restoring
from app.painting.text import SOFT_INK, draw_paragraph, draw_text, pixel_font
from app.painting.tiling import MARGIN
from app.zones.export.battle_picture import BattlePicture
from app.zones.export.key_pages import ShortKey, key_pages
from app.zones.export.pdf_subprocess import paint_in_subprocess
from app.zones.export.pdf_tiles import Tiling, mat_tiling, page_tiles, tiled_pages
from app.zones.export.picture import MapPicture
from app.zones.export.request import GAME_MASTER, INCH_MM, MAX_PLOT_MM, MIN_PLOT_MM, MapExport
from app.zones.export.scene_picture import ScenePicture
from app.zones.export.styles import picture_class
from app.zones.pictures.dots import in_dots
from engine.errors import GroundplanError
from engine.files.writing import write_bytes
from engine.progress import Progress, no_progress, portion
from engine.seeds import shown_seed
from engine.zones.summary import describe_map
from engine.zones.zone_map import ZoneMap

_SEED_HEIGHT = 5 * MM
_SUMMARY_HEIGHT = 14 * MM
_STATISTICS_HEIGHT = 3 * MM + _SEED_HEIGHT + _SUMMARY_HEIGHT


def write_map_pdf(export: MapExport, path: Path, progress: Progress) -> None:
    paint = partial(_map_pdf, export)
    # A command works on the main thread, and has no window to hold up.
    has_window = threading.current_thread() is not threading.main_thread()
    is_slow = picture_class(export).is_slow_as_pdf
    write_bytes(path, paint_in_subprocess(paint, progress) if has_window and is_slow else paint(progress))


def _map_pdf(export: MapExport, progress: Progress) -> bytes:
    return pdf_bytes(map_pages(export, portion(progress, 0, 0.4)), portion(progress, 0.4, 1))


def map_pages(export: MapExport, progress: Progress = no_progress) -> Pages:
    if export.options.area:
        return mat_pages(export, BattlePicture(export, progress))
    export = export.with_secrets() if export.are_pages_private else export
    options = export.options
    _check_plot_size(options.plot_mm)
    paper = options.paper or usual_paper()
    dots = paper_dots(paper)
    room = QRectF(MARGIN, MARGIN, dots.width() - 2 * MARGIN, dots.height() - 2 * MARGIN)
    key = ShortKey(export, room.width())
    below = key.height if options.edition else _STATISTICS_HEIGHT
    page_shape = None if options.plot_mm else (room.height() - below) / room.width()
    picture = picture_class(export).for_paper(export, portion(progress, 0, 0.8), page_shape)
    if options.plot_mm is None:
        pages = Pages(export.title, paper, 1, partial(_paint_one_page, export, picture, key, room))
    else:
        tiling = Tiling(page_tiles(picture, paper, options.plot_mm))
        pages = tiled_pages(picture, tiling, export.title, paper, options.plot_mm, _warning(export))
    if options.edition == GAME_MASTER or key.is_too_long:
        texts = picture.scene.texts if isinstance(picture, ScenePicture) else []
        return joined(pages, key_pages(export, texts, paper, portion(progress, 0.8, 1)))
    return pages


def mat_pages(export: MapExport, picture: BattlePicture) -> Pages:
    """A battle map, at an inch a square unless another size was asked for."""
    options = export.options
    _check_plot_size(options.plot_mm)
    paper, square_mm = options.paper or usual_paper(), options.plot_mm or INCH_MM
    return tiled_pages(picture, mat_tiling(picture, paper, square_mm), export.title, paper, square_mm, _warning(export))


def _check_plot_size(plot_mm: float | None) -> None:
    if plot_mm is not None and not MIN_PLOT_MM <= plot_mm <= MAX_PLOT_MM:
        raise GroundplanError(f"The plot size is {plot_mm:g} mm. Make it {MIN_PLOT_MM} to {MAX_PLOT_MM} mm.")


def _warning(export: MapExport) -> str:
    """For pages that have secrets, but look just like those for the players."""
    options = export.options
    looks_public = options.edition or options.plot_mm or options.area
    return "Game master’s copy, with secrets" if options.secrets and looks_public else ""


def _paint_one_page(
    export: MapExport, picture: MapPicture, key: ShortKey, room: QRectF, painter: QPainter, _page: int
) -> None:
    above = QRectF(room.left(), room.top() - 5 * MM, room.width(), 5 * MM)
    draw_text(painter, above, _warning(export), pixel_font(2.8 * MM), SOFT_INK)
    if not picture.has_own_title:
        _paint_with_title(painter, export, picture, room)
    elif export.options.edition:
        key.paint(
            painter, room.left(), _paint_fitted(painter, picture, room.adjusted(0, 0, 0, -key.height), is_centred=True)
        )
    else:
        bottom = _paint_fitted(painter, picture, room.adjusted(0, 0, 0, -_STATISTICS_HEIGHT), is_centred=False)
        _paint_statistics(painter, export.zone_map, room, bottom)


def _paint_with_title(painter: QPainter, export: MapExport, picture: MapPicture, room: QRectF) -> None:
    left, width, font = room.left(), room.width(), pixel_font(3.2 * MM)
    has_statistics = export.options.edition is None
    draw_text(painter, QRectF(left, room.top(), width, 9 * MM), export.title, pixel_font(6 * MM, bold=True))
    legend = picture.page_legend(has_totals=has_statistics) if export.has_legend(is_page=True) else []
    below = 5 * MM + legend_height(legend, font, width)
    for_picture = room.adjusted(0, 12 * MM, 0, -below - _STATISTICS_HEIGHT)
    bottom = _paint_fitted(painter, picture, for_picture, is_centred=False)
    paint_legend(painter, QRectF(left, bottom + 5 * MM, width, below), legend, font)
    if has_statistics:
        _paint_statistics(painter, export.zone_map, room, bottom + below)


def _paint_statistics(painter: QPainter, zone_map: ZoneMap, room: QRectF, top: float) -> None:
    font, seed_box = pixel_font(3.2 * MM), QRectF(room.left(), top + 3 * MM, room.width(), _SEED_HEIGHT)
    seed = f"Seed {shown_seed(zone_map.seed)}" + (", edited by hand" if zone_map.edited else "")
    draw_text(painter, seed_box, seed, font, SOFT_INK)
    summary = QRectF(room.left(), seed_box.bottom(), room.width(), _SUMMARY_HEIGHT)
    draw_paragraph(painter, summary, describe_map(zone_map), font, SOFT_INK)


def _paint_fitted(painter: QPainter, picture: MapPicture, room: QRectF, *, is_centred: bool) -> float:
    """As large as fits, at the top of the room or in its middle. Returns where it ends."""
    cell = min(room.width() / picture.frame.width, room.height() / picture.frame.height)
    frame = in_dots(picture.frame, cell)
    top = room.top() + ((room.height() - frame.height()) / 2 if is_centred else 0)
    with restoring(painter):
        painter.translate(room.left() + (room.width() - frame.width()) / 2 - frame.left(), top - frame.top())
        picture.paint(painter, picture.frame, cell)
        painter.setPen(QPen(QColor(SOFT_INK), 0.2 * MM))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(frame)
    return top + frame.height()
