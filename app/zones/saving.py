"""Saves maps to the library, and keeps track of handwork that is not there yet."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from app.widgets.dialogs import tell
from app.widgets.tab import Context
from app.zones.library.panel import LibraryPanel
from app.zones.sheet import Sheet
from engine.progress import Progress
from engine.text.phrases import cut_short

_MOST_NAMED = 8


class Saver(QObject):
    saved = Signal()

    def __init__(self, context: Context, library: LibraryPanel) -> None:
        super().__init__(library)
        self._context, self._library = context, library
        # The last shown step of each lineage. Generating over an edited map must not hide that it is unsaved.
        self._latest: dict[object, Sheet] = {}
        self._on_screen: Sheet | None = None

    def note_shown(self, sheet: Sheet) -> None:
        self._latest[sheet.lineage] = self._on_screen = sheet
        self._latest = {lineage: each for lineage, each in self._latest.items() if each.is_unsaved_work}

    def unsaved(self) -> list[Sheet]:
        return [sheet for sheet in self._latest.values() if sheet.is_unsaved_work]

    def save(self, sheets: Sequence[Sheet], then: Callable[[], None] = lambda: None) -> None:
        """`then` runs only if every one of them was saved."""
        waiting = set(sheets)

        def done(sheet: Sheet, map_id: int) -> None:
            again = f" again (it is also {sheet.saved_id})" if sheet.saved_id in self._library.entries else ""
            sheet.saved_id = map_id
            self._context.say(f"Saved{again} with the ID {map_id}. Double-click it in the list to name it.")
            self._library.search.clear()
            self.saved.emit()
            waiting.remove(sheet)
            if not waiting:
                then()

        for sheet in sheets:
            self._library.change("Saving", partial(self._store, sheet), partial(done, sheet))

    def ask_about_unsaved_work(self, go_on: Callable[[], None]) -> bool:
        """Returns whether there is any. `go_on` runs once it is saved or given up."""
        if not (sheets := self.unsaved()):
            return False
        lines = [f"{'This has' if len(sheets) == 1 else 'These have'} locks or edits that a seed cannot bring back:"]
        for sheet in sheets[-_MOST_NAMED:]:
            where = "The map on screen" if sheet is self._on_screen else "An earlier map, which Undo shows"
            lines.append(f"•  {where} (seed {cut_short(sheet.zone_map.seed, 20)})")
        save = ("Save" if len(sheets) == 1 else f"Save all {len(sheets)}", lambda: self.save(sheets, go_on))
        tell(self._library, "Save your work?", "\n".join(lines), [save, ("Don’t save", go_on)])
        return True

    def _store(self, sheet: Sheet, _progress: Progress) -> int:
        return self._library.store.save(sheet.zone_map, sheet.name)
