import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.main import main
from engine import GroundplanError, MapSettings, generate_map
from engine.storage.backups import KEEP_NEWEST
from engine.zones.drawing.thumbnail import thumbnail
from tests.engine.storage.helpers import PAGE, back_up, contents, in_table, offers
from tests.engine.storage.restoring import restored
from tests.engine.storage.samples import LIBRARIES, for_both_tables


def update(library, zone_map, map_id=1):
    (entry,) = (entry for entry in library.entries() if entry.id == map_id)
    return library.update(map_id, entry.revision, zone_map)


@pytest.fixture
def backups(library, items):
    """Row 1 was items[0], then items[1], and is now items[2], with a backup of each."""
    library.save(items[0], "Town")
    paths = [back_up(library)]
    for item in items[1:3]:
        update(library, item)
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


@for_both_tables
def test_a_rename_or_a_delete_is_no_revision(library, items):
    library.save(items[0])
    library.rename(1, "Other")
    library.set_deleted([1], True)
    library.set_deleted([1], False)
    assert library.update(1, 1, items[1]) == 2


@for_both_tables
@pytest.mark.parametrize(("row_id", "revision"), [(1, 2), (1, 4), (2, 1), (3, 1), (2**70, 1)])
def test_a_stale_deleted_or_unknown_row_is_not_updated(library, items, backups, row_id, revision):
    library.set_deleted([library.save(items[5])], True)
    before = library.file.path.read_bytes()
    assert library.update(row_id, revision, items[9]) is None
    assert library.file.path.read_bytes() == before


@for_both_tables
def test_of_windows_that_update_at_once_one_wins(library, noun, items):
    library.save(items[0])
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda item: LIBRARIES[noun](library.file.folder).update(1, 1, item), items[1:5]))
    assert results.count(None) == 3
    assert library.load(1)[0] == items[1 + results.index(2)]


@for_both_tables
def test_an_update_on_a_full_disk_leaves_the_row(library, items, disk_with_room_for):
    library.save(items[0])
    with disk_with_room_for(100), pytest.raises(GroundplanError, match="is full"):
        library.update(1, 1, items[1])
    assert contents(library) == {1: items[0]}
    assert library.update(1, 1, items[1]) == 2


@for_both_tables
@pytest.mark.parametrize(
    "damage", ["content_1 = 5", "checksum = x'ff'", "created = x'00'", "earlier = 7", "revision = 'x'"]
)
def test_an_update_mends_a_damaged_row(library, items, backups, damage):
    in_table(library, f"UPDATE saved_row SET {damage}")
    assert update(library, items[3])
    assert contents(library) == {1: items[3]}


@for_both_tables
def test_an_update_is_no_loss_and_backups_are_still_thinned(library, items):
    library.save(items[0])
    for item in items[1:12]:
        update(library, item)
        back_up(library)
    assert library.file.rescue_report() is None
    assert len(library.file.backups()) <= KEEP_NEWEST + 1
    assert set(offers(library)) == {(1, 0, 0)}


@for_both_tables
def test_a_restore_leaves_a_newer_revision(library, items, backups):
    assert [restored(library, path) for path in backups] == [0, 0, 0]
    assert contents(library) == {1: items[2]}
    assert library.update(1, 3, items[3]) == 4


@for_both_tables
def test_a_restore_lists_a_deleted_row_again_as_it_last_was(library, items, backups):
    library.set_deleted([1], True)
    assert set(offers(library)) == {(1, 1, 0)}
    assert restored(library, backups[0]) == 1
    assert contents(library) == {1: items[2]}


@for_both_tables
def test_an_older_file_copied_over_the_library_is_noticed_and_the_newer_revision_restored(
    library, noun, items, backups
):
    library.file.path.write_bytes(backups[0].read_bytes())
    library.rename(1, "Renamed since")
    back_up(library)
    assert f"1 {noun} went missing" in library.file.rescue_report()
    assert [lost for *_, lost in offers(library)] == [0, 1, 1, 0]
    assert restored(library, backups[2]) == 1
    assert contents(library) == {1: items[2]}
    assert library.load(1)[1].name == "Renamed since"


@pytest.mark.slow
@for_both_tables
@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE saved_row SET content_1 = x'00'",
        "UPDATE saved_row SET content_1 = x'00', revision = 1",
        "UPDATE saved_row SET earlier = ''",
        "UPDATE saved_row SET created = 'x', seal = ''",
        "UPDATE saved_row SET deleted = '2001-01-01', content_2 = x'', content_1 = x''",
        "DELETE FROM saved_row",
    ],
)
def test_an_older_revision_replaces_a_ruined_one_under_a_number_that_no_window_holds(library, items, backups, damage):
    in_table(library, damage)
    assert restored(library, backups[0]) == 1
    assert contents(library) == {1: items[0]}
    assert library.load(1)[1].revision > 3
    assert restored(library, backups[1]) == 1  # The higher number does not make the old content newer.
    assert contents(library) == {1: items[1]}


@for_both_tables
def test_a_row_that_was_changed_in_two_ways_is_kept_both_ways(library, items, backups):
    library.file.path.write_bytes(backups[0].read_bytes())
    update(library, items[9])
    assert [restored(library, path) for path in (*backups, *backups)] == [0, 1, 1, 0, 0, 0]
    assert contents(library) == {1: items[9], 2: items[2]}
    both = back_up(library)
    library.file.path.write_bytes(backups[0].read_bytes())
    assert restored(library, both) == 2
    assert contents(library) == {1: items[9], 2: items[2]}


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
