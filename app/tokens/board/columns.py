"""Gives a table the titles and columns of another game."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QHeaderView

from app.widgets.controls import described
from app.widgets.tables import Column, SortableTable


def retitle(table: SortableTable, name: str, tip: str, columns: Sequence[Column]) -> None:
    described(table, name, tip)
    use_columns(table, columns)


def use_columns(table: SortableTable, columns: Sequence[Column]) -> None:
    """If they differ from its own, it loses its rows and their order."""
    model, header = table.rows, table.horizontalHeader()
    if tuple(columns) == tuple(model.columns):
        return
    model.beginResetModel()
    model.columns, model.rows, model.order = columns, [], None
    model.endResetModel()
    with QSignalBlocker(header):
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
    for place, column in enumerate(columns):
        mode = QHeaderView.ResizeMode.Fixed if column.sample else QHeaderView.ResizeMode.Stretch
        header.setSectionResizeMode(place, mode)
        if column.sample:
            header.resizeSection(place, table.fontMetrics().horizontalAdvance(column.sample) + 12)
