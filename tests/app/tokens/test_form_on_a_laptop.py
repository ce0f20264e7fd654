"""What the form shows and offers where the window or the board has no room to spare."""

import pytest
from PySide6.QtWidgets import QScrollArea

from app.tokens.document.deal_commands import TypedType
from engine.tokens.games.rules import TokenRange

pytestmark = pytest.mark.slow


@pytest.fixture
def player(launch):
    return launch(tab="tokens", size=(1280, 730))


def is_whole(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


def offered(menu):
    menu.aboutToShow.emit()
    return [action.text() for action in menu.actions() if action.isEnabled()]


def deal_types(player, count):
    player.pick(player.tokens.games, "Warring Shores")
    player.tokens.deal_commands.set_types([TypedType(f"kind {letter}", 1, 0) for letter in "abcdefghijkl"[:count]])
    player.generate("1")
    player.settle()
    return player.tokens.form


def test_a_full_board_offers_a_whole_new_deal_in_place_of_one_player(player):
    player.pick(player.tokens.games, "Warring Shores")
    player.generate()
    before, menu = player.dealt, player.tokens.form.redeal_button.menu()
    assert offered(menu) == ["Generate a whole new deal"]
    assert menu.actions()[0].text().startswith("The board is full")
    player.pick(menu, "Generate a whole new deal")
    assert player.dealt.tokens != before.tokens


def test_five_counts_fit(player):
    form = deal_types(player, 5)
    assert [is_whole(box) for box in form.tokens.boxes.values()] == [True] * 5
    assert form.more_counts.isHidden()


def test_counts_out_of_sight_are_counted_and_another_game_starts_at_the_top(player):
    form = deal_types(player, 12)
    hidden = sum(not is_whole(box) for box in form.tokens.boxes.values())
    assert form.more_counts.text() == f"▼ {hidden} more"
    assert all(map(is_whole, (form.more_counts, form.generate_button, form.save_button)))
    bar = next(each for each in form.findChildren(QScrollArea) if each.isAncestorOf(form.tokens)).verticalScrollBar()
    bar.setValue(bar.maximum())
    assert form.more_counts.text().startswith("▲")
    player.pick(player.tokens.games, "Cinder Island")
    assert bar.value() == 0


def test_only_the_usa_game_offers_its_board_as_csv(player):
    assert "Save the USA board as CSV…" in offered(player.tokens.games)
    player.pick(player.tokens.games, "Treasure Isle")
    assert "Save the USA board as CSV…" not in offered(player.tokens.games)


def test_a_game_without_groups_has_a_description_without_them(player):
    player.pick(player.tokens.games, "Cinder Island")
    player.choose(player.tokens.form.profile_box, "Fully Random")
    region = player.tokens.document.settings.game.words.region.one
    assert player.tokens.form.description.text() == f"Random, with no {region} favoured."


def test_several_rules_in_force_are_counted(player):
    in_force = deal_types(player, 5).in_force
    assert in_force.heading.text() == "In force"
    for region in player.tokens.document.settings.game.regions[:2]:
        player.tokens.deal_commands.add_rule(TokenRange(region.code, 1, 1))
    assert in_force.heading.text() == f"In force ({len(in_force.restrictions)})"
