import pytest
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from app.widgets.controls import combo_box
from app.widgets.legend import colour_icon
from engine import MapSettings, generate_map
from engine.zones.formats.map_code import map_code


@pytest.mark.slow
@pytest.mark.parametrize(("text", "size"), [("1.200", 1200), ("1,200", 1200), ("1 200", 1200), ("120,0", 120)])
def test_a_size_is_read_as_meant_and_then_shown_so(user, text, size):
    box = user.zones.form.size_box
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    user.type(box, text)
    box.clearFocus()
    assert (user.zones.document.form.size, box.text(), user.zones.form.problems.isVisible()) == (size, str(size), False)


@pytest.mark.parametrize(
    ("text", "words"), [("2,5", "whole number"), ("3.000", "could mean 3 or 3000"), ("lots", "not a number")]
)
def test_a_number_that_cannot_be_read_stays_as_typed_and_stops_generate(user, text, words):
    box, before = user.zones.form.types.rows[0].limits["total_max_size"], user.map
    user.type(box, text)
    user.type(user.zones.form.occupied, "12,5%")
    assert (box.text(), box.property("wrong"), user.zones.document.form.max_occupied) == (text, True, 12.5)
    user.generate()
    assert words in user.dialog_text()
    assert user.map is before
    user.press("OK")
    user.act("defaults")
    assert (box.text(), user.map.settings) == ("800", MapSettings())


def test_a_token_count_that_cannot_be_read_stops_the_deal(player):
    player.type(player.tokens.form.tokens.boxes["mansions"], "2,5")
    player.click(player.tokens.form.limits["FL"])
    player.generate()
    assert "Number of mansions is “2,5”" in player.dialog_text()
    player.press("OK")
    player.type(player.tokens.form.tokens.boxes["mansions"], "2", enter=True)
    assert player.dealt.settings.tokens["mansions"] == 2


def test_a_typed_or_pasted_seed_is_trimmed(user):
    user.generate("  old town ")
    assert user.map.seed == "old town"
    QApplication.clipboard().setText("\u00a0bay\r\n")
    user.zones.seed.text.selectAll()
    user.zones.seed.text.paste()
    user.generate()
    assert user.map.seed == "bay"


@pytest.mark.parametrize(("seed", "shown"), [(" bay ", "“·bay·”"), ("", "(empty)")])
def test_a_seed_from_a_code_keeps_its_spaces_and_shows_them(user, seed, shown):
    user.act("enter_code")
    user.answer(map_code(generate_map(seed=seed)))
    user.click(user.zones.seed.keep)
    user.generate()
    assert user.map.seed == seed
    assert shown in user.zones.seed.text.text()
    assert shown in user.zones.canvas.origin.text()


def test_a_profile_is_not_saved_with_a_difference_that_cannot_be_read(player, folders):
    player.act("profiles")
    player.type(player.dialog.fields.difference, "2,5")
    player.press("Save")
    assert "“2,5”" in player.dialog_text()
    assert list(folders.profiles.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("text", ["3.000", "2,5", "12x"])
def test_the_start_of_a_number_that_cannot_be_read_is_not_kept(launch, text):
    user = launch()
    user.type(user.zones.form.types.rows[0].limits["total_max_size"], text)
    user.act("tokens_tab")
    user.type(user.tokens.form.tokens.boxes["mansions"], 15)
    user.type(user.tokens.form.tokens.boxes["mansions"], f"{text}x")
    assert user.tokens.form.tokens.boxes["mansions"].text() == f"{text}x"
    user.window.force_close()
    again = launch()
    assert again.zones.form.types.rows[0].limits["total_max_size"].text() == "800"
    assert again.tokens.form.tokens.boxes["mansions"].text() == "15"


def test_the_list_of_a_narrow_box_shows_its_entries_whole(qtbot):
    words = "New Commercial quarter by the river zone"
    qtbot.addWidget(box := combo_box("Zone", "", [(words, None)] * 30))
    box.show()
    box.showPopup()
    assert box.view().viewport().width() > box.fontMetrics().horizontalAdvance(words) > box.width()
    box.hidePopup()


def test_a_swatch_keeps_its_colour_in_a_selected_row(qapp):
    image = colour_icon("#f39635").pixmap(54, QIcon.Mode.Selected).toImage()
    assert image.pixelColor(image.rect().center()).name() == "#f39635"
