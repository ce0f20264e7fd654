"""Plain text in pictures."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

INK = "#1f2733"
SOFT_INK = "#5b6675"

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter


def pixel_font(size: float, *, bold: bool = False) -> QFont:
    font = QFont()
    font.setPixelSize(max(1, round(size)))
    font.setBold(bold)
    # Unhinted text keeps its width when the picture is scaled.
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def text_width(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)


def fitting_font(text: str, size: float, width: float, *, bold: bool = False) -> QFont:
    """For text that must be smaller rather than cut short."""
    needed = text_width(text, pixel_font(size, bold=bold))
    return pixel_font(size if needed <= width else max(size / 3, round(size) * width / needed - 0.5), bold=bold)


def draw_text(
    painter: QPainter, box: QRectF, text: str, font: QFont, colour: QColor | str = INK, align: Qt.AlignmentFlag = LEFT
) -> None:
    """One line, cut short with an ellipsis if it is wider than its box."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    line = QFontMetricsF(font).elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, box.width() + 1)
    painter.drawText(box, align | Qt.TextFlag.TextDontClip, line)


def draw_paragraph(painter: QPainter, box: QRectF, text: str, font: QFont, colour: str) -> None:
    """Wrapped text, clipped to its box."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(box, Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap, text)


def wrapped_lines(text: str, font: QFont, width: float) -> list[str]:
    """Broken between words, and inside a word that is too long for a line."""
    option, lines = QTextOption(), []
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    for paragraph in [" ".join(each.split()) for each in text.splitlines()] or [""]:
        layout, units = QTextLayout(paragraph, font), paragraph.encode("utf-16-le", "replace")  # Qt counts in these.
        layout.setTextOption(option)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            start = 2 * line.textStart()
            lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le").rstrip())
        layout.endLayout()
    return lines


def is_dark(colour: QColor | str) -> bool:
    shade = QColor(colour)
    return 0.299 * shade.red() + 0.587 * shade.green() + 0.114 * shade.blue() < 125


def ink_on(colour: QColor | str) -> str:
    return "#ffffff" if is_dark(colour) else INK
