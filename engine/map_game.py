"""Makes a game of a zone map: either its zones are the regions, or each of its plots is one.

This is the one module that knows both halves of the engine.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
import shapely

from engine.errors import GroundplanError
from engine.progress import no_progress
from engine.text.names import squash
from engine.text.phrases import counted, cut_short
from engine.tokens.games.appearance import PLOTS, ZONE_MAP, GameLook, GamePicture, Ring, Spot
from engine.tokens.games.colour_words import GROUND_COLOURS
from engine.tokens.games.game import MAX_GROUPS, MAX_SPACES, Game, Region
from engine.tokens.games.naming import MAX_NAME_LENGTH
from engine.tokens.games.rules import EvenValues, InProportion
from engine.tokens.games.token_types import TOKEN_COLOURS, Noun, TokenType, Words
from engine.zones.drawing.district_layers import district_hubs, zone_shapes
from engine.zones.drawing.geometry import Points, Shapes
from engine.zones.drawing.themes import mixed
from engine.zones.grid.flat_hex_shape import FlatHexShape
from engine.zones.grid.hex_shape import HALF_SIDE, HexShape
from engine.zones.grid.shape import Plot, Point, Rectangle, Shape
from engine.zones.grid.square_shape import SquareShape
from engine.zones.settings import FOCUS, SCATTERED
from engine.zones.town.terrain import Terrain
from engine.zones.writing_rules import players_copy
from engine.zones.zone_map import ZoneMap

_ZONE, _ZONE_TYPE, _AREA = Noun("zone", "zones"), Noun("zone type", "zone types"), Noun("area", "areas")
# The counts are their shares of a board. They differ in lightness too, for eyes that cannot tell their hues apart.
_RESOURCES = (
    TokenType(Noun("meadow", "meadows"), "#b7d98b", "grass", 4, value=1, fills=True),
    TokenType(Noun("forest", "forests"), "#3d7a52", "tree", 3, value=2, fills=True),
    TokenType(Noun("field", "fields"), "#f6e3a1", "grain", 2, value=3, fills=True),
    TokenType(Noun("lake", "lakes"), "#7fb8e0", "waves", 2, value=4, fills=True),
    TokenType(Noun("mine", "mines"), "#5b5470", "gem", 1, value=6, fills=True),
)
_AREA_COLOURS = tuple(
    GROUND_COLOURS[name] for name in ("Red", "Blue", "Yellow", "Purple", "Orange", "Turquoise", "Pink", "Brown")
)
_TONES = (("#ffffff", 0.0), ("#ffffff", 0.35), ("#000000", 0.18), ("#ffffff", 0.6), ("#000000", 0.34))
# About a plot's centre, in map coordinates.
_POINTY = np.array([(0, -2), (0.5, -1), (0.5, 1), (0, 2), (-0.5, 1), (-0.5, -1)]) * (1, HALF_SIDE)
_CORNERS = {
    SquareShape.kind: np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]),
    HexShape.kind: _POINTY,
    FlatHexShape.kind: _POINTY[:, ::-1],
}

_MOST_SPACES_A_ZONE = 6
# More would hide the picture.
_ROOMY_SPACES, _USUAL_SPACES_A_ZONE = 80, 3
_SPACES_A_TOKEN = 6
_BORDER_DETAIL = 1 / 1500  # of the picture's side
_MOST_CORNERS = 20_000


class _Group(NamedTuple):
    name: str
    colour: str


@dataclass(frozen=True)
class Portrait:
    """A map as it was painted: the picture, the part of the map's paper that it shows, and a Town's terrain."""

    picture: GamePicture
    frame: Rectangle
    terrain: Terrain | None


def game_of(zone_map: ZoneMap) -> Game:
    """With its zones as the regions, and their types as the groups. `with_portrait` adds the picture.

    A game is passed around, so it holds no secrets.
    """
    zone_map = players_copy(zone_map)
    _check_size(zone_map)
    codes = [_code(zone.id) for zone in zone_map.zones]
    names = _fitting_names(_zone_names(zone_map), codes)
    has_players = is_for_players(zone_map)
    groups = _zones_as_groups(zone_map) if has_players else _types_as_groups(zone_map)
    spaces = [_MOST_SPACES_A_ZONE] * len(codes) if has_players else _spaces([zone.plots for zone in zone_map.zones])
    regions = (
        Region(code, name, own_spaces, (groups[zone.id].name,))
        for zone, code, name, own_spaces in zip(zone_map.zones, codes, names, spaces, strict=True)
    )
    count = 2 * len(codes) if has_players else max(1, sum(spaces) // _SPACES_A_TOKEN)
    pairs = ((_code(zone), _code(other)) for zone, others in zone_map.neighbours.items() for other in others)
    return Game(
        tuple(sorted(regions, key=lambda region: region.code)),
        zone_map.title,
        types=_treasures_and_monsters(count, sum(spaces)),
        words=Words(_ZONE, _AREA if has_players else _ZONE_TYPE),
        limit_codes=(),
        look=GameLook(group_colours=tuple(sorted(set(groups.values())))),
        neighbour_pairs=_each_once(pairs),
        rules=(InProportion(),) if has_players else (),
    )


def game_of_plots(zone_map: ZoneMap) -> Game:
    """With each plot of a zone as a region of one space, and the zones as the groups, or else their types."""
    zone_map = players_copy(zone_map)
    if (count := zone_map.used_plots) > MAX_SPACES:
        raise GroundplanError(
            f"This map has {counted(count, 'plot')} in its zones, and a board can have {MAX_SPACES:,} spaces. "
            "Make the map smaller, or deal to its zones."
        )
    _check_size(zone_map)
    has_few_zones, has_players = len(zone_map.zones) <= MAX_GROUPS, is_for_players(zone_map)
    groups = _zones_as_groups(zone_map) if has_few_zones else _types_as_groups(zone_map)
    plots = [(column, row) for row, column in np.argwhere(zone_map.grid).tolist()]
    codes = _plot_codes(plots)
    regions = [
        Region(code, code, 1, (groups[int(zone_map.grid[row, column])].name,))
        for code, (column, row) in zip(codes, plots, strict=True)
    ]
    sizes = Counter(region.groups for region in regions)
    # The usual profile gives each group about as many as the next, so the smallest sets the limit.
    even_room = len(sizes) * min(sizes.values())
    few = max(1, min(even_room // 2, count // (2 * _SPACES_A_TOKEN)))
    note = f"The map has more than {MAX_GROUPS} zones, so its zone types are the groups."
    return Game(
        tuple(sorted(regions, key=lambda region: region.code)),
        zone_map.title,
        notes=() if has_few_zones else (note,),
        types=_resources(len(sizes), min(sizes.values())) if has_players else _treasures_and_monsters(few, count),
        words=Words(
            Noun("plot", "plots") if zone_map.shape.kind == SquareShape.kind else Noun("hex", "hexes"),
            _AREA if has_players else _ZONE if has_few_zones else _ZONE_TYPE,
        ),
        limit_codes=(),
        look=GameLook(
            PLOTS,
            tuple(sorted(set(groups.values()))),
            borders=tuple(sorted(zip(codes, _plot_borders(zone_map.shape, plots), strict=True))),
        ),
        neighbour_pairs=_each_once((codes[first], codes[second]) for first, second in _touching_plots(zone_map)),
        rules=(InProportion(), EvenValues()) if has_players else (),
    )


def is_for_players(zone_map: ZoneMap) -> bool:
    """Whether its zones were grown as equal shares, and still are."""
    sizes = [zone.plots for zone in zone_map.zones]
    is_shared_out = zone_map.settings.layout not in (FOCUS, SCATTERED)
    return is_shared_out and 2 <= len(sizes) <= MAX_GROUPS and max(sizes) - min(sizes) <= 1


def _zone_names(zone_map: ZoneMap) -> list[str]:
    """A player's area is called Red if its type is, and not by the name that was suggested for the map."""
    names = zone_map.names
    if is_for_players(zone_map):
        zones_of = Counter(zone.type for zone in zone_map.zones)
        names = names | {zone.id: zone.type for zone in zone_map.zones if zones_of[zone.type] == 1}
        names |= zone_map.writing.names
    return [names[zone.id] for zone in zone_map.zones]


def _group_names(names: Iterable[str]) -> list[str]:
    # A plus joins groups wherever they are typed.
    return _fitting_names([name.replace("+", " and ") for name in names])


def _types_as_groups(zone_map: ZoneMap) -> dict[int, _Group]:
    """By zone ID."""
    totals = zone_map.type_totals()
    used = [zone_type for zone_type in zone_map.settings.types if totals[zone_type.name]]
    names = _group_names(zone_type.name for zone_type in used)
    groups = {each.name: _Group(name, each.colour) for each, name in zip(used, names, strict=True)}
    return {zone.id: groups[zone.type] for zone in zone_map.zones}


def _zones_as_groups(zone_map: ZoneMap) -> dict[int, _Group]:
    """By zone ID. Zones of one type get tones of its colour, but each player's area needs a colour of its own."""
    groups: dict[int, _Group] = {}
    types, has_players, earlier = zone_map.types_by_name(), is_for_players(zone_map), Counter[str]()
    spares = (colour for colour in _AREA_COLOURS if colour not in {each.colour for each in types.values()})
    for zone, name in zip(zone_map.zones, _group_names(_zone_names(zone_map)), strict=True):
        colour = mixed(types[zone.type].colour, *_TONES[earlier[zone.type] % len(_TONES)])
        if has_players and types[zone.type].colour in {group.colour for group in groups.values()}:
            colour = next(spares, colour)
        groups[zone.id] = _Group(name, colour)
        earlier[zone.type] += 1
    return groups


def _treasures_and_monsters(count: int, spaces: int) -> tuple[TokenType, ...]:
    return (
        TokenType(Noun("treasure", "treasures"), TOKEN_COLOURS[2], "chest", count),
        TokenType(Noun("monster", "monsters"), TOKEN_COLOURS[1], "skull", min(count, spaces - count)),
    )


def _resources(areas: int, plots: int) -> tuple[TokenType, ...]:
    """As many as fill so many areas of so many plots, with the same for each."""
    cycle = [index for turn in range(_RESOURCES[0].count) for index, each in enumerate(_RESOURCES) if each.count > turn]
    shares = Counter(cycle[plot % len(cycle)] for plot in range(plots))
    return tuple(replace(_RESOURCES[index], count=areas * share) for index, share in sorted(shares.items()))


def _each_once(pairs: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    return tuple(sorted({(min(pair), max(pair)) for pair in pairs}))


def _plot_codes(plots: Sequence[Plot]) -> list[str]:
    """As in a spreadsheet, such as C7. They start at the first column and row that are used, and sort by row."""
    left, top = map(min, zip(*plots, strict=True))
    digits = len(str(max(row for _, row in plots) - top + 1))

    def letters(column: int) -> str:
        return (letters(column // 26 - 1) if column >= 26 else "") + ascii_uppercase[column % 26]

    return [f"{letters(column - left)}{row - top + 1:0{digits}}" for column, row in plots]


def _touching_plots(zone_map: ZoneMap) -> Iterator[tuple[int, int]]:
    """The pairs that share an edge, by their places among the used plots in reading order."""
    numbers = zone_map.shape.empty_grid()
    numbers[zone_map.grid != 0] = np.arange(1, zone_map.used_plots + 1)
    for beyond in zone_map.shape.edge_neighbours(numbers):
        is_pair = (numbers != 0) & (beyond != 0)
        yield from zip((numbers[is_pair] - 1).tolist(), (beyond[is_pair] - 1).tolist(), strict=True)


def _plot_borders(shape: Shape, plots: Sequence[Plot]) -> list[tuple[Ring, ...]]:
    """Within a square of 1."""
    corners = np.array([shape.centre(plot) for plot in plots])[:, None] + _CORNERS[shape.kind]
    corners -= corners.min(axis=(0, 1))
    return [(tuple(map(tuple, ring)),) for ring in (corners / corners.max()).round(6).tolist()]


def with_portrait(game: Game, zone_map: ZoneMap, portrait: Portrait) -> Game:
    frame = portrait.frame

    def on_picture(point: Sequence[float]) -> Spot:
        across, down = (point[0] - frame.left) / frame.width, (point[1] - frame.top) / frame.height
        return round(min(1.0, max(0.0, across)), 4), round(min(1.0, max(0.0, down)), 4)

    hubs, outlines = _geography(zone_map, portrait)
    detail = max(frame.width, frame.height) * _BORDER_DETAIL
    while True:
        borders: dict[str, tuple[Ring, ...]] = {
            _code(zone): tuple(tuple(map(on_picture, ring)) for ring in _simplified(rings, frame, detail))
            for zone, rings in outlines.items()
        }
        if sum(len(ring) for rings in borders.values() for ring in rings) <= _MOST_CORNERS:
            break
        detail *= 2
    look = replace(
        game.look,
        drawing=ZONE_MAP,
        picture=portrait.picture,
        spots=tuple(sorted((_code(zone), on_picture(hub)) for zone, hub in hubs.items())),
        borders=tuple(sorted((code, rings) for code, rings in borders.items() if rings)),
    )
    return replace(game, look=look)


def _check_size(zone_map: ZoneMap) -> None:
    zones, types = len(zone_map.zones), len({zone.type for zone in zone_map.zones})
    if not zones:
        raise GroundplanError("This map has no zones to deal tokens to. Generate or paint some first.")
    if zones > MAX_SPACES:
        raise GroundplanError(
            f"This map has {counted(zones, 'zone')}, and a board can have {MAX_SPACES:,}. Merge some, or grow fewer."
        )
    if types > MAX_GROUPS:
        raise GroundplanError(
            f"This map has zones of {types} types, and a board can have {MAX_GROUPS}. Give some zones another type."
        )


def _code(zone_id: int) -> str:
    return f"Z{zone_id}"


def _fitting_names(names: Sequence[str], codes: Sequence[str] = ()) -> list[str]:
    """A game's names are shorter than a map's. Their letters and digits must differ from any other's name or code."""
    owners = {squash(code): place for place, code in enumerate(codes)}
    fitting = []
    for place, given in enumerate(names):
        spaced = " ".join(given.split())
        name, number = cut_short(spaced, MAX_NAME_LENGTH), 1
        while not squash(name) or owners.get(squash(name), place) != place:
            number += 1
            name = f"{cut_short(spaced, MAX_NAME_LENGTH - 4)} {number}"
        owners[squash(name)] = place
        fitting.append(name)
    return fitting


def _spaces(plots: Sequence[int]) -> list[int]:
    """In step with each zone's area, so that tokens spread evenly over the land. Every zone has at least one."""
    wanted = min(_ROOMY_SPACES, _USUAL_SPACES_A_ZONE * len(plots))
    spaces = [min(_MOST_SPACES_A_ZONE, max(1, round(wanted * size / sum(plots)))) for size in plots]
    return spaces if sum(spaces) <= MAX_SPACES else [1] * len(plots)


def _geography(zone_map: ZoneMap, portrait: Portrait) -> tuple[Mapping[int, Point], dict[int, list[Points]]]:
    """Each zone's middle and its rings, on paper. A town bends the map, and its zones with it."""
    if terrain := portrait.terrain:
        outlines = {zone: terrain.zone_outline(frozenset([zone])) for zone in list(terrain.hubs)[:MAX_SPACES]}
        rings = {zone: [ring * terrain.scale for ring in _rings_of(parts)] for zone, parts in outlines.items()}
        return terrain.hubs_on_paper(), rings
    shapes = zone_shapes(zone_map, portrait.frame, no_progress)
    return district_hubs(shapes), {zone: _rings_of(parts) for zone, parts in shapes.items()}


def _rings_of(parts: Shapes) -> list[Points]:
    return [shapely.get_coordinates(ring) for ring in shapely.get_rings(parts)]


def _simplified(rings: Iterable[Points], frame: Rectangle, detail: float) -> list[list[list[float]]]:
    """What lies beyond the frame runs along it. Without the rings that shrink to nothing."""
    lines = (shapely.LineString(ring.clip(frame[:2], frame[2:])) for ring in rings)
    corners = (shapely.get_coordinates(line.simplify(detail, preserve_topology=False)).tolist() for line in lines)
    return [ring for ring in corners if len(ring) > 3]
