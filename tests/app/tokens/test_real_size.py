"""A dealt board at real size over several pages."""

from dataclasses import replace

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPointF

from app.exporting import format_for
from app.painting.pages import MM, page_image
from app.tokens.export.formats import DEAL_FORMATS
from app.tokens.export.print_options import SizeOptions
from app.tokens.export.real_size import board_tiles, deal_pages
from app.tokens.export.request import DealExport
from app.tokens.pictures.layout import board_layout
from engine import GroundplanError, TokenSettings, deal_tokens, generate_map, load_profile
from engine.map_game import game_of_plots
from engine.progress import no_progress
from engine.tokens.games.token_types import Noun, TokenType
from engine.zones.formats.built_in_presets import BUILT_IN_PRESETS
from tests.app.pixels import pixels_of, rgb
from tests.app.tokens.games import scattered
from tests.support import drawn_map

pytestmark = pytest.mark.usefixtures("qapp")


def test_a_square_is_printed_at_the_size_that_was_asked():
    clay = TokenType(Noun("clay", "clays"), "#ff8000", "star", 9, fills=True)
    board = game_of_plots(drawn_map("111", "111", "111"))
    pages = deal_pages(DealExport(scattered(replace(board, types=(clay,))), "A4", space_mm=40))
    _, columns = np.nonzero(pixels_of(page_image(pages, 0, 4 * 297)) == rgb(clay.colour))
    # Less the group's band, of 5 mm on each side.
    assert np.ptp(columns) / 4 == pytest.approx(3 * 40 - 10, abs=1)


def test_each_plot_is_on_one_page_and_no_page_is_blank():
    layout = board_layout(game_of_plots(drawn_map(*["1......."] * 7, "1" * 8)))
    tiles = board_tiles(layout, "A4", 100)
    for place in layout.places.values():
        centre = (place.anchor + QPointF(0.1, 0.1)) * (100 * MM / layout.space_size)
        assert sum(tile.contains(centre) for tile in tiles.values()) == 1
    rows, columns = (max(side) + 1 for side in zip(*tiles, strict=True))
    assert len(tiles) < rows * columns


def six_player_board():
    [preset] = (each for each in BUILT_IN_PRESETS if each.name == "Six-player board")
    return game_of_plots(generate_map(preset.settings, "1"))


def test_a_six_player_board_is_dealt_equal_values_and_printed_with_footers_and_a_legend(tmp_path):
    dealt, path = deal_tokens(TokenSettings(load_profile(), board=six_player_board()), "1"), tmp_path / "b.pdf"
    assert (dealt.empty, list(dealt.group_values().values())) == ([], [56] * 6)
    format_for(path, DEAL_FORMATS).write(DealExport(dealt, "A4", space_mm=30), path, no_progress)
    *tiles, last = (" ".join(page.extract_text().split()) for page in PdfReader(path).pages)
    assert len(tiles) == 6
    assert all("hexes of 30 mm at 100%" in text for text in tiles)
    assert "Mine (worth 6)" in last


def test_too_many_pages_are_refused_with_a_size_that_fits():
    layout = board_layout(game_of_plots(drawn_map(*["1" * 30] * 30)))
    with pytest.raises(GroundplanError, match=r"limit is 200\. Use squares of \d+ mm") as refusal:
        board_tiles(layout, "A4", 150)
    assert 150 < len(board_tiles(layout, "A4", int(str(refusal.value).split(" of ")[1].split()[0]))) <= 200


def test_the_sheet_of_a_board_of_plots_is_one_page_however_many_tokens_it_has():
    assert deal_pages(DealExport(scattered(game_of_plots(drawn_map(*["1" * 20] * 20)), 190))).count == 1


def test_the_size_of_a_hex_and_the_width_follow_each_other(qtbot):
    qtbot.addWidget(options := SizeOptions(board_layout(six_player_board())))
    assert options.space_mm is None
    options.kind.setCurrentIndex(1)
    options.space.setValue(40)
    assert (options.space_mm, options.board.value()) == (40, 520)
    options.board.setValue(500)
    assert (options.space_mm, options.space.value()) == (pytest.approx(500 / 13, rel=1e-3), 38.5)
    options.space.selectAll()
    qtbot.keyClicks(options.space, "999")
    assert "Make it 2 to 150" in options.problem
