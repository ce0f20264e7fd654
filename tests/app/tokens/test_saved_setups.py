"""Saving a set-up in the window, and getting it back whatever has happened to its files."""

import json
import shutil
from dataclasses import replace

import pytest

from app.main import main
from app.tokens.export import real_size
from engine import load_board
from engine.storage.setups import SetupLibrary
from engine.tokens.games.game_file import write_game
from tests.app.tokens.helpers import island, piece_tables


def save(player, name, notes="", button="Save"):
    player.act("save")
    player.type(player.dialog.name, name)
    player.dialog.notes.setPlainText(notes)
    player.press(button)


def open_first(player):
    player.tokens.views.setCurrentIndex(2)
    player.wait(lambda: player.tokens.document.library.entries)
    player.click_cell(player.tokens.saved_page.content.list, 0)


def names(player):
    return [entry.name for entry in player.tokens.document.library.entries.values()]


def test_a_set_up_comes_back_with_its_name_notes_ticks_and_thumbnail(player):
    player.generate()
    player.click_cell(piece_tables(player.tokens.deal_pane)[0], 0, on_tick=True)
    saved = player.tokens.document.result
    save(player, "<b>Friday</b>", "Ann won\nBring snacks")
    player.generate()
    pane = player.tokens.deal_pane
    assert not pane.saved_as.isVisible()
    open_first(player)
    assert (player.dealt, player.tokens.document.result.ticks) == (saved.dealt, saved.ticks)
    assert (pane.saved_as.text(), pane.saved_notes.text()) == ("<b>Friday</b>", "Ann won  ·  Bring snacks")
    rows = player.tokens.saved_page.content.list.rows
    player.wait(lambda: not rows.thumbnail(rows.entries[0]).isNull())


@pytest.mark.slow
def test_saving_again_updates_also_after_a_restart_and_save_as_new_adds(player, launch, folders):
    player.generate()
    save(player, "Friday", "first")
    player.window.close()
    player = launch()
    player.wait(lambda: player.tokens.deal_pane.saved_notes.text() == "first")
    save(player, "Saturday", "second")
    assert (names(player), SetupLibrary(folders.data).load(1)[0].notes) == (["Saturday"], "second")
    save(player, "Sunday", button="Save as new")
    assert names(player) == ["Sunday", "Saturday"]


def test_notes_that_cannot_be_saved_stay_in_the_dialog(player):
    player.generate()
    save(player, "Friday", "x" * 2001)
    assert "2,000" in player.dialog_text()
    assert (len(player.dialog.notes.toPlainText()), names(player)) == (2001, [])


@pytest.mark.slow
@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_set_up_opens_and_deals_again_after_its_game_has_changed(player, launch, folders, tmp_path, is_deleted):
    write_game(island(), tmp_path / "isle.groundplan-game")
    player.drop(tmp_path / "isle.groundplan-game")
    dealt = player.dealt
    save(player, "Friday")
    player.pick(player.tokens.games, "USA")
    player.window.close()
    (path,) = folders.games.iterdir()
    game = load_board(path)
    if is_deleted:
        path.unlink()
    else:
        write_game(replace(game, regions=tuple(replace(each, spaces=9) for each in game.regions)), path)
    player = launch()
    open_first(player)
    assert player.dealt == dealt
    banner = player.tokens.form.own_game
    assert (banner.isVisible(), banner.button.isVisible()) == (True, not is_deleted)
    player.generate()
    assert (player.dealt.settings, player.dealt.settings.game.look.picture) == (dealt.settings, game.look.picture)
    player.window.close()
    assert launch().tokens.document.settings == dealt.settings


def test_the_sheet_gets_the_name_the_notes_and_the_date(player, monkeypatch):
    printed, sheet_pages = [], real_size.sheet_pages
    monkeypatch.setattr(real_size, "sheet_pages", lambda export: printed.append(export) or sheet_pages(export))
    player.generate()
    save(player, "Friday", "Ann won")
    player.act("print")
    assert (printed[0].name, printed[0].notes, printed[0].date is None) == ("Friday", "Ann won", False)


def test_the_commands_list_show_and_print_what_the_window_saved(player, capsys, tmp_path):
    player.generate()
    save(player, "Friday", "Ann won")
    for words in (["list", "--json"], ["show", "1", "--json", "-o", str(tmp_path / "sheet.pdf")]):
        assert main(["setups", *words]) == 0
    listed, shown = map(json.loads, capsys.readouterr().out.splitlines())
    assert (listed["id"], listed["name"], shown["own_notes"]) == (1, "Friday", "Ann won")
    assert shown["tokens"] == player.dealt.by_type
    assert (tmp_path / "sheet.pdf").read_bytes().startswith(b"%PDF")
    assert main(["setups", "show", "2"]) == 2


@pytest.mark.slow
@pytest.mark.parametrize("backup_is_older", [False, True])
def test_a_set_up_that_is_open_during_a_restore_is_updated_and_not_doubled(player, folders, tmp_path, backup_is_older):
    player.generate()
    save(player, "Friday", "first")
    shutil.copy(folders.data / "maps.db", backup := tmp_path / "backup.db")
    if backup_is_older:
        save(player, "Friday", "second")
    (folders.data / "maps.db").unlink()
    player.window.services.database.restore(backup, lambda _: None)
    player.settle()
    assert player.tokens.document.saved_entry.revision != player.tokens.document.result.save_state.revision
    save(player, "Friday", "last")
    assert (names(player), SetupLibrary(folders.data).load(1)[0].notes) == (["Friday"], "last")


@pytest.mark.slow
def test_another_windows_update_is_not_overwritten(player, launch, folders):
    player.generate()
    save(player, "Friday", "first")
    other = launch()
    other.act("tokens_tab")
    open_first(other)
    save(other, "Friday", "theirs")
    save(player, "Friday", "mine")
    assert [SetupLibrary(folders.data).load(each)[0].notes for each in (1, 2)] == ["theirs", "mine"]
