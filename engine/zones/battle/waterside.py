"""Draws a battle map's water with its banks, and what stands or floats in it: quays, piers, bridges and boats."""

import numpy as np
import shapely

from engine.zones.battle.frame import SQUARE
from engine.zones.battle.marks import (
    SHADOW,
    flagged,
    inked,
    lumps,
    planked,
    rocks,
    sides_of,
    slivers,
    stonework,
    strung,
    tufts,
)
from engine.zones.battle.props import barrels
from engine.zones.battle.site import PEN, Figures, Site, boxes_in_squares, brightness, in_squares
from engine.zones.drawing.geometry import (
    Boxes,
    Points,
    areas_of,
    as_shapes,
    coordinates,
    directions,
    inside,
    lengths,
    lines,
    lines_of,
    polygons,
    rounds,
    shifted,
    smoothed,
    turned,
)
from engine.zones.drawing.scene import Fill, Polygons, Stroke
from engine.zones.drawing.themes import mixed
from engine.zones.town.harbour import HULL, SAIL, SHORTEST_SHIP, quay_aprons
from engine.zones.town.layers import LONGEST_ARCH
from engine.zones.town.shapes import points_of
from engine.zones.town.view import AWAY_FROM_SUN, furrows, long_ways
from engine.zones.town_model import PIER, QUAY

# How far from the shore the water takes each deeper colour.
_DEPTHS = (1.1, 3, 7)
_BEACH, _PARAPET, _PAVEMENT = 4, 0.5, 1.5
_RIPPLE = np.linspace(-1, 1, 9)


def water(site: Site) -> Figures:
    theme, wet = site.theme, site.water
    if wet.is_empty:
        return
    river = in_squares(site.view.shapes.waters.river) & site.around(15)
    sand = (wet - river.buffer(1)).buffer(_BEACH, quad_segs=4)
    yield Fill(site.roughened(sand, 0.5), mixed(theme.beach, site.earth, 0.35))
    yield Fill(site.roughened(wet.buffer(1), 0.4), site.earth)
    yield Fill(site.roughened(wet.buffer(0.35), 0.3), site.darker(site.earth, 0.2))
    surface = site.roughened(wet)
    deepest = min(theme.sea, theme.shallows[0], key=brightness)
    tones = [mixed(colour, theme.water_ink, 0.12) for colour in (*theme.shallows[::-1], deepest)]
    yield Fill(surface, tones[0])
    for depth, tone, last in zip(_DEPTHS, tones[1:], tones, strict=False):
        yield Fill(site.roughened(wet.buffer(-0.7 * depth), 0.45), mixed(last, tone, 0.5))
        yield Fill(site.roughened(wet.buffer(-depth), 0.6), tone)
    yield Stroke(site.roughened(wet.buffer(-0.25)), theme.halo, 1.5 * PEN, 0.6)
    yield Stroke(surface, theme.ink, 1.3 * PEN)

    points = site.scatter("ripples", 1.5, 1.5)
    yield from _ripples(site, points[inside(wet.buffer(-1.1), points) & (site.random.roll(points, "ripple") < 0.6)])
    points = site.scatter("bank", 0.5, 1)
    luck, growth = site.random.roll(points, "bank"), site.random.noise(points, "reeds", 3.2)
    is_edge, is_sandy = inside(wet.buffer(0.7) - wet.buffer(-0.6), points), inside(sand, points)
    yield Polygons(lumps(site, points[is_sandy & ~inside(wet, points) & (luck < 0.2)], 0.04, 5), theme.kerb, 0.7)
    stones = points[is_edge & (luck < 0.25) & (growth < 0.35)]
    yield from rocks(site, stones, 0.1 + 0.3 * site.random.roll(stones, "size") ** 2)
    reeds = tufts(site, points[is_edge & ~is_sandy & (growth > 0.6)], 0.45)
    yield Polygons(reeds + 0.03, theme.crown_rim)
    yield Polygons(reeds, theme.crowns[-1])


def _ripples(site: Site, centres: Points) -> Figures:
    """They follow the river's flow, and lie level on still water."""
    ways = np.tile((1.0, 0), (len(centres), 1))
    if river := site.town.river:
        course, is_flowing = points_of(river.course), inside(site.view.shapes.waters.river, centres * SQUARE)
        nearest = lengths(centres[is_flowing, None] * SQUARE - course).argmin(axis=1)
        ways[is_flowing] = directions(np.gradient(course, axis=0))[nearest]
    size, phase, tone = site.random.rolls(centres, "wave", 3)
    bend = 0.07 * np.sin(4 * _RIPPLE + 6 * phase[:, None])
    along, swell = np.outer(0.5 + 0.7 * size, _RIPPLE), 0.035 * (1 - _RIPPLE**2)
    along, aside = np.hstack([along, along[:, ::-1]]), np.hstack([bend - swell, (bend + swell)[:, ::-1]])
    waves = centres[:, None] + along[..., None] * ways[:, None] + aside[..., None] * turned(ways)[:, None]
    yield Polygons(waves[tone < 0.65], site.theme.halo, 0.5)
    yield Polygons(waves[tone >= 0.65], site.theme.water_ink, 0.25)


def quays(site: Site) -> Figures:
    shapes = site.view.shapes
    if site.water.is_empty or not len(middles := lines_of(shapes.street_lines[shapes.streets_of(QUAY)])):
        return
    aprons = quay_aprons(middles)
    floors = site.nearby(areas_of(aprons - shapes.waters.inland))
    yield Fill(areas_of(shifted(floors, 0.4 * AWAY_FROM_SUN) & site.water), site.theme.shadow, SHADOW)
    for floor, way in zip(floors, long_ways(floors), strict=True):
        yield from flagged(site, floor, way, site.darker(site.theme.quay, 0.08), 1.2)
    edges = sides_of(site.nearby(lines_of(aprons.boundary & shapes.waters.water.buffer(0.04, quad_segs=1))))
    yield from stonework(site, edges, 0.5)
    posts = strung(edges[lengths(edges[:, 1] - edges[:, 0]) > 2], 5, 1).centres
    yield from _posts(site, posts[site.sees(posts)], 0.2)


def _posts(site: Site, centres: Points, radius: float) -> Figures:
    yield from inked(site, rounds(centres, radius, 12), site.darker(site.theme.timber, 0.35), 0.15)
    yield Fill(rounds(centres, 0.55 * radius, 10), site.theme.timber)


def piers(site: Site) -> Figures:
    """With the boats at them, and the mills' wheels."""
    if site.water.is_empty:
        return
    shapes, is_pier = site.view.shapes, site.view.shapes.streets_of(PIER)
    ends = coordinates(shapes.street_lines[is_pier]).reshape(-1, 2, 2)
    decks = boxes_in_squares(Boxes.between(ends, shapes.street_widths[is_pier]))
    decks = decks[shapely.intersects(site.window, decks.shapes)]
    yield from planked(site, decks, 0.5)
    sides = np.concatenate([decks.places((-0.7, side), (1.06, side)) for side in (-1, 1)])
    yield from _posts(site, strung(sides, 2.5, 1).centres, 0.17)
    boats = site.boxes("boats")
    for index in range(len(boats)):
        yield from _boat(site, boats[index : index + 1])
    wheels = site.boxes("wheels")
    yield from planked(site, wheels, 0.5, 0.55)
    rims = np.concatenate([wheels.places((-1.02, side), (1.02, side)) for side in (-0.85, 0.85)])
    beams = Boxes.between(np.concatenate([rims, wheels.places((0, -1.4), (0, 1.25))]), 0.28)
    yield from inked(site, beams.shapes, site.darker(site.theme.timber, 0.35), 0.1)


def _boat(site: Site, box: Boxes) -> Figures:
    """A ship has a deck, a hatch and a sail, and a smaller boat has thwarts and oars. A modern one has a cabin."""
    theme, corners = site.theme, box.places(*HULL)[0]
    bow = len(corners) // 2
    hull = shapely.Polygon(np.concatenate([smoothed(corners[: bow + 1], 2), smoothed(corners[bow:], 2)]))
    deck, way = hull.buffer(-0.24), box.along[0]
    yield Stroke(as_shapes(hull.buffer(0.2)), theme.halo, PEN, 0.5)
    yield from inked(site, as_shapes(hull), site.darker(theme.timber, 0.3), 0.45, 1.5 * PEN)
    yield from inked(site, as_shapes(deck), site.lighter(theme.timber, 0.2))
    seams = lines(np.concatenate([box.places((-1, side), (1, side)) for side in np.linspace(-0.8, 0.8, 9)]))
    yield Stroke(as_shapes(seams & deck), theme.ink, PEN / 2, 0.5)
    if site.town.is_modern:
        yield from inked(
            site, polygons(box.places((-0.45, -0.55), (0.3, -0.45), (0.3, 0.45), (-0.45, 0.55))), theme.halo, 0.3
        )
        yield from inked(site, polygons(box.places((0.18, -0.42), (0.3, -0.45), (0.3, 0.45), (0.18, 0.42))), theme.sea)
        return
    if box.sizes[0, 0] * SQUARE <= SHORTEST_SHIP:
        thwarts = Boxes.between(np.concatenate([box.places((at, -1), (at, 1)) for at in (-0.7, -0.2, 0.3)]), 0.5)
        yield from inked(site, areas_of(thwarts.shapes & deck), theme.timber, 0.1)
        oars = Boxes.between(
            np.concatenate([box.places((-0.55, 0.45 * side), (0.45, 0.2 * side)) for side in (-1, 1)]), 0.1
        )
        blades = slivers(oars.places((-1, 0))[:, 0], oars.along, 1.2, 0.3)
        yield from inked(site, as_shapes(oars.shapes, polygons(blades)), site.lighter(theme.timber, 0.4), pen=0.7 * PEN)
        return
    yield from planked(site, Boxes(box.places((-0.35, 0))[:, 0], way[None], np.array([(2.0, 1.6)])), 0.1)
    yield from barrels(site, box.places((-0.72, -0.3), (-0.74, 0.12), (0.55, 0.1))[0])
    yield Stroke(lines(box.places((-0.97, 0), (0.08, 0), (1.12, 0))), theme.ink, 0.7 * PEN)
    sail = box.places(*SAIL)[0]
    if site.has_roofs:
        yield from inked(site, as_shapes(shapely.Polygon([*smoothed(sail[:-1], 2), sail[-1]])), theme.halo, 0.6)
    yield from inked(site, Boxes.between(sail[None, [0, -2]], 0.2).shapes, site.lighter(theme.timber, 0.4), 0.3)
    yield from _posts(site, box.places((0.03, 0))[0], 0.3)


def bridges(site: Site) -> Figures:
    theme, own = site.theme, site.town.bridges
    ends, widths = np.reshape([each.line for each in own], (-1, 2, 2)), np.array([each.width for each in own])
    spans = boxes_in_squares(Boxes.between(ends, widths))
    spans = spans[shapely.intersects(site.around(6), spans.shapes)]
    if not len(spans):
        return
    if site.town.is_modern:
        yield from _concrete_bridges(site, spans)
        return
    decks = spans.grown(0.07 / SQUARE)
    yield Fill(areas_of(shifted(decks.shapes, 1.6 * AWAY_FROM_SUN) & site.water), theme.shadow, SHADOW)
    # Each pier is pointed at both ends, to part the current.
    arched = decks[spans.sizes[:, 0] * SQUARE > LONGEST_ARCH]
    half, corners = 1.87 / arched.sizes[:, 0], ((-1, -1), (0, -1.6), (1, -1), (1, 1), (0, 1.6), (-1, 1))
    for at in (-0.33, 0.33):
        feet = polygons(arched.places(*((at + x * half, y) for x, y in corners)))
        yield Stroke(shapely.buffer(feet, 0.18), theme.halo, 2 * PEN, 0.6)
        yield from inked(site, feet, site.darker(theme.stone, 0.15), 0.4)
        yield Stroke(lines(arched.places((at, -1.6), (at, 1.6))), theme.ink, 0.6 * PEN)
    for deck, way in zip(decks.shapes, decks.along, strict=True):
        yield from flagged(site, deck, turned(way), site.darker(theme.stone, 0.08), 0.8)
    aside = 1 - _PARAPET / decks.sizes[:, 1]
    sides = np.concatenate([decks.places((-1, side * aside), (1, side * aside)) for side in (-1, 1)])
    yield from stonework(site, sides, _PARAPET, 0.35)
    posts = Boxes(
        sides.reshape(-1, 2), np.tile(decks.along, (2, 1)).repeat(2, axis=0), np.full((2 * len(sides), 2), 0.8)
    )
    yield from inked(site, posts.shapes, theme.stone, 0.25)


def _concrete_bridges(site: Site, spans: Boxes) -> Figures:
    """With a pavement and a railing on each side. The street's asphalt is laid over them."""
    theme = site.theme
    decks = Boxes(spans.centres, spans.along, np.add(spans.sizes, (2, 2 * _PAVEMENT)))
    yield Fill(areas_of(shifted(decks.shapes, 1.6 * AWAY_FROM_SUN) & site.water), theme.shadow, SHADOW)
    yield Fill(decks.shapes, theme.paving)
    yield Stroke(lines(furrows(decks.shapes, turned(decks.along), 0.75)), site.darker(theme.paving, 0.13), 0.025)
    edges = np.concatenate([decks.places((-1, side), (1, side)) for side in (-1, 1)])
    yield from inked(site, Boxes.between(edges, 0.3).shapes, site.lighter(theme.stone, 0.2), 0.15, 0.8 * PEN)
    yield Stroke(lines(edges), theme.ink, 1.5 * PEN)
    yield Fill(rounds(strung(edges, 1.2, 1).centres, 0.08, 8), theme.ink)
