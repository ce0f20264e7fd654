"""Offers, in the Tokens form, whatever the editors of a closed window had not saved."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QApplication, QWidget

from app.services.services import Services
from app.tokens.editor_autosave import EditorAutosave, EditorKind, Recovered
from app.widgets.controls import column
from app.widgets.fields import Banner
from engine.text.phrases import cut_short, quoted

_LONGEST_TITLE = 30


class UnsavedWork(QWidget):
    """A line for each editor's latest unsaved work. Once that is saved or discarded, the one before it shows."""

    def __init__(self, services: Services, resumers: Mapping[EditorKind, Callable[[Recovered], object]]) -> None:
        super().__init__()
        self._resumers = resumers
        self._autosaves = {kind: EditorAutosave(services, kind) for kind in resumers}
        self.banners = {kind: Banner("warning", stacked=True) for kind in resumers}
        self.setLayout(column(*self.banners.values()))
        self.hide()
        services.unsaved_work_settled.connect(self._look)
        if isinstance(application := QApplication.instance(), QApplication):
            application.applicationStateChanged.connect(self._look_on_return)
        self._look()

    def _look_on_return(self) -> None:
        """Another window may have closed meanwhile. Not while an editor is open, whose own work would be found."""
        if not QApplication.activeModalWidget():
            self._look()

    def _look(self) -> None:
        for kind, autosave in self._autosaves.items():
            autosave.find_recovered(partial(self._show, kind))

    def _show(self, kind: EditorKind, found: list[Recovered]) -> None:
        if found:
            words = f"Your {kind.noun} {quoted(cut_short(found[0].title, _LONGEST_TITLE))} was not saved."
            self.banners[kind].say(words, "Bring it back…", partial(self._offer, kind, found[0]))
        else:
            self.banners[kind].say("")
        self.setHidden(all(banner.isHidden() for banner in self.banners.values()))

    def _offer(self, kind: EditorKind, recovered: Recovered) -> None:
        self._autosaves[kind].offer(self, recovered, self._resumers[kind])
