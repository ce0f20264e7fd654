"""The middle of the Zone map tab: the map, the tools above it and the summary below it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QCursor, QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMenu, QToolButton

from app.widgets.controls import (
    STRETCH,
    action_button,
    column,
    described,
    label,
    menu_button,
    panel,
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
from app.zones.canvas.battle_handler import BattleHandler
from app.zones.canvas.highlights import item_highlight
from app.zones.canvas.label_handler import LabelHandler
from app.zones.canvas.map_menu import MapMenu
from app.zones.canvas.map_view import MapView
from app.zones.canvas.replay import ReplayBar
from app.zones.canvas.style_bar import StyleBar
from app.zones.canvas.tools import ADD_MARKER, FILL, PIN, SELECT, HandTools
from app.zones.canvas.town_handler import TownHandler
from app.zones.document.battle_commands import BattleCommands
from app.zones.document.map_document import MapDocument
from app.zones.document.snapshot import Snapshot
from app.zones.document.zone_commands import ZoneCommands, clear_pins, shown_pins, toggle_pin
from app.zones.pictures.art import MapArt, PlotOptions
from engine.seeds import brief_seed
from engine.text.phrases import counted
from engine.zones.appearance import LEGEND, PLOTS, REALM, TITLE, TOWN, Drawing
from engine.zones.battle.saved import BATTLE_MAP
from engine.zones.drawing.text import ZONE
from engine.zones.grid.shape import Plot, plot_number
from engine.zones.grid.zone_ids import Indices
from engine.zones.growth.generate import growth_order
from engine.zones.summary import STOP_LABELS, describe_briefly, explain_map
from engine.zones.zone_map import ZoneMap

_BUTTONS = ("back", "forward", "fit", "print", "export_map")
_HIDEABLE_BUTTONS = ("forward", "print", "fit")
_FURTHER_TOOLS = ("as_board", "start_pin", "pinholes", "tidy", "blank", "patterns", "replay", "copy_code", "enter_code")
_LOWEST_WITH_SUMMARY = 460
_REPLAY = "replay"
# For so long, pointing at the map leaves a remark in the status bar.
_REMARK_MS = 6000
# The radius of the ring around a selected item that is too small to find, in pixels.
_RING = 15


def _framing(drawing: Drawing) -> tuple[str, frozenset[str]]:
    """The choices that change the picture's frame, so that the view must be fitted again."""
    return drawing.style, drawing.extras & {TITLE, LEGEND}


def _drawn_writing(zone_map: ZoneMap) -> tuple[object, ...]:
    """All but the notes."""
    writing = zone_map.writing
    markers = [(each.label, each.spot, each.use, each.is_secret) for each in writing.markers]
    places = {key: (each.name, each.use, each.is_secret) for key, each in zone_map.places.items()}
    return (
        zone_map.title,
        zone_map.names,
        writing.label_spots,
        writing.hidden_names,
        writing.street_names,
        markers,
        places,
    )


class MapCanvas(QFrame):
    changed = Signal()
    selected_on_map = Signal()  # a zone or an item, which the side panel should then show

    def __init__(self, context: Context, document: MapDocument) -> None:
        super().__init__()
        self._document, self._zone_commands, self._services = document, ZoneCommands(document), context.services
        self._shown: Snapshot | None = None
        self._remark_timer = QTimer(self, singleShot=True, interval=_REMARK_MS)
        self.view, self.legend = MapView(context.services.jobs), Legend()
        self.tools, self.replay = HandTools(), ReplayBar()
        self.summary, self.origin = selectable(label()), selectable(label(role="soft", wrap=True))
        self.details_button = set_role(described(QToolButton(), "Details", "Why the zones stopped growing"), "quiet")
        self.details_button.clicked.connect(self._explain)
        self._summary_row = panel(row(self.summary, self.details_button, STRETCH))
        self.warning, self.cancelled_banner = Banner("warning"), Banner("info")
        self.styles = StyleBar(self.tools.buttons[ADD_MARKER])
        # The filter that is installed last is asked first, so a label wins over a gate under it.
        self.town = TownHandler(self.view, document, self.tools)
        self.labels = LabelHandler(self.view, document, self.tools)
        self.battle_maps = BattleHandler(self.view, document, self.tools, self.town)

        self._actions = actions = context.actions
        buttons = {name: action_button(actions[name], with_text=name == "export_map") for name in _BUTTONS}
        further = QMenu(self)
        further.addActions([actions[name] for name in _FURTHER_TOOLS])

        def group(*names: str) -> QHBoxLayout:
            return row(*(buttons[name] for name in names), spacing=0)

        tools = row(
            self.tools,
            menu_button(
                "More tools",
                "A board of this map, where zones start, tidying, a blank map, patterns, the replay and codes",
                further,
            ),
            spacing=0,
        )
        groups = (
            group("back", "forward"),
            tools,
            group("fit"),
            STRETCH,
            self.styles,
            group("print", "export_map"),
        )
        bar = ToolRow(row(*groups, margin=(4, 4, 4, 0), spacing=3), [buttons[name] for name in _HIDEABLE_BUTTONS])
        strips = column(
            self.styles.options, self.tools.town_row, self.tools.options, self.replay, margin=(6, 0, 6, 0), spacing=0
        )
        notes = self.legend, self._summary_row, self.origin, self.warning, self.cancelled_banner
        footer = column(*notes, margin=(10, 2, 10, 7), spacing=3)
        set_role(self, "card").setLayout(column(bar, strips, self.view, footer, spacing=3, grow=self.view))
        self.view.pointed.connect(self._describe_plot)
        self.tools.changed.connect(self._apply_tool)
        self.tools.switched.connect(self.view.stop_holding_still)
        self.tools.switched.connect(self._deselect_item_for_tool)
        self.view.picture.changed.connect(self._update_picture_notes)
        self.view.picture.changed.connect(self._highlight_item)
        self.view.clicked.connect(self._click)
        self.view.double_clicked.connect(self._double_click)
        self.view.menu_asked.connect(self._pop_up_menu)
        self.view.stroked.connect(self._paint)
        self.view.addAction(actions["delete"])
        self.tools.clear_pins_asked.connect(lambda: clear_pins(document))
        self.tools.rebuild_asked.connect(document.rebuild_town)
        self.labels.selected.connect(self.selected_on_map)
        self.battle_maps.selected.connect(self.selected_on_map)
        self.town.landmark_placed.connect(self.selected_on_map)
        self.styles.chosen.connect(document.set_drawing)
        self.styles.names.chosen_again.connect(document.suggest_names_afresh)
        # A choice may have been cancelled, or be waiting for an answer.
        document.edits.emptied.connect(lambda: self.styles.show_drawing(document.drawing))
        self.replay.frame.connect(self.view.show_replay_frame)
        self.replay.close_asked.connect(self.toggle_replay)
        document.edits.emptied.connect(self.view.clear_stroke)
        document.changed.connect(self._refresh)
        document.remarked.connect(self._remark)

    @property
    def art(self) -> MapArt | None:
        return self._shown.art if self._shown else None

    @property
    def is_replaying(self) -> bool:
        return not self.replay.isHidden()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_summary()

    def _fit_summary(self) -> None:
        """On a low screen, or under a Town's two rows of tools, the picture needs the room. A tooltip still has it."""
        self._summary_row.setVisible(self.height() >= _LOWEST_WITH_SUMMARY and self._document.drawing.style != TOWN)

    def _explain(self) -> None:
        if self.art:
            tell(self, self.summary.text().removesuffix("."), "\n\n".join(explain_map(self.art.zone_map)))

    def reveal_selection(self) -> None:
        item, scene = self._document.selected_item, self.view.picture.scene
        if highlight := self.view.highlights.get("selected"):
            # The middle of a road may lie outside the picture, but its name does not.
            names = (text.middle for text in (scene.texts if scene else ()) if text.subject == item and text.curve)
            self.view.reveal_spot(next(names, highlight.middle))
        elif self.art and len(self._document.selection) == 1:
            self.view.reveal(self.art.centres[min(self._document.selection)])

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
        old, new = earlier and earlier.zone_map, shown.zone_map
        if not old or not is_same_land or old.drawing != new.drawing or old.town is not new.town:
            self._show_map(shown)
        elif earlier and shown is not earlier:
            self._show_writing(shown, earlier)
        if document.selection != self.view.selected:
            self.view.selected = document.selection
            self.view.viewport().update()
        self._highlight_item()
        self.tools.show_choices(shown.art, document.selection, self._zone_commands.types())
        self.tools.show_pin_types(document.form.types)
        self.view.show_pins(shown_pins(document))
        self.origin.setText("  ·  ".join(self._status_parts(shown)))
        cause = document.autosave_problem
        self.warning.say(f"This work is not being kept as a draft. {cause}" if cause else "")

    def _highlight_item(self) -> None:
        shown, item, scene = self._document.result, self._document.selected_item, self.view.picture.scene
        highlight = item_highlight(shown.zone_map, item, ring=_RING) if shown and item else None
        if highlight and scene:
            pins = ((pin.centre, pin.radius) for pin in scene.pins if pin.entry.subject == item)
            highlight = replace(highlight, pin=next(pins, None))
        self.view.show_highlight("selected", highlight)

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
        self.tools.show_tools_for(drawing)
        self._fit_summary()
        self.legend.setVisible(drawing.style == PLOTS)
        self.view.show_art(shown.art, shown.frame, refit=is_reframed or not is_edit)
        self.view.picture.show_map(zone_map, shown.frame, is_edit=is_edit and not is_reframed)
        if self.tools.tool != SELECT and is_edit and not is_reframed:
            self.view.hold_still()
        set_role(self.summary, "" if drawing.style == PLOTS else "soft").setText(describe_briefly(zone_map))
        is_full = zone_map.used_plots == zone_map.shape.area
        self.details_button.setText("Details" if zone_map.edited or is_full else "Why not more?")
        self.origin.setToolTip(plain_tip(" ".join([self.summary.text(), *explain_map(zone_map)])))
        if was_replaying:
            self.changed.emit()

    def _show_writing(self, shown: Snapshot, earlier: Snapshot) -> None:
        """For when only what is written on the map has changed. It runs at each key, so it does only what it must."""
        self._shown = shown
        self.view.art = shown.art
        if shown.frame != earlier.frame:
            self.view.show_art(shown.art, shown.frame)
        if shown.frame and _drawn_writing(shown.zone_map) != _drawn_writing(earlier.zone_map):
            is_typed = self._document.history.current.field is not None
            self.view.picture.show_map(shown.zone_map, shown.frame, is_edit=True, waits_for_pause=is_typed)

    def _update_picture_notes(self) -> None:
        picture = self.view.picture
        text = "The drawing was cancelled, so the map shows in flat colours." if picture.is_cancelled else ""
        self.cancelled_banner.say(text, "Draw it", picture.draw)
        view = picture.scene and picture.scene.town_view
        self.styles.show_mainland(bool(view and self._document.drawing.has_sea and not view.town.is_island))

    def _status_parts(self, shown: Snapshot) -> Iterator[str]:
        saved_id = self._document.saved_id
        yield f"Seed {brief_seed(shown.seed)}"
        if shown.zone_map.edited:
            yield "Edited by hand"
        if shown.art.locked:
            yield f"{counted(len(shown.art.locked), 'zone')} locked"
        if saved_id is None:
            yield "Not saved"
        elif shown.is_only_restyled:
            yield f"Saved with the ID {saved_id}, shown another way"
        else:
            yield f"Saved with the ID {saved_id}" if self._document.is_saved else f"Differs from saved map {saved_id}"

    def _zone_at(self, plot: Plot) -> int:
        column, row = plot
        return int(self.art.grid[row, column]) if self.art and self.art.shape.contains(plot) else 0

    def _click(self, plot: Plot, pixel: QPointF, adds: bool) -> None:
        if self.tools.tool == ADD_MARKER:  # Only Space gets here: LabelHandler takes the mouse's click.
            self.labels.add_marker(pixel)
        elif self.tools.tool == FILL:
            self._zone_commands.fill(plot, self.tools.target())
        elif self.tools.tool == PIN:
            toggle_pin(self._document, self.view.pin_near(plot), self.tools.pin_type.currentText())
        elif not adds and (item := self.town.item_at(pixel)):
            self._document.select_item(item)
            self.selected_on_map.emit()
        else:
            self._select(plot, adds)

    def _select(self, plot: Plot, adds: bool) -> None:
        clicked = frozenset([self._zone_at(plot)])
        self._document.select(self._document.selection ^ clicked if adds else clicked)
        if self._document.selection:
            self.selected_on_map.emit()

    def _double_click(self, plot: Plot, pixel: QPointF) -> None:
        if self.tools.tool != SELECT:
            return
        if (item := self.town.item_at(pixel)) and item[0] == BATTLE_MAP:
            BattleCommands(self._document).preview(item[1])
        elif item:
            self.labels.rename(item, pixel)
        else:
            self._select(plot, adds=False)
            self._zone_commands.toggle_lock()

    def _pop_up_menu(self, plot: Plot, pixel: QPointF) -> None:
        if not (shown := self._document.result):
            return
        document, text, zone_id = self._document, self.labels.text_at(pixel), self._zone_at(plot)
        kind, number = text.subject if text and text.subject else (ZONE, zone_id)
        menu = MapMenu(self.view, document, self.labels, pixel)
        # In zones that are selected, the click is meant for them, though it is nearly always on a house.
        is_for_zones = not text and zone_id in document.selection
        item = self.town.item_at(pixel, any_street=True)
        is_on_town = shown.zone_map.drawing.style == TOWN and self.view.land.contains(self.view.to_scene(pixel))
        if is_on_town and kind != "title" and not (item and item[0] == BATTLE_MAP):
            menu.add_battle_map_here(self.town)
        if item and (item[0] == BATTLE_MAP or not is_for_zones):
            document.select_item(item)
            if document.selected_item:
                menu.add_item_actions(shown.zone_map, item, zone_id, self.town)
        elif kind == ZONE:
            if number not in document.selection:
                document.select([number])
            menu.add_zone_actions(shown.zone_map, number, self._actions)
        else:
            document.select([])
            menu.add_title_actions()
        if document.selection or document.selected_item:
            self.selected_on_map.emit()
        if menu.isEmpty():
            menu.deleteLater()
        else:
            menu.popup(QCursor.pos())

    def _paint(self, plots: set[Plot]) -> None:
        self._zone_commands.paint(plots, self.tools.target())

    def _deselect_item_for_tool(self) -> None:
        """Selected zones stay, since the brush paints with them."""
        if self.tools.tool != SELECT and self._document.selected_item:
            self._document.select([])

    def _apply_tool(self) -> None:
        self.view.use_brush(self.tools.brush_size(), self.tools.colour())
        is_pointer = self.tools.tool == SELECT
        # On the view, so that it comes back when the viewport's own cursor for a gate is unset.
        self.view.setCursor(Qt.CursorShape.ArrowCursor if is_pointer else Qt.CursorShape.CrossCursor)

    def _remark(self, words: str) -> None:
        self._services.say(words)
        if words:
            self._remark_timer.start()
        else:
            self._remark_timer.stop()

    def _describe_plot(self, plot: Plot | None) -> None:
        if self._remark_timer.isActive():
            return
        if plot is None or self.art is None:
            self._services.say("")
            return
        place, what = f"column {plot[0] + 1}, row {plot[1] + 1}", "Empty plot"
        if self.art.zone_map.drawing.style == REALM:
            place = f"{plot_number(self.art.shape, plot)}: {place}"
        if zone := self.art.zones.get(self._zone_at(plot)):
            lock = ", locked" if zone.locked else ""
            name = f"{self.art.zone_map.names[zone.id]} ({zone.type})"
            what = f"Zone {zone.id}: {name}, {counted(zone.plots, 'plot')}{lock}  ·  {STOP_LABELS[zone.stopped]}"
        is_town = self.art.zone_map.drawing.style == TOWN  # where a tag names what is pointed at
        self.view.setToolTip(plain_tip(what) if zone and self.tools.tool == SELECT and not is_town else "")
        self._services.say(f"{what}  ·  {place}")
