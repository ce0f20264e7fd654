"""Draws a battle map's ground: grass, bare earth, and the streets with their cobbles and ruts."""

from dataclasses import replace

import contourpy
import numpy as np
import shapely
from numpy.typing import NDArray

from engine.zones.battle import wilds
from engine.zones.battle.frame import SQUARE
from engine.zones.battle.marks import blunted, lumps, mottled, rocks, sides_of, slivers, strung, tufts
from engine.zones.battle.modern import pavements
from engine.zones.battle.plants import wood_floor
from engine.zones.battle.site import PEN, Figures, Site
from engine.zones.drawing.geometry import (
    Points,
    Shapes,
    areas_of,
    as_shapes,
    flags,
    heading,
    inside,
    lines,
    spots,
    turned,
)
from engine.zones.drawing.scene import Figure, Fill, Polygons, Stroke
from engine.zones.drawing.themes import mixed
from engine.zones.grid.zone_ids import Mask
from engine.zones.looks import DESERT, HILLS, HOUSES, MARSH, MOUNTAINS, PLAIN, ROCK
from engine.zones.town.districts.district import TERRACES
from engine.zones.town.lots import PLAZA
from engine.zones.town.terrain import COUNTRYSIDE
from engine.zones.town.view import FIELDS, GROUND
from engine.zones.town_model import LANE, PIER, QUAY, ROAD, STREET, TRACK

# From one cobble to the next.
_COBBLE = 0.46
_WASH_STEP = 0.65
_EAST = np.array([1.0, 0])


def land(site: Site) -> Figures:
    """The ground of each look as the town has it, and over that whatever grows or lies on it."""
    theme = site.theme
    greens = [theme.yard, *(theme.grounds[look] for look in (COUNTRYSIDE, PLAIN, HOUSES, HILLS, MARSH))]
    grounds: list[Figure] = [Fill(as_shapes(site.window), theme.grounds[COUNTRYSIDE])]
    grounds += (_by_hand(site, figure) for figure in (*site.enlarged[GROUND], *site.enlarged[FIELDS]))
    lowest = 1 + len(site.enlarged[GROUND])
    yield from grounds[:lowest]
    if site.town.is_modern:
        greens.append(theme.beds[0])  # a park's groves
        lawns = [each.shapes for each in grounds[lowest:] if isinstance(each, Fill) and each.opacity == 1]
        yield from pavements(site, shapely.union_all(as_shapes(*lawns)))
    yield from grounds[lowest:]
    yield from wood_floor(site)
    points = site.scatter("ground", 0.62)
    points = points[site.is_open(points) & ~inside(site.surface_of(ROAD, STREET, QUAY), points)]
    colours, terrain = _colours_under(grounds, points), site.view.terrain
    # A printer's theme has one white for most grounds, so the look must agree too.
    is_stony, is_sandy = (
        np.isin(colours, [theme.grounds[look] for look in looks]) & terrain.is_on(points * SQUARE, *looks)
        for looks in ((ROCK, MOUNTAINS), (DESERT,))
    )
    yield from _grass(site, points[np.isin(colours, greens) & ~is_stony & ~is_sandy])
    yield from _grit(site, points[(colours == site.earth) | is_stony])
    if is_stony.any():
        yield from wilds.scree(site, points[is_stony])
    if DESERT in terrain.shares:
        yield from wilds.sand(site, points[is_sandy])
    if MARSH in terrain.shares:
        yield from wilds.pools(site, points[colours == theme.shallows[-1]])
        yield from wilds.reeds(site)


def _by_hand(site: Site, figure: Figure) -> Figure:
    """With an edge that wanders. A modern town's ground stays ruled."""
    if site.town.is_modern:
        return figure
    if isinstance(figure, Fill):
        return replace(figure, shapes=site.roughened(shapely.union_all(figure.shapes)))
    return replace(figure, shapes=site.wandering(figure.shapes)) if isinstance(figure, Stroke) else figure


def _colours_under(grounds: list[Figure], points: Points) -> NDArray[np.str_]:
    """For each point, that of the topmost opaque ground."""
    found = np.full(len(points), "#rrggbb")
    for ground in grounds:
        for shape in ground.shapes if isinstance(ground, Fill) and ground.opacity == 1 else ():
            found[inside(shape, points)] = ground.colour
    return found


def _grass(site: Site, points: Points) -> Figures:
    theme, luck, lushness = site.theme, site.random.roll(points, "grass"), site.random.noise(points, "lush", 3.3)
    yield Polygons(
        tufts(site, points[luck < 0.9 * lushness - 0.22], 0.2), mixed(theme.tuft, theme.crown_rim, 0.3), 0.75
    )
    yield Polygons(tufts(site, points[luck > 0.86], 0.17), theme.sunlight, 0.45)
    beds = points[(site.random.noise(points, "flowers", 2.3) > 0.83) & (luck > 0.45)]
    for number in range(3):
        heads = beds + 0.5 * (site.random.rolls(beds, f"flower {number}", 2).T - 0.5)
        yield Polygons(lumps(site, heads, 0.055, 5), theme.halo if number else theme.crops[0])
    yield from rocks(
        site, stones := points[(luck > 0.7) & (luck < 0.704)], 0.1 + 0.16 * site.random.roll(stones, "size")
    )


def _grit(site: Site, points: Points) -> Figures:
    luck, size, turn = site.random.rolls(points, "grit", 3)
    is_pebble, is_scuff, dark = luck < 0.13, luck > 0.72, site.darker(site.earth, 0.38)
    yield Polygons(slivers(points, heading(0.12 * turn), 0.15 + 0.3 * size, 0.04)[is_scuff], dark, 0.5)
    is_weed = (np.abs(luck - 0.4) < 0.15) & (site.random.noise(points, "weeds", 2.6) > 0.76)
    yield Polygons(tufts(site, points[is_weed], 0.19), site.theme.tuft)
    pebbles, radii = points[is_pebble], 0.035 + 0.06 * size[is_pebble] ** 2
    yield Polygons(lumps(site, pebbles, radii + 0.02, 6) + 0.012, dark)
    yield Polygons(lumps(site, pebbles, radii, 6), site.theme.stone)


def streets(site: Site) -> Figures:
    """Streets between terraces are cobbled, and their lanes only here and there. All others are bare earth."""
    theme, view = site.theme, site.view
    main, minor = site.surface_of(ROAD, STREET, QUAY), site.surface_of(LANE, TRACK)
    paths = shapely.buffer(site.paths, 0.47, quad_segs=3)
    plazas = shapely.union_all(shapely.buffer(site.nearby(view.blocks(None, PLAZA)), 0.4, join_style="mitre"))
    # Feet and wheels wear the corners of a junction round.
    whole = shapely.union_all([main, minor, plazas, *paths]).buffer(0.7, quad_segs=3).buffer(-0.7, quad_segs=3)
    yield Fill(site.roughened(whole.buffer(0.22, quad_segs=2), 0.3), theme.paving, 0.45)
    yield Fill(worn := site.roughened(whole), theme.paving)
    yield from _ruts(site)

    is_built_up = flags(block.form in (TERRACES, PLAZA) for block in site.town.blocks)
    built_up = shapely.union_all(shapely.buffer(site.nearby(view.shapes.blocks[is_built_up], 8), 4.5, quad_segs=2))
    verges = as_shapes(shapely.boundary(worn) - built_up.buffer(-2.5))
    yield Stroke(verges, mixed(theme.kerb, theme.tuft, 0.5), 0.8 * PEN, 0.8)
    cobbled = main.buffer(0.25, quad_segs=2) | plazas

    def is_cobbled(points: Points) -> Mask:
        wear = site.random.noise(points, "wear", 2.9) + 0.22 * site.random.roll(points, "loose")
        is_laid = np.where(inside(cobbled, points), wear < 0.98, inside(minor, points) & (wear < 0.55))
        return is_laid & inside(built_up, points)

    points = site.scatter("street", 0.6)
    points = points[inside(whole, points)]
    yield from _grit(site, points[~is_cobbled(points)])
    centres = site.lattice(whole & built_up, _EAST, _COBBLE, _COBBLE * 0.75**0.5)
    centres = centres[inside(whole, centres) & ~inside(site.solid, centres)]
    yield from _cobbles(site, centres[is_cobbled(centres)])


def _ruts(site: Site) -> Figures:
    shapes = site.view.shapes
    runs = strung(sides_of(site.nearby(shapes.street_lines[~shapes.streets_of(PIER)])), 0.8, 1)
    runs = runs[site.sees(runs.centres, 2)]
    for side in (-0.48, 0.48):
        sway = 0.3 * site.random.noise(runs.centres, "sway", 5) - 0.15
        centres = runs.centres + turned(runs.along) * (side + sway)[:, None]
        depth = site.random.noise(centres, "rut", 2.2)
        marks = slivers(centres, runs.along, 1.9, 0.2 * depth)[depth > 0.3]
        yield Polygons(marks, site.darker(site.theme.paving, 0.13))


def _cobbles(site: Site, centres: Points) -> Figures:
    """A honeycomb whose corners are shaken, so that the stones are all different and yet fit together."""
    # Each corner is a whole number of these steps from the origin, which names it for all three stones around it.
    step = np.array([_COBBLE / 2, _COBBLE / 12**0.5])
    names = np.rint((centres[:, None] + heading((np.arange(6) + 0.5) / 6) * _COBBLE / 3**0.5) / step)

    def shaken(names: Points) -> Points:
        found: Points = names * step + 0.5 * _COBBLE * (site.random.rolls(names, "cobble", 2).T - 0.5)
        return found

    corners = shaken(names.reshape(-1, 2)).reshape(-1, 6, 2)
    middles, stone = corners.mean(axis=1, keepdims=True), mixed(site.theme.stone, site.theme.paving, 0.25)
    yield Fill(shapely.transform(_merged(names), shaken), site.darker(stone, 0.3))
    yield from mottled(site, blunted(middles + 0.89 * (corners - middles)), site.shades(site.darker(stone, 0.05), 0.06))


def _merged(tiles: Points) -> Shapes:
    """The union of tiles that share their corners exactly. Its outline is the sides that only one of them has."""
    sides = np.stack([tiles, np.roll(tiles, -1, axis=1)], axis=2).reshape(-1, 2, 2)
    _, firsts, counts = np.unique(sides.sum(axis=1).view(complex), return_index=True, return_counts=True)
    outer = firsts[counts == 1]
    faces = as_shapes(shapely.polygonize(lines(sides[outer])))
    middles = shapely.STRtree(spots(tiles[np.unique(outer // tiles.shape[1])].mean(axis=1)))
    # A face with no tile in it is a hole.
    found: Shapes = faces[np.unique(middles.query(faces, "intersects")[0])]
    return found


def weathering(site: Site) -> Figures:
    """Broad, faint patches of light and dark, as a wash of paint leaves them."""
    if site.is_line_art:
        return
    left, top, right, bottom = np.rint(np.divide(site.window.bounds, _WASH_STEP))
    xs, ys = np.arange(left, right + 1) * _WASH_STEP, np.arange(top, bottom + 1) * _WASH_STEP
    points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    tone = 0.72 * site.random.noise(points, "wash", 6.5) + 0.28 * site.random.noise(points, "blot", 1.6)
    tracer = contourpy.contour_generator(xs, ys, tone.reshape(len(ys), -1), fill_type=contourpy.FillType.OuterOffset)
    theme = site.theme
    for low, high, colour, opacity in ((0.56, 2, theme.shadow, 0.045), (-1, 0.36, theme.halo, 0.09)):
        rings = (np.split(corners, starts[1:-1]) for corners, starts in zip(*tracer.filled(low, high), strict=True))
        yield Fill(
            areas_of([shapely.Polygon(shell, holes) for shell, *holes in rings]),
            colour,
            opacity / (1 + site.town.is_modern),
        )
