# cython: language_level=3, boundscheck=False, wraparound=False, initializedcheck=False, cdivision=True
# cython: auto_pickle=False
# Cython's own hints give `exceptval` no type, and take `void` for a value.
# mypy: disable-error-code="no-untyped-call, return"
"""The growth loop for Cython. It makes the same tries as python_loop.py, without the GIL.

For each axis, a row of bits lists the cells line by line, with a 1 where a plot and the next belong to one zone.
A ray crosses its zone 64 plots at a time.
"""

from collections.abc import Iterator

import cython
import numpy as np

from engine.zones.growth.start import Start

# Views of flat arrays. Cython's spelling of them is no type to mypy.
Bytes = cython.typedef(cython.uchar[::1])  # type: ignore[misc]
Cells = cython.typedef(cython.ushort[::1])  # type: ignore[misc]
Ints = cython.typedef(cython.int[::1])  # type: ignore[misc]
Words = cython.typedef(cython.ulonglong[::1])  # type: ignore[misc]

# SplitMix64, as in engine/seeds.py.
_STEP = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)
_FIRST_MIX = cython.declare(cython.ulonglong, 0xBF58476D1CE4E5B9)
_SECOND_MIX = cython.declare(cython.ulonglong, 0x94D049BB133111EB)
_PICK_BITS = cython.declare(cython.int, 40)


def run(start: Start) -> Iterator[int]:
    """Grows the zones. Every so often, and at the end, it yields how much of the order is filled."""
    loop: _Loop = _Loop(start)
    yield loop.taken
    while loop.area_room and loop.growing_count:
        loop.advance()
        yield loop.taken


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _mixed(word: cython.ulonglong) -> cython.ulonglong:
    word = (word ^ word >> 30) * _FIRST_MIX
    word = (word ^ word >> 27) * _SECOND_MIX
    return word ^ word >> 31


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _bit_length(bits: cython.ulonglong) -> cython.int:
    """Compilers share no name for it. So set each bit below the highest, and sum them in twos, fours and eights."""
    bits |= bits >> 1
    bits |= bits >> 2
    bits |= bits >> 4
    bits |= bits >> 8
    bits |= bits >> 16
    bits |= bits >> 32
    every: cython.ulonglong = ~cython.cast(cython.ulonglong, 0)
    bits -= bits >> 1 & every // 3
    bits = (bits & every // 5) + (bits >> 2 & every // 5)
    bits = (bits + (bits >> 4)) & every // 17
    return cython.cast(cython.int, bits * (every // 255) >> 56)


@cython.final
@cython.cclass
class _Loop:
    """Zones are counted here by their turn, which is their place among the germs."""

    cells = cython.declare(Cells)
    # A bit for each cell. On a large map they stay in the processor's cache, as the cells cannot.
    empty = cython.declare(Bytes)
    order = cython.declare(Ints)
    taken: cython.int
    type_room = cython.declare(Ints)
    area_room: cython.int

    # By axis
    axis_count: cython.int
    strides = cython.declare(Ints)
    line_lengths = cython.declare(Ints)
    # The axes' bits, one after another.
    links = cython.declare(Words)
    bits_an_axis: cython.int

    # By turn
    zones = cython.declare(Ints)
    types = cython.declare(Ints)
    rooms = cython.declare(Ints)
    streams = cython.declare(Words)
    # Each zone's cells lie together in `plots`. Whenever their number is a power of two, they move to its unused end.
    plots = cython.declare(Ints)
    plots_end: cython.int
    firsts = cython.declare(Ints)
    sizes = cython.declare(Ints)

    # By ID: how many pairs there are of one of the zone's plots and an empty neighbour.
    openings = cython.declare(Ints)
    # The ID under which the wall and higher locked zones are counted there.
    other: cython.int

    # By place in the round: whose turn it is, and the try that it makes.
    growing = cython.declare(Ints)
    growing_count: cython.int
    tried_cells = cython.declare(Ints)
    tried_directions = cython.declare(Ints)
    tried_places = cython.declare(Ints)
    tried_links = cython.declare(Words)
    # The places in the round whose rays end on an empty plot.
    hopeful = cython.declare(Ints)

    def __init__(self, start: Start) -> None:
        count = len(start.zones)
        self.cells, self.order, self.taken = start.cells, start.order, count
        self.empty = np.packbits(start.cells == 0, bitorder="little")
        self.type_room, self.area_room = np.array(start.type_room, np.intc), start.area_room

        line_lengths = [len(start.cells) // stride + 1 for stride in start.strides]
        self.axis_count = len(start.strides)
        self.strides, self.line_lengths = np.array([start.strides, line_lengths], np.intc)
        self.bits_an_axis = len(start.cells) + max(start.strides)
        self.links = np.zeros(self.axis_count * self.bits_an_axis // 64 + 1, np.ulonglong)

        self.zones, self.types, self.rooms = np.array([start.zones, start.types, start.rooms], np.intc)
        self.streams = np.array(start.keys, np.ulonglong)
        # A zone of n plots has used 1 + 2 + 4 + … places, which is less than 4n.
        plots = np.empty(4 * len(start.order), np.intc)
        plots[:count] = start.order[:count]
        self.plots, self.plots_end = plots, count
        self.firsts, self.sizes = np.arange(count, dtype=np.intc), np.ones(count, np.intc)

        self.other = max(start.zones, default=0) + 1
        self.openings = np.zeros(self.other + 1, np.intc)
        self.growing, self.growing_count = np.arange(count, dtype=np.intc), count
        self.tried_cells, self.tried_directions, self.tried_places, self.hopeful = np.empty((4, count), np.intc)
        self.tried_links = np.empty(count, np.ulonglong)

        turn: cython.int
        axis: cython.int
        for turn in range(self.growing_count):
            for axis in range(self.axis_count):
                self.openings[self.zones[turn]] += self.cells[self.plots[turn] + self.strides[axis]] == 0
                self.openings[self.zones[turn]] += self.cells[self.plots[turn] - self.strides[axis]] == 0

    def advance(self) -> None:
        # Enough steps for a progress bar, and none longer than a small part of a second.
        tries: cython.int = min(max(len(self.order) // 16, 2**13), 2**17)
        with cython.nogil:
            while tries > 0 and self.area_room and self.growing_count:
                if self.growing_count == 1:
                    tries -= self._skip_misses(self.growing[0], tries)
                tries -= self.growing_count
                self._aim()
                self._try()

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _skip_misses(self, turn: cython.int, most: cython.int) -> cython.int:
        """Passes over the last zone's tries that end on taken plots. Its last gaps can take millions of them."""
        stream: cython.ulonglong = self.streams[turn]
        word: cython.ulonglong
        cell: cython.int
        direction: cython.int
        place: cython.int
        misses: cython.int = 0
        while misses < most:
            word = _mixed(stream + _STEP)
            cell, direction = self.plots[self._pick(turn, word)], self._direction(word)
            place = self._place(cell, direction >> 1)
            if self._is_empty(cell + self._ray(direction, place, self.links[place >> 6])):
                break
            stream += _STEP
            misses += 1
        self.streams[turn] = stream
        return misses

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _aim(self) -> cython.void:
        """Finds where each ray of this round ends, and drops the zones that have stopped.

        A ray depends on its own zone alone. Reading memory in loops of their own lets the processor wait for many
        zones' at once, which nearly halves the time with thousands of zones.
        """
        index: cython.int
        turn: cython.int
        word: cython.ulonglong
        count: cython.int = 0
        for index in range(self.growing_count):
            turn = self.growing[index]
            if self.rooms[turn] and self.type_room[self.types[turn]] and self.openings[self.zones[turn]]:
                self.streams[turn] += _STEP
                word = _mixed(self.streams[turn])
                self.growing[count] = turn
                self.tried_cells[count], self.tried_directions[count] = self._pick(turn, word), self._direction(word)
                count += 1
        self.growing_count = count
        for index in range(count):
            self.tried_cells[index] = self.plots[self.tried_cells[index]]
        for index in range(count):
            self.tried_places[index] = self._place(self.tried_cells[index], self.tried_directions[index] >> 1)
        for index in range(count):
            self.tried_links[index] = self.links[self.tried_places[index] >> 6]
        for index in range(count):
            self.tried_cells[index] += self._ray(
                self.tried_directions[index], self.tried_places[index], self.tried_links[index]
            )

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _try(self) -> cython.void:
        index: cython.int
        turn: cython.int
        cell: cython.int
        count: cython.int = 0
        # Most rays end on taken plots. Sifting them out without a branch is quicker than guessing at each.
        for index in range(self.growing_count):
            self.hopeful[count] = index
            count += self._is_empty(self.tried_cells[index])
        for index in range(count):
            turn, cell = self.growing[self.hopeful[index]], self.tried_cells[self.hopeful[index]]
            if self._is_empty(cell) and self.type_room[self.types[turn]] and self.area_room:
                self._take(turn, cell)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _pick(self, turn: cython.int, word: cython.ulonglong) -> cython.int:
        """The place in `plots` of the cell that a try starts from."""
        nth: cython.ulonglong = (word >> (64 - _PICK_BITS)) * self.sizes[turn] >> _PICK_BITS
        return cython.cast(cython.int, self.firsts[turn] + nth)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _direction(self, word: cython.ulonglong) -> cython.int:
        """The remainder by 4, 6 or 8, without a division."""
        return cython.cast(cython.int, word % 6 if self.axis_count == 3 else word & (2 * self.axis_count - 1))

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _is_empty(self, cell: cython.int) -> cython.int:
        return cython.cast(cython.int, self.empty[cell >> 3] >> (cell & 7) & 1)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _place(self, cell: cython.int, axis: cython.int) -> cython.int:
        """Of the cell's bit in the links."""
        stride: cython.int = self.strides[axis]
        line_length: cython.int = self.line_lengths[axis]
        return axis * self.bits_an_axis + cell % stride * line_length + cell // stride

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _ray(self, direction: cython.int, place: cython.int, links: cython.ulonglong) -> cython.int:
        """What to add to a cell to get just beyond its zone. `links` is the word that holds the cell's place.

        The wall has no links, so each search ends.
        """
        stride: cython.int = self.strides[direction >> 1]
        word: cython.int = place >> 6
        # Both ways share one path, since the processor could not guess which comes next.
        backward: cython.int = direction & 1
        if_backward: cython.ulonglong = 0 - cython.cast(cython.ulonglong, backward)
        onward: cython.ulonglong = ~cython.cast(cython.ulonglong, 0) << (place & 63)
        gaps: cython.ulonglong = ~links & (onward ^ if_backward)
        while not gaps:
            word += 1 - 2 * backward
            gaps = ~self.links[word]
        # Onward, the lowest gap is the nearest, and backward the highest.
        gaps &= (0 - gaps) | if_backward
        return (64 * word + _bit_length(gaps) - backward - place) * stride

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _take(self, turn: cython.int, cell: cython.int) -> cython.void:
        zone: cython.int = self.zones[turn]
        size: cython.int = self.sizes[turn]
        index: cython.int
        if not size & (size - 1):
            for index in range(size):
                self.plots[self.plots_end + index] = self.plots[self.firsts[turn] + index]
            self.firsts[turn] = self.plots_end
            self.plots_end += 2 * size
        self.plots[self.firsts[turn] + size] = cell
        self.sizes[turn] += 1
        self.cells[cell] = cython.cast(cython.ushort, zone)
        self.empty[cell >> 3] ^= 1 << (cell & 7)
        self.order[self.taken] = cell
        self.taken += 1
        self.rooms[turn] -= 1
        self.type_room[self.types[turn]] -= 1
        self.area_room -= 1

        axis: cython.int
        place: cython.int
        opened: cython.int = 0
        for axis in range(self.axis_count):
            place = self._place(cell, axis)
            opened += self._meet(zone, self.cells[cell + self.strides[axis]], place)
            opened += self._meet(zone, self.cells[cell - self.strides[axis]], place - 1)
        self.openings[zone] += opened

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _meet(self, zone: cython.int, neighbour: cython.int, place: cython.int) -> cython.int:
        """Links a new plot to a neighbour, which loses an opening. Returns 1 if the neighbour is empty."""
        self.links[place >> 6] |= cython.cast(cython.ulonglong, neighbour == zone) << (place & 63)
        self.openings[min(neighbour, self.other)] -= 1
        return neighbour == 0
