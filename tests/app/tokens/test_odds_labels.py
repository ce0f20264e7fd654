from PySide6.QtGui import QPainter

from app.tokens.pictures import labels
from app.tokens.pictures.layout import board_layout
from engine.tokens.games.board_csv import usa_game


def test_a_long_figure_on_a_wide_call_out_is_as_large_as_a_short_one(qapp, monkeypatch):
    layout, fonts = board_layout(usa_game()), {}
    monkeypatch.setattr(labels, "_write", lambda _painter, _centre, _height, text, font, _: fonts.update({text: font}))
    for figure in (".22", "1.09"):
        labels.write_odds(QPainter(), layout.places["NY"], layout.slot, "#6a85cc", figure)
    assert fonts["1.09"] == fonts[".22"]
