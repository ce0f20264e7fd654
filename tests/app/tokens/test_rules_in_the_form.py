"""Players, types of one's own and the five rules, by clicks."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QPushButton

from app.services.preferences import Preferences
from app.tokens.board.range_dialog import RangeDialog
from app.tokens.board.rule_dialog import RuleDialog
from app.tokens.document.request import Request
from app.tokens.form.counts import WhatToDealDialog
from app.tokens.profile_editor.editor import ProfileEditor
from engine import TokenSettings, deal_tokens, load_board
from engine.tokens.games.game_file import write_game
from engine.tokens.games.rules import Apart, EvenValues, InProportion, NoWholeGroup, TokenRange
from engine.tokens.games.token_types import ICONS, TOKEN_COLOURS, Noun, TokenType
from tests.app.tokens.helpers import cells, deal_usa_tokens, piece_tables

TOWNS = 26


@pytest.fixture
def ring(tmp_path):
    """A spreadsheet of towns in a ring, in six lands."""
    lines = (f"Town {number},Land {number % 6},Town {(number + 1) % TOWNS}" for number in range(TOWNS))
    (path := tmp_path / "ring.csv").write_text("\n".join(["Name,Group,Neighbours", *lines]))
    return path


def in_force(player):
    return [each.sentence for each in player.tokens.form.in_force.restrictions]


def start_rule(player, kind):
    player.click(player.tokens.form.in_force.add_button)
    player.click(player.dialog.kinds[kind])
    return player.dialog.page


def name_types(player, counts):
    player.click(player.tokens.form.tokens.types_button)
    for line, (name, count) in zip(player.dialog.rows, counts.items(), strict=False):
        player.type(line.name, name)
        player.type(line.number, count)
    player.press("Use these")


def test_a_spreadsheet_is_dealt_to_players_of_whom_none_holds_a_whole_group(player, ring):
    form, pane = player.tokens.form, player.tokens.deal_pane
    assert not form.tokens.players.isVisible()
    player.drop(ring)
    assert "names no tokens" in form.tokens.advice.message.text()
    player.choose(form.tokens.players, "6 players")
    assert (form.tokens.boxes, form.tokens.advice.isVisible()) == ({}, False)
    assert form.tokens.shares.text().endswith("The seed picks 2 who get one more.")
    start_rule(player, NoWholeGroup)
    player.press("Add")
    player.generate()
    assert sorted(sum(each.values()) for each in player.dealt.tokens) == [4, 4, 4, 4, 5, 5]
    assert (player.dealt.settings.rules, pane.method.text()) == (
        (NoWholeGroup(),),
        "Dealt by shuffling: estimated odds",
    )
    player.click(pane.method)
    assert "swapped them many times" in player.dialog_text()
    player.press("OK")
    totals = {group: list(map(int, counts)) for group, *counts in cells(pane.totals.table)}
    assert totals == player.dealt.group_totals()
    player.click_cell(pane.joint_list.table, 0, on_tick=True)
    assert pane.joint_list.total.text() == f"1/{TOWNS} laid"


@pytest.mark.slow
def test_types_of_ones_own_are_kept_apart_and_come_back_by_code_and_after_a_restart(player, launch, ring):
    player.drop(ring)
    name_types(player, {"3 cubes": 3, "2 cubes": 3, "1 cube": 3})
    assert list(player.tokens.form.tokens.boxes) == ["3 cubes", "2 cubes", "1 cube"]
    page = start_rule(player, Apart)
    assert not player.dialog.add_button.isEnabled()
    player.click(page.boxes["3 cubes"])
    player.press("Add")
    player.generate()
    dealt, pane = player.dealt, player.tokens.deal_pane
    assert in_force(player)[0].startswith("No two “3 cubes” tokens lie in neighbouring")
    assert "mansion" not in (pane.caption.text() + pane.legend.accessibleDescription()).lower()
    player.act("copy_code")
    player.pick(player.tokens.games, "USA")
    assert in_force(player) == []
    player.window.close()
    again = launch()
    again.pick(again.tokens.games, "ring.csv")
    assert again.tokens.document.settings == dealt.settings
    again.act("defaults")
    again.act("enter_code")
    again.answer(QApplication.clipboard().text())
    assert (again.dealt, again.tokens.document.settings) == (dealt, dealt.settings)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "dealt"),
    [
        ("Share the board among", [7, 7, 6, 6]),
        ("Name my own token types…", [3]),
        ("Mansions and mobile homes, as in the USA game", [10, 10]),
    ],
)
def test_generate_asks_what_to_deal_on_a_board_that_names_no_tokens(player, ring, answer, dealt):
    player.drop(ring)
    player.tokens.deal_commands.add_rule(NoWholeGroup())
    assert player.tokens.form.tokens.boxes == {}
    player.generate()
    assert player.tokens.document.result is None
    player.press(answer)
    if answer.startswith("Name"):
        player.type(player.dialog.rows[0].name, "cubes")
        player.type(player.dialog.rows[0].number, 3)
        player.press("Use these")
    player.generate()  # It does not ask again.
    assert sorted((sum(each.values()) for each in player.dealt.tokens if each), reverse=True) == dealt
    assert player.dealt.settings.rules == (NoWholeGroup(),)
    assert player.tokens.form.tokens.players.isVisible()


@pytest.mark.parametrize("way", ["rule", "group's rule", "range", "profiles"])
def test_rules_and_profiles_ask_what_to_deal_before_they_list_any_types(player, ring, way):
    player.drop(ring)
    tab = player.tokens
    if way == "rule":
        player.click(tab.form.in_force.add_button)
    elif way == "profiles":
        player.click(tab.form.editor_button)
    else:
        town = next(each for each in tab.document.settings.game.regions if each.name == "Town 0")
        tab.region_menu.offer(town.code, QPoint())
        player.pick(tab.region_menu, "Give it a range…" if way == "range" else "Add a rule for Land 0…")
    assert isinstance(player.dialog, WhatToDealDialog)
    player.press("Share the board among")
    assert tab.document.settings.players == 4
    assert isinstance(player.dialog, {"profiles": ProfileEditor, "range": RangeDialog}.get(way, RuleDialog))
    assert "mansion" not in player.dialog_text().lower()


def test_the_odds_ask_too_and_the_usas_tokens_give_the_deal_of_the_command_line(player, ring):
    document = player.tokens.document
    player.drop(ring)
    player.tokens.views.setCurrentIndex(1)
    player.press("Cancel")
    assert (document.shows_odds, player.tokens.views.currentIndex()) == (False, 0)
    player.tokens.views.setCurrentIndex(1)
    player.press("Mansions and mobile homes, as in the USA game")
    player.wait(lambda: document.odds.odds)
    player.generate()
    settings = TokenSettings(document.settings.profile, board=load_board(ring))
    assert player.dealt.tokens == deal_tokens(settings, player.dealt.seed).tokens


def test_a_rule_follows_its_type_through_a_new_name_and_waits_while_there_are_players(player, ring):
    player.drop(ring)
    name_types(player, {"wood": 2, "Woods": 2})
    assert "Two types are called “Woods”" in player.dialog_text()
    player.type(player.dialog.rows[1].name, "ore", enter=True)
    document = player.tokens.document
    player.tokens.deal_commands.add_rule(Apart(("wood",)))
    name_types(player, {"timber": 4})
    before = document.settings
    assert (before.rules, before.counts) == ((Apart(("timber",)),), (0, 0, 4, 2))
    document.choose_players(3)
    assert in_force(player) == []
    player.tokens.deal_commands.add_rule(NoWholeGroup())
    document.choose_players(0)
    assert document.settings == replace(before, rules=[*before.rules, NoWholeGroup()])


def test_even_values_takes_the_values_and_the_totals_show_them(player, ring):
    player.drop(ring)
    name_types(player, {"gold": 6, "ore": 12})
    page = start_rule(player, EvenValues)
    assert "No token type has a value" in player.dialog_text()
    player.type(page.boxes["gold"], 4)
    player.type(page.boxes["ore"], 1, enter=True)
    player.generate()
    assert [row[1] for row in cells(player.tokens.deal_pane.totals.table)] == ["6"] * 6
    player.act("back")
    player.act("back")
    assert (in_force(player), player.tokens.document.settings.values) == ([], {})


def test_a_board_without_neighbours_says_why_it_cannot_keep_tokens_apart(player, tmp_path):
    (path := tmp_path / "board.csv").write_text("code,name,spaces,storms\nA1,Alpha,20,Fire\nB1,Beta,20,Snow\n")
    player.drop(path)
    deal_usa_tokens(player)
    start_rule(player, Apart)
    assert "does not say which states are neighbours" in player.dialog_text()
    assert not player.dialog.add_button.isEnabled()


def test_a_click_on_a_group_adds_a_range_that_can_be_changed_and_cleared(player):
    player.generate()
    menu, totals = player.tokens.region_menu, player.tokens.deal_pane.totals.table
    player.click_cell(totals, totals.keys().index("Hail"))
    menu.hide()
    player.pick(menu, "Add a rule")
    player.type(player.dialog.page.most, 2, enter=True)
    assert in_force(player) == ["At most 2 tokens in Hail."]
    rules = player.tokens.form.in_force
    rules.change(rules.restrictions[0])
    player.choose(player.dialog.page.tokens, "Each type separately")
    player.press("Change")
    assert player.tokens.document.settings.rules == (TokenRange("Hail", 0, 2, is_group=True, is_each=True),)
    player.tokens.deal_pane.view.group_clicked.emit("Hail", QPoint())
    menu.hide()
    player.pick(menu, "Clear")
    assert in_force(player) == []


def test_usual_rules_are_lifted_for_the_evening_only(player, ring, tmp_path):
    game = load_board(ring)
    usual = (NoWholeGroup(), TokenRange(game.regions[0].code, 0, 0))
    write_game(replace(game, name="Ring", rules=usual), path := tmp_path / "ring.groundplan-game")
    player.drop(path)
    rules, document = player.tokens.form.in_force, player.tokens.document
    assert (len(in_force(player)), rules.usual_button.isVisible()) == (2, False)
    player.tokens.deal_commands.lift([each for each in rules.restrictions if each.ranges])
    assert (document.settings.ranges, document.settings.rules) == ((), usual[:1])
    assert set(load_board(document.form.game_source).rules) == set(usual)
    player.click(rules.usual_button)
    assert (len(in_force(player)), document.form.rules) == (2, None)


def test_a_request_is_always_counted_only_until_it_is_changed(player):
    document = player.tokens.document
    old = replace(document.settings, is_always_counted=True)
    player.generate()
    document.open_deal(replace(document.result, dealt=deal_tokens(old, "old")))
    player.generate()
    assert player.dealt.settings.is_always_counted
    player.type(player.tokens.form.tokens.boxes["mansions"], 9)
    assert not document.settings.is_always_counted
    player.act("back")
    assert document.settings.is_always_counted


def test_the_session_keeps_a_whole_request_and_skips_what_is_damaged(tmp_path):
    rules = (Apart(("ore",)), InProportion(1), EvenValues(2), NoWholeGroup(), TokenRange("Hail", 1, 2, is_group=True))
    request = Request(added=("ore",), rules=rules, players=4, values=(("ore", 3),), is_always_counted=True)
    values = Preferences(tmp_path / "window.json")
    values.update(request.session_values())
    values.save()
    assert Request.from_session(Preferences(tmp_path / "window.json")) == request
    values.update({"tokens.rules": [7, {"rule": "what"}], "tokens.players": 99, "tokens.values": {"ore": -1}})
    assert Request.from_session(values) == replace(request, rules=(), players=None, values=())


@pytest.mark.slow
def test_with_24_types_a_banner_and_three_rules_generate_and_save_are_in_sight(launch, ring, tmp_path):
    types = tuple(
        TokenType(Noun(f"{layer} {icon}", f"{layer} {icon}s"), colour, icon, 2, is_on_top=layer == "top")
        for layer in ("top", "low")
        for colour, icon in zip(TOKEN_COLOURS, ICONS, strict=False)
    )
    game = replace(load_board(ring), name="Many", types=types, rules=(Apart(), NoWholeGroup(), InProportion(1)))
    write_game(game, path := tmp_path / "many.groundplan-game")
    player = launch(tab="tokens", size=(1366, 700))
    player.drop(path)
    form, document = player.tokens.form, player.tokens.document
    document.edit_form(replace(document.form, difference=60))
    player.settle()
    assert (form.difference_note.isVisible(), len(in_force(player))) == (True, 3)
    for each in (form.generate_button, form.save_button, player.tokens.game_button):
        assert each.visibleRegion().boundingRect() == each.rect()
    assert player.window.size().toTuple() == (1366, 700)
    assert [name[:3] for name in form.tokens.boxes] == ["low"] * 12 + ["top"] * 12
    assert not form.tokens.top_heading.isHidden()
    player.click_cell(player.tokens.deal_pane.joint_list.table, 0, on_tick=True)
    assert player.tokens.deal_pane.joint_list.total.text() == "2/48 laid"


def legend(player):
    return [each.label for each in player.tokens.deal_pane.legend.entries]


def test_the_screen_follows_the_players_and_types_that_are_asked_for(player, ring):
    document, pane = player.tokens.document, player.tokens.deal_pane
    player.generate()
    player.drop(ring)
    assert (document.result, piece_tables(pane), "Mansion" in legend(player)) == (None, {}, False)
    player.choose(player.tokens.form.tokens.players, "3 players")
    assert (legend(player)[:3], len(piece_tables(pane))) == (["Red", "Blue", "Yellow"], 3)
    player.generate()
    dealt = player.dealt
    document.choose_players(2)
    assert (document.result, legend(player)[:3]) == (None, ["Red", "Blue", "Empty space"])
    player.act("back")
    document.toggle_tick(min(dealt.tokens[0]), 0)
    document.choose_players(2)
    assert player.dealt == dealt
    player.act("save")
    assert "ring night" in [each.text() for each in player.dialog.findChildren(QLineEdit)]


@pytest.mark.slow
def test_after_a_game_of_many_types_the_lists_have_all_their_room_and_the_totals_count_what_is_hidden(launch):
    player = launch(tab="tokens", size=(1280, 728))
    player.pick(player.tokens.games, "Cinder Island")
    player.pick(player.tokens.games, "Warring Shores")
    player.generate()
    pane = player.tokens.deal_pane
    assert [each.more.text() for each in pane.lists.lists.values()] == [""] * 4
    in_sight = pane.totals.table.viewport().height() // pane.totals.table.rowHeight(0)
    assert pane.totals.more.text() == (f"▼ {6 - in_sight} more" if in_sight < 6 else "")


@pytest.mark.slow
@pytest.mark.parametrize("height", [728, 715, 690])
def test_the_form_slices_nothing_and_the_first_deal_leaves_generate_where_it_is(launch, height):
    player = launch(tab="tokens", size=(1280, height))
    player.pick(player.tokens.games, "Cinder Island")
    form = player.tokens.form
    before = form.generate_button.geometry()
    player.generate()
    assert form.generate_button.geometry() == before
    parts = [*form.tokens.boxes.values(), *form.findChildren(QLabel), *form.findChildren(QPushButton)]
    assert [each for each in parts if 0 < each.visibleRegion().boundingRect().height() < each.height()] == []
