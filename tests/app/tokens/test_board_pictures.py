import csv
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor

from app.tokens.export.formats import DEAL_FORMATS
from app.tokens.pictures.colours import colours_of_groups
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.painter import BoardPainter
from app.tokens.pictures.places import square
from engine import GroundplanError, TokenSettings, deal_tokens, load_profile
from engine.tokens.formats.setup_code import setup_code
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.game import Game, Region
from engine.tokens.games.token_types import TOKEN_COLOURS
from engine.tokens.games.us_states import us_states
from tests.app.pixels import pixels_of
from tests.app.tokens.games import usa_51, write
from tests.support import AWKWARD_NAMES

pytestmark = pytest.mark.usefixtures("qapp")

USA = usa_game()
EXTRA = (
    Region("AK", "Alaska", 3, ("Snow",)),
    Region("HI", "Hawaii", 4, ("Volcano",)),
    Region("PR", "Puerto Rico", 12, ()),
)
BOARDS = {
    "usa": USA,
    "with Alaska and Hawaii": usa_51(),
    "tripled": Game((*(replace(region, spaces=3 * region.spaces) for region in USA.regions), *EXTRA)),
    "no outlines": Game(tuple(Region(f"R{n}", f"Region {n}", 1 + n % 3, (f"S{n % 20}",)) for n in range(200))),
}


@pytest.mark.slow
@pytest.mark.parametrize("game", BOARDS.values(), ids=BOARDS)
def test_every_space_has_a_place_of_its_own_in_its_region(game):
    layout = board_layout(game)
    painter, boxes = BoardPainter(layout), []
    for region in game.regions:
        place = layout.places[region.code]
        assert [painter.region_at(slot) for slot in place.slots] == [region.code] * region.spaces
        boxes += [place.label, *(square(slot, layout.slot * 0.8) for slot in place.slots)]
    assert all(layout.bounds.contains(box) for box in boxes)
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
    assert len(set(colours_of_groups(game).values())) == len(game.groups)


def test_on_the_usa_only_the_north_east_has_call_outs_and_their_lines_are_clear():
    layout = board_layout(USA)
    leaders = {code: place.leader for code, place in layout.places.items() if place.card}
    assert set(leaders) == {"CT", "DC", "DE", "MA", "MD", "NH", "NJ", "NY", "RI", "VT"}
    crossing = QLineF.IntersectionType.BoundedIntersection
    assert not any(first.intersects(second)[0] == crossing for first, second in combinations(leaders.values(), 2))
    slots = [slot for place in layout.places.values() for slot in place.slots]
    for line in leaders.values():
        assert (
            min(QLineF(line.pointAt(step / 40), slot).length() for step in range(41) for slot in slots)
            > layout.slot / 2
        )


def test_alaska_holds_its_space_and_hawaii_has_a_call_out_clear_of_all_land():
    layout = board_layout(usa_51())
    assert layout.places["AK"].card is None
    assert layout.places["HI"].leader.length() < 40
    lands = [QPointF(*point) for state in us_states().values() for ring in state.rings for point in ring]
    assert not any(map(layout.places["HI"].card.contains, lands))
    assert layout.bounds.height() < board_layout(USA).bounds.height() + 10


def test_a_board_that_is_not_the_usa_is_drawn_as_named_cards():
    layout = board_layout(Game((Region("AL", "Albania", 1, ()), Region("DE", "Germany", 6, ()))))
    assert layout.outlines == []
    assert [place.caption for place in layout.places.values() if place.card] == ["Albania", "Germany"]


@pytest.mark.slow
def test_the_png_shows_every_storm_and_only_the_tokens_dealt(tmp_path):
    picture = pixels_of(write(deal_tokens(TokenSettings(load_profile(), 30, 0), "png"), tmp_path / "b.png"))

    def area(colour):
        return (picture == QColor(colour).rgb() & 0xFFFFFF).sum()

    assert all(area(colour) > 5000 for colour in colours_of_groups(USA).values())
    assert area(TOKEN_COLOURS[0]) > 30 * area(TOKEN_COLOURS[1]) > 0  # the legend has one of each


@pytest.mark.slow
@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_a_full_board_fits_one_page(board, tmp_path):
    dealt = deal_tokens(TokenSettings(load_profile(), board.spaces // 2, 5, board=board, difference=999), "sheet")
    [page] = PdfReader(write(dealt, tmp_path / "b.pdf")).pages
    text = " ".join(page.extract_text().split())
    assert setup_code(dealt) in text
    assert f"Total {board.spaces // 2}" in text


def test_names_stay_text_in_svg_pdf_and_csv(tmp_path):
    game = Game(tuple(Region(f"R{n}", name, 1, (name,)) for n, name in enumerate(AWKWARD_NAMES)))
    dealt = deal_tokens(TokenSettings(replace(load_profile(), name="<i>p</i>"), 5, 0, board=game), "]]>\x01")
    svg = "".join(ElementTree.parse(write(dealt, tmp_path / "b.svg")).getroot().itertext())
    pdf = PdfReader(write(dealt, tmp_path / "b.pdf")).pages[0].extract_text()
    for name in [*AWKWARD_NAMES[:4], "<i>p</i>"]:
        assert name in svg
        assert name in pdf
    rows = list(csv.reader(write(dealt, tmp_path / "b.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert rows[2] == ["R1", "'=1+1", "'=1+1", "1", "1", "0"]


@pytest.mark.slow
@pytest.mark.parametrize("export_format", DEAL_FORMATS, ids=lambda each: each.suffix)
def test_a_failed_export_leaves_the_old_file_and_no_litter(export_format, tmp_path, disk_with_room_for):
    (path := tmp_path / f"b{export_format.suffix}").write_text("old")
    with disk_with_room_for(60), pytest.raises(GroundplanError, match="disk is full"):
        write(deal_tokens(TokenSettings(load_profile())), path)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"
