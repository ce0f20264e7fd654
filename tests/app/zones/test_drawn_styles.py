import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QFontInfo
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.zones.document.text_fields import Typing, name_field, note_field
from app.zones.pictures.dots import in_dots
from app.zones.pictures.scene_font import measure, scene_font
from engine.zones.appearance import Drawing
from engine.zones.drawing.themes import theme_named
from engine.zones.editing import annotate
from tests.app.driver import LEFT
from tests.app.zones.helpers import SEA, SELECTED, draw, seen, sharp


def label(view, subject):
    return next(text for text in view.picture.scene.texts if text.subject == subject)


def type_in_place(user, text, key=Qt.Key.Key_Return):
    editor = user.zones.canvas.labels.editor
    assert editor.isVisible()
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, key)
    user.settle()


def drag(user, start, by):
    viewport = user.zones.canvas.view.viewport()
    QTest.mousePress(viewport, LEFT, pos=start)
    QTest.mouseMove(viewport, start + by)
    QTest.mouseRelease(viewport, LEFT, pos=start + by)
    user.settle()


@pytest.mark.slow
def test_a_first_start_shows_plots_and_one_click_draws_the_town(user):
    styles, plots = user.zones.canvas.styles, user.map.grid
    assert (styles.buttons["plots"].isChecked(), styles.options.isVisible()) == (True, False)
    view = draw(user)
    assert seen(view).pixelColor(2, 2).name() == SEA
    assert (user.map.grid is plots, user.map.edited, styles.options.isVisible()) == (True, False, True)
    user.generate()
    assert view.picture.scene.town_view.town.seed == user.map.seed
    user.act("back")
    user.act("back")
    assert (view.picture.scene, styles.buttons["plots"].isChecked()) == (None, True)


@pytest.mark.slow
def test_each_choice_of_the_strip_changes_the_picture_and_is_remembered(launch):
    user = launch()
    styles, view = user.zones.canvas.styles, draw(user)
    for choose in (
        lambda: user.pick(styles.extras_button.menu(), "Empty plots as countryside"),
        lambda: user.click(styles.wall),
        lambda: user.click(styles.river),
        lambda: user.pick(styles.extras_button.menu(), "Scale in feet"),
        lambda: user.choose(styles.theme, "Ink"),
        lambda: user.pick(styles.extras_button.menu(), "Compass"),
    ):
        before = seen(view)
        choose()
        sharp(user)
        assert seen(view) != before
    user.window.close()
    assert launch().map.drawing == Drawing(
        "town", "ink", "countryside", has_wall=True, has_river=True, in_feet=True, extras=Drawing().extras - {"compass"}
    )


@pytest.mark.slow
@pytest.mark.parametrize("style", ["districts", "town", "realm"])
def test_selecting_locking_painting_and_undo_work_in_a_drawn_style(user, style):
    user.generate("riverbend")
    view = draw(user, style)
    plain = seen(view)
    QTest.mouseClick(view.viewport(), LEFT, pos=view.mapFromScene(*label(view, ("zone", 4)).middle))
    assert user.zones.document.selection == {4}
    sharp(user)
    assert seen(view) != plain
    user.act("lock")
    assert user.map.locked == {4}
    user.act("back")
    user.zones.document.select(frozenset())
    user.click(user.zones.canvas.tools.buttons["eraser"])
    user.choose(user.zones.canvas.tools.brush, "3 wide")
    column, row = user.zones.canvas.art.centres[6]
    before = seen(view)
    user.drag_on_map(user.point_of((column - 4, row)), user.point_of((column + 4, row)))
    assert user.map.grid[row, column] == 0
    sharp(user)
    assert seen(view).pixelColor(user.point_of((column + 2, row))) != before.pixelColor(
        user.point_of((column + 2, row))
    )
    user.act("back")
    assert user.map.grid[row, column] == 6


@pytest.mark.slow
def test_a_label_is_dragged_renamed_in_place_and_put_back(user):
    view = draw(user)
    home = label(view, ("zone", 1)).middle
    drag(user, start := view.mapFromScene(*home), QPoint(30, 20))
    spot = view.mapFromScene(*label(view, ("zone", 1)).middle)
    assert (spot - start - QPoint(30, 20)).manhattanLength() <= 2
    QTest.mouseDClick(view.viewport(), LEFT, pos=spot)
    type_in_place(user, "Not this", Qt.Key.Key_Escape)
    assert user.map.names[1] != "Not this"
    QTest.mouseDClick(view.viewport(), LEFT, pos=spot)
    type_in_place(user, "<b>Rats & Co")
    sharp(user)
    assert " ".join(label(view, ("zone", 1)).lines) == "<b>Rats & Co"
    QTest.mouseClick(view.viewport(), Qt.MouseButton.RightButton, pos=spot)
    user.pick(menu := QApplication.activePopupWidget(), "Put the label back")
    menu.close()
    assert user.map.writing.label_spots == {}


@pytest.mark.slow
def test_a_marker_is_placed_moved_made_public_and_removed(user):
    view = draw(user)
    user.click(user.zones.canvas.styles.marker_button)
    QTest.mouseClick(view.viewport(), LEFT, pos=(middle := view.viewport().rect().center()))
    type_in_place(user, "The Drowned Rat")
    sharp(user)
    assert label(view, ("marker", 0)).lines == ("The Drowned Rat",)
    drag(user, middle, QPoint(-25, 10))
    spot = view.mapFromScene(*user.map.writing.markers[0].spot)
    assert (spot - middle - QPoint(-25, 10)).manhattanLength() <= 2
    for now, choice in (("Secret", "Public"), ("Public", "Secret")):
        QTest.mouseClick(view.viewport(), Qt.MouseButton.RightButton, pos=spot)
        menu = QApplication.activePopupWidget()
        assert [action.text()[:6] for action in menu.actions() if action.isChecked()] == [now]
        user.pick(menu, choice)
        menu.close()
        assert user.map.writing.markers[0].is_secret == (choice == "Secret")
    QTest.mouseClick(view.viewport(), Qt.MouseButton.RightButton, pos=spot)
    user.pick(menu := QApplication.activePopupWidget(), "Remove marker")
    menu.close()
    assert user.map.writing.markers == ()


def test_a_name_that_is_still_being_typed_is_saved(user):
    draw(user)
    user.zones.canvas.labels.rename(("zone", 1), QPointF(99, 99))
    QTest.keyClicks(user.zones.canvas.labels.editor, "Half typed")
    user.act("save")
    assert (user.map.names[1], user.zones.document.is_saved) == ("Half typed", True)


def test_the_label_of_a_deleted_zone_is_inert_while_the_old_picture_still_shows(user, monkeypatch):
    view = draw(user, "districts")
    spot = view.mapFromScene(*label(view, ("zone", 1)).middle)
    monkeypatch.setattr(view.picture, "show_map", lambda *_, **__: None)
    user.zones.document.select([1])
    user.act("delete")
    QTest.mouseDClick(view.viewport(), LEFT, pos=spot)
    assert not user.zones.canvas.labels.editor.isVisible()


def cancel_the_drawing(user):
    """As Esc does. The result of a cancelled job never lands, even if it is ready."""

    def cancel():
        if [job.title for job in jobs.shown()] == ["Drawing the map"]:
            jobs.changed.disconnect(cancel)
            user.window.job_status.cancel()

    (jobs := user.window.jobs).changed.connect(cancel)


def test_escape_straight_after_a_change_leaves_the_town_drawn_and_up_to_date(user):
    view = draw(user)
    cancel_the_drawing(user)
    user.choose(user.zones.canvas.styles.theme, "Ink")
    user.settle()
    assert view.picture.scene.town_view
    assert view.picture.scene.town_view.theme == theme_named("ink")


def test_a_first_drawing_that_was_cancelled_is_offered_again(user):
    canvas = user.zones.canvas
    cancel_the_drawing(user)
    user.click(canvas.styles.buttons["districts"])
    assert canvas.view.picture.scene is None
    user.press("Draw it", canvas)
    assert canvas.view.picture.scene
    assert not canvas.cancelled_banner.isVisible()


def test_typing_a_note_draws_nothing_and_typing_a_name_draws_at_the_pause(user):
    picture = draw(user, "districts").picture
    Typing(user.zones.document, note_field(1)).type("Wolves")
    assert picture.is_sharp
    Typing(user.zones.document, name_field(1)).type("Mill")
    assert user.window.jobs.shown() == []
    sharp(user)
    assert label(user.zones.canvas.view, ("zone", 1)).lines == ("Mill",)


def test_zooming_sharpens_the_picture(user):
    view = draw(user)
    view.zoom(4)
    blurred = seen(view)
    assert not view.picture.is_sharp
    sharp(user)
    assert seen(view) != blurred


def test_the_bundled_font_is_used_and_other_scripts_have_a_width(qapp):
    assert [QFontInfo(scene_font(is_italic)).family()[:15] for is_italic in (False, True)] == ["IM FELL English"] * 2
    assert QFontInfo(scene_font(False, is_sans=True)).family()[:4] == "Lato"
    assert measure("Старый город", False) > 3


@pytest.mark.slow
@pytest.mark.parametrize("style", ["districts", "town"])
def test_a_selections_outline_passes_behind_labels(user, style, monkeypatch):
    def outline_pixels(box):
        part = view.mapFromScene(in_dots(box, 1)).boundingRect().adjusted(2, 2, -2, -2)
        image = seen(view).copy(part)
        return sum(image.pixelColor(x, y).name() == SELECTED for x in range(part.width()) for y in range(part.height()))

    user.generate("riverbend")
    view = draw(user, style)
    row, column = np.argwhere(user.map.grid == 4)[0].tolist()
    user.zones.document.apply("Moving the label", annotate.move_label, 1, (column + 0.5, row))
    user.settle()
    sharp(user)
    user.zones.document.select(frozenset([4]))
    sharp(user)
    box = label(view, ("zone", 1)).box
    behind = outline_pixels(box)
    monkeypatch.setattr(view.picture, "paint_labels", lambda _: None)
    assert behind < outline_pixels(box)


def test_the_whole_town_is_in_sight_after_districts(user):
    user.zones.document.set_drawing(Drawing("districts"))
    user.settle()
    user.zones.document.set_drawing(Drawing("town"))
    user.settle()
    view = user.zones.canvas.view
    assert view.viewport().rect().contains(view.mapFromScene(view.land).boundingRect())
