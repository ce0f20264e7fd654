import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from app.tokens.odds.chart import PROFILE_COLOURS
from app.tokens.odds.comparison import _shade_of_change
from app.tokens.pictures import labels
from app.tokens.pictures.layout import board_layout
from app.tokens.pictures.painter import BoardPainter
from app.tokens.pictures.shapes import fitted
from engine.tokens.games.board_csv import usa_game


@pytest.mark.parametrize("code", ["NY", "RI", "DC", "CA"])
def test_a_long_figure_is_as_large_as_a_short_one(qapp, monkeypatch, code):
    layout, fonts = board_layout(usa_game()), {}
    monkeypatch.setattr(labels, "_write", lambda _painter, _centre, _height, text, font, _: fonts.update({text: font}))
    for figure in (".22", "1.09", "−.11"):
        labels.write_odds(QPainter(), layout.places[code], layout.slot, "#6a85cc", figure)
    assert fonts["1.09"] == fonts["−.11"] == fonts[".22"]


@pytest.mark.parametrize(("width", "has_codes"), [(200, False), (700, True)])
def test_a_map_without_figures_has_codes_only_where_they_can_be_read(qapp, monkeypatch, width, has_codes):
    layout, written = board_layout(usa_game()), []
    monkeypatch.setattr(labels, "_write", lambda _painter, _centre, _height, text, *_: written.append(text))
    image = QImage(width, width, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.setTransform(fitted(layout.bounds, image.rect().toRectF()))
        BoardPainter(layout).paint_figures(painter, dict.fromkeys(layout.places, "#6a85cc"), {})
    assert ("TX" in written) == has_codes


def test_a_difference_has_the_hue_of_the_bars_of_the_profile_that_has_more():
    hues = [QColor(_shade_of_change(second_less_first)).hue() for second_less_first in (-1, 1)]
    assert hues == pytest.approx([QColor(colour).hue() for colour in PROFILE_COLOURS], abs=3)
