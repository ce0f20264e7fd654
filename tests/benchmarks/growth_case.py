"""Times one case in a process of its own, so that its peak memory is its own. It also runs against version 1.0.0."""

import hashlib
import json
import sys
from dataclasses import replace
from time import process_time

from figure import memory_of

from engine import MapSettings, ZoneType, generate_map
from engine.zones.settings import scaled_to

UNLIMITED = 10**8
SETTINGS = {
    "64 × 64 map": MapSettings(),
    "256 × 256 map": scaled_to(MapSettings(), 256),
    "1024 × 1024 map": scaled_to(MapSettings(), 1024),
    "2048 × 2048 map": scaled_to(MapSettings(), 2048),
    "2048 × 2048 map of 10,000 zones": MapSettings(
        2048, types=(ZoneType("Land", 10_000, 10_000, UNLIMITED, UNLIMITED),)
    ),
    "512 × 512 map of one huge zone and 9,999 tiny ones": MapSettings(
        512, 100, types=(ZoneType("Huge", 1, 1, UNLIMITED, UNLIMITED), ZoneType("Tiny", 9_999, 9_999, 1, UNLIMITED))
    ),
}


def main(case, runs, grid):
    # Version 1.0.0 has no grids.
    settings = SETTINGS[case] if grid == "square" else replace(SETTINGS[case], grid=grid)
    generate_map(seed="warm-up")
    seconds, digest = 0, hashlib.sha256()
    for seed in ["bench", *map(str, range(1, int(runs)))]:
        start = process_time()
        zone_map = generate_map(settings, seed)
        seconds += process_time() - start
        digest.update(zone_map.grid)
    print(json.dumps([seconds * 1000 / int(runs), memory_of("self", "VmHWM"), digest.hexdigest()]))


if __name__ == "__main__":
    main(*sys.argv[1:])
