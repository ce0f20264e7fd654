"""What to export of a map, and how it should look."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import ceil, floor
from pathlib import Path

from engine.errors import GroundplanError
from engine.text.phrases import counted
from engine.zones.appearance import LEGEND, PLOTS, REALM, SEA, TOWN
from engine.zones.battle.frame import BattleFrame
from engine.zones.battle.saved import name_for
from engine.zones.grid.shape import Point, Shape
from engine.zones.grid.square_shape import SquareShape
from engine.zones.writing_rules import players_copy
from engine.zones.zone_map import ZoneMap

MIN_PNG_SIDE, MAX_PNG_SIDE = 16, 16_384
MIN_PLOT_MM = 2
MAX_PLOT_MM = 150
MIN_TILE_PIXELS, USUAL_TILE_PIXELS, MAX_TILE_PIXELS = 8, 32, 512
MAX_SQUARES = 32
INCH_MM = 25.4

USUAL_PIXELS, LARGE_PIXELS = 2400, 4000

LAND, WHOLE = "land", "whole"
HANDOUT, GAME_MASTER = "handout", "game-master"


class TooLargeError(GroundplanError):
    def __init__(self, message: str, most: int) -> None:
        super().__init__(message)
        # The most pixels a plot that would work.
        self.most = most


@dataclass(frozen=True)
class MapOptions:
    """None leaves a choice to the map, its style and the format."""

    patterns: bool = False
    ids: bool = True
    plot_pixels: int | None = None
    paper: str | None = None
    # None fits the map on one page.
    plot_mm: float | None = None
    grid_lines: bool | None = None
    legend: bool | None = None
    background: bool = True
    # False leaves off every marker and place.
    markers: bool = True
    # True adds the secret markers and places and, where the format can hold them, the notes, seed and library name.
    secrets: bool = False
    crop: str | None = None
    # The longest side of a PNG.
    pixels: int | None = None
    # In the window, a PNG of plots has a margin, and a small map gets large plots. A command's is the bare grid.
    is_from_window: bool = False
    # Whom a PDF is for. With None, it has the seed and the statistics.
    edition: str | None = None
    # The program that a PNG is for, the squares of its grid across one plot, and the pixels across one of those.
    tabletop: str | None = None
    squares: int | None = None
    square_pixels: int | None = None
    tile_pixels: int | None = None
    # Pairs of a type's name and its picture.
    tile_images: tuple[tuple[str, Path], ...] = ()
    # With this, the picture is a battle map of that part of the town, and `plot_mm` is the size of its squares.
    area: BattleFrame | None = None
    roofs: bool = False


@dataclass(frozen=True)
class MapExport:
    """A format draws `zone_map` and `name`, which are fit for players unless secrets were asked for."""

    full_map: ZoneMap
    library_name: str = ""
    options: MapOptions = MapOptions()

    @cached_property
    def zone_map(self) -> ZoneMap:
        return self.complete_map if self.options.secrets else players_copy(self.complete_map)

    @cached_property
    def complete_map(self) -> ZoneMap:
        """A Town gets its town here if it has none yet, and so before any secret is taken out."""
        if self.full_map.drawing.style != TOWN:
            return self.full_map
        from engine.zones.editing.town import with_town  # It is slow to import, and Plots does without it.

        return with_town(self.full_map)

    @property
    def name(self) -> str:
        return self.library_name if self.options.secrets else ""

    def with_secrets(self) -> "MapExport":
        return replace(self, options=replace(self.options, secrets=True))

    @property
    def are_pages_private(self) -> bool:
        """True of the game master's key and the page with statistics. Players see tiled pages, which have none."""
        if self.options.area:
            return False
        return self.options.edition == GAME_MASTER or not (self.options.edition or self.options.plot_mm)

    @property
    def is_plots(self) -> bool:
        return self.full_map.drawing.style == PLOTS

    @property
    def is_realm(self) -> bool:
        return self.full_map.drawing.style == REALM

    @property
    def play_shape(self) -> Shape:
        """The grid that the picture lies on: the squares of a battle map, or else the plots."""
        area = self.options.area
        return SquareShape(area.columns, area.rows) if area else self.full_map.shape

    @property
    def title(self) -> str:
        if area := self.options.area:  # A typed name may give a secret away, so the players' copy has none.
            return f"{name_for(self.zone_map, area)}, {self.zone_map.title}"
        name = self.name if self.is_plots and not self.options.edition else ""
        return name or self.zone_map.title

    @property
    def crop(self) -> str:
        return self.options.crop or (WHOLE if self.is_plots else LAND)

    @property
    def has_grid_lines(self) -> bool:
        usual = self.is_plots or bool(self.options.area) or self.full_map.drawing.has_grid
        return usual if self.options.grid_lines is None else self.options.grid_lines

    @property
    def can_be_clear(self) -> bool:
        return self.full_map.drawing.style not in (TOWN, REALM) or self.full_map.drawing.surround == SEA

    @property
    def is_clear(self) -> bool:
        return self.can_be_clear and not self.options.background

    def zone_at(self, spot: Point) -> int:
        """Its ID, or 0 for an empty plot and off the map."""
        shape = self.zone_map.shape
        column, row = plot = shape.plot_at(spot)
        return int(self.zone_map.grid[row, column]) if shape.contains(plot) else 0

    def has_legend(self, *, is_page: bool = False) -> bool:
        if self.options.legend is not None:
            return self.options.legend
        if self.is_realm and self.options.edition:
            return True
        return is_page if self.is_plots else LEGEND in self.full_map.drawing.extras


def png_size(shape: Shape, plot_pixels: int) -> tuple[int, int]:
    return ceil(shape.extent.width * plot_pixels), ceil(shape.extent.height * plot_pixels)


def most_plot_pixels(size: float) -> int:
    return floor(MAX_PNG_SIDE / size)


def check_plot_pixels(size: float, wanted: int | None) -> None:
    """Refuses a PNG that would be too large. `size` is the picture's longest side, in plots."""
    if wanted is not None and not 0 < wanted <= (most := most_plot_pixels(size)):
        # As a fraction, since a number typed in a command can be too large for a float.
        side = ceil(wanted * Fraction(size))
        raise TooLargeError(
            f"At {counted(wanted, 'pixel')} a plot the picture’s longest side would be {side:,} pixels; it can be "
            f"1 to {MAX_PNG_SIDE:,}. The largest that works for this map is {most:,} pixels a plot.",
            most,
        )
