"""Everything that stands in a town, with no colours yet."""

from dataclasses import dataclass

import numpy as np
import shapely

from engine.progress import Progress, portion
from engine.zones.grid.shape import Rectangle
from engine.zones.town.geometry import Boxes, as_shapes
from engine.zones.town.houses import build_houses
from engine.zones.town.markets import Markets, lay_markets
from engine.zones.town.mesh import blocks, mesh_of
from engine.zones.town.network import Network
from engine.zones.town.roads import Roads, led_on
from engine.zones.town.scenery import Harbours, Scenery, grow_scenery, lay_harbours
from engine.zones.town.terrain import Terrain, unit_of
from engine.zones.town.wall import Wall, wall_line, wall_with_gates, with_gateways
from engine.zones.zone_map import ZoneMap

# Land and scenery are worked out for at most this many units around the town's site, so that the work stays bounded.
_WIDEST_SURROUNDINGS = 100


@dataclass(frozen=True)
class TownPlan:
    """In the terrain's units. Times `terrain.unit`, they are plots on paper."""

    terrain: Terrain
    roads: Roads
    wall: Wall
    markets: Markets
    harbours: Harbours
    houses: Boxes
    scenery: Scenery


def plan_town(zone_map: ZoneMap, site: Rectangle, frame: Rectangle, progress: Progress) -> TownPlan:
    """All that is built depends on the `site` alone. A picture's `frame` only adds land and scenery around it."""
    terrain = Terrain(zone_map, site, unit_of(zone_map, site))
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
    if (wider := _widened(site, frame, terrain.unit)) != site:
        terrain = Terrain(zone_map, wider, terrain.unit)
        cells, roads = blocks(terrain), led_on(roads, site, terrain)
        progress(0.92)
    scenery = grow_scenery(terrain, cells, as_shapes(taken, roads.strips(0.03), houses.shapes))
    return TownPlan(terrain, roads, wall, markets, harbours, houses, scenery)


def _widened(site: Rectangle, frame: Rectangle, unit: float) -> Rectangle:
    """The terrain reaches a little past its site anyway, so less than a unit is not worth adding."""
    outwards = np.array([-1, -1, 1, 1])
    beyond = np.subtract(frame, site) * outwards
    added = np.where(beyond > unit, np.minimum(beyond, _WIDEST_SURROUNDINGS * unit), 0)
    return Rectangle(*(site + added * outwards).tolist())
