"""Draws a town: its water, streets and walls, and whatever each look adds."""

import numpy as np
import shapely

from engine.progress import Progress
from engine.zones.drawing.geometry import (
    Boxes,
    Shapes,
    areas_of,
    as_shapes,
    coordinates,
    directions,
    flags,
    heading,
    inside,
    lengths,
    lines,
    near,
    polygons,
    rounds,
    shifted,
    spots,
    turned,
)
from engine.zones.drawing.scene import BACKGROUND, Figure, Fill, Layer, Stroke
from engine.zones.town.districts.all import DISTRICTS
from engine.zones.town.lots import PLAZA
from engine.zones.town.shapes import SHORE, TOWER_RADIUS, WALL_WIDTH, gatehouses, path_polygons, points_of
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
)
from engine.zones.town_model import KEEP, MILL, PIER, QUAY, TOWER

_SHALLOWS = (2.3, 1.3, 0.55)
_BEACH = 0.3
_WAVE = np.column_stack([np.linspace(-0.45, 0.45, 13), 0.1 * np.abs(np.sin(np.linspace(0, 2 * np.pi, 13)))])
_HULL = ((-1, -0.55), (-0.6, -0.9), (0, -1), (0.55, -0.75), (1, 0), (0.55, 0.75), (0, 1), (-0.6, 0.9), (-1, 0.55))


def town_layers(view: TownView, progress: Progress) -> list[Layer]:
    figures: dict[str, list[Figure]] = {name: [] for name in (BACKGROUND, *LAYERS)}
    painters = [
        _land,
        *(district.draw for district in DISTRICTS.values()),
        _water,
        _streets,
        _bridges,
        _buildings,
        _walls,
    ]
    for done, paint in enumerate(painters):
        progress(done / len(painters))
        for layer, figure in paint(view):
            if len(figure.shapes):
                figures[layer].append(figure if view.town.scale == 1 else figure.scaled(view.town.scale))
    return [Layer(name, tuple(own)) for name, own in figures.items()]


def _of_kind(view: TownView, *kinds: str) -> np.ndarray:
    is_own = flags(street.kind in kinds for street in view.town.streets)
    return is_own & view.in_sight(view.shapes.street_lines)


def _land(view: TownView) -> Drawn:
    theme, waters = view.theme, view.shapes.waters
    if view.town.is_island:
        yield BACKGROUND, Fill(as_shapes(view.box), theme.sea)
    yield GROUND, Fill(areas_of(waters.land if view.town.is_island else view.box), theme.grounds[COUNTRYSIDE])


def _water(view: TownView) -> Drawn:
    """It lies over the ground, so that no look's colour runs out into it."""
    theme, waters, box = view.theme, view.shapes.waters, view.box
    window = box.buffer(3, join_style="mitre")
    still = (window - waters.land) if view.town.is_island else waters.still & window
    if not still.is_empty:
        land = (window - still).simplify(0.03)
        beach = still.buffer(_BEACH, quad_segs=3) & land
        yield GROUND, Fill(areas_of(beach), theme.beach)
        layer = BACKGROUND if view.town.is_island else WATER
        if not view.town.is_island:
            yield layer, Fill(areas_of(still), theme.sea)
        reaches = [land.buffer(reach * view.grain, quad_segs=4).simplify(0.015) for reach in _SHALLOWS]
        for number, (reach, colour) in enumerate(zip(reaches, theme.shallows, strict=True)):
            yield layer, Fill(areas_of(reach if view.town.is_island else reach & still), colour)
            yield (
                layer,
                Stroke(as_shapes(reach.boundary & still), theme.wave, OUTLINE * view.grain, 0.45 + 0.2 * number),
            )
        waves = view.scatter("waves", 3.4 * view.grain**2)
        waves = waves[~inside(reaches[0], waves) & (view.random.roll(waves, "wave") < 0.5)]
        yield layer, Stroke(lines(waves[:, None] + _WAVE * view.grain), theme.wave, 0.04 * view.grain)
    if view.town.river:
        river = waters.river - still.buffer(-0.05)
        yield GROUND, Stroke(areas_of(waters.river & (window - still)), theme.bank, 0.34)
        yield WATER, Fill(areas_of(river), theme.shallows[-1])
        for depth, colour in ((0.13, theme.shallows[1]), (0.36, theme.shallows[0])):
            yield WATER, Fill(areas_of(river.buffer(-depth, quad_segs=3)), colour)
        yield WATER, Stroke(_ripples(view), theme.wave, 1.2 * OUTLINE)
    shore = shapely.clip_by_rect((still | waters.river).boundary, *box.bounds)
    yield WATER, Stroke(as_shapes(shore), theme.ink, 0.05 * view.grain)
    yield from _harbour(view)


def _ripples(view: TownView) -> Shapes:
    """Short lines that show the river's flow."""
    assert view.town.river
    course, widths = points_of(view.town.river.course), np.array(view.town.river.widths)
    luck, aside = view.random.rolls(course, "ripples", 2)
    starts = np.flatnonzero(((luck < 0.3) & (widths > 0.5))[:-3])
    across = turned(directions(np.gradient(course, axis=0))) * widths[:, None]
    runs = starts[:, None] + np.arange(3)
    return lines(course[runs] + across[runs] * (0.6 * aside[starts, None, None] - 0.3))


def _harbour(view: TownView) -> Drawn:
    theme, shapes = view.theme, view.shapes
    piers = shapes.street_lines[_of_kind(view, PIER)]
    ends = coordinates(piers).reshape(-1, 2, 2)
    way, size = directions(ends[:, 1] - ends[:, 0]), lengths(ends[:, 1] - ends[:, 0])
    decks = Boxes(ends.mean(axis=1), way, np.column_stack([size, shapes.street_widths[_of_kind(view, PIER)]]))
    yield WATER, Fill(polygons(decks.corners + 0.07 * AWAY_FROM_SUN), theme.shadow, 0.2)
    yield WATER, Fill(decks.shapes, theme.timber)
    yield WATER, Stroke(lines(view.furrows(decks.shapes, turned(way), 0.09)), theme.ink, 0.45 * OUTLINE, 0.5)
    yield WATER, Stroke(decks.shapes, theme.ink, OUTLINE)
    boats = []
    for side in (-1, 1):
        luck, length, along = view.random.rolls(ends[:, 1] + side, "boats", 3)
        length = np.minimum(0.5 + 0.7 * length, size - SHORE - 0.35)
        centres = (
            ends[:, 1]
            - way * (length / 2 - 0.15 * along)[:, None]
            + side * turned(way) * (0.13 + 0.17 * length)[:, None]
        )
        boats.append(Boxes(centres, way, np.column_stack([length, 0.32 * length]))[luck < 0.65])
    luck, turn = view.random.rolls(ends[:, 1], "at anchor", 2)
    out = Boxes(ends[:, 1] + way * (1.4 + 3 * luck)[:, None], heading(turn), np.tile((1.15, 0.36), (len(way), 1)))[
        luck < 0.4
    ]
    hulls = Boxes.joined(*boats, out)
    hulls = hulls[shapely.contains(shapes.waters.still, hulls.shapes) & ~near(hulls.shapes, piers, 0.09)]
    outlines = polygons(hulls.places(*_HULL))
    yield WATER, Fill(shifted(outlines, 0.05 * AWAY_FROM_SUN), theme.shadow, 0.2)
    yield WATER, Fill(outlines, theme.timber)
    yield WATER, Fill(polygons(hulls.places(*((0.82 * x, 0.62 * y) for x, y in _HULL))), theme.road, 0.6)
    yield WATER, Stroke(outlines, theme.ink, OUTLINE)
    ships = hulls[hulls.sizes[:, 0] > 0.8]
    sails = polygons(ships.places((0.05, -1.5), (0.26, -0.6), (0.3, 0), (0.26, 0.6), (0.05, 1.5), (0.1, 0)))
    yield WATER, Fill(sails, theme.halo)
    yield WATER, Stroke(sails, theme.ink, 0.7 * OUTLINE)
    # A quay's stonework reaches out over the natural shore, which gives it a straight edge.
    quays = as_shapes(shapely.line_merge(shapely.MultiLineString(list(shapes.street_lines[_of_kind(view, QUAY)]))))
    aprons = shapely.union_all(shapely.buffer(quays, SHORE + 0.11, cap_style="flat", join_style="mitre", mitre_limit=2))
    strip = aprons - shapes.waters.inland.buffer(-0.1, join_style="mitre") if len(quays) else aprons
    yield WATER, Fill(areas_of(strip), theme.quay)
    edge = (
        as_shapes(as_shapes(aprons.boundary & shapes.waters.water.buffer(0.04, quad_segs=1)))
        if len(quays)
        else as_shapes()
    )
    yield WATER, Stroke(edge[shapely.get_dimensions(edge) == 1], theme.ink, 0.05)


def _streets(view: TownView) -> Drawn:
    theme, shapes = view.theme, view.shapes
    shown = view.in_sight(shapes.street_lines) & ~_of_kind(view, PIER)
    plazas = view.blocks(None, PLAZA)
    yield STREETS, Stroke(_garden_paths(view), theme.road, 0.07)
    yield STREETS, Fill(shapes.street_surfaces(OUTLINE * view.grain, shown), theme.kerb)
    yield STREETS, Fill(np.concatenate([shapes.street_surfaces(0, shown), view.inset(plazas, -0.03)]), theme.road)


def _garden_paths(view: TownView) -> Shapes:
    """From each door that stands back to its street."""
    shapes = view.shapes
    is_shown = view.in_sight(shapes.buildings) & flags(each.roof != "castle" for each in view.town.buildings)
    doors, tree = spots(shapes.doors[is_shown]), shapely.STRtree(shapes.street_lines)
    if not len(shapes.street_lines):
        return as_shapes()
    doors = np.delete(
        doors, shapely.STRtree(doors).query(shapes.street_lines, "dwithin", shapes.street_widths / 2 + 0.08)[1]
    )
    return as_shapes(shapely.shortest_line(doors, shapes.street_lines[tree.nearest(doors)]))


def _bridges(view: TownView) -> Drawn:
    theme, bridges = view.theme, view.town.bridges
    ends = np.reshape([each.line for each in bridges], (-1, 2, 2))
    widths, span = np.array([each.width for each in bridges]), lengths(ends[:, 1] - ends[:, 0])
    way = directions(ends[:, 1] - ends[:, 0])
    decks = Boxes(ends.mean(axis=1), way, np.column_stack([span + 0.16, widths + 0.14]))
    arches = decks[span > 1.1]
    for share in (-0.33, 0.33):
        reach = 0.07 / arches.sizes[:, 0] * 2
        piers = polygons(
            arches.places(
                (share - reach, -1),
                (share, -1.6),
                (share + reach, -1),
                (share + reach, 1),
                (share, 1.6),
                (share - reach, 1),
            )
        )
        yield STREETS, Fill(piers, theme.stone)
        yield STREETS, Stroke(piers, theme.ink, OUTLINE)
    over_water = Boxes(decks.centres, way, decks.sizes - (0.3, 0))
    yield WATER, Fill(polygons(over_water.corners + 0.16 * AWAY_FROM_SUN), theme.shadow, 0.25)
    yield STREETS, Fill(Boxes(decks.centres, way, np.add(decks.sizes, (0.06, -0.06))).shapes, theme.road)
    for side in (-1, 1):
        parapets = Boxes(
            decks.centres + side * turned(way) * (widths / 2 + 0.035)[:, None],
            way,
            np.column_stack([span + 0.16, np.full(len(span), 0.07)]),
        )
        yield STREETS, Fill(parapets.shapes, theme.stone)
        yield STREETS, Stroke(parapets.shapes, theme.ink, 1.2 * OUTLINE)


def _buildings(view: TownView) -> Drawn:
    theme = view.theme
    forts = [each for each in view.buildings if each.roof == "castle" and each.use in (KEEP, TOWER)]
    mills = np.reshape(
        [each.parts[0] for each in view.buildings if each.use == MILL and len(each.parts[0]) == 8], (-1, 4, 2)
    )
    for first, second in ((0, 1), (2, 3)):
        way, middle = directions(mills[:, second] - mills[:, first]), mills[:, [first, second]].mean(axis=1)
        outwards = directions(middle - mills.mean(axis=1))
        wheels = Boxes(middle + 0.08 * outwards, way, np.tile((0.42, 0.16), (len(way), 1)))
        wheels = wheels[inside(view.shapes.waters.river, middle + 0.14 * outwards)]
        yield BUILDINGS, Fill(wheels.shapes, theme.timber)
        yield (
            BUILDINGS,
            Stroke(
                as_shapes(wheels.shapes, lines(view.furrows(wheels.shapes, turned(wheels.along), 0.07))),
                theme.ink,
                0.8 * OUTLINE,
            ),
        )
    yield from view.roofs([each for each in view.buildings if each.roof != "castle" or each.use not in (KEEP, TOWER)])
    for storey in range(max((len(each.parts) for each in forts), default=0)):
        parts = path_polygons([each.parts[storey] for each in forts if len(each.parts) > storey])
        yield from view.battlements(parts, 0.1 if storey else 0.26)


def _walls(view: TownView) -> Drawn:
    theme, shapes = view.theme, view.shapes
    stretches = shapes.wall_stretches[view.in_sight(shapes.wall_stretches)]
    bodies = areas_of(shapely.buffer(stretches, WALL_WIDTH / 2, cap_style="flat", join_style="mitre"))
    yield WALLS, Fill(shifted(bodies, 0.15 * AWAY_FROM_SUN), theme.shadow, 0.26)
    yield WALLS, Fill(bodies, theme.stone)
    yield WALLS, Stroke(stretches, theme.shadow, 0.42 * WALL_WIDTH, 0.17)
    yield WALLS, Stroke(view.inset(bodies, 0.04), theme.ink, 0.034, 0.5, (0.6, 2.8))
    yield WALLS, Stroke(bodies, theme.ink, 2 * OUTLINE)
    arches, towers = gatehouses(view.town)
    yield WALLS, Fill(arches.shapes, theme.shadow, 0.16)
    yield (
        WALLS,
        Stroke(
            lines(np.concatenate([arches.places((-1, side), (1, side)) for side in (-1, 1)])), theme.ink, OUTLINE, 0.8
        ),
    )
    yield from view.battlements(np.concatenate([rounds(shapes.towers, TOWER_RADIUS, 24), towers.shapes]), 0.19)
