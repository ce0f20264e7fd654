"""The rows of the export dialog in which each type gets a picture for its tile."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QImageReader
from PySide6.QtWidgets import QWidget

from app.widgets.controls import button, column, icon_button, label, plain_caption, row
from app.widgets.dialogs import FileChooser

_NAME_WIDTH, _BUTTON_WIDTH = 86, 104


class TileArt(QWidget):
    changed = Signal()

    def __init__(self, files: FileChooser, names: Sequence[str]) -> None:
        super().__init__()
        self._files, self._names = files, names
        self._images: dict[str, Path] = {}
        self._choosers, self._removers, rows = {}, {}, []
        for name in names:
            chooser = button("", f"Choose a picture for the tiles of {name}", partial(self._choose, name))
            chooser.setAccessibleName(f"Picture for {name}")
            chooser.setFixedWidth(_BUTTON_WIDTH)
            remover = icon_button("close", f"No picture for {name}", "Use its colour", partial(self._remove, name))
            self._choosers[name], self._removers[name] = chooser, remover
            caption = label(self._shortened(name, _NAME_WIDTH))
            rows.append(row(caption, remover, chooser, grow=caption, spacing=2))
        self.setLayout(column(label("Your own pictures", "heading"), *rows))

    @property
    def images(self) -> tuple[tuple[str, Path], ...]:
        return tuple(self._images.items())

    def show_images(self, images: Sequence[tuple[str, Path]]) -> None:
        self._images = dict(images)
        for name in self._names:
            path = self._images.get(name)
            self._choosers[name].setText(
                plain_caption(self._shortened(path.name, _BUTTON_WIDTH - 24)) if path else "Choose…"
            )
            self._removers[name].setVisible(path is not None)

    def _shortened(self, text: str, width: int) -> str:
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, width)

    def _choose(self, name: str) -> None:
        endings = " ".join(f"*.{bytes(each.data()).decode()}" for each in QImageReader.supportedImageFormats())
        self._files.to_open(self, f"Picture for {name}", f"Pictures ({endings})", partial(self._use, name))

    def _use(self, name: str, path: Path) -> None:
        self._images[name] = path
        self.changed.emit()

    def _remove(self, name: str) -> None:
        del self._images[name]
        self.changed.emit()
