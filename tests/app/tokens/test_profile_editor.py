from dataclasses import replace

import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QLineEdit, QWidget

from app.tokens.column_dialog import ask_columns
from app.tokens.document.game_choice import GameChoice
from app.tokens.document.odds_counter import OddsCounter
from app.tokens.profile_editor.profile_fields import FIRST_WEIGHT_COLUMN, Cell, ProfileFields
from engine import load_profile
from engine.tokens.games.library import EXAMPLE
from engine.tokens.games.token_types import new_type
from engine.tokens.profiles.builder import ProfileBuilder
from engine.tokens.profiles.profile import Profile, Spread, Weights
from engine.tokens.profiles.sheet import read_sheet
from tests.engine.tokens.helpers import HOTELS, TOWN, USA, weights

FOUR = replace(TOWN, types=(*TOWN.types, new_type("R&D labs", TOWN.types)))


@pytest.fixture
def fields(qapp):
    made = ProfileFields()
    yield made
    made.deleteLater()


def titles(fields):
    return [column.title for column in fields.table.rows.columns]


def test_a_spread_turns_the_balance_off_and_is_saved(player):
    player.act("profiles")
    fields = player.dialog.fields
    assert not fields.spread_groups.isEnabled()
    player.choose(fields.spread, "Together")
    assert [fields.difference.isEnabled(), fields.balance.isEnabled()] == [False, False]
    player.type(fields.spread_groups, 0)
    player.press("Save")
    assert "Number of storms is “0”" in player.dialog_text()
    player.press("OK")
    player.type(fields.spread_groups, 3)
    player.press("Save")
    assert load_profile("My Fully Random").spread == Spread(3, True)
    player.choose(fields.spread, "Off")
    assert fields.difference.isEnabled()
    assert fields.profile() == replace(load_profile("My Fully Random"), spread=None)


def test_a_stacked_starter_opens_unchanged(player):
    player.choose(player.tokens.form.profile_box, "Stacked Apart")
    player.act("profiles")
    assert player.dialog.fields.spread.currentText() == "Apart"
    assert not player.dialog.save_button.isEnabled()


def test_saving_keeps_the_weights_of_a_type_that_the_game_lacks(player, folders):
    form = player.tokens.form
    (folders.profiles / "beds.md").write_text("Name: Beds\nHotels: FL at 3")
    player.wait(lambda: form.profile_box.findText("Beds") >= 0)
    assert not form.file_problems.isVisible()
    player.choose(form.profile_box, "Beds")
    player.act("profiles")
    QApplication.clipboard().setText("State\tMansion\nOhio\t2")
    player.click(player.dialog.fields.paste_button)
    player.press("Save")
    expected = (Weights.of(1, {"OH": 2}), Weights(), Weights.of(1, {"FL": 3}))
    assert weights(load_profile("Beds", HOTELS), HOTELS) == expected


@pytest.mark.slow
def test_four_types_fit_a_laptop_screen(launch):
    four = replace(USA, types=tuple(replace(each, count=1) for each in FOUR.types))
    player = launch(size=(1366, 700))
    player.act("tokens_tab")
    GameChoice(player.tokens.document).use(four)
    player.settle()
    player.act("profiles")
    player.dialog.resize(1300, 690)
    player.settle()
    table = player.dialog.fields.table
    assert table.model().columnCount() == 6
    assert table.horizontalScrollBar().maximum() == 0
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("District of Columbia")
    assert player.dialog.odds.view.width() > 450


def test_each_type_has_a_column_that_edits_its_weights(fields):
    fields.show_profile(Profile("P"), FOUR)
    assert titles(fields) == ["District", "Guild", "Treasure", "Wolf", "Spike trap", "R&D lab"]
    fields.table.select(["TI"])
    fields.target.setCurrentText("All weights")
    fields.weight.returnPressed.emit()
    model = fields.table.model()
    model.setData(model.index(fields.table.keys().index("DK"), 5), "7")
    island = Weights.of(1, {"TI": 2})
    assert weights(fields.profile(), FOUR) == (island, island, island, island.with_weight(["DK"], 7))


def test_no_text_has_the_usas_words_in_another_game(fields):
    fields.show_profile(Profile("P", spread=Spread(2, False)), FOUR)
    fields.table.select(["TI"])
    fields.show_selection()
    texts = [each.text() for each in (*fields.findChildren(QLabel), *fields.findChildren(QLineEdit))]
    texts += [each.accessibleName() + each.accessibleDescription() for each in fields.findChildren(QWidget)]
    texts += [box.itemText(place) for box in fields.findChildren(QComboBox) for place in range(box.count())]
    texts += [action.text() for action in fields.choose_button.menu().actions()]
    assert [text for text in texts if any(word in text.lower() for word in ("state", "storm", "mansion"))] == []
    assert {"1 district selected", "Guild difference", "guilds for each token", "All districts"} <= set(texts)


def test_the_columns_follow_the_game_and_keep_what_was_typed(fields):
    fields.show_profile(Profile("P").with_weights(FOUR.types[3].noun, Weights(3)), FOUR)
    fields.table.horizontalHeader().setSortIndicator(5, fields.table.horizontalHeader().sortIndicatorOrder())
    fields.follow_game(replace(USA, types=USA.types[:1]))
    assert titles(fields) == ["State", "Storm", "Mansion"]
    assert fields.target.count() == 1
    assert weights(fields.profile(), FOUR)[3] == Weights(3)


def test_the_question_about_columns_asks_for_each_type(player):
    choices = []
    ask_columns(
        player.tokens, read_sheet("District,2010,2020\nDocks,2,3", "w.csv", ProfileBuilder(TOWN)), choices.append
    )
    boxes = player.dialog.boxes
    assert [boxes[1, type_index].text() for type_index in range(3)] == ["Treasure", "Wolves", "Spike traps"]
    player.click(boxes[2, 1])
    player.press("Use these")
    assert choices == [{0: 1, 2: 2}]


def test_the_save_key_saves_a_copy_and_then_the_profile_itself(player):
    player.act("profiles")
    editor = player.dialog
    editor.activateWindow()
    player.wait(editor.isActiveWindow)
    for difference in (7, 8):
        player.type(editor.fields.difference, difference)
        QTest.keySequence(editor.fields.difference, QKeySequence.StandardKey.Save)
        player.settle()
        assert load_profile("My Fully Random").acceptable_group_difference == difference


@pytest.mark.slow
@pytest.mark.parametrize("starter", ["Fully Random", "Balanced Random"])
def test_the_odds_follow_a_weight_typed_into_a_starter_on_another_board(player, starter):
    GameChoice(player.tokens.document).use(EXAMPLE)
    player.settle()
    player.choose(player.tokens.form.profile_box, starter)
    player.act("profiles")
    fields, odds = player.dialog.fields, player.dialog.odds
    code = fields.table.keys()[0]
    fields.type_in(Cell(code, FIRST_WEIGHT_COLUMN, "0"))
    fields.end_typing()
    player.wait(lambda: not odds.counter.is_counting)
    assert odds.odds.means[0][code] == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("asked", "weighed"),
    [
        ({"players": 2}, ["Red", "Blue"]),
        ({"added": ("gems",), "counts": (("gems", 2), ("mansions", 0))}, ["Mobile home", "Gem"]),
    ],
)
def test_the_players_or_the_types_in_play_are_weighed(player, monkeypatch, asked, weighed):
    followed = []  # The odds of a deal to players are sampled, which takes long.
    monkeypatch.setattr(OddsCounter, "follow", lambda _, settings: followed.append(settings))
    document = player.tokens.document
    document.edit_form(replace(document.form, **asked))
    player.act("profiles")
    fields = player.dialog.fields
    assert titles(fields)[FIRST_WEIGHT_COLUMN:] == weighed
    assert [each.noun.label for each in list(filter(None, followed))[-1].types] == weighed
    fields.table.rows.edit_asked.emit("TX", FIRST_WEIGHT_COLUMN + 1, "0")
    player.press("Save a copy")
    player.press("Close")
    assert [each["TX"] for each in document.settings.weights[-2:]] == [1, 0]
    assert "not used" not in player.tokens.form.notes.text()


@pytest.mark.slow
@pytest.mark.parametrize("is_in_editor", [True, False])
@pytest.mark.parametrize(
    ("asked", "titled"),
    [
        ({"players": 2}, "Blue,Red"),
        ({"added": ("gems",), "counts": (("gems", 2), ("mansions", 0))}, "Gems,Mobile homes"),
    ],
)
def test_an_imported_sheet_weighs_the_players_or_the_types_in_play(
    player, monkeypatch, tmp_path, asked, titled, is_in_editor
):
    monkeypatch.setattr(OddsCounter, "follow", lambda *_: None)  # The odds of a deal to players take long.
    (path := tmp_path / "Mine.csv").write_text(f"State,{titled}\nTexas,5,3\nOhio,2,4\n")
    document = player.tokens.document
    document.edit_form(replace(document.form, **asked))
    if is_in_editor:
        player.act("profiles")
        monkeypatch.setattr(player.window.context.files, "to_open", lambda *arguments: arguments[-1](path))
        player.press("Import…")
        player.press("Close")
    else:
        player.drop(path)
    assert [each["TX"] for each in document.settings.weights[-2:]] == [3, 5]


def accept_a_difference_of_2(player, profile):
    form = player.tokens.form
    player.wait(lambda: form.profile_box.findText(profile) >= 0)
    player.choose(form.profile_box, profile)
    player.click(form.limits["CA"])
    player.type(form.tokens.boxes["mansions"], 13, enter=True)
    player.press("Allow a storm difference of 2")


def test_an_accepted_difference_is_told_beside_the_box_and_can_go_into_the_profile(player):
    accept_a_difference_of_2(player, "Balanced Random")
    player.act("profiles")
    editor, fields = player.dialog, player.dialog.fields
    assert (fields.difference.whole(), editor.save_button.isEnabled()) == (1, False)
    player.type(fields.name, "Even")
    assert "use the difference of 2 that you accepted" in player.dialog_text()
    assert editor.odds.counter.settings.group_difference == 2
    player.press("Put 2 in the profile")
    assert (fields.difference.whole(), fields.accepted_note.isVisible()) == (2, False)
    player.press("Save")
    player.press("Close")
    settings = player.tokens.document.settings
    assert (settings.profile.name, settings.difference, settings.group_difference) == ("Even", None, 2)


def test_an_accepted_difference_goes_along_to_a_saved_copy(player):
    accept_a_difference_of_2(player, "Balanced Random")
    player.act("profiles")
    fields = player.dialog.fields
    player.click_cell(fields.table, 0)
    player.type(fields.weight, 2)
    player.click(fields.set_button)
    player.press("Save a copy")
    assert fields.accepted_note.isVisible()
    player.press("Close")
    settings = player.tokens.document.settings
    assert (settings.profile.name, settings.group_difference) == ("My Balanced Random", 2)


def test_an_accepted_difference_is_not_applied_to_another_profile_or_to_a_spread(player):
    accept_a_difference_of_2(player, "Balanced Random")
    player.act("profiles")
    editor, note = player.dialog, player.dialog.fields.accepted_note
    player.choose(editor.choice, "Coastal Elites")
    assert (note.isVisible(), editor.odds.counter.settings.difference) == (False, None)
    player.choose(editor.choice, "Balanced Random")
    assert note.isVisible()
    player.choose(editor.fields.spread, "Apart")
    assert not note.isVisible()
    player.choose(editor.fields.spread, "Off")


def test_a_difference_that_is_saved_in_the_profile_ends_the_accepted_one(player, folders):
    (folders.profiles / "mine.md").write_text("Name: Mine\nDifference: 1")
    accept_a_difference_of_2(player, "Mine")
    player.act("profiles")
    document, fields = player.tokens.document, player.dialog.fields
    player.click_cell(fields.table, 0)
    player.click(fields.set_button)
    player.press("Save")
    assert (document.settings.group_difference, fields.accepted_note.isVisible()) == (2, True)
    for difference in (3, 1):
        player.type(fields.difference, difference)
        player.press("Save")
        assert (document.settings.group_difference, fields.accepted_note.isVisible()) == (difference, False)


def test_a_difference_that_is_changed_in_the_file_ends_the_accepted_one(player, folders):
    (path := folders.profiles / "mine.md").write_text("Name: Mine\nDifference: 1")
    accept_a_difference_of_2(player, "Mine")
    path.write_text("Name: Mine\nDifference: 3")
    player.wait(lambda: player.tokens.document.settings.profile.acceptable_group_difference == 3)
    assert player.tokens.document.settings.group_difference == 3
    assert not player.tokens.form.difference_note.isVisible()


@pytest.mark.parametrize(("mine", "in_force"), [(1, 2), (3, 3)])
def test_my_profile_in_place_of_a_set_ups_copy_brings_its_own_difference(player, folders, mine, in_force):
    (folders.profiles / "mine.md").write_text(f"Name: Mine\nDifference: {mine}\nMansions: FL at 2")
    document, form = player.tokens.document, player.tokens.form
    player.wait(lambda: form.profile_box.findText("Mine") >= 0)
    copy = Profile("Mine", acceptable_group_difference=1)
    document.edit_form(replace(document.form, profile="Mine", own_profile=copy, difference=2))
    player.press("Use my profile", form)
    assert document.settings.group_difference == in_force
