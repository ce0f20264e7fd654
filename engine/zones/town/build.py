"""Builds a map's town: the coast, river, wall and main roads, then the blocks, their streets and their buildings."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, floor, sqrt
from typing import Any

import numpy as np
import shapely

from engine.progress import Progress, no_progress, portion
from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    areas_of,
    as_shapes,
    directions,
    flags,
    inside,
    lengths,
    near,
    nearest_on,
)
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.grid.zone_ids import land_bounds
from engine.zones.looks import BUILT, CASTLE, FIELDS, HOUSES, MARKET, OLD_TOWN, TEMPLE, WORKSHOPS
from engine.zones.town.blocks import BlockCutter, Cell, ring_of, wards
from engine.zones.town.districts.all import DISTRICTS
from engine.zones.town.districts.castle import BAILEY, baileys, curtain_of
from engine.zones.town.districts.district import GARDENS, TERRACES, Surroundings
from engine.zones.town.districts.temple import YARD
from engine.zones.town.lots import PLAZA, Sites, door_on
from engine.zones.town.places import with_places
from engine.zones.town.rasters import SAMPLES
from engine.zones.town.river import find_river, river_width
from engine.zones.town.roads import joined_up, with_main_roads
from engine.zones.town.shapes import TownShapes, land_paths, path_of, path_polygons, points_of
from engine.zones.town.streets import Side, StreetPlanner, street_networks
from engine.zones.town.terrain import Terrain, is_island
from engine.zones.town.walls import castle_outlines, wall_rings, with_crossings, with_town_wall
from engine.zones.town.waterside import HARBOUR_REACH, harbours, with_mill, with_piers
from engine.zones.town_model import LANE, QUAY, ROAD, STREET, Block, Town
from engine.zones.zone_map import ZoneMap

# With more built plots than this, each block is drawn whole.
MOST_PLOTS_WITH_HOUSES = 6000

# Wider land is planned in units of several plots, so that the work stays bounded.
_MOST_UNITS_ACROSS = 260
_SMALL_ZONE = 7


def build_town(
    zone_map: ZoneMap, progress: Progress = no_progress, kept: Town | None = None, seed: str | None = None
) -> Town:
    """What is in `kept` stays as it is, and the rest is built around it."""
    used = zone_map.shape.bounds(land_bounds(zone_map.grid))
    scale = float(ceil(max(used.width, used.height) / _MOST_UNITS_ACROSS))
    used = Rectangle(*(side / scale for side in used))
    # Room for the title, and for a page of another shape.
    margin = 0.26 * max(used.width, used.height) + 5 + abs(used.width - used.height) / 3
    frame = Rectangle(
        floor(used.left - margin), floor(used.top - margin), ceil(used.right + margin), ceil(used.bottom + margin)
    )
    town = Town(zone_map.seed if seed is None else seed, scale, tuple(map(float, frame)), is_island(zone_map), ())
    terrain = Terrain(zone_map, town, frame)
    built_area = float(terrain.built.sum()) / SAMPLES**2
    looks = zone_map.zone_looks()
    is_coarse = (
        scale > 1 or sum(zone.plots for zone in zone_map.zones if looks[zone.id] in BUILT) > MOST_PLOTS_WITH_HOUSES
    )
    if kept and kept.scale == scale:
        town = replace(kept, seed=town.seed, frame=town.frame, is_island=town.is_island)
    held = TownShapes(town)
    fixed = shapely.union_all(as_shapes(held.blocks, shapely.buffer(held.buildings, 0.3, join_style="mitre")))
    land = terrain.land() | fixed.buffer(0.55, quad_segs=3) if not fixed.is_empty else terrain.land()
    town = replace(town, land=land_paths(land), is_coarse=is_coarse)
    progress(0.1)

    heart = heart_of(terrain)
    ground = TownShapes(town).open_ground - fixed
    precincts = list[Cell]()
    for look in (MARKET, CASTLE, TEMPLE):
        precincts += DISTRICTS[look].precincts(
            terrain, ground - shapely.union_all(shapely.buffer(_outlines(precincts), 0.9, join_style="mitre"))
        )
    if zone_map.drawing.has_river and not town.river:
        avoided = shapely.union_all(as_shapes(fixed, _outlines(precincts)))
        river = find_river(
            TownShapes(town).waters, heart, river_width(built_area), avoided, terrain.random.dice("river")
        )
        town = replace(town, river=river and replace(river, id=town.last_id + 1), last_id=town.last_id + 1)
    precincts = _on_ground(precincts, TownShapes(town).open_ground)
    curtains = as_shapes(castle_outlines(town), [curtain_of(each) for each in _outlines(precincts, BAILEY)])
    if zone_map.drawing.has_wall:
        enclosed = shapely.union_all(as_shapes(fixed, _outlines(precincts, PLAZA, YARD)))
        town = replace(town, wall_rings=wall_rings(terrain, TownShapes(town).waters, curtains, enclosed))
        town = with_town_wall(town, curtains)
        plazas = _on_ground([cell for cell in precincts if cell.form != BAILEY], TownShapes(town).open_ground)
        precincts = [cell for cell in precincts if cell.form == BAILEY] + plazas
    progress(0.15)

    goals = [cell.middle for cell in precincts if cell.form == PLAZA] or [heart] * bool(built_area)
    goals += [nearest_on(each.buffer(0.7), goals[0]) for each in _outlines(precincts, BAILEY)]
    goals += _hearts_elsewhere(terrain, land, goals)
    around = Rectangle(used.left - 3, used.top - 3, used.right + 3, used.bottom + 3)
    obstacles = as_shapes(fixed, _outlines(precincts, BAILEY, YARD))
    town = with_main_roads(town, terrain, around, goals, obstacles, portion(progress, 0.15, 0.3))

    shapes = TownShapes(town)
    area = shapes.waters.frame - shapely.union_all(shapes.blocks)
    town = developed(town, terrain, area, portion(progress, 0.3, 0.95), precincts=precincts, heart=heart)
    return with_places(town, town.seed, {zone_map.title, *zone_map.names.values()}, heart)


def heart_of(terrain: Terrain) -> Points:
    for looks in ((MARKET,), (OLD_TOWN,), BUILT, ()):
        if hubs := list((terrain.hubs_of(*looks) if looks else terrain.hubs).values()):
            return hubs[0]
    frame = terrain.frame
    return np.array([frame.left + frame.width / 2, frame.top + frame.height / 2])


def _hearts_elsewhere(terrain: Terrain, land: Any, goals: list[Points]) -> list[Points]:
    """For each piece of land that is built on but has no goal for its roads."""
    hubs = np.reshape(list(terrain.hubs_of(*BUILT).values()), (-1, 2))
    pieces = (piece for piece in areas_of(land) if not inside(piece, np.reshape(goals, (-1, 2))).any())
    return [own[0] for piece in pieces if len(own := hubs[inside(piece, hubs)])]


def _outlines(cells: Sequence[Cell], *forms: str) -> Shapes:
    return as_shapes([shapely.Polygon(cell.ring) for cell in cells if cell.form in forms or not forms])


def _on_ground(cells: list[Cell], ground: Any) -> list[Cell]:
    """Each cut back to the ground that the earlier ones have left."""
    found = []
    for cell in cells:
        if len(pieces := areas_of(shapely.Polygon(cell.ring) & ground, 0.4 * cell.area)):
            found.append(replace(cell, ring=ring_of(largest := max(pieces, key=shapely.area))))
            ground = ground - largest
    return found


def developed(
    town: Town,
    terrain: Terrain,
    area: Any,
    progress: Progress,
    *,
    precincts: Sequence[Cell] = (),
    heart: Points | None = None,
    musts: Sequence[tuple[Point, str]] = (),
) -> Town:
    """With blocks, streets and buildings in an area that has no blocks. Only a whole new town is given its `heart`."""
    shapes, is_whole = TownShapes(town), heart is not None
    shapely.prepare(area)
    around = _surroundings(shapes, terrain, area, heart)

    def largest(look: str, point: Point) -> float:
        district = DISTRICTS.get(look, DISTRICTS[FIELDS])
        return district.largest_block(around.crowding(np.array(point)) if look in (HOUSES, MARKET, FIELDS) else 0) * (
            2.4 if town.is_coarse else 1
        )

    if is_whole:
        small = ((hub, zone) for zone, hub in terrain.hubs_of(*BUILT).items() if terrain.sizes[zone] < _SMALL_ZONE)
        musts = [((float(x), float(y)), terrain.zone_looks[zone]) for (x, y), zone in small][:200]
    cutter = BlockCutter(terrain, largest, musts, smallest=(8 if town.is_coarse else 3.4) if is_whole else 2)
    ground = shapely.MultiPolygon(
        list(areas_of((area & shapes.open_ground) - shapely.union_all(_outlines(precincts)), 0.05))
    )
    cells = (
        [*precincts, *cutter.cut_up(wards(ground, shapes.street_lines), around.farmland, portion(progress, 0, 0.3))]
        if not ground.is_empty
        else [*precincts]
    )
    if not is_whole:
        cells = baileys(cells, shapes)
    for district in DISTRICTS.values():
        district.lay_out(cells, around)
    progress(0.35)

    ports = harbours(terrain, shapes.waters, heart)
    before = len(town.streets)
    town = _with_streets(town, terrain, area, cells, cutter, ports)
    town = with_piers(town, list(town.streets[before:]), ports, terrain)
    town = with_mill(with_crossings(town), area, around.heart, _outlines(cells, TERRACES, PLAZA, BAILEY, YARD))
    return built_up(town, terrain, area, cells, portion(progress, 0.55, 1))


def built_up(town: Town, terrain: Terrain, area: Any, cells: Sequence[Cell], progress: Progress) -> Town:
    """With these cells as blocks, and their buildings along the streets that there are."""
    before = len(town.blocks)
    town = town.adding(blocks=[Block(cell.look, cell.form, path_of(cell.ring)) for cell in cells if cell.form])
    town = _with_doors_on_streets(town, terrain, area)
    shapes = TownShapes(town)
    sites = Sites(shapes, terrain, area, shapes.blocks[flags(block.form == PLAZA for block in town.blocks)])
    forms = {PLAZA, *([TERRACES, GARDENS] if town.is_coarse else [])}
    parcels = sites.parcels(
        [block for block in town.blocks[before:] if block.look in BUILT and block.form not in forms]
    )
    for done, (look, district) in enumerate(DISTRICTS.items()):
        progress(0.3 + 0.7 * done / len(DISTRICTS))
        town = district.build(town, sites, [parcel for parcel in parcels if parcel.block.look == look])
    return cleared(with_crossings(town)) if any(cell.form == BAILEY for cell in cells) else town


def cleared(town: Town) -> Town:
    """Without the buildings that a new street, wall or tower has come to stand on."""
    shapes = TownShapes(town)
    tree = shapely.STRtree(shapes.buildings)
    on_streets = tree.query(shapes.street_lines, "dwithin", shapes.street_widths / 2 - 0.004)[1]
    return town.without(
        town.buildings[index].id for index in (*on_streets, *tree.query(shapes.masonry, "intersects")[1])
    )


def _surroundings(shapes: TownShapes, terrain: Terrain, area: Any, heart: Points | None) -> Surroundings:
    town, farmland = shapes.town, area
    if heart is not None:
        built = (
            shapely.union_all(shapely.simplify(terrain.ground(*BUILT), 1)).buffer(0)
            if terrain.built.any()
            else shapely.Polygon()
        )
        reach = min(0.3 * sqrt(built.area) + 2, 12)
        roads = shapes.street_lines[flags(street.kind == ROAD for street in town.streets)]
        along = shapely.buffer(shapely.simplify(roads, 1), 0.6 * reach, quad_segs=1)
        farmland = (
            built.buffer(3, quad_segs=1)
            if town.is_island
            else shapely.union_all([built.buffer(reach, quad_segs=2), *along])
        )
    walled = shapely.union_all(shapely.make_valid(path_polygons(town.wall_rings)))
    return Surroundings(
        town, terrain, heart_of(terrain) if heart is None else heart, walled, farmland, heart is not None
    )


def _with_streets(
    town: Town, terrain: Terrain, area: Any, cells: list[Cell], cutter: BlockCutter, ports: Points
) -> Town:
    shapes = TownShapes(town)
    neighbours = [
        Cell([(x, y) for x, y in points_of(block.outline).tolist()], block.look, block.form)
        for block, is_near in zip(town.blocks, shapely.dwithin(area, shapes.blocks, 2.5), strict=True)
        if is_near
    ]
    has_broad_river = bool(town.river and np.median(town.river.widths) > 1)

    def kind_of(side: Side) -> str:
        built = [cell for cell in side.cells if cell.look in BUILT]
        is_dense = any(cell.form != GARDENS for cell in built)
        if not built or (len(built) == 2 and all(cell.form == PLAZA for cell in built)):
            return ""
        if side.is_on_shore and len(side.cells) == 1:
            is_port = (lengths(ports - side.middle) < HARBOUR_REACH).any()
            is_bank = has_broad_river and shapes.waters.river.dwithin(shapely.Point(side.middle), 0.6)
            if built[0].form != BAILEY and (is_port or (is_dense and (is_bank or built[0].look == WORKSHOPS))):
                return QUAY
        if len(built) == 1:
            return (
                LANE
                if built[0].form == PLAZA or (len(side.cells) == 1 and is_dense and built[0].form != BAILEY)
                else ""
            )
        if is_dense:
            return STREET if side.is_major else LANE
        return LANE if terrain.random.dice("lane", built[0].middle + built[1].middle).chance(0.85) else ""

    cuts = as_shapes([shapely.LineString(cut) for cut in cutter.major_cuts])
    planned = (
        StreetPlanner(shapes, cells, neighbours, cuts).streets(kind_of, lambda cell: cell.look in BUILT)
        if cells
        else []
    )
    first_new, town = town.last_id + 1, town.adding(streets=planned)
    shapes = TownShapes(town)
    if len(networks := street_networks(shapes)) > 1:
        obstacles = as_shapes(shapely.buffer(shapes.buildings, 0.12, join_style="mitre"), _outlines(cells, BAILEY))
        town, stranded = joined_up(town, terrain, networks, obstacles)
        town = town.without(each for each in stranded if each >= first_new)
    return town


def _with_doors_on_streets(town: Town, terrain: Terrain, area: Any) -> Town:
    """A building that stayed while its street went gets its door on the side of the nearest one."""
    shapes, buildings = TownShapes(town), list(town.buildings)
    sites = Sites(shapes, terrain, area, as_shapes())
    for index in np.flatnonzero(near(shapes.buildings, areas_of(area), 0.01)):
        if (
            buildings[index].roof != CASTLE
            and (street := sites.nearest_street(door := shapes.doors[index])) is not None
        ):
            step = shapely.LineString([door + 0.02 * directions(street - door), street])
            if step.intersects(shapes.buildings[index]):
                buildings[index] = replace(buildings[index], door=door_on(buildings[index].parts, street))
    return replace(town, buildings=tuple(buildings))
