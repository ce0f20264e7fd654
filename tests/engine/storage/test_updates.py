import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.main import main
from engine import GroundplanError, MapSettings, generate_map
from engine.storage.backups import KEEP_NEWEST
from engine.storage.library import MapLibrary
from engine.zones.thumbnail import thumbnail
from tests.engine.storage.test_library import execute, ids, offers
from tests.engine.storage.test_recovery import PAGE


def update(library, zone_map, map_id=1):
    (entry,) = (entry for entry in library.entries() if entry.id == map_id)
    return library.update(map_id, entry.revision, zone_map)


def back_up(library):
    library.file.back_up_if_due()
    return library.file.backups()[0].path


def contents(library):
    return {map_id: library.load(map_id)[0] for map_id in ids(library)}


@pytest.fixture
def backups(library, maps):
    """Map 1 was maps[0], then maps[1], and is now maps[2], with a backup of each."""
    library.save(maps[0], "Town")
    paths = [back_up(library)]
    for zone_map in maps[1:3]:
        update(library, zone_map)
        paths.append(back_up(library))
    return paths


def test_an_update_replaces_the_content_and_keeps_the_rest(library, maps):
    library.save(maps[0], "Town")
    (before,), larger = library.entries(), generate_map(MapSettings(30), "larger")
    assert before.revision == 1
    assert library.update(1, 1, larger) == 2
    after = before._replace(width=30, height=30, seed="larger", revision=2)
    assert library.entries() == [after]
    assert library.load(1) == (larger, after)
    assert library.thumbnails([1]) == {1: thumbnail(larger).tobytes()}


def test_a_rename_or_a_delete_is_no_revision(library, maps):
    library.save(maps[0])
    library.rename(1, "Other")
    library.set_deleted([1], True)
    library.set_deleted([1], False)
    assert library.update(1, 1, maps[1]) == 2


@pytest.mark.parametrize(("map_id", "revision"), [(1, 2), (1, 4), (2, 1), (3, 1), (2**70, 1)])
def test_a_stale_deleted_or_unknown_map_is_not_updated(library, maps, backups, map_id, revision):
    library.set_deleted([library.save(maps[5])], True)
    before = library.file.path.read_bytes()
    assert library.update(map_id, revision, maps[9]) is None
    assert library.file.path.read_bytes() == before


def test_of_windows_that_update_at_once_one_wins(library, maps):
    library.save(maps[0])
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda zone_map: MapLibrary(library.file.folder).update(1, 1, zone_map), maps[1:5]))
    assert results.count(None) == 3
    assert library.load(1)[0] == maps[1 + results.index(2)]


def test_an_update_on_a_full_disk_leaves_the_map(library, maps, disk_with_room_for):
    library.save(maps[0])
    with disk_with_room_for(100), pytest.raises(GroundplanError, match="is full"):
        library.update(1, 1, maps[1])
    assert contents(library) == {1: maps[0]}
    assert library.update(1, 1, maps[1]) == 2


@pytest.mark.parametrize("damage", ["grid = 5", "checksum = x'ff'", "created = x'00'", "earlier = 7", "revision = 'x'"])
def test_an_update_mends_a_damaged_row(library, maps, backups, damage):
    execute(library.file.path, f"UPDATE saved_map SET {damage}")
    assert update(library, maps[3])
    assert contents(library) == {1: maps[3]}


def test_an_update_is_no_loss_and_backups_are_still_thinned(library, maps):
    library.save(maps[0])
    for zone_map in maps[1:12]:
        update(library, zone_map)
        back_up(library)
    assert library.file.rescue_report() is None
    assert len(library.file.backups()) <= KEEP_NEWEST + 1
    assert set(offers(library)) == {(1, 0, 0)}


def test_a_restore_leaves_a_newer_revision(library, maps, backups):
    assert [library.restore(path) for path in backups] == [0, 0, 0]
    assert contents(library) == {1: maps[2]}
    assert library.update(1, 3, maps[3]) == 4


def test_a_restore_lists_a_deleted_map_again_as_it_last_was(library, maps, backups):
    library.set_deleted([1], True)
    assert set(offers(library)) == {(1, 1, 0)}
    assert library.restore(backups[0]) == 1
    assert contents(library) == {1: maps[2]}


def test_an_older_file_copied_over_the_library_is_noticed_and_the_newer_revision_restored(library, maps, backups):
    library.file.path.write_bytes(backups[0].read_bytes())
    library.rename(1, "Renamed since")
    back_up(library)
    assert "1 map went missing" in library.file.rescue_report()
    assert [lost for *_, lost in offers(library)] == [0, 1, 1, 0]
    assert library.restore(backups[2]) == 1
    assert contents(library) == {1: maps[2]}
    assert library.load(1)[1].name == "Renamed since"


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE saved_map SET grid = x'00'",
        "UPDATE saved_map SET grid = x'00', revision = 1",
        "UPDATE saved_map SET earlier = ''",
        "UPDATE saved_map SET created = 'x', seal = ''",
        "UPDATE saved_map SET deleted = '2001-01-01', header = x'', grid = x''",
        "DELETE FROM saved_map",
    ],
)
def test_an_older_revision_replaces_a_ruined_one_under_a_number_that_no_window_holds(library, maps, backups, damage):
    execute(library.file.path, damage)
    assert library.restore(backups[0]) == 1
    assert contents(library) == {1: maps[0]}
    assert library.load(1)[1].revision > 3
    assert library.restore(backups[1]) == 1  # The higher number does not make the old content newer.
    assert contents(library) == {1: maps[1]}


def test_a_map_that_was_changed_in_two_ways_is_kept_both_ways(library, maps, backups):
    library.file.path.write_bytes(backups[0].read_bytes())
    update(library, maps[9])
    assert [library.restore(path) for path in (*backups, *backups)] == [0, 1, 1, 0, 0, 0]
    assert contents(library) == {1: maps[9], 2: maps[2]}
    both = back_up(library)
    library.file.path.write_bytes(backups[0].read_bytes())
    assert library.restore(both) == 2
    assert contents(library) == {1: maps[9], 2: maps[2]}


@pytest.mark.parametrize("is_stale_first", [True, False])
def test_a_rescue_prefers_the_newest_revision_to_one_on_an_unused_page(library, maps, backups, is_stale_first):
    stale, data = backups[0].read_bytes()[PAGE : 2 * PAGE], library.file.path.read_bytes()
    leaves = [stale, data[PAGE : 2 * PAGE]][:: 1 if is_stale_first else -1]
    library.file.path.write_bytes(bytes(2 * PAGE) + data[2 * PAGE :] + b"".join(leaves))
    assert contents(library) == {1: maps[2]}
    assert "rescued 1 map from" in library.file.rescue_report()
    assert library.update(1, 3, maps[3]) == 4


def test_the_listing_command_keeps_its_keys(backups, capsys):
    assert main(["saved", "list", "--json"]) == 0
    assert list(json.loads(capsys.readouterr().out)) == ["id", "name", "created", "size", "seed"]
