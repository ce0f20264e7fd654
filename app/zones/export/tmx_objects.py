"""A map's zones, roads and markers as the named objects of a Tiled map."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import shapely

from app.zones.export.places import zone_at
from app.zones.export.request import MapExport
from app.zones.export.scenes import exact_scene
from engine.progress import Progress, portion
from engine.zones.appearance import TOWN
from engine.zones.grid.outlines import zone_outlines
from engine.zones.grid.shape import Point
from engine.zones.town.geometry import as_shapes
from engine.zones.town.roads import LANE, ROAD, STREET
from engine.zones.zone_map import ZoneMap

_ROAD_KINDS = {ROAD: "road", STREET: "street", LANE: "lane"}
_STRAIGHT_ENOUGH = 0.02


@dataclass(frozen=True)
class MapObject:
    name: str
    kind: str
    # The name of Tiled's element: polygon, polyline or point.
    form: str
    points: Sequence[Point]  # on the map's paper
    properties: Mapping[str, str | int] = field(default_factory=dict)


def zone_objects(zone_map: ZoneMap, progress: Progress) -> Iterator[MapObject]:
    """Tiled's polygons have no holes, so each hole is an object of its own."""
    types = zone_map.type_names()
    for zone_id, rings in zone_outlines(zone_map.shape, zone_map.grid, progress):
        properties: dict[str, str | int] = {"type": types[zone_id], "zone_id": zone_id}
        note = {"note": text} if (text := zone_map.writing.notes.get(zone_id)) else {}
        for ring in rings:
            if sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in pairwise([*ring, ring[0]])) > 0:
                yield MapObject(zone_map.names[zone_id], "zone", "polygon", ring, {**properties, **note})
            else:
                yield MapObject(f"Hole in {zone_map.names[zone_id]}", "hole", "polygon", ring, properties)


def road_objects(zone_map: ZoneMap, progress: Progress) -> Iterator[MapObject]:
    """Those of the map as a Town, whatever its style."""
    town = replace(zone_map, drawing=replace(zone_map.drawing, style=TOWN))
    plan = exact_scene(MapExport(town), portion(progress, 0, 0.9)).plan
    assert plan is not None
    kinds = {kind: plan.roads.paved(road_class) for road_class, kind in _ROAD_KINDS.items()}
    for kind, parts in (kinds | {"bridge": plan.roads.bridges, "ferry": plan.roads.ferries}).items():
        whole = as_shapes(shapely.line_merge(shapely.MultiLineString(list(parts))))
        for line in shapely.simplify(whole, _STRAIGHT_ENOUGH):
            progress(0.9)
            points = [(x * plan.terrain.unit, y * plan.terrain.unit) for x, y in line.coords]
            zone_id = zone_at(zone_map, points[len(points) // 2])
            place = f" in {zone_map.names[zone_id]}" if zone_id else ""
            yield MapObject(kind.capitalize() + place, kind, "polyline", points)


def marker_objects(zone_map: ZoneMap) -> Iterator[MapObject]:
    for marker in zone_map.writing.markers:
        yield MapObject(marker.label, "marker", "point", [marker.spot], {"secret": True} if marker.is_secret else {})
