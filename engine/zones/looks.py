"""What a zone type looks like in a drawn town."""

from engine.zones.settings import ZoneType

HOUSES, MARKET, WOODS, FIELDS, WATER, WORKSHOPS, ROCK, PLAIN = LOOKS = (
    "houses",
    "market",
    "woods",
    "fields",
    "water",
    "workshops",
    "rock",
    "plain",
)
BUILT = (HOUSES, MARKET, WORKSHOPS)

_USUAL = {"nature": WOODS, "urban": HOUSES, "commercial": MARKET}


def look_of(zone_type: ZoneType) -> str:
    name = zone_type.name.casefold()
    return name if name in LOOKS else _USUAL.get(name, PLAIN)
