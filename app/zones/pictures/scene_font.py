"""The bundled font of drawn maps. Qt takes any letter that it lacks from the system's fonts."""

from functools import cache, lru_cache
from importlib.resources import files

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF

from engine.zones.drawing.text import FONT

FONT_FILES = {False: "IMFellEnglish-Regular.ttf", True: "IMFellEnglish-Italic.ttf"}  # by whether it is italic
# Text is shaped at this size, and then scaled.
FONT_PIXELS = 100


def font_bytes(is_italic: bool) -> bytes:
    return files("resources").joinpath("fonts", FONT_FILES[is_italic]).read_bytes()


@cache
def _register() -> None:
    for is_italic in FONT_FILES:
        QFontDatabase.addApplicationFontFromData(font_bytes(is_italic))


def scene_font(is_italic: bool) -> QFont:
    _register()
    font = QFont(FONT)
    font.setItalic(is_italic)
    font.setPixelSize(FONT_PIXELS)
    font.setStyleHint(QFont.StyleHint.Serif)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@lru_cache(maxsize=4096)
def measure(text: str, is_italic: bool) -> float:
    return QFontMetricsF(scene_font(is_italic)).horizontalAdvance(text) / FONT_PIXELS
