"""The growth rules, word for word: one try and one step at a time, with nothing clever."""

from collections import Counter

import numpy as np

from engine.progress import no_progress
from engine.seeds import Stream
from engine.zones.growth.generate import place_germs
from engine.zones.growth.rays import DIRECTIONS, PICK_BITS, zone_purpose
from engine.zones.locks import NOTHING_KEPT


def grow_literally(settings, seed, *, look_every=1):
    """`look_every` is the number of rounds between looks for boxed-in zones."""
    size, cap = settings.size, settings.area_cap
    grid = [[0] * size for _ in range(size)]
    germs = place_germs(np.zeros((size, size), np.uint16), NOTHING_KEPT, settings, seed, no_progress)
    plots = {germ.zone: [divmod(germ.plot, size)] for germ in germs}
    streams = {zone: Stream(seed, zone_purpose(zone)) for zone in plots}
    totals, used = Counter(germ.type_index for germ in germs), len(germs)
    for zone, [(row, column)] in plots.items():
        grid[row][column] = zone

    def is_under_limits(germ):
        limits = settings.types[germ.type_index]
        return (
            len(plots[germ.zone]) < limits.zone_max_size
            and totals[germ.type_index] < limits.total_max_size
            and used < cap
        )

    def has_empty_neighbour(germ):
        around = (
            (row + down, column + right) for row, column in reversed(plots[germ.zone]) for down, right in DIRECTIONS
        )
        return any(0 <= row < size and 0 <= column < size and not grid[row][column] for row, column in around)

    while germs := [germ for germ in germs if is_under_limits(germ) and has_empty_neighbour(germ)]:
        for germ in filter(is_under_limits, germs * look_every):
            zone, word = germ.zone, streams[germ.zone].word()
            row, column = plots[zone][(word >> 64 - PICK_BITS) * len(plots[zone]) >> PICK_BITS]
            down, right = DIRECTIONS[word % 8]
            while 0 <= row < size and 0 <= column < size and grid[row][column] == zone:
                row += down
                column += right
            if 0 <= row < size and 0 <= column < size and not grid[row][column]:
                grid[row][column] = zone
                plots[zone].append((row, column))
                totals[germ.type_index] += 1
                used += 1
    return grid
