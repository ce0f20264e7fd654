"""The small shapes that a battle map's textures are made of, many at a time and in squares."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from engine.zones.battle.site import PEN, Figures, Site
from engine.zones.drawing.geometry import (
    Boxes,
    Numbers,
    Points,
    Shapes,
    areas_of,
    as_shapes,
    directions,
    heading,
    lengths,
    polygons,
    shifted,
    turned,
)
from engine.zones.drawing.scene import Fill, Polygons, Stroke
from engine.zones.grid.zone_ids import Indices
from engine.zones.town.view import AWAY_FROM_SUN, by_colour

SHADOW = 0.27  # its opacity

# Three blades from one root.
_TUFT = np.array([(-0.2, 0), (-0.75, -0.7), (-0.1, -0.22), (0.05, -1.1), (0.14, -0.22), (0.7, -0.8), (0.22, 0)])


def tufts(site: Site, roots: Points, size: float) -> Points:
    lean, growth = site.random.rolls(roots, "tuft", 2)
    way = (heading(0.16 * (lean - 0.5)) * (size * (0.65 + 0.7 * growth))[:, None])[:, None]
    found: Points = roots[:, None] + _TUFT[:, :1] * way + _TUFT[:, 1:] * turned(way)
    return found


def slivers(centres: Points, ways: Points, length: float | Numbers, width: float | Numbers) -> Points:
    """Strokes of a brush, pointed at both ends. They are far quicker to paint than lines."""
    along, aside = ways * np.reshape(length, (-1, 1)) / 2, turned(ways) * np.reshape(width, (-1, 1)) / 2
    return np.stack([centres - along, centres - aside, centres + along, centres + aside], axis=1)


def lumps(site: Site, centres: Points, radii: float | Numbers, sides: int = 7) -> Points:
    """Uneven round shapes, such as stones."""
    rolls = site.random.rolls(centres, "lump", sides + 1).T
    rim = heading(np.arange(sides) / sides + rolls[:, :1]) * (0.75 + 0.4 * rolls[:, 1:, None])
    found: Points = centres[:, None] + rim * np.reshape(radii, (-1, 1, 1))
    return found


def blunted(corners: Points, share: float = 0.22) -> Points:
    """With each corner cut off by this share of its sides."""
    cuts = [corners + share * (np.roll(corners, step, axis=1) - corners) for step in (1, -1)]
    return np.stack(cuts, axis=2).reshape(-1, 2 * corners.shape[1], 2)


def sides_of(shapes: Shapes) -> Points:
    """The straight pieces of lines or of polygons' outlines, as rows of two ends."""
    runs = as_shapes(np.where(shapely.get_dimensions(shapes) == 2, shapely.boundary(shapes), shapes))
    points, owners = shapely.get_coordinates(runs, return_index=True)
    found: Points = np.stack([points[:-1], points[1:]], axis=1)[owners[1:] == owners[:-1]]
    return found[lengths(found[:, 1] - found[:, 0]) > 1e-6]


def strung(ends: Points, step: float, depth: float) -> Boxes:
    """Boxes end to end along each row of two ends, each about `step` long."""
    runs = ends[:, 1] - ends[:, 0]
    counts = np.maximum(1, np.rint(lengths(runs) / step)).astype(int)
    owners, numbers = numbered(counts)
    steps = (runs / counts[:, None])[owners]
    starts = ends[owners, 0] + numbers[:, None] * steps
    return Boxes.between(np.stack([starts, starts + steps], axis=1), depth)


def courses(site: Site, quads: Points, depth: float, length: float, gap: float) -> tuple[Points, Indices]:
    """Tiles, slabs or planks in sight that fill each quad, in rows along its first side, with the index of the quad.

    Their joints are staggered, and each keeps `gap` from the next.
    """
    a, b, c, d = quads.transpose(1, 0, 2)
    ways = directions(b - a)
    heights = np.maximum(np.abs((((c + d) / 2 - a) * turned(ways)).sum(axis=1)), 1e-6)
    counts = np.maximum(1, np.rint(heights / depth)).astype(int)
    owners, rows = numbered(counts)
    inset = (gap / 2 / heights)[owners]
    shares = np.column_stack([rows / counts[owners] + inset, (rows + 1) / counts[owners] - inset])[..., None]
    # For each row: where its lower and its upper edge start and end, and how far along the first side that is.
    lefts, rights = (low[owners, None] + shares * (high - low)[owners, None] for low, high in ((a, d), (b, c)))
    firsts, lasts = (((each - a[owners, None]) * ways[owners, None]).sum(axis=2) for each in (lefts, rights))
    starts = firsts.min(axis=1) - ((firsts.min(axis=1) / length + rows * 0.43) % 1) * length
    row, numbers = numbered(np.ceil((lasts.max(axis=1) - starts) / length).astype(int).clip(0))
    joints = (starts[row] + numbers * length)[:, None] + (gap / 2, length - gap / 2)
    along = ((joints[:, None] - firsts[row, :, None]) / np.maximum(lasts - firsts, 1e-6)[row, :, None]).clip(0, 1)
    tiles = (lefts[row, :, None] + along[..., None] * (rights - lefts)[row, :, None]).reshape(-1, 4, 2)[:, [0, 1, 3, 2]]
    is_shown = site.sees(tiles[:, 0], length + depth)
    return tiles[is_shown], owners[row][is_shown]


def numbered(counts: Indices) -> tuple[Indices, Indices]:
    """For so many things of each owner: whose each is, and its number among that owner's."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - np.repeat(np.cumsum(counts) - counts, counts)


def mottled(site: Site, corners: Points, colours: Sequence[str]) -> Figures:
    """Each shape takes one of the colours by chance."""
    for colour, chosen in by_colour(colours, site.random.roll(corners[:, 0], "shade")):
        yield Polygons(corners[chosen], colour)


def inked(site: Site, shapes: Shapes, colour: str, height: float = 0, pen: float = PEN) -> Figures:
    """Filled and outlined, and with a shadow if they have a height."""
    if height:
        yield Fill(shifted(shapes, height * AWAY_FROM_SUN), site.theme.shadow, SHADOW)
    yield Fill(shapes, colour)
    yield Stroke(shapes, site.theme.ink, pen)


def shadows(site: Site, shapes: Shapes, height: float) -> Figures:
    """Of tall things, from their feet outwards. Where two overlap it is no darker."""
    ends, throw = sides_of(shapely.orient_polygons(areas_of(shapes))), height * AWAY_FROM_SUN
    ends = ends[turned(ends[:, 1] - ends[:, 0]) @ throw < -1e-6]
    swept = polygons(np.concatenate([ends, ends[:, ::-1] + throw], axis=1))
    yield Fill(areas_of(shapely.union_all(swept)), site.theme.shadow, SHADOW)


def planked(site: Site, decks: Boxes, height: float = 0, plank: float = 0.3) -> Figures:
    """The planks run across each box."""
    if not len(decks):
        return
    timber = site.theme.timber
    yield from inked(site, decks.shapes, site.darker(timber, 0.6), height, 1.5 * PEN)
    planks, _ = courses(site, np.roll(decks.corners, -1, axis=1), plank, 9, 0.03)
    yield from mottled(site, planks, site.shades(timber))


def flagged(site: Site, floor: Any, way: Points, colour: str, size: float = 1) -> Figures:
    """Flagstones in rows that run this way, cut to the floor."""
    centres = site.lattice(floor, way, 0.95 * size, 0.62 * size)
    sizes = np.tile((0.95 * size - 0.045, 0.62 * size - 0.045), (len(centres), 1))
    corners = Boxes(centres, np.tile(way, (len(centres), 1)), sizes).corners
    corners += 0.045 * (site.random.rolls(centres, "flag", 8).T.reshape(-1, 4, 2) - 0.5)
    flags = polygons(blunted(corners, 0.07))
    shapely.prepare(floor)
    is_cut = ~shapely.contains(floor, flags)
    is_kept = ~is_cut | shapely.intersects(floor, flags)
    flags[is_cut & is_kept] &= floor
    yield Fill(areas_of(floor & site.window), site.darker(colour, 0.3))
    for shade, chosen in by_colour(site.shades(colour, 0.05), site.random.roll(centres, "shade")):
        yield Fill(areas_of(flags[chosen & is_kept]), shade)


def stonework(site: Site, ends: Points, thickness: float, height: float = 0) -> Figures:
    """Low walls or kerbs of single stones, along rows of two ends."""
    stones = strung(ends, 0.75, thickness)
    stones = stones[site.sees(stones.centres, 1.5)]
    if height:
        yield from shadows(site, as_shapes(shapely.union_all(stones.grown(0.02).shapes)), height)
    yield Polygons(stones.grown(PEN / 2).corners, site.theme.ink)
    yield from mottled(site, blunted(stones.grown(-PEN / 2).corners, 0.06), site.shades(site.theme.stone))


def rocks(site: Site, centres: Points, radii: Numbers) -> Figures:
    corners, away = lumps(site, centres, radii), radii[:, None, None] * AWAY_FROM_SUN
    stone = site.darker(site.theme.stone, 0.2)
    yield Polygons(corners + 0.3 * away, site.theme.shadow, SHADOW)
    yield Polygons(lumps(site, centres, radii + 0.7 * PEN), site.theme.ink)
    yield Polygons(corners, stone)
    yield Polygons(lumps(site, centres, 0.62 * radii) - 0.18 * away, site.lighter(stone, 0.4))
