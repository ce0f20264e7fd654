import gc
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractSpinBox

from app.services import history
from app.zones.document.snapshot import Snapshot
from engine import MapSettings, generate_map, write_map


def test_an_edit_that_was_undone_and_replaced_never_comes_back(user):
    opening = user.map
    user.generate("undo")
    grown = user.map
    user.erase(1)
    user.act("back")
    user.erase(3)
    user.act("back")
    assert user.map is grown
    user.act("back")
    assert user.map is opening


def test_maps_that_were_undone_stay_reachable(user):
    for seed in "abc":
        user.generate(seed)
    user.act("back")
    user.act("back")
    user.erase(1)
    seeds = []
    for _ in range(3):
        user.act("back")
        seeds.append(user.map.seed)
    assert seeds == ["a", "c", "b"]


def test_undo_brings_back_a_removed_type_and_takes_typing_as_one_step(user):
    form = user.zones.form
    user.type(form.types.rows[1].limits["zone_max_size"], 123)
    typed = form.settings()
    user.click(form.types.rows[1].remove_button)
    user.act("back")
    assert form.settings() == typed
    user.act("back")
    assert form.settings() == MapSettings()
    user.act("forward")
    assert form.settings() == typed


def test_the_undo_key_works_from_inside_a_field(user):
    user.window.activateWindow()
    user.wait(user.window.isActiveWindow)
    before = user.map
    user.type(user.zones.form.occupied, 55, enter=True)
    QTest.keyClick(user.window.windowHandle(), Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    user.settle()
    assert user.map is before


def test_one_undo_takes_back_a_preset_with_its_map(user):
    user.click(user.zones.form.types.add_button)
    before = user.map, user.zones.form.settings()
    user.choose(user.zones.form.presets.box, "Dense city")
    user.act("back")
    assert (user.map, user.zones.form.settings()) == before


def test_undo_brings_back_the_form_that_a_loaded_map_replaced(user, tmp_path):
    write_map(generate_map(MapSettings(20)), tmp_path / "m.groundplan")
    user.click(user.zones.form.types.add_button)
    with_water = user.zones.form.settings()
    user.drop(tmp_path / "m.groundplan")
    assert user.zones.form.settings() == MapSettings(20)
    user.act("back")
    assert user.zones.form.settings() == with_water


@pytest.mark.slow
def test_edited_maps_that_leave_the_history_leave_the_memory(user, monkeypatch):
    cap = 5 * user.zones.document.result.size_in_bytes
    monkeypatch.setattr(history, "MAX_BYTES", cap)
    for number in range(12):
        user.generate(f"memory {number}")
        user.erase(1)
    assert len(user.drafts()) == 12
    gc.collect()
    alive = [each for each in gc.get_objects() if type(each) is Snapshot and each.seed.startswith("memory")]
    assert 0 < sum(each.size_in_bytes for each in alive) <= cap


def test_saving_an_unchanged_map_adds_nothing_even_in_quick_succession(user):
    for _ in range(3):
        user.zones.form.save_button.click()
    user.settle()
    user.act("save")
    assert user.saved() == {1: user.map}


def test_save_updates_an_edited_map_and_undo_reaches_the_state_before(user):
    user.act("save")
    grown, thumbnails = user.map, user.zones.document.library.store.thumbnails
    before = thumbnails([1])
    user.lock(3)
    user.erase(1)
    assert "Differs from saved map 1" in user.zones.canvas.origin.text()
    user.act("save")
    assert user.saved() == {1: user.map}
    assert thumbnails([1]) != before
    user.act("back")
    user.act("back")
    assert user.map is grown
    assert "Differs from saved map 1" in user.zones.canvas.origin.text()


def test_save_as_new_keeps_both(user):
    user.act("save")
    grown = user.map
    user.erase(1)
    user.press("Save as new", user.zones.form)
    assert user.saved() == {1: grown, 2: user.map}
    assert user.zones.form.save_new_button.isHidden()


def test_a_map_grown_around_the_locks_of_a_saved_one_gets_a_new_id(user):
    user.lock(1)
    user.act("save")
    locked = user.map
    user.generate()
    user.act("save")
    assert user.saved() == {1: locked, 2: user.map}


@pytest.mark.slow
def test_two_windows_that_update_one_saved_map_keep_both(launch):
    first = launch()
    first.act("save")
    second = launch()
    second.click_cell(second.zones.library.list, 0)
    first.erase(1)
    second.erase(3)
    first.act("save")
    second.act("save")
    assert second.saved() == {1: first.map, 2: second.map}


def test_renaming_a_type_for_the_next_map_leaves_the_map_on_screen(user):
    user.choose(user.zones.form.presets.box, "Dense city")
    town, name = user.map, user.zones.form.types.rows[0].name
    user.type(name, "Red", enter=True)
    name.clearFocus()
    user.settle()
    assert user.map is town
    user.generate()
    assert "Red" in user.map.type_totals()


def test_with_live_update_a_new_name_keeps_the_edits(user):
    user.erase(1)
    grid = user.map.grid
    user.click(user.zones.form.live)
    user.type(user.zones.form.types.rows[0].name, "Woods")
    user.wait(lambda: "Woods" in user.map.type_totals())
    assert (user.map.grid == grid).all()


def test_the_brush_leaves_a_locked_zone_and_says_so(user):
    user.lock(1)
    locked = user.map
    user.erase(1)
    assert user.map is locked
    assert "Locked zones are safe" in user.window.statusBar().currentMessage()


def test_a_type_that_was_just_added_can_be_painted_with(user):
    user.click(user.zones.form.types.add_button)
    tools, (column, row) = user.zones.canvas.tools, user.zones.canvas.art.centres[1]
    user.click(tools.buttons["brush"])
    user.choose(tools.zone, "New Water zone")
    user.drag_on_map(*[user.point_of((column, row))] * 2)
    assert user.map.type_names()[user.map.grid[row, column]] == "Water"
    user.act("save")
    assert user.saved() == {1: user.map}


def test_locked_zones_past_a_limit_are_told_once_with_a_button_that_raises_it(user):
    user.generate("limits")
    largest = max(user.map.zones, key=lambda zone: zone.plots)
    user.lock(largest.id)
    user.pick(user.zones.zones_page.content.type_button.menu(), "Commercial")
    user.generate("next")
    assert user.zones.form.problems.message.text().count("above") == 1
    assert (user.dialogs(), user.zones.canvas.warning.isVisible()) == ([], False)
    user.press("Raise the limit", user.zones.form)
    assert user.zones.form.settings().types[2].zone_max_size == largest.plots
    user.generate()
    assert (user.map.seed, user.map.locked) == ("next", {largest.id})


def test_each_further_limit_that_locked_zones_pass_is_counted_and_marked(user):
    user.generate("limits")
    user.lock(max(user.map.zones, key=lambda zone: zone.plots).id)
    form = user.zones.document.form
    user.zones.document.edit_form(
        replace(form, types=tuple(replace(kind, zone_max_size=9, total_max_size=99) for kind in form.types))
    )
    assert "1 more limit, marked in red" in user.zones.form.problems.message.text()
    assert sum(bool(box.property("wrong")) for box in user.zones.form.findChildren(QAbstractSpinBox)) == 2


def test_undo_reaches_what_save_replaced_even_after_a_restart(launch):
    first = launch()
    first.act("save")
    saved = first.map
    first.erase(1)
    first.window.close()
    second = launch()
    second.act("save")
    second.act("back")
    assert second.map == saved


def test_save_stays_put_when_save_as_new_comes_and_goes(user):
    user.act("save")
    place = user.zones.form.save_button.geometry()
    user.erase(1)
    assert (user.zones.form.save_new_button.isVisible(), user.zones.form.save_button.geometry()) == (True, place)


def test_the_brush_keeps_its_type_when_its_new_zone_is_undone(user):
    tools = user.zones.canvas.tools
    user.click(tools.buttons["brush"])
    user.choose(tools.zone, "New Urban zone")
    user.drag_on_map(*[user.point_of(user.zones.canvas.art.centres[1])] * 2)
    user.act("back")
    assert tools.zone.currentText() == "New Urban zone"


def test_showing_the_map_another_way_keeps_redo(user):
    user.erase(1)
    user.erase(2)
    edited = user.map
    user.act("back")
    user.act("back")
    user.click(user.zones.canvas.styles.buttons["districts"])
    user.act("forward")
    user.act("forward")
    assert user.map is edited


def test_a_saved_map_in_another_style_is_not_called_changed_and_save_stores_the_style(user):
    canvas = user.zones.canvas
    user.act("save")
    user.click(canvas.styles.buttons["districts"])
    assert canvas.origin.text().endswith("Saved with the ID 1, shown another way")
    user.act("save")
    assert (user.saved()[1].drawing.style, canvas.origin.text().endswith("ID 1")) == ("districts", True)
    user.erase(1)
    user.click(canvas.styles.buttons["plots"])
    assert "Differs from saved map 1" in canvas.origin.text()
