"""Grows many maps at once, on every core."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice
from threading import Event

from engine.progress import Progress
from engine.zones.editing.locks import KeptLand
from engine.zones.growth.generate import generate_around
from engine.zones.problems import check_settings
from engine.zones.settings import MapSettings
from engine.zones.zone_map import ZoneMap

# No more plots than this are growing at one time, which bounds the memory.
_PLOTS_AT_ONCE = 4 * 2048**2
# A smaller map is mostly Python, for which threads only wait on each other.
_FEWEST_PLOTS_FOR_THREADS = 100 * 100
_LOOK_SECONDS = 0.05


class _AbandonedError(Exception):
    """Stops the growth of a map whose result is no longer wanted."""


def generate_many(
    kept: KeptLand, settings: MapSettings, seeds: Iterable[str], progress_of_next: Callable[[], Progress]
) -> Generator[ZoneMap, None, None]:
    """In the order of the seeds. `progress_of_next` is asked, for each map in turn, where to report the wait for it."""
    check_settings(settings)
    area = settings.shape.area
    threads = 1 if area < _FEWEST_PLOTS_FOR_THREADS else min(os.cpu_count() or 1, _PLOTS_AT_ONCE // area)
    is_abandoned, fractions = Event(), dict[str, float]()

    def grow(seed: str) -> ZoneMap:
        def report(fraction: float) -> None:
            if is_abandoned.is_set():
                raise _AbandonedError
            fractions[seed] = fraction

        return generate_around(kept, settings, seed, report)[0]

    with ThreadPoolExecutor(threads, "growth") as workers:
        started = ((seed, workers.submit(grow, seed)) for seed in seeds)
        under_way: deque[tuple[str, Future[ZoneMap]]] = deque()
        try:
            under_way += islice(started, threads)
            while under_way:
                (seed, future), progress = under_way.popleft(), progress_of_next()
                under_way += islice(started, 1)
                progress(fractions.get(seed, 0))
                while not wait([future], _LOOK_SECONDS).done:
                    progress(fractions.get(seed, 0))
                fractions.pop(seed, None)
                yield future.result()
        finally:
            is_abandoned.set()
