"""Plays a map's growth, with a slider."""

import numpy as np
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QSlider

from app.widgets.controls import described, guard_from_wheel, icon_button, label, row, set_role
from app.widgets.theme import icon
from app.zones.pictures.art import MapArt
from engine.text.phrases import counted
from engine.zones.grid.zone_ids import Indices

_FRAME_MS = 33
_FRAMES = 150


class ReplayBar(QFrame):
    frame = Signal(object)
    close_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.play_button = icon_button("pause", "Play or pause", "Play or pause the growth", self._toggle)
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "Growth", "Drag to any moment of the growth")
        guard_from_wheel(self.slider)
        self._count = label()
        self._count.setMinimumWidth(self.fontMetrics().horizontalAdvance("0,000,000 plots"))
        self._count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        close = icon_button("close", "Close the replay", "Show the finished map again", self.close_asked.emit)
        self.setLayout(row(self.play_button, self.slider, self._count, close, margin=(4, 2, 4, 2), grow=self.slider))
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._advance)
        self.slider.valueChanged.connect(self._show_moment)
        self.slider.actionTriggered.connect(lambda: self._play(False))
        self.slider.sliderPressed.connect(lambda: self._play(False))
        self._art: MapArt | None = None
        set_role(self, "info").hide()

    def start(self, art: MapArt, order: Indices) -> None:
        self._art = None
        self.slider.setRange(len(art.zones) - len(art.zone_map.kept), len(order))
        self.slider.setSingleStep(max(1, len(order) // _FRAMES))
        self.slider.setPageStep(max(1, len(order) // 10))
        self.slider.setValue(self.slider.minimum())
        self._art, self._order, self._grid, self._moment = art, order, art.grid.copy(), len(order)
        self._show_moment(self.slider.value())
        self.show()
        self._play(True)

    def stop(self) -> None:
        self._play(False)
        self._art, self._order, self._grid = None, np.empty(0, np.intp), np.empty((0, 0), np.uint16)
        self.hide()

    def _toggle(self) -> None:
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(self.slider.minimum())
        self._play(not self._timer.isActive())

    def _play(self, is_playing: bool) -> None:
        self.play_button.setIcon(icon("pause" if is_playing else "play"))
        if is_playing:
            self._timer.start()
        else:
            self._timer.stop()

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + self.slider.singleStep())
        if self.slider.value() == self.slider.maximum():
            self._play(False)

    def _show_moment(self, moment: int) -> None:
        if art := self._art:
            plots = self._order[min(moment, self._moment) : max(moment, self._moment)]
            self._grid.reshape(-1)[plots] = art.grid.reshape(-1)[plots] if moment > self._moment else 0
            self._moment = moment
            self._count.setText(counted(art.zone_map.used_plots - len(self._order) + moment, "plot"))
            self.frame.emit(art.showing(self._grid))
