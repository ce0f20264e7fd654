"""Houses: in terraces where the land around is built up, and in gardens towards the edge of town."""

from collections.abc import Sequence
from itertools import compress
from math import ceil

import numpy as np
import shapely

from engine.zones.drawing.geometry import (
    Boxes,
    Shapes,
    directions,
    first_come,
    lengths,
    lines,
    middles,
    shifted,
    spots,
    touching,
    turned,
)
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.grid.shape import Point
from engine.zones.looks import HOUSES, MARKET, OLD_TOWN, WORKSHOPS
from engine.zones.town.blocks import Cell
from engine.zones.town.districts.district import GARDENS, SMALL_ZONE, TERRACES, District, Surroundings
from engine.zones.town.lots import PLAZA, Front, Parcel, Sites
from engine.zones.town.rows import Row, detached, terraces
from engine.zones.town.terrain import COUNTRYSIDE
from engine.zones.town.trees import trees
from engine.zones.town.view import AWAY_FROM_SUN, FIELDS, GROUND, OUTLINE, Drawn, TownView, by_colour, scenery
from engine.zones.town_model import HALL, HOUSE, QUAY, ROAD, STREET, WAREHOUSE, Town

COTTAGES = "cottages"
# The crowding from which houses are terraced.
BUILT_UP = 0.72
# With less built ground than this, a town with no wall is a village, and has no terraces of houses.
_VILLAGE = 140
# With still less, a few lanes more or fewer would double its houses, so they are thinned out to this many.
_HAMLET, _MOST_COTTAGES_A_UNIT = 60, 0.58
# A thinner block at the edge of town would be a loop of lane around a house or two.
_THINNEST_GARDENS = 1.05


class Houses(District):
    look = HOUSES

    def largest_block(self, around: Surroundings, point: Point) -> float:
        return 8 if self.is_terraced(around, point) else 12

    def is_terraced(self, around: Surroundings, point: Point) -> bool:
        if not around.town.wall_rings:
            return around.terrain.built_area > _VILLAGE and around.crowding(point) > BUILT_UP
        # Outside the wall of an old town, the houses are its suburbs.
        has_suburbs = OLD_TOWN in around.terrain.zone_looks.values()
        return around.is_walled(point) if has_suburbs else around.crowding(point) > BUILT_UP

    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        for cell in cells:
            if cell.look == self.look and not cell.form:
                cell.form = TERRACES if self.is_terraced(around, cell.outline.middle) else GARDENS
                if _is_leftover(cell, around):
                    cell.look, cell.form = COUNTRYSIDE, ""

    def build(self, town: Town, sites: Sites, parcels: Sequence[Parcel]) -> Town:
        close, apart = ([each for each in parcels if each.block.form == form] for form in (TERRACES, GARDENS))
        cottages, built_area = detached(sites, apart, self.cottages, _taken), sites.terrain.built_area
        if built_area < _HAMLET and len(cottages) > (most := ceil(_MOST_COTTAGES_A_UNIT * built_area)):
            cottages = [cottages[number * len(cottages) // most] for number in range(most)]
        return town.adding(buildings=terraces(sites, close, self.row) + cottages)

    def row(self, parcel: Parcel, front: Front) -> Row:
        if front.kind == PLAZA:
            return Row(0.85, 0.85, HALL if parcel.dice.chance(0.3) else HOUSE, MARKET)
        if front.kind == QUAY and parcel.dice.chance(0.5):
            return Row(0.52, 0.95, WAREHOUSE, WORKSHOPS)
        grandeur = 1.15 if front.kind in (ROAD, STREET) else 1
        width, depth = 0.38 + 0.22 * parcel.character, parcel.dice.between(0.54, 0.68)
        return Row(width * grandeur, depth * grandeur, HOUSE, self.roof(parcel))

    def roof(self, parcel: Parcel) -> str:
        """Some quarters are older than others, and some poorer."""
        return OLD_TOWN if parcel.character < 0.2 else COTTAGES if parcel.character > 0.85 else HOUSES

    def cottages(self, parcel: Parcel, front: Front) -> Row:
        is_thatched = parcel.dice.chance(0.75 if parcel.crowding < 0.6 else 0.35)
        return Row(0.52, 0.36, HOUSE, COTTAGES if is_thatched else HOUSES)

    def draw(self, view: TownView) -> Drawn:
        for form, draw in ((TERRACES, _terraced_ground), (GARDENS, _gardens)):
            if len(blocks := view.blocks(self.look, form)):
                yield from draw(view, blocks, self.look)


def _is_leftover(cell: Cell, around: Surroundings) -> bool:
    """A sliver at the edge of a new town, where a zone has larger blocks to show."""
    terrain, middle = around.terrain, cell.outline.middle
    if not around.is_whole or cell.breadth > _THINNEST_GARDENS or around.crowding(middle) > 0.8:
        return False
    return terrain.built_area > 20 and terrain.sizes.get(int(terrain.zone_at(cell.middle)), 99) >= SMALL_ZONE


def _taken(parcel: Parcel, front: Front) -> float:
    """Houses thin out with distance from the town, except along a main road."""
    return 0.95 if front.kind in (ROAD, STREET, PLAZA) else min(max(0.72, 0.64 + 0.39 * parcel.crowding), 0.95)


def _terraced_ground(view: TownView, blocks: Shapes, look: str) -> Drawn:
    theme = view.theme
    yield GROUND, Fill(blocks, theme.paving)
    if view.town.is_coarse:
        yield from _whole_blocks(view, blocks, look)
        return
    yards = view.inset(blocks, 0.42)
    yield FIELDS, Fill(yards, theme.yard)
    trunks = view.scatter("yard trees", 0.5, view.inset(yards, 0.25))
    trunks = trunks[view.random.roll(trunks, "yard tree") < 0.55]
    trunks = trunks[view.is_clear(trunks, 0.13)]
    yield from trees(view, trunks, 0.13 + 0.08 * view.random.roll(trunks, "size"))


def _whole_blocks(view: TownView, blocks: Shapes, look: str) -> Drawn:
    """One roof runs all round each block, with a ridge along it and a yard within."""
    theme, masses = view.theme, view.inset(blocks, 0.2)
    inner_slopes, yards, centres = view.inset(masses, 0.65), view.inset(masses, 1.3), middles(masses)
    tints = 0.5 * view.random.noise(centres, "quarters", 14) + 0.5 * view.random.roll(centres, "tint")
    yield FIELDS, Fill(shifted(masses, 0.16 * AWAY_FROM_SUN), theme.shadow, 0.3)
    for colour, chosen in by_colour(theme.roofs.get(look) or theme.roofs[HOUSES], tints):
        yield FIELDS, Fill(masses[chosen], colour)
    yield FIELDS, Fill(inner_slopes, theme.shadow, 0.2)
    yield FIELDS, Fill(yards, theme.yard)
    yield FIELDS, Stroke(np.concatenate([masses, yards]), theme.ink, 0.06)


def _gardens(view: TownView, blocks: Shapes, look: str) -> Drawn:
    theme = view.theme
    yield GROUND, Fill(view.inset(blocks, -0.12, rounding=0.3), theme.grounds[HOUSES])
    if view.town.is_coarse:
        yield from _whole_blocks(view, view.inset(blocks, 0.25), COTTAGES)
        return
    beds = _beds(view, blocks)
    yield from _vegetables(view, beds)
    trunks = view.scatter("garden trees", 0.72, blocks)
    trunks = trunks[view.random.roll(trunks, "garden tree") < 0.2 + 0.55 * view.random.noise(trunks, "leafy", 3.5)]
    trunks = trunks[view.is_clear(trunks, 0.17)]
    trunks = trunks[~touching(spots(trunks), beds.grown(0.08).shapes)]
    yield from trees(view, trunks, 0.16 + 0.13 * view.random.roll(trunks, "size"))


@scenery("beds")
def _vegetables(view: TownView, beds: Boxes) -> Drawn:
    theme = view.theme
    for colour, chosen in by_colour(theme.beds, view.random.roll(beds.centres, "bed")):
        yield FIELDS, Fill(beds.shapes[chosen], colour)
    rows = np.concatenate([beds.places((share, -0.8), (share, 0.8)) for share in (-0.6, -0.2, 0.2, 0.6)])
    yield FIELDS, Stroke(lines(rows), theme.furrow, OUTLINE, 0.4)
    yield FIELDS, Stroke(beds.shapes, theme.hedge, 1.3 * OUTLINE)


def _beds(view: TownView, blocks: Shapes) -> Boxes:
    """A vegetable plot behind most houses."""
    own = compress(view.town.buildings, touching(view.shapes.buildings, blocks))
    houses = [each for each in own if len(each.parts) == 1 and len(each.parts[0]) == 8]
    corners = np.reshape([each.parts[0] for each in houses], (-1, 4, 2))
    along, depth = corners[:, 1] - corners[:, 0], lengths(corners[:, 3] - corners[:, 0])
    wanted, size = view.random.rolls(corners[:, 0], "beds", 2)
    sizes = np.column_stack([lengths(along) + 0.06, 0.32 + 0.4 * size])
    centres = corners.mean(axis=1) + turned(directions(along)) * (depth / 2 + 0.08 + sizes[:, 1] / 2)[:, None]
    beds = Boxes(centres, directions(along), sizes)[wanted < 0.75]
    beds = beds[np.unique(shapely.STRtree(beds.shapes).query(view.inset(blocks, 0.2), "contains")[1])]
    beds = beds[~touching(beds.grown(0.03).shapes, np.concatenate([view.shapes.buildings, view.shapes.street_lines]))]
    return beds[first_come(beds.grown(0.02).shapes)]
