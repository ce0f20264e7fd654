"""Keeps a board and its tables pointing at the same regions."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from app.tokens.board.empty_regions import EmptyRegions
from app.tokens.board.view import BoardView
from app.widgets.tables import SortableTable

LinkedTable = SortableTable | EmptyRegions


class RegionLink(QObject):
    changed = Signal()

    def __init__(self, view: BoardView, tables: Sequence[LinkedTable], *, clicks_add: bool = False) -> None:
        super().__init__(view)
        self._view, self._tables, self._clicks_add = view, tables, clicks_add
        self.selected: frozenset[str] = frozenset()
        view.hovered.connect(self._hover)
        view.clicked.connect(self._click)
        for table in tables:
            table.hovered.connect(self._hover)
            table.chosen.connect(partial(self._follow, table))

    def select(self, codes: Collection[str]) -> None:
        self.selected = frozenset(codes)
        self._view.select(self.selected)
        for table in self._tables:
            table.select(self.selected)
        self.changed.emit()

    def _follow(self, table: LinkedTable) -> None:
        self.select(codes := table.selected_keys())
        if len(codes) == 1:
            self._view.reveal(codes[0])

    def _click(self, code: str | None, adds: bool) -> None:
        clicked = {code} if code else set()
        self.select(self.selected ^ clicked if adds or (code and self._clicks_add) else clicked)

    def _hover(self, code: str | None) -> None:
        self._view.show_hover(code)
        for table in self._tables:
            table.show_hover(code)
