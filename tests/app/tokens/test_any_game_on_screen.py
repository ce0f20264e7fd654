"""The deal and the odds in the window, for games other than the USA's."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QStyleOptionViewItem

from app.services.document import Step
from app.tokens.document.snapshot import DealSnapshot
from app.tokens.pictures.layout import UNREADABLE_PICTURE, board_layout
from app.tokens.pictures.marks import VETO, RangeMark
from engine.tokens.games.appearance import PICTURE, GamePicture
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.rules import TokenRange
from tests.app.tokens.games import game, scattered
from tests.app.tokens.helpers import piece_tables


def show(player, dealt):
    document = player.tokens.document
    document._record(Step(document.form, DealSnapshot(dealt, board_layout(dealt.settings.game), None)))
    player.settle()
    return player.tokens.deal_pane


def titles(table):
    return [table.model().headerData(place, Qt.Orientation.Horizontal) for place in range(table.model().columnCount())]


@pytest.mark.slow
@pytest.mark.parametrize("types", [1, 2, 3, 4])
def test_every_row_of_every_list_is_in_sight_on_a_laptop(launch, types):
    player = launch(size=(1366, 700))
    player.act("tokens_tab")
    pane = show(player, scattered(game(count=100, types=types), 10))
    expected = ["Treasure tokens", "Monster tokens", "NPC tokens", "Éclair tokens"][:types]
    assert [table.accessibleName() for table in pane.lists.all_tables() if table.isVisible()] == expected
    assert [each.heading.text() for each in pane.lists.lists.values()] == expected
    for table in piece_tables(pane).values():
        assert titles(table) == ["Isle", "Count"]
        assert table.viewport().rect().contains(table.visualRect(table.model().index(len(table.keys()) - 1, 0)))
    assert player.window.size().toTuple() == (1366, 700)


@pytest.mark.slow
def test_the_fourth_list_ticks_its_own_type_and_the_usa_comes_back_in_its_order(player):
    pane = show(player, scattered(game()))
    player.click_cell(piece_tables(pane)[3], 0, on_tick=True)
    code, shown = piece_tables(pane)[3].keys()[0], player.tokens.document.result
    assert shown.ticks == {(code, 3)}
    assert "éclair" in shown.describe(code)
    assert pane.view.selected == {code}
    player.generate()
    visible = [table.accessibleName() for table in pane.lists.all_tables() if table.isVisible()]
    assert visible == ["Mobile Home tokens", "Mansion tokens"]
    assert (pane.totals.button.text(), titles(piece_tables(pane)[0])) == ("Storm totals", ["State", "Count"])


def test_a_stacked_deal_names_its_storms_in_the_pane_the_totals_and_full_screen(player):
    pane = show(player, replace(scattered(game(types=3)), spread=(("Sea 1", "Sea 2"),) * 3))
    line = "All tokens: Sea 1 and Sea 2"
    assert line in [each.text() for each in pane.middle.findChildren(QLabel) if each.isVisible()]
    assert (pane.totals.button.text(), pane.empty.accessibleName()) == ("Sea totals", "Isles left empty")
    assert [each.title for each in pane.totals.table.rows.columns] == ["Sea", "Treasures", "Monsters", "NPCs"]
    assert f"its seas are not balanced. {line}" in pane.totals.table.toolTip()
    player.act("present")
    assert line in player.dialog_text()


def first_name(table, narrower_by=0):
    """What the first row says once its name is fitted to its cell."""
    option = QStyleOptionViewItem()
    option.initFrom(table)
    cell = table.itemDelegate()._cell(option, 0, 0)
    cell.rect = cell.rect.adjusted(0, 0, -narrower_by, 0)
    table.itemDelegate()._fit_name(cell)
    return cell.text


@pytest.mark.slow
def test_lists_keep_to_names_where_the_board_shows_no_codes(player):
    pane = show(player, scattered(game(count=100, name=lambda n: f"The very long name of isle number {n}"), 2))
    assert {name[:8] for _, name in pane.empty.rows.rows} == {"The very"}
    assert first_name(piece_tables(pane)[0], narrower_by=50).startswith("The very")


@pytest.mark.slow
def test_the_longest_state_has_its_name_in_every_list_on_a_laptop(launch):
    player = launch(size=(1366, 740))
    player.act("tokens_tab")
    dealt = scattered(usa_game(), 15)
    pane = show(player, replace(dealt, tokens=({"DC": 1}, {})))
    assert pane.lists.wanted_columns == 2
    table = piece_tables(pane)[0]
    assert (first_name(table), first_name(table, narrower_by=50)) == ("District of Columbia", "DC")


def test_the_pane_says_why_a_picture_is_missing(player):
    pane = show(player, scattered(game(PICTURE, picture=GamePicture(b"no picture", 9, 9))))
    assert pane.notes.message.text() == UNREADABLE_PICTURE


def test_the_odds_follow_a_game_of_three_types_and_then_one(player):
    odds, tables = player.tokens.odds.map, player.tokens.odds.tables

    def count(types):
        settings = scattered(game(count=4, types=types), 2, ranges=[TokenRange("R0", 0, 0)]).settings
        odds.counter.follow(settings)
        player.wait(lambda: odds.odds and odds.odds.settings == settings)

    player.tokens.document.odds.changed.disconnect(player.tokens.document.changed)
    count(3)
    assert [odds.type_tabs.tabText(type_index) for type_index in range(odds.type_tabs.count())] == [
        "Treasures",
        "Monsters",
        "NPCs",
    ]
    odds.type_tabs.setCurrentIndex(2)
    assert (titles(tables.regions), titles(tables.groups)) == (["Isle", "Mean", "At least 1"], ["Sea", "NPCs"])
    assert [mean for _, _, mean in tables.groups.rows.rows] == pytest.approx([0, 2 / 3, 2 / 3, 2 / 3])
    assert odds.view.marks == {"R0": RangeMark(VETO)}
    count(1)
    assert (odds.type_tabs.count(), titles(tables.groups)) == (1, ["Sea", "Treasures"])
    assert len(tables.regions.keys()) == 4
