"""A small bar chart of the chance of each number of tokens, for one profile or two."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.tokens.odds.wording import percent
from app.widgets.controls import described, plain_tip
from app.widgets.theme import theme_colour
from engine.tokens.histograms import Histogram

# Told apart with any colour blindness, and clear on a light window and a dark one.
PROFILE_COLOURS = ("#3b82e6", "#e07b1a")

# Numbers that are rarer than this, at either end, share a bar with the nearest that is not.
_RARE = 0.005
_FEWEST_BARS, _MOST_BARS = 4, 12
_WIDEST_BAR, _PALE = 44, 0.35


class Span(NamedTuple):
    """The numbers of tokens that one bar stands for. The last has no `most`."""

    least: int
    most: int | None

    def __str__(self) -> str:
        if self.most is None:
            return f"{self.least}+"
        if self.least == self.most:
            return str(self.least)
        return f"{self.least}–{self.most}" if self.least else f"≤{self.most}"


def spans_of(histograms: Sequence[Histogram], most_bars: int) -> list[Span]:
    """Every number is in one span. Where there is room they are 0, 1, 2 and so on."""
    possible = max(len(each.chances) for each in histograms) - 1
    usual = [number for each in histograms for number, chance in enumerate(each.chances) if chance >= _RARE]
    lowest, highest = min(usual, default=0), max(*usual, min(possible, _FEWEST_BARS - 1), 0)
    lowest = 0 if highest < most_bars else lowest
    step = max(1, (highest - lowest + 1 + most_bars // 3) // most_bars)
    # A few numbers too many go into the bars at the ends, the rarest first, which keeps the others simple.
    while highest - lowest >= most_bars * step:
        if sum(each.between(0, lowest) - each.between(highest) for each in histograms) < 0:
            lowest += 1
        else:
            highest -= 1
    starts = [0, *range(lowest + step, highest + 1, step)]
    spans = [Span(start, end - 1) for start, end in pairwise(starts)]
    return [*spans, Span(starts[-1], possible if starts[-1] == possible else None)]


class Chart(QWidget):
    chosen = Signal(int)  # the least number of the bar that was clicked

    def __init__(self) -> None:
        super().__init__()
        self.histograms: Sequence[Histogram] = ()
        self._least = 0
        described(self, "Chart of chances", "The chance of each number. Click a bar to ask about so many or more.")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setMinimumSize(160, 50)
        self.setMouseTracking(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_histograms(self, histograms: Sequence[Histogram], least: int) -> None:
        """The bars from `least` on are strong and the others pale. With 0, only the first is strong."""
        self.histograms, self._least = histograms, least
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(360, 6 * self.fontMetrics().height())

    def spans(self) -> list[Span]:
        if not self.histograms:
            return []
        metrics, highest = QFontMetrics(self._font()), max(len(each.chances) for each in self.histograms)
        figures = len(self.histograms) * metrics.horizontalAdvance("00%n")
        width = max(figures, metrics.horizontalAdvance(f"{highest}–{highest}n"))
        return spans_of(self.histograms, min(_MOST_BARS, max(_FEWEST_BARS, self.width() // width)))

    def _font(self) -> QFont:
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * 0.9)
        return font

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (spans := self.spans()):
            return
        line = QFontMetrics(self._font()).height()
        floor, width = self.height() - line - 1, self.width() / len(spans)
        chances = [[each.between(*span) for span in spans] for each in self.histograms]
        tallest = max(max(own) + each.margin(max(own)) for own, each in zip(chances, self.histograms, strict=True))
        scale, share = (floor - line) / min(1, tallest), (width - 6) / len(chances)
        bar_width = min(_WIDEST_BAR, share)
        with QPainter(self) as painter:
            painter.setFont(self._font())
            painter.setOpacity(1 if self.isEnabled() else _PALE)
            painter.fillRect(0, floor, self.width(), 1, theme_colour("edge"))
            for place, span in enumerate(spans):
                is_asked = span.least >= self._least if self._least else span.most == 0
                painter.setPen(theme_colour("text"))
                painter.drawText(QRectF(place * width, floor + 1, width, line), Qt.AlignmentFlag.AlignCenter, str(span))
                left = (place + 0.5) * width - bar_width * len(chances) / 2
                for number, histogram in enumerate(self.histograms):
                    chance, colour = chances[number][place], QColor(PROFILE_COLOURS[number])
                    colour.setAlphaF(1 if is_asked else _PALE)
                    bar = QRectF(left + number * bar_width + 1, floor - chance * scale, bar_width - 2, chance * scale)
                    painter.fillRect(bar, colour)
                    margin = histogram.margin(chance)
                    top, bottom = (floor - each * scale for each in (min(1, chance + margin), max(0, chance - margin)))
                    _paint_figure(painter, bar.center().x(), top, bottom, percent(chance, 0), is_strong=is_asked)

    def _span_at(self, event: QMouseEvent) -> Span | None:
        spans = self.spans()
        place = int(event.position().x() * len(spans) / self.width())
        return spans[place] if 0 <= place < len(spans) else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if span := self._span_at(event):
            self.chosen.emit(span.least)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if span := self._span_at(event):
            rows = {str(span): span} | ({f"{span.least}+": Span(span.least, None)} if span.least else {})
            lines = (
                f"{title}: {' against '.join(percent(each.between(*own)) for each in self.histograms)}"
                for title, own in rows.items()
            )
            self.setToolTip(plain_tip("\n".join(lines)))


def _paint_figure(painter: QPainter, x: float, top: float, bottom: float, text: str, *, is_strong: bool) -> None:
    """A line for the margin, if that is large enough to see, and the figure above it."""
    painter.setPen(QPen(theme_colour("text" if is_strong else "soft"), 1))
    if bottom - top > 4:
        painter.drawLine(QPointF(x, top), QPointF(x, bottom))
    line = painter.fontMetrics().height()
    painter.drawText(QRectF(x - 40, top - line, 80, line), Qt.AlignmentFlag.AlignCenter, text)
