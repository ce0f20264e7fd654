"""Brings a town in line with plots that were painted. Only the blocks that the paint touches are built again."""

from dataclasses import replace
from math import ceil, floor
from typing import Any

import numpy as np
import shapely

from engine.progress import Progress, no_progress
from engine.zones.drawing.geometry import areas_of, as_shapes, flags, inside, middles, near, spots
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.grid.zone_ids import ID_RANGE, Grid, Mask, land_bounds
from engine.zones.looks import BUILT, FIELDS, MARKET, WATER
from engine.zones.town.districts.district import GARDENS, TERRACES
from engine.zones.town.groundwork import MOST_UNITS_ACROSS
from engine.zones.town.lots import PLAZA
from engine.zones.town.rasters import SampledField
from engine.zones.town.redevelop import Places, ids_of, is_place, redeveloped, terrain_around
from engine.zones.town.shapes import SHORE, TownShapes, land_paths, path_of
from engine.zones.town.terrain import COUNTRYSIDE, GROUNDS, Terrain
from engine.zones.town_model import Block, Town
from engine.zones.zone_map import ZoneMap

# The painted ground of each look, in the town's units.
Paint = dict[str, Any]

# The terrain blurs a stroke less than it does grown zones, or a thin one would vanish.
_SOFTNESS = 0.45
# Paint is traced from samples, so it may stray this far beyond its plots.
_TRACING_ERROR = 0.18
# How far from painted water the coast may move.
_COAST_REACH = 2.6
# A smaller patch of paint may prevail in no block. A grid follows the paint less closely.
_SPECK, _MODERN_SPECK = 4, 20


def after_painting(town: Town, old: ZoneMap, new: ZoneMap, places: Places, progress: Progress = no_progress) -> Town:
    """For a map whose plots, or whose types' looks, have changed."""
    before, after = _looks(old, town), _looks(new, town)
    if not (paint := _paint(new, before, after, town.scale)):
        return town
    painted = shapely.union_all(list(paint.values()))
    town = _with_room_for(town, painted)
    shapes, terrain = TownShapes(town), terrain_around(new, town, painted, 9, _SOFTNESS)
    is_touched = shapely.intersects(painted.buffer(-_TRACING_ERROR), shapes.blocks)
    for index in np.flatnonzero(is_touched):
        is_touched[index] = _gives_way(town.blocks[index], shapes.blocks[index], paint)
    is_touched |= _is_in_the_plazas_way(shapes, _ground(paint, MARKET))

    usable = _ground(paint, *BUILT, FIELDS).buffer(1.5, quad_segs=1).simplify(0.4)
    if is_water_new := bool(((before == GROUNDS.index(WATER)) != (after == GROUNDS.index(WATER))).any()):
        town = _with_new_coast(town, terrain, painted, is_touched)
        usable |= (TownShapes(town).waters.dry - shapes.waters.dry).buffer(0.01)

    # A house goes with its block. A place, and a building that stands alone, goes when its own ground does.
    bare, centres = _ground(paint, *set(GROUNDS) - set(BUILT)), middles(shapes.buildings)
    is_bare = inside(bare, centres)
    is_held = near(spots(centres), shapes.blocks[~is_touched], 0) & ~is_place(town, places)
    last_id, town = town.last_id, town.without(ids_of(town.buildings, is_bare & ~is_held))
    touched = set(ids_of(town.blocks, is_touched))
    specks = _specks(paint, _MODERN_SPECK if town.is_modern else _SPECK)
    town = redeveloped(town, terrain, touched, usable, places, progress, specks, is_water_new=is_water_new)
    # A block is not cut finely enough to spare every bare plot.
    is_new = flags(building.id > last_id for building in town.buildings)
    return town.without(ids_of(town.buildings, is_new & inside(bare, middles(TownShapes(town).buildings))))


def has_outgrown(town: Town, zone_map: ZoneMap) -> bool:
    """Whether the land has spread so far, on a huge map, that its town must be planned in larger units."""
    used = zone_map.shape.bounds(land_bounds(zone_map.grid))
    return max(used.width, used.height) / town.scale > 1.5 * MOST_UNITS_ACROSS


def _looks(zone_map: ZoneMap, town: Town) -> Grid:
    """Each plot's index in GROUNDS."""
    table = np.full(ID_RANGE, GROUNDS.index(WATER if town.is_island else COUNTRYSIDE), np.uint16)
    looks = zone_map.zone_looks()
    table[list(looks)] = [GROUNDS.index(look) for look in looks.values()]
    found: Grid = table[zone_map.grid]
    return found


def _paint(zone_map: ZoneMap, before: Grid, after: Grid, scale: float) -> Paint:
    if not (changes := (before != after).astype(np.uint16)).any():
        return {}
    shape = zone_map.shape
    left, top, right, bottom = (side / scale for side in shape.bounds(land_bounds(changes)))
    raster = SampledField(Rectangle(floor(left) - 1, floor(top) - 1, ceil(right) + 1, ceil(bottom) + 1))
    xs, ys = raster.xs * scale, raster.ys * scale
    is_painted, looks = (shape.sampled(changes, xs, ys) > 0) & shape.covers(xs, ys), shape.sampled(after, xs, ys)
    outlines = {
        GROUNDS[look]: raster.above((is_painted & (looks == look)).astype(np.float32), 0.5)
        for look in np.unique(looks[is_painted])
    }
    return {look: shapely.union_all(shapely.make_valid(own)) for look, own in outlines.items()}


def _ground(paint: Paint, *looks: str) -> Any:
    return shapely.union_all([ground for look, ground in paint.items() if look in looks])


def _specks(paint: Paint, largest: float) -> list[tuple[Point, str]]:
    """A point in each built patch that is too small to prevail in a block, with its look."""
    patches = ((patch, look) for look in BUILT if look in paint for patch in areas_of(paint[look]))
    return [(patch.representative_point().coords[0], look) for patch, look in patches if patch.area < largest]


def _gives_way(block: Block, outline: Any, paint: Paint) -> bool:
    """A plaza, a churchyard or a castle goes only when much of its ground has."""
    foreign = sum((ground & outline).area for look, ground in paint.items() if look != block.look)
    is_ordinary = block.form in (TERRACES, GARDENS) or block.look == FIELDS
    return bool(foreign > (0.05 if is_ordinary else 0.45 * outline.area))


def _is_in_the_plazas_way(shapes: TownShapes, market: Any) -> Mask:
    """The rows of halls that new market ground touches, and that stand between it and a plaza."""
    is_row = flags(block.look == MARKET and block.form != PLAZA for block in shapes.town.blocks)
    plazas = shapes.blocks[flags(block.form == PLAZA for block in shapes.town.blocks)]
    is_row &= shapely.intersects(market, shapes.blocks)
    is_row[is_row] = near(shapes.blocks[is_row], plazas, 0.3)
    return is_row


def _with_room_for(town: Town, painted: Any) -> Town:
    """With a larger frame, if the paint lies near its edge or beyond."""
    waters = TownShapes(town).waters
    if waters.frame.contains(painted.envelope.buffer(4)):
        return town
    frame = shapely.box(*np.round((waters.frame | painted.envelope.buffer(8)).bounds))
    land = waters.land if town.is_island else waters.land | (frame - waters.frame.buffer(-0.01, join_style="mitre"))
    return replace(town, frame=path_of(np.array(frame.bounds)), land=land_paths(land))


def _with_new_coast(town: Town, terrain: Terrain, painted: Any, is_touched: Any) -> Town:
    """Near the paint. What stays standing keeps its ground, and room for the street around it."""
    shapes, reach = TownShapes(town), painted.buffer(_COAST_REACH, quad_segs=2)
    blocks = shapes.blocks[flags(block.look in BUILT for block in town.blocks) & ~is_touched]
    buildings = shapes.buildings[~near(shapes.buildings, as_shapes(shapes.blocks[is_touched], painted), 0)]
    staying = as_shapes(blocks, buildings[~near(buildings, blocks, 0)])
    held = shapely.union_all(shapely.buffer(staying[shapely.dwithin(reach, staying, 1)], SHORE + 0.05, quad_segs=3))
    old = shapes.waters.land
    land = (old - reach) | (terrain.land(keeps_islets=True) & reach.buffer(0.01)) | (held & old)
    pieces = [
        shapely.Polygon(piece.exterior, [lake for lake in piece.interiors if shapely.Polygon(lake).area > 0.5])
        for piece in areas_of(land, 0.6)
    ]
    return replace(town, land=land_paths(shapely.MultiPolygon(pieces).simplify(0.002)))
