"""Makes the scene of a battle map. Its unit is one square, and it runs from (0, 0) to (columns, rows)."""

from dataclasses import dataclass, replace

import numpy as np
import shapely

from engine.progress import Progress, no_progress, portion
from engine.zones.battle.frame import SQUARE, BattleFrame
from engine.zones.battle.placing import check_has_houses
from engine.zones.build_scene import town_view
from engine.zones.drawing.geometry import Points, coordinates, lines, lines_of
from engine.zones.drawing.scene import GRID, Discs, Figure, Layer, Polygons, Scene, Stroke
from engine.zones.editing.town import town_of
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.town.layers import town_layers
from engine.zones.zone_map import ZoneMap

Line = tuple[Point, ...]


@dataclass(frozen=True)
class Light:
    spot: Point
    reach: float
    colour: str  # as #rrggbb


@dataclass(frozen=True)
class BattleScene(Scene):
    """With what a virtual tabletop needs to know, in squares and within the frame. Roofs change none of it."""

    walls: tuple[Line, ...] = ()
    doors: tuple[tuple[Point, Point], ...] = ()
    windows: tuple[tuple[Point, Point], ...] = ()
    # The outlines of trunks and pillars. One that is whole ends with its first point.
    objects: tuple[Line, ...] = ()
    lights: tuple[Light, ...] = ()


def battle_scene(
    zone_map: ZoneMap,
    frame: BattleFrame,
    *,
    has_roofs: bool = False,
    has_grid: bool = True,
    progress: Progress = no_progress,
) -> BattleScene:
    frame.check()
    town = town_of(zone_map, portion(progress, 0, 0.3))
    check_has_houses(town)
    view = town_view(replace(zone_map, town=town), Rectangle(*shapely.Polygon(frame.corners).bounds))
    layers = [
        Layer(layer.name, tuple(_placed(figure, frame) for figure in layer.figures))
        for layer in town_layers(view, portion(progress, 0.3, 1))
    ]
    if has_grid:
        ends = [((x, 0), (x, frame.rows)) for x in range(frame.columns + 1)]
        ends += [((0, y), (frame.columns, y)) for y in range(frame.rows + 1)]
        layers.append(Layer(GRID, (Stroke(lines(np.array(ends, float)), view.theme.ink, 0.02, 0.35),)))
    solids = np.concatenate([view.shapes.buildings, view.shapes.masonry])
    solids = shapely.transform(solids[view.in_sight(solids)], lambda points: _in_squares(points, frame))
    area = Rectangle(0, 0, frame.columns, frame.rows)
    runs = lines_of(shapely.union_all(shapely.boundary(solids)) & shapely.box(*area), 0.3)
    walls = tuple(tuple((x, y) for x, y in coordinates(run).tolist()) for run in runs)
    return BattleScene(area, view.theme.halo, tuple(layers), walls=walls)


def _in_squares(points: Points, frame: BattleFrame) -> Points:
    east, south = frame.across
    found: Points = (points - frame.corner) @ np.array([(east, -south), (south, east)]) / SQUARE
    return found


def _placed(figure: Figure, frame: BattleFrame) -> Figure:
    if isinstance(figure, Polygons):
        return replace(figure, corners=_in_squares(figure.corners, frame))
    if isinstance(figure, Discs):
        centres, radii = figure.shapes[:, :2], figure.shapes[:, 2]
        return replace(figure, shapes=np.column_stack([_in_squares(centres, frame), radii / SQUARE]))
    figure = replace(figure, shapes=shapely.transform(figure.shapes, lambda points: _in_squares(points, frame)))
    return replace(figure, width=figure.width / SQUARE) if isinstance(figure, Stroke) else figure
