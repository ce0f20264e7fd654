"""Boards with no picture: cards by group, and networks."""

from dataclasses import replace
from itertools import combinations, pairwise

import pytest
import shapely
from PySide6.QtCore import Qt

from app.tokens.board.view import BoardView
from app.tokens.pictures import network
from app.tokens.pictures.layout import board_layout
from engine.tokens.games.appearance import CARDS
from engine.tokens.games.board_csv import parse_board
from engine.tokens.games.game_json import game_as_stored, game_to_json
from tests.app.tokens.games import game

pytestmark = pytest.mark.usefixtures("qapp")


def linked(count, pairs, **options):
    codes = sorted({tuple(sorted((f"R{first}", f"R{second}"))) for first, second in pairs})
    return replace(game(CARDS, count, **{"spaces": 1} | options), neighbour_pairs=tuple(codes))


def lattice(columns, rows):
    count = columns * rows
    pairs = [(n, n + 1) for n in range(count) if (n + 1) % columns] + [(n, n + columns) for n in range(count - columns)]
    return linked(count, pairs, groups=1)


def test_each_group_has_a_panel_with_its_name_and_its_cards():
    board = game(CARDS, 23, groups=5)
    layout = board_layout(board)
    assert set(layout.panels) == set(layout.titles) == set(board.groups)
    assert not any(first.intersects(second) for first, second in combinations(layout.panels.values(), 2))
    for group, panel in layout.panels.items():
        inside = {code for code, place in layout.places.items() if panel.contains(place.card)}
        assert inside == {region.code for region in board.regions_of(group)}
        assert panel.contains(layout.titles[group])


@pytest.mark.parametrize("pairs", [[], [(0, 1)]], ids=["cards", "network"])
def test_no_word_of_a_name_is_split(pairs):
    name = "Llanfairpwllgwyngyllgogerych by Sea"
    layout = board_layout(linked(2, pairs, name=lambda n: f"{name} {n}"))
    assert layout.places["R0"].caption.split() == [*name.split(), "0"]


def test_a_lattice_is_drawn_with_no_crossing_and_no_line_under_a_card():
    layout = board_layout(board := lattice(5, 4))
    assert set(layout.links) == set(board.neighbour_pairs)
    lines = {pair: shapely.LineString([point.toTuple() for point in line]) for pair, line in layout.links.items()}
    assert not any(first.crosses(second) for first, second in combinations(lines.values(), 2))
    for code, place in layout.places.items():
        card = shapely.box(*place.card.getCoords())
        assert all(line.intersects(card) == (code in pair) for pair, line in lines.items())


@pytest.mark.parametrize(
    "make",
    [
        lambda: linked(2, [(0, 1)]),
        lambda: linked(12, [(0, 1)]),
        lambda: linked(9, combinations(range(9), 2), spaces=7),
        lambda: linked(12, pairwise(range(12)), spaces=2),
        lambda: linked(14, [(0, n) for n in range(1, 14)]),
    ],
    ids=["a pair", "mostly alone", "all joined", "a chain", "a star"],
)
def test_nothing_in_a_network_covers_anything_else(make):
    layout = board_layout(make())
    boxes = [*(place.card for place in layout.places.values()), *layout.titles.values()]
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
    assert all(map(layout.bounds.contains, boxes))
    assert max(layout.bounds.width(), layout.bounds.height()) < 1600


def test_a_network_is_the_same_every_time():
    first = network.network_layout(lattice(3, 3))
    network._arranged.cache_clear()
    assert network.network_layout(lattice(3, 3)) == first


def test_a_network_too_large_to_read_is_cards_and_says_so():
    layout = board_layout(linked(401, [(0, 1)]))
    assert (layout.links, len(layout.places)) == ({}, 401)
    assert "at most 400 isles" in layout.note


def test_a_click_on_a_groups_name_reports_the_group_and_selects_nothing(qtbot):
    qtbot.addWidget(view := BoardView("Board"))
    view.show()
    view.show_board(layout := board_layout(game()), lambda board, painter: None, str)
    point = view.scene_transform().map(layout.titles["Sea 2"].center()).toPoint()
    with qtbot.assertNotEmitted(view.clicked), qtbot.waitSignal(view.group_clicked) as heard:
        qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert heard.args == ["Sea 2", view.viewport().mapToGlobal(point)]


@pytest.mark.parametrize("order", [1, -1])
def test_a_tables_first_rows_are_at_the_top_left_also_once_it_is_stored(order):
    rows = [
        f"Town {n},Land,{f'Town {n + 1}' if n % 4 < 3 else ''};{f'Town {n + 4}' if n < 8 else ''}" for n in range(12)
    ]
    board = parse_board("\n".join(["Name,Group,Neighbours", *rows[::order]]), "towns.csv")
    stored = game_as_stored(game_to_json(board), None)
    at = {place.region.name: place.anchor for place in network.network_layout(stored).places.values()}
    first, last = (at[name] for name in ("Town 0", "Town 11")[::order])
    assert (first.x() < last.x(), first.y() < last.y()) == (True, True)
