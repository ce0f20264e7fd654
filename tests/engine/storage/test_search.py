import shutil

from engine.progress import no_progress
from engine.storage.library import WritingIndex
from engine.storage.restore import restore_backup
from engine.text.names import search_key
from engine.zones.editing.annotate import set_note
from tests.engine.storage.helpers import HOME, back_up, execute
from tests.engine.storage.towns import TOWN_MAP


def test_maps_of_version_1_are_found_by_the_names_that_they_get(library):
    shutil.copytree(HOME, library.file.folder)
    texts = WritingIndex(library).texts(no_progress)
    assert set(texts) == {entry.id for entry in library.entries()}
    for map_id, text in texts.items():
        zone_map = library.load(map_id)[0]
        for name in (zone_map.title, *zone_map.names.values()):
            assert search_key(name) in text


def test_the_index_follows_an_update_and_outlives_a_damaged_map(library, maps):
    index = WritingIndex(library)
    library.save(maps[0])
    index.texts(no_progress)
    library.update(1, 1, set_note(maps[0], 1, "A Basilisk"))
    library.save(maps[1])
    execute(library.file.path, "UPDATE saved_map SET header = x'00' WHERE id = 2")
    texts = index.texts(no_progress)
    assert "a basilisk" in texts[1]
    assert texts[2] == ""


def test_a_damaged_map_is_found_again_once_it_is_restored(library, maps):
    library.save(set_note(maps[0], 1, "A Basilisk"))
    backup = back_up(library)
    execute(library.file.path, "UPDATE saved_map SET header = x'00'")
    assert library.search_texts() == {1: ""}
    restore_backup(library.file, backup)
    assert "a basilisk" in library.search_texts()[1]


def test_a_town_is_found_by_its_places_markers_and_streets_but_not_by_names_that_were_replaced(library):
    library.save(TOWN_MAP)
    text = library.search_texts()[1]
    for words in ("The Drowned Piñata", "cellar", "The Green Ox", "Old well", "A ghoul", "High Street", "Styx"):
        assert search_key(words) in text
    for words in ("Tithe Barn", "River Lune", "terraces"):
        assert search_key(words) not in text
    assert library.load(1)[0] == TOWN_MAP
