"""Everything that stands in a town, with no colours yet."""

from dataclasses import dataclass

import shapely

from engine.progress import Progress, portion
from engine.zones.shape import Rectangle
from engine.zones.town.gateways import with_gateways
from engine.zones.town.geometry import Boxes, as_shapes
from engine.zones.town.harbours import Harbours, lay_harbours
from engine.zones.town.houses import build_houses
from engine.zones.town.markets import Markets, lay_markets
from engine.zones.town.mesh import blocks, mesh_of
from engine.zones.town.network import Network
from engine.zones.town.roads import Roads
from engine.zones.town.scenery import Scenery, grow_scenery
from engine.zones.town.terrain import Terrain
from engine.zones.town.wall import Wall, wall_line, wall_with_gates
from engine.zones.zone_map import ZoneMap


@dataclass(frozen=True)
class Plan:
    """In the terrain's units. Times `terrain.unit`, they are plots on paper."""

    terrain: Terrain
    roads: Roads
    wall: Wall
    markets: Markets
    harbours: Harbours
    houses: Boxes
    scenery: Scenery


def plan_town(zone_map: ZoneMap, frame: Rectangle, progress: Progress, *, is_warped: bool) -> Plan:
    terrain = Terrain(zone_map, frame, is_warped=is_warped)
    progress(0.15)
    cells = blocks(terrain)
    line = wall_line(terrain) if zone_map.drawing.has_wall else as_shapes()
    wall_ground = shapely.buffer(line, 0.45, quad_segs=1)
    network = Network(terrain, mesh_of(terrain, cells), wall_ground)
    network.link_districts(portion(progress, 0.25, 0.35))
    markets = lay_markets(terrain, as_shapes(network.roads().strips(0.03), wall_ground))
    network.add_streets(as_shapes(markets.landmark_ground(0.25), wall_ground))
    progress(0.45)
    market_ground = markets.footprint()
    roads = with_gateways(network.roads(), line, terrain, market_ground)
    wall = wall_with_gates(line, roads)
    taken = as_shapes(market_ground, wall.footprint())
    harbours = lay_harbours(terrain, roads, taken)
    taken = as_shapes(taken, harbours.piers.grown(0.05).shapes)
    houses = build_houses(terrain, roads, markets.plazas, taken, portion(progress, 0.5, 0.85))
    progress(0.85)
    scenery = grow_scenery(terrain, cells, as_shapes(taken, roads.strips(0.03), houses.shapes))
    return Plan(terrain, roads, wall, markets, harbours, houses, scenery)
