"""Cutting streets and joining them again: at a junction, and where new water has come over them."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, compress, pairwise, product
from typing import Any

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    areas_of,
    as_shapes,
    coordinates,
    flags,
    inside,
    lengths,
    lines_of,
    near,
    nearest_on,
    point_along,
    spots,
)
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import Indices, Mask
from engine.zones.looks import BUILT
from engine.zones.town.lots import PLAZA
from engine.zones.town.roads import Router
from engine.zones.town.shapes import SHORE, TownShapes, Waters, path_lines, path_of, points_of
from engine.zones.town.streets import WIDTHS, street_networks
from engine.zones.town.terrain import Terrain
from engine.zones.town.walls import castle_outlines, with_crossings
from engine.zones.town_model import LANE, PIER, ROAD, STREET, TRACK, River, Street, Town

# No door is further than this from a street.
LONGEST_WALK = 1.2
# A street that passes this close to a door is at that door.
_DOORSTEP = 0.5
# Streets that come this close meet.
_MEETING = 0.03
_BRIDGES_APART = 2.5
_EXIT_FROM_THE_WATER = 1.5
# A street that has lost its junction to the water crosses to a road that is no further off than this.
_LONGEST_DETOUR = 10
# A dead end goes on to a street that is this close, and is otherwise cut back.
_LONGEST_EXTENSION = 1.0

# A main street that stops at the water, and the point where it does.
Stump = tuple[Street, Points]


def street_stretch(shapes: TownShapes, index: int, point: Points) -> Any:
    """The part of a street around this point, from one junction to the next. The point is in the town's units."""
    return part_of(shapes.street_lines[index], *junctions_around(shapes, index, point))


def junctions_around(shapes: TownShapes, index: int, point: Points) -> tuple[float, float]:
    """How far along the street they are."""
    line, others = shapes.street_lines[index], np.delete(shapes.street_lines, index)
    others = others[shapely.dwithin(line, others, _MEETING)]
    crossings = coordinates(shapely.intersection(line, others[shapely.crosses(line, others)]))
    ends = ends_on(line, others)
    junctions = np.concatenate([coordinates(shapely.shortest_line(line, others))[::2], crossings, ends])
    cuts = np.append(shapely.line_locate_point(line, spots(junctions)), (0, line.length))
    here = np.clip(line.project(shapely.Point(point)), 0.25 * min(0.1, line.length), 0.999 * line.length)
    return float(cuts[cuts < here].max()), float(cuts[cuts >= here].min())


def ends_on(line: Any, streets: Shapes) -> Points:
    ends = as_shapes(shapely.boundary(streets))
    return coordinates(ends[shapely.dwithin(line, ends, _MEETING)])


def part_of(line: Any, start: float, end: float) -> Any:
    points = coordinates(line)
    along = np.concatenate([[0], np.cumsum(lengths(np.diff(points, axis=0)))])
    between = points[(along > start) & (along < end)]
    return shapely.LineString([*point_along(line, start), *between, *point_along(line, end)])


def without_part(town: Town, index: int, start: float, end: float) -> Town:
    line = TownShapes(town).street_lines[index]
    pieces = [part_of(line, low, high) for low, high in ((0, start), (end, line.length)) if high - low > 0.05]
    return with_crossings(with_pieces_of(town, town.streets[index], pieces))


def is_main(street: Street) -> bool:
    return street.kind in (ROAD, PIER) or street.is_drawn or bool(street.name)


def is_broad(street: Street) -> bool:
    return street.kind == ROAD or (street.kind == STREET and street.width > WIDTHS[STREET])


def with_streets_off_the_water(town: Town, terrain: Terrain, places: Shapes) -> Town:
    """Each stops short of any water that it has no bridge over. A main one then finds its way over or round.

    Houses make way for it if they must, but the `places` do not.
    """
    shapes, window = TownShapes(town), shapely.box(*terrain.frame)
    water = shapes.waters.water & window
    bridges = path_lines([bridge.line for bridge in town.bridges])
    bridged = shapely.union_all(
        shapely.buffer(bridges[shapely.covers(shapes.waters.water.buffer(0.01), bridges)], _MEETING)
    )
    gaps, exits, cut_off, page = [], [], [], _page(shapes.waters)
    for street, line in zip(shapes.town.streets, shapes.street_lines, strict=True):
        if street.kind == PIER:
            town = town if _reaches_the_sea(street, shapes.waters) else town.without([street.id])
        elif line.intersects(water) and len(wet := lines_of((line & water) - bridged, 0.02)):
            shore = water.buffer(SHORE + 0.04, quad_segs=2) & shapely.union_all(shapely.buffer(wet, 2.5))
            pieces = [piece for piece in lines_of(line - shore, 0.15) if page.intersects(piece)]
            pieces.sort(key=lambda piece: line.project(piece.representative_point()))
            town = with_pieces_of(town, street, pieces)
            cut_off.append(line - shapely.union_all(shapely.buffer(as_shapes(pieces), 0.001)))
            if is_main(street) or is_broad(street):
                gaps += [(street, shapely.shortest_line(a.boundary, b.boundary)) for a, b in pairwise(pieces)]
            if street.kind == ROAD:
                exits += [(street, end) for end in as_shapes(line.boundary - page) if not end.intersects(pieces).any()]
    town = with_crossings(town)
    broad = _broad_streets(town)
    stumps = [
        (street, coordinates(end)[0])
        for street, line in zip(broad.town.streets, broad.street_lines, strict=True)
        for end in shapely.get_point(line, (0, -1))
        if end.dwithin(as_shapes(cut_off), _MEETING).any()
    ]
    for street, gap in sorted(gaps, key=lambda each: (-each[0].width, each[1].length)):
        start, end = coordinates(gap)
        way = _way_by_the_water(town, street, start, end, places)
        if not way and not is_broad(street):  # A broad one is joined below, to whichever road is nearest.
            way = _way_inland(town, terrain, street, start, shapely.Point(end), places)
        town = _with_way(town, street, way) if way else town
    in_town = [(street, start) for street, start in stumps if terrain.is_on(start, *BUILT)]
    for street, start in sorted(in_town, key=lambda stump: -stump[0].width):
        if way := _way_to_the_far_bank(town, terrain, street, start, stumps, places):
            town = _with_way(town, street, way)
    town = _with_roads_joined(town, terrain, stumps, places)
    for street, end in exits:
        if way := _way_off_the_page(town, terrain, street, coordinates(end)[0], places):
            town = _with_way(town, street, way)
    return town


def _page(waters: Waters) -> Any:
    """A street that ends beyond this leads out of the picture."""
    return waters.frame.buffer(-1)


def _broad_streets(town: Town) -> TownShapes:
    return TownShapes(replace(town, streets=tuple(filter(is_broad, town.streets))))


def _broad_networks(town: Town) -> Shapes:
    """The longest first."""
    broad = _broad_streets(town)
    return np.array([shapely.multilinestrings(broad.street_lines[each]) for each in street_networks(broad)])


def _with_way(town: Town, like: Street, way: Any) -> Town:
    return with_crossings(town.adding(streets=[Street(like.kind, like.width, path_of(way))]))


def _way_to_the_far_bank(
    town: Town, terrain: Terrain, street: Street, start: Points, stumps: list[Stump], places: Shapes
) -> Any:
    """For a broad street that still stops at the water, far from a bridge: to the roads over there. Or None."""
    broad, spot = _broad_streets(town), shapely.Point(start)
    bridges = path_lines([bridge.line for bridge in town.bridges])
    if shapely.dwithin(spot, broad.street_lines, _MEETING).sum() > 1 or spot.dwithin(bridges, _BRIDGES_APART).any():
        return None
    far_bank = broad.waters.dry - min(areas_of(broad.waters.dry), key=spot.distance)
    far_roads = shapely.union_all(broad.street_lines) & far_bank
    if not far_roads.dwithin(spot, _LONGEST_DETOUR):
        return None
    ends = [end for _, end in stumps if inside(far_bank, end) and lengths(end - start) < _LONGEST_DETOUR]
    ways = filter(None, (_way_by_the_water(town, street, start, end, places) for end in ends))
    return min(ways, key=shapely.length, default=None) or _way_inland(town, terrain, street, start, far_roads, places)


def _with_roads_joined(town: Town, terrain: Terrain, stumps: list[Stump], places: Shapes) -> Town:
    """The broad streets that stop at the water are made one network again, as far as there is a way."""
    for _ in stumps:
        if not (found := next(_ways_between(town, terrain, _broad_networks(town), stumps, places), None)):
            break
        town = _with_way(town, *found)
    return town


def _ways_between(
    town: Town, terrain: Terrain, networks: Shapes, stumps: list[Stump], places: Shapes
) -> Iterator[tuple[Street, Any]]:
    """Ways from a network with a stump to another, the best first. Each comes with the street that it continues."""
    owners = [int(shapely.distance(shapely.Point(end), networks).argmin()) for _, end in stumps]
    pairs = [(stumps[a], stumps[b]) for a, b in combinations(range(len(stumps)), 2) if owners[a] != owners[b]]
    for (street, start), (other, end) in sorted(pairs, key=lambda pair: lengths(pair[0][1] - pair[1][1])):
        narrower = min(street, other, key=lambda each: each.width)
        if way := _way_by_the_water(town, narrower, start, end, places):
            yield narrower, way
    # The networks are in order of length, and each goes to the longer ones.
    goals = {owner: shapely.union_all(networks[:owner]) for owner in set(owners) - {0}}
    parted = [(*stump, owner) for stump, owner in zip(stumps, owners, strict=True) if owner]
    parted.sort(key=lambda each: goals[each[2]].distance(shapely.Point(each[1])))
    for margin, (street, stump, owner) in product((5, 14), parted):
        # The bank may leave no room to turn, so the way may also fork off further back.
        forks = coordinates(networks[owner] & shapely.Point(stump).buffer(2).boundary)
        for start in (stump, *forks[:1]):
            if way := _way_inland(town, terrain, street, start, goals[owner], places, margin):
                yield street, way


def _way_by_the_water(town: Town, street: Street, start: Points, end: Points, places: Shapes) -> Any:
    """From one point by the water to another: along the banks, and square over the river if it must. Or None."""
    shapes, straight = TownShapes(town), shapely.LineString([start, end])
    waters, bridges = shapes.waters, path_lines([bridge.line for bridge in town.bridges])
    banks = lines_of(waters.inland.boundary & straight.buffer(3))
    if not len(banks):
        return None
    near_bank, far_bank = (min(banks, key=shapely.Point(point).distance) for point in (start, end))

    def along(bank: Any, first: Points, last: Points) -> Points:
        """The bank's corners between the two."""
        low, high = shapely.line_locate_point(bank, spots(np.array([first, last])))
        corners = coordinates(part_of(bank, min(low, high), max(low, high)))
        return corners[:0] if abs(high - low) < 0.3 else corners if low < high else corners[::-1]

    ways = []
    if near_bank is far_bank:
        ways.append(shapely.LineString([start, *along(near_bank, start, end), end]))
    elif town.river:
        samples = point_along(straight, np.linspace(0, straight.length, 9))
        spans = shapely.shortest_line(spots(np.array([nearest_on(near_bank, each) for each in samples])), far_bank)
        for span in (straight, *spans):
            is_square = _is_square_crossing(span, town.river, waters)
            if is_square and not span.dwithin(bridges, 1 if span is straight else _BRIDGES_APART).any():
                first, last = coordinates(span)
                ways.append(
                    shapely.LineString([start, *along(near_bank, start, first), *along(far_bank, last, end), end])
                )
    fixed, page = as_shapes(places, shapes.masonry, shapes.wall_lines), waters.frame.buffer(-SHORE - 0.2)
    clear = (way for way in ways if page.covers(way) and not way.dwithin(fixed, street.width / 2).any())
    return min(clear, key=shapely.length, default=None)


def _is_square_crossing(line: Any, river: River, waters: Waters) -> bool:
    return bool(line.length < max(river.widths) + 2 * SHORE + 0.3 and not line.intersects(waters.still))


def _way_off_the_page(town: Town, terrain: Terrain, street: Street, old_end: Points, places: Shapes) -> Any:
    """For a road whose way out of the picture now lies in the river: from the roads to the edge beside it. Or None."""
    waters, networks = TownShapes(town).waters, _broad_networks(town)
    edge = waters.frame.exterior - waters.water.buffer(_EXIT_FROM_THE_WATER)
    if edge.is_empty or not len(networks):
        return None
    return _way_inland(town, terrain, street, nearest_on(edge, old_end), networks[0], places)


def _way_inland(
    town: Town, terrain: Terrain, street: Street, start: Points, goal: Any, places: Shapes, margin: float = 5
) -> Any:
    """Between the houses if it can, and otherwise through them. Or None."""
    shapes = TownShapes(town)
    # A stump may lie a little nearer to the water than the router goes.
    route = partial(way_round, town, terrain, nearest_on(shapes.waters.inland, start), goal, margin=margin)
    found = filter(None, map(route, (shapes.buildings, places)))
    ways = (shapely.LineString([*way.coords, start]).simplify(0.001) for way in found)
    # The router may cut a corner, and leaves too little room for a wide road.
    return next((way for way in ways if not way.dwithin(places, street.width / 2).any()), None)


def with_quarters_bridged(town: Town) -> Town:
    """Lanes that the river has parted from all others get a bridge, wherever they come close to those."""
    for network in street_networks(shapes := TownShapes(town))[1:]:
        now = TownShapes(town)
        own = shapely.multilinestrings(shapes.street_lines[network])
        others = shapely.multilinestrings(now.street_lines[street_networks(now)[0]])
        links = shapely.shortest_line(spots(coordinates(shapely.segmentize(own, 0.4))), others)
        links = links[~near(links, as_shapes(now.buildings, now.masonry, now.wall_lines), WIDTHS[LANE] / 2)]
        links = links[flags(bool(town.river and _is_square_crossing(link, town.river, now.waters)) for link in links)]
        if link := min(links[shapely.length(links) > _MEETING], key=shapely.length, default=None):
            town = town.adding(streets=[Street(LANE, WIDTHS[LANE], path_of(link))])
    return town


def without_new_dead_ends(town: Town, before: Town, spared: Container[int]) -> Town:
    """A street that has come to stop nowhere goes on to one close by, or is cut back to its last junction.

    The houses that it alone served go with it. It stays up to a door that is `spared`, or whole if the user drew it.
    """
    settled = list(_dead_ends(TownShapes(before))[1])
    while True:
        shapes = TownShapes(town)
        owners, ends = _dead_ends(shapes)
        if not len(new := np.flatnonzero(~near(ends, as_shapes(settled), 0.001))):
            return town
        index, end = int(owners[new[0]]), ends[new[0]]
        settled.append(end)
        street = town.streets[index]
        if link := _extension(shapes, index, end):
            town = town.adding(streets=[Street(street.kind, street.width, path_of(link))])
        elif not street.is_drawn:
            town = _cut_back(shapes, index, end, spared)


def _cut_back(shapes: TownShapes, index: int, end: Any, spared: Container[int]) -> Town:
    """From this end to the street's last junction, or to the last of the `spared` doors that has no other street."""
    town, line, doors = shapes.town, shapes.street_lines[index], spots(shapes.doors)
    is_served = near(doors, as_shapes(line), LONGEST_WALK)

    def cut(stretch: tuple[float, float]) -> tuple[Town, Mask]:
        """Also which doors that strands."""
        rest = without_part(town, index, *stretch)
        return rest, is_served & ~near(doors, TownShapes(rest).street_lines, LONGEST_WALK)

    low, high = junctions_around(shapes, index, coordinates(end)[0])
    rest, is_stranded = cut((low, high))
    is_spared = flags(building.id in spared for building in town.buildings)
    walks = shapely.shortest_line(doors[is_stranded & is_spared], line)
    stops = shapely.line_locate_point(line, shapely.get_point(walks[~near(walks, shapes.wall_lines, 0)], 0))
    if len(stops):
        stretch = (low, stops.min()) if line.project(end) < line.length / 2 else (stops.max(), high)
        if stretch[1] - stretch[0] < _MEETING:
            return town
        rest, is_stranded = cut(stretch)
    return rest.without(building.id for building in compress(town.buildings, is_stranded & ~is_spared))


def with_tracks_to_places(town: Town, before: Town) -> Town:
    """A place whose street has gone, or stops short of its door, gets a straight track if the way is clear.

    Only one that the town named does, since a track would give away a house that the user has made a secret of.
    """
    shapes, old_walks = TownShapes(town), _walks(before)
    solids, dead_ends = as_shapes(shapes.buildings, shapes.masonry, shapes.waters.water), _dead_ends(shapes)[1]
    for key, walk in _walks(town).items():
        is_further = walk.length > old_walks.get(key, walk).length + _MEETING
        if walk.length > _DOORSTEP and (is_further or walk.dwithin(dead_ends, _MEETING).any()):
            track = part_of(walk, 0, walk.length - _DOORSTEP / 2)
            if not track.dwithin(solids, WIDTHS[TRACK] / 2).any():
                town = town.adding(streets=[Street(TRACK, WIDTHS[TRACK], path_of(track))])
    return town


def _walks(town: Town) -> dict[int, Any]:
    """For each named building's ID, the line from the nearest street to its door. It is empty if there is no street."""
    streets = shapely.MultiLineString(list(TownShapes(town).street_lines))
    doors = {each.id: shapely.Point(each.door) for each in town.buildings if each.name}
    return {key: shapely.shortest_line(streets, door) or shapely.LineString() for key, door in doors.items()}


def _dead_ends(shapes: TownShapes) -> tuple[Indices, Shapes]:
    """The index of each street that meets no other at an end, and that end. A plaza, a castle or a pier will do."""
    lines, town = shapes.street_lines, shapes.town
    owners = np.repeat(np.flatnonzero(~shapes.streets_of(PIER) & ~shapely.is_closed(lines)), 2)
    ends = shapely.get_point(lines[owners], np.resize([0, -1], len(owners)))
    meetings = np.bincount(shapely.STRtree(lines).query(ends, "dwithin", _MEETING)[0], minlength=len(ends))
    goals = as_shapes(castle_outlines(town), shapes.blocks[flags(block.form == PLAZA for block in town.blocks)])
    is_dead = (meetings < 2) & ~near(ends, goals, _MEETING) & shapely.contains(_page(shapes.waters), ends)
    return owners[is_dead], ends[is_dead]


def _extension(shapes: TownShapes, index: int, end: Any) -> Any:
    """A short, clear line from a street's end to a street that it does not meet yet, or None."""
    lines = shapes.street_lines
    is_goal = shapely.dwithin(end, lines, _LONGEST_EXTENSION) & ~shapely.dwithin(lines[index], lines, _MEETING)
    links = shapely.shortest_line(end, lines[is_goal])
    solids = as_shapes(shapes.buildings, shapes.masonry, shapes.wall_lines, shapes.waters.water)
    return min(links[~near(links, solids, shapes.street_widths[index] / 2)], key=shapely.length, default=None)


def _reaches_the_sea(pier: Street, waters: Waters) -> bool:
    start, end = points_of(pier.line)[[0, -1]]
    return bool(inside(waters.dry, start) and inside(waters.still, end))


def with_pieces_of(town: Town, street: Street, pieces: Sequence[Any]) -> Town:
    """With these lines in place of the street. The longest keeps its ID and its name."""
    lines = [path_of(piece) for piece in sorted(pieces, key=lambda piece: -piece.length)]
    streets = [replace(street, line=line, id=0, name="") for line in lines]
    streets[:1] = [replace(street, line=line) for line in lines[:1]]
    return town.without([street.id]).adding(streets=streets)


def way_round(town: Town, terrain: Terrain, start: Points, goal: Any, obstacles: Shapes, margin: float = 5) -> Any:
    """A line from the goal to the start that keeps clear of the obstacles, or None. A larger `margin` looks further."""
    gap = shapely.shortest_line(goal, shapely.Point(start))
    frame = gap.buffer(margin + gap.length / 2).envelope
    obstacles = shapely.buffer(obstacles[shapely.intersects(frame, obstacles)], 0.25, join_style="mitre")
    router = Router(TownShapes(town), terrain, Rectangle(*frame.bounds), obstacles)
    router.add_road(goal)
    found = router.way_from(start)
    return found and found[0]
