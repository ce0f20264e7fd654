"""Work by hand on the map on screen: selecting, locking, painting and changing types."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu

from app.services.history import History
from app.widgets.actions import Command
from app.widgets.tab import Context
from app.zones.canvas.map_canvas import MapCanvas
from app.zones.canvas.zones_panel import ZonesPanel
from app.zones.sheet import Sheet
from engine.text.phrases import counted
from engine.zones.editing import Plot, change_type, fill_pinholes, paint_plots, restyle_type, unused_zone_id
from engine.zones.locks import with_locks
from engine.zones.settings import ZoneType
from engine.zones.zone_map import ZoneMap

LANE = "edit"

Edit = Callable[[ZoneMap], ZoneMap]


class Workbench(QObject):
    edited = Signal(object)
    selection_changed = Signal()
    zone_clicked = Signal()

    def __init__(self, context: Context, history: History[Sheet], canvas: MapCanvas, zones: ZonesPanel) -> None:
        super().__init__(canvas)
        self._context, self._history, self._canvas, self._zones = context, history, canvas, zones
        # Each edit works on the result of the one before, so they run one at a time.
        self._waiting: deque[Callable[[], None]] = deque()
        context.jobs.changed.connect(self._run_next)
        canvas.view.clicked.connect(self._click)
        canvas.view.double_clicked.connect(self._double_click)
        canvas.view.menu_asked.connect(self._pop_up_menu)
        canvas.view.stroked.connect(self._paint)
        zones.table.chosen.connect(self._choose_rows)
        zones.table.rows.tick_asked.connect(self._tick)
        zones.lock_asked.connect(self.toggle_lock)
        zones.type_asked.connect(self._change_type)

    @property
    def selected(self) -> frozenset[int]:
        return self._canvas.view.selected

    def commands(self) -> dict[str, Command]:
        sheet = self._history.current
        return {
            "lock": Command(self.toggle_lock, bool(self.selected)),
            "unlock_all": Command(
                lambda: self._edit(lambda old: with_locks(old, frozenset())), bool(sheet and sheet.art.locked)
            ),
            "pinholes": Command(lambda: self._edit(fill_pinholes, self._report_pinholes), sheet is not None),
        }

    def after_edits(self, action: Callable[[], None]) -> None:
        """Generate, Save and Undo must see a lock or a stroke that was made just before them."""
        self._waiting.append(action)
        self._run_next()

    def select(self, zone_ids: frozenset[int]) -> None:
        if art := self._canvas.art:
            self._canvas.view.selected = zone_ids.intersection(art.zones)
            self._canvas.view.viewport().update()
            self._canvas.tools.show_zones(art, self.selected)
            self._zones.show_selection(self.selected, art.locked)
            self.selection_changed.emit()

    def toggle_lock(self) -> None:
        ids = self.selected
        self._edit(lambda old: with_locks(old, old.locked - ids if ids <= old.locked else old.locked | ids))

    def restyle(self, old_name: str, zone_type: ZoneType) -> None:
        self._edit(lambda old: restyle_type(old, old_name, zone_type.name, zone_type.colour))

    def _edit(self, edit: Edit, then: Callable[[ZoneMap, ZoneMap], None] = lambda old, new: None) -> None:
        def start() -> None:
            if not (sheet := self._history.current):
                return

            def done(result: Sheet) -> None:
                if result is not sheet:
                    self.edited.emit(result)
                then(sheet.zone_map, result.zone_map)

            self._context.jobs.start("Editing", lambda _: sheet.followed_by(edit(sheet.zone_map)), done, lane=LANE)

        self.after_edits(start)

    def _run_next(self) -> None:
        while self._waiting and not self._context.jobs.is_busy(LANE):
            self._waiting.popleft()()
        if not self._context.jobs.is_busy(LANE):
            self._canvas.view.clear_stroke()

    def _click(self, plot: Plot, adds: bool) -> None:
        clicked = frozenset([self._canvas.zone_at(plot)])
        self.select(self.selected ^ clicked if adds else clicked)
        if self.selected:
            self.zone_clicked.emit()

    def _double_click(self, plot: Plot) -> None:
        self._click(plot, adds=False)
        if self.selected:
            self.toggle_lock()

    def _pop_up_menu(self, plot: Plot) -> None:
        if self._canvas.zone_at(plot) not in self.selected:
            self._click(plot, adds=False)
        if self.selected:
            menu = QMenu(self._canvas)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction(self._zones.lock_button.text(), self.toggle_lock)
            menu.addMenu(self._zones.type_menu)
            menu.popup(QCursor.pos())

    def _choose_rows(self) -> None:
        self.select(frozenset(self._zones.table.selected_keys()))
        if len(self.selected) == 1 and (art := self._canvas.art):
            self._canvas.view.reveal(art.centres[min(self.selected)])

    def _tick(self, zone_id: int, is_locked: bool) -> None:
        self._edit(lambda old: with_locks(old, old.locked | {zone_id} if is_locked else old.locked - {zone_id}))

    def _change_type(self, name: str) -> None:
        ids = self.selected
        self._edit(lambda old: change_type(old, ids, name))

    def _paint(self, plots: set[Plot]) -> None:
        target = self._canvas.tools.target()

        def go_on_with_new_zone(old: ZoneMap, new: ZoneMap) -> None:
            self.select(frozenset(new.type_names()) - frozenset(old.type_names()))

        if isinstance(target, str):
            self._edit(lambda old: paint_plots(old, plots, unused_zone_id(old), target), go_on_with_new_zone)
        else:
            self._edit(lambda old: paint_plots(old, plots, target))

    def _report_pinholes(self, old: ZoneMap, new: ZoneMap) -> None:
        filled = new.used_plots - old.used_plots
        self._context.say(f"Filled {counted(filled, 'pinhole')}." if filled else "This map has no pinholes.")
