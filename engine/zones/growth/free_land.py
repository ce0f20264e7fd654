"""The separate pieces into which other land cuts the empty plots."""

import numpy as np

from engine.zones.grid.pieces import Labels, find_pieces
from engine.zones.grid.shape import Shape
from engine.zones.grid.zone_ids import Indices, Mask


def free_pieces(shape: Shape, free: Mask) -> tuple[Labels, Indices]:
    """A number above 0 on each free plot, which plots share if edges join them; and the size of each piece."""
    pieces = find_pieces(shape, free.astype(np.uint16)) * free
    return pieces, np.bincount(pieces[free], minlength=1)


def roomy_plots(shape: Shape, free: Mask, size: int, count: int) -> Mask:
    """At least `count` free plots: those from which a zone can grow to this size, or else the best that there are."""
    pieces, sizes = free_pieces(shape, free)
    room = sizes[pieces]
    roomy: Mask = room >= min(size, np.partition(room[free], -count)[-count])
    return roomy
