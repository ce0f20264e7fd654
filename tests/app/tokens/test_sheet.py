import datetime
import io
from dataclasses import replace

import pytest
from pypdf import PdfReader

from app.exporting import PAPERS
from app.painting.pages import page_image, pdf_bytes
from app.painting.text import pixel_font, text_width, wrapped_lines
from app.tokens.export.request import DealExport
from app.tokens.export.sheet import TickLists, sheet_pages
from app.tokens.pictures.legend import deal_legend
from engine.map_game import game_of_plots
from engine.progress import no_progress
from engine.tokens.games.appearance import CARDS, PICTURE
from engine.tokens.games.board_csv import usa_game
from engine.tokens.games.token_types import Noun
from tests.app.pixels import pixels_of
from tests.app.tokens.games import TYPES, game, plain_picture, scattered, usa_51
from tests.support import drawn_map

pytestmark = pytest.mark.usefixtures("qapp")


def texts(pages):
    reader = PdfReader(io.BytesIO(pdf_bytes(pages, no_progress)))
    return [" ".join(page.extract_text().split()) for page in reader.pages]


def test_the_sheet_has_its_name_date_notes_storms_and_the_games_words():
    dealt = replace(scattered(game(), 2), spread=(("Sea 1", "Sea 2"), ("Sea 3",), ("Sea 4",), ("Sea 1",)))
    pages = sheet_pages(DealExport(dealt, "A4", "Friday <b>", "Bring dice.\r\nAnna starts.", datetime.date(2031, 3, 7)))
    [text] = texts(pages)
    assert pages.title == "Friday <b>"
    for words in ("Friday <b>", "7 March 2031", "Notes Bring dice. Anna starts.", "Treasures: Sea 1 and Sea 2"):
        assert words in text
    for words in ("NPC tokens", "Éclair tokens", "Isles left empty:"):
        assert words in text
    assert dealt.settings.game.by_code[dealt.empty[0]].name in text.split("left empty:")[1]


@pytest.mark.slow
@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize("each", [0, 15, 48])
def test_the_usa_has_one_page_with_todays_date_and_lines_to_write_on(paper, each):
    pages = sheet_pages(DealExport(scattered(usa_51(), each), paper))
    [text] = texts(pages)
    assert f" {datetime.date.today().year}" in text
    assert text.index("Mobile Home tokens") < text.index("Mansion tokens") < text.index("States left empty")
    pixels = pixels_of(page_image(pages, 0, 1400))
    is_ruled = (pixels[1000:] != 0xFFFFFF).mean(axis=1) > 0.87
    assert (is_ruled[1:] & ~is_ruled[:-1]).sum() >= 3


def long_names(drawing, count):
    types = tuple(
        replace(token, noun=Noun(*[f"{type_index}" + "W" * 39] * 2)) for type_index, token in enumerate(TYPES)
    )
    return replace(
        game(drawing, count, spaces=400 // count, groups=20, name=lambda n: f"{n:03}" + "M" * 37), types=types
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "make",
    [
        lambda: scattered(long_names(PICTURE, 8), 90),
        lambda: scattered(long_names(CARDS, 400), 100),
        lambda: scattered(usa_game()),
    ],
    ids=["8 regions", "400 regions", "usa"],
)
def test_nothing_is_cut_short_or_runs_off_the_page(make):
    dealt, notes = make(), "A long note. " * 300 + "x" * 300 + " The end."
    pages = sheet_pages(DealExport(dealt, "Letter", "A long name " * 20, notes))
    text, board = " ".join(texts(pages)), dealt.settings.game
    assert "…" not in text
    assert "The end." in text
    for counts in dealt.tokens:
        assert [code for code, count in counts.items() if f"{board.by_code[code].name} {count}" not in text] == []
    for page in range(pages.count):
        pixels = pixels_of(page_image(pages, page, 500))
        assert (pixels != 0xFFFFFF).any()
        pixels[18:-18, 18:-18] = 0xFFFFFF
        assert (pixels == 0xFFFFFF).all()


@pytest.mark.parametrize("text", ["", "one two " * 30, "x" * 200, "🎲🐉 " * 60, "城下町" * 40])
def test_wrapping_loses_nothing_and_keeps_to_its_width(text):
    lines = wrapped_lines(text, font := pixel_font(14), 150)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(text_width(line, font) for line in lines) <= 151


def test_a_tall_board_takes_the_room_that_short_lists_leave():
    picture = plain_picture(600, 900)
    pages = sheet_pages(DealExport(scattered(game(PICTURE, 4, types=2, picture=picture), 1), "A4"))
    assert pages.count == 1
    is_inked = pixels_of(page_image(pages, 0, 700)) != 0xFFFFFF
    assert (is_inked.mean(axis=1) > 0.4).mean() > 0.6


def test_types_that_were_replaced_are_not_on_the_sheet_or_in_its_legend(qapp):
    dealt = scattered(game(types=2), tokens={"treasures": 0, "gems": 3})
    assert [entry.label for entry in deal_legend(dealt.settings)][:2] == ["Monster", "Gem"]
    assert max(each.across for each in TickLists(dealt, 2000).arrangements(20)) == 2


def test_a_board_of_plots_has_its_groups_totals_and_values():
    board = game_of_plots(drawn_map(*["1122"] * 4))
    board = replace(board, types=(replace(TYPES[0], value=5), replace(TYPES[1], value=2)))
    dealt = replace(scattered(board, 2), tokens=({"A1": 1, "B1": 1}, {"A2": 1, "D1": 1}))
    [text] = texts(sheet_pages(DealExport(dealt, "A4")))
    left, right = (board.by_code[code].groups[0] for code in ("A1", "D1"))
    for words in ("totals Value", f"{left} 12 2 1", f"{right} 2 0 1"):
        assert words in text
