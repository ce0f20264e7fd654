from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.tokens.profiles.profile import Weights
from tests.support import usa_weights

TWO_YEARS = "State,2010,2020\nOhio,2,3\nUtah,4,5\n"


def open_editor(player):
    player.click(player.tokens.form.editor_button)
    return player.dialog


def test_ctrl_v_pastes_numbers_from_the_current_cell_and_can_be_undone(player):
    editor = open_editor(player)
    player.click_cell(editor.fields.table, 1, 3)
    QApplication.clipboard().setText("2,5\r\n0\r\n")
    QTest.keyClick(editor.fields.table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    player.settle()
    assert usa_weights(editor.fields.profile()) == (Weights(), Weights.of(1, {"AZ": 2.5, "AR": 0}))
    assert "from Arizona to Arkansas" in editor.report.message.text()
    player.click(editor.report.button)
    assert usa_weights(editor.fields.profile()) == (Weights(), Weights())


def test_the_button_pastes_a_table_and_asks_which_columns(player):
    editor = open_editor(player)
    QApplication.clipboard().setText(TWO_YEARS.replace(",", "\t"))
    player.click(editor.fields.paste_button)
    assert [each.text() for each in player.dialog.captions[2]] == ["2020", "3  ·  5"]
    player.click(player.dialog.boxes[2, 0])
    player.click(player.dialog.boxes[2, 1])
    player.press("Use these")
    assert usa_weights(editor.fields.profile()) == (Weights.of(1, {"OH": 3, "UT": 5}), Weights())


def test_a_refused_paste_changes_nothing(player):
    editor = open_editor(player)
    QApplication.clipboard().setText("Ohio\t2\nUtah\t1.200")
    player.click(editor.fields.paste_button)
    assert "could mean 1200 or 1.2" in editor.fields.problem.message.text()
    assert usa_weights(editor.fields.profile()) == (Weights(), Weights())


def test_the_editor_says_what_each_import_did(player, folders, tmp_path):
    (path := tmp_path / "People.csv").write_text("State,Population\nOhio,11799448\nGuam,153836\n")
    editor = open_editor(player)
    for words in ("divided by 1,000,000", "You already have People.csv"):
        player.press("Import")
        player.give_file(path)
        assert words in editor.report.message.text()
    assert usa_weights(editor.fields.profile())[0]["OH"] == 11.799448
    assert len(list(folders.profiles.iterdir())) == 1
