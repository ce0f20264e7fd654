"""Draws a battle map's roofs, tile by tile or in thatch. Their ridges, hips and chimneys are the town's own."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from engine.zones.battle import modern
from engine.zones.battle.fortifications import flat_roof
from engine.zones.battle.frame import SQUARE
from engine.zones.battle.marks import courses, inked, shadows, slivers, strung
from engine.zones.battle.site import PEN, Figures, Site
from engine.zones.drawing.geometry import (
    Boxes,
    Points,
    areas_of,
    as_shapes,
    directions,
    flags,
    lengths,
    lines,
    polygons,
    rounds,
    shifted,
    turned,
)
from engine.zones.drawing.scene import Fill, Polygons, Stroke
from engine.zones.grid.zone_ids import Indices
from engine.zones.looks import CASTLE, HOUSES, MARKET, TEMPLE
from engine.zones.town.districts.houses import COTTAGES
from engine.zones.town.districts.modern.roofs import FLAT_ROOFS, TOWER_ROOF
from engine.zones.town.layers import is_fort
from engine.zones.town.roofs import CHIMNEY_SHARE, HIPPED_SHARE
from engine.zones.town.shapes import points_of
from engine.zones.town.view import AWAY_FROM_SUN, by_colour
from engine.zones.town_model import Building


def roofs(site: Site, buildings: Sequence[Building]) -> Figures:
    """The lowest parts of all buildings, then the next parts over them, and so on."""
    below: Any = shapely.Polygon()
    for storey in range(max((len(each.parts) for each in buildings), default=0)):
        buildings = [each for each in buildings if len(each.parts) > storey]
        rims = [points_of(each.parts[storey]) / SQUARE for each in buildings]
        outlines = as_shapes([shapely.Polygon(rim) for rim in rims])
        yield Fill(areas_of(shifted(outlines, 0.5 * AWAY_FROM_SUN) & below), site.theme.shadow, 0.25)
        below = (
            shapely.union_all([below, *outlines]) if any(len(each.parts) > storey + 1 for each in buildings) else below
        )
        pitched = []
        for index, (building, rim, outline) in enumerate(zip(buildings, rims, outlines, strict=True)):
            if is_fort(building):
                yield from flat_roof(site, outline)
            elif len(rim) > 4:
                yield from _cone(site, building, rim)
            elif site.town.is_modern and building.roof in FLAT_ROOFS:
                is_podium, is_top = building.roof == TOWER_ROOF and not storey, len(building.parts) == storey + 1
                colour = _colour_of(site, replace(building, roof=MARKET) if is_podium else building)
                yield from modern.flat_roof(site, outline, building.roof, colour, is_top=is_top)
            else:
                pitched.append(index)
        if pitched:
            yield from _pitched(
                site, [buildings[index] for index in pitched], np.array([rims[index] for index in pitched])
            )


def building_shadows(site: Site) -> Figures:
    yield from shadows(site, as_shapes(shapely.union_all(site.buildings)), 1.2 if site.has_roofs else 0.5)


def _colour_of(site: Site, building: Building) -> str:
    colours = site.theme.roofs.get(building.roof) or site.theme.roofs[HOUSES]
    return colours[min(building.tint * len(colours) // 100, len(colours) - 1)]


def _is_thatched(site: Site, building: Building) -> bool:
    return building.roof == COTTAGES and not site.town.is_modern


def _pitched(site: Site, buildings: Sequence[Building], corners: Points) -> Figures:
    theme, is_landmark = site.theme, flags(each.roof in (TEMPLE, CASTLE) for each in buildings)
    # The town's picture rolls these from the middle of the stored corners.
    hip, chimney, chimney_side = site.random.rolls((corners * SQUARE).round(3).mean(axis=1), "roof", 3)
    sides = lengths(np.roll(corners, -1, axis=1) - corners)
    length, depth = (sides[:, 0] + sides[:, 2]) / 2, (sides[:, 1] + sides[:, 3]) / 2
    corners = np.where((depth > length)[:, None, None], np.roll(corners, -1, axis=1), corners)
    length, depth = np.maximum(length, depth), np.minimum(length, depth)
    is_hipped = np.where(is_landmark, length < 1.15 * depth, hip < HIPPED_SHARE)
    a, b, c, d = corners.transpose(1, 0, 2)
    start, end = (a + d) / 2, (b + c) / 2
    hips = (is_hipped * depth / length / 2)[:, None] * (end - start)
    start, end = start + hips, end - hips

    slopes = np.array([(a, b, end, start), (c, d, start, end), (b, c, end, end), (d, a, start, start)]).swapaxes(1, 2)
    is_slope = np.stack([np.ones_like(is_hipped)] * 2 + [is_hipped] * 2)
    yield from _covered(site, buildings, slopes[is_slope], np.nonzero(is_slope)[1])
    ridges = np.array([(start, end), (a, start), (d, start), (b, end), (c, end)]).swapaxes(1, 2)
    is_ridge = np.stack([lengths(end - start) > 0.1] + [is_hipped] * 4)
    for index, building in enumerate(buildings):
        yield from _ridges(site, building, ridges[is_ridge[:, index], index][::-1])
    yield Stroke(polygons(corners), theme.ink, 2 * PEN)

    stacks = start + (0.15 + 1.5 * chimney[:, None]) * (end - start) + 0.4 * (chimney_side[:, None] - 0.5) * (d - a)
    chimneys = Boxes(stacks, directions(b - a), np.full(stacks.shape, 0.8))
    chimneys = chimneys[(chimney < CHIMNEY_SHARE) & ~is_landmark & (depth * SQUARE > 0.24)]
    yield from shadows(site, chimneys.shapes, 0.6)
    yield from inked(site, chimneys.shapes, site.darker(theme.stone, 0.15))
    yield Fill(chimneys.grown(-0.2).shapes, theme.ink)


def _cone(site: Site, building: Building, rim: Points) -> Figures:
    peak = np.broadcast_to(rim.mean(axis=0), rim.shape)
    slopes = np.stack([rim, np.roll(rim, -1, axis=0), peak, peak], axis=1)
    yield from _covered(site, [building], slopes, np.zeros(len(rim), np.intp))
    yield Stroke(polygons(rim[None]), site.theme.ink, 2 * PEN)
    yield from inked(site, rounds(peak[:1], 0.28, 12), site.lighter(_colour_of(site, building), 0.3), 0.2)


def _covered(site: Site, buildings: Sequence[Building], slopes: Points, owners: Indices) -> Figures:
    """Each slope has its eaves first. The more it faces away from the sun, the darker it is."""
    colours = np.array([_colour_of(site, each) for each in buildings])[owners]
    is_thatch = flags(_is_thatched(site, each) for each in buildings)[owners]
    for colour in np.unique(colours).tolist():
        for cover, chosen in ((_thatch, is_thatch), (_tiles, ~is_thatch)):
            if len(own := slopes[chosen & (colours == colour)]):
                yield from cover(site, own, colour)
    across = turned(directions(slopes[:, 1] - slopes[:, 0]))
    facing = across @ AWAY_FROM_SUN * np.sign(((slopes[:, 0] - slopes[:, 3]) * across).sum(axis=1))
    steps = np.rint(4 * facing + 2)
    for step in range(1, 7):
        yield Polygons(slopes[steps == step], site.theme.shadow, 0.055 * step)


def _tiles(site: Site, slopes: Points, colour: str) -> Figures:
    yield Polygons(slopes, site.darker(colour, 0.42))
    tiles, _ = courses(site, slopes, 0.42, 0.36, 0.028)
    shade, slip = site.random.rolls(tiles[:, 0], "tile", 2)
    a, b, c, d = tiles.transpose(1, 0, 2)
    rise = (d - a) * (0.02 + 0.08 * slip[:, None])
    # The lower corners are rounded off.
    tiles = np.stack(
        [a + 0.3 * (d - a), a + 0.27 * (b - a) + rise, a + 0.73 * (b - a) + rise, b + 0.3 * (c - b), c, d], axis=1
    )
    age = 0.55 * shade + 0.45 * site.random.noise(a, "weathered", 2.1)
    for tone, chosen in by_colour(site.shades(colour, 0.06), np.interp(age, (0.15, 0.85), (0, 1))):
        yield Polygons(tiles[chosen], tone)


def _thatch(site: Site, slopes: Points, colour: str) -> Figures:
    yield Polygons(slopes, colour)
    bundles, _ = courses(site, slopes, 0.85, 0.13, 0)
    bundles = bundles[np.minimum(*(lengths(bundles[:, side] - bundles[:, side + 1]) for side in (0, 2))) > 0.04]
    feet, heads = bundles[:, :2].mean(axis=1), bundles[:, 2:].mean(axis=1)
    size, place, tone = site.random.rolls(feet, "straw", 3)
    rise, ways = lengths(heads - feet), directions(heads - feet)
    # Each layer throws a ragged shadow on the top of the one below.
    depth = rise * (0.25 + 0.45 * size)
    yield Polygons(
        np.stack([bundles[:, 3], heads - ways * depth[:, None], bundles[:, 2]], axis=1), site.darker(colour, 0.24)
    )
    straws = slivers(feet + ways * (rise * (0.3 + 0.2 * place))[:, None], ways, 0.6 * rise, 0.05)
    yield Polygons(straws[tone < 0.5], site.lighter(colour, 0.4))
    yield Polygons(straws[tone > 0.75], site.darker(colour, 0.3))


def _ridges(site: Site, building: Building, ends: Points) -> Figures:
    """Half-round tiles, or a roll of straw that is pegged down in crosses."""
    colour, is_thatch = _colour_of(site, building), _is_thatched(site, building)
    ends = ends + directions(ends[:, 1] - ends[:, 0])[:, None] * [[0.15], [-0.15]] * is_thatch
    pieces = strung(ends, 0.5, 0.5 if is_thatch else 0.28)
    if is_thatch:
        yield from inked(site, Boxes.between(ends, 0.5).shapes, site.darker(colour, 0.08), pen=0.6 * PEN)
        crosses = np.concatenate([pieces.corners[:, ::2], pieces.corners[:, 1::2]])
        yield Stroke(lines(crosses), site.darker(colour, 0.55), 0.6 * PEN)
    else:
        yield Polygons(pieces.grown(PEN / 3).corners, site.darker(colour, 0.65))
        yield Polygons(pieces.grown(-PEN / 3).corners, site.lighter(colour, 0.12))
