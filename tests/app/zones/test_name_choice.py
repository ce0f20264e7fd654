from importlib.resources import files

import pytest
from PySide6.QtGui import QDesktopServices, QRawFont

from app.zones.canvas.item_editor import ItemEditor
from app.zones.document.items import kind_in_words
from engine.files.folders import user_folders
from engine.zones.naming.sets import BUILT_IN_SETS, copy_for_editing
from tests.app.zones.helpers import draw


def shown(styles):
    return [each.accessibleName() for each in (styles.era, styles.names, styles.wall, styles.river) if each.isVisible()]


def activate(user, box, text):
    """For an entry that does not stay chosen."""
    box.showPopup()
    box.hidePopup()
    box.setCurrentIndex(box.findText(text))
    box.activated.emit(box.currentIndex())
    user.settle()


@pytest.mark.slow
@pytest.mark.parametrize("names", ["Spanish names"])
def test_a_modern_district_with_spanish_names_takes_two_choices_and_undoes(user, names):
    styles = user.zones.canvas.styles
    assert shown(styles) == []
    user.choose(user.zones.form.presets.box, "Hamlet")
    assert shown(styles) == ["Era", "Names", "Wall", "River"]
    user.choose(styles.era, "Modern")
    assert shown(styles) == ["Era", "Names", "River"]
    assert not user.zones.canvas.tools.buttons["wall"].isVisible()
    assert (styles.names.currentText(), styles.theme.currentText()) == ("Modern names", "Daylight")
    modern = user.map
    user.choose(styles.names, names)
    assert (user.map.town.is_modern, user.map.drawing.name_set) == (True, "spanish")
    assert not set(user.map.names.values()) & set(modern.names.values())
    user.act("back")
    assert (user.map is modern, styles.names.currentText()) == (True, "Modern names")


@pytest.mark.slow
def test_a_set_of_ones_own_is_copied_edited_and_chosen(user, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    styles, path = user.zones.canvas.styles, user_folders().names / "My English.txt"
    draw(user, "districts")
    assert shown(styles) == ["Names"]
    activate(user, styles.names, "Make your own…")
    assert ("“My English.txt” is a copy" in user.dialog_text(), path.exists()) == (True, True)
    user.dialog.reject()
    path.write_text("[title]\n{twon}")
    activate(user, styles.names, "My English names")
    assert "My English.txt, line 2: There is no word list “twon”." in user.dialog_text()
    assert styles.names.currentText() == "English names"
    user.dialog.reject()
    path.write_text("[title]\nMine")
    user.choose(styles.names, "My English names")
    assert user.map.title == "Mine"
    path.write_text("[title]\nEdited")
    activate(user, styles.names, "My English names")
    assert user.map.title == "Edited"
    user.act("back")
    path.write_text("[")
    user.generate()
    assert styles.names.currentText() == "My English (faulty)"
    user.act("back")
    path.unlink()
    activate(user, styles.names, "My English (missing)")
    assert ("There is no name set “my english”." in user.dialog_text(), user.map.title) == (True, "Mine")


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1280, 700), (960, 540)], ids=str)
def test_the_row_fits_without_widening_the_window(launch, size):
    user = launch(size=size)
    user.choose(user.zones.form.presets.box, "Hamlet")
    styles = user.zones.canvas.styles
    controls = (styles.theme, styles.era, styles.names, styles.wall, styles.river, styles.extras_button)
    assert user.window.size().toTuple() == size
    assert [each.accessibleName() for each in controls if each.width() < each.sizeHint().width()] == []
    for style in ("town", "realm"):
        user.click(styles.buttons[style])
        marker = styles.marker_button
        assert marker.isVisible() and marker.width() >= marker.sizeHint().width()
        assert styles.options.rect().contains(marker.geometry())
        assert user.window.size().toTuple() == size


def test_the_maps_fonts_have_every_letter_of_our_sets(qapp):
    text = "".join(copy_for_editing(key).read_text(encoding="utf-8") for key in BUILT_IN_SETS)
    fonts = [QRawFont(file.read_bytes(), 12) for file in files("resources").joinpath("fonts").iterdir()]
    letters = set(text + text.upper()) - {"\n"}
    assert len(fonts) >= 2
    assert [
        (font.familyName(), char) for font in fonts for char in letters if not font.supportsCharacter(ord(char))
    ] == []


@pytest.mark.slow
def test_a_modern_town_has_bars_and_churches(user):
    user.choose(user.zones.form.presets.box, "Modern city")
    user.zones.side.setCurrentWidget(user.zones.zones_page)
    bar = ("place", next(key for key, place in user.map.places.items() if place.use == "inn"))
    user.zones.document.select_item(bar)
    user.settle()
    panel = user.zones.zones_page.content
    kinds = {cell for row in panel.table.rows.rows for cell in row if isinstance(cell, str)}
    assert kinds & {"Bar", "Church", "Inn", "Temple"} == {"Bar", "Church"}
    assert kind_in_words(user.map, bar) == user.window.findChild(ItemEditor).use.currentText() == "Bar"
