"""How many tokens of each type each group got, and what they are worth together."""

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QPixmap, QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from app.tokens.board.token_lists import HiddenRows
from app.tokens.document.snapshot import DealSummary
from app.tokens.pictures.pieces import token_image
from app.widgets.controls import plain_tip
from app.widgets.fold import Fold
from app.widgets.tables import Column, Index, SortableTable
from app.widgets.theme import letter_height
from engine.text.phrases import cut_short
from engine.tokens.deal import Deal
from engine.tokens.formats.reports import spread_line
from engine.tokens.games.token_types import TokenType, Words, capitalised
from engine.tokens.profiles.profile import COMBINED

_ICON = 18
_LONGEST_NAME = 16
_FEWEST_ROWS = 3


class GroupTotals(Fold):
    group_clicked = Signal(str, QPoint)  # and where on the screen

    def __init__(self) -> None:
        table = SortableTable("", "", ())
        more = HiddenRows(table)
        super().__init__(table, is_open=True, beside=more)
        self.table, self.more = table, more
        table.setSelectionMode(SortableTable.SelectionMode.NoSelection)
        table.setHorizontalScrollMode(SortableTable.ScrollMode.ScrollPerPixel)
        table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        table.verticalHeader().setDefaultSectionSize(letter_height(self.font()) + 3)
        table.clicked.connect(self._click)
        table.hovered.connect(table.show_hover)
        self._room = self._name_width = self._figures_width = 0
        self._types: list[TokenType] = []
        self.hide()

    @property
    def wanted_width(self) -> int:
        """With room for a scroll bar."""
        return 0 if self.isHidden() else self._name_width + self._figures_width + 14

    def show_deal(self, summary: DealSummary) -> None:
        dealt = summary.dealt
        settings, words = dealt.settings, dealt.settings.game.words
        totals, indexes = summary.totals, settings.listed_indexes
        self.setVisible(bool(totals))
        name = capitalised(words.group.one)
        longest = max((cut_short(each, _LONGEST_NAME) for each in (name, *totals)), key=self._width_of)
        values = summary.values if any(settings.types[index].value for index in indexes) else {}
        most = max((count for counts in totals.values() for count in counts), default=0)
        columns = [Column(name, sample=longest)]
        if values:
            columns.append(Column("Value", is_number=True, sample=max("Value", str(max(values.values())), key=len)))
        for index in indexes:
            token = settings.types[index]
            icon = QPixmap.fromImage(token_image(token, index, round(_ICON * self.devicePixelRatioF())))
            icon.setDevicePixelRatio(self.devicePixelRatioF())
            sample = "0" * max(2, len(str(most)))
            columns.append(Column(capitalised(token.noun.many), is_number=True, sample=sample, icon=icon))
        self.set_title(title := f"{name} totals")
        self.button.setToolTip(plain_tip(_balance_rule(dealt)))
        if (types := [settings.types[index] for index in indexes]) != self._types:
            self._types = types
            self.table.set_columns(())  # Columns with other icons compare as equal.
        self.table.retitle(title, f"{_balance_rule(dealt)} Click a row to add a rule.", columns)
        self.table.show_rows(
            [
                (group, group, *([values[group]] if values else []), *(counts[index] for index in indexes))
                for group, counts in totals.items()
            ]
        )
        self._name_width = self._width_of(longest) + 12
        self._figures_width = sum(map(self.table.columnWidth, range(1, len(columns))))
        self._fit_table()

    def fit_in(self, height: int) -> None:
        self._room = height
        self._fit_table()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_table()

    def _width_of(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(text)

    def _fit_table(self) -> None:
        """Whole rows only. Short of room for a few, it is folded. The names take the spare width."""
        table, groups = self.table, len(self.table.keys())
        bar, row = table.verticalScrollBar().sizeHint().width(), table.verticalHeader().defaultSectionSize()
        is_too_wide = self.width() < self.wanted_width
        frame = table.horizontalHeader().sizeHint().height() + 2 * table.frameWidth() + bar * is_too_wide
        fewest, fitting = min(groups, _FEWEST_ROWS), (self._room - self.button.sizeHint().height() - frame) // row
        self.suggest_open(fitting >= fewest)
        rows = min(groups, max(fewest, fitting))
        table.setFixedHeight(frame + rows * row)
        spare = self.width() - self._figures_width - 2 * table.frameWidth() - bar * (rows < groups)
        table.setColumnWidth(0, max(self._name_width, spare))

    def _click(self, index: Index) -> None:
        where = self.table.viewport().mapToGlobal(self.table.visualRect(index).center())
        self.group_clicked.emit(self.table.keys()[index.row()], where)


def _balance_rule(dealt: Deal) -> str:
    settings, words = dealt.settings, dealt.settings.game.words
    together = "Both tokens together" if len(settings.listed_indexes) == 2 else "All tokens together"
    is_combined = settings.profile.balance == COMBINED
    whose = together if is_combined else "Each token’s totals"
    rule = f"{whose} may differ by up to {settings.group_difference}."
    if settings.widest_gap >= (sum if is_combined else max)(settings.counts):
        rule = f"The {words.group.many} are not balanced by this profile: their totals may differ by any number."
    if dealt.spread:
        rule = f"This deal is stacked, so its {words.group.many} are not balanced. {spread_line(dealt)}."
    if words == Words():
        return f"{rule} A state with two storms counts in both."
    if any(region.groups[1:] for region in settings.game.regions):
        return f"{rule} {capitalised(words.region.many)} with several {words.group.many} count in each of them."
    return rule
