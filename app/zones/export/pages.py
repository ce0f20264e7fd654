"""A map on paper: on one page or tiled over many, and then the game master's key."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.painting.legend import LegendEntry, legend_height, paint_legend
from app.painting.pages import MM, Pages, joined, paper_dots, usual_paper
from app.painting.state import restoring
from app.painting.text import SOFT_INK, draw_paragraph, draw_text, pixel_font
from app.zones.export.key_pages import key_pages
from app.zones.export.picture import MapPicture
from app.zones.export.plots_picture import PlotsPicture
from app.zones.export.request import GAME_MASTER, MAX_PLOT_MM, MIN_PLOT_MM, MapExport
from app.zones.export.scene_picture import ScenePicture
from app.zones.export.tiled_pages import MARGIN, tiled_pages
from app.zones.pictures.dots import in_dots
from engine.errors import GroundplanError
from engine.progress import Progress, no_progress, portion
from engine.seeds import shown_seed
from engine.zones.summary import describe_map
from engine.zones.zone_map import ZoneMap

_ORIGIN_HEIGHT = 5 * MM
_SUMMARY_HEIGHT = 14 * MM


def map_pages(export: MapExport, progress: Progress = no_progress) -> Pages:
    export = export.with_secrets() if export.are_pages_private else export
    options = export.options
    if options.plot_mm is not None and not MIN_PLOT_MM <= options.plot_mm <= MAX_PLOT_MM:
        raise GroundplanError(f"The plot size is {options.plot_mm:g} mm. Make it {MIN_PLOT_MM} to {MAX_PLOT_MM} mm.")
    paper, has_key = options.paper or usual_paper(), options.edition == GAME_MASTER
    picture: MapPicture
    if export.is_plots:
        picture = PlotsPicture.for_paper(export)
    else:
        picture = ScenePicture(export, portion(progress, 0, 0.8), is_numbered=has_key)
    if options.plot_mm is None:
        pages = Pages(export.title, paper, 1, partial(_paint_one_page, export, picture, paper))
    else:
        pages = tiled_pages(picture, export.title, paper, options.plot_mm)
    return joined(pages, key_pages(export.zone_map, paper, portion(progress, 0.8, 1))) if has_key else pages


def _paint_one_page(export: MapExport, picture: MapPicture, paper: str, painter: QPainter, _page: int) -> None:
    dots = paper_dots(paper)
    room = QRectF(MARGIN, MARGIN, dots.width() - 2 * MARGIN, dots.height() - 2 * MARGIN)
    if isinstance(picture, PlotsPicture):
        _paint_plots_page(painter, export, picture, room)
    else:
        _paint_scene_page(painter, export, picture, room)


def _paint_plots_page(painter: QPainter, export: MapExport, picture: PlotsPicture, room: QRectF) -> None:
    left, width, font = room.left(), room.width(), pixel_font(3.2 * MM)
    has_figures, legend = export.options.edition is None, picture.art.legend(picture.look)
    draw_text(painter, QRectF(left, room.top(), width, 9 * MM), export.title, pixel_font(6 * MM, bold=True))
    if has_figures:
        origin = QRectF(left, room.top() + 9 * MM, width, _ORIGIN_HEIGHT)
        draw_text(painter, origin, _origin(export.zone_map), font, SOFT_INK)
    else:
        names = export.zone_map.types_by_name()
        legend = [LegendEntry(name, entry.paint_swatch) for name, entry in zip(names, legend, strict=True)]
    legend = legend if export.has_legend(is_page=True) else []
    below = legend_height(legend, font, width) + 8 * MM + _SUMMARY_HEIGHT
    bottom = _paint_fitted(painter, picture, room.adjusted(0, 17 * MM, 0, -below), is_centred=False)
    paint_legend(painter, QRectF(left, bottom + 5 * MM, width, below), legend, font)
    if has_figures:
        summary = QRectF(left, bottom + below - _SUMMARY_HEIGHT, width, _SUMMARY_HEIGHT)
        draw_paragraph(painter, summary, describe_map(export.zone_map), font, SOFT_INK)


def _paint_scene_page(painter: QPainter, export: MapExport, picture: MapPicture, room: QRectF) -> None:
    """The picture has a title and a legend of its own."""
    if export.options.edition:
        _paint_fitted(painter, picture, room, is_centred=True)
        return
    below, font = 3 * MM + _ORIGIN_HEIGHT + _SUMMARY_HEIGHT, pixel_font(3.2 * MM)
    top = _paint_fitted(painter, picture, room.adjusted(0, 0, 0, -below), is_centred=False) + 3 * MM
    origin = QRectF(room.left(), top, room.width(), _ORIGIN_HEIGHT)
    draw_text(painter, origin, _origin(export.zone_map), font, SOFT_INK)
    summary = QRectF(room.left(), origin.bottom(), room.width(), _SUMMARY_HEIGHT)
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


def _origin(zone_map: ZoneMap) -> str:
    return f"Seed {shown_seed(zone_map.seed)}" + (", edited by hand" if zone_map.edited else "")
