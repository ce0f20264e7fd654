"""The lists of pieces to lay. Every row is in sight where it can be, and a list says so where it cannot."""

from collections.abc import Iterable, Sequence
from statistics import median_low
from typing import Protocol

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QFontMetricsF, QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QHeaderView,
    QLabel,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from app.painting.state import restoring
from app.tokens.document.snapshot import DealSnapshot
from app.tokens.pictures.pieces import token_image
from app.widgets.controls import column, combo_box, label, plain_tip, row, set_role
from app.widgets.tables import Column, Index, SortableTable
from app.widgets.theme import letter_height
from engine.text.phrases import counted
from engine.tokens.deal import Deal
from engine.tokens.formats.reports import named_counts, table_titles
from engine.tokens.games.token_types import USA_TYPES, TokenType, Words, capitalised
from engine.tokens.settings import DealSettings

_STRETCHES = (90, 85, 80)  # per cent of the usual width

_COUNT = Column("Count", is_number=True, sample="Count")
# With more types than this, one list serves them all.
MOST_LISTS = 4
_ICON = 22
_GAP = 10
# A row's padding, in pixels.
_ROOMY, _SNUG, _TIGHT = 7, 5, 2
# In pixels: the inside of the theme's tick box, and what a row needs besides for the box's edges and a gap.
_TICK_BOX, _AROUND_TICK_BOX = 15, 5
# What a cell needs besides its text, in pixels.
_CELL_PADDING, _TICKED_CELL_PADDING = 12, 34


def _narrowed(font: QFont, text: str, room: int) -> QFont | None:
    """The font, with narrower letters if the text needs them. None if even those do not fit."""
    narrow = QFont(font)
    for stretch in (font.stretch(), *_STRETCHES):
        narrow.setStretch(stretch)
        if QFontMetricsF(narrow).horizontalAdvance(text) + 1 < room:
            return narrow
    return None


class _NameOrCode(QStyledItemDelegate):
    """Lets a name run on up to its count. It narrows one that would still be cut, or else shows the region's code."""

    def __init__(self, table: SortableTable) -> None:
        super().__init__(table)
        self._table = table
        self.may_use_codes = True

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        option.state &= ~QStyle.StateFlag.State_HasFocus
        _, name, _ = self._table.rows.rows[index.row()]
        if option.fontMetrics.horizontalAdvance(name) + _TICKED_CELL_PADDING < self._table.columnWidth(0):
            super().paint(painter, option, index)
        else:
            self._paint_long_row(painter, option, index.row())

    def _paint_long_row(self, painter: QPainter, option: QStyleOptionViewItem, place: int) -> None:
        """Qt may repaint either cell alone, so each paints its own part of the whole row."""
        name, count = self._cell(option, place, 0), self._cell(option, place, 1)
        edge = count.rect.right() - option.fontMetrics.horizontalAdvance(count.text) - _CELL_PADDING
        count.rect.setLeft(edge)
        name.rect.setRight(edge - 1)
        self._fit_name(name)
        with restoring(painter):
            painter.setClipRect(option.rect, Qt.ClipOperation.IntersectClip)
            for cell in (name, count):
                if cell.rect.intersects(option.rect):
                    self._table.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, cell, painter, self._table)

    def _cell(self, option: QStyleOptionViewItem, place: int, column_index: int) -> QStyleOptionViewItem:
        cell, index = QStyleOptionViewItem(option), self._table.rows.index(place, column_index)
        self.initStyleOption(cell, index)
        cell.rect = self._table.visualRect(index)
        return cell

    def _fit_name(self, cell: QStyleOptionViewItem) -> None:
        style = self._table.style()
        room = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, cell, self._table).width()
        margin = style.pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin) + 1
        if font := _narrowed(cell.font, cell.text, room - 2 * margin):
            cell.font, cell.fontMetrics = font, QFontMetrics(font)
        elif self.may_use_codes:
            cell.text = self._table.rows.rows[cell.index.row()][0]


class HiddenRows(QLabel):
    """Says how many of a table's rows are out of sight, since a thin scroll bar is easily missed."""

    def __init__(self, table: SortableTable) -> None:
        super().__init__()
        set_role(self, "alert")
        self._table = table
        table.verticalScrollBar().valueChanged.connect(self._count)
        table.verticalScrollBar().rangeChanged.connect(self._count)
        table.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self.setHidden(self._table.isHidden())
        return False

    def _count(self) -> None:
        bar = self._table.verticalScrollBar()  # It counts in rows.
        below, above = bar.maximum() - bar.value(), bar.value()
        self.setText(f"▼ {below} more" if below else f"▲ {above} more" if above else "")
        self.setAccessibleName(f"{counted(below + above, 'row')} out of sight")


class ToggleTick(Protocol):
    def __call__(self, code: str, *type_indexes: int) -> object: ...


class TokenList(QWidget):
    def __init__(self, parent: QWidget, toggle_tick: ToggleTick) -> None:
        super().__init__(parent)
        self._type_index, self._title = 0, ""
        self.table = SortableTable("", "", (Column(""), _COUNT), ticks=True)
        self.table.rows.tick_asked.connect(lambda code, _: toggle_tick(code, self._type_index))
        self._names = _NameOrCode(self.table)
        self.table.setItemDelegate(self._names)
        self.table.setSelectionMode(SortableTable.SelectionMode.SingleSelection)
        self.table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.total, self.more = label(role="soft"), HiddenRows(self.table)
        self._icon, self.heading = QLabel(scaledContents=True), label(role="heading")
        self._icon.setFixedSize(_ICON, _ICON)
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.more.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        head = row(self._icon, self.heading, grow=self.heading)
        foot = row(self.more, self.total, margin=(4, 0, 4, 0), grow=self.more)
        self.setLayout(layout := column(head, self.table, foot, spacing=2, grow=self.table))
        layout.addStretch()

    def use_type(self, token: TokenType, type_index: int, title: str, words: Words) -> None:
        self._type_index, self._title = type_index, title
        self._icon.setPixmap(QPixmap.fromImage(token_image(token, type_index, 3 * _ICON)))
        columns = (Column(capitalised(words.region.one)), _COUNT)
        self.table.retitle(title, f"Tick each {words.region.one} as you lay its pieces", columns)
        self._fit_heading()

    def show_deal(self, shown: DealSnapshot | None) -> None:
        if shown is None:
            self.table.show_rows([])
            self.total.clear()
            return
        dealt, type_index = shown.dealt, self._type_index
        self._names.may_use_codes = shown.layout.shows_codes
        ticked = {code for code, ticked_type in shown.ticks if ticked_type == type_index}
        self.table.show_rows(named_counts(dealt, type_index), ticked)
        laid, total = sum(dealt.tokens[type_index][code] for code in ticked), sum(dealt.tokens[type_index].values())
        self.total.setText(f"{laid}/{total} laid" if laid else f"Total {total}")

    def use_row_height(self, height: int) -> None:
        self.table.verticalHeader().setDefaultSectionSize(height)
        side = min(_TICK_BOX, height - _AROUND_TICK_BOX)
        sheet = f"QTableView::indicator {{ width: {side}px; height: {side}px; }}" if side < _TICK_BOX else ""
        if sheet != self.table.styleSheet():
            self.table.setStyleSheet(sheet)
        self._fit_table()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_table()
        self._fit_heading()

    def _fit_heading(self) -> None:
        text = self.heading.fontMetrics().elidedText(self._title, Qt.TextElideMode.ElideRight, self.width() - _ICON - 6)
        self.heading.setText(text)
        self.heading.setToolTip("" if text == self._title else plain_tip(self._title))

    def _fit_table(self) -> None:
        """Whole rows only, so that a row is either in sight or counted. The total follows the last."""
        height = self.table.verticalHeader().defaultSectionSize()
        rows = min(len(self.table.keys()), max(1, (self.height() - self.height_without_rows()) // height))
        header = self.table.horizontalHeader().sizeHint().height()
        self.table.setMaximumHeight(header + height * rows + 2 * self.table.frameWidth())
        if layout := self.layout():
            layout.activate()

    def height_without_rows(self) -> int:
        return _ICON + self.table.horizontalHeader().sizeHint().height() + self.total.sizeHint().height() + 8


class TokenLists(QWidget):
    """One above the other if that shows every row, and otherwise in two columns."""

    columns_changed = Signal()

    def __init__(self, toggle_tick: ToggleTick) -> None:
        super().__init__()
        self._all = [TokenList(self, toggle_tick) for _ in range(MOST_LISTS)]
        # By type index, in the order in which they stand.
        self.lists: dict[int, TokenList] = {}
        self.wanted_columns = 1
        # As many rows as these settings can give, so that the lists stay put from one deal to the next.
        self._rows: dict[int, int] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(_GAP)
        self._grid.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._columns = 0
        self._dealt: Deal | None = None
        self.show_blank(USA_TYPES, range(len(USA_TYPES)), Words())

    def all_tables(self) -> list[SortableTable]:
        """Including the spare ones, which are empty and hidden in a game with few types."""
        return [each.table for each in self._all]

    def width_for(self, columns: int) -> int:
        return columns * (self.fontMetrics().horizontalAdvance("South CarolinaCount") + 58 + _GAP) - _GAP

    def least_height(self) -> int:
        """At which every row is in sight, in two columns."""
        rows = self._rows_by_line(2)
        return sum(rows) * (letter_height(self.font()) + _TIGHT) + len(rows) * (self._frame_height() + _GAP) - _GAP

    def show_blank(self, types: Sequence[TokenType], indexes: Sequence[int], words: Words) -> None:
        self._use_types(types, indexes, words)
        self.clear()

    def clear(self) -> None:
        self._dealt = None
        for each in self.lists.values():
            each.show_deal(None)
        self._arrange()

    def show_deal(self, shown: DealSnapshot) -> None:
        if shown.dealt is self._dealt:  # Only its ticks have changed, so nothing need be laid out again.
            for each in self.lists.values():
                each.show_deal(shown)
            return
        self._dealt, settings = shown.dealt, shown.dealt.settings
        self._use_types(settings.types, settings.listed_indexes, settings.game.words)
        for type_index, each in self.lists.items():
            each.show_deal(shown)
            self._rows[type_index] = min(
                settings.counts[type_index] + bool(settings.spare_spaces), len(settings.game.regions)
            )
        self._arrange()

    def _use_types(self, types: Sequence[TokenType], indexes: Sequence[int], words: Words) -> None:
        titles = {index: title for index, title in table_titles(types).items() if index in indexes}
        self.lists = dict(zip(titles, self._all, strict=False))
        self._rows = dict.fromkeys(self.lists, 0)
        for type_index, each in self.lists.items():
            each.use_type(types[type_index], type_index, titles[type_index], words)
        for place, each in enumerate(self._all):
            each.setVisible(place < len(titles))
            if place >= len(titles):
                each.show_deal(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _row_height(self, columns: int) -> int:
        """The tallest at which every row is in sight."""
        rows = self._rows_by_line(columns)
        return (self.height() - len(rows) * (self._frame_height() + _GAP) + _GAP) // max(1, sum(rows))

    def _frame_height(self) -> int:
        return self._all[0].height_without_rows()

    def _rows_by_line(self, columns: int) -> list[int]:
        rows = list(self._rows.values())
        return [max(rows[first : first + columns]) for first in range(0, len(rows), columns)]

    def _arrange(self) -> None:
        text = letter_height(self.font())
        wanted = 1 if self._row_height(1) >= text + _SNUG or len(self.lists) == 1 else 2
        # Long names give way to codes before rows are left out of sight.
        columns = wanted if self.width() >= 0.75 * self.width_for(wanted) else 1
        height = min(text + _ROOMY, max(text + _TIGHT, self._row_height(columns)))
        for place, each in enumerate(self._all):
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
            self._grid.setRowStretch(line, rows * height + self._frame_height())
        self._columns = columns
        self._grid.activate()
        if wanted != self.wanted_columns:
            self.wanted_columns = wanted
            self.columns_changed.emit()


class JointList(QWidget):
    """For many types: each region with all that it gets, or with the one type that is chosen."""

    def __init__(self, toggle_tick: ToggleTick) -> None:
        super().__init__()
        self._toggle_tick = toggle_tick
        self._shown: DealSnapshot | None = None
        self._types: list[tuple[int, TokenType]] = []
        self.chooser = combo_box("Tokens to list", "List all the tokens, or those of one type")
        self.chooser.activated.connect(self._list_rows)
        self.table = SortableTable("All tokens", "", (), ticks=True)
        self.table.setSelectionMode(SortableTable.SelectionMode.SingleSelection)
        self.table.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.table.rows.tick_asked.connect(self._tick)
        self._names_width = self._pieces_width = 0
        self.table.horizontalHeader().geometriesChanged.connect(self._share_width)
        self.total, self.more = label(role="soft"), HiddenRows(self.table)
        foot = row(self.more, None, self.total, margin=(4, 0, 4, 0))
        self.setLayout(column(self.chooser, self.table, foot, spacing=2, grow=self.table))

    def show_deal(self, shown: DealSnapshot | None) -> None:
        self._shown = shown
        if shown:
            self.use_types(shown.dealt.settings)
        self._list_rows()

    def use_types(self, settings: DealSettings) -> None:
        words = settings.game.words
        self._offer_types([(index, settings.types[index]) for index in settings.listed_indexes])
        columns = (Column(capitalised(words.region.one)), Column("Player" if settings.players else "Tokens"))
        self.table.retitle("All tokens", f"Tick each {words.region.one} as you lay its pieces", columns)

    def _offer_types(self, types: list[tuple[int, TokenType]]) -> None:
        if types != self._types:
            self._types = types
            self.chooser.clear()
            self.chooser.addItem("All tokens")
            for index, token in types:
                icon = QIcon(QPixmap.fromImage(token_image(token, index, 2 * _ICON)))
                self.chooser.addItem(icon, capitalised(token.noun.many), index)

    def _chosen(self) -> list[int]:
        index = self.chooser.currentData()
        return [index for index, _ in self._types] if index is None else [index]

    def _tick(self, code: str) -> None:
        if shown := self._shown:
            self._toggle_tick(code, *(index for index in self._chosen() if code in shown.dealt.tokens[index]))

    def _list_rows(self) -> None:
        if not (shown := self._shown):
            self.table.show_rows([])
            self.total.clear()
            return
        dealt, regions = shown.dealt, shown.layout.game.by_code
        held: dict[str, list[int]] = {}
        for index in self._chosen():
            for code in dealt.tokens[index]:
                held.setdefault(code, []).append(index)
        rows = [(code, regions[code].name, _pieces(dealt, code, indexes)) for code, indexes in held.items()]
        ticked = {code for code, _ in shown.ticks if all((code, index) in shown.ticks for index in held.get(code, ()))}
        self.table.show_rows(sorted(rows, key=lambda each: each[1]), ticked)
        region_title, pieces_title = (each.title for each in self.table.rows.columns)
        self._names_width = self._widest({region_title, *(each[1] for each in rows)}) + _TICKED_CELL_PADDING
        self._pieces_width = self._widest({pieces_title, *(each[2] for each in rows)}) + _CELL_PADDING
        self._share_width()
        total = sum(sum(dealt.tokens[index].values()) for index in self._chosen())
        laid = sum(dealt.tokens[index][code] for code, index in shown.ticks if index in held.get(code, ()))
        self.total.setText(f"{laid:,}/{total:,} laid" if laid else f"Total {total:,}")

    def _widest(self, texts: Iterable[str]) -> int:
        return max(map(self.table.fontMetrics().horizontalAdvance, texts))

    def _share_width(self) -> None:
        """Half for each column, but one that needs more gets what the other can spare."""
        header, width = self.table.horizontalHeader(), self.table.viewport().width()
        if header.count():
            header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
            header.resizeSection(0, median_low((self._names_width, width // 2, width - self._pieces_width)))


def _pieces(dealt: Deal, code: str, type_indexes: Sequence[int]) -> str:
    """Such as "Forest, 8" or "Red ×2, Blue": short enough for a cell."""
    pairs = ((dealt.settings.types[index].noun.label, dealt.tokens[index][code]) for index in type_indexes)
    return ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in pairs)
