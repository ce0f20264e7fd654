"""The lists of pieces to lay. Every row is in sight where it can be, and a list says so where it cannot."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QLabel,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from app.tokens.document.shown_deal import ShownDeal
from app.tokens.pictures.pieces import paint_space
from app.widgets.controls import column, label, row
from app.widgets.models import Index
from app.widgets.tables import Column, Table
from engine.text.phrases import counted
from engine.tokens.formats.reports import TABLE_TITLES, named_counts

_COLUMNS = (Column("State"), Column("Count", is_number=True, sample="Count"))
_GAP = 10
# What a row has besides its text.
_ROOMY, _SNUG, _TIGHT = 7, 5, 2


def _token_icon(kind: int) -> QLabel:
    pixmap = QPixmap(66, 66)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_space(painter, pixmap.rect().toRectF(), kind)
    made = QLabel(pixmap=pixmap, scaledContents=True)
    made.setFixedSize(22, 22)
    return made


class _NameOrCode(QStyledItemDelegate):
    """Shows a region's code where its name would be cut."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._table = table

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        style = self._table.style()
        room = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, option, self._table).width()
        margin = style.pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin) + 1
        if option.fontMetrics.horizontalAdvance(option.text) >= room - 2 * margin:
            option.text = self._table.rows.rows[index.row()][0]


class TokenList(QWidget):
    def __init__(self, kind: int) -> None:
        super().__init__()
        self._kind = kind
        self.table = Table(TABLE_TITLES[kind], "Tick each state as you lay its pieces", _COLUMNS, ticks=True)
        self.table.setItemDelegateForColumn(0, _NameOrCode(self.table))
        self.table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self.table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.total, self.more = label(role="soft"), label(role="alert")
        title = label(TABLE_TITLES[kind], "heading")
        title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.more.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        head, foot = (
            row(_token_icon(kind), title, grow=title),
            row(self.more, self.total, margin=(4, 0, 4, 0), grow=self.more),
        )
        self.setLayout(layout := column(head, self.table, foot, spacing=2, grow=self.table))
        layout.addStretch()
        self.table.verticalScrollBar().valueChanged.connect(self._count_hidden_rows)
        self.table.verticalScrollBar().rangeChanged.connect(self._count_hidden_rows)

    def show_deal(self, shown: ShownDeal | None) -> None:
        if shown is None:
            self.table.show_rows([])
            self.total.clear()
            return
        dealt, kind = shown.dealt, self._kind
        ticked = {code for code, ticked_kind in shown.ticks if ticked_kind == kind}
        self.table.show_rows(named_counts(dealt, kind), ticked)
        laid, total = sum(dealt.tokens[kind][code] for code in ticked), dealt.settings.counts[kind]
        self.total.setText(f"{laid}/{total} laid" if laid else f"Total {total}")

    def use_row_height(self, height: int) -> None:
        self.table.verticalHeader().setDefaultSectionSize(height)
        self._fit_table()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_table()

    def _fit_table(self) -> None:
        """Whole rows only, so that a row is either in sight or counted. The total follows the last."""
        height = self.table.verticalHeader().defaultSectionSize()
        rows = min(len(self.table.keys()), max(1, (self.height() - self.height_without_rows()) // height))
        header = self.table.horizontalHeader().sizeHint().height()
        self.table.setMaximumHeight(header + height * rows + 2 * self.table.frameWidth())
        if layout := self.layout():
            layout.activate()

    def height_without_rows(self) -> int:
        return 22 + self.table.horizontalHeader().sizeHint().height() + self.total.sizeHint().height() + 8

    def _count_hidden_rows(self) -> None:
        bar = self.table.verticalScrollBar()  # It counts in rows.
        below, above = bar.maximum() - bar.value(), bar.value()
        self.more.setText(f"▼ {below} more" if below else f"▲ {above} more" if above else "")
        self.more.setAccessibleName(f"{counted(below + above, 'row')} out of sight")


class TokenLists(QWidget):
    """One above the other if that shows every row, and otherwise side by side."""

    columns_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.lists = {kind: TokenList(kind) for kind in TABLE_TITLES}
        self.wanted_columns = 1
        # As many rows as these settings can give, so that the lists stay put from one deal to the next.
        self._rows = dict.fromkeys(self.lists, 0)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(_GAP)
        self._grid.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._columns = 0
        self._arrange()

    def width_for(self, columns: int) -> int:
        return columns * (self.fontMetrics().horizontalAdvance("South CarolinaCount") + 58 + _GAP) - _GAP

    def show_deal(self, shown: ShownDeal | None) -> None:
        for kind, each in self.lists.items():
            each.show_deal(shown)
            settings = shown and shown.dealt.settings
            self._rows[kind] = min(settings.counts[kind], len(settings.board.regions)) if settings else 0
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _row_height(self, columns: int) -> int:
        """The tallest at which every row is in sight."""
        rows = self._rows_by_line(columns)
        frame = next(iter(self.lists.values())).height_without_rows()
        return (self.height() - len(rows) * (frame + _GAP) + _GAP) // max(1, sum(rows))

    def _rows_by_line(self, columns: int) -> list[int]:
        rows = list(self._rows.values())
        return [max(rows[first : first + columns]) for first in range(0, len(rows), columns)]

    def _arrange(self) -> None:
        text = self.fontMetrics().height()
        wanted = 1 if self._row_height(1) >= text + _SNUG else 2
        # Long names give way to codes before rows are left out of sight.
        columns = wanted if self.width() >= 0.75 * self.width_for(wanted) else 1
        height = min(text + _ROOMY, max(text + _TIGHT, self._row_height(columns)))
        for place, each in enumerate(self.lists.values()):
            each.use_row_height(height)
            if columns != self._columns:
                self._grid.removeWidget(each)
                self._grid.addWidget(each, *divmod(place, columns))
            self._grid.setColumnStretch(place, int(place < columns))
            self._grid.setRowStretch(place, 0)
        lines = self._rows_by_line(columns)
        if columns == 1 and self._row_height(1) < height:  # No room is held for rows that this deal lacks.
            lines = [len(each.table.keys()) for each in self.lists.values()]
        for line, rows in enumerate(lines):
            self._grid.setRowStretch(line, rows * height + each.height_without_rows())
        self._columns = columns
        self._grid.activate()
        if wanted != self.wanted_columns:
            self.wanted_columns = wanted
            self.columns_changed.emit()
