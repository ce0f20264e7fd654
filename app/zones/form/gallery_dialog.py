"""The gallery: many maps from the same form, to pick one from."""

from itertools import zip_longest
from math import ceil

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QProgressBar, QSizePolicy, QWidget

from app.painting.text import CENTRE, draw_text
from app.widgets.controls import STRETCH, column, described, label, row, scrolling, tab_bar
from app.widgets.dialogs import Dialog
from app.widgets.fields import Banner
from app.widgets.theme import theme_colour
from app.zones.document.gallery import SEARCHED, SHOWN, Candidate
from app.zones.document.map_document import MapDocument
from app.zones.pictures.art import PlotOptions
from engine.zones.growth.scores import MERITS

_SMALLEST_CARD = 190
_PAD = 5
_MARGIN = 46  # of the dialog, with its scroll bar


class Card(QAbstractButton):
    def __init__(self, side: int) -> None:
        super().__init__()
        self.candidate: Candidate | None = None
        self._side = side
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setEnabled(False)

    def show_candidate(self, candidate: Candidate | None, caption: str) -> None:
        if candidate is not self.candidate:
            self.candidate = candidate
            self.setText(caption)
            self.setEnabled(candidate is not None)
            described(self, caption, "Click to keep this map" if candidate else "")

    def sizeHint(self) -> QSize:
        return QSize(self._side + 2 * _PAD, self._side + 2 * _PAD + self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        is_lit = self.isEnabled() and (self.underMouse() or self.hasFocus())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme_colour("accent" if is_lit else "line"))
            painter.setBrush(theme_colour("selected" if is_lit else "card"))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            if self.candidate:
                picture = QRect(_PAD, _PAD, self._side, self._side)
                painter.drawImage(picture, self.candidate.picture)
                caption = QRect(0, picture.bottom(), self.width(), self.height() - picture.bottom())
                draw_text(painter, caption.toRectF(), self.text(), self.font(), theme_colour("soft"), CENTRE)


class GalleryDialog(Dialog):
    def __init__(self, parent: QWidget, document: MapDocument) -> None:
        super().__init__(parent, "Gallery")
        self._document = document
        gallery = self.gallery = document.gallery
        size = parent.window().size() - QSize(24, 24)
        across = next((count for count in (8, 6, 4, 3) if (size.width() - _MARGIN) // count >= _SMALLEST_CARD), 2)
        self._side = (size.width() - _MARGIN) // across - 3 * _PAD - 1
        self.cards, grid = [Card(self._side) for _ in range(SHOWN)], QGridLayout()
        grid.setSpacing(_PAD + 1)
        for place, card in enumerate(self.cards):
            grid.addWidget(card, *divmod(place, across))
            card.clicked.connect(lambda _, card=card: self._keep(card))
        titles = [f"Any {SHOWN}", *(f"{merit.title} of {SEARCHED:,}" for merit in MERITS)]
        self.choices = tab_bar("Which maps", "Show the first maps that come, or search many for the best", titles)
        self.choices.currentChanged.connect(self._search)
        self.state, self.problem, self.bar = label(role="soft"), Banner("error"), QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(160)
        self.stop_button = self.stay_button("Stop", gallery.stop)
        self.more_button = self.stay_button("Show others", self._search)
        cards = scrolling(column(grid, STRETCH))
        buttons = (self.stop_button, self.more_button, self.stay_button("Close", self.reject))
        gallery.changed.connect(self._refresh)
        self.finished.connect(lambda: gallery.stop())
        self.heading.hide()
        foot = row(self.state, self.bar, STRETCH, *buttons, spacing=10)
        self._search()
        self.open_with(self.choices, self.problem, cards, foot, grow=cards, width=size.width(), height=size.height())

    def _search(self) -> None:
        ratio, place = self.devicePixelRatioF(), self.choices.currentIndex()
        paper = theme_colour("card").name()
        plot_options = PlotOptions(self._document.has_patterns, ids=False, paper=paper, unit=ratio, grain=ceil(ratio))
        self.gallery.search(MERITS[place - 1] if place else None, round(self._side * ratio), plot_options)

    def _refresh(self) -> None:
        gallery = self.gallery
        for card, candidate in zip_longest(self.cards, gallery.candidates):
            card.show_candidate(candidate, self._caption(candidate) if candidate else "")
        is_done = gallery.seen == gallery.wanted
        self.state.setText("Click a map to keep it." if is_done else f"{gallery.seen:,} of {gallery.wanted:,} grown.")
        self.bar.setRange(0, gallery.wanted)
        self.bar.setValue(gallery.seen)
        self.problem.say(gallery.problem)
        self.bar.setVisible(gallery.is_searching)
        self.stop_button.setVisible(gallery.is_searching)

    def _caption(self, candidate: Candidate) -> str:
        if merit := self.gallery.merit:
            return f"{candidate.score:.1%} {merit.word}  ·  {candidate.seed}"
        return f"Seed {candidate.seed}"

    def _keep(self, card: Card) -> None:
        if card.candidate:
            self._document.choose_candidate(card.candidate.seed)
            self.accept()
