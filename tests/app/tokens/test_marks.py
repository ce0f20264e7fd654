import pytest

from app.tokens.board.view import BoardView
from app.tokens.pictures.labels import lettered_part, odds_boxes
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.marks import PIN, RANGE, VETO, RangeMark, Tag, mark_boxes, range_marks
from engine import TokenSettings, load_profile
from engine.tokens.games.appearance import CARDS, ZONE_MAP
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.rules import TokenRange
from engine.tokens.games.token_types import MANSIONS
from tests.app.pixels import pixels_of
from tests.app.tokens.games import game

HOLD_MANSIONS = [TokenRange(code, 5, 5, "mansions") for code in ("CA", "TX")]


def marks(*ranges):
    return range_marks(TokenSettings(load_profile(), ranges=ranges))


def test_each_sort_of_range_has_its_mark():
    assert marks(
        TokenRange("FL", 1, 3),
        TokenRange("GA", 2, 999),
        TokenRange("NY", 0, 0),
        TokenRange("OH", 2, 2, "mansion"),
        *(TokenRange("TX", 0, 0, token) for token in ("mansions", "mobile homes")),
    ) == {
        "FL": RangeMark(RANGE, (Tag("1–3"),)),
        "GA": RangeMark(RANGE, (Tag("2+"),)),
        "NY": RangeMark(VETO),
        "OH": RangeMark(RANGE, (Tag("2", MANSIONS, 0),)),
        "TX": RangeMark(VETO),
    }


def test_a_type_held_for_a_new_deal_of_the_other_marks_only_what_else_is_in_force():
    assert marks(*HOLD_MANSIONS) == {}
    assert marks(*HOLD_MANSIONS, TokenRange("FL", 1, 3), TokenRange("TX", 1, 1, "mobile homes")) == {
        "FL": RangeMark(RANGE, (Tag("1–3"),)),
        "TX": RangeMark(PIN),
    }


@pytest.mark.parametrize(
    ("make", "code"),
    [(usa_game, "CO"), (usa_game, "NJ"), (lambda: game(CARDS), "R5"), (lambda: game(ZONE_MAP), "R5")],
)
def test_marks_are_unlike_each_other_stay_by_their_region_and_come_off(qtbot, make, code):
    qtbot.addWidget(view := BoardView("Board"))
    view.resize(900, 600)
    view.show()
    view.show_board(layout := board_layout(make()), lambda board, painter: board.paint_deal(painter, None), str)
    plain, pictures = pixels_of(before := view.grab().toImage()), set()
    near = view.scene_transform().mapRect(layout.places[code].box.adjusted(-140, -90, 90, 90))
    for mark in (
        RangeMark(PIN),
        RangeMark(VETO),
        RangeMark(RANGE, (Tag("1–3"),)),
        RangeMark(RANGE, (Tag("1–3", MANSIONS),) * 5),
    ):
        view.show_marks({code: mark, "not on this board": mark})
        pictures.add((pixels := pixels_of(view.grab().toImage())).tobytes())
        ys, xs = (pixels != plain).nonzero()
        assert len(xs) > 100
        assert near.contains(xs.min(), ys.min())
        assert near.contains(xs.max(), ys.max())
    assert len(pictures) == 4
    view.show_marks({})
    assert view.grab().toImage() == before


@pytest.mark.parametrize("is_on_odds", [False, True])
def test_no_states_tag_touches_a_label(qapp, is_on_odds):
    layout = board_layout(usa_game())
    places = layout.places.values()
    boxes = [box for each in places for box in (odds_boxes(each) if is_on_odds and not each.card else [each.label])]
    letters = [lettered_part(box, layout.slot) for box in boxes]
    for code in layout.places:
        tag = mark_boxes(layout, {code: RangeMark(RANGE, (Tag("0–2"),))}, 1.2, is_on_odds=is_on_odds)[code]
        assert not any(map(tag.intersects, letters)), code
