import hashlib
import random

import pytest

from engine import GroundplanError, MapSettings, generate_map
from engine.files.parcels import write_parcel
from engine.storage import drafts
from engine.storage.drafts import Draft, DraftFolder, SavedAs, map_digest
from engine.storage.stored_map import stored_header, stored_plots
from engine.zones.editing.brushes import paint_plots
from engine.zones.editing.locks import with_locks
from engine.zones.settings import GRIDS
from tests.engine.storage.towns import TOWN_MAP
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


def test_drafts_are_listed_newest_first(folder, maps, monkeypatch):
    monkeypatch.setattr(drafts, "timestamp", iter("123").__next__)
    for name in "bac":
        folder.add(name, Draft(maps[0]))
    assert [entry.id for entry in folder.entries()] == ["c", "a", "b"]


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


def test_a_map_that_version_2_left_just_as_it_was_saved_is_still_so(tmp_path, maps):
    header, path = stored_header(maps[0]), tmp_path / "map.draft"
    facts = {"name": "", "saved_as": [3, 1, hashlib.sha256(header).hexdigest()[:32]], "is_expendable": False}
    write_parcel(path, 1, facts, {"header.json": header, "grid": stored_plots(maps[0])})
    assert drafts.read_draft(path).saved_as == SavedAs(3, 1, map_digest(maps[0]))


def test_a_draft_of_a_town_comes_back_whole_and_under_the_same_digest(folder):
    folder.add(digest := map_digest(TOWN_MAP), Draft(TOWN_MAP))
    draft = folder.load(digest)
    assert (draft.zone_map, map_digest(draft.zone_map), draft.filed_as) == (TOWN_MAP, digest, digest)
    assert [entry.title for entry in folder.entries()] == [TOWN_MAP.title]
