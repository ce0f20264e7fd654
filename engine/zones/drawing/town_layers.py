"""A town's plan in a theme's colours. The light comes from the north-west."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import shapely

from engine.zones.appearance import COUNTRYSIDE
from engine.zones.drawing.scene import BACKGROUND, Discs, Figure, Fill, Layer, Stroke
from engine.zones.drawing.themes import Theme
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import Mask
from engine.zones.looks import HOUSES, MARKET, WORKSHOPS
from engine.zones.town.geometry import Boxes, Numbers, Points, as_shapes, discs, heading, lines, polygons, turned
from engine.zones.town.plan import TownPlan
from engine.zones.town.roads import WIDTHS
from engine.zones.town.wall import TOWER_RADIUS, WALL_WIDTH

_AWAY_FROM_SUN = np.array([0.6, 0.8])
_SHALLOWS = (2.4, 1.5, 0.8)
_OUTLINE = 0.036
_KERB = 0.07
_TUFT = np.array([(-0.17, -0.1), (-0.07, 0.05), (0, -0.18), (0.05, 0.05), (0.18, -0.09)])
_WAVE = np.column_stack([np.linspace(-0.6, 0.6, 13), 0.13 * np.abs(np.sin(np.linspace(0, 2 * np.pi, 13)))])
_HULL = ((-1, -0.6), (-0.3, -1), (0.45, -0.85), (1, 0), (0.45, 0.85), (-0.3, 1), (-1, 0.6))


def town_layers(plan: TownPlan, frame: Rectangle, theme: Theme) -> list[Layer]:
    unit = plan.terrain.unit
    picture = shapely.box(*Rectangle(*(side / unit for side in frame)))
    makers: dict[str, Callable[[TownPlan, Theme], Iterator[Figure]]] = {
        BACKGROUND: partial(_sea, picture),
        "ground": _ground,
        "fields": _fields,
        "borders": _borders,
        "piers": _piers,
        "roads": _roads,
        "rocks": _rocks,
        "buildings": _buildings,
        "trees": _trees,
        "wall": _wall,
    }
    if not plan.terrain.is_island and not (beyond := picture - shapely.box(*plan.terrain.frame)).is_empty:
        makers["far_country"] = partial(_far_country, beyond)
    return [
        Layer(name, tuple(each if unit == 1 else each.scaled(unit) for each in make(plan, theme) if len(each.shapes)))
        for name, make in makers.items()
    ]


def _by_colour(colours: Sequence[str], shares: Numbers) -> Iterator[tuple[str, Mask]]:
    places = (shares * len(colours)).astype(int).clip(0, len(colours) - 1)
    return ((colour, places == place) for place, colour in enumerate(colours))


def _leaning(plan: TownPlan, points: Points, own_share: float) -> Numbers:
    """From 0 to 1: mostly by the zone, and partly by chance."""
    terrain = plan.terrain
    return terrain.district_rolls(points) * (1 - own_share) + terrain.random.roll(points, "tint") * own_share


def _sea(picture: shapely.Polygon, plan: TownPlan, theme: Theme) -> Iterator[Figure]:
    terrain = plan.terrain
    yield Fill(as_shapes(picture), theme.sea)
    for reach, colour in zip(_SHALLOWS, theme.shallows, strict=True):
        band = shapely.simplify(terrain.raster.above(terrain.inland, -reach), 0.01, preserve_topology=False)
        yield Fill(as_shapes(band), colour)
        yield Stroke(as_shapes(band), theme.wave, _OUTLINE, opacity=1 - reach / 3.5)
    yield Stroke(lines(plan.scenery.waves[:, None] + _WAVE), theme.wave, 0.06)


def _ground(plan: TownPlan, theme: Theme) -> Iterator[Figure]:
    land = as_shapes(plan.terrain.land)
    yield Fill(land, theme.beach)
    for look, colour in theme.grounds.items():
        if plan.terrain.has(look):
            yield Fill(plan.terrain.grounds[look], colour)
    yield Stroke(land, theme.ink, 0.085)
    yield Stroke(lines(plan.scenery.tufts[:, None] + _TUFT), theme.tuft, _OUTLINE)


def _fields(plan: TownPlan, theme: Theme) -> Iterator[Figure]:
    fields = plan.scenery.fields
    middles = shapely.get_coordinates(shapely.centroid(fields))
    # Those of open country are paler, so that the map's own fields stand out.
    is_wild = plan.terrain.is_on(middles, COUNTRYSIDE)
    for colour, chosen in _by_colour(theme.crops, _leaning(plan, middles, 0.75)):
        yield Fill(fields[chosen & ~is_wild], colour)
        yield Fill(fields[chosen & is_wild], colour, opacity=0.45)
    yield Stroke(plan.scenery.furrows, theme.furrow, _OUTLINE, opacity=0.32)
    yield Stroke(fields, theme.tuft, 0.055)


def _borders(plan: TownPlan, theme: Theme) -> Iterator[Figure]:
    yield Stroke(plan.terrain.borders(), theme.border, 0.085, opacity=0.42, dashes=(1.5, 2.8))


def _piers(plan: TownPlan, theme: Theme) -> Iterator[Figure]:
    piers, boats = plan.harbours.piers, plan.harbours.boats
    hulls = polygons(boats.places(*_HULL))
    yield Stroke(plan.roads.ferries, theme.water_ink, 0.08, opacity=0.7, dashes=(3, 3.5))
    yield Fill(polygons(piers.corners + 0.1 * _AWAY_FROM_SUN), theme.shadow, opacity=0.2)
    yield Stroke(as_shapes(piers.shapes, hulls), theme.ink, 2 * _OUTLINE)
    yield Fill(as_shapes(piers.shapes, hulls), theme.timber)
    planks = [piers.places((share, -1), (share, 1)) for share in np.linspace(-0.85, 0.85, 10)]
    yield Stroke(lines(np.concatenate(planks)), theme.ink, _OUTLINE / 2, opacity=0.5)
    yield Fill(polygons(boats.places(*((0.7 * x, 0.55 * y) for x, y in _HULL))), theme.road)


def _roads(plan: TownPlan, theme: Theme) -> Iterator[Figure]:
    roads, markets = plan.roads, plan.markets
    paved = {width: roads.paved(road_class) for road_class, width in WIDTHS.items()}
    yield Stroke(roads.bridges, theme.ink, 0.78)
    yield Stroke(roads.bridges, theme.stone, 0.68)
    yield Stroke(markets.plazas, theme.kerb, _KERB)
    yield from (Stroke(shapes, theme.kerb, width + _KERB) for width, shapes in paved.items())
    yield from (Stroke(shapes, theme.road, width) for width, shapes in paved.items())
    yield Fill(markets.plazas, theme.road)
    for radius, colour in ((0.3, theme.ink), (0.265, theme.stone), (0.19, theme.sea), (0.05, theme.ink)):
        yield Discs(discs(markets.fountains, radius), colour)


def _rocks(plan: TownPlan, theme: Theme) -> Iterator[Figure]:
    for storey in _storeys(plan, plan.scenery.boulders):
        centres, radii = storey[:, None, :2], storey[:, None, 2:]
        rolls = plan.terrain.random.rolls(storey[:, :2], "facets", 12).T
        turns = (np.arange(6) + 0.7 * rolls[:, :6]) / 6 - 0.12
        corners = centres + heading(turns) * radii * (0.8 + 0.4 * rolls[:, 6:, None])
        peaks = centres - 0.2 * radii * _AWAY_FROM_SUN
        yield Fill(polygons(corners + 0.3 * radii * _AWAY_FROM_SUN), theme.shadow, opacity=0.2)
        yield Stroke(polygons(corners), theme.ink, 2 * _OUTLINE)
        yield Fill(polygons(corners), theme.stone)
        yield Fill(polygons(np.concatenate([peaks, corners[:, :4]], axis=1)), theme.shadow, opacity=0.25)


def _buildings(plan: TownPlan, theme: Theme) -> Iterator[Figure]:
    houses, markets, terrain = plan.houses, plan.markets, plan.terrain
    yield Fill(polygons(houses.corners + 0.11 * _AWAY_FROM_SUN), theme.shadow, opacity=0.25)
    others = terrain.is_on(houses.centres, MARKET, WORKSHOPS)
    for look in (HOUSES, MARKET, WORKSHOPS):
        is_look = ~others if look == HOUSES else terrain.is_on(houses.centres, look)
        for colour, chosen in _by_colour(theme.roofs[look], _leaning(plan, houses.centres, 0.5)):
            yield Fill(houses.shapes[is_look & chosen], colour)
    yield from _roof_lines(houses, terrain.random.roll(houses.centres, "hips") < 0.35, theme)
    chimneys = houses[terrain.is_on(houses.centres, WORKSHOPS)].places((0.55, 0.4))[::2, 0]
    yield from (Discs(discs(chimneys, radius), colour) for radius, colour in ((0.12, theme.stone), (0.08, theme.ink)))
    for colour, chosen in _by_colour(theme.roofs["stalls"], terrain.random.roll(markets.stalls.centres, "awning")):
        yield Fill(markets.stalls.shapes[chosen], colour)
    yield Stroke(markets.stalls.shapes, theme.ink, 0.7 * _OUTLINE)
    for storey in markets.landmarks:
        yield Fill(polygons(storey.corners + 0.16 * _AWAY_FROM_SUN), theme.shadow, opacity=0.28)
        yield Fill(storey.shapes, theme.roofs["landmarks"][0])
        yield from _roof_lines(storey, np.ones(len(storey), bool), theme)


def _roof_lines(boxes: Boxes, is_hipped: Mask, theme: Theme) -> Iterator[Figure]:
    """The ridge runs the longer way, and the slopes that face away from the sun are shaded."""
    is_deep = (boxes.sizes[:, 1] > boxes.sizes[:, 0])[:, None]
    along = np.where(is_deep, turned(boxes.along), boxes.along)
    roofs = Boxes(boxes.centres, along, np.where(is_deep, boxes.sizes[:, ::-1], boxes.sizes))
    ridge = np.where(is_hipped, 1 - roofs.sizes[:, 1] / roofs.sizes[:, 0], 1)
    side, end = (np.where(way @ _AWAY_FROM_SUN > 0, 1.0, -1.0) for way in (turned(along), along))
    yield Fill(polygons(roofs.places((-ridge, 0), (ridge, 0), (1, side), (-1, side))), theme.shadow, opacity=0.24)
    yield Fill(polygons(roofs.places((end * ridge, 0), (end, -1), (end, 1))[is_hipped]), theme.shadow, opacity=0.13)
    yield Stroke(boxes.shapes, theme.ink, _OUTLINE)


def _trees(plan: TownPlan, theme: Theme) -> Iterator[Figure]:
    trees = plan.scenery.trees
    yield Discs(trees + np.outer(trees[:, 2], (*0.36 * _AWAY_FROM_SUN, 0)), theme.shadow, opacity=0.2)
    for storey in _storeys(plan, trees):
        yield Discs(storey + np.array([0, 0, 0.045]), theme.crown_rim)
        for colour, chosen in _by_colour(theme.crowns, _leaning(plan, storey[:, :2], 0.4)):
            yield Discs(storey[chosen], colour)
        yield Discs(storey - np.outer(storey[:, 2], (*0.3 * _AWAY_FROM_SUN, 0.42)), theme.sunlight, opacity=0.2)


def _wall(plan: TownPlan, theme: Theme) -> Iterator[Figure]:
    wall = plan.wall
    shadows = shapely.transform(wall.stretches, lambda points: points + 0.16 * _AWAY_FROM_SUN)
    yield Stroke(shadows, theme.shadow, WALL_WIDTH, opacity=0.28)
    yield Discs(discs(wall.towers + 0.2 * _AWAY_FROM_SUN, TOWER_RADIUS), theme.shadow, opacity=0.28)
    yield Stroke(wall.stretches, theme.ink, WALL_WIDTH)
    yield Stroke(wall.stretches, theme.stone, WALL_WIDTH - 0.14)
    for share, colour in ((1, theme.ink), (0.82, theme.stone), (0.5, theme.kerb), (0.4, theme.stone)):
        yield Discs(discs(wall.towers, share * TOWER_RADIUS), colour)


def _far_country(beyond: shapely.Geometry, _plan: TownPlan, theme: Theme) -> Iterator[Figure]:
    """In a huge picture of a small town, the scenery fades into plain ground where the terrain ends."""
    for step in range(10):
        yield Fill(as_shapes(shapely.buffer(beyond, 2 + 8 * step)), theme.grounds[COUNTRYSIDE], opacity=1 / (1 + step))


def _storeys(plan: TownPlan, things: Points) -> tuple[Points, Points]:
    """The lower ones, and those that stand over them. Within a storey, outlines merge."""
    is_high = plan.terrain.random.roll(things[:, :2], "storey") < 0.35
    return things[~is_high], things[is_high]
