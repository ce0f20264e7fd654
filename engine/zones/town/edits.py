"""Editing a town by hand: its buildings, streets, gates and river. Spots are in plots."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise, product
from typing import Any

import numpy as np
import shapely

from engine.errors import GroundplanError
from engine.progress import Progress, no_progress
from engine.text.phrases import quoted
from engine.zones import town_model
from engine.zones.appearance import METRES_A_PLOT
from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    areas_of,
    as_shapes,
    coordinates,
    direction_along,
    directions,
    flags,
    heading,
    inside,
    lengths,
    lines_of,
    middles,
    near,
    nearest_on,
    point_along,
    smoothed,
    spots,
    turned,
)
from engine.zones.grid.shape import Point
from engine.zones.grid.zone_ids import Mask
from engine.zones.looks import BUILT, CASTLE, FIELDS, HOUSES, MARKET, TEMPLE, WORKSHOPS
from engine.zones.town.blocks import Cell, wards
from engine.zones.town.build import built_up, cleared
from engine.zones.town.districts.castle import KEEPS
from engine.zones.town.districts.district import GARDENS, TERRACES
from engine.zones.town.districts.modern.castle import SCHOOLHOUSE, TOWN_HALL, WARDS
from engine.zones.town.districts.modern.roofs import CIVIC_ROOF, TOWER_ROOF
from engine.zones.town.districts.modern.temple import CHURCHES
from engine.zones.town.districts.temple import CHAPELS, GREAT_TEMPLES
from engine.zones.town.lots import Design, box, circle, door_on
from engine.zones.town.redevelop import (
    Places,
    ids_of,
    is_place,
    redeveloped,
    terrain_around,
    with_doors_in_reach,
)
from engine.zones.town.river import river_through, river_width
from engine.zones.town.shapes import (
    SHORE,
    WALL_CLEARANCE,
    WALL_WIDTH,
    TownShapes,
    outline_of,
    path_lines,
    path_of,
    path_polygons,
)
from engine.zones.town.street_repairs import (
    LONGEST_WALK,
    ends_on,
    junctions_around,
    part_of,
    way_round,
    with_pieces_of,
    without_part,
)
from engine.zones.town.streets import WIDTHS, street_networks
from engine.zones.town.terrain import Terrain
from engine.zones.town.walls import with_crossings
from engine.zones.town_model import LANE, PIER, ROAD, STREET, TRACK, Building, Path, Street, Town
from engine.zones.zone_map import ZoneMap

# For each use that can be placed by hand: its designs, and its roof.
_LANDMARKS: dict[str, tuple[Sequence[Design], str]] = {
    town_model.TEMPLE: ((*GREAT_TEMPLES, *CHAPELS), TEMPLE),
    town_model.KEEP: (KEEPS, CASTLE),
    town_model.TOWER: ([Design([circle(0, 0, 0.36), circle(0, 0, 0.17)], (-0.36, 0))], CASTLE),
    town_model.HALL: ([Design([box(-0.52, -0.2, 0.17), box(-0.32, 0.32, 0.7)], (-0.52, 0))], MARKET),
    town_model.INN: ([Design([box(0, 0.55, 0.16, -0.34), box(-0.3, 0.15, 0.52)], (-0.3, 0))], HOUSES),
    town_model.MILL: ([Design([box(-0.22, 0.22, 0.36)], (-0.22, 0))], WORKSHOPS),
    town_model.HOUSE: ([Design([box(-0.18, 0.18, 0.26)], (-0.18, 0))], HOUSES),
}
_MODERN_LANDMARKS: dict[str, tuple[Sequence[Design], str]] = {
    town_model.HALL: ([TOWN_HALL], CIVIC_ROOF),
    town_model.SCHOOL: ([SCHOOLHOUSE], CIVIC_ROOF),
    town_model.HOSPITAL: ([WARDS], CIVIC_ROOF),
    town_model.STATION: ([Design([box(-0.55, 0, 0.3), box(-0.3, 0.3, 0.85)], (-0.55, 0))], CIVIC_ROOF),
    town_model.TEMPLE: (CHURCHES, TEMPLE),
    town_model.OFFICE: ([Design([box(-0.5, 0.5, 0.5), box(-0.36, 0.36, 0.36)], (-0.5, 0))], TOWER_ROOF),
    town_model.HOTEL: ([Design([box(-0.35, 0.35, 0.7), box(-0.22, 0.22, 0.55)], (-0.35, 0))], TOWER_ROOF),
    town_model.HOUSE: _LANDMARKS[town_model.HOUSE],
}
# By era.
LANDMARKS = {town_model.MEDIEVAL: _LANDMARKS, town_model.MODERN: _MODERN_LANDMARKS}

# The end of a drawn street joins any street this close.
_SNAP = 0.7
_LONGEST_BRIDGE = 4.5
# A gate keeps this far from a corner of its wall, and this far from another gate.
_FROM_A_CORNER, _GATES_APART = 1.05, 1.3
# A gate that is moved further than this gets a new road, in place of a bend in its old one.
_LONGEST_SWERVE = 8


def without_building(town: Town, building_id: int) -> Town:
    return replace(town.without([building_id]), is_edited=True)


def with_landmark(town: Town, zone_map: ZoneMap, use: str, spot: Point, places: Places) -> Town:
    """It is the last of the town's buildings. It stands as near to the spot as it can, and houses make way for it."""
    if use not in LANDMARKS[town.era]:
        raise GroundplanError(f"A {town.era} town has no {use}. Choose another landmark.")
    shapes, middle = TownShapes(town), np.array(spot) / town.scale
    out_of_reach = f"No street could reach this {use} there. Choose a more open spot, or draw a street."
    if _network(shapes).is_empty:
        raise GroundplanError(f"This town has no street for the {use} to open on. Draw a street first.")
    terrain, streets = terrain_around(zone_map, town, shapely.Point(middle), 6), _streets_on_this_side(shapes, middle)
    (designs, roof), dice = LANDMARKS[town.era][use], terrain.random.dice(use, middle)
    room = _room_for_landmark(shapes, middle, places)
    stances = _stances(dice.pick(designs), middle, streets)
    parts, door = next(((parts, door) for parts, door in stances if room.contains(outline_of(parts))), ((), middle))
    if not parts:
        mend = "Choose dry ground that is clear of streets, walls and named places."
        raise GroundplanError(f"There is no room for this {use} there. {mend}")

    building = Building(use, parts, door_on(parts, door), roof, int(99 * dice.roll()))
    outline, door, is_named = outline_of(parts), np.array(building.door), is_place(town, places)
    walk = shapely.shortest_line(shapely.Point(door), streets)
    is_in_the_way = shapely.dwithin(shapes.buildings, outline, 0.05) & ~is_named
    obstacles = as_shapes(shapes.masonry, shapes.waters.water, shapes.buildings[is_named], outline.buffer(-0.02))
    if walk.length > LONGEST_WALK or walk.intersects(obstacles).any():
        doorstep = door + 0.35 * directions(door - coordinates(outline.centroid)[0])
        track = way_round(town, terrain, doorstep, streets, as_shapes(outline, shapes.buildings[~is_in_the_way]))
        if track:
            town = with_crossings(town.adding(streets=[Street(TRACK, 0.14, path_of(track), is_drawn=True)]))
            walk = shapely.Point(door)
        elif walk.intersects(obstacles).any():
            raise GroundplanError(out_of_reach)
    is_in_the_way |= shapely.dwithin(shapes.buildings, walk, 0.06) & ~is_named
    town = cleared(town.without(ids_of(town.buildings, is_in_the_way)))
    town = town.adding(buildings=[building])
    town = with_doors_in_reach(town, outline.buffer(2), {**places, town.last_id: use})
    if all(each.id != town.last_id for each in town.buildings):
        raise GroundplanError(out_of_reach)
    return _finished(town, places)


def _finished(town: Town, places: Places) -> Town:
    """An edit is refused if it has cost the town a place, which goes only when no street can reach it."""
    if lost := sorted(places.keys() - {building.id for building in town.buildings}):
        mend = "Draw another street to it first, or remove it."
        raise GroundplanError(f"{quoted(places[lost[0]])} would be cut off from the streets. {mend}")
    return replace(town, is_edited=True)


def _network(shapes: TownShapes) -> Any:
    """All the streets on land, as one geometry."""
    return shapely.MultiLineString(list(shapes.street_lines[flags(each.kind != PIER for each in shapes.town.streets)]))


def _streets_on_this_side(shapes: TownShapes, point: Points) -> Any:
    """Those that lie across no wall and no water from the point, or all if there are none."""
    sides = areas_of(shapes.waters.dry - shapely.union_all(shapely.buffer(shapes.wall_lines, 0.4, cap_style="square")))
    side = min(sides, key=shapely.Point(point).distance, default=shapely.Polygon())
    network = _network(shapes)
    return network if (own := network & side).is_empty else own


def _room_for_landmark(shapes: TownShapes, middle: Points, places: Places) -> Any:
    """The dry ground around, less the streets, the walls, the places and the paths to their doors."""
    around, is_named = shapely.Point(middle).buffer(4), is_place(shapes.town, places)
    paths = shapely.shortest_line(spots(shapes.doors[is_named]), _network(shapes))
    fixed = as_shapes(
        shapes.street_surfaces(0.03, shapely.intersects(around, shapes.street_lines)),
        shapely.buffer(as_shapes(shapes.masonry, shapes.buildings[is_named]), 0.04),
        shapely.buffer(paths, 0.08),
    )
    room = (shapes.waters.dry & around).buffer(-0.03) - shapely.union_all(fixed[shapely.intersects(around, fixed)])
    shapely.prepare(room)
    return room


def _stances(design: Design, middle: Points, streets: Any) -> Iterator[tuple[tuple[Path, ...], Points]]:
    """Its parts and its door, facing the nearest street: at full size on the spot, then smaller and further off."""
    shifts = np.concatenate([[(0, 0)], *(heading(np.arange(10) / 10) * reach for reach in (0.25, 0.5, 0.8, 1.15))])
    tries = [(size, shift) for size in (1, 0.8, 0.62, 0.48) for shift in shifts]
    for size, shift in sorted(tries, key=lambda each: lengths(each[1]) + 3 * (1 - each[0])):
        centre = middle + shift
        way = directions(centre - nearest_on(streets, centre))
        facing, sideways = np.array([way, turned(way)]) * size, np.array([turned(way), -way]) * size
        # A long building may lie along its street, with its door in its side.
        for turn, door in ((facing, design.door @ facing), (sideways, -way * size)):
            yield tuple(path_of(part @ turn + centre) for part in design.parts), door + centre


def with_street(town: Town, zone_map: ZoneMap, drawn: Sequence[Point], places: Places) -> Town:
    """Through these spots. It gets a bridge over water and a gate in a wall."""
    shapes, points = TownShapes(town), np.reshape(drawn, (-1, 2)) / town.scale
    if len(points) < 2 or lengths(np.diff(points, axis=0)).sum() < 0.5:
        raise GroundplanError("That street is too short. Drag along the way that it should run.")
    points, network = smoothed(coordinates(shapely.LineString(points).simplify(0.25)), 2), _network(shapes)
    for end in () if network.is_empty else (0, -1):
        if lengths((snapped := nearest_on(network, points[end])) - points[end]) < _SNAP:
            points[end] = snapped
    line = shapely.LineString(points).simplify(0.02)
    _check_street(shapes, line)
    terrain = terrain_around(zone_map, town, line, 8)
    streets = [Street(STREET, 0.24, path_of(line), is_drawn=True)]
    if not network.is_empty and not line.dwithin(network, 0.01):
        start = min(points[[0, -1]], key=lambda end: network.distance(shapely.Point(end)))
        if link := way_round(town, terrain, start, network, shapes.buildings[is_place(town, places)]):
            streets.append(Street(LANE, 0.19, path_of(link), is_drawn=True))
    return _with_streets_cut_through(town.adding(streets=streets), terrain, streets, places)


def _check_street(shapes: TownShapes, line: Any) -> None:
    if line.length < 0.3:
        raise GroundplanError("That street would end where it starts. Drag along the way that it should run.")
    spans = shapely.length(lines_of(line & shapes.waters.water))
    if not inside(shapes.waters.dry, coordinates(line)[[0, -1]]).all() or (spans > _LONGEST_BRIDGE).any():
        metres = round(_LONGEST_BRIDGE * shapes.town.scale * METRES_A_PLOT)
        raise GroundplanError(f"A street must start and end on land, and a bridge can be {metres} metres long.")
    if (shapely.length(lines_of(line & shapely.union_all(shapely.buffer(shapes.wall_lines, 0.3)))) > 1.1).any():
        raise GroundplanError("That street runs along the wall. Draw it further off, or straight through the wall.")


def _with_streets_cut_through(town: Town, terrain: Terrain, streets: list[Street], places: Places) -> Town:
    """For streets just added. The blocks in their way are parted, and built again to face them."""
    shapes, lines = TownShapes(town), path_lines([street.line for street in streets])
    cut_through = with_crossings(town)
    spared = {building.id for building in cleared(cut_through).buildings}
    if lost := sorted(places.keys() - spared):
        raise GroundplanError(f"{quoted(places[lost[0]])} is in the way. Go round it, or remove it first.")
    is_cut = flags(block.form in (TERRACES, GARDENS) or block.look == FIELDS for block in town.blocks)
    is_cut &= near(shapes.blocks, lines, 0)
    is_cut[is_cut] = near(shapely.buffer(shapes.blocks[is_cut], -0.05), lines, 0)
    cells = [
        Cell(ring, block.look, block.form)
        for block, outline in zip(compress(town.blocks, is_cut), shapes.blocks[is_cut], strict=True)
        for ring in wards(outline, lines)
    ]
    return _with_blocks_replaced(cut_through, terrain, is_cut, cells, places)


def _with_blocks_replaced(town: Town, terrain: Terrain, is_gone: Mask, cells: list[Cell], places: Places) -> Town:
    shapes = TownShapes(town)
    area = shapely.union_all(shapes.blocks[is_gone])
    is_razed = inside(area, middles(shapes.buildings)) & ~is_place(town, places)
    town = town.without([*ids_of(town.blocks, is_gone), *ids_of(town.buildings, is_razed)])
    town = cleared(built_up(town, terrain, area, cells, no_progress))
    return _finished(with_doors_in_reach(town, shapely.box(*terrain.frame), places), places)


def without_street(town: Town, zone_map: ZoneMap, street_id: int, spot: Point, places: Places) -> Town:
    """Without its stretch at the spot. The blocks on both sides grow together."""
    shapes, index = TownShapes(town), [street.id for street in town.streets].index(street_id)
    ends = junctions_around(shapes, index, np.array(spot) / town.scale)
    stretch, town = part_of(shapes.street_lines[index], *ends), without_part(town, index, *ends)
    is_beside = flags(block.form in (TERRACES, GARDENS) for block in town.blocks)
    is_beside &= shapely.area(shapely.intersection(shapes.blocks, stretch.buffer(0.03, cap_style="flat"))) > 0.005
    # They may lie a hair apart, from rounding.
    grown = shapely.union_all(shapely.buffer(shapes.blocks[is_beside], 0.003, join_style="mitre"))
    cells = []
    for merged in areas_of(grown.buffer(-0.003, join_style="mitre"), 0.05):
        largest = town.blocks[int((shapely.area(shapely.intersection(shapes.blocks, merged)) * is_beside).argmax())]
        cells += [Cell(ring, largest.look, largest.form) for ring in wards(merged, TownShapes(town).street_lines)]
    return _with_blocks_replaced(town, terrain_around(zone_map, town, stretch, 8), is_beside, cells, places)


def with_gate_moved(town: Town, zone_map: ZoneMap, gate_id: int, spot: Point, places: Places) -> Town:
    """To the point of its wall that is nearest to the spot. Its road follows."""
    shapes = TownShapes(town)
    gate = shapes.gate_lines[[each.id for each in town.gates].index(gate_id)].centroid
    wall = town.walls[int(shapely.distance(gate, shapes.wall_lines).argmin())]
    enclosed = shapely.union_all(shapely.make_valid(path_polygons([wall.line] if wall.block else town.wall_rings)))
    middle, inwards = _gate_site(shapes, wall.block, gate_id, np.array(spot) / town.scale)
    inwards = inwards if inside(enclosed, middle + 0.2 * inwards) else -inwards

    # The street is cut where it passed the wall. A castle's drive goes altogether.
    index = int(shapely.distance(gate, shapes.street_lines).argmin())
    street, line, at = town.streets[index], shapes.street_lines[index], shapes.street_lines[index].project(gate)
    cut = np.clip(at + np.array([-1, 1]) * (line.length if wall.block else WALL_WIDTH), 0, line.length)
    town = without_part(town, index, *cut)
    # What is left of it on each side, from the wall onwards.
    rests = as_shapes([part_of(line, 0, cut[0]).reverse(), part_of(line, cut[1], line.length)])
    rests = rests[shapely.length(rests) > 0.05]
    is_within = shapely.intersects(enclosed, shapely.get_point(rests, 0))

    terrain = terrain_around(zone_map, town, shapely.MultiPoint([gate, shapely.Point(middle)]), 12)
    remaining, named = TownShapes(town), shapes.buildings[is_place(town, places)]
    network, step = _network(remaining), (WALL_CLEARANCE + 0.06) * inwards
    obstacles = shapely.buffer(as_shapes(named, shapes.wall_lines, shapes.waters.water), street.width / 2 + 0.1)
    outside = _swerve(rests[~is_within], middle, -step, obstacles) or _link(
        town, terrain, middle - step, [*rests[~is_within], network - enclosed], named
    )
    within = shapely.Point(middle + step)
    if not wall.block:
        within = _swerve(rests[is_within], middle, step, obstacles) or _link(
            town, terrain, middle + step, [network & enclosed], named
        )
    path = path_of(shapely.LineString([*outside.coords, *within.coords[::-1]]).simplify(0.005))
    road = replace(street, line=path, name="", is_drawn=True, id=0)
    town, road_id = town.adding(streets=[road]), town.last_id + 1
    for loose_end in point_along(line, cut):
        town = _without_stub(town, loose_end, road_id)
    if len(street_networks(TownShapes(town))) > len(street_networks(shapes)):
        raise GroundplanError("This gate’s road could not follow it there. Choose a place nearer to where it stands.")
    town = _with_streets_cut_through(town, terrain, [road], places)

    gates, new = list(town.gates), int(shapely.distance(shapely.Point(middle), TownShapes(town).gate_lines).argmin())
    if all(each.id != gate_id for each in gates):
        gates[new] = replace(gates[new], id=gate_id)
    return replace(town, gates=tuple(gates))


def _gate_site(shapes: TownShapes, castle: int, gate_id: int, point: Points) -> tuple[Points, Points]:
    """Where the gate can stand in the town's wall or in this castle's, and the direction through it."""
    town, wanted = shapes.town, shapely.Point(point)
    walls = shapes.wall_lines[flags(wall.block == castle for wall in town.walls)]
    sides = [shapely.LineString(ends) for line in walls for ends in pairwise(line.coords)]
    side = min((each for each in sides if each.length > 1.2), key=wanted.distance, default=None)
    if not side or side.distance(wanted) > 3:
        raise GroundplanError("A gate must stay in its wall. Drop it on the wall.")
    margin = min(_FROM_A_CORNER, side.length / 2)
    along = float(np.clip(side.project(wanted), margin, side.length - margin))
    middle, others = point_along(side, along)[0], shapes.gate_lines[flags(each.id != gate_id for each in town.gates)]
    if shapely.dwithin(shapely.Point(middle), others, _GATES_APART).any():
        raise GroundplanError("That is too close to another gate. Choose a place further along the wall.")
    return middle, turned(direction_along(side, along))[0]


def _swerve(roads: Shapes, gate: Points, step: Points, obstacles: Shapes) -> Any:
    """A curve from a road that starts at the wall to one step from the gate, or None if there is no room for one."""
    for road in roads[shapely.dwithin(shapely.Point(gate), roads, _LONGEST_SWERVE)]:
        moved = float(lengths(coordinates(road)[0] - gate))
        for share, approach in product((0.8, 0.5, 1.2, 0.2), (2.2, 3.5, 1.3)):
            fork = min(1 + share * moved, road.length - 0.5)
            corners = [*point_along(road, np.array([fork + 1, fork])), gate + approach * step, gate + step]
            if not (curve := shapely.LineString(smoothed(np.array(corners), 3))).intersects(obstacles).any():
                return curve
    return None


def _without_stub(town: Town, point: Points, spared_id: int) -> Town:
    """A street that ends here, and meets no other, is cut back to where it does."""
    shapes, spot = TownShapes(town), shapely.Point(point)
    here = np.flatnonzero(shapely.dwithin(spot, shapes.street_lines, 0.03)).tolist()
    if len(here) != 1 or town.streets[index := here[0]].id == spared_id:
        return _with_bypassed_road_as_lane(town, point, spared_id)
    if not (line := shapes.street_lines[index]).boundary.dwithin(spot, 0.03):
        return town
    stretch = junctions_around(shapes, index, point)
    town = without_part(town, index, *stretch)
    for end in ends_on(part_of(line, *stretch), TownShapes(town).street_lines):
        town = _without_stub(town, end, spared_id)
    return town


def _with_bypassed_road_as_lane(town: Town, point: Points, spared_id: int) -> Town:
    """A road that has lost its gate and now ends here, at a lane, is only a lane as far as the first broad street."""
    shapes, spot = TownShapes(town), shapely.Point(point)
    is_broad = flags(street.kind in (ROAD, STREET) for street in town.streets)
    ending = np.flatnonzero(is_broad & shapely.dwithin(spot, shapely.boundary(shapes.street_lines), 0.03)).tolist()
    if len(ending) != 1 or (street := town.streets[index := ending[0]]).id == spared_id:
        return town
    line, is_broad[index] = shapes.street_lines[index], False
    line = line if line.project(spot) < line.length / 2 else line.reverse()
    others = shapes.street_lines[is_broad & shapely.dwithin(line, shapes.street_lines, 0.03)]
    forks = shapely.line_locate_point(line, spots(coordinates(shapely.shortest_line(line, others))[::2]))
    if not 0.05 < (fork := forks.min(initial=np.inf)) < min(_LONGEST_SWERVE + 3, line.length - 0.05):
        return town
    lane = Street(LANE, WIDTHS[LANE], path_of(part_of(line, 0, fork)))
    return with_pieces_of(town, street, [part_of(line, fork, line.length)]).adding(streets=[lane])


def _link(town: Town, terrain: Terrain, start: Points, goals: list[Any], obstacles: Any) -> Any:
    """From the first of the goals that can be reached without passing the wall, to the start."""
    walls = TownShapes(town).wall_lines
    for goal in (each for each in goals if not each.is_empty):
        link = shapely.shortest_line(goal, shapely.Point(start))
        if link.length > 0.5 or link.intersects(walls).any():
            link = way_round(town, terrain, start, goal, obstacles)
        if link and not link.intersects(walls).any():
            return link
    raise GroundplanError("No road could reach a gate there. Choose another place on the wall.")


def with_river(
    town: Town, zone_map: ZoneMap, drawn: Sequence[Point], places: Places, progress: Progress = no_progress
) -> Town:
    """Through these spots and on to the sea or off the page, in place of any river that there was."""
    shapes, points = TownShapes(town), np.reshape(drawn, (-1, 2)) / town.scale
    if len(points) < 2 or lengths(points[-1] - points[0]) < 2 or not inside(shapes.waters.land, points).any():
        raise GroundplanError("Drag across the land, along the way that the river should run.")
    if not shapely.LineString(points).simplify(0.5).is_simple:
        raise GroundplanError("A river cannot cross itself. Draw it again.")
    if old := town.river:
        river = replace(river_through(shapes.waters, points, float(np.median(old.widths))), id=old.id, name=old.name)
    else:
        built = shapely.area(shapes.blocks[flags(block.look in BUILT for block in town.blocks)]).sum()
        river = replace(river_through(shapes.waters, points, river_width(built)), id=town.last_id + 1)
    town = replace(town, river=river, last_id=town.last_id + 1, bridges=(), is_edited=True)
    beds = [each.waters.river.buffer(SHORE + 0.25, quad_segs=1) for each in (shapes, TownShapes(town))]
    touched = set(ids_of(town.blocks, shapely.intersects(beds[1], shapes.blocks)))
    freed = (shapely.union_all(beds) & shapes.waters.frame).simplify(0.1)
    terrain = terrain_around(zone_map, town, shapes.waters.frame, 0)
    return redeveloped(town, terrain, touched, freed, places, progress, is_water_new=True, is_local=False)
