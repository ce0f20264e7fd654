"""Digits drawn pixel by pixel, for plots too small for any font to stay legible."""

import numpy as np
from numpy.typing import NDArray

_NARROW = """
### .#. ### ### #.# ### ### ### ### ###
#.# ##. ..# ..# #.# #.. #.. ..# #.# #.#
#.# .#. ..# .## #.# ### ### ..# ### #.#
#.# .#. ### ..# ### ..# #.# .#. #.# ###
#.# .#. #.. ..# ..# ..# #.# .#. #.# ..#
### .#. ### ### ..# ### ### .#. ### ###
"""
_WIDE = """
.##. ..#. .##. ###. #..# #### .##. #### .##. .##.
#..# .##. #..# ...# #..# #... #... ...# #..# #..#
#..# ..#. ...# ...# #..# ###. #... ...# #..# #..#
#..# ..#. ..#. .##. #### ...# ###. ..#. .##. .###
#..# ..#. .#.. ...# ...# ...# #..# ..#. #..# ...#
#..# ..#. #... ...# ...# ...# #..# .#.. #..# ...#
.##. ..#. #### ###. ...# ###. .##. .#.. .##. .##.
"""


def _glyphs(drawing: str) -> list[NDArray[np.bool_]]:
    rows = [row.split() for row in drawing.strip().split("\n")]
    glyphs = [np.array([[dot == "#" for dot in row[digit]] for row in rows]) for digit in range(10)]
    return [glyph[:, glyph.any(axis=0)] for glyph in glyphs]


_NARROW_GLYPHS, _WIDE_GLYPHS = _glyphs(_NARROW), _glyphs(_WIDE)


def smallest_cell(digits: int) -> int:
    return max(8, 4 * digits)


def number_stamp(number: int, cell: int, digits: int) -> NDArray[np.bool_]:
    """The number in the middle of a plot, whose first row and column hold the grid's lines."""
    glyphs = _WIDE_GLYPHS if cell > max(9, 5 * digits + 1) else _NARROW_GLYPHS
    gap = np.zeros((len(glyphs[0]), 1), bool)
    word = np.hstack([part for digit in str(number) for part in (gap, glyphs[int(digit)])][1:])
    stamp = np.zeros((cell, cell), bool)
    top, left = ((cell - length + 1) // 2 for length in word.shape)
    stamp[top : top + word.shape[0], left : left + word.shape[1]] = word
    return stamp
