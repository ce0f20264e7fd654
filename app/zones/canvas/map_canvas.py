"""The middle of the Zone map tab: the picture, the tools above it and the words below it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout

from app.widgets.actions import Actions
from app.widgets.controls import STRETCH, action_button, column, label, plain_tip, row, selectable, set_role
from app.widgets.fields import Banner
from app.widgets.legend import Legend
from app.widgets.tool_row import ToolRow
from app.zones.canvas.map_view import MapView
from app.zones.canvas.replay import ReplayBar
from app.zones.canvas.tools import HandTools
from app.zones.pictures.art import Look, MapArt
from engine.text.phrases import counted, cut_short
from engine.zones.editing import Plot
from engine.zones.summary import STOP_LABELS, describe_map, passed_limits

_BUTTONS = ("back", "forward", "pinholes", "fit", "patterns", "replay", "code", "print", "export")
_LIMITS_NAMED = 3


class MapCanvas(QFrame):
    pointed_at = Signal(str)

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self.view, self.tools, self.replay, self.legend = MapView(), HandTools(), ReplayBar(), Legend()
        self.summary, self.origin = selectable(label(wrap=True)), selectable(label(role="soft", wrap=True))
        self.warning = Banner("warning")
        self.art: MapArt | None = None

        buttons = {name: action_button(actions[name], with_text=name == "export") for name in _BUTTONS}

        def group(*names: str) -> QHBoxLayout:
            return row(*(buttons[name] for name in names), spacing=0)

        hand = row(self.tools, buttons["pinholes"], spacing=0)
        groups = (
            group("back", "forward"),
            hand,
            group("fit", "patterns", "replay"),
            STRETCH,
            group("code", "print", "export"),
        )
        bar = ToolRow(
            row(*groups, margin=(6, 4, 6, 0), spacing=8), [buttons[name] for name in ("replay", "code", "print")]
        )
        strips = column(self.tools.options, self.replay, margin=(6, 0, 6, 0), spacing=0)
        words = column(self.legend, self.summary, self.origin, self.warning, margin=(10, 2, 10, 7), spacing=3)
        set_role(self, "card").setLayout(column(bar, strips, self.view, words, spacing=3, grow=self.view))
        self.view.pointed.connect(self._describe_plot)
        self.tools.changed.connect(self._follow_tools)
        self.replay.frame.connect(self.view.show_art)

    def show_art(self, art: MapArt, *, refit: bool) -> None:
        self.art, zone_map = art, art.zone_map
        self.replay.stop()
        self.view.show_art(art, refit=refit)
        if self.view.brush_size and not refit:
            self.view.hold_still()
        self.show_patterns(self.view.patterns)
        self.summary.setText(describe_map(zone_map))
        passed = passed_limits(zone_map) if zone_map.edited else []
        more = f"; and {len(passed) - _LIMITS_NAMED} more" if len(passed) > _LIMITS_NAMED else ""
        self.warning.say(f"Past its limits: {'; '.join(passed[:_LIMITS_NAMED])}{more}." if passed else "")

    def show_origin(self, saved_as: str) -> None:
        if art := self.art:
            facts = [
                f"Seed {cut_short(art.zone_map.seed, 40)}",
                "Edited by hand" if art.zone_map.edited else "",
                f"{counted(len(art.locked), 'zone')} locked" if art.locked else "",
                saved_as,
            ]
            self.origin.setText("  ·  ".join(filter(None, facts)))

    def show_patterns(self, patterns: bool) -> None:
        self.view.patterns = patterns
        self.view.viewport().update()
        self.legend.show_entries(self.art.legend(Look(patterns)) if self.art else ())

    def zone_at(self, plot: Plot) -> int:
        is_on_map = self.art and min(plot) >= 0 and max(plot) < len(self.art.grid)
        return int(self.art.grid[plot[1], plot[0]]) if self.art and is_on_map else 0

    def _follow_tools(self) -> None:
        self.view.use_brush(self.tools.brush_size(), self.tools.colour())

    def _describe_plot(self, plot: Plot | None) -> None:
        if plot is None or self.art is None:
            self.pointed_at.emit("")
            return
        place, what = f"column {plot[0] + 1}, row {plot[1] + 1}", "Empty plot"
        if zone := self.art.zones.get(self.zone_at(plot)):
            lock = ", locked" if zone.locked else ""
            what = f"Zone {zone.id}: {zone.type}, {counted(zone.plots, 'plot')}{lock}  ·  {STOP_LABELS[zone.stopped]}"
        self.view.setToolTip(plain_tip(what) if zone and not self.view.brush_size else "")
        self.pointed_at.emit(f"{what}  ·  {place}")
