import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from app.zones.pictures.scene_font import measure
from app.zones.pictures.scene_text import paint_text
from engine.zones.drawing.text import Text
from engine.zones.grid.shape import Rectangle


@pytest.mark.parametrize("dpi", [96, 300, 1200])
@pytest.mark.parametrize("size", [12, 40])
def test_spaced_capitals_are_as_wide_as_measured_at_any_resolution(qapp, dpi, size):
    image = QImage(800, 100, QImage.Format.Format_Grayscale8)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    image.fill(Qt.GlobalColor.white)
    box = Rectangle(0, 0, 800, 100)
    with QPainter(image) as painter:
        paint_text(painter, Text(("Sparrow Gate",), box, size, "#000000", "#808080", is_capitals=True, spacing=0.05))
    rows, columns = np.nonzero(np.frombuffer(image.constBits(), np.uint8).reshape(100, 800) < 255)
    width = (measure("SPARROW GATE", False) + 12 * 0.05) * size
    assert (columns.min(), columns.max()) == pytest.approx((400 - width / 2, 400 + width / 2), abs=0.25 * size)
    assert (rows.min() + rows.max()) / 2 == pytest.approx(50, abs=0.2 * size)
