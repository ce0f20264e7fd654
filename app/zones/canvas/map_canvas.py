"""The middle of the Zone map tab: the map, the tools above it and the summary below it."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCursor, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu

from app.widgets.controls import (
    STRETCH,
    action_button,
    column,
    label,
    menu_button,
    plain_tip,
    row,
    selectable,
    set_role,
)
from app.widgets.dialogs import tell
from app.widgets.fields import Banner
from app.widgets.legend import Legend
from app.widgets.tab import Context
from app.widgets.tool_row import ToolRow
from app.zones.canvas.label_drag_handler import LabelDragHandler
from app.zones.canvas.map_view import MapView
from app.zones.canvas.replay import ReplayBar
from app.zones.canvas.style_bar import StyleBar
from app.zones.canvas.tools import FILL, PIN, SELECT, HandTools
from app.zones.canvas.zone_menus import ZONE_ACTIONS, type_menu
from app.zones.document.map_document import MapDocument
from app.zones.document.snapshot import Snapshot
from app.zones.document.zone_commands import ZoneCommands, clear_pins, shown_pins, toggle_pin
from app.zones.pictures.art import MapArt, PlotOptions
from engine.seeds import brief_seed
from engine.text.phrases import counted
from engine.zones.appearance import LEGEND, PLOTS, TITLE, Drawing
from engine.zones.drawing.text import ZONE
from engine.zones.grid.shape import Plot
from engine.zones.grid.zone_ids import Indices
from engine.zones.growth.generate import growth_order
from engine.zones.summary import STOP_LABELS, describe_map, passed_limits
from engine.zones.zone_map import ZoneMap

_BUTTONS = ("back", "forward", "fit", "patterns", "print", "export_map")
_HIDEABLE_BUTTONS = ("patterns", "forward", "print", "fit")
_FURTHER_TOOLS = ("as_board", "pinholes", "tidy", "blank", "replay", "copy_code", "enter_code")
_LIMITS_NAMED = 3
_LOWEST_WITH_SUMMARY = 460
_REPLAY = "replay"


def _framing(drawing: Drawing) -> tuple[bool, frozenset[str]]:
    """The choices that change the picture's frame, so that the view must be fitted again."""
    return drawing.style == PLOTS, drawing.extras & {TITLE, LEGEND}


def _drawn_writing(zone_map: ZoneMap) -> tuple[object, ...]:
    return zone_map.title, zone_map.names, zone_map.writing.label_spots, zone_map.writing.markers


class MapCanvas(QFrame):
    changed = Signal()
    zone_clicked = Signal()

    def __init__(self, context: Context, document: MapDocument) -> None:
        super().__init__()
        self._document, self._zone_commands, self._services = document, ZoneCommands(document), context.services
        self._shown: Snapshot | None = None
        self._passed_limits = ""
        self.view, self.legend = MapView(context.services.jobs), Legend()
        self.tools, self.replay = HandTools(), ReplayBar()
        self.summary, self.origin = selectable(label(wrap=True)), selectable(label(role="soft", wrap=True))
        self.warning, self.cancelled_banner, self.styles = Banner("warning"), Banner("info"), StyleBar()
        self.labels = LabelDragHandler(
            self.view, document, self.styles.marker_button, lambda: self.tools.tool == SELECT
        )

        self._actions = actions = context.actions
        buttons = {name: action_button(actions[name], with_text=name == "export_map") for name in _BUTTONS}
        further = QMenu(self)
        further.addActions([actions[name] for name in _FURTHER_TOOLS])

        def group(*names: str) -> QHBoxLayout:
            return row(*(buttons[name] for name in names), spacing=0)

        tools = row(
            self.tools,
            menu_button("More tools", "A board of this map, tidying, a blank map, the replay and codes", further),
            spacing=0,
        )
        groups = (
            group("back", "forward"),
            tools,
            group("fit", "patterns"),
            STRETCH,
            self.styles,
            group("print", "export_map"),
        )
        bar = ToolRow(row(*groups, margin=(6, 4, 6, 0), spacing=4), [buttons[name] for name in _HIDEABLE_BUTTONS])
        strips = column(self.styles.options, self.tools.options, self.replay, margin=(6, 0, 6, 0), spacing=0)
        notes = self.legend, self.summary, self.origin, self.warning, self.cancelled_banner
        footer = column(*notes, margin=(10, 2, 10, 7), spacing=3)
        set_role(self, "card").setLayout(column(bar, strips, self.view, footer, spacing=3, grow=self.view))
        self.view.pointed.connect(self._describe_plot)
        self.tools.changed.connect(self._apply_tool)
        self.view.picture.changed.connect(self._update_picture_notes)
        self.view.clicked.connect(self._click)
        self.view.double_clicked.connect(self._double_click)
        self.view.menu_asked.connect(self._pop_up_menu)
        self.view.stroked.connect(self._paint)
        self.view.addAction(actions["delete"])
        self.tools.clear_pins_asked.connect(lambda: clear_pins(document))
        self.styles.chosen.connect(document.set_drawing)
        self.styles.marker_button.toggled.connect(self._apply_tool)
        self.replay.frame.connect(self.view.show_replay_frame)
        self.replay.close_asked.connect(self.toggle_replay)
        document.edits.emptied.connect(self.view.clear_stroke)
        document.changed.connect(self._refresh)

    @property
    def art(self) -> MapArt | None:
        return self._shown.art if self._shown else None

    @property
    def is_replaying(self) -> bool:
        return not self.replay.isHidden()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a low screen the picture needs the room, and the summary becomes a tooltip."""
        self.summary.setVisible(self.height() >= _LOWEST_WITH_SUMMARY)

    def reveal_zone(self, zone_id: int) -> None:
        if self.art:
            self.view.reveal(self.art.centres[zone_id])

    def toggle_replay(self) -> None:
        if not (art := self.art):
            return

        def play(order: Indices) -> None:
            self.replay.start(art, order)
            self.changed.emit()

        if self.is_replaying:
            self.replay.stop()
            self.view.show_replay_frame(None)
        elif art.zone_map.edited:
            tell(self, "This map has no replay", "It was edited by hand. Undo the edits to watch it grow.")
        else:
            self._services.jobs.start("Preparing the replay", partial(growth_order, art.zone_map), play, lane=_REPLAY)
        self.changed.emit()

    def _refresh(self) -> None:
        document = self._document
        if not (shown := document.result):
            return
        earlier = self._shown
        is_same_land = earlier and earlier.identity is shown.identity and earlier.land_digest == shown.land_digest
        if not is_same_land or document.has_patterns != self.view.patterns:
            self.view.patterns = document.has_patterns
            self.legend.show_entries(shown.art.legend(PlotOptions(document.has_patterns)))
            self.view.viewport().update()
        if not earlier or not is_same_land or earlier.zone_map.drawing != shown.zone_map.drawing:
            self._show_map(shown)
        elif shown is not earlier:
            self._show_writing(shown, earlier)
        if document.selection != self.view.selected:
            self.view.selected = document.selection
            self.view.viewport().update()
        self.tools.show_choices(shown.art, document.selection, self._zone_commands.types())
        self.tools.show_pin_types(document.form.types)
        self.view.show_pins(shown_pins(document))
        self.origin.setText("  ·  ".join(self._status_parts(shown)))
        if cause := document.autosave_problem:
            self.warning.say(f"This work is not being kept as a draft. {cause}")
        else:  # If locked zones pass a limit, the form says so already.
            self.warning.say("" if document.lock_problems else self._passed_limits)

    def _show_map(self, shown: Snapshot) -> None:
        # An edit, or its undoing, leaves the view where it is.
        is_edit = self._shown is not None and self._shown.identity is shown.identity
        drawing = shown.zone_map.drawing
        is_reframed = self._shown is None or _framing(self._shown.zone_map.drawing) != _framing(drawing)
        self._shown, zone_map, was_replaying = shown, shown.zone_map, self.is_replaying
        self._services.jobs.cancel_lane(_REPLAY)
        self.replay.stop()
        if is_reframed:
            self.labels.editor.finish()
        self.view.show_replay_frame(None)
        self.styles.show_drawing(drawing)
        self.legend.setVisible(drawing.style == PLOTS)
        self.view.show_art(shown.art, shown.frame, refit=is_reframed or not is_edit)
        self.view.picture.show_map(zone_map, is_edit=is_edit and not is_reframed)
        if self.tools.tool != SELECT and is_edit and not is_reframed:
            self.view.hold_still()
        # Greyed under a drawn map, where the reasons that growth stopped could be taken for errors.
        set_role(self.summary, "" if drawing.style == PLOTS else "soft").setText(describe_map(zone_map))
        self.origin.setToolTip(plain_tip(self.summary.text()))
        passed = passed_limits(zone_map) if zone_map.edited else []
        more = f"; and {len(passed) - _LIMITS_NAMED} more" if len(passed) > _LIMITS_NAMED else ""
        self._passed_limits = f"Past its limits: {'; '.join(passed[:_LIMITS_NAMED])}{more}." if passed else ""
        if was_replaying:
            self.changed.emit()

    def _show_writing(self, shown: Snapshot, earlier: Snapshot) -> None:
        """For when only names, notes or markers have changed. It runs at each key, so it does only what it must."""
        self._shown = shown
        self.view.art = shown.art
        if shown.frame != earlier.frame:
            self.view.show_art(shown.art, shown.frame)
        if shown.frame and _drawn_writing(shown.zone_map) != _drawn_writing(earlier.zone_map):
            is_typed = self._document.history.current.field is not None
            self.view.picture.show_map(shown.zone_map, is_edit=True, waits_for_pause=is_typed)

    def _update_picture_notes(self) -> None:
        picture = self.view.picture
        text = "The drawing was cancelled, so the map shows in flat colours." if picture.is_cancelled else ""
        self.cancelled_banner.say(text, "Draw it", picture.draw)
        view = picture.scene and picture.scene.town_view
        self.styles.show_mainland(bool(view and self._document.drawing.has_sea and not view.terrain.is_island))

    def _status_parts(self, shown: Snapshot) -> Iterator[str]:
        saved_id = self._document.saved_id
        yield f"Seed {brief_seed(shown.seed)}"
        if shown.zone_map.edited:
            yield "Edited by hand"
        if shown.art.locked:
            yield f"{counted(len(shown.art.locked), 'zone')} locked"
        if saved_id is None:
            yield "Not saved"
        else:
            yield f"Saved with the ID {saved_id}" if self._document.is_saved else f"Differs from saved map {saved_id}"

    def _zone_at(self, plot: Plot) -> int:
        column, row = plot
        return int(self.art.grid[row, column]) if self.art and self.art.shape.contains(plot) else 0

    def _click(self, plot: Plot, adds: bool) -> None:
        if self.tools.tool == FILL:
            self._zone_commands.fill(plot, self.tools.target())
        elif self.tools.tool == PIN:
            toggle_pin(self._document, self.view.pin_near(plot), self.tools.pin_type.currentText())
        else:
            self._select(plot, adds)

    def _select(self, plot: Plot, adds: bool) -> None:
        clicked = frozenset([self._zone_at(plot)])
        self._document.select(self._document.selection ^ clicked if adds else clicked)
        if self._document.selection:
            self.zone_clicked.emit()

    def _double_click(self, plot: Plot) -> None:
        if self.tools.tool == SELECT:
            self._select(plot, adds=False)
            self._zone_commands.toggle_lock()

    def _pop_up_menu(self, plot: Plot, pixel: QPoint) -> None:
        text = self.labels.text_at(pixel)
        kind, number = text.subject if text and text.subject else (ZONE, self._zone_at(plot))
        if kind != ZONE or number not in self._document.selection:
            self._document.select(frozenset([number] if kind == ZONE else []))
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self._document.selection:
            self.zone_clicked.emit()
            menu.addAction(
                "Unlock" if self._zone_commands.is_selection_locked else "Lock", self._zone_commands.toggle_lock
            )
            menu.addMenu(type_menu(self._zone_commands, menu))
            menu.addActions([self._actions[name] for name in ZONE_ACTIONS])
            menu.addSeparator()
        self.labels.fill_menu(menu, pixel, number)
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup(QCursor.pos())

    def _paint(self, plots: set[Plot]) -> None:
        self._zone_commands.paint(plots, self.tools.target())

    def _apply_tool(self) -> None:
        self.view.use_brush(self.tools.brush_size(), self.tools.colour())
        is_pointer = self.tools.tool == SELECT and not self.styles.marker_button.isChecked()
        self.view.viewport().setCursor(Qt.CursorShape.ArrowCursor if is_pointer else Qt.CursorShape.CrossCursor)

    def _describe_plot(self, plot: Plot | None) -> None:
        if plot is None or self.art is None:
            self._services.say("")
            return
        place, what = f"column {plot[0] + 1}, row {plot[1] + 1}", "Empty plot"
        if zone := self.art.zones.get(self._zone_at(plot)):
            lock = ", locked" if zone.locked else ""
            name = f"{self.art.zone_map.names[zone.id]} ({zone.type})"
            what = f"Zone {zone.id}: {name}, {counted(zone.plots, 'plot')}{lock}  ·  {STOP_LABELS[zone.stopped]}"
        self.view.setToolTip(plain_tip(what) if zone and self.tools.tool == SELECT else "")
        self._services.say(f"{what}  ·  {place}")
