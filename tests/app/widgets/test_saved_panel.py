"""The list of set-ups in a window."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QFileSystemWatcher
from PySide6.QtWidgets import QLineEdit

from app.zones.tab import ZoneMapTab
from engine.storage import library_file
from engine.storage.library import MapLibrary
from engine.storage.setups import SetupLibrary
from tests.engine.storage.helpers import offers
from tests.engine.storage.samples import sample

NIGHTS = [sample("set-up", 8, str(seed)) for seed in range(3)]


class SetupList:
    def __init__(self, user):
        self.user, self.library = user, user.tokens.document.library
        user.wait(lambda: self.library.is_loaded)
        user.tokens.views.setCurrentIndex(2)
        self.panel = user.tokens.saved_page.content
        user.settle()

    def names(self):
        return [entry.name for entry in self.panel.list.rows.entries]

    def save(self, setup, name=""):
        self.library.write("Saving", lambda _: self.library.store.save(setup, name))
        self.user.settle()


@pytest.fixture
def launch_on_tokens(launch):
    earlier = launch()
    earlier.act("tokens_tab")
    earlier.window.close()
    return launch


@pytest.fixture
def store(folders):
    return SetupLibrary(folders.data)


def test_set_ups_are_listed_opened_searched_renamed_deleted_and_undone(player, store):
    store.save(NIGHTS[0], "Friday")
    saved, opened = SetupList(player), []
    panel = saved.panel
    player.wait(lambda: saved.names() == ["Friday"])
    saved.save(replace(NIGHTS[1], notes="Ann won"))
    assert saved.names() == ["Set-up 2", "Friday"]
    player.wait(lambda: not panel.list.rows.thumbnail(saved.library.entries[2]).isNull())
    player.type(panel.search, "ANN")
    assert saved.names() == ["Set-up 2"]
    panel.list.open_asked.disconnect()  # The samples hold no real deal.
    panel.list.open_asked.connect(opened.append)
    player.click_cell(panel.list, 0)
    assert opened == [2]
    player.pick(panel.list.menu, "Rename")
    player.type(panel.list.findChildren(QLineEdit)[-1], "Sunday", enter=True)
    player.wait(lambda: saved.names() == ["Sunday"])
    player.pick(panel.list.menu, "Delete")
    assert panel.hint.text() == "No saved set-up matches."
    player.press("Undo", panel)
    assert saved.names() == ["Sunday"]


def test_both_lists_follow_other_programs_through_one_watch(user, store, folders):
    user.act("tokens_tab")
    saved = SetupList(user)
    assert saved.panel.hint.text() == "Set-ups that you save appear here."
    store.save(NIGHTS[0], "Friday")
    MapLibrary(folders.data).save(user.map)
    user.wait(lambda: saved.names() == ["Friday"])
    user.wait(lambda: user.zones.document.library.entries)
    assert len(user.window.services.database.findChildren(QFileSystemWatcher)) == 1


@pytest.mark.slow
def test_a_window_with_no_zone_map_tab_rescues_and_restores(launch_on_tokens, store):
    store.save(NIGHTS[0], "Friday")
    store.file.back_up_if_due()
    store.file.path.write_bytes(b"ruined" * 999)
    saved = SetupList(user := launch_on_tokens())
    assert "brings back 1 set-up" in user.dialog_text()
    user.press("Restore the backup")
    user.press("OK")
    assert saved.names() == ["Friday"]
    saved.library.delete(list(saved.library.entries.values()))
    user.settle()
    user.act("restore")
    user.press("Restore")
    assert "Brought back 1 set-up." in user.dialog_text()
    assert saved.names() == ["Friday"]
    assert user.window.findChildren(ZoneMapTab) == []


@pytest.mark.slow
def test_it_also_makes_the_backup_that_was_put_off(launch_on_tokens, store, monkeypatch):
    monkeypatch.setattr(library_file, "_BYTES_A_MINUTE", 1000)
    saved = SetupList(user := launch_on_tokens())
    for setup in NIGHTS[:2]:
        saved.save(setup)
    assert offers(store) == [(1, 0, 0)]
    user.window.close()
    assert offers(store) == [(2, 0, 0), (1, 0, 0)]


def test_two_lists_get_one_rescue_dialog_and_one_restore(user, store):
    user.act("tokens_tab")
    saved = SetupList(user)
    user.zones.document.save()
    saved.save(NIGHTS[0], "Friday")
    store.file.back_up_if_due()
    store.file.path.write_bytes(b"ruined" * 999)
    for library in (saved.library, user.zones.document.library):
        library.refresh()
    user.settle()
    assert len(user.dialogs()) == 1
    user.press("Restore the backup")
    assert "Brought back 1 map and 1 set-up." in user.dialog_text()
    assert saved.names() == ["Friday"]
    assert list(user.zones.document.library.entries) == [1]
