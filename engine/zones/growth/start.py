"""What a growth loop starts from."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.zones.grid.shape import Steps
from engine.zones.grid.zone_ids import Grid


class Start(NamedTuple):
    # The shape's flat cells, with their wall and the germs. The loop grows the zones in them.
    cells: Grid
    strides: Sequence[int]
    # The germs' cells, and a place for each cell that the limits allow. The loop fills it as it takes them.
    order: Steps
    # For each germ: its zone's ID, its type's index, how many more plots it may take, and its stream's key.
    zones: Sequence[int]
    types: Sequence[int]
    rooms: Sequence[int]
    keys: Sequence[int]
    # What is left after the germs.
    type_room: Sequence[int]
    area_room: int
