"""Makes a game of a zone map: its zones are the regions, and its types the groups.

This is the one module that knows both halves of the engine.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import shapely

from engine.errors import GroundplanError
from engine.progress import no_progress
from engine.text.names import squash
from engine.text.phrases import counted, cut_short
from engine.tokens.games.appearance import ZONE_MAP, GameLook, GamePicture, Ring, Spot
from engine.tokens.games.game import MAX_GROUPS, MAX_SPACES, Game, Region
from engine.tokens.games.naming import MAX_NAME_LENGTH
from engine.tokens.games.token_types import TOKEN_COLOURS, Noun, TokenType, Words
from engine.zones.drawing.district_layers import district_hubs, zone_shapes
from engine.zones.drawing.geometry import Points, Shapes
from engine.zones.grid.shape import Point, Rectangle
from engine.zones.town.terrain import Terrain
from engine.zones.writing_rules import players_copy
from engine.zones.zone_map import ZoneMap

WORDS = Words(Noun("zone", "zones"), Noun("zone type", "zone types"))

_MOST_SPACES_A_ZONE = 6
# More would hide the picture.
_ROOMY_SPACES, _USUAL_SPACES_A_ZONE = 80, 3
_SPACES_A_TOKEN = 6
_BORDER_DETAIL = 1 / 1500  # of the picture's side
_MOST_CORNERS = 20_000


@dataclass(frozen=True)
class Portrait:
    """A map as it was painted: the picture, the part of the map's paper that it shows, and a Town's terrain."""

    picture: GamePicture
    frame: Rectangle
    terrain: Terrain | None


def game_of(zone_map: ZoneMap) -> Game:
    """Without its picture, which `with_portrait` adds. A game is passed around, so it holds no secrets."""
    zone_map = players_copy(zone_map)
    _check_size(zone_map)
    codes = [_code(zone.id) for zone in zone_map.zones]
    names = _fitting_names([zone_map.names[zone.id] for zone in zone_map.zones], codes)
    totals = zone_map.type_totals()
    used = [zone_type for zone_type in zone_map.settings.types if totals[zone_type.name]]
    # A plus joins groups wherever they are typed.
    group_names = _fitting_names([zone_type.name.replace("+", " and ") for zone_type in used])
    groups = {zone_type.name: name for zone_type, name in zip(used, group_names, strict=True)}
    spaces = _spaces([zone.plots for zone in zone_map.zones])
    regions = (
        Region(code, name, own_spaces, (groups[zone.type],))
        for zone, code, name, own_spaces in zip(zone_map.zones, codes, names, spaces, strict=True)
    )
    count = max(1, sum(spaces) // _SPACES_A_TOKEN)
    types = (
        TokenType(Noun("treasure", "treasures"), TOKEN_COLOURS[2], "chest", count),
        TokenType(Noun("monster", "monsters"), TOKEN_COLOURS[1], "skull", min(count, sum(spaces) - count)),
    )
    return Game(
        tuple(sorted(regions, key=lambda region: region.code)),
        zone_map.title,
        types=types,
        words=WORDS,
        limit_codes=(),
        look=GameLook(group_colours=tuple(sorted((groups[zone_type.name], zone_type.colour) for zone_type in used))),
    )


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
            f"This map has {counted(zones, 'zone')}, and a board can have {MAX_SPACES}. Merge some, or grow fewer."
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
