"""Names and tick boxes in the lists beside the board."""

import pytest
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from app.tokens.board import token_lists
from app.tokens.board.token_lists import JointList, TokenList, _NameOrCode
from app.tokens.document.snapshot import DealSnapshot
from app.tokens.pictures.layout import board_layout
from app.widgets.theme import apply_theme
from tests.app.tokens.games import game, scattered

NAME = "District of Columbia"


@pytest.fixture
def shown(qapp):
    apply_theme("light")
    dealt = scattered(game(count=1, types=1, name=lambda _: NAME), 1)
    return DealSnapshot(dealt, board_layout(dealt.settings.game), None)


def opened(qtbot, widget, shown, spare):
    """With so many pixels besides those of the name."""
    qtbot.addWidget(widget)
    widget.show_deal(shown)
    widget.resize(widget.fontMetrics().horizontalAdvance(NAME) + spare, 200)
    widget.show()
    qtbot.waitExposed(widget)
    return widget


def test_a_long_name_runs_on_up_to_its_count(qtbot, shown, monkeypatch):
    pieces, written, fit = opened(qtbot, TokenList(None, print), shown, 64), set(), _NameOrCode._fit_name

    def note(delegate, cell):
        fit(delegate, cell)
        written.add((cell.text, cell.font.stretch()))

    monkeypatch.setattr(_NameOrCode, "_fit_name", note)
    pieces.grab()
    assert written == {(NAME, pieces.font().stretch())}


def test_a_name_with_room_is_painted_plainly_and_looks_the_same(qtbot, shown, monkeypatch):
    pieces = opened(qtbot, TokenList(None, print), shown, 120)
    pieces.table.selectRow(0)
    with monkeypatch.context() as patch:
        patch.delattr(_NameOrCode, "_paint_long_row")
        plain = pieces.grab().toImage()
    monkeypatch.setattr(token_lists, "_TICKED_CELL_PADDING", 999)
    assert pieces.grab().toImage() == plain


def test_long_names_get_the_width_that_the_tokens_can_spare(qtbot, shown):
    table = opened(qtbot, joint := JointList(print), shown, 120).table
    assert table.columnWidth(0) > joint.width() / 2
    assert all(table.columnWidth(place) >= table.sizeHintForColumn(place) for place in (0, 1))


@pytest.mark.parametrize("height", [16, 18, 23])
def test_tick_boxes_keep_apart_in_rows_of_any_height(qtbot, shown, height):
    pieces = opened(qtbot, TokenList(None, print), shown, 100)
    pieces.use_row_height(height)
    table, option = pieces.table, QStyleOptionViewItem()
    table.initViewItemOption(option)
    table.itemDelegate().initStyleOption(option, index := table.rows.index(0, 0))
    option.rect = table.visualRect(index)
    box = table.style().subElementRect(QStyle.SubElement.SE_ItemViewItemCheckIndicator, option, table)
    assert 12 <= box.height() <= height - 3
