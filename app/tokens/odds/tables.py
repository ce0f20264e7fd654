"""The odds by region and by storm: those of one profile, or of two side by side."""

from PySide6.QtWidgets import QFrame

from app.tokens.board.columns import retitle
from app.tokens.board.region_link import RegionLink
from app.tokens.odds.comparison import ComparisonMaps, signed
from app.tokens.odds.odds_map import OddsMap
from app.widgets.controls import column, label, rule
from app.widgets.tables import Column, SortableTable
from engine.text.phrases import cut_short
from engine.tokens.formats.comparison import OddsComparison
from engine.tokens.games.token_types import MOBILE_HOMES, TokenType, Words, capitalised

_mean, _chance = "{:.3f}".format, "{:.1%}".format
_LONGEST_COLUMN = 10
# The table of storms has room for this many types. With more, it follows the map's.
_MOST_GROUP_COLUMNS = 2


class OddsTables(QFrame):
    """By state for the token that the map shows, and by storm for each token that there is room for."""

    def __init__(self, odds_map: OddsMap) -> None:
        super().__init__()
        self._map = odds_map
        self.states, self.groups = SortableTable("", "", ()), SortableTable("", "", ())
        self.groups.setMaximumHeight(10 * self.groups.verticalHeader().defaultSectionSize() - 10)
        self._title, self._groups_title = label(role="heading", wrap=True), label(role="heading", wrap=True)
        items = (self._title, self.states, rule(), self._groups_title, self.groups)
        self.setLayout(column(*items, margin=10, spacing=4, grow=self.states))
        self.link = RegionLink(odds_map.view, [self.states])
        odds_map.shown.connect(self._fill)
        odds_map.type_tabs.currentChanged.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        odds, type_index = self._map.odds, self._map.type_tabs.currentIndex()
        types = self._map.types
        group_type_indexes = range(len(types)) if len(types) <= _MOST_GROUP_COLUMNS else [type_index]
        self._name_tables(types[type_index], [types[each] for each in group_type_indexes], self._map.words)
        self.setEnabled(not self._map.counter.is_counting)
        if odds is None:
            self.states.show_rows([])
            self.groups.show_rows([])
            return
        regions = sorted(odds.settings.game.regions, key=lambda region: region.name)
        self.states.show_rows(
            [
                (each.code, each.name, odds.means[type_index][each.code], odds.chances[type_index][each.code])
                for each in regions
            ]
        )
        self.groups.show_rows(
            [
                (group, group, *(means[each] for each in group_type_indexes))
                for group, means in odds.group_means().items()
            ]
        )

    def _name_tables(self, token: TokenType, by_group: list[TokenType], words: Words) -> None:
        region, group = words.region, words.group
        self._title.setText(f"{capitalised(token.noun.many)} by {region.one}")
        region_columns = (
            Column(capitalised(region.one)),
            Column("Mean", _mean, is_number=True, sample="00.000"),
            Column("At least 1", _chance, is_number=True, sample="At least 1"),
        )
        retitle(self.states, f"Odds by {region.one}", "Click a column’s title to sort by it", region_columns)
        self._groups_title.setText(title := f"Mean by {group.one}")
        group_columns = (Column(capitalised(group.one)), *map(_group_column, by_group))
        retitle(self.groups, title, f"The mean number of each token in each {group.one}’s {region.many}", group_columns)


def _group_column(token: TokenType) -> Column:
    name = "M. homes" if token.noun == MOBILE_HOMES.noun else capitalised(token.noun.many)
    title = cut_short(name, _LONGEST_COLUMN)
    return Column(title, _mean, is_number=True, sample=max(title, "000.000", key=len))


class ComparisonTables(QFrame):
    def __init__(self, maps: ComparisonMaps) -> None:
        super().__init__()
        self.regions, self.groups = SortableTable("", "", ()), SortableTable("", "", ())
        self.groups.setMaximumHeight(10 * self.groups.verticalHeader().defaultSectionSize() - 10)
        self._titles = [label(role="heading", wrap=True) for _ in range(2)]
        items = (self._titles[0], self.regions, rule(), self._titles[1], self.groups)
        self.setLayout(column(*items, margin=10, spacing=4, grow=self.regions))
        self.link = RegionLink(maps.difference, [self.regions])

    def show_odds(self, compared: OddsComparison, type_index: int) -> None:
        first, second, settings = compared.first, compared.second, compared.first.settings
        words, tokens = settings.game.words, capitalised(settings.types[type_index].noun.many)
        figures = (
            Column("A", _mean, is_number=True, sample="0.000"),
            Column("B", _mean, is_number=True, sample="0.000"),
            Column("B − A", signed, is_number=True, sample="+0.000"),
        )
        for table, title, noun in zip(
            (self.regions, self.groups), self._titles, (words.region, words.group), strict=True
        ):
            title.setText(f"{tokens} by {noun.one}")
            retitle(
                table, title.text(), "Click a column’s title to sort by it", (Column(capitalised(noun.one)), *figures)
            )
        by_region = (first.means[type_index], second.means[type_index], compared.differences[type_index])
        regions = sorted(settings.game.regions, key=lambda region: region.name)
        self.regions.show_rows([(each.code, each.name, *(by[each.code] for by in by_region)) for each in regions])
        later = second.group_means()
        self.groups.show_rows(
            [
                (
                    group,
                    group,
                    means[type_index],
                    later[group][type_index],
                    later[group][type_index] - means[type_index],
                )
                for group, means in first.group_means().items()
            ]
        )
