"""How a game is drawn. None of it decides a deal."""

from dataclasses import dataclass, field

# OUTLINES are the USA's. A board that is not the USA gets cards in their place.
# PLOTS needs no picture: each region is a hex or a square, which its border gives.
OUTLINES, PICTURE, ZONE_MAP, PLOTS, CARDS = DRAWINGS = ("outlines", "picture", "zone map", "plots", "cards")

# Across and down a picture, each from 0 to 1.
Spot = tuple[float, float]
Ring = tuple[Spot, ...]


@dataclass(frozen=True)
class GamePicture:
    """A PNG or JPEG file's bytes, and its size in pixels."""

    data: bytes = field(repr=False)
    width: int
    height: int


@dataclass(frozen=True)
class GameLook:
    """Each tuple of pairs is sorted, and stands for a dict. What has no entry gets a default."""

    drawing: str = OUTLINES
    group_colours: tuple[tuple[str, str], ...] = ()
    # By code: a region that shows in a colour of its own, whatever groups it counts in.
    region_colours: tuple[tuple[str, str], ...] = ()
    # For PICTURE and ZONE_MAP. A region with no spot gets a card below the picture.
    picture: GamePicture | None = None
    spots: tuple[tuple[str, Spot], ...] = ()
    # For ZONE_MAP: each region's border on the picture, filled by the even-odd rule.
    # For PLOTS: one ring each, with the same scale across and down.
    borders: tuple[tuple[str, tuple[Ring, ...]], ...] = field(default=(), repr=False)
    # The codes of a table's first rows. Tables tend to start in the north-west, so a network has these at its top left.
    top_left: tuple[str, ...] = field(default=(), compare=False)
