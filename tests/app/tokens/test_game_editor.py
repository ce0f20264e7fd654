import os
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from app.tokens.game_editor.form_side import RULES_PAGE, TOKENS_PAGE
from app.tokens.game_editor.region_model import CODE, COLOUR, GROUPS, LIMIT, NAME, NEIGHBOURS, SPACES
from app.tokens.pictures.colours import colours_of_groups
from engine import TokenSettings, deal_tokens, load_profile
from engine.tokens.games.appearance import CARDS, PICTURE, ZONE_MAP
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game_file import read_game, write_game
from engine.tokens.games.library import EXAMPLE, load_board
from engine.tokens.games.rules import Apart, EvenValues, TokenRange
from tests.app.driver import LEFT
from tests.app.tokens.games import full_game, game, plain_picture
from tests.app.tokens.helpers import CTRL, Maker


@pytest.fixture
def photo(tmp_path, qapp):
    (path := tmp_path / "my board.jpg").write_bytes(plain_picture(file_format="JPEG").data)
    return path


@pytest.fixture
def own_file(folders):
    folders.games.mkdir(parents=True)
    write_game(game(ZONE_MAP, 4), path := folders.games / "isles.groundplan-game")
    return path


@pytest.mark.slow
def test_a_four_player_game_is_made_on_a_picture_and_dealt(user, photo, folders):
    maker = Maker(user)
    maker.drop(photo)
    assert "Click where the first region is" in maker.board.hint.message.text()
    for across, typed in ((0.2, "Bay\t5\tCoast\n"), (0.5, "Old Wood\t7\tHills"), (0.8, "")):
        maker.click_picture(across, 0.5)
        maker.type(typed)
    maker.form.tabs.setCurrentIndex(TOKENS_PAGE)
    for name in ("Ann", "Bob", "Cy"):
        user.click(maker.form.tokens.add_button)
        maker.type(name)
    user.type(maker.form.name, "Four at sea")
    saved = maker.save()
    assert maker.saved == [folders.games / "Four at sea.groundplan-game"]
    assert [(each.name, each.spaces) for each in saved.regions] == [("Bay", 5), ("Old Wood", 7), ("Region 3", 1)]
    assert [spot[0] for _, spot in saved.look.spots] == pytest.approx([0.2, 0.5, 0.8], abs=0.01)
    dealt = deal_tokens(TokenSettings(load_profile(), board=saved), "a")
    assert {name: sum(counts.values()) for name, counts in dealt.by_type.items()} == dict.fromkeys(
        ["tokens", "Ann", "Bob", "Cy"], 1
    )
    assert not user.dialogs()


def test_typed_regions_are_placed_one_after_another_and_can_be_dragged(user, photo):
    maker = Maker(user, picture=photo)
    maker.type("Bay\nWood\nTor\n")
    assert maker.board.hint.message.text() == "Click where “Bay” is. 2 more to go."
    user.click(maker.board.hint.button)
    maker.click_picture(0.2, 0.2)
    maker.click_picture(0.8, 0.2)
    assert "“Bay”" in maker.board.hint.message.text()
    QTest.mousePress(maker.board.view.viewport(), LEFT, pos=maker.point(0.2, 0.2))
    QTest.mouseMove(maker.board.view.viewport(), maker.point(0.3, 0.6))
    QTest.mouseRelease(maker.board.view.viewport(), LEFT, pos=maker.point(0.4, 1.02))
    spots = dict(maker.save().look.spots)
    assert spots == {"WOOD": pytest.approx((0.4, 1), abs=0.01), "TOR": pytest.approx((0.8, 0.2), abs=0.01)}


def test_a_click_on_a_card_finds_its_row_and_adds_nothing(user):
    maker = Maker(user, game(PICTURE, 2, spots={"R0": (0.2, 0.2), "R1": (0.7, 0.7)}))
    maker.click_picture(0.7, 0.7)
    assert maker.table.currentIndex().row() == 1
    assert not maker.editor.document.is_changed


def test_a_mistake_is_marked_as_it_is_typed_and_the_rest_is_still_drawn(user):
    maker = Maker(user)
    assert not maker.form.problem.isVisible()
    maker.type("Bay\nWood\tx")
    assert maker.table.rows.is_wrong(maker.table.rows.index(1, SPACES))
    assert maker.editor.focusWidget().property("wrong")
    assert maker.form.problem.message.text().startswith("Row 2: The number of spaces in Wood")
    assert list(maker.board.view.board.layout.places) == ["BAY"]
    assert maker.save() is None
    assert "“x” is not a number" in user.dialog_text()


def test_an_empty_game_cannot_be_saved(user):
    assert Maker(user).save() is None
    assert "Add a row for each region" in user.dialog_text()


def test_a_mistake_on_another_page_is_shown_there(user):
    maker = Maker(user, usa_game())
    line = maker.form.words.nouns["group"].many
    user.type(line, "?")
    assert line.property("wrong")
    user.click(maker.form.problem.button)
    assert line.isVisible()


def test_escape_takes_back_a_cell_and_undo_goes_cell_by_cell(user):
    maker = Maker(user)
    maker.type("Bay\t12\nWood\x1b")
    assert maker.cells == [["", "Bay", "12", ""]]
    maker.type("z", CTRL)
    assert maker.cells == [["", "Bay", "", ""]]
    user.click(maker.editor.redo_button)
    assert maker.cells == [["", "Bay", "12", ""]]


def test_tab_goes_on_to_the_next_rows_name(user):
    maker = Maker(user)
    maker.type("Bay\t2\tCoast\tWood\t3\nTor")
    assert maker.cells == [["", "Bay", "2", "Coast"], ["", "Wood", "3", ""], ["", "Tor", "", ""]]


def test_a_table_is_pasted_even_into_an_open_cell_and_can_be_undone(user):
    maker = Maker(user)
    user.press("Add a row")
    maker.paste("Name\tSpaces\tGroup\r\nBay\t2\tCoast\r\nWood\t3\tHills\r\n")
    assert maker.cells == [["", "Bay", "2", "Coast"], ["", "Wood", "3", "Hills"]]
    assert maker.form.report.message.text() == "Added 2 regions."
    user.click(maker.form.report.button)
    assert maker.cells == []


def test_a_whole_game_is_copied_deleted_and_pasted_back(user):
    maker = Maker(user, usa_game())
    maker.type("ac", CTRL)
    maker.type("\x7f")
    assert maker.cells == []
    maker.type("v", CTRL)
    assert (maker.game.regions, maker.game.limit_codes) == (usa_game().regions, None)
    assert maker.game.neighbours == usa_game().neighbours


def test_a_dropped_csv_fills_the_table_and_a_file_that_is_no_picture_is_refused(user, tmp_path):
    maker = Maker(user)
    (tmp_path / "a.csv").write_text("name;spaces\nBahía;2\n", encoding="utf-8-sig")
    (tmp_path / "a.png").write_text("hello")
    maker.drop(tmp_path / "a.csv")
    maker.drop(tmp_path / "a.png")
    assert "a.png: This is not a picture" in user.dialog_text()
    assert maker.cells == [["", "Bahía", "2", ""]]


def test_colours_limits_icons_and_a_groups_name_are_saved(user):
    maker = Maker(user)
    maker.type("Bay\t2\tCoast\nWood\t3\tHills\n")
    user.click_cell(maker.table, 1, LIMIT, on_tick=True)
    user.click_cell(maker.table, 0, COLOUR)
    maker.choose_colour("Pink")
    maker.form.tabs.setCurrentIndex(TOKENS_PAGE)
    user.click(icon := maker.form.tokens.rows[0].icon_button)
    user.pick(menu := icon.findChild(QMenu), "Pawn")
    menu.close()
    user.click(maker.form.tokens.rows[0].colour_button)
    maker.choose_colour("White")
    hills = colours_of_groups(maker.game)["Hills"]
    maker.form.tabs.setCurrentIndex(1)
    user.click(maker.form.groups.lines[0].colour_button)
    maker.choose_colour("Grey")
    user.type(maker.form.groups.lines[0].name, "Shore")
    saved = maker.save()
    assert saved.look.group_colours == (("Hills", hills), ("Shore", "#969ba3"))
    assert (saved.look.region_colours, saved.limit_codes) == ((("BAY", "#eda1c2"),), ("WOOD",))
    assert (saved.types[0].icon, saved.types[0].colour) == ("pawn", "#ffffff")


def test_a_new_group_leaves_the_others_their_colours(user):
    maker = Maker(user)
    maker.type("Bay\t2\tSea\n")
    sea = colours_of_groups(maker.game)["Sea"]
    maker.type("Wood\t3\tHills\n")
    assert colours_of_groups(maker.game)["Sea"] == sea
    assert colours_of_groups(maker.game)["Hills"] != sea


@pytest.mark.slow
@pytest.mark.parametrize(("name", "has_outlines"), [("USA", True), (EXAMPLE, False)])
def test_only_the_usa_is_offered_its_outlines_and_a_built_in_game_is_saved_as_a_copy(user, name, has_outlines):
    maker = Maker(user, load_board(name))
    assert (maker.board.drawing.findText("The USA’s outlines") >= 0) == has_outlines
    user.choose(maker.board.drawing, maker.board.drawing.itemText(0))
    saved = maker.save()
    assert (saved.name, saved.regions, saved.look.drawing) == (f"My {name}", load_board(name).regions, CARDS)


def test_a_zone_map_game_is_written_over_with_its_picture_and_borders(user, own_file):
    before = read_game(own_file)
    maker = Maker(user, before, own_file)
    maker.type_in(0, CODE, "A\n")
    user.choose(maker.board.drawing, "Cards")
    user.choose(maker.board.drawing, "The zone map")
    saved = maker.save()
    assert maker.saved == [own_file]
    assert (saved.name, saved.look.drawing, saved.look.picture) == ("Isles", ZONE_MAP, before.look.picture)
    assert dict(saved.look.borders)["A"] == dict(before.look.borders)["R0"]


@pytest.mark.slow
@pytest.mark.parametrize(("answer", "files"), [("Save mine as another", 2), ("Replace", 1)])
def test_a_file_that_changed_meanwhile_is_not_written_over_unasked(user, own_file, answer, files):
    maker = Maker(user, read_game(own_file), own_file)
    maker.type_in(0, SPACES, "9")
    os.utime(own_file, (1, 1))
    assert maker.save() is None
    user.press(answer)
    assert read_game(maker.saved[0]).by_code["R0"].spaces == 9
    assert len(list(own_file.parent.iterdir())) == files


def test_a_failed_save_loses_nothing_and_the_game_can_be_shared(user, folders, tmp_path):
    maker = Maker(user)
    maker.type("Bay")
    folders.games.write_text("in the way")
    assert maker.save() is None
    assert "A file has its name" in user.dialog_text()
    user.press("OK")
    user.press("Share")
    assert user.give_file(tmp_path / "ours") == "My game.groundplan-game"
    assert read_game(tmp_path / "ours.groundplan-game").regions[0].name == "Bay"
    assert maker.editor.isEnabled()


@pytest.mark.slow
def test_cancel_asks_only_if_something_would_be_lost(user):
    maker = Maker(user, game())
    maker.type_in(0, NAME, "x\n")
    assert maker.cells[0][NAME] == "x"
    maker.type_in(0, NAME, "Old Quay\n")
    user.press("Cancel")
    assert not user.dialogs()
    maker = Maker(user, game())
    maker.type_in(0, GROUPS, "x")
    user.press("Cancel")
    user.press("Keep editing")
    assert maker.cells[0][GROUPS] == "x"
    user.press("Cancel")
    user.press("Don’t save")
    assert not user.dialogs()
    assert Maker(user).editor is user.dialog


@pytest.mark.slow
def test_an_unsaved_game_outlives_the_window_with_its_mistakes_and_its_file(launch, own_file):
    maker = Maker(first := launch(), read_game(own_file), own_file)
    maker.type_in(1, SPACES, "many")
    draft = maker.editor.document.draft
    first.window.force_close()
    maker = Maker(user := launch())
    user.press("Go on with it")
    assert maker.editor.document.draft == draft
    maker.editor.activateWindow()
    maker.type_in(1, SPACES, "7")
    assert maker.save().by_code["R1"].spaces == 7
    assert maker.saved == [own_file]
    assert Maker(user).editor is user.dialog


@pytest.mark.slow
@pytest.mark.parametrize(("answer", "is_offered_again"), [("Not now", True), ("Discard it", False)])
def test_an_unsaved_game_waits_until_it_is_discarded(launch, answer, is_offered_again):
    Maker(first := launch()).type("Bay")
    first.window.force_close()
    maker = Maker(user := launch(), usa_game())
    user.press(answer)
    maker.save()
    assert (Maker(user).editor is not user.dialog) == is_offered_again


def test_a_damaged_unsaved_game_does_not_stop_the_editor(user):
    (folder := user.window.services.session_folder.folder / "unsaved games" / "a").mkdir(parents=True)
    (folder / "game.json").write_text('{"version": 1, "draft": {"rows": 3}}')
    assert Maker(user).editor is user.dialog


@pytest.mark.slow
@pytest.mark.parametrize("drawing", ["network", CARDS, PICTURE, ZONE_MAP])
def test_clicks_join_and_part_neighbours_and_no_card_moves_meanwhile(user, drawing):
    before = (("R0", "R1"), ("R2", "R3")) if drawing == "network" else ()
    maker = Maker(user, replace(game(CARDS if before else drawing, 4), neighbour_pairs=before))
    user.click(maker.board.neighbours)
    places = maker.board.view.board.layout.places
    for code in ("R0", "R2", "R1", "R0", "R1", "R3"):
        maker.click_region(code)
    assert maker.board.view.board.layout.places == places
    assert set(maker.game.neighbour_pairs) == {("R0", "R2"), ("R0", "R1"), ("R1", "R3")} ^ set(before)
    user.click(maker.editor.undo_button)
    assert set(maker.save().neighbour_pairs) == {("R0", "R2"), ("R0", "R1")} ^ set(before)


@pytest.mark.slow
def test_a_zoomed_board_is_painted_for_its_view_and_a_drag_pans_it_without_a_click(user):
    maker = Maker(user, game(PICTURE, 2, spots={"R0": (0.1, 0.1), "R1": (0.9, 0.9)}))
    view, document = maker.board.view, maker.editor.document
    view.zoom(2)
    start = maker.point(0.5, 0.5)
    QTest.mousePress(view.viewport(), LEFT, pos=start)
    QTest.mouseMove(view.viewport(), end := start + QPoint(40, 0))
    QTest.mouseRelease(view.viewport(), LEFT, pos=end)
    user.wait(lambda: document.preview.canvas.zoomed == view.scene_transform())
    assert (maker.point(0.5, 0.5), document.is_changed) == (end, False)
    maker.click_picture(0.5, 0.5)
    assert document.draft.rows[2].spot == pytest.approx((0.5, 0.5), abs=0.01)


@pytest.mark.slow
def test_a_click_adds_to_the_borders_that_us_states_have_unasked(user):
    maker = Maker(user)
    maker.paste("Texas\nOklahoma\nKansas\nUtah")
    assert maker.table.rows.index(1, NEIGHBOURS).data() == "Texas; Kansas"
    user.click(maker.board.neighbours)
    for code in ("UT", "TX"):
        maker.click_region(code)
    assert maker.game.neighbour_pairs == (("KS", "OK"), ("OK", "TX"), ("TX", "UT"))


@pytest.mark.slow
def test_typed_neighbours_show_in_both_rows_and_wait_for_a_region_that_comes_later(user):
    maker = Maker(user)
    maker.type("Bay\nTor\n")
    maker.type_in(0, NEIGHBOURS, "tor, Tor End")
    assert maker.editor.focusWidget().width() > 2 * maker.table.columnWidth(NEIGHBOURS)
    maker.type("\n")
    assert maker.table.rows.is_wrong(maker.table.rows.index(0, NEIGHBOURS))
    assert "“Tor End” is not one of the regions" in maker.form.note.message.text()
    maker.type_in(2, NAME, "Tor End\n")
    maker.type_in(2, NAME, "Fen\n")
    assert [maker.table.rows.index(row, NEIGHBOURS).data() for row in range(3)] == ["Tor; Fen", "Bay", "Bay"]
    maker.type_in(1, NEIGHBOURS, "\x7f")
    assert maker.save().neighbour_pairs == (("BAY", "FEN"),)


@pytest.mark.slow
def test_values_letters_and_a_second_layer_are_a_click_away(user):
    maker = Maker(user, game(count=4, types=2))
    maker.form.tabs.setCurrentIndex(TOKENS_PAGE)
    page = maker.form.tokens
    assert not page.rows[0].value.isVisible()
    user.click(page.more)
    user.click(page.rows[0].fills)
    user.click(page.rows[1].bare)
    user.click(page.add_disc_button)
    maker.type("6")
    user.type(page.rows[2].value, 5)
    assert not page.rows[2].bare.isVisible()
    first, second, disc = maker.save().types
    assert (first.fills, second.is_bare) == (True, True)
    assert (disc.name, disc.text, disc.value, disc.count, disc.is_on_top) == ("6", "6", 5, 6, True)


@pytest.mark.slow
def test_rules_are_added_changed_and_removed_and_players_are_saved(user):
    maker = Maker(user, replace(game(count=4), rules=(TokenRange("R0", 0, 1), TokenRange("R1", 0, 1))))
    maker.form.tabs.setCurrentIndex(RULES_PAGE)
    page = maker.form.rules
    user.click(page.remove_button)
    user.click(page.change_button)
    user.type(user.dialog.page.most, 2)
    user.press("Change")
    user.click(page.add_button)
    user.click(user.dialog.kinds[EvenValues])
    user.type(user.dialog.page.boxes["monsters"], 3)
    user.press("Add")
    assert page.sentences.item(0).text() == "1. At most 2 tokens in High Market."
    assert (maker.game.rules, maker.game.types[1].value) == ((TokenRange("R1", 0, 2), EvenValues()), 3)
    maker.form.tabs.setCurrentIndex(TOKENS_PAGE)
    user.choose(maker.form.tokens.players, "3 players")
    assert "Rule 2: No token type has a value" in maker.form.problem.message.text()
    user.click(maker.form.problem.button)
    user.click(page.remove_button)
    saved = maker.save()
    assert (saved.rules, saved.players) == ((TokenRange("R1", 0, 2),), 3)


@pytest.mark.slow
def test_all_that_a_game_has_outlives_an_edit_a_crash_and_a_save(launch):
    maker = Maker(first := launch(), full_game())
    maker.type_in(0, CODE, "A\n")
    edited = maker.game
    first.window.force_close()
    maker = Maker(user := launch())
    user.press("Go on with it")
    assert maker.save() == edited
    assert (edited.types, edited.neighbours["A"]) == (full_game().types, ("R1",))
    assert edited.rules[:2] == (TokenRange("A", 0, 1, "3 cubes"), Apart(("3 cubes", "6")))


@pytest.mark.slow
def test_the_code_column_is_as_wide_as_its_codes(user, photo):
    maker = Maker(user)
    maker.drop(photo)
    maker.click_picture(0.5, 0.5)
    maker.type("Meadow Woods\n")
    user.settle()
    table = maker.form.table
    assert table.rows.index(0, CODE).data() == "MEADOW WOODS"
    assert table.columnWidth(CODE) >= table.sizeHintForColumn(CODE)
