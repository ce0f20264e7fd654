"""Any group's colour shows on a light window and on a dark one."""

import pytest
from PySide6.QtGui import QColor

from app.tokens.pictures.colours import contrast, rim_of, tint_of

DARK_WINDOW = "#222830"


@pytest.mark.parametrize("colour", ["#000000", "#41464e", "#000080", "#ffffff", "#ffff00", "#86b6ea"])
def test_a_tint_shows_on_either_window(colour):
    assert contrast(tint_of(colour), DARK_WINDOW) >= 4.5
    assert contrast(tint_of(colour), "#ffffff") >= 1.6


def test_only_a_dark_colour_gets_a_light_rim():
    usual = QColor("#3a4452")
    assert contrast(rim_of("#41464e", usual).name(), DARK_WINDOW) > 4.5
    assert rim_of("#86b6ea", usual) == usual
