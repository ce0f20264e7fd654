"""A tiny town with one of everything, made by hand so that no test waits for the builder."""

from dataclasses import replace

from engine import MapSettings, generate_map
from engine.zones.appearance import Drawing, Marker, Place, Writing
from engine.zones.town_model import Block, Bridge, Building, Gate, River, Street, Town, Wall


def _box(x, y, side):
    return tuple(map(float, (x, y, x + side, y, x + side, y + side, x, y + side)))


SMALL_TOWN = Town(
    "español",
    1,
    (-4.0, -4.0, 12.0, 12.0),
    False,
    ((_box(-4, -4, 16), _box(9, 9, 2)),),
    River((0.0, -4.0, 0.0, 4.0, 0.5, 12.0), (1.0, 1.1, 1.2), "River Lune", 1),
    wall_rings=(_box(1, 1, 6),),
    is_edited=True,
    last_id=1,
).adding(
    walls=[Wall(_box(1, 1, 6), (1.0, 1.0))],
    gates=[Gate((6.9, 1.7, 7.1, 2.3))],
    streets=[Street("road", 0.5, (-4.0, 2.0, 4.125, 2.0, 12.0, 2.0), "High Street", is_drawn=True)],
    bridges=[Bridge((-0.6, 2.0, 0.6, 2.0), 0.5)],
    blocks=[Block("old town", "terraces", _box(2, 2, 4))],
    buildings=[
        Building("inn", (_box(2, 3, 1), _box(2.5, 3.5, 1)), (2.5, 3.0), "houses", 12, "The Green Ox ☃"),
        Building("barn", (_box(4, 3, 0.5),), (4.25, 3.0), "houses", 0, "Tithe Barn"),
        Building("house", (_box(5, 3, 0.5),), (5.25, 3.0), "houses"),
    ],
)
HIGH_STREET, BARN = 4, 8

TOWN_MAP = replace(
    generate_map(MapSettings(8), "español"),
    town=SMALL_TOWN,
    drawing=Drawing("town", has_wall=True, has_river=True, in_feet=True),
    writing=Writing(
        markers=(Marker("Old well", (1.0, 2.0), note="A ghoul", use="tower", wants_house=True),),
        hidden_names=frozenset([2]),
        places={BARN: Place("The Drowned Piñata", "inn", "A cult’s\ncellar")},
        street_names={1: "Styx"},
    ),
)


def written(**changes):
    return replace(TOWN_MAP, writing=replace(TOWN_MAP.writing, **changes))
