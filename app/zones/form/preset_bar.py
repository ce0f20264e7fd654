"""Choosing, saving and deleting presets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from app.services.jobs import do_nothing
from app.services.services import Services
from app.widgets.controls import combo_box, menu_button, row
from app.widgets.dialogs import ask_text, tell
from app.zones.document.map_document import MapDocument
from engine.files.writing import delete_file
from engine.text.names import name_key
from engine.text.phrases import quoted
from engine.zones.formats.presets import (
    BUILT_IN_PRESETS,
    Preset,
    add_preset_file,
    check_preset,
    load_presets,
    save_preset,
)


class PresetBar(QWidget):
    def __init__(self, services: Services, document: MapDocument) -> None:
        super().__init__()
        self._services, self._document = services, document
        self._presets: list[Preset] = []
        self.box = combo_box("Preset", "Fill the form with ready-made settings")
        self.box.setPlaceholderText("Your own settings")
        self.box.activated.connect(lambda place: self._use(self._presets[place]))
        menu = QMenu(self)
        menu.addAction("Save as a preset…", self._ask_for_name)
        self.delete_action = menu.addAction("Delete this preset…", self._ask_to_delete)
        self.more = menu_button("Presets", "Save these settings as a preset, or delete one", menu)
        self.setLayout(row(self.box, self.more, spacing=2, grow=self.box))
        self._list([])
        self._reload_after(do_nothing)
        document.changed.connect(self._refresh)

    def open_file(self, path: Path) -> None:
        """The preset is applied, and joins the list."""

        def use(preset: Preset) -> None:
            self._reload_after(do_nothing, preset.name)
            self._use(preset)

        folder = self._services.folders.presets
        self._services.jobs.start("Opening the preset", lambda _: add_preset_file(folder, path), use, queue="presets")

    def _use(self, preset: Preset) -> None:
        self._document.use_preset(preset.settings, preset.drawing)

    def _refresh(self) -> None:
        """Name the preset that the form now equals, if any."""
        fitting = [place for place, preset in enumerate(self._presets) if preset.settings == self._document.form]
        if self.box.currentIndex() not in fitting:
            self.box.setCurrentIndex(max(fitting, default=-1))
        self.delete_action.setEnabled(bool(fitting and self._presets[self.box.currentIndex()].path))

    def _list(self, own: list[Preset], chosen: str = "") -> None:
        """Of several presets that the form equals, the box names the chosen one."""
        self._presets = [*BUILT_IN_PRESETS, *own]
        self.box.clear()
        self.box.addItems([preset.name for preset in self._presets])
        self.box.setCurrentIndex(self.box.findText(chosen))
        self._refresh()

    def _reload_after(self, change: Callable[[], object], chosen: str = "") -> None:
        def work(_: object) -> tuple[list[Preset], list[str]]:
            change()
            return load_presets(self._services.folders.presets)

        def show(loaded: tuple[list[Preset], list[str]]) -> None:
            own, problems = loaded
            self._list(own, chosen)
            if problems:
                self._services.say(f"A preset could not be read. {problems[0]}")

        self._services.jobs.start("Updating the presets", work, show, queue="presets")

    def _ask_for_name(self) -> None:
        settings, drawing, folder = self._document.form, self._document.drawing, self._services.folders.presets

        def save(name: str) -> None:
            check_preset(name, settings)
            write = partial(self._reload_after, partial(save_preset, folder, name, settings, drawing), name)
            if any(name_key(preset.name) == name_key(name) for preset in self._presets):
                words = f"You already have a preset named {quoted(name)}."
                tell(self, "Replace the preset?", words, [("Replace", write)], is_final=True)
            else:
                write()

        ask_text(self, "Save as a preset", "Give these settings a name.", "Save", save)

    def _ask_to_delete(self) -> None:
        preset = self._presets[self.box.currentIndex()]
        if path := preset.path:
            delete = ("Delete", lambda: self._reload_after(lambda: delete_file(path)))
            words = f"{quoted(preset.name)} leaves the list. The form stays as it is."
            tell(self, "Delete the preset?", words, [delete], is_final=True)
