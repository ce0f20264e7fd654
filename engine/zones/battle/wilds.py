"""Draws the detail of a battle map's wild ground: scree and boulders, a marsh's reeds and pools, and rippled sand."""

import numpy as np
import shapely

from engine.zones.battle.frame import SQUARE
from engine.zones.battle.marks import SHADOW, blunted, inked, lumps, rocks, slivers, tufts
from engine.zones.battle.site import PEN, Figures, Site
from engine.zones.drawing.geometry import Points, areas_of, circle_corners, heading, lines, polygons
from engine.zones.drawing.scene import Fill, Polygons, Stroke
from engine.zones.town.view import AWAY_FROM_SUN

_RIPPLE = np.linspace(-1, 1, 7)


def scree(site: Site, points: Points) -> Figures:
    luck, turn = site.random.rolls(points, "scree", 2)
    stones = points[luck < 0.4 * site.random.noise(points, "stony", 4) - 0.16]
    cracks = points[luck > 0.975]
    steps = heading(turn[luck > 0.975, None] + 0.3 * site.random.rolls(cracks, "crack", 4).T)
    yield Stroke(lines(cracks[:, None] + 0.14 * np.cumsum(steps, axis=1)), site.theme.ink, PEN / 2, 0.55)
    yield from rocks(site, stones, 0.1 + 0.3 * site.random.roll(stones, "size") ** 3)


def boulders(site: Site) -> Figures:
    """Each rises in steps towards the sun."""
    theme, stone = site.theme, site.darker(site.theme.stone, 0.25)
    for corners, *_ in site.listed("boulders"):
        rims = corners[site.sees(corners.mean(axis=1) / SQUARE, 6)] / SQUARE
        if not len(rims):
            continue
        centres, rims = rims.mean(axis=1, keepdims=True), blunted(rims, 0.27)
        for number, share in enumerate((1, 0.74, 0.45)):
            rolls = site.random.rolls(centres[:, 0], f"facet {number}", rims.shape[1]).T[..., None]
            step = centres + (rims - centres) * share * (0.86 + 0.22 * rolls) - 0.2 * number * AWAY_FROM_SUN
            yield Fill(
                areas_of(shapely.union_all(polygons(step + 0.5 * share * AWAY_FROM_SUN))), theme.shadow, SHADOW * share
            )
            yield from inked(site, polygons(step), site.lighter(stone, 0.2 * number), pen=1.4 * PEN * share)


def reeds(site: Site) -> Figures:
    """A bed of them wherever the town's picture has a tuft."""
    for (roots,) in site.listed("reeds"):
        beds = roots[site.sees(roots / SQUARE, 4)] / SQUARE
        out, turn = site.random.rolls(beds, "reed bed", 60).T.reshape(-1, 2, 30).swapaxes(0, 1)
        stalks = tufts(site, (beds[:, None] + heading(turn) * 2.3 * out[..., None] ** 0.7).reshape(-1, 2), 0.5)
        yield Polygons(stalks + 0.035, site.theme.crown_rim)
        yield Polygons(stalks, site.theme.crowns[-1])


def pools(site: Site, points: Points) -> Figures:
    """Ripples and lily pads."""
    theme, (luck, size) = site.theme, site.random.rolls(points, "pool", 2)
    yield Polygons(slivers(points, np.array([(1.0, 0)]), 0.5 + size, 0.05)[luck > 0.85], theme.halo, 0.55)
    is_pad = (luck < 0.6) & (site.random.noise(points, "lilies", 2.5) > 0.66)
    pads = circle_corners(points[is_pad], 0.13 + 0.13 * size[is_pad], 12)
    pads[np.arange(len(pads)), (20 * luck[is_pad]).astype(int)] = points[is_pad]
    yield Polygons(pads + 0.025, theme.crown_rim)
    yield Polygons(pads, theme.crowns[-1])


def sand(site: Site, points: Points) -> Figures:
    """The ripples that the wind leaves, with a stone or a dry tuft here and there."""
    theme, (luck, size) = site.theme, site.random.rolls(points, "sand", 2)
    is_ripple = luck < 0.75 * site.random.noise(points, "rippled", 4) - 0.15
    along = np.outer(0.3 + 0.4 * size[is_ripple], _RIPPLE)
    curve = np.broadcast_to(0.1 * _RIPPLE**2, along.shape)
    ripples = np.stack([np.hstack([along, along[:, ::-1]]), np.hstack([curve, 0.5 * curve + 0.05])], axis=2)
    yield Polygons(points[is_ripple, None] + ripples, theme.furrow, 0.35)
    yield Polygons(lumps(site, points[(luck > 0.8) & (luck < 0.9)], 0.035, 5), theme.furrow, 0.5)
    yield Polygons(tufts(site, points[luck > 0.994], 0.3), theme.furrow)
    for (pebbles,) in site.listed("pebbles"):
        stones = pebbles[site.sees(pebbles / SQUARE)] / SQUARE
        yield from rocks(site, stones, np.full(len(stones), 0.33))
