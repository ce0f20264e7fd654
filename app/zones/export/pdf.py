"""A map as pages, for a PDF or a printer: on one page or tiled over many, and then any pages of its key."""

import multiprocessing
import threading
from collections.abc import Callable
from functools import cache, partial
from math import ceil
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.painting.headless import start_painting
from app.painting.legend import legend_height, paint_legend
from app.painting.pages import MM, Pages, joined, paper_dots, pdf_bytes, usual_paper
from app.painting.state import restoring
from app.painting.text import INK, SOFT_INK, draw_paragraph, draw_text, pixel_font
from app.zones.export.key_pages import ShortKey, key_pages
from app.zones.export.picture import MapPicture
from app.zones.export.request import GAME_MASTER, MAX_PLOT_MM, MIN_PLOT_MM, MapExport
from app.zones.export.styles import picture_class
from app.zones.pictures.dots import in_dots
from engine.errors import GroundplanError
from engine.files.writing import write_bytes
from engine.progress import Progress, no_progress, portion
from engine.seeds import shown_seed
from engine.zones.grid.shape import Rectangle
from engine.zones.summary import describe_map
from engine.zones.zone_map import ZoneMap

_POLL_SECONDS = 0.05
_MARGIN = 10 * MM

# A map on one page
_SEED_HEIGHT = 5 * MM
_SUMMARY_HEIGHT = 14 * MM
_STATISTICS_HEIGHT = 3 * MM + _SEED_HEIGHT + _SUMMARY_HEIGHT

# Tiled pages
MAX_PAGES = 200
_FOOTER = 5 * MM
_CUT_MARK = 4 * MM

_PagePlace = tuple[int, int]  # the row and column of a page among the pages


def write_map_pdf(export: MapExport, path: Path, progress: Progress) -> None:
    paint = partial(_map_pdf, export)
    # A command works on the main thread, and has no window to hold up.
    has_window = threading.current_thread() is not threading.main_thread()
    is_slow = picture_class(export).is_slow_as_pdf
    write_bytes(path, _paint_in_subprocess(paint, progress) if has_window and is_slow else paint(progress))


def _map_pdf(export: MapExport, progress: Progress) -> bytes:
    return pdf_bytes(map_pages(export, portion(progress, 0, 0.4)), portion(progress, 0.4, 1))


def map_pages(export: MapExport, progress: Progress = no_progress) -> Pages:
    export = export.with_secrets() if export.are_pages_private else export
    options = export.options
    if options.plot_mm is not None and not MIN_PLOT_MM <= options.plot_mm <= MAX_PLOT_MM:
        raise GroundplanError(f"The plot size is {options.plot_mm:g} mm. Make it {MIN_PLOT_MM} to {MAX_PLOT_MM} mm.")
    paper = options.paper or usual_paper()
    dots = paper_dots(paper)
    room = QRectF(_MARGIN, _MARGIN, dots.width() - 2 * _MARGIN, dots.height() - 2 * _MARGIN)
    key = ShortKey(export, room.width())
    below = key.height if options.edition else _STATISTICS_HEIGHT
    page_shape = None if options.plot_mm else (room.height() - below) / room.width()
    picture = picture_class(export).for_paper(export, portion(progress, 0, 0.8), page_shape)
    if options.plot_mm is None:
        pages = Pages(export.title, paper, 1, partial(_paint_one_page, export, picture, key, room))
    else:
        pages = _tiled_pages(picture, export.title, paper, options.plot_mm)
    if options.edition == GAME_MASTER or key.is_too_long:
        return joined(pages, key_pages(export, paper, portion(progress, 0.8, 1)))
    return pages


def _paint_one_page(
    export: MapExport, picture: MapPicture, key: ShortKey, room: QRectF, painter: QPainter, _page: int
) -> None:
    if export.options.edition == GAME_MASTER:  # It looks just like the players' handout.
        above = QRectF(room.left(), room.top() - _FOOTER, room.width(), _FOOTER)
        draw_text(painter, above, "Game master’s copy, with secrets", pixel_font(2.8 * MM), SOFT_INK)
    if not picture.has_own_title:
        _paint_with_title(painter, export, picture, room)
    elif export.options.edition:
        key.paint(
            painter, room.left(), _paint_fitted(painter, picture, room.adjusted(0, 0, 0, -key.height), is_centred=True)
        )
    else:
        _paint_with_statistics(painter, export, picture, room)


def _paint_with_title(painter: QPainter, export: MapExport, picture: MapPicture, room: QRectF) -> None:
    left, width, font = room.left(), room.width(), pixel_font(3.2 * MM)
    has_statistics = export.options.edition is None
    draw_text(painter, QRectF(left, room.top(), width, 9 * MM), export.title, pixel_font(6 * MM, bold=True))
    if has_statistics:
        seed_box = QRectF(left, room.top() + 9 * MM, width, _SEED_HEIGHT)
        draw_text(painter, seed_box, _seed_line(export.zone_map), font, SOFT_INK)
    legend = picture.page_legend(has_totals=has_statistics) if export.has_legend(is_page=True) else []
    below = legend_height(legend, font, width) + 8 * MM + _SUMMARY_HEIGHT
    bottom = _paint_fitted(painter, picture, room.adjusted(0, 17 * MM, 0, -below), is_centred=False)
    paint_legend(painter, QRectF(left, bottom + 5 * MM, width, below), legend, font)
    if has_statistics:
        summary = QRectF(left, bottom + below - _SUMMARY_HEIGHT, width, _SUMMARY_HEIGHT)
        draw_paragraph(painter, summary, describe_map(export.zone_map), font, SOFT_INK)


def _paint_with_statistics(painter: QPainter, export: MapExport, picture: MapPicture, room: QRectF) -> None:
    font = pixel_font(3.2 * MM)
    top = _paint_fitted(painter, picture, room.adjusted(0, 0, 0, -_STATISTICS_HEIGHT), is_centred=False) + 3 * MM
    seed_box = QRectF(room.left(), top, room.width(), _SEED_HEIGHT)
    draw_text(painter, seed_box, _seed_line(export.zone_map), font, SOFT_INK)
    summary = QRectF(room.left(), seed_box.bottom(), room.width(), _SUMMARY_HEIGHT)
    draw_paragraph(painter, summary, describe_map(export.zone_map), font, SOFT_INK)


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


def _seed_line(zone_map: ZoneMap) -> str:
    return f"Seed {shown_seed(zone_map.seed)}" + (", edited by hand" if zone_map.edited else "")


class _Cuts(NamedTuple):
    """Where the map is cut into pages, in map coordinates: from before its first page to after its last."""

    xs: tuple[float, ...]
    ys: tuple[float, ...]


def _tiled_pages(picture: MapPicture, title: str, paper: str, plot_mm: float) -> Pages:
    """The picture at a real plot size, on pages to cut and join."""
    tiles = page_tiles(picture, paper, plot_mm)
    return Pages(title, paper, len(tiles), partial(_paint_tile, picture, title, tiles, plot_mm * MM))


def page_tiles(picture: MapPicture, paper: str, plot_mm: float) -> dict[_PagePlace, Rectangle]:
    """The part of the picture on each page that is not blank, in reading order."""
    # Many plot sizes are cut at the same places.
    used_pages = cache(lambda cuts: picture.pages_to_print(*cuts))
    xs, ys = cuts = _cuts(picture, paper, plot_mm)
    if (count := int(used_pages(cuts).sum())) > MAX_PAGES:
        raise _too_many_pages(count, plot_mm, lambda mm: used_pages(_cuts(picture, paper, mm)).sum() <= MAX_PAGES)
    if not count:
        raise GroundplanError("The map is empty, so every page would be blank. Print it on one page instead.")
    return {
        (row, column): Rectangle(xs[column], ys[row], xs[column + 1], ys[row + 1])
        for row, column in np.argwhere(used_pages(cuts)).tolist()
    }


def _cuts(picture: MapPicture, paper: str, plot_mm: float) -> _Cuts:
    dots, cell, shape = paper_dots(paper), plot_mm * MM, picture.shape
    room = (dots.width() - 2 * _MARGIN) / cell, (dots.height() - 2 * _MARGIN - _FOOTER) / cell
    across, down = shape.whole_plots_within(*room)
    content, frame = picture.content, picture.frame

    def cuts(start: float, length: float, step: float, end_of_map: float) -> tuple[float, ...]:
        return tuple(min(start + page * step, end_of_map) for page in range(ceil(length / step) + 1))

    return _Cuts(
        cuts(content.left, content.width, across, frame.right), cuts(content.top, content.height, down, frame.bottom)
    )


def _too_many_pages(count: int, plot_mm: float, fits: Callable[[int], object]) -> GroundplanError:
    fitting = next(filter(fits, range(ceil(plot_mm) - 1, MIN_PLOT_MM - 1, -1)), None)
    advice = f"Use plots of {fitting} mm, or larger paper." if fitting else "Use larger paper, or print it on one page."
    return GroundplanError(f"This would take {count:,} pages; the limit is {MAX_PAGES}. {advice}")


def _paint_tile(
    picture: MapPicture, title: str, tiles: dict[_PagePlace, Rectangle], cell: float, painter: QPainter, page: int
) -> None:
    (row, column), part = list(tiles.items())[page]
    frame = QRectF(_MARGIN, _MARGIN, part.width * cell, part.height * cell)
    with restoring(painter):
        painter.setClipRect(frame)
        painter.translate(_MARGIN - part.left * cell, _MARGIN - part.top * cell)
        picture.paint(painter, part, cell)
    _paint_cut_marks(painter, frame)
    numbers = {place: number for number, place in enumerate(tiles, 1)}
    sides = {
        "above": (row - 1, column),
        "left": (row, column - 1),
        "right": (row, column + 1),
        "below": (row + 1, column),
    }
    joins = ", ".join(f"{numbers[place]} {side}" for side, place in sides.items() if place in numbers)
    parts = [f"Page {page + 1} of {len(tiles)}", f"row {row + 1}, column {column + 1}", joins and f"joins {joins}"]
    footer = "  ·  ".join(filter(None, [*parts, f"plots of {cell / MM:.3g} mm at 100%", title]))
    box = QRectF(_MARGIN + 2 * MM, frame.bottom() + _CUT_MARK, paper_dots("A4").width() - 2 * _MARGIN, _FOOTER / 2)
    draw_text(painter, box, footer, pixel_font(2.8 * MM))


def _paint_cut_marks(painter: QPainter, frame: QRectF) -> None:
    """Short lines outside the corners and the middles of the sides, to cut along and to line pages up by."""
    painter.setPen(QPen(QColor(INK), 0.2 * MM))
    for x, outward_x in ((frame.left(), -1), (frame.center().x(), 0), (frame.right(), 1)):
        for y, outward_y in ((frame.top(), -1), (frame.center().y(), 0), (frame.bottom(), 1)):
            reach = _CUT_MARK if outward_x and outward_y else _CUT_MARK / 2
            for step_x, step_y in ((outward_x, 0), (0, outward_y)):
                if step_x or step_y:
                    painter.drawLine(QLineF(x, y, x + step_x * reach, y + step_y * reach))


def _paint_in_subprocess(paint: Callable[[Progress], bytes], progress: Progress) -> bytes:
    """Qt holds Python's lock while it compresses a page, which stops the window for seconds whichever thread does it.

    `paint` must be something that can be pickled. A cancel ends the process at once.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,), daemon=True)
    process.start()
    theirs.close()
    try:
        ours.send(paint)
        fraction = 0.0
        while True:
            progress(fraction)
            match ours.recv() if ours.poll(_POLL_SECONDS) else fraction:
                case bytes(data):
                    return data
                case str(refusal):
                    raise GroundplanError(refusal)
                case done:
                    fraction = done
    except (EOFError, ConnectionError):
        raise GroundplanError("The drawing stopped unexpectedly. Close other programs, and try again.") from None
    finally:
        process.kill()
        process.join()
        process.close()
        ours.close()


def _serve(connection: Connection) -> None:
    """Runs in the subprocess. It sends back fractions of progress, and then the bytes or a refusal's text."""
    try:
        start_painting()
        connection.send(connection.recv()(connection.send))
    except GroundplanError as error:
        connection.send(str(error))
