"""Each large case runs in a process of its own, so that its peak memory is its own."""

import json
import subprocess
import sys
from dataclasses import replace
from statistics import median
from time import perf_counter

from engine import MapSettings, ZoneType, generate_map
from engine.zones.growth import rays
from engine.zones.settings import DEFAULT_TYPES, scaled_to
from tests.benchmarks.figure import Figure, memory_of
from tests.support import python_command

UNLIMITED = tuple(replace(kind, zone_max_size=10**8, total_max_size=10**8) for kind in DEFAULT_TYPES)
CASES = {
    "limits scaled by area": lambda size: scaled_to(MapSettings(), size),
    "10,000 zones": lambda size: MapSettings(
        size, types=(ZoneType("Land", *[round(10_000 * (size / 2048) ** 2)] * 2, 10**8, 10**8),)
    ),
    "100% fill": lambda size: MapSettings(size, 100, types=UNLIMITED),
}


def walk_step_by_step(tries, cells, axes, plots, zone_room, type_of, type_room, area_room, order):
    """The baseline: the product's own loop, but for the walk."""
    steps = [sign * stride for stride, _, _ in axes for sign in (1, -1)]
    for zone, pick, direction in tries:
        own, step = plots[zone], steps[direction]
        cell = own[pick * len(own) >> rays.PICK_BITS]
        while cells[cell] == zone:
            cell += step
        if area_room and not cells[cell] and zone_room[zone] and type_room[type_of[zone]]:
            cells[cell] = zone
            own.append(cell)
            order.append(cell)
            zone_room[zone] -= 1
            type_room[type_of[zone]] -= 1
            area_room -= 1
    return area_room


def cost_a_plot(settings, seed="bench"):
    start = perf_counter()
    plots = generate_map(settings, seed).used_plots
    return (perf_counter() - start) * 1e6 / plots


def alone(*arguments):
    return json.loads(subprocess.check_output(**python_command("-m", "tests.benchmarks.growth", *arguments)))


def figures():
    for case, settings in CASES.items():
        small = median(cost_a_plot(settings(64), str(seed)) for seed in range(41))
        cost, memory = alone(case, 2048)
        yield Figure(f"A plot at 2048, {case}", cost, "µs", 2 * small, small, "at 64")
        yield Figure(f"Peak memory at 2048, {case}", memory, "MB", 1000, alone(case, 64)[1], "at 64")
        if case == "limits scaled by area":
            walking = alone(case, 2048, "walk")[0]
            yield Figure("A plot at 2048, against walking", cost, "µs", walking / 2, walking, "walking step by step")


if __name__ == "__main__":
    if "walk" in sys.argv:
        rays.run_tries = walk_step_by_step
    cost = cost_a_plot(CASES[sys.argv[1]](int(sys.argv[2])))
    print(json.dumps([cost, memory_of("self", "VmHWM")]))
