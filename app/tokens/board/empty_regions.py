"""The table of the regions left empty. There are many, so they flow into columns."""

from collections.abc import Collection, Sequence
from math import ceil

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from app.tokens.board.token_lists import narrowed
from app.widgets.controls import described, plain_tip
from app.widgets.theme import letter_height, theme_colour
from engine.tokens.formats.reports import empty_title
from engine.tokens.games.game import Region
from engine.tokens.games.token_types import Words

_CODE = Qt.ItemDataRole.UserRole
_FEW = 15
_FEWEST_ROWS = 3  # in which a scroll bar can be used


class EmptyRegions(QListWidget):
    chosen = Signal()
    hovered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.use_words(Words())
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self._cell = self._cell_for([])
        self.setGridSize(self._cell)
        self._code_cell = self._cell
        self._claimed_height = 0
        self._names: dict[str, str] = {}
        self._may_use_codes = True
        self._items: dict[str, QListWidgetItem] = {}
        self.itemSelectionChanged.connect(self.chosen)
        self.itemEntered.connect(lambda item: self.hovered.emit(item.data(_CODE)))

    def use_words(self, words: Words) -> None:
        described(self, empty_title(words), f"The {words.region.many} that get no token")

    def show_regions(self, regions: Sequence[Region], *, may_use_codes: bool = True) -> None:
        with QSignalBlocker(self):
            self.clear()
            self._items, self._names = {}, {}
            self._cell, self._may_use_codes = self._cell_for(regions), may_use_codes
            for region in sorted(regions, key=lambda region: region.name):
                font = narrowed(self.font(), region.name, self._cell.width() - 8)
                self._names[region.code] = region.name if font or not may_use_codes else region.code
                item = self._items[region.code] = QListWidgetItem(self)
                item.setFont(font or self.font())
                item.setData(_CODE, region.code)
                item.setToolTip(plain_tip(region.name))
        widest = max(map(self.fontMetrics().horizontalAdvance, self._items), default=0)
        self._code_cell = QSize(widest + 12, self._cell.height()) if may_use_codes else self._cell
        self._fit_rows()

    def _cell_for(self, regions: Sequence[Region]) -> QSize:
        """Wide enough for nearly all names. In a long list, the few that are longer are narrowed or shortened."""
        metrics = self.fontMetrics()
        widths = sorted(metrics.horizontalAdvance(region.name) for region in regions) or [0]
        usual = metrics.horizontalAdvance("New Hampshire")
        wanted = widths[-1 if len(widths) <= _FEW else (len(widths) - 1) * 9 // 10]
        return QSize(min(2 * usual, max(usual, wanted)) + 12, letter_height(self.font()) + 3)

    def keys(self) -> list[str]:
        return list(self._items)

    def selected_keys(self) -> list[str]:
        return [item.data(_CODE) for item in self.selectedItems()]

    def select(self, keys: Collection[str]) -> None:
        with QSignalBlocker(self):
            for code, item in self._items.items():
                item.setSelected(code in keys)
                if code in keys:
                    self.scrollToItem(item)

    def show_hover(self, key: str | None) -> None:
        for code, item in self._items.items():
            item.setBackground(theme_colour("hover") if code == key else QBrush())

    def claim_height(self, height: int) -> None:
        """It may take this much from the board, and more only if that is spare."""
        self._claimed_height = height
        self._fit_rows()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Names if there is room for them all, and otherwise codes."""
        for_names, for_codes = self._height_for(self._cell), self._height_for(self._code_cell)
        most = max(self._claimed_height, _FEWEST_ROWS * self._cell.height() + 2 * self.frameWidth())
        self.setMinimumHeight(for_names if for_names <= most else min(for_codes, most))
        self.setMaximumHeight(max(for_names, self.minimumHeight()))
        has_room = self.height() >= for_names or not self._may_use_codes
        cell = self._cell if has_room else self._code_cell
        self.setGridSize(cell)
        for code, item in self._items.items():
            item.setText(self._names[code] if has_room else code)
            item.setSizeHint(cell)

    def _height_for(self, cell: QSize) -> int:
        across = max(1, (self.width() - self.verticalScrollBar().sizeHint().width() - 4) // cell.width())
        return max(1, ceil(self.count() / across)) * cell.height() + 2 * self.frameWidth()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)
