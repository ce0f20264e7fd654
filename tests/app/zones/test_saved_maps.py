import sqlite3
from contextlib import closing

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLineEdit

from engine import MapSettings, generate_map, read_map
from engine.storage import database, library_file
from engine.storage.library import MapLibrary
from tests.engine.storage.helpers import flipped, offers
from tests.engine.storage.later import make_newer
from tests.support import AWKWARD_NAMES, run_python


def listed(user):
    return [(entry.id, entry.name) for entry in user.zones.library.list.rows.entries]


def save(user):
    user.click(user.zones.form.save_button)


def test_a_saved_map_comes_back_by_one_click_after_a_restart(launch):
    user = launch()
    shown = user.map
    user.type(user.zones.form.size_box, 20)
    save(user)
    user.window.close()
    user = launch()
    user.generate()
    assert user.map.settings.size == 20
    user.click_cell(user.zones.library.list, 0)
    assert user.map == shown
    assert user.zones.form.settings() == MapSettings()
    user.wait(lambda: not user.zones.library.list.rows.thumbnail(user.zones.document.library.entries[1]).isNull())


@pytest.mark.slow
def test_rename_search_delete_undo_and_export(user, tmp_path):
    library = user.zones.library
    for name in AWKWARD_NAMES:
        user.generate()
        save(user)
        user.pick(library.list.menu, "Rename")
        user.type(library.list.findChildren(QLineEdit)[-1], name, enter=True)
        user.wait(lambda name=name: listed(user)[0][1] == name)
        tip = QTextDocument()
        tip.setHtml(library.list.rows.index(0, 0).data(Qt.ItemDataRole.ToolTipRole))
        assert tip.toPlainText().startswith(name)
    user.type(library.search, "A/..")
    assert listed(user) == [(3, "a/../b")]
    user.click_cell(library.list, 0)
    user.pick(library.list.menu, "Export as")
    assert user.give_file(tmp_path / "one") == "a_b.groundplan"
    assert read_map(tmp_path / "one.groundplan") == user.map
    user.pick(library.list.menu, "Delete")
    assert listed(user) == []
    user.press("Undo", library)
    assert listed(user) == [(3, "a/../b")]
    user.pick(library.list.menu, "Delete")
    user.act("back")
    assert listed(user) == [(3, "a/../b")]
    (folder := tmp_path / "all").mkdir()
    user.act("export_all")
    user.give_file(folder)
    assert {read_map(path) for path in folder.iterdir()} == set(user.saved().values())


@pytest.mark.slow
def test_the_list_catches_up_with_other_windows_and_commands(launch):
    first, second = launch(), launch()
    save(second)
    assert run_python("-m", "app", "map", "--save").returncode == 0
    first.wait(lambda: len(listed(first)) == 2)
    assert [map_id for map_id, _ in listed(first)] == [2, 1]


def check_the_map_survives(user, words, tmp_path):
    shown = user.map
    assert words in user.dialog_text()
    user.press("OK")
    user.export("Map file")
    user.give_file(tmp_path / "rescued")
    assert read_map(tmp_path / "rescued.groundplan") == shown


def test_a_full_disk_leaves_the_map_to_export(user, tmp_path, disk_with_room_for):
    with disk_with_room_for(5000):
        save(user)
    check_the_map_survives(user, "is full", tmp_path)


def test_a_read_only_folder_leaves_the_map_to_export(file_rights_apply, launch, folders, tmp_path):
    folders.data.mkdir(0o555)
    user = launch()
    save(user)
    check_the_map_survives(user, "read-only", tmp_path)


def test_a_locked_database_leaves_the_map_to_export(user, tmp_path, monkeypatch):
    save(user)
    user.generate()
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with closing(sqlite3.connect(user.zones.document.library.store.file.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        save(user)
        check_the_map_survives(user, "Another program", tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("junk", [b"this is no database" * 99, b""])
def test_a_ruined_database_starts_and_offers_the_latest_backup(launch, folders, junk):
    library = MapLibrary(folders.data)
    library.save(generate_map(seed="safe"), "Safe")
    library.file.back_up_if_due()
    library.file.path.write_bytes(junk)
    user = launch()
    user.press("Restore the backup")
    assert "Brought back 1 map" in user.dialog_text()
    assert listed(user) == [(1, "Safe")]
    assert launch().dialogs() == []


def test_the_open_map_is_saved_again_once_a_restore_brings_it_back(launch, folders):
    first = launch()
    save(first)
    first.window.close()
    MapLibrary(folders.data).file.path.unlink()
    user = launch()
    user.press("Restore the backup")
    user.press("OK")
    assert user.zones.canvas.origin.text().endswith("Saved with the ID 1")
    user.erase(1)
    save(user)
    assert user.saved() == {1: user.map}


def test_saves_are_backed_up_and_restored_from_the_menu(user):
    save(user)
    with closing(sqlite3.connect(user.zones.document.library.store.file.path, isolation_level=None)) as connection:
        connection.execute("UPDATE saved_map SET grid = x'00'")
    user.generate()
    user.click_cell(user.zones.library.list, 0)
    assert "Saved map 1 is damaged" in user.dialog_text()
    user.press("OK")
    user.act("restore")
    user.press("Restore")
    user.press("OK")
    user.click_cell(user.zones.library.list, 0)
    assert user.zones.document.saved_id == 1


def test_a_flipped_version_is_told_and_blocks_neither_the_list_nor_save(launch, folders):
    library = MapLibrary(folders.data)
    library.save(generate_map(seed="safe"), "Safe")
    library.file.path.write_bytes(flipped(library.file.path.read_bytes(), 62 * 8))
    user = launch()
    assert "rescued 1 map" in user.dialog_text()
    user.press("OK")
    save(user)
    assert listed(user) == [(2, user.map.title), (1, "Safe")]


def test_the_maps_of_a_backup_can_be_exported_when_the_library_is_newer(launch, folders, tmp_path):
    library = MapLibrary(folders.data)
    library.save(safe := generate_map(seed="safe"), "Safe")
    make_newer(library)
    before = library.file.path.read_bytes()
    user = launch()
    user.act("restore")
    assert "newer Groundplan" in user.dialog_text()
    user.press("Export its maps")
    (folder := tmp_path / "out").mkdir()
    user.give_file(folder)
    user.window.close()
    assert read_map(folder / "1 Safe.groundplan") == safe
    assert library.file.path.read_bytes() == before


def test_a_backup_that_was_put_off_is_made_once_the_window_is_hidden(user, monkeypatch):
    monkeypatch.setattr(library_file, "_BYTES_A_MINUTE", 1000)
    for _ in range(2):
        user.generate()
        save(user)
    store, copy, was_visible = user.zones.document.library.store, library_file.copy_database, []
    assert offers(store) == [(1, 0, 0)]

    def watched_copy(*arguments):
        was_visible.append(user.window.isVisible())
        copy(*arguments)

    monkeypatch.setattr(library_file, "copy_database", watched_copy)
    user.window.close()
    assert offers(store) == [(2, 0, 0), (1, 0, 0)]
    assert was_visible == [False]


def test_a_tileset_under_another_name_is_told(user, tmp_path):
    (tmp_path / "m-tiles.png").write_text("mine")
    user.export("Tiled")
    user.press("Export")
    user.give_file(tmp_path / "m.tmx")
    assert "uses m-tiles-2.png" in user.dialog_text()


def test_the_search_comes_with_the_first_saved_map(user):
    assert not user.zones.library.search.isVisible()
    save(user)
    assert user.zones.library.search.isVisible()
