"""Draws what stands about on a battle map: stalls, wells, graves, barrels, crates and stacks of timber."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from engine.zones.battle.frame import SQUARE
from engine.zones.battle.marks import SHADOW, blunted, inked, lumps, planked, sides_of, stonework, strung
from engine.zones.battle.site import PEN, Figures, Site
from engine.zones.drawing.geometry import (
    Boxes,
    Points,
    areas_of,
    as_shapes,
    circle_corners,
    close_to,
    first_come,
    flags,
    lengths,
    lines,
    lines_of,
    polygons,
    rounds,
    turned,
)
from engine.zones.drawing.scene import Fill, Polygons, Stroke
from engine.zones.drawing.themes import mixed
from engine.zones.town.view import AWAY_FROM_SUN, by_colour
from engine.zones.town_model import TEMPLE

_BARREL = 0.32


def stalls(site: Site) -> Figures:
    """Under its awning, each has a table of wares."""
    theme, boxes = site.theme, site.boxes("stalls")
    if not len(boxes):
        return
    cloths = list(by_colour(theme.roofs["stalls"], site.random.roll(boxes.centres * SQUARE, "awning")))
    # The two rows of a pair stand back to back, so a table in the middle suits both.
    tables = Boxes(boxes.centres, boxes.along, boxes.sizes * (0.86, 0.52))
    if site.has_roofs:
        yield Polygons(boxes.corners + 0.5 * AWAY_FROM_SUN, theme.shadow, SHADOW)
        for colour, chosen in cloths:
            yield Polygons(boxes.corners[chosen], colour)
        for left in np.linspace(-7, 5, 4) / 9:
            yield Polygons(boxes.places((left, -1), (left + 2 / 9, -1), (left + 2 / 9, 1), (left, 1)), theme.halo, 0.85)
        away = np.sign(turned(boxes.along) @ AWAY_FROM_SUN)
        yield Polygons(boxes.places((-1, 0), (1, 0), (1, away), (-1, away)), theme.shadow, 0.2)
        yield Stroke(as_shapes(boxes.shapes, lines(boxes.places((-1, 0), (1, 0)))), theme.ink, PEN)
        return
    for colour, chosen in cloths:
        yield Polygons(boxes.corners[chosen], colour, 0.15 if site.is_line_art else 0.55)
    yield Stroke(boxes.shapes, theme.ink, PEN / 2, 0.6)
    yield from planked(site, Boxes(tables.centres, turned(tables.along), tables.sizes[:, ::-1]), 0.2, 0.26)
    trays = strung(tables.places((-0.94, 0), (0.94, 0)), 0.8, 0.78).grown(-0.06)
    yield from inked(site, trays.shapes, site.darker(theme.timber, 0.3), pen=0.6 * PEN)
    wares = [*theme.roofs["stalls"], theme.crops[0], theme.crowns[-1], theme.halo]
    for colour, chosen in by_colour(wares, site.random.roll(trays.centres, "wares")):
        heap = trays[chosen].places(*((x, y) for x in (-0.55, 0, 0.55) for y in (-0.55, 0, 0.55))).reshape(-1, 2)
        yield Polygons(lumps(site, heap, 0.125), theme.ink)
        yield Polygons(lumps(site, heap, 0.1), colour)
    yield from inked(site, rounds(boxes.grown(-0.08).corners.reshape(-1, 2), 0.1, 8), theme.timber, 0.1, 0.7 * PEN)


def wells(site: Site) -> Figures:
    for centres, radii in site.listed("wells"):
        is_seen = site.sees(centres / SQUARE, radii / SQUARE + 1)
        for centre, radius in zip(centres[is_seen, None] / SQUARE, radii[is_seen] / SQUARE, strict=True):
            yield from well(site, centre, radius)


def well(site: Site, centre: Points, radius: float) -> Figures:
    """A small one has a windlass, and a large one is a fountain."""
    theme = site.theme
    yield from inked(site, rounds(centre, radius, 32), site.darker(theme.stone, 0.1), 0.12)
    yield Fill(rounds(centre, 0.72 * radius, 32), site.darker(theme.sea, 0.1 if radius > 2 else 0.5))
    for share in (0.3, 0.42, 0.55):
        yield Stroke(rounds(centre, share * radius, 32), theme.halo, PEN, 0.75 - share)
    yield from stonework(site, sides_of(rounds(centre, 0.75 * radius, max(10, int(6 * radius)))), 0.42, 0.3)
    if radius > 2:
        yield from inked(site, rounds(centre, 0.18 * radius, 8), theme.stone, 0.3)
        yield from inked(site, rounds(centre, 0.09 * radius, 12), theme.shallows[-1])
    else:
        beam = Boxes(centre, np.array([(1.0, 0)]), np.array([(1.9 * radius, 0.2)]))
        yield from inked(site, beam.shapes, theme.timber, 0.25)


def graveyards(site: Site) -> Figures:
    yield from _yard_walls(site)
    theme, graves = site.theme, site.boxes("graves")
    if not len(graves):
        return
    is_slab = site.random.roll(graves.centres, "grave") < 0.45
    slabs, mounds = graves[is_slab], graves[~is_slab]
    yield from inked(site, polygons(blunted(slabs.corners, 0.08)), theme.stone, 0.12)
    crosses = np.concatenate([slabs.places((0, -0.65), (0, 0.55)), slabs.places((-0.5, -0.25), (0.5, -0.25))])
    yield Stroke(lines(crosses), site.darker(theme.stone, 0.5), 1.2 * PEN)
    yield Polygons(blunted(blunted(mounds.corners)), site.darker(theme.paving, 0.25))
    yield Polygons(blunted(blunted(mounds.grown(-0.09).corners)) - 0.03, mixed(theme.paving, theme.yard, 0.4))
    yield from inked(site, Boxes.between(mounds.places((-0.85, -1), (0.85, -1)), 0.2).shapes, theme.stone, 0.22)


def _yard_walls(site: Site) -> Figures:
    """With a gap for the path to the door, and gates to the graves."""
    for (yards,) in (each for each in site.listed("yard walls") if len(each[0])):
        near = site.nearby(yards)
        ends = strung(sides_of(near), 0.75, 1).places((-1, 0), (1, 0))
        ways_in = as_shapes(site.paths, [gate for yard in near for gate in _yard_gates(site, yard)])
        yield from stonework(site, ends[~close_to(ends.mean(axis=1), shapely.STRtree(ways_in), 0.9)], 0.42, 0.3)


def _yard_gates(site: Site, yard: Any) -> Iterator[Any]:
    """A temple may cut its yard in pieces. Each has a gate in the middle of its longest wall."""
    for piece in areas_of(site.clear_of_buildings(yard, 1), 2):
        if len(walls := sides_of(lines_of(yard.exterior & piece.buffer(0.01)))):
            yield shapely.Point(walls[lengths(walls[:, 1] - walls[:, 0]).argmax()].mean(axis=0))


def goods(site: Site) -> Figures:
    """In the workshops' yards."""
    if not site.listed("goods"):
        return
    stacks = site.boxes("goods")
    yield from planked(site, Boxes(stacks.centres, turned(stacks.along), stacks.sizes[:, ::-1]), 0.3, 0.24)
    ropes = np.concatenate([stacks.places((at, -1), (at, 1)) for at in (-0.6, 0.6)])
    yield Stroke(lines(ropes), site.theme.ink, 1.5 * PEN)
    for _, centres in site.listed("goods"):
        yield from barrels(site, centres[site.sees(centres / SQUARE, 1)] / SQUARE, 0.45)


def clutter(site: Site, doors: Points) -> Figures:
    """A barrel or a crate against a wall here and there, off the street and clear of the doors."""
    if site.town.is_modern:
        return
    homes = site.view.shapes.buildings[flags(each.use != TEMPLE for each in site.town.buildings)]
    walls = strung(sides_of(shapely.orient_polygons(site.nearby(homes))), 0.8, 1)
    centres = walls.centres - turned(walls.along) * 0.55
    luck, kind = site.random.rolls(centres, "clutter", 2)
    boxes = Boxes(centres, walls.along, np.full(centres.shape, 0.62))
    is_kept = (luck < 0.6) & (site.random.noise(centres, "untidy", 1.7) > 0.76) & site.sees(centres, 2)
    is_kept[is_kept] = site.view.is_clear(centres[is_kept] * SQUARE, 0.028)
    ways = as_shapes(shapely.points(doors), site.paths, site.boxes("beds").shapes)
    is_kept[is_kept] = ~close_to(centres[is_kept], shapely.STRtree(ways), 1.1)
    is_kept[is_kept] = first_come(boxes[is_kept].shapes)
    yield from barrels(site, centres[is_kept & (kind < 0.55)])
    crates = boxes[is_kept & (kind >= 0.55)]
    yield from planked(site, crates, 0.18, 0.2)
    yield from inked(
        site, Boxes.between(crates.grown(-0.07).corners[:, ::2], 0.1).shapes, site.theme.timber, pen=PEN / 2
    )


def barrels(site: Site, centres: Points, radius: float = _BARREL) -> Figures:
    theme = site.theme
    yield from inked(site, rounds(centres, radius, 16), site.darker(theme.timber, 0.3), 0.18)
    yield from inked(site, rounds(centres, 0.76 * radius, 16), theme.timber, pen=PEN / 2)
    rim = circle_corners(centres, 0.76 * radius, 10)
    yield Stroke(lines(np.concatenate([rim[:, [1, 4]], rim[:, [6, 9]], rim[:, [0, 5]]])), theme.ink, PEN / 2, 0.6)
