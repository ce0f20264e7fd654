"""Every look, in the order in which they claim cells and are drawn."""

from engine.zones.town.districts.castle import Castle
from engine.zones.town.districts.desert import Desert
from engine.zones.town.districts.district import District
from engine.zones.town.districts.fields import Fields
from engine.zones.town.districts.hills import Hills
from engine.zones.town.districts.houses import Houses
from engine.zones.town.districts.market import Market
from engine.zones.town.districts.marsh import Marsh
from engine.zones.town.districts.modern import castle, fields, houses, market, old_town, temple, woods, workshops
from engine.zones.town.districts.mountains import Mountains
from engine.zones.town.districts.old_town import OldTown
from engine.zones.town.districts.plain import Plain
from engine.zones.town.districts.rock import Rock
from engine.zones.town.districts.temple import Temple
from engine.zones.town.districts.water import Water
from engine.zones.town.districts.woods import Woods
from engine.zones.town.districts.workshops import Workshops
from engine.zones.town_model import Town

DISTRICTS: dict[str, District] = {
    each.look: each()
    for each in (
        Plain,
        Desert,
        Marsh,
        Hills,
        Rock,
        Mountains,
        Woods,
        Fields,
        Castle,
        Temple,
        Houses,
        OldTown,
        Workshops,
        Market,
        Water,
    )
}
# A modern town has these in place of the others of their looks.
_MODERN = (
    fields.Fields,
    woods.Woods,
    castle.Castle,
    temple.Temple,
    houses.Houses,
    old_town.OldTown,
    workshops.Workshops,
    market.Market,
)
_MODERN_DISTRICTS = DISTRICTS | {each.look: each() for each in _MODERN}


def districts_of(town: Town) -> dict[str, District]:
    return _MODERN_DISTRICTS if town.is_modern else DISTRICTS
