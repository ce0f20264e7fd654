"""The odds by region and by group: those of one profile, or of two side by side."""

from PySide6.QtWidgets import QFrame

from app.tokens.board.columns import retitle
from app.tokens.board.region_link import RegionLink
from app.tokens.board.view import BoardView
from app.tokens.odds.comparison import signed
from app.tokens.odds.odds_map import OddsMap
from app.widgets.controls import column, label, rule
from app.widgets.tables import Column, SortableTable
from engine.text.phrases import cut_short
from engine.tokens.formats.comparison import OddsComparison
from engine.tokens.games.game import Game
from engine.tokens.games.token_types import MOBILE_HOMES, TokenType, Words, capitalised

_mean, _chance = "{:.3f}".format, "{:.1%}".format
_LONGEST_COLUMN = 10
_SORT_TIP = "Click a column’s title to sort by it"
# The table of groups has room for this many types. With more, it follows the map's.
_MOST_GROUP_COLUMNS = 2


class _Tables(QFrame):
    """A table by region, which is linked to a map, above a table by group."""

    def __init__(self, view: BoardView) -> None:
        super().__init__()
        self.regions, self.groups = SortableTable("", "", ()), SortableTable("", "", ())
        self.groups.setMaximumHeight(10 * self.groups.verticalHeader().defaultSectionSize() - 10)
        self._regions_title, self._groups_title = label(role="heading", wrap=True), label(role="heading", wrap=True)
        items = (self._regions_title, self.regions, rule(), self._groups_title, self.groups)
        self.setLayout(column(*items, margin=10, spacing=4, grow=self.regions))
        self.link = RegionLink(view, [self.regions])


class OddsTables(_Tables):
    """By region for the token that the map shows, and by group for each token that there is room for."""

    def __init__(self, odds_map: OddsMap) -> None:
        super().__init__(odds_map.view)
        self._map, self.states = odds_map, self.regions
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
        by_group = odds.group_means().items()
        self.groups.show_rows([(group, group, *(means[each] for each in in_groups)) for group, means in by_group])

    def _name_tables(self, token: TokenType, by_group: list[TokenType], words: Words) -> None:
        region, group = words.region, words.group
        self._regions_title.setText(f"{capitalised(token.noun.many)} by {region.one}")
        region_columns = (
            Column(capitalised(region.one)),
            Column("Mean", _mean, is_number=True, sample="00.000"),
            Column("At least 1", _chance, is_number=True, sample="At least 1"),
        )
        retitle(self.regions, f"Odds by {region.one}", _SORT_TIP, region_columns)
        self._groups_title.setText(title := f"Mean by {group.one}")
        group_columns = (Column(capitalised(group.one)), *map(_group_column, by_group))
        retitle(self.groups, title, f"The mean number of each token in each {group.one}’s {region.many}", group_columns)


def _group_column(token: TokenType) -> Column:
    name = "M. homes" if token.noun == MOBILE_HOMES.noun else capitalised(token.noun.many)
    title = cut_short(name, _LONGEST_COLUMN)
    return Column(title, _mean, is_number=True, sample=max(title, "000.000", key=len))


class ComparisonTables(_Tables):
    def show_odds(self, compared: OddsComparison, index: int) -> None:
        first, second, settings = compared.first, compared.second, compared.first.settings
        words, tokens = settings.game.words, capitalised(settings.types[index].noun.many)
        figures = (
            Column("A", _mean, is_number=True, sample="0.000"),
            Column("B", _mean, is_number=True, sample="0.000"),
            Column("B − A", signed, is_number=True, sample="+0.000"),
        )
        parts = (self.regions, self._regions_title, words.region), (self.groups, self._groups_title, words.group)
        for table, title, noun in parts:
            title.setText(f"{tokens} by {noun.one}")
            retitle(table, title.text(), _SORT_TIP, (Column(capitalised(noun.one)), *figures))
        by_region = first.means[index], second.means[index], compared.differences[index]
        self.regions.show_rows(_region_rows(settings.game, *by_region))
        a, b = ({group: means[index] for group, means in odds.group_means().items()} for odds in (first, second))
        self.groups.show_rows([(group, group, a[group], b[group], b[group] - a[group]) for group in a])


def _region_rows(game: Game, *columns: dict[str, float]) -> list[tuple[object, ...]]:
    regions = sorted(game.regions, key=lambda region: region.name)
    return [(each.code, each.name, *(by_code[each.code] for by_code in columns)) for each in regions]
