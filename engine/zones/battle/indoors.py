"""Draws buildings with their roofs off.

Points are complex numbers here, so that one product turns and scales a whole symbol.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from engine.zones.battle.frame import SQUARE
from engine.zones.battle.furnisher import FLAT
from engine.zones.battle.interior_model import Furnishing, Interior, Opening, Room, WallSegment
from engine.zones.battle.marks import numbered
from engine.zones.battle.modern_symbols import MODERN_SYMBOLS
from engine.zones.battle.site import brightness
from engine.zones.battle.symbols import CLOTH, FINE, LINE, SYMBOLS, Coat, Pen
from engine.zones.drawing.geometry import Numbers, Points
from engine.zones.drawing.scene import Discs, Figure, Fill, Polygons
from engine.zones.drawing.themes import Theme, mixed
from engine.zones.grid.zone_ids import Indices
from engine.zones.town.shapes import ring_polygons
from engine.zones.town.view import AWAY_FROM_SUN

Spots = NDArray[np.complex128]
Palette = dict[str, str]

# For each kind of floor, in squares: the width of a course, and the length of a board or stone in it.
_COURSES = {"boards": (0.25, 2.6), "flags": (0.5, 0.8), "tiles": (1.0, 1.0), "earth": (0.5, 0.7)}
_CLOTHS = 4
_OAK = "#b98d5a"
_SHADE = complex(*AWAY_FROM_SUN) * SQUARE


def interior_figures(interiors: Sequence[Interior], theme: Theme) -> list[Figure]:
    """From the floors up, in the town's units."""
    if not interiors:
        return []
    palette = _palette(theme)
    things = [(thing, each.id) for each in interiors for thing in each.furnishings]
    return [
        *_floors(interiors, palette),
        *_furniture([each for each in things if each[0].kind in FLAT], palette, has_shadows=False),
        *_firelight(interiors, palette),
        *_furniture([each for each in things if each[0].kind not in FLAT], palette, has_shadows=True),
        *_pillars(interiors, palette),
        *_walls(interiors, palette),
        *_windows([window for each in interiors for window in each.windows], palette),
        *_doors([door for each in interiors for door in each.doors], palette),
    ]


def outdoor_figures(things: Sequence[Furnishing], theme: Theme) -> Iterator[Figure]:
    """Furnishings that stand in the open, in the town's units."""
    return _furniture([(each, 0) for each in things], _palette(theme), has_shadows=True)


def _palette(theme: Theme) -> Palette:
    """Mixed from the town's colours, so that a new theme needs none of its own."""
    ink, paper = sorted((theme.ink, theme.halo), key=brightness)
    timber, stone, awnings = theme.timber, theme.stone, theme.roofs.get("stalls", [theme.marker])
    water = theme.shallows[-1]
    # A printer's theme has timber the colour of the paper, and its floors stay white.
    is_line_art = timber == paper
    if is_night := ink != theme.ink:  # At night the rooms are lit.
        stone, water = mixed(stone, paper, 0.5), mixed(water, paper, 0.55)
    if not is_line_art:  # A modern theme's timber is grey.
        timber = mixed(timber, _OAK, 0.6)
    gold = paper if is_line_art else mixed("#e8b53a", timber, 0.25)
    palette = {
        "ink": ink,
        "shadow": theme.shadow,
        "wall": ink if is_line_art else mixed(stone, ink, 0.4 if is_night else 0.68),
        "wood": mixed(timber, paper, 0.08),
        "dark wood": mixed(timber, ink, 0.14 if is_line_art else 0.3),
        "grain": mixed(timber, ink, 0.42),
        "stone": mixed(stone, ink, 0.16),
        "pale stone": mixed(stone, paper, 0.55),
        "iron": mixed(stone, ink, 0.62),
        "soot": mixed(stone, ink, 0.86),
        "linen": paper,
        "sacking": mixed(timber, paper, 0.55),
        "straw": mixed(gold, paper, 0.4),
        "gold": gold,
        "red": mixed(theme.marker, paper, 0.6 if is_line_art else 0.12),
        "fire": paper if is_line_art else mixed(theme.marker, "#ff8a2a", 0.7),
        "flame": paper if is_line_art else "#ffe58a",
        "leaf": theme.crowns[-1],
        "water": water,
        "glass": paper if is_line_art else mixed(water, paper, 0.25),
        "boards": mixed(timber, paper, 0.56),
        "flags": mixed(stone, paper, 0.1),
        "tiles": mixed(stone, paper, 0.55),
        "earth": mixed(mixed(timber, stone, 0.55), paper, 0.15),
        "plain": mixed(stone, paper, 0.35),
        # Empty for a printer, which then gets no shading at all.
        "worn": "" if is_line_art else mixed(timber, ink, 0.4),
    }
    for number in range(_CLOTHS):
        cloth = mixed(awnings[number % len(awnings)], timber, 0.3)
        palette[f"{CLOTH} {number}"] = mixed(cloth, paper, 0.65 if is_line_art else 0.12)
    for number in range(4):
        palette[f"step {number}"] = mixed(mixed(timber, paper, 0.35), ink, 0.14 * number)
    return palette


def _spots(points: Any) -> Spots:
    return np.array(points, float).reshape(-1, 2).view(complex)[:, 0]


def _points(spots: Spots) -> Points:
    return np.ascontiguousarray(spots)[..., None].view(float)


def _bars(starts: Spots, ends: Spots, width: float | Numbers) -> Points:
    """The corners of a box along each line."""
    aside = 0.5j * width * (ends - starts) / np.abs(ends - starts)
    return _points(np.stack([starts - aside, ends - aside, ends + aside, starts + aside], axis=1))


def _runs(firsts: Numbers, lasts: Numbers) -> tuple[Indices, Numbers]:
    """Every whole number from each first to before its last, and the index of the pair that it comes from."""
    owners, numbers = numbered(np.maximum(lasts - firsts, 0).astype(int))
    return owners, firsts[owners] + numbers


def _noise(*numbers: Any) -> Numbers:
    """From 0 to 1, and the same for the same whole numbers."""
    key: Any = np.uint64(0)
    for each in numbers:
        key = (key ^ np.asarray(each).astype(np.int64).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
        key ^= key >> np.uint64(29)
    return np.asarray(key % np.uint64(1024) / 1024)


def _floors(interiors: Sequence[Interior], palette: Palette) -> Iterator[Figure]:
    by_floor = defaultdict[str, list[tuple[Room, Interior]]](list)
    for interior in interiors:
        for room in interior.rooms:
            by_floor[room.floor].append((room, interior))
    for floor, rooms in sorted(by_floor.items()):
        yield Fill(ring_polygons([room.outline for room, _ in rooms]), palette[floor])
        if floor in _COURSES:
            yield from _pattern(floor, rooms, palette)


def _pattern(floor: str, rooms: list[tuple[Room, Interior]], palette: Palette) -> Iterator[Figure]:
    """Boards or stones in courses, for all rooms at once. In a room's own space, a course along x is 1 wide."""
    pitch, length = _COURSES[floor]
    ids, origins = np.array([each.id for _, each in rooms]), _spots([each.origin for _, each in rooms])
    scales = _spots([each.way for _, each in rooms]) * SQUARE * pitch * np.where(ids % 2, 1j, 1)
    owners = np.repeat(np.arange(len(rooms)), [len(room.outline) for room, _ in rooms])
    starts = _spots([point for room, _ in rooms for point in room.outline])
    ends = _spots([point for room, _ in rooms for point in (*room.outline[1:], room.outline[0])])
    starts, ends = ((each - origins[owners]) / scales[owners] for each in (starts, ends))

    # Where each side crosses the middle of each course. Sorted, these pair up into the stretches that lie inside.
    sides, rows = _runs(*np.ceil(np.sort([starts.imag, ends.imag], axis=0) - 0.5001))
    slopes = (ends - starts).real[sides] / (ends - starts).imag[sides]
    xs = starts.real[sides] + (rows + 0.5 - starts.imag[sides]) * slopes
    order = np.lexsort((xs, rows, owners[sides]))
    # A slanting wall cuts a course short at one of its edges.
    xs, slack = xs[order], np.abs(slopes[order]) / 2
    lefts, rights, rows, owners = xs[::2], xs[1::2], rows[order][::2], owners[sides][order][::2]
    edge_lefts, edge_rights = lefts - slopes[order][::2] / 2, rights - slopes[order][1::2] / 2
    is_straight = np.maximum(slack[::2], slack[1::2]) < 4
    lefts, rights = lefts + slack[::2], rights - slack[1::2]

    def placed(owner: Indices, x: Numbers, y: Numbers) -> Spots:
        found: Spots = origins[owner] + scales[owner] * (x + 1j * y)
        return found

    step = length / pitch
    shifts = np.zeros(len(rows)) if floor == "tiles" else step * (0.4 * rows + 0.25 * _noise(ids[owners], rows))
    courses, numbers = _runs(np.floor((lefts - shifts) / step), np.ceil((rights - shifts) / step))
    owner, row, x = owners[courses], rows[courses], numbers * step + shifts[courses]
    luck, is_whole = _noise(ids[owner], row, numbers), x > lefts[courses]
    if floor == "earth":
        grit = placed(owner, x + luck, row + 0.2 + 0.6 * (luck * 37 % 1))[is_whole & (x + 1 < rights[courses])]
        yield Discs(np.column_stack([_points(grit), np.full(len(grit), 0.022 * SQUARE)]), palette["ink"], 0.25)
        return
    low, high = np.maximum(x, lefts[courses]), np.minimum(x + step, rights[courses])
    # The last course may reach past a thin wall, so it is left plain.
    is_inner = (high > low + 0.01) & (np.diff(rows, prepend=np.nan, append=np.nan) <= 1)[1:][courses]
    shades = [((row + numbers) % 2 == 0, 0.13)] if floor == "tiles" else [(luck < 0.22, 0.12), (luck > 0.72, 0.06)]
    for is_chosen, opacity in shades if palette["worn"] else ():
        chosen = np.flatnonzero(is_chosen & is_inner)
        first, last = (placed(owner[chosen], each[chosen], row[chosen] + 0.5) for each in (low, high))
        yield Polygons(_bars(first, last, pitch * SQUARE), palette["worn"], opacity)
    is_seam = is_straight & (edge_rights > edge_lefts + 0.01)
    seams = _bars(placed(owners, edge_lefts, rows)[is_seam], placed(owners, edge_rights, rows)[is_seam], FINE * SQUARE)
    joints = _bars(placed(owner, x, row)[is_whole], placed(owner, x, row + 1)[is_whole], FINE * SQUARE)
    # Two to a figure, since Qt is many times slower to fill long shapes that lie side by side in one path.
    for corners in (joints, *(seams[first : first + 2] for first in range(0, len(seams), 2))):
        yield Polygons(corners, palette["ink"], 0.2)


def _firelight(interiors: Sequence[Interior], palette: Palette) -> Iterator[Figure]:
    """A glow on the floor before each hearth."""
    fires = [thing for each in interiors for thing in each.furnishings if thing.kind in ("hearth", "forge")]
    if fires and palette["worn"]:
        centres, facings = _spots([each.centre for each in fires]), _spots([each.facing for each in fires])
        angles = np.pi * np.linspace(-0.5, 0.5, 13)
        arc = (np.cos(angles) + 0.8j * np.sin(angles)) * SQUARE
        for radius in (1.05, 0.85, 0.65):
            yield Polygons(_points(centres[:, None] + facings[:, None] * arc * radius), palette["fire"], 0.08)


@lru_cache(maxsize=512)
def _symbol(kind: str, width: float, depth: float) -> dict[Coat, Spots]:
    """For each coat, a row of corners for each shape."""
    pen = Pen(width, depth)
    (SYMBOLS.get(kind) or MODERN_SYMBOLS[kind])(pen)
    return {coat: np.array(shapes) for coat, shapes in pen.shapes.items()}


def _furniture(things: list[tuple[Furnishing, int]], palette: Palette, *, has_shadows: bool) -> Iterator[Figure]:
    alike = defaultdict[tuple[str, float, float], list[tuple[complex, complex, int]]](list)
    for (kind, centre, facing, width, depth), owner in things:
        size = round(width / SQUARE, 2), round(depth / SQUARE, 2)
        alike[kind, *size].append((complex(*centre), -1j * SQUARE * complex(*facing), owner % _CLOTHS))
    coats = defaultdict[Coat, list[Spots]](list)
    for key, stances in alike.items():
        centres, turns, cloths = np.array(stances).T[..., None, None]
        for coat, shapes in _symbol(*key).items():
            corners = centres + turns * shapes
            if coat.colour != CLOTH:
                coats[coat].append(corners.reshape(-1, coat.corner_count))
                continue
            for cloth in {each[2] for each in stances}:
                own = corners[cloths[:, 0, 0] == cloth].reshape(-1, coat.corner_count)
                coats[Coat(coat.level, f"{CLOTH} {cloth}", coat.corner_count)].append(own)
    joined = [(coat, np.concatenate(coats[coat])) for coat in sorted(coats)]
    for coat, corners in joined if has_shadows and palette["worn"] else ():
        if coat.colour == "ink" and coat.level <= 3:
            yield Polygons(_points(corners + 0.06 * _SHADE), palette["shadow"], 0.16)
    for coat, corners in joined:
        yield Polygons(_points(corners), palette[coat.colour])


def _pillars(interiors: Sequence[Interior], palette: Palette) -> Iterator[Figure]:
    if pillars := [pillar for each in interiors for pillar in each.pillars]:
        centres, radii = _spots([each.centre for each in pillars]), np.array([each.radius for each in pillars])
        rim = np.exp(2j * np.pi * np.arange(24) / 24)
        rims = centres[:, None] + radii[:, None] * rim
        yield Polygons(_points(rims + 0.14 * _SHADE), palette["shadow"], 0.2)
        for share, colour in ((1, "ink"), (0.9, "stone"), (0.72, "ink"), (0.63, "wall")):
            yield Polygons(_points(centres[:, None] + share * radii[:, None] * rim), palette[colour])


def _ends(things: Sequence[WallSegment | Opening]) -> tuple[Spots, Spots, Numbers]:
    """Their starts, ends and thicknesses."""
    starts, ends = _spots([each.start for each in things]), _spots([each.end for each in things])
    return starts, ends, np.array([each.thickness for each in things])


def _walls(interiors: Sequence[Interior], palette: Palette) -> Iterator[Figure]:
    """All outlines lie under all fillings, so walls that touch become one. Doors and windows are painted over them."""
    rings = shapely.get_exterior_ring(ring_polygons([each.outline for each in interiors]))
    halves = np.array([each.doors[0].thickness / 2 for each in interiors])
    starts, ends, widths = _ends([wall for each in interiors for wall in each.walls if not wall.is_outer])
    # Longer at both ends, to fill the corner where two of them meet.
    reach = (ends - starts) / np.abs(ends - starts) * widths / 2

    def band(growth: float, colour: str, opacity: float = 1) -> Iterator[Figure]:
        outer = shapely.buffer(rings, halves + growth * SQUARE, join_style="mitre", mitre_limit=2)
        # Qt fills them far faster one by one. Shadows stay one figure, so that they are no darker where they overlap.
        yield from (Fill(each, palette[colour], opacity) for each in (outer[:, None] if opacity == 1 else [outer]))
        ahead = reach * (1 + 2 * min(growth, 0) * SQUARE / widths)
        yield Polygons(_bars(starts - ahead, ends + ahead, widths + 2 * growth * SQUARE), palette[colour], opacity)

    if palette["worn"]:
        yield from band(0.09, "shadow", 0.13)
    yield from band(0, "ink")
    if palette["wall"] != palette["ink"]:
        yield from band(-1.2 * LINE, "wall")


def _windows(windows: list[Opening], palette: Palette) -> Iterator[Figure]:
    starts, ends, widths = _ends(windows)
    edge = (ends - starts) / np.abs(ends - starts) * LINE * SQUARE
    yield Polygons(_bars(starts - edge, ends + edge, widths), palette["ink"])
    yield Polygons(_bars(starts, ends, widths - 1.5 * LINE * SQUARE), palette["pale stone"])
    yield Polygons(_bars(starts, ends, 0.11 * SQUARE), palette["ink"])
    yield Polygons(_bars(starts, ends, 0.075 * SQUARE), palette["glass"])


def _doors(doors: list[Opening], palette: Palette) -> Iterator[Figure]:
    """Shut, between two posts. A wide one has two leaves."""
    starts, ends, widths = _ends(doors)
    ways = (ends - starts) / np.abs(ends - starts) * SQUARE
    yield Polygons(_bars(starts, ends, widths + 0.02 * SQUARE), palette["pale stone"])
    is_double, middles = np.abs(ends - starts) > 1.5 * SQUARE, (starts + ends) / 2
    hinges, latches = np.concatenate([starts, ends[is_double]]), np.where(is_double, middles, ends)
    latches, swings = np.concatenate([latches, middles[is_double]]), np.concatenate([ways, -ways[is_double]])
    yield Polygons(_bars(hinges, latches, 0.17 * SQUARE), palette["ink"])
    yield Polygons(_bars(hinges + LINE * swings, latches - LINE * swings, (0.17 - 2 * LINE) * SQUARE), palette["wood"])
    handles = latches - 0.2 * swings
    yield Polygons(_bars(handles - 0.13j * swings, handles + 0.13j * swings, 0.05 * SQUARE), palette["ink"])
    posts, outwards = np.concatenate([starts, ends]), np.concatenate([-ways, ways])
    yield Polygons(_bars(posts, posts + 0.11 * outwards, np.tile(widths, 2) + 0.1 * SQUARE), palette["ink"])
