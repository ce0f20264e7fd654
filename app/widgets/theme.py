"""Light and dark colours, and the icons."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetrics, QIcon, QPainter, QPalette
from PySide6.QtWidgets import QApplication

RESOURCES = Path(str(files("resources")))
THEMES = {"system": "Like the &system", "light": "&Light", "dark": "&Dark"}

# Each colour in light, and in dark.
_COLOURS = {
    "window": ("#eef1f5", "#171b21"),
    "card": ("#ffffff", "#222830"),
    "field": ("#ffffff", "#2b323c"),
    "text": ("#1f2733", "#e6eaf0"),
    "soft": ("#5b6675", "#a3adbb"),
    "faint": ("#9aa3af", "#697382"),
    "line": ("#dde2e9", "#323a45"),
    "edge": ("#bcc4d0", "#495362"),
    "hover": ("#e6ebf2", "#343d49"),
    "selected": ("#dbe9fc", "#27405f"),
    "accent": ("#1f6bd0", "#6aa7f5"),
    "primary": ("#1f6bd0", "#2c6fcb"),
    "primary_hover": ("#185ab3", "#3a7fdd"),
    "error": ("#b3261e", "#ffb0a8"),
    "error_ground": ("#fdeceb", "#4a2526"),
    "warning_ground": ("#fdf3d3", "#463c1c"),
}
_Role = QPalette.ColorRole
_ROLES = {
    "window": [_Role.Window, _Role.AlternateBase],
    "card": [_Role.Base, _Role.ToolTipBase],
    "field": [_Role.Button],
    "text": [_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText],
    "soft": [_Role.PlaceholderText],
    "accent": [_Role.Link, _Role.LinkVisited, _Role.Accent],
    "primary": [_Role.Highlight],
    "edge": [_Role.Mid],
}
TOOL_ICON_SIDE = 18
STYLE = "fusion"


def apply_theme(name: str) -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    hints = application.styleHints()
    hints.setColorScheme(schemes.get(name, Qt.ColorScheme.Unknown))
    # Some platforms ignore that request, so the palette is set in full as well.
    is_dark = schemes.get(name, hints.colorScheme()) == Qt.ColorScheme.Dark
    colours = {key: pair[is_dark] for key, pair in _COLOURS.items()}
    palette = QPalette(QColor(colours["field"]), QColor(colours["window"]))
    for key, roles in _ROLES.items():
        for role in roles:
            palette.setColor(role, QColor(colours[key]))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours["faint"]))
    palette.setColor(_Role.HighlightedText, Qt.GlobalColor.white)
    points = application.font().pointSizeF()
    sizes = {"title_size": round(points * 1.25), "small_size": round(points * 0.9, 1)}
    # Each padding_N is N pixels, less the blank that the font itself leaves above and below its letters.
    blank = max(0, QFontMetrics(application.font()).height() - letter_height(application.font()))
    sizes |= {f"padding_{pixels}": max(0, pixels - (blank + 1) // 2) for pixels in range(2, 7)}
    sheet = Template((RESOURCES / "themes" / "window.qss").read_text(encoding="utf-8"))
    style_sheet = sheet.substitute(colours, icons=(RESOURCES / "icons").as_posix(), **sizes)
    if style_sheet != application.styleSheet():
        application.setPalette(palette)
        application.setStyleSheet(style_sheet)


def letter_height(font: QFont) -> int:
    """What a line of text needs. A font's own height can be far more: Noto Sans adds a fifth, all of it blank."""
    return min(QFontMetrics(font).height(), round(QFontInfo(font).pixelSize() * 1.25))


def theme_colour(key: str) -> QColor:
    return QColor(_COLOURS[key][QApplication.palette().window().color().lightness() < 128])


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


@cache
def tool_icon(name: str) -> QIcon:
    """Faded when disabled. Qt's own disabled look is lighter, which on a dark window is brighter."""
    made = QIcon()
    for side in {round(TOOL_ICON_SIDE * screen.devicePixelRatio()) for screen in QApplication.screens()}:
        made.addPixmap(pixmap := icon(name).pixmap(QSize(side, side), 1))
        with QPainter(pixmap) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(pixmap.rect(), QColor(130, 140, 154, 110))
        made.addPixmap(pixmap, QIcon.Mode.Disabled)
    return made
