"""The exact odds: a shaded map, and tables by state and by storm. The profile editor shows the map too."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QTabBar

from app.painting.legend import LegendEntry, swatch
from app.services.jobs import Jobs
from app.tokens.board.region_link import RegionLink
from app.tokens.board.view import BoardView
from app.tokens.pictures.layout import BoardLayout, board_layout
from app.tokens.pictures.painter import shade
from app.widgets.controls import STRETCH, column, described, label, row
from app.widgets.fields import Banner
from app.widgets.legend import Legend
from app.widgets.tables import Column, Table
from engine.errors import GroundplanError
from engine.progress import Progress
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.formats.reports import describe_settings
from engine.tokens.odds import TokenOdds, token_odds
from engine.tokens.profiles.profile import KIND_NAMES, KINDS
from engine.tokens.settings import TokenSettings

_DELAY_MS = 60
_mean = "{:.3f}".format


class OddsMap(QFrame):
    """Counts the odds of whichever settings it was given last."""

    shown = Signal()

    def __init__(
        self, jobs: Jobs, lane: str, offer_fixes: Callable[[ImpossibleRequestError], object] | None = None
    ) -> None:
        super().__init__()
        self._jobs, self._lane, self._offer_fixes = jobs, lane, offer_fixes
        self._settings: TokenSettings | None = None
        self._layout: BoardLayout | None = None
        self.odds: TokenOdds | None = None
        self.view, self.legend, self.problem = BoardView("Odds map"), Legend(), Banner("warning")
        self.caption = label(role="soft", wrap=True)
        self.kinds = described(QTabBar(drawBase=False, expanding=False), "Token", "Whose odds the map shows")
        for name in KIND_NAMES:
            self.kinds.addTab(f"{name.capitalize()}s")
        self.kinds.currentChanged.connect(self._paint)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._count)
        title = row(label("Mean number in each state", "heading"), STRETCH, self.kinds)
        self.setLayout(column(title, self.caption, self.problem, self.view, self.legend, spacing=4, grow=self.view))

    def follow(self, settings: TokenSettings) -> None:
        self._jobs.cancel_lane(self._lane)
        self._settings = settings
        self.caption.setText("Counting…")
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self._jobs.cancel_lane(self._lane)

    def _count(self) -> None:
        if settings := self._settings:

            def count(progress: Progress) -> tuple[BoardLayout, TokenOdds | GroundplanError]:
                try:
                    return board_layout(settings.board), token_odds(settings, progress=progress)
                except GroundplanError as error:
                    return board_layout(settings.board), error

            self._jobs.start("Counting the odds", count, lambda found: self._show(settings, *found), lane=self._lane)

    def _show(self, settings: TokenSettings, layout: BoardLayout, outcome: TokenOdds | GroundplanError) -> None:
        self._layout, self.odds = layout, outcome if isinstance(outcome, TokenOdds) else None
        self.caption.setText(f"{describe_settings(settings)}. Counted exactly, not simulated.")
        if not isinstance(outcome, ImpossibleRequestError):
            self.problem.say("" if self.odds else str(outcome))
        elif self._offer_fixes:
            self.problem.say(outcome.cause, "Fix it…", partial(self._offer_fixes, outcome))
        else:
            self.problem.say(outcome.cause)
        self._paint()
        self.shown.emit()

    def _paint(self) -> None:
        if not (layout := self._layout):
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

        self.view.show_board(layout, lambda board, painter: board.paint_means(painter, means, kind), describe)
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
        items = (self._title, self.states, label("Mean by storm", "heading"), self.storms)
        self.setLayout(column(*items, margin=10, spacing=4, grow=self.states))
        self.link = RegionLink(odds_map.view, [self.states])
        odds_map.shown.connect(self._fill)
        odds_map.kinds.currentChanged.connect(self._fill)

    def _fill(self) -> None:
        odds, kind = self._map.odds, self._map.kinds.currentIndex()
        self._title.setText(f"{KIND_NAMES[kind].capitalize()}s by state")
        if odds is None:
            self.states.show_rows([])
            self.storms.show_rows([])
            return
        regions = sorted(odds.settings.board.regions, key=lambda region: region.name)
        self.states.show_rows(
            [(each.code, each.name, odds.means[kind][each.code], odds.chances[kind][each.code]) for each in regions]
        )
        self.storms.show_rows([(storm, storm, *means) for storm, means in odds.storm_means().items()])
