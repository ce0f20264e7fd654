"""The zone types that stand for players on a fair or symmetric board."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from engine.text.names import name_key
from engine.zones.looks import CASTLE, FIELDS, HOUSES, MARKET, OLD_TOWN, ROCK, WOODS, WORKSHOPS
from engine.zones.settings import ZoneType, spare_colour

# Each one's name, colour and look.
_PLAYERS = (
    ("Red", "#e5737a", HOUSES),
    ("Blue", "#5aa9e6", MARKET),
    ("Green", "#5cb868", WOODS),
    ("Yellow", "#f4dd58", FIELDS),
    ("Purple", "#a78bda", OLD_TOWN),
    ("Orange", "#f39638", WORKSHOPS),
    ("Pink", "#f2a7d0", CASTLE),
    ("Brown", "#b98b5e", ROCK),
)


def player_types(players: int, plots: int) -> tuple[ZoneType, ...]:
    return tuple(ZoneType(name, 1, 1, plots, plots, colour, look=look) for name, colour, look in _PLAYERS[:players])


def next_player(types: Sequence[ZoneType]) -> ZoneType:
    """One zone, with the sizes of the last type, and a name and a colour that no type has."""
    names, colours = {name_key(each.name) for each in types}, {each.colour.lower() for each in types}
    last = types[-1]
    numbered = (f"Player {number}" for number in count(len(types) + 1))
    name = next(name for name in numbered if name_key(name) not in names)
    added = ZoneType(name, 1, 1, last.zone_max_size, max(1, last.total_max_size), spare_colour(tuple(types)))
    for name, colour, look in _PLAYERS:
        if name_key(name) not in names and colour not in colours:
            return replace(added, name=name, colour=colour, look=look)
    return added
