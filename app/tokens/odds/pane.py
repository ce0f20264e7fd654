"""The exact odds: a shaded map, and tables by state and by storm. The profile editor shows the map too."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame

from app.painting.legend import LegendEntry, swatch
from app.tokens.board.region_link import RegionLink
from app.tokens.board.view import BoardView
from app.tokens.document.odds_counter import OddsCounter
from app.tokens.pictures.painter import BoardPainter, shade
from app.widgets.controls import column, label, row, rule, tab_bar
from app.widgets.fields import Banner
from app.widgets.legend import Legend
from app.widgets.tables import Column, Table
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.formats.reports import describe_settings
from engine.tokens.odds import TokenOdds
from engine.tokens.profiles.profile import KIND_NAMES, KINDS

_FADED = 0.45
_mean = "{:.3f}".format


class OddsMap(QFrame):
    """Shows a counter's odds. While it counts anew, the last ones stay in sight but faded, so that nothing flickers."""

    shown = Signal()

    def __init__(
        self, counter: OddsCounter, offer_fixes: Callable[[ImpossibleRequestError], object] | None = None
    ) -> None:
        super().__init__()
        self.counter, self._offer_fixes = counter, offer_fixes
        self.odds: TokenOdds | None = None
        self.view, self.legend, self.problem = BoardView("Odds map"), Legend(), Banner("warning")
        self.caption = label(role="soft", wrap=True)
        self.kinds = tab_bar("Token", "Whose odds the map shows", (f"{name.capitalize()}s" for name in KIND_NAMES))
        self.kinds.currentChanged.connect(self._paint)
        counter.changed.connect(self._follow)
        self.kinds.setUsesScrollButtons(False)  # The heading wraps instead.
        heading = label("Mean number in each state", "heading", wrap=True)
        title = row(heading, self.kinds, grow=heading)
        self.setLayout(column(title, self.caption, self.problem, self.view, self.legend, spacing=4, grow=self.view))

    def _follow(self) -> None:
        counter, refusal = self.counter, self.counter.refusal
        if not counter.is_counting:
            self.odds = counter.odds
        words = describe_settings(counter.settings) if counter.settings else ""
        self.caption.setText(
            "Counting…" if counter.is_counting else f"{words}. Counted exactly, not simulated." if self.odds else words
        )
        if counter.was_cancelled:
            self.problem.say("The count was cancelled.", "Count again", counter.count_again)
        elif not isinstance(refusal, ImpossibleRequestError):
            self.problem.say(str(refusal or ""))
        elif self._offer_fixes:
            self.problem.say(refusal.cause, "Fix it…", partial(self._offer_fixes, refusal))
        else:
            self.problem.say(refusal.cause)
        self._paint()
        self.shown.emit()

    def _paint(self) -> None:
        if not (layout := self.counter.layout):
            return
        kind, odds = self.kinds.currentIndex(), self.odds
        means = odds.means[kind] if odds else None

        def describe(code: str) -> str:
            lines = (
                f"{KIND_NAMES[each].capitalize()}s: {odds.means[each][code]:.3f} on average, "
                f"{odds.chances[each][code]:.1%} for one or more"
                for each in KINDS
                if odds
            )
            return "\n".join([layout.board.by_code[code].name, *lines])

        def paint(board: BoardPainter, painter: QPainter) -> None:
            painter.setOpacity(_FADED if self.counter.is_counting else 1)
            board.paint_means(painter, means, kind)

        self.view.show_board(layout, paint, describe)
        most = max(means.values()) if means else 0
        shares = (0, 0.1, 0.25, 0.5, 1) if most else ()
        self.legend.show_entries([LegendEntry(f"{share * most:.2f}", swatch(shade(kind, share))) for share in shares])


class OddsTables(QFrame):
    """By state for the token that the map shows, and by storm for both."""

    def __init__(self, odds_map: OddsMap) -> None:
        super().__init__()
        self._map = odds_map
        state_columns = (
            Column("State"),
            Column("Mean", _mean, is_number=True, sample="00.000"),
            Column("At least 1", "{:.1%}".format, is_number=True, sample="At least 1"),
        )
        storm_columns = (
            Column("Storm"),
            *(Column(title, _mean, is_number=True, sample=title) for title in ("Mansions", "M. homes")),
        )
        self.states = Table("Odds by state", "Click a column’s title to sort by it", state_columns)
        self.storms = Table("Mean by storm", "The mean number of each token in each storm’s states", storm_columns)
        self.storms.setMaximumHeight(9 * self.storms.verticalHeader().defaultSectionSize() - 10)
        self._title = label(role="heading")
        items = (self._title, self.states, rule(), label("Mean by storm", "heading"), self.storms)
        self.setLayout(column(*items, margin=10, spacing=4, grow=self.states))
        self.link = RegionLink(odds_map.view, [self.states])
        odds_map.shown.connect(self._fill)
        odds_map.kinds.currentChanged.connect(self._fill)

    def _fill(self) -> None:
        odds, kind = self._map.odds, self._map.kinds.currentIndex()
        self._title.setText(f"{KIND_NAMES[kind].capitalize()}s by state")
        self.setEnabled(not self._map.counter.is_counting)
        if odds is None:
            self.states.show_rows([])
            self.storms.show_rows([])
            return
        regions = sorted(odds.settings.board.regions, key=lambda region: region.name)
        self.states.show_rows(
            [(each.code, each.name, odds.means[kind][each.code], odds.chances[kind][each.code]) for each in regions]
        )
        self.storms.show_rows([(storm, storm, *means) for storm, means in odds.storm_means().items()])
