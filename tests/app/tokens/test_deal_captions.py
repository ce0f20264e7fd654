"""What the Tokens tab says around a deal."""

from threading import current_thread, main_thread

import pytest

from engine.tokens.deal import Deal


def test_the_states_left_empty_come_with_a_deal_and_are_folded_away(player):
    pane = player.tokens.deal_pane
    assert not pane.empty_fold.isVisible()
    player.generate()
    assert pane.empty_fold.button.text() == f"States left empty ({len(player.dealt.empty)})"
    assert not pane.empty.isVisible()
    player.click(pane.empty_fold.button)
    player.click_cell(pane.empty, 0)
    assert pane.view.selected == {pane.empty.keys()[0]}


@pytest.mark.parametrize(
    ("profile", "words"), [("Fully Random", "may differ by any number."), ("Balanced Random", "may differ by up to 1.")]
)
def test_the_totals_name_a_difference_only_if_it_limits_the_deal(player, profile, words):
    player.choose(player.tokens.form.profile_box, profile)
    player.generate()
    assert words in player.tokens.deal_pane.totals.table.toolTip()


def test_a_deal_unlike_the_last_says_what_its_vetoes_do(player):
    player.generate("1")
    states = len(player.dealt.mansions | player.dealt.mobile_homes)
    player.press("Not like the last game", player.tokens)
    assert player.tokens.deal_pane.caption.text().endswith(f", some tokens kept out of {states} states")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "name"), [("USA", "Fully Random 7"), ("Treasure Isle", "Treasure Isle Fully Random 7")]
)
def test_a_files_name_has_any_game_but_the_usa(player, tmp_path, game, name):
    player.pick(player.tokens.games, game)
    player.generate("7")
    player.export("Plain text")
    assert player.give_file(tmp_path / "deal.txt") == f"{name}.txt"


@pytest.mark.slow
def test_the_vetoes_of_one_deal_are_not_counted_among_the_rules(player):
    player.pick(player.tokens.games, "Warring Shores")
    player.generate("1")
    player.press("Not like the last game", player.tokens)
    caption = player.tokens.deal_pane.caption.text()
    assert "no player holds a whole continent, some tokens kept out of 36 territories" in caption


def test_the_states_left_empty_are_found_on_the_worker(player, monkeypatch):
    threads, find = set(), Deal.empty.fget
    monkeypatch.setattr(Deal, "empty", property(lambda dealt: threads.add(current_thread()) or find(dealt)))
    player.generate()
    assert threads and main_thread() not in threads


def test_fully_random_does_not_claim_to_ignore_groups_that_a_rule_binds(player):
    form = player.tokens.form
    assert form.description.text() == "Random with no care for storm type."
    player.pick(player.tokens.games, "Warring Shores")
    assert form.description.text() == "Random, within the rules in force."
    player.click(form.in_force.clear_button)
    assert form.description.text() == "Random with no care for continent."
