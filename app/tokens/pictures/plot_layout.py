"""A board of plots: each hex or square is a region with one space, and each group has a border and a name."""

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF
from shapely.geometry.base import BaseGeometry

from app.tokens.pictures.cards import title_box
from app.tokens.pictures.places import GROUP_BAND, LARGEST_SLOT, PLOT, BoardLayout, GroupBorder, RegionLayout, square
from engine.tokens.games.appearance import Ring
from engine.tokens.games.game import Game

# Wider than the gaps that rounding leaves between plots.
_SEAM = 0.5
_TITLE_HEIGHT = 1 / 25  # of the board's longer side


def plot_layout(game: Game) -> BoardLayout:
    """Regions that have no border, or several spaces, get no place yet."""
    layout, borders = BoardLayout(game, LARGEST_SLOT), dict(game.look.borders)
    drawn = {
        region: shapely.Polygon(rings[0])
        for region in game.regions
        if region.spaces == 1 and (rings := borders.get(region.code)) and len(rings[0]) >= 3
    }
    if not (drawn := {region: shape for region, shape in drawn.items() if shape.is_valid}):
        return layout
    shapes = np.array(list(drawn.values()))
    # From flat to flat. A drawing with plots of several sizes goes by the usual one.
    across = 2 * np.median(shapely.distance(shapely.centroid(shapes), shapely.boundary(shapes)))
    shapes = shapely.transform(shapes, lambda points: points * PLOT / max(across, 1e-4))
    centres = shapely.get_coordinates(shapely.centroid(shapes)).tolist()
    for region, shape, (x, y) in zip(drawn, shapes, centres, strict=True):
        centre, corners = QPointF(x, y), [QPointF(*corner) for corner in shapely.get_coordinates(shape)[:-1].tolist()]
        corners_box = QPolygonF(corners).boundingRect()
        layout.places[region.code] = RegionLayout(
            region, square(centre, PLOT), [centre], region.name, centre, corners=corners, corners_box=corners_box
        )
    left, top, right, bottom = shapely.total_bounds(shapes).tolist()
    layout.bounds = QRectF(left, top, right - left, bottom - top)

    widened = shapely.buffer(shapes, _SEAM, join_style="mitre")
    areas = {
        group: shapely.union_all(widened[[group in region.groups for region in drawn]])
        for group in game.groups
        if any(group in region.groups for region in drawn)
    }
    land = shapely.union_all([*areas.values(), *widened[[not region.groups for region in drawn]]])
    layout.coast = _rings(land, _SEAM)
    for group, area in areas.items():
        layout.group_borders[group] = GroupBorder(_rings(area, _SEAM), _rings(area, _SEAM + GROUP_BAND / 2))
    _place_titles(layout, land, areas)
    return layout


def _rings(area: BaseGeometry, inset: float) -> list[Ring]:
    rings = shapely.get_rings(shapely.get_parts(area.buffer(-inset, join_style="mitre").simplify(0.1)))
    return [tuple(map(tuple, shapely.get_coordinates(ring).tolist())) for ring in rings]


def _place_titles(layout: BoardLayout, land: BaseGeometry, areas: dict[str, BaseGeometry]) -> None:
    """Off the coast of each group that has one, since on the plots a name would hide tokens. The legend has all."""
    height = max(PLOT / 3, _TITLE_HEIGHT * max(layout.bounds.width(), layout.bounds.height()))
    land = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(land))))
    shapely.prepare(land)
    for group, area in areas.items():
        shore = shapely.get_coordinates(land.boundary.intersection(area.buffer(_SEAM)))
        if not len(shore):
            continue
        title = title_box(group, height)
        half = np.array([title.width(), height]) / 2 + height / 4
        # Beside the shore's corners, from its middle outwards.
        ways = np.array([(0, -1), (0, 1), (-1, 0), (1, 0), (-1, -1), (1, -1), (-1, 1), (1, 1)])
        spots = (shore[:, None] + ways * (half + 1)).reshape(-1, 2)
        for x, y in spots[np.hypot(*(spots - shore.mean(axis=0)).T).argsort(kind="stable")].tolist():
            title.moveCenter(QPointF(x, y))
            room = shapely.box(title.left(), title.top(), title.right(), title.bottom())
            is_clear = not land.intersects(room) and not any(map(title.intersects, layout.titles.values()))
            if is_clear and all(area.distance(room) <= other.distance(room) for other in areas.values()):
                layout.titles[group] = title
                break
