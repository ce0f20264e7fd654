"""One flipped bit, anywhere: every map and set-up is as it was saved, or the user is told."""

import random
import re
import shutil

import pytest

from engine import GroundplanError
from engine.storage import database
from engine.storage.restore import read_offers
from engine.storage.rows import change_row
from engine.storage.seals import label_in_seal, seal_of
from engine.storage.store import DamagedRowError
from engine.storage.tables import MAPS
from tests.engine.storage.helpers import HOME, PAGE, RELEASED, VERSION_BITS, back_up, contents, flipped, ids, in_table
from tests.engine.storage.restoring import restored
from tests.engine.storage.samples import LIBRARIES, for_both_tables, sample
from tests.support import rounds

SEAL = r"""1905028901 (3, "\xf1 'x'", '2030', None, 1, 8, 9, 'square', '\n')"""


def stock(library):
    """Six rows on several pages, of which 2 is deleted, 3 renamed and 4 updated."""
    noun = library.table.noun
    for number in range(1, 7):
        library.save(sample(noun, 12, str(number)))
    library.set_deleted([2], True)
    library.rename(3, "Harbour ñ")
    library.update(4, 1, sample(noun, 9, "later"))
    return library


@pytest.fixture
def small(library):
    return stock(library)


def everything(library):
    return {entry.id: library.load(entry.id) for entry in library.entries()}


def check_nothing_is_wrong_or_unreported(library, saved, *, lists_first):
    def load_all():
        for map_id, expected in saved.items():
            try:
                assert library.load(map_id) == expected
            except DamagedRowError:
                pass
            except GroundplanError:
                assert is_reported_missing(map_id)

    def is_reported_missing(map_id):
        absent = re.search(r"under the IDs? (.*), so (it|they) may be missing", library.file.rescue_report() or "")
        return absent and str(map_id) in re.findall(r"\d+", absent[1])

    if not lists_first:
        load_all()
    listed = {entry.id: entry for entry in library.entries()}
    assert [entry for map_id, entry in listed.items() if map_id not in saved or entry != saved[map_id][1]] == []
    assert [map_id for map_id in saved if map_id not in listed and not is_reported_missing(map_id)] == []
    load_all()


def sweep(library, bits):
    noun = library.table.noun
    saved, sound, new = everything(library), library.file.path.read_bytes(), sample(noun, 4, "new")
    rescues = 0
    for bit in bits:
        copy = LIBRARIES[noun](library.file.folder.with_name(f"bit {bit}"))
        shutil.copytree(library.file.folder, copy.file.folder)
        copy.file.path.write_bytes(flipped(sound, bit))
        check_nothing_is_wrong_or_unreported(copy, saved, lists_first=bit % 2)
        assert copy.save(new) == 7
        check_nothing_is_wrong_or_unreported(copy, saved | {7: copy.load(7)}, lists_first=True)
        rescues += bool(copy.file.rescue_report())
        shutil.rmtree(copy.file.folder)
    return rescues


def telling_places(data):
    """The file's header, each page's header and pointers, and each row from its ID up to its seal."""
    pages = [place for start in (100, *range(PAGE, len(data), PAGE)) for place in range(start, start + 20)]
    rows = [
        place
        for name in re.finditer(rb"(Map \d|Set-up \d|Harbour..\xb1)2", data)
        for place in range(name.start() - 26, name.end())
    ]
    return [*range(100), *pages, *rows]


@pytest.mark.slow
@for_both_tables
def test_a_sweep_over_the_whole_file(small, monkeypatch):
    monkeypatch.setitem(database.PRAGMAS, "synchronous", "off")
    data, dice = small.file.path.read_bytes(), random.Random(10)
    used = [place for place, byte in enumerate(data) if byte]
    places = [
        *dice.sample(telling_places(data), rounds(70)),
        *dice.sample(used, rounds(25)),
        *dice.sample(range(len(data)), 5),
    ]
    assert sweep(small, {8 * place + dice.randrange(8) for place in places}) > rounds(25)


@pytest.mark.slow
@for_both_tables
@pytest.mark.parametrize(
    "damage",
    [
        "id = 67",
        "id = 0",
        "name = 'Harbous'",
        "name = x'00'",
        "deleted = 0",
        "revision = 8",
        "{fact} = 'x'",
        "seal = ''",
        "name = CAST(x'ff' AS TEXT)",
        "seal = '1' || seal",
    ],
)
def test_a_damaged_label_is_mended_from_its_seal_and_the_other_way_round(small, noun, damage):
    saved = everything(small)
    in_table(small, f"UPDATE saved_row SET {damage.format(fact=small.table.facts[-1])} WHERE id = 3")
    small.entries()
    assert f"rescued 5 {noun}s" in small.file.rescue_report()
    assert everything(small) == saved
    assert "missing" not in small.file.rescue_report()
    assert small.save(saved[1][0]) == 7


@for_both_tables
def test_a_deleted_row_does_not_come_back_through_damage(small):
    in_table(small, "UPDATE saved_row SET deleted = NULL")
    assert ids(small) == [1, 3, 4, 5, 6]


@for_both_tables
@pytest.mark.parametrize(
    "write",
    [lambda library: library.set_deleted([5], True), lambda library: library.rename(3, "Port")],
    ids=["delete another", "rename it"],
)
def test_a_write_neither_seals_a_damaged_mark_nor_empties_its_row(small, write):
    harbour = small.load(3)[0]
    in_table(small, "UPDATE saved_row SET deleted = 0 WHERE id = 3")
    write(small)
    assert small.load(3)[0] == harbour


def test_the_form_of_a_seal_stays():
    row = dict(zip(MAPS.label, [3, "ñ 'x'", "2030", None, 1, 8, 9, "square", "\n"], strict=True))
    assert seal_of(MAPS, row) == SEAL
    assert label_in_seal(MAPS, SEAL) == row


@for_both_tables
def test_a_rename_leaves_the_checksum(small):
    before = in_table(small, "SELECT checksum FROM saved_row")
    small.rename(1, "Other")
    small.set_deleted([3], True)
    assert in_table(small, "SELECT checksum FROM saved_row") == before


@for_both_tables
def test_a_rescue_names_the_ids_that_it_lacks_but_not_those_deleted_long_ago(small):
    small.file.write(lambda connection: change_row(connection, small.table, 2, deleted="2001-01-01"))
    small.set_deleted([1], True)
    in_table(small, "UPDATE saved_row SET content_1 = x'00', name = 'x' WHERE id IN (3, 6)")
    assert ids(small) == [4, 5]
    assert small.file.rescue_report().endswith("under the IDs 3 and 6, so they may be missing.")


def test_a_rescue_with_nothing_to_count_by_says_so(library):
    library.file.folder.mkdir()
    library.file.path.write_bytes(b"ruined" * 999)
    assert ids(library) == []
    assert library.file.rescue_report().endswith("so some may be missing.")


@pytest.mark.slow
@pytest.mark.parametrize("is_released", [False, True], ids=["current", "version 1"])
def test_each_bit_of_the_version_is_damage_and_loses_nothing(library, is_released):
    if is_released:
        shutil.copytree(HOME, library.file.folder)
    sound = RELEASED if is_released else stock(library).file.path.read_bytes()
    saved = library.entries()
    for bit in VERSION_BITS:
        library.file.dismiss_report()
        library.file.path.write_bytes(flipped(sound, bit))
        assert library.entries() == saved
        assert "was damaged" in library.file.rescue_report()
        assert "missing" not in library.file.rescue_report()


@for_both_tables
def test_a_backup_with_a_damaged_version_is_offered_and_restores(small, noun):
    saved, backup = contents(small), back_up(small)
    backup.write_bytes(flipped(backup.read_bytes(), 62 * 8))
    small.file.path.unlink()
    (offer,) = read_offers(small.file).offers
    assert (offer.is_damaged, offer.lost) == (True, {noun: 5})
    assert restored(small, backup) == 5
    assert contents(small) == saved


def released_with_id(library, old_id, new_id):
    """A row starts with its ID and its header's length, and its name comes right after that header."""
    names = {entry.id: entry.name for entry in library.entries()}
    name_at = RELEASED.index(f"{names[old_id]}2".encode())
    at = next(at for at in range(name_at - 12, 0, -1) if RELEASED[at : at + 2] == bytes([old_id, name_at - at - 1]))
    return RELEASED[:at] + bytes([new_id]) + RELEASED[at + 1 :]


@pytest.mark.slow
@pytest.mark.parametrize(("old_id", "new_id"), [(1, 65), (1, 3), (1, 0), (3, 67), (3, 7)])
def test_a_damaged_id_of_version_1_is_mended_from_a_backup(library, old_id, new_id):
    shutil.copytree(HOME, library.file.folder)
    saved = everything(library)
    library.file.path.write_bytes(released_with_id(library, old_id, new_id))
    assert everything(library) == saved
    assert "missing" not in library.file.rescue_report()


def test_with_no_backup_such_a_map_gets_an_id_that_was_never_given(library):
    shutil.copytree(HOME, library.file.folder)
    saved = contents(library)
    shutil.rmtree(library.file.backup_folder)
    library.file.path.write_bytes(released_with_id(library, 1, 65))
    saved[12] = saved.pop(1)
    assert contents(library) == saved
    assert "under the ID 1, so it may be missing. A damaged ID left 1 map in doubt, now under 12" in (
        library.file.rescue_report()
    )
