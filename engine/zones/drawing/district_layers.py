"""The Districts style: each zone in its type's flat colour, with its exact border."""

from math import ceil

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.drawing.geometry import Shapes, as_shapes
from engine.zones.drawing.hatching import hatched
from engine.zones.drawing.labels import lettering_size
from engine.zones.drawing.scene import BACKGROUND, Figure, Fill, Layer, Stroke
from engine.zones.drawing.themes import Theme, district_colours, district_hatchings, district_paper, mixed
from engine.zones.grid.outlines import zone_outlines
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.grid.square_shape import SquareShape
from engine.zones.zone_map import ZoneMap

# A picture of more plots across than this has its borders sampled.
EXACT_BORDERS_SIDE = 600


def district_hubs(shapes: dict[int, Shapes]) -> dict[int, Point]:
    """The point of each zone that is farthest from its border."""
    largest = as_shapes([parts[shapely.area(parts).argmax()] for parts in shapes.values()])
    radii = shapely.maximum_inscribed_circle(largest, np.sqrt(shapely.area(largest)) / 25)
    return {zone: (x, y) for zone, (x, y) in zip(shapes, shapely.get_coordinates(radii)[::2].tolist(), strict=True)}


def district_layers(zone_map: ZoneMap, shapes: dict[int, Shapes], frame: Rectangle, theme: Theme) -> list[Layer]:
    types, colours, alike = zone_map.type_names(), district_colours(zone_map, theme), dict[str, list[Shapes]]()
    for zone, parts in shapes.items():
        # Zones of one type differ a little, so that each reads as its own piece.
        paler = 0 if theme.districts else zone % 3 * 0.11
        alike.setdefault(mixed(colours[types[zone]], theme.halo, paler), []).append(parts)
    fills = tuple(Fill(as_shapes(*parts), colour) for colour, parts in alike.items())
    marks: list[Figure] = []
    for name, hatching in district_hatchings(zone_map, theme).items():
        if own := [parts for zone, parts in shapes.items() if types[zone] == name]:
            marks += hatched(as_shapes(*own), hatching, theme.ink, lettering_size(frame))
    width = min(0.09 * lettering_size(frame), 0.03 * (zone_map.used_plots / max(1, len(types))) ** 0.5 + 0.02)
    return [
        Layer(BACKGROUND, (Fill(as_shapes(shapely.box(*frame)), district_paper(zone_map, theme)),)),
        Layer("districts", (*fills, *marks)),
        Layer("borders", (Stroke(as_shapes(*shapes.values()), theme.ink, width),)),
    ]


def zone_shapes(zone_map: ZoneMap, frame: Rectangle, progress: Progress) -> dict[int, Shapes]:
    """Each zone's polygons in map coordinates. A ring may touch itself at a corner."""
    shape, grid, step = zone_map.shape, zone_map.grid, ceil(max(frame.width, frame.height) / EXACT_BORDERS_SIDE)
    if step > 1:
        xs, ys = (np.arange(step / 2, max(side, step), step) for side in shape.extent[2:])
        shape, grid = SquareShape(len(xs), len(ys)), shape.sampled(grid, xs, ys)
    found = {}
    for zone, outlines in zone_outlines(shape, grid, progress):
        corners = np.concatenate(outlines) * float(step)
        owners = np.repeat(np.arange(len(outlines)), list(map(len, outlines)))
        rings = as_shapes(shapely.linearrings(corners, indices=owners))
        is_shell = shapely.is_ccw(rings)
        shells, holes = rings[is_shell], rings[~is_shell]
        shells = shells[np.argsort(shapely.area(shapely.polygons(shells)))]
        owned: list[list[shapely.LinearRing]] = [[] for _ in shells]
        areas = shapely.polygons(shells)
        for hole in holes:
            inside = shapely.Polygon(hole).representative_point()
            around = shapely.contains(areas, inside) & (shapely.area(areas) > shapely.Polygon(hole).area)
            owned[int(around.argmax())].append(hole)
        found[zone] = as_shapes([shapely.Polygon(shell, inner) for shell, inner in zip(shells, owned, strict=True)])
    return found
