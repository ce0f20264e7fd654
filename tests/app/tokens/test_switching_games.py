"""A game's form and deal stay with that game, however it is left and chosen again."""

import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidgetItem
from shiboken6 import getAllValidWrappers

from app.main import main
from app.tokens.document import sources
from app.tokens.document.game_choice import GameChoice
from app.tokens.pictures.layout import board_layout
from engine import TokenRange, TokenSettings, deal_tokens, load_board, load_profile
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.games.game_file import write_game
from engine.tokens.games.library import EXAMPLE, USA, USA_51
from tests.app.tokens.games import game
from tests.app.tokens.helpers import deal_usa_tokens, piece_tables
from tests.support import FIXTURES

WORLD = "code,name,spaces,storms\nCA,Canada,20,Snow\nFR,France,20,Hail\n"


def switch(player, name):
    GameChoice(player.tokens.document).use(name)
    player.settle()


def state(player):
    document = player.tokens.document
    return document.settings, player.dealt, document.result.ticks


def defaults(name):
    return TokenSettings(load_profile(board=(board := load_board(name))), board=board)


def offered(box):
    return [box.itemText(place) for place in range(box.count())]


def play_the_usa(player):
    ranges = [TokenRange("OR", 0, 0), TokenRange("OH", 1, 2, "mansions")]
    player.tokens.document.use_settings(
        TokenSettings(load_profile("Balanced Random"), 6, 7, {"FL"}, difference=2, ranges=ranges)
    )
    player.settle()
    player.click_cell(piece_tables(player.tokens.deal_pane)[0], 0, on_tick=True)
    return state(player)


@pytest.mark.slow
@pytest.mark.parametrize("other", [USA_51, EXAMPLE])
def test_nothing_follows_into_another_game_and_all_is_there_on_the_way_back(player, launch, other):
    usa = play_the_usa(player)
    switch(player, other)
    assert player.tokens.document.settings == player.dealt.settings == defaults(other)
    player.choose(player.tokens.form.profile_box, "Balanced Random")
    player.type(next(iter(player.tokens.form.tokens.boxes.values())), 6, enter=True)
    totals = [first for first, *_ in player.dealt.group_totals().values()]
    assert max(totals) - min(totals) <= 1
    second = state(player)
    switch(player, USA)
    assert state(player) == usa
    player.window.close()
    player = launch()
    assert state(player) == usa
    switch(player, other)
    assert state(player) == second


@pytest.mark.slow
def test_switching_leaves_no_wrapper_of_a_deleted_layout_item(player, qapp):
    """PySide would hand one out for the next object at that address, such as a menu bar."""

    def wrappers_after_a_round_trip():
        for name in (EXAMPLE, USA):
            switch(player, name)
        qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        return sum(isinstance(each, QWidgetItem) for each in getAllValidWrappers())

    play_the_usa(player)
    assert wrappers_after_a_round_trip() >= wrappers_after_a_round_trip()


@pytest.mark.slow
def test_undo_and_restore_defaults_leave_the_other_game_alone(player):
    usa = play_the_usa(player)
    switch(player, EXAMPLE)
    player.type(player.tokens.form.tokens.boxes["monsters"], 1)
    player.act("defaults")
    assert player.tokens.document.settings == defaults(EXAMPLE)
    switch(player, USA)
    player.act("back")
    assert player.dealt.settings.game.name == EXAMPLE
    switch(player, USA)
    assert state(player) == usa


@pytest.mark.slow
def test_a_code_of_another_game_puts_this_one_away_and_undo_brings_back_what_it_replaced(player):
    usa = play_the_usa(player)
    switch(player, EXAMPLE)
    isle = state(player)
    player.act("enter_code")
    player.answer(setup_code(dealt := deal_tokens(TokenSettings(load_profile()))))
    assert player.dealt == dealt
    assert "Undo brings it back" in player.window.statusBar().currentMessage()
    player.act("back")
    assert state(player) == usa
    switch(player, EXAMPLE)
    assert state(player) == isle


@pytest.mark.slow
def test_opening_a_games_file_again_keeps_its_deal_but_a_deleted_game_leaves_nothing(player, launch, tmp_path):
    write_game(game(types=2), path := tmp_path / "isles.groundplan-game")
    player.drop(path)
    player.type(player.tokens.form.tokens.boxes["monsters"], 1, enter=True)
    left = state(player)
    switch(player, USA)
    player.drop(path)
    assert state(player) == left
    player.pick(player.tokens.games, "Delete this game")
    player.press("Delete")
    player.window.close()
    player = launch()
    player.drop(path)
    assert player.dealt.settings.counts == (6, 6)


@pytest.mark.slow
def test_a_damaged_deal_of_another_game_does_not_cost_its_form(player, launch, folders):
    settings, *_ = play_the_usa(player)
    switch(player, EXAMPLE)
    player.window.close()
    (path,) = folders.windows.glob("*/other games/*.deal")
    path.write_bytes(b"junk")
    switch(player := launch(), USA)
    assert player.dealt.settings == settings


@pytest.mark.slow
def test_what_version_2_0_0_had_open_stays_with_that_game(launch, folders):
    shutil.copytree(FIXTURES / "version-2" / "corpus" / "home", folders.data)
    player = launch()
    player.act("tokens_tab")
    isle = state(player)
    switch(player, USA)
    assert player.tokens.document.settings == TokenSettings(load_profile())
    player.window.close()
    switch(player := launch(), EXAMPLE)
    assert (state(player), isle[0].profile.name, isle[2]) == (isle, "Hoard", {("BELL", 0)})
    player.wait(lambda: player.tokens.document.setup_name == "Friday")


@pytest.mark.slow
def test_only_profiles_that_do_something_in_a_game_are_offered_there(player, folders, tmp_path, capsys):
    form = player.tokens.form
    (folders.profiles / "rich.md").write_text("Name: Rich Florida\nMansions: all states at 1 except FL at 5")
    player.wait(lambda: "Rich Florida" in offered(form.profile_box))
    switch(player, USA_51)
    assert {"Rich Florida", "Coastal Elites"} < set(offered(form.profile_box))
    (world := tmp_path / "world.csv").write_text(WORLD)
    other_tokens = replace(load_board(USA), name="Quest", types=game().types[:1])
    write_game(other_tokens, quest := tmp_path / "quest.groundplan-game")
    for board, stacked in ((world, []), (quest, ["Stacked Apart"])):
        player.drop(board)
        fitting = ["Fully Random", "Balanced Random", *stacked]
        assert offered(form.profile_box) == fitting
        assert offered(player.tokens.odds.rival.box)[1:] == fitting[1:]
        player.click(form.other_games.button)
        assert "“Rich Florida”: Its weights are for places or tokens that this game" in player.dialog_text()
        player.press("OK")
        player.act("profiles")
        if board == world:
            player.press("Mansions and mobile homes, as in the USA game")
        assert offered(player.dialog.choice) == fitting
        player.press("Close")
        assert main(["profiles", "--board", str(board)]) == 0
        assert [line.split(" (")[0] for line in capsys.readouterr().out.splitlines() if line[0] != " "] == fitting


@pytest.mark.slow
def test_a_kept_seed_stays_with_its_game(player, launch):
    def seed():
        return player.tokens.seed.text.text(), player.tokens.seed.keep.isChecked()

    player.type(player.tokens.seed.text, "friday", enter=True)
    switch(player, EXAMPLE)
    isle = seed()
    assert isle == (player.dealt.seed, False)
    assert player.dealt.seed != "friday"
    switch(player, USA)
    assert seed() == ("friday", True)
    switch(player, EXAMPLE)
    assert seed() == isle
    player.window.close()
    switch(player := launch(), USA)
    assert seed() == ("friday", True)


def test_a_small_spreadsheet_starts_with_tokens_that_fit_it(player, tmp_path):
    play_the_usa(player)
    (path := tmp_path / "lands.csv").write_text("name,continent\nAlder,North\nBirch,North\nCedar,South\nDune,South\n")
    player.drop(path)
    deal_usa_tokens(player)
    assert (player.dealt.settings.game.name, player.dealt.settings.counts) == ("lands.csv", (1, 1))
    player.type(player.tokens.form.tokens.boxes["mansions"], 3, enter=True)
    assert player.dealt.settings.counts == (3, 1)
    player.act("defaults")
    assert player.tokens.document.settings.counts == (1, 1)


def test_a_game_that_is_chosen_is_laid_out_once(player, monkeypatch):
    laid_out = []
    monkeypatch.setattr(sources, "board_layout", lambda game: laid_out.append(game.name) or board_layout(game))
    player.pick(player.tokens.games, USA_51)
    assert laid_out == [USA_51]


def test_the_lists_lose_a_deal_as_soon_as_the_board_does(player):
    player.generate()
    document, pane, listed = player.tokens.document, player.tokens.deal_pane, set()
    document.changed.connect(lambda: document.result or listed.update(piece_tables(pane)[0].keys()))
    switch(player, USA_51)
    assert not listed
