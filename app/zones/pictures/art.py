"""What painting needs to know about a map, worked out once and off the GUI thread."""

import copy
from dataclasses import dataclass
from math import ceil

import numpy as np
from PySide6.QtGui import QBrush, QColor

from app.painting.legend import LegendEntry, swatch
from app.zones.pictures.patterns import pattern_tile
from engine.text.phrases import counted
from engine.zones.grids import ID_RANGE, Grid, central_plots, land_bounds
from engine.zones.zone_map import ZoneMap

BORDER_COLOUR = "#27303c"
BORDER_ON_DARK = "#d5dbe5"


@dataclass(frozen=True)
class Look:
    patterns: bool = False
    ids: bool = True
    borders: bool = True
    paper: str = "#ffffff"
    # Dots of the device for one pixel of an ordinary screen: it sizes lines and text.
    unit: float = 1
    # The finest detail worth working out, in dots.
    grain: int = 1
    # Paper keeps text as text, where a screen wants it fitted to its pixels.
    is_paper: bool = False
    # Zones to outline, by the outline's colour.
    marked: tuple[tuple[str, frozenset[int]], ...] = ()

    def pattern_period(self, cell: float) -> int:
        return round(max(8 * self.unit, cell / ceil(cell / (20 * self.unit))))


class MapArt:
    def __init__(self, zone_map: ZoneMap) -> None:
        self.zone_map = zone_map
        self.grid: Grid = zone_map.grid
        self.zones = {zone.id: zone for zone in zone_map.zones}
        self.locked = zone_map.locked
        self.colours = [zone_type.colour for zone_type in zone_map.settings.types]
        places = {name: place for place, name in enumerate(zone_map.types_by_name(), 1)}
        # By zone ID: 1 for the first type, and 0 for no zone.
        self.type_numbers = np.zeros(ID_RANGE, np.uint8)
        self.type_numbers[list(self.zones)] = [places[zone.type] for zone in zone_map.zones]
        self.is_dark = np.array([False, *(QColor(colour).lightness() < 80 for colour in self.colours)])[
            self.type_numbers
        ]
        self.digits = len(str(max(self.zones, default=0)))
        self.land = land_bounds(self.grid)
        self.centres = central_plots(self.grid)
        rows = [(zone.id, zone.plots, *self.centres[zone.id]) for zone in zone_map.zones]
        self.largest_first = np.array(sorted(rows, key=lambda row: -row[1]), np.intp).reshape(-1, 4)

    def showing(self, grid: Grid) -> "MapArt":
        """The same zones on another grid, such as a moment of the map's growth."""
        other = copy.copy(self)
        other.grid = grid
        return other

    def colour_of(self, zone_id: int) -> str:
        return self.colours[int(self.type_numbers[zone_id]) - 1]

    def brush(self, type_index: int, look: Look, cell: float) -> QBrush:
        colour = self.colours[type_index]
        return QBrush(pattern_tile(type_index, colour, look.pattern_period(cell)) if look.patterns else QColor(colour))

    def legend(self, look: Look) -> list[LegendEntry]:
        return [
            LegendEntry(f"{name} ({counted(plots, 'plot')})", swatch(self.brush(index, look, 1)))
            for index, (name, plots) in enumerate(self.zone_map.type_totals().items())
        ]
