"""What painting needs to know about a map, worked out once and off the GUI thread."""

import copy
from dataclasses import dataclass
from math import ceil

import numpy as np
from PySide6.QtGui import QBrush, QColor

from app.painting.legend import LegendEntry, swatch
from app.painting.text import is_dark
from app.zones.pictures.patterns import pattern_tile
from engine.text.phrases import counted
from engine.zones.grid.shape import Shape
from engine.zones.grid.zone_ids import ID_RANGE, Grid, central_plots, land_bounds
from engine.zones.zone_map import ZoneMap

BORDER_COLOUR = "#27303c"
BORDER_ON_DARK = "#d5dbe5"
# Below this lightness, a type's colour would swallow the usual border.
_DARK_LIGHTNESS = 80

# Zones to outline, by the outline's colour.
Outlined = tuple[tuple[str, frozenset[int]], ...]


@dataclass(frozen=True)
class PlotOptions:
    patterns: bool = False
    ids: bool = True
    borders: bool = True
    paper: str = "#ffffff"
    # Dots of the device for one pixel of an ordinary screen: it sizes lines and text.
    unit: float = 1
    # The side of a grain: the square of dots that gets one colour where plots are too small to draw.
    grain: int = 1
    # For a PDF or a printer, where text stays text. Elsewhere it is fitted to the pixels.
    is_paper: bool = False
    outlined: Outlined = ()

    def pattern_period(self, cell: float) -> int:
        return round(max(8 * self.unit, cell / ceil(cell / (20 * self.unit))))

    def border_width(self, cell: float) -> int:
        return max(1, round(min(cell / 8, 2 * self.unit)), round(cell / 16))

    def outline_width(self, cell: float) -> int:
        return self.border_width(cell) + round(2 * self.unit)

    def grid_line_width(self, cell: float) -> int:
        return max(1, round(self.unit / 2), round(cell / 80))

    def grid_line_colour(self, cell: float) -> QColor:
        if is_dark(self.paper):
            return QColor(128, 128, 128, 40)
        # Printed plots that are large enough to play on need lines that show from across a table.
        return QColor(0, 0, 0, 90 if self.is_paper and cell > 100 else 26)


class MapArt:
    def __init__(self, zone_map: ZoneMap) -> None:
        self.zone_map = zone_map
        self.shape = zone_map.shape
        self.grid: Grid = zone_map.grid
        self.zones = {zone.id: zone for zone in zone_map.zones}
        self.locked = zone_map.locked
        self.colours = [zone_type.colour for zone_type in zone_map.settings.types]
        places = {name: place for place, name in enumerate(zone_map.types_by_name(), 1)}
        # By zone ID: 1 for the first type, and 0 for no zone.
        self.type_numbers = np.zeros(ID_RANGE, np.uint8)
        self.type_numbers[list(self.zones)] = [places[zone.type] for zone in zone_map.zones]
        type_is_dark = np.array([False, *(QColor(colour).lightness() < _DARK_LIGHTNESS for colour in self.colours)])
        self.is_dark = type_is_dark[self.type_numbers]
        self.digits = len(str(max(self.zones, default=0)))
        self.land = land_bounds(self.grid)
        self.centres = central_plots(self.grid)
        # Rows of a zone's ID, its plots, and the x and y of its label in map coordinates.
        rows = [(zone.id, zone.plots, *self.shape.centre(self.centres[zone.id])) for zone in zone_map.zones]
        self.largest_first = np.array(sorted(rows, key=lambda row: -row[1]), float).reshape(-1, 4)

    def showing(self, grid: Grid, shape: Shape | None = None) -> "MapArt":
        """The same zones on another grid, such as one step of the map's growth."""
        other = copy.copy(self)
        other.grid, other.shape = grid, shape or self.shape
        return other

    def colour_of(self, zone_id: int) -> str:
        return self.colours[int(self.type_numbers[zone_id]) - 1]

    def brush(self, type_index: int, options: PlotOptions, cell: float) -> QBrush:
        colour = self.colours[type_index]
        return QBrush(
            pattern_tile(type_index, colour, options.pattern_period(cell)) if options.patterns else QColor(colour)
        )

    def legend(self, options: PlotOptions) -> list[LegendEntry]:
        return [
            LegendEntry(f"{name} ({counted(plots, 'plot')})", swatch(self.brush(index, options, 1)))
            for index, (name, plots) in enumerate(self.zone_map.type_totals().items())
        ]
