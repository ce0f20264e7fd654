"""The odds by region and by storm: those of one profile, or of two side by side."""

from PySide6.QtWidgets import QFrame

from app.tokens.board.columns import retitle
from app.tokens.board.region_link import RegionLink
from app.tokens.odds.comparison import ComparisonMaps, signed
from app.tokens.odds.odds_map import OddsMap
from app.widgets.controls import column, label, rule
from app.widgets.tables import Column, Table
from engine.text.phrases import cut_short
from engine.tokens.formats.comparison import OddsComparison
from engine.tokens.games.token_types import MOBILE_HOMES, TokenType, Words, capitalised

_mean, _chance = "{:.3f}".format, "{:.1%}".format
_LONGEST_COLUMN = 10
# The table of storms has room for this many types. With more, it follows the map's.
_MOST_STORM_COLUMNS = 2


class OddsTables(QFrame):
    """By state for the token that the map shows, and by storm for each token that there is room for."""

    def __init__(self, odds_map: OddsMap) -> None:
        super().__init__()
        self._map = odds_map
        self.states, self.storms = Table("", "", ()), Table("", "", ())
        self.storms.setMaximumHeight(10 * self.storms.verticalHeader().defaultSectionSize() - 10)
        self._title, self._storms_title = label(role="heading", wrap=True), label(role="heading", wrap=True)
        items = (self._title, self.states, rule(), self._storms_title, self.storms)
        self.setLayout(column(*items, margin=10, spacing=4, grow=self.states))
        self.link = RegionLink(odds_map.view, [self.states])
        odds_map.shown.connect(self._fill)
        odds_map.kinds.currentChanged.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        odds, kind = self._map.odds, self._map.kinds.currentIndex()
        types = self._map.types
        storm_kinds = range(len(types)) if len(types) <= _MOST_STORM_COLUMNS else [kind]
        self._name_tables(types[kind], [types[each] for each in storm_kinds], self._map.words)
        self.setEnabled(not self._map.counter.is_counting)
        if odds is None:
            self.states.show_rows([])
            self.storms.show_rows([])
            return
        regions = sorted(odds.settings.board.regions, key=lambda region: region.name)
        self.states.show_rows(
            [(each.code, each.name, odds.means[kind][each.code], odds.chances[kind][each.code]) for each in regions]
        )
        self.storms.show_rows(
            [(storm, storm, *(means[each] for each in storm_kinds)) for storm, means in odds.storm_means().items()]
        )

    def _name_tables(self, token: TokenType, by_storm: list[TokenType], words: Words) -> None:
        region, group = words.region, words.group
        self._title.setText(f"{capitalised(token.noun.many)} by {region.one}")
        state_columns = (
            Column(capitalised(region.one)),
            Column("Mean", _mean, is_number=True, sample="00.000"),
            Column("At least 1", _chance, is_number=True, sample="At least 1"),
        )
        retitle(self.states, f"Odds by {region.one}", "Click a column’s title to sort by it", state_columns)
        self._storms_title.setText(title := f"Mean by {group.one}")
        storm_columns = (Column(capitalised(group.one)), *map(_storm_column, by_storm))
        retitle(self.storms, title, f"The mean number of each token in each {group.one}’s {region.many}", storm_columns)


def _storm_column(token: TokenType) -> Column:
    name = "M. homes" if token.noun == MOBILE_HOMES.noun else capitalised(token.noun.many)
    title = cut_short(name, _LONGEST_COLUMN)
    return Column(title, _mean, is_number=True, sample=max(title, "000.000", key=len))


class ComparisonTables(QFrame):
    def __init__(self, maps: ComparisonMaps) -> None:
        super().__init__()
        self.regions, self.storms = Table("", "", ()), Table("", "", ())
        self.storms.setMaximumHeight(10 * self.storms.verticalHeader().defaultSectionSize() - 10)
        self._titles = [label(role="heading", wrap=True) for _ in range(2)]
        items = (self._titles[0], self.regions, rule(), self._titles[1], self.storms)
        self.setLayout(column(*items, margin=10, spacing=4, grow=self.regions))
        self.link = RegionLink(maps.difference, [self.regions])

    def show_odds(self, compared: OddsComparison, kind: int) -> None:
        first, second, settings = compared.first, compared.second, compared.first.settings
        words, tokens = settings.board.words, capitalised(settings.types[kind].noun.many)
        figures = (
            Column("A", _mean, is_number=True, sample="0.000"),
            Column("B", _mean, is_number=True, sample="0.000"),
            Column("B − A", signed, is_number=True, sample="+0.000"),
        )
        for table, title, noun in zip(
            (self.regions, self.storms), self._titles, (words.region, words.group), strict=True
        ):
            title.setText(f"{tokens} by {noun.one}")
            retitle(
                table, title.text(), "Click a column’s title to sort by it", (Column(capitalised(noun.one)), *figures)
            )
        by_region = (first.means[kind], second.means[kind], compared.differences[kind])
        regions = sorted(settings.board.regions, key=lambda region: region.name)
        self.regions.show_rows([(each.code, each.name, *(by[each.code] for by in by_region)) for each in regions])
        later = second.storm_means()
        self.storms.show_rows(
            [
                (storm, storm, means[kind], later[storm][kind], later[storm][kind] - means[kind])
                for storm, means in first.storm_means().items()
            ]
        )
