"""Suggests a town's places, and names them with its main streets and its river."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import shapely

from engine.seeds import Stream
from engine.text.names import name_key
from engine.zones.drawing.geometry import Numbers, Points, flags, lengths, middles, spots
from engine.zones.naming.words import PLACE, draw_name
from engine.zones.town.lots import PLAZA
from engine.zones.town.shapes import TownShapes, path_lines
from engine.zones.town_model import (
    HALL,
    HOUSE,
    INN,
    KEEP,
    MILL,
    ROAD,
    SHOP,
    SMITHY,
    STREET,
    TEMPLE,
    WAREHOUSE,
    WORKSHOP,
    Town,
)

_LANDMARKS = (KEEP, TEMPLE, MILL)
_MOST_NAMED_STREETS, _SHORTEST_NAMED = 8, 6


def with_places(town: Town, seed: str, taken: set[str], heart: Points) -> Town:
    """Two or three in a hamlet, and about twenty in a city. Names that stand, or are `taken`, are not given again."""
    shapes, buildings = TownShapes(town), list(town.buildings)
    name_for = _namer(town, seed, taken)
    wanted = round(float(np.interp(len(buildings), (0, 3, 35, 300, 1100), (0, 1, 3, 10, 20))))
    for index, building in enumerate(buildings):
        if building.use in _LANDMARKS and not building.name:
            buildings[index] = replace(building, name=name_for(building.use))
    is_named = flags(bool(each.name) for each in buildings)
    apart = float(np.clip(len(buildings) ** 0.5 / 13, 0.6, 2.6))
    for use, badness in _wishes(shapes, heart) if len(buildings) else ():
        if is_named.sum() >= max(wanted, min(len(buildings), 1)) and any(each.use == INN for each in buildings):
            break
        nearest = lengths(shapes.doors[:, None] - shapes.doors[is_named]).min(axis=1, initial=np.inf)
        badness = badness + np.where(is_named, np.inf, 6 * (apart - nearest).clip(0))
        if np.isfinite(badness[index := int(badness.argmin())]):
            buildings[index], is_named[index] = replace(buildings[index], use=use, name=name_for(use)), True
    main = [
        each
        for each, line in zip(town.streets, shapes.street_lines, strict=True)
        if each.kind in (ROAD, STREET) and line.length > _SHORTEST_NAMED
    ]
    named = {each.id for each in sorted(main, key=lambda each: -each.width)[:_MOST_NAMED_STREETS]}
    streets = [
        replace(each, name=name_for(each.kind)) if each.id in named and not each.name else each for each in town.streets
    ]
    river = town.river and (town.river if town.river.name else replace(town.river, name=name_for("river")))
    return replace(town, buildings=tuple(buildings), streets=tuple(streets), river=river)


def with_landmarks_named(town: Town, since_id: int, seed: str, taken: set[str]) -> Town:
    """After an edit: a new keep, temple, mill or river gets its name."""
    name_for = _namer(town, f"{seed} {since_id}", taken)
    buildings = (
        replace(each, name=name_for(each.use))
        if each.id > since_id and each.use in _LANDMARKS and not each.name
        else each
        for each in town.buildings
    )
    river = town.river and (town.river if town.river.name else replace(town.river, name=name_for("river")))
    return replace(town, buildings=tuple(buildings), river=river)


def _namer(town: Town, seed: str, taken: set[str]) -> Callable[[str], str]:
    stream = Stream(seed, "places")
    given = [each.name for each in town.buildings] + [each.name for each in town.streets]
    keys = {name_key(name) for name in (*taken, *given) if name}

    def name_for(kind: str) -> str:
        name = next((name for _ in range(40) if name_key(name := draw_name(PLACE + kind, stream)) not in keys), "")
        keys.add(name_key(name))
        return name

    return name_for


def _wishes(shapes: TownShapes, heart: Points) -> Iterator[tuple[str, Numbers]]:
    """The places that a town would like, most wanted first: each a use, and how ill every building suits it."""
    town, doors = shapes.town, shapes.doors
    uses, small = np.array([each.use for each in town.buildings]), -5 * np.minimum(shapely.area(shapes.buildings), 0.55)
    is_ordinary = np.isin(uses, (HOUSE, SHOP, HALL, WORKSHOP)) & np.array(
        [each.roof != "castle" for each in town.buildings]
    )
    main = shapely.MultiLineString(
        list(shapes.street_lines[flags(each.kind in (ROAD, STREET) for each in town.streets)])
    )
    shapely.prepare(main)
    ordinary = np.where(is_ordinary, small + 2.5 * ~shapely.dwithin(main, spots(doors), 0.55), np.inf)
    plazas = list(middles(shapes.blocks[flags(block.form == PLAZA for block in town.blocks)])) or [heart]
    gates = list(middles(shapes.gate_lines))
    bridges = list(middles(path_lines([bridge.line for bridge in town.bridges])))
    # Points spread all over the town, each as far as can be from the earlier ones.
    quarters, gap = [], lengths(doors - plazas[0])
    for _ in range(12):
        quarters.append(doors[int(np.argsort(gap)[int(0.85 * len(gap))])])
        gap = np.minimum(gap, lengths(doors - quarters[-1]))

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
