"""The table of the map's zones, with what can be done to those selected."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu, QWidget

from app.widgets.controls import button, column, label, plain_caption, row
from app.widgets.legend import colour_icon
from app.widgets.tables import Column, Table
from engine.zones.summary import STOP_LABELS
from engine.zones.zone_map import MAP_AREA, ZoneMap

_COLUMNS = (
    Column("Zone", sample="Zone"),
    Column("Type"),
    Column("Plots", "{:,}".format, is_number=True, sample="0,000"),
    Column("  Stopped by", "  {}".format, sample="  Zone max size"),
)


class ZonesPanel(QWidget):
    lock_asked = Signal()
    type_asked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.table = Table(
            "Zones", "Tick a zone to lock it. Select zones to see them on the map.", _COLUMNS, ticks=True
        )
        self.lock_button = button(
            "Lock", "Keep the selected zones when you generate again (Ctrl+L)", self.lock_asked.emit
        )
        self.type_button = button("Change type", "Give the selected zones another type", lambda: None)
        self.type_menu = QMenu("Change type", self)
        self.type_menu.aboutToShow.connect(self._list_types)
        self.type_button.setMenu(self.type_menu)
        hint = label("Tick a zone to lock it: it stays when you generate again.", "soft", wrap=True)
        self.setLayout(column(self.table, hint, row(self.lock_button, self.type_button), margin=8, grow=self.table))
        self._zone_map: ZoneMap | None = None

    def show_map(self, zone_map: ZoneMap) -> None:
        self._zone_map = zone_map
        labels = STOP_LABELS | {MAP_AREA: "Max area"}
        rows = [(zone.id, zone.id, zone.type, zone.plots, labels[zone.stopped]) for zone in zone_map.zones]
        largest = max((zone.plots for zone in zone_map.zones), default=0)
        self.table.setColumnWidth(2, self.fontMetrics().horizontalAdvance(f"{max(largest, 1000):,}") + 10)
        self.table.setColumnWidth(0, self.fontMetrics().horizontalAdvance(f"{max(10, len(rows))}") + 36)
        self.table.show_rows(rows, zone_map.locked)

    def show_selection(self, selected: frozenset[int], locked: frozenset[int]) -> None:
        self.table.select(selected)
        self.lock_button.setText("Unlock" if selected and selected <= locked else "Lock")
        for each in (self.lock_button, self.type_button):
            each.setEnabled(bool(selected))

    def _list_types(self) -> None:
        self.type_menu.clear()
        for kind in self._zone_map.settings.types if self._zone_map else ():
            self.type_menu.addAction(
                colour_icon(kind.colour), plain_caption(kind.name), partial(self.type_asked.emit, kind.name)
            )
