"""Puts furniture in a room, and keeps a way clear between its doors. Lengths are in squares, as in footprint.py."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import ceil, dist, floor

from engine.zones.battle.footprint import Bounds, Footprint, Side, bounds_of, box_bounds
from engine.zones.battle.interior_model import Furnishing, Pillar
from engine.zones.battle.rooms import Plan, PlannedRoom
from engine.zones.grid.shape import Point
from engine.zones.town.spatial_random import Dice

# The width and depth of each kind, with its chairs, and the floor that stays clear before it.
SIZES = {
    "altar": (1.8, 0.8, 0.6),
    "anvil": (0.85, 0.7, 0),
    "barrel": (0.58, 0.58, 0),
    "bed": (0.78, 1.4, 0),
    "bench": (1.4, 0.36, 0.4),
    "bookcase": (1.4, 0.36, 0.6),
    "brazier": (0.6, 0.6, 0),
    "candles": (0.42, 0.42, 0),
    "cart": (1.4, 2.6, 0),
    "chair": (0.44, 0.44, 0.3),
    "chest": (0.72, 0.44, 0.35),
    "crate": (0.68, 0.68, 0),
    "crates": (1.6, 1.6, 0),
    "cupboard": (1, 0.42, 0.5),
    "desk": (1.15, 1, 0.2),
    "double bed": (1.15, 1.5, 0.3),
    "firewood": (0.8, 0.45, 0),
    "font": (0.8, 0.8, 0),
    "forge": (1.9, 1.15, 0.7),
    "hay": (1.4, 1.3, 0),
    "hearth": (1.4, 0.7, 0.7),
    "kitchen table": (1.5, 0.62, 0.6),
    "lamp": (0.26, 0.26, 0),
    "long table": (2.6, 1.5, 0),
    "loom": (1.3, 1.2, 0.3),
    "millstone": (1.9, 1.9, 0),
    "rack": (1.4, 0.4, 0.6),
    "round table": (1.5, 1.5, 0),
    "sacks": (0.85, 0.7, 0),
    "shelves": (1.3, 0.38, 0.55),
    "side table": (1.1, 1.05, 0.1),
    "small table": (1.4, 0.7, 0),
    "spiral stairs": (1.9, 1.9, 0.7),
    "stall": (1.6, 2.1, 0.6),
    "table": (1.25, 1.5, 0),
    "throne": (0.8, 0.75, 0.5),
    "tomb": (0.9, 1.7, 0),
    "trough": (1.1, 0.5, 0.3),
    "wares": (1.5, 0.8, 0),
    "workbench": (1.7, 0.62, 0.7),
    # Modern ones.
    "armchair": (0.68, 0.64, 0.3),
    "basin": (0.5, 0.38, 0.45),
    "bath": (1.2, 0.58, 0.4),
    "car": (1.2, 2.9, 0),
    "carton": (0.5, 0.5, 0),
    "cooker": (0.5, 0.5, 0.5),
    "desks": (2.2, 2, 0),
    "kitchen units": (2.1, 0.5, 0.7),
    "lift": (1.4, 1.4, 0.8),
    "lockers": (1.2, 0.38, 0.5),
    "machine": (2, 0.9, 0.5),
    "meeting table": (2.7, 1.6, 0),
    "office desk": (1.1, 1, 0.2),
    "pallet": (1.1, 1.1, 0),
    "plant": (0.52, 0.52, 0),
    "pool table": (1.8, 1.05, 0),
    "racking": (2.4, 0.7, 0.7),
    "school desk": (1, 0.8, 0),
    "seats": (1.85, 0.48, 0.4),
    "shop shelves": (2.4, 0.7, 0),
    "sofa": (1.55, 0.66, 0.5),
    "television": (1, 0.3, 0.5),
    "toilet": (0.42, 0.6, 0.4),
    "ward bed": (0.78, 1.45, 0.4),
}
STAIRS = ("stairs", "spiral stairs")
# These lie flat, and are walked on.
FLAT = ("carpet", "dais", "rug")

# The ways that a thing can face: away from the building's front wall, or towards it.
BACK, FRONT = (0.0, 1.0), (0.0, -1.0)
_WALKWAY = 0.9
# A room of more squares than this looks bare with less than this share of its floor furnished.
_LARGE_ROOM, _LEAST_COVER = 30, 0.11


def _is_clear(box: Bounds, others: list[Bounds]) -> bool:
    left, top, right, bottom = box[0] + 0.01, box[1] + 0.01, box[2] - 0.01, box[3] - 0.01
    for a, b, c, d in others:  # noqa: SIM110  # Most of a plan's time is spent here, and `all` would double it.
        if a < right and c > left and b < bottom and d > top:
            return False
    return True


class Furnisher:
    """Puts things in one room. What finds no place is left out."""

    def __init__(self, room: PlannedRoom, footprint: Footprint, plan: Plan, margin: float, dice: Dice) -> None:
        """`margin` is from the middle of a wall to its face."""
        self.area, self.footprint, self.dice, self._margin = room.area, footprint, dice, margin
        self.kinds = {each.kind for each in plan.rooms}
        self.things, self.pillars = list[Furnishing](), list[Pillar]()
        self._taken, self._kept_clear = list[Bounds](), list[Bounds]()
        steps = []
        for (x, y), (dx, dy), width in room.doorways:
            steps.append((x + 0.7 * dx, y + 0.7 * dy))
            self._kept_clear.append(box_bounds((x + 0.6 * dx, y + 0.6 * dy), (dx, dy), width + 0.06, 1.2))
        self.entry, self._entry_way = steps[0], room.doorways[0].inwards
        # Furniture goes by the wall with the door only when the others are full.
        self._door_sides = [side for side in self.area.sides if dist(side.inwards, self._entry_way) < 0.1]
        self._other_sides = [side for side in self.area.sides if side not in self._door_sides]
        # The middle lines of the ways that are kept clear.
        self._ways = [bounds_of([self.entry])]
        self._turns_late = abs(self._entry_way[1]) > 0.7
        if room.kind == "great hall":  # Ways branch from its aisle, short of the throne.
            x, y = self.entry
            self._ways, self._turns_late = [(x, y, x, max(y, self.span(self.entry, 1)[1] - 3.4))], False
            self.keep_clear((x - 0.5, y, x + 0.5, self._ways[0][3]))
        for step in sorted(steps[1:], key=lambda step: dist(step, self.entry)):
            self._keep_way_to(step)

    def _keep_way_to(self, goal: Point) -> bool:
        """From the nearest way, with one turn if the room's shape allows. False if things already stand there."""
        nearest = [(min(max(goal[0], a), c), min(max(goal[1], b), d)) for a, b, c, d in self._ways]
        (x, y), half = (start := min(nearest, key=lambda spot: dist(spot, goal))), _WALKWAY / 2
        turns = [(x, goal[1]), (goal[0], y)]
        for turn in turns if self._turns_late else turns[::-1]:
            legs = [bounds_of((turn, end)) for end in (start, goal)]
            boxes = [(a - half, b - half, c + half, d + half) for a, b, c, d in legs]
            is_inside = all(
                self.area.holds(((a + c) / 2, (b + d) / 2), BACK, c - a, d - b, 0.4 + self._margin)
                for a, b, c, d in legs
            )
            if is_inside and all(_is_clear(box, self._taken) for box in boxes):
                self._kept_clear += boxes
                self._ways += legs
                return True
        count = ceil(dist(start, goal) / 0.4) + 1
        spots = [(x + (goal[0] - x) * step / count, y + (goal[1] - y) * step / count) for step in range(count + 1)]
        boxes = [box_bounds(spot, BACK, _WALKWAY, _WALKWAY) for spot in spots]
        if is_open := all(_is_clear(box, self._taken) for box in boxes):
            self._kept_clear += boxes
        return is_open

    def keep_clear(self, box: Bounds) -> None:
        self._kept_clear.append(box)

    def fits(self, centre: Point, facing: Point, width: float, depth: float, clear: float = 0) -> bool:
        box = box_bounds(centre, facing, width, depth)
        if not (_is_clear(box, self._taken) and _is_clear(box, self._kept_clear)):
            return False
        centre = centre[0] + facing[0] * clear / 2, centre[1] + facing[1] * clear / 2
        is_free = not clear or _is_clear(box_bounds(centre, facing, width, depth + clear), self._taken)
        return is_free and self.area.holds(centre, facing, width, depth + clear, self._margin - 0.01)

    def put(self, kind: str, centre: Point, facing: Point, width: float, depth: float, clear: float = 0) -> None:
        self.things.append(Furnishing(kind, centre, facing, width, depth))
        if kind not in FLAT:
            self._taken.append(box_bounds(centre, facing, width, depth))
        if clear:
            ahead = centre[0] + facing[0] * (depth + clear) / 2, centre[1] + facing[1] * (depth + clear) / 2
            self._kept_clear.append(box_bounds(ahead, facing, 0.8 * width, clear))

    def at(self, kind: str, centre: Point, facing: Point = FRONT) -> bool:
        if is_free := self.fits(centre, facing, *SIZES[kind]):
            self.put(kind, centre, facing, *SIZES[kind])
        return is_free

    def pillar(self, *centres: Point, radius: float = 0.34) -> None:
        """All or none, so that a row keeps its symmetry."""
        if all(self.fits(centre, BACK, 2 * radius, 2 * radius) for centre in centres):
            self.pillars += [Pillar(centre, radius) for centre in centres]
            self._taken += [box_bounds(centre, BACK, 2 * radius, 2 * radius) for centre in centres]

    def wall_places(
        self, width: float, depth: float, clear: float, *, is_central: bool
    ) -> Iterator[tuple[Point, Side]]:
        """The free ones, in corners first unless it `is_central`."""
        sides, inset = self._other_sides, self._margin + 0.02
        first, is_round = int(self.dice.roll() * len(sides)), len(sides) > 9
        rounds = ((0.5,), (0.25, 0.75), (0, 1)) if is_central else ((0, 1), (0.12, 0.88), (0.5, 0.3, 0.7))
        for group, shares in product((sides[first:] + sides[:first], self._door_sides), rounds):
            for side in group:
                low, spare, out = side.low + inset + width / 2, side.high - side.low - width - 2 * inset, inset
                if spare < 0 and not (is_round and shares[0] == 0.5):
                    continue
                if spare < 0:  # On a round wall it spans several sides.
                    low, spare, out = low + spare / 2, 0, inset + 0.07 * width**2
                for share in shares if spare > 0.2 else shares[:1]:
                    centre = side.at(low + share * spare, out + depth / 2)
                    if self.fits(centre, side.inwards, width, depth, clear):
                        yield centre, side

    def by_wall(self, *kinds: str, is_central: bool = False) -> bool:
        """One of each. Whether the last found a place."""
        found = None
        for kind in kinds:
            if found := next(self.wall_places(*SIZES[kind], is_central=is_central), None):
                self.put(kind, found[0], found[1].inwards, *SIZES[kind])
        return found is not None

    def along_walls(self, kinds: Sequence[str], most: int, gap: float = 0.04) -> None:
        """Side by side, from a corner on."""
        sides, inset = self.area.sides, self._margin + 0.03
        first = int(self.dice.roll() * len(sides))
        for side in sides[first:] + sides[:first]:
            along = side.low + inset * (side.length > 1.3)
            while most > 0:
                width, depth, _ = SIZES[kind := self.dice.pick(kinds)]
                if along + width > side.high:
                    break
                is_put = self.at(kind, side.at(along + width / 2, inset + depth / 2), side.inwards)
                along, most = along + (width + gap if is_put else 0.5), most - is_put

    def in_the_open(self, kind: str, most: int = 1, gap: float = 0.3, width: float = 0) -> int:
        """From the middle of the room outwards, lying along it, with a `gap` all round. Gives how many fit."""
        width, depth, area, count = width or SIZES[kind][0], SIZES[kind][1], self.area, 0
        facing = FRONT if (area.width > area.depth) == (width > depth) else (1.0, 0.0)
        left, top, right, bottom = box_bounds((0, 0), facing, width + 2 * gap, depth + 2 * gap)
        (x, y), step = area.middle, 0.5 if area.size < 70 else 1
        xs = range(ceil((area.bounds[0] - left) / step), floor((area.bounds[2] - right) / step) + 1)
        ys = range(ceil((area.bounds[1] - top) / step), floor((area.bounds[3] - bottom) / step) + 1)
        spots = [(column * step, row * step) for column in xs for row in ys]
        # Several pack best from a corner.
        for spot in sorted(spots, key=lambda spot: dist(spot, (x, y))) if most < 3 else spots:
            x, y = spot
            if _is_clear((x + left, y + top, x + right, y + bottom), self._taken) and self.fits(
                spot, facing, width, depth
            ):
                self.put(kind, spot, facing, width, depth)
                if (count := count + 1) == most:
                    break
        return count

    def in_rows(self, kind: str, most: int, gap: float) -> int:
        """Evenly about the middle of the room, `gap` apart. Gives how many fit."""
        (width, depth, _), area, count = SIZES[kind], self.area, 0
        facing = FRONT if (area.width > area.depth) == (width > depth) else (1.0, 0.0)
        _, _, right, bottom = box_bounds((0, 0), facing, width + gap, depth + gap)
        columns, rows = int((area.width - gap) / right / 2), int((area.depth - gap) / bottom / 2)
        offsets = product(range(1 - columns, columns, 2), range(1 - rows, rows, 2))
        for column, row in sorted(offsets, key=lambda each: max(abs(each[0]) / columns, abs(each[1]) / rows)):
            spot = area.middle[0] + column * right, area.middle[1] + row * bottom
            if count < most and _is_clear(box_bounds(spot, facing, width + gap, depth + gap), self._taken):
                count += self.at(kind, spot, facing)
        return count or self.in_the_open(kind, min(most, 2))

    def fill_out(self, kind: str) -> None:
        """A room far larger than is usual for its kind gets rows of these, and an empty one a lamp."""
        spare = _LEAST_COVER * self.area.size - sum(each.width * each.depth for each in self.things)
        if self.area.size > _LARGE_ROOM and spare > 0:
            width, depth, _ = SIZES[kind]
            wanted = max(2, ceil(2 * spare / (width * depth)))
            if (count := self.in_rows(kind, wanted, gap=1.2)) < wanted / 2 + 1:  # The ways to its doors cross the rows.
                self.in_the_open(kind, wanted - count, gap=0.9)
        if not self.things:
            self.along_walls(("lamp",), 1)

    def rug(self) -> None:
        """Under the table if that was the last thing put down, and otherwise on bare floor in the middle."""
        area = self.area
        if self.things and (last := self.things[-1]).kind in ("table", "round table"):
            if _is_clear(box_bounds(last.centre, BACK, 2, 2), self._taken[:-1]) and area.holds(
                last.centre, BACK, 2, 2, 0.2
            ):
                self.put("rug", last.centre, BACK, 2, 2)
            return
        width, depth = min(round(area.width - 1.6), 3) * 0.8, min(round(area.depth - 1.6), 3) * 0.8
        box = box_bounds(area.middle, BACK, width, depth)
        if min(width, depth) > 0 and _is_clear(box, self._taken) and area.holds(area.middle, BACK, width, depth, 0.3):
            self.put("rug", area.middle, BACK, width, depth)

    def stairs(self) -> None:
        """A flight along a wall, with a way to its foot. It faces down."""
        run, width = 2.1, 0.9
        for (x, y), side in self.wall_places(run, width, 0, is_central=False):
            dx, dy = side.way
            if side.place_of((x, y))[0] > (side.low + side.high) / 2:
                dx, dy = -dx, -dy
            foot = x + dx * (run + 1) / 2, y + dy * (run + 1) / 2
            self._taken.append(box_bounds((x, y), (dx, dy), width, run))
            is_reached = self.area.holds(foot, (dx, dy), width, 0.9, self._margin) and self._keep_way_to(foot)
            self._taken.pop()
            if is_reached:
                self.put("stairs", (x, y), (dx, dy), width, run, 0.9)
                return

    def counter(self, kind: str, behind: str, longest: float) -> None:
        """With room to serve between it and what stands `behind` it on the wall, and one end open."""
        for width in (longest, longest - 1, 2):
            for (x, y), side in self.wall_places(width, 2.2, 0.3, is_central=False):
                (dx, dy), (ux, uy) = side.inwards, side.way
                hand = 1 if side.place_of((x, y))[0] < (side.low + side.high) / 2 else -1
                self.put(behind, (x - 0.85 * dx, y - 0.85 * dy), (dx, dy), width, 0.5, 0.75)
                self.put(kind, (x + 0.63 * dx, y + 0.63 * dy), (dx, dy), width, 0.94, 0.3)
                way_in = x - 0.2 * dx + hand * ux * (width + 0.7) / 2, y - 0.2 * dy + hand * uy * (width + 0.7) / 2
                self.keep_clear(box_bounds(way_in, (dx, dy), 0.7, 1.2))
                return
        if found := next(self.wall_places(1.8, 0.94, 0.3, is_central=True), None):
            self.put(kind, found[0], found[1].inwards, 1.8, 0.94, 0.3)

    def span(self, point: Point, axis: int) -> tuple[float, float]:
        """From wall to wall through a point."""
        low, high = [spot[axis] for _, spot in self.area.chord(point, axis)] or (point[axis], point[axis])
        return low + self._margin, high - self._margin
