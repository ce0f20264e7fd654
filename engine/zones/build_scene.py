"""Makes the scene of a map in the Districts or the Town style."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from math import ceil, floor

import numpy as np

from engine.errors import GroundplanError
from engine.progress import Progress, no_progress, portion
from engine.zones.appearance import TOWN
from engine.zones.drawing.district_layers import district_hubs, district_layers, zone_shapes
from engine.zones.drawing.extras import Extras
from engine.zones.drawing.geometry import lines
from engine.zones.drawing.labels import LabelPlacer, Measure
from engine.zones.drawing.scene import BACKGROUND, GRID, Layer, Scene, Stroke
from engine.zones.drawing.themes import district_paper, theme_named
from engine.zones.editing.town import town_of, with_town
from engine.zones.grid.shape import Point, Rectangle, Shape
from engine.zones.grid.square_shape import SquareShape
from engine.zones.grid.zone_ids import land_bounds
from engine.zones.town.layers import town_layers
from engine.zones.town.shapes import TownShapes
from engine.zones.town.terrain import Terrain
from engine.zones.town.view import TownView
from engine.zones.zone_map import ZoneMap

# The land with a margin; the whole map with a margin; or exactly the map, for a tabletop program's grid.
LAND, WHOLE, EXACT = "land", "whole", "exact"

# Each hex needs three lines of its own, and more would fill the memory.
_MOST_RULED_HEXES = 700_000


@dataclass(frozen=True)
class Framing:
    crop: str = LAND
    has_grid: bool = False
    has_background: bool = True
    # Labels other than the zones' names, by zone ID.
    labels: Mapping[int, str] | None = None
    # The whole columns and rows on each side of an exact crop.
    margin: int = 0
    # The squares of the grid across one plot. Only square plots can have several.
    squares: int = 1


@dataclass(frozen=True)
class MapScene(Scene):
    # Only in the Town style.
    town_view: TownView | None = None


def build_scene(
    zone_map: ZoneMap, measure: Measure, framing: Framing | None = None, progress: Progress = no_progress
) -> MapScene:
    framing, theme = framing or Framing(), theme_named(zone_map.drawing.theme)
    is_exact, spots = framing.crop == EXACT, _marker_spots(zone_map)
    body = _exact_body(zone_map.shape, framing.margin) if is_exact else _body(zone_map, framing.crop, spots)
    extras = Extras(zone_map, body, theme, measure)
    frame = body if is_exact else extras.frame_around()
    view = None
    if zone_map.drawing.style == TOWN:
        zone_map = with_town(zone_map, portion(progress, 0, 0.5))
        view = town_view(zone_map, frame)
        layers, hubs = town_layers(view, portion(progress, 0.5, 0.8)), view.terrain.hubs_on_paper()
        paper = theme.sea if view.town.is_island else theme.halo
    else:
        shapes = zone_shapes(zone_map, frame, portion(progress, 0, 0.8))
        layers, hubs = district_layers(zone_map, shapes, frame, theme), district_hubs(shapes)
        paper = district_paper(zone_map, theme)
    if framing.has_grid:
        layers.append(_grid(zone_map.shape, body, framing, theme.ink))
    around = extras.layers(frame)
    names = zone_map.names if framing.labels is None else framing.labels
    layers += LabelPlacer(zone_map, frame, extras.taken, theme, measure).layers(names, hubs, portion(progress, 0.9, 1))
    shown = (layer for layer in (*layers, *around) if framing.has_background or layer.name != BACKGROUND)
    return MapScene(frame, paper, tuple(shown), view.town.scale if view else 1, view)


def town_view(zone_map: ZoneMap, part: Rectangle) -> TownView:
    """Of a part of the paper. `town_layers` draws it just as the whole picture has it."""
    town = town_of(zone_map)
    frame = Rectangle(*(side / town.scale for side in part))
    return TownView(TownShapes(town), Terrain(zone_map, town, frame), frame, theme_named(zone_map.drawing.theme))


def land_frame(zone_map: ZoneMap, measure: Measure) -> Rectangle:
    """The frame that the usual scene will have. It is quick to work out."""
    body = _body(zone_map, LAND, _marker_spots(zone_map))
    return Extras(zone_map, body, theme_named(zone_map.drawing.theme), measure).frame_around()


def _grid(shape: Shape, body: Rectangle, framing: Framing, colour: str) -> Layer:
    wide, squares = _widened(shape, framing.margin), framing.squares
    if not isinstance(wide, SquareShape) and wide.area > _MOST_RULED_HEXES:
        raise GroundplanError(
            f"Grid lines can be drawn on {_MOST_RULED_HEXES:,} hexes, and this has {wide.area:,}. Leave them off."
        )
    ruled = replace(wide, width=wide.width * squares, height=wide.height * squares)
    ends = np.array(list(ruled.grid_lines()), float) / squares + (body[:2] if framing.margin else (0, 0))
    return Layer(GRID, (Stroke(lines(ends), colour, 0.025 / squares, opacity=0.35),))


def _marker_spots(zone_map: ZoneMap) -> list[Point]:
    return [marker.spot for marker in zone_map.writing.markers]


def _widened(shape: Shape, margin: int) -> Shape:
    return replace(shape, width=shape.width + 2 * margin, height=shape.height + 2 * margin)


def _exact_body(shape: Shape, margin: int) -> Rectangle:
    own, wide = shape.extent, _widened(shape, margin).extent
    across, down = (wide.width - own.width) / 2, (wide.height - own.height) / 2
    return Rectangle(own.left - across, own.top - down, own.right + across, own.bottom + down)


def _body(zone_map: ZoneMap, crop: str, spots: Iterable[Point]) -> Rectangle:
    shape = zone_map.shape
    left, top, right, bottom = shape.extent if crop == WHOLE else shape.bounds(land_bounds(zone_map.grid))
    for x, y in spots:
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    margin = max(1, min(shape.longest_side / 16, 3), max(right - left, bottom - top) / 20)
    # A narrow strip of land gets room for its title.
    wider = max(0, 0.55 * (bottom - top) - (right - left)) / 2
    return Rectangle(
        floor(left - margin - wider), floor(top - margin), ceil(right + margin + wider), ceil(bottom + margin)
    )
