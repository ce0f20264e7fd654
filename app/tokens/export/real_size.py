"""A dealt board at real size, on pages to cut and join, and then a page that shows it whole with its legend."""

from math import ceil, prod

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from app.painting.pages import MM, Pages, joined, usual_paper
from app.painting.tiling import MARGIN, MAX_PAGES, PagePlace, page_room, pages_of_tiles
from app.tokens.export.blocks import height_of, paint_blocks
from app.tokens.export.poster import WIDTH, Poster
from app.tokens.export.request import DealExport
from app.tokens.export.sheet import sheet_pages
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.painter import BoardPainter
from app.tokens.pictures.places import BoardLayout, square
from engine.errors import GroundplanError
from engine.tokens.games.token_types import Noun

# A plot's corners, and the line around the coast, reach beyond its width.
_PLOT_REACH = 1.4


def deal_pages(export: DealExport) -> Pages:
    return sheet_pages(export) if export.space_mm is None else _real_size_pages(export, export.space_mm)


def space_noun(layout: BoardLayout) -> Noun:
    """What the user measures. A hex is measured from flat to flat."""
    corners = max((len(place.corners) for place in layout.places.values()), default=0)
    return {6: Noun("hex", "hexes"), 4: Noun("square", "squares")}.get(corners, Noun("space", "spaces"))


def spaces_across(layout: BoardLayout) -> float:
    """The board's width in spaces: that of its plots or its picture, without any names beside them."""
    if layout.has_plots:
        across = [x for ring in layout.coast for x, _ in ring]
        return (max(across) - min(across)) / layout.space_size
    return (layout.bounds if layout.image is None else layout.frame).width() / layout.space_size


def _real_size_pages(export: DealExport, space_mm: float) -> Pages:
    dealt, paper = export.dealt, export.paper or usual_paper()
    layout = board_layout(dealt.settings.game)
    scale = space_mm * MM / layout.space_size
    tiles = board_tiles(layout, paper, space_mm)

    def paint(painter: QPainter, _place: PagePlace) -> None:
        painter.scale(scale, scale)
        BoardPainter(layout).paint_deal(painter, dealt)

    title = export.name.strip() or dealt.settings.game.name
    pages = pages_of_tiles(title, paper, tiles, paint, f"{space_noun(layout).many} of {space_mm:.3g} mm")
    return joined(pages, _overview(export, paper))


def board_tiles(layout: BoardLayout, paper: str, space_mm: float) -> dict[PagePlace, QRectF]:
    """In dots. They are all of one size, so that no page has only a sliver, and blank ones are left out."""
    scale, bounds = space_mm * MM / layout.space_size, layout.bounds
    columns, rows = _page_grid(layout, paper, space_mm)
    if columns * rows > MAX_PAGES:
        raise _too_many_pages(layout, paper, space_mm)
    width, height = bounds.width() / columns, bounds.height() / rows
    inked = _inked_boxes(layout)
    parts = {
        (row, column): QRectF(bounds.left() + column * width, bounds.top() + row * height, width, height)
        for row in range(rows)
        for column in range(columns)
    }
    return {
        place: QRectF(part.topLeft() * scale, part.size() * scale)
        for place, part in parts.items()
        if any(map(part.intersects, inked))
    }


def _page_grid(layout: BoardLayout, paper: str, space_mm: float) -> tuple[int, int]:
    (width, height), size = page_room(paper), layout.bounds.size() * (space_mm * MM / layout.space_size)
    return ceil(size.width() / width), ceil(size.height() / height)


def _inked_boxes(layout: BoardLayout) -> list[QRectF]:
    if not layout.has_plots:
        return [layout.bounds]
    plots = (square(place.anchor, _PLOT_REACH * layout.space_size) for place in layout.places.values() if place.corners)
    return [*layout.titles.values(), *layout.panels.values(), *plots]


def _too_many_pages(layout: BoardLayout, paper: str, space_mm: float) -> GroundplanError:
    sizes = range(ceil(space_mm) - 1, 0, -1)
    fitting = next((mm for mm in sizes if prod(_page_grid(layout, paper, mm)) <= MAX_PAGES), 1)
    return GroundplanError(
        f"This would take {prod(_page_grid(layout, paper, space_mm)):,} pages; the limit is {MAX_PAGES}. "
        f"Use {space_noun(layout).many} of {fitting} mm, which makes the board "
        f"{int(fitting * spaces_across(layout)):,} mm wide, or larger paper."
    )


def _overview(export: DealExport, paper: str) -> Pages:
    (width, height), poster = page_room(paper), Poster(export.dealt, WIDTH)
    heading = poster.heading(export.name.strip())
    blocks = [*heading, *poster.board(max(WIDTH / 3, height * WIDTH / width - height_of([*heading, *poster.board(0)])))]
    scale = min(width / WIDTH, height / height_of(blocks))

    def paint(painter: QPainter, _page: int) -> None:
        painter.translate(MARGIN, MARGIN)
        painter.scale(scale, scale)
        paint_blocks(painter, blocks)

    return Pages("", paper, 1, paint)
