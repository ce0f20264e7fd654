"""What virtual tabletops want of a picture, and how a map is laid on their grid."""

from dataclasses import dataclass, replace
from math import ceil, floor, sqrt

from app.zones.export.request import MAX_PNG_SIDE, MapExport, most_plot_pixels, png_size
from engine.errors import GroundplanError
from engine.text.phrases import counted
from engine.zones.appearance import METRES_A_PLOT, TOWN, Drawing
from engine.zones.battle.frame import METRES_A_SQUARE
from engine.zones.grid.flat_hex_shape import FlatHexShape
from engine.zones.grid.shape import Shape
from engine.zones.grid.square_shape import SquareShape

_MOST_USUAL_SQUARES = 8
_METRES_A_FOOT = 0.3048
_BATTLE_PIXELS = 100
# What Owlbear Rodeo always takes, and the squares a side that it can read from a name like town_64x64.png.
_OWLBEAR_SIDE, _OWLBEAR_PIXELS = 8192, 67_000_000
_NAMED_SQUARES = range(11, 200)


@dataclass(frozen=True)
class Tabletop:
    label: str
    square_pixels: int
    # A Town's plots span as many squares as keep the map itself within this many pixels a side.
    comfortable_side: int = 9000
    fewest_square_pixels: int = 1
    most_megabytes: int | None = None
    # Its own words for a grid of pointy-topped hexes, and of flat-topped ones.
    hex_grids: tuple[str, str] = ("hexes with a point at the top", "hexes with a flat top")
    # What goes wrong if Owlbear Rodeo is given too large a picture. Empty if the file is not for that program.
    owlbear_risk: str = ""


ROLL20 = Tabletop("Roll20", 70, 5600, most_megabytes=10)
FOUNDRY = Tabletop(
    "Foundry", 100, fewest_square_pixels=20, hex_grids=("“Hexagonal Rows – Even”", "“Hexagonal Columns – Even”")
)
OWLBEAR = Tabletop("Owlbear Rodeo", 70, owlbear_risk="Owlbear Rodeo may not take so large a picture")
TABLETOPS = {"roll20": ROLL20, "foundry": FOUNDRY, "owlbear": OWLBEAR}
UNIVERSAL = Tabletop(
    "Universal VTT", 70, owlbear_risk="Owlbear Rodeo’s importer would shrink so large a picture, but not its walls"
)
# A battle map lies on its grid even as a plain picture.
ANY_PROGRAM = Tabletop("A picture", _BATTLE_PIXELS)


@dataclass(frozen=True)
class TableGrid:
    shape: Shape  # with the margin
    squares: int  # across a plot. A hex is always one.
    square_pixels: int
    margin: int  # in plots, on each side of the map
    # Of a Realm, whose plots are not a town's.
    drawing: Drawing | None = None
    # Whether the shape's plots are the squares of a battle map.
    is_battle_map: bool = False

    @property
    def is_square(self) -> bool:
        return isinstance(self.shape, SquareShape)

    @property
    def cell(self) -> str:
        return "square" if self.is_square else "hex"

    @property
    def columns(self) -> int:
        return self.shape.width * self.squares

    @property
    def rows(self) -> int:
        return self.shape.height * self.squares

    @property
    def plot_pixels(self) -> int:
        return self.squares * self.square_pixels

    @property
    def scale(self) -> str:
        if self.is_battle_map:  # Games round it to 5 feet.
            return f"A square is {METRES_A_SQUARE} m (5 feet) across."
        if self.drawing:
            length, unit = self.drawing.plot_length / self.squares, self.drawing.length_unit
            return f"A {self.cell} is {length:.4g} {unit}{'s' * (length != 1)} across."
        metres = METRES_A_PLOT / self.squares
        return f"A {self.cell} is {metres:.3g} m ({metres / _METRES_A_FOOT:.2g} feet) across."

    def __str__(self) -> str:
        pixels = counted(self.square_pixels, "pixel")
        cells = f"squares of {pixels}" if self.is_square else f"hexes of {pixels} from flat to flat"
        return f"{self.columns:,} × {self.rows:,} {cells}"


def tabletop_of(export: MapExport) -> Tabletop | None:
    """The program on whose grid a PNG lies, if it lies on one."""
    return TABLETOPS.get(export.options.tabletop or "", ANY_PROGRAM if export.options.area else None)


def table_grid(export: MapExport, tabletop: Tabletop) -> TableGrid:
    """Pixels that the user has not chosen are the program's usual ones, or as many as keep within its limits."""
    options, grid = export.options, _wanted_grid(export, tabletop)
    pixels = grid.square_pixels
    side, fewest = grid.shape.longest_side * grid.squares, tabletop.fewest_square_pixels
    most = most_plot_pixels(side)
    if not options.square_pixels:
        if tabletop.owlbear_risk:
            pixels = min(pixels, most := _most_for_owlbear(grid))
        elif pixels > most:
            pixels = floor(tabletop.comfortable_side / side)
        grid = replace(grid, square_pixels=max(pixels, fewest))
    if grid.square_pixels < fewest:
        raise GroundplanError(f"{tabletop.label} needs at least {fewest} pixels a {grid.cell}. Use that many, or more.")
    if grid.square_pixels > most:
        raise _too_large(grid, tabletop, most)
    return grid


def _wanted_grid(export: MapExport, tabletop: Tabletop) -> TableGrid:
    """Before any limit."""
    shape, options, is_town = export.play_shape, export.options, export.full_map.drawing.style == TOWN
    if options.area:  # Foundry's importer of Universal VTT always takes 100 pixels.
        usual = _BATTLE_PIXELS if tabletop is UNIVERSAL else tabletop.square_pixels
        return TableGrid(shape, 1, options.square_pixels or usual, 0, is_battle_map=True)
    pixels, squares = options.square_pixels or tabletop.square_pixels, 1
    if isinstance(shape, SquareShape):
        if is_town:
            squares = min(max(floor(tabletop.comfortable_side / (shape.longest_side * pixels)), 1), _MOST_USUAL_SQUARES)
        squares = options.squares or squares
    margin = _margin(shape) if is_town else 0
    realm = export.full_map.drawing if export.is_realm else None
    return TableGrid(_widened(shape, margin), squares, pixels, margin, realm)


def _margin(shape: Shape) -> int:
    """A Town's trees, piers, wall and names reach past its plots. A grid of hexes repeats only after two rows."""
    side = max(shape.width, shape.height)
    room = max(min(side / 16, 3), side / 20) + 0.5  # a little more than on screen
    if isinstance(shape, SquareShape):
        return ceil(room)
    rows = ceil(room + 1)  # They lie closer together than squares.
    return rows + rows % 2


def _widened(shape: Shape, margin: int) -> Shape:
    return replace(shape, width=shape.width + 2 * margin, height=shape.height + 2 * margin)


def _most_for_owlbear(grid: TableGrid) -> int:
    """The most pixels a square that Owlbear Rodeo always takes."""
    width, height = (side * grid.squares for side in grid.shape.extent[2:])
    return floor(min(_OWLBEAR_SIDE / max(width, height), sqrt(_OWLBEAR_PIXELS / (ceil(width) * ceil(height)))))


def _too_large(grid: TableGrid, tabletop: Tabletop, most: int) -> GroundplanError:
    fewest, side = tabletop.fewest_square_pixels, max(png_size(grid.shape, grid.plot_pixels))
    limit = _OWLBEAR_SIDE if side <= MAX_PNG_SIDE else MAX_PNG_SIDE
    cause = f"{grid} make a picture of {side:,} pixels a side; the limit is {limit:,}."
    if most >= fewest:
        advice = f"Use at most {counted(most, 'pixel')} a {grid.cell}"
        return GroundplanError(f"{cause} {advice}{', or fewer squares a plot' if grid.squares > 1 else ''}.")
    if fewest > 1:
        cause = f"{tabletop.label} needs at least {fewest} pixels a {grid.cell}. {cause}"
    if most_plot_pixels(grid.shape.longest_side) >= fewest:
        return GroundplanError(f"{cause} Use fewer squares a plot.")
    across = MAX_PNG_SIDE // fewest - 1
    plots = across - 2 * _margin(replace(grid.shape, width=across, height=across)) if grid.margin else across
    return GroundplanError(f"{cause} Use a map of up to {plots:,} plots a side, or export a plain picture.")


def grid_advice(grid: TableGrid, tabletop: Tabletop) -> str:
    """What to set in the program, besides the columns, rows and pixels."""
    advice = [grid.scale]
    if not grid.is_square:
        advice.append(f"Set the grid type to {tabletop.hex_grids[isinstance(grid.shape, FlatHexShape)]}.")
    if tabletop is ROLL20 and grid.square_pixels not in (70, 140):
        advice.append("Roll20’s own grid has 70 pixels, so stretch the picture over it.")
    return " ".join(advice)


def size_warning(grid: TableGrid, tabletop: Tabletop) -> str:
    """For pixels that the user chose. It is not a refusal, as they may suit another program or a paid account."""
    if not tabletop.owlbear_risk or grid.square_pixels <= (most := _most_for_owlbear(grid)):
        return ""
    advice = f"at most {counted(most, 'pixel')} a {grid.cell}" if most else "fewer squares a plot"
    return f"{tabletop.owlbear_risk}. For that program, use {advice}."


def name_ending(export: MapExport) -> str:
    """What Owlbear Rodeo looks for at the end of the file's name."""
    if TABLETOPS.get(export.options.tabletop or "") is not OWLBEAR:
        return ""
    grid = table_grid(export, OWLBEAR)
    is_read = grid.is_square and grid.columns in _NAMED_SQUARES and grid.rows in _NAMED_SQUARES
    return f"_{grid.columns}x{grid.rows}" if is_read else ""
