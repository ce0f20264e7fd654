"""Suggests a town's places, and names them with its main streets and its river."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from math import dist

import numpy as np
import shapely

from engine.seeds import Stream
from engine.text.names import name_key
from engine.zones.drawing.geometry import Numbers, Points, flags, lengths, middles
from engine.zones.drawing.line_index import LineIndex
from engine.zones.looks import CASTLE
from engine.zones.looks import TEMPLE as TEMPLE_LOOK
from engine.zones.naming.name_set import NameSet
from engine.zones.naming.set_file import PLACE, RIVER
from engine.zones.naming.sites import DISTRICT
from engine.zones.town.lots import PLAZA
from engine.zones.town.shapes import TownShapes, path_lines
from engine.zones.town_model import (
    CAFE,
    FLATS,
    HALL,
    HOSPITAL,
    HOTEL,
    HOUSE,
    INN,
    KEEP,
    MILL,
    OFFICE,
    ROAD,
    SCHOOL,
    SHOP,
    SMITHY,
    STATION,
    STREET,
    TEMPLE,
    WAREHOUSE,
    WORKSHOP,
    Building,
    Street,
    Town,
)
from engine.zones.zone_map import ZoneMap

_LANDMARKS = (KEEP, TEMPLE, MILL)
_MODERN_LANDMARKS = (*_LANDMARKS, HALL, SCHOOL, HOSPITAL)
_MOST_NAMED_STREETS, _MOST_IN_A_CITY, _SHORTEST_NAMED = 8, 28, 6
# The zone of a landmark is looked for in a patch of this many plots across.
_NEARBY = 7


def with_places(town: Town, name_set: NameSet, seed: str, taken: set[str], heart: Points) -> Town:
    """Two or three in a hamlet, and about twenty in a city. Names that stand, or are `taken`, are not given again."""
    name_for = _namer(town, name_set, seed, taken)
    town = _with_landmarks_named(town, 0, name_for)
    shapes = TownShapes(town)
    return replace(town, buildings=_with_trades(shapes, heart, name_for), streets=_named_streets(shapes, name_for))


def with_landmarks_named(town: Town, since_id: int, name_set: NameSet, seed: str, taken: set[str]) -> Town:
    """After an edit: a new keep, temple, mill or river gets its name."""
    return _with_landmarks_named(town, since_id, _namer(town, name_set, f"{seed} {since_id}", taken))


def rebuilt_landmarks(old: Town, town: Town) -> dict[int, Building]:
    """For the ID of a landmark that an edit has built, the nearest one of its use that the same edit took away."""
    standing, uses = {each.id for each in town.buildings}, _landmark_uses(town)
    gone = [each for each in old.buildings if each.use in uses and each.id not in standing]
    new = [each for each in town.buildings if each.use in uses and each.id > old.last_id and not each.name]
    pairs = sorted(product(gone, new), key=lambda pair: dist(pair[0].door, pair[1].door))
    found: dict[int, Building] = {}
    for before, after in pairs:
        if before.use == after.use and after.id not in found and before not in found.values():
            found[after.id] = before
    return found


def renamed(town: Town, name_set: NameSet, taken: set[str]) -> Town:
    """Each building, street and river that has a name gets one from this set, unless the set has none left."""
    name_for = _namer(without_names(town), name_set, town.seed, taken)
    return _with_names_replaced(town, lambda kind, old: name_for(kind) or old)


def with_zones_names(town: Town, zone_map: ZoneMap, since_id: int = 0) -> Town:
    """The one temple or keep of a small zone takes that zone's name, since two names for one thing would clash."""
    # A modern castle is a civic quarter, whose name is never that of a building.
    looks = {TEMPLE: TEMPLE_LOOK} if town.is_modern else {TEMPLE: TEMPLE_LOOK, KEEP: CASTLE}
    landmarks: dict[int, list[Building]] = {}
    for building in town.buildings:
        if building.use in looks and building.name:
            landmarks.setdefault(_zone_near(zone_map, town, building, looks[building.use]), []).append(building)
    names = {
        first.id: zone_map.names[zone]
        for zone, (first, *others) in landmarks.items()
        if zone and not others and first.id > since_id
        if DISTRICT not in zone_map.sites[zone].facts and zone not in zone_map.writing.hidden_names
    }
    buildings = tuple(replace(each, name=names[each.id]) if each.id in names else each for each in town.buildings)
    return replace(town, buildings=buildings) if names else town


def _zone_near(zone_map: ZoneMap, town: Town, building: Building, look: str) -> int:
    """The nearest zone of this look, or 0. Blocks follow the streets, so a building may stand a little outside it."""
    shape, looks = zone_map.shape, zone_map.zone_looks()
    x, y = (np.reshape(building.parts[0], (-1, 2)).mean(axis=0) * town.scale).tolist()
    plots = sorted(shape.patch(shape.plot_at((x, y)), _NEARBY), key=lambda plot: dist(shape.centre(plot), (x, y)))
    zones = (int(zone_map.grid[row, column]) for column, row in plots)
    return next((zone for zone in zones if looks.get(zone) == look), 0)


def without_names(town: Town) -> Town:
    return _with_names_replaced(town, lambda *_: "")


def _with_names_replaced(town: Town, new_name: Callable[[str, str], str]) -> Town:
    """`new_name` takes the kind of thing and its old name."""
    return replace(
        town,
        buildings=tuple(
            replace(each, name=new_name(each.use, each.name)) if each.name else each for each in town.buildings
        ),
        streets=tuple(
            replace(each, name=new_name(ROAD if each.kind == ROAD else STREET, each.name)) if each.name else each
            for each in town.streets
        ),
        river=town.river and replace(town.river, name=new_name(RIVER, town.river.name)),
    )


def _landmark_uses(town: Town) -> tuple[str, ...]:
    return _MODERN_LANDMARKS if town.is_modern else _LANDMARKS


def _with_landmarks_named(town: Town, since_id: int, name_for: Callable[[str], str]) -> Town:
    buildings = list(town.buildings)
    for index, each in enumerate(buildings):
        if each.use in _landmark_uses(town) and each.id > since_id and not each.name:
            buildings[index] = replace(each, name=name_for(each.use))
    river = replace(town.river, name=name_for(RIVER)) if town.river and not town.river.name else town.river
    return replace(town, buildings=tuple(buildings), river=river)


def _with_trades(shapes: TownShapes, heart: Points, name_for: Callable[[str], str]) -> tuple[Building, ...]:
    """The buildings, with some made inns, shops and so on. Even the smallest town gets its inn."""
    if not (buildings := list(shapes.town.buildings)):
        return ()
    wanted = round(float(np.interp(len(buildings), (3, 35, 300, 1100), (1, 3, 10, 20))))
    apart = float(np.clip(len(buildings) ** 0.5 / 13, 0.6, 2.6))
    is_named, has_inn = flags(each.name for each in buildings), any(each.use == INN for each in buildings)
    nearest = lengths(shapes.doors[:, None] - shapes.doors[is_named]).min(axis=1, initial=np.inf)
    for use, badness in (_modern_wishes if shapes.town.is_modern else _wishes)(shapes, heart):
        if has_inn and is_named.sum() >= wanted:
            break
        badness = badness + np.where(is_named, np.inf, 6 * (apart - nearest).clip(0))
        if np.isfinite(badness[index := int(badness.argmin())]):
            buildings[index] = replace(buildings[index], use=use, name=name_for(use))
            is_named[index], has_inn = True, has_inn or use == INN
            nearest = np.minimum(nearest, lengths(shapes.doors - shapes.doors[index]))
    return tuple(buildings)


def _named_streets(shapes: TownShapes, name_for: Callable[[str], str]) -> tuple[Street, ...]:
    streets = list(shapes.town.streets)
    main = np.flatnonzero(shapes.streets_of(ROAD, STREET) & (shapely.length(shapes.street_lines) > _SHORTEST_NAMED))
    most = _MOST_IN_A_CITY if shapes.town.is_modern else _MOST_NAMED_STREETS
    for index in main[np.argsort(-shapes.street_widths[main], kind="stable")][:most]:
        streets[index] = replace(streets[index], name=streets[index].name or name_for(streets[index].kind))
    return tuple(streets)


def _namer(town: Town, name_set: NameSet, seed: str, taken: set[str]) -> Callable[[str], str]:
    stream = Stream(seed, "places")
    given = [each.name for each in town.buildings] + [each.name for each in town.streets]
    keys = {name_key(name) for name in (*taken, *given) if name}

    def name_for(kind: str) -> str:
        name = name_set.draw_free(PLACE + kind, stream, keys)
        keys.add(name_key(name))
        return name

    return name_for


def _wishes(shapes: TownShapes, heart: Points) -> Iterator[tuple[str, Numbers]]:
    """The places that a town would like, most wanted first: each a use, and how ill every building suits it."""
    town, doors = shapes.town, shapes.doors
    uses, small = np.array([each.use for each in town.buildings]), -5 * np.minimum(shapely.area(shapes.buildings), 0.55)
    is_ordinary = np.isin(uses, (HOUSE, SHOP, HALL, WORKSHOP)) & flags(each.roof != CASTLE for each in town.buildings)
    is_main = shapes.streets_of(ROAD, STREET)
    is_on_main_street = LineIndex(shapes.street_lines[is_main], shapes.street_widths[is_main]).is_near(doors, 0.3)
    ordinary = np.where(is_ordinary, small + 2.5 * ~is_on_main_street, np.inf)
    plazas = list(middles(shapes.blocks[flags(block.form == PLAZA for block in town.blocks)])) or [heart]
    gates = list(middles(shapes.gate_lines))
    bridges = list(middles(path_lines([bridge.line for bridge in town.bridges])))
    quarters = _spread_out(doors, plazas[0])

    def near(point: Points) -> Numbers:
        return ordinary + lengths(doors - point) / 2

    def on(use: str, point: Points) -> Numbers:
        return np.where(uses == use, small + lengths(doors - point) / 8, np.inf)

    inns = [*gates[:1], *bridges[:1], *gates[1:3], *quarters[::3]]
    yield INN, near(plazas[0])
    yield SMITHY, near(gates[-1] if gates else quarters[1])
    yield SHOP, near(plazas[0])
    yield HALL, near(plazas[0]) + np.where(uses == HALL, -3, 0) + small
    for number in range(10):
        yield INN, near(inns[number % len(inns)]) + (np.inf if number > 4 else 0)
        yield WAREHOUSE, on(WAREHOUSE, heart) + (np.inf if number > 1 else 0)
        yield SHOP, near([*plazas, *quarters[2:]][number % (len(plazas) + 10)])
        if number == 2:
            yield SMITHY, near(quarters[4])


def _modern_wishes(shapes: TownShapes, heart: Points) -> Iterator[tuple[str, Numbers]]:
    """As `_wishes`. A place goes in a building of its kind if there is one near."""
    uses, sizes = np.array([each.use for each in shapes.town.buildings]), np.minimum(shapely.area(shapes.buildings), 1)
    quarters = _spread_out(shapes.doors, heart)

    def near(point: Points, *liked: str, or_any: bool = True) -> Numbers:
        unliked = np.where(np.isin(uses, (HOUSE, FLATS, SHOP)) & or_any, 3, np.inf)
        found: Numbers = np.where(np.isin(uses, liked), 0, unliked) + lengths(shapes.doors - point) / 2 - 2 * sizes
        return found

    yield INN, near(quarters[0] / 4 + 3 * heart / 4, SHOP)
    yield SHOP, near(heart, SHOP)
    yield CAFE, near(quarters[1], SHOP)
    yield STATION, near(heart, SHOP, FLATS, or_any=False)
    yield HOTEL, near(heart, OFFICE, FLATS, or_any=False)
    yield OFFICE, near(heart, OFFICE, or_any=False)
    yield WAREHOUSE, near(heart, WAREHOUSE, or_any=False)
    for point, use in zip(quarters[2:], (INN, SHOP, FLATS, CAFE, STATION, HOTEL, INN, OFFICE, SHOP, CAFE), strict=True):
        yield use, near(point, use if use in (FLATS, OFFICE) else SHOP, or_any=use in (INN, SHOP, CAFE))


def _spread_out(doors: Points, first: Points) -> list[Points]:
    """Twelve doors all over the town, each about as far as can be from the earlier ones."""
    found, gap = [], lengths(doors - first)
    for _ in range(12):
        found.append(doors[int(np.argsort(gap)[int(0.85 * len(gap))])])
        gap = np.minimum(gap, lengths(doors - found[-1]))
    return found
