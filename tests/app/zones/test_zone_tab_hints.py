"""What the Zone map tab tells someone who has not read the manual."""

import re

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QDialog, QLabel, QScrollArea

from app.widgets.theme import apply_theme, theme_colour
from app.zones.saved import draft_caption
from tests.app.zones.helpers import draw, seen, sharp


def test_a_draft_is_listed_by_its_title(user):
    user.erase(1)
    user.zones.document.autosave_and_wait()
    (entry,) = user.zones.document.autosave.entries
    assert draft_caption(entry)[0] == user.map.title


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "preset", "after"),
    [
        ("town", "Four-player board", "plots"),
        ("districts", "Four-player board", "districts"),
        ("town", "Harbour town", "town"),
    ],
)
def test_a_board_preset_is_no_town_and_one_undo_goes_back(user, before, preset, after):
    draw(user, before)
    earlier = user.map, user.zones.document.form
    user.choose(user.zones.form.presets.box, preset)
    assert user.map.drawing.style == after
    user.act("back")
    assert (user.map, user.zones.document.form) == earlier


@pytest.mark.slow
def test_a_board_that_locks_held_back_is_no_town_unless_that_is_chosen_again(user):
    user.lock(1)
    draw(user, "town")
    user.choose(user.zones.form.presets.box, "Four-player board")
    user.act("unlock_all")
    user.generate()
    assert user.map.drawing.style == "plots"
    draw(user, "town")
    user.generate()
    assert user.map.drawing.style == "town"


def test_another_grid_asks_for_generate_until_it_is_grown_or_taken_back(user):
    status, box = user.window.statusBar(), user.zones.form.grid_box
    for answer in (lambda: user.choose(box, "Squares"), user.generate):
        user.choose(box, "Flat-top hexes")
        assert status.currentMessage().startswith("Press Generate")
        answer()
        assert status.currentMessage() == ""


@pytest.mark.slow
def test_the_show_menu_says_what_the_empty_plots_are_drawn_as(user):
    styles = user.zones.canvas.styles
    user.choose(user.zones.form.presets.box, "Harbour town")
    draw(user)
    sea = styles.surrounds["sea"]
    assert (styles.surrounds["countryside"].isChecked(), sea.isEnabled()) == (True, False)
    assert sea.text() == "Empty plots as sea (only for a town on an island)"
    user.click(styles.wall)
    user.choose(user.zones.form.presets.box, "Standard")
    sharp(user)
    assert (sea.text(), sea.isChecked(), sea.isEnabled()) == ("Empty plots as sea", True, True)


def test_in_dark_colours_a_town_has_no_bright_bars_beside_it(user):
    view = draw(user)
    apply_theme("dark")
    try:
        assert seen(view).pixelColor(1, 1) == theme_colour("card")
    finally:
        apply_theme("light")


def test_the_headings_of_the_limits_stay_in_sight_while_the_types_scroll(user):
    form = user.zones.form
    area, held = form.findChild(QScrollArea), form.types.sticky_headings
    user.choose(form.presets.box, "Harbour town")
    user.click(form.more_button)
    assert not held.isVisible()
    area.verticalScrollBar().setValue(area.verticalScrollBar().maximum())
    assert held.isVisible()
    assert held.mapTo(area.viewport(), QPoint()).y() == 0


def test_the_summary_is_as_soft_as_the_seed_only_under_a_drawn_map(user):
    def colour(words):
        return words.palette().color(words.foregroundRole())

    canvas = user.zones.canvas
    draw(user, "districts")
    assert colour(canvas.summary) == colour(canvas.origin)
    user.act("back")
    assert colour(canvas.summary) != colour(canvas.origin)


def test_the_summary_names_no_limit_and_a_click_says_which_to_raise(user):
    canvas = user.zones.canvas
    user.generate("plain")
    assert re.fullmatch(r"The map is \d+% full, with \d+ zones\.", canvas.summary.text())
    assert canvas.details_button.text() == "Why not more?"
    user.click(canvas.details_button)
    said = " ".join(each.text() for each in user.window.findChild(QDialog).findChildren(QLabel))
    assert "can have no more plots. For more, raise Total max size in the form." in said
