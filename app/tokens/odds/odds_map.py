"""The odds as a shaded map, for the Odds view and the profile editor."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QHideEvent, QPainter, QShowEvent
from PySide6.QtWidgets import QFrame

from app.painting.legend import LegendEntry, swatch
from app.services.jobs import OnError
from app.tokens.board.view import BoardView
from app.tokens.document.odds_counter import OddsCounter
from app.tokens.odds.wording import how_sure
from app.tokens.pictures.colours import shade
from app.tokens.pictures.marks import range_marks
from app.tokens.pictures.painter import BoardPainter
from app.widgets.controls import column, label, plain_caption, plain_tip, row, tab_bar
from app.widgets.fields import Banner
from app.widgets.legend import Legend
from engine.text.phrases import cut_short
from engine.tokens.advice import ImpossibleRequestError
from engine.tokens.formats.reports import describe_request, describe_settings
from engine.tokens.games.game import Game
from engine.tokens.games.token_types import TokenType, Words, capitalised
from engine.tokens.odds import TokenOdds

_FADED = 0.45
_LONGEST_TAB = 16
# So many tabs are shortened to fit, and the heading wraps beside them. More tabs scroll.
_MOST_FITTED_TABS = 5


class OddsMap(QFrame):
    """Shows a counter's odds. While it counts anew, the last ones stay in sight but faded, so that nothing flickers."""

    shown = Signal()

    def __init__(
        self, counter: OddsCounter, offer_fixes: OnError | None = None, rival: OddsCounter | None = None
    ) -> None:
        """A `rival` is in sight whenever the counter is, and the caption gives the wider margin of the two."""
        super().__init__()
        self.counter, self._offer_fixes = counter, offer_fixes
        self._counters = (counter, rival) if rival else (counter,)
        self.odds: TokenOdds | None = None
        # Those of the odds in sight, which lag behind the counter's while it counts.
        self.types: tuple[TokenType, ...] = ()
        self.words = Words()
        self.view = BoardView("Odds map", counter.jobs, shows_odds=True)
        self.legend, self.problem = Legend(), Banner("warning")
        self.caption = label(role="soft", wrap=True)
        self.type_tabs = tab_bar("Token", "Whose odds the map shows", ())
        self.type_tabs.currentChanged.connect(self._paint)
        counter.changed.connect(self._follow)
        counter.sharpened.connect(self._follow_sample)
        if rival:
            rival.changed.connect(self._show_caption)
            rival.sharpened.connect(self._show_caption)
        self._heading = label(role="heading", wrap=True)
        self._title = row(self._heading, self.type_tabs, grow=self._heading)
        parts = (self._title, self.caption, self.problem, self.view, self.legend)
        self.setLayout(column(*parts, spacing=4, grow=self.view))
        blank = Game(())
        self._use_game(blank.types, blank.words)

    def showEvent(self, event: QShowEvent) -> None:
        for counter in self._counters:
            counter.set_in_sight(True)

    def hideEvent(self, event: QHideEvent) -> None:
        for counter in self._counters:
            counter.set_in_sight(False)

    def hide_map(self, is_hidden: bool) -> None:
        """To make room for a comparison. The heading stays, and the compared maps name their profiles themselves."""
        self.view.setHidden(is_hidden)
        self.legend.setHidden(is_hidden)
        self._show_caption()

    def _show_caption(self) -> None:
        describe = describe_request if self.view.isHidden() else describe_settings
        words = describe(self.counter.settings) if self.counter.settings else ""
        if self.counter.is_counting:
            words = "Counting…"
        elif self.counter.odds:
            margin, deals = max((each.odds.margin, each.odds.deals) for each in self._counters if each.odds)
            words += f". {how_sure(margin, deals)}" if deals else ". The map is counted exactly."
        self.caption.setText(words)

    def _follow_sample(self) -> None:
        if self.odds and self.counter.odds and self.odds.deals == self.counter.odds.deals:
            self._show_caption()
        else:
            self._follow()

    def _use_game(self, types: tuple[TokenType, ...], words: Words) -> None:
        self.words = words
        self._heading.setText(f"Mean number in each {words.region.one}")
        if types == self.types:
            return
        self.types, type_tabs = types, self.type_tabs
        with QSignalBlocker(type_tabs):
            while type_tabs.count() > len(types):
                type_tabs.removeTab(type_tabs.count() - 1)
            while type_tabs.count() < len(types):
                type_tabs.addTab("")
        names = [capitalised(token.noun.many) for token in types]
        for type_index, name in enumerate(names):
            type_tabs.setTabText(type_index, plain_caption(cut_short(name, _LONGEST_TAB)))
            type_tabs.setTabToolTip(type_index, plain_tip(name))
        scrolls = len(types) > _MOST_FITTED_TABS
        type_tabs.setUsesScrollButtons(scrolls)
        self._title.setStretchFactor(type_tabs, 2 if scrolls else 0)
        is_crowded = sum(map(len, names)) > 2 * _LONGEST_TAB and not scrolls
        type_tabs.setElideMode(Qt.TextElideMode.ElideRight if is_crowded else Qt.TextElideMode.ElideNone)

    def _follow(self) -> None:
        counter, refusal = self.counter, self.counter.refusal
        if not counter.is_counting:
            self.odds = counter.odds
        if settings := (self.odds.settings if self.odds else counter.settings):
            self._use_game(settings.types, settings.game.words)
            self.view.show_marks(range_marks(settings))
        self._show_caption()
        if counter.was_cancelled:
            self.problem.say("The count was cancelled.", "Count again", counter.count_again)
        elif not isinstance(refusal, ImpossibleRequestError):
            self.problem.say(str(refusal or " ".join(self.odds.notes if self.odds else ())))
        elif self._offer_fixes:
            self.problem.say(refusal.cause, "Fix it…", partial(self._offer_fixes, refusal))
        else:
            self.problem.say(refusal.cause)
        self._paint()
        self.shown.emit()

    def _paint(self) -> None:
        if not (layout := self.counter.layout):
            return
        type_index, odds = self.type_tabs.currentIndex(), self.odds
        means, colour = odds.means[type_index] if odds else None, self.types[type_index].colour
        opacity = _FADED if self.counter.is_counting else 1

        def describe(code: str) -> str:
            lines = (
                f"{capitalised(token.noun.many)}: {odds.means[each][code]:.3f} on average, "
                f"{odds.chances[each][code]:.1%} for one or more"
                for each, token in enumerate(self.types)
                if odds and (each == type_index or len(self.types) <= _MOST_FITTED_TABS)
            )
            return "\n".join([layout.game.by_code[code].name, *lines])

        def paint(board: BoardPainter, painter: QPainter) -> None:
            painter.setOpacity(opacity)
            board.paint_means(painter, means, colour)

        self.view.show_board(layout, paint, describe)
        most = max(means.values()) if means else 0
        shares = (0, 0.1, 0.25, 0.5, 1) if most else ()
        entries = [LegendEntry(f"{share * most:.2f}", swatch(QColor(shade(colour, share)))) for share in shares]
        self.legend.show_entries(entries)
