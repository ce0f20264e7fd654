"""The bundled fonts of drawn maps. Qt takes any letter that they lack from the system's fonts."""

from functools import cache, lru_cache
from importlib.resources import files

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF

from engine.zones.drawing.text import FONT, SANS_FONT

FONT_FILES = {False: "IMFellEnglish-Regular.ttf", True: "IMFellEnglish-Italic.ttf"}  # by whether it is italic
_SANS_FILE = "Lato-Regular.ttf"
# Text is shaped at this size, and then scaled.
FONT_PIXELS = 100


def font_bytes(is_italic: bool, *, is_sans: bool = False) -> bytes:
    return files("resources").joinpath("fonts", _SANS_FILE if is_sans else FONT_FILES[is_italic]).read_bytes()


@cache
def _register(is_sans: bool) -> None:
    for is_italic in (False,) if is_sans else FONT_FILES:
        QFontDatabase.addApplicationFontFromData(font_bytes(is_italic, is_sans=is_sans))


def scene_font(is_italic: bool, *, is_sans: bool = False) -> QFont:
    _register(is_sans)
    font = QFont(SANS_FONT if is_sans else FONT)
    font.setItalic(is_italic and not is_sans)
    font.setPixelSize(FONT_PIXELS)
    font.setStyleHint(QFont.StyleHint.SansSerif if is_sans else QFont.StyleHint.Serif)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@lru_cache(maxsize=4096)
def measure(text: str, is_italic: bool, *, is_sans: bool = False) -> float:
    return QFontMetricsF(scene_font(is_italic, is_sans=is_sans)).horizontalAdvance(text) / FONT_PIXELS
