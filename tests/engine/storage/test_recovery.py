import random
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from engine import GroundplanError
from engine.storage.backups import KEEP_NEWEST, Backup, surplus
from engine.storage.store import DamagedRowError
from tests.engine.storage.helpers import PAGE, execute, ids, in_table, offers
from tests.engine.storage.restoring import restored
from tests.engine.storage.samples import LIBRARIES, for_both_tables
from tests.support import rounds


@pytest.fixture
def stocked(library, items):
    """Thirty rows, of which the backup has the first twenty."""
    for number, item in enumerate(items, 1):
        library.save(item)
        if number == 20:
            library.file.back_up_if_due()
    return library


@pytest.mark.slow
@for_both_tables
@pytest.mark.parametrize(
    ("damage", "fewest_rescued"),
    [
        (lambda data: b"not a database" * 500, 0),
        (lambda data: bytes(PAGE) + data[PAGE:], 30),
        (lambda data: data[:PAGE] + bytes(3 * PAGE) + data[4 * PAGE :], 30),
        (lambda data: data[: 5 * PAGE] + b"\xff" * PAGE + data[6 * PAGE :], 25),
        (lambda data: data[: len(data) // 2 + 7], 8),
        (lambda data: data.replace(b'"checksum"', b'"chucksum"'), 30),
    ],
    ids=["no database", "first page", "root pages", "leaf page", "cut short", "schema"],
)
def test_a_damaged_file_is_kept_rescued_and_restored(stocked, noun, items, damage, fewest_rescued):
    stocked.file.path.write_bytes(damaged := damage(stocked.file.path.read_bytes()))
    rescued = ids(stocked)
    assert len(rescued) >= fewest_rescued
    assert [path.read_bytes() for path in (stocked.file.folder / "damaged").iterdir()] == [damaged]
    assert (
        f"rescued {len(rescued)} {noun}s" if rescued else "rescued no maps or set-ups"
    ) in stocked.file.rescue_report()
    assert stocked.save(items[0]) == 31
    stocked.file.back_up_if_due()
    lost = offers(stocked)[-1][2]
    assert restored(stocked, stocked.file.backups()[-1].path) == lost
    assert set(ids(stocked)) == {*range(1, 21), *rescued, 31}
    assert all(stocked.load(row_id)[0] == items[(row_id - 1) % 30] for row_id in ids(stocked))


@pytest.mark.slow
@for_both_tables
@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"")], ids=["missing", "emptied"])
def test_a_lost_file_offers_its_backup_and_repeats_no_id(stocked, items, lose):
    lose(stocked.file.path)
    assert ids(stocked) == []
    assert "missing or empty" in stocked.file.rescue_report()
    assert restored(stocked, stocked.file.backups()[0].path) == 20
    assert stocked.save(items[0]) == 31


@for_both_tables
def test_the_backups_keep_ids_from_repeating_when_the_mark_is_lost_too(stocked, items):
    for path in (stocked.file.path, *stocked.file.folder.glob("highest-*")):
        path.unlink()
    assert stocked.save(items[0]) == 21


@pytest.mark.slow
@for_both_tables
def test_a_header_that_claims_to_be_read_only_is_damage(stocked, items):
    data = stocked.file.path.read_bytes()
    stocked.file.path.write_bytes(data[:18] + b"\x11" + data[19:])
    assert stocked.save(items[0]) > 30
    assert len(ids(stocked)) == 31


@pytest.mark.slow
@for_both_tables
def test_an_older_file_copied_over_the_library_is_noticed(stocked, noun):
    older = stocked.file.backups()[0].path.read_bytes()
    stocked.file.back_up_if_due()
    stocked.file.path.write_bytes(older)
    stocked.file.back_up_if_due()
    assert f"10 {noun}s went missing" in stocked.file.rescue_report()
    assert [lost for *_, lost in offers(stocked)] == [0, 10, 0]


def test_another_programs_database_is_kept_aside(library, maps):
    library.file.folder.mkdir()
    execute(library.file.path, "CREATE TABLE recipes (name)")
    assert library.save(maps[0]) == 1
    assert execute(next((library.file.folder / "damaged").iterdir()), "SELECT name FROM sqlite_master") == [
        ("recipes",)
    ]


@pytest.mark.slow
@for_both_tables
def test_random_damage_never_shows_a_wrong_row(stocked, noun, items, tmp_path):
    sound, dice, loaded = stocked.file.path.read_bytes(), random.Random(3), 0
    for round_number in range(rounds(40)):
        data = bytearray(sound)
        for _ in range(dice.choice([1, 5, 40])):
            data[
                dice.choice([dice.randrange(len(data)), dice.randrange(len(data) // PAGE) * PAGE + dice.randrange(24)])
            ] ^= 1 << dice.randrange(8)
        (folder := tmp_path / str(round_number)).mkdir()
        library = LIBRARIES[noun](folder)
        library.file.path.write_bytes(data)
        with suppress(GroundplanError):
            library.thumbnails([entry.id for entry in library.entries()])
        for row_id in range(1, 31):
            try:
                assert library.load(row_id)[0] == items[row_id - 1]
                loaded += 1
            except GroundplanError:
                pass
    assert loaded > rounds(600)


@for_both_tables
def test_one_bad_row_hides_no_other_and_a_restore_mends_it(stocked, items):
    in_table(stocked, "UPDATE saved_row SET content_1 = (SELECT content_1 FROM saved_row WHERE id = 2) WHERE id = 1")
    in_table(stocked, "UPDATE saved_row SET thumbnail = 5 WHERE id = 3")
    assert len(ids(stocked)) == 30
    assert stocked.thumbnails([3]) == {3: None}
    with pytest.raises(DamagedRowError):
        stocked.load(1)
    stocked.rename(2, "Renamed since")
    assert restored(stocked, stocked.file.backups()[0].path) == 1
    assert stocked.load(1)[0] == items[0]
    assert stocked.load(2)[1].name == "Renamed since"
    assert len(ids(stocked)) == 30


@pytest.mark.slow
@for_both_tables
def test_backups_are_thinned_but_never_one_with_a_lost_row(stocked, items):
    good = stocked.file.backups()[0]
    stocked.file.path.write_bytes(b"ruined" * 999)
    stocked.file.back_up_if_due()
    assert stocked.file.backups() == [good]
    for item in items[:12]:
        stocked.save(item)
        stocked.file.back_up_if_due()
        stocked.file.back_up_if_due()
    assert stocked.file.backups()[-1] == good
    assert len(stocked.file.backups()) <= KEEP_NEWEST + 2


def test_thinning_keeps_recent_days_and_months():
    start = datetime(2030, 6, 30, 23, tzinfo=UTC)
    backups = [Backup(Path(str(hours)), start - timedelta(hours=hours), False) for hours in range(0, 24 * 500, 4)]
    kept = set(backups) - set(surplus(backups))
    assert len(kept) == 5 + 6 + 11
    assert len({backup.made.month for backup in kept}) == 12


@for_both_tables
def test_a_backup_of_another_library_takes_no_rows_place(stocked, noun, items, tmp_path):
    other = LIBRARIES[noun](tmp_path / "other")
    other.save(items[29])
    assert [restored(stocked, other.file.path) for _ in range(2)] == [1, 0]
    assert (stocked.load(1)[0], stocked.load(31)[0]) == (items[0], items[29])
