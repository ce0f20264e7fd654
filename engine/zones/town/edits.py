"""Changes to a standing town. Each builds anew only the blocks that it touches, and leaves named places standing.

Spots are in plots. `places` gives the name of each building that has one, by its ID.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import ceil, floor
from typing import Any

import numpy as np
import shapely

from engine.errors import GroundplanError
from engine.progress import Progress, no_progress
from engine.text.phrases import quoted
from engine.zones import town_model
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
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.grid.zone_ids import ID_RANGE, Grid, land_bounds
from engine.zones.looks import BUILT, CASTLE, FIELDS, MARKET, TEMPLE, WATER, WORKSHOPS
from engine.zones.town.blocks import Cell, wards
from engine.zones.town.build import built_up, cleared, developed
from engine.zones.town.districts.castle import BAILEY, KEEPS
from engine.zones.town.districts.district import GARDENS, TERRACES
from engine.zones.town.districts.temple import CHAPELS, GREAT_TEMPLES
from engine.zones.town.lots import Design, box, circle, door_on
from engine.zones.town.rasters import SampledField
from engine.zones.town.river import river_through, river_width
from engine.zones.town.roads import Router
from engine.zones.town.shapes import SHORE, WALL_CLEARANCE, TownShapes, land_paths, outline_of, path_of, points_of
from engine.zones.town.terrain import COUNTRYSIDE, GROUNDS, Terrain
from engine.zones.town.walls import castle_outlines, with_crossings, with_town_wall
from engine.zones.town_model import LANE, PIER, ROAD, STREET, TRACK, Building, Street, Town
from engine.zones.zone_map import ZoneMap

Places = Mapping[int, str]

# For each use that can be placed by hand: its designs, and its roof.
_LANDMARKS: dict[str, tuple[Sequence[Design], str]] = {
    town_model.TEMPLE: ((*GREAT_TEMPLES, *CHAPELS), TEMPLE),
    town_model.KEEP: (KEEPS, CASTLE),
    town_model.TOWER: ([Design([circle(0, 0, 0.36), circle(0, 0, 0.17)], (-0.36, 0))], CASTLE),
    town_model.HALL: ([Design([box(-0.52, -0.2, 0.17), box(-0.32, 0.32, 0.7)], (-0.52, 0))], MARKET),
    town_model.INN: ([Design([box(0, 0.55, 0.16, -0.34), box(-0.3, 0.15, 0.52)], (-0.3, 0))], "houses"),
    town_model.MILL: ([Design([box(-0.22, 0.22, 0.36)], (-0.22, 0))], WORKSHOPS),
    town_model.HOUSE: ([Design([box(-0.18, 0.18, 0.26)], (-0.18, 0))], "cottages"),
}
LANDMARK_USES = tuple(_LANDMARKS)

# The end of a drawn street joins any street this close.
_SNAP = 0.7
_LONGEST_BRIDGE = 4.5
_DRAWN_WIDTH = 0.24


def after_painting(town: Town, old: ZoneMap, new: ZoneMap, places: Places, progress: Progress = no_progress) -> Town:
    """For a map whose plots, or whose types' looks, have changed."""
    before, after = _looks(old, town), _looks(new, town)
    if not (is_changed := before != after).any():
        return town
    changed = Rectangle(*(side / town.scale for side in new.shape.bounds(land_bounds(is_changed.view(np.uint8)))))
    raster = SampledField(
        Rectangle(floor(changed.left) - 1, floor(changed.top) - 1, ceil(changed.right) + 1, ceil(changed.bottom) + 1)
    )
    xs, ys = raster.xs * town.scale, raster.ys * town.scale
    is_painted = new.shape.sampled(is_changed.astype(np.uint16), xs, ys).astype(bool) & new.shape.covers(xs, ys)
    looks = new.shape.sampled(after, xs, ys)

    def ground_of(*wanted: str) -> Any:
        is_own = is_painted & np.isin(looks, [GROUNDS.index(look) for look in wanted])
        return shapely.union_all(shapely.make_valid(raster.above(is_own.astype(np.float32), 0.5)))

    painted = {GROUNDS[look]: ground_of(GROUNDS[look]) for look in np.unique(looks[is_painted])}
    everything, bare = ground_of(*GROUNDS), ground_of(*set(GROUNDS) - set(BUILT))
    if everything.is_empty:
        return town
    town = _with_room_for(town, everything)
    terrain = _terrain_around(new, town, everything, 9, softness=0.45)
    shapes = TownShapes(town)
    touched = {
        town.blocks[index].id
        for index in np.flatnonzero(shapely.intersects(everything.buffer(-0.18), shapes.blocks))
        if _gives_way(town.blocks[index], shapes.blocks[index], painted)
    }
    water = GROUNDS.index(WATER)
    if ((before == water) != (after == water)).any():
        town = _with_new_coast(town, terrain, everything, touched)
    usable = ground_of(*BUILT, FIELDS).buffer(1.5, quad_segs=1).simplify(0.4) | (
        TownShapes(town).waters.dry - shapes.waters.dry
    ).buffer(0.01)
    is_on_bare = inside(bare, middles(shapes.buildings))
    first_new = town.last_id + 1
    town = town.without(
        each.id
        for each, is_gone in zip(town.buildings, is_on_bare, strict=True)
        if is_gone and (each.id in places or not _block_of(each, shapes) or _block_of(each, shapes) in touched)
    )
    musts = [
        (tuple(coordinates(each.representative_point())[0]), look)
        for look in BUILT
        if look in painted
        for each in areas_of(painted[look])
        if each.area < 4
    ]
    town = _redeveloped(town, terrain, touched, usable, places, progress, musts)
    new_ones = [each for each in town.buildings if each.id >= first_new]
    is_on_bare = inside(bare, np.reshape([points_of(each.parts[-1]).mean(axis=0) for each in new_ones], (-1, 2)))
    return town.without(each.id for each, is_gone in zip(new_ones, is_on_bare, strict=True) if is_gone)


def _block_of(building: Building, shapes: TownShapes) -> int:
    found = np.flatnonzero(shapely.contains_xy(shapes.blocks, *points_of(building.parts[-1]).mean(axis=0)))
    return shapes.town.blocks[found[0]].id if len(found) else 0


def _looks(zone_map: ZoneMap, town: Town) -> Grid:
    """Each plot's index in GROUNDS."""
    table = np.full(ID_RANGE, GROUNDS.index(WATER if town.is_island else COUNTRYSIDE), np.uint16)
    looks = zone_map.zone_looks()
    table[list(looks)] = [GROUNDS.index(look) for look in looks.values()]
    found: Grid = table[zone_map.grid]
    return found


def _gives_way(block: town_model.Block, outline: Any, painted: Mapping[str, Any]) -> bool:
    """A plaza, a churchyard or a castle goes only when much of its ground has."""
    foreign = sum((ground & outline).area for look, ground in painted.items() if look != block.look)
    return bool(foreign > (0.05 if block.form in (TERRACES, GARDENS) or block.look == FIELDS else 0.45 * outline.area))


def _terrain_around(zone_map: ZoneMap, town: Town, shape: Any, reach: float, softness: float = 0.75) -> Terrain:
    return Terrain(zone_map, town, Rectangle(*shape.envelope.buffer(reach).bounds), softness)


def _with_room_for(town: Town, shape: Any) -> Town:
    waters = TownShapes(town).waters
    if waters.frame.contains(shape.envelope.buffer(4)):
        return town
    frame = shapely.box(*np.round((waters.frame | shape.envelope.buffer(8)).bounds))
    land = waters.land if town.is_island else waters.land | (frame - waters.frame.buffer(-0.01, join_style="mitre"))
    return replace(town, frame=path_of(np.array(frame.bounds)), land=land_paths(land))


def _with_new_coast(town: Town, terrain: Terrain, painted: Any, touched: set[int]) -> Town:
    """Near what was painted. The blocks that stay keep their ground and their streets'."""
    shapes = TownShapes(town)
    reach = painted.buffer(2.6, quad_segs=2)
    stays = flags(each.look in BUILT and each.id not in touched for each in town.blocks) & shapely.dwithin(
        reach, shapes.blocks, 1
    )
    loose = shapes.buildings[
        shapely.dwithin(reach, shapes.buildings, 0.2)
        & ~near(shapes.buildings, as_shapes(painted), 0.3)
        & ~near(shapes.buildings, shapes.blocks, 0)
    ]
    held = (
        shapely.union_all(shapely.buffer(as_shapes(shapes.blocks[stays], loose), SHORE + 0.05, quad_segs=3))
        & shapes.waters.land
    )
    land = (shapes.waters.land - reach) | (terrain.land(keeps_islets=True) & reach.buffer(0.01)) | held
    pieces = [
        shapely.Polygon(each.exterior, [ring for ring in each.interiors if shapely.Polygon(ring).area > 0.5])
        for each in areas_of(land, 0.6)
    ]
    return replace(town, land=land_paths(shapely.MultiPolygon(pieces).simplify(0.002)))


def _redeveloped(
    town: Town,
    terrain: Terrain,
    block_ids: set[int],
    open_land: Any,
    places: Places,
    progress: Progress,
    musts: Sequence[tuple[Point, str]] = (),
) -> Town:
    """With these blocks, those that the water has reached, and the open land, laid out afresh."""
    shapes = TownShapes(town)
    wet = as_shapes(shapely.clip_by_rect(shapes.waters.water, *terrain.frame).buffer(0))
    is_gone = flags(block.id in block_ids for block in town.blocks) | near(shapes.blocks, wet, 0.02)
    gone = [block.id for block, each in zip(town.blocks, is_gone, strict=True) if each]
    razed = shapely.union_all(shapely.buffer(shapes.blocks[is_gone], 0.002, join_style="mitre"))
    staying = shapes.blocks[~is_gone]
    area = (razed | open_land) - shapely.union_all(staying[shapely.dwithin(razed | open_land, staying, 0.01)])
    is_razed = inside(razed, middles(shapes.buildings)) & flags(each.id not in places for each in town.buildings)
    is_razed |= near(shapes.buildings, wet, 0)
    town = town.without(
        [*gone, *_ids(town.buildings, is_razed), *(wall.id for wall in town.walls if wall.block in gone)]
    )
    town = _without_idle_lanes(
        town, razed, shapes.blocks[is_gone & flags(block.form == BAILEY for block in shapes.town.blocks)]
    )
    town = with_town_wall(town, castle_outlines(town))
    town = _off_the_water(town, terrain)
    if area.area > 0.05:
        town = developed(town, terrain, area, progress, musts=musts)
    return cleared(with_crossings(town))


def _ids(things: Sequence[Any], is_chosen: Any) -> list[int]:
    return [things[index].id for index in np.flatnonzero(is_chosen)]


def _without_idle_lanes(town: Town, razed: Any, baileys: Shapes) -> Town:
    """Those within the cleared ground that no block or door needs. Main roads and the ways through gates stay."""
    shapes = TownShapes(town)
    if razed.is_empty or not town.streets:
        return town
    is_minor = flags(
        each.kind != ROAD and not each.is_drawn and not each.name and each.kind != PIER for each in town.streets
    )
    is_idle = is_minor & shapely.covers(razed.buffer(0.03, join_style="mitre"), shapes.street_lines)
    built = shapes.blocks[flags(block.look in BUILT for block in town.blocks)]
    for index in np.flatnonzero(is_idle):
        line = shapes.street_lines[index]
        along = spots(point_along(line, np.linspace(0.15, 0.85, 5) * line.length))
        is_idle[index] = not near(along, built, 0.03).any()
    doors = shapes.doors[shapely.dwithin(razed, spots(shapes.doors), 3)]
    is_idle[shapely.STRtree(shapes.street_lines).nearest(spots(doors))] = False
    is_idle &= ~near(
        shapes.street_lines,
        as_shapes(shapes.gate_lines, shapes.street_lines[flags(each.kind == PIER for each in town.streets)]),
        0.05,
    )
    is_drive = near(shapes.street_lines, as_shapes(shapely.buffer(baileys, -0.7)), 0) & flags(
        each.is_drawn for each in town.streets
    )
    return town.without(_ids(town.streets, is_idle | is_drive))


def _off_the_water(town: Town, terrain: Terrain) -> Town:
    """Streets stop short of new water. A main road finds its way over or round it."""
    shapes = TownShapes(town)
    water, bridges = shapes.waters.water, as_shapes([shapely.LineString(points_of(each.line)) for each in town.bridges])
    window = shapely.box(*terrain.frame)
    spanned = shapely.union_all(shapely.buffer(bridges[shapely.covers(water.buffer(0.01), bridges)], 0.03))
    gone, pieces, gaps = [], [], []
    for index in np.flatnonzero(shapely.intersects(window, shapes.street_lines)):
        street, line = town.streets[index], shapes.street_lines[index]
        if street.kind == PIER:
            ends = points_of(street.line)
            gone += [street.id] * (
                not inside(shapes.waters.dry, ends[0])
                or not inside(shapes.waters.still, ends[1])
                or not shapes.waters.still.dwithin(shapely.Point(ends[0]), 0.6)
            )
        elif line.intersects(water) and ((line & water & window) - spanned).length > 0.02:
            gone.append(street.id)
            flooded = shapely.union_all(shapely.buffer(lines_of((line & water) - spanned, 0.02), 2.5))
            own = lines_of(line - (water.buffer(SHORE + 0.04, quad_segs=2) & flooded & window), 0.15)
            own = sorted(own, key=lambda piece: line.project(piece.interpolate(0.5, normalized=True)))
            pieces += [
                replace(
                    street,
                    line=path_of(piece),
                    id=street.id * (piece is max(own, key=shapely.length)),
                    name=street.name * (piece is max(own, key=shapely.length)),
                )
                for piece in own
            ]
            if street.kind == ROAD or street.name or street.is_drawn:
                gaps += [
                    (street, coordinates(shapely.shortest_line(shapely.boundary(a), shapely.boundary(b))))
                    for a, b in zip(own, own[1:], strict=False)
                ]
    town = town.without(gone).adding(streets=pieces)
    for street, (start, end) in gaps:
        if line := _way(with_crossings(town), terrain, start, shapely.Point(end), TownShapes(town).buildings):
            town = town.adding(streets=[Street(street.kind, street.width, path_of(line))])
    return town


def _way(town: Town, terrain: Terrain, start: Points, goal: Any, obstacles: Shapes) -> Any:
    """A line from the goal to the start, round the obstacles. None if there is none."""
    gap = shapely.shortest_line(goal, shapely.Point(start))
    frame = gap.buffer(5 + gap.length / 2)
    obstacles = shapely.buffer(obstacles[shapely.intersects(frame.envelope, obstacles)], 0.2, join_style="mitre")
    router = Router(TownShapes(town), terrain, Rectangle(*frame.bounds), obstacles)
    router.add_road(goal)
    found = router.way_from(start)
    return found and found[0]


# By hand


def without_building(town: Town, building_id: int) -> Town:
    return replace(town.without([building_id]), is_edited=True)


def with_landmark(town: Town, zone_map: ZoneMap, use: str, spot: Point, places: Places) -> Town:
    """It is the last of the town's buildings. It stands as near to the spot as it can, and houses make way for it."""
    shapes, middle = TownShapes(town), np.array(spot) / town.scale
    terrain = _terrain_around(zone_map, town, shapely.Point(middle), 6)
    designs, roof = _LANDMARKS[use]
    dice = terrain.random.dice(use, middle)
    design = dice.pick(designs)
    streets = shapes.street_lines[flags(each.kind != PIER for each in town.streets)]
    network = shapely.MultiLineString(list(streets))
    here = shapely.Point(middle).buffer(4)
    named = shapes.buildings[flags(each.id in places for each in town.buildings)]
    walks = (
        shapely.shortest_line(spots(shapes.doors[flags(each.id in places for each in town.buildings)]), network)
        if len(streets)
        else []
    )
    fixed = as_shapes(
        shapes.street_surfaces(0.03, shapely.intersects(here, shapes.street_lines)),
        shapes.masonry,
        shapely.buffer(named, 0.03),
        shapely.buffer(walks, 0.08),
    )
    room = (shapely.clip_by_rect(shapes.waters.dry, *here.bounds).buffer(-0.03) & here) - shapely.union_all(
        fixed[shapely.intersects(here, fixed)]
    )
    shapely.prepare(room)
    for parts, door in _stances(design, middle, network):
        if room.contains(outline := outline_of(parts)):
            break
    else:
        raise GroundplanError(
            f"There is no room for a {use} there. Choose dry ground that is clear of streets, walls and named places."
        )
    door_spot = np.array(door_on(parts, door))
    step = door_spot + 0.3 * directions(door_spot - coordinates(outline.centroid)[0])
    walk = shapely.shortest_line(shapely.Point(door_spot), network) if len(streets) else shapely.Point(door_spot)
    town = town.without(
        _ids(
            town.buildings,
            shapely.dwithin(shapes.buildings, outline, 0.05)
            & ~shapely.contains_properly(shapely.union_all(shapely.buffer(named, 0.01)), shapes.buildings),
        )
    )
    building = Building(use, parts, path_of(door_spot), roof, int(99 * dice.roll()))
    is_blocked = walk.intersects(as_shapes(shapes.masonry, shapes.waters.water, named)).any()
    if (walk.length > 1.2 or is_blocked) and (
        line := _way(town, terrain, step, network, as_shapes(outline, TownShapes(town).buildings))
    ):
        town = with_crossings(town.adding(streets=[Street(TRACK, 0.14, path_of(line), is_drawn=True)]))
    else:
        town = town.without(
            _ids(
                town.buildings,
                shapely.dwithin(TownShapes(town).buildings, walk, 0.06)
                & flags(each.id not in places for each in town.buildings),
            )
        )
    return replace(town.adding(buildings=[building]), is_edited=True)


def _stances(design: Design, middle: Points, streets: Any) -> Iterator[tuple[tuple[town_model.Path, ...], Points]]:
    """Its parts and its door, facing the nearest street: first at full size on the spot, then smaller and further off."""
    shifts = np.concatenate([[(0, 0)], *(heading(np.arange(10) / 10) * reach for reach in (0.25, 0.5, 0.8, 1.15))])
    tries = [(size, shift) for size in (1, 0.8, 0.62, 0.48) for shift in shifts]
    for size, shift in sorted(tries, key=lambda each: lengths(each[1]) + 3 * (1 - each[0])):
        centre = middle + shift
        way = np.array([1.0, 0]) if streets.is_empty else directions(centre - nearest_on(streets, centre))
        # A long building may also lie along its street.
        for own in (way, turned(way)):
            turn = np.array([own, turned(own)]) * size
            door = design.door @ turn if own is way else -way * size
            yield tuple(path_of(part @ turn + centre) for part in design.parts), door + centre


def with_street(town: Town, zone_map: ZoneMap, spots_drawn: Sequence[Point], places: Places) -> Town:
    """Through these spots. It gets a bridge over water and a gate in a wall."""
    shapes, points = TownShapes(town), np.reshape(spots_drawn, (-1, 2)) / town.scale
    if len(points) < 2 or lengths(np.diff(points, axis=0)).sum() < 0.5:
        raise GroundplanError("That street is too short. Drag along the way that it should run.")
    points = smoothed(coordinates(shapely.LineString(points).simplify(0.25)), 2)
    network = shapely.MultiLineString(list(shapes.street_lines[flags(each.kind != PIER for each in town.streets)]))
    for end in (0, -1) if not network.is_empty else ():
        if lengths((snapped := nearest_on(network, points[end])) - points[end]) < _SNAP:
            points[end] = snapped
    line = shapely.LineString(points).simplify(0.02)
    wet = lines_of(line & shapes.waters.water)
    if not inside(shapes.waters.dry, points[[0, -1]]).all() or (shapely.length(wet) > _LONGEST_BRIDGE).any():
        metres = round(_LONGEST_BRIDGE * town.scale * 20)
        raise GroundplanError(
            f"A street must start and end on land, and a bridge can be {metres} metres long. Draw it again."
        )
    if (shapely.length(lines_of(line & shapely.union_all(shapely.buffer(shapes.wall_lines, 0.3)))) > 1.1).any():
        raise GroundplanError("That street runs along the wall. Draw it further off, or straight through the wall.")
    terrain = _terrain_around(zone_map, town, line, 8)
    streets = [Street(STREET, _DRAWN_WIDTH, path_of(line), is_drawn=True)]
    if not network.is_empty and not line.dwithin(network, 0.01):
        start = min(points[[0, -1]], key=lambda end: network.distance(shapely.Point(end)))
        if link := _way(town, terrain, start, network, _named(shapes, places)):
            streets.append(Street(LANE, 0.19, path_of(link), is_drawn=True))
    return _with_streets_cut_through(town, terrain, streets, places)


def _named(shapes: TownShapes, places: Places) -> Shapes:
    found: Shapes = shapes.buildings[flags(each.id in places for each in shapes.town.buildings)]
    return found


def _with_streets_cut_through(town: Town, terrain: Terrain, streets: list[Street], places: Places) -> Town:
    shapes, lines = TownShapes(town), as_shapes([shapely.LineString(points_of(each.line)) for each in streets])
    is_cut = near(shapes.blocks, lines, 0) & flags(
        each.form in (TERRACES, GARDENS) or each.look == FIELDS for each in town.blocks
    )
    is_cut[is_cut] = [
        (shapely.length(shapely.intersection(each.buffer(-0.03), lines)) > 0.05).any() for each in shapes.blocks[is_cut]
    ]
    cut_through = with_crossings(town.adding(streets=streets))
    lost = {each.id for each in town.buildings} - {each.id for each in cleared(cut_through).buildings}
    if name := next((places[each] for each in sorted(lost) if each in places), None):
        raise GroundplanError(f"{quoted(name)} is in the way. Go round it, or remove it first.")
    cells = [
        Cell(ring, town.blocks[index].look, town.blocks[index].form)
        for index in np.flatnonzero(is_cut)
        for ring in wards(shapes.blocks[index], lines)
    ]
    return _with_blocks_replaced(cut_through, terrain, is_cut, cells, places)


def _with_blocks_replaced(town: Town, terrain: Terrain, is_gone: Any, cells: list[Cell], places: Places) -> Town:
    shapes = TownShapes(town)
    area = shapely.union_all(shapes.blocks[is_gone])
    is_razed = inside(area, middles(shapes.buildings)) & flags(each.id not in places for each in town.buildings)
    town = town.without([*_ids(town.blocks, is_gone), *_ids(town.buildings, is_razed)])
    return replace(cleared(built_up(town, terrain, area, cells, no_progress)), is_edited=True)


def street_stretch(shapes: TownShapes, index: int, point: Points) -> Any:
    """The part of a street around this point, from one junction to the next."""
    line = shapes.street_lines[index]
    others = np.delete(shapes.street_lines, index)
    meetings = coordinates(shapely.shortest_line(line, others[shapely.dwithin(line, others, 0.03)]))[::2]
    meetings = np.concatenate(
        [meetings, coordinates(shapely.intersection(line, others[shapely.crosses(line, others)]))]
    )
    cuts, here = (
        np.append(shapely.line_locate_point(line, spots(meetings)), (0, line.length)),
        line.project(shapely.Point(point)),
    )
    here = min(max(here, 0.01), line.length - 0.01)
    return _part(line, cuts[cuts < here].max(), cuts[cuts >= here].min())


def _part(line: Any, start: float, end: float) -> Any:
    points = coordinates(line)
    along = np.concatenate([[0], np.cumsum(lengths(np.diff(points, axis=0)))])
    return shapely.LineString(
        [point_along(line, start)[0], *points[(along > start) & (along < end)], point_along(line, end)[0]]
    )


def _without_part(town: Town, index: int, line: Any, part: Any) -> Town:
    """What is left of a street keeps its ID and name on its longer piece."""
    street = town.streets[index]
    start, end = sorted(shapely.line_locate_point(line, spots(coordinates(part)[[0, -1]])))
    spans = [] if part.length > line.length - 0.05 else [(0, start), (end, line.length)]
    pieces = sorted((_part(line, *span) for span in spans if span[1] - span[0] > 0.05), key=lambda piece: -piece.length)
    rest = [
        replace(street, line=path_of(piece), **({"id": 0, "name": ""} if number else {}))
        for number, piece in enumerate(pieces)
    ]
    return town.without([street.id]).adding(streets=rest)


def without_street(town: Town, zone_map: ZoneMap, street_id: int, spot: Point, places: Places) -> Town:
    """Without its stretch at the spot. The blocks on both sides grow together."""
    shapes = TownShapes(town)
    index = next(index for index, each in enumerate(town.streets) if each.id == street_id)
    stretch = street_stretch(shapes, index, np.array(spot) / town.scale)
    town = with_crossings(_without_part(town, index, shapes.street_lines[index], stretch))
    is_beside = (
        shapely.length(
            shapely.intersection(shapes.blocks, stretch.buffer(0.03, cap_style="flat")).tolist() or as_shapes()
        )
        > 0.5
    )
    is_beside = np.asarray(is_beside, bool) & flags(each.form in (TERRACES, GARDENS) for each in town.blocks)
    cells = []
    merged = shapely.union_all(shapely.buffer(shapes.blocks[is_beside], 0.003, join_style="mitre")).buffer(
        -0.003, join_style="mitre"
    )
    for piece in areas_of(merged, 0.05):
        first = town.blocks[max(np.flatnonzero(is_beside), key=lambda each: (shapes.blocks[each] & piece).area)]
        cells += [Cell(ring, first.look, first.form) for ring in wards(piece, TownShapes(town).street_lines)]
    return _with_blocks_replaced(town, _terrain_around(zone_map, town, stretch, 8), is_beside, cells, places)


def with_gate_moved(town: Town, zone_map: ZoneMap, gate_id: int, spot: Point, places: Places) -> Town:
    """To the point of its wall that is nearest to the spot. Its road follows."""
    shapes, point = TownShapes(town), np.array(spot) / town.scale
    gate = shapes.gate_lines[next(index for index, each in enumerate(town.gates) if each.id == gate_id)]
    own = town.walls[int(shapely.distance(gate, shapes.wall_lines).argmin())]
    walls = [line for wall, line in zip(town.walls, shapes.wall_lines, strict=True) if wall.block == own.block]
    sides = [shapely.LineString(each) for line in walls for each in zip(line.coords, line.coords[1:], strict=False)]
    side = min((each for each in sides if each.length > 1.2), key=shapely.Point(point).distance, default=None)
    if not side or side.distance(shapely.Point(point)) > 3:
        raise GroundplanError("A gate must stay in its wall. Drop it on the wall.")
    along = float(
        np.clip(
            side.project(shapely.Point(point)), min(1.05, side.length / 2), max(side.length - 1.05, side.length / 2)
        )
    )
    middle, across = point_along(side, along)[0], turned(direction_along(side, along))[0]
    if any(
        each.id != gate_id and line.dwithin(shapely.Point(middle), 1.3)
        for each, line in zip(town.gates, shapes.gate_lines, strict=True)
    ):
        raise GroundplanError("That is too close to another gate. Choose a place further along the wall.")
    index = int(shapely.distance(gate.centroid, shapes.street_lines).argmin())
    street, line = town.streets[index], shapes.street_lines[index]
    here, reach = line.project(gate.centroid), WALL_CLEARANCE + 0.06
    span = (0, line.length) if own.block else (max(0, here - reach), min(line.length, here + reach))
    town = with_crossings(_without_part(town, index, line, closed := _part(line, *span)))
    enclosed = (
        shapely.Polygon(points_of(own.line))
        if own.block
        else shapely.union_all([shapely.Polygon(points_of(ring)).buffer(0) for ring in town.wall_rings])
    )
    across = across if inside(enclosed, middle + 0.2 * across) else -across
    inner, outer = middle + reach * across, middle - reach * across
    terrain, shapes = _terrain_around(zone_map, town, shapely.MultiPoint([middle, *gate.coords]), 12), TownShapes(town)
    network = shapely.MultiLineString(list(shapes.street_lines))
    old_outer = next((end for end in coordinates(closed)[[0, -1]] if not inside(enclosed, end)), outer)
    goals = [(outer, network - enclosed if own.block else shapely.Point(old_outer))] + [(inner, network & enclosed)] * (
        not own.block
    )
    halves = []
    for start, goal in goals:
        link = shapely.shortest_line(goal, shapely.Point(start)) if not goal.is_empty else None
        if link and (link.length > 0.5 or link.intersects(shapes.wall_lines).any()):
            link = _way(town, terrain, start, goal, _named(shapes, places))
        if not link:
            raise GroundplanError("No road could reach a gate there. Choose another place on the wall.")
        halves.append(coordinates(link))
    points = np.concatenate([halves[0], halves[1][::-1] if len(halves) > 1 else [inner]])
    moved = replace(street, line=path_of(shapely.LineString(points).simplify(0.005)), name="", is_drawn=True, id=0)
    town = _with_streets_cut_through(town, terrain, [moved], places)
    newest = int(shapely.distance(shapely.Point(middle), TownShapes(town).gate_lines).argmin())
    return replace(
        town,
        gates=tuple(replace(each, id=gate_id) if number == newest else each for number, each in enumerate(town.gates)),
    )


def with_river(
    town: Town, zone_map: ZoneMap, spots_drawn: Sequence[Point], places: Places, progress: Progress = no_progress
) -> Town:
    """Through these spots and on to the sea or off the page, in place of any river that there was."""
    shapes, points = TownShapes(town), np.reshape(spots_drawn, (-1, 2)) / town.scale
    if len(points) < 2 or lengths(points[-1] - points[0]) < 2 or not inside(shapes.waters.land, points).any():
        raise GroundplanError("Drag across the land, along the way that the river should run.")
    if not shapely.LineString(points).is_simple:
        raise GroundplanError("A river cannot cross itself. Draw it again.")
    built = sum(shapely.area(shapes.blocks[flags(block.look in BUILT for block in town.blocks)]))
    width = float(np.median(town.river.widths)) if town.river else river_width(built)
    river = river_through(shapes.waters, points, width)
    river = (
        replace(river, id=town.river.id, name=town.river.name) if town.river else replace(river, id=town.last_id + 1)
    )
    town = replace(town, river=river, last_id=town.last_id + 1, bridges=(), is_edited=True)
    beds = shapely.buffer(as_shapes(shapes.waters.river, TownShapes(town).waters.river), SHORE + 0.25, quad_segs=1)
    reach = shapely.union_all(beds) & shapes.waters.frame
    touched = set(_ids(town.blocks, near(shapes.blocks, beds[len(as_shapes(shapes.waters.river)) :], 0)))
    terrain = _terrain_around(zone_map, town, shapes.waters.frame, 0)
    return _redeveloped(town, terrain, touched, reach.simplify(0.1), places, progress)


def locked_part(town: Town, zone_map: ZoneMap, zone_ids: frozenset[int]) -> Town:
    """What these zones take into the next map: the blocks in which they have buildings, with their streets."""
    shapes = TownShapes(town)

    def is_locked(points: Points) -> Any:
        plots = [zone_map.shape.nearest_plot(zone_map.shape.plot_at((x, y))) for x, y in (points * town.scale).tolist()]
        return flags(zone_map.grid[row, column] in zone_ids for column, row in plots)

    centres = middles(shapes.buildings)
    stands = is_locked(centres)
    is_built = flags(block.look in BUILT for block in town.blocks)
    blocks = is_built & (is_locked(middles(shapes.blocks)) | near(shapes.blocks, spots(centres[stands]), 0))
    ground = shapely.union_all(shapely.buffer(shapes.blocks[blocks], 0.004, join_style="mitre"))
    stands |= inside(ground, centres)
    streets = [
        replace(street, line=path_of(piece), id=street.id * (not number), name="")
        for street, line in zip(town.streets, shapes.street_lines, strict=True)
        if line.intersects(ground)
        for number, piece in enumerate(lines_of(line & ground, 0.1))
    ]
    kept_blocks = tuple(town.blocks[index] for index in np.flatnonzero(blocks))
    has_river = shapes.waters.river.dwithin(shapely.union_all([ground, *shapes.buildings[stands]]), 1.5)
    return Town(
        town.seed,
        town.scale,
        town.frame,
        town.is_island,
        (),
        town.river if has_river else None,
        walls=tuple(wall for wall in town.walls if wall.block in {block.id for block in kept_blocks}),
        blocks=kept_blocks,
        buildings=tuple(town.buildings[index] for index in np.flatnonzero(stands)),
        last_id=town.last_id,
    ).adding(streets=streets)
