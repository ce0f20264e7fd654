"""Choosing, opening, sharing and deleting games, and making one of a map."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from app.window.tabs import ZONES_TAB
from engine import NoWholeGroup, TokenSettings, deal_tokens, load_board, load_profile
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.games.game_file import write_game
from engine.zones.appearance import TOWN, Drawing
from tests.app.pixels import pixels_of
from tests.app.tokens.helpers import island, names


def counts(player):
    return {name: box.whole() for name, box in player.tokens.form.tokens.boxes.items()}


@pytest.mark.slow
def test_each_built_in_game_brings_its_types_counts_and_checkboxes(player, launch):
    player.pick(player.tokens.games, "USA with Alaska")
    assert (counts(player), list(player.tokens.form.limits)) == (
        {"mansions": 15, "mobile_homes": 15},
        ["FL", "TX", "CA"],
    )
    player.choose(player.tokens.form.profile_box, "Coastal Elites")
    player.pick(player.tokens.games, "Treasure Isle")
    assert names(player) == ["Fully Random", "Balanced Random"]
    example = load_board("Treasure Isle")
    assert counts(player) == {each.name: each.count for each in example.types}
    player.type(player.tokens.form.tokens.boxes[example.types[2].name], 1, enter=True)
    assert sum(player.dealt.tokens[2].values()) == 1
    shown = " ".join(each.text() for each in player.tokens.findChildren(QLabel) if each.isVisible()).lower()
    assert not any(word in shown for word in ("state", "storm", "mansion"))
    player.window.close()
    assert launch().tokens.document.settings == player.dealt.settings


@pytest.mark.slow
def test_a_game_file_is_kept_once_shared_again_and_deleted(player, folders, tmp_path):
    write_game(island(), sent := tmp_path / "sent.groundplan-game")
    for _ in range(2):
        player.drop(sent)
    assert (player.dealt.settings.game, len(list(folders.games.iterdir()))) == (island(), 1)
    player.pick(player.tokens.games, "Share this game")
    player.give_file(tmp_path / "again.groundplan-game")
    assert (tmp_path / "again.groundplan-game").read_bytes() == sent.read_bytes()
    player.pick(player.tokens.games, "Delete this game")
    player.press("Delete")
    assert (list(folders.games.iterdir()), player.tokens.document.settings.game.name) == ([], "USA")


def test_a_game_file_that_was_not_unicode_says_so_as_it_is_copied(player, tmp_path):
    write_game(replace(load_board("Treasure Isle"), name="Perú"), path := tmp_path / "peru.groundplan-game")
    path.write_bytes(path.read_text(encoding="utf-8").encode("cp1252"))
    player.drop(path)
    assert "not Unicode" in player.window.statusBar().currentMessage()


def test_another_game_of_the_same_name_replaces_nothing(player, folders, tmp_path):
    for number, game in enumerate((island(), replace(load_board("Treasure Isle"), name="Isle"))):
        write_game(game, path := tmp_path / f"{number}.groundplan-game")
        player.drop(path)
    assert sorted(load_board(path).name for path in folders.games.iterdir()) == ["Isle", "Isle (2)"]


@pytest.mark.slow
def test_a_code_finds_its_game_among_the_users(player, tmp_path):
    write_game(island(), tmp_path / "isle.groundplan-game")
    player.drop(tmp_path / "isle.groundplan-game")
    dealt = player.dealt
    player.act("copy_code")
    player.pick(player.tokens.games, "USA")
    player.act("enter_code")
    player.answer(QApplication.clipboard().text())
    assert (player.dealt, player.tokens.document.settings) == (dealt, dealt.settings)


def test_a_type_that_a_code_adds_gets_a_count_in_the_form(player):
    dealt = deal_tokens(TokenSettings(load_profile(), tokens={"hotels": 4}))
    player.act("enter_code")
    player.answer(setup_code(dealt))
    assert (player.dealt, counts(player)["hotels"]) == (dealt, 4)
    player.generate()
    assert player.dealt.settings == dealt.settings


@pytest.mark.slow
def test_a_town_becomes_a_board(user):
    user.zones.document.set_drawing(Drawing(TOWN))
    user.settle()
    user.act("as_board")
    user.press("Deal to the zones")
    game = user.dealt.settings.game
    assert (user.window.tab, game.name) == (user.tokens, user.map.title)
    assert {region.name for region in game.regions} == set(user.map.names.values())
    assert user.tokens.deal_pane.view.board.layout.image is not None
    assert not user.window.menu_actions["as_board"].isVisible()


def test_the_editor_opens_a_game_in_the_order_in_which_it_was_typed(player):
    player.act("new_game")
    QApplication.clipboard().setText("Name\tSpaces\nWood\t3\nBay\t2\nTor\t4")
    player.press("Paste")
    player.press("Save and play")
    assert [region.name for region in player.dealt.settings.game.regions] == ["Bay", "Tor", "Wood"]
    player.act("edit_game")
    assert [row.name for row in player.dialog.document.draft.rows] == ["Wood", "Bay", "Tor"]


def test_a_copied_code_says_what_another_machine_needs(player, tmp_path):
    def copied():
        player.generate()
        player.act("copy_code")
        return player.window.statusBar().currentMessage()

    assert copied().endswith("on any machine.")
    write_game(island(), tmp_path / "isle.groundplan-game")
    player.drop(tmp_path / "isle.groundplan-game")
    assert copied().endswith("needs your game too.")
    (tmp_path / "loose.md").write_text("Name: Loose\nAcceptable storm difference: 9")
    player.drop(tmp_path / "loose.md")
    assert copied().endswith("needs your profile and game too.")


def test_the_button_has_an_arrow_at_its_end(player):
    end = pixels_of(player.tokens.game_button.grab().toImage())[8:-8, -18:-6]
    assert (end != end[0, 0]).any()


def test_its_menu_leads_to_making_a_game_from_a_map(player):
    player.pick(player.tokens.games, "Use a map as a board")
    assert player.window.menu_actions["as_board"].text().replace("&", "") in player.dialog_text()
    player.press("Go to the Zone map")
    assert player.window.tab is player.zones


@pytest.mark.slow
def test_a_map_that_is_used_twice_in_each_way_adds_two_games(user):
    for choice in ["Make every plot a space", "Deal to the zones"] * 2:
        user.window.show_tab(ZONES_TAB)
        user.act("as_board")
        user.press(choice)
        assert (user.dealt.settings.game.spaces == user.map.used_plots) == ("plot" in choice)
    assert len(list(user.tokens.document.sources.games_folder.iterdir())) == 2


def test_a_game_without_groups_is_not_said_to_have_none(player):
    player.pick(player.tokens.games, "Cinder Island")
    spaces = player.tokens.document.settings.game.spaces
    assert player.window.statusBar().currentMessage() == f"Loaded Cinder Island: {spaces} spaces."


@pytest.mark.slow
@pytest.mark.parametrize("players", [0, 3])
def test_editing_a_spreadsheet_board_keeps_what_the_form_has_set(player, tmp_path, players):
    (path := tmp_path / "isles.csv").write_text("Name,Spaces,Group\nWood,3,North\nBay,2,South\nTor,4,South")
    player.drop(path)
    document, counts = player.tokens.document, (("gems", 2), ("mansions", 0), ("mobile_homes", 0))
    asked = {"counts": counts, "added": ("gems",), "values": (("gems", 5),), "rules": (NoWholeGroup(),)}
    document.edit_form(replace(document.form, players=players, **asked))
    player.act("edit_game")
    player.press("Save and play")
    game = player.dealt.settings.game
    assert [(each.name, each.count, each.value) for each in game.types] == [("gems", 2, 5)]
    assert (game.players, game.rules) == (players, (NoWholeGroup(),))
