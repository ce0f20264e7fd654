"""The fair layout, each case beside the same settings in the scattered layout."""

from dataclasses import replace
from statistics import median

from engine import MapSettings, ZoneType, generate_map
from tests.benchmarks.figure import Figure, Loops, milliseconds, square

# Size, zones, runs, and the target in fixed loops.
CASES = ((24, 4, 41, 0.2), (512, 100, 3, 30), (2048, 100, 1, 600), (2048, 10_000, 1, 600))


def typical(settings, runs):
    return median(milliseconds(generate_map, settings, str(seed)) for seed in range(runs))


def figures():
    for size, zones, runs, most in CASES:
        fair = MapSettings(size, 100, "fair", (ZoneType("Land", zones, zones, 10**8, 10**8),))
        scattered = typical(replace(fair, layout="scattered"), runs)
        yield Figure(
            f"Sharing a {square(size)} map fairly among {zones:,} zones",
            typical(fair, runs),
            "ms",
            Loops(most),
            scattered,
            "the scattered layout",
        )
