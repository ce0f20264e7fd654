import threading

import pytest

from engine import GroundplanError, MapSettings, generate_map
from engine.progress import no_progress
from engine.zones.editing.locks import NOTHING_KEPT
from engine.zones.growth.batch import generate_many
from engine.zones.growth.scores import compactness, evenness, fullness
from engine.zones.settings import scaled_to
from tests.support import StopError, drawn_map, stop_after


@pytest.mark.parametrize("size", [20, 100], ids=["one thread", "several"])
def test_a_batch_is_the_maps_of_its_seeds_in_their_order(size):
    seeds = [str(number) for number in range(8)]
    batch = generate_many(NOTHING_KEPT, MapSettings(size), seeds, lambda: no_progress)
    assert list(batch) == [generate_map(MapSettings(size), seed) for seed in seeds]


def test_a_cancelled_batch_leaves_no_thread_at_work():
    progress = stop_after(1)
    with pytest.raises(StopError):
        list(generate_many(NOTHING_KEPT, scaled_to(MapSettings(), 1024), "abcdef", lambda: progress))
    assert [thread for thread in threading.enumerate() if thread.name.startswith("growth")] == []


def test_a_batch_refuses_what_one_map_would():
    with pytest.raises(GroundplanError, match="Map size is 0"):
        next(generate_many(NOTHING_KEPT, MapSettings(0), "a", lambda: no_progress))


def test_each_merit_prefers_what_it_names():
    blocks, snakes = drawn_map("1122", "1122", "....", "...."), drawn_map("1111", "1...", "1.22", "1...")
    assert (evenness(blocks), evenness(snakes)) == (1, 2 / 7)
    assert compactness(blocks) > compactness(snakes)
    assert (fullness(blocks), fullness(snakes)) == (8 / 16, 9 / 16)
    assert evenness(drawn_map("12", "1.", types={2: "Urban"})) == 0.5
