"""Cuts a map at a real plot size, or a battle map's mat, into pages."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QPainter, QTransform

from app.painting.pages import MM, Pages
from app.painting.tiling import MAX_PAGES, PagePlace, page_room, pages_of_tiles
from app.zones.export.picture import MapPicture
from app.zones.export.request import MIN_PLOT_MM
from app.zones.pictures.dots import in_dots
from engine.errors import GroundplanError
from engine.zones.grid.shape import Rectangle


class _Cuts(NamedTuple):
    """Where the map is cut into pages, in map coordinates: from before its first page to after its last."""

    xs: tuple[float, ...]
    ys: tuple[float, ...]


class Tiling(NamedTuple):
    # The part of the picture on each page, in their order. A page's place is as it lies with its footer at the bottom.
    tiles: dict[PagePlace, Rectangle]
    # Whether the picture lies sideways on the paper, with its top at the left.
    is_sideways: bool = False


def tiled_pages(picture: MapPicture, tiling: Tiling, title: str, paper: str, plot_mm: float, warning: str) -> Pages:
    """Any `warning` stands under each footer."""
    cell, turn = plot_mm * MM, QTransform().rotate(-90 if tiling.is_sideways else 0)

    def paint(painter: QPainter, place: PagePlace) -> None:
        painter.setTransform(turn, combine=True)
        picture.paint(painter, tiling.tiles[place], cell)

    parts = {place: turn.mapRect(in_dots(part, cell)) for place, part in tiling.tiles.items()}
    return pages_of_tiles(title, paper, parts, paint, f"{picture.cells} of {plot_mm:.3g} mm", warning)


def mat_tiling(picture: MapPicture, paper: str, square_mm: float) -> Tiling:
    """A battle map's squares, spread evenly over the fewest pages."""
    mat = _mat(picture, paper, square_mm)
    if (count := len(mat.tiles)) > MAX_PAGES:
        raise _too_many_pages(
            count, picture.cells, square_mm, lambda mm: len(_mat(picture, paper, mm).tiles) <= MAX_PAGES
        )
    return mat


def _mat(picture: MapPicture, paper: str, square_mm: float) -> Tiling:
    def spans(squares: int, most: int) -> list[tuple[int, int]]:
        pages = ceil(squares / most)
        return list(pairwise(squares * page // pages for page in range(pages + 1)))

    across, down = (floor(side / (square_mm * MM)) for side in page_room(paper))
    columns, rows = picture.shape.width, picture.shape.height
    upright = {
        (row, column): Rectangle(left, top, right, bottom)
        for row, (top, bottom) in enumerate(spans(rows, down))
        for column, (left, right) in enumerate(spans(columns, across))
    }
    sideways = {
        (row, column): Rectangle(left, top, right, bottom)
        for row, (left, right) in enumerate(reversed(spans(columns, down)))
        for column, (top, bottom) in enumerate(spans(rows, across))
    }
    return Tiling(sideways, is_sideways=True) if len(sideways) < len(upright) else Tiling(upright)


def page_tiles(picture: MapPicture, paper: str, plot_mm: float) -> dict[PagePlace, Rectangle]:
    """The part of the picture on each page that is not blank, in reading order."""
    # Many plot sizes are cut at the same places.
    used_pages = cache(lambda cuts: picture.pages_to_print(*cuts))
    xs, ys = cuts = _cuts(picture, paper, plot_mm)
    if (count := int(used_pages(cuts).sum())) > MAX_PAGES:
        raise _too_many_pages(
            count, picture.cells, plot_mm, lambda mm: used_pages(_cuts(picture, paper, mm)).sum() <= MAX_PAGES
        )
    if not count:
        raise GroundplanError("The map is empty, so every page would be blank. Print it on one page instead.")
    return {
        (row, column): Rectangle(xs[column], ys[row], xs[column + 1], ys[row + 1])
        for row, column in np.argwhere(used_pages(cuts)).tolist()
    }


def _cuts(picture: MapPicture, paper: str, plot_mm: float) -> _Cuts:
    across, down = picture.shape.whole_plots_within(*(side / (plot_mm * MM) for side in page_room(paper)))
    content, frame = picture.content, picture.frame

    def cuts(start: float, length: float, step: float, end_of_map: float) -> tuple[float, ...]:
        return tuple(min(start + page * step, end_of_map) for page in range(ceil(length / step) + 1))

    return _Cuts(
        cuts(content.left, content.width, across, frame.right), cuts(content.top, content.height, down, frame.bottom)
    )


def _too_many_pages(count: int, cells: str, plot_mm: float, fits: Callable[[int], object]) -> GroundplanError:
    fitting = next(filter(fits, range(ceil(plot_mm) - 1, MIN_PLOT_MM - 1, -1)), None)
    advice = (
        f"Use {cells} of {fitting} mm, or larger paper." if fitting else "Use larger paper, or print it on one page."
    )
    return GroundplanError(f"This would take {count:,} pages; the limit is {MAX_PAGES}. {advice}")
