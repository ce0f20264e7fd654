"""Builds a map's town: on its groundwork the blocks, then their streets, then their buildings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from statistics import median
from typing import Any

import numpy as np
import shapely

from engine.progress import Progress, no_progress, portion
from engine.zones.drawing.geometry import (
    Points,
    areas_of,
    as_shapes,
    directions,
    flags,
    grown_bounds,
    inside,
    lengths,
    near,
    nearest_on,
    touching,
)
from engine.zones.grid.shape import Point
from engine.zones.looks import BUILT, CASTLE, FIELDS, WORKSHOPS
from engine.zones.town.blocks import NEW_HAMLET, NEW_TOWN, PAINTED, WHOLE_BLOCKS, BlockCutter, Cell, cell_shapes, wards
from engine.zones.town.districts.all import DISTRICTS, districts_of
from engine.zones.town.districts.castle import BAILEY, baileys
from engine.zones.town.districts.district import GARDENS, SMALL_ZONE, TERRACES, Surroundings
from engine.zones.town.districts.fields import FARM, farmland
from engine.zones.town.districts.temple import CHAPEL_YARD, YARD
from engine.zones.town.groundwork import Groundwork, heart_of
from engine.zones.town.lots import PLAZA, Sites, door_on
from engine.zones.town.main_roads import joined_up, without_loose_ends
from engine.zones.town.places import with_places, with_zones_names
from engine.zones.town.shapes import TownShapes, path_polygons, paths_of, points_of
from engine.zones.town.street_grid import NEW_CITY, PAINTED_CITY, WHOLE_CITY_BLOCKS, GridCutter
from engine.zones.town.streets import Side, StreetPlanner, street_networks
from engine.zones.town.terrain import Terrain
from engine.zones.town.walls import with_crossings
from engine.zones.town.waterside import harbour_reach, harbours, with_house_as_mill, with_mill, with_piers
from engine.zones.town_model import LANE, QUAY, STREET, Block, Town
from engine.zones.zone_map import ZoneMap

# Of the small zones, so many are promised a block.
_MOST_PROMISED = 200
# Blocks that are drawn whole are this many times as large.
_COARSE_BLOCKS = 2.8
# So many take about a quarter of a second, and the work can be cancelled between them.
_BLOCKS_AT_ONCE = 160
# Cells further than this from the houses have no part in planning the streets.
_STREETS_REACH = 1.2
_SHORTEST_QUARTER = 20  # of its streets together


def build_town(
    zone_map: ZoneMap, progress: Progress = no_progress, kept: Town | None = None, seed: str | None = None
) -> Town:
    """What is in `kept` stays as it is, and the rest is built around it."""
    plan = Groundwork(zone_map, zone_map.seed if seed is None else seed, kept, portion(progress, 0, 0.3))
    shapes = TownShapes(plan.town)
    area = shapes.waters.frame - shapely.union_all(shapes.blocks)
    progress = portion(progress, 0.3, 0.95)
    town = developed(plan.town, plan.terrain, area, progress, precincts=plan.precincts, heart=plan.heart)
    taken = {zone_map.title, *zone_map.names.values()}
    town = with_places(with_house_as_mill(town), zone_map.name_set, town.seed, taken, plan.heart)
    return with_zones_names(town, zone_map, kept.last_id if kept else 0)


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
    shapes = TownShapes(town)
    shapely.prepare(area)
    around = _surroundings(shapes, terrain, area, heart)
    cutter = _cutter(around, musts)
    ground = areas_of((area & shapes.open_ground) - shapely.union_all(cell_shapes(precincts)), 0.05)
    progress(0.03)
    rings = wards(shapely.multipolygons(ground), shapes.street_lines) if len(ground) else []
    cells = [*precincts, *cutter.cut_up(rings, around.farmland, portion(progress, 0.05, 0.3))]
    if not around.is_whole and not town.is_modern:
        cells = baileys(cells, shapes)
    for district in districts_of(town).values():
        progress(0.3)
        district.lay_out(cells, around)

    ports, before = harbours(terrain, shapes.waters, heart), len(town.streets)
    town = _with_streets(around, area, cells, cutter, ports, portion(progress, 0.35, 0.5))
    town = with_piers(town, town.streets[before:], ports, terrain)
    progress(0.52)
    town = with_mill(
        with_crossings(town), area, around.heart, cell_shapes(cells, TERRACES, PLAZA, BAILEY, YARD, CHAPEL_YARD)
    )
    return built_up(town, terrain, area, cells, portion(progress, 0.55, 1))


def built_up(town: Town, terrain: Terrain, area: Any, cells: Sequence[Cell], progress: Progress) -> Town:
    """With these cells as blocks, and their buildings along the streets that there are."""
    before, last_id = len(town.blocks), town.last_id
    cells = [cell for cell in cells if cell.form]
    outlines = paths_of([cell.ring for cell in cells])
    town = town.adding(blocks=[Block(cell.look, cell.form, path) for cell, path in zip(cells, outlines, strict=True)])
    town = _with_doors_on_streets(town, terrain, area)
    shapes = TownShapes(town)
    sites = Sites(shapes, terrain, area, shapes.blocks[flags(block.form == PLAZA for block in town.blocks)])
    without_houses = (PLAZA, TERRACES, GARDENS) if town.is_coarse else (PLAZA,)
    blocks = [
        block
        for block in town.blocks[before:]
        if (block.look in BUILT and block.form not in without_houses) or block.form == FARM
    ]
    for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
        parcels = sites.parcels(blocks[first : first + _BLOCKS_AT_ONCE])
        for look, district in districts_of(town).items():
            progress(first / len(blocks))
            if own := [parcel for parcel in parcels if parcel.block.look == look]:
                town = district.build(town, sites, own)
    return cleared(with_crossings(town), last_id) if any(cell.form == BAILEY for cell in cells) else town


def cleared(town: Town, since_id: int = 0) -> Town:
    """Without the buildings that a wall, a tower or a street with a later ID has come to stand on."""
    shapes, is_new = TownShapes(town), flags(street.id > since_id for street in town.streets)
    tree = shapely.STRtree(shapes.buildings)
    on_streets = tree.query(shapes.street_lines[is_new], "dwithin", shapes.street_widths[is_new] / 2 - 0.004)[1]
    on_walls = tree.query(shapes.masonry, "intersects")[1]
    return town.without(town.buildings[index].id for index in (*on_streets, *on_walls))


def _surroundings(shapes: TownShapes, terrain: Terrain, area: Any, heart: Points | None) -> Surroundings:
    walled = shapely.union_all(shapely.make_valid(path_polygons(shapes.town.wall_rings)))
    shapely.prepare(walled)
    if heart is None:
        return Surroundings(shapes.town, terrain, heart_of(terrain), walled, area, is_whole=False)
    return Surroundings(shapes.town, terrain, heart, walled, farmland(shapes, terrain), is_whole=True)


def _cutter(around: Surroundings, musts: Sequence[tuple[Point, str]]) -> BlockCutter:
    terrain, is_coarse = around.terrain, around.town.is_coarse

    def largest(look: str, point: Point) -> float:
        return DISTRICTS.get(look, DISTRICTS[FIELDS]).largest_block(around, point) * (
            _COARSE_BLOCKS if is_coarse else 1
        )

    if around.is_whole:
        musts = _promised_blocks(terrain, TownShapes(around.town).open_ground)
    if around.town.is_modern:
        fineness = WHOLE_CITY_BLOCKS if is_coarse else NEW_CITY if around.is_whole else PAINTED_CITY
        size = _COARSE_BLOCKS**0.5 if is_coarse else 1
        return GridCutter(terrain, TownShapes(around.town).street_lines, musts, fineness, size)
    if not around.is_whole:
        return BlockCutter(terrain, largest, musts, PAINTED)
    fineness = WHOLE_BLOCKS if is_coarse else NEW_TOWN if terrain.built_area > SMALL_ZONE else NEW_HAMLET
    return BlockCutter(terrain, largest, musts, fineness)


def _promised_blocks(terrain: Terrain, ground: Any) -> list[tuple[Point, str]]:
    """A point and a look for each small zone. Where the river covers a zone, its point is on the bank."""
    small = [(zone, hub) for zone, hub in terrain.hubs_of(*BUILT).items() if terrain.sizes[zone] < SMALL_ZONE]
    found = []
    for zone, hub in small[:_MOST_PROMISED]:
        bank = None if inside(ground, hub) else (ground & shapely.Point(hub).buffer(3)).buffer(-0.6)
        x, y = nearest_on(bank, hub) if bank else hub
        found.append(((float(x), float(y)), terrain.zone_looks[zone]))
    return found


def _with_streets(
    around: Surroundings, area: Any, cells: list[Cell], cutter: BlockCutter, ports: Points, progress: Progress
) -> Town:
    town, terrain, shapes = around.town, around.terrain, TownShapes(around.town)
    first_new = town.last_id + 1
    if around.is_whole:
        outlines = cell_shapes(cells)
        built = grown_bounds(outlines[flags(cell.look in BUILT for cell in cells)], _STREETS_REACH)
        cells = list(compress(cells, touching(outlines, built)))
    if cells:
        staying = compress(town.blocks, shapely.dwithin(area, shapes.blocks, 2.5))
        neighbours = [
            Cell([(x, y) for x, y in points_of(each.outline).tolist()], each.look, each.form) for each in staying
        ]
        cuts = as_shapes([shapely.LineString(cut) for cut in cutter.major_cuts])
        planner = StreetPlanner(shapes, cells, neighbours, cuts, portion(progress, 0, 0.6))
        town = town.adding(streets=planner.streets(partial(_wanted_street, shapes, terrain, ports)))
    goals = as_shapes(shapes.buildings, cell_shapes(cells, PLAZA, BAILEY))
    if around.is_whole:
        town = without_loose_ends(town, goals)
    progress(0.7)
    shapes = TownShapes(town)
    if len(networks := street_networks(shapes)) > 1:
        obstacles = as_shapes(shapely.buffer(shapes.buildings, 0.12, join_style="mitre"), cell_shapes(cells, BAILEY))
        town, stranded = joined_up(town, terrain, networks, obstacles, portion(progress, 0.7, 1))
        for network in stranded:
            # A whole quarter that no track can reach, as beyond a narrow neck of land, is better than empty blocks.
            if not around.is_whole or shapely.length(shapes.street_lines[network]).sum() < _SHORTEST_QUARTER:
                ids = (shapes.town.streets[index].id for index in network)
                town = town.without(each for each in ids if each >= first_new)
        if around.is_whole:  # A road that met no street may have been joined part of the way along.
            town = without_loose_ends(town, goals)
    return town


def _wanted_street(shapes: TownShapes, terrain: Terrain, ports: Points, side: Side) -> str:
    """The kind of street that a side of the blocks would like to be, or nothing."""
    built = [cell for cell in side.cells if cell.look in BUILT]
    if not built or [cell.form for cell in built] == [PLAZA, PLAZA]:
        return ""
    if shapes.town.is_modern:  # Each block has streets all round.
        is_quay = side.is_on_shore and (built[0].look == WORKSHOPS or _is_in_port(terrain, ports, side))
        return QUAY if is_quay else STREET if side.is_major else LANE
    is_dense = any(cell.form != GARDENS for cell in built)
    if len(built) > 1:
        if is_dense:
            return STREET if side.is_major else LANE
        # Among gardens, some neighbours share only a hedge.
        return LANE if terrain.random.dice("lane", built[0].middle + built[1].middle).chance(0.8) else ""
    cell = built[0]
    if len(side.cells) > 1 or cell.form == BAILEY:
        return LANE if cell.form == PLAZA else ""
    # Beyond this side lies the water or the wall.
    if side.is_on_shore:
        is_port = _is_in_port(terrain, ports, side)
        if is_port or (is_dense and (cell.look == WORKSHOPS or _is_by_broad_river(shapes, side.middle))):
            return QUAY
    return LANE if is_dense else ""


def _is_in_port(terrain: Terrain, ports: Points, side: Side) -> bool:
    return bool((lengths(ports - side.middle) < harbour_reach(terrain)).any())


def _is_by_broad_river(shapes: TownShapes, point: Points) -> bool:
    river = shapes.town.river
    return bool(river and median(river.widths) > 1 and shapes.waters.river.dwithin(shapely.Point(point), 0.6))


def _with_doors_on_streets(town: Town, terrain: Terrain, area: Any) -> Town:
    """A building that stayed while its street went gets its door on the side of the nearest one."""
    shapes, buildings = TownShapes(town), list(town.buildings)
    sites = Sites(shapes, terrain, area, as_shapes())
    for index in np.flatnonzero(near(shapes.buildings, areas_of(area), 0.01)):
        building, door = buildings[index], shapes.doors[index]
        if building.roof == CASTLE or (street := sites.nearest_street(door)) is None:
            continue
        if shapely.LineString([door + 0.02 * directions(street - door), street]).intersects(shapes.buildings[index]):
            buildings[index] = replace(building, door=door_on(building.parts, street))
    return replace(town, buildings=tuple(buildings))
