import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from engine import TokenSettings, deal_tokens, load_profile, token_odds
from tests.app.driver import LEFT
from tests.app.tokens.helpers import cells, deal_usa_tokens, names, piece_tables, point_on
from tests.support import FIXTURES, STARTERS, usa_weights


@pytest.mark.slow
def test_each_starter_deals_ten_and_ten_as_the_engine_does(player):
    form, pane = player.tokens.form, player.tokens.deal_pane
    assert names(player) == STARTERS
    for name in STARTERS:
        player.choose(form.profile_box, name)
        assert form.description.text() == load_profile(name).description
        player.generate("friday")
        assert player.dealt == deal_tokens(TokenSettings(load_profile(name)), "friday")
        assert [sum(int(count) for _, count in cells(table)) for table in piece_tables(pane).values()] == [10, 10]
        assert sorted(pane.empty.keys()) == player.dealt.empty
        assert pane.notes.isVisible() == (name == "Balanced Random")
    player.act("zones_tab")
    player.act("tokens_tab")
    assert len(cells(pane.totals.table)) == 7


def test_the_board_and_the_tables_are_linked_and_rows_tick_off(player):
    player.generate("link")
    pane = player.tokens.deal_pane
    table = piece_tables(pane)[0]
    first, second = table.keys()[:2]
    QTest.mouseMove(pane.view.viewport(), point_on(pane.view, first))
    assert table.rows.hovered == first
    QTest.mouseClick(pane.view.viewport(), LEFT, pos=point_on(pane.view, first))
    assert table.selected_keys() == [first]
    before = pane.view.grab().toImage()
    player.click_cell(table, 1, on_tick=True)
    assert pane.view.selected == {second}
    assert "laid" in pane.lists.lists[0].total.text()
    assert pane.view.grab().toImage() != before
    earlier = player.dealt
    player.generate("next")
    player.act("back")
    assert player.dealt is earlier
    assert table.rows.ticked == {second}
    player.act("forward")
    assert player.dealt.seed == "next"


@pytest.mark.slow
@pytest.mark.parametrize("fix", ["Deal 12 mansions", "Lift the limit on CA", "Allow a storm difference of 2"])
def test_each_offered_fix_gives_a_board(player, fix):
    form = player.tokens.form
    player.choose(form.profile_box, "Balanced Random")
    player.click(form.limits["CA"])
    player.type(form.tokens.boxes["mansions"], 13, enter=True)
    assert "Earthquake exists only in California, which is limited to 1 mansion" in player.dialog_text()
    player.press(fix)
    assert player.dealt.settings == player.tokens.document.settings
    assert not player.dialogs()
    player.drop(FIXTURES / "version-1" / "profiles" / "city.json")
    assert (player.tokens.document.settings.profile.name, player.tokens.document.settings.difference) == ("City", None)


def test_the_odds_follow_the_form_and_sort(player):
    player.tokens.views.setCurrentIndex(1)
    player.choose(player.tokens.form.profile_box, "Coastal Elites")
    table = player.tokens.odds.tables.regions
    player.wait(lambda: ["California", "2.179"] in [row[:2] for row in cells(table)])
    table.horizontalHeader().setSortIndicator(1, Qt.SortOrder.DescendingOrder)
    assert cells(table)[0][0] == "California"
    player.type(player.tokens.form.tokens.boxes["mansions"], 99)
    player.wait(lambda: "97 spaces" in player.tokens.odds.map.problem.message.text())
    assert cells(table) == []
    assert not player.window.menu_actions["print"].isEnabled()


@pytest.mark.slow
def test_text_and_code_go_to_the_clipboard_and_the_code_comes_back(launch):
    first = launch()
    first.act("tokens_tab")
    first.click(first.tokens.form.limits["FL"])
    first.generate()
    first.act("copy_text")
    assert "Mansion tokens (10)" in QApplication.clipboard().text()
    first.act("copy_code")
    second = launch()
    second.act("enter_code")
    second.answer(QApplication.clipboard().text())
    assert second.dealt == first.dealt
    assert second.tokens.form.limits["FL"].isChecked()


def test_files_on_disk_show_up_and_a_broken_one_is_named(player, folders):
    (path := folders.profiles / "mine.md").write_text("Name: <b>x</b>\nDescription: one")
    (folders.profiles / "broken.md").write_text("Name: b\nMansions: Texs at 2")
    player.wait(lambda: "broken.md, line 2" in player.tokens.form.file_problems.message.text())
    player.choose(player.tokens.form.profile_box, "<b>x</b>")
    path.write_text("Name: <b>x</b>\nDescription: two")
    player.wait(lambda: player.tokens.form.description.text() == "two")


def test_a_dropped_profile_is_imported_and_a_dropped_board_is_played(player):
    player.drop(FIXTURES / "version-1" / "profiles" / "city.json")
    assert player.tokens.document.settings.profile.name == "City"
    player.click(player.tokens.form.limits["CA"])
    player.drop(FIXTURES / "version-1" / "board.csv")
    assert [box.isEnabled() for box in player.tokens.form.limits.values()] == [True, False, False]
    player.type(player.tokens.form.tokens.boxes["mobile_homes"], 10)
    player.type(player.tokens.form.tokens.boxes["mansions"], 2, enter=True)
    assert set(player.tokens.deal_pane.view.board.layout.places) == {"AK", "FL", "PR"}
    assert "Puerto Rico" in [row[0] for row in cells(piece_tables(player.tokens.deal_pane)[1])]


def test_the_editor_saves_a_starter_as_a_copy_with_live_odds(player, folders, tmp_path):
    player.click(player.tokens.form.editor_button)
    editor = player.dialog
    fields = editor.fields
    player.pick(fields.choose_button.menu(), "Fire")
    player.type(fields.weight, "2,5", enter=True)
    fields.table.edit(fields.table.model().index(0, 3))
    player.type(fields.table.findChild(QLineEdit), 0, enter=True)
    player.wait(lambda: editor.odds.odds and editor.odds.odds.mobile_homes["AL"] == 0)
    assert editor.odds.odds.means == token_odds(TokenSettings(fields.profile())).means
    player.press("Close")
    player.press("Save")
    mine = load_profile("My Fully Random")
    assert (usa_weights(mine)[0]["OR"], usa_weights(mine)[0]["TX"], usa_weights(mine)[1]["AL"]) == (2.5, 1, 0)
    assert usa_weights(load_profile("Fully Random"))[0]["OR"] == 1
    assert player.tokens.document.settings.profile == mine

    player.act("profiles")
    player.press("Export")
    player.give_file(tmp_path / "out.md")
    player.press("Duplicate")
    player.press("Save")
    assert names(player) == [*STARTERS, "My Fully Random", "My Fully Random 2"]
    assert load_profile(tmp_path / "out.md") == mine
    player.press("Delete")
    player.press("Delete")
    assert [path.name for path in folders.profiles.iterdir()] == ["my_fully_random.md"]


def test_the_editor_asks_before_it_replaces_a_file_that_changed(player, folders):
    (path := folders.profiles / "mine.md").write_text("Name: Mine\nDifference: 10")
    player.wait(lambda: "Mine" in names(player))
    player.choose(player.tokens.form.profile_box, "Mine")
    player.act("profiles")
    fields = player.dialog.fields
    player.type(fields.name, "Renamed")
    path.write_text("Name: Mine\nDifference: 3")
    player.wait(lambda: player.tokens.document.settings.profile.acceptable_group_difference == 3)
    player.press("Save")
    player.press("Load the file")
    assert fields.profile() == load_profile(path)
    assert fields.difference.whole() == 3


def test_back_returns_to_the_board_that_was_dealt_on(player, tmp_path):
    player.type(player.tokens.form.tokens.boxes["mansions"], 1, enter=True)
    first = player.dealt
    (path := tmp_path / "board.csv").write_text("code,name,spaces,storms\nA1,Alpha,20,Fire\nB1,Beta,20,Snow\n")
    player.drop(path)
    deal_usa_tokens(player)
    assert player.dealt.settings.game.name == "board.csv"
    for _ in ("the deal", "its tokens", "its game"):
        player.act("back")
    assert player.dealt is first
    assert player.tokens.document.settings == first.settings


def test_print_previews_one_page_and_full_screen_shows_the_board(player):
    player.generate()
    player.act("print")
    assert player.dialog.count.text() == "1 page"
    assert not player.dialog.preview.image.isNull()
    player.press("Cancel")
    player.act("present")
    assert player.dialog.isFullScreen()
