"""The list of the regions left empty. There are many, so they flow into columns."""

from collections.abc import Collection, Sequence
from math import ceil

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from app.widgets.tables import Column, Index, RowsModel
from app.widgets.theme import letter_height
from engine.tokens.games.game import Region

_MOST_ROWS = 8


class _GridCell(QStyledItemDelegate):
    """Every name takes one cell of the grid, so that thousands need not be measured."""

    def __init__(self, view: QListView) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()


class EmptyRegions(QListView):
    chosen = Signal()
    hovered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.rows = RowsModel([Column("")], has_ticks=False)
        self.rows.setParent(self)
        self.setModel(self.rows)
        self.setMouseTracking(True)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setItemDelegate(_GridCell(self))
        self.setUniformItemSizes(True)
        self.show_regions([])
        self.selectionModel().selectionChanged.connect(self.chosen)
        self.entered.connect(lambda index: self.hovered.emit(self.rows.rows[index.row()][0]))

    def show_regions(self, regions: Sequence[Region]) -> None:
        self.rows.replace_rows(sorted(((region.code, region.name) for region in regions), key=lambda each: each[1]))
        longest = sorted((region.name for region in regions), key=len)[-5:]
        metrics = self.fontMetrics()
        width = min(max(map(metrics.horizontalAdvance, longest), default=0), 30 * metrics.averageCharWidth())
        self.setGridSize(QSize(width + 16, letter_height(self.font()) + 4))
        self._fit_rows()

    def keys(self) -> list[str]:
        return [code for code, _ in self.rows.rows]

    def selected_keys(self) -> list[str]:
        return [self.rows.rows[index.row()][0] for index in self.selectedIndexes()]

    def select(self, keys: Collection[str]) -> None:
        place = next((place for place, code in enumerate(self.keys()) if code in keys), None)
        with QSignalBlocker(self):
            if place is None:
                self.clearSelection()
            else:
                self.setCurrentIndex(self.rows.index(place, 0))

    def show_hover(self, key: str | None) -> None:
        if key != self.rows.hovered:
            self.rows.hovered = key
            self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def _fit_rows(self) -> None:
        cell = self.gridSize()
        across = max(1, (self.width() - self.verticalScrollBar().sizeHint().width() - 4) // cell.width())
        rows = min(_MOST_ROWS, ceil(len(self.rows.rows) / across))
        self.setFixedHeight(rows * cell.height() + 2 * self.frameWidth())

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)
