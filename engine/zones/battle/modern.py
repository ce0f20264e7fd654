"""Draws what only a modern battle map has: asphalt and its markings, pavements, street lamps, cars and flat roofs."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from engine.zones.battle.frame import SQUARE
from engine.zones.battle.marks import SHADOW, blunted, courses, inked, lumps, shadows, slivers, strung
from engine.zones.battle.site import PEN, Figures, Site, in_squares
from engine.zones.drawing.geometry import (
    Boxes,
    Numbers,
    Points,
    areas_of,
    as_shapes,
    direction_along,
    directions,
    flags,
    heading,
    inside,
    lengths,
    lines,
    point_along,
    polygons,
    rounds,
    spots,
    turned,
)
from engine.zones.drawing.scene import Fill, Polygons, Stroke
from engine.zones.looks import BUILT, WORKSHOPS
from engine.zones.town.view import AWAY_FROM_SUN, by_colour, furrows, long_ways
from engine.zones.town_model import LANE, QUAY, ROAD, STREET, TRACK

_SLAB, _KERB = 0.75, 0.2
# From one street lamp to the next, and from a junction to its crossings.
_LAMPS_APART, _TO_CROSSING = 13, 2.4
_LAMPLIGHT = "#ffe9b0"


def pavements(site: Site, covered: Any) -> Figures:
    """The joints of the slabs, which lie square to each block. Those that are `covered` are left out."""
    blocks = site.nearby(site.view.shapes.blocks[flags(block.look in BUILT for block in site.town.blocks)])
    paved, joints = site.around(1) - covered - site.solid - site.surface_of(ROAD, STREET, LANE), [np.zeros((0, 2, 2))]
    for block, way in zip(blocks, long_ways(blocks) if len(blocks) else (), strict=True):
        pieces = areas_of(block & paved)
        joints += (furrows(pieces, np.tile(own, (len(pieces), 1)), _SLAB) for own in (way, turned(way)))
    # Long lines that cross are slow to paint.
    yield Polygons(strung(np.concatenate(joints), 2, 0.025).corners, site.darker(site.theme.paving, 0.13))


def streets(site: Site) -> Figures:
    theme = site.theme
    paths = shapely.union_all(shapely.buffer(site.paths, 0.6, cap_style="flat"))
    yield Fill(areas_of(paths), site.darker(theme.paving, 0.05))
    road = site.surface_of(ROAD, STREET, QUAY, LANE, TRACK).buffer(1.2, quad_segs=5).buffer(-1.2, quad_segs=5)
    yield from inked(site, areas_of(road.buffer(_KERB) & site.window), site.lighter(theme.stone, 0.2), pen=PEN / 2)
    yield from inked(site, areas_of(road & site.window), theme.road, pen=0.8 * PEN)
    yield Stroke(areas_of(road.buffer(-0.16) & site.window), site.darker(theme.road, 0.12), 0.26)
    points = site.scatter("asphalt", 0.5)
    points = points[inside(road.buffer(-0.4), points)]
    luck, turn = site.random.rolls(points, "asphalt", 2)
    yield Polygons(lumps(site, points[luck < 0.3], 0.028, 4), site.lighter(theme.road, 0.22))
    yield Polygons(slivers(points, heading(turn), 0.5, 0.03)[luck > 0.97], site.darker(theme.road, 0.3))
    covers = points[np.abs(luck - 0.5) < 0.0012]
    yield from inked(site, rounds(covers, 0.28, 16), site.darker(theme.road, 0.2), pen=0.7 * PEN)
    yield Stroke(rounds(covers, 0.16, 12), theme.ink, PEN / 2)
    yield from _markings(site)


def _main_streets(site: Site) -> Iterator[tuple[Boxes, Numbers]]:
    """Each as boxes a square long and as deep as it is wide, with how far each is from any other street."""
    shapes = site.view.shapes
    is_near = site.view.in_sight(shapes.street_lines)
    middles, widths = in_squares(shapes.street_lines[is_near]), shapes.street_widths[is_near] / SQUARE
    for index in np.flatnonzero(shapes.streets_of(ROAD, STREET)[is_near] & shapely.intersects(site.around(6), middles)):
        stops = np.arange(0.5, middles[index].length, 1)
        centres = point_along(middles[index], stops)
        is_seen, clearances = site.sees(centres, 9), np.full(len(stops), 99.0)
        gaps = shapely.distance(spots(centres[is_seen])[:, None], np.delete(middles, index))
        clearances[is_seen] = (gaps - np.delete(widths, index) / 2).min(axis=1, initial=99)
        sizes = np.tile((1, widths[index]), (len(stops), 1))
        yield Boxes(centres, direction_along(middles[index], stops), sizes), clearances


def _markings(site: Site) -> Figures:
    """A broken line down the middle, and a zebra crossing before each junction."""
    paint = site.theme.ink if site.is_line_art else site.lighter(site.theme.road, 0.85)
    for steps, clearances in _main_streets(site):
        is_seen, is_clear = site.sees(steps.centres, 6), clearances > _TO_CROSSING
        dashes = steps[is_seen & (clearances > _TO_CROSSING + 2.5) & (np.arange(len(steps)) % 3 == 0)]
        yield Polygons(Boxes.between(dashes.places((-1.5, 0), (1.5, 0)), 0.11).corners, paint)
        # Two crossings on a short street would overlap.
        ahead = np.pad(is_clear, 4, "edge")
        is_first = is_clear & ((~ahead[3:-5] & ahead[8:]) | (~ahead[5:-3] & ahead[:-8]))
        crossings, count = steps[is_seen & is_first], int(steps.sizes[:, 1].max(initial=0) / 0.8)
        for side in (np.arange(count) - (count - 1) / 2) * 1.9 / max(count, 1):
            bars = Boxes.between(crossings.places((-1.7, side), (1.7, side)), 0.38)
            yield Stroke(bars.shapes, paint, PEN / 2) if site.is_line_art else Polygons(bars.corners, paint)


def lamps_of(site: Site) -> Boxes:
    """Each runs from its post on the pavement to its lamp over the street."""
    found = []
    for steps, clearances in _main_streets(site) if site.town.is_modern else ():
        numbers = np.arange(len(steps))
        is_post = (numbers % _LAMPS_APART == 6) & (clearances > 1.5) & site.sees(steps.centres, 9)
        outwards = (turned(steps.along) * (numbers // _LAMPS_APART % 2 * 2 - 1)[:, None])[is_post]
        posts = steps.centres[is_post] + outwards * (steps.sizes[is_post, 1:] / 2 + 0.42)
        found.append(Boxes.between(np.stack([posts, posts - 1.2 * outwards], axis=1), 0.09)[site.is_open(posts)])
    return Boxes.joined(*found)


def lamps(site: Site, arms: Boxes) -> Figures:
    theme, (posts, heads) = site.theme, arms.places((-1, 0), (1, 0)).swapaxes(0, 1)
    for radius in (3.6, 2.9, 2.2, 1.5) if site.is_night else ():
        yield Fill(areas_of(shapely.union_all(rounds(heads, radius, 40))), _LAMPLIGHT, 0.06)
    yield from inked(
        site, as_shapes(arms.shapes, rounds(posts, 0.15, 10)), site.darker(theme.stone, 0.5), 0.25, PEN / 2
    )
    hoods = polygons(blunted(Boxes(heads, arms.along, np.tile((0.55, 0.28), (len(arms), 1))).corners))
    yield from inked(site, hoods, _LAMPLIGHT if site.is_night else theme.stone, 0.25)


def cars(site: Site) -> Figures:
    theme, boxes = site.theme, site.boxes("cars")
    bodies, glass = blunted(blunted(boxes.corners, 0.13), 0.25), site.darker(theme.sea, 0.55)
    mirrors = Boxes.between(boxes.places((0.3, -1.2), (0.3, 1.2)), 0.1)
    yield Polygons(bodies + 0.25 * AWAY_FROM_SUN, theme.shadow, SHADOW)
    yield Polygons(mirrors.corners, theme.ink)
    yield from _painted(site, boxes, bodies)
    cabin = (
        (-0.74, -0.6),
        (-0.55, -0.8),
        (0.36, -0.8),
        (0.5, -0.4),
        (0.5, 0.4),
        (0.36, 0.8),
        (-0.55, 0.8),
        (-0.74, 0.6),
    )
    yield Polygons(boxes.places(*cabin), glass)
    yield from _painted(site, boxes, blunted(boxes.places((-0.5, -0.62), (0.2, -0.62), (0.2, 0.62), (-0.5, 0.62)), 0.1))
    for at, colour in ((0.92, theme.halo), (-0.94, theme.marker)):
        for side in (-1, 1):
            yield Polygons(Boxes.between(boxes.places((at, 0.4 * side), (at, 0.72 * side)), 0.1).corners, colour)
    yield Stroke(polygons(bodies), theme.ink, PEN)


def containers(site: Site) -> Figures:
    boxes = site.boxes("containers")
    yield from shadows(site, boxes.shapes, 0.5)
    yield from _painted(site, boxes, boxes.corners)
    for at in np.linspace(-0.88, 0.88, 14):
        yield Polygons(Boxes.between(boxes.places((at, -0.85), (at, 0.85)), 0.1).corners, site.theme.shadow, 0.2)
    yield Stroke(boxes.shapes, site.theme.ink, 1.3 * PEN)


def _painted(site: Site, boxes: Boxes, corners: Points) -> Figures:
    """In the colours that the town's picture gives the boxes."""
    for colour, chosen in by_colour(site.theme.roofs["stalls"], site.random.roll(boxes.centres * SQUARE, "paint")):
        yield Polygons(corners[chosen], site.lighter(colour, 0.6 * site.is_line_art))


def flat_roof(site: Site, outline: Any, roof: str, colour: str, *, is_top: bool) -> Figures:
    """Ribbed sheets on a shed. Otherwise felt behind a parapet, and on the top a plant room and fans."""
    theme, shapes, corners = site.theme, as_shapes(outline), shapely.get_coordinates(outline)[None, :4]
    yield Fill(shapes, site.darker(colour, 0.2))
    if roof == WORKSHOPS:
        (a, b, c, d), ridge = corners[0], (corners[0, :2] + corners[0, :1:-1]) / 2
        slopes = np.array([(a, b, *ridge[::-1]), (c, d, *ridge)])
        yield Polygons(courses(site, slopes, 99, 0.35, 0.07)[0], colour)
        yield Polygons(slopes[[(slopes.mean(axis=1) @ AWAY_FROM_SUN).argmax()]], theme.shadow, 0.14)
        yield from inked(site, Boxes.between(ridge[None], 0.3).shapes, site.lighter(colour, 0.2), pen=PEN / 2)
    else:
        yield Polygons(courses(site, corners, 1.1, 4.5, 0.03)[0], colour)
        floor = outline.buffer(-0.3, join_style="mitre")
        lit = shapely.transform(floor, lambda points: points + 0.3 * AWAY_FROM_SUN)
        yield Fill(areas_of(floor - lit), theme.shadow, 0.2)
        yield from inked(site, areas_of(outline - floor), site.lighter(colour, 0.3), pen=0.7 * PEN)
        if is_top and lengths(np.roll(corners, 1, axis=1) - corners).min() * SQUARE > 0.36:
            yield from _plant_room(site, corners)
    yield Stroke(shapes, theme.ink, 2 * PEN)


def _plant_room(site: Site, corners: Points) -> Figures:
    """The housing of a flat roof's machinery, with two fans."""
    theme, centres, along = site.theme, corners.mean(axis=1), corners[:, 1] - corners[:, 0]
    place, size = site.random.rolls((corners * SQUARE).round(3).mean(axis=1), "plant room", 2)
    sizes = np.column_stack([0.1 + 0.08 * size, [0.1]]) / SQUARE
    room = Boxes(centres + 0.4 * (place[:, None] - 0.5) * along, directions(along), sizes)
    fans = room.places((-0.5, 1.95), (0.5, 1.95))[0]
    units = Boxes(fans, room.along.repeat(2, axis=0), np.full((2, 2), 0.6))
    yield from shadows(site, room.shapes, 0.6)
    yield from inked(site, as_shapes(room.shapes, units.shapes), theme.stone, 0.12)
    yield Stroke(as_shapes(room.grown(-0.15).shapes, rounds(fans, 0.22, 12)), theme.ink, PEN / 2)
    yield Stroke(
        lines(np.concatenate([units.grown(-0.15).corners[:, first::2] for first in (0, 1)])), theme.ink, PEN / 2
    )
