"""The rules of a zone map, word for word: one draw and one step at a time, with nothing clever.

It shares only the random streams with the product, so that a fault in either shows as a different map.
A plot is (row, column).
"""

from collections import Counter
from fractions import Fraction
from math import isqrt

from engine.seeds import Stream
from tests.engine.zones.geometry import neighbours, squared_distance


def draw_zone_counts(settings, cap, stream):
    counts = []
    for index, zone_type in enumerate(settings.types):
        kept_back = sum(max(later.min_zones, len(later.pins)) for later in settings.types[index + 1 :])
        most = min(zone_type.max_zones, zone_type.total_max_size, cap - sum(counts) - kept_back)
        counts.append(stream.between(max(zone_type.min_zones, len(zone_type.pins)), most))
    return counts


def all_plots(width, height):
    return [(row, column) for row in range(height) for column in range(width)]


def take(free, plot):
    """The first free plot moves into the gap, which decides what later draws mean."""
    free[free.index(plot)] = free[0]
    del free[0]
    return plot


def scattered_germs(width, height, count, pins, stream):
    free = [plot for plot in all_plots(width, height) if plot not in pins]
    return [take(free, free[stream.below(len(free))]) for _ in range(count)]


def focus_germs(grid, width, height, count, land_area, stream):
    if not count:
        return []
    # In rows and in columns. 355/113 stands for pi, and 97/112 for a hex's area and for the pitch of its rows.
    pitch = Fraction(97, 112)
    stretches = {"square": (1, 1), "hex": (1 / pitch, pitch), "hex-flat": (pitch, 1 / pitch)}[grid]
    focus = []
    for side, stretch in zip((height, width), stretches, strict=True):
        radius = isqrt(int(land_area * stretch / Fraction(355, 113)))
        margin = min(radius, (side - 1) // 2)
        focus.append(stream.between(margin, side - 1 - margin))
    # A disc of 0.7 times the radius has 49% of the area. It needs a plot for each germ, too.
    distances = sorted(squared_distance(plot, focus, grid) for plot in all_plots(width, height))
    rim = distances[max(count, land_area * 49 // 100) - 1]
    free = [plot for plot in all_plots(width, height) if squared_distance(plot, focus, grid) <= rim]
    return spread_germs(grid, free, count, [], stream)


def germs_around_pins(grid, width, height, count, land_area, pins, stream):
    def nearest(plots, wanted):
        distances = {plot: min(squared_distance(plot, pin, grid) for pin in pins) for plot in plots}
        rim = sorted(distances.values())[wanted - 1]
        return [plot for plot in plots if distances[plot] <= rim]

    if not count:
        return []
    land = nearest(all_plots(width, height), land_area)
    unpinned = [plot for plot in all_plots(width, height) if plot not in pins]
    return spread_germs(grid, nearest(unpinned, max(count, (len(land) - len(pins)) * 49 // 100)), count, pins, stream)


def spread_germs(grid, free, count, pins, stream):
    germs = []

    def distance_from_germs(plot):
        return min((squared_distance(plot, germ, grid) for germ in pins + germs), default=0)

    for _ in range(count):
        candidates = [free[stream.below(len(free))] for _ in range(4)]
        germs.append(take(free, max(candidates, key=distance_from_germs)))
    return germs


def place_germs(settings, seed, width, height, cap):
    """The type and the first plot of each zone, in ID order."""
    counts = draw_zone_counts(settings, cap, Stream(seed, "counts"))
    drawn = list(zip(settings.types, counts, strict=True))
    pins = [(row, column) for zone_type in settings.types for column, row in zone_type.pins]
    unpinned, stream = sum(counts) - len(pins), Stream(seed, "germs")
    land_area = min(
        cap, sum(min(zone_type.total_max_size, count * zone_type.zone_max_size) for zone_type, count in drawn)
    )
    if settings.layout == "scattered":
        germs = scattered_germs(width, height, unpinned, pins, stream)
    elif pins:
        germs = germs_around_pins(settings.grid, width, height, unpinned, land_area, pins, stream)
    else:
        germs = focus_germs(settings.grid, width, height, unpinned, land_area, stream)
    # A type's first zones start on its pins.
    return [
        (zone_type, zone_type.pins[number][::-1] if number < len(zone_type.pins) else germs.pop(0))
        for zone_type, count in drawn
        for number in range(count)
    ]


def grow_literally(settings, seed, *, look_every=1, fair_germs=None):
    """`look_every` is the number of rounds between looks for boxed-in zones.

    Given the type and first plot of each zone of a fair map, it is that map before it is evened.
    """
    by_edges = fair_germs is not None
    width, height = settings.shape.width, settings.shape.height
    cap = width * height * round(settings.max_occupied * 100) // 10_000
    grid = [[0] * width for _ in range(height)]
    kinds, plots, streams, totals = {}, {}, {}, Counter()
    used = 0

    def give(zone, row, column):
        nonlocal used
        used += 1
        grid[row][column] = zone
        plots[zone].append((row, column))
        totals[kinds[zone].name] += 1

    def is_under_limits(zone):
        zone_type = kinds[zone]
        return (
            len(plots[zone]) < zone_type.zone_max_size
            and totals[zone_type.name] < zone_type.total_max_size
            and used < cap
        )

    def has_empty_neighbour(zone):
        around = (near for plot in reversed(plots[zone]) for near in neighbours(plot, settings.grid, by_edges=by_edges))
        return any(0 <= row < height and 0 <= column < width and not grid[row][column] for row, column in around)

    for zone, (zone_type, germ) in enumerate(
        fair_germs if by_edges else place_germs(settings, seed, width, height, cap), 1
    ):
        kinds[zone], plots[zone], streams[zone] = zone_type, [], Stream(seed, f"zone {zone}")
        give(zone, *germ)

    growing = list(plots)
    while growing := [zone for zone in growing if is_under_limits(zone) and has_empty_neighbour(zone)]:
        for zone in filter(is_under_limits, growing * look_every):
            # One 64-bit word is a try. Its top 40 bits are a fraction of the way through the zone's plots.
            word = streams[zone].word()
            row, column = plots[zone][word // 2**24 * len(plots[zone]) // 2**40]
            direction = word % len(neighbours((row, column), settings.grid, by_edges=by_edges))
            while 0 <= row < height and 0 <= column < width and grid[row][column] == zone:
                row, column = neighbours((row, column), settings.grid)[direction]
            if 0 <= row < height and 0 <= column < width and not grid[row][column]:
                give(zone, row, column)
    return grid
