"""A map's town as GeoJSON, in metres from the map's top left corner, with x east and y north."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from engine.files.writing import replacing_text
from engine.progress import Progress, portion
from engine.zones.appearance import METRES_A_PLOT, Place
from engine.zones.drawing.geometry import areas_of, coordinates, spots
from engine.zones.drawing.key import key_numbers
from engine.zones.drawing.text import MARKER, PLACE
from engine.zones.editing.town import town_of
from engine.zones.town.shapes import TownShapes, path_lines, points_of
from engine.zones.town_model import Town
from engine.zones.zone_map import ZoneMap

# Its kind, its ID or 0 if the town gives it none, its shape in the town's units, and its other properties.
_Feature = tuple[str, int, Any, dict[str, Any]]


def write_geojson(zone_map: ZoneMap, path: Path, progress: Progress) -> None:
    """With the secrets. A map in another style gives the town that it would have."""
    town = town_of(zone_map, portion(progress, 0, 0.7))
    features = list(_features(replace(zone_map, town=town), town))
    spare_ids = count(max([town.last_id, *(feature[1] for feature in features)]) + 1)
    shapes = shapely.transform([feature[2] for feature in features], lambda points: _in_metres(points, town))
    geometries = shapely.to_geojson(shapely.orient_polygons(shapes))
    with replacing_text(path) as file:
        file.write(f'{{"type": "FeatureCollection", "name": {json.dumps(zone_map.title)}, "features": [')
        for index, ((kind, own_id, _, others), geometry) in enumerate(zip(features, geometries, strict=True)):
            progress(0.7 + 0.3 * index / len(features))
            properties = json.dumps({"id": own_id or next(spare_ids), "kind": kind, **others})
            file.write(
                "," * bool(index) + f'\n{{"type": "Feature", "properties": {properties}, "geometry": {geometry}}}'
            )
        file.write("\n]}\n")


def _features(zone_map: ZoneMap, town: Town) -> Iterator[_Feature]:
    """From the ground up, which is the order to draw them in."""
    shapes, names, numbers = TownShapes(town), zone_map.street_names, key_numbers(zone_map)

    def width(units: float) -> float:
        return round(units * town.scale * METRES_A_PLOT, 2)

    for water in areas_of(shapes.waters.still, 0.01):
        yield "water", 0, water, {}
    for block, outline in zip(town.blocks, shapes.blocks, strict=True):
        yield "block", block.id, outline, {"look": block.look, "form": block.form}
    if river := town.river:
        yield "river", river.id, max(areas_of(shapes.waters.river), key=shapely.area), {"name": names.get(river.id)}
    for street, line in zip(town.streets, shapes.street_lines, strict=True):
        yield (
            "street",
            street.id,
            line,
            {"type": street.kind, "name": names.get(street.id), "width": width(street.width)},
        )
    for bridge, line in zip(town.bridges, path_lines([each.line for each in town.bridges]), strict=True):
        yield "bridge", bridge.id, line, {"width": width(bridge.width)}
    for wall, line in zip(town.walls, shapes.wall_lines, strict=True):
        yield "wall", wall.id, line, {"towers": _in_metres(points_of(wall.towers), town).tolist()}
    for gate, line in zip(town.gates, shapes.gate_lines, strict=True):
        yield "gate", gate.id, line, {}
    # The stored doors are rounded, and so may lie a centimetre off their walls.
    doors = coordinates(shapely.shortest_line(shapely.boundary(shapes.buildings), spots(shapes.doors)))[::2]
    for building, outline, door in zip(town.buildings, shapes.buildings, _in_metres(doors, town).tolist(), strict=True):
        place = zone_map.places.get(building.id) or Place("", building.use, is_secret=False)
        written = _written(place.name, place.note, place.is_secret, numbers.get((PLACE, building.id)))
        yield "building", building.id, outline, {"use": place.use, "door": door, **written}
    for index, marker in enumerate(zone_map.writing.markers):
        written = _written(marker.label, marker.note, marker.is_secret, numbers[MARKER, index])
        yield "marker", 0, shapely.Point(np.divide(marker.spot, town.scale)), {"use": marker.use or None, **written}


def _written(name: str, note: str, is_secret: bool, number: int | None) -> dict[str, Any]:
    return {"name": name or None, "note": note or None, "secret": is_secret, "number": number}


def _in_metres(points: Any, town: Town) -> Any:
    return np.round(points * (1, -1) * town.scale * METRES_A_PLOT, 3) + 0.0  # Adding 0 turns -0.0 into 0.0.
