"""Makes the scene of a map in the Districts, Town or Realm style.

The crop chooses an *area* of the map. The picture's *frame* is that area with room for the title and the legend.
Both are in map coordinates, in which a plot is 1 across.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass, replace
from functools import partial
from math import ceil, floor

import numpy as np

from engine.errors import GroundplanError
from engine.progress import Progress, no_progress, portion
from engine.zones.appearance import EXTRAS, REALM, TOWN
from engine.zones.drawing.district_layers import district_hubs, district_layers, zone_shapes
from engine.zones.drawing.extras import Extras
from engine.zones.drawing.free_space import FreeSpace
from engine.zones.drawing.geometry import flags, lines, touching
from engine.zones.drawing.labels import PLACES, STREET_NAMES, LabelPlacer, lettering_size
from engine.zones.drawing.pins import Pin, PinLayer
from engine.zones.drawing.scene import BACKGROUND, GRID, Layer, Scene, Stroke
from engine.zones.drawing.text import Measure
from engine.zones.drawing.themes import district_paper, theme_named
from engine.zones.drawing.town_features import TownFeatures
from engine.zones.editing.town import town_of, with_town
from engine.zones.grid.shape import Point, Rectangle, Shape
from engine.zones.grid.square_shape import SquareShape
from engine.zones.grid.zone_ids import land_bounds
from engine.zones.realm.layers import paper_colour, realm_layers
from engine.zones.realm.lettering import RealmExtras, RealmLabelPlacer, mark_routes
from engine.zones.realm.routes import Routes, find_routes
from engine.zones.town.districts.fields import FARM
from engine.zones.town.layers import town_layers
from engine.zones.town.lots import PLAZA
from engine.zones.town.shapes import TownShapes
from engine.zones.town.terrain import Terrain
from engine.zones.town.view import TownView
from engine.zones.town_model import Path, Town
from engine.zones.zone_map import ZoneMap

# The crops: the land with a margin; the whole map with a margin; or whole plots and no more, for a tabletop's grid.
LAND, WHOLE, ON_GRID = "land", "whole", "on grid"
# And one for a town on the mainland: only what is built. Any other map gets LAND.
BUILT_UP = "built up"

# The layers that `lettering_layers` makes. They lie over all the others.
LETTERING = frozenset({*EXTRAS, STREET_NAMES, PLACES})

# How far beyond its own frame a town has scenery, in its units.
_SCENERY_REACH = 40
# In plots. It is slight, so that they print as large as they can.
_REALM_MARGIN = 0.3
# Each hex needs three lines of its own, and more would fill the memory.
_MOST_RULED_HEXES = 700_000


@dataclass(frozen=True)
class Framing:
    crop: str = LAND
    # None leaves it to the map's drawing.
    has_grid: bool | None = None
    has_background: bool = True
    # Pins show their key numbers in place of icons and names.
    is_numbered: bool = False
    # The height over the width of a page to fill. The frame grows to it, as far as the scenery reaches.
    page_shape: float | None = None
    # With ON_GRID: the columns and rows on each side of the map.
    margin: int = 0
    # The squares of the grid across one plot. Only square plots can have several.
    squares: int = 1


@dataclass(frozen=True)
class MapScene(Scene):
    # Only in the Town style.
    town_view: TownView | None = None

    @property
    def pins(self) -> list[Pin]:
        return [pin for layer in self.layers if isinstance(layer, PinLayer) for pin in layer.pins]


def build_scene(
    zone_map: ZoneMap, measure: Measure, framing: Framing | None = None, progress: Progress = no_progress
) -> MapScene:
    framing, theme = framing or Framing(), theme_named(zone_map.drawing.theme)
    zone_map, view, routes = with_town(zone_map, portion(progress, 0, 0.5)), None, None
    frame = _frame(zone_map, measure, framing)
    if zone_map.drawing.style == TOWN:
        view = town_view(zone_map, frame)
        layers, middles = town_layers(view, portion(progress, 0.5, 0.8)), view.terrain.hubs_on_paper()
        paper = theme.sea if view.town.is_island else theme.halo
    elif zone_map.drawing.style == REALM:
        routes, paper = find_routes(zone_map), paper_colour(zone_map, theme)
        layers = realm_layers(zone_map, routes, frame, theme, portion(progress, 0.2, 0.8))
        middles = {zone: zone_map.shape.centre(plot) for zone, plot in routes.hubs.items()}
    else:
        shapes = zone_shapes(zone_map, frame, portion(progress, 0, 0.8))
        layers, middles = district_layers(zone_map, shapes, frame, theme), district_hubs(shapes)
        paper = district_paper(zone_map, theme)
    if zone_map.drawing.has_grid if framing.has_grid is None else framing.has_grid:
        layers.append(_grid(zone_map.shape, frame, framing, theme.ink))
    layers += _lettering(zone_map, middles, measure, framing, portion(progress, 0.9, 1), routes)
    shown = (layer for layer in layers if framing.has_background or layer.name != BACKGROUND)
    return MapScene(frame, paper, tuple(shown), view.town.scale if view else 1, view)


def town_view(zone_map: ZoneMap, part: Rectangle) -> TownView:
    """Of a part of the map. `town_layers` draws it just as the whole picture has it."""
    town = town_of(zone_map)
    frame = Rectangle(*(side / town.scale for side in part))
    # The terrain's memory grows with its area, and a picture may show all of a huge map around a small town.
    low, high = np.subtract(town.frame[:2], _SCENERY_REACH), np.add(town.frame[2:], _SCENERY_REACH)
    scenery = Rectangle(*np.clip(frame, np.tile(low, 2), np.tile(high, 2)).tolist())
    return TownView(TownShapes(town), Terrain(zone_map, town, scenery), frame, theme_named(zone_map.drawing.theme))


def lettering_layers(zone_map: ZoneMap, view: TownView, measure: Measure) -> list[Layer]:
    """The names, pins, title and so on of a Town's usual scene, without the town under them.

    `view` is of the whole picture. It tells only where the zones lie, so an old one will do while no plot has changed.
    """
    zone_map = zone_map if zone_map.town else replace(zone_map, town=view.town)
    return _lettering(zone_map, view.terrain.hubs_on_paper(), measure, Framing(), no_progress)


def land_frame(zone_map: ZoneMap, measure: Measure) -> Rectangle:
    """The frame that the usual scene will have. It is quick to work out."""
    return _frame(zone_map, measure, Framing())


def _lettering(
    zone_map: ZoneMap,
    middles: Mapping[int, Point],
    measure: Measure,
    framing: Framing,
    progress: Progress,
    routes: Routes | None = None,
) -> list[Layer]:
    """`middles` has the point of each zone that is farthest from its border, where its name belongs."""
    theme, area = theme_named(zone_map.drawing.theme), _area(zone_map, framing)
    town, measure = None, _in_its_font(zone_map, measure)
    if zone_map.town and zone_map.drawing.style == TOWN:
        plazas = [block.outline for block in zone_map.town.blocks if block.form == PLAZA]
        town = TownFeatures(zone_map.town, zone_map.places, plazas)
    extras, space = _extras(zone_map, area, measure), FreeSpace(_frame(zone_map, measure, framing))
    around = extras.layers(space.frame, town)
    space.take(np.array(extras.taken))
    if routes:
        mark_routes(space, zone_map.shape, routes)
    kind = RealmLabelPlacer if routes else LabelPlacer
    placer = kind(zone_map, town, space, theme, measure, lettering_size(area), is_numbered=framing.is_numbered)
    layers = [*placer.layers(middles, progress), *around]
    return list(map(_in_sans, layers)) if zone_map.drawing.is_modern_town else layers


def _in_its_font(zone_map: ZoneMap, measure: Measure) -> Measure:
    return partial(measure, is_sans=True) if zone_map.drawing.is_modern_town else measure


def _in_sans(layer: Layer) -> Layer:
    return replace(layer, texts=tuple(replace(text, is_sans=True, is_italic=False) for text in layer.texts))


def _extras(zone_map: ZoneMap, area: Rectangle, measure: Measure) -> Extras:
    kind = RealmExtras if zone_map.drawing.style == REALM else Extras
    return kind(zone_map, area, theme_named(zone_map.drawing.theme), measure)


def _frame(zone_map: ZoneMap, measure: Measure, framing: Framing) -> Rectangle:
    area = _area(zone_map, framing)
    if framing.crop == ON_GRID:
        return area
    frame = _extras(zone_map, area, _in_its_font(zone_map, measure)).frame_around()
    if not framing.page_shape:
        return frame
    across = max(0, frame.height / framing.page_shape - frame.width) / 2
    down = max(0, frame.width * framing.page_shape - frame.height) / 2
    if (town := zone_map.town) and zone_map.drawing.style == TOWN and not town.is_island:
        # Roads and the river end at the town's own frame.
        left, top, right, bottom = (side * town.scale for side in town.frame)
        across = min(across, max(0, min(frame.left - left, right - frame.right)))
        down = min(down, max(0, min(frame.top - top, bottom - frame.bottom)))
    return Rectangle(frame.left - across, frame.top - down, frame.right + across, frame.bottom + down)


def _area(zone_map: ZoneMap, framing: Framing) -> Rectangle:
    shape = zone_map.shape
    if framing.crop == ON_GRID:
        own, wide = shape.extent, _widened(shape, framing.margin).extent
        across, down = (wide.width - own.width) / 2, (wide.height - own.height) / 2
        return Rectangle(own.left - across, own.top - down, own.right + across, own.bottom + down)
    left, top, right, bottom = shape.extent if framing.crop == WHOLE else shape.bounds(land_bounds(zone_map.grid))
    is_filled = 2 * (right - left) * (bottom - top) > shape.extent.width * shape.extent.height
    if zone_map.drawing.style == REALM and not zone_map.drawing.has_sea and is_filled:
        # Empty plots are land to travel too.
        left, top, right, bottom = shape.extent
        wider = max(0, 0.55 * bottom - right) / 2
        return Rectangle(left - _REALM_MARGIN - wider, top, right + _REALM_MARGIN + wider, bottom + _REALM_MARGIN)
    town = zone_map.town if zone_map.drawing.style == TOWN else None
    spots = [marker.spot for marker in zone_map.writing.markers]
    if town and town.walls:  # A wall may swing out beyond the plots.
        spots += _corners(town, [wall.line for wall in town.walls])
    may_be_close_up = town and framing.crop == BUILT_UP and not (town.is_island or town.is_coarse)
    doors = _doors_in_town(town, zone_map.places) if town and may_be_close_up else []
    if town and doors:
        (left, top), (right, bottom) = _corners(town, doors)
    for x, y in spots:
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    usual_margin = 0 if doors else min(shape.longest_side / 16, 3)
    margin = max(1, usual_margin, max(right - left, bottom - top) / 20)
    if zone_map.drawing.style == TOWN and zone_map.drawing.has_sea:
        # A coast swings out beyond the rim where the land meets it.
        extent, swing = shape.extent, min(shape.extent.width, shape.extent.height, 80) / 20
        left, right = left - swing * (left < 1), right + swing * (right > extent.right - 1)
        top, bottom = top - swing * (top < 1), bottom + swing * (bottom > extent.bottom - 1)
    # A narrow strip of land gets room for its title.
    wider = max(0, 0.55 * (bottom - top) - (right - left)) / 2
    return Rectangle(
        floor(left - margin - wider), floor(top - margin), ceil(right + margin + wider), ceil(bottom + margin)
    )


def _doors_in_town(town: Town, places: Container[int]) -> list[Path]:
    """Outlying farms are left out, unless they are places."""
    shapes = TownShapes(town)
    farms = shapes.blocks[flags(block.form == FARM for block in town.blocks)]
    on_farms = touching(shapes.buildings, farms)
    return [
        each.door for each, is_farm in zip(town.buildings, on_farms, strict=True) if not is_farm or each.id in places
    ]


def _corners(town: Town, paths: list[Path]) -> list[Point]:
    """The top left and the bottom right of all these, in plots."""
    points = np.concatenate(paths).reshape(-1, 2) * town.scale
    return [(x, y) for x, y in (points.min(axis=0).tolist(), points.max(axis=0).tolist())]


def _grid(shape: Shape, frame: Rectangle, framing: Framing, colour: str) -> Layer:
    wide, squares = _widened(shape, framing.margin), framing.squares
    if not isinstance(wide, SquareShape) and wide.area > _MOST_RULED_HEXES:
        raise GroundplanError(
            f"Grid lines can be drawn on {_MOST_RULED_HEXES:,} hexes, and this has {wide.area:,}. Leave them off."
        )
    ruled = replace(wide, width=wide.width * squares, height=wide.height * squares)
    ends = np.array(list(ruled.grid_lines()), float) / squares + (frame[:2] if framing.margin else (0, 0))
    return Layer(GRID, (Stroke(lines(ends), colour, 0.035 / squares, opacity=0.45),))


def _widened(shape: Shape, margin: int) -> Shape:
    return replace(shape, width=shape.width + 2 * margin, height=shape.height + 2 * margin)
