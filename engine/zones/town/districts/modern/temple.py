"""A church on its lawn, among homes. A town with no temple zone gets one all the same."""

from collections.abc import Sequence
from typing import ClassVar

from engine.zones import town_model
from engine.zones.looks import TEMPLE
from engine.zones.town.districts.modern.castle import Castle
from engine.zones.town.districts.modern.roofs import FLATS_ROOF
from engine.zones.town.districts.temple import CHAPELS, GREAT_TEMPLES
from engine.zones.town.lots import Design, Front, Parcel
from engine.zones.town.rows import Row

CHURCHES = (*GREAT_TEMPLES[:2], *CHAPELS[:2])


class Temple(Castle):
    look = roof = TEMPLE
    landmarks: ClassVar[dict[str, tuple[Sequence[Design], float, float]]] = {town_model.TEMPLE: (CHURCHES, 60, 900)}

    def row(self, parcel: Parcel, front: Front) -> Row:
        return Row(0.9, 0.56, town_model.FLATS, FLATS_ROOF)
