"""What to export of a map, and how it should look."""

from dataclasses import dataclass

from engine.errors import GroundplanError
from engine.text.phrases import counted
from engine.zones.zone_map import ZoneMap

MAX_PNG_SIDE = 16_384
MIN_PLOT_MM = 2
MAX_PLOT_MM = 150
_USUAL_PLOT_PIXELS = 24
_USUAL_PNG_SIDE = 4096


@dataclass(frozen=True)
class MapOptions:
    patterns: bool = False
    ids: bool = True
    plot_pixels: int | None = None
    paper: str | None = None
    # None fits the map on one page.
    plot_mm: float | None = None


@dataclass(frozen=True)
class MapExport:
    zone_map: ZoneMap
    name: str = ""
    options: MapOptions = MapOptions()


def png_plot_pixels(size: int, wanted: int | None) -> int:
    """The pixels a plot to use: those wanted if they fit, or a usual number for None.

    `size` is the `longest_side` of the map's shape.
    """
    if wanted is None:
        return min(_USUAL_PLOT_PIXELS, _USUAL_PNG_SIDE // size)
    if not 0 < wanted * size <= MAX_PNG_SIDE:
        raise GroundplanError(
            f"At {counted(wanted, 'pixel')} a plot the picture would be {wanted * size:,} pixels a side; it can be "
            f"1 to {MAX_PNG_SIDE:,}. The largest that works for this map is {MAX_PNG_SIDE // size:,} pixels a plot."
        )
    return wanted
