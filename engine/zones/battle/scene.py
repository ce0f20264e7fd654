"""Makes the scene of a battle map. Its unit is one square, and it runs from (0, 0) to (columns, rows)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress

import numpy as np
import shapely

from engine.progress import Progress, no_progress, portion
from engine.zones.battle import ground, modern, plants, props, waterside, wilds, yards
from engine.zones.battle.fortifications import fortification_figures, fortifications_of, gate_lamps
from engine.zones.battle.frame import SQUARE, BattleFrame
from engine.zones.battle.indoors import interior_figures
from engine.zones.battle.interior_model import Interior
from engine.zones.battle.interiors import interior_of
from engine.zones.battle.markers import marker_layer
from engine.zones.battle.placing import check_has_houses
from engine.zones.battle.roofs import building_shadows, roofs
from engine.zones.battle.secrecy import public_use, true_use
from engine.zones.battle.sight import Line, Span, barriers, round_objects
from engine.zones.battle.site import Figures, Site
from engine.zones.drawing.geometry import Boxes
from engine.zones.drawing.scene import GRID, Discs, Figure, Layer, Polygons, Scene, shape_count
from engine.zones.editing.town import town_of
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.town.shapes import ring_polygons
from engine.zones.town.view import BUILDINGS, FIELDS, GROUND, STREETS, TREES, WALLS, WATER, YARDS
from engine.zones.zone_map import ZoneMap

_HEARTH, _LAMP = "#ff9a4d", "#ffd9a0"
_STREET_LAMP_REACH = 6.0
# Houses this many squares out of the frame are planned too, since their walls and doors reach into it.
_HOUSES_BEYOND = 2
# The scene's `grain`, in squares. It sets how finely points are rounded, and how shapes are grouped for painting.
_GRAIN = 0.3


@dataclass(frozen=True)
class Light:
    spot: Point
    reach: float
    colour: str  # as #rrggbb


@dataclass(frozen=True)
class BattleScene(Scene):
    """With what a virtual tabletop needs to know, in squares and within the frame. Roofs change none of it."""

    walls: tuple[Line, ...] = ()
    doors: tuple[Span, ...] = ()
    windows: tuple[Span, ...] = ()
    # The outlines of trunks and pillars. One that is whole ends with its first point.
    objects: tuple[Line, ...] = ()
    lights: tuple[Light, ...] = ()


def battle_scene(
    zone_map: ZoneMap,
    frame: BattleFrame,
    *,
    has_roofs: bool = False,
    has_grid: bool = True,
    has_markers: bool = True,
    has_secrets: bool = False,
    progress: Progress = no_progress,
) -> BattleScene:
    """Only if it `has_secrets` is a secret place furnished for its true use, and a secret marker shown."""
    frame.check()
    zone_map = replace(zone_map, town=(town := town_of(zone_map, portion(progress, 0, 0.1))))
    check_has_houses(town)
    site = Site(zone_map, town, frame, has_roofs=has_roofs)
    reach = shapely.Polygon(frame.corners).buffer(_HOUSES_BEYOND * SQUARE)
    shapely.prepare(reach)
    buildings, interiors = list(compress(town.buildings, shapely.intersects(reach, site.view.shapes.buildings))), []
    for done, building in enumerate(buildings):
        progress(0.15 + 0.25 * done / len(buildings))
        use = true_use(zone_map, building) if has_secrets else public_use(zone_map, site.view.shapes, building)
        interiors.append(interior_of(town, building, use))
    trees, lamps, fortifications = plants.trees_of(site), modern.lamps_of(site), fortifications_of(site)
    houses = roofs(site, buildings) if has_roofs else _indoors(site, interiors)
    towers = _indoors(site, [] if has_roofs else fortifications.rooms)
    walls = chain(fortification_figures(site, fortifications), towers)
    interiors = [*interiors, *fortifications.rooms]
    layers = _layers(site, houses, walls, interiors, trees, lamps, portion(progress, 0.4, 0.95))
    if has_grid:
        layers.append(_grid(frame, site.darker(site.theme.halo, 0.25) if site.is_night else site.theme.ink))
    if has_markers and (markers := marker_layer(zone_map, frame, site.town_theme, has_secrets=has_secrets)).pins:
        layers.append(markers)
    pillars = np.reshape([(*pillar.centre, pillar.radius) for each in interiors for pillar in each.pillars], (-1, 3))
    rounds = np.concatenate([pillars / SQUARE, np.column_stack([trees.centres, trees.trunk_radii])])
    return BattleScene(
        Rectangle(0, 0, frame.columns, frame.rows),
        site.theme.halo,
        tuple(layers),
        _GRAIN,
        *barriers(site, interiors, fortifications),
        round_objects(site, rounds[:, :2], rounds[:, 2]),
        _lights(site, interiors, lamps),
    )


def _indoors(site: Site, interiors: Sequence[Interior]) -> Figures:
    """Of a house on the frame's edge, only the floors and furniture in sight are drawn."""
    frame, seen = shapely.Polygon(site.frame.corners), []
    shapely.prepare(frame)
    for each in interiors:
        if not frame.contains(shapely.polygons(each.outline)):
            is_seen = shapely.dwithin(frame, ring_polygons([room.outline for room in each.rooms]), SQUARE / 2)
            things = np.reshape([(*thing.centre, max(thing.width, thing.depth)) for thing in each.furnishings], (-1, 3))
            is_thing_seen = site.sees(things[:, :2] / SQUARE, things[:, 2] / SQUARE + 0.5)
            each = replace(
                each,
                rooms=tuple(compress(each.rooms, is_seen)),
                furnishings=tuple(compress(each.furnishings, is_thing_seen)),
            )
        seen.append(each)
    for figure in interior_figures(seen, site.town_theme):
        yield figure.scaled(1 / SQUARE)


def _layers(
    site: Site,
    houses: Figures,
    walls: Figures,
    interiors: Sequence[Interior],
    trees: plants.Trees,
    lamps: Boxes,
    progress: Progress,
) -> list[Layer]:
    doors = np.reshape([door[:2] for each in interiors for door in each.doors], (-1, 2)) / SQUARE
    enlarged = site.enlarged
    leaves = (TREES, [enlarged[TREES], plants.canopy(site, trees)])
    built: list[tuple[str, list[Iterable[Figure]]]] = [
        (BUILDINGS, [building_shadows(site), enlarged[BUILDINGS], houses]),
        (WALLS, [walls, enlarged[WALLS]]),
    ]
    things = [
        wilds.boulders(site),
        props.graveyards(site),
        props.goods(site),
        props.clutter(site, doors),
        props.wells(site),
        props.stalls(site),
    ]
    streets = [ground.streets(site), waterside.bridges(site)]
    if site.town.is_modern:
        streets = [waterside.bridges(site), modern.streets(site)]
        things += [modern.cars(site), modern.containers(site), modern.lamps(site, lamps)]
    else:
        things += [yards.castle_yards(site), yards.farmyards(site)]
    steps: list[tuple[str, list[Iterable[Figure]]]] = [
        (GROUND, [ground.land(site)]),
        (FIELDS, [plants.crops(site), plants.beds(site)]),
        (WATER, [waterside.water(site), enlarged[WATER], waterside.quays(site)]),
        (STREETS, [*streets, enlarged[STREETS], ground.weathering(site)]),
        (YARDS, [waterside.piers(site), enlarged[YARDS], plants.hedges(site), *things, plants.tree_shade(site, trees)]),
        # No bough may hide a room.
        *([*built, leaves] if site.has_roofs else [leaves, *built]),
    ]
    layers = []
    for done, (name, painters) in enumerate(steps):
        figures = []
        for figure in filter(shape_count, chain(*painters)):
            progress(done / len(steps))
            figures.append(_in_frame(site, figure))
        layers.append(Layer(name, tuple(figures)))
    return layers


def _in_frame(site: Site, figure: Figure) -> Figure:
    if isinstance(figure, Polygons):
        return Polygons(site.in_frame(figure.corners), figure.colour, figure.opacity)
    if isinstance(figure, Discs):
        return replace(figure, shapes=np.column_stack([site.in_frame(figure.shapes[:, :2]), figure.shapes[:, 2]]))
    return replace(figure, shapes=shapely.transform(figure.shapes, site.in_frame))


def _grid(frame: BattleFrame, colour: str) -> Layer:
    down = [((x, 0), (x, frame.rows)) for x in range(frame.columns + 1)]
    across = [((0, y), (frame.columns, y)) for y in range(frame.rows + 1)]
    rules = Boxes.between(np.array(down + across, float), 0.028).corners
    # A figure for each, since Qt's time grows with the square of the edges that one path has in a row of pixels.
    return Layer(GRID, tuple(Polygons(corners[None], colour, 0.45) for corners in rules))


def _lights(site: Site, interiors: Sequence[Interior], lamps: Boxes) -> tuple[Light, ...]:
    found = [(lamp, _STREET_LAMP_REACH, _LAMP) for lamp in (*gate_lamps(site), *lamps.places((1, 0))[:, 0])]
    for light in (light for each in interiors for light in each.lights):
        found.append(
            (np.divide(light.centre, SQUARE), round(light.reach / SQUARE, 3), _HEARTH if light.is_hearth else _LAMP)
        )
    shown = [
        (site.in_frame(spot).round(3).tolist(), reach, colour) for spot, reach, colour in found if site.sees(spot, 0)
    ]
    return tuple(Light((x, y), reach, colour) for (x, y), reach, colour in shown)
