"""What is typed in the Tokens tab's editors comes back after the window has gone, whichever window held it."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from app.tokens.board.range_dialog import RangeDialog
from app.tokens.document.game_choice import GameChoice
from app.tokens.game_editor.form_side import GROUPS_PAGE
from app.tokens.profile_editor.profile_fields import FIRST_WEIGHT_COLUMN
from engine import TokenRange, load_board, load_profile
from engine.storage.setups import SetupLibrary
from engine.tokens.games.library import EXAMPLE


@pytest.fixture
def start(launch):
    def start():
        player = launch()
        player.act("tokens_tab")
        return player

    return start


def kill(player):
    """Nothing is asked to finish its typing, and nothing more reaches the disk."""
    player.window.services.close()
    for dialog in player.dialogs():
        dialog.hide()


def offers(player):
    return [banner.message.text() for banner in player.tokens.unsaved_work.banners.values() if banner.isVisible()]


def bring_back(player):
    player.press("Bring it back", player.tokens)
    player.press("Go on with it")
    return player.dialog


def type_weight(player, text):
    """In the first row, and without finishing."""
    table = player.dialog.fields.table
    player.click_cell(table, 0, FIRST_WEIGHT_COLUMN)
    QTest.keyClicks(table, text[0])
    QTest.keyClicks(table.indexWidget(table.currentIndex()), text[1:])
    player.settle()
    return table.keys()[0]


@pytest.mark.slow
def test_a_second_windows_profile_comes_back_in_its_game_with_the_cell_that_was_open(start):
    first, second = start(), start()
    GameChoice(second.tokens.document).use(EXAMPLE)
    second.settle()
    second.act("profiles")
    second.press("New")
    second.type(second.dialog.fields.name, "Hoard")
    second.dialog.fields.description.setPlainText("Gold in one place")
    code = type_weight(second, "0.2")
    kill(second)
    first.window.close()
    player = start()
    assert (player.tokens.document.settings.game.name, offers(player)) == (
        "USA",
        ["Your profile “Hoard” was not saved."],
    )
    table = bring_back(player).fields.table
    QTest.keyClicks(table.indexWidget(table.currentIndex()), "5")
    player.dialog.reject()
    player.press("Save")
    profile = load_profile("Hoard", game := load_board(EXAMPLE))
    assert (profile.description, profile.weights_of(game.types[0].noun)[code]) == ("Gold in one place", 0.25)
    assert (offers(player), player.dialogs()) == ([], [])


@pytest.mark.slow
def test_the_editor_offers_a_changed_profile_and_notices_that_its_file_has_changed_since(start, folders):
    folders.profiles.mkdir(parents=True)
    (path := folders.profiles / "mine.md").write_text("Name: Mine\nDifference: 10")
    player = start()
    player.choose(player.tokens.form.profile_box, "Mine")
    player.act("profiles")
    player.type(player.dialog.fields.difference, 4)
    player.window.save_session()
    kill(player)
    path.write_text("Name: Mine\nDifference: 7")
    player = start()
    player.act("profiles")
    player.press("Go on with it")
    player.press("Save")
    player.press("Replace the file")
    assert (load_profile(path).acceptable_group_difference, list(folders.profiles.iterdir())) == (4, [path])


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["Don’t save", "Discard it", "Escape"])
def test_a_profile_that_is_given_up_is_not_offered(start, ending):
    player = start()
    player.act("profiles")
    type_weight(player, "7")
    if ending == "Escape":
        table = player.dialog.fields.table
        QTest.keyClick(table.indexWidget(table.currentIndex()), Qt.Key.Key_Escape)
        player.settle()
    elif ending == "Don’t save":
        player.dialog.reject()
        player.press(ending)
    else:
        kill(player)
        player = start()
        player.press("Bring it back", player.tokens)
        player.press(ending)
        assert offers(player) == []
    kill(player)
    assert offers(start()) == []


@pytest.mark.slow
def test_a_second_windows_game_is_offered_once_that_has_closed_with_a_half_renamed_group(start):
    first, second = start(), start()
    second.act("edit_game")
    form = second.dialog.form
    form.tabs.setCurrentIndex(GROUPS_PAGE)
    second.type(form.groups.lines[0].name, "Twisters")
    first.act("new_game")
    assert len(first.dialogs()) == 1
    first.press("Cancel")
    kill(second)
    first.act("new_game")
    first.press("Go on with it")
    first.press("Save and play")
    board = first.dealt.settings.game
    assert (board.name, "Twisters" in board.groups, offers(first)) == ("My USA", True, [])


@pytest.mark.slow
def test_a_set_ups_name_and_notes_come_back_with_their_deal_in_another_window(start, folders):
    first, second = start(), start()
    second.generate()
    second.act("save")
    second.type(second.dialog.name, "Friday")
    second.type(second.dialog.notes, "Ann won")
    kill(second)
    first.generate()
    first.window.close()
    player = start()
    assert (player.dealt, offers(player)) == (first.dealt, ["Your set-up “Friday” was not saved."])
    bring_back(player)
    player.press("Save")
    setup, entry = SetupLibrary(folders.data).load(1)
    assert (player.dealt, entry.name, setup.notes, offers(player)) == (second.dealt, "Friday", "Ann won", [])


@pytest.mark.slow
def test_saving_the_same_deal_starts_from_what_was_typed_and_escape_asks_first(start):
    player = start()
    player.generate()
    player.act("save")
    player.dialog.notes.setPlainText(notes := "x" * 2009)
    player.window.force_close()
    player = start()
    player.act("save")
    QTest.keyClick(player.dialog, Qt.Key.Key_Escape)
    player.press("Keep editing")
    assert player.dialog.notes.toPlainText() == notes
    player.press("Cancel")
    assert (offers(player), player.dialogs()) == ([], [])


@pytest.mark.slow
def test_a_range_comes_back(start):
    player = start()
    document = player.tokens.document
    player.type(RangeDialog(player.tokens, document, document.settings, "OH").boxes["mansions"][0], 2)
    kill(player)
    bring_back(player := start())
    player.press("Set")
    spaces = player.tokens.document.settings.game.by_code["OH"].spaces
    assert (player.tokens.document.settings.ranges, offers(player)) == ((TokenRange("OH", 2, spaces, "mansions"),), [])
