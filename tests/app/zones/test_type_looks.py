"""A type keeps its look when it is renamed, and a new one gets a guess from its name."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

from engine.zones.looks import look_of


def looks(user):
    return [look_of(kind) for kind in user.zones.document.form.types]


@pytest.mark.slow
@pytest.mark.parametrize("is_live", [False, True])
def test_a_city_with_german_types_is_the_same_city(user, is_live):
    user.choose(user.zones.form.presets.box, "Dense city")
    user.generate("stadt")
    before, names = user.map, ["Wald", "Altstadt", "Markt"]
    user.zones.document.set_live(is_live)
    for row, name in zip(user.zones.form.types.rows, names, strict=True):
        user.type(row.name, name)
    if not is_live:
        user.generate()
    user.wait(lambda: list(user.map.types_by_name()) == names)
    assert looks(user) == ["woods", "houses", "market"]
    assert (user.map.zone_looks(), user.map.names) == (before.zone_looks(), before.names)
    assert np.array_equal(user.map.grid, before.grid)


def test_a_name_that_suits_the_look_chooses_none_and_one_undo_takes_a_name_back(user):
    row, before = user.zones.form.types.rows[0], user.zones.document.form
    user.type(row.name, "Forest")
    assert user.zones.document.form.types[0].look == ""
    user.type(row.name, "Lake")
    assert row.look.box.currentText() == "Woods"
    user.act("back")
    assert user.zones.document.form == before


def test_a_new_type_gets_a_guess_from_its_first_name_only(user):
    types = user.zones.form.types
    user.click(types.add_button)
    user.type(types.rows[-1].name, "Farms", enter=True)
    assert looks(user)[-1] == "fields"
    user.type(types.rows[-1].name, "Felder")
    assert looks(user)[-1] == "fields"


def test_a_new_types_colour_follows_its_first_name_unless_one_was_chosen(user):
    types = user.zones.form.types
    for chosen in (None, QColor("#123456")):
        user.click(types.add_button)
        if chosen:
            types.rows[-1]._recolour(chosen)
        user.type(types.rows[-1].name, "Marsh" if chosen else "Desert", enter=True)
    user.type(types.rows[-2].name, "Lake")
    assert [each.colour for each in user.zones.document.form.types[-2:]] == ["#f3d9a0", "#123456"]


def test_a_new_type_that_was_grown_keeps_the_look_that_it_had(user):
    types = user.zones.form.types
    user.click(types.add_button)
    user.zones.form.generate_button.setFocus()
    user.generate()
    user.type(types.rows[-1].name, "Wasser")
    assert looks(user)[-1] == "water"


def test_a_guess_can_be_asked_for_again(user):
    row = user.zones.form.types.rows[0]
    user.click(user.zones.form.more_button)
    user.type(row.name, "Lake")
    user.choose(row.look.box, "From its name (water)")
    user.type(row.name, "See")
    assert looks(user)[0] == "water"


def test_a_type_with_a_locked_zone_can_be_renamed_and_keeps_the_lock(user):
    form = user.zones.form
    user.lock(1)
    plots = user.map.grid == 1
    for row, name in zip(form.types.rows, ["Wald", "Altstadt", "Markt"], strict=True):
        user.type(row.name, name)
    assert "gone" not in form.problems.message.text()
    user.press("Rename it on this map too", form)
    assert not form.problems.isVisible()
    user.generate("another")
    assert (user.map.seed, user.map.locked, user.map.zones[0].type) == ("another", {1}, "Wald")
    assert np.array_equal(user.map.grid == 1, plots)
    assert looks(user) == ["woods", "houses", "market"]


def test_another_type_in_the_place_of_a_locked_one_is_no_new_name(user):
    user.lock(1)
    user.choose(user.zones.form.presets.box, "Four-player board")
    assert "Rename" not in user.zones.form.problems.button.text()
