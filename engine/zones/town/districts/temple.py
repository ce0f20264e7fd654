"""A temple in its yard, with the graves. A town with no temple zone gets some all the same."""

from collections.abc import Sequence
from math import dist
from typing import Any

import numpy as np
import shapely

from engine.zones import town_model
from engine.zones.drawing.geometry import Boxes, Shapes, heading, inside, lengths, turned
from engine.zones.drawing.scene import Fill, Stroke
from engine.zones.grid.shape import Point
from engine.zones.looks import BUILT, CASTLE, HOUSES, MARKET, OLD_TOWN, TEMPLE
from engine.zones.town.blocks import Cell
from engine.zones.town.districts.district import GARDENS, TERRACES, Surroundings, best_fit
from engine.zones.town.districts.houses import Houses
from engine.zones.town.lots import PLAZA, Design, Front, Parcel, Sites, box, circle, fitted
from engine.zones.town.rings import ring_of
from engine.zones.town.rows import Row
from engine.zones.town.terrain import Terrain
from engine.zones.town.trees import trees
from engine.zones.town.view import FIELDS, GROUND, OUTLINE, YARDS, Drawn, TownView, furrows, long_ways, scenery
from engine.zones.town_model import HOUSE, Building, Town

YARD, CHAPEL_YARD = "yard", "chapel yard"

GREAT_TEMPLES = (
    # A cross, with an apse and a tower over the crossing.
    Design(
        [
            circle(1.15, 0, 0.33),
            box(-1.3, 0.2, 0.52),
            box(0.15, 0.75, 0.95),
            box(-1.4, 1.15, 0.33),
            box(0.17, 0.73, 0.28),
        ],
        (-1.4, 0),
    ),
    # A basilica with two towers on its front.
    Design(
        [
            circle(1.1, 0, 0.36),
            box(-1.1, 0.95, 0.6),
            box(-1.35, 1.1, 0.36),
            box(-1.42, -0.94, 0.24, -0.46),
            box(-1.42, -0.94, 0.24, 0.46),
        ],
        (-1.35, 0),
    ),
    # A dome over four equal arms.
    Design(
        [box(-0.68, 0.68, 0.68), box(-0.36, 0.36, 1), box(-1.25, 1, 0.36), circle(0, 0, 0.56), circle(0, 0, 0.15)],
        (-1.25, 0),
    ),
    # A round temple behind a porch.
    Design([box(-1.25, -0.2, 0.42), circle(0.25, 0, 0.85), circle(0.25, 0, 0.48), circle(0.25, 0, 0.14)], (-1.25, 0)),
)
CHAPELS = (
    Design([box(0.3, 0.8, 0.18), box(-0.5, 0.4, 0.26), box(-0.84, -0.42, 0.21)], (-0.84, 0)),
    Design([circle(0.55, 0, 0.22), box(0.05, 0.42, 0.5), box(-0.7, 0.55, 0.24)], (-0.7, 0)),
    Design([circle(0.5, 0, 0.24), box(-0.55, 0.5, 0.27), circle(-0.62, 0, 0.22)], (-0.84, 0)),
)
_SIZES = (1.25, 1.1, 1, 0.88, 0.76, 0.65, 0.55, 0.45, 0.35)
# The built ground that earns a town its first chapel, each further one, and a great temple.
_GROUND_FOR_FIRST, _GROUND_FOR_ONE, _CITY = 16, 260, 200
# A smaller temple zone has a chapel.
_GREAT_ZONE = 7
_MOST_TEMPLES, _TEMPLES_APART = 12, 5.5
# The radius of the circle that fits in a good yard for a chapel.
_CHAPEL_ROOM = 0.88
# The radius of the circle that fits in a block, as a share of its breadth.
_ROOM_IN_BREADTH = 0.45


class Temple(Houses):
    look = TEMPLE

    def precincts(self, terrain: Terrain, ground: Any) -> list[Cell]:
        cells, taken = [], np.zeros((0, 2))
        for zone, hub in list(terrain.hubs_of(self.look).items())[:_MOST_TEMPLES]:
            size = float(np.clip(0.42 * terrain.sizes[zone] ** 0.5, 0.9, 1.75))
            # It lies about east and west.
            way = heading(np.array(terrain.random.dice("temple", hub).between(-0.07, 0.07)))
            corners = size * box(-1.4, 1.4, 1) @ np.array([way, turned(way)])
            if (lengths(taken - hub) > 6).all() and (outline := best_fit(hub, corners, ground)):
                cells.append(
                    Cell(ring_of(outline), self.look, YARD if terrain.sizes[zone] >= _GREAT_ZONE else CHAPEL_YARD)
                )
                taken = np.concatenate([taken, [hub]])
        return cells

    def largest_block(self, around: Surroundings, point: Point) -> float:
        return 9

    def lay_out(self, cells: Sequence[Cell], around: Surroundings) -> None:
        own = [cell for cell in cells if cell.look == self.look and not cell.form]
        standing = [(each.door[0], each.door[1]) for each in around.town.buildings if each.use == town_model.TEMPLE]
        standing += [cell.outline.middle for cell in cells if cell.form in (YARD, CHAPEL_YARD)]
        founded = list[Point]()
        for cell in sorted(own, key=_room, reverse=True):
            middle = cell.outline.middle
            # One patch of paint makes one temple.
            is_alone = all(dist(middle, other) > _TEMPLES_APART * (1 + (other in founded)) for other in standing)
            if is_alone and _room(cell) > 0.45:
                cell.form = YARD
                standing.append(middle)
                founded.append(middle)
            else:
                cell.form = TERRACES if self.is_terraced(around, middle) else GARDENS
        if around.is_whole:
            self._claim_parishes(cells, around, standing)

    def _claim_parishes(self, cells: Sequence[Cell], around: Surroundings, standing: list[Point]) -> None:
        """Turns blocks of houses into yards, until the town has temples enough."""
        built = sum(cell.area for cell in cells if cell.look in BUILT and cell.look != CASTLE)
        wanted = min(_MOST_TEMPLES, int(built > _GROUND_FOR_FIRST) + int(built / _GROUND_FOR_ONE))
        homes = [cell for cell in cells if cell.look in (HOUSES, OLD_TOWN, MARKET) and not cell.form]
        homes = [cell for cell in homes if 2.5 < cell.area < 13]
        if len(standing) >= wanted or len(homes) <= wanted + 2:
            return
        centres = np.array([cell.middle for cell in homes])
        rooms = np.array([cell.breadth for cell in homes]) * _ROOM_IN_BREADTH
        crowding = around.terrain.raster.at(around.terrain.crowding, centres)
        while len(standing) < wanted:
            is_great = not standing and built > _CITY
            if standing:
                apart = lengths(centres[:, None] - standing).min(axis=1)
                merit = np.minimum(apart, 13) - 9 * np.abs(rooms - _CHAPEL_ROOM) + 3 * crowding
                merit[apart == 0] = -np.inf
            else:  # The first stands by the market.
                merit = 6 * (rooms if is_great else -np.abs(rooms - _CHAPEL_ROOM)) - 0.55 * lengths(
                    centres - around.heart
                )
            best = homes[int(merit.argmax())]
            best.look, best.form = self.look, YARD if is_great else CHAPEL_YARD
            standing.append(best.outline.middle)

    def build(self, town: Town, sites: Sites, parcels: Sequence[Parcel]) -> Town:
        temples, done = [], set()
        for parcel in sorted(parcels, key=lambda parcel: -parcel.ground.area):
            if parcel.block.form in (YARD, CHAPEL_YARD) and parcel.block.id not in done and parcel.fronts:
                done.add(parcel.block.id)
                is_great = parcel.block.form == YARD and parcel.ground.area > 3
                front = max(parcel.fronts, key=lambda front: (front.kind == PLAZA, front.length))
                design, sizes = parcel.dice.pick(GREAT_TEMPLES if is_great else CHAPELS), _SIZES[0 if is_great else 2 :]
                if found := fitted(design, parcel.ground, sizes, np.array(front.at(front.length / 2, 0))):
                    temples.append(Building(town_model.TEMPLE, *found, self.look, parcel.tint()))
        return super().build(town.adding(buildings=temples), sites, parcels)

    def row(self, parcel: Parcel, front: Front) -> Row:
        return Row(0.7, 0.55, HOUSE, MARKET)

    def cottages(self, parcel: Parcel, front: Front) -> Row:
        return Row(0.62, 0.38, HOUSE, MARKET)

    def draw(self, view: TownView) -> Drawn:
        yield from super().draw(view)
        theme, blocks = view.theme, view.blocks(self.look, YARD, CHAPEL_YARD)
        yards = view.inset(blocks, 0.2)
        yield GROUND, Fill(blocks, theme.paving)
        yield FIELDS, Fill(yards, theme.yard)
        yield from _yard_walls(view, yards)
        inner = view.inset(yards, 0.14)
        ways, rows = long_ways(inner), []
        for yard, way in zip(inner, ways, strict=True):
            ends = furrows(np.array([yard], object), way[None], 0.2)
            along = np.arange(0.02, 5, 0.13)[:, None, None] * way
            places = (ends[:, 0] + along).reshape(-1, 2)
            places = places[inside(yard, places) & (view.random.noise(places, "graveyard", 0.9) > 0.42)]
            rows.append(Boxes(places, np.tile(way, (len(places), 1)), np.tile((0.05, 0.085), (len(places), 1))))
        graves = Boxes.joined(*rows)
        yield from _graves(view, graves[view.is_clear(graves.centres, 0.17)])
        trunks = view.scatter("yews", 0.55, inner)
        trunks = trunks[view.is_clear(trunks, 0.22) & (view.random.noise(trunks, "graveyard", 0.9) < 0.36)]
        yield from trees(view, trunks, 0.14 + 0.08 * view.random.roll(trunks, "size"))


@scenery("yard walls")
def _yard_walls(view: TownView, yards: Shapes) -> Drawn:
    yield FIELDS, Stroke(yards, view.theme.ink, 0.06)
    yield FIELDS, Stroke(yards, view.theme.stone, 0.035)


@scenery("graves")
def _graves(view: TownView, graves: Boxes) -> Drawn:
    yield YARDS, Fill(graves.shapes, view.theme.stone)
    yield YARDS, Stroke(graves.shapes, view.theme.ink, 0.5 * OUTLINE, 0.8)


def _room(cell: Cell) -> float:
    """The radius of the largest circle in it."""
    return float(shapely.maximum_inscribed_circle(shapely.Polygon(cell.ring), 0.1).length)
