import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine import MapSettings, generate_map, read_map, write_map
from engine.zones.settings import scaled_to
from tests.app.driver import LEFT
from tests.app.pixels import pixels_of


def centre_of(user, zone_id):
    return user.point_of(user.zones.canvas.art.centres[zone_id])


def test_it_opens_with_a_map_and_each_generate_has_a_new_seed(user):
    first = user.map
    assert first == generate_map(seed=user.zones.seed.text.text())
    assert first.seed in user.zones.canvas.origin.text()
    user.generate()
    assert user.map.seed != first.seed
    assert "% full" in user.zones.canvas.summary.text()


def test_every_used_plot_shows_its_id_at_least_6_pixels_tall(user):
    user.generate("digits")
    view = user.zones.canvas.view
    for _ in ("the land", "the whole map"):
        picture, cell = pixels_of(view.viewport().grab().toImage()), int(view.cell)
        for row, column in np.argwhere(user.map.grid):
            corner = view.mapFromScene(float(column), float(row))
            # Inside the borders, which take the first row and column and may take the last.
            inside = picture[
                corner.y() + 1 : corner.y() + cell - (cell >= 12), corner.x() + 1 : corner.x() + cell - (cell >= 12)
            ]
            colour = QColor(user.zones.canvas.art.colour_of(user.map.grid[row, column]))
            is_ink = (inside >> 8 & 0xFF) < colour.green() * 0.8
            assert is_ink.any(axis=1).sum() >= 6
            assert (inside == colour.rgb() & 0xFFFFFF).any()
        user.act("fit")


def test_zoom_pan_fit_and_hover(user):
    user.generate("view")
    view, point = user.zones.canvas.view, centre_of(user, 1)
    cell = view.cell
    user.scroll(view.viewport(), (0, 360), at=point)
    assert view.cell > 1.5 * cell
    assert (centre_of(user, 1) - point).manhattanLength() <= 4
    point = centre_of(user, 1)
    user.drag_on_map(QPoint(200, 200), QPoint(240, 170))
    assert centre_of(user, 1) - point == QPoint(40, -30)
    user.act("fit")
    QTest.mouseMove(view.viewport(), centre_of(user, 1))
    assert view.cell == cell
    assert user.window.statusBar().currentMessage().startswith(f"Zone 1: {user.map.names[1]} (Nature)")


def test_impossible_settings_are_marked_as_they_are_typed(user):
    form, before = user.zones.form, user.map
    limits = form.types.rows[0].limits
    user.type(limits["min_zones"], 9)
    assert [box.property("wrong") for box in limits.values()] == [True, True, False, False]
    user.generate()
    assert "Min zones (9) is above Max zones (8)" in user.dialog_text()
    assert user.map is before
    user.press("OK")
    user.type(limits["min_zones"], 2)
    assert form.problems.isHidden()
    user.type(form.size_box, 5000)
    assert form.size_box.property("wrong")
    assert "1 to 2,048" in form.problems.message.text()


def test_live_update_and_scaling_keep_the_seed(user):
    seed = user.map.seed
    user.click(user.zones.form.live)
    user.type(user.zones.form.size_box, 128)
    user.press("Scale them to 128", user.zones.form)
    user.wait(lambda: user.map.settings == scaled_to(MapSettings(), 128))
    assert user.map.seed == seed


def test_presets_fill_the_form_and_the_users_own_are_kept(launch):
    user = launch()
    user.choose(user.zones.form.presets.box, "Harbour town")
    assert "Sea" in user.map.type_totals()
    user.type(user.zones.form.occupied, "12,5")
    user.pick(user.zones.form.presets.more.menu(), "Save as")
    user.answer("<b>mine</b>")
    other = launch()
    other.choose(other.zones.form.presets.box, "<b>mine</b>")
    assert (other.map.settings.max_occupied, len(other.map.settings.types)) == (12.5, 6)


def test_types_are_added_renamed_recoloured_and_removed(user):
    types, grid = user.zones.form.types, user.map.grid
    user.type(types.rows[1].name, "]]>")
    user.click(types.rows[1].colour_button)
    user.dialog.setCurrentColor(QColor("#102030"))
    user.dialog.accept()
    user.press("Use them on this map too", user.zones.form)
    assert user.map.types_by_name()["]]>"].colour == "#102030"
    assert (user.map.grid == grid).all()
    user.click(types.add_button)
    user.click(types.rows[0].remove_button)
    user.generate()
    assert list(dict.fromkeys(user.map.type_names().values())) == ["]]>", "Commercial", "Water"]


def test_a_type_added_in_place_of_another_does_not_relabel_the_map(user):
    user.choose(user.zones.form.presets.box, "Harbour town")
    types, before = user.zones.form.types, user.map
    user.click(types.rows[-1].remove_button)
    user.click(types.add_button)
    user.type(types.rows[-1].name, "Docks", enter=True)
    assert user.map is before


def test_locked_zones_outlive_generate_and_bind_the_form(user):
    user.generate("lock")
    first = user.map
    user.lock(1)
    user.click_cell(user.zones.zones_page.content.table, 2, on_tick=True)
    assert user.map.locked == {1, 3}
    user.generate("other")
    assert (np.isin(user.map.grid, [1, 3]) == np.isin(first.grid, [1, 3])).all()
    assert (user.map.grid != first.grid).any()
    user.act("copy_code")
    assert "no code could bring it back" in user.dialog_text()
    user.press("Cancel")
    user.type(box := user.zones.form.types.rows[0].limits["zone_max_size"], 2)
    assert box.property("wrong")
    user.act("unlock_all")
    assert not box.property("wrong")


def test_the_zones_table_and_the_picture_follow_each_other(user):
    user.generate("link")
    QTest.mouseClick(user.zones.canvas.view.viewport(), LEFT, pos=centre_of(user, 4))
    assert user.zones.zones_page.content.table.selected_keys() == [4]
    user.click_cell(user.zones.zones_page.content.table, 0, 1)
    assert user.zones.canvas.view.selected == {1}
    user.pick(user.zones.zones_page.content.type_button.menu(), "Commercial")
    assert user.map.zones[0].type == "Commercial"
    assert "may pass the limits" in user.window.statusBar().currentMessage()
    assert "above Total max size" in user.zones.canvas.origin.toolTip()
    user.erase(1)
    assert "limits" not in user.window.statusBar().currentMessage()


def test_painting_erasing_and_pinholes_can_all_be_undone_and_redone(user):
    user.generate("riverbend")
    tools, steps = user.zones.canvas.tools, [user.map]
    x, y = user.zones.canvas.art.centres[1]
    user.click(tools.buttons["brush"])
    user.choose(tools.zone, "New Commercial zone")
    start = user.point_of((x - 2, y))
    user.drag_on_map(start, user.point_of((x + 2, y)))
    assert not user.zones.canvas.warning.isVisible()
    assert user.point_of((x - 2, y)) == start
    steps.append(user.map)
    assert user.map.grid[y, x - 2 : x + 3].tolist() == [len(steps[0].zones) + 1] * 5
    user.click(tools.buttons["eraser"])
    user.drag_on_map(*[user.point_of((x, y))] * 2)
    steps.append(user.map)
    assert user.map.grid[y, x] == 0
    assert "Edited by hand" in user.zones.canvas.origin.text()
    user.act("pinholes")
    steps.append(user.map)
    assert user.map.grid[y, x]
    for action, expected in (("back", steps[-2::-1]), ("forward", steps[1:])):
        for zone_map in expected:
            user.act(action)
            assert user.map is zone_map


def test_the_map_can_be_edited_by_keyboard(user):
    user.choose(user.zones.form.presets.box, "Edge to edge")
    before = user.map.used_plots
    user.click(user.zones.canvas.tools.buttons["eraser"])
    for key in (Qt.Key.Key_Left, Qt.Key.Key_Space, Qt.Key.Key_Down, Qt.Key.Key_Space):
        QTest.keyClick(user.zones.canvas.view, key)
    user.settle()
    assert user.map.used_plots == before - 2


def test_the_replay_runs_from_the_germs_to_the_map(user):
    user.act("replay")
    slider, view = user.zones.canvas.replay.slider, user.zones.canvas.view
    QTest.keyClick(slider, Qt.Key.Key_Home)
    assert np.count_nonzero(view.replay_frame.grid) == len(user.map.zones)
    QTest.keyClick(slider, Qt.Key.Key_End)
    assert (view.replay_frame.grid == user.map.grid).all()


def test_a_code_brings_the_map_back_and_a_typo_is_told(user):
    user.choose(user.zones.form.presets.box, "Archipelago")
    wanted = user.map
    user.act("copy_code")
    user.act("defaults")
    user.act("enter_code")
    user.answer(QApplication.clipboard().text()[:-2])
    assert "mistyped" in user.dialog_text()
    user.answer(QApplication.clipboard().text())
    assert user.map == wanted
    assert user.zones.form.settings() == wanted.settings


@pytest.mark.parametrize("name", ["map.groundplan", "map.JSON"])
def test_a_map_file_opens_by_drop_and_by_menu(user, tmp_path, name):
    write_map(generate_map(seed="file"), tmp_path / name)
    user.drop(tmp_path / name)
    assert user.map == generate_map(seed="file")
    user.generate()
    user.act("open")
    user.give_file(tmp_path / name)
    user.export("Map file")
    user.give_file(tmp_path / "again v1.2")
    assert read_map(tmp_path / "again v1.2.groundplan") == generate_map(seed="file")


def test_a_long_job_shows_progress_and_can_be_cancelled(user):
    before = user.map
    user.zones.document.edit_form(scaled_to(MapSettings(), 2048))
    user.zones.form.generate_button.click()
    user.wait(user.window.job_status.isVisible)
    user.click(user.window.job_status.cancel_button)
    assert user.map is before
    assert user.window.job_status.isHidden()


def test_a_remembered_huge_form_still_opens_with_a_map(launch):
    first = launch()
    first.zones.document.edit_form(scaled_to(MapSettings(), 2048))
    first.window.close()
    (first.window.services.session_folder.folder / "map.draft").unlink()
    second = launch()
    assert (second.map.settings.size, second.zones.form.settings().size) == (64, 2048)


def test_too_large_a_png_and_too_many_pages_are_refused_beforehand(user, tmp_path):
    user.generate("pages")
    user.export("Picture")
    user.choose(user.control("Size"), "Pixels a plot")
    user.type(user.control("Pixels a plot"), 300)
    assert "largest that works for this map is 256" in user.dialog_text()
    user.type(user.control("Pixels a plot"), 5, enter=True)
    user.give_file(tmp_path / "map.png")
    assert pixels_of(tmp_path / "map.png").shape == (320, 320)
    user.act("print")
    assert user.dialog.description.text() == "1 page"
    user.choose(user.control("Scale"), "Tile: 1 inch plots")
    assert 20 < int(user.dialog.description.text().split()[-1]) < 70
    user.press("Save PDF")
    user.give_file(tmp_path / "map.pdf")
    assert (tmp_path / "map.pdf").read_bytes().startswith(b"%PDF")


def test_the_form_scrolls_to_a_type_that_is_added(launch):
    user = launch(size=(1280, 730))
    types = user.zones.form.types
    for _ in range(5):
        user.click(types.add_button)
        user.settle()
        for widget in (*types.rows[-1].limits.values(), types.add_button):
            assert widget.visibleRegion().boundingRect() == widget.rect()
