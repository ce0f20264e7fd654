"""What virtual tabletops want of a picture, and how a map is laid on their grid."""

from dataclasses import dataclass, replace
from math import ceil, floor

from app.zones.export.request import MAX_PNG_SIDE, MapExport, most_plot_pixels, png_size
from engine.errors import GroundplanError
from engine.text.phrases import counted
from engine.zones.drawing import TOWN
from engine.zones.shape import Shape
from engine.zones.square_shape import SquareShape

_MOST_USUAL_SQUARES = 8


@dataclass(frozen=True)
class Tabletop:
    label: str
    square_pixels: int
    # A Town's plots span as many squares as keep the map itself within this many pixels a side.
    comfortable_side: int = 9000
    most_megabytes: int | None = None
    # Whether it reads the columns and rows from a name like town_64x64.png.
    reads_file_name: bool = False


TABLETOPS = {
    "roll20": Tabletop("Roll20", 70, 7000, most_megabytes=10),
    "foundry": Tabletop("Foundry", 100),
    "owlbear": Tabletop("Owlbear Rodeo", 70, reads_file_name=True),
}
UNIVERSAL = Tabletop("Universal VTT", 70)


@dataclass(frozen=True)
class TableGrid:
    shape: Shape  # with the margin
    squares: int  # across a plot. A hex is always one.
    square_pixels: int
    margin: int  # in plots, on each side of the map

    @property
    def is_square(self) -> bool:
        return isinstance(self.shape, SquareShape)

    @property
    def columns(self) -> int:
        return self.shape.width * self.squares

    @property
    def rows(self) -> int:
        return self.shape.height * self.squares

    @property
    def plot_pixels(self) -> int:
        return self.squares * self.square_pixels

    def __str__(self) -> str:
        pixels = counted(self.square_pixels, "pixel")
        cells = f"squares of {pixels}" if self.is_square else f"hexes of {pixels} from flat to flat"
        return f"{self.columns:,} × {self.rows:,} {cells}"


def table_grid(export: MapExport, tabletop: Tabletop) -> TableGrid:
    shape, options = export.zone_map.shape, export.options
    side, pixels, squares = shape.longest_side, options.square_pixels or tabletop.square_pixels, 1
    if isinstance(shape, SquareShape):
        if export.zone_map.drawing.style == TOWN:
            squares = min(max(floor(tabletop.comfortable_side / (side * pixels)), 1), _MOST_USUAL_SQUARES)
        squares = options.squares or squares
    margin = _margin(shape) if export.zone_map.drawing.style == TOWN else 0
    shape = replace(shape, width=shape.width + 2 * margin, height=shape.height + 2 * margin)
    side = shape.longest_side
    if pixels > (most := most_plot_pixels(side * squares)):
        if options.square_pixels or not most:
            raise _too_large(TableGrid(shape, squares, pixels, margin), most)
        pixels = max(1, floor(tabletop.comfortable_side / (side * squares)))
    return TableGrid(shape, squares, pixels, margin)


def _margin(shape: Shape) -> int:
    """A Town's trees, piers, wall and names reach past its plots. A grid of hexes repeats only after two rows."""
    side = max(shape.width, shape.height)
    plots = ceil(max(min(side / 16, 3), side / 20) + 0.5)  # a little more than on screen
    return plots if isinstance(shape, SquareShape) else plots + plots % 2


def name_ending(export: MapExport) -> str:
    """What the tabletop program looks for at the end of the file's name."""
    tabletop = TABLETOPS.get(export.options.tabletop or "")
    if tabletop and tabletop.reads_file_name and (grid := table_grid(export, tabletop)).is_square:
        return f"_{grid.columns}x{grid.rows}"
    return ""


def _too_large(grid: TableGrid, most: int) -> GroundplanError:
    mends = []
    if most:
        mends.append(f"at most {counted(most, 'pixel')} a {'square' if grid.is_square else 'hex'}")
    if grid.squares > 1:
        mends.append("fewer squares a plot")
    side = max(png_size(grid.shape, grid.plot_pixels))
    return GroundplanError(
        f"{grid} make a picture of {side:,} pixels a side; the limit is {MAX_PNG_SIDE:,}. Use {', or '.join(mends)}."
    )
