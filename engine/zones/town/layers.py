"""Draws a town: whatever each look draws, and then its streets, bridges, buildings and walls."""

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.drawing.geometry import (
    Boxes,
    Shapes,
    areas_of,
    as_shapes,
    directions,
    flags,
    lines,
    middles,
    nearest_on,
    polygons,
    rounds,
    shifted,
    spots,
    turned,
)
from engine.zones.drawing.line_index import LineIndex
from engine.zones.drawing.scene import BACKGROUND, Figure, Fill, Layer, Stroke, shape_count
from engine.zones.drawing.themes import mixed
from engine.zones.looks import CASTLE
from engine.zones.town.districts.all import districts_of
from engine.zones.town.districts.modern.roofs import modern_roofs
from engine.zones.town.districts.modern.streets import carriageways, kerbs
from engine.zones.town.harbour import harbour
from engine.zones.town.lots import PLAZA
from engine.zones.town.roofs import MERLONS, battlements, roofs
from engine.zones.town.shapes import TOWER_RADIUS, WALL_WIDTH, gatehouses, path_polygons
from engine.zones.town.terrain import COUNTRYSIDE
from engine.zones.town.view import (
    AWAY_FROM_SUN,
    BUILDINGS,
    GROUND,
    LAYERS,
    OUTLINE,
    STREETS,
    WALLS,
    WATER,
    Drawn,
    TownView,
    furrows,
    scenery,
)
from engine.zones.town.waterside import MILL_REACH
from engine.zones.town_model import KEEP, MILL, PIER, TOWER, Building

# A longer medieval bridge stands on two piers.
LONGEST_ARCH = 1.1
_PARAPET = 0.07


def town_layers(view: TownView, progress: Progress) -> list[Layer]:
    figures: dict[str, list[Figure]] = {name: [] for name in (BACKGROUND, *LAYERS)}
    districts = [district.draw for district in districts_of(view.town).values()]
    streets = [_modern_streets] if view.town.is_modern else [_streets, _bridges]
    painters = [_land, *districts, harbour, *streets, mill_wheels, _buildings, _walls]
    for done, paint in enumerate(painters):
        progress(done / len(painters))
        for layer, figure in paint(view):
            if shape_count(figure):
                figures[layer].append(figure if view.town.scale == 1 else figure.scaled(view.town.scale))
    return [Layer(name, tuple(own)) for name, own in figures.items()]


def _land(view: TownView) -> Drawn:
    land = view.shapes.waters.land if view.town.is_island else view.box
    yield GROUND, Fill(areas_of(land), view.theme.grounds[COUNTRYSIDE])


def _streets(view: TownView) -> Drawn:
    theme, shapes = view.theme, view.shapes
    shown = view.in_sight(shapes.street_lines) & ~shapes.streets_of(PIER)
    plazas = view.inset(view.blocks(None, PLAZA), -0.03)
    yield STREETS, Stroke(garden_paths(view), theme.road, 0.07)
    yield STREETS, Fill(shapes.street_surfaces(OUTLINE * view.grain, shown), theme.kerb)
    yield STREETS, Fill(np.concatenate([shapes.street_surfaces(0, shown), plazas]), theme.road)


def _modern_streets(view: TownView) -> Drawn:
    yield STREETS, Stroke(garden_paths(view), view.theme.paving, 0.1)
    yield from kerbs(view)
    yield from _bridges(view)
    yield from carriageways(view)


def garden_paths(view: TownView) -> Shapes:
    """From each door that stands back to its street."""
    shapes, streets = view.shapes, view.shapes.street_lines
    if not len(streets):
        return as_shapes()
    is_shown = view.in_sight(shapes.buildings) & flags(each.roof != CASTLE for each in view.town.buildings)
    doors = shapes.doors[is_shown]
    doors = spots(doors[~LineIndex(streets, shapes.street_widths).is_near(doors, 0.08)])
    return as_shapes(shapely.shortest_line(doors, streets[shapely.STRtree(streets).nearest(doors)]))


def _bridges(view: TownView) -> Drawn:
    theme, bridges = view.theme, view.town.bridges
    if not bridges:
        return
    ends, widths = np.reshape([each.line for each in bridges], (-1, 2, 2)), np.array([each.width for each in bridges])
    spans = Boxes.between(ends, widths)
    decks = spans.grown(_PARAPET)
    over_water = Boxes(spans.centres, spans.along, np.subtract(decks.sizes, (0.3, 0)))
    yield WATER, Fill(polygons(over_water.corners + 0.16 * AWAY_FROM_SUN), theme.shadow, 0.25)
    arched = decks[(spans.sizes[:, 0] > LONGEST_ARCH) & (not view.town.is_modern)]
    # Each pier is pointed at both ends, to part the current.
    half = 0.14 / arched.sizes[:, 0]
    corners = ((-1, -1), (0, -1.6), (1, -1), (1, 1), (0, 1.6), (-1, 1))
    piers = as_shapes(*(polygons(arched.places(*((at + x * half, y) for x, y in corners))) for at in (-0.33, 0.33)))
    yield STREETS, Fill(piers, theme.stone)
    yield STREETS, Stroke(piers, theme.outline, OUTLINE)
    yield STREETS, Fill(Boxes(spans.centres, spans.along, np.add(spans.sizes, (0.22, 0.08))).shapes, theme.road)
    aside = 1 - _PARAPET / decks.sizes[:, 1]
    sides = np.concatenate([decks.places((-1, side * aside), (1, side * aside)) for side in (-1, 1)])
    parapets = Boxes.between(sides, _PARAPET).shapes
    yield STREETS, Fill(parapets, theme.stone)
    yield STREETS, Stroke(parapets, theme.outline, 1.2 * OUTLINE)


def mill_wheels(view: TownView) -> Drawn:
    """In the river, at the bank that is nearest to each mill."""
    river, is_mill = view.shapes.waters.river, flags(each.use == MILL for each in view.town.buildings)
    mills = view.shapes.buildings[is_mill]
    for centre in middles(mills[shapely.dwithin(river, mills, MILL_REACH)]):
        bank = nearest_on(river, centre)
        outwards = directions(bank - centre)[None]
        yield from _wheels(view, Boxes(bank + 0.04 * outwards, turned(outwards), np.array([(0.42, 0.18)])))


@scenery("wheels")
def _wheels(view: TownView, wheels: Boxes) -> Drawn:
    paddles = lines(furrows(wheels.shapes, turned(wheels.along), 0.07))
    yield BUILDINGS, Fill(wheels.shapes, view.theme.timber)
    yield BUILDINGS, Stroke(as_shapes(wheels.shapes, paddles), view.theme.outline, 0.8 * OUTLINE)


def is_fort(building: Building) -> bool:
    return building.roof == CASTLE and building.use in (KEEP, TOWER)


def _buildings(view: TownView) -> Drawn:
    draw = modern_roofs if view.town.is_modern else roofs
    yield from draw(view, [each for each in view.buildings if not is_fort(each)])
    forts = list(filter(is_fort, view.buildings))
    for storey in range(max((len(each.parts) for each in forts), default=0)):
        parts = path_polygons([each.parts[storey] for each in forts if len(each.parts) > storey])
        yield from battlements(view, parts, 0.1 if storey else 0.26, view.theme.roofs[CASTLE][-1 if storey else 0])


def _walls(view: TownView) -> Drawn:
    theme, shapes = view.theme, view.shapes
    if not view.town.walls:
        return
    stretches = shapes.wall_stretches[view.in_sight(shapes.wall_stretches)]
    bodies = areas_of(shapely.buffer(stretches, WALL_WIDTH / 2, cap_style="flat", join_style="mitre"))
    yield WALLS, Fill(shifted(bodies, 0.15 * AWAY_FROM_SUN), theme.shadow, 0.26)
    yield WALLS, Fill(bodies, theme.stone)
    yield WALLS, Stroke(stretches, theme.shadow, 0.42 * WALL_WIDTH, 0.17)
    yield WALLS, Stroke(view.inset(bodies, 0.04), theme.outline, 0.034, 0.5, MERLONS)
    yield WALLS, Stroke(bodies, theme.outline, 2 * OUTLINE)
    arches, gate_towers = gatehouses(view.town)
    lintels = np.concatenate([arches.places((-1, side), (1, side)) for side in (-1, 1)])
    yield WALLS, Fill(arches.shapes, theme.shadow, 0.16)
    yield WALLS, Stroke(lines(lintels), theme.outline, OUTLINE, 0.8)
    towers = np.concatenate([rounds(shapes.towers, TOWER_RADIUS, 24), gate_towers.shapes])
    yield from battlements(view, towers, 0.19, mixed(theme.stone, theme.shadow, 0.17))
