from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from app.widgets.picture_cache import PictureCache, Rendering

VIEW = QRectF(0, 0, 40, 40)


def filled(rect, scale, colour):
    return Rendering.of(rect, scale, lambda painter: painter.fillRect(rect, QColor(colour)))


def test_the_overview_fills_in_around_a_transparent_detail_and_not_behind_it(qapp):
    cache = PictureCache(filled(QRectF(0, 0, 10, 20), 2, "transparent"), filled(QRectF(0, 0, 10, 10), 1, "red"))
    seen = Rendering.of(VIEW, 4, lambda painter: cache.draw(painter, VIEW, 4), "white").image
    assert [seen.pixelColor(x, 39).name() for x in (19, 20, 39)] == ["#ffffff", "#ff0000", "#ff0000"]


def test_it_is_sharp_only_inside_the_detail_and_at_its_scale(qapp):
    cache = PictureCache(filled(VIEW, 2, "red"))
    assert cache.is_sharp(VIEW, 2)
    assert not cache.is_sharp(VIEW.translated(1, 0), 2)
    assert not cache.is_sharp(VIEW, 4)
