"""The compiled modules against their twins in Python."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from engine import MapSettings, generate_map
from engine.progress import no_progress
from engine.seeds import Stream
from engine.zones.growth import germs, python_loop, python_spread, rays
from engine.zones.growth.rays import Germ, grow
from engine.zones.settings import SHAPES, scaled_to
from tests.compiled import compiled_module
from tests.engine.zones.geometry import squared_distance
from tests.engine.zones.strategies import seeds
from tests.support import StopError, rounds, stop_after

every_grid = pytest.mark.parametrize("grid", SHAPES)
sides = st.one_of(st.integers(1, 3), st.integers(1, 30))
rooms = st.one_of(st.integers(0, 5), st.integers(0, 900), st.just(999_999_999))


@pytest.fixture(scope="module")
def loops():
    return compiled_module("engine.zones.growth.compiled_loop").run, python_loop.run


@pytest.fixture(scope="module")
def spreads():
    return compiled_module("engine.zones.growth.compiled_spread").choose_farthest, python_spread.choose_farthest


def grown_by(loop, *arguments, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rays, "_run_loop", loop)
        return [each.tolist() for each in grow(*arguments, **options)]


def one_zone(shape, progress=no_progress):
    """The arguments with which it fills the map."""
    return shape, shape.empty_grid(), [Germ(1, 0, shape.area // 3, 10**8)], [10**8], shape.area - 1, "one", progress


@pytest.mark.slow
@every_grid
@hypothesis_settings(max_examples=rounds(120))
@given(sides, sides, st.booleans(), st.lists(rooms, min_size=1, max_size=3), rooms, seeds, st.data())
def test_both_loops_take_the_same_plots_in_order(loops, grid, width, height, by_edges, type_room, room, seed, data):
    shape, random = SHAPES[grid](width, height), data.draw(st.randoms(use_true_random=True))
    locked_share = data.draw(st.sampled_from([0, 0.1, 0.5]))
    start = shape.empty_grid()
    start.flat = [random.choice([2, 9_999]) * (random.random() < locked_share) for _ in range(shape.area)]
    free = np.flatnonzero(start == 0).tolist()
    plots = random.sample(free, min(len(free), data.draw(st.integers(0, 12))))
    own = [Germ(2 * n + 1, random.randrange(len(type_room)), plot, data.draw(rooms)) for n, plot in enumerate(plots)]
    compiled, python = (
        grown_by(loop, shape, start, own, type_room, room, seed, no_progress, by_edges=by_edges) for loop in loops
    )
    assert compiled == python


@pytest.mark.slow
@every_grid
@pytest.mark.parametrize("by_edges", [False, True])
@pytest.mark.parametrize("size", [(200, 150), (1, 400), (400, 2)])
def test_both_loops_agree_on_rays_longer_than_a_word(loops, grid, by_edges, size):
    compiled, python = (grown_by(loop, *one_zone(SHAPES[grid](*size)), by_edges=by_edges) for loop in loops)
    assert compiled == python
    assert sorted(compiled[1]) == list(range(size[0] * size[1]))


def test_both_loops_report_progress_and_stop_when_cancelled(loops):
    shape = SHAPES["square"](200, 200)
    for loop in loops:
        fractions = []
        grown_by(loop, *one_zone(shape, fractions.append))
        assert fractions == sorted(fractions)
        assert len(set(fractions)) > 5
        assert fractions[-1] == 1
        with pytest.raises(StopError):
            grown_by(loop, *one_zone(shape, stop_after(3)))


def test_the_compiled_loop_lets_other_threads_run(loops, monkeypatch):
    """With no forced switch, this thread gets a turn between two reports only if the loop gives up the GIL."""
    monkeypatch.setattr(rays, "_run_loop", loops[0])
    reports, seen, interval = [], set(), sys.getswitchinterval()
    worker = threading.Thread(target=grow, args=one_zone(SHAPES["square"](700, 700), reports.append))
    sys.setswitchinterval(1000)
    try:
        worker.start()
        while worker.is_alive():
            seen.add(len(reports))
            worker.join(0.0005)
    finally:
        sys.setswitchinterval(interval)
    assert seen - {0, len(reports)}


def test_maps_grown_on_threads_are_those_grown_alone():
    def grown(seed):
        return generate_map(scaled_to(MapSettings(), 100), str(seed))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(grown, range(16))) == list(map(grown, range(16)))


@pytest.mark.parametrize(
    ("germ", "type_room", "area_room"),
    [
        (Germ(1, 0, 9, 5), 5, 5),
        (Germ(1, 0, -1, 5), 5, 5),
        (Germ(1, 1, 0, 5), 5, 5),
        (Germ(1, 0, 0, -1), 5, 5),
        (Germ(1, 0, 0, 5), -1, 5),
        (Germ(1, 0, 0, 5), 5, -1),
    ],
)
def test_what_would_take_the_loop_out_of_bounds_is_refused(germ, type_room, area_room):
    shape = SHAPES["square"](3, 3)
    with pytest.raises(ValueError, match="germ"):
        grow(shape, shape.empty_grid(), [germ], [type_room], area_room, "", no_progress)


def spread_by(choose, shape, free, count, seed, earlier):
    """The germs, the plots still free, and the stream's next word."""
    free, stream = np.array(free, np.intp), Stream(seed, "germs")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(germs, "_choose_farthest", choose)
        return (
            germs.spread_germs(shape, free, count, stream, no_progress, earlier),
            free[count:].tolist(),
            stream.word(),
        )


def spread_literally(shape, free, count, seed, earlier):
    free, placed, stream = list(free), list(earlier), Stream(seed, "germs")

    def distance(place):
        plot = divmod(free[place], shape.width)
        return min((squared_distance(plot, divmod(germ, shape.width), shape.kind) for germ in placed), default=0)

    for _ in range(count):
        place = max([stream.below(len(free)) for _ in range(4)], key=distance)
        placed.append(free[place])
        free[place] = free[0]
        del free[0]
    return placed[len(earlier) :], free, stream.word()


@every_grid
@hypothesis_settings(max_examples=rounds(50))
@given(sides, sides, st.integers(0, 20), st.integers(0, 6), seeds, st.randoms(use_true_random=True))
def test_both_spread_germs_as_the_rule_says(spreads, grid, width, height, count, earlier, seed, random):
    shape = SHAPES[grid](width, height)
    plots = random.sample(range(shape.area), random.randint(0, shape.area))
    arguments = shape, plots[earlier:], min(count, len(plots[earlier:])), seed, plots[:earlier]
    for choose in spreads:
        assert spread_by(choose, *arguments) == spread_literally(*arguments)


@every_grid
def test_both_spread_thousands_of_germs_alike_over_the_largest_map(spreads, grid):
    shape = SHAPES[grid](2048, 2048)
    compiled, python = (spread_by(choose, shape, range(1, shape.area, 97), 2500, "", [0]) for choose in spreads)
    assert compiled == python


@given(seeds, st.lists(st.one_of(st.integers(1, 9), st.integers(1, 2**32 - 1))))
def test_drawing_many_at_once_is_drawing_one_by_one(seed, bounds):
    at_once, singly = Stream(seed, "test"), Stream(seed, "test")
    assert at_once.below_each(np.array(bounds, np.intp)).tolist() == [singly.below(bound) for bound in bounds]
    assert at_once.word() == singly.word()
