import pytest
from PySide6.QtWidgets import QStyleOptionViewItem

from engine.zones.editing.annotate import add_marker, set_note
from engine.zones.formats.presets import BUILT_IN_PRESETS
from tests.app.zones.helpers import HARBOUR


@pytest.fixture
def table(user):
    user.zones.document.seed.type_in("281140065")
    user.zones.document.use_preset(HARBOUR)
    user.zones.side.setCurrentWidget(user.zones.zones_page)
    user.settle()
    return user.zones.zones_page.content.table


def test_the_list_fits_its_width_and_shows_whole_names(user, table):
    assert table.horizontalHeader().length() == table.viewport().width()
    assert table.columnWidth(1) > max(map(table.fontMetrics().horizontalAdvance, user.map.names.values())) + 6


def test_only_a_zone_with_a_note_has_a_pencil(user, table):
    def has_pencil(row):
        table.itemDelegateForColumn(1).initStyleOption(option := QStyleOptionViewItem(), table.model().index(row, 1))
        return not option.icon.isNull()

    user.zones.document.edit(lambda old, _: set_note(old, 2, "Wolves"))
    user.settle()
    assert [row for row in range(len(user.map.zones)) if has_pencil(row)] == [1]


def test_a_zone_that_was_cut_back_is_not_said_to_have_stopped(user):
    user.generate("limits")
    user.zones.side.setCurrentWidget(user.zones.zones_page)
    zone = max(user.map.zones, key=lambda zone: zone.plots)
    user.zones.document.select({zone.id})
    assert user.zones.zones_page.content.hint.text().startswith("Stopped by: ")
    user.erase(zone.id)
    assert user.zones.zones_page.content.hint.text().startswith("It has room to grow\n")


def test_types_stay_whole_beside_a_scroll_bar(user):
    user.window.resize(1366, 500)
    user.zones.side.setCurrentWidget(user.zones.zones_page)
    user.zones.document.seed.type_in("2")
    user.zones.document.use_preset(BUILT_IN_PRESETS[0].settings)
    user.settle()
    table = user.zones.zones_page.content.table
    assert table.verticalScrollBar().isVisible()
    assert table.columnWidth(2) >= table.fontMetrics().horizontalAdvance("Commercial") + 10


@pytest.mark.slow
def test_another_map_is_listed_from_its_first_row(user, table):
    user.window.resize(1366, 500)
    user.settle()
    table.verticalScrollBar().setValue(1)
    assert table.verticalScrollBar().value() == 1
    user.generate("another")
    assert table.verticalScrollBar().value() == 0


@pytest.mark.slow
def test_the_eye_of_a_secret_stands_by_its_name_and_not_under_lock(user, table):
    def has_icon(column):
        option = QStyleOptionViewItem()
        table.itemDelegateForColumn(column).initStyleOption(option, table.model().index(0, column))
        return not option.icon.isNull()

    user.click(user.zones.canvas.styles.buttons["districts"])
    user.zones.document.apply("", add_marker, "Vault", (9, 9))
    user.settle()
    assert (has_icon(0), has_icon(1)) == (False, True)
