"""The Odds view: one profile's odds, or two profiles' side by side."""

from collections.abc import Callable

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QStackedWidget

from app.tokens.board.view import BoardView
from app.tokens.document.deal_document import DealDocument
from app.tokens.odds.comparison import ComparisonMaps, RivalChoice
from app.tokens.odds.odds_map import OddsMap
from app.tokens.odds.tables import ComparisonTables, OddsTables
from app.widgets.controls import column, panel
from engine.tokens.advice import ImpossibleRequestError

_LEAST_MAP_HEIGHT = 110


class OddsView(QObject):
    """Its two widgets, `middle` and `side`, stand in different panes of the tab."""

    def __init__(
        self, document: DealDocument, offer_fixes: Callable[[ImpossibleRequestError], object], parent: QObject
    ) -> None:
        super().__init__(parent)
        self._document = document
        self.map = OddsMap(document.odds, offer_fixes)
        self.rival, self.compared_maps = RivalChoice(document), ComparisonMaps()
        self.map.view.setMinimumHeight(_LEAST_MAP_HEIGHT)
        self.tables, self.compared_tables = OddsTables(self.map), ComparisonTables(self.compared_maps.difference)
        self._layout = column(self.map, self.compared_maps, self.rival, margin=(12, 0, 12, 10), grow=self.compared_maps)
        self.middle, self.side = panel(self._layout), QStackedWidget()
        for tables in (self.tables, self.compared_tables):
            self.side.addWidget(tables)
        for signal in (self.map.shown, document.rival_odds.changed, self.map.type_tabs.currentChanged):
            signal.connect(self._follow)
        self._follow()

    @property
    def largest_board(self) -> BoardView:
        return self.map.view if self.compared_maps.isHidden() else self.compared_maps.difference

    def _follow(self) -> None:
        document, type_index = self._document, self.map.type_tabs.currentIndex()
        compared, layout = document.comparison, document.odds.layout
        is_counting = document.odds.is_counting or document.rival_odds.is_counting
        if compared and layout:
            self.compared_maps.show_odds(compared, layout, type_index)
            self.compared_tables.show_odds(compared, type_index)
        # While either counts anew, the last comparison stays in sight, so that nothing flickers.
        shows_two = bool(compared or (is_counting and document.rival and not self.compared_maps.isHidden()))
        self.map.hide_map(shows_two)
        self._layout.setStretchFactor(self.map, int(not shows_two))
        self.compared_maps.setVisible(shows_two)
        self.compared_tables.setEnabled(not is_counting)
        self.side.setCurrentWidget(self.compared_tables if shows_two else self.tables)
