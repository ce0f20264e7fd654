"""Pins, vetoes, ranges, one type again and a board unlike the last, by clicks."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine import TokenRange
from tests.app.driver import LEFT
from tests.app.tokens.helpers import cells, piece_tables, point_on


def choose_for(player, code, entry):
    view, menu = player.tokens.deal_pane.view, player.tokens.region_menu
    QTest.mouseClick(view.viewport(), LEFT, pos=point_on(view, code))
    assert menu.isVisible()
    menu.hide()
    player.pick(menu, entry)


def in_force(player):
    panel = player.tokens.form.in_force
    return [each.label for each in panel.restrictions] if panel.isVisible() else []


def held(dealt, code):
    return [counts.get(code, 0) for counts in dealt.tokens]


def test_the_first_screen_has_no_save_button_and_no_rules(player):
    assert (player.tokens.form.save_button.isVisible(), in_force(player)) == (False, [])
    player.generate()
    assert player.tokens.form.save_button.isVisible()


def test_a_pin_and_a_veto_hold_through_new_deals_until_one_click_clears_them(player):
    player.generate()
    first = player.dealt
    pinned = next(code for code in first.mansions if code != "TX")
    choose_for(player, pinned, "Pin")
    choose_for(player, "TX", "Veto")
    assert in_force(player) == [f"{pinned} pinned", "no tokens in TX"]
    assert set(player.tokens.deal_pane.view.marks) == {pinned, "TX"}
    for _ in range(5):
        player.generate()
        assert (held(player.dealt, pinned), held(player.dealt, "TX")) == (held(first, pinned), [0, 0])
    assert player.dealt.tokens != first.tokens
    player.press("Lift all", player.tokens)
    assert (in_force(player), player.tokens.document.settings.ranges) == ([], ())
    player.act("back")
    assert len(in_force(player)) == 2


@pytest.mark.slow
def test_a_range_is_typed_checked_kept_over_a_restart_and_carried_by_the_code(player, launch):
    choose_for(player, "OH", "Give it a range")
    least, most = player.dialog.boxes["mansions"]
    player.type(least, 3)
    player.type(most, 2)
    player.press("Set")
    assert "Change one of them" in player.dialog_text()
    player.type(most, 3, enter=True)
    player.generate()
    assert player.dealt.mansions["OH"] == 3
    player.act("copy_code")
    dealt = player.dealt
    player.window.close()
    again = launch()
    assert again.tokens.document.settings.ranges == (TokenRange("OH", 3, 3, "mansions"),)
    again.act("defaults")
    assert in_force(again) == []
    again.act("enter_code")
    again.answer(QApplication.clipboard().text())
    assert (again.dealt, in_force(again)) == (dealt, ["exactly 3 mansions in OH"])


def test_a_refusal_names_the_veto_and_its_fix_deals(player):
    player.choose(player.tokens.form.profile_box, "Balanced Random")
    choose_for(player, "OR", "Veto")
    choose_for(player, "CA", "Veto")
    player.generate()
    assert "CA" in player.dialog_text()
    assert "OR" not in player.dialog_text()
    QTest.keyClick(player.dialog, "\r")
    player.settle()
    assert player.dealt.mansions["CA"] > 0
    assert "OR" not in player.dealt.mansions


def test_one_type_is_dealt_again_and_the_other_stays_with_its_ticks(player):
    player.generate()
    first, pane = player.dealt, player.tokens.deal_pane
    for table in piece_tables(pane).values():
        player.click_cell(table, 0, on_tick=True)
    player.pick(player.tokens.form.redeal_button.menu(), "Only the mansions")
    assert player.dealt.mobile_homes == first.mobile_homes
    assert player.dealt.mansions != first.mansions
    assert (in_force(player), pane.view.marks) == ([], {})
    assert "mobile homes kept" in pane.caption.text()
    assert [type_index for _, type_index in player.tokens.document.result.ticks] == [1]


@pytest.mark.slow
@pytest.mark.parametrize("is_saved", [False, True])
def test_not_like_the_last_game_is_one_click(player, is_saved):
    player.generate()
    last = player.dealt
    if is_saved:
        player.act("save")
        player.press("Save")
        player.generate()
    for _ in range(6):
        player.press("Not like the last game", player.tokens)
        for now, before in zip(player.dealt.tokens, last.tokens, strict=True):
            assert now.keys().isdisjoint(before)
        last = last if is_saved else player.dealt


@pytest.mark.slow
def test_two_profiles_odds_stand_side_by_side_and_export_so(player, tmp_path):
    tab = player.tokens
    tab.views.setCurrentIndex(1)
    player.choose(tab.form.profile_box, "Balanced Random")
    player.choose(tab.odds.rival.box, "Coastal Elites")
    player.wait(lambda: ["California", "1.284", "2.179", "+0.894"] in cells(tab.odds.compared_tables.regions))
    assert (tab.odds.compared_maps.isVisible(), tab.odds.map.view.isVisible()) == (True, False)
    assert cells(tab.odds.compared_tables.regions)[0][-1].startswith("−0.")
    assert tab.odds.map.caption.text().startswith("10 mansions")
    difference = tab.odds.compared_maps.difference
    QTest.mouseClick(difference.viewport(), LEFT, pos=point_on(difference, "TX"))
    assert tab.region_menu.isVisible()
    tab.region_menu.hide()
    player.export("CSV")
    player.export("CSV")
    player.give_file(tmp_path / "both.csv")
    assert "mansions_difference" in (tmp_path / "both.csv").read_text(encoding="utf-8")
    player.choose(tab.odds.rival.box, "No other profile")
    assert (tab.odds.compared_maps.isVisible(), tab.odds.map.view.isVisible()) == (False, True)


def test_a_rival_that_has_no_deal_says_why(player):
    tab = player.tokens
    tab.views.setCurrentIndex(1)
    player.type(tab.form.tokens.boxes["mansions"], 70)
    player.choose(tab.odds.rival.box, "Balanced Random")
    player.wait(lambda: "Balanced Random has no odds" in tab.odds.rival.problem.message.text())
    player.wait(lambda: tab.document.odds.odds)
    assert tab.odds.map.view.isVisible()


@pytest.mark.slow
@pytest.mark.parametrize("way_back", ["code", "saved"])
@pytest.mark.parametrize("one_off", ["Only the mansions", "Not like the last game"])
def test_a_one_off_deal_opens_with_only_the_standing_rules_in_force(player, one_off, way_back):
    player.generate()
    choose_for(player, "TX", "Veto")
    player.tokens.deal_commands.set_ranges("OR", [TokenRange("OR", 0, 0, "mansions")])
    player.generate()
    if one_off == "Only the mansions":
        player.pick(player.tokens.form.redeal_button.menu(), one_off)
    else:
        player.press(one_off, player.tokens)
    dealt, standing = player.dealt, player.tokens.document.settings
    assert len(dealt.settings.ranges) > len(standing.ranges) == 2
    player.act("copy_code")
    player.act("save")
    player.press("Save")
    player.act("defaults")
    player.generate()
    if way_back == "code":
        player.act("enter_code")
        player.answer(QApplication.clipboard().text())
    else:
        player.tokens.document.open_saved(1)
        player.settle()
    assert (player.dealt, player.tokens.document.settings) == (dealt, standing)


def test_the_fix_for_a_refused_re_deal_keeps_the_other_type_for_that_deal_only(player):
    player.generate()
    first = player.dealt
    player.type(player.tokens.form.tokens.boxes["mansions"], 90)
    player.pick(player.tokens.form.redeal_button.menu(), "Only the mansions")
    player.press("Deal 87 mansions")
    assert (player.dealt.mobile_homes, sum(player.dealt.mansions.values())) == (first.mobile_homes, 87)
    assert in_force(player) == []
