"""The Odds view: one profile's odds or two profiles' side by side, as maps, as tables and as a question."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFrame, QSizePolicy

from app.services.jobs import OnError
from app.tokens.board.region_link import RegionLink
from app.tokens.board.view import BoardView
from app.tokens.document.deal_document import DealDocument
from app.tokens.odds.comparison import ComparisonMaps, RivalChoice, signed
from app.tokens.odds.odds_map import OddsMap
from app.tokens.odds.question import Question
from app.widgets.controls import column, label, panel, rule, scrolling, stack
from app.widgets.tables import Column, SortableTable
from app.widgets.theme import letter_height
from engine.text.phrases import cut_short
from engine.tokens.formats.comparison import OddsComparison, difference_of
from engine.tokens.games.game import Game
from engine.tokens.games.token_types import MOBILE_HOMES, TokenType, Words, capitalised
from engine.tokens.histograms import Place

_LEAST_MAP_HEIGHT = 110
# In lines of text. A window that has less scrolls.
_LEAST_LINES = 27

_mean, _chance = "{:.3f}".format, "{:.1%}".format
_LONGEST_COLUMN = 10
_SORT_TIP = "Click a column’s title to sort by it"
# The table of groups has room for this many types. With more, it follows the map's.
_MOST_GROUP_COLUMNS = 2


class OddsView(QObject):
    """Its two widgets, `middle` and `side`, stand in different panes of the tab."""

    def __init__(self, document: DealDocument, offer_fixes: OnError, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self.map = OddsMap(document.odds, offer_fixes, document.rival_odds)
        self.question = Question(document.odds, document.rival_odds)
        self.rival, self.compared_maps = RivalChoice(document), ComparisonMaps(document.services.jobs)
        self.map.view.setMinimumHeight(_LEAST_MAP_HEIGHT)
        # The map takes the height that is left.
        self.map.view.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.tables, self.compared_tables = OddsTables(self.map), ComparisonTables(self.compared_maps.difference)
        parts = self.map, self.compared_maps, self.rival, rule(), self.question
        self._layout = column(*parts, margin=(12, 0, 12, 8), grow=self.compared_maps)
        self.middle, self.side = scrolling(self._layout), stack(self.tables, self.compared_tables)
        if content := self.middle.widget():
            content.setMinimumHeight(_LEAST_LINES * letter_height(content.font()))
        for signal in (self.map.shown, document.rival_odds.changed, self.map.type_tabs.currentChanged):
            signal.connect(self._follow)
        document.rival_odds.sharpened.connect(self._follow)
        # What the comparison last showed. Filling it is slow on a large board, and most signals change none of this.
        self._compared: object = None
        self.map.type_tabs.currentChanged.connect(self.question.ask_about_type)
        self.question.type_chosen.connect(self.map.type_tabs.setCurrentIndex)
        for tables in (self.tables, self.compared_tables):
            tables.place_chosen.connect(self.question.ask_about)
        self._follow()

    @property
    def largest_board(self) -> BoardView:
        return self.map.view if self.compared_maps.isHidden() else self.compared_maps.difference

    def _follow(self) -> None:
        document, type_index = self._document, self.map.type_tabs.currentIndex()
        compared, layout = document.comparison, document.odds.layout
        if not compared:
            self._compared = None
        is_counting = document.odds.is_counting or document.rival_odds.is_counting
        if compared and layout and (compared, type_index) != self._compared:
            self._compared = compared, type_index
            self.compared_maps.show_odds(compared, layout, type_index)
            self.compared_tables.show_odds(compared, type_index)
        # While either counts anew, the last comparison stays in sight, so that nothing flickers.
        shows_two = bool(compared or (is_counting and document.rival and not self.compared_maps.isHidden()))
        self.map.hide_map(shows_two)
        self._layout.setStretchFactor(self.map, int(not shows_two))
        self.compared_maps.setVisible(shows_two)
        self.compared_tables.setEnabled(not is_counting)
        self.side.setCurrentWidget(self.compared_tables if shows_two else self.tables)


class _Tables(QFrame):
    """A table by region, which is linked to a map, above a table by group."""

    place_chosen = Signal(object)

    def __init__(self, view: BoardView) -> None:
        super().__init__()
        self.regions, self.groups = SortableTable("", "", ()), SortableTable("", "", ())
        self.groups.setMaximumHeight(10 * self.groups.verticalHeader().defaultSectionSize() - 10)
        self._regions_title, self._groups_title = label(role="heading", wrap=True), label(role="heading", wrap=True)
        self._by_group = panel(column(rule(), self._groups_title, self.groups, spacing=4))
        items = (self._regions_title, self.regions, self._by_group)
        self.setLayout(column(*items, margin=10, spacing=4, grow=self.regions))
        self.link = RegionLink(view, [self.regions])
        self.link.changed.connect(self._region_chosen)
        self.groups.chosen.connect(self._group_chosen)

    def _region_chosen(self) -> None:
        if len(self.link.selected) == 1:
            self.groups.select(())
            self.place_chosen.emit(Place(min(self.link.selected)))

    def _group_chosen(self) -> None:
        if len(groups := self.groups.selected_keys()) == 1:
            self.link.select(())
            self.place_chosen.emit(Place(groups[0], is_group=True))


class OddsTables(_Tables):
    """By region for the token that the map shows, and by group for each token that there is room for."""

    def __init__(self, odds_map: OddsMap) -> None:
        super().__init__(odds_map.view)
        self._map = odds_map
        odds_map.shown.connect(self._fill)
        odds_map.type_tabs.currentChanged.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        odds, types, index = self._map.odds, self._map.types, self._map.type_tabs.currentIndex()
        in_groups = range(len(types)) if len(types) <= _MOST_GROUP_COLUMNS else [index]
        self._name_tables(types[index], [types[each] for each in in_groups], self._map.words)
        self.setEnabled(not self._map.counter.is_counting)
        if odds is None:
            self.regions.show_rows([])
            self.groups.show_rows([])
            return
        self.regions.show_rows(_region_rows(odds.settings.game, odds.means[index], odds.chances[index]))
        by_group = odds.settings.game.group_sums([odds.means[each] for each in in_groups])
        self._by_group.setVisible(bool(by_group))
        self.groups.show_rows([(group, group, *means) for group, means in by_group.items()])

    def _name_tables(self, token: TokenType, by_group: list[TokenType], words: Words) -> None:
        region, group = words.region, words.group
        self._regions_title.setText(f"{capitalised(token.noun.plural)} by {region.one}")
        region_columns = (
            Column(capitalised(region.one)),
            Column("Mean", _mean, is_number=True, sample="00.000"),
            Column("At least 1", _chance, is_number=True, sample="At least 1"),
        )
        self.regions.retitle(f"Odds by {region.one}", _SORT_TIP, region_columns)
        self._groups_title.setText(title := f"Mean by {group.one}")
        group_columns = (Column(capitalised(group.one)), *map(_group_column, by_group))
        self.groups.retitle(title, f"The mean number of each token in each {group.one}’s {region.many}", group_columns)


def _group_column(token: TokenType) -> Column:
    name = "M. homes" if token.noun == MOBILE_HOMES.noun else capitalised(token.noun.many)
    title = cut_short(name, _LONGEST_COLUMN)
    return Column(title, _mean, is_number=True, sample=max(title, "000.000", key=len))


class ComparisonTables(_Tables):
    def show_odds(self, compared: OddsComparison, index: int) -> None:
        first, second, settings = compared.first, compared.second, compared.first.settings
        words, tokens = settings.game.words, capitalised(settings.types[index].noun.plural)
        figures = (
            Column("A", _mean, is_number=True, sample="0.000"),
            Column("B", _mean, is_number=True, sample="0.000"),
            Column("B − A", signed, is_number=True, sample="+0.000"),
        )
        parts = (self.regions, self._regions_title, words.region), (self.groups, self._groups_title, words.group)
        for table, title, noun in parts:
            title.setText(f"{tokens} by {noun.one}")
            table.retitle(title.text(), _SORT_TIP, (Column(capitalised(noun.one)), *figures))
        by_region = first.means[index], second.means[index], difference_of(first.means[index], second.means[index])
        self.regions.show_rows(_region_rows(settings.game, *by_region))
        a, b = first.group_means_of(index), second.group_means_of(index)
        self._by_group.setVisible(bool(a))
        self.groups.show_rows([(group, group, a[group], b[group], b[group] - a[group]) for group in a])


def _region_rows(game: Game, *columns: dict[str, float]) -> list[tuple[object, ...]]:
    regions = sorted(game.regions, key=lambda region: region.name)
    return [(each.code, each.name, *(by_code[each.code] for by_code in columns)) for each in regions]
