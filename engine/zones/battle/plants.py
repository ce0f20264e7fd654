"""Draws what grows on a battle map: trees, the floor of a wood, hedges, crops and vegetable beds."""

from typing import Any, NamedTuple

import numpy as np
import shapely

from engine.zones.battle.frame import SQUARE
from engine.zones.battle.marks import SHADOW, blunted, inked, lumps, mottled, rocks, sides_of, slivers, strung, tufts
from engine.zones.battle.site import PEN, Figures, Site, in_squares
from engine.zones.drawing.geometry import (
    Boxes,
    Numbers,
    Points,
    areas_of,
    circle_corners,
    close_to,
    heading,
    inside,
    lengths,
    lines,
    polygons,
    rounds,
    turned,
)
from engine.zones.drawing.scene import Fill, Polygons, Stroke
from engine.zones.drawing.themes import mixed
from engine.zones.town.districts.woods import shaken
from engine.zones.town.trees import crowns
from engine.zones.town.view import AWAY_FROM_SUN, by_colour

_SMALL_LOBE = np.array([0, 0.25, 0.5, 0.75])
# For each of a theme's crops in turn.
_GRAIN, _GREENS, _FALLOW = range(3)
_CROPS = (_GRAIN, _GRAIN, _GREENS, _GREENS, _FALLOW, _GRAIN)
# The clumps of a crown, in rings from its edge inwards: how many, how far out and how large, in shares of its radius.
_CLUMPS = ((9, 0.64, 0.33), (5, 0.36, 0.31), (2, 0.13, 0.26))


class Trees(NamedTuple):
    centres: Points
    radii: Numbers  # of their crowns

    @property
    def trunk_radii(self) -> Numbers:
        return 0.14 + 0.1 * self.radii


def trees_of(site: Site) -> Trees:
    """Those that the town's picture has, and younger ones between those of a wood. The smallest come first."""
    rows = [np.column_stack(each) / SQUARE for each in site.listed("trees")]
    old = _wood_trees(site)
    rows.append(np.column_stack([old, 2.7 + 1.6 * site.random.roll(old, "size")]))
    young = old + (2.7 + 2 * site.random.rolls(old, "young", 2).T)
    young = young[site.random.roll(young, "sapling") < 0.35]
    young = young[lengths(young[:, None] - old).min(axis=1, initial=np.inf) > 2.6]
    young = young[site.view.is_clear(young * SQUARE, 0.15, of_blocks=True)]
    rows.append(np.column_stack([young, 1.4 + 1.1 * site.random.roll(young, "size")]))
    found = np.concatenate(rows)
    found = found[site.sees(found[:, :2], 1.5 * found[:, 2])]
    found = found[found[:, 2].argsort()]
    return Trees(found[:, :2], found[:, 2])


def _wood_trees(site: Site) -> Points:
    points = np.concatenate([np.zeros((0, 2)), *(lattice[stands] for lattice, stands in site.listed("woods"))])
    return shaken(site.view, points) / SQUARE


def wood_floor(site: Site) -> Figures:
    """Dark ground with fallen leaves, ferns, bushes, stones and dead wood."""
    if not len(centres := _wood_trees(site)):
        return
    theme, floor = site.theme, shapely.union_all(rounds(centres, 6.3, 14))
    moss = mixed(mixed(theme.wood_shadow, theme.crowns[0], 0.3), theme.timber, 0.45)
    yield Fill(site.roughened(floor, 0.6), moss, 0.5)
    yield Fill(site.roughened(floor.buffer(-1.2, quad_segs=2), 0.6), moss)
    points = site.scatter("leaves", 0.5)
    luck, turn = site.random.rolls(points, "leaf", 2)
    is_leaf = inside(floor, points) & (luck < 1.1 * site.random.noise(points, "drift", 2.7) - 0.2)
    colours = [theme.timber, site.darker(theme.timber, 0.3), mixed(theme.timber, theme.crops[0], 0.6)]
    yield from mottled(site, slivers(points, heading(turn), 0.24, 0.12)[is_leaf], colours)

    points = site.scatter("undergrowth", 2.1, 3)
    points = points[inside(floor, points)]
    points = points[site.view.is_clear(points * SQUARE, 0.1, of_blocks=True)]
    luck, size, turn = site.random.rolls(points, "undergrowth", 3)
    yield from _ferns(site, points[luck < 0.2])
    yield from rocks(site, points[luck > 0.94], 0.2 + 0.45 * size[luck > 0.94])
    logs = Boxes(points, heading(turn), np.column_stack([1.8 + 1.8 * size, 0.35 + 0.2 * size]))[
        np.abs(luck - 0.6) < 0.014
    ]
    yield from inked(site, logs.shapes, site.darker(theme.timber, 0.25), 0.15)
    bark = [
        logs.places((start, side), (start + 1.1, side)) for start, side in ((-0.9, -0.4), (-0.3, 0.05), (-0.7, 0.5))
    ]
    yield Stroke(lines(np.concatenate(bark)), theme.ink, PEN / 2, 0.6)
    is_bush = (luck > 0.2) & (luck < 0.33)
    yield from bushes(site, points[is_bush], 0.45 + 0.5 * size[is_bush])


def _ferns(site: Site, roots: Points) -> Figures:
    rolls = site.random.rolls(roots, "fern", 9).T
    ways = heading(np.arange(8) / 8 + rolls[:, :1] + 0.05 * rolls[:, 1:]).reshape(-1, 2)
    sizes = 0.42 + 0.3 * rolls[:, 1:].ravel()
    centres = roots.repeat(8, axis=0) + ways * sizes[:, None] / 2
    yield Polygons(slivers(centres, ways, sizes + 0.12, 0.22), site.theme.crown_rim)
    yield Polygons(slivers(centres, ways, sizes, 0.15), site.theme.crowns[-1])


def bushes(site: Site, centres: Points, radii: Numbers, rim: float = PEN) -> Figures:
    """Those that touch grow together."""
    if not len(centres):
        return
    theme, away = site.theme, radii[:, None, None] * AWAY_FROM_SUN
    rims, leaves, tops = crowns(site.view, centres, np.array([radii + rim, radii, 0.55 * radii]), 6, _SMALL_LOBE)
    yield Fill(areas_of(shapely.union_all(rounds(centres + 0.35 * away[:, 0], radii, 10))), theme.shadow, 0.2)
    yield Polygons(rims, theme.crown_rim)
    yield from mottled(site, leaves, theme.crowns[:2])
    yield Polygons(tops - 0.2 * away, theme.crowns[-1])


def tree_shade(site: Site, trees: Trees) -> Figures:
    centres, radii = trees
    shade = _scalloped(site, centres, radii, 11) + 0.27 * radii[:, None, None] * AWAY_FROM_SUN
    yield Fill(areas_of(shapely.union_all(polygons(shade))), site.theme.shadow, SHADOW if site.has_roofs else 0.12)


def canopy(site: Site, trees: Trees) -> Figures:
    """With the roofs off the crowns are see-through, so that a figure can stand under them and the trunks show."""
    theme, (centres, radii) = site.theme, trees
    if not len(centres):
        return
    greens = [theme.crowns[int(share * len(theme.crowns))] for share in site.random.roll(centres, "green")]
    outlines, leaves = _scalloped(site, centres, radii, 15), _leaves(site, trees)
    rings = [_clumps(site, trees, number) for number in range(len(_CLUMPS))] if site.has_roofs else []
    for index, green in enumerate(greens):
        outline = outlines[index : index + 1]
        yield Polygons(outline, mixed(green, theme.crown_rim, 0.3)) if rings else Polygons(outline, green, 0.42)
        for number, clumps in enumerate(rings):
            yield Polygons(clumps[index] + 0.035 * radii[index] * AWAY_FROM_SUN, mixed(green, theme.crown_rim, 0.7))
            yield Polygons(clumps[index], mixed(green, theme.sunlight, 0.13 * number))
        yield Polygons(leaves[index, ::2], mixed(green, theme.crown_rim, 0.45))
        yield Polygons(leaves[index, 1::2], mixed(green, theme.sunlight, 0.3))
        yield Stroke(polygons(outline), theme.crown_rim, 1.2 * PEN)
    if not site.has_roofs:
        yield from _trunks(site, centres, trees.trunk_radii)


def _scalloped(site: Site, centres: Points, radii: Numbers, lobes: int) -> Points:
    """Round outlines whose lobes differ in width and in reach."""
    rolls = site.random.rolls(centres, "scallops", 2 * lobes).T
    starts = (np.arange(lobes) + 0.55 * rolls[:, :lobes]) / lobes
    notches = heading(starts) * (0.8 + 0.12 * rolls[:, lobes:, None])
    halves = (np.roll(notches, -1, axis=1) - notches)[:, :, None] / 2
    arc = np.linspace(0, np.pi, 5, endpoint=False)[:, None]
    rims = notches[:, :, None] + halves * (1 - np.cos(arc)) - 0.7 * turned(halves) * np.sin(arc)
    found: Points = centres[:, None] + rims.reshape(-1, 5 * lobes, 2) * radii[:, None, None]
    return found


def _clumps(site: Site, trees: Trees, ring: int) -> Points:
    """For each tree, the outlines of the clumps in one ring of its crown."""
    (centres, radii), (count, out, size) = trees, _CLUMPS[ring]
    rolls = site.random.rolls(centres, f"clumps {ring}", count + 1).T
    places = out * heading((np.arange(count) + 0.5 * rolls[:, 1:]) / count + rolls[:, :1]) - 0.07 * ring * AWAY_FROM_SUN
    middles = (centres[:, None] + places * radii[:, None, None]).reshape(-1, 2)
    sizes = (size * (0.85 + 0.3 * rolls[:, 1:]) * radii[:, None]).ravel()
    return _scalloped(site, middles, sizes, 8).reshape(len(centres), count, -1, 2)


def _leaves(site: Site, trees: Trees) -> Points:
    """For each tree, sprays of three leaves in the outer part of its crown."""
    (centres, radii), count = trees, 22
    along, out = site.random.rolls(centres, "leaves", 2 * count).T.reshape(-1, 2, count).swapaxes(0, 1)
    turns = (np.arange(count) + along) / count
    stems = centres[:, None] + heading(turns) * ((0.78 - 0.4 * out**2) * radii[:, None] - 0.15)[..., None]
    ways = heading(turns[..., None] + (-0.15, 0, 0.15))
    leaves = slivers((stems[:, :, None] + 0.18 * ways).reshape(-1, 2), ways.reshape(-1, 2), 0.3, 0.13)
    return leaves.reshape(len(centres), -1, 4, 2)


def _trunks(site: Site, centres: Points, radii: Numbers) -> Figures:
    """Cut across, as the walls of the houses are, above their roots."""
    theme, rolls = site.theme, site.random.rolls(centres, "roots", 12).T.reshape(-1, 2, 6, 1)
    reach, bend = rolls[:, 0], rolls[:, 1] - 0.5
    out = np.array([0, 0.3, 0.95, 1, 0.3, 0])
    turns = (np.arange(6)[:, None] + (-0.4, -0.16, -0.04, 0.04, 0.16, 0.4) + 0.6 * bend * out**2) / 6 + reach[:, :1]
    spread = (1.02 + (0.45 + 0.8 * reach) * out) * radii[:, None, None]
    roots = centres[:, None] + (heading(turns) * spread[..., None]).reshape(len(centres), -1, 2)
    yield from inked(site, polygons(roots), site.darker(theme.timber, 0.3), 0.1, 0.8 * PEN)
    yield from inked(site, rounds(centres, radii, 16), site.darker(theme.timber, 0.5), pen=1.3 * PEN)
    yield Polygons(circle_corners(centres, 0.76 * radii, 16), theme.timber)
    rings = np.concatenate([lumps(site, centres, share * radii, 9) for share in (0.22, 0.5)])
    yield Stroke(polygons(blunted(rings)), theme.ink, PEN / 2, 0.5)


def hedges(site: Site) -> Figures:
    """With a gap for each path, and more here and there."""
    for (fields,) in site.listed("hedges"):
        rings = areas_of(shapely.buffer(site.nearby(fields), -0.5, join_style="mitre"))
        centres = strung(sides_of(rings), 0.55, 1).centres
        centres = centres[site.sees(centres, 1.5)]
        centres = centres[site.random.noise(centres, "gaps", 3.1) < 0.8]
        centres = centres[site.view.is_clear(centres * SQUARE, 0.01)]
        centres = centres[~close_to(centres, shapely.STRtree(site.paths), 1.3)]
        x, y, size = site.random.rolls(centres, "hedge", 3)
        yield from bushes(site, centres + 0.2 * np.column_stack([x, y]) - 0.1, 0.42 + 0.2 * size)


def crops(site: Site) -> Figures:
    theme = site.theme
    for fields, shares, ways, spacings in site.listed("crops"):
        for field, share, way, spacing in zip(in_squares(fields), shares, ways, spacings, strict=True):
            if field.intersects(site.window):
                colour, kind = theme.crops[int(share * len(theme.crops))], _CROPS[int(share * len(_CROPS))]
                # Every third row is one that the town's picture has.
                yield from _field(site, field, colour, kind, way, spacing / SQUARE / 3)


def _field(site: Site, field: Any, colour: str, kind: int, way: Points, apart: float) -> Figures:
    theme = site.theme
    soil = mixed(colour, theme.timber, 0.3 if kind == _GRAIN else 0.65)
    yield Fill(site.roughened(field.buffer(-0.4)), soil)
    sown = field.buffer(-1.4)
    points = site.lattice(sown, way, 0.9, apart)
    points = points[inside(sown, points)]
    sway, weight = site.random.noise(points, "plough", 3), site.random.roll(points, "furrow")
    points += turned(way) * 0.16 * (sway[:, None] - 0.5)
    ways = np.tile(way, (len(points), 1))
    yield Polygons(slivers(points, ways, 2, 0.14 + 0.12 * weight), site.darker(soil, 0.17))
    if kind == _FALLOW:
        ridges = points + turned(way) * apart / 2
        yield Polygons(slivers(ridges, ways, 0.6 + weight, 0.13), site.lighter(soil, 0.22))
        yield Polygons(lumps(site, ridges[weight < 0.3] + 0.15, 0.07, 5), site.darker(soil, 0.3))
    elif kind == _GREENS:
        yield from _vegetables(site, points[weight > 0.06], 0.27)
    else:
        roots = np.concatenate([points + way * shift for shift in (-0.3, 0, 0.3)])
        ears = tufts(site, roots + 0.14 * site.random.rolls(roots, "stalk", 2).T + (-0.07, 0.1), 0.36)
        yield Polygons(ears + 0.035, mixed(soil, theme.furrow, 0.7))
        yield from mottled(site, ears, [colour, site.lighter(colour, 0.35)])


def _vegetables(site: Site, centres: Points, radius: float) -> Figures:
    if len(centres):
        theme, radii = site.theme, radius * (0.8 + 0.35 * site.random.roll(centres, "size"))
        rims, leaves = crowns(site.view, centres, np.array([radii + 0.8 * PEN, radii]), 5, np.array([0, 0.3, 0.7]))
        yield Polygons(rims, theme.crown_rim)
        yield from mottled(site, leaves, theme.crowns[-2:])
        yield Polygons(circle_corners(centres, 0.4 * radii, 6), mixed(theme.crowns[-1], theme.sunlight, 0.5))


def beds(site: Site) -> Figures:
    """Vegetable plots, each within a wattle fence."""
    theme, plots = site.theme, site.boxes("beds")
    if not len(plots):
        return
    soil = mixed(site.darker(theme.timber, 0.12), theme.beds[0], 0.3)
    yield Fill(plots.shapes, soil)
    inner = plots.grown(-0.55)
    for number, share in enumerate(np.linspace(-0.9, 0.9, 6)):
        ends = inner.places((share, -1), (share, 1))
        yield Stroke(lines(ends), site.darker(soil, 0.14), 0.42)
        for kind, chosen in by_colour(
            ("cabbages", "leeks", "nothing"), site.random.roll(plots.centres + number // 2, "row") * 0.8
        ):
            if kind == "cabbages":
                yield from _vegetables(site, strung(ends[chosen], 0.6, 1).centres, 0.24)
            elif kind == "leeks":
                leeks = tufts(site, strung(ends[chosen], 0.36, 1).centres, 0.27)
                yield Polygons(leeks + 0.025, theme.crown_rim)
                yield Polygons(leeks, theme.crowns[-1])
    # The side by the house is left open.
    fences = plots.corners[:, [1, 2, 3, 0]]
    yield Stroke(lines(fences), theme.ink, 0.13)
    yield Stroke(lines(fences), theme.timber, 0.07)
    posts = strung(sides_of(lines(fences)), 0.9, 1).centres
    yield from inked(site, rounds(posts, 0.085, 8), site.darker(theme.timber, 0.2), pen=0.7 * PEN)
