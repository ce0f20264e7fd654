import random

import pytest

from engine import GroundplanError, MapSettings, generate_map
from engine.storage import drafts
from engine.storage.drafts import Draft, DraftFolder, SavedAs, map_digest
from engine.zones.editing import paint_plots
from engine.zones.locks import with_locks
from engine.zones.settings import GRIDS
from tests.support import ROOT


@pytest.fixture
def folder(tmp_path):
    return DraftFolder(tmp_path / "drafts")


def test_a_draft_comes_back_whole(folder, maps):
    draft = Draft(with_locks(paint_plots(maps[0], [(0, 0)], 1), frozenset([2])), "<b>ñ</b>", SavedAs(3, 2, "ab"))
    folder.add("one", draft)
    assert folder.load("one") == draft
    assert [(entry.id, entry.name, entry.width) for entry in folder.entries()] == [("one", "<b>ñ</b>", 24)]


@pytest.mark.parametrize("grid", GRIDS)
def test_a_draft_is_listed_and_loaded_with_its_shape(folder, grid):
    wide = generate_map(MapSettings(30, height=12, grid=grid), "wide")
    folder.add("wide", Draft(wide))
    (entry,) = folder.entries()
    assert folder.load("wide") == Draft(wide)
    assert (entry.width, entry.height, entry.kind) == (30, 12, wide.shape.kind)


def test_the_digest_tells_any_two_maps_apart(maps):
    moved = [paint_plots(maps[0], [plot], 1) for plot in ((0, 0), (23, 23))]
    assert len(set(map(map_digest, [maps[0], maps[1], with_locks(maps[0], frozenset([1])), *moved]))) == 5


def test_only_the_newest_stay(folder, maps, monkeypatch):
    monkeypatch.setattr(drafts, "MAX_DRAFTS", 2)
    monkeypatch.setattr(drafts, "timestamp", iter("123").__next__)
    for name in "bac":
        folder.add(name, Draft(maps[0]))
    assert [[entry.id for entry in entries] for entries in folder.thin()] == [["c", "a"], ["b"]]
    assert len(folder.entries()) == 2


def test_a_damaged_draft_is_refused_or_right_and_hides_no_other(folder, maps):
    for name in "ab":
        folder.add(name, Draft(maps[0]))
    path, dice, refused = folder.folder / "a.draft", random.Random(1), 0
    sound = path.read_bytes()
    for _ in range(300):
        data = bytearray(sound)
        data[dice.randrange(len(data))] ^= 1 << dice.randrange(8)
        path.write_bytes(data)
        assert {entry.id for entry in folder.entries()} == {"a", "b"}
        try:
            assert folder.load("a") == Draft(maps[0])
        except GroundplanError:
            refused += 1
    assert refused > 100


def test_drafts_that_are_already_stored_are_listed_with_their_titles():
    stored = DraftFolder(ROOT / "tests" / "fixtures" / "version-2" / "corpus" / "home" / "drafts")
    assert [entry.title for entry in stored.entries()] == ["Left on screen", "A draft"]
