"""Boards as cards, on a picture and on a zone map."""

import re
import struct
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from app.tokens.board.view import BoardView
from app.tokens.pictures.colours import shade
from app.tokens.pictures.layout import UNREADABLE_PICTURE, board_layout
from app.tokens.pictures.painter import BoardPainter, board_thumbnail
from app.tokens.pictures.picture_layout import MOST_PIXELS, decoded
from app.tokens.pictures.places import square
from engine.tokens.games.appearance import CARDS, PICTURE, ZONE_MAP, GameLook, GamePicture
from engine.tokens.games.board_csv import usa_game
from tests.app.pixels import pixels_of, rgb
from tests.app.tokens.games import SKY, TYPES, encoded, game, plain_picture, scattered, write

pytestmark = pytest.mark.usefixtures("qapp")


def uneven(game):
    return replace(game, regions=(replace(game.regions[0], spaces=200), *game.regions[1:]))


HARD = {
    "usa as cards": lambda: replace(usa_game(), look=GameLook(CARDS)),
    "one card": lambda: game(CARDS, 1, spaces=400),
    "uneven cards": lambda: uneven(game(CARDS, 50)),
    "long names": lambda: game(PICTURE, 30, name=lambda n: "W" * 37 + f" {n}"),
    "a hundred spots": lambda: game(PICTURE, 100),
    "one spot for all": lambda: game(PICTURE, 60, spots={f"R{n}": (1, 1) for n in range(60)}),
    "a thin picture": lambda: game(PICTURE, 20, picture=plain_picture(3000, 20)),
    "nothing typed yet": lambda: game(PICTURE, 1, spaces=0, name=lambda n: "?"),
    "no regions": lambda: replace(game(CARDS), regions=()),
    "no spots": lambda: game(PICTURE, spots={}),
    "uneven zones": lambda: uneven(game(ZONE_MAP, 100, spaces=2)),
}


@pytest.mark.slow
@pytest.mark.parametrize("make", HARD.values(), ids=HARD)
def test_cards_hold_their_names_and_spaces_and_cover_no_other_card_or_spot(make):
    game = make()
    layout = board_layout(game)
    painter, places = BoardPainter(layout), layout.places.values()
    assert layout.outlines == []
    assert not any(first.card.intersects(second.card) for first, second in combinations(places, 2))
    for region in game.regions:
        place = layout.places[region.code]
        assert "".join(place.caption.split()) == region.name.replace(" ", "")
        assert [painter.region_at(slot) for slot in place.slots] == [region.code] * region.spaces
        assert all(map(place.card.contains, [place.label, *(square(slot, layout.slot) for slot in place.slots)]))
        assert layout.bounds.contains(place.card)
    for code, spot in game.look.spots:
        point, place = layout.point_of(spot), layout.places[code]
        assert {each.region.code for each in places if each.card.contains(point)} <= {code}
        assert place.leader.p1() == point if place.leader else place.card.adjusted(-5, -5, 5, 5).contains(point)


def test_a_card_with_room_stands_on_its_spot_and_a_region_with_none_goes_below():
    layout = board_layout(game(PICTURE, 4, spots={"R0": (0.25, 0.5), "R1": (0.75, 0.5), "R2": (0.75, 0.5)}))
    assert QLineF(layout.places["R0"].card.center(), layout.point_of((0.25, 0.5))).length() < 8
    assert [code for code, place in layout.places.items() if place.leader] == ["R1", "R2"]
    assert layout.places["R3"].card.top() > layout.frame.bottom()


def test_on_a_zone_map_the_picture_shows_between_a_zones_spaces(qtbot):
    view = shown(qtbot, game(ZONE_MAP, 4))
    first, second = view.board.layout.places["R0"].slots[:2]
    between = view.scene_transform().map((first + second) / 2)
    assert view.grab().toImage().pixelColor(between.toPoint()).name() == SKY


def test_a_picture_is_decoded_once_through_every_edit():
    board = game(PICTURE, picture=plain_picture(901, 600))
    edited = replace(board, regions=board.regions[1:], look=replace(board.look, picture=plain_picture(901, 600)))
    assert board_layout(edited).image is board_layout(board).image


def test_a_large_photo_is_scaled_down_and_stands_as_its_camera_meant():
    photo = plain_picture(3000, 2000, "JPEG")
    turned = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, 6, 0, 0)
    image = decoded(
        replace(photo, data=photo.data[:2] + b"\xff\xe1" + struct.pack(">H", len(turned) + 2) + turned + photo.data[2:])
    )
    assert 0.99 * MOST_PIXELS < image.width() * image.height() <= MOST_PIXELS
    assert image.height() / image.width() == pytest.approx(1.5, abs=0.01)
    assert image.pixelColor(image.width() - 5, 5).lightness() < 10


def test_a_clear_picture_lies_on_white():
    image = QImage(40, 30, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    assert decoded(encoded(image)).pixelColor(5, 5).name() == "#ffffff"


@pytest.mark.qt_log_ignore("libpng", extend=True)
@pytest.mark.parametrize("spoil", [lambda data: b"", lambda data: b"<svg/>", lambda data: data[: len(data) // 2]])
def test_a_picture_that_cannot_be_read_gives_cards_and_a_note(spoil, tmp_path):
    board = game(ZONE_MAP, picture=GamePicture(spoil(plain_picture().data), 900, 600))
    layout = board_layout(board)
    assert (layout.image, layout.note, len(layout.places)) == (None, UNREADABLE_PICTURE, 12)
    assert "could not be read" in write(scattered(board), tmp_path / "b.svg").read_text(encoding="utf-8")


def shown(qtbot, board, paint=lambda board, painter: board.paint_deal(painter, None)):
    qtbot.addWidget(view := BoardView("Board"))
    view.resize(700, 600)
    view.show()
    view.show_board(board_layout(board), paint, str)
    return view


def test_a_point_gives_its_spot_and_a_spot_gives_its_point(qtbot):
    view = shown(qtbot, game(PICTURE, spots={}))
    assert view.spot_at(view.point_of((0.3, 0.8))) == pytest.approx((0.3, 0.8))
    assert view.spot_at(view.point_of((0.5, 1.1))) is None
    assert view.grab().toImage().pixelColor(view.point_of((0.025, 0.025)).toPoint()).name() == "#000000"
    assert shown(qtbot, usa_game()).spot_at(QPointF(300, 300)) is None


def test_a_zones_border_gives_its_hits_its_highlight_and_its_odds(qtbot):
    board = game(ZONE_MAP, 4)
    means = {"R0": 0, "R1": 0, "R2": 0, "R3": 2}
    view = shown(qtbot, board, lambda board, painter: board.paint_means(painter, means, "#b3261e"))
    assert [view.board.region_at(view.board.layout.point_of((x, 0.9))) for x in (0.1, 0.9, 1.01)] == ["R2", "R3", None]
    view.select({"R3"})
    picture = view.grab().toImage()
    none, most, border = (picture.pixelColor(view.point_of((x, 0.9)).toPoint()) for x in (0.1, 0.9, 0.5))
    assert none.lightness() > 230
    assert most.lightness() == pytest.approx(QColor(shade("#b3261e", 1)).lightness(), abs=25)
    assert border.name() == "#1769e0"


@pytest.mark.slow
@pytest.mark.parametrize("drawing", [CARDS, PICTURE, ZONE_MAP])
def test_each_export_has_the_picture_the_names_and_every_type(drawing, tmp_path):
    dealt, has_picture = scattered(game(drawing)), drawing != CARDS
    svg = write(dealt, tmp_path / "b.svg")
    drawn = QImage((renderer := QSvgRenderer(str(svg))).defaultSize(), QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        renderer.render(painter)
    for pixels in (pixels_of(write(dealt, tmp_path / "b.png")), pixels_of(drawn)):
        assert ((pixels == rgb(SKY)).mean() > 0.3) == has_picture
        assert min((pixels == rgb(token.colour)).sum() for token in TYPES) > 800
    [page] = PdfReader(write(dealt, tmp_path / "b.pdf")).pages
    assert len(page["/Resources"].get("/XObject", ())) == has_picture
    assert "Old Quay" in " ".join(page.extract_text().split())


def test_patterns_are_clipped_lines_in_svg_and_pdf(tmp_path):
    dealt = scattered(usa_game())
    svg = write(dealt, tmp_path / "b.svg").read_text(encoding="utf-8")
    assert "<image" not in svg
    assert len(set(re.findall(r'clip-path="url\((.*?)\)', svg))) >= len(usa_game().regions)
    [page] = PdfReader(write(dealt, tmp_path / "b.pdf")).pages
    assert not page["/Resources"].get("/XObject")


@pytest.mark.parametrize("make", [usa_game, game, lambda: game(ZONE_MAP, 25)], ids=["usa", "cards", "zone map"])
def test_a_worker_makes_a_thumbnail_that_shows_the_tokens(make):
    board = make()
    with ThreadPoolExecutor(1) as worker:
        empty, full = worker.map(lambda each: board_thumbnail(scattered(board, each), 64), (0, 10))
    assert (full.size().toTuple(), full.format()) == ((64, 64), QImage.Format.Format_RGBA8888)
    assert (pixels_of(empty) != pixels_of(full)).mean() > 0.05
