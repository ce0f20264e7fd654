"""Where the map and its legend lie in a picture of the Plots style, on the map's paper."""

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from app.zones.export.request import LAND, MapExport
from engine.zones.grid.shape import Rectangle
from engine.zones.grid.zone_ids import land_bounds

_LETTERS_ACROSS = 48
# In letter heights.
_MARGIN, _ROW, _SWATCH, _WIDEST_LETTER = 1, 1.8, 1.2, 0.7


class LegendPlace(NamedTuple):
    name: str
    swatch: Rectangle
    words: Rectangle


@dataclass(frozen=True)
class PlotsLayout:
    body: Rectangle
    frame: Rectangle
    # One for each type, in their order.
    legend: tuple[LegendPlace, ...] = ()
    letters: float = 0

    @classmethod
    def of(cls, export: MapExport, *, has_legend: bool) -> "PlotsLayout":
        shape, names = export.zone_map.shape, list(export.zone_map.types_by_name())
        body = shape.bounds(land_bounds(export.zone_map.grid)) if export.crop == LAND else shape.extent
        if not has_legend or not names:
            return cls(body, body)
        size, room = body.width / _LETTERS_ACROSS, _LETTERS_ACROSS - 2 * _MARGIN
        pitch = min(room, _ROW + _WIDEST_LETTER * max(map(len, names)) + _MARGIN)
        columns, places = int(room // pitch), []
        for index, name in enumerate(names):
            row, column = divmod(index, columns)
            x, y = body.left + (_MARGIN + column * pitch) * size, body.bottom + (_MARGIN + row * _ROW) * size
            swatch = Rectangle(x, y, x + _SWATCH * size, y + _SWATCH * size)
            places.append(LegendPlace(name, swatch, swatch._replace(left=x + _ROW * size, right=x + pitch * size)))
        band = (_MARGIN + ceil(len(names) / columns) * _ROW + 0.4) * size
        return cls(body, body._replace(bottom=body.bottom + band), tuple(places), size)
