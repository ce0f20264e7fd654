"""What to export of a map, and how it should look."""

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from engine.errors import GroundplanError
from engine.text.phrases import counted
from engine.zones.shape import Shape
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


def png_size(shape: Shape, plot_pixels: int) -> tuple[int, int]:
    return ceil(shape.extent.width * plot_pixels), ceil(shape.extent.height * plot_pixels)


def most_plot_pixels(size: float) -> int:
    return floor(MAX_PNG_SIDE / size)


def png_plot_pixels(size: float, wanted: int | None) -> int:
    """The pixels a plot to use: those wanted if they fit, or a usual number for None.

    `size` is the `longest_side` of the map's shape.
    """
    if wanted is None:
        return min(_USUAL_PLOT_PIXELS, _USUAL_PNG_SIDE // floor(size))
    if not 0 < wanted <= (most := most_plot_pixels(size)):
        # As a fraction, since a number typed in a command can be too large for a float.
        side = ceil(wanted * Fraction(size))
        raise GroundplanError(
            f"At {counted(wanted, 'pixel')} a plot the picture’s longest side would be {side:,} pixels; it can be "
            f"1 to {MAX_PNG_SIDE:,}. The largest that works for this map is {most:,} pixels a plot."
        )
    return wanted
