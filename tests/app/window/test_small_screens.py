from itertools import combinations

import pytest
from PySide6.QtWidgets import QLayout, QToolButton

from engine.tokens.profiles.library import DEFAULT_PROFILE
from tests.app.tokens.helpers import piece_tables

# The last is 1366 × 768 at 150%, less the title bar and the task bar.
SMALL = [(960, 700), (1024, 600), (910, 450)]


@pytest.mark.slow
@pytest.mark.parametrize("size", SMALL, ids=str)
@pytest.mark.parametrize("tab", ["zones_tab", "tokens_tab"])
def test_panels_fold_before_a_tool_or_the_picture_suffers(launch, size, tab):
    user = launch(size=size)
    user.act(tab)
    user.generate()
    panes = user.window.tab.panes
    picture = user.zones.canvas.view if tab == "zones_tab" else user.tokens.deal_pane.view
    for _ in ("with the form", "with the side panel"):
        assert user.window.size().toTuple() == size
        tools = [each for each in user.window.tab.findChildren(QToolButton) if each.isVisible() and each.text()]
        assert len(tools) > 3
        assert [each.text() for each in tools if each.width() < each.sizeHint().width()] == []
        assert picture.width() >= 410
        if panes.side_strip.isVisible():
            user.click(panes.side_strip)


def test_a_folded_panel_is_one_click_away_and_comes_back_in_a_wide_window(launch):
    user = launch(size=(910, 450))
    tab = user.zones
    assert (tab.form.isVisible(), tab.library.isVisible()) == (True, False)
    user.click(tab.panes.side_strip)
    assert (tab.form.isVisible(), tab.library.isVisible()) == (False, True)
    user.window.resize(1280, 800)
    user.settle()
    assert (tab.form.isVisible(), tab.library.isVisible(), tab.panes.form_strip.isVisible()) == (True, True, False)


def clipped(root):
    """The widgets that have less height than their text needs, or that lie on a neighbour in their layout."""
    found = []
    for layout in root.findChildren(QLayout):
        widgets = [layout.itemAt(place).widget() for place in range(layout.count())]
        widgets = [each for each in widgets if each and each.isVisible() and each.window() is root.window()]
        found += [each for each in widgets if not each.layout() and each.height() < each.heightForWidth(each.width())]
        found += [one for one, other in combinations(widgets, 2) if one.geometry().intersects(other.geometry())]
    return [each.accessibleName() or getattr(each, "text", each.__repr__)() for each in found]


@pytest.mark.slow
@pytest.mark.parametrize("size", SMALL, ids=str)
@pytest.mark.parametrize("tab", ["zones_tab", "tokens_tab"])
def test_nothing_is_cut_off_or_overlaps(launch, size, tab):
    user = launch(size=size)
    user.act(tab)
    user.generate("bay")
    assert clipped(user.window) == []
    user.window.tab.panes.show_side()
    user.settle()
    assert clipped(user.window) == []


def hidden_rows(table):
    rows = range(table.model().rowCount())
    return sum(not table.viewport().rect().contains(table.visualRect(table.model().index(row, 0))) for row in rows)


@pytest.mark.slow
@pytest.mark.parametrize("count", [10, 15, 20])
def test_every_row_of_both_token_lists_is_in_sight_on_a_laptop(launch, count):
    player = launch(size=(1366, 700))
    player.act("tokens_tab")
    player.type(player.tokens.form.tokens.boxes["mansions"], count)
    player.type(player.tokens.form.tokens.boxes["mobile_homes"], count)
    for seed in "abc":
        player.generate(seed)
        assert [hidden_rows(table) for table in piece_tables(player.tokens.deal_pane).values()] == [0, 0]


@pytest.mark.slow
def test_a_list_that_cannot_fit_says_how_many_rows_are_out_of_sight(launch):
    player = launch(size=(1366, 600))
    player.act("tokens_tab")
    player.type(player.tokens.form.tokens.boxes["mansions"], 85, enter=True)
    mansions = player.tokens.deal_pane.lists.lists[0]
    player.wait(mansions.more.text)
    assert mansions.more.text() == f"▼ {hidden_rows(mansions.table)} more"


@pytest.mark.slow
def test_folded_totals_say_nothing_of_rows_out_of_sight(launch):
    player = launch(size=(1366, 768))
    player.act("tokens_tab")
    player.generate("a")
    totals = player.tokens.deal_pane.totals
    for _ in range(2):
        player.click(totals.button)
        assert totals.more.isVisible() == totals.table.isVisible()


def test_generate_stays_put_whatever_the_description(player, folders):
    form = player.tokens.form
    (folders.profiles / "long.md").write_text(f"Name: Long\nDescription: {'Many words. ' * 100}")
    player.wait(lambda: form.profile_box.findText("Long") >= 0)
    places = set()
    for name in (DEFAULT_PROFILE, "Los Palacios", "Long"):
        player.choose(form.profile_box, name)
        places.add(form.generate_button.mapTo(player.window, form.generate_button.rect().center()).toTuple())
    assert len(places) == 1


def dealt_at(launch, size):
    player = launch(size=size)
    player.act("tokens_tab")
    player.type(player.tokens.form.tokens.boxes["mansions"], 15)
    player.type(player.tokens.form.tokens.boxes["mobile_homes"], 15)
    player.generate("bay")
    return player


@pytest.mark.slow
@pytest.mark.parametrize("size", SMALL, ids=str)
def test_a_small_window_shows_every_token_tool_and_row(launch, size):
    player = dealt_at(launch, size)
    pane = player.tokens.deal_pane
    assert pane.view.width() >= 500
    player.click(player.tokens.panes.side_strip)
    player.settle()
    tools = {each.defaultAction() for each in player.tokens.findChildren(QToolButton) if each.isVisible()}
    assert {player.window.menu_actions[name] for name in ("present", "code", "print")} <= tools
    assert [each.more.text() for each in pane.lists.lists.values()] == ["", ""]


def test_the_notes_on_a_board_are_all_in_sight(launch, tmp_path):
    player = launch(size=(1280, 700))
    player.act("tokens_tab")
    form = player.tokens.form
    (path := tmp_path / "europe.csv").write_text("code,name,spaces,storms\nDE,Germany,20,A\nCO,Colombia,20,B")
    player.drop(path)
    assert "drawn as cards" in form.notes.text()
    assert form.notes.visibleRegion().boundingRect().height() >= form.notes.heightForWidth(form.notes.width())


def test_the_profile_editor_on_a_short_screen(player):
    player.act("profiles")
    editor = player.dialog
    editor.resize(910, 470)
    player.settle()
    table, kinds = editor.fields.table, editor.odds.type_tabs
    assert editor.focusWidget() is table
    assert table.model().rowCount() - hidden_rows(table) >= 7
    assert kinds.width() >= kinds.sizeHint().width()
    assert clipped(editor) == []
