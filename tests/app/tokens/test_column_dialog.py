import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.tokens.game_editor.editor import GameEditor
from engine.tokens.games.library import list_games
from tests.support import FIXTURES, usa_weights

TABLES = FIXTURES / "tables"
WIDE = TABLES / "paste-wide-table.tsv"


def answers(dialog):
    return [box.currentText() for box in dialog.boxes.values()]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "groups"),
    [
        ("paste-name-continent-stars.tsv", ("Northland", "Southland")),
        ("board.xlsx", ("Flood", "Hail", "Snow")),
        ("board.ods", ("Hail", "Snow")),
    ],
)
def test_a_clear_table_opens_as_a_board_with_no_question(player, name, groups):
    player.drop(TABLES / name)
    assert player.tokens.document.settings.game.groups == groups


def test_a_dropped_workbook_of_weights_becomes_a_profile(player):
    player.drop(TABLES / "weights.xlsx")
    assert usa_weights(player.tokens.document.settings.profile)[0]["TX"] == 1200


def test_a_dropped_table_is_asked_about_and_the_answer_is_kept(player, folders):
    player.drop(WIDE)
    dialog = player.dialog
    assert answers(dialog) == ["Name", "Not used", "Not used", "Not used", "Groups"]
    assert [each.text() for each in dialog.captions[2]] == ["Owner", "Red  ·  Blue"]
    player.choose(dialog.boxes[0], "Groups")
    assert answers(dialog) == ["Groups", *["Not used"] * 4]
    assert not dialog.use_button.isEnabled()
    player.choose(dialog.boxes[0], "Name")
    player.choose(dialog.boxes[2], "Groups")
    player.press("Use these")
    assert player.tokens.document.settings.game.groups == ("Blue", "Red")
    assert list_games(folders.games).find("paste-wide-table").load().groups == ("Blue", "Red")


def test_a_paste_is_asked_about_and_its_first_row_may_be_a_region(user):
    editor = GameEditor(user.window, user.window.context, None, None)
    user.settle()
    QApplication.clipboard().setText("Alder\tWest\nBirch\tNorth\nCedar\tNorth\nDune\tNorth\nElm\tSouth\n")
    QTest.keySequence(editor.form.table, QKeySequence.StandardKey.Paste)
    user.settle()
    dialog = user.dialog
    user.click(dialog.header_box)
    assert [each.text() for each in dialog.captions[1]] == ["Column 2", "West  ·  North  ·  South"]
    user.press("Use these", dialog)
    assert [row.cells for row in editor.document.draft.rows[:2]] == [
        ["", "Alder", "", "West"],
        ["", "Birch", "", "North"],
    ]


def test_long_titles_are_shown_whole(player):
    player.drop(path := TABLES / "weights-long-titles.csv")
    titles = path.read_text().splitlines()[0].split(",")[1:]
    assert [heading.text() for heading, _ in player.dialog.captions.values()] == titles
