"""Houses: in terraces where the land around is built up, and in gardens towards the edge of town."""

from collections.abc import Sequence

import numpy as np
import shapely

from engine.zones.drawing.geometry import Boxes, Shapes, directions, first_come, lengths, lines, spots, touching, turned
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.grid.shape import Point
from engine.zones.looks import HOUSES, OLD_TOWN
from engine.zones.town.blocks import Cell
from engine.zones.town.districts.district import GARDENS, TERRACES, District, Surroundings
from engine.zones.town.lots import PLAZA, Front, Parcel, Sites
from engine.zones.town.rows import Row, detached, terraces
from engine.zones.town.view import FIELDS, GROUND, OUTLINE, Drawn, TownView, by_colour
from engine.zones.town_model import HALL, HOUSE, QUAY, ROAD, STREET, WAREHOUSE, Town

BUILT_UP = 0.72


class Houses(District):
    look = HOUSES

    def largest_block(self, around: Surroundings, point: Point) -> float:
        return 8 if around.crowding(point) > BUILT_UP else 10

    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        # Beside an old town, or outside a wall, the houses are the suburbs.
        is_suburb = OLD_TOWN in around.terrain.shares and bool(around.town.wall_rings)
        for cell in cells:
            if cell.look == self.look and not cell.form:
                cell.form = (
                    TERRACES if around.crowding(cell.outline.middle) > (0.88 if is_suburb else BUILT_UP) else GARDENS
                )
                if is_suburb and not around.walled.contains(shapely.Point(cell.middle)):
                    cell.form = GARDENS

    def build(self, town: Town, sites: Sites, parcels: Sequence[Parcel]) -> Town:
        close, apart = ([each for each in parcels if each.block.form == form] for form in (TERRACES, GARDENS))
        return town.adding(buildings=terraces(sites, close, self.row) + detached(sites, apart, self.cottages, _taken))

    def row(self, parcel: Parcel, front: Front) -> Row:
        if front.kind == PLAZA:
            return Row(0.85, 0.85, HALL if parcel.dice.chance(0.3) else HOUSE, "market")
        if front.kind == QUAY and parcel.dice.chance(0.5):
            return Row(0.52, 0.95, WAREHOUSE, "workshops")
        grandeur = 1.12 if front.kind in (ROAD, STREET) else 1
        return Row(
            (0.4 + 0.16 * parcel.character) * grandeur, parcel.dice.between(0.54, 0.68) * grandeur, HOUSE, self.look
        )

    def cottages(self, parcel: Parcel, front: Front) -> Row:
        return Row(
            0.5,
            0.34,
            HOUSE,
            "cottages" if parcel.crowding < 0.6 or (self.look == HOUSES and parcel.character < 0.5) else self.look,
        )

    def draw(self, view: TownView) -> Drawn:
        yield from _terraced_ground(view, view.blocks(self.look, TERRACES), self.look)
        yield from _gardens(view, view.blocks(self.look, GARDENS), self.look)


class OldTown(Houses):
    """Always terraced, with narrower houses in smaller blocks."""

    look = OLD_TOWN

    def largest_block(self, around: Surroundings, point: Point) -> float:
        return 7.2

    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        for cell in cells:
            if cell.look == self.look and not cell.form:
                cell.form = TERRACES

    def row(self, parcel: Parcel, front: Front) -> Row:
        row = super().row(parcel, front)
        return row._replace(width=0.9 * row.width)


def _taken(parcel: Parcel, front: Front) -> float:
    """Houses thin out with distance from the town, except along a main road."""
    return 0.95 if front.kind in (ROAD, STREET, PLAZA) else float(np.interp(parcel.crowding, (0.2, 0.8), (0.5, 0.85)))


def _terraced_ground(view: TownView, blocks: Shapes, look: str) -> Drawn:
    theme = view.theme
    yield GROUND, Fill(blocks, theme.paving)
    if view.town.is_coarse:
        yield from _whole_blocks(view, blocks, look)
        return
    yards = view.inset(blocks, 0.42)
    yield FIELDS, Fill(yards, theme.yard)
    trees = view.scatter("yard trees", 0.5, view.inset(yards, 0.25))
    trees = trees[view.random.roll(trees, "yard tree") < 0.55]
    trees = trees[view.is_clear(trees, 0.13)]
    yield from view.trees(trees, 0.13 + 0.08 * view.random.roll(trees, "size"))


def _whole_blocks(view: TownView, blocks: Shapes, look: str) -> Drawn:
    masses = view.inset(blocks, 0.17)
    centres = shapely.get_coordinates(shapely.centroid(masses))
    for colour, chosen in by_colour(view.theme.roofs[look], view.random.roll(centres, "tint")):
        yield FIELDS, Fill(masses[chosen], colour)
    yield FIELDS, Fill(view.inset(masses, 0.75), view.theme.yard)
    yield FIELDS, Stroke(masses, view.theme.ink, 0.05)


def _gardens(view: TownView, blocks: Shapes, look: str) -> Drawn:
    theme = view.theme
    yield GROUND, Fill(view.inset(blocks, -0.12, rounding=0.3), theme.grounds[HOUSES])
    if view.town.is_coarse:
        yield from _whole_blocks(view, view.inset(blocks, 0.25), "cottages")
        return
    beds = _beds(view, blocks)
    for colour, chosen in by_colour(theme.beds, view.random.roll(beds.centres, "bed")):
        yield FIELDS, Fill(beds.shapes[chosen], colour)
    rows = np.concatenate([beds.places((share, -0.8), (share, 0.8)) for share in (-0.6, -0.2, 0.2, 0.6)])
    yield FIELDS, Stroke(lines(rows), theme.furrow, OUTLINE, 0.4)
    yield FIELDS, Stroke(beds.shapes, theme.hedge, 1.3 * OUTLINE)
    trees = view.scatter("garden trees", 0.72, blocks)
    trees = trees[view.random.roll(trees, "garden tree") < 0.2 + 0.55 * view.random.noise(trees, "leafy", 3.5)]
    trees = trees[view.is_clear(trees, 0.17) & ~touching(spots(trees), beds.grown(0.08).shapes)]
    yield from view.trees(trees, 0.16 + 0.13 * view.random.roll(trees, "size"))


def _beds(view: TownView, blocks: Shapes) -> Boxes:
    """A vegetable plot behind most houses."""
    houses = [each for each in view.buildings if len(each.parts) == 1 and len(each.parts[0]) == 8]
    corners = np.reshape([each.parts[0] for each in houses], (-1, 4, 2))
    along, depth = corners[:, 1] - corners[:, 0], lengths(corners[:, 3] - corners[:, 0])
    wanted, size = view.random.rolls(corners[:, 0], "beds", 2)
    sizes = np.column_stack([lengths(along) + 0.06, 0.32 + 0.4 * size])
    centres = corners.mean(axis=1) + turned(directions(along)) * (depth / 2 + 0.08 + sizes[:, 1] / 2)[:, None]
    beds = Boxes(centres, directions(along), sizes)[wanted < 0.75]
    beds = beds[np.unique(shapely.STRtree(beds.shapes).query(view.inset(blocks, 0.2), "contains")[1])]
    beds = beds[~touching(beds.grown(0.03).shapes, np.concatenate([view.shapes.buildings, view.shapes.street_lines]))]
    return beds[first_come(beds.grown(0.02).shapes)]
