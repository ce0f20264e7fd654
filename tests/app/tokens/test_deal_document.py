import pytest
from PySide6.QtWidgets import QLineEdit

from engine import TokenSettings, deal_tokens, load_profile
from engine.tokens.formats.setup_code import setup_code
from tests.app.tokens.helpers import deal_usa_tokens, piece_tables

BOARD = "code,name,spaces,storms\nA1,Alpha,{},Fire\nB1,Beta,20,Snow\n"


def tick_first_row(player):
    player.click_cell(piece_tables(player.tokens.deal_pane)[0], 0, on_tick=True)
    return player.tokens.document.result


@pytest.mark.slow
def test_the_board_comes_back_with_its_ticks_and_every_limit(launch):
    dealt = deal_tokens(TokenSettings(load_profile("Coastal Elites"), 7, 9, {"NY", "TX"}, difference=4))
    first = launch()
    first.act("enter_code")
    first.answer(setup_code(dealt))
    ticks = tick_first_row(first).ticks
    first.window.close()
    second = launch()
    assert second.window.tab is second.tokens
    assert (second.dealt, second.tokens.document.result.ticks) == (dealt, ticks)
    assert second.tokens.document.settings == dealt.settings
    assert second.tokens.form.limits["NY"].isChecked()


def test_undo_covers_ticks_and_the_form(player):
    player.generate()
    dealt = player.dealt
    player.click(player.tokens.form.limits["FL"])
    tick_first_row(player)
    player.act("back")
    assert piece_tables(player.tokens.deal_pane)[0].rows.ticked == set()
    player.act("back")
    assert (player.dealt, player.tokens.form.limits["FL"].isChecked()) == (dealt, False)
    player.act("back")
    assert piece_tables(player.tokens.deal_pane)[0].keys() == []


@pytest.mark.slow
def test_a_changed_profile_marks_the_deal_also_after_a_restart(launch, folders):
    folders.profiles.mkdir(parents=True)
    (path := folders.profiles / "mine.md").write_text("Name: Mine\nDifference: 10")
    player = launch()
    player.act("tokens_tab")
    player.choose(player.tokens.form.profile_box, "Mine")
    player.generate()
    dealt, banner = player.dealt, player.tokens.deal_pane.out_of_date
    assert banner.isHidden()
    path.write_text("Name: Mine\nDifference: 3")
    player.wait(banner.isVisible)
    player.window.close()
    player = launch()
    assert player.dealt == dealt
    assert "“Mine” has changed" in player.tokens.deal_pane.out_of_date.message.text()
    player.press("Deal again", player.tokens)
    assert (player.dealt.settings.group_difference, player.tokens.deal_pane.out_of_date.isVisible()) == (3, False)


def test_a_changed_board_is_dealt_again_only_if_nothing_is_ticked(player, tmp_path):
    (path := tmp_path / "board.csv").write_text(BOARD.format(20))
    player.drop(path)
    deal_usa_tokens(player)
    path.write_text(BOARD.format(21))
    player.wait(lambda: player.dealt.settings.game.spaces == 41)
    ticked = tick_first_row(player)
    path.write_text(BOARD.format(22))
    player.wait(player.tokens.deal_pane.out_of_date.isVisible)
    player.settle()
    assert player.tokens.document.result is ticked


def test_cancelled_odds_leave_nothing_to_see_or_export(player):
    tab, export = player.tokens, player.window.menu_actions["export"]
    tab.views.setCurrentIndex(1)
    player.wait(tab.odds.tables.regions.keys)
    assert export.isEnabled()
    player.window.jobs.changed.connect(player.window.job_status.cancel)
    player.type(tab.form.tokens.boxes["mansions"], 11)
    assert not export.isEnabled()
    player.wait(lambda: "cancelled" in tab.odds.map.problem.message.text())
    assert (tab.odds.map.odds, tab.odds.tables.regions.keys(), export.isEnabled()) == (None, [], False)
    player.window.jobs.changed.disconnect(player.window.job_status.cancel)
    player.press("Count again", tab)
    player.wait(export.isEnabled)
    assert tab.odds.map.odds.settings.tokens["mansions"] == 11


def test_all_of_copy_as_text_can_be_pasted_as_a_code(player):
    player.generate()
    dealt = player.dealt
    player.act("copy_text")
    player.generate()
    player.act("enter_code")
    player.dialog.findChild(QLineEdit).paste()
    player.press("Open")
    assert player.dealt == dealt


@pytest.mark.slow(always=True)
@pytest.mark.parametrize(("label", "name"), [("JSON", "deal.json"), ("Plain text", "deal.txt")])
def test_an_exported_deal_opens_again_in_a_new_window(player, launch, tmp_path, label, name):
    player.choose(player.tokens.form.profile_box, "Los Palacios")
    player.generate()
    player.export(label)
    player.give_file(tmp_path / name)
    other = launch()
    other.drop(tmp_path / name)
    assert (other.window.tab, other.dealt) == (other.tokens, player.dealt)


def test_the_settings_are_built_once_for_each_change(player):
    document = player.tokens.document
    assert document.settings is document.settings
    player.type(player.tokens.form.tokens.boxes["mansions"], 7)
    assert document.settings.tokens["mansions"] == 7
